"""A frame as a coarse grid of cells, on which changes are cheap to find and to count."""

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, intersection
from local_eyes.engines.imaging.pixels import Grey, Mask
from local_eyes.engines.video.edge_points import EdgePoints

CELL = 16  # pixels a side


def cell_slices(box: Box) -> tuple[slice, slice]:
    """The rows and columns of the cells that a box touches."""
    left, top, right, bottom = (max(0, side) for side in box)
    return slice(top // CELL, -(-bottom // CELL)), slice(left // CELL, -(-right // CELL))


class CellGrid:
    """Its masks have one flag for each cell. Boxes are in pixels."""

    def __init__(self, width: int, height: int) -> None:
        self.frame: Box = (0, 0, width, height)
        self._shape = rows, columns = -(-height // CELL), -(-width // CELL)
        self._scratch: Grey = np.zeros((rows * CELL // 2, columns * CELL), np.uint8)

    def mask(self, *boxes: Box) -> Mask:
        cells = np.zeros(self._shape, bool)
        for box in boxes:
            cells[cell_slices(box)] = True
        return cells

    def bounding_box(self, cells: Mask) -> Box:
        x, y, width, height = cv2.boundingRect(cells.astype(np.uint8))
        return intersection((x * CELL, y * CELL, (x + width) * CELL, (y + height) * CELL), self.frame)

    def bands(self, cells: Mask) -> list[Box]:
        """A box for each run of rows that have any of the cells."""
        rows = np.flatnonzero(cells.any(axis=1))
        bands = []
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
            left, _, right, _ = self.bounding_box(cells[run[0] : run[-1] + 1])
            bands.append((left, int(run[0]) * CELL, right, int(run[-1] + 1) * CELL))
        return bands

    def count(self, edges: EdgePoints) -> NDArray[np.intp]:
        rows, columns = self._shape
        return np.bincount(edges.y // CELL * columns + edges.x // CELL, minlength=rows * columns).reshape(self._shape)

    def differing(self, a: Grey, b: Grey, levels: int, band: Box | None = None) -> Mask:
        """The cells with a pixel that differs by more than `levels`, within the rows of `band`.

        This runs on every sample, so it takes every second row, eight pixels at a time.
        """
        rows, _ = cell_slices(band or self.frame)
        a, b = (grey[rows.start * CELL : rows.stop * CELL : 2] for grey in (a, b))
        scratch = self._scratch[rows.start * CELL // 2 : rows.stop * CELL // 2]
        inside = scratch[: len(a), : a.shape[1]]
        cv2.absdiff(a, b, inside)
        cv2.threshold(inside, levels, 255, cv2.THRESH_BINARY, inside)
        words = np.bitwise_or.reduce(scratch.view(np.uint64).reshape(rows.stop - rows.start, CELL // 2, -1), axis=1)
        cells = self.mask()
        cells[rows] = (words[:, ::2] | words[:, 1::2]) != 0
        return cells
