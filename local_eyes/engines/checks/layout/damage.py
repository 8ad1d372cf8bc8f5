"""Finds overprinted and cut letters with a small network. OCR cannot tell: it reads them as other letters."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.checks.layout.damage_input import CELL_WIDTH, CUT_CELL, GAP_COLUMNS, framed, strip
from local_eyes.engines.imaging.geometry import Box, width
from local_eyes.engines.imaging.memo import Memo
from local_eyes.engines.imaging.network import Network, padded
from local_eyes.engines.page.lines import Line

WEIGHTS = Path(__file__).with_name("damage.onnx")
network = Network(WEIGHTS, many_small=True)
# Pixels. The lines of each band of the page make one input, which bounds memory and is cached while unchanged.
_BAND = 128
_MIN_INPUT_WIDTH = 512
# Overprinting must hold over this many cells, about three letters: one odd shape is an icon or a ligature.
_OVERPRINT_CELLS = 8
_OVERPRINT_WINDOW = np.full(_OVERPRINT_CELLS, 1 / _OVERPRINT_CELLS)


@dataclass(frozen=True)
class Damage:
    """Scores are log-odds: 0 is undecided and 4 is fifty to one."""

    line: Line
    overprinted: float
    """Other text is printed over a part of the line."""
    overprinted_x: tuple[int, int]
    sliced: float
    """The top or the bottom of the letters is missing."""
    cut: float
    """The last letter is missing its right part."""


def _network_input(strips: NDArray[np.uint8]) -> NDArray[np.float32]:
    return padded(strips.view(np.int8), _MIN_INPUT_WIDTH).astype(np.float32)[None, None]


def scores_of(bands: Iterable[NDArray[np.uint8]]) -> Iterator[NDArray[np.float32]]:
    for strips, (scores,) in network.run_each(bands, _network_input):
        yield scores[0, :, 0, : strips.shape[1] // CELL_WIDTH]


_SCORES = Memo(scores_of, capacity=64)


def assess_damage(grey: NDArray[np.uint8], lines: Sequence[Line]) -> list[Damage]:
    bands = [[strip(grey, line.box) for line in band] for _, band in groupby(lines, lambda line: line.box[1] // _BAND)]
    outputs = _SCORES.each([np.hstack(pieces).view(np.uint8) for pieces in bands])
    ends = [np.cumsum([piece.shape[1] // CELL_WIDTH for piece in pieces[:-1]], dtype=int) for pieces in bands]
    scores = [own for strips, cuts in zip(outputs, ends, strict=True) for own in np.split(strips, cuts, axis=1)]
    return list(map(_damage, lines, scores))


def _damage(line: Line, scores: NDArray[np.float32]) -> Damage:
    overprinted, sliced = scores[:2, : -GAP_COLUMNS // CELL_WIDTH]
    sustained = np.convolve(overprinted, _OVERPRINT_WINDOW, "valid")
    extent = _extent(overprinted > 0, line.box)
    return Damage(line, float(sustained.max()), extent, float(sliced.mean()), float(scores[2, CUT_CELL]))


def _extent(marked: NDArray[np.bool_], box: Box) -> tuple[int, int]:
    """From the first marked cell to the last, in the picture's pixels."""
    if not marked.any():
        return box[0], box[2]
    cells, frame = np.flatnonzero(marked), framed(box)
    start, end = (frame[0] + round(cell * width(frame) / len(marked)) for cell in (cells[0], cells[-1] + 1))
    return max(box[0], start), min(box[2], end)
