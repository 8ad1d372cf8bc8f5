"""Straight edges in a grey picture: the borders and colour changes that show where a box ends.

Everything here looks for upright edges. Pass the transposed picture and `flipped` boxes for level ones.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.imaging.pixels import Grey

# Grey levels across two pixels. A white card on #f8f9fa makes 6; gradients and soft shadows make less than this.
MIN_STEP = 4
# An edge that is followed may fade to this share of its first strength, as it does under a shadow.
_FADE = 0.3
# A step that JPEG ringing does not reach.
CLEAR_STEP = 20
# Where there is ringing, an edge is this many times as strong.
_ABOVE_NOISE = 6
# More edges than this side by side are a grid, a photograph or the letters of another line.
MAX_EDGES = 4
# In text heights. No card is taller, and the work stays linear on a long page.
_LONGEST_EDGE = 80

BEFORE, AFTER = -1, 1


@dataclass(frozen=True)
class StraightEdge:
    """An upright edge between the columns `x - 1` and `x`, followed from `start` to `end`."""

    x: int
    start: int
    end: int
    inside: int | None
    """The side that its corners turn to, `BEFORE` or `AFTER`. None when it has no corners."""


def clearance(unit: int) -> int:
    """Pixels from a line's box to a row that its letters do not reach."""
    return max(2, unit // 7)


def flipped(box: Box) -> Box:
    return box[1], box[0], box[3], box[2]


def steps(grey: Grey, box: Box) -> NDArray[np.int16]:
    """For each pixel of `box`, how much lighter it is than the pixel two to its left. 0 outside the picture."""
    x0, y0, x1, y1 = box
    rows, columns = grey.shape
    if 2 <= x0 < x1 <= columns and 0 <= y0 < y1 <= rows:
        return np.subtract(grey[y0:y1, x0:x1], grey[y0:y1, x0 - 2 : x1 - 2], dtype=np.int16)
    found = np.zeros((max(0, y1 - y0), max(0, x1 - x0)), np.int16)
    left, top, right, bottom = max(2, x0), max(0, y0), min(columns, x1), min(rows, y1)
    if left < right and top < bottom:
        band, seen = grey[top:bottom], found[top - y0 : bottom - y0, left - x0 : right - x0]
        np.subtract(band[:, left:right], band[:, left - 2 : right - 2], out=seen, dtype=np.int16)
    return found


def median_steps(grey: Grey, box: Box) -> NDArray[np.int16]:
    """For each column of `box`, the step that at least half of its rows make; 0 where that is no edge."""
    found = steps(grey, box)
    if not found.any():
        return np.zeros(found.shape[1], np.int16)
    ordered = np.sort(found, axis=0)
    rising, falling = ordered[len(ordered) // 2], ordered[(len(ordered) - 1) // 2]
    return np.where(rising >= MIN_STEP, rising, np.where(falling <= -MIN_STEP, falling, 0))


def peaks(strength: NDArray[np.int16], apart: int) -> list[int]:
    """The strongest column of each group, since a border or a shadow makes several steps side by side."""
    found: list[int] = []
    previous = -apart - 1
    for column in strength.nonzero()[0].tolist():
        if column - previous > apart:
            found.append(column)
        elif abs(strength[column]) > abs(strength[found[-1]]):
            found[-1] = column
        previous = column
    return found


def follow(
    grey: Grey, x: int, step: int, known: tuple[int, int], unit: int, hidden: Iterable[Box] = ()
) -> StraightEdge:
    """Follow the edge that makes `step` at `x` up and down from the rows `known`, and under the `hidden` boxes."""
    top = max(0, known[0] - _LONGEST_EDGE * unit)
    column = steps(grey, (x, top, x + 1, known[1] + _LONGEST_EDGE * unit))[: len(grey) - top, 0] * np.sign(step)
    present = column >= max(2, min(abs(step) * _FADE, 2 * MIN_STEP))
    plain = column >= 0.7 * abs(step)
    slack = max(2, unit // 3)
    for y0, y1 in [known, *((box[1], box[3]) for box in hidden if box[0] < x < box[2])]:
        covered = slice(max(0, y0 - slack - top), max(0, y1 + slack - top))
        present[covered], plain[covered] = True, False
    # Rules that meet the edge interrupt it for a pixel or two.
    gaps = np.flatnonzero(np.convolve(present, np.ones(slack), "same") == 0) + top
    start = int(gaps[gaps < known[0]].max(initial=top - slack // 2 - 1)) + slack // 2 + 1
    end = int(gaps[gaps >= known[1]].min(initial=top + len(column) + slack // 2)) - slack // 2
    turns = {_turn(grey, x, start, BEFORE, step, unit), _turn(grey, x, end, AFTER, step, unit)} - {None}
    inside = turns.pop() if len(turns) == 1 else None
    seen = np.flatnonzero(plain[start - top : end - top])
    return StraightEdge(
        _outer_side(grey[start + seen[len(seen) // 2]], x, inside, slack) if len(seen) else x, start, end, inside
    )


def _outer_side(row: Grey, x: int, inside: int | None, reach: int) -> int:
    """A border has two sides, and the box ends at the outer one."""
    first = max(0, x - reach - 1)
    jumps = np.abs(np.diff(row[first : x + reach].astype(np.int16)))
    strong = np.flatnonzero(jumps >= 0.4 * jumps.max())
    return first + 1 + int(strong[0 if inside == AFTER else -1])


def _turn(grey: Grey, x: int, y: int, onward: int, step: int, unit: int) -> int | None:
    """The side to which an edge that ends at `y` bends. None if it just stops, or meets a rule that runs both ways."""
    reach = 2 * unit
    top, bottom = (y - reach, y + unit) if onward == BEFORE else (y - unit, y + reach)
    left, top = max(0, x - reach), max(0, top)
    window = np.ascontiguousarray(grey[top:bottom, left : x + reach])
    if not window.size or y <= 0 or y >= len(grey):
        return None
    outline = cv2.morphologyEx(window, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    strong = (outline >= max(MIN_STEP - 1, min(abs(step) // 2, 4 * MIN_STEP))).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(strong)
    tail = labels[: y - top] if onward == AFTER else labels[y - top :]
    on_edge = tail[:, max(0, x - left - 1) : x - left + 1]
    if not on_edge.any():
        return None
    first, _, wide = stats[np.bincount(on_edge[on_edge > 0]).argmax()][:3]
    before, after = x - left - first > 0.7 * reach, first + wide - (x - left) > 0.7 * reach
    return None if before == after else BEFORE if before else AFTER


def edges_near_text(grey: Grey, box: Box, unit: int) -> list[tuple[int, int]]:
    """The edges that pass just above and just below a line of text, near or through it, as (x, step)."""
    x0, y0, x1, y1 = box
    left, right, clear = x0 - unit, x1 + unit, clearance(unit)
    above = steps(grey, (left, y0 - clear, right, y0 - clear + 1))[0]
    if np.abs(above).max() < MIN_STEP:
        return []
    below = steps(grey, (left, y1 + clear - 1, right, y1 + clear))[0]
    if np.abs(below).max() < MIN_STEP:
        return []
    # JPEG rings around letters, and an edge must stand out from that.
    ringing = np.sort(np.abs(np.concatenate([above[unit:-unit], below[unit:-unit]])))
    noise = int(ringing[len(ringing) * 3 // 4])
    least = max(CLEAR_STEP, _ABOVE_NOISE * noise) if noise else MIN_STEP
    found = peaks(np.where(np.abs(above) >= least, above, 0), clear + 1)
    if len(found) > MAX_EDGES:
        return []
    # A rounded side is not quite upright.
    under = ((at, below[max(0, at - clear) : at + clear + 1] * np.sign(above[at])) for at in found)
    return [(left + at, int(above[at])) for at, near in under if near.max() >= max(least, abs(above[at]) / 3)]


def box_around(grey: Grey, box: Box, unit: int) -> Box | None:
    """The small drawn box, such as a banner or a chip, that holds a line of text."""
    x0, y0, x1, y1 = box
    clear = clearance(unit)
    rows = _span(grey.T, y0 - clear, y1 + clear, x0 - clear, 2 * unit)
    columns = rows and _span(grey, x0 - clear, x1 + clear, y0 - clear, grey.shape[1])
    return (columns[0], rows[0], columns[1], rows[1]) if rows and columns else None


def _span(grey: Grey, x0: int, x1: int, y: int, reach: int) -> tuple[int, int] | None:
    """The nearest edge on row `y` on each side of `x0` to `x1`."""
    first, last = max(2, x0 - reach), min(grey.shape[1], x1 + reach)
    found = (np.abs(steps(grey, (first, y, last, y + 1))[0]) >= MIN_STEP).nonzero()[0] + first
    if not len(found) or found[0] > x0 or found[-1] < x1:
        return None
    return int(found[found <= x0][-1]) - 1, int(found[found >= x1][0])
