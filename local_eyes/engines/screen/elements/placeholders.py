"""Tells a placeholder from a typed value. One design's value is another's placeholder grey, so evidence is summed."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean, median

from local_eyes.engines.imaging.colours import as_colour, chroma, levels_apart, text_colours
from local_eyes.engines.imaging.geometry import Box, centre, grow
from local_eyes.engines.imaging.ink import background_colour
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element
from local_eyes.engines.screen.elements.cells import CellPredictions
from local_eyes.engines.screen.elements.fields import Field

# Evidence that the text was typed, in log-odds.
DETECTOR_AT_MOST = 3.0
DETECTOR_PRIOR = 1.0  # it was trained on about three values to each placeholder
PROMPT_WORDING = -5.0
OTHER_WORDING = 0.8
DATA_WORDING = 0.7  # digits and addresses, on top of OTHER_WORDING
NUMBER_WORDING = 4.0  # a bare number or a path, on top of both
FLOATED_LABEL = 3.0  # a label floats out of the way of a value
RESTING_LABEL = -4.0  # the field has no label, while its neighbours have
PER_HALVING_OF_CONTRAST = 5.0
CONTRAST_AT_MOST = 2.5
# The page's text has up to 1.3 times the contrast of a value, and mostly over 1.5 times that of a placeholder.
PAGE_OVER_FIELD = 1.4

# Text to compare with lies within this many CSS pixels, on background within this many colour levels.
NEARBY_CSS_PX = 400
SAME_MARGIN_CSS_PX = 8
SAME_BACKGROUND = 36
COMPARED_LINES = 5
# Halvings of contrast by which two texts in the same ink are measured to differ.
SAME_INK = 0.1
# A disabled field's label: its contrast over that of the text, and the page's text's over its own.
DIM_LABEL, DIMMED = (0.6, 1.35), 1.5
# Levels: the most contrast that its text has, how far its fill is from its neighbours', and how grey that is.
DIMMED_CONTRAST, OTHER_FILL_LEVELS, GREY_CHROMA = 120, 4, 14
# Thin strokes never reach their full colour, so only the strongest pixels are taken.
PURE_INK_SHARE = 0.88

# A placeholder gives an order, trails off, shows a format, or names what the field is for.
_PROMPT = re.compile(
    r"(?i)^(?:enter|type|search|select|choose|pick|your|write|add an?|please|re-?type|repeat|confirm|filter"
    r"|start typing|click|tap|paste|find|insert|ask|leave|optional)\b"
    r"|^(?:e\.g\.|ex:|(?:dd|mm|yyyy)[/.-])|(?:\.\.\.?|…|\?)$|\bplaceholder\b"
    r"|^(?:[a-z']+ ){0,2}(?:(?:user|first|last)?name|e-?mail|password|phone|mobile|number|code|subject|message|city"
    r"|address|country|company|title|description|comment|input|text|textarea|field|date|amount|url|website|id|here)"
    r"\W{0,2}$"
)
# A floating label rests inside an empty field in full ink, so only its words give it away.
_FIELD_NAME = re.compile(
    r"(?:(?:Confirm|Repeat|New|Current) )?Password|(?:(?:First|Last|Full|User) ?)?Name|E-?mail(?: address)?"
    r"|Phone(?: number)?",
    re.IGNORECASE,
)
_DATA = re.compile(r"[\d@_]")
# A placeholder shows a format with zeros, or counts from one.
_NUMBER = re.compile(r"-?(?!123|[0.,]+$)[\d.,]+|(?:/|[A-Z]:\\)\w\S+")


def classify_values(
    pixels: Pixels, cells: CellPredictions, fields: Sequence[Field], free: Sequence[Line]
) -> list[Element]:
    """The fields, each with its text as either its value or its placeholder. `free` is the text around them."""
    form = _Form(pixels, cells, fields, free)
    return [form.classified(field, field.text) if field.text else field.element for field in fields]


class _Form:
    """Each field is judged beside the other fields and the text near it."""

    def __init__(self, pixels: Pixels, cells: CellPredictions, fields: Sequence[Field], free: Sequence[Line]) -> None:
        self.pixels, self.cells, self.nearby = pixels, cells, round(NEARBY_CSS_PX * cells.density)
        self.fields = Neighbours(fields)
        self.texts = Neighbours(line for line in free if len(line.text) > 3)
        self.colours_of = cache(lambda box: text_colours(pixels, box, PURE_INK_SHARE))
        self.disabled = {field for field in fields if field.text and self._is_disabled(field, field.text)}
        self.contents = Neighbours(Line("", one.text) for one in fields if one.text and one not in self.disabled)

    def classified(self, field: Field, box: Box) -> Element:
        element, text = field.element, field.element.value or ""
        wording = _wording_odds(text)
        if field in self.disabled and "disabled" not in element.state:
            element = replace(element, state=("disabled", *element.state))
        if text[:1].isupper() and _FIELD_NAME.fullmatch(text):
            typed = False
        elif "disabled" in element.state:
            typed = wording > 0  # a field that nobody can type in has little cause to prompt
        else:
            typed = self._is_typed(box, wording + self._label_odds(field, wording))
        return element if typed else replace(element, label=element.label or text, value="", placeholder=text)

    def _is_disabled(self, field: Field, box: Box) -> bool:
        """Faint text is a placeholder's, unless the field's label or its fill has been dimmed with it."""
        own, element = self.colours_of(box), field.element
        if "disabled" in element.state:
            return True
        if own.contrast >= DIMMED_CONTRAST or "focused" in element.state or _wording_odds(element.value or "") < 0:
            return False
        as_faint = (
            field.label and DIM_LABEL[0] < self.colours_of(field.label).contrast / max(1, own.contrast) < DIM_LABEL[1]
        )
        if field.label and as_faint and self._is_faint(field.label):
            return True
        others = [other for other in self._same_column(field) if not other.element.state]
        fills = [as_colour(background_colour(crop(self.pixels, other.box))) for other in others]
        differing = sum(levels_apart(fill, own.background) >= OTHER_FILL_LEVELS for fill in fills)
        return chroma(own.background) < GREY_CHROMA and len(fills) > 1 and differing > len(fills) / 2

    def _is_faint(self, label: Box) -> bool:
        return any(
            self.colours_of(other).contrast > DIMMED * self.colours_of(label).contrast
            for other in self._nearest(label, self.texts)
        )

    def _nearest(self, box: Box, others: Neighbours[Line]) -> list[Box]:
        near = [line.box for line in others.touching(grow(box, self.nearby))]
        return sorted(near, key=lambda other: math.dist(centre(other), centre(box)))[:COMPARED_LINES]

    def _same_column(self, field: Field) -> list[Field]:
        """The fields above and below it, which are of the same form and so of the same design."""
        x0, y0, _, y1 = field.box
        slack, reach = round(SAME_MARGIN_CSS_PX * self.cells.density), self.nearby // 2
        near = self.fields.touching((x0, y0 - reach, x0 + slack, y1 + reach))
        return [other for other in near if other is not field and abs(other.box[0] - x0) < slack]

    def _label_odds(self, field: Field, wording: float) -> float:
        if field.floats and "focused" not in field.element.state:
            return FLOATED_LABEL
        lacks_one = field.label is None and any(other.label for other in self._same_column(field))
        return RESTING_LABEL if lacks_one and wording == OTHER_WORDING else 0

    def _is_typed(self, box: Box, prior: float) -> bool:
        if abs(odds := self._detector_odds(box)) == DETECTOR_AT_MOST and odds * prior > 0:
            return prior > 0
        form, page = self._paler_by(box, self.contents) | {box: 0.0}, self._paler_by(box, self.texts)
        # Fields written in the same ink hold the same kind of text, so the detector's guesses about them are pooled.
        odds = fmean(self._detector_odds(other) for other, step in form.items() if abs(step) <= SAME_INK)
        # A placeholder is paler than the values in the same form, and than the page's own text.
        paleness = [max(form.values()) + min(form.values())]
        paleness += [median(page.values()) - math.log2(PAGE_OVER_FIELD)] if page else []
        return odds + prior > sum(_clamp(PER_HALVING_OF_CONTRAST * p, CONTRAST_AT_MOST) for p in paleness)

    def _detector_odds(self, box: Box) -> float:
        roles = self.cells.roles_in(box)
        odds = math.log((roles["value"] + 1e-3) / (roles["placeholder"] + 1e-3))
        return _clamp(odds - DETECTOR_PRIOR, DETECTOR_AT_MOST)

    def _paler_by(self, box: Box, others: Neighbours[Line]) -> dict[Box, float]:
        """Halvings of contrast from each of the nearest other texts to this one."""
        own = self.colours_of(box)
        return {
            other: math.log2(max(self.colours_of(other).contrast, 1) / max(own.contrast, 1))
            for other in self._nearest(box, others)
            if math.dist(self.colours_of(other).background, own.background) < SAME_BACKGROUND
        }


def _wording_odds(text: str) -> float:
    if _PROMPT.search(text):
        return PROMPT_WORDING
    return OTHER_WORDING + DATA_WORDING * bool(_DATA.search(text)) + NUMBER_WORDING * bool(_NUMBER.fullmatch(text))


def _clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
