"""The closed shapes around text: a diagram's nodes, and the boxes of edge labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.figures.colours import background_at, colour_gradient
from local_eyes.engines.figures.diagrams.shape import DOT, ClosedShape, kind_of, outline_of
from local_eyes.engines.imaging.colours import as_colour, levels_apart
from local_eyes.engines.imaging.geometry import (
    Box,
    area,
    centre,
    grow,
    height,
    intersection,
    same_place,
    share_inside,
    shift,
    union,
    width,
)
from local_eyes.engines.imaging.masks import labelled
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels, bounds_of, clip, crop
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.lines import UNREAD, Line

# Levels across three pixels. A gradient or JPEG noise changes less, and a pale fill on white more.
BOUNDARY = 14
# Of its convex hull. A cylinder's body has more, and the space between edges less.
SOLIDITY = 0.7
# How much a shape must be like its mirror image, or like itself upside down.
SYMMETRY = 0.86
MOST_SHAPES, MOST_NODE_LINES = 150, 12


@dataclass(frozen=True)
class FoundShapes:
    nodes: list[ClosedShape]
    # These two cost more, and are sought only where lines join the nodes.
    label_boxes: Callable[[], list[ClosedShape]]
    unread: Callable[[], list[ClosedShape]]


def find_shapes(pixels: Pixels, lines: Sequence[Line], size: float) -> FoundShapes:
    """A shape is a connected area of flat colour that has text in it."""
    flat = (colour_gradient(pixels) <= BOUNDARY).view(np.uint8)
    numbers, boxes, _ = labelled(flat, connectivity=4)
    wide, tall = (boxes[:, 2:] - boxes[:, :2]).T
    held: dict[int, list[Line]] = {}
    for line in sorted(lines, key=lambda line: (round(centre(line.box)[1] / size), line.box[0])):
        around = crop(numbers, grow(line.box, 2)).ravel()
        if len(around := around[around > 0]):
            held.setdefault(int(np.bincount(around).argmax()), []).append(line)
    whole = bounds_of(pixels)
    shapes, taken = [], set()
    for number, text in held.items():
        box = tuple(boxes[number].tolist())
        if area(box) < 0.5 * area(whole) and (shape := _shape(crop(numbers, box) == number, box, text, size)):
            shapes.append(shape)
            taken.add(number)
    near = Neighbours(shapes)
    shapes = [s for s in shapes if not any(_holds(s, o) for o in near.touching(s.box))]
    caps = list(map(tuple, boxes[(wide > 2 * size) & (tall > 2) & (tall < 0.5 * wide)].tolist()))
    shapes = _without_enclosed_background(
        pixels, _without_touching([_with_cap(shape, caps, size) for shape in shapes], size), size
    )
    enclosed = {line for shape in shapes for line in shape.lines}

    def label_boxes() -> list[ClosedShape]:
        return [
            label_box for line in lines if line not in enclosed and (label_box := _tight_label_box(flat, line, size))
        ]

    def unread() -> list[ClosedShape]:
        large = np.flatnonzero(np.minimum(wide, tall) > 0.6 * size).tolist()
        regions = [(number, tuple(boxes[number].tolist())) for number in large if number not in taken]
        return _unread_shapes(pixels, numbers, regions, shapes, size)

    return FoundShapes(shapes, label_boxes, unread)


def _unread_shapes(
    pixels: Pixels, numbers: NDArray[np.int32], regions: list[tuple[int, Box]], known: list[ClosedShape], size: float
) -> list[ClosedShape]:
    """Shapes whose short label the detector missed, and the solid dots where a state machine starts and ends."""
    found = []
    tallest = max(height(shape.box) for shape in known)
    for number, box in regions[:MOST_SHAPES]:
        if height(box) > 1.5 * tallest or any(same_place(box, shape.box) for shape in known):
            continue
        mask = crop(numbers, box) == number
        rows, columns = mask.shape
        if abs(rows - columns) <= 2 and rows < 2 * size and abs(mask.mean() - np.pi / 4) < 0.07:
            dark = crop(pixels, box)[rows // 2, columns // 2].max() < 90 <= np.median(pixels[::32, ::32])
            line = Line(DOT if dark else "", box)
        elif (
            rows > 1.2 * size
            and mask.mean() > 0.4
            and mask[rows // 2, 1]
            and not mask[rows // 2, columns // 3 : 2 * columns // 3].all()
        ):
            middle, margin, inset = box[1] + rows // 2, round(0.8 * size), columns // 8
            line = read_box(pixels, (box[0] + inset, middle - margin, box[2] - inset, middle + margin))
            # A node that cannot be read is still no line.
            line = line if line.text and line.confidence > 0.8 else replace(line, text=UNREAD)
        else:
            continue
        if (
            line.text
            and (shape := _shape(mask, box, [line], size))
            and (line.text != UNREAD or kind_of(shape) != "other")
        ):
            found.append(shape)
    return found


def _holds(outer: ClosedShape, inner: ClosedShape) -> bool:
    return area(outer.box) > area(inner.box) and outer.distance(*centre(inner.box)) < 0


def _shape(mask: NDArray[np.bool_], box: Box, lines: list[Line], size: float) -> ClosedShape | None:
    lines = [line for line in lines if share_inside(line.box, grow(box, 3)) > 0.9]
    if not 0 < len(lines) <= MOST_NODE_LINES:
        return None
    words = union(line.box for line in lines)
    if width(box) > width(words) + 22 * size or height(box) > height(words) + 16 * size:
        return None
    filled = mask.astype(np.uint8)
    for line in lines if lines[0].text != DOT else ():  # Letters may touch the outline.
        crop(filled, (line.box[0] - box[0], line.box[1] - box[1], line.box[2] - box[0], line.box[3] - box[1]))[:] = 1
    outline = max(cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    hull = cv2.convexHull(outline)
    if cv2.contourArea(outline) < SOLIDITY * cv2.contourArea(hull):
        return None
    cv2.fillPoly(filled, [outline], 1)
    symmetry = max(np.count_nonzero(filled & other) for other in (filled[:, ::-1], filled[::-1, ::-1], filled[::-1]))
    (x, y), (middle_x, middle_y) = centre(words), centre(box)
    off_centre = abs(x - middle_x) / width(box) + 0.3 * abs(y - middle_y) / height(box)
    regularity = symmetry / np.count_nonzero(filled)
    # Only a cylinder's body is hollowed out so far, and that is its own mirror image.
    hollow = cv2.contourArea(outline) < 0.85 * cv2.contourArea(hull)
    if hollow and np.count_nonzero(filled & filled[:, ::-1]) < 0.94 * np.count_nonzero(filled):
        return None
    boxy = np.count_nonzero(filled) > 0.9 * filled.size
    if regularity < SYMMETRY or off_centre > (0.3 if boxy else 0.12):
        return None
    regularity += filled.sum() / max(1, cv2.contourArea(hull)) / 2 - off_centre
    # A cylinder's body sags in the middle, at the top and at the bottom.
    middle, side = filled[:, width(box) // 2], filled[:, width(box) // 16]
    sags = min(middle.argmax() - side.argmax(), side[::-1].argmax() - middle[::-1].argmax()) >= 1
    return ClosedShape(np.asarray(_with_tips(hull, filled) + box[:2], np.int32), tuple(lines), regularity, bool(sags))


def _with_tips(hull: cv2.typing.MatLike, filled: Pixels) -> cv2.typing.MatLike:
    """The outline of a flat diamond closes long before its tips."""
    tall, wide = filled.shape
    if filled.sum() > 0.66 * filled.size or len(filled) < 12:
        return hull
    offsets, widths = np.abs(np.arange(tall) - (tall - 1) / 2), filled.sum(1)
    slope, middle = np.polyfit(offsets, widths, 1)
    if slope >= 0 or np.quantile(np.abs(middle + slope * offsets - widths), 0.8) > 2 - slope:
        return hull
    across, down = middle / 2, -middle / slope
    grown = 1 + 1.5 * np.hypot(across, down) / (across * down)
    corners = np.array([(-across, 0), (0, -down), (across, 0), (0, down)]) * grown + ((wide - 1) / 2, (tall - 1) / 2)
    return np.asarray(np.rint(corners)[:, None], np.int32)


def _with_cap(shape: ClosedShape, caps: list[Box], size: float) -> ClosedShape:
    """A cylinder's top, and an empty compartment, are regions of their own."""
    left, top, right, bottom = shape.box
    for cap in caps:
        fits = -3 <= cap[0] - left < 0.1 * (right - left) + 2 and -size <= right - cap[2] < 0.5 * (right - left)
        above = cap[1] < top + 2 and top - 0.4 * size < cap[3] < (top + bottom) / 2
        below = 0 <= cap[1] - bottom < 0.4 * size and height(cap) < size
        if fits and (above or below):
            capped = above and cap[3] > top + 1 and abs(right - cap[2]) < 0.1 * (right - left) + 2
            rim = cv2.ellipse2Poly(tuple(map(round, centre(cap))), (width(cap) // 2, height(cap) // 2), 0, 0, 360, 15)
            points = np.array(rim if capped else [(x, y) for x in cap[::2] for y in cap[1::2]], np.int32)
            hull = cv2.convexHull(np.concatenate([shape.hull, points[:, None]]))
            shape = replace(shape, hull=np.asarray(hull, np.int32), capped=shape.capped or capped)
    return shape


def _without_touching(shapes: list[ClosedShape], size: float) -> list[ClosedShape]:
    """Nodes keep their distance. What touches one is a compartment of it, or a space between its edges."""
    dropped: set[ClosedShape] = set()
    merged: dict[ClosedShape, ClosedShape] = {}
    reach = round(0.2 * size) + 3
    order = {shape: place for place, shape in enumerate(sorted(shapes, key=lambda shape: shape.box[1]))}
    near = Neighbours(order)
    for one, other in ((s, o) for s in order for o in near.touching(grow(s.box, reach)) if order[o] > order[s]):
        a, b = one.box, other.box
        pairs = (one, other), (other, one)
        if min(p.distance(x, y) for p, q in pairs for x, y in q.hull[:, 0].tolist()) > reach:
            continue
        if abs(a[0] - b[0]) + abs(a[2] - b[2]) <= 4:
            head = merged.get(one, one)
            hull = np.asarray(cv2.convexHull(np.concatenate([head.hull, other.hull])), np.int32)
            merged = {key: value for key, value in merged.items() if value is not head}
            merged[other] = replace(head, hull=hull)
            dropped.add(one)
        elif abs(a[1] - b[1]) + abs(a[3] - b[3]) <= 4:
            dropped |= {one, other}  # the cells of a table
        elif abs(one.regularity - other.regularity) > 0.02:
            dropped.add(min(one, other, key=lambda shape: shape.regularity))
    return [merged.get(shape, shape) for shape in shapes if shape not in dropped]


def _without_enclosed_background(pixels: Pixels, shapes: list[ClosedShape], size: float) -> list[ClosedShape]:
    """Two curved edges between the same two nodes enclose a piece of the page, and often a label."""
    if len(shapes) > MOST_SHAPES:
        return shapes
    fills = {shape: background_at(pixels, shape.lines[0].box) for shape in shapes}

    def is_background(shape: ClosedShape) -> bool:
        near = [o for o in shapes if o is not shape and area(intersection(grow(shape.box, round(size)), o.box))]
        above = pixels[max(0, shape.box[1] - round(0.5 * size) - 2), shape.box[0]]
        unfilled = levels_apart(fills[shape], as_colour(above)) <= 3
        return unfilled and sum(levels_apart(fills[shape], fills[other]) > 6 for other in near) >= 2

    return [shape for shape in shapes if not is_background(shape)]


def _tight_label_box(flat: Pixels, line: Line, size: float) -> ClosedShape | None:
    """A box so tight that its letters cut the inside into pieces."""
    window = clip(grow(line.box, round(0.8 * size)), flat)
    part, words = crop(flat, window).copy(), shift(line.box, -window[0], -window[1])
    # The text's box may take in the label's box as well.
    crop(part, grow(words, -round(0.5 * size)) if height(words) > 1.6 * size else words)[:] = 1
    x, y = centre(words)
    seed = min(int(x), part.shape[1] - 1), min(int(y), len(part) - 1)
    left, top, wide, tall = cv2.floodFill(part, None, seed, 2)[3]
    if min(left, top) == 0 or left + wide == part.shape[1] or top + tall == len(part):
        return None
    return ClosedShape(outline_of(shift((left, top, left + wide, top + tall), *window[:2])), (line,))
