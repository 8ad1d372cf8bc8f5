"""In a row or a column of like boxes: one that is out of line, or one gap unlike the others."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low

import numpy as np

from local_eyes.engines.checks.layout.context import LayoutContext
from local_eyes.engines.checks.panels import NamedPanel, box_without_shadow
from local_eyes.engines.imaging.colours import levels_apart
from local_eyes.engines.imaging.geometry import Box, grow, height, intersection, share_inside, union
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.model import FIELDS, TOGGLES, LayoutIssue

ACROSS, DOWN = 0, 1
# In CSS pixels: what borders and shadows add to a measured size, and the least offset or change of gap that is a fault.
_SIZE_NOISE, _MIN_OFFSET, _MIN_GAP_CHANGE = 4, 4, 7
# In text heights: a card is at least this tall, and controls that belong together are at most this far apart.
_CARD_HEIGHT, _CONTROL_GAP = 4.5, 4
# A box that is off by more than this share of its size, or by this many text heights, was put there.
_LARGEST_OFFSET, _LARGEST_OFFSET_UNITS = 0.42, 4
# Levels. A card of another colour is featured, and may be raised on purpose.
_SAME_FILL = 6
# An odd gap is at least this many times the smaller one.
_GAP_RATIO = 1.4
_WAYS = {ACROSS: ("row", "higher", "lower", "top"), DOWN: ("column", "further left", "further right", "left edge")}


def find_misalignment(context: LayoutContext, panels: Sequence[NamedPanel], density: float) -> Iterator[LayoutIssue]:
    worded = [panel for panel in panels if panel.control or any(one.label for one in panel.held)]
    controls = [
        panel for panel in worded if panel.control and panel.control.type not in TOGGLES and not panel.control.behind
    ]
    cards = [panel for panel in worded if not panel.control and height(panel.box) >= _CARD_HEIGHT * context.text_height]
    # Cards that touch are also found as one.
    halves = {
        card.parent for card in cards if card.parent and height(card.parent) - height(card.box) <= _SIZE_NOISE * density
    }
    for kind in ([card for card in cards if card.box not in halves and not _is_section(card, density)], controls):
        whole = [panel for panel in kind if grow(intersection(grow(panel.box, 2), context.frame), -2) == panel.box]
        for axis in (ACROSS, DOWN):
            for run in _runs(context, whole, axis, density):
                yield from list(_out_of_line(run, axis, density)) or _odd_gap(context, run, axis, density)


def _is_section(card: NamedPanel, density: float) -> bool:
    """Whether it is only the head, body or foot of a card."""
    return card.parent is not None and _size(card.parent, ACROSS) - _size(card.box, ACROSS) <= _SIZE_NOISE * density


def _size(box: Box, axis: int) -> int:
    return box[axis + 2] - box[axis]


def _runs(context: LayoutContext, panels: Sequence[NamedPanel], axis: int, density: float) -> list[list[NamedPanel]]:
    """Boxes of one thickness that follow each other closely along the axis."""
    cross, noise = 1 - axis, _SIZE_NOISE * density

    def follows(last: NamedPanel, panel: NamedPanel) -> bool:
        offset = abs(panel.box[cross] - last.box[cross])
        if offset > _LARGEST_OFFSET_UNITS * context.text_height:
            return False
        gap, thick = panel.box[axis] - last.box[axis + 2], _size(last.box, cross)
        reach = (_CONTROL_GAP + 2 * axis) * context.text_height if panel.control else _size(panel.box, axis) / 2
        if not -noise <= gap <= reach or offset > _LARGEST_OFFSET * thick:
            return False
        if not panel.control:
            return abs(_size(panel.box, cross) - thick) <= noise
        alike = panel.parent == last.parent and abs(_size(panel.box, cross) - thick) <= noise / 2
        return alike and (axis == DOWN or _on_one_background(context.grey, last.box, panel.box, noise))

    runs: list[list[NamedPanel]] = []
    for panel in sorted(panels, key=lambda panel: panel.box[axis]):
        if run := next((run for run in runs if follows(run[-1], panel)), None):
            run.append(panel)
        else:
            runs.append([panel])
    return [run for run in runs if len(run) > 1]


def _on_one_background(grey: Pixels, left: Box, right: Box, noise: float) -> bool:
    """Two controls are not when the edge of a dialog or a column runs between them, or cuts one of them short."""
    margin, y = int(noise), (right[1] + right[3]) // 2
    if right[0] - left[2] > 2 * noise and np.ptp(grey[y, left[2] + margin : right[0] - margin]) > 2 * _SAME_FILL:
        return False
    one, other = (np.median(grey[max(0, box[1] - margin), box[0] : box[2]]) for box in (left, right))
    return bool(abs(one - other) <= 2 * _SAME_FILL)


def _alike(run: Sequence[NamedPanel], axis: int, density: float) -> bool:
    sizes = [_size(panel.box, axis) for panel in run]
    return max(sizes) - min(sizes) <= (_SIZE_NOISE + 1) * density


def _out_of_line(run: Sequence[NamedPanel], axis: int, density: float) -> Iterator[LayoutIssue]:
    cross = 1 - axis
    group, before, after, edge = _WAYS[axis]

    def offset(panel: NamedPanel, other: NamedPanel) -> int:
        """Both edges must have moved: one alone is a shadow or a thicker border."""
        start, end = (panel.box[side] - other.box[side] for side in (cross, cross + 2))
        return min(start, end, key=abs) if start * end > 0 else 0

    for panel in run if len(run) > 2 else [max(run, key=lambda panel: panel.box[cross])]:
        others = [other for other in run if other is not panel]
        by = offset(panel, others[0])
        if abs(by) < _MIN_OFFSET * density or any(abs(offset(one, others[0])) > density for one in others):
            continue
        if not panel.control and any(levels_apart(panel.fill, one.fill) > _SAME_FILL for one in others):
            continue
        # Two boxes are too few to show a line, unless they are controls side by side.
        if len(run) == 2 and not (axis == ACROSS and panel.control):
            continue
        if len(run) == 2 and any(one.control and "invalid" in one.control.state for one in run):
            continue  # its message pushed it
        rest = f"the {others[0].name} beside it" if len(run) == 2 else f"the other {len(others)} of its {group}"
        yield LayoutIssue(
            "misaligned",
            f"The {panel.name} is {abs(by)} px {after if by > 0 else before} than {rest}: "
            f"its {edge} is at {others[0].box[cross] + by}, not {others[0].box[cross]}.",
            panel.box,
        )


def _odd_gap(context: LayoutContext, run: Sequence[NamedPanel], axis: int, density: float) -> Iterator[LayoutIssue]:
    """Toolbars and lists part their groups on purpose, so it takes more of those to show a pattern."""
    control = run[0].control
    fewest = 3 if not control and axis == ACROSS else 4
    if len(run) < fewest or (not control and not _alike(run, axis, density)):
        return
    if control and not all(one.control and one.control.label and one.control.type == control.type for one in run):
        return
    spaces = [_between(one.box, other.box, axis) for one, other in pairwise(run)]
    gaps = [_size(space, axis) for space in spaces]
    usual = median_low(gaps)
    odd = [
        place
        for place, gap in enumerate(gaps)
        if abs(gap - usual) >= _MIN_GAP_CHANGE * density and max(gap, usual) >= _GAP_RATIO * min(gap, usual)
    ]
    # A box that is shifted makes one gap smaller and the next larger. Boxes that touch are joined on purpose.
    shifted = len(odd) == 2 and odd[1] - odd[0] == 1 and (gaps[odd[0]] - usual) * (gaps[odd[1]] - usual) < 0
    even = [gap for place, gap in enumerate(gaps) if place not in odd]
    if control and (len(even) < 2 or max(even) - min(even) > 2 * density):
        return
    if (len(odd) == 1 or shifted) and usual > _SIZE_NOISE * density:
        place = max(odd, key=lambda place: abs(gaps[place] - usual))
        if control and gaps[place] - usual > _CONTROL_GAP * context.text_height:
            return
        if _content_explains_gaps(context, run, spaces, axis):
            return
        first, second = run[place : place + 2]
        boxes = [box_without_shadow(context.pixels, panel, density) for panel in run]
        gaps = [_size(_between(one, other, axis), axis) for one, other in pairwise(boxes)]
        yield LayoutIssue(
            "uneven_spacing",
            f"The gap between the {first.name} and the {second.name} is {gaps[place]} px. "
            f"The gaps of its {_WAYS[axis][0]} are {', '.join(map(str, gaps))} px.",
            union([first.box, second.box]),
        )


def _content_explains_gaps(context: LayoutContext, run: Sequence[NamedPanel], spaces: Sequence[Box], axis: int) -> bool:
    """Fields may each have a label between them. Anything else that stands there explains the gap."""
    things = [line.box for line in context.lines] + [element.box for element in context.elements]
    held = [sum(share_inside(box, space) > 0.5 for box in things) for space in spaces]
    is_form = axis == DOWN and all(one.control and one.control.type in FIELDS for one in run)
    return len(set(held)) > 1 or (held[0] > 0 and not is_form)


def _between(one: Box, other: Box, axis: int) -> Box:
    return (one[2], one[1], other[0], one[3]) if axis == ACROSS else (one[0], one[3], one[2], other[1])
