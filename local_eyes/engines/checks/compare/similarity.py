"""Whether two patches show the same thing, apart from anti-aliasing and compression."""

from math import floor

import cv2
import numpy as np

from local_eyes.engines.checks.compare.model import Screenshot, Shift
from local_eyes.engines.imaging.geometry import Box, area, grow, intersection, shift
from local_eyes.engines.imaging.ink import background_colour
from local_eyes.engines.imaging.pixels import Pixels, crop

# After a slight blur, JPEG ringing stays under this share of a patch's contrast, and one changed letter exceeds it.
NOISE_SHARE = 0.17
# Grey levels of noise on a flat patch.
NOISE_FLOOR = 5
# JPEG keeps a patch's mean colour to within this many levels, but washes up to this share out of thin coloured text.
MEAN_COLOUR_NOISE = 4
WASHED_OUT_SHARE = 0.7
# Of a change of tint, this share shows as darkening: colour that spills on white background is clipped there.
_CLIPPED_SHARE = 0.6
# With less than this share of a box in both shots, it cannot be compared.
_MIN_SEEN = 0.3
_LUMA = (0.299, 0.587, 0.114)
# Text is placed on fractions of a pixel, which changes its anti-aliasing.
_NUDGES = ((0.5, 0), (-0.5, 0), (0.25, 0), (-0.25, 0), (0, 0.5), (0, -0.5))


def opposite(by: Shift) -> Shift:
    return -by[0], -by[1]


def seen_in_both(one: Screenshot, other: Screenshot, box: Box, by: Shift) -> Box | None:
    """The part of `box` that both shots show, if that is a fair part of it."""
    seen = intersection(intersection(box, one.frame), shift(other.frame, *opposite(by)))
    return seen if area(seen) > _MIN_SEEN * area(box) else None


def soften(patch: Pixels) -> Pixels:
    return np.asarray(cv2.GaussianBlur(patch, (5, 5), 0.9), np.uint8)


def same_shape(one: Screenshot, other: Screenshot, box: Box, by: Shift) -> bool:
    """Whether `box` of one shot is found again in the other, moved `by`."""
    seen = seen_in_both(one, other, grow(box, 2), by)
    if seen is None:
        return False
    first, second = crop(one.grey, seen), crop(other.grey, shift(seen, *by))
    if np.array_equal(first, second):
        return True
    noise = max(NOISE_FLOOR, NOISE_SHARE * min(np.ptp(first), np.ptp(second)))
    first, second = soften(first), soften(second)
    worst = cv2.norm(first, second, cv2.NORM_INF)
    if worst <= noise or worst > 3 * noise:
        return bool(worst <= noise)
    rows, columns = second.shape
    middle = (columns - 1) / 2, (rows - 1) / 2
    nudged = (cv2.getRectSubPix(second, (columns, rows), (middle[0] + dx, middle[1] + dy)) for dx, dy in _NUDGES)
    return any(cv2.norm(first, patch, cv2.NORM_INF) <= noise for patch in nudged)


def same_mean_colour(one: Screenshot, other: Screenshot, box: Box, by: Shift) -> bool:
    seen = seen_in_both(one, other, grow(box, 4), by)
    if seen is None:
        return True
    first, second = crop(one.pixels, seen), crop(other.pixels, shift(seen, *by))
    means = np.array([cv2.mean(first)[:3], cv2.mean(second)[:3]])
    if np.ptp(means, axis=0).max() <= MEAN_COLOUR_NOISE:
        return True
    background = background_colour(first)
    if cv2.norm(background, background_colour(second), cv2.NORM_INF) > 2 * MEAN_COLOUR_NOISE:
        return False
    inks = means - background
    lumas = inks @ _LUMA
    tints = inks - lumas[:, None]
    washed_out = np.ptp(tints, axis=0).max() <= WASHED_OUT_SHARE * np.abs(tints).max()
    return bool(washed_out and np.ptp(lumas) <= MEAN_COLOUR_NOISE + _CLIPPED_SHARE * np.ptp(tints, axis=0).max())


def best_shift(one: Screenshot, other: Screenshot, box: Box, guess: Shift, reach: int) -> Shift:
    """The shift within `reach` of `guess` under which `box` fits best."""
    patch = intersection(grow(box, 2), one.frame)
    window = intersection(grow(shift(patch, *guess), reach), other.frame)
    template, searched = crop(one.grey, patch), crop(other.grey, window)
    if not template.size or searched.shape[0] < template.shape[0] or searched.shape[1] < template.shape[1]:
        return guess
    x, y = cv2.minMaxLoc(cv2.matchTemplate(searched, template, cv2.TM_SQDIFF))[2]
    return window[0] + x - patch[0], window[1] + y - patch[1]


def matching_pixel_share(one: Screenshot, other: Screenshot) -> float | None:
    """Of the pixels of two shots of one size, the share that are within `NOISE_FLOOR` levels in every channel."""
    if one.frame != other.frame:
        return None
    red, green, blue = cv2.split(cv2.absdiff(one.pixels, other.pixels))
    alike = (red <= NOISE_FLOOR) & (green <= NOISE_FLOOR) & (blue <= NOISE_FLOOR)
    return floor(10_000 * float(alike.mean())) / 10_000
