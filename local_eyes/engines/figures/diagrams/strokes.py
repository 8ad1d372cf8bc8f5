"""The lines between a diagram's shapes, as a mask."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from local_eyes.engines.figures.colours import max_channel
from local_eyes.engines.figures.diagrams.nodes import MOST_SHAPES
from local_eyes.engines.figures.diagrams.shape import ClosedShape
from local_eyes.engines.imaging.geometry import Box, grow, height, share_inside, shift, width
from local_eyes.engines.imaging.masks import components, sample, square
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.page.lines import Line

# Levels. Shadows, and the strips of a group's fill between two shapes, are fainter.
FAINTEST = 30
# Of the usual line's contrast: where its edge is.
EDGE_SHARE = 0.36


def any_line_leaves(pixels: Pixels, shapes: Sequence[ClosedShape], size: float) -> bool:
    """A quick test that a page of buttons and cards fails: shapes must have thin marks that lead away from them."""
    linked, needed = 0, max(2, 0.3 * min(len(shapes), 15))
    for shape in shapes[:MOST_SHAPES]:
        hull = shape.hull[:, 0].astype(float)
        steps = np.cumsum([0, *np.hypot(*np.diff(hull, axis=0, append=hull[:1]).T)])
        along = np.arange(0, steps[-1], 0.7)
        rim = np.column_stack([np.interp(along, steps, [*column, column[0]]) for column in hull.T])
        outwards = rim - rim.mean(0)
        # Each ring keeps about one distance from the outline, however oblong the shape is.
        outwards /= np.maximum(1, np.abs(outwards).max(0))
        crossed = 0
        for distance in (0.2, 0.5, 0.8, 1.1):
            ring = np.ascontiguousarray(sample(pixels, rim + outwards * (distance * size + 4)).T, np.int16)
            reach = round(0.8 * size)
            sides = np.minimum(*(np.abs(ring - np.roll(ring, way * reach, 1)).max(0) for way in (-1, 1)))
            crossed += 0 < int(np.count_nonzero(sides > 1.5 * FAINTEST)) < 0.3 * len(rim)
        linked += crossed >= 3
        if linked >= needed:
            return True
    return False


def stroke_contrast(pixels: Pixels, size: float) -> Pixels:
    """How much darker than its surroundings each thin mark is; on a dark page, how much lighter."""
    dark = np.median(pixels[::16, ::16]) < 110
    light = max_channel(pixels if dark else np.asarray(cv2.bitwise_not(pixels), np.uint8))
    return np.asarray(cv2.morphologyEx(light, cv2.MORPH_TOPHAT, square(round(1.1 * size) | 1)), np.uint8)


def find_strokes(contrast: Pixels, shapes: Sequence[ClosedShape], lines: Sequence[Line], size: float) -> Pixels:
    """Without the shapes and their outlines, and without the letters that stand free."""
    kept = np.ones_like(contrast)
    for shape in shapes:
        around = grow(shape.box, round(shape.rim) + 1)
        crop(kept, around)[_distances(shape, around, kept) <= shape.rim] = 0
    outside = contrast * kept
    for line in lines:
        crop(outside, grow(line.box, 1))[:] = 0
    marked = outside[outside > FAINTEST]
    if len(marked) < 0.5 * size:
        return np.zeros_like(contrast)
    threshold = max(FAINTEST, EDGE_SHARE * float(np.quantile(marked, 0.75)))
    mask = (contrast > threshold).view(np.uint8)
    for line in lines:
        _erase_letters(mask, line.box, size)
    return _with_holes_filled(mask, size) * kept


def with_rim(contrast: Pixels, shape: ClosedShape, size: float) -> ClosedShape:
    """The rings around a shape are inked for as long as they are in its outline."""
    margin = round(0.5 * size) + 4
    rings = np.rint(_distances(shape, grow(shape.box, margin), contrast)).astype(int).ravel()
    inked = np.bincount(rings, crop(contrast, grow(shape.box, margin)).ravel() > 1.5 * FAINTEST, margin)
    shares = inked / np.maximum(1, np.bincount(rings, minlength=margin))
    return replace(shape, rim=max((ring for ring in range(1, margin - 1) if shares[ring] > 0.3), default=1) + 1.2)


def _distances(shape: ClosedShape, around: Box, picture: Pixels) -> cv2.typing.MatLike:
    outside = np.ones(crop(picture, around).shape, np.uint8)
    cv2.fillConvexPoly(outside, shape.hull - (max(0, around[0]), max(0, around[1])), 0)
    return cv2.distanceTransform(outside, cv2.DIST_L2, 3)


def _erase_letters(mask: Pixels, box: Box, size: float) -> None:
    around = grow(box, round(0.5 * size))
    part = crop(mask, around)
    numbers, boxes, _ = components(np.ascontiguousarray(part))
    own = shift(grow(box, 2), -max(0, around[0]), -max(0, around[1]))
    part[np.array([False, *(share_inside(found, own) == 1 for found in boxes)])[numbers]] = 0


def _with_holes_filled(mask: Pixels, size: float) -> Pixels:
    """A hollow arrowhead, or a letter that touches a line, would be a loop in the skeleton."""
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [o for n, o in enumerate(outlines) if family[0, n, 3] >= 0 and max(cv2.boundingRect(o)[2:]) < 1.1 * size]
    return np.asarray(cv2.drawContours(mask.copy(), holes, -1, 1, cv2.FILLED), np.uint8) if holes else mask


def with_dots_joined(mask: Pixels, size: float) -> Pixels:
    """A dotted line's dots are too short to have a direction, so they are grown until they touch."""
    numbers, boxes, _ = components(mask)
    is_dot = np.array([False, *(max(width(box), height(box)) <= 0.3 * size for box in boxes)])
    if is_dot.sum() < 4:
        return mask
    side = round(0.3 * size) | 1
    grown = cv2.dilate(is_dot[numbers].view(np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))
    return np.asarray(cv2.max(grown, mask), np.uint8)
