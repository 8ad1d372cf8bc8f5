"""Binary masks: morphology, runs and connected components."""

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.imaging.pixels import Pixels

Mask = NDArray[np.bool_]


def square(side: int) -> Pixels:
    return np.ones((side, side), np.uint8)


def morphed(mask: Mask | Pixels, operation: int, rows: int, columns: int) -> Pixels:
    kernel = np.ones((rows, columns), np.uint8)
    if operation != cv2.MORPH_CLOSE:
        return np.asarray(cv2.morphologyEx(mask.view(np.uint8), operation, kernel), np.uint8)
    # Without a margin, the gap between a shape and the border would be closed too.
    padded = cv2.copyMakeBorder(mask.view(np.uint8), rows, rows, columns, columns, cv2.BORDER_CONSTANT, value=0)
    return np.ascontiguousarray(cv2.morphologyEx(padded, operation, kernel)[rows:-rows, columns:-columns], np.uint8)


def true_runs(marked: Mask) -> list[tuple[int, int]]:
    """The start and end of each run of True."""
    padded = np.concatenate([[False], marked, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def components(marked: Mask | Pixels) -> tuple[NDArray[np.int32], list[Box], list[int]]:
    """Each pixel's number, and the box and the area of each component. Number 1 comes first in the lists."""
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(marked.view(np.uint8))
    boxes = [(x, y, x + wide, y + tall) for x, y, wide, tall in stats[1:, :4].tolist()]
    return np.asarray(numbers, np.int32), boxes, stats[1:, 4].tolist()


def component_boxes(mask: Pixels) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """For 4-connected components: each pixel's number, and a row with the box of each number. Row 0 means nothing.

    OpenCV's statistics visit every pixel. On a whole picture it is several times quicker to visit the ends of runs.
    """
    count, labels = cv2.connectedComponents(mask, connectivity=4)
    numbers = np.asarray(labels, np.int32)
    padded = cv2.copyMakeBorder(mask, 0, 0, 1, 1, cv2.BORDER_CONSTANT, value=0)
    ys, xs = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), mask.shape[1] + 1)
    rows, starts, ends = ys[::2], xs[::2], xs[1::2]
    owners = numbers[rows, starts]
    left, top, right, bottom = edges = np.repeat([[max(mask.shape)]] * 2 + [[0]] * 2, count, axis=1)
    np.minimum.at(left, owners, starts)
    np.minimum.at(top, owners, rows)
    np.maximum.at(right, owners, ends)
    np.maximum.at(bottom, owners, rows + 1)
    return numbers, edges.T


def sample(array: Pixels, points: NDArray[np.float64]) -> Pixels:
    """The pixel nearest to each (x, y), or the one at the border."""
    places = np.clip(np.rint(points).astype(int), 0, (array.shape[1] - 1, len(array) - 1))
    return np.asarray(array[places[..., 1], places[..., 0]])
