"""The parts of a page that only the OCR can read: scans, figures, stamps and letters drawn as curves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL.Image import Image
from pypdfium2 import raw

from local_eyes.engines.imaging.drawing import find_drawing
from local_eyes.engines.imaging.geometry import (
    Box,
    area,
    grow,
    height,
    intersection,
    join_overlapping,
    share_inside,
    shift,
    union,
    width,
)
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr import PageText, read_page
from local_eyes.engines.page.tree import relocated
from local_eyes.media.documents.pdf.calls import read_each
from local_eyes.media.documents.pdf.canvas import Canvas
from local_eyes.media.documents.pdf.objects import PageObjects
from local_eyes.media.documents.pdf.text_layer import Run
from local_eyes.media.documents.text_presence import ALWAYS_READ_PIXELS, may_hold_text

# Text covers this much of a scan that already has a layer. A stamped header or footer covers less.
LAYERED_SHARE = 0.08
# Pieces of artwork nearer than this are read together: scanners store a page in strips.
JOINING_PX = 16
# Beyond this many pieces, the area around them all is read at once.
MAX_PIECES = 400
# Anything smaller is a bullet or an arrowhead.
MIN_FIGURE_PX = 48

Draw = Callable[[Box], Image]


@dataclass(frozen=True)
class Artwork:
    """What a page draws beside its text."""

    pictures: list[tuple[Box, int]]
    """Each with the number of pixels that it stores."""
    outlines: list[Box]
    """Intricate filled shapes, which may be letters turned into curves."""
    is_blank: bool


def find_artwork(objects: PageObjects, canvas: Canvas) -> Artwork:
    if not len(objects.pictures) and not len(objects.outlines):
        return Artwork([], [], not objects.handles)
    sizes = read_each(raw.FPDFImageObj_GetImagePixelSize, objects.at(objects.pictures), 2, np.uint32)
    return Artwork(
        list(zip(canvas.boxes(objects.rects(objects.pictures)), sizes.prod(axis=1).tolist(), strict=True)),
        canvas.boxes(objects.rects(objects.outlines)),
        is_blank=False,
    )


def has_text_layer(box: Box, layer: Sequence[Run]) -> bool:
    """Whether a picture is a scan that has been through OCR."""
    return sum(area(intersection(run.box, box)) for run in layer) > LAYERED_SHARE * area(box)


def areas_to_read(artwork: Artwork, layered: list[Box]) -> tuple[list[Box], list[Box]]:
    """Where the OCR must look, and where it need only if there seems to be writing."""
    pictures = [(box, pixels) for box, pixels in artwork.pictures if box not in layered]
    large = [box for box, pixels in pictures if min(pixels, area(box)) >= ALWAYS_READ_PIXELS]
    return large, [box for box, _ in pictures if box not in large] + artwork.outlines


def read_areas(draw: Draw, window: Box, known: list[Run], sure: list[Box], possible: list[Box]) -> Iterator[PageText]:
    for joined in _join([*sure, *possible]):
        box = intersection(joined, window)
        is_sure = any(area(intersection(box, other)) for other in sure)
        if not area(box) or (not is_sure and max(width(box), height(box)) < MIN_FIGURE_PX):
            continue
        pixels = _without_known_text(draw(box), box, known)
        if is_sure or may_hold_text(pixels):
            yield _moved(read_page(pixels), box[0], box[1])


def scanned_rules(draw: Draw, window: Box, scans: list[Box], lines: list[Box]) -> Iterator[Box]:
    """A scan's ruled lines are among its pixels."""
    for box in (intersection(joined, window) for joined in _join(scans)):
        if area(box):
            inside = [intersection(line, box) for line in lines if share_inside(line, box) > 0.5]
            drawing = find_drawing(np.asarray(draw(box)), [shift(line, -box[0], -box[1]) for line in inside])
            yield from (shift(rule, *box[:2]) for rule in drawing.rules)


def _join(boxes: list[Box]) -> list[Box]:
    boxes = [grow(box, JOINING_PX // 2) for box in boxes]
    return [union(boxes)] if len(boxes) > MAX_PIECES else join_overlapping(boxes)


def _without_known_text(image: Image, box: Box, known: list[Run]) -> Pixels:
    """Painting over what is already read keeps it from being read twice."""
    pixels = np.array(image)
    for run in known:
        covered = intersection(grow(run.box, 2), box)
        # The box around a diagonal watermark holds much else.
        if run.quarters is not None and area(covered):
            patch = crop(pixels, shift(covered, -box[0], -box[1]))
            patch[:] = np.median(patch[[0, -1]], axis=(0, 1))
    return pixels


def _moved(page: PageText, dx: int, dy: int) -> PageText:
    return replace(
        page,
        lines=tuple(replace(line.moved(dx, dy), block=None) for line in page.lines),
        children=relocated(page.children, lambda box: shift(box, dx, dy), lambda line: line.moved(dx, dy)),
        uncertain=tuple(replace(doubt, box=shift(doubt.box, dx, dy)) for doubt in page.uncertain),
        codes=tuple(replace(code, box=shift(code.box, dx, dy)) for code in page.codes),
    )
