"""A page's ruled lines and the edges of its filled areas, from its paths. Tables are found by these."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from local_eyes.engines.imaging.pixels import Mask
from local_eyes.media.documents.pdf.calls import call_each, read_each
from local_eyes.media.documents.pdf.objects import MANY_PATHS, PageObjects
from local_eyes.media.documents.pdf.rects import (
    Indexes,
    Rects,
    finite,
    longer_and_shorter,
    mapped_points,
    near_any,
    rects_of,
)

# All in points. A thicker bar is a filled area, with an edge on either side.
MAX_THICKNESS = 3.0
# Anything shorter is a dot, a tick on an axis or the corner between two rules.
MIN_LENGTH = 3.0
# A smaller shape has no room for a word.
MIN_FRAME = 8.0
# A line counts as level or upright while its ends differ by no more.
MAX_DRIFT = 0.4
# Pieces of one rule lie no further apart, along it and across.
MAX_GAP, MAX_OFFSET = 2.0, 0.5
# A path of more segments is a plot or a map, and so is a page of more filled areas.
MAX_SEGMENTS, MAX_FILLS = 4000, 5000
# The segments that tell a curve or a slope from a frame or a grid, whose corners may be round.
FIRST_SEGMENTS = 6
_WHITE = 0xFFFFFF


def find_rules(objects: PageObjects, glyphs: Rects) -> Rects:
    """Thin rectangles, with the pieces of each rule joined. `glyphs` are the places of the characters."""
    if not len(objects.paths) and not len(objects.pictures):
        return rects_of([])
    drawn = np.concatenate([objects.paths, objects.pictures])
    rects = objects.rects(drawn)
    length, thickness = longer_and_shorter(rects)
    is_simple = np.concatenate([objects.segment_counts <= FIRST_SEGMENTS, np.ones(len(objects.pictures), bool)])
    is_bar = is_simple & (thickness <= MAX_THICKNESS)
    rules = [rects[is_bar & (length >= MIN_LENGTH) & (length >= 2 * thickness)]]
    may_be_frame = ((length >= MIN_FRAME) & ~is_bar)[: len(objects.paths)]
    may_be_frame &= objects.segment_counts <= MAX_SEGMENTS
    if may_be_frame.sum() > max(MANY_PATHS, len(glyphs)):  # a drawing: a table has no more cells than characters
        may_be_frame &= near_any(objects.rects(objects.paths), glyphs)
    if may_be_frame.any():
        rules += _from_outlines(objects, np.flatnonzero(may_be_frame))
    return _joined(np.concatenate(rules))


def _from_outlines(objects: PageObjects, chosen: Indexes) -> Iterator[Rects]:
    """`chosen` are indexes into `objects.paths`."""
    # Most paths of a drawing begin with a slope, and most others have no square side among their first.
    for most in (2, FIRST_SEGMENTS)[len(chosen) < MANY_PATHS :]:
        owners, _, _, is_square, is_slope = _segments(objects, chosen, np.minimum(objects.segment_counts[chosen], most))
        is_kept = np.bincount(owners[is_square], minlength=len(chosen)) >= (most == FIRST_SEGMENTS)
        is_kept[owners[is_slope]] = False
        if not len(chosen := chosen[is_kept]):
            return
    owners, points, is_start, is_square, _ = _segments(objects, chosen, objects.segment_counts[chosen])
    is_filled, is_stroked = (mask[chosen][owners] for mask in objects.painting)
    before = points[np.arange(-1, len(points) - 1)]
    yield np.hstack([np.minimum(before, points), np.maximum(before, points)])[is_square & is_stroked]

    # A path may hold many rectangles. A subpath with three square sides or more is one, or has round corners.
    starts = np.flatnonzero(is_start)
    rects = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
    is_rect = is_filled[starts] & (np.add.reduceat(is_square, starts) >= 2)
    is_thin = longer_and_shorter(rects)[1] <= MAX_THICKNESS
    yield rects[is_rect & is_thin]
    colours = objects.fill_colours(objects.paths[chosen])[owners[starts]]
    is_area = is_rect & ~is_thin & (colours[:, 3] > 0)
    if 0 < is_area.sum() <= MAX_FILLS:
        yield from _edges(rects[is_area], colours[is_area, :3] @ np.array([1 << 16, 1 << 8, 1]))


class _Segments(NamedTuple):
    owners: Indexes  # the place of each one's path in `chosen`
    points: NDArray[Any]  # where it ends
    is_start: Mask  # of a subpath
    is_square: Mask  # a horizontal or vertical line
    is_slope: Mask


def _segments(objects: PageObjects, chosen: Indexes, counts: Indexes) -> _Segments:
    """The first `counts` segments of the chosen paths."""
    indexes = objects.paths[chosen]
    handles, owners = objects.at(indexes), np.repeat(np.arange(len(chosen)), counts)
    ranks = np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)
    segments = call_each(raw.FPDFPath_GetPathSegment, map(handles.__getitem__, owners.tolist()), ranks.tolist())
    kinds = np.array(call_each(raw.FPDFPathSegment_GetType, segments), int)
    matrices = read_each(raw.FPDFPageObj_GetMatrix, handles, 6)[owners]
    points = mapped_points(read_each(raw.FPDFPathSegment_GetPoint, segments, 2), matrices)
    points = finite(objects.on_page(indexes[owners], points))
    dx, dy = np.abs(points - points[np.arange(-1, len(points) - 1)]).T
    is_start = (kinds == raw.FPDF_SEGMENT_MOVETO) | (ranks == 0)
    is_line = (kinds == raw.FPDF_SEGMENT_LINETO) & ~is_start
    is_level = np.minimum(dx, dy) <= MAX_DRIFT
    is_square = is_line & is_level & (np.maximum(dx, dy) >= MIN_LENGTH)
    return _Segments(owners, points, is_start, is_square, is_line & ~is_level)


def _edges(fills: Rects, colours: NDArray[Any]) -> Iterator[Rects]:
    """Where the colour changes once all are painted: Word shades a cell in many pieces, and white ones show nothing."""
    snapped = np.round(fills)
    xs, ys = np.unique(snapped[:, ::2]), np.unique(snapped[:, 1::2])
    grid = np.full((len(ys) + 1, len(xs) + 1), _WHITE, np.int32)
    columns, rows = (np.searchsorted(xs, snapped[:, ::2]) + 1).tolist(), np.searchsorted(ys, snapped[:, 1::2]) + 1
    for (left, right), (bottom, top), colour in zip(columns, rows.tolist(), colours.tolist(), strict=True):
        grid[bottom:top, left:right] = colour
    row, column = np.nonzero(grid[1:, 1:-1] != grid[:-1, 1:-1])
    yield np.column_stack([xs[column], ys[row], xs[column + 1], ys[row]])
    row, column = np.nonzero(grid[1:-1, 1:] != grid[1:-1, :-1])
    yield np.column_stack([xs[column], ys[row], xs[column], ys[row + 1]])


def _joined(pieces: Rects) -> Rects:
    """Each rule as its middle line."""
    level, upright = [], []
    for left, bottom, right, top in pieces.tolist():
        if right - left >= top - bottom:
            level.append(((bottom + top) / 2, left, right))
        else:
            upright.append(((left + right) / 2, bottom, top))
    return rects_of(
        [(start, y, end, y) for y, start, end in _joined_parallels(level)]
        + [(x, start, x, end) for x, start, end in _joined_parallels(upright)]
    )


def _joined_parallels(pieces: list[tuple[float, float, float]]) -> list[list[float]]:
    """Each is a place on one axis, and a start and an end on the other."""
    track, tracked = -math.inf, []
    for place, start, end in sorted(pieces):
        track = place if place - track > MAX_OFFSET else track
        tracked.append((track, start, end))
    rules: list[list[float]] = []
    for place, start, end in sorted(tracked):
        if rules and rules[-1][0] == place and start <= rules[-1][2] + MAX_GAP:
            rules[-1][2] = max(rules[-1][2], end)
        else:
            rules.append([place, start, end])
    return [rule for rule in rules if rule[2] - rule[1] >= MIN_LENGTH]
