"""Charts as numbers and diagrams as edges, from a picture and its lines of text.

Throughout this package `size` is the usual height of the text in pixels, and distances are multiples of it.
A level is one of the 255 steps of a colour channel.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from local_eyes.engines.figures.charts import find_charts
from local_eyes.engines.figures.diagrams import find_diagram
from local_eyes.engines.imaging.geometry import height, share_inside
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.figures import Chart, Diagram
from local_eyes.engines.page.lines import Line


@dataclass(frozen=True)
class Figures:
    charts: tuple[Chart, ...] = ()
    diagram: Diagram | None = None


def find_figures(pixels: Pixels, lines: Sequence[Line]) -> Figures:
    lines = [line for line in lines if line.text]
    if len(lines) < 2:
        return Figures()
    size = max(6.0, median(height(line.box) for line in lines))
    charts = find_charts(pixels, lines, size)
    rest = [line for line in lines if not any(share_inside(line.box, chart.box) > 0.5 for chart in charts)]
    return Figures(tuple(charts), find_diagram(pixels, rest, size) if len(rest) > 1 else None)
