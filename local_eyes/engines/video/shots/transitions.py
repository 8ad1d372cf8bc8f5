"""Cuts, fades, dissolves and animated page changes in a window of thumbnails."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Literal

import cv2
import numpy as np

from local_eyes.engines.video.model import Planes
from local_eyes.engines.video.shots.difference import FrameDifference, luma, mean_difference, sharpness

TransitionKind = Literal["cut", "fade", "dissolve"]
# The colour of a blank frame. The value is the direction in which a fade to it moves the brightness.
BLACK, WHITE = -1, 1

# Mean levels between two frames. Below this, nothing larger than a pointer has moved.
STILL_DISTANCE = 0.12
# A cut is a peak: its step is this many times the steps nearby. On a screen, which is mostly still, the peak is clear.
MIN_PEAK_RATIO = 1.6
CLEAR_PEAK_RATIO = 4.0
NEARBY_SECONDS = 0.25
# A flash or a glitch is over within this many seconds, and leaves less than this share of its step.
FLASH_SECONDS, FLASH_RETURN_SHARE = 0.2, 0.4
# A new shot has this share of unmatched detail, or of recoloured cells.
NEW_DETAIL = 0.3
NEW_DETAIL_IN_SAME_LAYOUT = 0.55
NEW_COLOUR = 0.6
# Frames whose `layout_correlation` is at least this show the same arrangement.
SAME_LAYOUT = 0.55
# A page is another one when this share of its detail changes, over more of the picture than a toast or a caption spans.
PAGE_DETAIL = 0.2
PAGE_SPREAD = 0.25
# A slide may hold a title and no more. Captions, which are no slides, lie below this share of the height.
SLIDE_DETAIL = 0.6
CAPTION_TOP = 0.7
# A picture is drawn, not filmed, when this share of it is perfectly even.
SCREEN_FLAT_SHARE = 0.3
# A page that loads in steps, or slides in, does so within this many seconds, with no longer pause than this.
MAX_ANIMATION_SECONDS, ANIMATION_GAP_SECONDS = 1.0, 0.1
# Black for longer than this is a scene, not the gap between two.
MAX_GAP_SECONDS = 1.5
# All of a blank frame but a watermark lies beyond one of these Y levels; 16 is black and 235 white.
DARK_LEVEL, PALE_LEVEL, BLANK_SHARE = 38, 214, 0.97
# A fade moves the mean by this many levels in all, and by this many a frame, for this many seconds.
MIN_FADE_DEPTH, MIN_FADE_STEP, MIN_FADE_SECONDS = 16, 0.2, 0.15
# Half the lengths, in seconds, at which dissolves are looked for, and the step between tries.
DISSOLVE_HALF_LENGTHS = (0.2, 0.4, 0.8, 1.4)
DISSOLVE_STRIDE = 0.1
# Half-way through a dissolve the picture is the mean of both ends, to within this share of their distance.
# Motion gives an error of 0.5 and more. Moving shots blend less exactly, and must also keep no more than this
# share of their sharpness.
STILL_BLEND_ERROR = 0.2
MOVING_BLEND_ERROR = 0.45
BLEND_SHARPNESS = 0.65
# Shares of that distance by which the middle may be nearer to one end, and that one frame may jump.
MAX_ASYMMETRY, MAX_BLEND_STEP = 0.35, 0.35
# Mean levels between the ends, at least.
MIN_DISSOLVE_DISTANCE = 1.5


@dataclass(frozen=True)
class MeasuredFrame:
    """One frame, with the measures that every frame gets."""

    time: float
    planes: Planes
    step: float  # the mean difference from the frame before
    blank: int  # BLACK, WHITE or 0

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
        for colour, levels in ((BLACK, (0, DARK_LEVEL)), (WHITE, (PALE_LEVEL, 255))):
            if cv2.countNonZero(cv2.inRange(grey, *map(np.array, levels))) > BLANK_SHARE * grey.size:
                blank = colour
        return cls(time, planes, mean_difference(before.planes, planes) if before else 0.0, blank)


@dataclass(frozen=True)
class Transition:
    time: float
    kind: TransitionKind | None  # None for black at either end of the video, which is no boundary
    start: float
    end: float


class FrameWindow:
    """Consecutive frames, with one detector for each kind of transition."""

    def __init__(self, frames: Sequence[MeasuredFrame]) -> None:
        self._frames = frames
        self._times = [frame.time for frame in frames]

    def transitions(self) -> list[Transition]:
        """Where several detectors find the same change, the first of them wins."""
        found: list[Transition] = []
        fades = chain(self._fades(BLACK), self._fades(WHITE))
        for new in chain(fades, self._cuts(), self._dissolves(), self._animations()):
            if not any(old.start <= new.end and new.start <= old.end for old in found):
                found.append(new)
        return sorted(found, key=lambda transition: transition.time)

    def _at(self, time: float) -> MeasuredFrame:
        return self._frames[max(0, bisect_right(self._times, time) - 1)]

    def _between(self, start: float, end: float) -> Sequence[MeasuredFrame]:
        return self._frames[bisect_left(self._times, start) : bisect_right(self._times, end)]

    def _fades(self, colour: int) -> Iterator[Transition]:
        """Short stretches of `BLACK` or `WHITE`. The new scene starts in the middle."""
        for first, after in _runs([frame.blank == colour for frame in self._frames]):
            last = min(after, len(self._times) - 1)
            start, end = self._times[first], self._times[last]
            if end - start > MAX_GAP_SECONDS:
                continue
            ramps = self._end_of_ramp(max(0, first - 1), -1, colour), self._end_of_ramp(last, 1, colour)
            # Black separates two scenes however it is entered; white that comes at once is a page or a flash.
            if colour == WHITE and min(start - ramps[0], ramps[1] - end) < MIN_FADE_SECONDS:
                continue
            sides = self._between(start - MAX_GAP_SECONDS, start), self._between(end, end + MAX_GAP_SECONDS)
            level = self._at((start + end) / 2).brightness
            is_dip = all(any(abs(frame.brightness - level) > MIN_FADE_DEPTH for frame in side) for side in sides)
            if first == 0 or after == len(self._frames):
                yield Transition(start, None, *ramps)
            elif is_dip and not (end - start < FLASH_SECONDS and self._is_dropout(first, after)):
                yield Transition(round((start + end) / 2, 3), "fade", *ramps)

    def _end_of_ramp(self, index: int, direction: int, colour: int) -> float:
        """When the picture stops changing its brightness, going away from the blank."""
        while 0 <= (further := index + direction) < len(self._frames):
            rise = colour * (self._frames[index].brightness - self._frames[further].brightness)
            if rise < MIN_FADE_STEP or abs(self._times[further] - self._times[index]) > NEARBY_SECONDS:
                break
            index = further
        return self._times[index]

    def _is_dropout(self, first: int, after: int) -> bool:
        """Whether the picture is the same on both sides of the black."""
        old, new = (
            self._at(self._times[first] - NEARBY_SECONDS),
            self._at(self._times[after] + NEARBY_SECONDS),
        )
        return not _is_new_shot(FrameDifference(old.planes, new.planes), is_clear_peak=True)

    def _cuts(self) -> Iterator[Transition]:
        for index, frame in enumerate(self._frames):
            if index == 0 or frame.step < STILL_DISTANCE:
                continue
            motion = self._local_motion(index)
            if frame.step < MIN_PEAK_RATIO * motion:
                continue
            change = FrameDifference(self._frames[index - 1].planes, frame.planes)
            is_clear_peak = frame.step > CLEAR_PEAK_RATIO * motion
            is_screen = is_clear_peak and (motion < STILL_DISTANCE or change.flat_share > SCREEN_FLAT_SHARE)
            is_new = _is_new_page(change) if is_screen else _is_new_shot(change, is_clear_peak=is_clear_peak)
            if is_new and not self._is_flash(index):
                yield Transition(frame.time, "cut", frame.time, frame.time)

    def _local_motion(self, index: int) -> float:
        """The second largest step nearby: the largest may be the same cut, spread over two frames."""
        time = self._times[index]
        near = self._between(time - NEARBY_SECONDS, time + NEARBY_SECONDS)
        steps = [frame.step for frame in near if frame.time != time]
        return sorted([0.0, 0.0, *steps])[-2]

    def _is_flash(self, index: int) -> bool:
        """Whether the change at `index` is undone at once, or undoes one."""
        old, new = self._frames[index - 1], self._frames[index]
        pairs = [(old, later) for later in self._between(new.time, new.time + FLASH_SECONDS)]
        pairs += [(earlier, new) for earlier in self._between(new.time - FLASH_SECONDS - 0.05, new.time)[:-1]]
        return any(mean_difference(a.planes, b.planes) < FLASH_RETURN_SHARE * new.step for a, b in pairs)

    def _dissolves(self) -> Iterator[Transition]:
        ticks = range(int(self._times[0] / DISSOLVE_STRIDE), int(self._times[-1] / DISSOLVE_STRIDE))
        spans = [(round(tick * DISSOLVE_STRIDE, 3), half) for tick in ticks for half in DISSOLVE_HALF_LENGTHS]
        tried: list[tuple[float, float]] = []
        for score, time, half in sorted(((self._dissolve_score(*span), *span) for span in spans), reverse=True):
            if not score or any(abs(time - other) < span for other, span in tried):
                continue
            change = FrameDifference(self._at(time - half).planes, self._at(time + half).planes)
            is_new = (
                _is_new_page(change)
                if change.flat_share > SCREEN_FLAT_SHARE
                else _is_new_shot(change, is_clear_peak=True)
            )
            tried.append((time, half if is_new else half / 2))
            if is_new:
                yield Transition(time, "dissolve", time - half, time + half)

    def _dissolve_score(self, time: float, half: float) -> float:
        """How much the frame at `time` looks like a blend of those `half` seconds away; 0 for not at all."""
        old, middle, new = (self._at(time + offset) for offset in (-half, 0, half))
        if (distance := mean_difference(old.planes, new.planes)) < MIN_DISSOLVE_DISTANCE:
            return 0.0
        error = mean_difference(middle.planes, cv2.addWeighted(old.planes, 0.5, new.planes, 0.5, 0)) / distance
        if error > MOVING_BLEND_ERROR:
            return 0.0
        if error > STILL_BLEND_ERROR and middle.sharpness > BLEND_SHARPNESS * (old.sharpness + new.sharpness) / 2:
            return 0.0
        if max((frame.step for frame in self._between(old.time, new.time)[1:]), default=0) > MAX_BLEND_STEP * distance:
            return 0.0
        # The middle is equally far from both ends, and the best span is the shortest that holds the whole dissolve.
        asymmetry = (
            abs(mean_difference(old.planes, middle.planes) - mean_difference(middle.planes, new.planes)) / distance
        )
        return 0.0 if asymmetry > MAX_ASYMMETRY else float(distance * (0.7 - error) * (1 - asymmetry) / half**0.1)

    def _animations(self) -> Iterator[Transition]:
        """A page that replaces another over several frames, with a still picture before and after."""
        moving = [
            any(f.step >= STILL_DISTANCE for f in self._between(time - ANIMATION_GAP_SECONDS, time))
            for time in self._times
        ]
        for first, after in _runs(moving):
            is_cut_off = first == 0 or after == len(moving)
            if is_cut_off or self._times[after - 1] - self._times[first] > MAX_ANIMATION_SECONDS:
                continue
            frames = self._frames[first - 1 : after]
            steps = [FrameDifference(a.planes, b.planes) for a, b in pairwise(frames) if b.step >= STILL_DISTANCE]
            change = FrameDifference(frames[0].planes, frames[-1].planes)
            if len(steps) < 2 or change.flat_share < SCREEN_FLAT_SHARE or not _is_new_page(change):
                continue
            if not any(step.is_scroll for step in steps[:: max(1, len(steps) // 4)]):
                yield Transition(frames[1].time, "cut", frames[1].time, frames[-1].time)


def _runs(flags: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """The first index of each run of true flags, and the index after it."""
    edges = np.flatnonzero(np.diff([False, *flags, False])).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def _is_new_shot(change: FrameDifference, *, is_clear_peak: bool) -> bool:
    """The test for footage. Where the layout stays the same, as in a jump cut, it takes a clear peak."""
    if change.spread < PAGE_SPREAD:
        return change.recoloured_share > NEW_COLOUR
    if change.layout_correlation < SAME_LAYOUT:
        is_new = change.unmatched_share > NEW_DETAIL
    else:
        is_new = is_clear_peak and change.unmatched_share > NEW_DETAIL_IN_SAME_LAYOUT
    return is_new and not (change.flat_share > SCREEN_FLAT_SHARE and change.is_scroll)


def _is_new_page(change: FrameDifference) -> bool:
    """The test for rendered pictures, where a flat background stays and little else may change."""
    is_page = change.spread > PAGE_SPREAD and change.altered_share > PAGE_DETAIL
    rows = np.flatnonzero(change.altered.any(axis=1))
    is_slide = (
        change.altered_share > SLIDE_DETAIL and change.is_replacement and rows[0] < CAPTION_TOP * len(change.altered)
    )
    return (is_page or is_slide or change.recoloured_share > NEW_COLOUR) and not change.is_scroll
