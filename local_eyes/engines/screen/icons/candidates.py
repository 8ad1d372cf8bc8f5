"""Finds every small shape that is not text, down to three dots, which are too small for the detector."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, area, gap_between, grow, height, shift, union, width
from local_eyes.engines.imaging.ink import distance_from
from local_eyes.engines.imaging.pixels import Pixels, clip, crop
from local_eyes.engines.screen.icons.encoding import background_around

# Levels of brightness across an icon's edge. Rules and the borders of cards are fainter.
EDGE_LEVELS = 40
# An icon's longer side.
SMALLEST_CSS_PX, LARGEST_CSS_PX = 6, 44
# The dots or bars of one icon are at most this far apart, and together no larger than the second.
PART_GAP_CSS_PX, LARGEST_GROUP_CSS_PX = 5, 28
# Of its strongest pixel, the share at which an icon's box ends.
INK_SHARE = 0.25
# More parts than this are a texture or a map.
MAX_PARTS = 1500


def find_parts(pixels: Pixels, taken: Iterable[Box], density: float) -> list[Box]:
    """The boxes of the small connected shapes outside of what is taken."""
    step = max(1, int(density))
    small = cv2.resize(pixels, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_NEAREST) if step > 1 else pixels
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    edges = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) >= EDGE_LEVELS).view(np.uint8)
    for x0, y0, x1, y1 in taken:
        crop(edges, (x0 // step - 1, y0 // step - 1, x1 // step + 2, y1 // step + 2))[:] = 0
    outlines, hierarchy = cv2.findContours(edges, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = np.flatnonzero(hierarchy[0, :, 3] < 0).tolist() if outlines else []
    boxes = (cv2.boundingRect(outlines[index]) for index in outer[:MAX_PARTS])
    return [
        (x * step, y * step, (x + max(1, wide - 1)) * step, (y + max(1, high - 1)) * step)
        for x, y, wide, high in boxes
        if 1 < max(wide, high) <= LARGEST_CSS_PX * density / step + 1
    ]


def grouped(parts: Sequence[Box], density: float) -> list[Box]:
    """The parts that overlap, or that lie close and are small together, as one."""
    groups: list[Box] = []
    open_groups: list[Box] = []
    for box in sorted(parts, key=lambda part: part[1]):
        groups += [group for group in open_groups if box[1] - group[3] > PART_GAP_CSS_PX * density]
        open_groups = [group for group in open_groups if box[1] - group[3] <= PART_GAP_CSS_PX * density]
        while other := next((group for group in open_groups if _is_one(group, box, density)), None):
            open_groups.remove(other)
            box = union([box, other])
        open_groups.append(box)
    sized = (SMALLEST_CSS_PX * density, LARGEST_CSS_PX * density)
    return [box for box in (*groups, *open_groups) if sized[0] <= max(width(box), height(box)) <= sized[1]]


def _is_one(one: Box, other: Box, density: float) -> bool:
    if (gap := gap_between(one, other)) > PART_GAP_CSS_PX * density:
        return False
    both = union([one, other])
    return gap == 0 or max(width(both), height(both)) <= LARGEST_GROUP_CSS_PX * density


def tight_box(pixels: Pixels, box: Box) -> Box | None:
    """The box of the ink, for one that may be a pixel off."""
    if not area(box := clip(grow(box, 1), pixels)):
        return None
    ink = distance_from(crop(pixels, box), background_around(pixels, box))
    x, y, wide, high = cv2.boundingRect((ink > INK_SHARE * ink.max()).view(np.uint8))
    return shift((x, y, x + wide, y + high), *box[:2]) if wide else None
