"""An open menu that its container cuts off."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from local_eyes.engines.checks.layout.context import LayoutContext
from local_eyes.engines.checks.naming import quoted
from local_eyes.engines.checks.panels import NamedPanel
from local_eyes.engines.imaging.geometry import Box, height
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.page.model import CONTROLS, Element, LayoutIssue
from local_eyes.engines.page.rows import in_rows

# In text heights: a menu's least and greatest width, its least height, and how far under its button it opens.
_NARROWEST, _WIDEST, _LOWEST, _DROP = 6, 36, 2.5, 2
# In hairlines: edges this close are one edge.
_SAME_EDGE = 4
# Grey levels by which the faintest edge of a card differs from the page.
_EDGE_LEVELS = 5
# A side that runs straight changes by less than this share of its contrast.
_STRAIGHT = 0.3


def find_cut_menus(context: LayoutContext, panels: Sequence[NamedPanel]) -> Iterator[LayoutIssue]:
    slack = _SAME_EDGE * context.hairline
    for panel in panels:
        x0, y0, x1, y1 = panel.box
        # The last item may be cut through its letters.
        rows = in_rows(one for one in panel.held if one.label and one.box[3] < y1 - slack)
        if not rows or not _is_menu(context, panel, rows, panels):
            continue
        on_an_edge = all(_is_edge(context, x, y1) for x in (x0 - context.text_height, x1 + context.text_height))
        lost_its_corners = not _runs_straight(context, panel.box, y0 + context.hairline) and _runs_straight(
            context, panel.box, y1 - 2
        )
        if (on_an_edge or lost_its_corners) if len(rows) > 1 else (on_an_edge and lost_its_corners):
            around = (
                one for one in panels if abs(one.box[3] - y1) <= slack and one.box[0] < x0 - slack and x1 < one.box[2]
            )
            by = next((f"the bottom of the {one.name}" for one in around), "its container")
            yield LayoutIssue(
                "clipped",
                f"The open menu is cut off at y={y1} by {by}. Its top {height(panel.box)} px show, "
                f"down to {quoted(rows[-1][0].label)}.",
                panel.box,
            )


def _is_menu(
    context: LayoutContext, panel: NamedPanel, rows: Sequence[Sequence[Element]], panels: Sequence[NamedPanel]
) -> bool:
    """A small box of aligned items, just under a button or an icon."""
    unit, slack = context.text_height, _SAME_EDGE * context.hairline
    x0, y0, x1, y1 = panel.box
    starts = [row[0].box[0] for row in rows]
    if panel.control or not _NARROWEST * unit <= x1 - x0 <= _WIDEST * unit or y1 - y0 < _LOWEST * unit:
        return False
    if max(starts) - min(starts) > slack or y1 > height(context.frame) - slack:
        return False
    # A card's header and a row of a list have a box of their width around or under them; a cell has one beside it.
    for other in (one.box for one in panels if one is not panel):
        if abs(other[0] - x0) <= slack and abs(other[2] - x1) <= slack and other[1] - slack <= y1 <= other[3] + slack:
            return False
        if abs(other[1] - y0) <= slack and abs(other[3] - y1) <= slack:
            return False
    openers = (one.box for one in context.elements if one.type in CONTROLS or one.type == "icon")
    return any(-slack <= y0 - box[3] <= _DROP * unit and box[0] < x1 and x0 < box[2] for box in openers)


def _is_edge(context: LayoutContext, x: int, y: int) -> bool:
    reach = _SAME_EDGE * context.hairline
    column = crop(context.grey, (x, y - reach, x + 1, y + reach)).ravel().astype(int)
    return len(column) > 1 and bool(np.abs(np.diff(column)).max() >= _EDGE_LEVELS)


def _runs_straight(context: LayoutContext, box: Box, y: int) -> bool:
    """Whether both sides of the box look at `y` as they do halfway down."""
    middle, reach = (box[1] + box[3]) // 2, 3 * context.hairline
    for x in (box[0], box[2]):
        here, there = (crop(context.grey, (x - reach, row, x + reach, row + 1)) for row in (y, middle))
        if not here.size or here.shape != there.shape:
            return False
        if cv2.norm(here, there, cv2.NORM_INF) > _STRAIGHT * (int(there.max()) - int(there.min())):
            return False
    return True
