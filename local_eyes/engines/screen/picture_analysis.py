"""All that can be measured in a picture of unknown kind. Only what looks like a screen is searched for controls."""

from dataclasses import dataclass, replace
from typing import Literal

from local_eyes.engines.figures import find_figures
from local_eyes.engines.figures.ink import roughness
from local_eyes.engines.imaging.geometry import area, same_place, share_inside
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr import PageText, read_page
from local_eyes.engines.page.model import CONTROLS, Element, Page, Table
from local_eyes.engines.page.tree import walk
from local_eyes.engines.screen import read_screen
from local_eyes.engines.screen.marks import remove_marks, with_marks

MeasuredKind = Literal["screenshot", "photo", "document", "chart", "diagram", "unknown"]

# Of a picture's pixels: how many lie amid their own colour in anything that was drawn, even as a JPEG.
DRAWN_SHARE = 0.4
# Below this, what the OCR finds in a photograph is mostly texture.
MIN_TEXT_CONFIDENCE = 0.85
# Of the lines of text: those in figures, in a picture that is nothing else.
FIGURE_SHARE = 0.75
# Of the picture: what the lines of a printed page cover. And how many it has at least.
PRINTED_SHARE, FEWEST_PRINTED_LINES = 0.06, 8
# Height over width: A4 and Letter.
PAPER_SHAPES = (297 / 210, 11 / 8.5)


@dataclass(frozen=True)
class PictureAnalysis:
    kind: MeasuredKind
    text: PageText
    page: Page


def analyse_picture(pixels: Pixels) -> PictureAnalysis:
    whole = pixels
    pixels, drawn = remove_marks(whole)
    text = read_page(pixels)
    lines = [line for line in text.lines if line.text and line.confidence >= MIN_TEXT_CONFIDENCE]
    found = find_figures(pixels, text.lines)
    boxes = [figure.box for figure in (*found.charts, found.diagram) if figure]
    tables = [node for node in walk(text.children) if isinstance(node, Table)]
    tables = [table for table in tables if not any(same_place(table.box, box) for box in boxes)]
    page = Page(lines=text.lines, tables=tuple(tables), charts=found.charts, diagram=found.diagram)
    page = with_marks(replace(page, elements=tuple(Element("text", line.box, line.text) for line in lines)), drawn)
    if boxes and sum(any(share_inside(line.box, box) > 0.5 for box in boxes) for line in lines) >= FIGURE_SHARE * len(
        lines
    ):
        return PictureAnalysis("chart" if found.charts else "diagram", text, page)
    covered = sum(area(line.box) for line in lines) / (pixels.size / 3)
    printed = len(lines) >= FEWEST_PRINTED_LINES and covered >= PRINTED_SHARE
    step = 1 + max(pixels.shape) // 1200
    if (roughness(pixels[::step, ::step].copy()) <= 1).mean() < DRAWN_SHARE:
        return PictureAnalysis("document" if printed else "photo", text, page)
    if len(lines) >= FEWEST_PRINTED_LINES and any(
        abs(len(pixels) / pixels.shape[1] - shape) < 0.005 for shape in PAPER_SHAPES
    ):
        return PictureAnalysis("document", text, page)
    page = read_screen(whole)
    if any(element.type in CONTROLS for element in page.elements) and lines:
        return PictureAnalysis("screenshot", text, page)
    # Cards, bars and dialogs are drawn on screens. A table may be on paper too.
    if lines and any(region.kind != "table" for region in page.regions):
        return PictureAnalysis("screenshot", text, page)
    return PictureAnalysis("document" if printed else "unknown", text, page)
