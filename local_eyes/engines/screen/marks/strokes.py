"""Finds what a pen could have drawn: connected patches of one hue, or of plain black or white."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.colours import Colour, as_colour, levels_apart
from local_eyes.engines.imaging.geometry import Box, grow, height, shift, union, width
from local_eyes.engines.imaging.ink import background_colour
from local_eyes.engines.imaging.masks import outlines_of
from local_eyes.engines.imaging.pixels import Pixels, clip, crop

Points = NDArray[np.int32]  # (x, y), one a row

# The first search skips pixels, down to about this many. Every second one still shows a stroke of two.
SEARCHED_PIXELS = 600_000
# Levels between a pen's strongest and weakest channel, even once it is thin and compressed.
PEN_CHROMA = 56
# In OpenCV's hue, of two degrees a step. Smoothing against grey keeps a hue, and compression moves it this far.
HUE_REACH = 7
MAX_HUES = 8
# A black or white pen is this near to pure, with its edge and without.
# It is sought where the page has less than this share of its colour.
NEUTRAL_LEVELS, NEUTRAL_SHARE = (80, 20), 0.15
# The longer side of the smallest mark.
SMALLEST_PX = 26
# A solid patch that is higher than this is a panel, and no highlighter's band.
TALLEST_BAND_PX = 160
# Levels within which two pixels are of one pen.
SAME_PEN_LEVELS = 22
# Where things of one hue touch, this many of their commonest colours are tried apart.
MAX_SHADES = 3
# Even compressed, this share of a pen's stroke is within these levels of its colour.
EVEN_SHARE, EVEN_LEVELS = 0.6, 28
# At most this share of what lies beside it is within these levels.
BLURRED_SHARE, DISTINCT_LEVELS = 0.3, 48
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Stroke:
    box: Box
    mask: Pixels  # 1 where it lies in its box
    outline: Points  # in its box
    pixels: Pixels  # the whole picture

    @cached_property
    def hull(self) -> Points:
        return np.asarray(cv2.convexHull(self.outline)[:, 0], np.int32)

    @cached_property
    def ink(self) -> int:
        return cv2.countNonZero(self.mask)

    @cached_property
    def core(self) -> Pixels:
        """A sample of its pixels, from the middle of the stroke where it has one."""
        inner = cv2.erode(self.mask, _SQUARE, borderValue=(0,))
        has_middle, patch = 8 * cv2.countNonZero(inner) > self.ink, crop(self.pixels, self.box)
        points = cv2.findNonZero(inner if has_middle else self.mask).reshape(-1, 2)
        core = patch[*points[:: 1 + len(points) // 500].T[::-1]]
        if has_middle:
            return np.asarray(core, np.uint8)
        strength = np.abs(core - np.median(patch[:: 1 + len(patch) // 8, :: 1 + patch.shape[1] // 8], (0, 1))).sum(1)
        return np.asarray(core[strength >= np.median(strength)], np.uint8)

    @cached_property
    def colour(self) -> Colour:
        return as_colour(background_colour(self.core[None]))

    @cached_property
    def is_flat(self) -> bool:
        """Whether it has one colour and a sharp edge, as what a pen draws has and a patch of a photograph has not."""
        if colour_mask(self.core[None], self.colour, EVEN_LEVELS).mean() < 255 * EVEN_SHARE:
            return False
        patch, mask = padded(self.pixels, self.box, self.mask, 3)
        near = cv2.dilate(mask, _SQUARE, iterations=2)
        beside = patch[cv2.dilate(near, _SQUARE) > near]
        return (
            bool(beside.size) and colour_mask(beside[None], self.colour, DISTINCT_LEVELS).mean() <= 255 * BLURRED_SHARE
        )

    @cached_property
    def is_lossless(self) -> bool:
        """Whether its colour came through exactly, which compression would not let it."""
        return bool(colour_mask(self.core[None], self.colour, 0).mean() > 255 / 3)

    @property
    def meets_the_edge(self) -> bool:
        return clip(grow(self.box, 1), self.pixels) != grow(self.box, 1)


def padded(pixels: Pixels, box: Box, mask: Pixels, margin: int) -> tuple[Pixels, Pixels]:
    """A view of the picture a little around a box, and the box's mask in the same frame."""
    around = clip(grow(box, margin), pixels)
    margins = (box[1] - around[1], around[3] - box[3]), (box[0] - around[0], around[2] - box[2])
    return crop(pixels, around), np.pad(mask, margins)


def merged(strokes: Sequence[Stroke]) -> Stroke:
    box = union(stroke.box for stroke in strokes)
    mask, outlines = np.zeros((height(box), width(box)), np.uint8), []
    for stroke in strokes:
        crop(mask, shift(stroke.box, -box[0], -box[1]))[:] |= stroke.mask
        outlines.append(stroke.outline + np.subtract(stroke.box[:2], box[:2], dtype=np.int32))
    return Stroke(box, mask, np.vstack(outlines), strokes[0].pixels)


def find_strokes(pixels: Pixels) -> Iterator[Stroke]:
    """Whole patches come before their parts in one shade."""
    step = max(2, round((pixels.shape[0] * pixels.shape[1] / SEARCHED_PIXELS) ** 0.5))
    if min(pixels.shape[:2]) < SMALLEST_PX:
        return
    small = np.asarray(cv2.resize(pixels, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_NEAREST), np.uint8)
    # Picking pixels keeps a thin stroke's hue on a coloured page. Averaging keeps a hairline that picking would skip.
    hues, chroma = _hues(np.vstack([small, np.asarray(cv2.resize(pixels, None, fx=1 / step, fy=1 / step), np.uint8)]))
    vivid = np.asarray(cv2.compare(chroma, np.array(PEN_CHROMA, float), cv2.CMP_GE), np.uint8)
    for hue in _commonest_hues(hues, vivid):
        found = _near_hue(hues, hue) & vivid
        for box in _candidate_boxes(found[: len(small)] | found[len(small) :], step, pixels):
            yield from _of_hue(pixels, box, hue)
    for pen in ((0, 0, 0), (255, 255, 255)):
        if 0 < cv2.countNonZero(found := colour_mask(small, pen, NEUTRAL_LEVELS[1])) < NEUTRAL_SHARE * found.size:
            # Lines of text have these colours too, but are low.
            for box in _candidate_boxes(found, step, pixels, SMALLEST_PX):
                for levels in NEUTRAL_LEVELS:
                    yield from _patches(pixels, box, colour_mask(crop(pixels, box), pen, levels))


def colour_mask(pixels: Pixels, colour: Colour, levels: int = SAME_PEN_LEVELS) -> Pixels:
    """255 where no channel is further than `levels` from the colour."""
    return np.asarray(cv2.inRange(pixels, np.subtract(colour, float(levels)), np.add(colour, float(levels))), np.uint8)


def _hues(pixels: Pixels) -> tuple[Pixels, Pixels]:
    """Each pixel's hue and chroma."""
    hue, saturation, value = cv2.split(cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV))
    return np.asarray(hue, np.uint8), np.asarray(cv2.multiply(saturation, value, scale=1 / 255), np.uint8)


def _near_hue(hues: Pixels, hue: int) -> Pixels:
    table = np.zeros(256, np.uint8)
    table[np.arange(hue - HUE_REACH, hue + HUE_REACH + 1) % 180] = 255
    return np.asarray(cv2.LUT(hues, table), np.uint8)


def _commonest_hues(hues: Pixels, vivid: Pixels) -> Iterator[int]:
    counts = cv2.calcHist([hues], [0], vivid, [180], [0, 180]).ravel()
    for _ in range(MAX_HUES):
        hue = int(counts.argmax())
        if counts[np.arange(hue - 2, hue + 3) % 180].sum() < SMALLEST_PX:
            return
        yield hue
        counts[np.arange(hue - HUE_REACH + 2, hue + HUE_REACH - 1) % 180] = 0


def _candidate_boxes(found: Pixels, step: int, pixels: Pixels, narrowest: int = 5) -> Iterator[Box]:
    """The boxes, in the whole picture, of the larger groups of found pixels."""
    for outline in outlines_of(np.asarray(cv2.dilate(found, _SQUARE), np.uint8)):
        x, y, wide, high = cv2.boundingRect(outline)
        if (max(wide, high) - 2) * step >= SMALLEST_PX and (min(wide, high) - 2) * step >= narrowest:
            yield clip(grow((x * step, y * step, (x + wide) * step, (y + high) * step), step), pixels)


def _of_hue(pixels: Pixels, box: Box, hue: int) -> Iterator[Stroke]:
    hues, chroma = _hues(patch := crop(pixels, box))
    chroma &= _near_hue(hues, hue)
    least = max(0.75 * PEN_CHROMA, 0.42 * int(chroma.max()))
    yield from _patches(pixels, box, (found := chroma >= least).view(np.uint8))
    sample = patch[::2, ::2][found[::2, ::2]]
    if len(shades := _shades(sample[:: 1 + len(sample) // 20_000])) > 1:
        for shade in shades:
            yield from _patches(pixels, box, colour_mask(patch, shade, SAME_PEN_LEVELS // 2), solid_core=True)


def _shades(sample: Pixels) -> list[Colour]:
    """The colours that many pixels have exactly, as what is drawn flat does."""
    packed = sample.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
    _, firsts, counts = np.unique(packed, return_index=True, return_counts=True)
    shades: list[Colour] = []
    for index in np.argsort(-counts)[: 2 * MAX_SHADES]:
        shade = as_colour(sample[firsts[index]])
        if counts[index] >= SMALLEST_PX and all(levels_apart(shade, other) > SAME_PEN_LEVELS // 2 for other in shades):
            shades.append(shade)
    return shades[:MAX_SHADES]


def _patches(pixels: Pixels, box: Box, found: Pixels, *, solid_core: bool = False) -> Iterator[Stroke]:
    if solid_core:
        # Without its smoothed edge, a thin stroke falls apart.
        found = np.asarray(cv2.morphologyEx(found, cv2.MORPH_CLOSE, _SQUARE), np.uint8)
    for outline in outlines_of(found):
        x, y, wide, high = cv2.boundingRect(outline)
        if max(wide, high) >= SMALLEST_PX and min(wide, high) > 6:
            if high > TALLEST_BAND_PX and cv2.countNonZero(found[y : y + high, x : x + wide]) > 0.6 * wide * high:
                continue
            mask = (found[y : y + high, x : x + wide] > 0).view(np.uint8)
            outline = outline - np.array([x, y], np.int32)
            cv2.floodFill(mask, None, tuple(outline[0].tolist()), (2,), flags=8)
            yield Stroke(shift((x, y, x + wide, y + high), *box[:2]), (mask == 2).view(np.uint8), outline, pixels)
