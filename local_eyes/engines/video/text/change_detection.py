"""Region proposals for the OCR: the parts of the frame that have changed since they were read, and may hold text."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, intersection, shift
from local_eyes.engines.imaging.pixels import Grey, Mask, crop
from local_eyes.engines.video.edge_points import EdgePoints, background_level
from local_eyes.engines.video.model import GreyFrame
from local_eyes.engines.video.scrolling import Scroll
from local_eyes.engines.video.text.cell_grid import CELL, CellGrid, cell_slices

# Grey levels by which a pixel must differ to count as changed; less than any stroke's contrast.
MIN_CHANGE = 24
# And to count as not quite still.
MIN_MOTION = 8
# Samples that are kept, and how many of them text takes at most to appear.
HISTORY_SAMPLES = 9
ONSET_SAMPLES = 4
# This share of a cell's new edges must have come within those samples, or have been stable through all the history.
MIN_UNDRIFTING_SHARE = 0.75
# Text is read once it is stable in two samples running; when the search is strict, in this many.
STRICT_STABLE_SAMPLES = 3
# An edge is stable while its contrast changes by less than this share, as in the last steps of a fade.
STABLE_TOLERANCE, STRICT_STABLE_TOLERANCE = 0.35, 0.2
# New edge points that make a cell a candidate: one changed digit gives this many.
MIN_CELL_POINTS = 4
# And that make a new word: "OK" in small type has twice as many, and over this many a row.
MIN_WORD_POINTS = 24
MIN_POINTS_PER_ROW = 4.0
# Both sides of a stroke are edges, so text has about as many rising as falling ones; an object's outline has not.
MIN_BALANCE = 0.25
# Cells between the words of one line, at most.
WORD_GAP_CELLS = 3
# Edge points in a cell full of text, and the cells of a few words; a pointer fills fewer.
DENSE_POINTS = 16
MIN_MOVING_CELLS = 8


@dataclass(frozen=True)
class Proposals:
    regions: list[Box]  # around new, stable edges that look like text
    edges: EdgePoints  # those edges
    moving: Box | None  # around dense edges that are not stable, as in rolling credits


class ChangeDetector:
    """Background subtraction on a grid of cells, against a reference frame: the screen as it was last read."""

    def __init__(self, width: int, height: int, *, needs_stability: bool) -> None:
        """Without `needs_stability`, samples are too far apart to tell text from motion, so all changes are read."""
        self.history: deque[GreyFrame] = deque(maxlen=HISTORY_SAMPLES)
        self._needs_stability = needs_stability
        self._grid = CellGrid(width, height)
        self._reference: Grey = np.zeros((height, width), np.uint8)
        self._changed, self._extent = self._grid.mask(), self._grid.frame

    def add(self, time: float, grey: Grey) -> None:
        self.history.append(GreyFrame(time, grey))
        self._compare()

    def changed_since_last_sample(self) -> Box:
        return self._grid.bounding_box(self._grid.differing(self.history[-1].grey, self.history[-2].grey, MIN_CHANGE))

    def compensate(self, scroll: Scroll, fixed: list[Box]) -> None:
        """Scrolls the earlier samples too, so that scrolling text is stable, and only what came into view is new.

        `fixed` are the lines that did not move with it.
        """
        now = self.history[-1].grey
        overlay, background = scroll.overlay(self.history[-2].grey, now), background_level(crop(now, scroll.pane)[::4])
        for box in fixed:
            crop(overlay, shift(box, -scroll.pane[0], -scroll.pane[1]))[:] = True
        for age in range(len(self.history) - 1):
            time, grey = self.history[age]
            self.history[age] = GreyFrame(time, scroll.compensated(grey, overlay, background))
        self._reference = scroll.compensated(self._reference, overlay, background)
        self._compare()

    def _compare(self) -> None:
        grey = self.history[-1].grey
        self._changed = self._grid.differing(grey, self._reference, MIN_CHANGE)
        self._extent = self._grid.bounding_box(self._changed)

    def has_changed_in(self, box: Box) -> bool:
        left, top, right, bottom = self._extent
        is_near = box[0] < right and left < box[2] and box[1] < bottom and top < box[3]
        return is_near and bool(self._changed[cell_slices(box)].any())

    def update_reference(self, box: Box) -> None:
        """What is in `box` now has been read, and is no longer a change."""
        crop(self._reference, box)[:] = crop(self.history[-1].grey, box)

    def invalidate(self, box: Box) -> None:
        """Whatever is in `box` from now on is a change, even what was there before."""
        crop(self._reference, box)[:] = 255 - crop(self.history[-1].grey, box).mean() // 128 * 255

    def propose(self, known: list[Box], *, strict: bool) -> Proposals | None:
        """`known` are the lines on screen: even one changed character in them counts, but nothing behind them.

        `strict` is for footage that keeps giving false positives: edges must be stable for longer, and more exactly.
        """
        if not self._changed.any() or (self._needs_stability and len(self.history) < 2):
            return None
        grey = self.history[-1].grey
        edges = EdgePoints.join([EdgePoints.find(grey, band) for band in self._grid.bands(self._changed)])
        stable = self._stable(edges, strict=strict) if self._needs_stability else edges
        new_edges = stable.only(~stable.kept_in(self._reference))
        counts, stable_counts, new_counts = (self._grid.count(some) for some in (edges, stable, new_edges))
        # In anything that moves, up to a third of the edges coincide by chance.
        is_stable = 2 * stable_counts >= counts
        is_new = is_stable & (new_counts >= MIN_CELL_POINTS)
        if self._needs_stability and len(self.history) > ONSET_SAMPLES and is_new.any():
            is_new &= self._is_not_drifting(new_edges, new_counts)
        in_known = self._grid.mask(*known) if is_new.any() else self._grid.mask()
        if self._needs_stability and (is_new & in_known).any():
            is_new &= ~(in_known & self._is_background_motion(new_counts))
        new_edges = new_edges.only(is_new[new_edges.y // CELL, new_edges.x // CELL])
        moving = self._changed & ~is_new & (counts - stable_counts >= DENSE_POINTS)
        regions = self._regions(is_new, self._changed & (stable_counts >= MIN_CELL_POINTS), new_edges, in_known)
        textless = self._changed & is_stable & (is_new | (new_counts < MIN_CELL_POINTS))
        self._absorb_into_reference(textless & ~self._grid.mask(*regions))
        regions = [_without_known_rows(region, new_edges, known) for region in regions]
        has_moving_text = np.count_nonzero(moving) >= MIN_MOVING_CELLS
        return Proposals(regions, new_edges, self._grid.bounding_box(moving) if has_moving_text else None)

    def _stable(self, edges: EdgePoints, *, strict: bool) -> EdgePoints:
        samples, tolerance = (STRICT_STABLE_SAMPLES, STRICT_STABLE_TOLERANCE) if strict else (2, STABLE_TOLERANCE)
        for earlier in list(self.history)[-samples:-1]:
            edges = edges.only(edges.stable_in(earlier.grey, tolerance))
        return edges

    def _is_not_drifting(self, new_edges: EdgePoints, new_counts: NDArray[np.intp]) -> Mask:
        """A slow pan is stable from one sample to the next too; but its edges neither appear at once nor stay."""
        sudden = new_edges.only(~new_edges.kept_in(self.history[-1 - ONSET_SAMPLES].grey))
        lasting = new_edges.only(new_edges.stable_in(self.history[0].grey, STABLE_TOLERANCE))
        return np.maximum(self._grid.count(sudden), self._grid.count(lasting)) >= MIN_UNDRIFTING_SHARE * new_counts

    def _is_background_motion(self, new_counts: NDArray[np.intp]) -> Mask:
        """Cells whose few new edges come with motion: a new letter would bring more."""
        moves = self._grid.differing(self.history[-1].grey, self.history[-2].grey, MIN_MOTION, self._extent)
        return moves & (new_counts < DENSE_POINTS)

    def _absorb_into_reference(self, textless: Mask) -> None:
        """Updates the reference in cells that changed without gaining text and have since been still."""
        if not textless.any() or (self._needs_stability and len(self.history) < HISTORY_SAMPLES):
            return
        grey = self.history[-1].grey
        if self._needs_stability:
            textless = textless & ~self._grid.differing(grey, self.history[0].grey, MIN_MOTION, self._extent)
        if textless.any():
            mask = cv2.resize(textless.astype(np.uint8), None, fx=CELL, fy=CELL, interpolation=cv2.INTER_NEAREST)
            cv2.copyTo(grey, mask[: grey.shape[0], : grey.shape[1]], self._reference)

    def _regions(self, is_new: Mask, has_edges: Mask, new_edges: EdgePoints, in_known: Mask) -> list[Box]:
        if not is_new.any():
            return []
        across = np.ones((1, WORD_GAP_CELLS + 1), np.uint8)
        count, labels = cv2.connectedComponents(cv2.dilate(is_new.astype(np.uint8), across))
        owners = labels[new_edges.y // CELL, new_edges.x // CELL]
        regions = []
        for label in range(1, count):
            cells = is_new & (labels == label)
            may_be_text = (cells & in_known).any() or _looks_like_text(new_edges.only(owners == label))
            if may_be_text and not self._is_scrolling(self._grid.bounding_box(cells)):
                regions.append(self._widened_to_lines(cells, has_edges))
        return regions

    def _is_scrolling(self, box: Box) -> bool:
        """Vertical edges look stable while they slide up or down; horizontal ones do not."""
        if not self._needs_stability:
            return False
        left, top, right, bottom = box
        now, before = (np.ascontiguousarray(self.history[age].grey[top:bottom, left:right].T) for age in (-1, -2))
        horizontal = EdgePoints.find(now, (0, 0, bottom - top, right - left))
        return len(horizontal) > 0 and horizontal.share_kept(before) < 0.5

    def _widened_to_lines(self, cells: Mask, has_edges: Mask) -> Box:
        """Around `cells`, widened along their rows for as long as edges go on."""
        left, top, right, bottom = self._grid.bounding_box(cells)
        columns = np.flatnonzero((has_edges | cells)[top // CELL : -(-bottom // CELL)].any(axis=0))
        for run in np.split(columns, np.flatnonzero(np.diff(columns) > WORD_GAP_CELLS) + 1):
            if run[0] * CELL < right and left < (run[-1] + 1) * CELL:
                left, right = min(left, int(run[0]) * CELL), max(right, int(run[-1] + 1) * CELL)
        return intersection((left, top, right, bottom), self._grid.frame)


def _without_known_rows(region: Box, new_edges: EdgePoints, known: list[Box]) -> Box:
    """Without the fringes of known lines above and below its new edges, which would be read again."""
    left, top, right, bottom = region
    rows = new_edges.inside(region).y
    for box in known if len(rows) else []:
        if box[0] < right and left < box[2]:
            top = max(top, box[3]) if box[3] <= rows.min() else top
            bottom = min(bottom, box[1]) if box[1] > rows.max() else bottom
    return left, top, right, bottom


def _looks_like_text(edges: EdgePoints) -> bool:
    if len(edges) < MIN_WORD_POINTS or len(edges) < MIN_POINTS_PER_ROW * len(np.unique(edges.y)):
        return False
    return bool(MIN_BALANCE < np.mean(edges.contrast > 0) < 1 - MIN_BALANCE)
