"""Names icons with a small network, and stays silent in doubt."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, height
from local_eyes.engines.imaging.network import Network
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.screen.icon_input import NAMES, SIDE_PX, network_input

# A wrong name misleads more than none.
NAMED_LIKELIHOOD = 0.75
# Icons go through the network this many at a time, since each new size of input costs the runtime time and memory.
BATCH = 8
# A triangle lower than this unfolds something, and plays nothing.
SMALLEST_PLAY_CSS_PX = 9

network = Network(Path(__file__).with_name("icons.onnx"), many_small=True)


@dataclass(frozen=True)
class Guess:
    name: str  # "" for any other picture
    likelihood: float
    box: Box


def guess_names(pixels: Pixels, boxes: Collection[Box], density: float) -> dict[Box, Guess]:
    """For the tight box of each figure. Figures that are alike to the pixel are looked at once."""
    inputs = {box: network_input(pixels, box) for box in boxes}
    distinct = {square.tobytes(): square for square in inputs.values()}
    answers = dict(zip(distinct, likelihoods(list(distinct.values())), strict=True)) if distinct else {}
    guesses = {}
    for box, square in inputs.items():
        odds = answers[square.tobytes()].copy()
        if height(box) < SMALLEST_PLAY_CSS_PX * density:
            play = NAMES.index("play")
            odds[[NAMES.index("right"), play]] += odds[play], -odds[play]
        guesses[box] = Guess(NAMES[odds.argmax()], float(odds.max()), box)
    return guesses


def likelihoods(inputs: Sequence[Pixels]) -> NDArray[np.float32]:
    """For each input, that of each of `NAMES`."""
    padded = np.stack([*inputs, *[np.zeros((SIDE_PX, SIDE_PX), np.uint8)] * (-len(inputs) % BATCH)])
    return np.concatenate([network.run(batch)[0] for batch in np.split(padded, len(padded) // BATCH)])[: len(inputs)]
