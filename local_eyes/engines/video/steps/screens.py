"""The screen before and after an action, read at a moment when the pointer is out of the way."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from local_eyes.engines.imaging.geometry import Box, area, centre, grow, height, same_place, share_inside
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.model import CONTROLS, FIELDS, TOGGLES, Element, Page
from local_eyes.engines.screen import read_screen
from local_eyes.engines.video.reading import MIN_CONFIDENCE
from local_eyes.engines.video.steps.activity import MAX_CONTROL_HEIGHT, Activity, Moment
from local_eyes.engines.video.steps.points import Point, contains, distance_to, same_row

# Seconds that are searched for such a moment, and that a control takes to finish changing.
SEARCH_SECONDS, SETTLE_SECONDS = 3.0, 0.25
# Pixels from its resting place at which a pointer hides nothing of the label there.
CLEAR_PIXELS = 90
# Pixels by which the pointer's tip may be misjudged, and a link or a menu item reaches beyond its letters.
TIP_SLACK, TEXT_PADDING = 3, 10
# Pixels that change as a highlight passes from one row or card to the next.
MAX_HIGHLIGHT_HEIGHT = 180
# Items of one line lie this many letters apart, from centre to centre; and a label this many pixels from its field.
ITEM_GAP, LABEL_GAP = 2.6, 16


@dataclass(frozen=True)
class Screen:
    pixels: Pixels
    page: Page

    def text_in(self, box: Box) -> str | None:
        """For a lone digit or sign, which the search for lines passes over."""
        line = read_box(self.pixels, box)
        return line.text if line.text and line.confidence >= MIN_CONFIDENCE else None


class Screens:
    def __init__(self, activity: Activity, frame_at: Callable[[float], Pixels]) -> None:
        self._activity, self._frame_at = activity, frame_at
        self._at = lru_cache(maxsize=4)(self._read)

    def _read(self, time: float) -> Screen:
        """Without the pointer, which passes for an icon."""
        page = read_screen(pixels := self._frame_at(time))
        boxes = [grow(moment.pointer_box, 4) for moment in self._activity.between(time, time) if moment.pointer_box]
        kept = (e for e in page.elements if e.type in CONTROLS or not any(share_inside(e.box, b) > 0.9 for b in boxes))
        named = (_with_label_beside(e, page) if e.type in FIELDS else e for e in kept)
        return Screen(pixels, replace(page, elements=tuple(named)))

    def before(self, time: float, point: Point) -> Screen:
        """What was at `point` just before `time`."""
        best, furthest = time, -1.0
        for moment in reversed(self._activity.between(time - SEARCH_SECONDS, time - 1e-3)):
            # A label runs along its row, so a pointer there has further to go.
            x, y = moment.point or (math.inf, math.inf)
            distance = math.hypot((x - point[0]) / 2, (y - point[1]) * 2)
            if distance > furthest:
                best, furthest = moment.time, distance
            if distance >= CLEAR_PIXELS or self._replaces(moment, point):
                break
        return self._at(best)

    def after(self, time: float, box: Box, *, by_keyboard: bool = False) -> Screen:
        """What `box` came to show through a change at `time`. What was typed may be sent and cleared with a key."""
        best, furthest, has_moved = time, -1.0, False
        for moment in self._activity.between(time + 1e-3, time + SEARCH_SECONDS):
            has_moved |= moment.has_moved
            if moment.time < time + SETTLE_SECONDS:
                best = moment.time
                continue
            changes_again = not has_moved and any(contains(other, centre(box)) for other in moment.changes)
            if self._replaces(moment, centre(box)) or (changes_again and by_keyboard):
                break
            distance = distance_to(box, moment.point) if moment.point else math.inf
            if distance > furthest:
                best, furthest = moment.time, distance
            if distance >= CLEAR_PIXELS / 2:
                break
        return self._at(best)

    def _replaces(self, moment: Moment, point: Point) -> bool:
        """Whether a page, a menu or a dialog comes or goes there."""
        is_hovering = any(other.has_moved for other in self._activity.between(moment.time - 0.2, moment.time))
        least = MAX_HIGHLIGHT_HEIGHT if is_hovering else MAX_CONTROL_HEIGHT
        return bool(moment.scroll) or any(contains(box, point) and height(box) > least for box in moment.changes)


def element_at(page: Page, point: Point, highlight: Box | None = None) -> Element | None:
    """What a click there would hit. `highlight` is what lit up under the pointer, such as a whole row of a menu."""
    elements = [element for element in page.elements if not element.behind]
    if controls := [e for e in elements if e.type in CONTROLS and contains(grow(e.box, TIP_SLACK), point)]:
        return min(controls, key=lambda element: area(element.box))
    for line in page.lines:
        if line.text and contains(grow(line.box, TIP_SLACK), point):
            toggles = [e for e in elements if e.type in TOGGLES and e.label and _is_label_of(e, line.text, line.box)]
            if toggles:
                return min(toggles, key=lambda toggle: distance_to(toggle.box, point))
    # Text in a table is no element of its own.
    elements += [Element("text", line.box, line.text) for line in page.lines if line.text]
    near = [e for e in elements if e.type != "image" and distance_to(e.box, point) <= TEXT_PADDING]
    if not near and highlight:
        near = [e for e in elements if e.label and contains(highlight, centre(e.box))]
    near = near or [e for e in elements if contains(e.box, point)]
    element = min(near, key=lambda element: distance_to(element.box, point), default=None)
    return element and _item_at(page, element, point, highlight)


def _item_at(page: Page, element: Element, point: Point, highlight: Box | None) -> Element:
    """A menu bar, or a row of links, can be read as one line. Its items lie further apart than words do."""
    line = next((line for line in page.lines if line.text == element.label and same_place(line.box, element.box)), None)
    if line is None or len(line.char_x) != len(line.text) or " " not in line.text:
        return element
    # Only a highlight as tall as the line is an item's own, rather than a letter's or an underline's.
    highlight = highlight if highlight and height(highlight) > height(line.box) else None
    advance = float(np.median(np.diff(line.char_x)))
    spans: list[tuple[int, int]] = []
    for word in re.finditer(r"[^\s·|•]+", line.text):
        if highlight and not highlight[0] <= line.char_x[(word.start() + word.end()) // 2] <= highlight[2]:
            continue
        if spans and line.char_x[word.start()] - line.char_x[spans[-1][1] - 1] <= ITEM_GAP * advance:
            spans[-1] = spans[-1][0], word.end()
        else:
            spans.append(word.span())
    item = min((line.part(*span) for span in spans), key=lambda item: distance_to(item.box, point), default=line)
    return replace(element, label=item.text, box=item.box)


def _with_label_beside(field: Element, page: Page) -> Element:
    """Words right before a field name it, whatever stands above. So do any in its row, where it has only its value."""
    reach = math.inf if field.label in ("", field.value) else LABEL_GAP
    beside = [
        e
        for e in page.elements
        if e.type == "text"
        and same_row(e.box, field.box)
        and e.box[0] < field.box[0]
        and field.box[0] - e.box[2] <= reach
    ]
    return replace(field, label=max(beside, key=lambda e: e.box[2]).label) if beside else field


def counterpart(page: Page, element: Element) -> Element | None:
    """The control in its place on another page."""
    return next((e for e in page.elements if e.type in CONTROLS and contains(e.box, centre(element.box))), None)


def name_of(element: Element) -> str | None:
    return element.label or element.icon or element.placeholder or None


def _is_label_of(toggle: Element, text: str, box: Box) -> bool:
    return box[1] <= centre(toggle.box)[1] <= box[3] and (toggle.label in text or text in toggle.label)
