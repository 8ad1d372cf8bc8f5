"""The mouse pointer, tracked by template matching. Its templates are learned from the recording, as it moves."""

import math
from collections import deque
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, Position, centre, grow, height, join_overlapping, width
from local_eyes.engines.imaging.pixels import Grey, Mask, bounds_of, crop

# A pointer is black and white, so that it shows on anything: it changes pixels by more than a hover effect does.
CONTRAST = 60
# Grey levels that count as its black and its white, and the pixels that it has of each.
DARK, LIGHT, MIN_TONE_PIXELS = 90, 170, 10
# Its height in pixels, from the smallest theme to an enlarged one on a dense screen. A small spinner is less.
MIN_HEIGHT, MAX_SIDE = 15, 72
# The root mean square, in grey levels, by which a compressed pointer differs from itself.
MAX_ERROR = 62
# An I-beam is the same upside down and mirrored, and points with its middle.
SYMMETRY = 0.75
# A caret goes from one place to another too, by this many pixels at most.
MAX_KEYSTROKE = 20
# Pixels that a pointer at rest covers in its first sample of movement.
MAX_START_PIXELS = 40
# Arrow, hand, I-beam and a few resize arrows; and the blobs that are tried as a new one in each sample.
MAX_TEMPLATES, MAX_CANDIDATES = 6, 8


@dataclass(frozen=True, eq=False)
class PointerTemplate:
    pixels: Grey
    mask: Mask  # the pixels that are matched
    body: Mask  # the part that stood out where it was first seen

    @cached_property
    def is_i_beam(self) -> bool:
        overlap = min((self.body & np.flip(self.body, axis)).sum() for axis in (0, 1))
        return bool(overlap >= SYMMETRY * self.body.sum())

    @cached_property
    def hotspot(self) -> Position:
        if self.is_i_beam:
            return centre(bounds_of(self.body))
        rows, columns = np.nonzero(self.body)
        return float(columns[rows <= rows.min() + 1].mean()), float(rows.min())


@dataclass(frozen=True)
class Pointer:
    template: PointerTemplate
    box: Box

    @property
    def point(self) -> Position:
        return self.box[0] + self.template.hotspot[0], self.box[1] + self.template.hotspot[1]

    def is_in(self, grey: Grey) -> bool:
        errors = cv2.absdiff(crop(grey, self.box), self.template.pixels)[self.template.mask]
        return bool(np.square(errors, dtype=np.float32).mean() <= MAX_ERROR**2)


class PointerTracker:
    def __init__(self) -> None:
        self.pointer: Pointer | None = None
        self._resting: Pointer | None = None  # where it was last at rest, until it is seen to move
        self._templates: deque[PointerTemplate] = deque(maxlen=MAX_TEMPLATES)

    def update(self, before: Grey, after: Grey, changed: Mask) -> Pointer | None:
        """`changed` are the pixels that differ by `CONTRAST`. When a lost pointer moves, returns where it had been."""
        old, blobs = self.pointer, find_blobs(changed)
        if old and old.is_in(after):
            self.hold()
            # A caret or a letter can pass for an I-beam, and stay while the real one moves on.
            small = [blob for blob in blobs if max(width(blob), height(blob)) <= 2 * MAX_SIDE]
            return self._acquire(small, changed, before, after) if len(small) <= MAX_CANDIDATES else None
        tentative = [old.template] if old and old.template not in self._templates else []
        found = _best_match([*self._templates, *tentative], blobs, after, before)
        if found and self._is_plausible(found):
            # The caret that was taken for a new shape advances along the line.
            if old and found.template in tentative and _is_keystroke_apart(old.box, found.box):
                self.pointer = None
                return None
            hidden = self._resting
            self._confirm(found)
            return None if old else hidden or _nearest(_new_candidates(blobs, changed, before, after), found)
        if old:
            candidates = _new_candidates(blobs, changed, after, before)
            self.pointer = _nearest([new for new in candidates if self._is_plausible(new)], old)
            return None
        return self._acquire(blobs, changed, before, after)

    def hold(self) -> None:
        """The pointer is where it was."""
        self._resting = self.pointer or self._resting

    def _is_plausible(self, new: Pointer) -> bool:
        """Typing hides a pointer at rest, and a caret or a letter can then pass for an I-beam or a new shape."""
        if not self._resting or (new.template in self._templates and not new.template.is_i_beam):
            return True
        return math.dist(new.point, self._resting.point) <= MAX_START_PIXELS

    def _acquire(self, blobs: list[Box], changed: Mask, before: Grey, after: Grey) -> Pointer | None:
        """Starts to track whatever pointer-like thing has gone from one place to another, and returns where it was."""
        known = _best_match(list(self._templates), blobs, after, before)
        for candidate in [known] if known else _new_candidates(blobs, changed, after, before):
            origin = _best_match([candidate.template], blobs, before, after)
            if origin and math.dist(origin.point, candidate.point) > MAX_KEYSTROKE:
                self._confirm(candidate)
                return origin
        return None

    def _confirm(self, pointer: Pointer) -> None:
        self.pointer, self._resting = pointer, None
        if pointer.template in self._templates:
            self._templates.remove(pointer.template)
        self._templates.appendleft(pointer.template)


def find_blobs(flags: Mask, min_pixels: int = 1) -> list[Box]:
    """Around each group of true pixels that lie within a few pixels of each other."""
    left, top, across, down = cv2.boundingRect(flags.view(np.uint8))
    if not across:
        return []
    inside = np.pad(flags[top : top + down, left : left + across], 2).view(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(inside, np.ones((5, 5), np.uint8)))
    sizes = np.bincount(labels[inside > 0], minlength=count)
    return [
        (left + x, top + y, left + x + w - 4, top + y + h - 4)
        for x, y, w, h, _ in stats[1:][sizes[1:] >= min_pixels].tolist()
    ]


def _best_match(templates: list[PointerTemplate], blobs: list[Box], grey: Grey, other: Grey) -> Pointer | None:
    """The best match of a template that is in `grey` and not in `other`."""
    best, found = float(MAX_ERROR**2), None
    for template in templates:
        rows, columns = template.pixels.shape
        for box in join_overlapping(grow(blob, max(rows, columns)) for blob in blobs):
            if crop(grey, box).shape[0] < rows or crop(grey, box).shape[1] < columns:
                continue
            here, there = (
                cv2.matchTemplate(crop(frame, box), template.pixels, cv2.TM_SQDIFF, mask=template.mask.view(np.uint8))
                / template.mask.sum()
                for frame in (grey, other)
            )
            error, _, (x, y), _ = cv2.minMaxLoc(np.where(there > here + MAX_ERROR**2 / 2, here, np.inf))
            if error < best and x >= 0:
                left, top = max(0, box[0]) + x, max(0, box[1]) + y
                best, found = error, Pointer(template, (left, top, left + columns, top + rows))
    return found


def _new_candidates(blobs: list[Box], changed: Mask, grey: Grey, other: Grey) -> list[Pointer]:
    """What may be a pointer of a new shape, in `grey` and not in `other`."""
    found = []
    small = [box for box in blobs if MIN_HEIGHT <= height(box) <= 2 * MAX_SIDE and width(box) <= 2 * MAX_SIDE]
    for blob in small[: 4 * MAX_CANDIDATES]:
        box = max(0, blob[0] - 2), max(0, blob[1] - 2), blob[2] + 2, blob[3] + 2
        pixels, background = crop(grey, box), np.median(crop(grey, grow(blob, 4)))
        body = crop(changed, box) & (np.abs(pixels - background) >= CONTRAST)
        outlined = cv2.dilate(body.view(np.uint8), np.ones((3, 3), np.uint8))
        x, y, across, down = cv2.boundingRect(outlined)
        dark, light = (outlined > 0) & (pixels <= DARK), (outlined > 0) & (pixels >= LIGHT)
        is_pointer_sized = MIN_HEIGHT + 2 <= down <= MAX_SIDE and 6 <= across <= 1.3 * down
        if is_pointer_sized and min(dark.sum(), light.sum()) >= MIN_TONE_PIXELS:
            tight = x, y, x + across, y + down
            template = PointerTemplate(
                crop(pixels, tight).copy(), crop(dark | light, tight).copy(), crop(body, tight).copy()
            )
            pointer = Pointer(template, (box[0] + x, box[1] + y, box[0] + x + across, box[1] + y + down))
            if not pointer.is_in(other):
                found.append(pointer)
    return found[:MAX_CANDIDATES]


def _is_keystroke_apart(old: Box, new: Box) -> bool:
    return new[1] == old[1] and 0 < new[0] - old[0] <= MAX_KEYSTROKE


def _nearest(candidates: list[Pointer], to: Pointer) -> Pointer | None:
    return min(candidates, key=lambda candidate: math.dist(candidate.point, to.point), default=None)
