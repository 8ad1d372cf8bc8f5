"""What happens on a screen from sample to sample: where the pointer is, and what else changes."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import takewhile
from statistics import mode

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, share_inside, union, width
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.video.scrolling import Scroll, find_scroll
from local_eyes.engines.video.steps.pointer import CONTRAST, Pointer, PointerTracker, find_blobs
from local_eyes.engines.video.steps.points import Point
from local_eyes.engines.video.strokes import Grey

# Grey levels by which a pressed button differs, after a blur that cancels a compressor's ringing; and over how much.
MIN_CHANGE, MIN_CHANGED_PIXELS = 11, 8
# A compressor goes on sharpening what changed, and wiping the pointer's trail, for this many samples; by less than
# this many levels.
TRAIL_SAMPLES, FAINT_CHANGE = 5, 30
# More changes than this at once are one.
MAX_CHANGES = 40
# What scrolls is this many pixels a side, and one large change or this many small ones.
MIN_PANE_SIDE, MIN_SCROLLED_CHANGES = 140, 5
# An animation shows in this many, and this share, of the samples with a moving pointer within so many seconds.
MIN_ANIMATED_SAMPLES, ANIMATED_SHARE, ANIMATION_SECONDS = 6, 0.3, 5.0
# Pixels that a pointer may move before it is recognised.
CREEP_PIXELS = 48
# A pointer rests while it stays within this many pixels, for at least this many seconds.
REST_PIXELS, MIN_REST_SECONDS = 8, 0.12
# A caret, blurred, is this many pixels wide at most.
CARET_WIDTH = 5
# Pixels beyond which a change is no single control or line of text.
MAX_CONTROL_HEIGHT = 72


@dataclass
class Moment:
    time: float
    point: Point | None = None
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
    point: Point


class Activity:
    """Give it every sample in order."""

    def __init__(self) -> None:
        self.moments: list[Moment] = []
        self._tracker = PointerTracker()
        self._before: Grey | None = None

    @property
    def has_pointer(self) -> bool:
        return any(moment.point for moment in self.moments)

    def add(self, time: float, grey: Grey) -> None:
        moment, before, self._before = Moment(time), self._before, grey
        old = self._tracker.pointer
        if before is not None and cv2.norm(before, grey, cv2.NORM_INF) >= MIN_CHANGE:
            if origin := self._tracker.update(before, grey, cv2.absdiff(before, grey) >= CONTRAST):
                old = origin
                for earlier in list(takewhile(lambda earlier: earlier.point is None, reversed(self.moments))):
                    earlier.point, earlier.pointer_box = origin.point, origin.box
                    # It may have crept there, too slowly to be noticed.
                    own = [box for box in earlier.changes if share_inside(box, grow(origin.box, CREEP_PIXELS)) == 1]
                    earlier.changes, earlier.has_moved = [box for box in earlier.changes if box not in own], bool(own)
            self._note_changes(moment, before, grey, old)
        if new := self._tracker.pointer:
            moment.point, moment.pointer_box = new.point, new.box
            moment.has_moved = old is None or (old.box != new.box and math.dist(old.point, new.point) > 1.5)
        self.moments.append(moment)

    def between(self, start: float, end: float) -> list[Moment]:
        first = bisect_left(self.moments, start, key=lambda moment: moment.time)
        return self.moments[first : bisect_right(self.moments, end, key=lambda moment: moment.time)]

    def is_animated(self, box: Box, time: float) -> bool:
        """Whether that place goes on changing while the hand is busy moving the pointer, as a spinner does."""
        moving = [m for m in self.between(time - ANIMATION_SECONDS, time + ANIMATION_SECONDS) if m.has_moved]
        near = grow(box, MAX_CONTROL_HEIGHT // 4)
        hits = sum(any(area(intersection(near, b)) and area(b) < 8 * area(near) for b in m.changes) for m in moving)
        return hits >= max(MIN_ANIMATED_SAMPLES, ANIMATED_SHARE * len(moving))

    def dwells(self) -> list[Dwell]:
        runs: list[list[tuple[float, Point]]] = []
        was_seen = False
        for moment in self.moments:
            if moment.point:
                if not (was_seen and math.dist(runs[-1][0][1], moment.point) <= REST_PIXELS):
                    runs.append([])
                runs[-1].append((moment.time, moment.point))
            was_seen = moment.point is not None
        # Its place is where it stays longest, not where it is as it arrives or leaves.
        dwells = (Dwell(run[0][0], run[-1][0], mode(point for _, point in run)) for run in runs)
        return [dwell for dwell in dwells if dwell.end - dwell.start >= MIN_REST_SECONDS]

    def _note_changes(self, moment: Moment, before: Grey, grey: Grey, old: Pointer | None) -> None:
        difference = np.asarray(cv2.absdiff(cv2.blur(before, (3, 3)), cv2.blur(grey, (3, 3))), np.uint8)
        changed = difference >= MIN_CHANGE
        new = self._tracker.pointer
        if (old and old.box) != (new and new.box):
            for pointer in filter(None, (old, new)):
                crop(changed, grow(pointer.box, 4))[:] = False
        recent = [box for m in self.moments[-TRAIL_SAMPLES:] for box in (m.pointer_box, *m.changes) if box]

        def is_residue(box: Box) -> bool:
            is_faint = crop(difference, box).max() < FAINT_CHANGE
            is_sliver = min(width(box), height(box)) <= CARET_WIDTH
            is_on_trail = any(
                share_inside(box, grow(at, 4)) == 1 and 2 * area(box) < area(grow(at, 4)) for at in recent
            )
            return is_faint and (is_sliver or is_on_trail)

        boxes = [box for box in find_blobs(changed, MIN_CHANGED_PIXELS) if not is_residue(box)]
        moment.carets = [box for box in boxes if width(box) <= CARET_WIDTH and height(box) >= 2 * CARET_WIDTH]
        moment.changes = [box for box in boxes if box not in moment.carets]
        if moment.changes and height(extent := union(moment.changes)) > MAX_CONTROL_HEIGHT:
            # A focus ring or a highlight that goes from one control to the next has moved too, but is no scroll.
            is_pane = (
                len(moment.changes) >= MIN_SCROLLED_CHANGES or max(map(height, moment.changes)) > MAX_CONTROL_HEIGHT
            )
            if is_pane and area(extent) >= MIN_PANE_SIDE**2:
                moment.scroll = find_scroll(before, grey, extent)
            if len(moment.changes) > MAX_CHANGES:
                moment.changes = [extent]
