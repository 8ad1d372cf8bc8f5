"""All that a page draws, in the order of drawing, as arrays with an entry for each object."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from local_eyes.engines.imaging.pixels import Mask
from local_eyes.media.documents.pdf.calls import Handle, call_each, call_for_children, handle_of, read_each
from local_eyes.media.documents.pdf.rects import Indexes, Rects, finite, mapped_points

# A rule or a rounded box has fewer segments. The outline of a word, and of most letters, has more.
MIN_OUTLINE_SEGMENTS = 20
# More paths than this make a drawing, and it pays to sift them before asking pdfium about each.
MANY_PATHS = 100


class PageObjects:
    """A group's members follow it. Paths are shapes and lines."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.handles: list[Handle] = []
        self._kinds: list[int] = []
        # A group's index: the end of its members, and their way to the page's coordinates. Outer groups come first.
        self.groups: dict[int, tuple[int, pdfium.PdfMatrix]] = {}
        top = call_for_children(raw.FPDFPage_GetObject, handle_of(page.raw), raw.FPDFPage_CountObjects(page))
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
        return self._rects.take(indexes, axis=0)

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
        return np.array(call_each(raw.FPDFPath_CountSegments, self.at(self.paths)), int)

    @cached_property
    def outlines(self) -> Indexes:
        """Intricate filled paths, which may be letters turned into curves."""
        is_intricate = self.segment_counts >= MIN_OUTLINE_SEGMENTS
        return self.paths[is_intricate & self.painting[0]] if is_intricate.any() else self.paths[:0]

    def _add(self, handles: Sequence[Handle], matrix: pdfium.PdfMatrix) -> None:
        kinds = call_each(raw.FPDFPageObj_GetType, handles)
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
                (count,) = call_each(raw.FPDFFormObj_CountObjects, [group])
                self._add(call_for_children(raw.FPDFFormObj_GetObject, group, count), inner)
                self.groups[index] = (len(self.handles), inner)
            start = end


def _own_matrix(handle: Handle) -> pdfium.PdfMatrix:
    return pdfium.PdfMatrix(*read_each(raw.FPDFPageObj_GetMatrix, [handle], 6)[0].tolist())
