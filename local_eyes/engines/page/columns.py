"""Reading order: columns one after the other, while the rows of a table or a form stay rows."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from statistics import median
from typing import NamedTuple

from local_eyes.engines.imaging.geometry import Box, height, union, width
from local_eyes.engines.page.rows import row_box
from local_eyes.engines.page.tables.wording import is_mostly_digits

# In text heights: the least white space between two columns.
NARROWEST_GUTTER = 0.7
# In a table at least this share of cells lie level with one across the gutter. Unrelated columns reach about 0.4.
LEVEL_SHARE = 0.7
# A line of running text has this many characters, and a column has this many lines.
PROSE_CHARS = 20
FEWEST_LINES = 3
# A block beside this share of a gutter is a column by itself.
PANE_SHARE = 0.55
MOST_CELL_LINES = 4
GUTTERS_TRIED = 12
AMOUNTS_SHARE = 0.5


class Unit(NamedTuple):
    """What is never split: a line, a control, or a block such as a table, a card or a pane of code."""

    box: Box
    place: int  # among the things that are being put in order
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


def bands_of(units: list[Unit]) -> list[list[Unit]]:
    """Groups from the top down, with clear space between one and the next."""
    bands: list[list[Unit]] = []
    bottom = 0.0
    for unit in sorted(units, key=lambda unit: unit.box[1]):
        # Tightly set lines overlap a little, by their ascenders and descenders.
        slack = 0.2 * unit.text_height
        if not bands or unit.box[1] + slack >= bottom:
            bands.append([unit])
            bottom = unit.box[3] - slack
        else:
            bands[-1].append(unit)
            bottom = max(bottom, unit.box[3] - slack)
    return bands


def _gutters(bands: list[list[Unit]], left: int, right: int, narrowest: float) -> Iterator[Gutter]:
    """Each stretch of white space, followed down through the bands until one closes it. Margins are none."""
    running: dict[tuple[int, int], int] = {}
    for index, band in enumerate([*bands, []]):
        gaps, reached = [], left
        for start, end in [*sorted([unit.box[::2] for unit in band]), (right, right)] if band else []:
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
                        going_on[shared], goes_on = min(first, going_on.get(shared, first)), True
            if not goes_on and left < start and end < right:
                yield Gutter(start, end, first, index)
        running = going_on


def _middle(box: Box) -> float:
    return (box[1] + box[3]) / 2


def _is_prose(beside: list[Unit]) -> bool:
    """Whether the lines along a gutter are running text: long, of one width, and carrying on in mid-sentence."""
    long = [unit for unit in beside if len(unit.text) >= PROSE_CHARS]
    if len(long) < max(FEWEST_LINES, 0.5 * len(beside)):
        return False
    usual = median(width(unit.box) for unit in long)
    full = sum(abs(width(unit.box) - usual) < 0.15 * usual for unit in long)
    carried = sum(unit.text[0].isalpha() and not unit.text[0].isupper() for unit in long)
    return full >= 0.5 * len(long) and carried >= 0.25 * len(long)


def _middles(side: list[Unit]) -> Iterator[tuple[Unit, float]]:
    """The middle of each unit, and of each few that are one wrapped cell."""
    yield from ((unit, _middle(unit.box)) for unit in side)
    stacks: list[list[Unit]] = []
    for unit in sorted(side, key=lambda unit: (unit.box[0] // 8, unit.box[1])):
        above = stacks[-1][-1].box if stacks else None
        if not above or abs(above[0] - unit.box[0]) > 3 or not 0 <= unit.box[1] - above[3] < unit.text_height:
            stacks.append([])
        stacks[-1].append(unit)
    cells = [stack for stack in stacks if 1 < len(stack) <= MOST_CELL_LINES]
    yield from ((unit, (cell[0].box[1] + cell[-1].box[3]) / 2) for cell in cells for unit in cell)


def _rows_run_across(bands: list[list[Unit]], gutter: Gutter, sides: tuple[list[Unit], list[Unit]]) -> bool:
    fewer, more = sorted(sides, key=lambda side: len(bands_of(side)))
    middles = sorted(y for _, y in _middles(more))
    offsets = []
    for unit, y in _middles(fewer):
        index = bisect_left(middles, y)
        offsets.append((unit, min((other - y for other in middles[max(0, index - 1) : index + 1]), key=abs)))
    # On a scan that leans, one side is steadily a little lower.
    lean = median(offset for _, offset in offsets)
    level = {
        id(unit)
        for unit, offset in offsets
        if abs(offset) <= 0.3 * height(unit.box)
        or (abs(offset - lean) <= 0.2 * height(unit.box) and abs(lean) <= 0.6 * height(unit.box))
    }
    # Cells of two or three lines are centred on their row instead.
    for band in bands:
        parts = [[unit for unit in band if (unit.box[0] < gutter.left) == side] for side in (True, False)]
        if all(parts):
            one, other = (union(unit.box for unit in part) for part in parts)
            tall = height(band[0].box)
            if abs(_middle(one) - _middle(other)) < 0.3 * tall and max(height(one), height(other)) < 5 * tall:
                level.update(id(unit) for unit in band)
    # Rounded down, so that one wrapped line among three does not make a column.
    return sum(id(unit) in level for unit in fewer) >= max(min(2, len(fewer)), int(LEVEL_SHARE * len(fewer)))


def _nearest(side: list[list[Unit]], gutter: Gutter) -> list[Unit]:
    return [min(band, key=lambda unit: abs(unit.box[0] - gutter.left)) for band in side]


def _sides(bands: list[list[Unit]], gutter: Gutter) -> tuple[list[Unit], list[Unit]]:
    units = [unit for band in bands[gutter.first : gutter.end] for unit in band]
    return [unit for unit in units if unit.box[0] < gutter.left], [unit for unit in units if unit.box[0] >= gutter.left]


def _below_table(bands: list[list[Unit]], gutter: Gutter) -> Gutter:
    """A gutter often starts between the cells of a table that lies above the columns. Those rows are left out."""

    def is_row(band: list[Unit]) -> bool:
        return len(band) > 2 and height(union(unit.box for unit in band)) < 1.5 * max(height(u.box) for u in band)

    first = gutter.first
    while 0 < first < gutter.end - 1 and is_row(bands[first - 1]) and is_row(bands[first]):
        first += 1
    return replace(gutter, first=first)


def _line_count(units: list[Unit]) -> int:
    return len(units) + (FEWEST_LINES - 1) * sum([unit.is_block for unit in units])


def _is_amounts(side: list[Unit]) -> bool:
    """Figures are no column of their own: each stays with its label, however loosely the two line up."""
    return sum(is_mostly_digits(unit.text) for unit in side) >= AMOUNTS_SHARE * len(side)


def _parts_columns(bands: list[list[Unit]], gutter: Gutter, others: list[Gutter]) -> bool:
    left, right = _sides(bands, gutter)
    if _line_count(left) < FEWEST_LINES or _line_count(right) < FEWEST_LINES or _is_amounts(right):
        return False
    blocks = [height(unit.box) for unit in left + right if unit.is_block]
    if blocks and max(blocks) > PANE_SHARE * height(union(unit.box for unit in left + right)):
        return True
    left_bands, right_bands = bands_of(left), bands_of(right)
    if _is_prose(_nearest(left_bands, gutter)) and _is_prose(_nearest(right_bands, gutter)):
        return True
    if min(len(left_bands), len(right_bands)) < FEWEST_LINES:
        return False
    if _rows_run_across(bands[gutter.first : gutter.end], gutter, (left, right)):
        return False
    # What lies just across may still belong to this side, as the counts beside a menu do.
    further = [o.left for o in others if o.left > gutter.right and o.first <= gutter.first and o.end >= gutter.end]
    near = [unit for unit in right if unit.box[2] <= min(further, default=0)]
    return not (near and _rows_run_across([], gutter, (left, near)))


def _split(units: list[Unit], is_bridged: Callable[[Box], bool]) -> list[list[Unit]] | None:
    """What lies above, left of, right of and below the tallest gutter that parts two columns."""
    bands = bands_of(units)
    beside = sum(a.box[2] < b.box[0] or b.box[2] < a.box[0] for a, b in pairwise(chain(*bands)))
    if beside < FEWEST_LINES and not any(unit.is_block for unit in units):
        return None
    narrowest = NARROWEST_GUTTER * median(unit.text_height for unit in units)
    boxes = [row_box(band) for band in bands]
    left, _, right, _ = union(boxes)
    gutters = sorted(
        _gutters(bands, left, right, narrowest), key=lambda g: (boxes[g.first][1] - boxes[g.end - 1][3], g.left)
    )
    for gutter in gutters[: GUTTERS_TRIED + len(bands) // 4]:
        white = (gutter.left, boxes[gutter.first][1], gutter.right, boxes[gutter.end - 1][3])
        if not is_bridged(white) and _parts_columns(bands, gutter, gutters):
            shorter = _below_table(bands, gutter)
            if shorter == gutter or _is_prose(_nearest(bands_of(_sides(bands, gutter)[0]), gutter)):
                shorter = gutter
            elif not _parts_columns(bands, shorter, gutters):
                continue
            above, below = (list(chain(*part)) for part in (bands[: shorter.first], bands[shorter.end :]))
            return [above, *_sides(bands, shorter), below]
    return None


def columns_of(units: list[Unit], is_bridged: Callable[[Box], bool]) -> list[list[Unit]]:
    """Regions in reading order, each of which is read row by row. `is_bridged` tells white space inside a table."""
    regions, waiting = [], [units]
    while waiting:
        region = waiting.pop()
        if _line_count(region) >= 2 * FEWEST_LINES and (parts := _split(region, is_bridged)):
            waiting += reversed(parts)
        elif region:
            regions.append(region)
    return regions
