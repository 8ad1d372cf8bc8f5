"""Classifying the cells of a monospace grid with our own small network."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.network import Network
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.memo import Memo
from local_eyes.engines.ocr.model import WEIGHTS
from local_eyes.engines.ocr.monospace import cells
from local_eyes.engines.ocr.monospace.lattice import Lattice

# The runtime compiles kernels for each new width, so rows are padded to a multiple of this many cells.
CELLS_STEP = 32
# A cell this likely is evidence of a grid.
SURE_CELL = 0.85
ROWS_AT_ONCE, ROWS_KEPT = 64, 1024
SAME_IN_BOTH_CASES = "COSUVWXZ"
# Of 255, in a cell at full contrast.
SOLID_INK = 110


@dataclass(frozen=True, eq=False)
class Cells:
    """The three likeliest glyphs of each cell of a row, as indices into `cells.GLYPHS`, and their probabilities."""

    glyphs: NDArray[np.uint8]
    chances: NDArray[np.float32]

    @property
    def text(self) -> str:
        return "".join(cells.GLYPHS[index] for index in self.glyphs[0].tolist())

    def sure(self, span: slice) -> NDArray[np.bool_]:
        """For each cell of the span that is not a space, whether it surely is a glyph that the network knows."""
        glyphs, chances = self.glyphs[0, span], self.chances[0, span]
        return np.asarray(((chances > SURE_CELL) & (glyphs > 0))[glyphs != cells.GLYPHS.index(" ")])

    def chance_of(self, character: str, column: int) -> float:
        return float(self.chances[:, column][self.glyphs[:, column] == cells.GLYPHS.find(character)].sum())


def _settle_case(row: Cells, views: Pixels, first: int) -> None:
    """W and w differ only in size, which varies by font. A capital no taller than this row's a, e and n is small."""
    text = row.text[first : first + views.shape[2] // cells.CELL_WIDTH]
    inked = views[0, cells.BODY].reshape(-1, len(text), cells.CELL_WIDTH)[:, :, 1:-1].max(2) > SOLID_INK
    tops = inked.argmax(0)
    short = tops[[character in "aemnr" for character in text]]
    for column in (index for index, character in enumerate(text) if character in SAME_IN_BOTH_CASES):
        glyphs, chances = row.glyphs[:, first + column], row.chances[:, first + column]
        small = glyphs == cells.GLYPHS.index(text[column].lower())
        if len(short) >= 2 and tops[column] >= np.median(short) - 1 and small.any():
            glyphs[0], glyphs[small] = glyphs[small][0], glyphs[0]
            chances[0], chances[small] = chances[0] + chances[small][0], 0


class CellClassifier:
    def __init__(self) -> None:
        self.network = Network(WEIGHTS / "glyphs.onnx", many_small=True)
        self.rows = Memo(self._classify, ROWS_KEPT)

    def _classify(self, row: Pixels) -> Cells:
        ink = cells.ink_of(row)
        count = row.shape[1] // cells.CELL_WIDTH
        glyphs, chances = np.full((3, count), cells.GLYPHS.index(" "), np.uint8), np.zeros((3, count), np.float32)
        chances[0] = 1
        marked = np.flatnonzero(ink[2:-1].max(0) > cells.FAINTEST_INK // 2) // cells.CELL_WIDTH
        if len(marked):
            span = slice(marked[0], marked[-1] + 1)
            views = cells.glyph_input(ink)[..., span.start * cells.CELL_WIDTH : span.stop * cells.CELL_WIDTH]
            used = span.stop - span.start
            padded = np.pad(
                views, [(0, 0), (0, 0), (cells.CELL_WIDTH, (-(used + 2) % CELLS_STEP + 1) * cells.CELL_WIDTH)]
            )
            scores = self.network.run(padded[None])[0][0, :, 1 : used + 1]
            glyphs[:, span] = best = np.argsort(-scores, axis=0)[:3]
            chances[:, span] = np.take_along_axis(scores, best, axis=0)
            _settle_case(Cells(glyphs, chances), views, int(span.start))
        return Cells(glyphs, chances)

    def read_rows(self, pixels: Pixels, lattice: Lattice) -> list[Cells]:
        rows: list[Cells] = []
        for start in range(0, len(lattice.baselines), ROWS_AT_ONCE):
            baselines = lattice.baselines[start : start + ROWS_AT_ONCE]
            rows += self.rows.each(
                [cells.cut_row(pixels, lattice.left, lattice.pitch, lattice.columns, y) for y in baselines]
            )
        return rows
