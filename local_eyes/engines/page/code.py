"""Panes of monospace text, written cell for cell."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from local_eyes.engines.imaging.geometry import union
from local_eyes.engines.page.lines import Line, MonospacePane
from local_eyes.engines.page.model import Paragraph, Table
from local_eyes.engines.page.tables.terminal import printed_tables

# In cells, from the edge of a line's box to the centre of its outer character.
EDGE_TO_CENTRE = 0.45


def code_panes(lines: Sequence[Line]) -> tuple[list[list[Line]], list[Line]]:
    """Each pane of several rows with whatever lies within it, and all other lines."""
    blocks: dict[MonospacePane, list[Line]] = {line.block: [] for line in lines if line.block}
    if not blocks:
        return [], list(lines)
    panes: list[list[Line]] = []
    rest: list[Line] = []
    for line in lines:
        block = line.block or next((block for block in blocks if block.holds(line.box)), None)
        (blocks[block] if block else rest).append(line)
    for block, members in blocks.items():
        if len({block.row_of(line.box) for line in members}) > 1:
            panes.append(sorted(members, key=lambda line: line.block != block))
        else:
            rest += members
    return panes, rest


def first_cell(line: Line, pitch: float) -> float:
    """The x of the centre of a line's first character."""
    return line.char_x[0] if line.char_x and line.pitch else line.box[0] + EDGE_TO_CENTRE * pitch


def on_grid(row: Sequence[Line], origin: float, pitch: float) -> str:
    text, reached = "", origin - pitch
    for line in row:
        spaces = round((first_cell(line, pitch) - reached) / pitch) - 1
        text += " " * max(spaces, 1 if text else 0) + line.text
        reached = line.char_x[-1] if line.char_x and line.pitch else line.box[2] - EDGE_TO_CENTRE * pitch
    return text


def code_nodes(pane: Sequence[Line]) -> Iterator[Paragraph | Table]:
    """The pane's code, and the tables that are printed in it."""
    block = pane[0].block
    assert block is not None
    ordered = sorted(pane, key=lambda line: (block.row_of(line.box), line.box[0]))
    found = {index: list(row) for index, row in groupby(ordered, key=lambda line: block.row_of(line.box))}
    rows = [found.get(index, []) for index in range(min(found), max(found) + 1)]
    origin = min(first_cell(line, block.pitch) for line in ordered)
    text = [on_grid(row, origin, block.pitch) for row in rows]
    start = 0
    for span, cells in [*printed_tables(text), (range(len(rows), len(rows)), ())]:
        if lines := tuple(line for row in rows[start : span.start] for line in row):
            code = "\n".join(text[start : span.start])
            yield Paragraph(code, union(line.box for line in lines), "code", spaced=not start, lines=lines)
        if cells:
            lines = tuple(line for index in span for line in rows[index])
            printed = "\n".join(text[span.start : span.stop])
            yield Table(cells, union(line.box for line in lines), 1, lines=lines, printed=printed)
        start = span.stop
