"""A page as a viewer shows it: cropped, turned, and measured in pixels from its top left corner."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL.Image import Image
from pypdfium2 import raw

from local_eyes.engines.imaging.geometry import Box, height, shift, width

# No two calls into pdfium may overlap, even on different documents.
PDFIUM = threading.RLock()

POINTS_PER_INCH = 72
# Gives 6-point print the 16 pixels that the OCR needs.
DOTS_PER_INCH = 200
# A poster, or a scan whose pixels were taken for points, is drawn no larger than this.
MAX_PAGE_PIXELS = 16_000_000
MAX_PAGE_SIDE_PX = 30_000

# Left, bottom, right and top, in the page's own coordinates.
Bounds = tuple[float, float, float, float]


@contextmanager
def load_page(document: pdfium.PdfDocument, number: int) -> Iterator[pdfium.PdfPage]:
    """Closes the page under the lock: left to the collector, it could close in any thread."""
    with PDFIUM:
        page = document[number - 1]
    try:
        yield page
    finally:
        with PDFIUM:
            page.close()


@dataclass(frozen=True)
class Canvas:
    bounds: Bounds
    quarters: int  # clockwise turns
    scale: float  # pixels per point

    @classmethod
    def of(cls, page: pdfium.PdfPage) -> "Canvas":
        wide, tall = (max(1.0, side) for side in page.get_size())
        limits = (MAX_PAGE_PIXELS / (wide * tall)) ** 0.5, MAX_PAGE_SIDE_PX / max(wide, tall)
        return cls(page.get_bbox(), page.get_rotation() // 90, min(DOTS_PER_INCH / POINTS_PER_INCH, *limits))

    @property
    def whole(self) -> Box:
        return self.box(self.bounds)

    def box(self, bounds: Bounds) -> Box:
        x0, y0, x1, y1 = self._edges(*bounds)
        scale = self.scale
        return round(x0 * scale), round(y0 * scale), round(x1 * scale), round(y1 * scale)

    def boxes(self, rects: NDArray[Any]) -> list[Box]:
        return list(map(tuple, np.rint(np.column_stack(self._edges(*rects.T)) * self.scale).astype(int).tolist()))

    def centres_x(self, rects: NDArray[Any]) -> NDArray[Any]:
        left, _, right, _ = self._edges(*rects.T)
        centres: NDArray[Any] = (left + right) * (self.scale / 2)
        return centres

    def _edges(self, x0: Any, y0: Any, x1: Any, y1: Any) -> tuple[Any, Any, Any, Any]:
        left, bottom, right, top = self.bounds
        if self.quarters == 0:
            return x0 - left, top - y1, x1 - left, top - y0
        if self.quarters == 1:
            return y0 - bottom, x0 - left, y1 - bottom, x1 - left
        if self.quarters == 2:
            return right - x1, y0 - bottom, right - x0, y1 - bottom
        return top - y1, right - x1, top - y0, right - x0

    def draw(self, page: pdfium.PdfPage, box: Box) -> Image:
        placed = (*shift(self.whole, -box[0], -box[1])[:2], *self.whole[2:], 0, raw.FPDF_ANNOT)
        with PDFIUM, closing(pdfium.PdfBitmap.new_native(width(box), height(box), raw.FPDFBitmap_BGR)) as bitmap:
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, width(box), height(box))
            raw.FPDF_RenderPageBitmap(bitmap, page, *placed)
            if page.formenv:
                raw.FPDF_FFLDraw(page.formenv, bitmap, page, *placed)
            image: Image = bitmap.to_pil()
        return image
