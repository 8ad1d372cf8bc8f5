"""Reads a screenshot: its elements, the errors that it shows and its layout faults."""

from collections.abc import Sequence
from dataclasses import replace

from local_eyes.engines.checks.layout import find_layout_issues
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr import read_lines
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import FIELDS, Element, Page
from local_eyes.engines.screen.bottom_bar import with_bottom_bar
from local_eyes.engines.screen.controls import find_controls
from local_eyes.engines.screen.density import guess_density
from local_eyes.engines.screen.detector import look, look_ahead
from local_eyes.engines.screen.elements import read_elements
from local_eyes.engines.screen.fields import read_fields, unframed_fields
from local_eyes.engines.screen.labels import attach_labels
from local_eyes.engines.screen.messages import tie_to_fields
from local_eyes.engines.screen.neighbours import Neighbours
from local_eyes.engines.screen.order import reading_order
from local_eyes.engines.screen.pictures import find_pictures, without_menu_icons
from local_eyes.engines.screen.problems import find_messages, is_banner
from local_eyes.engines.screen.texts import as_element, distribute, joined, off_borders, with_unread_marked


def read_screen(pixels: Pixels) -> Page:
    look_ahead(pixels)
    # Text that cannot be read is often text printed over other text.
    lines = read_lines(pixels, keep_unreadable=True)
    screen = read_elements(pixels, lines)
    lines = off_borders(pixels, lines, screen.elements, screen.density)
    return replace(screen, layout_issues=tuple(find_layout_issues(pixels, screen.elements, lines)))
