"""Edges that pass behind a box, and which of them is its container's."""

from dataclasses import dataclass

import numpy as np

from local_eyes.engines.checks.layout.context import LayoutContext
from local_eyes.engines.checks.layout.edges import (
    AFTER,
    BEFORE,
    MAX_EDGES,
    MIN_STEP,
    StraightEdge,
    flipped,
    follow,
    median_steps,
    peaks,
    steps,
)
from local_eyes.engines.imaging.geometry import Box, area, centre, grow, height, intersection, share_inside
from local_eyes.engines.imaging.pixels import Grey
from local_eyes.engines.page.model import Element

# Text has edges at fewer than this share of its pixels.
_BUSY_SHARE = 0.45
# Where more than this share of the pixels differ from their neighbours, the background is not a flat colour.
_SHADED_SHARE = 0.8
# In text heights: how much longer than the box an edge must be. Shading makes short edges, and so do corners.
_SHORT, _LONG = 2, 4
# In text heights. An edge is followed under the controls this near, since it may pass behind them too.
_NEIGHBOURHOOD = 12
# In text heights, or as a share of the picture: an edge this long with no corners divides two panes.
_PANE_LENGTH, _PANE_SHARE = 40, 0.6


@dataclass(frozen=True)
class Crossing:
    """An edge that passes behind a box. `edge` is in transposed coordinates when it is level."""

    edge: StraightEdge
    upright: bool

    def describe(self, box: Box) -> str:
        near, _, far, _ = box if self.upright else flipped(box)
        x, inside = self.edge.x, self.edge.inside or (BEFORE if self.edge.x - near >= far - self.edge.x else AFTER)
        sides = ("right", "left") if self.upright else ("bottom", "top")
        side, past = (sides[0], far - x) if inside == BEFORE else (sides[1], x - near)
        return f"{past} px past the {side} edge"


def find_crossings(context: LayoutContext, box: Box) -> list[Crossing]:
    unit = context.text_height
    others = [element.box for element in context.touching(grow(box, _NEIGHBOURHOOD * unit)) if element.box != box]
    upright, from_above = edges_behind(context.grey, box, unit, others)
    level, from_aside = edges_behind(context.grey.T, flipped(box), unit, [flipped(other) for other in others])
    upright = [edge for edge in upright if not _is_lettering(context, edge)]
    if box[3] >= height(context.frame) - unit // 2:
        level = from_aside = []  # where it ends is out of view
    # Cornered edges are a container's. Of several, the one that holds most of the box is its own.
    held = {edge: edge.x - box[0] if edge.inside == BEFORE else box[2] - edge.x for edge in upright if edge.inside}
    if held:
        own = max(held, key=held.__getitem__)
        # Otherwise it merely ends under a menu or a dialog.
        return [Crossing(own, True)] if held[own] > unit and _shows_beyond(context, own, box) else []
    if len(upright) == 1 and _divides_panes(context, upright[0], box):
        return [Crossing(upright[0], True)]
    # A tag on a card's top edge is a design, and so is a search field on the edge of a full-width band.
    for edge in level:
        if edge.inside == BEFORE or (edge.inside and control_with_edge(context, box, Crossing(edge, False))):
            return [Crossing(edge, False)]
    sides = [edge for edge in from_above if edge.inside]
    bottoms = [edge for edge in from_aside if edge.inside == BEFORE]
    if sides and bottoms and (bottoms[0].start < box[0] - unit) == (sides[0].inside == BEFORE):
        return [Crossing(sides[0], True), Crossing(bottoms[0], False)]
    return []


def edges_behind(grey: Grey, box: Box, unit: int, others: list[Box]) -> tuple[list[StraightEdge], list[StraightEdge]]:
    """The edges that reach `box` from both above and below, and those that reach it from one side only."""
    x0, y0, x1, y1 = box
    inset = max(6, unit // 2)
    left, right = x0 + inset, x1 - inset
    if left >= right:
        return [], []
    above = median_steps(grey, (left, y0 - unit, right, y0))
    below = median_steps(grey, (left, y1, right, y1 + unit))
    both = np.where(np.sign(above) == np.sign(below), above, 0)
    through = [(at, both[at]) for at in peaks(both, inset)]
    either = above + below
    ending = [] if through else [(at, either[at]) for at in peaks(either, inset)]
    if not 0 < len(through + ending) <= MAX_EDGES:
        return [], []
    texture = np.abs(steps(grey, (left, y0 - unit, right, y0)))
    if (texture >= MIN_STEP).mean() > _BUSY_SHARE:
        return [], []
    is_shaded = (texture > 0).mean() > _SHADED_SHARE
    passing, stopping = (
        [follow(grey, left + at, int(step), (y0, y1), unit, others) for at, step in found]
        for found in (through, ending)
    )
    # The sides of narrower controls just above and below are no container's.
    beside = [other for other in others if share_inside(other, grow(box, unit // 2)) and not share_inside(other, box)]
    sides = [other[side] for other in beside for side in (0, 2)]
    passing = [edge for edge in passing if left <= edge.x <= right and sum(abs(edge.x - x) <= 2 for x in sides) < 2]
    return (
        [edge for edge in passing if edge.end - edge.start > y1 - y0 + (_LONG if is_shaded else _SHORT) * unit],
        [edge for edge in stopping if edge.end - edge.start > y1 - y0 + _LONG * unit],
    )


def _is_lettering(context: LayoutContext, edge: StraightEdge) -> bool:
    """The stem of a letter in a field's label may line up with one in the help under it."""
    ends = ((edge.x - 1, y - 2, edge.x + 1, y + 2) for y in (edge.start, edge.end))
    return all(any(area(intersection(end, line.box)) for line in context.lines) for end in ends)


def _shows_beyond(context: LayoutContext, edge: StraightEdge, box: Box) -> bool:
    """Whether the part of `box` beyond the edge is really drawn, and not an error in the box."""
    x0, y0, x1, y1 = box
    slack, third = 3 * context.hairline, height(box) // 3
    start, end, far = (edge.x + 2, x1, x1) if edge.inside == BEFORE else (x0, edge.x - 2, x0)
    if any(median_steps(context.grey.T, (y - slack, start, y + slack, end)).any() for y in (y0, y1)):
        return True
    round_end = (far - slack, y0 + third, far + slack, y1 - third)
    return end - start > context.text_height and bool(median_steps(context.grey, round_end).any())


def _divides_panes(context: LayoutContext, edge: StraightEdge, box: Box) -> bool:
    """Whether an edge without corners is a sidebar's or a tall card's, and not a timeline with things centred on it."""
    off_centre = abs(centre(box)[0] - edge.x) > context.text_height / 3
    return off_centre and edge.end - edge.start > min(
        _PANE_SHARE * height(context.frame), _PANE_LENGTH * context.text_height
    )


def control_with_edge(context: LayoutContext, box: Box, crossing: Crossing) -> Element | None:
    sides = (0, 2) if crossing.upright else (1, 3)
    for other in context.touching(box):
        if other.box != box and any(abs(other.box[side] - crossing.edge.x) <= 3 * context.hairline for side in sides):
            return other
    return None
