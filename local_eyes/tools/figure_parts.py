"""Charts and diagrams as results."""

from collections.abc import Callable

from pydantic import Field

from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.page.figures import Chart, ChartKind, Diagram, NodeShape
from local_eyes.results import Part, when_set


class ChartPoint(Part):
    x: str | int | float = Field(description="The category or position, whichever way the bars run.")
    y: int | float = Field(description="The value: a stacked part's own size, or a slice's percentage.")


class ChartSeries(Part):
    name: str | None = Field(description="From the legend; null when nothing names it.")
    points: list[ChartPoint]


class ChartData(Part):
    kind: ChartKind
    title: str | None
    x_label: str | None
    y_label: str | None
    box: Box
    accuracy: float | None = Field(description="The size of a pixel in units of `y`.")
    unit: str | None = when_set("What the ticks carry beside the number, such as % or $.")
    categories: list[str] | None = when_set("The axis's labels, when some of them have no value.")
    note: str | None = when_set("What could not be measured, or was left out.")
    series: list[ChartSeries]


class NodeData(Part):
    label: str = Field(description="Nodes with the same words are numbered: `Retry`, `Retry (2)`.")
    shape: NodeShape
    box: Box
    group: str | None = when_set("The title of the innermost frame around it.")


class EdgeData(Part):
    source: str = Field(alias="from")
    to: str
    label: str | None
    directed: bool = Field(description="false: it has no arrowhead. A line with two is two edges.")


class DiagramData(Part):
    nodes: list[NodeData]
    edges: list[EdgeData]
    note: str | None = when_set("What could not be followed.")


def chart_data(chart: Chart, place: Callable[[Box], Box]) -> ChartData:
    fields = vars(chart) | {"box": place(chart.box), "categories": chart.categories or None}
    return ChartData.model_validate({name: fields[name] for name in ChartData.model_fields}, from_attributes=True)


def diagram_data(diagram: Diagram, place: Callable[[Box], Box]) -> DiagramData:
    names = {}
    for index, node in enumerate(diagram.nodes):
        earlier = sum(other.label == node.label for other in diagram.nodes[:index])
        names[node] = f"{node.label} ({earlier + 1})" if earlier else node.label
    return DiagramData(
        nodes=[NodeData(label=names[n], shape=n.shape, box=place(n.box), group=n.group) for n in diagram.nodes],
        edges=[
            EdgeData.model_validate(
                {"from": names[edge.source], "to": names[edge.target], "label": edge.label, "directed": edge.directed}
            )
            for edge in diagram.edges
        ],
        note=diagram.note,
    )
