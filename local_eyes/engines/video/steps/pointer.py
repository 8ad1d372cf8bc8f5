"""The mouse pointer, followed from frame to frame. Its shapes are learned from the recording, by their moving."""

import math
from collections import deque
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, centre, grow, height, join_overlapping, width
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.video.steps.points import Point
from local_eyes.engines.video.strokes import Flags, Grey

# A pointer is black and white, so that it shows on anything: it changes pixels by more than a hover effect does.
CONTRAST, DARK, LIGHT = 60, 90, 170
# Its height in pixels, from the smallest theme to an enlarged one on a dense screen. A small spinner is less.
MIN_HEIGHT, MAX_SIDE = 15, 72
MIN_TONE_PIXELS = 10
# The root mean square, in grey levels, by which a compressed pointer differs from itself.
MAX_ERROR = 62
# An I-beam is the same upside down and mirrored, and points with its middle.
SYMMETRY = 0.75
# A caret goes from one place to another too, by this many pixels at most.
MAX_KEYSTROKE = 20
MAX_SHAPES, MAX_CANDIDATES = 6, 8


@dataclass(frozen=True, eq=False)
class Shape:
    pixels: Grey
    mask: Flags
    body: Flags  # the part that stood out where it was first seen

    @cached_property
    def hotspot(self) -> Point:
        rows, columns = np.nonzero(self.body)
        if min((self.body & np.flip(self.body, axis)).sum() for axis in (0, 1)) >= SYMMETRY * len(rows):
            return centre((0, 0, self.body.shape[1], len(self.body)))
        return float(columns[rows <= rows.min() + 1].mean()), float(rows.min())


@dataclass(frozen=True)
class Pointer:
    shape: Shape
    box: Box

    @property
    def point(self) -> Point:
        return self.box[0] + self.shape.hotspot[0], self.box[1] + self.shape.hotspot[1]

    def is_in(self, grey: Grey) -> bool:
        errors = cv2.absdiff(crop(grey, self.box), self.shape.pixels)[self.shape.mask]
        return bool(np.square(errors, dtype=np.float32).mean() <= MAX_ERROR**2)


class PointerTracker:
    def __init__(self) -> None:
        self.pointer: Pointer | None = None
        self._shapes: deque[Shape] = deque(maxlen=MAX_SHAPES)

    def update(self, before: Grey, after: Grey, changed: Flags) -> Pointer | None:
        """`changed` are the pixels that differ by `CONTRAST`. When a lost pointer moves, returns where it had been."""
        old = self.pointer
        stays = old is not None and old.is_in(after)
        blobs = find_blobs(changed)
        if old and stays:
            # A caret or a letter can pass for an I-beam, and stay while the real one moves on.
            small = [blob for blob in blobs if max(width(blob), height(blob)) <= 2 * MAX_SIDE]
            return self._find_moving(small, changed, before, after) if len(small) <= MAX_CANDIDATES else None
        unproven = [old.shape] if old and old.shape not in self._shapes else []
        if found := _search([*self._shapes, *unproven], blobs, after, before):
            # Typing hides the pointer, and the caret that was taken for its new shape then creeps along the line.
            if (
                old
                and found.shape in unproven
                and found.box[1] == old.box[1]
                and 0 < found.box[0] - old.box[0] <= MAX_KEYSTROKE
            ):
                self.pointer = None
                return None
            self._learn(found)
            return None if old else _nearest(_appeared(blobs, changed, before, after), found)
        if old:
            self.pointer = _nearest(_appeared(blobs, changed, after, before), old)
            return None
        return self._find_moving(blobs, changed, before, after)

    def _find_moving(self, blobs: list[Box], changed: Flags, before: Grey, after: Grey) -> Pointer | None:
        """Takes up whatever pointer-like thing has gone from one place to another, and returns where it was."""
        known = _search(list(self._shapes), blobs, after, before)
        for candidate in [known] if known else _appeared(blobs, changed, after, before):
            origin = _search([candidate.shape], blobs, before, after)
            if origin and math.dist(origin.point, candidate.point) > MAX_KEYSTROKE:
                self._learn(candidate)
                return origin
        return None

    def _learn(self, pointer: Pointer) -> None:
        self.pointer = pointer
        if pointer.shape in self._shapes:
            self._shapes.remove(pointer.shape)
        self._shapes.appendleft(pointer.shape)


def find_blobs(flags: Flags, min_pixels: int = 1) -> list[Box]:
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


def _search(shapes: list[Shape], blobs: list[Box], grey: Grey, other: Grey) -> Pointer | None:
    """The best match of a shape that is in `grey` and not in `other`."""
    best, found = float(MAX_ERROR**2), None
    for shape in shapes:
        rows, columns = shape.pixels.shape
        for box in join_overlapping(grow(blob, max(rows, columns)) for blob in blobs):
            if crop(grey, box).shape[0] < rows or crop(grey, box).shape[1] < columns:
                continue
            here, there = (
                cv2.matchTemplate(crop(frame, box), shape.pixels, cv2.TM_SQDIFF, mask=shape.mask.view(np.uint8))
                / shape.mask.sum()
                for frame in (grey, other)
            )
            error, _, (x, y), _ = cv2.minMaxLoc(np.where(there > here + MAX_ERROR**2 / 2, here, np.inf))
            if error < best and x >= 0:
                left, top = max(0, box[0]) + x, max(0, box[1]) + y
                best, found = error, Pointer(shape, (left, top, left + columns, top + rows))
    return found


def _appeared(blobs: list[Box], changed: Flags, grey: Grey, other: Grey) -> list[Pointer]:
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
            shape = Shape(crop(pixels, tight).copy(), crop(dark | light, tight).copy(), crop(body, tight).copy())
            pointer = Pointer(shape, (box[0] + x, box[1] + y, box[0] + x + across, box[1] + y + down))
            found += [] if pointer.is_in(other) else [pointer]
    return found[:MAX_CANDIDATES]


def _nearest(candidates: list[Pointer], to: Pointer) -> Pointer | None:
    return min(candidates, key=lambda candidate: math.dist(candidate.point, to.point), default=None)
