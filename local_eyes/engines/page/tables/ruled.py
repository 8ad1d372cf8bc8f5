"""Tables whose columns are ruled."""

from collections.abc import Sequence
from itertools import pairwise

from local_eyes.engines.imaging.geometry import Box, area, centre, grow, union, width
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Table
from local_eyes.engines.page.rows import in_rows
from local_eyes.engines.page.tables.cell_text import is_caption, is_cell_like
from local_eyes.engines.page.tables.columns import ruled_cuts
from local_eyes.engines.page.tables.grid import build_table
from local_eyes.engines.page.tables.rules import Rules
from local_eyes.engines.page.tables.validation import is_chart

# A chart's grid has labels in fewer of its cells than this.
FILLED_SHARE = 0.3
# A cell of more lines than this is a pane or a column of the page.
MOST_CELL_LINES = 25


def ruled_tables(lines: Sequence[Line], lattices: Sequence[Box], rules: Rules) -> tuple[list[Table], list[Line]]:
    """The tables in these boxes of crossing rules, and the lines that are in none."""
    tables: list[Table] = []
    near, taken = Neighbours(lines if lattices else ()), set[int]()
    for lattice in sorted(lattices, key=area):
        inside = [line for line in near.touching(lattice) if id(line) not in taken and _holds(lattice, line, rules)]
        rows = _without_captions(in_rows(inside), rules) if len(inside) >= 4 else []
        if len(rows) < 2 or not ruled_cuts(rows, rules, union(line.box for row in rows for line in row)):
            continue
        table = build_table(rows, rules)
        if _is_table(table, len(rows)):
            tables.append(table)
            taken.update(id(line) for row in rows for line in row)
    return tables, [line for line in lines if id(line) not in taken]


def _holds(lattice: Box, line: Line, rules: Rules) -> bool:
    x0, y0, x1, y1 = lattice
    x, y = centre(line.box)
    return x0 < x < x1 and y0 < y < y1 and width(line.box) <= width(grow(lattice, round(rules.slack)))


def _without_captions(rows: list[list[Line]], rules: Rules) -> list[list[Line]]:
    """A frame may hold the table's title and notes too."""
    parted = [index for index, row in enumerate(rows) if len(row) > 1 and not is_caption(row[0].text)]
    if not parted:
        return []
    first, end = 0, len(rows)
    if any(is_caption(row[0].text) for row in rows[: parted[0]]):
        gaps = ((centre(above[0].box)[1], below[0].box[1] + 1) for above, below in pairwise(rows[: parted[0] + 1]))
        first = next((index for index, gap in enumerate(gaps, 1) if rules.horizontal.between(*gap)), parted[0])
    left, _, right, _ = union(line.box for row in rows for line in row)
    for index in range(parted[-1] + 1, len(rows)):
        if not rules.vertical.crossing(left, right, centre(rows[index][0].box)[1]):
            end = index
            break
    return rows[first:end]


def _is_table(table: Table, baselines: int) -> bool:
    filled = [sum(map(bool, row)) for row in table.rows]
    columns = len(table.rows[0])
    return (
        sum(count > 1 for count in filled) >= 2
        and sum(filled) >= min(FILLED_SHARE * columns, 2.5) * len(filled)
        and 3 * sum(is_cell_like(line.text) for line in table.lines) > len(table.lines)
        and not is_chart(table)
        and baselines <= MOST_CELL_LINES * len(filled)
    )
