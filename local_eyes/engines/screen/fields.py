"""What a field holds: a value, a placeholder, a masked secret or nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from local_eyes.engines.imaging.colours import has_red_border
from local_eyes.engines.imaging.geometry import Box, grow, height, union, width
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element
from local_eyes.engines.page.type_size import font_size
from local_eyes.engines.screen.blots import is_dots, without_caret
from local_eyes.engines.screen.cells import CONTENT_ROLES, HALF, Cells
from local_eyes.engines.screen.channels import ROLES
from local_eyes.engines.screen.edges import BORDER_CSS_PX, clip, ink_box
from local_eyes.engines.screen.placeholders import find_placeholders
from local_eyes.engines.screen.texts import in_rows, joined
from local_eyes.engines.screen.wording import PROMPT

_CONTENT_PLANES = [ROLES.index(role) for role in CONTENT_ROLES]
_BULLETS = re.compile(r"[•●·∙*⚫⬤]{2,}")
# A label that floats inside its field is at most this share of the size of the text under it, and ends within
# this share of the field's height. In a field taller than one line and a label, the first row is only the first row.
FLOATING_LABEL_SIZE, FLOATING_LABEL_END = 0.93, 0.55
ONE_LINE_FIELD_CSS_PX = 70
# A resize grip or an arrow is misread as at most this many letters.
MARK_CHARS = 2
# A row of dots is misread as at most this many different characters.
DOT_READINGS = 4
# Likelihoods of a role under a piece of text.
MOSTLY, SURE_HINT = 0.6, 0.7
# Text that only the detector saw is kept when it is this large and reads this surely.
SMALLEST_TEXT_CSS_PX, SURE_READING = 7, 0.8
FEWEST_CONTENT_CELLS = 3


def unframed_fields(pixels: Pixels, cells: Cells, lines: Sequence[Line], controls: Sequence[Element]) -> list[Element]:
    """A search field may have no border. Its hint gives it away, by looking like one and reading like one."""
    near = Neighbours(controls)
    return [
        Element("input", clip(grow(line.box, height(line.box) // 2), pixels))
        for line in lines
        if PROMPT.search(line.text)
        and not near.touching(line.box)
        and cells.roles_in(line.box)["placeholder"] > SURE_HINT
    ]


def read_fields(
    pixels: Pixels, cells: Cells, written: Mapping[Element, Sequence[Line]], free: Sequence[Line]
) -> list[Element]:
    """The fields with their content, and with any label that floats inside them. `free` is the text around them."""
    fields, shown = [], {}
    for shape, lines in written.items():
        label, content = _label_and_content(pixels, cells, shape, lines)
        field = replace(shape, label=label, value=joined(content, "\n"))
        if has_red_border(pixels, field.box, cells.density):
            field = replace(field, state=(*(name for name in field.state if name != "focused"), "invalid"))
        if field.type == "input" and _is_masked(pixels, cells, field, content):
            field = replace(field, value=None, state=(*field.state, "masked"))
        elif field.type == "input" and content:
            shown[field] = content[0]
        fields.append(field)
    hints = find_placeholders(pixels, cells, shown, free)
    return [replace(field, value="", placeholder=field.value) if field in hints else field for field in fields]


def _content_box(pixels: Pixels, cells: Cells, field: Element) -> Box | None:
    """Where the detector sees content in the field."""
    inside = clip(grow(field.box, -round(BORDER_CSS_PX * cells.density)), pixels)
    rows, columns = np.nonzero(cells.under(cells.roles, inside)[_CONTENT_PLANES].sum(0) > HALF)
    if len(rows) < FEWEST_CONTENT_CELLS:
        return None
    x, y = (round(edge / cells.size) for edge in inside[:2])
    x0, y0, x1, y1 = (
        round(cell * cells.size)
        for cell in (x + columns.min() - 1, y + rows.min() - 0.3, x + columns.max() + 2, y + rows.max() + 1.3)
    )
    return ink_box(pixels, (max(x0, inside[0]), max(y0, inside[1]), min(x1, inside[2]), min(y1, inside[3])))


def _label_and_content(pixels: Pixels, cells: Cells, field: Element, lines: Sequence[Line]) -> tuple[str, list[Line]]:
    rows = in_rows([line for line in lines if not _is_mark(line, field.box, cells)])
    label = joined(rows.pop(0)) if rows and _floats(cells, field, rows) else ""
    content = [line for row in rows for line in row]
    if not content and (box := _content_box(pixels, cells, field)):
        # Text detection overlooks a lone digit or a very pale hint.
        line = read_box(pixels, box)
        tall_enough = height(box) >= SMALLEST_TEXT_CSS_PX * cells.density
        content = [replace(line, box=box)] if line.text and tall_enough and line.confidence >= SURE_READING else []
    # A unit or a "Show" link inside the field's border is not part of its value.
    own = [line for line in content if (roles := cells.roles_in(line.box))["text"] + roles["link"] < MOSTLY]
    if len(content) > 1 and own and len(rows) == 1:
        content = own
    if len(content) > 1 and len(rows) == 1 and _is_suffix(content[-1].box, content[-2].box, field.box):
        content.pop()
    if content:
        content[-1] = without_caret(pixels, content[-1], field.box)
    return label, [line for line in content if line.text]


def _is_mark(line: Line, field: Box, cells: Cells) -> bool:
    """A resize grip, or a star or an arrow at the field's far end, that was read as text."""
    if len(line.text) > MARK_CHARS:
        return False
    at_the_end = field[2] - line.box[0] < min(height(field), width(field) / 4)
    return (at_the_end and not any(map(str.isalnum, line.text))) or cells.roles_in(line.box)["none"] >= MOSTLY


def _is_suffix(box: Box, before: Box, field: Box) -> bool:
    """Text set against the field's far end, well apart from what was typed."""
    return field[2] - box[2] < height(field) < box[0] - before[2]


def _floats(cells: Cells, field: Element, rows: Sequence[Sequence[Line]]) -> bool:
    """Whether the first row is a label, set small at the top of the field or on its border."""
    first = rows[0][0]
    if first.box[1] <= field.box[1]:
        return True
    if first.box[3] > field.box[1] + FLOATING_LABEL_END * height(field.box):
        return False
    smaller = len(rows) == 2 and font_size(first) < FLOATING_LABEL_SIZE * font_size(rows[1][0])
    one_line_field = height(field.box) < ONE_LINE_FIELD_CSS_PX * cells.density
    return one_line_field and (smaller or cells.roles_in(first.box)["text"] > 0.5)


def _is_masked(pixels: Pixels, cells: Cells, field: Element, content: Sequence[Line]) -> bool:
    if content and _BULLETS.fullmatch(joined(content).replace(" ", "")):
        return True
    box = union(line.box for line in content) if content else _content_box(pixels, cells, field)
    if box is None:
        return False
    return cells.roles_in(box)["masked"] > 0.5 or (len(set(joined(content))) <= DOT_READINGS and is_dots(pixels, box))
