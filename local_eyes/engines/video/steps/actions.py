"""All that the person did, in order."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from local_eyes.engines.imaging.geometry import Box, same_place, union
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.video.steps.activity import Activity
from local_eyes.engines.video.steps.clicks import find_clicks
from local_eyes.engines.video.steps.keystrokes import find_typing
from local_eyes.engines.video.steps.model import Action
from local_eyes.engines.video.steps.reactions import find_reactions
from local_eyes.engines.video.steps.screens import Screens

# Scrolling one way is one step until it pauses for this many seconds.
SCROLL_PAUSE_SECONDS = 1.0
# A pane's text may lie this many pixels from a pointer that is in the pane.
PANE_MARGIN = 100


def find_actions(activity: Activity, frame_at: Callable[[float], Pixels]) -> list[Action]:
    """In order of time."""
    screens = Screens(activity, frame_at)
    typing = list(find_typing(activity, screens))
    keystrokes = {time: box for _, burst in typing for time, box in zip(burst.times, burst.boxes, strict=True)}

    def is_keystroke(time: float, box: Box) -> bool:
        return time in keystrokes and same_place(box, keystrokes[time])

    clicks = list(find_clicks(find_reactions(activity, is_keystroke), screens))
    actions = [*clicks, *(action for action, _ in typing)]
    actions += _scrolls(activity, [action.time for action in clicks])
    return _with_typing_joined(sorted(actions, key=lambda action: action.time))


def _scrolls(activity: Activity, click_times: list[float]) -> Iterator[Action]:
    """A pane that moves away from the pointer, or at a click, scrolls by itself."""
    current: Action | None = None
    last = 0.0
    for moment in activity.moments:
        if not (scroll := moment.scroll):
            continue
        direction = "down" if scroll.distance < 0 else "up"
        if current and current.value == direction and moment.time - last <= SCROLL_PAUSE_SECONDS:
            current, last = replace(current, box=union([current.box, scroll.pane])), moment.time
            continue
        left, top, _, bottom = scroll.pane
        x, y = moment.point or (-PANE_MARGIN, -PANE_MARGIN)
        is_pointed_at = x > left - PANE_MARGIN and top - PANE_MARGIN < y < bottom + PANE_MARGIN
        if is_pointed_at and not any(0 <= moment.time - time < SCROLL_PAUSE_SECONDS / 2 for time in click_times):
            yield from filter(None, [current])
            current, last = Action(moment.time, "scroll", None, direction, scroll.pane), moment.time
    yield from filter(None, [current])


def _with_typing_joined(actions: list[Action]) -> list[Action]:
    """Typing that goes on in one field after a pause is one step, with the field's last value."""
    joined: list[Action] = []
    for action in actions:
        last = joined[-1] if joined else None
        is_same_field = last and same_place(last.box, action.box) and (last.target or last.box == action.box)
        if last and is_same_field and last.kind == action.kind == "type":
            joined[-1] = replace(last, value=action.value)
        else:
            joined.append(action)
    return joined
