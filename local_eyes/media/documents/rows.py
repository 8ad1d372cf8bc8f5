"""A page's text as whole lines: a label and its amount are two runs, but one line to a reader."""

from dataclasses import dataclass

from local_eyes.engines.imaging.geometry import Box, union
from local_eyes.engines.page.lines import Line
from local_eyes.media.documents.model import Sheet


@dataclass(frozen=True)
class Row:
    text: str
    page: int
    box: Box | None
    """In the caller's coordinates."""
    runs: tuple[Line, ...]


def rows_of(sheet: Sheet) -> list[Row]:
    rows, next_run = [], 0
    for text in filter(str.strip, sheet.text.split("\n")):
        # Layout changes only the spacing, so the runs are matched to rows by their other characters.
        first, missing = next_run, _ink(text)
        while next_run < len(sheet.lines) and 0 < _ink(sheet.lines[next_run].text) <= missing:
            missing -= _ink(sheet.lines[next_run].text)
            next_run += 1
        runs = tuple(sheet.lines[first:next_run])
        rows.append(
            Row(text.strip(), sheet.number, sheet.place(union(run.box for run in runs)) if runs else None, runs)
        )
    return rows


def _ink(text: str) -> int:
    return sum(map(len, text.split()))
