"""A page's tree from its runs and the OCR's readings, in flows that are laid out one after another.

A flow is the lines of one direction of writing, or of one column where the order of drawing shows the columns.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from local_eyes.engines.imaging.geometry import Box, height, share_inside, union
from local_eyes.engines.ocr import PageText
from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.drawing import Drawing
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Node, Paragraph
from local_eyes.media.documents.pdf.garbled import with_unmapped_replaced
from local_eyes.media.documents.pdf.text_layer import Run

# Shorter stacks side by side are labels and their values more often than columns.
MIN_COLUMN_ROWS = 8


def lay_out(runs: list[Run], readings: list[PageText], rules: Sequence[Box]) -> tuple[list[Node], float]:
    """The page's tree, and the turn of most of its text. Each direction of writing is laid out by itself."""
    if not runs and len(readings) == 1:
        return list(readings[0].children), readings[0].turn
    by_turn: dict[float, list[Line]] = defaultdict(list)
    slanted: list[Line] = []
    for run in runs:
        text = with_unmapped_replaced(run.text)
        line = Line(text, run.box, char_x=run.char_x, pitch=run.pitch, font_size=run.font_size, bold=run.bold)
        (slanted if run.quarters is None else by_turn[90 * run.quarters]).append(line)
    flows = [(0.0, list(column)) for column in _split_columns(by_turn.pop(0, [])) if column]
    flows += by_turn.items()
    for reading in readings:
        _add_reading(flows, reading)
    amounts: dict[float, int] = defaultdict(int)
    for turn, flow in flows:
        amounts[turn] += sum(len(line.text) for line in flow)
    flows.sort(key=lambda flow: -amounts[flow[0]])
    drawing = Drawing(tuple(rules))
    nodes = [node for turn, flow in flows for node in arrange(flow, drawing, turn=turn)]
    if slanted:
        words, box = " ".join(line.text for line in slanted), union(line.box for line in slanted)
        nodes.append(Paragraph(words, box, spaced=True, lines=tuple(slanted)))
    return nodes, flows[0][0] if flows else 0.0


def _add_reading(flows: list[tuple[float, list[Line]]], reading: PageText) -> None:
    """A figure's text joins the column that it stands in."""
    if not reading.lines:
        return
    box = union(line.box for line in reading.lines)
    alike = [flow for turn, flow in flows if turn == reading.turn % 360]
    if alike:
        max(alike, key=lambda flow: share_inside(box, union(line.box for line in flow))).extend(reading.lines)
    else:
        flows.append((reading.turn % 360, list(reading.lines)))


def _split_columns(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Cut upright lines, given in drawing order, wherever the page itself moves on to its next column.

    Geometry alone cannot tell an index or a list in two columns from a table. The order of drawing can.
    """
    jumps = [
        index
        for index, (before, line) in enumerate(pairwise(lines), 1)
        if before.box[1] - line.box[1] > MIN_COLUMN_ROWS * height(line.box)
    ]
    start = 0
    for jump, end in pairwise([*jumps, len(lines)]):
        if _is_next_column(lines[start:jump], lines[jump:end]):
            yield lines[start:jump]
            start = jump
    yield lines[start:]


def _is_next_column(before: Sequence[Line], after: Sequence[Line]) -> bool:
    beside = [line for line in before if line.box[3] > after[0].box[1]]
    if min(len(beside), len(after)) < MIN_COLUMN_ROWS:
        return False
    # The last line of either may be a page number in the middle.
    gutter = min(line.box[0] for line in after[:MIN_COLUMN_ROWS])
    if any(line.box[2] > gutter for line in beside[:-1]):
        return False
    # A table drawn column by column has a partner on the left for every cell, and its cells are short.
    tops = {line.box[1] for line in beside}
    paired = sum(line.box[1] in tops for line in after) >= len(after) - 1 and len(after) <= len(tops) + 1
    return not paired and all(_is_wordy(side) for side in (beside, after))


def _is_wordy(lines: Sequence[Line]) -> bool:
    text = "".join(line.text for line in lines)
    return 2 * sum(map(str.isalpha, text)) > len(text)
