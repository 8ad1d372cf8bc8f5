"""Cutting a picture into small tiles for the detector, leaving out whatever is blank."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.pixels import Pixels

# The runtime compiles kernels for each new shape, so tiles come in a few shapes only.
TILE_HEIGHT = 192
TILE_WIDTH_STEP = 128
WIDEST_TILE = 384
TILE_SHAPES = [(1, TILE_HEIGHT, wide, 3) for wide in range(TILE_WIDTH_STEP, WIDEST_TILE + 1, TILE_WIDTH_STEP)]
# Pixels that a tile shares with its neighbours. They give context, and their result is thrown away.
CONTEXT = 12
# Grey levels between neighbouring pixels. Less is a gradient or noise, not a mark.
QUIET_STEP = 4
# Blank rows and columns within so many pixels of a mark are kept, so that words stay apart.
KEPT_BLANK = 3, 7


@dataclass(frozen=True)
class Tile:
    pixels: Pixels
    rows: slice
    """The picture's rows that this tile answers for."""
    columns: NDArray[np.intp]
    """Likewise its columns, which skip blank stretches."""

    def answer(self, heat: Pixels) -> Pixels:
        """The part of the tile's heat map that belongs at `rows` and `columns`."""
        return heat[CONTEXT : CONTEXT + self.rows.stop - self.rows.start, CONTEXT : CONTEXT + len(self.columns)]


def _changes(pixels: Pixels, axis: int) -> NDArray[np.bool_]:
    """Which rows (axis 0) or columns (axis 1) differ from the one before, or lie near one that does."""
    if pixels.shape[axis] < 2:
        return np.zeros(1, bool)
    steps = cv2.absdiff(pixels[1:], pixels[:-1]) if axis == 0 else cv2.absdiff(pixels[:, 1:], pixels[:, :-1])
    largest = steps.reshape(len(steps), -1).max(1) if axis == 0 else steps.max(0).max(1)
    changed = np.append(False, largest > QUIET_STEP).astype(np.uint8)
    return np.asarray(cv2.dilate(changed[None], np.ones((1, 2 * KEPT_BLANK[axis] + 1), np.uint8))[0] > 0)


def cut_tiles(pixels: Pixels) -> Iterator[Tile]:
    marked_rows = np.flatnonzero(_changes(pixels, 0))
    while len(marked_rows):
        top = int(marked_rows[0])
        rows = slice(top, min(len(pixels), top + TILE_HEIGHT - 2 * CONTEXT))
        marked_rows = marked_rows[marked_rows >= rows.stop]
        band = pixels.take(np.arange(TILE_HEIGHT) + top - CONTEXT, axis=0, mode="clip")
        marked = np.flatnonzero(_changes(pixels[rows], 1))
        for start in range(0, len(marked), WIDEST_TILE - 2 * CONTEXT):
            columns = marked[start : start + WIDEST_TILE - 2 * CONTEXT]
            wide = math.ceil((len(columns) + 2 * CONTEXT) / TILE_WIDTH_STEP) * TILE_WIDTH_STEP
            shown = marked.take(np.arange(wide) + start - CONTEXT, mode="clip")
            yield Tile(band.take(shown, axis=1), rows, columns)
