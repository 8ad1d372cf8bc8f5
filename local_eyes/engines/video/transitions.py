"""The ways in which one scene gives way to the next, found in a stretch of thumbnails."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise
from typing import Literal

import cv2
import numpy as np

from local_eyes.engines.video.difference import Difference, Planes, distance, luma, sharpness

Kind = Literal["cut", "fade", "dissolve"]

# Mean levels between two frames. Below this, nothing larger than a pointer has moved.
STILL = 0.12
# A cut's step is this many times the steps around it; on a screen, which rests between changes, far more.
FOOTAGE_SPIKE = 1.6
CLEAR_SPIKE = 4.0
AROUND_SECONDS = 0.25
# A flash or a glitch is over within this many seconds, and the picture is as it was.
FLASH_SECONDS = 0.2
# Shares of the detail, and of the picture, that make a filmed picture another one.
NEW_DETAIL = 0.3
NEW_DETAIL_IN_SAME_LAYOUT = 0.55
NEW_COLOUR = 0.6
SAME_LAYOUT = 0.55  # a correlation
# A page is another one when this share of its detail changes, over more of the picture than a toast or a caption spans.
PAGE_DETAIL = 0.2
PAGE_SPREAD = 0.25
# A slide may hold a title and no more. Captions, which are no slides, lie below this share of the height.
SLIDE_DETAIL = 0.6
CAPTION_TOP = 0.7
# A picture is drawn, not filmed, when this share of it is perfectly even.
SCREEN_FLAT = 0.3
# A page that loads in steps, or slides in, does so within this many seconds.
MAX_ANIMATION_SECONDS = 1.0
# Black for longer than this is a scene, not the gap between two.
MAX_GAP_SECONDS = 1.5
# All of a blank frame but a watermark lies beyond one of these Y levels; 16 is black and 235 white.
DARK_LEVEL, PALE_LEVEL, BLANK_SHARE = 38, 214, 0.97
# A fade moves the mean by this many levels in all, and by this many a frame, for this many seconds.
MIN_FADE_DEPTH, MIN_FADE_STEP, MIN_FADE_SECONDS = 16, 0.2, 0.15
# Half the lengths, in seconds, at which dissolves are looked for, and the step between tries.
DISSOLVE_REACHES = (0.2, 0.4, 0.8, 1.4)
DISSOLVE_STRIDE = 0.1
# Half-way through a dissolve the picture is the mean of both ends, to within this share of their distance.
# Movement misses by 0.5 and more. Moving shots blend less exactly, and must show the loss of sharpness too.
STILL_BLEND_ERROR = 0.2
MOVING_BLEND_ERROR = 0.45
BLEND_SHARPNESS = 0.65
MAX_LOPSIDED = 0.35
MAX_BLEND_STEP = 0.35  # of the distance between the ends: a dissolve never jumps
MIN_DISSOLVE_DISTANCE = 1.5


@dataclass(frozen=True)
class MeasuredFrame:
    """One frame, with the measures that every frame gets."""

    time: float
    planes: Planes
    step: float  # the distance from the frame before
    blank: int  # -1 for black, 1 for white, else 0

    @cached_property
    def sharpness(self) -> float:
        return sharpness(self.planes)

    @cached_property
    def brightness(self) -> float:
        return cv2.mean(luma(self.planes))[0]

    @classmethod
    def following(cls, before: "MeasuredFrame | None", time: float, planes: Planes) -> "MeasuredFrame":
        grey = luma(planes)[::3]
        blank = 0
        for towards, levels in ((-1, (0, DARK_LEVEL)), (1, (PALE_LEVEL, 255))):
            if cv2.countNonZero(cv2.inRange(grey, *map(np.array, levels))) > BLANK_SHARE * grey.size:
                blank = towards
        return cls(time, planes, distance(before.planes, planes) if before else 0.0, blank)


@dataclass(frozen=True)
class Transition:
    time: float
    kind: Kind | None  # None for black at either end of the video, which parts nothing
    start: float
    end: float


class FrameWindow:
    def __init__(self, frames: Sequence[MeasuredFrame]) -> None:
        self._frames = frames
        self._times = [frame.time for frame in frames]

    def transitions(self) -> list[Transition]:
        """Where several kinds explain the same change, the more particular one stands."""
        found: list[Transition] = []
        for new in chain(self._fades(-1), self._fades(1), self._cuts(), self._dissolves(), self._animations()):
            if not any(old.start <= new.end and new.start <= old.end for old in found):
                found.append(new)
        return sorted(found, key=lambda transition: transition.time)

    def _at(self, time: float) -> MeasuredFrame:
        return self._frames[max(0, bisect_right(self._times, time) - 1)]

    def _between(self, start: float, end: float) -> Sequence[MeasuredFrame]:
        return self._frames[bisect_left(self._times, start) : bisect_right(self._times, end)]

    def _runs(self, flags: Sequence[bool]) -> Iterator[tuple[int, int]]:
        """The first index of each run of true flags, and the index after it."""
        for flag, run in groupby(range(len(flags)), flags.__getitem__):
            if flag:
                indices = list(run)
                yield indices[0], indices[-1] + 1

    def _fades(self, towards: int) -> Iterator[Transition]:
        """Short stretches of black (-1) or white (1). The new scene starts in the middle."""
        for first, after in self._runs([frame.blank == towards for frame in self._frames]):
            last = min(after, len(self._times) - 1)
            start, end = self._times[first], self._times[last]
            if end - start > MAX_GAP_SECONDS:
                continue
            slopes = self._end_of_slope(max(0, first - 1), -1, towards), self._end_of_slope(last, 1, towards)
            # Black parts two scenes however it is entered; white that comes at once is a page or a flash.
            if towards == 1 and min(start - slopes[0], slopes[1] - end) < MIN_FADE_SECONDS:
                continue
            sides = self._between(start - MAX_GAP_SECONDS, start), self._between(end, end + MAX_GAP_SECONDS)
            level = self._at((start + end) / 2).brightness
            is_dip = all(any(abs(frame.brightness - level) > MIN_FADE_DEPTH for frame in side) for side in sides)
            if first == 0 or after == len(self._frames):
                yield Transition(start, None, *slopes)
            elif is_dip and not (end - start < FLASH_SECONDS and self._is_dropout(first, after)):
                yield Transition(round((start + end) / 2, 3), "fade", *slopes)

    def _end_of_slope(self, index: int, direction: int, towards: int) -> float:
        """When the picture stops changing its brightness, going away from the blank."""
        while 0 <= (further := index + direction) < len(self._frames):
            rise = towards * (self._frames[index].brightness - self._frames[further].brightness)
            if rise < MIN_FADE_STEP or abs(self._times[further] - self._times[index]) > AROUND_SECONDS:
                break
            index = further
        return self._times[index]

    def _is_dropout(self, first: int, after: int) -> bool:
        """Whether the picture is the same on both sides of the black."""
        old, new = self._at(self._times[first] - AROUND_SECONDS), self._at(self._times[after] + AROUND_SECONDS)
        return not _is_new_shot(Difference(old.planes, new.planes), clearly=True)

    def _cuts(self) -> Iterator[Transition]:
        for index, frame in enumerate(self._frames):
            if index == 0 or frame.step < STILL:
                continue
            around = self._movement_around(index)
            if frame.step < FOOTAGE_SPIKE * around:
                continue
            change = Difference(self._frames[index - 1].planes, frame.planes)
            clearly = frame.step > CLEAR_SPIKE * around
            rests = clearly and (around < STILL or change.flat_share > SCREEN_FLAT)
            if (_is_new_page(change) if rests else _is_new_shot(change, clearly)) and not self._is_flash(index):
                yield Transition(frame.time, "cut", frame.time, frame.time)

    def _movement_around(self, index: int) -> float:
        """The second largest step nearby: the largest may be the same cut, spread over two frames."""
        time = self._times[index]
        near = self._between(time - AROUND_SECONDS, time + AROUND_SECONDS)
        steps = [frame.step for frame in near if frame.time != time]
        return sorted([0.0, 0.0, *steps])[-2]

    def _is_flash(self, index: int) -> bool:
        """Whether the change at `index` is undone at once, or undoes one."""
        old, new = self._frames[index - 1], self._frames[index]
        pairs = [(old, later) for later in self._between(new.time, new.time + FLASH_SECONDS)]
        pairs += [(earlier, new) for earlier in self._between(new.time - FLASH_SECONDS - 0.05, new.time)[:-1]]
        return any(distance(a.planes, b.planes) < new.step * 0.4 for a, b in pairs)

    def _dissolves(self) -> Iterator[Transition]:
        ticks = range(int(self._times[0] / DISSOLVE_STRIDE), int(self._times[-1] / DISSOLVE_STRIDE))
        spans = [(round(tick * DISSOLVE_STRIDE, 3), reach) for tick in ticks for reach in DISSOLVE_REACHES]
        tried: list[tuple[float, float]] = []
        for score, time, reach in sorted(((self._blending(*span), *span) for span in spans), reverse=True):
            if not score or any(abs(time - other) < span for other, span in tried):
                continue
            change = Difference(self._at(time - reach).planes, self._at(time + reach).planes)
            is_new = _is_new_page(change) if change.flat_share > SCREEN_FLAT else _is_new_shot(change, clearly=True)
            tried.append((time, reach if is_new else reach / 2))
            if is_new:
                yield Transition(time, "dissolve", time - reach, time + reach)

    def _blending(self, time: float, reach: float) -> float:
        """How much the frame at `time` looks like a blend of those `reach` seconds away; 0 for not at all."""
        old, middle, new = (self._at(time + offset) for offset in (-reach, 0, reach))
        if (apart := distance(old.planes, new.planes)) < MIN_DISSOLVE_DISTANCE:
            return 0.0
        miss = distance(middle.planes, cv2.addWeighted(old.planes, 0.5, new.planes, 0.5, 0)) / apart
        if miss > MOVING_BLEND_ERROR:
            return 0.0
        if miss > STILL_BLEND_ERROR and middle.sharpness > BLEND_SHARPNESS * (old.sharpness + new.sharpness) / 2:
            return 0.0
        if max((frame.step for frame in self._between(old.time, new.time)[1:]), default=0) > MAX_BLEND_STEP * apart:
            return 0.0
        # The middle is equally far from both ends, and the best span is the shortest that holds the whole dissolve.
        lopsided = abs(distance(old.planes, middle.planes) - distance(middle.planes, new.planes)) / apart
        return 0.0 if lopsided > MAX_LOPSIDED else float(apart * (0.7 - miss) * (1 - lopsided) / reach**0.1)

    def _animations(self) -> Iterator[Transition]:
        """A page that replaces another over several frames, between two rests."""
        moving = [any(f.step >= STILL for f in self._between(time - 0.1, time)) for time in self._times]
        for first, after in self._runs(moving):
            if (
                first == 0
                or after == len(moving)
                or self._times[after - 1] - self._times[first] > MAX_ANIMATION_SECONDS
            ):
                continue
            frames = self._frames[first - 1 : after]
            steps = [Difference(a.planes, b.planes) for a, b in pairwise(frames) if b.step >= STILL]
            change = Difference(frames[0].planes, frames[-1].planes)
            if len(steps) < 2 or change.flat_share < SCREEN_FLAT or not _is_new_page(change):
                continue
            if not any(step.is_scroll for step in steps[:: max(1, len(steps) // 4)]):
                yield Transition(frames[1].time, "cut", frames[1].time, frames[-1].time)


def _is_new_shot(change: Difference, clearly: bool) -> bool:
    """`clearly` says that the change stands out from the movement around it, so that a like layout may be new too."""
    if change.spread < PAGE_SPREAD:
        return change.recoloured_share > NEW_COLOUR
    if change.layout_match < SAME_LAYOUT:
        is_new = change.unrelated_share > NEW_DETAIL
    else:
        is_new = clearly and change.unrelated_share > NEW_DETAIL_IN_SAME_LAYOUT
    return is_new and not (change.flat_share > SCREEN_FLAT and change.is_scroll)


def _is_new_page(change: Difference) -> bool:
    is_page = change.spread > PAGE_SPREAD and change.altered_share > PAGE_DETAIL
    rows = np.flatnonzero(change.altered.any(axis=1))
    is_slide = change.altered_share > SLIDE_DETAIL and change.is_swap and rows[0] < CAPTION_TOP * len(change.altered)
    return (is_page or is_slide or change.recoloured_share > NEW_COLOUR) and not change.is_scroll
