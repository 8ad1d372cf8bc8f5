"""Elements that move together are one change, and none at all when another change pushed them."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot

from local_eyes.engines.checks.compare.matching import Matching
from local_eyes.engines.checks.compare.model import Change, Pair, Shift
from local_eyes.engines.checks.naming import name
from local_eyes.engines.imaging.geometry import Box, area, centre, height, shift, union, width

# Layout is rounded to whole pixels, so things that moved together may differ by one.
ROUNDING = 1
# In text heights: the padding and margins that come and go with an element.
_SPACING = 6
# In text heights: on a centred page, a lone element this far above a change still moves with it.
_REACH_UP = 12


def with_moves(changes: Sequence[Change], matching: Matching) -> list[Change]:
    """`changes`, each saying what it pushed, and a `moved` change for every group that nothing pushed."""
    listed, unit = list(changes), matching.forward.target.text_height
    for by, group in _groups(matching.pairs):
        first = max(group, key=lambda pair: bool(pair.after.label)).after
        who = f"the {name(first)}" + (f" and {len(group) - 1} more" if len(group) > 1 else "")
        cause = _cause(changes, group, by, unit)
        if cause is None:
            before, after = union(pair.before.box for pair in group), union(pair.after.box for pair in group)
            description = f"T{who[1:]} moved {_direction(by)}.{_gap(group, by, matching)}"
            pixels = sum(min(area(pair.after.box), hypot(*by) * width(pair.after.box)) for pair in group)
            listed.append(Change("moved", first.label or first.type, before, after, after, description, pixels))
        else:
            description = f"{listed[cause].description} With it, {who} moved {_direction(by)}."
            listed[cause] = replace(listed[cause], description=description)
    return listed


def _gap(group: Sequence[Pair], by: Shift, matching: Matching) -> str:
    """The space to the nearest thing before the group that did not move with it, in both shots."""
    axis = int(abs(by[1]) >= abs(by[0]))
    cross = 1 - axis
    first = min(group, key=lambda pair: pair.after.box[axis])

    def gaps(other: Pair) -> tuple[int, int]:
        return first.before.box[axis] - other.before.box[axis + 2], first.after.box[axis] - other.after.box[axis + 2]

    in_line = [
        other
        for other in matching.pairs
        if other.after.box[cross] < first.after.box[cross + 2]
        and first.after.box[cross] < other.after.box[cross + 2]
        and min(gaps(other)) >= 0
    ]
    other = min(in_line, key=gaps, default=None)
    if other is None or abs(gaps(other)[0] - gaps(other)[1]) <= ROUNDING:
        return ""
    was, now = gaps(other)
    return f" The gap from the {name(other.after)} to the {name(first.after)} went from {was} to {now} px."


def has_moved(by: Shift) -> bool:
    return max(map(abs, by)) > ROUNDING


def _groups(pairs: Sequence[Pair]) -> list[tuple[Shift, list[Pair]]]:
    groups: dict[Shift, list[Pair]] = {}
    # Shifts that were proved by pixels come first, and so found the groups.
    for pair in sorted(pairs, key=lambda pair: (not pair.same_shape, pair.after.box[1], pair.after.box[0])):
        slack = ROUNDING if pair.same_shape or shift(pair.before.box, *pair.shift) == pair.after.box else 3 * ROUNDING
        dx, dy = pair.shift
        if max(abs(dx), abs(dy)) > slack:
            near = (by for by in groups if abs(by[0] - dx) <= slack and abs(by[1] - dy) <= slack)
            groups.setdefault(next(near, pair.shift), []).append(pair)
    return list(groups.items())


def _cause(changes: Sequence[Change], group: list[Pair], by: Shift, unit: int) -> int | None:
    """The index of the change that made or took the room by which the group moved."""
    upright = abs(by[0]) <= ROUNDING
    boxes = union(pair.before.box for pair in group), union(pair.after.box for pair in group)
    top = max(box[1] for box in boxes)
    causes: list[tuple[float, int, int]] = []
    for index, change in enumerate(changes):
        room = _room(change, upright)
        box = boxes[change.kind != "removed"]
        # What follows a change is pushed by it. What precedes it moves too, as a block, when the page is centred.
        if upright:
            reaches = centre(change.box)[1] < box[3] or len(group) > 1 or change.box[1] - box[3] < _REACH_UP * unit
        else:
            reaches = change.box[1] < box[3] and box[1] < change.box[3]
        if room and reaches:
            causes.append((abs(change.box[1] - box[1]) + abs(change.box[0] - box[0]) / 4, index, room))
    enough = sum(room + _SPACING * unit for *_, room in causes) >= abs(by[1] if upright else by[0])
    # A banner's padding is unknown, so any distance fits when all that is below it moves as one.
    follows = upright and any(changes[index].box[1] < top for _, index, _ in causes) and len(group) > 1
    return min(causes)[1] if causes and (enough or follows) else None


def _room(change: Change, upright: bool) -> int:
    """How many pixels the change made or freed along the direction of the move."""
    size = height if upright else width
    if change.kind in ("added", "removed") or (change.kind == "text" and not upright):
        return size(change.box)
    if change.kind == "resized" and isinstance(change.before, tuple):
        before: Box = change.before
        grown = abs(size(change.box) - size(before))
        return grown if grown > ROUNDING else 0
    return 0


def _direction(by: Shift) -> str:
    ways = ((by[0], "right", "left"), (by[1], "down", "up"))
    return " and ".join(f"{abs(far)} px {on if far > 0 else back}" for far, on, back in ways if abs(far) > ROUNDING)
