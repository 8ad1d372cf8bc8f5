"""What a page draws that may hold writing for the OCR."""

from dataclasses import dataclass

import numpy as np
from pypdfium2 import raw

from local_eyes.engines.imaging.geometry import Box
from local_eyes.media.documents.pdf.bulk import read_each
from local_eyes.media.documents.pdf.canvas import Canvas
from local_eyes.media.documents.pdf.objects import Objects


@dataclass(frozen=True)
class Artwork:
    pictures: list[tuple[Box, int]]
    """Each with the number of pixels that it stores."""
    outlines: list[Box]
    """Intricate filled shapes, which may be letters turned into curves."""
    is_blank: bool


def find_artwork(objects: Objects, canvas: Canvas) -> Artwork:
    if not len(objects.pictures) and not len(objects.outlines):
        return Artwork([], [], not objects.handles)
    sizes = read_each(raw.FPDFImageObj_GetImagePixelSize, objects.at(objects.pictures), 2, np.uint32)
    return Artwork(
        list(zip(canvas.boxes(objects.rects(objects.pictures)), sizes.prod(axis=1).tolist(), strict=True)),
        canvas.boxes(objects.rects(objects.outlines)),
        is_blank=False,
    )
