"""All that a page draws, in the order of drawing, as columns of facts."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from local_eyes.media.documents.pdf.bulk import Handle, ask_children, ask_each, handle_of, read_each

# Rows of left, bottom, right and top, in the page's own coordinates.
Rects = NDArray[np.float32]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]

# A rule or a rounded box has fewer segments. The outline of a word, and of most letters, has more.
MIN_OUTLINE_SEGMENTS = 20
# Points. Far beyond any page, and small enough to multiply.
FURTHEST = 1e7
# More paths than this make a drawing, and it pays to sift them before asking pdfium about each.
MANY_PATHS = 100
# The grid on which nearness is judged: its cells along a side, and their least size in points.
GRID_CELLS, MIN_CELL = 96, 4.0


class Objects:
    """A group's members follow it. Paths are shapes and lines."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.handles: list[Handle] = []
        self._kinds: list[int] = []
        # A group's index: the end of its members, and their way to the page's coordinates. Outer groups come first.
        self.groups: dict[int, tuple[int, pdfium.PdfMatrix]] = {}
        top = ask_children(raw.FPDFPage_GetObject, handle_of(page.raw), raw.FPDFPage_CountObjects(page))
        self._add(top, pdfium.PdfMatrix())
        self._handles = np.array(self.handles, object)
        self.kinds = np.array(self._kinds, int)
        self.texts, self.paths, self.pictures = (
            np.flatnonzero(self.kinds == kind)
            for kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE)
        )
        self.owners = np.full(len(self.handles), -1)
        for group, (end, _) in self.groups.items():
            self.owners[group + 1 : end] = group
        self._rects: Rects = np.zeros((len(self.handles), 4), np.float32)
        self._is_measured = np.zeros(len(self.handles), bool)

    def rects(self, indexes: Indexes) -> Rects:
        """Measured when first asked for: most pages never need their texts'."""
        if len(new := indexes[~self._is_measured[indexes]]):
            rects = finite(read_each(raw.FPDFPageObj_GetBounds, self.at(new), 4))
            self._rects[new] = self._rects_on_page(new, rects) if self.groups else rects
            self._is_measured[new] = True
        return self._rects[indexes]

    def on_page(self, indexes: Indexes, points: NDArray[Any]) -> NDArray[Any]:
        """A point for each, from the coordinates of the group that holds it."""
        return mapped_points(points, self._group_matrices[self.owners[indexes]]) if self.groups else points

    def members(self, index: int) -> Indexes:
        """The object, with all that it holds."""
        return np.arange(index, self.groups[index][0] if index in self.groups else index + 1)

    def _rects_on_page(self, indexes: Indexes, rects: Rects) -> Rects:
        corners = [self.on_page(indexes, rects[:, corner]) for corner in ([0, 1], [0, 3], [2, 1], [2, 3])]
        return np.hstack([np.minimum.reduce(corners), np.maximum.reduce(corners)])

    @cached_property
    def _group_matrices(self) -> NDArray[Any]:
        """By a group's index. The last is the page's own, for an owner of -1."""
        matrices = np.tile(np.array(pdfium.PdfMatrix().get(), np.float32), (len(self.handles) + 1, 1))
        matrices[list(self.groups)] = [matrix.get() for _, matrix in self.groups.values()]
        return matrices

    def at(self, indexes: Indexes) -> list[Handle]:
        return self._handles[indexes].tolist()  # type: ignore[no-any-return]

    def fill_colours(self, indexes: Indexes) -> NDArray[np.int32]:
        """Red, green, blue and opacity, to 255."""
        return read_each(raw.FPDFPageObj_GetFillColor, self.at(indexes), 4, np.int32)

    @cached_property
    def painting(self) -> tuple[Mask, Mask]:
        """Which of `paths` are filled, and which stroked."""
        modes = read_each(raw.FPDFPath_GetDrawMode, self.at(self.paths), 2, np.int32) != 0
        return modes[:, 0], modes[:, 1]

    @cached_property
    def segment_counts(self) -> NDArray[Any]:
        """For each of `paths`."""
        return np.array(ask_each(raw.FPDFPath_CountSegments, self.at(self.paths)), int)

    @cached_property
    def outlines(self) -> Indexes:
        """Intricate filled paths, which may be letters turned into curves."""
        is_intricate = self.segment_counts >= MIN_OUTLINE_SEGMENTS
        return self.paths[is_intricate & self.painting[0]] if is_intricate.any() else self.paths[:0]

    def _add(self, handles: Sequence[Handle], matrix: pdfium.PdfMatrix) -> None:
        kinds = ask_each(raw.FPDFPageObj_GetType, handles)
        start = 0
        while start < len(handles):
            try:
                end = kinds.index(raw.FPDF_PAGEOBJ_FORM, start) + 1
            except ValueError:
                end = len(handles)
            self.handles += handles[start:end]
            self._kinds += kinds[start:end]
            if kinds[end - 1] == raw.FPDF_PAGEOBJ_FORM:  # pdfium limits how deep these nest
                group, index = handles[end - 1], len(self.handles) - 1
                inner = _own_matrix(group).multiply(matrix)
                self.groups[index] = (index, inner)
                (count,) = ask_each(raw.FPDFFormObj_CountObjects, [group])
                self._add(ask_children(raw.FPDFFormObj_GetObject, group, count), inner)
                self.groups[index] = (len(self.handles), inner)
            start = end


def _own_matrix(handle: Handle) -> pdfium.PdfMatrix:
    return pdfium.PdfMatrix(*read_each(raw.FPDFPageObj_GetMatrix, [handle], 6)[0].tolist())


def rects_of(bounds: Sequence[Sequence[float]]) -> Rects:
    return np.array(bounds, np.float32).reshape(-1, 4)


def finite(numbers: NDArray[Any]) -> NDArray[Any]:
    """A damaged file can make any number, and some programs draw to the end of the world."""
    if np.abs(numbers).max(initial=0) <= FURTHEST:
        return numbers
    bounded: NDArray[Any] = np.clip(np.nan_to_num(numbers), -FURTHEST, FURTHEST)
    return bounded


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


def sides(rects: Rects) -> Rects:
    """Widths and heights."""
    return rects[:, 2:] - rects[:, :2]
