"""Puts each line of a table in its column."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from statistics import median

from local_eyes.engines.imaging.geometry import Box, centre, height, union
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.tables.cell_text import is_numeric, is_value
from local_eyes.engines.page.tables.rules import Rules

# In text heights: a line may reach this far into the next column without spanning it.
OVERHANG = 0.5
# In text heights: edges that are aligned, and a gap that is more than a space.
ALIGNED, WIDE_SPACE = 0.4, 0.7
FEWEST_ALIGNED = 2


@dataclass
class TextRow:
    """The lines on one baseline. A row of the table takes several when a cell wraps."""

    cells: dict[int, list[Line]] = field(default_factory=dict)
    spans: dict[int, int] = field(default_factory=dict)  # from a first column to the last

    @cached_property
    def box(self) -> Box:
        return union(line.box for lines in self.cells.values() for line in lines)

    @cached_property
    def middle(self) -> float:
        return median(centre(lines[0].box)[1] for lines in self.cells.values())

    @cached_property
    def texts(self) -> dict[int, str]:
        return {column: " ".join(line.text for line in lines) for column, lines in self.cells.items()}

    @cached_property
    def numeric(self) -> set[int]:
        """The columns that hold a number."""
        return {column for column, text in self.texts.items() if is_numeric(text)}

    @cached_property
    def values(self) -> set[int]:
        """Those of them, after the first column, that hold data and not a year."""
        return {column for column in self.numeric if column and is_value(self.texts[column])}


def split_at(line: Line, places: Sequence[float], *, numbers_only: bool = False) -> Iterator[Line]:
    """The line in pieces, parted at the space that lies on each of the places."""
    for x in places:
        words = line.words() if " " in line.text else []
        gaps = [((a.box[2] + b.box[0]) / 2, index) for index, (a, b) in enumerate(pairwise(words))]
        if not gaps:
            break
        gap, index = min(gaps, key=lambda gap: abs(gap[0] - x))
        fits = not numbers_only or (is_numeric(words[index].text) and is_numeric(words[index + 1].text))
        if fits and abs(gap - x) <= height(line.box):
            rest = line.text.split(maxsplit=index + 1)[-1]
            yield line.part(0, len(line.text[: -len(rest)].rstrip()))
            line = line.part(len(line.text) - len(rest), len(line.text))
    yield line


def split_at_column_edges(rows: Sequence[list[Line]]) -> list[list[Line]]:
    """Cells that stand close were read as one line. They part at a wide space where other cells of the table start."""
    lefts = sorted(line.box[0] for row in rows for line in row if line.box[0] > rows[0][0].box[0])

    def pieces(line: Line) -> Iterator[Line]:
        slack = ALIGNED * height(line.box)
        if bisect_left(lefts, line.box[2]) - bisect_right(lefts, line.box[0] + height(line.box)) < FEWEST_ALIGNED:
            yield line
            return
        places = [
            (before.box[2] + word.box[0]) / 2
            for before, word in pairwise(line.words())
            if bisect_right(lefts, word.box[0] + slack) - bisect_left(lefts, word.box[0] - slack) >= FEWEST_ALIGNED
            and word.box[0] - before.box[2] >= WIDE_SPACE * height(line.box)
        ]
        yield from split_at(line, places)

    return [[piece for line in row for piece in (pieces(line) if line.char_x else [line])] for row in rows]


def in_columns(row: list[Line], cuts: Sequence[float], ruled: set[float], rules: Rules, reach: float) -> TextRow:
    """A line that spans goes to its first column. `reach` is the distance to the next row."""
    placed, taken = TextRow(), -1
    lines = [piece for line in row for piece in split_at(line, _cuts_through(line, cuts), numbers_only=True)]
    for line in lines:
        left, _, right, bottom = line.box
        middle = centre(line.box)[1]
        # A short rule under a heading shows how many columns it heads.
        for rule in rules.horizontal.crossing(middle, bottom + reach, centre(line.box)[0])[:1]:
            alone = not any(other is not line and rule.start < centre(other.box)[0] < rule.end for other in lines)
            if alone and not ruled and cuts and rule.start > cuts[0] - 2 * height(line.box) and not is_value(line.text):
                left, right = min(left, rule.start + 2 * height(line.box)), max(right, rule.end - 2 * height(line.box))
        slack = min(OVERHANG * height(line.box), (right - left) / 2)
        first, last = bisect_left(cuts, left + slack), bisect_left(cuts, right - slack)

        def is_open(cut: float, middle: float = middle) -> bool:
            return cut in ruled and not rules.vertical.crossing(cut - rules.slack - 1, cut + rules.slack + 1, middle)

        if rules.vertical.crossing(-math.inf, left + slack, middle):
            while first > taken + 1 and is_open(cuts[first - 1]):
                first -= 1
        if first <= taken < last:
            first = taken + 1
        placed.cells.setdefault(first, []).append(line)
        if last > first:
            placed.spans[first] = last
        taken = max(first, last)
    return placed


def _cuts_through(line: Line, cuts: Sequence[float]) -> Sequence[float]:
    return cuts[bisect_right(cuts, line.box[0]) : bisect_left(cuts, line.box[2])]
