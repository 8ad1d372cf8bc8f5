"""The small empty rectangles ("tofu") that stand for characters which no font has."""

from collections.abc import Iterator

import cv2
import numpy as np

from local_eyes.engines.checks.layout.context import LayoutContext
from local_eyes.engines.checks.naming import quoted
from local_eyes.engines.imaging.geometry import Box, centre, grow, height, join_overlapping, union, width
from local_eyes.engines.imaging.neighbours import same_row
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.page.model import LayoutIssue

# Width over height. A tick box and the Chinese 口 are wider.
_ASPECT = (0.3, 0.8)
# In pixels, below which a nought has no round corners to tell it by; and in text heights.
_LOWEST_PX, _TALLEST = 9, 2.6
# Grey levels between a stroke and the background.
_INK = 36
# A square corner holds at least this share of the ink of a side, and a side varies by less than this share.
_CORNER, _STRAIGHT = 1.02, 0.2
# Smoothing may take a pixel off each corner.
_MAX_CORNERS = 12
# The very corner of a rounded icon holds less than this share.
_ROUNDED = 0.8
_MAX_NAMED = 3


def find_missing_glyphs(context: LayoutContext) -> Iterator[LayoutIssue]:
    boxes = sorted(join_overlapping(_tofu(context)), key=lambda box: (box[1], box[0]))
    # One alone may be an icon of a phone or a page, unless it stands within a line of text.
    if not boxes or (len(boxes) == 1 and not any(_is_within(boxes[0], line.box) for line in context.lines)):
        return
    first = boxes[0]
    beside = dict.fromkeys(filter(None, (_words_beside(context, box) for box in boxes)))
    where = f", beside {', '.join(map(quoted, list(beside)[:_MAX_NAMED]))}" if beside else ""
    count = (
        f"{len(boxes)} characters are drawn as empty boxes"
        if len(boxes) > 1
        else "A character is drawn as an empty box"
    )
    yield LayoutIssue(
        "missing_glyph",
        f"{count} of about {width(first)}x{height(first)} px{where}; the first is at {list(first)}. "
        "The font lacks them, or did not load.",
        union(boxes),
    )


def _is_within(box: Box, line: Box) -> bool:
    reach = height(line)
    return (
        same_row(box, line)
        and line[0] - reach < box[0]
        and box[2] < line[2] + reach
        and height(box) <= reach + 2
        and width(line) > 3 * reach
    )


def _words_beside(context: LayoutContext, box: Box) -> str | None:
    near = [
        one
        for one in context.elements
        if len(one.label) > 2
        and same_row(one.box, box)
        and grow(one.box, 2 * height(box))[0] < centre(box)[0] < grow(one.box, 2 * height(box))[2]
    ]
    return near[0].label if near else None


def _tofu(context: LayoutContext) -> Iterator[Box]:
    kernel = np.ones((4 * context.hairline + 1,) * 2, np.uint8)
    for operation in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT):
        strokes = cv2.threshold(cv2.morphologyEx(context.grey, operation, kernel), _INK, 1, cv2.THRESH_BINARY)[1]
        for outline in cv2.findContours(strokes, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if not 4 <= len(outline) <= _MAX_CORNERS:
                continue
            x, y, wide, tall = cv2.boundingRect(outline)
            box = x, y, x + wide, y + tall
            narrow = max(4, _ASPECT[0] * tall) <= wide <= _ASPECT[1] * tall
            fits = narrow and _LOWEST_PX <= tall <= _TALLEST * context.text_height
            if (
                fits
                and _is_tofu(context, box, dark=operation == cv2.MORPH_BLACKHAT)
                and not context.is_in_an_image(box)
            ):
                yield box


def _is_tofu(context: LayoutContext, box: Box, dark: bool) -> bool:
    patch = crop(context.grey, grow(box, 1))
    if patch.shape != (height(box) + 2, width(box) + 2):
        return False
    darkest, lightest = map(int, cv2.minMaxLoc(patch)[:2])
    ink = lightest - patch if dark else patch - darkest
    # Nearly every candidate is the inside of a letter or a gap between two, and has ink around it.
    if any(max(side.tolist()) > _INK for side in (ink[:, 0], ink[:, -1], ink[0], ink[-1])):
        return False
    ink = ink[1:-1, 1:-1].astype(float)
    tall, wide = ink.shape
    side = max(2, wide // 4)
    # A bar across it makes it 日 or an 8, and a filled one is a cursor.
    if (ink[side:-side].min(axis=1) > 0.5 * ink.max()).any():
        return False
    for turned in (ink, ink[::-1], ink[:, ::-1], ink[::-1, ::-1]):
        upright = turned[side : tall - side, :side].max(axis=1)
        level = turned[:side, wide // 2].sum() * side
        if np.ptp(upright) > _STRAIGHT * upright.max() or level < _INK * side:
            return False
        if turned[:side, :side].sum() < _CORNER * max(
            level, np.median(turned[side : tall - side, :side].sum(axis=1)) * side
        ):
            return False
        if turned[:2, :2].sum() < 2 * _ROUNDED * min(turned[:2, wide // 2].sum(), turned[tall // 2, :2].sum()):
            return False
    return bool(np.abs(ink - ink[::-1, ::-1]).mean() < 0.35 * ink.max())
