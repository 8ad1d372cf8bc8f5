"""What a page draws besides text."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from local_eyes.engines.imaging.geometry import Box
from local_eyes.media.documents.pdf.canvas import Canvas

# A rule or a rounded box has fewer segments. The outline of a word, and of most letters, has more.
MIN_OUTLINE_SEGMENTS = 20


@dataclass
class Artwork:
    pictures: list[tuple[Box, int]] = field(default_factory=list)
    """Each with the number of pixels that it stores."""
    outlines: list[Box] = field(default_factory=list)
    """Intricate filled shapes, which may be letters turned into curves."""
    is_blank: bool = True


def find_artwork(page: pdfium.PdfPage, canvas: Canvas) -> Artwork:
    artwork = Artwork(is_blank=not raw.FPDFPage_CountObjects(page))
    edges = [ctypes.c_float() for _ in range(4)]
    wide, tall, fill, stroke = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_int(), ctypes.c_int()

    def place(item: Any, matrix: pdfium.PdfMatrix) -> Box:
        raw.FPDFPageObj_GetBounds(item, *edges)
        return canvas.box(matrix.on_rect(*(edge.value for edge in edges)))

    groups = [(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, pdfium.PdfMatrix())]
    while groups:
        group, count, get, matrix = groups.pop()
        for index in range(count(group)):
            item = get(group, index)
            kind = raw.FPDFPageObj_GetType(item)
            if kind == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPath_CountSegments(item) >= MIN_OUTLINE_SEGMENTS:
                raw.FPDFPath_GetDrawMode(item, fill, stroke)
                if fill.value:
                    artwork.outlines.append(place(item, matrix))
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                raw.FPDFImageObj_GetImagePixelSize(item, wide, tall)
                artwork.pictures.append((place(item, matrix), wide.value * tall.value))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                own = raw.FS_MATRIX()
                raw.FPDFPageObj_GetMatrix(item, own)
                inner = pdfium.PdfMatrix.from_raw(own).multiply(matrix)
                groups.append((item, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner))
    return artwork
