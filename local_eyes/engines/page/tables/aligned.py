"""Tables that show only by how their cells line up: borderless, striped, or ruled between rows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from local_eyes.engines.imaging.geometry import Box, centre, height, width
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Table
from local_eyes.engines.page.rows import row_box, text_height
from local_eyes.engines.page.tables.cell_text import is_caption, is_cell_like, phrases
from local_eyes.engines.page.tables.grid import build_table
from local_eyes.engines.page.tables.rules import Rules
from local_eyes.engines.page.tables.validation import looks_like_a_table

Row = list[Line]

# All in text heights. Rows of a roomy web table are this far apart.
WIDEST_ROW_GAP = 5.5
# A row this much taller than the table's text is a title.
TITLE_HEIGHT = 1.55
# Edges or centres this close are aligned.
ALIGNED = 0.4
# A lone line across this share of the table is prose, and ends it.
PROSE_SHARE = 0.7
# Rows of one line that may follow each other inside a table, and how many of them may span columns.
MOST_LONE_LINES, MOST_LONE_SPANNING_LINES = 8, 2
# An end row this many times further off than the others is not part of the table, unless it lines up with it.
FURTHER = 1.4
# In text heights. A row this far off may belong to another block.
APART = 1.5


class _Columns:
    """The stretches of x that a growing table's cells cover."""

    def __init__(self, row: Row) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []
        for line in row:
            self.add(line)

    def touched(self, line: Line) -> range:
        return range(bisect_right(self.ends, line.box[0]), bisect_left(self.starts, line.box[2]))

    def add(self, line: Line) -> None:
        touched = self.touched(line)
        place = slice(touched.start, touched.stop)
        self.starts[place] = [min([line.box[0], *self.starts[place]])]
        self.ends[place] = [max([line.box[2], *self.ends[place]])]


def aligned_tables(rows: Sequence[Row], rules: Rules) -> Iterator[tuple[range, Table]]:
    """Each table, with the rows that it takes. The fullest row is tried first, and grown up and down."""
    fewest = 2 if rules.horizontal.rules else 3
    if sum(len(row) > 1 for row in rows) < fewest:
        return
    rows = [phrases(row) if len(row) > 1 else row for row in rows]
    # A row is full when it has two real cells.
    is_full = [len(row) > 1 and sum(is_cell_like(line.text) for line in row) > 1 for row in rows]
    if sum(is_full) < fewest:
        return
    boxes = [row_box(row) for row in rows]
    free, tried = [True] * len(rows), set[int]()
    for seed in sorted(range(len(rows)), key=lambda index: -len(rows[index])):
        if not is_full[seed] or seed in tried:
            continue
        span = _TableGrower(rows, boxes, seed, rules).grown(free)
        tried.update(span)
        if sum(is_full[span.start : span.stop]) >= max(fewest, sum(len(rows[index]) > 1 for index in span) / 2):
            table = build_table(rows[span.start : span.stop], rules)
            if looks_like_a_table(table, rules):
                free[span.start : span.stop] = [False] * len(span)
                yield span, table


class _TableGrower:
    """Takes in the rows above and below a seed row for as long as they keep to its columns."""

    def __init__(self, rows: Sequence[Row], boxes: Sequence[Box], seed: int, rules: Rules) -> None:
        self._rows, self._boxes, self._seed, self._rules = rows, boxes, seed, rules
        self._columns = _Columns(rows[seed])
        self._size = text_height(line for row in rows[max(0, seed - 2) : seed + 3] for line in row)

    def grown(self, free: Sequence[bool]) -> range:
        last, first = self._last_row(1, free), self._last_row(-1, free)
        while last - first > 2 and not self._keeps_to_columns(first, last):
            last = next(index for index in range(last - 1, first - 1, -1) if len(self._rows[index]) > 1)
        if last - first > 1:
            gaps = sorted(self._gap(index, index + 1) for index in range(first, last))
            usual = max(gaps[(len(gaps) - 1) * 3 // 4], 0.3 * self._size)
            first, last = self._trimmed(first, last, 1, usual), self._trimmed(last, first, -1, usual)
        else:
            usual = self._gap(first, last) if last > first else 0
        while last + 1 < len(self._rows) and free[last + 1] and self._continues_below(first, last, usual):
            last += 1
        while first > 0 and free[first - 1] and self._continues_above(first, usual):
            first -= 1
        return range(first, last + 1)

    def _keeps_to_columns(self, first: int, last: int) -> bool:
        row = self._rows[last]
        return 2 * sum(self._lines_up(line, range(first, last)[-8:]) for line in row) >= len(row)

    def _gap(self, one: int, other: int) -> float:
        return self._boxes[max(one, other)][1] - self._boxes[min(one, other)][3]

    def _last_row(self, step: int, free: Sequence[bool]) -> int:
        """The furthest row of several cells that keeps to the columns."""
        columns, reached, spanning = self._columns, self._seed, 0
        index = reached + step
        while 0 <= index < len(self._rows) and free[index] and abs(index - reached) <= MOST_LONE_LINES:
            row = self._rows[index]
            if self._gap(index, index - step) > WIDEST_ROW_GAP * self._size or is_caption(row[0].text):
                break
            if min(height(line.box) for line in row) > TITLE_HEIGHT * self._size:
                break
            touched = [columns.touched(line) for line in row]
            widest = max(width(line.box) for line in row)
            spans = any(len(columns_under) > 1 for columns_under in touched)
            if spans and widest > PROSE_SHARE * (columns.ends[-1] - columns.starts[0]):
                break
            if spans and len(row) > 1 and touched[0].start == 0 and self._has_own_columns(index, reached):
                break
            if any(a.stop <= b.start for a, b in pairwise(touched)):
                for line in row:
                    if len(columns.touched(line)) < 2:
                        columns.add(line)
                reached, spanning = index, 0
            elif (spanning := spanning + spans) > MOST_LONE_SPANNING_LINES:
                break
            index += step
        return reached

    def _has_own_columns(self, index: int, reached: int) -> bool:
        """Whether a row stands apart and keeps to columns of its own, as the addresses over an invoice's items do."""
        body = range(min(reached, self._seed), max(reached, self._seed) + 1)[-8:]
        lined_up = sum(self._lines_up(line, body) for line in self._rows[index][1:])
        return self._gap(index, reached) > APART * self._size and 2 * lined_up < len(self._rows[index]) - 1

    def _trimmed(self, end: int, other_end: int, step: int, usual: float) -> int:
        """Leaves out a toolbar, a running head or a pager at one end."""
        for index in range(end, other_end - step, step)[:4]:
            body = range(index + step, other_end + step, step)[:8]
            far = self._gap(index, index + step) > FURTHER * usual + ALIGNED * self._size
            if not far:
                continue
            outer = [line for outside in range(end, index + step, step) for line in self._rows[outside]]
            lined_up = sum(self._lines_up(line, body) for line in outer)
            very_far = self._gap(index, index + step) > 2 * FURTHER * usual + self._size
            if lined_up < 0.6 * len(outer) or (very_far and lined_up < len(outer)):
                end = index + step
                while len(self._rows[end]) < 2 and end != other_end:
                    end += step
                break
        return end

    def _lines_up(self, line: Line, body: range) -> bool:
        left, _, right, _ = line.box
        slack = ALIGNED * self._size
        return any(
            min(abs(left - x0), abs(right - x1), abs(left + right - x0 - x1) / 2) <= slack
            for index in body
            for x0, _, x1, _ in (other.box for other in self._rows[index])
        )

    def _is_closed(self, above: int, below: int) -> bool:
        """Whether a rule as wide as the table lies between two rows."""
        found = self._rules.horizontal.between(centre(self._boxes[above])[1], centre(self._boxes[below])[1])
        left, right = self._columns.starts[0], self._columns.ends[-1]
        return any(rule.start <= left + self._size and rule.end >= right - self._size for rule in found)

    def _continues_below(self, first: int, last: int, usual: float) -> bool:
        """Whether the lone line under the table is a wrapped cell, or a last row with one cell."""
        row = self._rows[last + 1]
        line, gap = row[0], self._gap(last, last + 1)
        if len(row) > 1 or len(self._columns.touched(line)) != 1 or is_caption(line.text):
            return False
        if gap > usual + ALIGNED * self._size or not self._lines_up(line, range(max(first, last - 8), last + 1)):
            return False
        if self._is_closed(last, last + 1):
            return bool(self._rules.horizontal.crossing(line.box[3] - 1, line.box[3] + gap + 1, centre(line.box)[0]))
        return True

    def _continues_above(self, first: int, usual: float) -> bool:
        """Whether the lone line over the table is part of its header."""
        row = self._rows[first - 1]
        in_stub = row[0].box[0] < self._columns.ends[0]
        gap = self._gap(first - 1, first)
        if len(row) > 1 or is_caption(row[0].text) or self._is_closed(first - 1, first):
            return False
        if in_stub:
            return gap < 0 and len(self._columns.touched(row[0])) == 1
        return gap <= max(usual, self._size) and height(row[0].box) < TITLE_HEIGHT * self._size
