"""Binary masks: morphology, runs and connected components."""

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.imaging.pixels import Mask, Pixels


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


def labelled(mask: Pixels, connectivity: int) -> tuple[NDArray[np.int32], NDArray[np.intp], NDArray[np.intp]]:
    """Each pixel's number, and the box and the area of each number. Those of number 0 mean nothing.

    OpenCV's statistics visit every pixel. It is several times quicker to visit the ends of runs.
    """
    count, labels = cv2.connectedComponents(mask, connectivity=connectivity)
    numbers = np.asarray(labels, np.int32)
    inked = cv2.copyMakeBorder(mask, 0, 0, 1, 1, cv2.BORDER_CONSTANT, value=0) > 0
    ys, xs = np.divmod(np.flatnonzero(inked[:, 1:] != inked[:, :-1]), mask.shape[1] + 1)
    rows, starts, ends = ys[::2], xs[::2], xs[1::2]
    owners = numbers[rows, starts]
    left, top, right, bottom = edges = np.repeat([[max(mask.shape)]] * 2 + [[0]] * 2, count, axis=1)
    np.minimum.at(left, owners, starts)
    np.minimum.at(top, owners, rows)
    np.maximum.at(right, owners, ends)
    np.maximum.at(bottom, owners, rows + 1)
    return numbers, edges.T, np.bincount(owners, ends - starts, count).astype(np.intp)


def components(marked: Mask | Pixels) -> tuple[NDArray[np.int32], list[Box], list[int]]:
    """As `labelled`, with pixels that touch at a corner joined. Number 1 comes first in the lists."""
    numbers, boxes, areas = labelled(marked.view(np.uint8), 8)
    return numbers, list(map(tuple, boxes[1:].tolist())), areas[1:].tolist()


def outlines_of(mask: Pixels) -> list[NDArray[np.int32]]:
    """The (x, y) corners of every component, those that lie inside another too. Holes are left out."""
    outlines, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    parents = hierarchy[0, :, 3].tolist() if outlines else []
    return [np.asarray(outline[:, 0]) for outline, parent in zip(outlines, parents, strict=True) if parent < 0]


def sample(array: Pixels, points: NDArray[np.float64]) -> Pixels:
    """The pixel nearest to each (x, y), or the one at the border."""
    places = np.clip(np.rint(points).astype(int), 0, (array.shape[1] - 1, len(array) - 1))
    return np.asarray(array[places[..., 1], places[..., 0]])
