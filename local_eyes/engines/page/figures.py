"""Charts as numbers, and diagrams as nodes and edges."""

from dataclasses import dataclass
from typing import Literal

from local_eyes.engines.imaging.geometry import Box

ChartKind = Literal["bar", "line", "pie", "scatter", "area"]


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


@dataclass(frozen=True)
class DiagramNode:
    label: str
    shape: str
    box: Box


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
