"""One line of text on screen, followed by its pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, width
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.page.lines import Line
from local_eyes.engines.video.events import Content
from local_eyes.engines.video.scrolling import Scroll
from local_eyes.engines.video.strokes import MIN_CONTRAST, Grey, Strokes, background_level

History = Sequence[tuple[float, Grey]]

# A line is there while this share of its strokes is; other words in its place share about a third by chance.
PRESENT_SHARE = 0.55
# It is unaltered while every letter keeps this share.
INTACT_SHARE = 0.8
# Edge points in the smallest stroke whose loss changes a character.
MIN_LOST_POINTS = 4
# Grey levels by which a line's place must differ from its background to be covered rather than empty.
COVER_CONTRAST = 12
# A changed letter moves some pixels by this share of the contrast; a compressor catching up does not.
FLIPPED_SHARE = 0.35
# Pixels around a line that are remembered with it, and that a pointer is wide at most.
FRINGE, POINTER_WIDTH = 8, 32
# The side of a square that fits in a pointer, and in no stroke of text that is as low as one.
BLOT_PX = 5
# Pixels within which text that slides in is looked for, and how well it must correlate there.
SLIDE_REACH, SLIDE_MATCH = 320, 0.8
# Scenery is busy when it has this share of a line's density of strokes. The line's own then stand out by this factor
# in contrast, if at least this share of them do.
BUSY_SHARE, STANDS_OUT, MIN_INK_SHARE = 0.3, 1.15, 0.15
# A line has moved with a scroll when this share of its strokes has.
SCROLLED_SHARE = 0.8


@dataclass(eq=False)
class TextTrack:
    content: Content
    line: Line  # as last read
    strokes: Strokes
    pixels: Grey
    came_at: float
    read_at: float
    gone_at: float | None = None
    is_covered: bool = False
    is_moving: bool = False
    needs_rereading: bool = False  # it has lost strokes, and has been put up for reading

    @classmethod
    def begin(cls, line: Line, start: float, history: History) -> "TextTrack":
        (time, grey), strokes = history[-1], _resting_strokes(line.box, history)
        return cls(Content(start, line.text, line.box), line, strokes, _surroundings(grey, line.box), start, time)

    def refresh(self, line: Line, history: History) -> None:
        self.read_at, grey = history[-1]
        self.line, self.strokes, self.gone_at = line, _resting_strokes(line.box, history), None
        self.pixels, self.needs_rereading = _surroundings(grey, line.box), False

    def change(self, grey: Grey) -> Literal["none", "pointer came", "pointer went", "other"]:
        """What has happened to the line's pixels since it was read."""
        now = _surroundings(grey, self.line.box)
        flipped = cv2.blur(cv2.absdiff(now, self.pixels), (2, 2)) > FLIPPED_SHARE * int(np.ptp(self.pixels))
        top = min(FRINGE, self.line.box[1])
        rows = flipped[top : top + height(self.line.box)]
        if not rows.any():
            return "none"
        # A pointer sticks out of the line that it points at; a changed letter or a caret does not, or hardly.
        left, _, span, _ = cv2.boundingRect(rows.astype(np.uint8))
        outside = np.zeros_like(flipped)
        outside[:, max(0, left - POINTER_WIDTH // 4) : left + span + POINTER_WIDTH // 4] = True
        outside[max(0, top - FRINGE // 2) : top + height(self.line.box) + FRINGE // 2] = False
        if span > POINTER_WIDTH:
            return "other"
        if not (outside := outside & flipped).any():
            # One that lies within the line is still thicker than any stroke. So is a block caret, at the line's end.
            was, is_now = self._has_blot(self.pixels), self._has_blot(now)
            if was == is_now or left + span >= now.shape[1] - FRINGE:
                return "other"
            return "pointer came" if is_now else "pointer went"
        before, after = (np.abs(pixels[outside] - self._background).mean() for pixels in (self.pixels, now))
        return "pointer came" if after > before else "pointer went"

    def _has_blot(self, pixels: Grey) -> bool:
        ink = np.abs(pixels - self._background) > FLIPPED_SHARE * int(np.ptp(self.pixels))
        return bool(cv2.erode(ink.astype(np.uint8), np.ones((BLOT_PX, BLOT_PX), np.uint8)).any())

    @property
    def _background(self) -> float:
        return float(background_level(self.pixels))

    def is_present(self, grey: Grey) -> bool:
        return not len(self.strokes) or self.strokes.share_kept(grey) >= PRESENT_SHARE

    def is_intact(self, grey: Grey) -> bool:
        return self.strokes.weakest_share_kept(grey, height(self.line.box) * 2 // 3) >= INTACT_SHARE

    def has_lost_strokes(self, history: History) -> bool:
        """Whether, on a still background, some of its strokes have gone for good, as when an 8 turns into a 3."""
        if len(history) < 2 or np.count_nonzero(~self.strokes.kept_in(history[-1][1])) < MIN_LOST_POINTS:
            return False
        now, before = (crop(grey, grow(self.line.box, 4)) for _, grey in (history[-1], history[-2]))
        return bool(cv2.norm(now, before, cv2.NORM_INF) < MIN_CONTRAST) and not self.is_intact(history[-1][1])

    def is_partly_hidden(self, rest: Box, grey: Grey) -> bool:
        """Whether its part in `rest` is still there, and what is missing is covered rather than erased."""
        return self.strokes.inside(rest).share_kept(grey) >= PRESENT_SHARE and self._is_covered(grey)

    def follows(self, scroll: Scroll, grey: Grey) -> bool:
        """Whether it is now where the scroll would take it, or has left the pane with the rest."""
        moved = self.strokes.shifted(scroll.distance)
        moved = moved.only((moved.y >= scroll.pane[1]) & (moved.y < scroll.pane[3]))
        in_place = self.strokes.share_kept(grey)
        if 2 * len(moved) < len(self.strokes):
            return not self.is_intact(grey)
        return moved.share_kept(grey) >= max(SCROLLED_SHARE, in_place - (1 - SCROLLED_SHARE) / 4)

    def move(self, distance: int) -> None:
        self.line, self.strokes = self.line.moved(0, distance), self.strokes.shifted(distance)

    def leave(self, time: float, grey: Grey) -> None:
        self.gone_at, self.is_covered = time, self._is_covered(grey)

    def _is_covered(self, grey: Grey) -> bool:
        lost = self.strokes.only(~self.strokes.kept_in(grey))
        return len(lost) > 0 and float(np.abs(grey[lost.y, lost.x] - self._background).mean()) > COVER_CONTRAST

    def shares_place(self, box: Box) -> bool:
        mine = self.line.box
        shared = intersection(mine, box)
        return 2 * area(shared) >= min(area(mine), area(box)) and 2 * height(shared) >= max(height(mine), height(box))


def arrival(box: Box, history: History, *, may_slide: bool) -> float:
    """When the text now in `box` came, as far as the history reaches."""
    strokes = _resting_strokes(box, history)
    start, now = history[-1]
    for time, grey in reversed(list(history)[:-1]):
        is_there = strokes.weakest_share_kept(grey, height(box) * 2 // 3) >= PRESENT_SHARE
        if not is_there and not (may_slide and _was_sliding_in(box, now, grey)):
            break
        start = time
    return start


def first_with(strokes: Strokes, history: History) -> float:
    """The time from which `strokes` have been there without a break."""
    start = history[-1][0]
    for time, grey in reversed(list(history)[:-1]):
        if strokes.share_kept(grey) < PRESENT_SHARE:
            break
        start = time
    return start


def _was_sliding_in(box: Box, now: Grey, earlier: Grey) -> bool:
    """Whether the text was further along its row or column, in a place that it has since left."""
    text = crop(now, box)
    left, top, right, bottom = box
    for path in (
        (left - SLIDE_REACH, top, right + SLIDE_REACH, bottom),
        (left, top - SLIDE_REACH, right, bottom + SLIDE_REACH),
    ):
        _, best, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(crop(earlier, path), text, cv2.TM_CCOEFF_NORMED))
        x, y = x + max(0, path[0]), y + max(0, path[1])
        place = (x, y, x + width(box), y + height(box))
        if (
            best > SLIDE_MATCH
            and (x, y) != (left, top)
            and Strokes.find(earlier, place).share_kept(now) < PRESENT_SHARE
        ):
            return True
    return False


def _resting_strokes(box: Box, history: History) -> Strokes:
    """The strokes in `box`, without those of whatever moves behind the text."""
    strokes = _ink_strokes(history[-1][1], box)
    resting = strokes.only(strokes.kept_in(history[max(-2, -len(history))][1]))
    return resting if len(resting) >= PRESENT_SHARE * len(strokes) else strokes


def _ink_strokes(grey: Grey, box: Box) -> Strokes:
    """Before railings or blinds, most strokes are the scenery's, and would be there before the text and after it."""
    strokes = Strokes.find(grey, grow(box, 1))
    left, top, right, bottom = box
    reach = max(4, height(box) // 2)
    bands = (left, top - 2 - reach, right, top - 2), (left, bottom + 2, right, bottom + 2 + reach)
    around = Strokes.join([Strokes.find(grey, band) for band in bands])
    if not len(strokes) or len(around) / (2 * reach) < BUSY_SHARE * len(strokes) / max(1, height(box)):
        return strokes
    ink = strokes.only(np.abs(strokes.contrast) > STANDS_OUT * np.percentile(np.abs(around.contrast), 95))
    return ink if len(ink) >= MIN_INK_SHARE * len(strokes) else strokes


def _surroundings(grey: Grey, box: Box) -> Grey:
    return crop(grey, grow(box, FRINGE)).copy()
