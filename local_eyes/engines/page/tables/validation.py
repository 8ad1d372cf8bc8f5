"""Whether text that happens to line up is a table, and not a form, a list, a chart's labels or columns of prose."""

import re
from itertools import pairwise
from statistics import fmean

from local_eyes.engines.imaging.geometry import width
from local_eyes.engines.page.model import Table
from local_eyes.engines.page.rows import in_rows, text_height
from local_eyes.engines.page.tables.cell_text import has_dot_leader, is_numeric, is_value
from local_eyes.engines.page.tables.rules import Rules

FEWEST_ROWS = 3
# Of its cells, unless every column has a name.
FILLED_SHARE = 0.4
# With this share of its cells filled it is no chart. Numbers alone need more.
DENSE_SHARE, DENSE_WORDLESS_SHARE = 0.75, 0.9
# A sparse table names at least this share of its columns.
HEADER_SHARE = 0.7
# The mean confidence under which lines are more likely strokes of a drawing.
LEGIBLE = 0.85
# This share of a table's lines start, end or are centred where another does.
ALIGNED_SHARE = 0.75
# In text heights.
ALIGNED = 0.35
# In an unruled table, fewer of the body's lines than this run across a gap of another row.
CROSSING_SHARE = 0.08
# Unruled cells that are longer than this on average, with no numbers among them, are columns of prose.
PROSE_CHARS = 40
MOST_LINES_SAMPLED = 200

_TICK = re.compile(r"[$€£]?(-?\d+(?:\.\d+)?)%?")


def looks_like_a_table(table: Table, rules: Rules) -> bool:
    columns = len(table.rows[0])
    full = [row for row in table.rows if sum(map(bool, row)) > 1]
    if columns < 2 or len(full) < 2 or 2 * len(full) < len(table.rows) or is_chart(table):
        return False
    size = text_height(table.lines)
    around = rules.horizontal.between(table.box[1] - 2 * size, table.box[3] + 2 * size)
    full_rules = sum(
        rule.end - rule.start >= 0.9 * width(table.box) and rule.start <= table.box[0] + size for rule in around
    )
    head, *body = table.rows
    headed = not any(map(is_value, head[1:])) and sum(map(bool, head)) >= columns - 1
    numbers = sum(is_numeric(cell) for row in body for cell in row[1:])
    if len(full) < FEWEST_ROWS and not (headed and columns > 2 and full_rules > 1):
        return False
    if columns == 2 and not _is_table_of_two(table, headed, full_rules):
        return False
    cells = [cell for row in full for cell in row if cell]
    if len(cells) < FILLED_SHARE * columns * len(full) and not (headed and all(head[1:])):
        return False
    if not full_rules and not numbers and fmean(map(len, cells)) > PROSE_CHARS:
        return False
    if full_rules < 2 and _crossing_share(table) > CROSSING_SHARE:
        return False
    return _aligned_share(table, size) >= ALIGNED_SHARE or (full_rules > 1 and 2 * numbers > len(cells))


def is_chart(table: Table) -> bool:
    """Scattered labels beside an axis, or scattered numbers alone."""
    if fmean(line.confidence for line in table.lines) < LEGIBLE:
        return True
    cells = [cell for row in table.rows for cell in row]
    filled = sum(map(bool, cells))
    is_headed = any(sum(map(bool, row)) >= HEADER_SHARE * len(row) for row in table.rows[:FEWEST_ROWS])
    if not is_headed and 2 * filled < len(cells):
        return True
    wordless = not any(char.isalpha() for cell in cells for char in cell)
    is_dense = filled >= (DENSE_WORDLESS_SHARE if wordless else DENSE_SHARE) * len(cells)
    if is_dense and len(table.lines) < 1.5 * len(cells):
        return False
    return wordless or _has_axis(table)


def _has_axis(table: Table) -> bool:
    """Whether numbers at its left fall in even steps, and are not years."""
    leftmost = [line for line in table.lines if line.box[0] < table.box[0] + 0.2 * width(table.box)]
    ticks = [float(found[1]) for line in leftmost if (found := _TICK.fullmatch(line.text.replace(",", "")))]
    steps = [round(above - below, 6) for above, below in pairwise(ticks)]
    is_even = any(a == b == c > 0 for a, b, c in zip(steps, steps[1:], steps[2:], strict=False))
    return is_even and not all(1900 < tick < 2100 for tick in ticks)


def _is_table_of_two(table: Table, headed: bool, full_rules: int) -> bool:
    """Labels and their values are a table only under a header."""
    if not headed or any(has_dot_leader(line.text) for line in table.lines):
        return False
    head, *body = table.rows
    if 2 * sum(row[0].endswith(":") for row in table.rows) > len(table.rows):
        return False
    numbers = sum(is_numeric(row[1]) for row in body)
    return (numbers >= 0.8 * len(body) and not is_numeric(head[1])) or (full_rules > 1 and all(head))


def _crossing_share(table: Table) -> float:
    """Of the body's lines: those that run across a gap between two cells of another row."""
    top = table.row_boxes[min(table.header_rows, len(table.rows) - 1)][1]
    body = [line for line in table.lines[:MOST_LINES_SAMPLED] if line.box[1] >= top]
    gaps = {(a.box[2], b.box[0]) for row in in_rows(body) for a, b in pairwise(row)}
    crossing = sum(any(line.box[0] < start and end < line.box[2] for start, end in gaps) for line in body)
    return crossing / max(1, len(body))


def _aligned_share(table: Table, size: float) -> float:
    slack = ALIGNED * size
    aligned: set[int] = set()
    lines = table.lines
    for weights in ((1, 0), (0, 1), (0.5, 0.5)):
        edges = sorted((weights[0] * line.box[0] + weights[1] * line.box[2], n) for n, line in enumerate(lines))
        for (x, one), (next_x, other) in pairwise(edges):
            if next_x - x <= slack:
                aligned.update((one, other))
    header = sum(map(bool, table.rows[0]))
    # A named column's only cell has nothing to line up with.
    alone = sum(bool(name) and sum(map(bool, cells)) == 1 for name, *cells in zip(*table.rows, strict=True))
    return sum(n >= header for n in aligned) / max(1, len(lines) - header - alone)
