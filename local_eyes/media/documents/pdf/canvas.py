"""A page as a viewer shows it: cropped, turned, and measured in pixels from its top left corner."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import pypdfium2 as pdfium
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
        left, bottom, right, top = self.bounds
        x0, y0, x1, y1 = bounds
        edges = (
            (x0 - left, top - y1, x1 - left, top - y0),
            (y0 - bottom, x0 - left, y1 - bottom, x1 - left),
            (right - x1, y0 - bottom, right - x0, y1 - bottom),
            (top - y1, right - x1, top - y0, right - x0),
        )[self.quarters]
        scale = self.scale
        return round(edges[0] * scale), round(edges[1] * scale), round(edges[2] * scale), round(edges[3] * scale)

    def draw(self, page: pdfium.PdfPage, box: Box) -> Image:
        placed = (*shift(self.whole, -box[0], -box[1])[:2], *self.whole[2:], 0, raw.FPDF_ANNOT)
        with PDFIUM, closing(pdfium.PdfBitmap.new_native(width(box), height(box), raw.FPDFBitmap_BGR)) as bitmap:
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, width(box), height(box))
            raw.FPDF_RenderPageBitmap(bitmap, page, *placed)
            if page.formenv:
                raw.FPDF_FFLDraw(page.formenv, bitmap, page, *placed)
            image: Image = bitmap.to_pil()
        return image
