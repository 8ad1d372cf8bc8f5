"""All that can be measured in a picture of unknown kind. Only what looks like a screen is searched for controls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from local_eyes.engines.figures import Figures, find_figures
from local_eyes.engines.figures.colours import colour_gradient
from local_eyes.engines.imaging.geometry import Box, area, same_place, share_inside
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr import PageText, read_page
from local_eyes.engines.page.lines import Code, Line
from local_eyes.engines.page.model import CONTROLS, Element, Page, Table
from local_eyes.engines.page.tree import walk
from local_eyes.engines.screen import build_tree
from local_eyes.engines.screen.elements.density import guess_density
from local_eyes.engines.screen.elements.detector import detect
from local_eyes.engines.screen.marks import remove_marks, with_marks

MeasuredKind = Literal["screenshot", "photo", "document", "chart", "diagram", "unknown"]

# Of a picture's pixels: how many lie amid their own colour in anything that was drawn, even as a JPEG.
DRAWN_SHARE = 0.4
# That is measured on a copy with at most this many pixels a side.
SAMPLED_SIDE_PX = 1200
# Below this, what the OCR finds in a photograph is mostly texture.
MIN_TEXT_CONFIDENCE = 0.85
# Of the lines of text: those in figures, in a picture that is nothing else.
FIGURE_SHARE = 0.75
# Of the picture: what the lines of a printed page cover. And how many it has at least.
PRINTED_SHARE, MIN_PRINTED_LINES = 0.06, 8
# Height over width: A4 and Letter.
PAPER_ASPECTS, ASPECT_TOLERANCE = (297 / 210, 11 / 8.5), 0.005


@dataclass(frozen=True)
class PictureAnalysis:
    kind: MeasuredKind
    lines: list[str]
    """The text that was read confidently, in reading order."""
    codes: tuple[Code, ...]
    page: Page


def analyse_picture(pixels: Pixels) -> PictureAnalysis:
    pixels, marks = remove_marks(pixels)
    text = read_page(pixels)
    figures = find_figures(pixels, text.lines)
    lines = [line for line in text.lines if line.text and line.confidence >= MIN_TEXT_CONFIDENCE]
    if kind := _kind_if_no_screen(pixels, lines, figures):
        page = with_marks(_plain_page(text, lines, figures), marks)
    else:
        cells = detect(pixels, guess_density(pixels, text.screen_lines))
        page = build_tree(pixels, text.screen_lines, cells, figures, marks)
        kind = "screenshot" if lines and _is_screen(page) else "document" if _is_printed(pixels, lines) else "unknown"
    # In a photograph, a row of rivets is read as dots.
    words = [line.text for line in lines if kind != "photo" or any(map(str.isalnum, line.text))]
    return PictureAnalysis(kind, words, text.codes, page)


def _is_screen(page: Page) -> bool:
    """Controls, cards, bars and dialogs are drawn on screens. A table may be on paper too."""
    has_controls = any(element.type in CONTROLS for element in page.elements)
    return has_controls or any(region.kind != "table" for region in page.regions)


def _kind_if_no_screen(pixels: Pixels, lines: Sequence[Line], figures: Figures) -> MeasuredKind | None:
    boxes = _boxes_of(figures)
    in_figures = sum(any(share_inside(line.box, box) > 0.5 for box in boxes) for line in lines)
    if boxes and in_figures >= FIGURE_SHARE * len(lines):
        return "chart" if figures.charts else "diagram"
    step = 1 + max(pixels.shape) // SAMPLED_SIDE_PX
    if (colour_gradient(pixels[::step, ::step].copy()) <= 1).mean() < DRAWN_SHARE:
        return "document" if _is_printed(pixels, lines) else "photo"
    is_sheet = any(abs(len(pixels) / pixels.shape[1] - aspect) < ASPECT_TOLERANCE for aspect in PAPER_ASPECTS)
    return "document" if is_sheet and len(lines) >= MIN_PRINTED_LINES else None


def _is_printed(pixels: Pixels, lines: Sequence[Line]) -> bool:
    covered = sum(area(line.box) for line in lines) / (len(pixels) * pixels.shape[1])
    return len(lines) >= MIN_PRINTED_LINES and covered >= PRINTED_SHARE


def _plain_page(text: PageText, lines: Sequence[Line], figures: Figures) -> Page:
    """Text, tables and figures, with no controls."""
    tables = [node for node in walk(text.children) if isinstance(node, Table)]
    return Page(
        elements=tuple(Element("text", line.box, line.text) for line in lines),
        lines=text.lines,
        tables=tuple(table for table in tables if not any(same_place(table.box, box) for box in _boxes_of(figures))),
        charts=figures.charts,
        diagram=figures.diagram,
    )


def _boxes_of(figures: Figures) -> list[Box]:
    return [figure.box for figure in (*figures.charts, figures.diagram) if figure]
