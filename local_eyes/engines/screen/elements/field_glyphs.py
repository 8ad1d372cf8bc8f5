"""Glyphs in a field that are not letters: the dots that mask a secret, and the text cursor."""

from dataclasses import replace

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, grow, height, shift, union, width
from local_eyes.engines.imaging.ink import background_colour, distance_from
from local_eyes.engines.imaging.pixels import Pixels, clip, crop
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.lines import Line

# Of the strongest ink. Dots set close together stay apart at this level.
INK_SHARE = 0.55
# A dot fills most of a box that is about square. Some letters do too, so nearly every component must be one.
DOT_FILL, DOT_ASPECTS = 0.6, (0.6, 1.7)
MIN_DOTS, DOTS_SHARE = 3, 0.85
# A cursor is a solid stroke this many times as tall as it is wide.
CARET_FILL, CARET_ASPECT = 0.9, 7
# Its height, as a share of an empty field's and of the letters' beside it.
CARET_IN_FIELD, CARET_OVER_LETTERS = 0.45, 1.1
BORDER_PX = 3


def _components(pixels: Pixels, box: Box) -> list[tuple[Box, float]]:
    """Each connected component of ink from left to right, with the share of its box that it fills."""
    box = clip(box, pixels)
    patch = crop(pixels, box)
    if not patch.size:
        return []
    distance = distance_from(patch, background_colour(patch))
    inked = (distance > int(INK_SHARE * distance.max())).view(np.uint8)
    return sorted(
        ((box[0] + x, box[1] + y, box[0] + x + wide, box[1] + y + high), filled / (wide * high))
        for x, y, wide, high, filled in cv2.connectedComponentsWithStats(inked, connectivity=4)[2][1:].tolist()
    )


def is_dots(pixels: Pixels, box: Box) -> bool:
    components = _components(pixels, grow(box, 2))
    dots = sum(
        fill > DOT_FILL and DOT_ASPECTS[0] < width(component) / height(component) < DOT_ASPECTS[1]
        for component, fill in components
    )
    return dots >= max(MIN_DOTS, DOTS_SHARE * len(components))


def without_caret(pixels: Pixels, line: Line, field: Box) -> Line:
    """The text cursor reads as `|` or `l`. It is a bare stroke that reaches both above and below the letters."""
    if line.text[-1:] not in "|lI1]!" and line.text[:1] not in "|lI1[!":
        return line
    left, top, right, bottom = grow(field, -BORDER_PX)
    margin = height(line.box) // 3
    top, bottom = max(line.box[1] - margin, top), min(line.box[3] + margin, bottom)
    components = _components(pixels, (line.box[0] - 1, top, line.box[2] + 1, bottom))
    for caret, fill in components[-1:] + components[:1]:
        if fill < CARET_FILL or height(caret) < CARET_ASPECT * width(caret):
            continue
        letters = [component for component, _ in components if component != caret]
        if not letters:
            return (
                replace(line, text="")
                if len(line.text) == 1 and height(caret) > CARET_IN_FIELD * height(field)
                else line
            )
        rest = union(letters)
        if caret[1] < rest[1] and caret[3] >= rest[3] and height(caret) > CARET_OVER_LETTERS * height(rest):
            clean = crop(pixels, (left, top, right, bottom)).copy()
            clean[:, max(0, caret[0] - left) : caret[2] - left] = background_colour(clean)
            return replace(read_box(clean, shift(rest, -left, -top)), box=rest)
    return line
