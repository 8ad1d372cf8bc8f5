"""Charts as numbers: read the axes and the legend, then measure the marks."""

import math
from collections.abc import Sequence
from dataclasses import replace

from local_eyes.engines.figures.charts.cartesian import read_plot
from local_eyes.engines.figures.charts.filled_shapes import Disc, find_filled_shapes
from local_eyes.engines.figures.charts.legend import LegendEntry, find_entries, legends_of
from local_eyes.engines.figures.charts.numbers import is_number
from local_eyes.engines.figures.charts.pies import Slice, find_slices
from local_eyes.engines.figures.charts.plots import Plot, plot_of
from local_eyes.engines.figures.charts.scales import find_scales
from local_eyes.engines.figures.charts.slice_names import name_slices
from local_eyes.engines.figures.charts.titles import find_title
from local_eyes.engines.figures.charts.unscaled import unscaled_plots
from local_eyes.engines.imaging.geometry import Box, gap_between, grow, same_place, share_inside, union, width
from local_eyes.engines.imaging.neighbours import same_row
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.figures import Chart, Series
from local_eyes.engines.page.lines import Line

# One text level with each tick may be a legend, or a label on a line.
MIN_CELLS_IN_A_ROW = 2
# In text heights from the drawing. A pie leaves much room to its sides.
LEGEND_REACH, PIE_LEGEND_REACH = 12, 40


def find_charts(pixels: Pixels, lines: Sequence[Line], size: float) -> list[Chart]:
    """From the top down. `size` is the usual height of the page's text."""
    scales = find_scales(pixels, lines)
    plots = [plot for scale in scales if (plot := plot_of(pixels, lines, scale, scales))]
    discs, rectangles = find_filled_shapes(pixels, size)
    pies = [(disc, slices) for disc in discs if (slices := find_slices(pixels, disc))]
    plots += unscaled_plots(pixels, lines, rectangles, size)
    drawings = [plot.with_axes for plot in plots] + [disc.box for disc, _ in pies]
    charts: list[Chart] = []
    taken: list[Box] = []
    for disc, slices in pies:
        legends = _legends(pixels, lines, disc.box, drawings, size, PIE_LEGEND_REACH)
        if chart := _pie(disc, slices, lines, legends, size):
            charts.append(chart)
            taken.append(disc.box)
    for plot in plots:
        if not any(same_place(plot.box, box) for box in taken) and (chart := _plot(pixels, lines, plot, drawings)):
            charts.append(chart)
            taken.append(plot.box)
    charts = [_without_next_title(chart, charts) for chart in charts]
    return sorted(charts, key=lambda chart: (chart.box[1] // round(6 * size), chart.box[0]))


def _without_next_title(chart: Chart, charts: list[Chart]) -> Chart:
    """The title of the chart below stands where this one's axis title would."""
    for below in charts if chart.x_label else ():
        if below.title == chart.x_label and chart.box[1] < below.box[1] < chart.box[3]:
            return replace(chart, x_label=None, box=(*chart.box[:3], below.box[1]))
    return chart


def _plot(pixels: Pixels, lines: Sequence[Line], plot: Plot, drawings: list[Box]) -> Chart | None:
    names = [line for line in lines if not plot.is_axis_text(line)]
    if _is_table(plot, names):
        return None
    legends = _legends(pixels, names, plot.with_axes, drawings, plot.size, LEGEND_REACH)
    # A value printed beside a marker looks like a legend of one entry.
    legends = [
        legend for legend in legends if len(legend) > 1 or (len(legend[0].name) > 1 and not is_number(legend[0].name))
    ]
    others = [box for box in drawings if not same_place(box, plot.with_axes)]
    own = [
        line
        for line in lines
        if not any(
            share_inside(line.box, box) > 0.5 and gap_between(line.box, plot.box) > 3 * plot.size for box in others
        )
    ]
    return read_plot(pixels, own, plot, legends)


def _is_table(plot: Plot, lines: Sequence[Line]) -> bool:
    """A column of numbers may look like an axis by chance, but then each has words beside it in the plot."""
    if not plot.scale or not plot.scale.vertical or not plot.scale.ticks:
        return False
    inside = grow(plot.box, round(plot.size))
    cells = [line for line in lines if share_inside(line.box, inside) > 0.5]
    rows = ([cell for cell in cells if same_row(tick.box, cell.box)] for tick in plot.scale.ticks)
    return all(len(row) >= MIN_CELLS_IN_A_ROW and not all(is_number(cell.text) for cell in row) for row in rows)


def _legends(
    pixels: Pixels, lines: Sequence[Line], drawing: Box, drawings: list[Box], size: float, reach: float
) -> list[list[LegendEntry]]:
    """Those near a drawing, and nearer to it than to any other."""
    near = [line for line in lines if gap_between(line.box, drawing) < max(reach * size, 0.4 * width(drawing))]
    others = [box for box in drawings if not same_place(box, drawing)]
    own = []
    for legend in legends_of(find_entries(pixels, near, size), size):
        box = union(entry.box for entry in legend)
        if all(gap_between(box, drawing) <= gap_between(box, other) for other in others):
            own.append(legend)
    return own


def _pie(
    disc: Disc, slices: list[Slice], lines: Sequence[Line], legends: list[list[LegendEntry]], size: float
) -> Chart | None:
    """A logo or a progress ring has no names for its parts."""
    points, used, known = name_slices(slices, disc, lines, legends, size)
    if known < max(2, len(slices) / 2):
        return None
    free = [line for line in lines if not any(share_inside(line.box, box) > 0.5 for box in used)]
    drawing = union([disc.box, *used])
    title = find_title(free, drawing, size)
    unnamed = any(str(point.x).startswith("#") for point in points)
    return Chart(
        "pie",
        union([drawing, title.box]) if title else drawing,
        (Series(None, tuple(points)),),
        title.text if title else None,
        accuracy=float(f"{100 / (math.tau * disc.radius):.1g}"),
        unit="%",
        note="A slice whose name was not found has its number, clockwise from the top." if unnamed else None,
        parts=(disc.box, *(grow(box, 3) for box in used)),
    )
