"""One tracked line of text, and the appearance model by which it is followed without OCR."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection
from local_eyes.engines.imaging.pixels import Grey, crop
from local_eyes.engines.page.lines import Line
from local_eyes.engines.video.edge_points import MIN_CONTRAST, EdgePoints, background_level
from local_eyes.engines.video.model import History
from local_eyes.engines.video.scrolling import Scroll
from local_eyes.engines.video.text.events import TextTimeline

# A line is present while it keeps this share of its edge points; other words in its place have a third by chance.
PRESENT_SHARE = 0.55
# It is intact while every letter keeps this share.
INTACT_SHARE = 0.8
# Edge points in the smallest stroke whose loss changes a character.
MIN_LOST_POINTS = 4
# Grey levels by which a line's place must differ from its background to be occluded rather than empty.
OCCLUSION_CONTRAST = 12
# A changed letter moves some pixels by this share of the contrast; compression noise does not.
CHANGED_SHARE = 0.35
# Pixels around a line that belong to its template, and that a pointer is wide at most.
TEMPLATE_MARGIN, POINTER_WIDTH = 8, 32
# The side of a square that fits in a pointer, and in no stroke of text that is as low as one.
SOLID_PATCH_SIDE = 5
# A background is cluttered when it has this share of a line's density of edges. The line's own edges are then those
# with this many times its contrast, if at least this share of them have that.
CLUTTER_SHARE, CONTRAST_RATIO, MIN_INK_SHARE = 0.3, 1.15, 0.15
# A line has moved with a scroll when this share of its edges has.
SCROLLED_SHARE = 0.8


@dataclass(eq=False)
class TextTrack:
    timeline: TextTimeline
    line: Line  # as last read
    edges: EdgePoints
    template: Grey  # its pixels as last read, with a margin
    started_at: float
    read_at: float
    lost_at: float | None = None  # None while it is visible
    is_occluded: bool = False  # it was lost under something, rather than erased
    is_moving: bool = False  # it was never stable, and is only read now and then
    needs_rereading: bool = False  # it has lost edges, and its box has been invalidated

    @classmethod
    def start(cls, line: Line, start: float, history: History) -> "TextTrack":
        (time, grey), edges = history[-1], text_edges(line.box, history)
        return cls(TextTimeline(start, line.text, line.box), line, edges, _template(grey, line.box), start, time)

    def update(self, line: Line, history: History) -> None:
        self.read_at, grey = history[-1]
        self.line, self.edges, self.lost_at = line, text_edges(line.box, history), None
        self.template, self.needs_rereading = _template(grey, line.box), False

    def change_in(self, grey: Grey) -> Literal["none", "pointer came", "pointer went", "other"]:
        """What has happened to the line's pixels since it was read."""
        now = _template(grey, self.line.box)
        changed = cv2.blur(cv2.absdiff(now, self.template), (2, 2)) > CHANGED_SHARE * int(np.ptp(self.template))
        top = min(TEMPLATE_MARGIN, self.line.box[1])
        rows = changed[top : top + height(self.line.box)]
        if not rows.any():
            return "none"
        left, _, span, _ = cv2.boundingRect(rows.astype(np.uint8))
        if span > POINTER_WIDTH:
            return "other"
        # A pointer sticks out of the line that it points at; a changed letter or a caret does not, or hardly.
        outside = np.zeros_like(changed)
        outside[:, max(0, left - POINTER_WIDTH // 4) : left + span + POINTER_WIDTH // 4] = True
        outside[max(0, top - TEMPLATE_MARGIN // 2) : top + height(self.line.box) + TEMPLATE_MARGIN // 2] = False
        if not (outside := outside & changed).any():
            # One that lies within the line is still thicker than any stroke. So is a block caret, at the line's end.
            had, has = self._has_solid_patch(self.template), self._has_solid_patch(now)
            if had == has or left + span >= now.shape[1] - TEMPLATE_MARGIN:
                return "other"
            return "pointer came" if has else "pointer went"
        before, after = (np.abs(pixels[outside] - self._background).mean() for pixels in (self.template, now))
        return "pointer came" if after > before else "pointer went"

    def _has_solid_patch(self, pixels: Grey) -> bool:
        ink = np.abs(pixels - self._background) > CHANGED_SHARE * int(np.ptp(self.template))
        return bool(cv2.erode(ink.astype(np.uint8), np.ones((SOLID_PATCH_SIDE, SOLID_PATCH_SIDE), np.uint8)).any())

    @property
    def _background(self) -> float:
        return float(background_level(self.template))

    def is_present(self, grey: Grey) -> bool:
        return not len(self.edges) or self.edges.share_kept(grey) >= PRESENT_SHARE

    def is_intact(self, grey: Grey) -> bool:
        return self.edges.min_share_kept(grey, letter_width(self.line.box)) >= INTACT_SHARE

    def has_lost_edges(self, history: History) -> bool:
        """Whether, on a still background, some of its edges have gone, as when an 8 turns into a 3."""
        if len(history) < 2 or np.count_nonzero(~self.edges.kept_in(history[-1].grey)) < MIN_LOST_POINTS:
            return False
        now, before = (crop(grey, grow(self.line.box, 4)) for _, grey in (history[-1], history[-2]))
        return bool(cv2.norm(now, before, cv2.NORM_INF) < MIN_CONTRAST) and not self.is_intact(history[-1].grey)

    def is_partly_occluded(self, rest: Box, grey: Grey) -> bool:
        """Whether its part in `rest` is still there, and what is missing is occluded rather than erased."""
        return self.edges.inside(rest).share_kept(grey) >= PRESENT_SHARE and self._is_occluded(grey)

    def follows(self, scroll: Scroll, grey: Grey) -> bool:
        """Whether it is now where the scroll would take it, or has left the pane with the rest."""
        moved = self.edges.shifted(scroll.distance)
        moved = moved.only((moved.y >= scroll.pane[1]) & (moved.y < scroll.pane[3]))
        in_place = self.edges.share_kept(grey)
        if 2 * len(moved) < len(self.edges):
            return not self.is_intact(grey)
        return moved.share_kept(grey) >= max(SCROLLED_SHARE, in_place - (1 - SCROLLED_SHARE) / 4)

    def move(self, distance: int) -> None:
        self.line, self.edges = self.line.moved(0, distance), self.edges.shifted(distance)

    def mark_lost(self, time: float, grey: Grey) -> None:
        self.lost_at, self.is_occluded = time, self._is_occluded(grey)

    def _is_occluded(self, grey: Grey) -> bool:
        lost = self.edges.only(~self.edges.kept_in(grey))
        return len(lost) > 0 and float(np.abs(grey[lost.y, lost.x] - self._background).mean()) > OCCLUSION_CONTRAST

    def overlaps(self, box: Box) -> bool:
        mine = self.line.box
        shared = intersection(mine, box)
        return 2 * area(shared) >= min(area(mine), area(box)) and 2 * height(shared) >= max(height(mine), height(box))


def letter_width(line: Box) -> int:
    return height(line) * 2 // 3


def text_edges(box: Box, history: History) -> EdgePoints:
    """The edges in `box`, without those of whatever moves behind the text."""
    edges = _foreground_edges(history[-1].grey, box)
    stable = edges.only(edges.kept_in(history[max(-2, -len(history))][1]))
    return stable if len(stable) >= PRESENT_SHARE * len(edges) else edges


def _foreground_edges(grey: Grey, box: Box) -> EdgePoints:
    """In front of railings or blinds, most edges are the background's, and outlast the text."""
    edges = EdgePoints.find(grey, grow(box, 1))
    left, top, right, bottom = box
    reach = max(4, height(box) // 2)
    bands = (left, top - 2 - reach, right, top - 2), (left, bottom + 2, right, bottom + 2 + reach)
    around = EdgePoints.join([EdgePoints.find(grey, band) for band in bands])
    if not len(edges) or len(around) / (2 * reach) < CLUTTER_SHARE * len(edges) / max(1, height(box)):
        return edges
    ink = edges.only(np.abs(edges.contrast) > CONTRAST_RATIO * np.percentile(np.abs(around.contrast), 95))
    return ink if len(ink) >= MIN_INK_SHARE * len(edges) else edges


def _template(grey: Grey, box: Box) -> Grey:
    return crop(grey, grow(box, TEMPLATE_MARGIN)).copy()
