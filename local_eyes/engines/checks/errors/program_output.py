"""What programs report: a console's entries, an editor's problems, a compiler's output, a dev server's overlay."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from local_eyes.engines.checks.errors import grammar
from local_eyes.engines.checks.errors.fields import Message, field_beside
from local_eyes.engines.checks.errors.severity_icons import severity_icon_before
from local_eyes.engines.checks.errors.wording import ACTION, ERROR_WORDS, WARNING_WORDS, count_words, is_non_latin
from local_eyes.engines.imaging.colours import (
    AMBER_HUES,
    RED_HUES,
    TINT_CHROMA,
    TextColours,
    has_hue,
    levels_apart,
    text_colours,
)
from local_eyes.engines.imaging.geometry import Box, centre, height, union, width
from local_eyes.engines.imaging.neighbours import Neighbours, same_row
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import UNREAD, Line, MonospacePane
from local_eyes.engines.page.model import FIELDS, TOGGLES, Element, Severity

# In text heights: the widest space within a row, between the rows of one message, and under a title.
_WORD_GAP, _ROW_GAP, _TITLE_GAP = 1.3, 0.9, 2.2
# After an icon, the row is one entry, and is followed across what the OCR may have dropped.
_ENTRY_GAP = 4
# Levels by which the background of one message's rows may differ.
_SAME_BACKGROUND = 6
# No terminal or overlay is narrower, in characters, so a shorter row ended by itself.
_NARROWEST_PANE = 50
# An icon is read as at most three characters, and the arrow that unfolds an entry as one.
_READ_ICON = re.compile(r"^\S{1,3} ")
_LEADING_SIGNS = re.compile(rf"^[{UNREAD}>›▶▸►\s]+(?=\w|\[)")
_WARM_HUES = (RED_HUES[0], AMBER_HUES[1])


@dataclass(frozen=True)
class _Row:
    texts: tuple[Element, ...]
    text: str
    box: Box
    unit: int
    """The height of its letters."""
    icon: Severity | None
    on_grid: bool


def find_program_errors(
    pixels: Pixels, texts: Sequence[Element], controls: Sequence[Element], density: float, lines: Sequence[Line]
) -> list[Message]:
    """What stands next to a field is left for `find_ui_messages`."""
    fields = Neighbours(control for control in controls if control.type in FIELDS | TOGGLES)
    rows = _rows(pixels, texts, lines)
    near, messages = Neighbours(rows), []
    taken: set[_Row] = set()
    for row in rows:
        severity = None if row in taken else _severity(pixels, row)
        if not severity or (not row.on_grid and not row.icon and field_beside(row.box, fields, density)):
            continue
        text, run = row.text, [row]
        while (following := _under(run[-1], near)) and following not in taken:
            separator = _separator(pixels, run, following, rows)
            if separator is None:
                break
            text, run = text + separator + following.text, [*run, following]
        if grammar.is_bare_title(text) and following and _severity(pixels, following):
            text = ""  # the row under it says all that it does
        taken.update(run)
        parts = tuple(part for one in run for part in one.texts)
        messages.append(Message(text, union(one.box for one in run), severity, parts))
    return messages


def _rows(pixels: Pixels, texts: Sequence[Element], lines: Sequence[Line]) -> list[_Row]:
    """The OCR parts a row at each wide space, and monospace has only wide ones."""
    gridded = Neighbours(line for line in lines if line.block)
    panes = {text: line.block for text in texts if (line := gridded.holding(text.box))}
    near, rows = Neighbours(texts), []
    used: set[Element] = set()
    for text in sorted(texts, key=lambda text: text.box[0]):
        if text in used:
            continue
        run, pane = [text], panes.get(text)
        icon = severity_icon_before(pixels, text.box, height(text.box)) if width(text.box) > height(text.box) else None
        while True:
            _, top, right, bottom = union(one.box for one in run)
            reach = right + round((_ENTRY_GAP if icon else _WORD_GAP) * (bottom - top))
            level = [
                one
                for one in near.touching((right, top, max(reach, pane.box[2]) if pane else reach, bottom))
                if one not in used
                and one not in run
                and same_row(one.box, run[-1].box)
                and (one.box[0] < reach or panes.get(one) == pane)
            ]
            if not level:
                break
            run.append(min(level, key=lambda one: one.box[0]))
        used.update(run)
        rows.append(_as_row(run, icon, pane))
    return sorted(rows, key=lambda row: (row.box[1], row.box[0]))


def _as_row(run: Sequence[Element], icon: tuple[Severity, Box] | None, pane: MonospacePane | None) -> _Row:
    text, box = run[0].label, union(one.box for one in run)
    for left, right in pairwise(run):
        text += " " * (max(1, int((right.box[0] - left.box[2]) / pane.pitch)) if pane else 1) + right.label
    unit = max(height(one.box) for one in run)
    severity, icon_box = icon or (None, None)
    if icon_box and centre(icon_box)[0] > box[0]:
        text, box = _READ_ICON.sub("", text), (min(icon_box[2] + unit // 2, box[2] - 1), *box[1:])
    return _Row(tuple(run), _LEADING_SIGNS.sub("", text) if icon_box else text, box, unit, severity, pane is not None)


def _severity(pixels: Pixels, row: _Row) -> Severity | None:
    if row.icon and _is_message(row, text_colours(pixels, row.box)):
        return row.icon
    # A link or a tab that merely names an error is judged with its colour.
    is_menu = not row.on_grid and len(row.texts) == 1 and row.texts[0].type in ("link", "tab") and not _is_long(row)
    severity = None if is_menu else grammar.severity_of(row.text)
    if severity and not row.on_grid and has_hue((colours := text_colours(pixels, row.box)).ink, AMBER_HUES):
        return "warning" if not has_hue(colours.background, RED_HUES, TINT_CHROMA) else severity
    return severity


def _is_long(row: _Row) -> bool:
    return count_words(row.text, row.box) > 4


def _is_message(row: _Row, colours: TextColours) -> bool:
    """Such an icon also marks a feature that a plan lacks, and a status in a table."""
    if grammar.severity_of(row.text):
        return True
    if count_words(row.text, row.box) < 3 or ACTION.search(row.text) or grammar.is_quoted_code(row.text):
        return False
    warm = has_hue(colours.background, _WARM_HUES, TINT_CHROMA) or has_hue(colours.ink, _WARM_HUES)
    return warm or is_non_latin(row.text) or bool(ERROR_WORDS.search(row.text) or WARNING_WORDS.search(row.text))


def _under(row: _Row, near: Neighbours[_Row]) -> _Row | None:
    x0, _, x1, y1 = row.box
    reach = round(_TITLE_GAP * row.unit)
    below = [one for one in near.touching((x0 - row.unit, y1, x1, y1 + reach)) if centre(one.box)[1] > y1]
    return min(below, key=lambda one: one.box[1], default=None)


def _separator(pixels: Pixels, run: Sequence[_Row], row: _Row, rows: Sequence[_Row]) -> str | None:
    """What joins `row` to the message above it, or None when it is no part of it."""
    first, last = run[0], run[-1]
    if row.icon or abs(row.box[0] - first.box[0]) > 2.5 * first.unit:
        return None
    if len(run) == 1 and grammar.is_title(first.text):
        return None if grammar.is_bare_title(first.text) and grammar.severity_of(row.text) else " "
    if grammar.is_quoted_code(row.text):
        return None
    if row.box[1] - last.box[3] > _ROW_GAP * last.unit or (grammar.severity_of(row.text) and not first.icon):
        return None
    above, below = text_colours(pixels, last.texts[-1].box), text_colours(pixels, row.box)
    if levels_apart(above.background, below.background) > _SAME_BACKGROUND:
        return None
    if first.icon:  # each entry has its icon, or stands on other background
        return " " if has_hue(above.background, _WARM_HUES, TINT_CHROMA) or not row.text[0].isupper() else None
    letter = median(width(text.box) / len(text.label) for text in last.texts)
    edge = max(one.box[2] for one in rows if abs(one.box[0] - last.box[0]) < 3 * last.unit)
    if last.on_grid:
        # A terminal breaks a row at its last column, even within a word.
        shared = sum(abs(one.box[2] - edge) < letter / 2 for one in rows) > 1
        at_edge = edge - last.box[2] < letter and (shared or pixels.shape[1] - edge < 5 * letter)
        return "" if at_edge and len(last.text) >= _NARROWEST_PANE and row.box[0] < last.box[0] + letter else None
    end = text_colours(pixels, (max(last.box[0], last.box[2] - 8 * last.unit), *last.box[1:]))
    both_warm = has_hue(end.ink, _WARM_HUES) and has_hue(below.ink, _WARM_HUES)
    no_room = last.box[2] + letter * (len(row.text.split()[0]) + 1) > edge - 4 * letter
    wrapped = no_room and len(last.text) >= _NARROWEST_PANE
    return " " if (both_warm and wrapped) or ((both_warm or wrapped) and row.text[0].islower()) else None
