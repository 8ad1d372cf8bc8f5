"""All that the person did, in order."""

from collections.abc import Callable
from dataclasses import replace

from local_eyes.engines.imaging.geometry import Box, Position, grow, same_place, union
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.video.steps.activity import ActivityLog
from local_eyes.engines.video.steps.click_evidence import find_click_evidence
from local_eyes.engines.video.steps.clicks import find_clicks
from local_eyes.engines.video.steps.model import Action
from local_eyes.engines.video.steps.parsing import FrameParser
from local_eyes.engines.video.steps.text_entry import find_typing

# Scrolling one way is one step until it pauses for this many seconds.
SCROLL_PAUSE_SECONDS = 1.0
# A pane's text may lie this many pixels from a pointer that is in the pane.
PANE_MARGIN = 100


def find_actions(activity: ActivityLog, frame_at: Callable[[float], Pixels]) -> list[Action]:
    parser = FrameParser(activity, frame_at)
    typing = list(find_typing(activity, parser))
    keystrokes = {time: box for _, burst in typing for time, box in zip(burst.times, burst.boxes, strict=True)}

    def is_keystroke(time: float, box: Box) -> bool:
        return time in keystrokes and same_place(box, keystrokes[time])

    clicks = list(find_clicks(find_click_evidence(activity, is_keystroke), parser))
    actions = [*clicks, *(action for action, _ in typing)]
    actions += _scrolls(activity, [action.time for action in clicks])
    return _with_typing_joined(sorted(actions, key=lambda action: action.time))


def _scrolls(activity: ActivityLog, click_times: list[float]) -> list[Action]:
    """A pane that moves away from the pointer, or at a click, scrolls by itself."""
    actions: list[Action] = []
    last_time = 0.0
    for observation in activity.observations:
        time, scroll = observation.time, observation.scroll
        if not scroll:
            continue
        direction = "down" if scroll.distance < 0 else "up"
        follows_click = any(0 <= time - click < SCROLL_PAUSE_SECONDS / 2 for click in click_times)
        if actions and actions[-1].value == direction and time - last_time <= SCROLL_PAUSE_SECONDS:
            actions[-1] = replace(actions[-1], box=union([actions[-1].box, scroll.pane]))
        elif observation.point and _is_in_pane(observation.point, scroll.pane) and not follows_click:
            actions.append(Action(time, "scroll", None, direction, scroll.pane))
        else:
            continue
        last_time = time
    return actions


def _is_in_pane(point: Position, pane: Box) -> bool:
    """Only its text is seen to move, and lines may end anywhere short of its right edge."""
    left, top, _, bottom = grow(pane, PANE_MARGIN)
    return point[0] > left and top < point[1] < bottom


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
