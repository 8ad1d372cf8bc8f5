"""Which parts of the picture have changed since they were last read, and which of them may hold new text."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, intersection, shift
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.video.scrolling import Scroll
from local_eyes.engines.video.strokes import Flags, Grey, Strokes, background_level

CELL = 16  # pixels a side
# Grey levels by which a pixel must differ to count as changed; less than any stroke's contrast.
MIN_CHANGE = 24
# Samples that are remembered, and how many of them back something sudden was not there yet.
HISTORY = 9
SUDDEN = 4
# Text is read once it is in two samples running; at the latest, in this many.
RESTING_SAMPLES = 3
# An edge is steady while its contrast changes by less than this share, as in the last steps of a fade.
STEADY_SHARE, STRICT_STEADY_SHARE = 0.35, 0.2
# New edge points that make a cell worth a look: one changed digit gives this many.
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
class NewStrokes:
    regions: list[Box]  # where new strokes have come to rest
    strokes: Strokes  # those strokes
    moving: Box | None  # around dense strokes that do not rest


class Changes:
    def __init__(self, shape: tuple[int, ...], *, must_rest: bool) -> None:
        """Without `must_rest`, samples are too far apart to tell what rests, and all that is new is read."""
        self.history: deque[tuple[float, Grey]] = deque(maxlen=HISTORY)
        self._must_rest = must_rest
        self._frame: Box = (0, 0, shape[1], shape[0])
        self._extent = self._frame
        self._seen: Grey = np.zeros(shape, np.uint8)
        self._changed: Flags = np.zeros((-(-shape[0] // CELL), -(-shape[1] // CELL)), bool)
        self._scratch: Grey = np.zeros((len(self._changed) * CELL // 2, self._changed.shape[1] * CELL), np.uint8)

    def add(self, time: float, grey: Grey) -> None:
        self.history.append((time, grey))
        self._compare()

    def since_last_sample(self) -> Box:
        return self._around(self._differing_cells(self.history[-1][1], self.history[-2][1], MIN_CHANGE, self._frame))

    def compensate(self, scroll: Scroll, fixed: list[Box]) -> None:
        """Scrolls the earlier samples too, so that scrolling text rests, and only what came into view is new.

        `fixed` are the lines that did not move with it.
        """
        now = self.history[-1][1]
        overlay, background = scroll.overlay(self.history[-2][1], now), background_level(crop(now, scroll.pane)[::4])
        for box in fixed:
            crop(overlay, shift(box, -scroll.pane[0], -scroll.pane[1]))[:] = True
        for age in range(len(self.history) - 1):
            time, grey = self.history[age]
            self.history[age] = time, scroll.applied(grey, overlay, background)
        self._seen = scroll.applied(self._seen, overlay, background)
        self._compare()

    def _compare(self) -> None:
        grey = self.history[-1][1]
        self._changed = self._differing_cells(grey, self._seen, MIN_CHANGE, self._frame)
        self._extent = self._around(self._changed)

    def touches(self, box: Box) -> bool:
        left, top, right, bottom = self._extent
        is_near = box[0] < right and left < box[2] and box[1] < bottom and top < box[3]
        return is_near and bool(self._changed[_cell_slices(box)].any())

    def accept(self, box: Box) -> None:
        """What is in `box` now has been dealt with."""
        crop(self._seen, box)[:] = crop(self.history[-1][1], box)

    def forget(self, box: Box) -> None:
        """Whatever comes to be in `box` is new, even what was there before."""
        crop(self._seen, box)[:] = 255 - crop(self.history[-1][1], box).mean() // 128 * 255

    def new_strokes(self, known: list[Box], *, strict: bool) -> NewStrokes | None:
        """`known` are the lines on screen: even one changed character in them counts, but nothing behind them.

        `strict` is for scenery that keeps passing for text: strokes must then rest for longer, and more exactly.
        """
        if not self._changed.any() or (self._must_rest and len(self.history) < 2):
            return None
        grey = self.history[-1][1]
        strokes = Strokes.join([Strokes.find(grey, band) for band in self._changed_bands()])
        steady = strokes
        if self._must_rest:
            for _, earlier in list(self.history)[-RESTING_SAMPLES if strict else -2 : -1]:
                steady = steady.only(steady.steady_in(earlier, STRICT_STEADY_SHARE if strict else STEADY_SHARE))
        fresh = steady.only(~steady.kept_in(self._seen))
        points, steady_points, fresh_points = (self._per_cell(some) for some in (strokes, steady, fresh))
        # In anything that moves, up to a third of the edges coincide by chance.
        rests = 2 * steady_points >= points
        is_new = rests & (fresh_points >= MIN_CELL_POINTS)
        if self._must_rest and len(self.history) > SUDDEN and is_new.any():
            is_new &= self._is_not_drifting(fresh, fresh_points)
        in_known = np.zeros_like(is_new)
        if is_new.any():
            for box in known:
                in_known[_cell_slices(box)] = True
            if self._must_rest and (is_new & in_known).any():
                is_new &= ~(in_known & self._is_backdrop(fresh_points))
        fresh = fresh.only(is_new[fresh.y // CELL, fresh.x // CELL])
        moving = self._changed & ~is_new & (points - steady_points >= DENSE_POINTS)
        regions = self._regions(is_new, self._changed & (steady_points >= MIN_CELL_POINTS), fresh, in_known)
        harmless = self._changed & rests & (is_new | (fresh_points < MIN_CELL_POINTS))
        for region in regions:
            harmless[_cell_slices(region)] = False
        self._absorb(harmless)
        regions = [_tightened(region, fresh, known) for region in regions]
        return NewStrokes(
            regions, fresh, self._around(moving) if np.count_nonzero(moving) >= MIN_MOVING_CELLS else None
        )

    def _is_not_drifting(self, fresh: Strokes, fresh_points: NDArray[np.intp]) -> Flags:
        """Scenery that drifts is steady from one sample to the next too; but it neither comes at once nor stays."""
        sudden = fresh.only(~fresh.kept_in(self.history[-1 - SUDDEN][1]))
        lasting = fresh.only(fresh.steady_in(self.history[0][1], STEADY_SHARE))
        return np.maximum(self._per_cell(sudden), self._per_cell(lasting)) >= 0.75 * fresh_points

    def _is_backdrop(self, fresh_points: NDArray[np.intp]) -> Flags:
        """Cells whose few new strokes come with movement: a new letter would bring more."""
        moves = self._differing_cells(self.history[-1][1], self.history[-2][1], MIN_CHANGE // 3, self._extent)
        return moves & (fresh_points < DENSE_POINTS)

    def _absorb(self, harmless: Flags) -> None:
        """Stops watching cells that changed without gaining text and have since been still."""
        if not harmless.any() or (self._must_rest and len(self.history) < HISTORY):
            return
        grey = self.history[-1][1]
        if self._must_rest:
            harmless = harmless & ~self._differing_cells(grey, self.history[0][1], MIN_CHANGE // 3, self._extent)
        if harmless.any():
            mask = cv2.resize(harmless.astype(np.uint8), None, fx=CELL, fy=CELL, interpolation=cv2.INTER_NEAREST)
            cv2.copyTo(grey, mask[: grey.shape[0], : grey.shape[1]], self._seen)

    def _regions(self, is_new: Flags, inked: Flags, fresh: Strokes, in_known: Flags) -> list[Box]:
        if not is_new.any():
            return []
        across = np.ones((1, WORD_GAP_CELLS + 1), np.uint8)
        count, labels = cv2.connectedComponents(cv2.dilate(is_new.astype(np.uint8), across))
        owners = labels[fresh.y // CELL, fresh.x // CELL]
        regions = []
        for label in range(1, count):
            cells = is_new & (labels == label)
            may_be_text = (cells & in_known).any() or _looks_like_text(fresh.only(owners == label))
            if may_be_text and not self._is_scrolling(self._around(cells)):
                regions.append(self._whole_lines(cells, inked))
        return regions

    def _is_scrolling(self, box: Box) -> bool:
        """Upright strokes look steady while they slide up or down; level ones do not."""
        if not self._must_rest:
            return False
        left, top, right, bottom = box
        now, before = (np.ascontiguousarray(self.history[age][1][top:bottom, left:right].T) for age in (-1, -2))
        level = Strokes.find(now, (0, 0, bottom - top, right - left))
        return len(level) > 0 and level.share_kept(before) < 0.5

    def _whole_lines(self, cells: Flags, inked: Flags) -> Box:
        """Around `cells`, widened along their rows for as long as strokes go on."""
        left, top, right, bottom = self._around(cells)
        columns = np.flatnonzero((inked | cells)[top // CELL : -(-bottom // CELL)].any(axis=0))
        for run in np.split(columns, np.flatnonzero(np.diff(columns) > WORD_GAP_CELLS) + 1):
            if run[0] * CELL < right and left < (run[-1] + 1) * CELL:
                left, right = min(left, int(run[0]) * CELL), max(right, int(run[-1] + 1) * CELL)
        return intersection((left, top, right, bottom), self._frame)

    def _changed_bands(self) -> list[Box]:
        rows = np.flatnonzero(self._changed.any(axis=1))
        bands = []
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
            left, _, right, _ = self._around(self._changed[run[0] : run[-1] + 1])
            bands.append((left, int(run[0]) * CELL, right, int(run[-1] + 1) * CELL))
        return bands

    def _around(self, cells: Flags) -> Box:
        x, y, width, height = cv2.boundingRect(cells.astype(np.uint8))
        return intersection((x * CELL, y * CELL, (x + width) * CELL, (y + height) * CELL), self._frame)

    def _per_cell(self, strokes: Strokes) -> NDArray[np.intp]:
        cells = strokes.y // CELL * self._changed.shape[1] + strokes.x // CELL
        return np.bincount(cells, minlength=self._changed.size).reshape(self._changed.shape)

    def _differing_cells(self, a: Grey, b: Grey, levels: int, band: Box) -> Flags:
        """Within the rows of `band`. This runs on every sample: it takes every second row, eight pixels at a time."""
        rows, _ = _cell_slices(band)
        a, b = (grey[rows.start * CELL : rows.stop * CELL : 2] for grey in (a, b))
        scratch = self._scratch[rows.start * CELL // 2 : rows.stop * CELL // 2]
        inside = scratch[: len(a), : a.shape[1]]
        cv2.absdiff(a, b, inside)
        cv2.threshold(inside, levels, 255, cv2.THRESH_BINARY, inside)
        words = np.bitwise_or.reduce(scratch.view(np.uint64).reshape(rows.stop - rows.start, CELL // 2, -1), axis=1)
        differing = np.zeros_like(self._changed)
        differing[rows] = (words[:, ::2] | words[:, 1::2]) != 0
        return differing


def _cell_slices(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(0, side) for side in box)
    return slice(top // CELL, -(-bottom // CELL)), slice(left // CELL, -(-right // CELL))


def _tightened(region: Box, fresh: Strokes, known: list[Box]) -> Box:
    """Without the edges of known lines above and below its new strokes, which would be read again."""
    left, top, right, bottom = region
    rows = fresh.inside(region).y
    for box in known if len(rows) else []:
        if box[0] < right and left < box[2]:
            top = max(top, box[3]) if box[3] <= rows.min() else top
            bottom = min(bottom, box[1]) if box[1] > rows.max() else bottom
    return left, top, right, bottom


def _looks_like_text(strokes: Strokes) -> bool:
    if len(strokes) < MIN_WORD_POINTS or len(strokes) < MIN_POINTS_PER_ROW * len(np.unique(strokes.y)):
        return False
    return bool(MIN_BALANCE < np.mean(strokes.contrast > 0) < 1 - MIN_BALANCE)
