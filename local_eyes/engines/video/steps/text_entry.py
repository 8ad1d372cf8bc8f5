"""Typing: small changes that follow each other along a line, and leave a field with another value."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from local_eyes.engines.imaging.geometry import (
    Box,
    centre,
    contains,
    grow,
    height,
    share_inside,
    union,
    width,
)
from local_eyes.engines.imaging.neighbours import same_row
from local_eyes.engines.page.model import Element, Page
from local_eyes.engines.video.steps.activity import MAX_CONTROL_HEIGHT, ActivityLog, Observation
from local_eyes.engines.video.steps.hit_testing import name_of
from local_eyes.engines.video.steps.model import Action
from local_eyes.engines.video.steps.parsing import FrameParser, ParsedFrame
from local_eyes.engines.video.text import strings
from local_eyes.engines.video.text.events import TYPING_PAUSE_SECONDS

# One keystroke lies within this many pixels of the one before.
MAX_ADVANCE = 60
# Pixels that change at once when text is pasted, or a busy program catches up.
MAX_WIDTH = 240
# Outside a field, as in an editor or a terminal, it takes this many keystrokes, each further along, to be typing.
MIN_KEYSTROKES_OUTSIDE_FIELD = 3
# A single change is typing only where a caret blinks, or the pointer rested, within this many seconds.
FOCUS_SECONDS = 3.0
# Pixels above or below a line of text at which a pointer is still in its row.
ROW_SLACK = 8
# Pixels by which a field is taller than its text. A focus ring or a hover effect is as tall as the field.
MIN_PADDING = 2
# Pixels from a focus ring's outer edge to the text, on every side.
MIN_RING_GAP = 4
# Seconds after the pointer has moved in which a change under it is a hover effect.
HOVER_SECONDS = 0.3


@dataclass
class Burst:
    """Changes that may be a run of keystrokes."""

    times: list[float] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)

    @property
    def advances(self) -> int:
        """How many reached further right than all before. The first may have wiped a long placeholder."""
        ends = (accumulate((box[2] for box in boxes), max) for boxes in (self.boxes, self.boxes[1:]))
        return max(sum(after > before + 1 for before, after in pairwise(furthest)) for furthest in ends)


def find_typing(activity: ActivityLog, parser: FrameParser) -> Iterator[tuple[Action, Burst]]:
    for burst in _bursts(activity):
        start, box = burst.times[0], union(burst.boxes)
        if not (burst.advances or _has_focus(activity, start, box, ROW_SLACK)) or activity.is_animated(box, start):
            continue
        after = parser.after(burst.times[-1], box, by_keyboard=True)
        if filled := _field_at(after.page, box):
            action = _typing_in_field(burst, filled, after, activity, parser)
        else:
            action = _typing_outside_field(burst, after, parser)
        if action:
            yield action, burst


def _typing_in_field(
    burst: Burst, filled: Element, after: ParsedFrame, activity: ActivityLog, parser: FrameParser
) -> Action | None:
    start, box = burst.times[0], union(burst.boxes)
    if height(box) > height(filled.box) - MIN_PADDING:
        return None
    is_masked = "masked" in filled.state
    value = None if is_masked else filled.value or after.text_in(box)
    if not (value or is_masked) or not (burst.advances or _has_focus(activity, start, filled.box, 0)):
        return None
    before = parser.before(start, centre(box))
    was = _field_at(before.page, box)
    if not burst.advances and (was is None or value == (was.value or before.text_in(box))):
        return None
    return Action(start, "type", (was and name_of(was)) or name_of(filled), value, filled.box)


def _typing_outside_field(burst: Burst, after: ParsedFrame, parser: FrameParser) -> Action | None:
    if burst.advances < MIN_KEYSTROKES_OUTSIDE_FIELD - 1:
        return None
    start, box = burst.times[0], union(burst.boxes)
    old, new = (
        " ".join(line.text for line in frame.page.lines if _shares_line(line.box, box))
        for frame in (parser.before(start, centre(box)), after)
    )
    # Typing may also take the place of a placeholder that was as long.
    has_grown = len(new) >= len(old) + MIN_KEYSTROKES_OUTSIDE_FIELD or burst.advances > MIN_KEYSTROKES_OUTSIDE_FIELD
    if not has_grown or new in ("", old) or strings.is_counter_step(old, new):
        return None
    return Action(start, "type", None, new.removeprefix(old).strip(), box)


def _bursts(activity: ActivityLog) -> list[Burst]:
    bursts: list[Burst] = []
    open_bursts: list[Burst] = []
    moved_at = -HOVER_SECONDS
    for observation in activity.observations:
        # A hand on the mouse ends a burst, so what buttons write into a calculator's display is none.
        if observation.has_moved:
            moved_at, open_bursts = observation.time, []
        open_bursts = [burst for burst in open_bursts if observation.time - burst.times[-1] <= TYPING_PAUSE_SECONDS]
        is_hovering = observation.time - moved_at < HOVER_SECONDS
        for box in [] if observation.scroll else observation.changes:
            if not _may_be_keystroke(box, observation) or (is_hovering and _is_under(box, observation)):
                continue
            burst = next((b for b in open_bursts if _may_follow(box, b.boxes[-1])), None)
            if burst is None:
                bursts.append(burst := Burst())
                open_bursts.append(burst)
            if burst.times and burst.times[-1] == observation.time:
                burst.boxes[-1] = union([burst.boxes[-1], box])
            else:
                burst.times.append(observation.time)
                burst.boxes.append(box)
    return bursts


def _may_follow(box: Box, last: Box) -> bool:
    """The focus ring of a narrow field is no first keystroke, though the letters lie in its line."""
    is_inside_ring = width(last) > MAX_ADVANCE and share_inside(grow(box, MIN_RING_GAP), last) == 1
    return _shares_line(box, last, MAX_ADVANCE) and not is_inside_ring


def _may_be_keystroke(box: Box, observation: Observation) -> bool:
    """Not while a button goes down, or a menu or a dialog comes or goes."""
    return width(box) <= MAX_WIDTH and not any(
        (height(other) > MAX_CONTROL_HEIGHT and share_inside(box, other) > 0)
        or (_is_under(other, observation) and not same_row(other, box))
        for other in observation.changes
    )


def _is_under(box: Box, observation: Observation) -> bool:
    return observation.point is not None and contains(grow(box, 2), observation.point)


def _has_focus(activity: ActivityLog, time: float, box: Box, slack: int) -> bool:
    """Whether a caret blinks in that line, or the pointer was at rest in its row."""
    near = activity.between(time - FOCUS_SECONDS, time + FOCUS_SECONDS)
    if any(_shares_line(caret, box, MAX_ADVANCE) for observation in near for caret in observation.carets):
        return True
    return any(
        o.point and not o.has_moved and o.time <= time and box[1] - slack <= o.point[1] <= box[3] + slack for o in near
    )


def _shares_line(a: Box, b: Box, gap: int = 0) -> bool:
    return same_row(a, b) and a[0] - gap < b[2] and b[0] - gap < a[2]


def _field_at(page: Page, box: Box) -> Element | None:
    return next((e for e in page.elements if e.type == "input" and contains(e.box, centre(box))), None)
