"""Text printed over text, and controls that lie on text or on one another."""

from collections.abc import Iterator, Sequence

from local_eyes.engines.checks.layout.context import BOXED_CONTROLS, GARBLED_CONFIDENCE, LayoutContext
from local_eyes.engines.checks.layout.damage import Damage
from local_eyes.engines.checks.naming import name, quoted
from local_eyes.engines.imaging.geometry import area, height, intersection, share_inside, union, width
from local_eyes.engines.imaging.neighbours import Neighbours, same_row
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element, LayoutIssue

# Log-odds. A page has a hundred intact lines for each damaged one, so even odds would not do.
MIN_OVERPRINTED = 3.0
# Less will do for a line that OCR, too, found hard to read.
MIN_OVERPRINTED_IF_GARBLED = 2.3
# Of the smaller control. Less may be an error in the boxes.
_MIN_SHARE = 0.1
# In text heights: joined controls share a border, and a box may be off by about this much.
_SLACK = 0.6
# Of a second line, this much lies on the damaged one when it is the other text.
_OTHER_TEXT_SHARE = 0.2


def find_overlap(context: LayoutContext, damages: Sequence[Damage]) -> Iterator[LayoutIssue]:
    yield from _controls_on_controls(context)
    yield from _controls_on_text(context)
    for damage in damages:
        line = damage.line
        least = MIN_OVERPRINTED_IF_GARBLED if line.confidence < GARBLED_CONFIDENCE else MIN_OVERPRINTED
        if (
            damage.overprinted < least
            or width(line.box) < max(2 * height(line.box), context.shortest_text)
            or context.is_artwork(line)
        ):
            continue
        start, end = damage.overprinted_x
        others = [
            other
            for other in context.lines
            if other is not line and share_inside(other.box, line.box) > _OTHER_TEXT_SHARE
        ]
        readings = " and ".join(quoted(each.text) for each in [line, *others[:1]] if each.text)
        yield LayoutIssue(
            "overlap",
            f"Two texts are printed over each other for {end - start} px"
            + (f", so what was read there, {readings}, is not reliable." if readings else "."),
            union(each.box for each in [line, *others[:1]]),
        )


def covered_by(control: Element, line: Line) -> LayoutIssue:
    return LayoutIssue(
        "overlap", f"The {name(control)} lies over the {name(line)} and hides a part of it.", control.box
    )


def _controls_on_text(context: LayoutContext) -> Iterator[LayoutIssue]:
    """A line that runs up to one side of a control and on from the other, with no space as a word would have."""
    near, reach = Neighbours(context.lines), context.hairline + 1
    for control in context.elements:
        if control.type not in BOXED_CONTROLS:
            continue
        x0, y0, x1, y1 = control.box
        # Either box may take in a letter's width of the control.
        before = [line for line in near.touching((x0 - reach, y0, x0, y1)) if line.box[2] < x0 + height(line.box)]
        after = [line for line in near.touching((x1, y0, x1 + reach, y1)) if line.box[0] > x1 - height(line.box)]
        line = next((one for one in before if one.text and any(same_row(one.box, rest.box) for rest in after)), None)
        if line and not context.control_holding(line.box) and not context.is_floating_button(control):
            yield covered_by(control, line)


def _controls_on_controls(context: LayoutContext) -> Iterator[LayoutIssue]:
    for first in context.elements:
        if first.type not in BOXED_CONTROLS:
            continue
        for second in context.touching(first.box):
            shared = intersection(first.box, second.box)
            smaller_first = (area(first.box), first.box) < (area(second.box), second.box)
            # Joined controls, and a button inside a field, are level with each other.
            slack = _SLACK * context.text_height
            staggered = height(shared) < min(height(first.box), height(second.box)) - slack
            deep = min(width(shared), height(shared)) > slack and area(shared) > _MIN_SHARE * area(first.box)
            if (
                smaller_first
                and staggered
                and deep
                and not (context.is_floating_button(first) or context.is_floating_button(second))
            ):
                yield LayoutIssue(
                    "overlap",
                    f"The {name(first)} and the {name(second)} overlap by {width(shared)}x{height(shared)} px.",
                    first.box,
                )
