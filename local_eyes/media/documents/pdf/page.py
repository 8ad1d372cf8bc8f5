"""One PDF page: its sound text, and the OCR's reading of everything else."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pypdfium2 as pdfium
from PIL.Image import Image

from local_eyes.engines.imaging import geometry
from local_eyes.engines.imaging.drawing import find_drawing
from local_eyes.engines.imaging.geometry import (
    Box,
    area,
    grow,
    intersection,
    join_overlapping,
    share_inside,
    shift,
    union,
)
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr import PageText, read_page
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.tree import lines_of, relocated
from local_eyes.errors import LocalEyesError
from local_eyes.media.documents.figures import ALWAYS_READ_PIXELS, shows_writing
from local_eyes.media.documents.model import Sheet
from local_eyes.media.documents.pdf.annotations import Annotations, read_annotations, with_their_words
from local_eyes.media.documents.pdf.artwork import Artwork, find_artwork
from local_eyes.media.documents.pdf.canvas import PDFIUM, Canvas, load_page
from local_eyes.media.documents.pdf.flows import compose
from local_eyes.media.documents.pdf.layer import Run, read_layer
from local_eyes.media.documents.pdf.objects import Objects, rects_of
from local_eyes.media.documents.pdf.rules import find_rules
from local_eyes.media.documents.pdf.soundness import contradicts, looks_scrambled, split_garbled
from local_eyes.media.documents.pdf.typesetting import as_typeset, strike
from local_eyes.media.documents.pdf.visibility import shown_characters

# Text covers this much of a scan that already has a layer. A stamped header or footer covers less.
LAYERED_SHARE = 0.08
# Pieces of artwork nearer than this are read together: scanners store a page in strips.
JOINING_PX = 16
# Beyond this many pieces, the area around them all is read at once.
MAX_PIECES = 400
# Anything smaller is a bullet or an arrowhead.
MIN_FIGURE_PX = 48


def read_pdf_page(document: pdfium.PdfDocument, number: int, region: Box | None) -> Sheet:
    with load_page(document, number) as page:
        with PDFIUM:
            canvas = Canvas.of(page)
            window = _window(canvas, region)
            objects, added = Objects(page), read_annotations(page, canvas)
            layer, rules, hides_text = _read_shown(page, canvas, objects, added)
            artwork = find_artwork(objects, canvas)
        layer, stamps = _visible(layer, window), added.stamps
        draw = partial(canvas.draw, page)
        layered = [box for box, _ in artwork.pictures if _is_layered(box, layer)]
        layer, garbled = split_garbled(layer)
        if (layered or looks_scrambled(layer)) and contradicts(draw, layer):
            layer, garbled = [], [window]
        runs = layer + _visible(added.runs, window)
        if not layer and (stamps or not artwork.is_blank):
            sure, possible = [window], list[Box]()
        else:
            sure, possible = _unread_areas(artwork, layered)
        readings = list(_read_areas(draw, window, runs + added.typed, sure + garbled + stamps, possible))
        if runs:  # a scan's rules are among its pixels
            scans = layered + [union(line.box for line in reading.lines) for reading in readings if reading.lines]
            known = [run.box for run in runs] + [line.box for reading in readings for line in reading.lines]
            rules += (rule for box in _join(scans) for rule in _rules_in(draw, intersection(box, window), known))

    @cache
    def picture() -> Image:
        with load_page(document, number) as page:
            return canvas.draw(page, canvas.whole)

    nodes, turn = compose(runs, readings, [part for rule in rules if area(part := intersection(rule, window))])
    return Sheet(
        number,
        nodes,
        list(with_their_words(added.notes, lines_of(nodes), window)) if added.notes else (),
        [doubt for reading in readings for doubt in reading.uncertain],
        [code for reading in readings for code in reading.codes],
        next((reading.language for reading in readings if not layer), None),
        used_ocr=any(reading.lines or reading.uncertain or not layer for reading in readings),
        hides_text=hides_text,
        picture=picture,
        turn=turn,
        scale=1 / canvas.scale,
    )


def _read_shown(
    page: pdfium.PdfPage, canvas: Canvas, objects: Objects, added: Annotations
) -> tuple[list[Run], list[Box], bool]:
    """The text that shows, the ruled lines, and whether there was text that does not show."""
    with shown_characters(page, canvas, objects, rects_of(added.covers)) as (characters, hides_text):
        rules = find_rules(objects, characters.inked_rects)
        characters, is_strike = strike(as_typeset(characters), rules, rects_of(added.struck))
        return read_layer(characters, canvas), [grow(box, 1) for box in canvas.boxes(rules[~is_strike])], hides_text


def _rules_in(draw: Callable[[Box], Image], box: Box, lines: list[Box]) -> Iterator[Box]:
    if area(box):
        inside = [shift(intersection(line, box), -box[0], -box[1]) for line in lines if share_inside(line, box) > 0.5]
        yield from (shift(rule, *box[:2]) for rule in find_drawing(np.asarray(draw(box)), inside).rules)


def _window(canvas: Canvas, region: Box | None) -> Box:
    if region is None:
        return canvas.whole
    x0, y0, x1, y1 = (round(edge * canvas.scale) for edge in region)
    window = intersection((x0, y0, x1, y1), canvas.whole)
    if not area(window):
        size = [round(edge / canvas.scale) for edge in canvas.whole]
        raise LocalEyesError(
            "bad_argument",
            f"The region {list(region)} lies outside the page.",
            f"Pass a region within {size}: a PDF page is measured in points.",
        )
    return window


def _visible(runs: list[Run], window: Box) -> list[Run]:
    """The runs in the window, cut to the words that are."""
    if runs and share_inside(union(run.box for run in runs), window) == 1:
        return runs
    kept = []
    for run in runs:
        shared = intersection(run.box, window)
        if shared == run.box:
            kept.append(run)
        elif area(shared) and run.quarters != 0:
            kept += [run] * (share_inside(run.box, window) >= 0.5)
        elif 2 * geometry.height(shared) >= geometry.height(run.box):
            words = [
                word
                for word in Line(run.text, run.box, char_x=run.char_x).words()
                if area(intersection(word.box, window))
            ]
            if words:
                text = " ".join(word.text for word in words)
                box = intersection(union(word.box for word in words), window)
                kept.append(run._replace(text=text, box=box, char_x=()))
    return kept


def _is_layered(box: Box, layer: Sequence[Run]) -> bool:
    return sum(area(intersection(run.box, box)) for run in layer) > LAYERED_SHARE * area(box)


def _unread_areas(artwork: Artwork, layered: list[Box]) -> tuple[list[Box], list[Box]]:
    """Where the OCR must look, and where it need only if there seems to be writing."""
    pictures = [(box, pixels) for box, pixels in artwork.pictures if box not in layered]
    large = [box for box, pixels in pictures if min(pixels, area(box)) >= ALWAYS_READ_PIXELS]
    return large, [box for box, _ in pictures if box not in large] + artwork.outlines


def _read_areas(
    draw: Callable[[Box], Image], window: Box, known: list[Run], sure: list[Box], possible: list[Box]
) -> Iterator[PageText]:
    for joined in _join([*sure, *possible]):
        box = intersection(joined, window)
        is_sure = any(area(intersection(box, other)) for other in sure)
        if not area(box) or (not is_sure and max(geometry.width(box), geometry.height(box)) < MIN_FIGURE_PX):
            continue
        pixels = _without_known_text(draw(box), box, known)
        if is_sure or shows_writing(pixels):
            yield _moved(read_page(pixels), box[0], box[1])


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
            left, top, right, bottom = shift(covered, -box[0], -box[1])
            patch = pixels[top:bottom, left:right]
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
