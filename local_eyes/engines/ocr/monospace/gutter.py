"""Finding an editor's line numbers, so that they stay out of the code beside them."""

import math
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.imaging.ink import background_colour, grey
from local_eyes.engines.imaging.masks import true_runs
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr.monospace.cells import FAINTEST_INK
from local_eyes.engines.ocr.monospace.classifier import CellClassifier
from local_eyes.engines.ocr.monospace.lattice import Lattice

# In cells: how far from the code a gutter may be, with fold arrows and breakpoints in between, and how wide it is.
FURTHEST, WIDEST = 20, 6
# The share of rows that must be numbered, and of numbers that must count on: lines wrap, and regions fold.
MOST = 0.6
# An editor sets its numbers off the code's grid (by this many cells), or in a colour of their own (summed over the
# channels). Numbered output, from `cat -n` or a query, does neither and is kept.
OFF_GRID, OTHER_COLOUR = 0.3, 70
# An edge in more than this share of the rows of pixels is the side of a pane.
PANE_SIDE = 0.9
# In cells: the narrowest digit, the gap between two, and the room after the last one's ink.
NARROWEST, DIGIT_GAP, SIDE_BEARING = 0.3, 0.4, 0.1


def _narrow_columns(pixels: Pixels, lattice: Lattice) -> list[Box]:
    """Strips of ink near the grid's left edge that have clear space on both sides all the way down."""
    left, top, right, bottom = lattice.box
    start = max(0, round(left - FURTHEST * lattice.pitch))
    greyscale = grey(crop(pixels, (start, top, min(right, round(left + 2 * FURTHEST * lattice.pitch)), bottom)))
    edges = (cv2.absdiff(greyscale[:, 1:], greyscale[:, :-1]) > FAINTEST_INK).mean(0)
    inked = ((edges > 0) & (edges < PANE_SIDE)).astype(np.uint8)
    joined = cv2.morphologyEx(
        inked[None], cv2.MORPH_CLOSE, np.ones((1, int(DIGIT_GAP * lattice.pitch) * 2 + 1), np.uint8)
    )
    strips = true_runs(joined[0] > 0)[:-1]
    return [(start + a + 1, top, start + b, bottom) for a, b in strips if NARROWEST < (b - a) / lattice.pitch < WIDEST]


def _counts_rows(classifier: CellClassifier, pixels: Pixels, own: Lattice) -> bool:
    texts = [row.text.strip() for row in classifier.read_rows(pixels, own)]
    numbers = [(row, int(text)) for row, text in enumerate(texts) if text.isdecimal()]
    steps = [second - first == 1 for (_, first), (_, second) in pairwise(numbers)]
    return len(steps) >= 2 and sum(steps) >= MOST * len(steps) and len(numbers) >= MOST * sum(map(bool, texts))


def _ink_colours(pixels: Pixels, lattice: Lattice, start: int, end: int) -> NDArray[np.int16]:
    """The strongest colour of each row that has ink in some cells."""
    colours = []
    for row in range(len(lattice.baselines)):
        if (part := crop(pixels, lattice.box_of(row, start, end))).size:
            flat = part.reshape(-1, 3).astype(np.int16)
            strength = np.abs(flat - background_colour(part)).sum(1)
            colours += [flat[strength.argmax()]] * bool(strength.max() > 3 * FAINTEST_INK)
    return np.array(colours, np.int16).reshape(-1, 3)


def find_gutter(classifier: CellClassifier, pixels: Pixels, lattice: Lattice) -> Box | None:
    for box in _narrow_columns(pixels, lattice):
        # Numbers are set flush right, and a digit's ink ends just short of its cell.
        edge, count = box[2] + SIDE_BEARING * lattice.pitch, math.ceil((box[2] - box[0]) / lattice.pitch)
        own = replace(lattice, left=edge - count * lattice.pitch, columns=count)
        if not _counts_rows(classifier, pixels, own):
            continue
        column = (edge - lattice.left) / lattice.pitch
        if abs(column - round(column)) > OFF_GRID:
            return box
        # Text further left on the same grid makes this a column of a table.
        before = _ink_colours(pixels, own, -4, -1)
        numbers, code = (
            _ink_colours(pixels, own, 0, count),
            _ink_colours(pixels, lattice, round(column) + 1, lattice.columns),
        )
        unlike = np.abs(code - np.median(numbers, axis=0)).sum(1) > OTHER_COLOUR
        if unlike.sum() > MOST * len(code) and (column - count < 2 or len(before) < MOST * len(numbers)):
            return box
    return None
