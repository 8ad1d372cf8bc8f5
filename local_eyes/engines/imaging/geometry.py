"""Boxes: `(x0, y0, x1, y1)` in whole pixels, with x1 and y1 just past the edge."""

import math
from collections.abc import Iterable

Box = tuple[int, int, int, int]
Position = tuple[float, float]


def width(box: Box) -> int:
    return box[2] - box[0]


def height(box: Box) -> int:
    return box[3] - box[1]


def area(box: Box) -> int:
    x0, y0, x1, y1 = box
    return (x1 - x0) * (y1 - y0) if x1 > x0 and y1 > y0 else 0


def centre(box: Box) -> Position:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def shift(box: Box, dx: int, dy: int) -> Box:
    return box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy


def mirrored(box: Box) -> Box:
    """Flipped from left to right about x = 0."""
    return -box[2], box[1], -box[0], box[3]


def grow(box: Box, margin: int) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def intersection(a: Box, b: Box) -> Box:
    """The shared part, whose `area` is 0 when there is none."""
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def union(boxes: Iterable[Box]) -> Box:
    (left, top, right, bottom), *others = boxes
    for x0, y0, x1, y1 in others:
        left, top = x0 if x0 < left else left, y0 if y0 < top else top
        right, bottom = x1 if x1 > right else right, y1 if y1 > bottom else bottom
    return left, top, right, bottom


def scaled(box: Box, times: int) -> Box:
    return box[0] * times, box[1] * times, box[2] * times, box[3] * times


def share_inside(box: Box, outer: Box) -> float:
    """How much of `box` lies in `outer`, from 0 to 1."""
    return area(intersection(box, outer)) / max(1, area(box))


def gap_between(a: Box, b: tuple[float, float, float, float]) -> float:
    """From edge to edge; 0 when they touch."""
    return math.hypot(max(0, a[0] - b[2], b[0] - a[2]), max(0, a[1] - b[3], b[1] - a[3]))


def same_place(a: Box, b: Box) -> bool:
    """Whether most of either lies in the other."""
    return 2 * area(intersection(a, b)) > max(1, min(area(a), area(b)))


def iou(a: Box, b: Box) -> float:
    shared = area(intersection(a, b))
    return shared / max(1, area(a) + area(b) - shared)


def join_overlapping(boxes: Iterable[Box]) -> list[Box]:
    """The boxes, with those that overlap joined until none do."""
    joined: list[Box] = []
    for box in boxes:
        while touching := [other for other in joined if area(intersection(box, other))]:
            joined = [other for other in joined if other not in touching]
            box = union([box, *touching])
        joined.append(box)
    return joined


def distance_to(box: Box, point: Position) -> float:
    return gap_between(box, (*point, *point))


def contains(box: Box, point: Position) -> bool:
    return not distance_to(box, point)
