"""The picture, elements and lines that every layout check works on."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, area, height, intersection, share_inside, width
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import bounds_of, crop
from local_eyes.engines.page.lines import UNREAD, Line
from local_eyes.engines.page.model import Element, ElementType

# Smaller ink, in pixels, is a speck or a rule and not text.
MIN_TEXT_PIXELS = 4
# The ink height, in pixels, of ordinary text at 1x: about 16 px type. It turns a text height into a pixel density.
USUAL_TEXT_HEIGHT = 13
# OCR is surer than this of nearly every intact line.
GARBLED_CONFIDENCE = 0.97
# Fewer letters than this may be an icon or a speck.
SHORTEST_WORD = 3
# In text heights. Damage to anything shorter is more likely a minimap, a thumbnail or an icon.
_SHORTEST_TEXT = 2
# Where most text is lower than this, the picture was shrunk too far to tell a letter's edge from its container's.
_LOWEST_TEXT_PIXELS = 8
# In text heights: how near to both sides of a bottom corner a floating button is kept.
_CORNER_REACH = 6
# Of the rows under such a button, this share is each lighter, or each darker, than the one before.
_SHADOW_SHARE = 0.7
# Even two texts on top of each other leave this share of their box as background of one colour.
_PLAIN_BACKGROUND_SHARE = 0.2

# Controls that are drawn as a box with their words inside.
BOXED_CONTROLS: frozenset[ElementType] = frozenset({"button", "input", "select"})


class LayoutContext:
    def __init__(self, pixels: NDArray[np.uint8], elements: Sequence[Element], lines: Sequence[Line]) -> None:
        self.pixels = pixels
        self.grey = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
        self.frame: Box = bounds_of(pixels)
        self.elements = [element for element in elements if area(intersection(element.box, self.frame))]
        self.lines = [
            line for line in map(self._normalised, lines) if min(width(line.box), height(line.box)) >= MIN_TEXT_PIXELS
        ]
        # The unit of most distances, so that they hold at any pixel density.
        self.text_height = usual_text_height(self.lines)
        self.shortest_text = _SHORTEST_TEXT * self.text_height
        self.is_shrunk = bool(self.lines) and median(height(line.box) for line in self.lines) < _LOWEST_TEXT_PIXELS
        self.hairline = max(1, round(self.text_height / USUAL_TEXT_HEIGHT))
        self._controls = Neighbours(element for element in self.elements if element.type in BOXED_CONTROLS)
        self._images = Neighbours(element for element in self.elements if element.type == "image")

    def _normalised(self, line: Line) -> Line:
        """Cut to the picture, and with no text if none of it could be read."""
        box, text = intersection(line.box, self.frame), line.text if line.text.strip(UNREAD + " ") else ""
        return line if (box, text) == (line.box, line.text) else replace(line, box=box, text=text)

    def is_artwork(self, line: Line) -> bool:
        """Logos, and the text or mere texture in a photograph, are not laid out by CSS."""
        if self.is_in_an_image(line.box):
            return True
        patch = crop(self.grey, line.box)
        garbled = line.confidence < GARBLED_CONFIDENCE or sum(map(str.isalnum, line.text)) < SHORTEST_WORD
        return garbled and bool(np.bincount(patch.ravel() >> 3).max() < _PLAIN_BACKGROUND_SHARE * patch.size)

    def is_floating_button(self, control: Element) -> bool:
        """Whether this is a button pinned over the page: in a bottom corner of the view, and lifted by a shadow."""
        x0, _, x1, y1 = control.box
        reach = _CORNER_REACH * self.text_height
        if control.type != "button" or height(self.frame) - y1 > reach or min(x0, width(self.frame) - x1) > reach:
            return False
        below = crop(self.grey, (x0, y1 + self.hairline, x1, y1 + self.hairline + self.text_height // 2))
        # A shadow fades on every row, where a border changes once.
        fading = np.sign(np.diff(np.median(below, axis=1))) if len(below) > 2 else np.zeros(1)
        return bool(abs(fading.mean()) > _SHADOW_SHARE)

    def is_in_an_image(self, box: Box) -> bool:
        return any(share_inside(box, image.box) > 0.5 for image in self._images.touching(box))

    def touching(self, box: Box, types: Collection[ElementType] = BOXED_CONTROLS) -> list[Element]:
        """The boxed controls that touch `box`."""
        return [element for element in self._controls.touching(box) if element.type in types]

    def control_holding(self, box: Box, types: Collection[ElementType] = BOXED_CONTROLS) -> Element | None:
        """The smallest control that holds most of `box`."""
        holders = [element for element in self.touching(box, types) if share_inside(box, element.box) > 0.5]
        return min(holders, key=lambda element: area(element.box), default=None)


def usual_text_height(lines: Sequence[Line]) -> int:
    return max(8, round(median([height(line.box) for line in lines] or [USUAL_TEXT_HEIGHT])))
