"""One PDF page: its text layer where that can be trusted, and the OCR's reading of everything else."""

from functools import cache, partial

import pypdfium2 as pdfium
from PIL.Image import Image

from local_eyes.engines.imaging.geometry import (
    Box,
    area,
    grow,
    height,
    intersection,
    share_inside,
    union,
)
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.tree import lines_of
from local_eyes.errors import LocalEyesError
from local_eyes.media.documents.model import DocumentPage
from local_eyes.media.documents.pdf.annotations import Annotations, notes_with_text, read_annotations
from local_eyes.media.documents.pdf.canvas import PDFIUM, Canvas, load_page
from local_eyes.media.documents.pdf.garbled import looks_scrambled, ocr_disagrees, split_garbled
from local_eyes.media.documents.pdf.layout import lay_out
from local_eyes.media.documents.pdf.objects import PageObjects
from local_eyes.media.documents.pdf.ocr_areas import (
    areas_to_read,
    find_artwork,
    has_text_layer,
    read_areas,
    scanned_rules,
)
from local_eyes.media.documents.pdf.rects import rects_of
from local_eyes.media.documents.pdf.rules import find_rules
from local_eyes.media.documents.pdf.text_layer import Run, read_layer
from local_eyes.media.documents.pdf.typesetting import as_typeset, strike
from local_eyes.media.documents.pdf.visibility import shown_characters


def read_pdf_page(document: pdfium.PdfDocument, number: int, region: Box | None) -> DocumentPage:
    with load_page(document, number) as page:
        with PDFIUM:
            canvas = Canvas.of(page)
            window = _window(canvas, region)
            objects, annotations = PageObjects(page), read_annotations(page, canvas)
            layer, rules, hides_text = _read_shown(page, canvas, objects, annotations)
            artwork = find_artwork(objects, canvas)
        layer, stamps = _in_window(layer, window), annotations.stamps
        draw = partial(canvas.draw, page)
        layered = [box for box, _ in artwork.pictures if has_text_layer(box, layer)]
        layer, garbled = split_garbled(layer)
        if (layered or looks_scrambled(layer)) and ocr_disagrees(draw, layer):
            layer, garbled = [], [window]
        runs = layer + _in_window(annotations.runs, window)
        if not layer and (stamps or not artwork.is_blank):
            sure, possible = [window], list[Box]()
        else:
            sure, possible = areas_to_read(artwork, layered)
        readings = list(read_areas(draw, window, runs + annotations.typed, sure + garbled + stamps, possible))
        scans = layered + [union(line.box for line in reading.lines) for reading in readings if reading.lines]
        if runs and scans:
            known = [run.box for run in runs] + [line.box for reading in readings for line in reading.lines]
            rules += scanned_rules(draw, window, scans, known)

    @cache
    def picture() -> Image:
        with load_page(document, number) as page:
            return canvas.draw(page, canvas.whole)

    nodes, turn = lay_out(runs, readings, [part for rule in rules if area(part := intersection(rule, window))])
    return DocumentPage(
        number,
        nodes,
        list(notes_with_text(annotations.notes, lines_of(nodes), window)) if annotations.notes else (),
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
    page: pdfium.PdfPage, canvas: Canvas, objects: PageObjects, annotations: Annotations
) -> tuple[list[Run], list[Box], bool]:
    """The text that shows, the ruled lines, and whether there was text that does not show."""
    with shown_characters(page, canvas, objects, rects_of(annotations.covers)) as (characters, hides_text):
        rules = find_rules(objects, characters.inked_rects)
        characters, is_strike = strike(as_typeset(characters), rules, rects_of(annotations.struck))
        return read_layer(characters, canvas), [grow(box, 1) for box in canvas.boxes(rules[~is_strike])], hides_text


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


def _in_window(runs: list[Run], window: Box) -> list[Run]:
    """The runs in the window, cut to the words that are."""
    if runs and share_inside(union(run.box for run in runs), window) == 1:
        return runs
    kept = []
    for run in runs:
        shared = intersection(run.box, window)
        if shared == run.box:
            kept.append(run)
        elif area(shared) and run.quarters != 0:
            if share_inside(run.box, window) >= 0.5:
                kept.append(run)
        elif 2 * height(shared) >= height(run.box):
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
