"""Choosing how far to shrink a picture before looking for its text. Reading itself is always at full size."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.ink import stretches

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
SURVEY_ROWS = 2048


def _word_shapes(shade: Pixels) -> NDArray[np.int32]:
    """The x, y, width and height of each blob of edges that is shaped like a letter or a word."""
    shapes = []
    for top in range(0, len(shade), SURVEY_ROWS):
        steps = cv2.morphologyEx(shade[top : top + SURVEY_ROWS], cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        edges = cv2.threshold(steps, EDGE_STEP, 1, cv2.THRESH_BINARY)[1]
        outlines = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        # Holes run the other way round, and would pass for smaller letters.
        found = [cv2.boundingRect(o) for o in outlines if len(o) >= 8 and cv2.contourArea(o, True) < 0]
        shapes += [(x, top + y, wide, tall) for x, y, wide, tall in found]
    sizes = np.array(shapes, np.int32).reshape(-1, 4)
    wide, tall = sizes.T[2:]
    return np.asarray(sizes[(tall >= 6) & (wide >= 0.4 * tall) & (wide <= 12 * tall)])


def _smallest_phrase(shapes: NDArray[np.int32]) -> float:
    """The height of the smallest text, however little of it there is: shapes in a row on one baseline."""
    x, y, wide, tall = shapes[np.lexsort((shapes[:, 0], shapes[:, 1] + shapes[:, 3]))].T
    follows = (np.diff(y + tall) == 0) & (x[1:] - (x + wide)[:-1] < 1.5 * tall[1:])
    phrases = [tall[start : end + 1] for start, end in stretches(follows.tolist()) if end - start >= 3]
    return min((float(heights.mean()) for heights in phrases if np.ptp(heights)), default=math.inf)


def detection_scale(shade: Pixels) -> float:
    """The factor that brings the smaller text of a grey picture to the height that the detector needs."""
    steps = np.bincount(np.abs(np.diff(shade[::8].astype(np.int16), axis=1)).ravel(), minlength=256)
    busy = steps[2:].sum() > 0.3 * steps.sum()
    grainy = busy or steps[2:8].sum() > steps[EDGE_STEP:].sum()
    shapes = _word_shapes(shade)
    small = WANTED_HEIGHT * 2
    if len(shapes):
        # Worn print falls into crumbs that pass for tiny letters, so a scan is judged by its larger shapes.
        wide, tall = shapes.T[2:]
        letters = np.minimum(wide / tall, 4)
        small = float(np.quantile(tall, 0.25, weights=letters * tall if grainy else letters, method="inverted_cdf"))
        if not grainy:
            small = min(small, _smallest_phrase(shapes) * WANTED_HEIGHT / LEAST_HEIGHT)
    least = min(1.0, math.sqrt(LEAST_PIXELS / shade.size))
    most = math.sqrt(BUSY_PICTURE_PIXELS / shade.size) if busy else math.inf
    most = min(most, max(1.0, math.sqrt(ENLARGED_PIXELS / shade.size)))
    scale = min(max(WANTED_HEIGHT / small, least), most)
    return float(2 ** (round(math.log2(scale) * STEPS_PER_DOUBLING) / STEPS_PER_DOUBLING))
