"""Evidence of a click: how the screen reacts where the pointer rests, beyond what hovering there does."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, share_inside, union, width
from local_eyes.engines.video.steps.activity import MAX_CONTROL_HEIGHT, Activity, Dwell, Moment
from local_eyes.engines.video.steps.points import Point, contains, distance_to

# A hover effect begins within this many seconds of the pointer's last move, and fades with no longer gap than this.
HOVER_SECONDS, FADE_GAP_SECONDS = 0.22, 0.15
# What the pointer passed over in this many seconds before it came to rest is losing its hover effect.
TRAIL_SECONDS = 0.6
# A tooltip or a hint goes within this many seconds of the pointer's leaving, and lies within this many pixels of it.
HINT_SECONDS, HINT_PIXELS = 0.6, 48
# A small change elsewhere is tied to a pointer that came to rest at most this many seconds before.
REACTION_SECONDS = 2.5
# A page or a dialog may come this many seconds after a quick hand has moved on.
LATE_SECONDS = 0.4
# Changes closer together than this are one reaction.
GAP_SECONDS = 0.5
# A clock changes in this many different seconds, within this many before and after any of its changes.
MIN_RECURRENCES, RECURRENCE_SECONDS = 4, 3.3
# A change is undone by one that covers this share of it.
SAME_SHARE = 0.85
# A caret blinks at least this often, in seconds.
BLINK_SECONDS = 1.2
# A tick box is no larger than this many pixels a side.
MAX_TICK_SIDE = 48
# Pixels from a field's caret to the click that put it there, across and down.
CARET_REACH = (600, 12)


@dataclass
class Reaction:
    time: float
    last: float
    point: Point
    highlight: Box | None = None  # what lit up under the pointer
    pressed: Box | None = None
    presses: int = 0  # changes of the control itself, once its hover effect is over
    effects: list[Box] = field(default_factory=list)  # lasting changes elsewhere
    has_new_caret: bool = False
    may_be_tick: bool = False  # something as small as a tick box changed in the pointer's row

    @property
    def is_click(self) -> bool:
        return bool(self.presses or self.effects)


def find_reactions(activity: Activity, is_explained: Callable[[float, Box], bool]) -> Iterator[Reaction]:
    """One at least for each dwell under which anything changed, as a tick may be lost in its hover effect."""
    dwells = activity.dwells()
    for index, dwell in enumerate(dwells):
        following = dwells[index + 1].start if index + 1 < len(dwells) else math.inf
        first, *later = _DwellReader(activity, dwell, following, is_explained).reactions()
        if first.is_click or first.has_new_caret or first.may_be_tick:
            yield first
        # What follows a click is its result, unless the button is seen to go down and up again.
        yield from (reaction for reaction in later if reaction.presses > 1)


@dataclass
class _DwellReader:
    activity: Activity
    dwell: Dwell
    following: float  # when the next dwell starts
    is_explained: Callable[[float, Box], bool]

    def reactions(self) -> list[Reaction]:
        dwell = self.dwell
        found = [Reaction(dwell.start, dwell.start, dwell.point)]
        moved_at = scrolled_at = lit_at = -math.inf
        is_parked = False  # the hand has gone to the wheel or the keyboard, which explains what changes elsewhere
        for moment in self.activity.between(dwell.start - 0.25, min(dwell.end + LATE_SECONDS, self.following - 1e-3)):
            time = moment.time
            moved_at = time if moment.has_moved or time <= dwell.start else moved_at
            scrolled_at = time if moment.scroll else scrolled_at
            changes = [box for box in moment.changes if not self.is_explained(time, box)]
            is_parked |= time > dwell.start and (bool(moment.scroll) or len(changes) < len(moment.changes))
            if time - scrolled_at < GAP_SECONDS or (len(changes) < len(moment.changes) and self._is_small(changes)):
                continue
            under = [box for box in changes if self._is_under(box) and height(box) <= MAX_CONTROL_HEIGHT]
            is_resting = time - moved_at >= HOVER_SECONDS and time <= dwell.end
            is_press = bool(under) and is_resting and time - lit_at > FADE_GAP_SECONDS
            # A busy program, or a slow fade, shows its hover effect late.
            if is_press and not found[0].highlight and time - moved_at < GAP_SECONDS:
                is_press = not self._changes_again(union(under), dwell.end, self._left_by)
            found[0].may_be_tick |= dwell.start <= time <= dwell.end and any(
                self._may_be_tick(box, time) for box in changes
            )
            if under and not is_press and time <= dwell.end:
                lit_at, found[0].highlight = time, found[0].highlight or union(under)
            effects = [box for box in changes if not is_parked and box not in under and self._is_effect(box, moment)]
            if is_press or effects:
                if not found[-1].is_click:
                    found[-1].time = time
                elif time - found[-1].last > GAP_SECONDS:
                    found.append(Reaction(time, time, dwell.point))
                found[-1].last, found[-1].presses = time, found[-1].presses + is_press
                found[-1].effects += effects
                found[-1].pressed = found[-1].pressed or (union(under) if is_press else None)
            elif dwell.start < time <= dwell.end and not found[0].has_new_caret and self._has_new_caret(moment):
                found[0].has_new_caret = True
                found[0].time = found[0].time if found[0].is_click else time
        return found

    @staticmethod
    def _is_small(changes: list[Box]) -> bool:
        """Beside a keystroke, these are its results: a counter, a total, a message that goes."""
        return all(height(box) <= MAX_CONTROL_HEIGHT for box in changes)

    def _may_be_tick(self, box: Box, time: float) -> bool:
        is_in_place = max(width(box), height(box)) <= MAX_TICK_SIDE and box[1] - 4 <= self.dwell.point[1] <= box[3] + 4
        return is_in_place and not self.activity.is_animated(box, time)

    def _is_under(self, box: Box) -> bool:
        return contains(grow(box, 4), self.dwell.point)

    def _is_effect(self, box: Box, moment: Moment) -> bool:
        dwell, time = self.dwell, moment.time
        is_large = height(box) > MAX_CONTROL_HEIGHT
        is_timely = dwell.start < time <= min(dwell.end, dwell.start + REACTION_SECONDS)
        if time <= dwell.start or not (is_timely or is_large):
            return False
        if time < dwell.start + TRAIL_SECONDS:
            trail = self.activity.between(time - 2 * TRAIL_SECONDS, dwell.start)
            if not is_large and any(m.point and distance_to(box, m.point) <= HINT_PIXELS / 2 for m in trail):
                return False
        if time > dwell.end and moment.point and contains(box, moment.point) and not self._is_under(box):
            return False
        return not (self._is_hint(box, time) or self._recurs(box, time) or self.activity.is_animated(box, time))

    def _is_hint(self, box: Box, time: float) -> bool:
        """Whether it comes and goes with the pointer, as a tooltip or a link's address in the status bar does."""
        is_near = height(box) <= MAX_CONTROL_HEIGHT and distance_to(box, self.dwell.point) <= HINT_PIXELS
        if self.dwell.end == self.activity.moments[-1].time:
            return is_near
        if time > self.dwell.end:
            return self._changes_again(box, self.dwell.start - HOVER_SECONDS, self.dwell.end)
        return self._changes_again(box, time + FADE_GAP_SECONDS if is_near else self.dwell.end, self._left_by)

    @property
    def _left_by(self) -> float:
        """When the hover effects are gone, and the next click has not yet come."""
        return min(self.dwell.end + HINT_SECONDS, self.following + HOVER_SECONDS)

    def _changes_again(self, box: Box, start: float, end: float) -> bool:
        others = (other for moment in self.activity.between(start + 1e-3, end) for other in moment.changes)
        return any(share_inside(box, other) > SAME_SHARE and area(other) < 8 * area(box) + 2000 for other in others)

    def _recurs(self, box: Box, time: float) -> bool:
        """Whether that place keeps changing by itself, as a clock, a spinner or a video does."""
        times = [
            moment.time
            for moment in self.activity.between(time - RECURRENCE_SECONDS, time + RECURRENCE_SECONDS)
            if any(area(intersection(grow(box, 4), other)) and area(other) < 4 * area(box) for other in moment.changes)
        ]
        is_going_on = sum(self.dwell.start - GAP_SECONDS <= other <= self.dwell.start for other in times) > 2
        is_small = height(box) <= MAX_CONTROL_HEIGHT
        return is_going_on or (is_small and len({int(other) for other in times}) >= MIN_RECURRENCES)

    def _has_new_caret(self, moment: Moment) -> bool:
        x, y = self.dwell.point
        across, down = CARET_REACH

        def is_near(caret: Box) -> bool:
            return abs(caret[0] - x) <= across and caret[1] - down <= y <= caret[3] + down

        earlier = self.activity.between(self.dwell.start - BLINK_SECONDS, self.dwell.start)
        return any(map(is_near, moment.carets)) and not any(is_near(c) for m in earlier for c in m.carets)
