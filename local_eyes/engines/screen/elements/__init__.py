"""Finds the elements of a picture whose text has been read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from local_eyes.engines.checks.errors.fields import tie_to_fields
from local_eyes.engines.checks.errors.finding import find_messages
from local_eyes.engines.checks.errors.ui_messages import is_banner
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import FIELDS, Element, Page
from local_eyes.engines.screen.elements.bottom_bar import with_bottom_bar
from local_eyes.engines.screen.elements.cells import CellPredictions
from local_eyes.engines.screen.elements.controls import find_controls
from local_eyes.engines.screen.elements.fields import Field, read_field
from local_eyes.engines.screen.elements.labels import find_labels
from local_eyes.engines.screen.elements.pictures import find_pictures
from local_eyes.engines.screen.elements.placeholders import classify_values
from local_eyes.engines.screen.elements.texts import (
    as_element,
    assign_text,
    cuts_text,
    joined,
    trim_field_borders,
    with_unread_marked,
)


def read_elements(pixels: Pixels, lines: Sequence[Line], cells: CellPredictions) -> Page:
    """A page with its controls, text, pictures and errors, not yet in reading order."""
    lines = with_unread_marked(lines, cells)
    near = Neighbours(lines)
    shapes = [shape for shape in find_controls(pixels, cells) if not is_banner(pixels, shape, near)]
    shapes = [shape for shape in shapes if not cuts_text(pixels, shape, near, cells.density)]
    lines = trim_field_borders(pixels, lines, shapes, cells.density)
    written, free = assign_text(lines, shapes, cells)
    fields = [read_field(pixels, cells, shape, written[shape]) for shape in shapes if shape.type in FIELDS]
    others = [replace(shape, label=joined(written[shape])) for shape in shapes if shape.type not in FIELDS]
    controls = [field.element for field in fields] + others

    texts = [as_element(line, cells) for line in free]
    messages = find_messages(pixels, texts, controls, cells.density, lines)
    in_messages = {text for message in messages for text in message.texts}
    texts = [text for text in texts if text not in in_messages]
    labels = dict(
        zip(controls, find_labels(controls, texts, [text.box for text in in_messages], cells.density), strict=True)
    )
    controls = _labelled(pixels, cells, fields, others, labels, free)
    # A link stays listed even when it is part of a label, since it can be clicked.
    used = {text for own in labels.values() for text in own if text.type != "link"}
    texts = [text for text in texts if text not in used]
    errors, controls = tie_to_fields(messages, controls)
    texts += [Element("text", text.box, text.label) for message in messages for text in message.texts]

    pictures = find_pictures(pixels, cells, [*controls, *texts])
    elements = with_bottom_bar([*controls, *texts, *pictures], pixels.shape[1], len(pixels))
    return Page(tuple(elements), tuple(errors), lines=tuple(lines), density=cells.density)


def _labelled(
    pixels: Pixels,
    cells: CellPredictions,
    fields: Sequence[Field],
    others: Sequence[Element],
    labels: Mapping[Element, Sequence[Element]],
    free: Sequence[Line],
) -> list[Element]:
    """The controls with their labels. A field's label helps to tell whether its text is a value."""

    def named(control: Element) -> Element:
        return replace(control, label=" ".join(text.label for text in labels[control]) or control.label)

    def with_label(field: Field) -> Field:
        box = next((text.box for text in labels[field.element]), field.label)
        return replace(field, element=named(field.element), label=box)

    return classify_values(pixels, cells, list(map(with_label, fields)), free) + list(map(named, others))
