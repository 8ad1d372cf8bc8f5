"""The screen before and after an action, parsed at a time when the pointer is out of the way."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from local_eyes.engines.imaging.geometry import Box, Position, centre, contains, distance_to, grow, height, share_inside
from local_eyes.engines.imaging.neighbours import same_row
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.model import CONTROLS, FIELDS, Element, Page
from local_eyes.engines.screen import read_screen
from local_eyes.engines.video.steps.activity import MAX_CONTROL_HEIGHT, ActivityLog, Observation
from local_eyes.engines.video.text.recognition import MIN_CONFIDENCE

# Seconds that are searched for such a frame, and that a control takes to finish changing.
SEARCH_SECONDS, SETTLE_SECONDS = 3.0, 0.25
# Pixels from its resting place at which a pointer hides nothing of the label there.
CLEAR_PIXELS = 90
# Pixels that change as a highlight passes from one row or card to the next.
MAX_HIGHLIGHT_HEIGHT = 180
# Pixels from a label to the field that it names.
LABEL_GAP = 16


@dataclass(frozen=True)
class ParsedFrame:
    pixels: Pixels
    page: Page
    pointer_boxes: list[Box]  # one, or none where the pointer is not seen

    def text_in(self, box: Box) -> str | None:
        """For a lone digit or sign, which the search for lines passes over."""
        line = read_box(self.pixels, box)
        return line.text if line.text and line.confidence >= MIN_CONFIDENCE else None


class FrameParser:
    def __init__(self, activity: ActivityLog, frame_at: Callable[[float], Pixels]) -> None:
        self._activity, self._frame_at = activity, frame_at
        self._at = lru_cache(maxsize=4)(self._read)

    def _read(self, time: float) -> ParsedFrame:
        """Without the pointer, which would be taken for an icon."""
        page = read_screen(pixels := self._frame_at(time))
        boxes = [
            grow(observation.pointer_box, 4)
            for observation in self._activity.between(time, time)
            if observation.pointer_box
        ]
        kept = (e for e in page.elements if e.type in CONTROLS or not any(share_inside(e.box, b) > 0.9 for b in boxes))
        named = (_with_label_beside(e, page) if e.type in FIELDS else e for e in kept)
        return ParsedFrame(pixels, replace(page, elements=tuple(named)), boxes)

    def before(self, time: float, point: Position) -> ParsedFrame:
        """What was at `point` just before `time`."""
        best, furthest = time, -1.0
        for observation in reversed(self._activity.between(time - SEARCH_SECONDS, time - 1e-3)):
            # A label runs along its row, so a pointer there has further to go.
            x, y = observation.point or (math.inf, math.inf)
            distance = math.hypot((x - point[0]) / 2, (y - point[1]) * 2)
            if distance > furthest:
                best, furthest = observation.time, distance
            if distance >= CLEAR_PIXELS or self._is_replaced_at(observation, point):
                break
        return self._at(best)

    def after(self, time: float, box: Box, *, by_keyboard: bool = False) -> ParsedFrame:
        """What `box` came to show through a change at `time`. What was typed may be sent and cleared with a key."""
        best, furthest, has_moved = time, -1.0, False
        for observation in self._activity.between(time + 1e-3, time + SEARCH_SECONDS):
            has_moved |= observation.has_moved
            if observation.time < time + SETTLE_SECONDS:
                best = observation.time
                continue
            changes_again = not has_moved and any(contains(other, centre(box)) for other in observation.changes)
            if self._is_replaced_at(observation, centre(box)) or (changes_again and by_keyboard):
                break
            distance = distance_to(box, observation.point) if observation.point else math.inf
            if distance > furthest:
                best, furthest = observation.time, distance
            if distance >= CLEAR_PIXELS / 2:
                break
        return self._at(best)

    def _is_replaced_at(self, observation: Observation, point: Position) -> bool:
        """Whether a page, a menu or a dialog comes or goes there."""
        is_hovering = any(other.has_moved for other in self._activity.between(observation.time - 0.2, observation.time))
        least = MAX_HIGHLIGHT_HEIGHT if is_hovering else MAX_CONTROL_HEIGHT
        return bool(observation.scroll) or any(
            contains(box, point) and height(box) > least for box in observation.changes
        )


def _with_label_beside(field: Element, page: Page) -> Element:
    """Words right before a field name it, whatever stands above. So do any in its row, where it has only its value."""
    reach = math.inf if field.label in ("", field.value) else LABEL_GAP
    beside = [
        e
        for e in page.elements
        if e.type == "text"
        and same_row(e.box, field.box)
        and e.box[0] < field.box[0]
        and field.box[0] - e.box[2] <= reach
    ]
    return replace(field, label=max(beside, key=lambda e: e.box[2]).label) if beside else field
