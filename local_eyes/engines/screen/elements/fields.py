"""What is written in a field: a label that floats inside it, and its text or the dots that mask a secret."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from local_eyes.engines.imaging.colours import has_red_border
from local_eyes.engines.imaging.geometry import Box, centre, grow, height, union
from local_eyes.engines.imaging.pixels import Pixels, clip
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.lines import UNREAD, Line
from local_eyes.engines.page.model import Element
from local_eyes.engines.page.type_size import font_size
from local_eyes.engines.screen.edges import BORDER_CSS_PX, ink_box
from local_eyes.engines.screen.elements.cells import CONTENT_ROLES, HALF, CellPredictions
from local_eyes.engines.screen.elements.channels import ROLES
from local_eyes.engines.screen.elements.field_glyphs import is_dots, without_caret
from local_eyes.engines.screen.elements.texts import in_reading_rows, joined

_CONTENT_PLANES = [ROLES.index(role) for role in CONTENT_ROLES]
_BULLETS = re.compile(r"[•●·∙*⚫⬤]{2,}")
# A label that floats inside its field is at most this share of the size of the text under it, and ends within
# this share of the field's height. In a field taller than one line and a label, the first row is only the first row.
FLOATING_LABEL_SIZE, FLOATING_LABEL_END = 0.93, 0.55
ONE_LINE_FIELD_CSS_PX = 70
# A resize grip, a stepper or an arrow is misread as at most this many letters.
ADORNMENT_CHARS = 2
# A row of dots is misread as at most this many different characters.
DOT_READINGS = 4
# The probability of a role under a piece of text.
ROLE_PROBABILITY = 0.6
# Text that only the detector saw counts when it is this large, and is given when it reads this surely.
SMALLEST_TEXT_CSS_PX, MIN_CONFIDENCE = 6, 0.5
MIN_CONTENT_CELLS = 2


@dataclass(frozen=True)
class Field:
    """At this stage, the element's `value` may be a placeholder."""

    element: Element
    text: Box | None  # of the first line, when that could be a placeholder
    label: Box | None
    floats: bool  # whether the label is inside the field or on its border

    @property
    def box(self) -> Box:
        return self.element.box


def read_field(pixels: Pixels, cells: CellPredictions, shape: Element, lines: Sequence[Line]) -> Field:
    rows = in_reading_rows([words for line in lines if (words := _without_adornments(line, cells))])
    label = rows.pop(0) if rows and _has_floating_label(cells, shape, rows) else []
    content = _content(pixels, cells, shape, rows)
    field = replace(shape, label=joined(label), value=joined(content, "\n"))
    if has_red_border(pixels, field.box, cells.density):
        field = replace(field, state=(*(name for name in field.state if name != "focused"), "invalid"))
    if field.type == "input" and content and _is_masked(pixels, cells, content):
        field = replace(field, value=None, state=(*field.state, "masked"))
    text = content[0].box if field.type == "input" and field.value else None
    return Field(field, text, label[0].box if label else None, floats=bool(label))


def _content(pixels: Pixels, cells: CellPredictions, field: Element, rows: Sequence[Sequence[Line]]) -> list[Line]:
    content = [line for row in rows for line in row]
    if len(rows) <= 1:
        # A unit or a "Show" link inside the field's border is not part of its value.
        own = [
            line for line in content if (roles := cells.roles_in(line.box))["text"] + roles["link"] < ROLE_PROBABILITY
        ]
        # A label that runs up to the field may have taken its first letter along.
        own = [line for line in own if not any(_lies_within(line, other) for other in own)]
        content = own or _undetected_text(pixels, cells, field) or content
        if len(content) > 1 and _is_suffix(content[-1].box, content[-2].box, field.box):
            content.pop()
    if content:
        content[-1] = without_caret(pixels, content[-1], field.box)
    return [line for line in content if line.text]


def _lies_within(line: Line, other: Line) -> bool:
    return len(line.text) < len(other.text) and other.box[0] < centre(line.box)[0] < other.box[2]


def _undetected_text(pixels: Pixels, cells: CellPredictions, field: Element) -> list[Line]:
    """What the detector sees in the field, though text detection did not: a lone digit, dots or a very pale hint."""
    inside = clip(grow(field.box, -round(BORDER_CSS_PX * cells.density)), pixels)
    rows, columns = np.nonzero(cells.under(cells.roles, inside)[_CONTENT_PLANES].sum(0) > HALF)
    if len(rows) < MIN_CONTENT_CELLS:
        return []
    x, y = (round(edge / cells.size) for edge in inside[:2])
    x0, y0, x1, y1 = (
        round(cell * cells.size)
        for cell in (x + columns.min() - 1, y + rows.min() - 0.7, x + columns.max() + 2, y + rows.max() + 1.7)
    )
    box = ink_box(pixels, (max(x0, inside[0]), max(y0, inside[1]), min(x1, inside[2]), min(y1, inside[3])))
    if box is None:
        return []
    unread = [Line(UNREAD, box, 0.0)]
    if height(box) < SMALLEST_TEXT_CSS_PX * cells.density:
        return unread if _is_masked(pixels, cells, unread) else []
    line = read_box(pixels, box)
    return [replace(line, box=box)] if line.text and line.confidence >= MIN_CONFIDENCE else unread


def _without_adornments(line: Line, cells: CellPredictions) -> Line | None:
    """Without the steppers, arrows, grips and borders at its ends that were read as text."""

    def is_adornment(span: tuple[int, int]) -> bool:
        return span[1] - span[0] <= ADORNMENT_CHARS and cells.text_share(line.part(*span).box) < 1 - ROLE_PROBABILITY

    spans = [word.span() for word in re.finditer(r"\S+", line.text)]
    for end in (0, -1):
        while spans and is_adornment(spans[end]):
            spans.pop(end)
    return line.part(spans[0][0], spans[-1][1]) if spans else None


def _is_suffix(box: Box, before: Box, field: Box) -> bool:
    """Text set against the field's far end, well apart from what was typed."""
    return field[2] - box[2] < height(field) < box[0] - before[2]


def _has_floating_label(cells: CellPredictions, field: Element, rows: Sequence[Sequence[Line]]) -> bool:
    """Whether the first row is a label, set small at the top of the field or on its border."""
    first = rows[0][0]
    if first.box[1] <= field.box[1] and first.box[3] < centre(field.box)[1]:
        return True
    if first.box[3] > field.box[1] + FLOATING_LABEL_END * height(field.box):
        return False
    smaller = len(rows) == 2 and font_size(first) < FLOATING_LABEL_SIZE * font_size(rows[1][0])
    one_line_field = height(field.box) < ONE_LINE_FIELD_CSS_PX * cells.density
    return one_line_field and (smaller or cells.roles_in(first.box)["text"] > 0.5)


def _is_masked(pixels: Pixels, cells: CellPredictions, content: Sequence[Line]) -> bool:
    text, box = joined(content).replace(" ", ""), union(line.box for line in content)
    if _BULLETS.fullmatch(text) or cells.roles_in(box)["masked"] > 0.5:
        return True
    return len(set(text)) <= DOT_READINGS and is_dots(pixels, box)
