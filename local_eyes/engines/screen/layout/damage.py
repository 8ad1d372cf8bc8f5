"""Damaged letters, as a small network sees them. OCR cannot tell: it reads them as other letters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.geometry import Box, width
from local_eyes.engines.network import Network
from local_eyes.engines.ocr import Line
from local_eyes.engines.screen.layout.tape import CELL_WIDTH, CUT_CELL, GAP_COLUMNS, framed, strip

_NETWORK = Network(Path(__file__).with_name("damage.onnx"))
# Bounds the network's memory on a long page.
_LINES_PER_RUN = 100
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


def assess(grey: NDArray[np.uint8], lines: Sequence[Line]) -> Iterator[Damage]:
    for first in range(0, len(lines), _LINES_PER_RUN):
        batch = lines[first : first + _LINES_PER_RUN]
        strips = [strip(grey, line.box) for line in batch]
        scores = _NETWORK.run(np.hstack(strips, dtype=np.float32)[None, None])[0][0, :, 0]
        ends = np.cumsum([piece.shape[1] // CELL_WIDTH for piece in strips])
        for line, own in zip(batch, np.split(scores, ends[:-1], axis=1), strict=True):
            overprinted, sliced = own[:2, : -GAP_COLUMNS // CELL_WIDTH]
            sustained = np.convolve(overprinted, _OVERPRINT_WINDOW, "valid")
            extent = _extent(overprinted > 0, line.box)
            yield Damage(line, float(sustained.max()), extent, float(sliced.mean()), float(own[2, CUT_CELL]))


def _extent(marked: NDArray[np.bool_], box: Box) -> tuple[int, int]:
    """From the first marked cell to the last, in the picture's pixels."""
    if not marked.any():
        return box[0], box[2]
    cells, frame = np.flatnonzero(marked), framed(box)
    start, end = (frame[0] + round(cell * width(frame) / len(marked)) for cell in (cells[0], cells[-1] + 1))
    return max(box[0], start), min(box[2], end)
