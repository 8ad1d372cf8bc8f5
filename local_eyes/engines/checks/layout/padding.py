"""The room between a line of text and the drawn sides around it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.checks.layout.context import LayoutContext
from local_eyes.engines.checks.layout.edges import MIN_STEP, clearance, edges_near_text, steps
from local_eyes.engines.imaging.geometry import Box, height
from local_eyes.engines.imaging.pixels import Grey, crop
from local_eyes.engines.page.lines import Line

# A pixel is ink when it is this share of the way from the background to the strongest ink.
_INK_SHARE = 0.35
# In line heights: a cut between two words leaves this much room, and no button's padding is so thin.
_WORD_GAP = 0.45


@dataclass(frozen=True)
class Padding:
    """Of a line that runs up to a drawn side. All in pixels."""

    line: Line
    """With its box ending where the ink does. OCR drops a letter that touches an edge, or takes the edge in."""
    side: int
    step: int
    right: int
    left: int | None
    """None when no side is drawn on the left."""


def padding_of(context: LayoutContext, line: Line) -> Padding | None:
    line = _within_its_button(context, line)
    x0, y0, x1, y1 = line.box
    tall, unit = height(line.box), context.text_height
    sides = [wall for wall in edges_near_text(context.grey, (x0, y0, x1 + tall, y1), unit) if wall[0] > x1 - 0.6 * tall]
    if not sides or y0 < clearance(unit) or sides[0][0] - x0 < tall:
        return None
    side, step = sides[0]
    above = y0 - clearance(unit)
    # The strongest step of a border may be its outer one, and the room ends at its inner one.
    near = np.abs(steps(context.grey, (side - 4 * context.hairline, above, side + 1, above + 1))[0])
    # It is blurred over a pixel or two.
    limit = side + int((near >= abs(step) / 3).argmax()) + 1 - len(near) - context.hairline
    marks = np.flatnonzero(
        np.abs(steps(context.grey, (0, above, x0 + 2, above + 1))[0]) >= max(MIN_STEP, abs(step) / 4)
    )
    start = int(marks[-1]) if len(marks) else x0
    inked = _ink(context.grey, (start, y0, limit, y1), above, (x0 + side) // 2)
    columns = np.flatnonzero(inked.any(axis=0))
    # A round corner puts the side a little further out on the row above, and the side itself is then taken for ink.
    clear = columns[columns < limit - start - 2 * context.hairline]
    if len(clear) and limit - start - clear[-1] > tall:
        columns = clear
    if not len(columns):
        return None
    end = start + int(columns[-1]) + 1
    if limit - end > _WORD_GAP * tall:
        return None
    rows = np.flatnonzero(inked[:, x0 - start : max(x0 + tall, end - tall) - start].any(axis=1))
    top, bottom = (y0 + int(rows[0]), y0 + int(rows[-1]) + 1) if len(rows) > tall / 3 else (y0, y1)
    fitted = replace(line, box=(x0, top, max(end, x0 + 1), bottom))
    return Padding(fitted, side, step, limit - end, int(columns[0]) if len(marks) else None)


def _within_its_button(context: LayoutContext, line: Line) -> Line:
    """OCR may join the labels of neighbouring buttons, and only the last can be the one that is cut."""
    x0, y0, x1, y1 = line.box
    button = context.control_holding((x1 - height(line.box), y0, x1, y1), ["button"])
    if button and x0 + height(line.box) < button.box[0] < x1 - 2 * height(line.box):
        return Line(button.label, (button.box[0] + height(line.box) // 3, y0, x1, y1), line.confidence)
    return line


def _ink(grey: Grey, box: Box, above: int, middle: int) -> NDArray[np.bool_]:
    """The background is read on the row `above`: at `middle`, and over each later column too, for a gradient."""
    patch = crop(grey, box).astype(np.int16)
    distance = np.abs(patch - grey[above, middle])
    least = max(2 * MIN_STEP, _INK_SHARE * distance.max(initial=0))
    inked = np.asarray(distance > least)
    inked[:, middle - box[0] :] &= np.abs(patch[:, middle - box[0] :] - grey[above, middle : box[2]]) > least
    return inked
