"""A table from the lines that are known to be in it."""

from collections.abc import Sequence
from itertools import pairwise

from local_eyes.engines.imaging.geometry import Box, centre, union
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Table
from local_eyes.engines.page.rows import text_height, unwrapped
from local_eyes.engines.page.tables.cell_text import is_numeric, phrases, without_dot_leader
from local_eyes.engines.page.tables.cells import in_columns, split_at_column_edges
from local_eyes.engines.page.tables.columns import ruled_cuts, with_unruled_cuts
from local_eyes.engines.page.tables.records import Record, find_records
from local_eyes.engines.page.tables.rules import Rules

Cells = dict[int, list[Line]]


def build_table(rows: Sequence[list[Line]], rules: Rules) -> Table:
    rows = split_at_column_edges([phrases(row) for row in rows])
    box = union(line.box for row in rows for line in row)
    size = text_height(line for row in rows for line in row)
    ruled = ruled_cuts(rows, rules, box)
    cuts = with_unruled_cuts(rows, ruled, box)
    placed = [in_columns(row, cuts, set(ruled), rules, size) for row in rows]
    records, header_rows = find_records(placed, rules, box, size, is_grid=bool(ruled))
    grid = [_cells(record) for record in records]
    _raise_spanning_cells(grid, records if ruled else records[:header_rows], header_rows, rules, box)
    kept = [(cells, record) for cells, record in zip(grid, records, strict=True) if cells]
    columns = sorted({column for cells in grid for column in cells})
    return Table(
        tuple(tuple(_text(cells.get(column, [])) for column in columns) for cells, _ in kept),
        box,
        sum(map(bool, grid[:header_rows])),
        lines=tuple(line for cells, _ in kept for column in sorted(cells) for line in cells[column]),
        row_boxes=tuple(union(row.box for row in record) for _, record in kept),
    )


def _cells(record: Record) -> Cells:
    cells: Cells = {}
    spanned: dict[int, int] = {}
    for row in record:
        for column, lines in row.cells.items():
            # The shorter lines of a centred cell that spans start in a later column.
            cells.setdefault(spanned.get(column, column), []).extend(lines)
        for first, last in row.spans.items():
            spanned |= dict.fromkeys(range(first, last + 1), first)
    return cells


def _text(lines: list[Line]) -> str:
    return without_dot_leader(unwrapped(line.text for line in lines))


def _raise_spanning_cells(grid: list[Cells], records: list[Record], header_rows: int, rules: Rules, box: Box) -> None:
    """A cell that spans several rows moves to the first. It shows by a rule that stops short of it."""
    between = [
        [
            rule
            for rule in rules.horizontal.between(above[-1].middle, below[0].middle)
            if rule.start < box[2] and rule.end > box[0]
        ]
        for above, below in pairwise(records)
    ]
    for index in range(len(records) - 1, 0, -1):
        found, above, in_header = between[index - 1], grid[index - 1], index < header_rows
        if not in_header and not found:
            continue
        spanned = {column for row in records[index - 1] for a, b in row.spans.items() for column in range(a, b + 1)}
        for column, lines in list(grid[index].items()):
            x = centre(lines[0].box)[0]
            if column in spanned or any(rule.start <= x <= rule.end for rule in found):
                continue
            if column not in above or not (is_numeric(lines[0].text) and is_numeric(above[column][-1].text)):
                above.setdefault(column, []).extend(grid[index].pop(column))
