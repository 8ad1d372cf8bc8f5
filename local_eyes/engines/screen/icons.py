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
from local_eyes.engines.screen.icon_input import paper_around
from local_eyes.engines.screen.icon_names import NAMED_LIKELIHOOD, Guess, guess_names
from local_eyes.engines.screen.icon_search import find_parts, grouped, tight

# What the detector did not take for an icon must be named more surely.
UNEXPECTED_LIKELIHOOD = 0.9
# An icon's box that is this many times as wide as high holds a row of them, each at least this large.
ROW_ASPECT, ROW_ICON_CSS_PX = 1.7, 8
# A tile behind an icon is at least this large, and the icon takes at least this share of it.
SMALLEST_TILE_PX, ON_TILE_SHARE = 22, 0.1
# Alone, these are as often a dash, a grip or a bit of a drawing.
PLAIN_SHAPES = frozenset({"minus", "pause", "moon", "sun", "grid", "list", "fullscreen"})
# Writing of one of these is what it seems, though it looks like an icon.
TRUE_SIGNS = frozenset("iIl1tj!|-–—_=*")
# These stay text, since they are the content of a table's cell.
TICKS = frozenset("✓✗☑☐")


def with_icons(pixels: Pixels, page: Page) -> Page:
    taken = [line.box for line in page.lines if not _may_be_an_icon(line.text)]
    taken += [element.box for element in page.elements if element.type in TOGGLES or element.type == "image"]
    parts = find_parts(pixels, _written(page, taken), page.density)
    faces = Neighbours(element for element in page.elements if element.type in CONTROLS)
    parts = [part for part in parts if not any(_is_rim(part, face.box) for face in faces.touching(part))]
    figures = Neighbours(Element("icon", box) for box in grouped(parts, page.density))

    found = [icon for element in page.elements for icon in _apart(element, figures, page.density)]
    tries = {element: _figures_of(pixels, element, figures, parts) for element in found}
    known = Neighbours[Boxed]([*page.elements, *page.charts])
    missed = [Element("icon", box) for box in grouped(parts, page.density) if not known.touching(box)]
    tries |= {element: _figures_of(pixels, element, figures, parts) for element in missed}
    inks = {box: ink for boxes in tries.values() for box in boxes if (ink := tight(pixels, box))}
    guesses = guess_names(pixels, set(inks.values()), page.density)

    def best(element: Element) -> Guess | None:
        named = [guess for box in tries[element] if box in inks and (guess := guesses[inks[box]]).name]
        # Of two on a button, the second is as a rule only the sign that it opens a menu.
        return max(named, key=lambda g: (min(g.likelihood, UNEXPECTED_LIKELIHOOD), -g.box[0]), default=None)

    elements = [_named(element, best(element)) for element in found]
    # Parting a box may have freed the first letter of the words beside an icon.
    whole, lines = set(page.elements), Neighbours(page.lines)
    elements = [e for e in elements if e.label or e.icon or e in whole or not _starts_a_line(e.box, lines)]
    for guess in filter(None, map(best, missed)):
        if guess.likelihood >= UNEXPECTED_LIKELIHOOD and guess.name not in PLAIN_SHAPES:
            elements.append(Element("icon", guess.box, icon=guess.name))
    return replace(page, elements=tuple(elements))


def _may_be_an_icon(text: str) -> bool:
    """Whether this is what reading makes of one."""
    return (len(text) <= 1 and text not in TRUE_SIGNS) or (len(text) <= 3 and not any(map(str.isalnum, text)))


def _written(page: Page, boxes: Sequence[Box]) -> list[Box]:
    """The boxes of writing, less an icon that a line took in at either end."""
    icons = Neighbours(element for element in page.elements if element.type == "icon")
    trimmed = []
    for x0, y0, x1, y1 in boxes:
        for icon in icons.touching((x0, y0, x1, y1)):
            x0, x1 = (icon.box[2] + 2, x1) if icon.box[0] - x0 < x1 - icon.box[2] else (x0, icon.box[0] - 2)
        trimmed.append((x0, y0, x1, y1))
    return trimmed


def _starts_a_line(box: Box, lines: Neighbours[Line]) -> bool:
    return any(len(line.text) > 1 for line in lines.touching(box))


def _is_rim(part: Box, face: Box) -> bool:
    return share_inside(part, grow(face, -2)) < 1


def _apart(element: Element, figures: Neighbours[Element], density: float) -> list[Element]:
    """The detector takes the close icons of a toolbar for one."""
    if element.type != "icon" or width(element.box) < ROW_ASPECT * height(element.box):
        return [element]
    held = [figure for figure in figures.touching(element.box) if share_inside(figure.box, element.box) > 0.8]
    whole = [figure for figure in held if max(width(figure.box), height(figure.box)) >= ROW_ICON_CSS_PX * density]
    return [replace(element, box=figure.box) for figure in whole] or [element]


def _figures_of(pixels: Pixels, element: Element, figures: Neighbours[Element], parts: Sequence[Box]) -> list[Box]:
    """The boxes that may be its icon."""
    if element.type in ("button", "input"):
        return [figure.box for figure in figures.touching(element.box) if not _is_rim(figure.box, element.box)]
    if element.type != "icon" and (element.type in CONTROLS or not element.label or not _may_be_an_icon(element.label)):
        return []
    whole = [figure.box for figure in figures.touching(element.box) if iou(figure.box, element.box) > 0.15]
    boxes = [max(whole, key=area)] if whole else []
    # On a tile, the icon is what lies well inside.
    tile = union([element.box, *boxes])
    inside = grow(tile, -min(width(tile), height(tile)) // 7)
    inner = [part for part in parts if inside[1] <= part[1] < inside[3] and share_inside(part, inside) == 1]
    return [*boxes, element.box, *([union(inner)] if inner and _is_tile(pixels, tile, union(inner)) else [])]


def _is_tile(pixels: Pixels, outer: Box, inner: Box) -> bool:
    """Whether it is a square or a disc of one fill, with a figure of its own in the middle."""
    square = abs(width(outer) - height(outer)) <= 2 and width(outer) >= SMALLEST_TILE_PX
    centred = math.dist(centre(outer), centre(inner)) <= width(outer) / 14
    if not square or not centred or area(inner) < ON_TILE_SHARE * area(outer):
        return False
    return not np.array_equal(paper_around(pixels, outer), paper_around(pixels, grow(inner, 1)))


def _named(element: Element, guess: Guess | None) -> Element:
    expected = element.type == "icon" or (element.type == "button" and not element.label)
    if not guess or guess.likelihood < (NAMED_LIKELIHOOD if expected else UNEXPECTED_LIKELIHOOD):
        return element
    if not expected and guess.name in PLAIN_SHAPES - {"grid", "list"}:
        return element
    if element.type not in CONTROLS and element.label.isalnum() and not _is_misread(element, guess):
        return element
    if element.type == "input" or not _may_be_an_icon(element.label) or element.label in TICKS:
        return replace(element, icon=guess.name)
    if element.type == "button":
        return replace(element, label="", icon=guess.name)
    return replace(element, type="icon", box=union([element.box, guess.box]), label="", icon=guess.name)


def _is_misread(element: Element, guess: Guess) -> bool:
    """A lone letter or digit is a cell's value, unless round icons read as it, or it is only a part of the figure."""
    return element.label in "QqOo0Ω口三回" or area(guess.box) > 2 * area(element.box)
