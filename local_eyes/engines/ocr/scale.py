"""Choosing how far to shrink a picture before looking for its text. Reading itself is always at full size."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.masks import true_runs
from local_eyes.engines.imaging.pixels import Pixels

# The detector still finds words this many pixels tall, and its cost goes with the square.
WANTED_HEIGHT = 7.5
# The smallest print on a page may come out this small.
LEAST_HEIGHT = 6.0
# Grey levels between neighbouring pixels: above paper grain and JPEG noise, below pale placeholder text.
EDGE_STEP = 28
# Scales come in steps, so that a small change to a page leaves the scale, and so most tiles, as they were.
STEPS_PER_DOUBLING = 4
# Texture looks like tiny letters, so photographs and noisy scans get a budget in pixels instead.
BUSY_PICTURE_PIXELS = 2_500_000
# However large the letters seem, small print may hide among them.
LEAST_PIXELS = 160_000
# Only a small picture is ever enlarged, and to no more than this.
ENLARGED_PIXELS = 600_000
BAND_ROWS = 2048
# A letter or a word has at least so many corners and pixels of height, and a width over height in this range.
FEWEST_CORNERS, SHORTEST_LETTER, WORD_SHAPES = 8, 6, (0.4, 12)
# A phrase is so many such shapes on one baseline, each within so many of its heights of the last.
PHRASE_SHAPES, PHRASE_GAP = 4, 1.5
# Grey levels between neighbouring pixels that are grain. A picture is busy when this share of its pixels is not flat.
GRAIN, BUSY_SHARE = slice(2, 8), 0.3
# The scale is set by the text at this quantile of height. A shape counts for its letters, up to so many.
SMALL_TEXT, MOST_LETTERS = 0.25, 4


@dataclass(frozen=True, eq=False)
class ScaleEstimate:
    scale: float
    """The factor that brings the smaller text to the height that the detector needs."""
    edge_boxes: NDArray[np.int32]
    """The box of every blob of edges."""


def _edge_blobs(greyscale: Pixels) -> NDArray[np.int32]:
    """The x, y, width and height of each, and the number of corners in its outline."""
    shapes = []
    for top in range(0, len(greyscale), BAND_ROWS):
        steps = cv2.morphologyEx(greyscale[top : top + BAND_ROWS], cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        edges = cv2.threshold(steps, EDGE_STEP, 1, cv2.THRESH_BINARY)[1]
        outlines = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        # Holes run the other way round, and would pass for smaller letters.
        found = [(*cv2.boundingRect(o), len(o)) for o in outlines if len(o) >= 4 and cv2.contourArea(o, True) < 0]
        shapes += [(x, top + y, *rest) for x, y, *rest in found]
    return np.array(shapes, np.int32).reshape(-1, 5)


def _smallest_phrase(shapes: NDArray[np.int32]) -> float:
    """The height of the smallest text, however little of it there is: shapes in a row on one baseline."""
    x, y, wide, tall = shapes[np.lexsort((shapes[:, 0], shapes[:, 1] + shapes[:, 3]))].T
    follows = (np.diff(y + tall) == 0) & (x[1:] - (x + wide)[:-1] < PHRASE_GAP * tall[1:])
    phrases = [tall[start : end + 1] for start, end in true_runs(follows) if end + 1 - start >= PHRASE_SHAPES]
    return min((float(heights.mean()) for heights in phrases if np.ptp(heights)), default=math.inf)


def estimate_scale(greyscale: Pixels) -> ScaleEstimate:
    steps = np.bincount(np.abs(np.diff(greyscale[::8].astype(np.int16), axis=1)).ravel(), minlength=256)
    busy = steps[GRAIN.start :].sum() > BUSY_SHARE * steps.sum()
    grainy = busy or steps[GRAIN].sum() > steps[EDGE_STEP:].sum()
    blobs = _edge_blobs(greyscale)
    _, _, wide, tall, corners = blobs.T
    worded = (wide >= WORD_SHAPES[0] * tall) & (wide <= WORD_SHAPES[1] * tall)
    shapes = blobs[worded & (corners >= FEWEST_CORNERS) & (tall >= SHORTEST_LETTER), :4]
    small = WANTED_HEIGHT * 2
    if len(shapes):
        # Worn print falls into crumbs that pass for tiny letters, so a scan is judged by its larger shapes.
        wide, tall = shapes.T[2:]
        letters = np.minimum(wide / tall, MOST_LETTERS)
        small = float(
            np.quantile(tall, SMALL_TEXT, weights=letters * tall if grainy else letters, method="inverted_cdf")
        )
        if not grainy:
            small = min(small, _smallest_phrase(shapes) * WANTED_HEIGHT / LEAST_HEIGHT)
    least = min(1.0, math.sqrt(LEAST_PIXELS / greyscale.size))
    most = math.sqrt(BUSY_PICTURE_PIXELS / greyscale.size) if busy else math.inf
    most = min(most, max(1.0, math.sqrt(ENLARGED_PIXELS / greyscale.size)))
    scale = min(max(WANTED_HEIGHT / small, least), most)
    scale = 2 ** (round(math.log2(scale) * STEPS_PER_DOUBLING) / STEPS_PER_DOUBLING)
    return ScaleEstimate(scale, np.column_stack([blobs[:, :2], blobs[:, :2] + blobs[:, 2:4]]))
