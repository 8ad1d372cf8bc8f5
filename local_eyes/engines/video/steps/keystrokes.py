"""Typing: small changes that follow each other along a line, and leave a field with another value."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from local_eyes.engines.imaging.geometry import Box, centre, grow, height, share_inside, union, width
from local_eyes.engines.page.model import Element, Page
from local_eyes.engines.video import wording
from local_eyes.engines.video.events import TYPING_PAUSE_SECONDS
from local_eyes.engines.video.steps.activity import MAX_CONTROL_HEIGHT, Activity, Moment
from local_eyes.engines.video.steps.model import Action
from local_eyes.engines.video.steps.points import contains, same_row
from local_eyes.engines.video.steps.screens import Screens, name_of

# One keystroke lies within this many pixels of the one before.
MAX_ADVANCE = 60
# Pixels that change at once when text is pasted, or a busy program catches up.
MAX_WIDTH = 240
# Outside a field, as in an editor or a terminal, it takes this many keystrokes, each further along, to be typing.
MIN_FREE_KEYSTROKES = 3
# A single change is typing only where a caret blinks, or the pointer rested, within this many seconds.
FOCUS_SECONDS = 3.0
# Pixels by which a field is taller than its text. A focus ring or a hover effect is as tall as the field.
MIN_PADDING = 2
# Seconds after the pointer has moved in which a change under it is a hover effect.
HOVER_SECONDS = 0.3


@dataclass
class Burst:
    times: list[float] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)

    @property
    def advances(self) -> int:
        return sum(box[2] > max(b[2] for b in self.boxes[:n]) + 1 for n, box in enumerate(self.boxes) if n)


def find_typing(activity: Activity, screens: Screens) -> Iterator[tuple[Action, Burst]]:
    for burst in _bursts(activity):
        box = union(burst.boxes)
        if not burst.advances and not _has_focus(activity, burst.times[0], box):
            continue
        if activity.is_animated(box, burst.times[0]):
            continue
        after = screens.after(burst.times[-1], box, by_keyboard=True)
        filled = _field_at(after.page, box)
        if not filled and burst.advances < MIN_FREE_KEYSTROKES - 1:
            continue
        before = screens.before(burst.times[0], centre(box))
        if filled and height(box) <= height(filled.box) - MIN_PADDING:
            was = _field_at(before.page, box)
            is_masked = "masked" in filled.state
            value = None if is_masked else filled.value or after.text_in(box)
            is_new = bool(burst.advances) or (was is not None and value != (was.value or before.text_in(box)))
            if (
                is_new
                and (value or is_masked)
                and (burst.advances or _has_focus(activity, burst.times[0], filled.box, 0))
            ):
                yield (
                    Action(burst.times[0], "type", (was and name_of(was)) or name_of(filled), value, filled.box),
                    burst,
                )
        if filled:
            continue
        old, new = ([line for line in screen.page.lines if _shares_line(line.box, box)] for screen in (before, after))
        text = " ".join(line.text for line in new)
        was_text = " ".join(line.text for line in old)
        # Typing may also take the place of a hint that was as long.
        has_grown = len(text) >= len(was_text) + MIN_FREE_KEYSTROKES or burst.advances > MIN_FREE_KEYSTROKES
        if has_grown and text and text != was_text and not wording.is_tick(was_text, text):
            yield Action(burst.times[0], "type", None, text.removeprefix(was_text).strip(), box), burst


def _bursts(activity: Activity) -> list[Burst]:
    bursts: list[Burst] = []
    going: list[Burst] = []
    moved_at = -HOVER_SECONDS
    for moment in activity.moments:
        # A hand on the mouse ends a burst, so what buttons write into a calculator's display is none.
        if moment.has_moved:
            moved_at, going = moment.time, []
        going = [burst for burst in going if moment.time - burst.times[-1] <= TYPING_PAUSE_SECONDS]
        for box in [] if moment.scroll else moment.changes:
            if not _may_be_keystroke(box, moment) or (
                moment.time - moved_at < HOVER_SECONDS and _is_under(box, moment)
            ):
                continue
            burst = next((b for b in going if _shares_line(box, b.boxes[-1], MAX_ADVANCE)), None)
            if burst is None:
                bursts.append(burst := Burst())
                going.append(burst)
            if burst.times and burst.times[-1] == moment.time:
                burst.boxes[-1] = union([burst.boxes[-1], box])
            else:
                burst.times.append(moment.time)
                burst.boxes.append(box)
    return bursts


def _may_be_keystroke(box: Box, moment: Moment) -> bool:
    """Not while a button goes down, or a menu or a dialog comes or goes."""
    return width(box) <= MAX_WIDTH and not any(
        (height(other) > MAX_CONTROL_HEIGHT and share_inside(box, other) > 0)
        or (_is_under(other, moment) and not same_row(other, box))
        for other in moment.changes
    )


def _is_under(box: Box, moment: Moment) -> bool:
    return moment.point is not None and contains(grow(box, 2), moment.point)


def _has_focus(activity: Activity, time: float, box: Box, slack: int = 8) -> bool:
    near = activity.between(time - FOCUS_SECONDS, time + FOCUS_SECONDS)
    if any(_shares_line(caret, box, MAX_ADVANCE) for moment in near for caret in moment.carets):
        return True
    return any(
        m.point and not m.has_moved and m.time <= time and box[1] - slack <= m.point[1] <= box[3] + slack for m in near
    )


def _shares_line(a: Box, b: Box, gap: int = 0) -> bool:
    return same_row(a, b) and a[0] - gap < b[2] and b[0] - gap < a[2]


def _field_at(page: Page, box: Box) -> Element | None:
    return next((e for e in page.elements if e.type == "input" and contains(e.box, centre(box))), None)
