"""A few sentences about a picture, made only of what was measured in it."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from local_eyes.engines.checks.naming import quoted
from local_eyes.engines.page.figures import Chart, Diagram, Point, written
from local_eyes.engines.page.model import CONTROLS

if TYPE_CHECKING:
    from local_eyes.engines.screen.picture_analysis import PictureAnalysis

MAX_NAMED = 4
_KINDS = {"screenshot": "A screenshot", "photo": "A photograph", "document": "A document", "unknown": "A picture"}


def describe(analysis: "PictureAnalysis", size: tuple[int, int], colors: Sequence[str]) -> str:
    page, lines = analysis.page, analysis.lines
    sentences = [f"{_KINDS[analysis.kind]} of {size[0]}x{size[1]} pixels."] if analysis.kind in _KINDS else []
    sentences += [_chart(chart) for chart in page.charts[:MAX_NAMED]]
    sentences += [f"It has {len(page.charts)} charts in all."] * (len(page.charts) > MAX_NAMED)
    sentences += [_diagram(page.diagram)] if page.diagram else []
    controls = Counter(element.type for element in page.elements if element.type in CONTROLS)
    held = [_counted(count, kind) for kind, count in controls.most_common()]
    held += [_counted(len(page.tables), "table")] * bool(page.tables)
    held += [f"a {code.format} code" for code in analysis.codes[:MAX_NAMED]]
    sentences += [f"It has {_listed(held)}."] if held else []
    sentences += [f"It shows the {error.severity} {quoted(error.message)}." for error in page.errors[:2]]
    for mark in page.marks[:MAX_NAMED]:
        sentences.append(
            f"A drawn {mark.kind} marks {quoted(mark.target) if mark.target else 'a place without words'}."
        )
    if analysis.kind in _KINDS:
        sentences.append(
            f"Its text has {_counted(len(lines), 'line')}, from {quoted(lines[0])} on."
            if lines
            else "No text was found in it."
        )
        sentences += [f"It is mostly {_listed(list(dict.fromkeys(colors))[:3])}."] if colors else []
    return " ".join(sentences)


def _chart(chart: Chart) -> str:
    names = [quoted(series.name) for series in chart.series if series.name]
    start = f"{'An' if chart.kind == 'area' else 'A'} {chart.kind} chart"
    start += f" titled {quoted(chart.title)}" if chart.title else ""
    start += f", with the series {_listed(names)}." if names else "."
    points = [(point, series.name) for series in chart.series for point in series.points]
    if not points:
        return f"{start} {chart.note}" if chart.note else start

    def described(point: Point, name: str | None) -> str:
        place = f"{name}, {written(point.x)}" if name and len(names) > 1 else written(point.x)
        return f"{written(point.y)}{'%' * (chart.unit == '%')} ({place})"

    points.sort(key=lambda found: found[0].y)
    return f"{start} Its measured values run from {described(*points[0])} to {described(*points[-1])}."


def _diagram(diagram: Diagram) -> str:
    sentence = f"A diagram of {_counted(len(diagram.nodes), 'node')} and {_counted(len(diagram.edges), 'edge')}."
    sources, targets = {edge.source for edge in diagram.edges}, {edge.target for edge in diagram.edges}
    if all(edge.directed for edge in diagram.edges) and not diagram.note:
        ends = [
            f"{verb} at {_listed([quoted(node.label) for node in diagram.nodes if node in nodes])}"
            for verb, nodes in (("start", sources - targets), ("end", targets - sources))
            if nodes
        ]
        sentence += f" Its arrows {', and '.join(ends)}." if ends else ""
    return sentence


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 'es' if noun.endswith(('x', 'ch')) else 's'}"


def _listed(items: Sequence[str]) -> str:
    items = [*items[:MAX_NAMED], f"{len(items) - MAX_NAMED} more"] if len(items) > MAX_NAMED + 1 else items
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
