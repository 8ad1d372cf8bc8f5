"""The one reading order: what floats on top, then columns in turn, each of them row by row."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import TypeVar

from local_eyes.engines.imaging.geometry import Box, grow, height, mirrored, width
from local_eyes.engines.page.columns import LayoutItem, columns_of
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import FLOATING, Element, Node, Region
from local_eyes.engines.page.rows import in_rows, text_height
from local_eyes.engines.page.tables.rules import Rules

Item = TypeVar("Item", bound=Line | Node)

# Pixels, where only blocks are put in order.
PLAIN_TEXT_HEIGHT = 12


def reading_groups(items: Sequence[Item], leftwards: bool, rules: Rules | None = None) -> Iterator[list[list[Item]]]:
    """Rows in reading order, in groups that hold either lines and controls or blocks."""
    loose = [item for item in items if isinstance(item, Line | Element)]
    size = text_height(loose) if loose else PLAIN_TEXT_HEIGHT
    layout = []
    for index, item in enumerate(items):
        if isinstance(item, Region) and item.kind in FLOATING:
            yield [[item]]
        else:
            layout.append(_layout_item(item, index, size, leftwards))

    def is_bridged(gutter: Box) -> bool:
        """A table's rules run across the white space between its columns, from its top to its bottom."""
        left, top, right, bottom = mirrored(gutter) if leftwards else gutter
        across = rules.horizontal.between(top - size, bottom + size) if rules else []
        places = [top, *(rule.place for rule in across if rule.start < left and rule.end > right), bottom]
        return len(places) > 3 and max(below - above for above, below in pairwise(places)) < 0.4 * (bottom - top)

    is_chat = any(isinstance(item, Region) and item.kind == "message" for item in items)
    for column in [layout] if is_chat else columns_of(layout, is_bridged):
        for _, group in groupby(sorted(column, key=lambda entry: entry.box[1]), key=lambda entry: entry.is_block):
            yield [[items[entry.position] for entry in row] for row in in_rows(group)]


def in_reading_order(items: Sequence[Item], leftwards: bool = False) -> list[Item]:
    return [item for rows in reading_groups(items, leftwards) for row in rows for item in row]


def _layout_item(item: Line | Node, index: int, size: float, leftwards: bool) -> LayoutItem:
    box = mirrored(item.box) if leftwards else item.box
    if isinstance(item, Line):
        return LayoutItem(box, index, item.text, height(box))
    if isinstance(item, Element):
        return LayoutItem(box, index, item.label, min(height(box), size))
    if isinstance(item, Region):
        # Panes touch, and a gutter needs white space.
        box = grow(box, -min(round(size / 2), width(box) // 4, height(box) // 4))
    return LayoutItem(box, index, "", size, is_block=True)
