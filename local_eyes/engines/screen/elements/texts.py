"""Gives each piece of text to the control that it is written on, and says what the rest is."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from local_eyes.engines.imaging.geometry import Box, centre, grow, height, intersection, width
from local_eyes.engines.imaging.neighbours import Neighbours, same_row
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import UNREAD, Line
from local_eyes.engines.page.model import FIELDS, TOGGLES, Element, ElementType
from local_eyes.engines.page.type_size import font_size
from local_eyes.engines.screen.edges import BORDER_CSS_PX, ink_box, snap
from local_eyes.engines.screen.elements.cells import CellPredictions
from local_eyes.engines.screen.elements.density import BODY_FONT_CSS_PX

# An icon is misread as at most this many letters.
ICON_CHARS = 2
ICON_PROBABILITY = 0.6
SELECTED_PROBABILITY = 0.6
TEXT_PROBABILITY = 0.7
# Text this many times the body size is a heading, whatever else it looks like.
HEADING_SIZE = 1.7
# A line with this share of its width on a button or field belongs to it whole: the rest has spilled over.
SPILLED_SHARE = 0.6
# Among monospace text, a control's border reads as the characters that a terminal would draw it with.
_BORDER = re.compile(r"[_=─]{4}|^[|│]$")


def with_unread_marked(lines: Iterable[Line], cells: CellPredictions) -> list[Line]:
    """Text that could not be read becomes `UNREAD`, so that a field that holds some is not called empty."""

    def is_text(box: Box) -> bool:
        return width(box) > 2 * height(box) and cells.text_share(box) > TEXT_PROBABILITY

    return [line if line.text else Line(UNREAD, line.box, 0.0) for line in lines if line.text or is_text(line.box)]


def cuts_text(pixels: Pixels, shape: Element, lines: Neighbours[Line], density: float) -> bool:
    """Whether a line runs on through a field's side that is not drawn, which makes that a piece of something else."""
    if shape.type not in FIELDS:
        return False
    level = [line.box for line in lines.touching(shape.box) if shape.box[1] < centre(line.box)[1] < shape.box[3]]
    cut = any(width(line) - width(intersection(line, shape.box)) > 2 * height(line) for line in level)
    return cut and snap(pixels, shape.box, density)[1] < 4


def trim_field_borders(
    pixels: Pixels, lines: Iterable[Line], controls: Iterable[Element], density: float
) -> list[Line]:
    """The lines, without the border of a neighbouring field that their boxes took in as if it were a letter."""
    near, border = Neighbours(field for field in controls if field.type in FIELDS), round(BORDER_CSS_PX * density)

    def trimmed(line: Line) -> Line:
        x0, y0, x1, y1 = line.box
        for field in near.touching(line.box):
            if x1 - field.box[0] <= border:
                x1 = field.box[0] - 1
            elif field.box[2] - x0 <= border:
                x0 = field.box[2] + 1
        box = (x0, y0, x1, y1) != line.box and ink_box(pixels, (x0, y0, x1, y1))
        return replace(line, box=box) if box else line

    return [trimmed(line) for line in lines]


def assign_text(
    lines: Iterable[Line], controls: Sequence[Element], cells: CellPredictions
) -> tuple[dict[Element, list[Line]], list[Line]]:
    """The text on each control, and the text on none. Icons and tick boxes that were read as letters are dropped."""
    near = Neighbours(controls)
    written: dict[Element, list[Line]] = {control: [] for control in controls}
    free: list[Line] = []
    for line in lines:
        for owner, piece in _pieces(line, near, cells):
            (written[owner] if owner else free).append(piece)
    return written, free


def _pieces(line: Line, near: Neighbours[Element], cells: CellPredictions) -> Iterable[tuple[Element | None, Line]]:
    spans = [word.span() for word in re.finditer(r"\S+", line.text)]
    touched = [control for control in near.touching(line.box) if same_row(control.box, line.box)]
    toggles = [control for control in touched if control.type in TOGGLES]
    if line.pitch and near.touching(grow(line.box, 2)):
        spans = [span for span in spans if not _BORDER.search(line.text[slice(*span)])]
    for toggle in toggles:
        line = _clear_of(toggle.box, line)
        spans = _outside(toggle, line, spans)
    for end in (0, -1):
        if spans and _is_icon(line, spans[end], cells):
            spans.pop(end)
    boxed = [control for control in touched if control.type not in TOGGLES and not _starts_at_far_end(line, control)]

    def toggles_before(span: tuple[int, int]) -> int:
        return sum(toggle.box[0] < line.part(*span).box[0] for toggle in toggles)

    def owner(span: tuple[int, int]) -> Element | None:
        found = near.holding(line.part(*span).box) if boxed else None
        if found in boxed:
            return found
        if len(boxed) == 1 and boxed[0].box[0] <= line.box[0] and near.holding(line.box) == boxed[0]:
            return boxed[0] if boxed[0].box[2] - line.box[0] >= SPILLED_SHARE * width(line.box) else None
        return None

    for (control, _), group in groupby(spans, lambda span: (owner(span), toggles_before(span))):
        run = list(group)
        yield control, line.part(run[0][0], run[-1][1])


def _starts_at_far_end(line: Line, control: Element) -> bool:
    """Whether the line only starts over a field's far end. What is typed starts at its near end."""
    return control.type in FIELDS and centre(control.box)[0] < line.box[0] and control.box[2] < centre(line.box)[0]


def _clear_of(toggle: Box, line: Line) -> Line:
    """The line's box may take in a tick box that was read as no character."""
    x0, y0, x1, y1 = line.box
    if line.char_x and min(line.char_x) > toggle[2]:
        x0 = max(x0, toggle[2])
    elif line.char_x and max(line.char_x) < toggle[0]:
        x1 = min(x1, toggle[0])
    return replace(line, box=(x0, y0, x1, y1))


def _outside(toggle: Element, line: Line, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The words, parted at the tick box and without any letters that are really the box."""
    middle, parts = centre(toggle.box)[0], []

    def side(index: int) -> int:
        x = centre(line.part(index, index + 1).box)[0]
        return 0 if toggle.box[0] <= x <= toggle.box[2] else 1 if x > middle else -1

    for span in spans:
        runs = [list(run) for where, run in groupby(range(*span), side) if where]
        parts += [(run[0], run[-1] + 1) for run in runs]
    return parts


def _is_icon(line: Line, span: tuple[int, int], cells: CellPredictions) -> bool:
    return span[1] - span[0] <= ICON_CHARS and cells.roles_in(line.part(*span).box)["icon"] > ICON_PROBABILITY


def runs_right_to_left(text: str) -> bool:
    """Addresses and names keep their Latin letters on such a page, so a third of the letters is enough."""
    directions = Counter(map(unicodedata.bidirectional, text))
    return 2 * (directions["R"] + directions["AL"]) > directions["L"]


def joined(lines: Sequence[Line], between_rows: str = " ") -> str:
    return between_rows.join(" ".join(line.text for line in row) for row in in_reading_rows(lines))


def in_reading_rows(lines: Sequence[Line]) -> list[list[Line]]:
    """Each row in the direction of its script. Lines that overlap share a row, unlike in `page.rows`."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: centre(line.box)[1]):
        if rows and same_row(rows[-1][0].box, line.box):
            rows[-1].append(line)
        else:
            rows.append([line])
    backwards = runs_right_to_left("".join(line.text for line in lines))
    return [sorted(row, key=lambda line: line.box[0], reverse=backwards) for row in rows]


def as_element(line: Line, cells: CellPredictions) -> Element:
    """Free text as a heading, link, tab or plain text."""
    roles = cells.roles_in(line.box)
    roles["text"] += roles["value"] + roles["placeholder"]
    kinds: tuple[ElementType, ...] = ("text", "heading", "link", "tab")
    kind = max(kinds, key=lambda kind: roles[kind])
    large = font_size(line) >= HEADING_SIZE * BODY_FONT_CSS_PX * cells.density
    if kind == "text" and large and sum(map(str.isalpha, line.text)) > len(line.text) / 2:
        kind = "heading"
    selected = kind in ("link", "tab") and cells.flag_in("selected", line.box) > SELECTED_PROBABILITY
    return Element(kind, line.box, line.text, state=("selected",) if selected else ())
