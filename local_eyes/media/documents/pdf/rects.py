"""Arrays of rectangles, in a page's own coordinates."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.pixels import Mask

# Rows of left, bottom, right and top.
Rects = NDArray[np.float32]
Indexes = NDArray[np.intp]
# Points. Far beyond any page, and small enough to multiply.
MAX_COORDINATE = 1e7
# The grid on which nearness is judged: its cells along a side, and their least size in points.
GRID_CELLS, MIN_CELL = 96, 4.0


def rects_of(bounds: Sequence[Sequence[float]]) -> Rects:
    return np.array(bounds, np.float32).reshape(-1, 4)


def longer_and_shorter(rects: Rects) -> tuple[NDArray[Any], NDArray[Any]]:
    """The lengths of each one's sides."""
    wide, tall = rects[:, 2] - rects[:, 0], rects[:, 3] - rects[:, 1]
    return np.maximum(wide, tall), np.minimum(wide, tall)


def finite(numbers: NDArray[Any]) -> NDArray[Any]:
    """A damaged file can make any number, and some programs use huge coordinates for infinity."""
    if np.abs(numbers).max(initial=0) <= MAX_COORDINATE:
        return numbers
    bounded: NDArray[Any] = np.clip(np.nan_to_num(numbers), -MAX_COORDINATE, MAX_COORDINATE)
    return bounded


def sides(rects: Rects) -> Rects:
    """Widths and heights."""
    return rects[:, 2:] - rects[:, :2]


def mapped_points(points: NDArray[Any], matrices: NDArray[Any]) -> NDArray[Any]:
    """Each by its own matrix of six numbers."""
    result: NDArray[Any] = points[:, :1] * matrices[:, 0:2] + points[:, 1:] * matrices[:, 2:4] + matrices[:, 4:]
    return result


def shared_sides(rects: Rects, others: Rects) -> tuple[NDArray[Any], NDArray[Any]]:
    """The width and the height that each rectangle has in common with each other one. Negative: the gap."""
    a, b = rects[:, None], others[None]
    return (
        np.minimum(a[..., 2], b[..., 2]) - np.maximum(a[..., 0], b[..., 0]),
        np.minimum(a[..., 3], b[..., 3]) - np.maximum(a[..., 1], b[..., 1]),
    )


def touching(rects: Rects, others: Rects) -> Mask:
    """For each rectangle and each other one."""
    (left, bottom, right, top), (x0, y0, x1, y1) = rects.T[:, :, None], np.ascontiguousarray(others.T)
    is_touching: Mask = (left <= x1) & (right >= x0) & (bottom <= y1) & (top >= y0)
    return is_touching


def near_any(rects: Rects, others: Rects) -> Mask:
    """Whether each rectangle comes near the centre of any other one. It takes linear time, and errs towards yes."""
    if not len(others):
        return np.zeros(len(rects), bool)
    centres = (others[:, :2] + others[:, 2:]) / 2
    low = centres.min(axis=0)
    step = max(float((centres.max(axis=0) - low).max()) / (GRID_CELLS - 1), MIN_CELL)
    counts = np.zeros((GRID_CELLS + 1, GRID_CELLS + 1), np.int32)
    counts[tuple(((centres - low) / step).astype(np.intp).T + 1)] = 1
    sums = counts.cumsum(axis=0).cumsum(axis=1)
    x0, y0 = np.clip((rects[:, :2] - MIN_CELL - low) // step, 0, GRID_CELLS).astype(np.intp).T
    x1, y1 = np.clip((rects[:, 2:] + MIN_CELL - low) // step + 1, 0, GRID_CELLS).astype(np.intp).T
    is_near: Mask = sums[x1, y1] - sums[x0, y1] - sums[x1, y0] + sums[x0, y0] > 0
    return is_near
