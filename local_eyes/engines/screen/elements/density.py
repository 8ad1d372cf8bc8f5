"""Guesses from the size of a screenshot's text how many of its pixels make a CSS pixel."""

import math
from collections.abc import Sequence

import numpy as np

from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.type_size import font_size

BODY_FONT_CSS_PX = 14.5
# The guess snaps to one of these, so that a small edit to a page does not change how the rest is read.
DENSITIES = (0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4)
# In natural logarithms. Most screens have a whole density, and designs differ this much in the size of their text.
WHOLE_BONUS = 0.14
# With no text to go by, a picture is taken for a screen of at most this many CSS pixels on its shorter side.
PLAIN_SIDE_CSS_PX = 900


def guess_density(pixels: Pixels, lines: Sequence[Line]) -> float:
    """Picture pixels per CSS pixel, taking the smaller half of the text for body text."""
    worded = [line for line in lines if len(line.text) > 2]
    guess = max(1, min(pixels.shape[:2]) / PLAIN_SIDE_CSS_PX)
    if worded:
        guess = float(np.quantile([font_size(line) for line in worded], 0.45)) / BODY_FONT_CSS_PX
    return min(
        DENSITIES, key=lambda density: abs(math.log(density / max(guess, 0.1))) - WHOLE_BONUS * (density % 1 == 0)
    )
