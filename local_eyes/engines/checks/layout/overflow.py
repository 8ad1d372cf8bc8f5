"""Controls, images and banners that stick out of their container."""

from collections.abc import Iterator

from local_eyes.engines.checks.layout.context import BOXED_CONTROLS, LayoutContext
from local_eyes.engines.checks.layout.crossings import Crossing, control_with_edge, find_crossings
from local_eyes.engines.checks.layout.edges import BEFORE, box_around, median_steps
from local_eyes.engines.checks.naming import name, quoted
from local_eyes.engines.imaging.geometry import Box, height, width
from local_eyes.engines.imaging.pixels import Grey
from local_eyes.engines.page.model import FIELDS, LayoutIssue

# Avatars, badges and floating action buttons sit on edges by design. They are about as wide as they are tall.
_MIN_ASPECT = 1.3
# In text heights: a square box that is taller than this is a picture or a text area.
_MAX_AVATAR = 12
# In text heights: a narrower box that is not a control is a tooltip or a tag, which float by design.
_MIN_BANNER_WIDTH = 14
# In text heights: the most padding that a card, or a page at the picture's edge, puts beside its controls.
_CARD_PADDING, _PAGE_PADDING = 5, 6


def find_overflow(context: LayoutContext) -> Iterator[LayoutIssue]:
    yield from _boxes_past_edges(context)
    yield from _controls_past_the_picture(context)


def _boxes_past_edges(context: LayoutContext) -> Iterator[LayoutIssue]:
    for subject, box in _rectangles(context):
        if width(box) < _MIN_ASPECT * height(box) and height(box) < _MAX_AVATAR * context.text_height:
            continue
        crossings = find_crossings(context, box)
        if not crossings:
            continue
        how_far = " and ".join(crossing.describe(box) for crossing in crossings)
        under = control_with_edge(context, box, crossings[0])
        if under:
            yield LayoutIssue(
                "overlap", f"The {subject} lies over the {name(under)}, which is at {list(under.box)}.", box
            )
        else:
            yield LayoutIssue(
                "overflow",
                f"The {subject} ({width(box)}x{height(box)} px) sticks out {how_far} of its container."
                + _alignment(context, box, crossings[0]),
                box,
            )


def _alignment(context: LayoutContext, box: Box, crossing: Crossing) -> str:
    """How far the box is from where its neighbours end: merely pulling it inside would leave it against the edge."""
    edge, padding = crossing.edge, _CARD_PADDING * context.text_height
    if not crossing.upright or edge.inside is None:
        return ""
    side = 2 if edge.inside == BEFORE else 0
    beside = context.touching((edge.x - padding, edge.start, edge.x + padding, edge.end))
    inside = [other for other in beside if 0 < (other.box[side] - edge.x) * edge.inside < padding]
    model = min(inside, key=lambda other: abs(other.box[1] - box[1]), default=None)
    if model is None:
        return ""
    end = "right" if side else "left"
    return f" Its {end} end is {abs(box[side] - model.box[side])} px past that of the {name(model)}."


def _rectangles(context: LayoutContext) -> Iterator[tuple[str, Box]]:
    """Controls and images, and banners that line up with other content."""
    for element in context.elements:
        if element.type == "image" or (element.type in BOXED_CONTROLS and not context.is_floating_button(element)):
            yield name(element), element.box
    unit, seen = context.text_height, set()
    starts = {element.box[0] for element in context.elements}
    for line in context.lines:
        # A terminal draws its boxes and highlights with characters.
        if context.is_shrunk or line.block or width(line.box) < context.shortest_text:
            continue
        container = None if context.control_holding(line.box) else box_around(context.grey, line.box, unit)
        if container and container not in seen and width(container) > _MIN_BANNER_WIDTH * unit:
            seen.add(container)
            lines_up = starts.intersection(
                range(container[0] - 2 * context.hairline, container[0] + 2 * context.hairline + 1)
            )
            if lines_up and _is_outlined(context.grey, container, unit):
                yield f"box that holds {quoted(line.text)}", container


def _is_outlined(grey: Grey, box: Box, unit: int) -> bool:
    """Whether the top and bottom are drawn out to both ends, which they are not for a table's unstriped row."""
    x0, y0, x1, y1 = box
    ends = ((y - 3, x, y + 3, x + unit) for y in (y0, y1) for x in (x0 + unit // 2, x1 - unit - unit // 2))
    return all(median_steps(grey.T, end).any() for end in ends)


def _controls_past_the_picture(context: LayoutContext) -> Iterator[LayoutIssue]:
    """A field that runs off the right of the picture although those that line up with it end in view."""
    fields = [element for element in context.elements if element.type in BOXED_CONTROLS]
    limit, unit = width(context.frame), context.text_height
    for element in fields:
        x0, _, x1, _ = element.box
        if x1 < limit - context.hairline or x0 < unit / 2:
            continue
        ends = [other.box[2] for other in fields if other.type in FIELDS and abs(other.box[0] - x0) <= context.hairline]
        if any(limit - _PAGE_PADDING * unit < end < limit - unit / 2 for end in ends):
            yield LayoutIssue(
                "overflow",
                f"The {name(element)} runs off the right edge of the picture; the fields in line with it end "
                f"{limit - max(end for end in ends if end < limit - unit / 2)} px before that edge.",
                element.box,
            )
