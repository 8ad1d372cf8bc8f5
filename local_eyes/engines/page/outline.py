"""A screen's tree as indented text: a line for each thing, with a point to click."""

import json
from collections.abc import Iterator, Sequence

from local_eyes.engines.imaging.geometry import Box, centre, shift
from local_eyes.engines.page.figures import Chart, Diagram, chart_rows, diagram_mermaid
from local_eyes.engines.page.model import Element, Node, Region, Style, Table

INDENT = "  "


def write_outline(nodes: Sequence[Node], origin: tuple[int, int] = (0, 0)) -> str:
    """`origin` is added to every point. All that the screen says is quoted, so none of it can pass for structure."""
    return "\n".join(_lines(nodes, origin, behind=False))


def _lines(nodes: Sequence[Node], origin: tuple[int, int], behind: bool) -> Iterator[str]:
    in_cells: set[str] = set()
    for node in nodes:
        if isinstance(node, Region):
            words = [node.kind, _quoted(node.label), node.side, "behind" * (node.behind and not behind)]
            yield _line(words, node.style, node.box, origin)
            yield from (INDENT + line for line in _lines(node.children, origin, node.behind))
        elif isinstance(node, Element) and not (node.type == "text" and not node.style and node.label in in_cells):
            yield _line(_element(node, behind), node.style, node.box, origin)
        elif isinstance(node, Table):
            in_cells = {line.text for line in node.lines}
            yield from _rows(node, origin)
        elif isinstance(node, Chart):
            yield from ("row " + _json(row) for row in chart_rows(node))
        elif isinstance(node, Diagram):
            yield from diagram_mermaid(node).splitlines()


def _element(element: Element, behind: bool) -> list[str | None]:
    return [
        element.type,
        _quoted(element.label),
        element.icon and f"({element.icon})",
        None if element.value is None else f"= {_json(element.value)}",
        (element.placeholder and element.placeholder != element.label and f"hint {_json(element.placeholder)}") or None,
        *element.state,
        "behind" * (element.behind and not behind),
    ]


def _rows(table: Table, origin: tuple[int, int]) -> Iterator[str]:
    for index, row in enumerate(table.rows):
        words = ["header" if index < table.header_rows else "row", _json(row), "selected" * (index in table.selected)]
        yield _line(words, None, table.row_boxes[index] if table.row_boxes else table.box, origin)


def _line(words: Sequence[str | None], style: Style | None, box: Box, origin: tuple[int, int]) -> str:
    box = shift(box, *origin)
    x, y = centre(box)
    line = " ".join([*filter(None, words), f"@{x:.0f},{y:.0f}"])
    if not style:
        return line
    styles = [f"{name}: {value}" for name, value in vars(style).items() if value is not None and value is not False]
    return f"{line} {{{'; '.join([f'box: {list(box)}', *styles])}}}"


def _quoted(text: str) -> str:
    return _json(text) if text else ""


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
