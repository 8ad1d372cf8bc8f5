"""Writing positioned lines out as text, with their line breaks, blank lines and indentation."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

from local_eyes.engines.imaging.geometry import centre, height, union, width
from local_eyes.engines.page.columns import Unit, columns_of
from local_eyes.engines.page.lines import Block, Line

# Rows further apart than this many times the usual distance start a new paragraph.
PARAGRAPH_GAP = 1.6
# Characters. Proportional text that starts further in than this is placed, not indented.
DEEPEST_INDENT = 12

Row = list[Line]


def _units(lines: Sequence[Line]) -> list[Unit]:
    """Each block of code with whatever lies within it, and every other line by itself."""
    blocks: dict[Block, list[Line]] = {line.block: [] for line in lines if line.block}
    units = []
    for line in lines:
        block = line.block or next((block for block in blocks if block.holds(line.box)), None)
        if block:
            blocks[block].append(line)
        else:
            units.append(Unit(line.box, (line,)))
    for block, members in blocks.items():
        if len({block.row_of(line.box) for line in members}) > 1:
            members.sort(key=lambda line: line.block != block)
            units.append(Unit(union(line.box for line in members), tuple(members)))
        else:
            units += [Unit(line.box, (line,)) for line in members]
    return units


def _first_cell(line: Line, pitch: float) -> float:
    """The x of the centre of a line's first character."""
    return line.char_x[0] if line.char_x and line.pitch else line.box[0] + 0.45 * pitch


def _on_grid(row: Row, origin: float, pitch: float) -> str:
    text, reached = "", origin - pitch
    for line in row:
        spaces = round((_first_cell(line, pitch) - reached) / pitch) - 1
        text += " " * max(spaces, 1 if text else 0) + line.text
        reached = line.char_x[-1] if line.char_x and line.pitch else line.box[2] - 0.45 * pitch
    return text


def _code(unit: Unit) -> tuple[list[str], list[Line]]:
    block = unit.lines[0].block
    assert block is not None
    ordered = sorted(unit.lines, key=lambda line: (block.row_of(line.box), line.box[0]))
    rows = {index: list(row) for index, row in groupby(ordered, key=lambda line: block.row_of(line.box))}
    origin = min(_first_cell(line, block.pitch) for line in ordered)
    return [_on_grid(rows.get(index, []), origin, block.pitch) for index in range(min(rows), max(rows) + 1)], ordered


def _rows(lines: list[Line]) -> list[Row]:
    rows: list[Row] = []
    for line in sorted(lines, key=lambda line: centre(line.box)[1]):
        row = rows[-1] if rows else []
        left, top, right, bottom = line.box
        level = any(min(bottom, o.box[3]) - max(top, o.box[1]) > 0.5 * min(bottom - top, height(o.box)) for o in row)
        if level and not any(min(right, o.box[2]) - max(left, o.box[0]) > 0.5 * (bottom - top) for o in row):
            row.append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.box[0]) for row in rows]


def _paragraphs(rows: list[Row]) -> list[list[Row]]:
    boxes = [union(line.box for line in row) for row in rows]
    distances = [centre(below)[1] - centre(above)[1] for above, below in pairwise(boxes)]
    tall = median(map(height, boxes))
    usual = min(sorted(distances)[len(distances) // 3], 3 * tall) if distances else 0
    paragraphs = [[rows[0]]]
    for row, distance in zip(rows[1:], distances, strict=True):
        if distance > PARAGRAPH_GAP * max(usual, tall):
            paragraphs.append([])
        paragraphs[-1].append(row)
    return paragraphs


def _spaced(row: Row) -> str:
    """Separate items stand two spaces apart, so that they do not read as one phrase."""
    text = row[0].text
    for before, line in pairwise(row):
        apart = line.box[0] - before.box[2] > 0.8 * max(height(before.box), height(line.box))
        text += ("  " if apart else " ") + line.text
    return text


def _paragraph(rows: list[Row], code_left: float) -> list[str]:
    lines = [line for row in rows for line in row]
    if pitch := all(line.pitch for line in lines) and lines[0].pitch:
        return [_on_grid(row, code_left, pitch) for row in rows]
    letter = sum(width(line.box) for line in lines) / sum(len(line.text) for line in lines)
    left = min(row[0].box[0] for row in rows)
    indents = [round((row[0].box[0] - left) / max(letter, 1)) for row in rows]
    # Centred and right-aligned text starts anywhere; indented text keeps coming back to the same few places.
    scattered = max(indents) > DEEPEST_INDENT or len(set(indents)) > 1 + len(rows) // 3
    # Widely spaced rows, or rows of several items, are a form or a table.
    spacing = (rows[-1][0].box[3] - rows[0][0].box[1]) / sum(height(row[0].box) for row in rows)
    if scattered or spacing > 1.9 or len(lines) > 1.5 * len(rows):
        indents = [0] * len(rows)
    return [" " * (indent if indent > 1 else 0) + _spaced(row) for indent, row in zip(indents, rows, strict=True)]


def lay_out(lines: Sequence[Line]) -> tuple[str, list[Line]]:
    """The text, and the same lines in reading order. A line needs only its text and its box."""
    parts: list[list[str]] = []
    ordered: list[Line] = []
    for region in columns_of(_units([line for line in lines if line.text])):
        for is_code, group in groupby(sorted(region, key=lambda unit: unit.box[1]), key=lambda unit: unit.is_code):
            if is_code:
                for text, members in map(_code, group):
                    parts.append(text)
                    ordered += members
                continue
            rows = _rows([unit.lines[0] for unit in group])
            code_left = min((_first_cell(row[0], row[0].pitch) for row in rows if row[0].pitch), default=0)
            parts += [_paragraph(paragraph, code_left) for paragraph in _paragraphs(rows)]
            ordered += [line for row in rows for line in row]
    return "\n\n".join("\n".join(part) for part in parts), ordered
