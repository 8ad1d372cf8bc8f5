"""From placed lines and what is drawn around them to the page's tree: regions, then tables, then paragraphs."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from local_eyes.engines.imaging.geometry import Box, centre, height, share_inside, union, width
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.page.cards import as_cards
from local_eyes.engines.page.code import code_nodes, code_panes
from local_eyes.engines.page.drawing import NOTHING_DRAWN, Drawing, Panel
from local_eyes.engines.page.figures import Chart, Diagram
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import FLOATING, Node, Region, Table
from local_eyes.engines.page.order import reading_groups
from local_eyes.engines.page.paragraphs import BodyStyle, paragraphs_of
from local_eyes.engines.page.regions import find_regions
from local_eyes.engines.page.rows import in_rows, runs_leftwards, text_height
from local_eyes.engines.page.tables.aligned import aligned_tables
from local_eyes.engines.page.tables.cells import split_at
from local_eyes.engines.page.tables.ruled import ruled_tables
from local_eyes.engines.page.tables.rules import Rules
from local_eyes.engines.page.tree import NESTED_SHARE, nest, relocated
from local_eyes.engines.page.type_size import body_line, font_size

# Text is a form, not a table, when this share of it is written in boxes of its own.
BOXED_SHARE = 0.3
MOST_LINES_SAMPLED = 200


def arrange(
    lines: Sequence[Line],
    drawing: Drawing = NOTHING_DRAWN,
    *,
    figures: Sequence[Chart | Diagram] = (),
    turn: float = 0.0,
) -> tuple[Node, ...]:
    """A line needs only its text and its box. `turn` degrees clockwise would put the page upright."""
    lines = [line for line in lines if line.text.strip()]
    if not lines:
        return ()
    if turn:
        return _arrange_rotated(lines, drawing, turn)
    size = text_height(lines)
    rules = Rules.of(drawing.rules, size)
    panes, loose = code_panes(lines)
    if rules.vertical.rules:
        loose = [piece for line in loose for piece in _split_at_rules(line, rules)]
    code = [_CodePane(union(line.box for line in pane), pane) for pane in panes]
    # An edge that cuts through code, or lies within a figure, bounds no region.
    regions = [
        region
        for region in find_regions(drawing, lines, rules, size)
        if not any(0 < share_inside(pane.box, region.box) < NESTED_SHARE for pane in code if region.kind != "dialog")
        and not any(share_inside(region.box, figure.box) > NESTED_SHARE for figure in figures)
    ]
    regions += [Region("chart", figure.box, children=(figure,)) for figure in figures]
    typical = body_line(lines)
    body = BodyStyle(font_size(typical), typical.bold, runs_leftwards(line.text for line in lines))
    leaves: list[Line | _CodePane] = [*loose, *code]
    return nest(regions, leaves, _RegionLayout(rules, drawing, body).children)


@dataclass(frozen=True)
class _CodePane:
    box: Box
    lines: list[Line]


def _split_at_rules(line: Line, rules: Rules) -> list[Line]:
    x0, _, x1, _ = line.box
    through = rules.vertical.crossing(x0 + rules.slack, x1 - rules.slack, centre(line.box)[1])
    return list(split_at(line, [rule.place for rule in through])) if through else [line]


class _RegionLayout:
    """Makes the children of each region from the lines and blocks that lie directly in it."""

    def __init__(self, rules: Rules, drawing: Drawing, body: BodyStyle) -> None:
        self._rules, self._body = rules, body
        self._drawing = drawing
        self._lattices = rules.lattices()

    @cached_property
    def _panels(self) -> Neighbours[Panel]:
        return Neighbours(self._drawing.panels)

    def children(self, region: Region | None, leaves: list[Line | _CodePane], inner: list[Region]) -> Iterator[Node]:
        lines = [leaf for leaf in leaves if isinstance(leaf, Line)]
        # A pane of code keeps its place in the order as one block, and is then opened.
        panes = [
            Region("other", leaf.box, children=tuple(code_nodes(leaf.lines)))
            for leaf in leaves
            if isinstance(leaf, _CodePane)
        ]
        blocks: list[Node] = [*inner, *panes]
        may_hold_tables = not region or region.kind not in ("chart", "menu", "header", "sidebar")
        if region:
            yield from region.children
        if may_hold_tables:
            tables, lines = ruled_tables(lines, self._lattices_in(region, inner), self._rules)
            blocks += map(self._in_reading_direction, tables)
        items: list[Line | Node] = [*lines, *blocks]
        for rows in reading_groups(items, self._body.leftwards, self._rules):
            if isinstance(rows[0][0], Line):
                text = [[item for item in row if isinstance(item, Line)] for row in rows]
                if self._body.leftwards:
                    text = [sorted(row, key=lambda line: line.box[0]) for row in text]
                yield from self._tables_and_paragraphs(text, may_hold_tables)
            else:
                for block in (item for row in rows for item in row if not isinstance(item, Line)):
                    yield from next((pane.children for pane in panes if pane is block), (block,))

    def _lattices_in(self, region: Region | None, inner: list[Region]) -> list[Box]:
        """Rules that part the page's panes, or frame a card, are not those of a table."""
        return [
            lattice
            for lattice in self._lattices
            if (not region or share_inside(lattice, region.box) > NESTED_SHARE)
            and not any(share_inside(other.box, lattice) > 0.5 for other in inner if other.kind not in FLOATING)
        ]

    def _tables_and_paragraphs(self, rows: list[list[Line]], may_hold_tables: bool) -> Iterator[Node]:
        found = aligned_tables(rows, self._rules) if may_hold_tables else ()
        start = 0
        for span, table in sorted(found, key=lambda found: found[0].start):
            if not self._is_form(table):
                yield from paragraphs_of(rows[start : span.start], self._body)
                yield from self._cards(table) or [self._in_reading_direction(table)]
                start = span.stop
        yield from paragraphs_of(rows[start:], self._body)

    def _cards(self, table: Table) -> list[Node]:
        cards: list[Node] = [
            Region("card", union(line.box for line in card), children=tuple(paragraphs_of(in_rows(card), self._body)))
            for card in as_cards(table)
        ]
        return cards[::-1] if self._body.leftwards else cards

    def _in_reading_direction(self, table: Table) -> Table:
        return replace(table, rows=tuple(row[::-1] for row in table.rows)) if self._body.leftwards else table

    def _is_form(self, table: Table) -> bool:
        """Fields and buttons are boxes around one line each, lower than two rows and narrower than one."""
        sample = table.lines[:MOST_LINES_SAMPLED]
        boxed = [
            panel
            for line in sample
            if (panel := self._panels.holding(line.box))
            and height(panel.box) < 5 * height(line.box)
            and width(panel.box) < 0.9 * width(table.box)
            and width(panel.box) > width(line.box) + 2.5 * height(line.box)
        ]
        return len(boxed) >= BOXED_SHARE * len(sample)


def _arrange_rotated(lines: Sequence[Line], drawing: Drawing, turn: float) -> tuple[Node, ...]:
    """Arranged upright, and then put back."""
    upright = [replace(line, box=_rotated(line.box, turn), char_x=(), block=None) for line in lines]
    original = {(copy.text, copy.box): line for copy, line in zip(upright, lines, strict=True)}
    rules = tuple(_rotated(rule, turn) for rule in drawing.rules)
    return relocated(
        arrange(upright, Drawing(rules)),
        lambda box: _rotated(box, -turn),
        lambda line: original.get((line.text, line.box)) or replace(line, box=_rotated(line.box, -turn), char_x=()),
    )


def _rotated(box: Box, turn: float) -> Box:
    quarters = round(turn / 90)
    wide, tall = (height(box), width(box)) if quarters % 2 else (width(box), height(box))
    # The box around a leaning line is taller than the line.
    tall = max(tall // 4, round(tall - wide * math.tan(math.radians(abs(turn - 90 * quarters)))))
    middle = complex(*centre(box)) * cmath.rect(1, math.radians(turn))
    left, top = round(middle.real - wide / 2), round(middle.imag - tall / 2)
    return left, top, left + wide, top + tall
