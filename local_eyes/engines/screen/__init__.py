"""Reads a screenshot: its elements, the errors that it shows and its layout faults."""

from dataclasses import replace

from local_eyes.engines.checks import layout
from local_eyes.engines.checks.layout.everyday import with_everyday_faults
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr import read_text
from local_eyes.engines.page.model import Page
from local_eyes.engines.screen.elements import read_elements
from local_eyes.engines.screen.elements.detector import prefetch
from local_eyes.engines.screen.elements.texts import trim_field_borders
from local_eyes.engines.screen.figures import with_figures
from local_eyes.engines.screen.icons import classifier, with_icons
from local_eyes.engines.screen.marks import remove_marks, with_marks
from local_eyes.engines.screen.structure import with_structure
from local_eyes.engines.screen.styles import with_styles


def read_screen(pixels: Pixels, *, style: bool = False) -> Page:
    pixels, drawn = remove_marks(pixels)
    prefetch(pixels)
    classifier.network.load_soon()
    # Text that cannot be read is often text printed over other text.
    lines, doubts = read_text(pixels)
    screen = with_icons(pixels, with_figures(pixels, read_elements(pixels, lines), lines))
    screen = with_marks(with_structure(pixels, screen), drawn)
    lines = trim_field_borders(pixels, lines, screen.elements, screen.density)
    screen = with_styles(pixels, screen) if style else screen
    issues = tuple(layout.find_layout_issues(pixels, screen.elements, lines))
    return with_everyday_faults(pixels, replace(screen, doubts=(*doubts, *screen.doubts), layout_issues=issues))
