"""Which element of a parsed frame lies under a point."""

import re
from dataclasses import replace

import numpy as np

from local_eyes.engines.imaging.geometry import (
    Box,
    Position,
    area,
    centre,
    contains,
    distance_to,
    grow,
    height,
    same_place,
)
from local_eyes.engines.page.model import CONTROLS, TOGGLES, Element, Page

# Pixels by which the pointer's hotspot may be misjudged, and a link or a menu item reaches beyond its letters.
TIP_SLACK, TEXT_PADDING = 3, 10
# Items of one line lie this many letters apart, from centre to centre.
ITEM_GAP = 2.6


def element_at(page: Page, point: Position, highlight: Box | None = None) -> Element | None:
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


def _item_at(page: Page, element: Element, point: Position, highlight: Box | None) -> Element:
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


def control_in_place_of(page: Page, element: Element) -> Element | None:
    """The control in its place on another page."""
    return next((e for e in page.elements if e.type in CONTROLS and contains(e.box, centre(element.box))), None)


def name_of(element: Element) -> str | None:
    return element.label or element.icon or element.placeholder or None


def _is_label_of(toggle: Element, text: str, box: Box) -> bool:
    return box[1] <= centre(toggle.box)[1] <= box[3] and (toggle.label in text or text in toggle.label)
