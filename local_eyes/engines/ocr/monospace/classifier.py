"""Classifying the cells of a monospace grid with our own small network."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.memo import Memo
from local_eyes.engines.imaging.network import Network
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.model import WEIGHTS
from local_eyes.engines.ocr.monospace import cells
from local_eyes.engines.ocr.monospace.lattice import Lattice

# The runtime compiles kernels for each new width, so rows are padded to a multiple of this many cells.
CELLS_STEP = 32
# A cell this likely is evidence of a grid.
SURE_CELL = 0.85
ROWS_KEPT = 1024
SPACE = cells.GLYPHS.index(" ")
SAME_IN_BOTH_CASES = "COSUVWXZ"
# Of 255, in a cell at full contrast.
SOLID_INK = 110


def _spelled(glyphs: NDArray[np.uint8]) -> str:
    return "".join([cells.GLYPHS[index] for index in glyphs.tolist()])


@dataclass(frozen=True, eq=False)
class RowScores:
    """The three likeliest glyphs of each cell of a row, as indices into `cells.GLYPHS`, and their probabilities."""

    glyphs: NDArray[np.uint8]
    probabilities: NDArray[np.float32]

    @cached_property
    def text(self) -> str:
        return _spelled(self.glyphs[0])

    def sure(self, span: slice) -> NDArray[np.bool_]:
        """For each cell of the span that is not a space, whether it surely is a glyph that the network knows."""
        glyphs, probabilities = self.glyphs[0, span], self.probabilities[0, span]
        return np.asarray(((probabilities > SURE_CELL) & (glyphs > 0))[glyphs != SPACE])

    def probability_of(self, character: str, column: int) -> float:
        return float(self.probabilities[:, column][self.glyphs[:, column] == cells.GLYPHS.find(character)].sum())


def _correct_case(row: RowScores, views: Pixels, first: int) -> None:
    """W and w differ only in size, which varies by font. A capital no taller than this row's a, e and n is small."""
    text = _spelled(row.glyphs[0, first : first + views.shape[2] // cells.CELL_WIDTH])
    if not (capitals := [column for column, character in enumerate(text) if character in SAME_IN_BOTH_CASES]):
        return
    inked = views[0, cells.BODY].reshape(-1, len(text), cells.CELL_WIDTH)[:, :, 1:-1].max(2) > SOLID_INK
    tops = inked.argmax(0)
    short = tops[[character in "aemnr" for character in text]]
    for column in capitals:
        glyphs, probabilities = row.glyphs[:, first + column], row.probabilities[:, first + column]
        small = glyphs == cells.GLYPHS.index(text[column].lower())
        if len(short) >= 2 and tops[column] >= np.median(short) - 1 and small.any():
            glyphs[0], glyphs[small] = glyphs[small][0], glyphs[0]
            probabilities[0], probabilities[small] = probabilities[0] + probabilities[small][0], 0


@dataclass(frozen=True, eq=False)
class _RowInput:
    """The network's views of a row, from its first inked cell to its last."""

    views: Pixels
    span: slice
    count: int

    @classmethod
    def of(cls, row: Pixels) -> "_RowInput":
        ink = cells.ink_of(row)
        marked = (np.flatnonzero(ink[2:-1].max(0) > cells.FAINTEST_INK // 2) // cells.CELL_WIDTH).tolist()
        span = slice(marked[0], marked[-1] + 1) if marked else slice(0, 0)
        views = cells.glyph_input(ink[:, span.start * cells.CELL_WIDTH : span.stop * cells.CELL_WIDTH])
        return cls(views, span, row.shape[1] // cells.CELL_WIDTH)

    def padded(self) -> Pixels:
        """With a blank cell before it, and at least one after."""
        used = self.views.shape[2]
        step = CELLS_STEP * cells.CELL_WIDTH
        batch = np.zeros((1, *self.views.shape[:2], math.ceil((used + 2 * cells.CELL_WIDTH) / step) * step), np.uint8)
        batch[0, :, :, cells.CELL_WIDTH : cells.CELL_WIDTH + used] = self.views
        return batch


class CellClassifier:
    def __init__(self) -> None:
        self.network = Network(WEIGHTS / "glyphs.onnx", many_small=True)
        self.rows = Memo(self._classify, ROWS_KEPT)

    def _classify(self, rows: Iterator[Pixels]) -> Iterator[RowScores]:
        for row, (scores,) in self.network.run_each(map(_RowInput.of, rows), _RowInput.padded):
            found = RowScores(np.full((3, row.count), SPACE, np.uint8), np.zeros((3, row.count), np.float32))
            found.probabilities[0] = 1
            if used := row.span.stop - row.span.start:
                scores = scores[0, :, 1 : used + 1]
                found.glyphs[:, row.span] = best = np.argsort(-scores, axis=0)[:3]
                found.probabilities[:, row.span] = np.take_along_axis(scores, best, axis=0)
                _correct_case(found, row.views, row.span.start)
            yield found

    def read_rows(self, pixels: Pixels, lattice: Lattice) -> list[RowScores]:
        return self.rows.each(
            cells.cut_row(pixels, lattice.left, lattice.pitch, lattice.columns, y) for y in lattice.baselines
        )
