"""Text that is cut off: by its own box, or by a control that lies on it."""

from collections.abc import Iterator, Sequence

import numpy as np

from local_eyes.engines.checks.layout.context import SHORTEST_WORD, LayoutContext
from local_eyes.engines.checks.layout.damage import Damage
from local_eyes.engines.checks.layout.edges import (
    AFTER,
    BEFORE,
    StraightEdge,
    box_around,
    edges_near_text,
    flipped,
    follow,
    median_steps,
)
from local_eyes.engines.checks.layout.overlap import covered_by
from local_eyes.engines.checks.layout.padding import Padding
from local_eyes.engines.checks.naming import name
from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, share_inside, width
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Grey, crop
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import FIELDS, Element, LayoutIssue
from local_eyes.engines.page.rows import in_rows

# Log-odds, by what is drawn where the letters stop: the more that explains a cut, the less is needed.
MIN_CUT_AT_AN_EDGE = 1.0
MIN_CUT_UNDER_A_CONTROL = -1.5
MIN_CUT_ALONE = 5.7
MIN_SLICED = 3.0
# Grey levels. Text this faint is fading out under the shadow of a pane that it scrolls behind.
_FADED_LEVELS = 40
# The rest are in line heights. Padding this much wider on the left is not the same padding.
_UNEVEN_PADDING = 0.4
# No box has more padding than this.
_WIDEST_PADDING = 3
# The shortest line that can be judged: as cut at its end, as sliced along it, and as squeezed rather than a logo.
_SHORTEST_CUT, _SHORTEST_SLICED, _SHORTEST_SQUEEZED = 1.2, 4, 5
# A longer line is prose, and no cell of a grid.
_SHORTEST_PROSE = 14
# How far the other rows of a column, and of a scrolling pane, are looked for; and how many rows make one.
_COLUMN_REACH, _MIN_ROWS = 6, 3
_PANE_DEPTH, _MIN_PANE_ROWS = 24, 4
# An edge across this share of the picture is a bar's, which the page scrolls behind.
_BAR_SHARE = 0.7


def find_clipping(
    context: LayoutContext, damages: Sequence[Damage], paddings: Sequence[Padding | None]
) -> Iterator[LayoutIssue]:
    in_view = grow(context.frame, -2 * context.hairline)
    ending = Neighbours(padding.line for padding in paddings if padding)
    for damage, padding in zip(damages, paddings, strict=True):
        box = damage.line.box
        # The picture's edge is only where the view ends.
        if box[1] < in_view[1] or box[2] > in_view[2] or box[3] > in_view[3]:
            continue
        if width(box) < max(_SHORTEST_CUT * height(box), context.shortest_text) or context.is_artwork(damage.line):
            continue
        # A row of carets or dashes is short without being cut.
        if damage.line.text and not any(char.isalnum() for char in damage.line.text):
            continue
        if context.is_shrunk:
            continue
        control = context.control_holding(box)
        if padding and not control and _is_in_a_column(padding.line, ending):
            continue
        issue = _cut_at_a_side(context, damage, padding, control) if padding else None
        field = control if control and control.type in FIELDS else None
        # A text area scrolls. A box with room for only one and a half lines is too low, whatever it is.
        if not issue and damage.sliced >= MIN_SLICED and (not field or _rows_in(context, field) == 2):
            issue = _sliced(context, damage)
        # A field scrolls its value sideways, and hides the rest behind its padding.
        if not issue and not field:
            issue = _cut_in_the_open(context, damage)
        if issue:
            yield issue


def _rows_in(context: LayoutContext, field: Element) -> int:
    return len(in_rows(line for line in context.lines if share_inside(line.box, field.box) > 0.5))


def _is_in_a_column(line: Line, ending: Neighbours[Line]) -> bool:
    """Cells that are set to the right all end at one side, and so do the rows of a pane that scrolls sideways."""
    x0, y0, x1, y1 = line.box
    tall = height(line.box)
    around = ending.touching((x1 - tall, y0 - _COLUMN_REACH * tall, x1, y1 + _COLUMN_REACH * tall))
    is_prose = x1 - x0 > _SHORTEST_PROSE * tall and not line.pitch
    return not is_prose and sum(abs(other.box[2] - x1) < tall / 2 for other in around) >= _MIN_ROWS


def _cut_at_a_side(
    context: LayoutContext, damage: Damage, padding: Padding, control: Element | None
) -> LayoutIssue | None:
    line, side = padding.line, padding.side
    _, y0, _, y1 = line.box
    tall = height(line.box)
    touches = padding.right < context.hairline
    for cover in context.touching((side, y0, side + tall, y1)):
        if abs(cover.box[0] - side) < tall and (control is None or cover.box[1] != control.box[1]):
            goes_on = any(_resumes_after(cover.box, other.box, line.box) for other in context.lines)
            hidden = (
                touches and not context.is_floating_button(cover) and (damage.cut > MIN_CUT_UNDER_A_CONTROL or goes_on)
            )
            return covered_by(cover, line) if hidden else None
    if _is_side_of_a_menu(context, follow(context.grey, side, padding.step, (y0, y1), context.text_height)):
        return None
    if issue := _too_narrow(context, padding, control):
        return issue
    if touches and len(line.text) >= SHORTEST_WORD and damage.cut > MIN_CUT_AT_AN_EDGE:
        return LayoutIssue("clipped", f"The {name(line)} is cut off at the right edge of its container.", line.box)
    return None


def _too_narrow(context: LayoutContext, padding: Padding, control: Element | None) -> LayoutIssue | None:
    """A box whose padding shows that its text is cut, even between two letters."""
    line, side, left = padding.line, padding.side, padding.left
    x0, y0, x1, y1 = line.box
    tall, touches = height(line.box), padding.right < context.hairline
    container = control.box if control else box_around(context.grey, (x0, y0, x1 - tall, y1), context.text_height)
    if not container or left is None or abs(container[2] - side) >= 2 * tall:
        return None
    on_a_button = control and control.type == "button"
    if not on_a_button and not (touches and left < _WIDEST_PADDING * tall and x1 - x0 > _SHORTEST_SLICED * tall):
        return None
    # An icon before the label may be tall enough to pass for the left side.
    uneven = left > padding.right + _UNEVEN_PADDING * tall or x0 - container[0] > _WIDEST_PADDING * tall
    squeezed = touches and left <= 2 * context.hairline and y0 - container[1] > _UNEVEN_PADDING * tall
    if not uneven and not (squeezed and width(line.box) > _SHORTEST_SQUEEZED * tall):
        return None
    if abs(container[2] - side) > 3 * context.hairline:
        container = container[0], container[1], side, container[3]
    what, where = control.type if control else "box", "right edge" if uneven else "left and right edges"
    description = (
        f"The {what} is {width(container)} px wide, too narrow for the {name(line)}: it is cut at the {where}."
    )
    return LayoutIssue("clipped", description, container)


def _is_side_of_a_menu(context: LayoutContext, edge: StraightEdge) -> bool:
    """The corners of a menu or a dialog turn away from the text under it. Where they are unclear, its items tell."""
    if edge.inside:
        return edge.inside == AFTER
    items = (edge.x, edge.start, edge.x + 3 * context.text_height, edge.end)
    return sum(edge.x < line.box[0] and area(intersection(line.box, items)) > 0 for line in context.lines) > 2


def _resumes_after(cover: Box, rest: Box, start: Box) -> bool:
    """Whether `rest` carries on the line `start` straight after `cover`."""
    return abs(rest[0] - cover[2]) <= height(start) / 2 and rest[1] < start[3] and start[1] < rest[3]


def _cut_in_the_open(context: LayoutContext, damage: Damage) -> LayoutIssue | None:
    line = damage.line
    _, y0, x1, _ = line.box
    reach = height(line.box) // 2
    # Letters of an unknown script may end in any shape. With something drawn at the cut, the text is under it.
    if (
        not line.text
        or damage.cut < MIN_CUT_ALONE
        or median_steps(context.grey, (x1 - 2, y0 - reach, x1 + reach, y0)).any()
    ):
        return None
    description = f"The {name(line)} is cut off on the right, through a letter, after {width(line.box)} px."
    return LayoutIssue("clipped", description, line.box)


def _sliced(context: LayoutContext, damage: Damage) -> LayoutIssue | None:
    line = damage.line
    if width(line.box) < _SHORTEST_SLICED * height(line.box):
        return None
    if np.ptp(crop(context.grey, line.box)) < _FADED_LEVELS:
        return None
    lost = _lost_side(context.grey, line.box)
    y = line.box[3] if lost == AFTER else line.box[1]
    if _scrolls(context, line.box, y, lost):
        return None
    for at, step in edges_near_text(context.grey.T, flipped(line.box), context.text_height):
        if abs(at - y) <= 3 * context.hairline:
            edge = follow(context.grey.T, at, step, (line.box[0], line.box[2]), context.text_height)
            # Under a menu or a bar.
            if edge.inside == lost or (
                edge.inside is None and edge.end - edge.start > _BAR_SHARE * width(context.frame)
            ):
                return None
    return LayoutIssue(
        "clipped",
        f"The {name(line)} is cut off at the {'bottom' if lost == AFTER else 'top'}: only {height(line.box)} px of "
        "its height show, so it may be misread.",
        line.box,
    )


def _scrolls(context: LayoutContext, box: Box, y: int, lost: int) -> bool:
    """Whether text is sliced by the edge of a pane, which holds more rows than a box that is merely too low."""
    x0, _, x1, _ = box
    unit = context.text_height
    if not median_steps(context.grey.T, (y - unit // 2, x1, y + unit // 2, x1 + unit)).any():
        return False
    top, bottom = sorted((y, y - lost * _PANE_DEPTH * unit))
    rows = [
        line.box for line in context.lines if line.box != box and area(intersection(line.box, (x0, top, x1, bottom)))
    ]
    # The pane ends at the first level edge that is not a row of letters.
    levels = (top + at for at in np.flatnonzero(median_steps(context.grey.T, (top, x0, bottom, x1))).tolist())
    blank = [at for at in levels if not any(row[1] - 2 <= at <= row[3] + 2 for row in [*rows, grow(box, unit // 2)])]
    depth = min((abs(at - y) for at in blank), default=bottom - top)
    return len({row[3] // unit for row in rows if abs(row[3] - y) < depth}) >= _MIN_PANE_ROWS


def _lost_side(grey: Grey, box: Box) -> int:
    """Whole letters thin out towards their top and bottom; at a cut, many strokes end on one row."""
    x0, y0, x1, y1 = box
    strokes = np.abs(np.diff(grey[y0:y1, x0:x1].astype(np.int16), axis=1)).sum(axis=1)
    third = max(1, len(strokes) // 3)
    return BEFORE if strokes[:third].sum() > strokes[-third:].sum() else AFTER
