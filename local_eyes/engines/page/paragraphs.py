"""Rows of lines as paragraphs, headings and list items, with their line breaks and indentation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from local_eyes.engines.imaging.geometry import Box, centre, height, union, width
from local_eyes.engines.page.code import first_cell, on_grid
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Paragraph
from local_eyes.engines.page.type_size import font_size

Row = list[Line]

# Rows further apart than this many times the usual distance start a new paragraph.
PARAGRAPH_GAP = 1.6
# Characters. Proportional text that starts further in than this is placed, not indented.
DEEPEST_INDENT = 12
# Times the body's size, for headings of rank 1, 2 and 3. A size that is guessed from ink needs the second.
HEADING_SIZES = (1.6, 1.3, 1.12)
MOST_HEADING_CHARS = 120
# A line that wrapped has this many characters, and the next word would not have fitted in the column.
FEWEST_WRAPPED_CHARS = 20
# In ems from one baseline to the next.
LOOSEST_LEADING = 2.1

_MARKER = re.compile(r"(?:[•◦▪■●○‣⁃∙►▸➢➤*–-]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]) +(?=\S)")


@dataclass(frozen=True)
class Setting:
    """What a page's paragraphs are judged against."""

    body_size: float
    body_is_bold: bool = False
    leftwards: bool = False


class _Printed(NamedTuple):
    text: str
    row: Row
    box: Box
    size: float
    rank: int


def paragraphs_of(rows: list[Row], setting: Setting) -> Iterator[Paragraph]:
    boxes = [union(line.box for line in row) for row in rows]
    code_left = min((first_cell(row[0], row[0].pitch) for row in rows if row[0].pitch), default=0)
    for start, end in pairwise(_breaks(boxes)):
        lines = [line for row in rows[start:end] for line in row]
        if pitch := all(line.pitch for line in lines) and lines[0].pitch:
            text = "\n".join(on_grid(row, code_left, pitch) for row in rows[start:end])
            yield Paragraph(text, union(boxes[start:end]), "code", spaced=True, lines=tuple(lines))
            continue
        printed = [
            _printed(row[::-1] if setting.leftwards else row, box, indent, setting)
            for row, box, indent in zip(
                rows[start:end], boxes[start:end], _indents(rows[start:end], setting), strict=True
            )
        ]
        yield from _with_roles(printed)


def _breaks(boxes: list[Box]) -> list[int]:
    distances = [centre(below)[1] - centre(above)[1] for above, below in pairwise(boxes)]
    tall = median(map(height, boxes))
    usual = min(sorted(distances)[len(distances) // 3], 3 * tall) if distances else 0
    gaps = [index for index, distance in enumerate(distances, 1) if distance > PARAGRAPH_GAP * max(usual, tall)]
    return [0, *gaps, len(boxes)]


def _indents(rows: list[Row], setting: Setting) -> list[int]:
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
    if setting.leftwards or scattered or spacing > 1.9 or len(lines) > 1.5 * len(rows):
        return [0] * len(rows)
    return [indent if indent > 1 else 0 for indent in indents]


def _printed(row: Row, box: Box, indent: int, setting: Setting) -> _Printed:
    """Separate items stand two spaces apart, so that they do not read as one phrase."""
    text = row[0].text
    for before, line in pairwise(row):
        gap = max(line.box[0] - before.box[2], before.box[0] - line.box[2])
        text += ("  " if gap > 0.8 * max(height(before.box), height(line.box)) else " ") + line.text
    longest = max(row, key=lambda line: len(line.text))
    size = font_size(longest)
    return _Printed(" " * indent + text, row, box, size, _rank(row, text, size, setting))


def _rank(row: Row, text: str, size: float, setting: Setting) -> int:
    """The rank of the heading that a row is, or 0."""
    if size < HEADING_SIZES[-1] * setting.body_size and not row[-1].bold:
        return 0
    is_phrase = len(row) == 1 or (len(row) == 2 and len(row[0].text) < 8 and row[0].text[0].isdigit())
    if not is_phrase or len(text) > MOST_HEADING_CHARS or 2 * sum(map(str.isalpha, text)) <= max(len(text), 4):
        return 0
    sizes = HEADING_SIZES if row[-1].font_size else HEADING_SIZES[:2]
    bold = row[-1].bold and not setting.body_is_bold and size >= 0.95 * setting.body_size and text[-1] not in ".,;"
    return next((rank for rank, times in enumerate(sizes, 1) if size >= times * setting.body_size), 4 if bold else 0)


def _with_roles(rows: list[_Printed]) -> Iterator[Paragraph]:
    """One block of rows, parted wherever a line ends because its author ended it."""
    left, _, right, _ = union(row.box for row in rows)
    item_edges = sorted({row.box[0] for row in rows if _MARKER.match(row.text.lstrip())})
    starts = [index for index, pair in enumerate(pairwise(rows), 1) if not _wraps(*pair, right - left)]
    for start, end in pairwise([0, *starts, len(rows)]):
        first, text = rows[start], "\n".join(row.text for row in rows[start:end])
        paragraph = Paragraph(
            text,
            union(row.box for row in rows[start:end]),
            wrapped=end - start > 1,
            spaced=start == 0,
            lines=tuple(line for row in rows[start:end] for line in row.row),
        )
        if all(line.pitch for line in paragraph.lines):
            yield replace(paragraph, role="code", wrapped=False)
        elif first.rank and end - start <= 3 and all(row.rank for row in rows[start:end]):
            yield replace(paragraph, role="heading", level=first.rank)
        elif marker := _MARKER.match(bare := text.lstrip()):
            depth = sum(b - a > 0.7 * first.size for a, b in pairwise(item_edges) if b <= first.box[0])
            indent = len(text) - len(bare)
            yield replace(
                paragraph, role="item", level=depth, indent=indent, marker=marker[0].strip(), text=bare[marker.end() :]
            )
        else:
            yield paragraph


def _wraps(above: _Printed, below: _Printed, column: int) -> bool:
    text, following = above.text.strip(), below.text.strip()
    is_code = [all(line.pitch for line in printed.row) for printed in (above, below)]
    if any(is_code):
        return all(is_code)
    if len(text) < FEWEST_WRAPPED_CHARS or _MARKER.match(following) or "  " in text[6:] + following:
        return False
    if bool(above.rank) != bool(below.rank) and not following[0].islower():
        return False
    if centre(below.box)[1] - centre(above.box)[1] > LOOSEST_LEADING * above.size:
        return False
    letter = width(above.box) / len(text)
    # A hanging indent and a ragged edge each leave a few letters of room.
    return width(above.box) + (len(following.split()[0]) + 7) * letter > column
