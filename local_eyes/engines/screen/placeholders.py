"""Tells a placeholder from a typed value. One design's value is another's placeholder grey, so no one sign decides."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean, median

from local_eyes.engines.imaging.colours import Print, print_of
from local_eyes.engines.imaging.geometry import Box, centre, grow
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element
from local_eyes.engines.screen.cells import Cells
from local_eyes.engines.screen.wording import FIELD_NAME, PROMPT

# Evidence that the text was typed, in log-odds.
DETECTOR_AT_MOST = 3.0
PROMPT_WORDING = -5.0
OTHER_WORDING = 0.8
DATA_WORDING = 0.7  # digits and addresses, on top of OTHER_WORDING
PER_HALVING_OF_CONTRAST = 5.0
CONTRAST_AT_MOST = 2.5
# The page's text has up to 1.3 times the contrast of a value, and mostly over 1.5 times that of a placeholder.
PAGE_OVER_FIELD = 1.4

# Text to compare with lies within this many CSS pixels, on paper within this many colour levels.
NEARBY_CSS_PX = 400
SAME_PAPER = 36
COMPARED_LINES = 5
# Halvings of contrast by which two texts in the same ink are measured to differ.
SAME_INK = 0.1
# Thin strokes never reach their full colour, so only the strongest pixels are taken.
PURE_INK_SHARE = 0.88


def find_placeholders(
    pixels: Pixels, cells: Cells, shown: Mapping[Element, Line], free: Sequence[Line]
) -> set[Element]:
    """Which of the fields, each given with the first line of its text, hold only a placeholder."""
    fields, texts = Neighbours(shown.values()), Neighbours(line for line in free if len(line.text) > 3)

    @cache
    def printed(box: Box) -> Print:
        return print_of(pixels, box, PURE_INK_SHARE)

    @cache
    def detector_odds(box: Box) -> float:
        roles = cells.roles_in(box)
        return _within(math.log((roles["value"] + 1e-3) / (roles["placeholder"] + 1e-3)), DETECTOR_AT_MOST)

    def paler_by(box: Box, others: Neighbours[Line]) -> dict[Box, float]:
        """Halvings of contrast from each of the nearest other texts to this one."""
        near = [line.box for line in others.touching(grow(box, round(NEARBY_CSS_PX * cells.density)))]
        near.sort(key=lambda other: math.dist(centre(other), centre(box)))
        return {
            other: math.log2(max(printed(other).contrast, 1) / max(printed(box).contrast, 1))
            for other in near[:COMPARED_LINES]
            if math.dist(printed(other).paper, printed(box).paper) < SAME_PAPER
        }

    def is_typed(text: str, box: Box) -> bool:
        if text[:1].isupper() and FIELD_NAME.fullmatch(text):
            return False
        wording = _wording_odds(text)
        if abs(detector_odds(box)) == DETECTOR_AT_MOST and detector_odds(box) * wording > 0:
            return wording > 0
        form, page = paler_by(box, fields) | {box: 0.0}, paler_by(box, texts)
        # Fields written in the same ink hold the same kind of text, so the detector's guesses about them are pooled.
        odds = fmean(detector_odds(other) for other, step in form.items() if abs(step) <= SAME_INK)
        # A placeholder is paler than the values in the same form, and than the page's own text.
        paleness = [max(form.values()) + min(form.values())]
        paleness += [median(page.values()) - math.log2(PAGE_OVER_FIELD)] if page else []
        return odds + wording > sum(_within(PER_HALVING_OF_CONTRAST * p, CONTRAST_AT_MOST) for p in paleness)

    return {field for field, line in shown.items() if not is_typed(field.value or "", line.box)}


def _wording_odds(text: str) -> float:
    return PROMPT_WORDING if PROMPT.search(text) else OTHER_WORDING + DATA_WORDING * bool(re.search(r"[\d@_]", text))


def _within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
