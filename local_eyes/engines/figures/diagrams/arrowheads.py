"""Whether a line ends in an arrowhead: ink to both sides of it, just before its end."""

import cv2
import numpy as np

from local_eyes.engines.figures.diagrams.skeleton import Points, heading
from local_eyes.engines.imaging.masks import sample
from local_eyes.engines.imaging.pixels import Pixels

# In text heights: the stretch that is examined, and how far to each side.
LENGTH, HALF_WIDTH = 1.5, 0.7
# Pixels of ink beyond the line's own width, to each side.
LEAST_BARB = 3.5


def has_arrowhead(strokes: Pixels, points: Points, size: float) -> bool:
    """`points` run from that end along the line."""
    count = min(round(LENGTH * size), max(4, round(0.65 * len(points))))
    profile = _across(strokes, points, 0, count, size)
    middle = profile.shape[1] // 2
    # A neighbouring line lies to one side only. Barbs are mirrored, give or take a pixel.
    loose = cv2.dilate(profile, np.ones((1, 3), np.uint8))
    mirrored = np.minimum(profile, loose[:, ::-1])
    mirrored = np.maximum(mirrored, mirrored[:, ::-1])
    spans = np.where(mirrored[:, middle:] > 0, np.arange(middle + 1), 0).max(1) / 2
    shaft = _across(strokes, points, len(points) // 3, min(len(points), len(points) // 3 + 4 * count), size)
    thickness = np.quantile(shaft[:, middle - 8 : middle + 9].sum(1), 0.3) / 2
    beyond = spans - max(1.0, thickness) / 2 - 0.6
    beyond[profile.all(1)] = 0
    # It widens from its tip without a break, where a line that crosses is wide at once.
    wide = np.flatnonzero(beyond > 0)
    if not len(wide) or wide[0] > 0.6 * size:
        return False
    head = wide[: int(np.argmax(np.diff(wide, append=10**6) > 2)) + 1]
    return bool(len(head) >= 3 and np.minimum(beyond[head], 2).sum() >= LEAST_BARB and beyond[head].max() >= 1)


def ink_at_end(strokes: Pixels, points: Points, size: float) -> int:
    profile = _across(strokes, points, 0, min(round(0.8 * size), len(points) // 2), size)
    middle, reach = profile.shape[1] // 2, round(0.55 * size)
    return max(1, int(profile[:, middle - reach : middle + reach + 1].sum()))


def _across(strokes: Pixels, points: Points, start: int, end: int, size: float) -> Pixels:
    """The ink on lines across the path, at every half pixel."""
    end = min(end, len(points))
    reach = max(3, round(0.4 * size))
    indexes = np.arange(start, end)
    steps = points[np.minimum(indexes + reach, len(points) - 1)] - points[np.maximum(indexes - reach, 0)]
    steps = steps if start else np.broadcast_to(heading(points, size), steps.shape)
    normals = steps[:, ::-1] * (1, -1) / np.maximum(1e-9, np.hypot(*steps.T))[:, None]
    half = max(8, round(2 * HALF_WIDTH * size))
    grid = points[start:end, None] + normals[:, None] * (np.arange(-half, half + 1) / 2)[:, None]
    return sample(strokes, grid)
