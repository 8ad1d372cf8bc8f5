"""Text that runs out of its button, card or cell."""

from collections.abc import Iterator

from local_eyes.engines.checks.layout.context import LayoutContext
from local_eyes.engines.checks.layout.crossings import Crossing, edges_behind
from local_eyes.engines.checks.layout.edges import (
    AFTER,
    BEFORE,
    CLEAR_STEP,
    box_around,
    edges_near_text,
    flipped,
    follow,
)
from local_eyes.engines.checks.naming import name, quoted
from local_eyes.engines.imaging.geometry import centre, height, union, width
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import LayoutIssue

# All in line heights. A shorter line is a number or an icon's caption, and may sit on an edge by design.
_MIN_LENGTH = 3
# About one letter must lie beyond the edge: OCR's box may take in a border.
_MIN_SPILL = 0.7
# An edge this long is a container's, with corners and without.
_CORNERED_SIDE, _PLAIN_SIDE = 2, 5
# The lines of a paragraph are long, and have less than this between them.
_PARAGRAPH_WIDTH, _LEADING = 8, 0.85


def find_text_overflow(context: LayoutContext) -> Iterator[LayoutIssue]:
    if context.is_shrunk:
        return
    for line in context.lines:
        if width(line.box) > _MIN_LENGTH * height(line.box) and not line.block and not context.is_artwork(line):
            issue = _label_past_its_button(context, line) or _line_past_a_side(context, line)
            if issue:
                yield issue
    for paragraph in _paragraphs(context.lines):
        box = union(line.box for line in paragraph)
        edges, _ = edges_behind(context.grey.T, flipped(box), max(4, context.text_height // 2), [])
        for edge in edges:
            if edge.inside == BEFORE and edge.x > paragraph[0].box[3] and not context.is_in_an_image(box):
                how_far = Crossing(edge, False).describe(box)
                yield LayoutIssue("overflow", f"The {name(paragraph[0])} runs {how_far} of its container.", box)
                break


def _label_past_its_button(context: LayoutContext, line: Line) -> LayoutIssue | None:
    x0, y0, x1, y1 = line.box
    for button in context.touching(line.box, ["button"]):
        left, top, right, bottom = button.box
        centred = abs((y0 + y1) - (top + bottom)) < height(line.box)
        starts_inside = left <= x0 < right - 2 * height(line.box) or abs((left - x0) - (x1 - right)) < height(line.box)
        drawn = (
            abs(x - right) < height(line.box) for x, _ in edges_near_text(context.grey, line.box, context.text_height)
        )
        if centred and starts_inside and x1 - right > _MIN_SPILL * height(line.box) and any(drawn):
            return LayoutIssue(
                "overflow",
                f"The label {quoted(line.text)} is {width(line.box)} px wide and runs {x1 - right} px past the right "
                f"edge of its button, which is {width(button.box)} px wide.",
                union([button.box, line.box]),
            )
    return None


def _line_past_a_side(context: LayoutContext, line: Line) -> LayoutIssue | None:
    x0, y0, x1, y1 = line.box
    tall = height(line.box)
    sides = edges_near_text(context.grey, line.box, context.text_height)
    # In a spreadsheet, a long entry runs on over the empty cells beside it.
    if sum(x0 + tall < x < x1 + context.text_height for x, _ in sides) > 1:
        return None
    for x, step in sides:
        if not x0 + tall < x < x1 - _MIN_SPILL * tall or max(line.char_x, default=x1) < x:
            continue
        edge = follow(context.grey, x, step, (y0, y1), context.text_height)
        long_enough = edge.end - edge.start > (_CORNERED_SIDE if edge.inside else _PLAIN_SIDE) * tall
        is_container = long_enough and (edge.inside or abs(centre(line.box)[0] - x) > tall / 2)
        # A small round box has too little straight side to follow.
        container = abs(step) >= CLEAR_STEP and box_around(context.grey, (x0, y0, x - tall, y1), context.text_height)
        if edge.inside != AFTER and (is_container or (container and abs(container[2] - x) < tall / 2)):
            return LayoutIssue(
                "overflow", f"The {name(line)} runs {x1 - x} px past the right edge of its container.", line.box
            )
    return None


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    """Runs of long lines that share a left margin and are set too close for a border to belong between them."""
    runs: list[list[Line]] = []
    growing: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box[1]):
        tall = height(line.box)
        growing = [run for run in growing if line.box[1] - run[-1].box[3] < _LEADING * height(run[-1].box)]
        for run in growing:
            last = run[-1].box
            if (
                abs(last[0] - line.box[0]) < tall / 3
                and line.box[1] >= last[3]
                and width(last) > _PARAGRAPH_WIDTH * tall
            ):
                run.append(line)
                break
        else:
            runs.append([line])
            growing.append(runs[-1])
    return [run for run in runs if len(run) > 1]
