"""The colour, size and weight of each element's text."""

import math
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import cv2
import numpy as np

from local_eyes.engines.imaging.colours import Colour, levels_apart
from local_eyes.engines.imaging.geometry import (
    Box,
    area,
    centre,
    grow,
    height,
    intersection,
    share_inside,
    shift,
    union,
    width,
)
from local_eyes.engines.imaging.ink import background_colour, distance_from
from local_eyes.engines.imaging.ink_colour import Ink, ink_colour
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.palette import hex_colour
from local_eyes.engines.imaging.pixels import Pixels, clip, crop
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import CONTROLS, FIELDS, TOGGLES, Element, Page, Style
from local_eyes.engines.screen.edges import ink_box
from local_eyes.engines.screen.styles.fonts import BOLD_STEM_EM, measure_font_size, stem_width

# Strokes thinner than this, in pixels, may cover no pixel whole. They then show at least this share of their colour.
THIN_STEM_PX, THIN_COVERAGE = 1.5, 0.8
# Levels by which such a paler ink may be off the line from its background to the true colour.
SAME_HUE_LEVELS = 4
# Measured sizes this close are one size of the style sheet. 13 and 14 px are 7% apart.
SAME_SIZE_SHARE = 0.035


@dataclass(frozen=True)
class TextAppearance:
    ink: Ink
    stem: float
    size: float | None
    letters: int


class TextStyles:
    """Measures all of a page's text at once, since texts in one style correct each other's errors."""

    def __init__(self, pixels: Pixels, page: Page) -> None:
        lines = Neighbours(page.lines)
        self._appearances = {
            element: appearance
            for element in page.elements
            if (appearance := _text_appearance(pixels, element, lines, page.density))
        }
        known = self._appearances.values()
        self._inks = {appearance.ink for appearance in known}
        thickest_first = sorted(known, key=lambda appearance: -appearance.stem)
        self._colours = dict.fromkeys(appearance.ink.colour for appearance in thickest_first)
        self._sizes = np.array([one.size for one in known if one.size])
        self._weights = np.array([one.letters**0.5 for one in known if one.size])

    def of(self, element: Element) -> Style:
        if not (appearance := self._appearances.get(element)):
            return Style()
        size = self._usual_size(appearance.size) if appearance.size else None
        return Style(
            color=hex_colour(self._exact_colour(self._fullest_ink(appearance).colour)),
            background=hex_colour(appearance.ink.background),
            font_size=size and round(size),
            bold=appearance.stem >= BOLD_STEM_EM * size if size else None,
        )

    def _fullest_ink(self, appearance: TextAppearance) -> Ink:
        """Thin text takes the colour of other text of which its own is a slightly paler shade."""
        if appearance.stem >= THIN_STEM_PX:
            return appearance.ink
        seen = np.subtract(appearance.ink.colour, appearance.ink.background)
        # The thinner the strokes, the more may be missing.
        least = THIN_COVERAGE + (1 - THIN_COVERAGE) * max(0, appearance.stem - 0.5) / (THIN_STEM_PX - 0.5)
        shares = {}
        for ink in self._inks:
            full = np.subtract(ink.colour, appearance.ink.background)
            share = float(seen @ full / max(1, full @ full))
            if least <= share <= 1 and np.abs(seen - share * full).max() <= SAME_HUE_LEVELS:
                shares[ink] = share, ink.colour
        return min(shares, key=shares.__getitem__, default=appearance.ink)

    def _exact_colour(self, colour: Colour) -> Colour:
        """Blending rounds a level off. The thickest strokes of about this colour have it exactly."""
        return next(other for other in self._colours if levels_apart(other, colour) <= 1)

    def _usual_size(self, size: float) -> float:
        """The mean of the sizes close to it, so that text in one style gets one size whatever its letters."""
        for _ in range(3):
            close = np.abs(self._sizes / size - 1) <= SAME_SIZE_SHARE
            size = float(np.average(self._sizes[close], weights=self._weights[close])) if close.any() else size
        return size


def _text_appearance(
    pixels: Pixels, element: Element, lines: Neighbours[Line], density: float
) -> TextAppearance | None:
    """Of an element's own words, or of the icon that it shows in their place."""
    text, box = "", None
    if line := _own_line(element, lines, density):
        text, box = line.text, _letters_box(pixels, line.box)
    elif element.type == "icon":
        box = element.box
    elif element.type == "button" or "masked" in element.state:
        box = ink_box(pixels, grow(element.box, -max(round(3 * density), height(element.box) // 5)))
    if not box or not (ink := ink_colour(pixels, box)):
        return None
    coverage = ink.coverage(pixels, box)
    return TextAppearance(ink, stem_width(coverage), measure_font_size(coverage, text), len(text))


def _letters_box(pixels: Pixels, box: Box) -> Box:
    """Without a border or a rounded corner that a line's box took in: those run on above or below it."""
    around = clip(grow(box, 3), pixels)
    distance = distance_from(patch := crop(pixels, around), background_colour(patch))
    stats = cv2.connectedComponentsWithStats((distance > distance.max() // 6).view(np.uint8))[2][1:].tolist()
    components = [shift((x, y, x + wide, y + high), *around[:2]) for x, y, wide, high, _ in stats]
    letters = [
        component
        for component in components
        if box[1] - 1 <= component[1] and component[3] <= box[3] + 1 and share_inside(component, box) > 0.5
    ]
    return intersection(box, union(letters)) if 2 * sum(map(width, letters)) > width(box) else box


def _own_line(element: Element, lines: Neighbours[Line], density: float) -> Line | None:
    """A field's value or hint, a toggle's label beside it, or whatever else is written on an element."""
    words = element.value or element.placeholder if element.type in FIELDS else element.label
    if not words:
        return None
    reach: Box = grow(element.box, 3 * height(element.box)) if element.type in TOGGLES else element.box
    best, best_score = None, 0.0
    for line in lines.touching(reach):
        start, _, length = SequenceMatcher(None, line.text, words, autojunk=False).find_longest_match()
        part = line.part(start, start + length) if length else line
        near = element.type in TOGGLES or share_inside(part.box, element.box) > 0.5
        score = length - math.dist(centre(part.box), centre(element.box)) / 10_000
        if near and score > best_score:
            best, best_score = part, score
    if best and element.type in CONTROLS - TOGGLES:
        inside = intersection(best.box, grow(element.box, -round(2 * density)))
        return replace(best, box=inside) if area(inside) else None
    return best
