"""Rows of lines as paragraphs, headings and list items, with their line breaks and indentation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from local_eyes.engines.imaging.geometry import Box, centre, height, union, width
from local_eyes.engines.page.code import first_cell, on_grid
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Paragraph
from local_eyes.engines.page.rows import row_box
from local_eyes.engines.page.type_size import font_size

Row = list[Line]

# Rows further apart than this many times the usual distance start a new paragraph.
PARAGRAPH_GAP = 1.6
# Characters. Proportional text that starts further in than this is placed, not indented.
DEEPEST_INDENT = 12
# In line heights. A wider gap within a row parts two items.
ITEM_GAP = 0.8
# Times the body's size, for headings of rank 1, 2 and 3. A size that is guessed from ink needs the second.
HEADING_SIZES = (1.6, 1.3, 1.12)
MOST_HEADING_CHARS, MOST_HEADING_ROWS = 120, 3
# A line that wrapped has this many characters, and the next word would not have fitted in the column.
FEWEST_WRAPPED_CHARS = 20
# In ems. A list item that starts further in than the one before is nested.
LIST_STEP = 0.7
# In ems from one baseline to the next.
LOOSEST_LEADING = 2.1

_MARKER = re.compile(r"(?:[•◦▪■●○‣⁃∙►▸➢➤*–-]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]) +(?=\S)")


@dataclass(frozen=True)
class BodyStyle:
    """What a page's paragraphs are judged against."""

    font_size: float
    is_bold: bool = False
    leftwards: bool = False


class _WrittenRow(NamedTuple):
    """A row of lines, as it is written."""

    text: str
    lines: Row
    box: Box
    size: float
    heading_rank: int  # 0 for body text
    is_code: bool
    marker: re.Match[str] | None  # a list item's bullet or number


def paragraphs_of(rows: list[Row], body: BodyStyle) -> Iterator[Paragraph]:
    if not rows:
        return
    boxes = [row_box(row) for row in rows]
    code_left = min((first_cell(row[0], row[0].pitch) for row in rows if row[0].pitch), default=0)
    for start, end in pairwise(_block_starts(boxes)):
        lines = [line for row in rows[start:end] for line in row]
        if pitch := all(line.pitch for line in lines) and lines[0].pitch:
            text = "\n".join(on_grid(row, code_left, pitch) for row in rows[start:end])
            yield Paragraph(text, union(boxes[start:end]), "code", spaced=True, lines=tuple(lines))
            continue
        block = [
            _written_row(row[::-1] if body.leftwards else row, box, indent, body)
            for row, box, indent in zip(rows[start:end], boxes[start:end], _indents(rows[start:end], body), strict=True)
        ]
        yield from _with_roles(block)


def _block_starts(boxes: list[Box]) -> list[int]:
    distances = [centre(below)[1] - centre(above)[1] for above, below in pairwise(boxes)]
    tall = median(map(height, boxes))
    usual = min(sorted(distances)[len(distances) // 3], 3 * tall) if distances else 0
    gaps = [index for index, distance in enumerate(distances, 1) if distance > PARAGRAPH_GAP * max(usual, tall)]
    return [0, *gaps, len(boxes)]


def _indents(rows: list[Row], body: BodyStyle) -> list[int]:
    if len(rows) == 1:
        return [0]
    lines = [line for row in rows for line in row]
    letter = sum(width(line.box) for line in lines) / sum(len(line.text) for line in lines)
    left = min(row[0].box[0] for row in rows)
    indents = [round((row[0].box[0] - left) / max(letter, 1)) for row in rows]
    # Centred and right-aligned text starts anywhere; indented text keeps coming back to the same few places.
    scattered = max(indents) > DEEPEST_INDENT or len(set(indents)) > 1 + len(rows) // 3
    # Widely spaced rows, or rows of several items, are a form.
    spacing = (rows[-1][0].box[3] - rows[0][0].box[1]) / max(1, sum(height(row[0].box) for row in rows))
    if body.leftwards or scattered or spacing > 1.9 or len(lines) > 1.5 * len(rows):
        return [0] * len(rows)
    return [indent if indent > 1 else 0 for indent in indents]


def _written_row(row: Row, box: Box, indent: int, body: BodyStyle) -> _WrittenRow:
    """Separate items stand two spaces apart, so that they do not read as one phrase."""
    longest, text, is_code = row[0], row[0].text, bool(row[0].pitch)
    for before, line in pairwise(row):
        gap = max(line.box[0] - before.box[2], before.box[0] - line.box[2])
        text += ("  " if gap > ITEM_GAP * max(height(before.box), height(line.box)) else " ") + line.text
        longest = line if len(line.text) > len(longest.text) else longest
        is_code = is_code and bool(line.pitch)
    size = font_size(longest)
    rank = _heading_rank(row, text, size, body)
    return _WrittenRow(" " * indent + text, row, box, size, rank, is_code, _MARKER.match(text.lstrip()))


def _heading_rank(row: Row, text: str, size: float, body: BodyStyle) -> int:
    """The rank of the heading that a row is, or 0."""
    if size < HEADING_SIZES[-1] * body.font_size and not row[-1].bold:
        return 0
    is_phrase = len(row) == 1 or (len(row) == 2 and len(row[0].text) < 8 and row[0].text[0].isdigit())
    if not is_phrase or len(text) > MOST_HEADING_CHARS or 2 * sum(map(str.isalpha, text)) <= max(len(text), 4):
        return 0
    sizes = HEADING_SIZES if row[-1].font_size else HEADING_SIZES[:2]
    bold = row[-1].bold and not body.is_bold and size >= 0.95 * body.font_size and text[-1] not in ".,;"
    return next((rank for rank, times in enumerate(sizes, 1) if size >= times * body.font_size), 4 if bold else 0)


def _with_roles(block: list[_WrittenRow]) -> Iterator[Paragraph]:
    """One block of rows, parted wherever a line ends because its author ended it."""
    column = width(union([row.box for row in block]))
    item_edges = sorted({row.box[0] for row in block if row.marker})
    rows, is_first = block[:1], True
    for above, below in pairwise(block):
        if _wraps(above, below, column):
            rows.append(below)
        else:
            yield _paragraph(rows, is_first, item_edges)
            rows, is_first = [below], False
    yield _paragraph(rows, is_first, item_edges)


def _paragraph(rows: list[_WrittenRow], spaced: bool, item_edges: list[int]) -> Paragraph:
    """`item_edges` are the left edges of the list items around it."""
    first, wrapped = rows[0], len(rows) > 1
    text, box, lines = first.text, first.box, tuple(first.lines)
    if wrapped:
        text, box = "\n".join([row.text for row in rows]), union([row.box for row in rows])
        lines = tuple(line for row in rows for line in row.lines)
    if first.is_code:  # code wraps only into code
        return Paragraph(text, box, "code", spaced=spaced, lines=lines)
    if first.heading_rank and len(rows) <= MOST_HEADING_ROWS and all(row.heading_rank for row in rows):
        return Paragraph(text, box, "heading", first.heading_rank, wrapped=wrapped, spaced=spaced, lines=lines)
    if first.marker:
        depth = sum(b - a > LIST_STEP * first.size for a, b in pairwise(item_edges) if b <= first.box[0])
        indent = len(text) - len(text.lstrip())
        marker, words = first.marker[0].strip(), text[indent + first.marker.end() :]
        return Paragraph(words, box, "item", depth, marker, indent, wrapped, spaced, lines)
    return Paragraph(text, box, wrapped=wrapped, spaced=spaced, lines=lines)


def _wraps(above: _WrittenRow, below: _WrittenRow, column: int) -> bool:
    if above.is_code or below.is_code:
        return above.is_code and below.is_code
    text, following = above.text.strip(), below.text.strip()
    if len(text) < FEWEST_WRAPPED_CHARS or below.marker or "  " in text[6:] + following:
        return False
    if bool(above.heading_rank) != bool(below.heading_rank) and not following[0].islower():
        return False
    if centre(below.box)[1] - centre(above.box)[1] > LOOSEST_LEADING * above.size:
        return False
    letter = width(above.box) / len(text)
    # A hanging indent and a ragged edge each leave a few letters of room.
    return width(above.box) + (len(following.split(maxsplit=1)[0]) + 7) * letter > column
