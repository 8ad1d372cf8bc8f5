"""Points, and how they lie to boxes."""

import math

from local_eyes.engines.imaging.geometry import Box

Point = tuple[float, float]


def distance_to(box: Box, point: Point) -> float:
    return math.hypot(max(box[0] - point[0], 0, point[0] - box[2]), max(box[1] - point[1], 0, point[1] - box[3]))


def contains(box: Box, point: Point) -> bool:
    return not distance_to(box, point)
