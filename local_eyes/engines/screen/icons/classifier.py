"""Names icons with a small network."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, height
from local_eyes.engines.imaging.network import Network
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.screen.icons.encoding import NAMES, SIDE_PX, network_input

# A wrong name misleads more than none.
NAMED_PROBABILITY = 0.75
# Icons go through the network this many at a time, since each new size of input costs the runtime time and memory.
BATCH = 8
# A triangle lower than this is a disclosure arrow, not a play button.
SMALLEST_PLAY_CSS_PX = 9

network = Network(Path(__file__).with_name("icons.onnx"), many_small=True)


@dataclass(frozen=True)
class IconPrediction:
    name: str  # "" for any other picture
    probability: float
    box: Box


def classify_icons(pixels: Pixels, boxes: Collection[Box], density: float) -> dict[Box, IconPrediction]:
    """For the tight box of each shape. Identical shapes are classified once."""
    inputs = {box: network_input(pixels, box) for box in boxes}
    distinct = {square.tobytes(): square for square in inputs.values()}
    outputs = dict(zip(distinct, probabilities(list(distinct.values())), strict=True)) if distinct else {}
    predictions = {}
    for box, square in inputs.items():
        scores = outputs[square.tobytes()].copy()
        if height(box) < SMALLEST_PLAY_CSS_PX * density:
            play = NAMES.index("play")
            scores[[NAMES.index("right"), play]] += scores[play], -scores[play]
        predictions[box] = IconPrediction(NAMES[scores.argmax()], float(scores.max()), box)
    return predictions


def probabilities(inputs: Sequence[Pixels]) -> NDArray[np.float32]:
    """A row for each input, with a column for each of `NAMES`."""
    padded = np.stack([*inputs, *[np.zeros((SIDE_PX, SIDE_PX), np.uint8)] * (-len(inputs) % BATCH)])
    return np.concatenate([network.run(batch)[0] for batch in np.split(padded, len(padded) // BATCH)])[: len(inputs)]
