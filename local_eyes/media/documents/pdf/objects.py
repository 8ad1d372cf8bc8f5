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


class Objects:
    """A group's members follow it. Paths are shapes and lines."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.handles: list[Handle] = []
        self._kinds: list[int] = []
        # A group's index: the end of its members, and their way to the page's coordinates. Outer groups come first.
        self.groups: dict[int, tuple[int, pdfium.PdfMatrix]] = {}
        top = ask_children(raw.FPDFPage_GetObject, handle_of(page.raw), raw.FPDFPage_CountObjects(page))
        self._add(top, pdfium.PdfMatrix())
        self.kinds = np.array(self._kinds, int)
        self.texts, self.paths, self.pictures = (
            np.flatnonzero(self.kinds == kind)
            for kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE)
        )
        self.owners = np.full(len(self.handles), -1)
        for group, (end, _) in self.groups.items():
            self.owners[group + 1 : end] = group
        self.rects: Rects = np.nan_to_num(read_each(raw.FPDFPageObj_GetBounds, self.handles, 4))
        for group, (end, matrix) in self.groups.items():
            members = group + 1 + np.flatnonzero(self.owners[group + 1 : end] == group)
            self.rects[members] = mapped_rects(self.rects[members], matrix)

    def at(self, indexes: Indexes) -> list[Handle]:
        return list(map(self.handles.__getitem__, indexes.tolist()))

    def to_page(self, index: int) -> pdfium.PdfMatrix:
        """From the coordinates of the group that holds an object."""
        return self.groups[owner][1] if (owner := int(self.owners[index])) >= 0 else pdfium.PdfMatrix()

    def matrix(self, index: int) -> pdfium.PdfMatrix:
        return _own_matrix(self.handles[index]).multiply(self.to_page(index))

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


def mapped_points(points: NDArray[Any], matrix: pdfium.PdfMatrix) -> NDArray[Any]:
    result: NDArray[Any] = points @ np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]]) + (matrix.e, matrix.f)
    return result


def mapped_rects(rects: Rects, matrix: pdfium.PdfMatrix) -> Rects:
    corners = mapped_points(rects[:, [0, 1, 0, 3, 2, 1, 2, 3]].reshape(-1, 4, 2), matrix)
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def shared_sides(rects: Rects, others: Rects) -> tuple[NDArray[Any], NDArray[Any]]:
    """The width and the height that each rectangle has in common with each other one. Negative: the gap."""
    a, b = rects[:, None], others[None]
    return (
        np.minimum(a[..., 2], b[..., 2]) - np.maximum(a[..., 0], b[..., 0]),
        np.minimum(a[..., 3], b[..., 3]) - np.maximum(a[..., 1], b[..., 1]),
    )


def sides(rects: Rects) -> Rects:
    """Widths and heights."""
    return rects[:, 2:] - rects[:, :2]
