"""Reads a screenshot: its elements, the errors that it shows and its layout faults."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from local_eyes.engines.checks.layout import damage, find_layout_issues
from local_eyes.engines.checks.state import state_of
from local_eyes.engines.figures import Figures, find_figures
from local_eyes.engines.imaging.network import in_background
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr import read_text
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Page
from local_eyes.engines.screen.elements import detector, read_elements
from local_eyes.engines.screen.elements.cells import CellPredictions
from local_eyes.engines.screen.elements.density import guess_density
from local_eyes.engines.screen.elements.texts import trim_field_borders
from local_eyes.engines.screen.figures import with_figures
from local_eyes.engines.screen.icons import classifier, with_icons
from local_eyes.engines.screen.marks import DrawnMark, remove_marks, with_marks
from local_eyes.engines.screen.structure import with_structure
from local_eyes.engines.screen.styles import with_styles


def read_screen(pixels: Pixels, *, style: bool = False) -> Page:
    unmarked = in_background(partial(remove_marks, pixels))
    for network in (detector.network, classifier.network, damage.network):
        network.load_soon()
    # Few screenshots have marks, so the text is read meanwhile. A second reading costs only what was erased.
    lines, doubts = read_text(pixels)
    pixels, marks = unmarked.result()
    if marks:
        lines, doubts = read_text(pixels)
    # The search for figures takes one core, so the detector runs beside it.
    cells = in_background(lambda: detector.detect(pixels, guess_density(pixels, lines)))
    figures = find_figures(pixels, lines)
    page = build_tree(pixels, lines, cells.result(), figures, marks)
    page = replace(page, doubts=(*doubts, *page.doubts))
    if style:
        page = with_styles(pixels, page)
    page = replace(page, state=state_of(pixels, page))
    lines = trim_field_borders(pixels, lines, page.elements, page.density)
    return replace(page, layout_issues=find_layout_issues(pixels, page, lines))


def build_tree(
    pixels: Pixels, lines: Sequence[Line], cells: CellPredictions, figures: Figures, marks: Sequence[DrawnMark]
) -> Page:
    """The stages that put all that was detected into one tree."""
    page = read_elements(pixels, lines, cells)
    page = with_figures(page, figures)
    page = with_icons(pixels, page)
    page = with_structure(pixels, page)
    return with_marks(page, marks)
