"""Building and walking a page's tree."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from local_eyes.engines.imaging.geometry import Box, area, centre, share_inside
from local_eyes.engines.imaging.neighbours import Boxed, Neighbours
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import FLOATING, Element, Node, Page, Paragraph, Region, Table

Leaf = TypeVar("Leaf", bound=Boxed)

# A region is another's child when this share of it lies inside.
NESTED_SHARE = 0.9


def nest(
    regions: Sequence[Region],
    leaves: Iterable[Leaf],
    fill: Callable[[Region | None, list[Leaf], list[Region]], Iterable[Node]],
) -> tuple[Node, ...]:
    """The top of the tree. `fill` makes the children of a region, or of the page, from what lies directly in it."""
    if not regions:
        return tuple(fill(None, list(leaves), []))
    near = Neighbours(regions)
    # Both are keyed by a region's id(), and the page is None.
    own: dict[int, list[Leaf]] = {}
    inner: dict[int, list[Region]] = {}
    for leaf in leaves:
        x, y = map(int, centre(leaf.box))
        own.setdefault(id(_innermost(near.touching((x, y, x + 1, y + 1)))), []).append(leaf)
    for region in sorted(regions, key=lambda region: area(region.box)):
        filled = replace(region, children=tuple(fill(region, own.get(id(region), []), inner.pop(id(region), []))))
        around = [
            other
            for other in near.touching(region.box)
            if area(other.box) > area(region.box) and share_inside(region.box, other.box) >= NESTED_SHARE
        ]
        if filled.children:
            inner.setdefault(id(None if region.kind in FLOATING else _innermost(around)), []).append(filled)
    return tuple(fill(None, own.get(id(None), []), inner.get(id(None), [])))


def _innermost(regions: list[Region]) -> Region | None:
    """Where something floats, the page's own regions lie under it."""
    if len(regions) < 2:
        return regions[0] if regions else None
    top = min((r for r in regions if r.kind in FLOATING), key=lambda region: area(region.box), default=None)
    above = [region for region in regions if not top or share_inside(region.box, top.box) >= NESTED_SHARE]
    return min(above, key=lambda region: area(region.box), default=None)


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    """Every node in reading order, a region before its children."""
    for node in nodes:
        yield node
        if isinstance(node, Region):
            yield from walk(node.children)


def with_tree(page: Page, children: tuple[Node, ...]) -> Page:
    """The page's flat lists are views of its tree."""
    nodes = list(walk(children))
    return replace(
        page,
        children=children,
        elements=tuple(node for node in nodes if isinstance(node, Element)),
        regions=tuple(node for node in nodes if isinstance(node, Region)),
        tables=tuple(node for node in nodes if isinstance(node, Table)),
    )


def transformed(page: Page, change: Callable[[Node], Node]) -> Page:
    """The page with `change` applied to every node of its tree, a region after its children."""

    def changed(node: Node) -> Node:
        return change(replace(node, children=tuple(map(changed, node.children))) if isinstance(node, Region) else node)

    return with_tree(page, tuple(map(changed, page.children)))


def lines_of(nodes: Iterable[Node]) -> list[Line]:
    return [line for node in walk(nodes) if isinstance(node, Paragraph | Table) for line in node.lines]


def relocated(
    nodes: Iterable[Node], move_box: Callable[[Box], Box], move_line: Callable[[Line], Line]
) -> tuple[Node, ...]:
    """The same tree in another frame."""

    def moved(node: Node) -> Node:
        if isinstance(node, Region):
            node = replace(node, children=relocated(node.children, move_box, move_line))
        if isinstance(node, Paragraph | Table):
            node = replace(node, lines=tuple(map(move_line, node.lines)))
        if isinstance(node, Table):
            node = replace(node, row_boxes=tuple(map(move_box, node.row_boxes)))
        return replace(node, box=move_box(node.box))

    return tuple(map(moved, nodes))
