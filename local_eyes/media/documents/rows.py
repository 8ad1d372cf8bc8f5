"""A page's text as whole lines: a label and its amount are two runs, but one line to a reader."""

from collections.abc import Iterator
from dataclasses import dataclass

from local_eyes.engines.imaging.geometry import Box, union
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Paragraph, Table
from local_eyes.engines.page.text import write_text
from local_eyes.engines.page.tree import walk
from local_eyes.media.documents.model import DocumentPage


@dataclass(frozen=True)
class Row:
    text: str
    page: int
    box: Box | None = None
    """In the caller's coordinates."""
    runs: tuple[Line, ...] = ()
    """Empty in a table."""
    header: tuple[str, ...] = ()
    """What each column is called, for a row below a table's header."""


def rows_of(page: DocumentPage) -> list[Row]:
    rows: list[Row] = []
    for node in walk(page.nodes):
        if isinstance(node, Paragraph):
            rows += _paragraph_rows(node, page)
        elif isinstance(node, Table):
            rows += _table_rows(node, page)
    return rows


def _paragraph_rows(paragraph: Paragraph, page: DocumentPage) -> Iterator[Row]:
    next_run = 0
    for text in filter(str.strip, write_text([paragraph]).split("\n")):
        # Layout changes only the spacing, so the runs are matched to rows by their other characters.
        first, missing = next_run, _non_space_length(text)
        while (
            next_run < len(paragraph.lines)
            and 0 < (length := _non_space_length(paragraph.lines[next_run].text)) <= missing
        ):
            missing -= length
            next_run += 1
        runs = paragraph.lines[first:next_run]
        yield Row(text.strip(), page.number, page.place(union(r.box for r in runs) if runs else paragraph.box), runs)


def _table_rows(table: Table, page: DocumentPage) -> Iterator[Row]:
    header = tuple(" ".join(filter(None, names)) for names in zip(*table.rows[: table.header_rows], strict=True))
    for index, cells in enumerate(table.rows):
        if any(cells):
            box = page.place(table.row_boxes[index] if index < len(table.row_boxes) else table.box)
            yield Row("\t".join(cells).rstrip(), page.number, box, header=header * (index >= table.header_rows))


def _non_space_length(text: str) -> int:
    return sum(map(len, text.split()))
