"""Reading order by recursive XY cuts: columns one after the other, while the rows of a table or a form stay rows."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from statistics import median
from typing import NamedTuple

from local_eyes.engines.imaging.geometry import Box, height, union, width
from local_eyes.engines.page.rows import row_box
from local_eyes.engines.page.tables.cell_text import is_mostly_digits

# In text heights: the least white space between two columns.
NARROWEST_GUTTER = 0.7
# In a table at least this share of cells lie level with one across the gutter. Unrelated columns reach about 0.4.
LEVEL_SHARE = 0.7
# A line of running text has this many characters, and a column has this many lines.
PROSE_CHARS = 20
FEWEST_LINES = 3
# A block beside this share of a gutter is a column by itself.
PANE_SHARE = 0.55
# A taller stack of lines is a paragraph, and no wrapped cell.
MOST_CELL_LINES = 4
# Only the tallest are tried, since a formula or a drawing has hundreds.
GUTTERS_TRIED = 12
# A side with this share of numbers holds the values of the other side's labels.
AMOUNTS_SHARE = 0.5


class LayoutItem(NamedTuple):
    """What is never split: a line, a control, or a block such as a table, a card or a pane of code."""

    box: Box
    position: int  # among the things that are being put in order
    text: str
    text_height: float
    is_block: bool = False


@dataclass(frozen=True)
class Gutter:
    """White space from `left` to `right` that runs through the bands from `first` up to `end`."""

    left: int
    right: int
    first: int
    end: int


def bands_of(items: list[LayoutItem]) -> list[list[LayoutItem]]:
    """Groups from the top down, with clear space between one and the next."""
    bands: list[list[LayoutItem]] = []
    bottom = 0.0
    for item in sorted(items, key=lambda item: item.box[1]):
        # Tightly set lines overlap a little, by their ascenders and descenders.
        slack = 0.2 * item.text_height
        if not bands or item.box[1] + slack >= bottom:
            bands.append([item])
            bottom = item.box[3] - slack
        else:
            bands[-1].append(item)
            bottom = max(bottom, item.box[3] - slack)
    return bands


def _gutters(bands: list[list[LayoutItem]], left: int, right: int, narrowest: float) -> Iterator[Gutter]:
    """Each stretch of white space, followed down through the bands until one closes it. Margins are none."""
    running: dict[tuple[int, int], int] = {}  # from the left and right of each to its first band
    for index, band in enumerate([*bands, []]):
        gaps, reached = [], left
        for start, end in [*sorted([item.box[::2] for item in band]), (right, right)] if band else []:
            if start - reached >= narrowest:
                gaps.append((reached, start))
            reached = end if end > reached else reached
        going_on = dict.fromkeys(gaps, index)
        for (start, end), first in running.items():
            goes_on = False
            for a, b in gaps:
                if a < end and start < b:
                    shared = a if a > start else start, b if b < end else end
                    if shared[1] - shared[0] >= narrowest:
                        goes_on = True
                        if first < going_on.get(shared, math.inf):
                            going_on[shared] = first
            if not goes_on and left < start and end < right:
                yield Gutter(start, end, first, index)
        running = going_on


def _centre_y(box: Box) -> float:
    return (box[1] + box[3]) / 2


def _is_prose(beside: list[LayoutItem]) -> bool:
    """Whether the lines along a gutter are running text: long, of one width, and carrying on in mid-sentence."""
    long = [item for item in beside if len(item.text) >= PROSE_CHARS]
    if len(long) < max(FEWEST_LINES, 0.5 * len(beside)):
        return False
    usual = median(width(item.box) for item in long)
    full = sum(abs(width(item.box) - usual) < 0.15 * usual for item in long)
    carried = sum(item.text[0].isalpha() and not item.text[0].isupper() for item in long)
    return full >= 0.5 * len(long) and carried >= 0.25 * len(long)


def _centres_y(side: list[LayoutItem]) -> Iterator[tuple[LayoutItem, float]]:
    """The middle of each item, and of each few that are one wrapped cell."""
    yield from ((item, _centre_y(item.box)) for item in side)
    stacks: list[list[LayoutItem]] = []
    for item in sorted(side, key=lambda item: (item.box[0] // 8, item.box[1])):
        above = stacks[-1][-1].box if stacks else None
        if not above or abs(above[0] - item.box[0]) > 3 or not 0 <= item.box[1] - above[3] < item.text_height:
            stacks.append([])
        stacks[-1].append(item)
    cells = [stack for stack in stacks if 1 < len(stack) <= MOST_CELL_LINES]
    yield from ((item, (cell[0].box[1] + cell[-1].box[3]) / 2) for cell in cells for item in cell)


def _rows_run_across(
    bands: list[list[LayoutItem]], gutter: Gutter, sides: tuple[list[LayoutItem], list[LayoutItem]]
) -> bool:
    fewer, more = sorted(sides, key=lambda side: len(bands_of(side)))
    middles = sorted(y for _, y in _centres_y(more))
    offsets = []
    for item, y in _centres_y(fewer):
        index = bisect_left(middles, y)
        offsets.append((item, min((other - y for other in middles[max(0, index - 1) : index + 1]), key=abs)))
    # On a scan that leans, one side is steadily a little lower.
    skew = median(offset for _, offset in offsets)
    level = {
        id(item)
        for item, offset in offsets
        if abs(offset) <= 0.3 * height(item.box)
        or (abs(offset - skew) <= 0.2 * height(item.box) and abs(skew) <= 0.6 * height(item.box))
    }
    # Cells of two or three lines are centred on their row instead.
    for band in bands:
        parts = [[item for item in band if (item.box[0] < gutter.left) == side] for side in (True, False)]
        if all(parts):
            one, other = (union(item.box for item in part) for part in parts)
            tall = height(band[0].box)
            if abs(_centre_y(one) - _centre_y(other)) < 0.3 * tall and max(height(one), height(other)) < 5 * tall:
                level.update(id(item) for item in band)
    # Rounded down, so that one wrapped line among three does not make a column.
    return sum(id(item) in level for item in fewer) >= max(min(2, len(fewer)), int(LEVEL_SHARE * len(fewer)))


def _next_to_gutter(side: list[list[LayoutItem]], gutter: Gutter) -> list[LayoutItem]:
    return [min(band, key=lambda item: abs(item.box[0] - gutter.left)) for band in side]


def _sides(bands: list[list[LayoutItem]], gutter: Gutter) -> tuple[list[LayoutItem], list[LayoutItem]]:
    items = [item for band in bands[gutter.first : gutter.end] for item in band]
    return [item for item in items if item.box[0] < gutter.left], [item for item in items if item.box[0] >= gutter.left]


def _below_table(bands: list[list[LayoutItem]], gutter: Gutter) -> Gutter:
    """A gutter often starts between the cells of a table that lies above the columns. Those rows are left out."""

    def is_row(band: list[LayoutItem]) -> bool:
        return len(band) > 2 and height(union(item.box for item in band)) < 1.5 * max(height(u.box) for u in band)

    first = gutter.first
    while 0 < first < gutter.end - 1 and is_row(bands[first - 1]) and is_row(bands[first]):
        first += 1
    return replace(gutter, first=first)


def _line_count(items: list[LayoutItem]) -> int:
    return len(items) + (FEWEST_LINES - 1) * sum([item.is_block for item in items])


def _is_amounts(side: list[LayoutItem]) -> bool:
    """Numbers are no column of their own: each stays with its label, however loosely the two line up."""
    return sum(is_mostly_digits(item.text) for item in side) >= AMOUNTS_SHARE * len(side)


def _separates_columns(bands: list[list[LayoutItem]], gutter: Gutter, others: list[Gutter]) -> bool:
    left, right = _sides(bands, gutter)
    if _line_count(left) < FEWEST_LINES or _line_count(right) < FEWEST_LINES or _is_amounts(right):
        return False
    blocks = [height(item.box) for item in left + right if item.is_block]
    if blocks and max(blocks) > PANE_SHARE * height(union(item.box for item in left + right)):
        return True
    left_bands, right_bands = bands_of(left), bands_of(right)
    if _is_prose(_next_to_gutter(left_bands, gutter)) and _is_prose(_next_to_gutter(right_bands, gutter)):
        return True
    if min(len(left_bands), len(right_bands)) < FEWEST_LINES:
        return False
    if _rows_run_across(bands[gutter.first : gutter.end], gutter, (left, right)):
        return False
    # What lies just across may still belong to this side, as the counts beside a menu do.
    further = [o.left for o in others if o.left > gutter.right and o.first <= gutter.first and o.end >= gutter.end]
    near = [item for item in right if item.box[2] <= min(further, default=0)]
    return not (near and _rows_run_across([], gutter, (left, near)))


def _split(items: list[LayoutItem], is_bridged: Callable[[Box], bool]) -> list[list[LayoutItem]] | None:
    """What lies above, left of, right of and below the tallest gutter that parts two columns."""
    bands = bands_of(items)
    beside = sum(a.box[2] < b.box[0] or b.box[2] < a.box[0] for a, b in pairwise(chain(*bands)))
    if beside < FEWEST_LINES and not any(item.is_block for item in items):
        return None
    narrowest = NARROWEST_GUTTER * median(item.text_height for item in items)
    boxes = [row_box(band) for band in bands]
    left, _, right, _ = union(boxes)
    gutters = sorted(
        _gutters(bands, left, right, narrowest), key=lambda g: (boxes[g.first][1] - boxes[g.end - 1][3], g.left)
    )
    for gutter in gutters[: GUTTERS_TRIED + len(bands) // 4]:
        white = (gutter.left, boxes[gutter.first][1], gutter.right, boxes[gutter.end - 1][3])
        if not is_bridged(white) and _separates_columns(bands, gutter, gutters):
            shorter = _below_table(bands, gutter)
            if shorter == gutter or _is_prose(_next_to_gutter(bands_of(_sides(bands, gutter)[0]), gutter)):
                shorter = gutter
            elif not _separates_columns(bands, shorter, gutters):
                continue
            above, below = (list(chain(*part)) for part in (bands[: shorter.first], bands[shorter.end :]))
            return [above, *_sides(bands, shorter), below]
    return None


def columns_of(items: list[LayoutItem], is_bridged: Callable[[Box], bool]) -> list[list[LayoutItem]]:
    """Regions in reading order, each of which is read row by row. `is_bridged` tells white space inside a table."""
    regions, waiting = [], [items]
    while waiting:
        region = waiting.pop()
        if _line_count(region) >= 2 * FEWEST_LINES and (parts := _split(region, is_bridged)):
            waiting += reversed(parts)
        elif region:
            regions.append(region)
    return regions
