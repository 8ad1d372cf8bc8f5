"""Charts as numbers, and diagrams as nodes and edges."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from local_eyes.engines.imaging.geometry import Box

ChartKind = Literal["bar", "line", "pie", "scatter", "area"]
NodeShape = Literal["box", "rounded", "ellipse", "circle", "diamond", "cylinder", "group", "other"]

_MERMAID_BRACKETS: dict[NodeShape, tuple[str, str]] = {
    "rounded": ("(", ")"),
    "ellipse": ("([", "])"),
    "circle": ("((", "))"),
    "diamond": ("{", "}"),
    "cylinder": ("[(", ")]"),
}


@dataclass(frozen=True)
class Point:
    x: str | float
    y: float


@dataclass(frozen=True)
class Series:
    name: str | None
    points: tuple[Point, ...]


@dataclass(frozen=True)
class Chart:
    kind: ChartKind
    box: Box
    series: tuple[Series, ...]
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    accuracy: float | None = None  # the size of a pixel in units of y
    unit: str | None = None  # what the ticks carry beside the number, such as % or $
    categories: tuple[str, ...] = ()  # the labels, when some of them have no value
    note: str | None = None  # what could not be measured, or was left out
    parts: tuple[Box, ...] = ()  # its plot and the entries of its legend: what is drawn, and so no control


@dataclass(frozen=True)
class DiagramNode:
    label: str
    shape: NodeShape
    box: Box
    group: str | None = None  # the title of the innermost frame around it


@dataclass(frozen=True)
class Edge:
    source: DiagramNode
    target: DiagramNode
    label: str | None = None
    directed: bool = True


@dataclass(frozen=True)
class Diagram:
    box: Box
    nodes: tuple[DiagramNode, ...]
    edges: tuple[Edge, ...]
    note: str | None = None  # what could not be followed

    def placed(self, place: Callable[[Box], Box]) -> "Diagram":
        """With every box in another frame."""
        nodes = {node: replace(node, box=place(node.box)) for node in self.nodes}
        edges = tuple(replace(edge, source=nodes[edge.source], target=nodes[edge.target]) for edge in self.edges)
        return replace(self, box=place(self.box), nodes=tuple(nodes.values()), edges=edges)


def chart_rows(chart: Chart) -> tuple[tuple[str, ...], ...]:
    """A header, then a row for each x with a column for each series. A cell with no value is empty."""
    value = "%" if chart.kind == "pie" else chart.y_label or chart.unit or "value"
    rows: dict[tuple[str | float, int], list[str]] = {(x, 0): [""] * len(chart.series) for x in chart.categories}
    for column, series in enumerate(chart.series):
        seen: dict[str | float, int] = {}
        for point in series.points:  # A scatter plot may have several points at one x.
            seen[point.x] = seen.get(point.x, -1) + 1
            rows.setdefault((point.x, seen[point.x]), [""] * len(chart.series))[column] = written(point.y)
    places = list(rows) if any(isinstance(x, str) for x, _ in rows) else sorted(rows)
    header = (chart.x_label or "", *(series.name or value for series in chart.series))
    return (header, *((written(place[0]), *rows[place]) for place in places))


def written(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def diagram_mermaid(diagram: Diagram) -> str:
    """A Mermaid flowchart, without the fence around it."""
    names = {node: f"n{number}" for number, node in enumerate(diagram.nodes, 1)}
    lines = ["flowchart TD"]
    groups = {group: f"g{number}" for number, group in enumerate(dict.fromkeys(n.group for n in diagram.nodes), 1)}
    # A frame that an edge ends at is a node too.
    frames = {node: groups[node.label] for node in diagram.nodes if node.shape == "group" and node.label in groups}
    names |= frames
    for group, name in groups.items():
        members = [_declared(names[n], n) for n in diagram.nodes if n.group == group and n not in frames]
        if group:
            members = [f"subgraph {name}[{_quoted(group)}]", *(f"    {member}" for member in members), "end"]
        lines += members
    for edge in diagram.edges:
        label = f"|{_quoted(edge.label)}|" if edge.label else ""
        lines.append(f"{names[edge.source]} {'-->' if edge.directed else '---'}{label} {names[edge.target]}")
    return "\n    ".join(lines)


def _declared(name: str, node: DiagramNode) -> str:
    opening, closing = _MERMAID_BRACKETS.get(node.shape, ("[", "]"))
    return f"{name}{opening}{_quoted(node.label)}{closing}"


def _quoted(label: str) -> str:
    """Whatever Mermaid, HTML or a Markdown fence would act on becomes a numbered entity."""
    text = re.sub(r"[^\w .,?!/+()'=-]", lambda sign: f"#{ord(sign[0])};", " ".join(label.split()))
    return f'"{text or " "}"'
