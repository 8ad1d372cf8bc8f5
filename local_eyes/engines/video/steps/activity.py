"""A log of what happens on a screen from sample to sample: where the pointer is, and what else changes."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import takewhile
from statistics import mode

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import (
    Box,
    Position,
    area,
    grow,
    height,
    intersection,
    share_inside,
    union,
    width,
)
from local_eyes.engines.imaging.pixels import Grey, crop
from local_eyes.engines.video.scrolling import Scroll, find_scroll
from local_eyes.engines.video.steps.pointer import CONTRAST, Pointer, PointerTracker, find_blobs

# Grey levels by which a pressed button differs, after a blur that cancels ringing artefacts; and in how many pixels.
MIN_CHANGE, MIN_CHANGED_PIXELS = 11, 8
# An encoder goes on sharpening what changed, and wiping the pointer's trail, for this many samples; by less than
# this many levels.
TRAIL_SAMPLES, FAINT_CHANGE = 5, 30
# More changes than this at once are one.
MAX_CHANGES = 40
# What scrolls is this many pixels a side, and one large change or this many small ones.
MIN_PANE_SIDE, MIN_SCROLLED_CHANGES = 140, 5
# Once its shift is undone, no more than this share of its changed pixels still differ.
MAX_UNEXPLAINED_SHARE = 0.4
# An animation shows in this many, and this share, of the samples with a moving pointer within so many seconds.
MIN_ANIMATED_SAMPLES, ANIMATED_SHARE, ANIMATION_SECONDS = 6, 0.3, 5.0
# Pixels between the changes of one animation, and by which their rows differ where it travels sideways.
ANIMATION_MARGIN, SAME_ROWS_PIXELS = 18, 2
# Pixels that a pointer may move before it is recognised.
UNNOTICED_PIXELS = 48
# One that comes back within this many pixels of where it was lost was only hidden, as it is during typing.
HIDDEN_PIXELS = 80
# A pointer dwells while it stays within this many pixels, for at least this many seconds.
DWELL_PIXELS, MIN_DWELL_SECONDS = 8, 0.12
# A caret, blurred, is this many pixels wide at most.
CARET_WIDTH = 5
# Pixels beyond which a change is no single control or line of text.
MAX_CONTROL_HEIGHT = 72


@dataclass
class Observation:
    """What one sample shows."""

    time: float
    point: Position | None = None
    pointer_box: Box | None = None
    has_moved: bool = False
    changes: list[Box] = field(default_factory=list)  # since the sample before, without the pointer and carets
    carets: list[Box] = field(default_factory=list)  # that came or went
    scroll: Scroll | None = None


@dataclass(frozen=True)
class Dwell:
    """The pointer at rest."""

    start: float
    end: float
    point: Position


class ActivityLog:
    """Takes every sample in order."""

    def __init__(self) -> None:
        self.observations: list[Observation] = []
        self.frame_height = 0
        self._tracker = PointerTracker()
        self._before: Grey | None = None

    @property
    def has_pointer(self) -> bool:
        return any(observation.point for observation in self.observations)

    def add(self, time: float, grey: Grey) -> None:
        observation, before, self._before = Observation(time), self._before, grey
        self.frame_height, old = len(grey), self._tracker.pointer
        if before is not None and cv2.norm(before, grey, cv2.NORM_INF) >= MIN_CHANGE:
            if origin := self._tracker.update(before, grey, cv2.absdiff(before, grey) >= CONTRAST):
                old = origin
                self._backfill(origin)
            self._record_changes(observation, before, grey, old)
        else:
            self._tracker.hold()
        if new := self._tracker.pointer:
            observation.point, observation.pointer_box = new.point, new.box
            observation.has_moved = old is None or (old.box != new.box and math.dist(old.point, new.point) > 1.5)
        self.observations.append(observation)

    def between(self, start: float, end: float) -> list[Observation]:
        first = bisect_left(self.observations, start, key=lambda observation: observation.time)
        return self.observations[first : bisect_right(self.observations, end, key=lambda observation: observation.time)]

    def is_animated(self, box: Box, time: float) -> bool:
        """Whether that place goes on changing while the person is busy moving the pointer, as a spinner does."""
        moving = [o for o in self.between(time - ANIMATION_SECONDS, time + ANIMATION_SECONDS) if o.has_moved]
        hits = sum(any(_is_same_animation(box, other) for other in o.changes) for o in moving)
        return hits >= max(MIN_ANIMATED_SAMPLES, ANIMATED_SHARE * len(moving))

    def dwells(self) -> list[Dwell]:
        runs: list[list[tuple[float, Position]]] = []
        was_seen = False
        for observation in self.observations:
            if observation.point:
                if not (was_seen and math.dist(runs[-1][0][1], observation.point) <= DWELL_PIXELS):
                    runs.append([])
                runs[-1].append((observation.time, observation.point))
            was_seen = observation.point is not None
        # Its place is where it stays longest, not where it is as it arrives or leaves.
        dwells = (Dwell(run[0][0], run[-1][0], mode(point for _, point in run)) for run in runs)
        return [dwell for dwell in dwells if dwell.end - dwell.start >= MIN_DWELL_SECONDS]

    def _backfill(self, origin: Pointer) -> None:
        """A lost pointer is only found when it moves. In the samples before, it was at the `origin` of that move."""
        unseen = list(takewhile(lambda earlier: earlier.point is None, reversed(self.observations)))
        last_point = self.observations[-len(unseen) - 1].point if len(unseen) < len(self.observations) else None
        if last_point and math.dist(last_point, origin.point) <= HIDDEN_PIXELS:
            for earlier in unseen:
                earlier.point = last_point
            return
        for earlier in unseen:
            # It may have drifted there, too slowly to be noticed.
            own = [box for box in earlier.changes if share_inside(box, grow(origin.box, UNNOTICED_PIXELS)) == 1]
            earlier.point, earlier.pointer_box, earlier.has_moved = origin.point, origin.box, bool(own)
            earlier.changes = [box for box in earlier.changes if box not in own]

    def _record_changes(self, observation: Observation, before: Grey, grey: Grey, old: Pointer | None) -> None:
        difference = np.asarray(cv2.absdiff(cv2.blur(before, (3, 3)), cv2.blur(grey, (3, 3))), np.uint8)
        changed = difference >= MIN_CHANGE
        new = self._tracker.pointer
        if (old and old.box) != (new and new.box):
            for pointer in filter(None, (old, new)):
                crop(changed, grow(pointer.box, 4))[:] = False
        recent = [box for o in self.observations[-TRAIL_SAMPLES:] for box in (o.pointer_box, *o.changes) if box]

        def is_artefact(box: Box) -> bool:
            is_faint = crop(difference, box).max() < FAINT_CHANGE
            is_sliver = min(width(box), height(box)) <= CARET_WIDTH
            is_on_trail = any(
                share_inside(box, grow(at, 4)) == 1 and 2 * area(box) < area(grow(at, 4)) for at in recent
            )
            return is_faint and (is_sliver or is_on_trail)

        boxes = [box for box in find_blobs(changed, MIN_CHANGED_PIXELS) if not is_artefact(box)]
        observation.carets = [box for box in boxes if width(box) <= CARET_WIDTH and height(box) >= 2 * CARET_WIDTH]
        observation.changes = [box for box in boxes if box not in observation.carets]
        if observation.changes and height(extent := union(observation.changes)) > MAX_CONTROL_HEIGHT:
            # A focus ring or a highlight that goes from one control to the next has moved too, but is no scroll.
            is_pane = (
                len(observation.changes) >= MIN_SCROLLED_CHANGES
                or max(map(height, observation.changes)) > MAX_CONTROL_HEIGHT
            )
            if is_pane and area(extent) >= MIN_PANE_SIDE**2:
                scroll = find_scroll(before, grey, extent)
                if scroll and _is_scrolled_pane(scroll, before, grey) and not _is_layout_shift(scroll, extent, new):
                    observation.scroll = scroll
            if len(observation.changes) > MAX_CHANGES:
                observation.changes = [extent]


def _is_scrolled_pane(scroll: Scroll, before: Grey, after: Grey) -> bool:
    """A list that opens, or one that is replaced, can have a few like rows. A scroll explains most of the change."""
    old, new = crop(before, scroll.pane), crop(after, scroll.pane)
    kept = slice(None, scroll.distance) if scroll.distance < 0 else slice(scroll.distance, None)
    in_place, shifted = (
        np.count_nonzero(cv2.absdiff(new[kept], earlier[kept]) >= CONTRAST)
        for earlier in (old, np.roll(old, scroll.distance, axis=0))
    )
    return height(scroll.pane) >= MIN_PANE_SIDE and bool(shifted <= MAX_UNEXPLAINED_SHARE * in_place)


def _is_layout_shift(scroll: Scroll, changed: Box, pointer: Pointer | None) -> bool:
    """Whether something under the pointer changes in place and pushes the rest along, as a section that unfolds."""
    return pointer is not None and changed[1] <= pointer.point[1] < scroll.pane[1]


def _is_same_animation(box: Box, other: Box) -> bool:
    """A spinner stays in its place; the end of a progress bar travels along its rows."""
    is_near = area(intersection(grow(box, ANIMATION_MARGIN), other)) > 0
    is_in_same_rows = max(abs(box[1] - other[1]), abs(box[3] - other[3])) <= SAME_ROWS_PIXELS
    return (is_near or is_in_same_rows) and not (dwarfs(box, other) or dwarfs(other, box))


def dwarfs(box: Box, other: Box) -> bool:
    """Whether a change is too large to be another frame of the same animation, as a new page is beside a spinner."""
    return area(box) >= 8 * area(grow(other, ANIMATION_MARGIN))
