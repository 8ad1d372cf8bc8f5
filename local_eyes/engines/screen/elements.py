"""Finds the elements of a picture whose text has been read."""

from collections.abc import Sequence
from dataclasses import replace

from local_eyes.engines.checks.errors.complaints import is_banner
from local_eyes.engines.checks.errors.fields import tie_to_fields
from local_eyes.engines.checks.errors.finding import find_messages
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import FIELDS, Element, Page
from local_eyes.engines.screen.bottom_bar import with_bottom_bar
from local_eyes.engines.screen.controls import find_controls
from local_eyes.engines.screen.density import guess_density
from local_eyes.engines.screen.detector import look
from local_eyes.engines.screen.fields import read_fields, unframed_fields
from local_eyes.engines.screen.labels import attach_labels
from local_eyes.engines.screen.pictures import find_pictures, without_menu_icons
from local_eyes.engines.screen.texts import as_element, distribute, joined, off_borders, with_unread_marked


def read_elements(pixels: Pixels, lines: Sequence[Line]) -> Page:
    """Everything but the layout issues, for a picture whose text has been read."""
    cells = look(pixels, guess_density(pixels, lines))
    lines = with_unread_marked(lines, cells)
    near = Neighbours(lines)
    shapes = [shape for shape in find_controls(pixels, cells, near) if not is_banner(pixels, shape, near)]
    shapes, icons = without_menu_icons(shapes, cells)
    lines = off_borders(pixels, lines, shapes, cells.density)
    shapes += unframed_fields(pixels, cells, lines, shapes)
    written, free = distribute(lines, shapes, cells)
    controls = read_fields(pixels, cells, {shape: written[shape] for shape in shapes if shape.type in FIELDS}, free)
    controls += [replace(shape, label=joined(written[shape])) for shape in shapes if shape.type not in FIELDS]

    texts = [as_element(line, cells) for line in free]
    messages = find_messages(pixels, texts, controls, cells.density, lines)
    said = {text for message in messages for text in message.texts}
    controls, texts = attach_labels(controls, [text for text in texts if text not in said], cells.density)
    errors, controls = tie_to_fields(messages, controls)
    texts += [Element("text", text.box, text.label) for message in messages for text in message.texts]

    pictures = icons + find_pictures(pixels, cells, [*controls, *texts, *icons])
    elements = with_bottom_bar([*controls, *texts, *pictures], pixels.shape[1], len(pixels))
    return Page(tuple(elements), tuple(errors), lines=tuple(lines), density=cells.density)
