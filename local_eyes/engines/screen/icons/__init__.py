"""Names the icons of a page, those on buttons and in fields too, and adds those that were missed."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from local_eyes.engines.imaging.geometry import Box, area, centre, grow, height, iou, share_inside, union, width
from local_eyes.engines.imaging.neighbours import Boxed, Neighbours
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import CONTROLS, TOGGLES, Element, Page
from local_eyes.engines.screen.icons.candidates import find_parts, grouped, tight_box
from local_eyes.engines.screen.icons.classifier import NAMED_PROBABILITY, IconPrediction, classify_icons
from local_eyes.engines.screen.icons.encoding import background_around

# What the detector did not take for an icon must be named more surely.
UNEXPECTED_PROBABILITY = 0.9
# An icon's box that is this many times as wide as high holds a row of them, each at least this large.
ROW_ASPECT, ROW_ICON_CSS_PX = 1.7, 8
# A tile behind an icon is at least this large, and the icon takes at least this share of it.
SMALLEST_TILE_PX, ON_TILE_SHARE = 22, 0.1
# Alone, these are as often a dash, a grip or a bit of a drawing.
PLAIN_SHAPES = frozenset({"minus", "pause", "moon", "sun", "grid", "list", "fullscreen"})
# One of these alone is text, though it looks like an icon.
PLAIN_CHARACTERS = frozenset("iIl1tj!|-–—_=*")
# These stay text, since they are the content of a table's cell.
TICKS = frozenset("✓✗☑☐")


def with_icons(pixels: Pixels, page: Page) -> Page:
    taken = [line.box for line in page.lines if not _may_be_an_icon(line.text)]
    taken += [element.box for element in page.elements if element.type in TOGGLES or element.type == "image"]
    parts = find_parts(pixels, _text_boxes(page, taken), page.density)
    controls = Neighbours(element for element in page.elements if element.type in CONTROLS)
    parts = [part for part in parts if not any(_is_border(part, control.box) for control in controls.touching(part))]
    shapes = Neighbours(Element("icon", box) for box in grouped(parts, page.density))

    found = [icon for element in page.elements for icon in _split_row(element, shapes, page.density)]
    candidates = {element: _candidate_boxes(pixels, element, shapes, parts) for element in found}
    known = Neighbours[Boxed]([*page.elements, *page.charts])
    missed = [Element("icon", box) for box in grouped(parts, page.density) if not known.touching(box)]
    candidates |= {element: _candidate_boxes(pixels, element, shapes, parts) for element in missed}
    inks = {box: ink for boxes in candidates.values() for box in boxes if (ink := tight_box(pixels, box))}
    predictions = classify_icons(pixels, set(inks.values()), page.density)

    def best(element: Element) -> IconPrediction | None:
        named = [
            prediction for box in candidates[element] if box in inks and (prediction := predictions[inks[box]]).name
        ]
        # Of two on a button, the second is as a rule only the sign that it opens a menu.
        return max(named, key=lambda g: (min(g.probability, UNEXPECTED_PROBABILITY), -g.box[0]), default=None)

    elements = [_named(element, best(element)) for element in found]
    # Parting a box may have freed the first letter of the words beside an icon.
    whole, lines = set(page.elements), Neighbours(page.lines)
    elements = [e for e in elements if e.label or e.icon or e in whole or not _starts_a_line(e.box, lines)]
    for prediction in filter(None, map(best, missed)):
        if prediction.probability >= UNEXPECTED_PROBABILITY and prediction.name not in PLAIN_SHAPES:
            elements.append(Element("icon", prediction.box, icon=prediction.name))
    return replace(page, elements=tuple(elements))


def _may_be_an_icon(text: str) -> bool:
    """Whether the OCR could have read an icon as this."""
    return (len(text) <= 1 and text not in PLAIN_CHARACTERS) or (len(text) <= 3 and not any(map(str.isalnum, text)))


def _text_boxes(page: Page, boxes: Sequence[Box]) -> list[Box]:
    """The boxes of text, less an icon that a line took in at either end."""
    icons = Neighbours(element for element in page.elements if element.type == "icon")
    trimmed = []
    for x0, y0, x1, y1 in boxes:
        for icon in icons.touching((x0, y0, x1, y1)):
            x0, x1 = (icon.box[2] + 2, x1) if icon.box[0] - x0 < x1 - icon.box[2] else (x0, icon.box[0] - 2)
        trimmed.append((x0, y0, x1, y1))
    return trimmed


def _starts_a_line(box: Box, lines: Neighbours[Line]) -> bool:
    return any(len(line.text) > 1 for line in lines.touching(box))


def _is_border(part: Box, control: Box) -> bool:
    return share_inside(part, grow(control, -2)) < 1


def _split_row(element: Element, shapes: Neighbours[Element], density: float) -> list[Element]:
    """The detector takes the close icons of a toolbar for one."""
    if element.type != "icon" or width(element.box) < ROW_ASPECT * height(element.box):
        return [element]
    held = [shape for shape in shapes.touching(element.box) if share_inside(shape.box, element.box) > 0.8]
    whole = [shape for shape in held if max(width(shape.box), height(shape.box)) >= ROW_ICON_CSS_PX * density]
    return [replace(element, box=shape.box) for shape in whole] or [element]


def _candidate_boxes(pixels: Pixels, element: Element, shapes: Neighbours[Element], parts: Sequence[Box]) -> list[Box]:
    """The boxes that may be its icon."""
    if element.type in ("button", "input"):
        return [shape.box for shape in shapes.touching(element.box) if not _is_border(shape.box, element.box)]
    if element.type != "icon" and (element.type in CONTROLS or not element.label or not _may_be_an_icon(element.label)):
        return []
    whole = [shape.box for shape in shapes.touching(element.box) if iou(shape.box, element.box) > 0.15]
    boxes = [max(whole, key=area)] if whole else []
    # On a tile, the icon is what lies well inside.
    tile = union([element.box, *boxes])
    inside = grow(tile, -min(width(tile), height(tile)) // 7)
    inner = [part for part in parts if inside[1] <= part[1] < inside[3] and share_inside(part, inside) == 1]
    return [*boxes, element.box, *([union(inner)] if inner and _is_tile(pixels, tile, union(inner)) else [])]


def _is_tile(pixels: Pixels, outer: Box, inner: Box) -> bool:
    """Whether it is a square or a disc of one fill, with a shape of its own in the middle."""
    square = abs(width(outer) - height(outer)) <= 2 and width(outer) >= SMALLEST_TILE_PX
    centred = math.dist(centre(outer), centre(inner)) <= width(outer) / 14
    if not square or not centred or area(inner) < ON_TILE_SHARE * area(outer):
        return False
    return not np.array_equal(background_around(pixels, outer), background_around(pixels, grow(inner, 1)))


def _named(element: Element, prediction: IconPrediction | None) -> Element:
    expected = element.type == "icon" or (element.type == "button" and not element.label)
    if not prediction or prediction.probability < (NAMED_PROBABILITY if expected else UNEXPECTED_PROBABILITY):
        return element
    if not expected and prediction.name in PLAIN_SHAPES - {"grid", "list"}:
        return element
    if element.type not in CONTROLS and element.label.isalnum() and not _is_misread(element, prediction):
        return element
    if element.type == "input" or not _may_be_an_icon(element.label) or element.label in TICKS:
        return replace(element, icon=prediction.name)
    if element.type == "button":
        return replace(element, label="", icon=prediction.name)
    return replace(element, type="icon", box=union([element.box, prediction.box]), label="", icon=prediction.name)


def _is_misread(element: Element, prediction: IconPrediction) -> bool:
    """A lone letter or digit is a cell's value, unless round icons read as it, or it is only a part of the shape."""
    return element.label in "QqOo0Ω口三回" or area(prediction.box) > 2 * area(element.box)
