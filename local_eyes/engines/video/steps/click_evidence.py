"""Evidence of a click: how the screen responds where the pointer rests, beyond what hovering there does."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from local_eyes.engines.imaging.geometry import (
    Box,
    Position,
    area,
    contains,
    distance_to,
    grow,
    height,
    intersection,
    share_inside,
    union,
    width,
)
from local_eyes.engines.video.steps.activity import MAX_CONTROL_HEIGHT, ActivityLog, Dwell, Observation, dwarfs

# A hover effect can begin this many seconds before the pointer is at rest.
APPROACH_SECONDS = 0.25
# It begins within this many seconds of the pointer's last move, and fades with no longer gap than this.
HOVER_SECONDS, FADE_GAP_SECONDS = 0.22, 0.15
# What the pointer passed over in this many seconds before it came to rest is losing its hover effect.
TRAIL_SECONDS = 0.6
# A tooltip goes within this many seconds of the pointer's leaving, and lies within this many pixels of it.
TOOLTIP_SECONDS, TOOLTIP_PIXELS = 0.6, 48
# A tooltip of one line, or a status bar, is no taller than this many pixels.
MAX_LINE_HEIGHT = 32
# Longer tooltips wrap; a banner is wider.
MAX_TOOLTIP_WIDTH = 400
# A small change elsewhere is tied to a pointer that came to rest at most this many seconds before.
RESPONSE_SECONDS = 2.5
# A page or a dialog may come this many seconds after a quick hand has moved on.
LATE_SECONDS = 0.4
# Changes closer together than this are one response to a click.
GAP_SECONDS = 0.5
# A clock changes in this many different seconds, within this many before and after any of its changes.
MIN_RECURRENCES, RECURRENCE_SECONDS = 4, 3.3
# Pixels from one of its digits to the next.
DIGIT_GAP = 8
# A change is undone by one that covers this share of it.
SAME_SHARE = 0.85
# A caret blinks at least this often, in seconds.
BLINK_SECONDS = 1.2
# A checkbox is no larger than this many pixels a side.
MAX_TOGGLE_SIDE = 48
# Pixels from a field's caret to the click that put it there, across and down.
CARET_REACH = (600, 12)


@dataclass
class ClickEvidence:
    time: float  # of the first change
    last: float  # and of the last
    point: Position
    highlight: Box | None = None  # what lit up under the pointer
    pressed: Box | None = None
    presses: int = 0  # changes of the control itself, once its hover effect is over
    effects: list[Box] = field(default_factory=list)  # lasting changes elsewhere
    has_new_caret: bool = False
    may_be_toggle: bool = False  # something as small as a checkbox changed in the pointer's row

    @property
    def is_click(self) -> bool:
        return bool(self.presses or self.effects)


def find_click_evidence(activity: ActivityLog, is_keystroke: Callable[[float, Box], bool]) -> Iterator[ClickEvidence]:
    """Also for a dwell with only a small change nearby, as a check mark may be lost in its hover effect."""
    dwells = activity.dwells()
    next_starts = [*(dwell.start for dwell in dwells[1:]), math.inf]
    for dwell, next_start in zip(dwells, next_starts, strict=False):
        first, *later = _DwellAnalysis(activity, dwell, next_start, is_keystroke).run()
        if first.is_click or first.has_new_caret or first.may_be_toggle:
            yield first
        # What follows a click is its result, unless the button is seen to go down and up again.
        yield from (evidence for evidence in later if evidence.presses > 1)


class _DwellAnalysis:
    """Sorts the changes during one dwell into hover effects, presses, effects elsewhere, and those of no account."""

    def __init__(
        self, activity: ActivityLog, dwell: Dwell, next_start: float, is_keystroke: Callable[[float, Box], bool]
    ) -> None:
        self.activity, self.dwell, self._next_start, self._is_keystroke = activity, dwell, next_start, is_keystroke
        self._first = ClickEvidence(dwell.start, dwell.start, dwell.point)
        self._found = [self._first]
        self._moved_at = self._scrolled_at = self._hover_changed_at = -math.inf
        # The hand has gone to the wheel or the keyboard, which explains what changes elsewhere.
        self._has_other_input = False

    def run(self) -> list[ClickEvidence]:
        end = min(self.dwell.end + LATE_SECONDS, self._next_start - 1e-3)
        for observation in self.activity.between(self.dwell.start - APPROACH_SECONDS, end):
            time = observation.time
            changes = [box for box in observation.changes if not self._is_keystroke(time, box)]
            is_typing = len(changes) < len(observation.changes)
            if observation.has_moved or time <= self.dwell.start:
                self._moved_at = time
            if observation.scroll:
                self._scrolled_at = time
            if time > self.dwell.start and (observation.scroll or is_typing):
                self._has_other_input = True
            # Small changes beside a keystroke are its results: a counter, a total, a message that goes.
            is_typing_result = is_typing and all(height(box) <= MAX_CONTROL_HEIGHT for box in changes)
            if time - self._scrolled_at >= GAP_SECONDS and not is_typing_result:
                self._classify(observation, changes)
        return self._found

    def _classify(self, observation: Observation, changes: list[Box]) -> None:
        time, dwell, first = observation.time, self.dwell, self._first
        # A highlight that passes from one row to the next changes both.
        max_height = MAX_CONTROL_HEIGHT * (2 if time - self._moved_at < HOVER_SECONDS else 1)
        under = [box for box in changes if self._is_under(box) and height(box) <= max_height]
        pressed = union(under) if under and self._is_press(union(under), time) else None
        if under and not pressed and time <= dwell.end:
            self._hover_changed_at, first.highlight = time, first.highlight or union(under)
        if dwell.start <= time <= dwell.end and any(self._may_be_toggle(box, time) for box in changes):
            first.may_be_toggle = True
            if not (first.is_click or first.has_new_caret):
                first.time = first.last = time
        elsewhere = [] if self._has_other_input else [box for box in changes if box not in under]
        effects = [box for box in elsewhere if self._is_effect(box, observation)]
        if pressed or effects:
            self._add(time, pressed, effects)
        elif dwell.start < time <= dwell.end and not first.has_new_caret and self._has_new_caret(observation):
            first.has_new_caret = True
            first.time = first.time if first.is_click else time

    def _add(self, time: float, pressed: Box | None, effects: list[Box]) -> None:
        evidence = self._found[-1]
        if not evidence.is_click:
            evidence.time = time
        elif time - evidence.last > GAP_SECONDS:
            self._found.append(evidence := ClickEvidence(time, time, self.dwell.point))
        evidence.last, evidence.pressed = time, evidence.pressed or pressed
        evidence.presses += pressed is not None
        evidence.effects += effects

    def _is_press(self, box: Box, time: float) -> bool:
        """Whether a change under the pointer comes after its hover effect is over."""
        still_seconds = time - self._moved_at
        if time > self.dwell.end or still_seconds < HOVER_SECONDS or time - self._hover_changed_at <= FADE_GAP_SECONDS:
            return False
        # A busy program, or a slow fade, shows its hover effect late.
        may_be_late_hover = not self._first.highlight and still_seconds < GAP_SECONDS
        return not (may_be_late_hover and self._changes_again(box, self.dwell.end, self._left_by))

    def _may_be_toggle(self, box: Box, time: float) -> bool:
        is_in_place = (
            max(width(box), height(box)) <= MAX_TOGGLE_SIDE and box[1] - 4 <= self.dwell.point[1] <= box[3] + 4
        )
        return is_in_place and not self.activity.is_animated(box, time)

    def _is_under(self, box: Box) -> bool:
        return contains(grow(box, 4), self.dwell.point)

    def _is_effect(self, box: Box, observation: Observation) -> bool:
        dwell, time = self.dwell, observation.time
        is_large = height(box) > MAX_CONTROL_HEIGHT
        is_timely = dwell.start < time <= min(dwell.end, dwell.start + RESPONSE_SECONDS)
        if time <= dwell.start or not (is_timely or is_large):
            return False
        if time < dwell.start + TRAIL_SECONDS:
            trail = self.activity.between(time - 2 * TRAIL_SECONDS, dwell.start)
            if not is_large and any(o.point and distance_to(box, o.point) <= TOOLTIP_PIXELS / 2 for o in trail):
                return False
        if time > dwell.end and observation.point and contains(box, observation.point) and not self._is_under(box):
            return False
        return not (self._is_tooltip(box, time) or self._is_periodic(box, time) or self.activity.is_animated(box, time))

    def _is_tooltip(self, box: Box, time: float) -> bool:
        """Whether it comes and goes with the pointer, as a tooltip or a link's address in the status bar does."""
        is_near = height(box) <= MAX_CONTROL_HEIGHT and distance_to(box, self.dwell.point) <= TOOLTIP_PIXELS
        is_line = height(box) <= MAX_LINE_HEIGHT
        # These may go only as the next ones come, so their going is not seen by itself.
        is_below_pointer = is_near and box[1] > self.dwell.point[1] and width(box) > MAX_TOGGLE_SIDE
        if is_line and (is_below_pointer or box[1] >= self.activity.frame_height - MAX_LINE_HEIGHT):
            return True
        if self.dwell.end == self.activity.observations[-1].time:
            return is_near and width(box) <= MAX_TOOLTIP_WIDTH
        if time > self.dwell.end:
            return self._changes_again(box, self.dwell.start - HOVER_SECONDS, self.dwell.end)
        return self._changes_again(box, time + FADE_GAP_SECONDS if is_near else self.dwell.end, self._left_by)

    @property
    def _left_by(self) -> float:
        """When the hover effects are gone, and the next click has not yet come."""
        return min(self.dwell.end + TOOLTIP_SECONDS, self._next_start + HOVER_SECONDS)

    def _changes_again(self, box: Box, start: float, end: float) -> bool:
        others = (other for observation in self.activity.between(start + 1e-3, end) for other in observation.changes)
        return any(share_inside(box, other) > SAME_SHARE and area(other) < 8 * area(box) + 2000 for other in others)

    def _is_periodic(self, box: Box, time: float) -> bool:
        """Whether that place keeps changing by itself, as a clock, a spinner or a video does."""

        def is_repeat(other: Box) -> bool:
            is_near = area(intersection(grow(box, DIGIT_GAP), other)) > 0
            return is_near and area(other) < 4 * area(box) and not dwarfs(box, other)

        nearby = self.activity.between(time - RECURRENCE_SECONDS, time + RECURRENCE_SECONDS)
        times = [observation.time for observation in nearby if any(map(is_repeat, observation.changes))]
        is_going_on = sum(self.dwell.start - GAP_SECONDS <= other <= self.dwell.start for other in times) > 2
        is_small = height(box) <= MAX_CONTROL_HEIGHT
        return is_going_on or (is_small and len({int(other) for other in times}) >= MIN_RECURRENCES)

    def _has_new_caret(self, observation: Observation) -> bool:
        x, y = self.dwell.point
        across, down = CARET_REACH

        def is_near(caret: Box) -> bool:
            return abs(caret[0] - x) <= across and caret[1] - down <= y <= caret[3] + down

        earlier = self.activity.between(self.dwell.start - BLINK_SECONDS, self.dwell.start)
        return any(map(is_near, observation.carets)) and not any(is_near(c) for o in earlier for c in o.carets)
