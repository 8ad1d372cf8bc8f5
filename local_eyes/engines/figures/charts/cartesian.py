"""One plot with axes as a chart: its marks, their values and their names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from local_eyes.engines.figures.charts import values
from local_eyes.engines.figures.charts.bars import find_bars, without_text
from local_eyes.engines.figures.charts.category_axis import CategoryAxis, category_axis
from local_eyes.engines.figures.charts.curves import Curve, trace
from local_eyes.engines.figures.charts.data_labels import find_data_labels, scale_from_data_labels, with_data_labels
from local_eyes.engines.figures.charts.layers import Layer, find_layers
from local_eyes.engines.figures.charts.legend import LegendEntry, matched
from local_eyes.engines.figures.charts.markers import find_markers
from local_eyes.engines.figures.charts.numbers import is_number, rounded
from local_eyes.engines.figures.charts.plots import Plot
from local_eyes.engines.figures.charts.stacks import BarSegment, stack
from local_eyes.engines.figures.charts.titles import axis_titles, find_title
from local_eyes.engines.figures.charts.values import Measurement
from local_eyes.engines.figures.colours import hue_angle
from local_eyes.engines.figures.text import is_text
from local_eyes.engines.imaging.colours import Colour, chroma, text_colours
from local_eyes.engines.imaging.geometry import (
    area,
    centre,
    gap_between,
    grow,
    intersection,
    share_inside,
    union,
    width,
)
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.figures import Chart, ChartKind, Point, Series
from local_eyes.engines.page.lines import Line

NO_SCALE = "The scale could not be read, so there are no values."
TWO_SCALES = "It has two value axes and nothing shows which series uses which, so there are no values."
OWN_SCALES = "It has two value axes. Each series is measured on the axis of its colour."
UNSEPARATED_BARS = "Its bars could not be told apart, so there are no values."
DRAWN_AS_LINES = "Drawn as lines"
# Compression may move a thin line's hue this far from that of its legend entry.
FADED_HUE_DEGREES = 28
# Levels between channels. Grid lines and ordinary tick labels have fewer.
MIN_CHROMA = 40
# Below this, what was read inside a plot is a piece of a line.
MIN_TEXT_CONFIDENCE = 0.9


@dataclass
class _Marks:
    """What has been measured in a plot so far. A series is known by its colour."""

    kind: ChartKind
    measurements: list[Measurement] = field(default_factory=list)
    names: dict[Colour, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_plot(pixels: Pixels, lines: Sequence[Line], plot: Plot, legends: Sequence[list[LegendEntry]]) -> Chart | None:
    """None when the plot holds no marks: the numbers were a table's or a ruler's."""
    entries = [entry for legend in legends for entry in legend]
    free = [line for line in lines if not plot.is_axis_text(line)]
    free = [line for line in free if not any(share_inside(line.box, grow(entry.box, 3)) > 0.5 for entry in entries)]
    near = grow(plot.box, round(2 * plot.size))
    inside = [
        line
        for line in free
        if is_text(line) and line.confidence > MIN_TEXT_CONFIDENCE and area(intersection(line.box, near))
    ]
    frames = [union(entry.box for entry in legend) for legend in legends]
    axis = category_axis(pixels, plot)
    clean = without_text(pixels, plot.box, inside)
    segments = stack(find_bars(clean, plot, [grow(frame, round(0.7 * plot.size)) for frame in frames]), plot)
    numbers = find_data_labels(inside)
    if segments and not plot.scale:
        plot = replace(plot, scale=scale_from_data_labels(segments, numbers, plot.horizontal, plot.size))
    found = _bars(segments, plot, axis, entries) if segments else None
    if plot.scale and plot.scale.ticks and not plot.horizontal:
        # Beside bars, only what the legend names is sought.
        rest = [entry for entry in entries if not found or entry.name not in found.names.values()]
        if not found or rest:
            hidden = [grow(entry.box, 3) for entry in entries]
            layers = find_layers(pixels, plot, entries, hidden, [line.box for line in inside])
            layers = [layer for layer in layers if not found or layer.entry in rest]
            drawn = _curves(layers, plot, axis, free) or (None if found else _markers(layers, plot, axis))
            if found and drawn and drawn.kind == "line":
                found.measurements += drawn.measurements
                found.names |= drawn.names
                found.notes += [*drawn.notes, f"{DRAWN_AS_LINES}: {', '.join(drawn.names.values())}."]
            found = found or drawn
    if not found:
        return None
    if plot.second_scale:
        _on_own_scales(pixels, found, plot)
    elif plot.scale:
        found.measurements, disputed = with_data_labels(found.measurements, numbers, plot.scale, plot.size)
        if disputed:
            found.notes.append(f"The printed value is given for {', '.join(disputed)}, but is not what is drawn.")
    said = {*found.names.values(), *(label.text for label in plot.labels)}
    own = [entry for legend in legends if any(entry.name in said for entry in legend) for entry in legend]
    return _chart(pixels, free, plot, found, own)


def _on_own_scales(pixels: Pixels, found: _Marks, plot: Plot) -> None:
    """With two value axes, a series can be measured only if one axis has its colour."""
    assert plot.scale and plot.second_scale
    scales = {text_colours(pixels, scale.ticks[1].box).ink: scale for scale in (plot.scale, plot.second_scale)}
    kept = []
    is_plain = all(note.startswith(DRAWN_AS_LINES) for note in found.notes)  # not stacked, thinned or sampled
    for point in found.measurements if is_plain else ():
        own = [
            scale
            for ink, scale in scales.items()
            if chroma(ink) > MIN_CHROMA and hue_angle(ink, point.colour, plot.page_background) < 12
        ]
        if len(own) != 1 or sum(o.x == point.x and o.colour != point.colour for o in found.measurements) > 1:
            continue
        _, top, _, bottom = point.box
        place, (scale,) = top if bottom - top > 2 else top + 1, own
        kept.append(
            point if scale is plot.scale else replace(point, y=rounded(scale.value(place), scale.accuracy(place)))
        )
    whole = len(kept) == len(found.measurements) and all(point.y >= 0 or found.kind != "bar" for point in kept)
    found.measurements, found.notes = (kept, [*found.notes, OWN_SCALES]) if whole else ([], [TWO_SCALES])


def _bars(segments: list[BarSegment], plot: Plot, axis: CategoryAxis, entries: list[LegendEntry]) -> _Marks:
    colours = list(dict.fromkeys(segment.bar.colour for segment in segments))
    names = {colour: entry.name for colour, entry in matched(colours, entries).items()}
    # One stray bar beside a complete legend is an outline, or two colours that met.
    strays = [colour for colour in colours if names and sum(segment.bar.colour == colour for segment in segments) == 1]
    if len(names) == len(entries) and len(segments) > 2 * len(colours):
        segments = [segment for segment in segments if segment.bar.colour in names or segment.bar.colour not in strays]
    if not plot.scale:
        return _Marks("bar", [], names, [NO_SCALE])
    measurements = values.measure_bars(segments, plot.scale, axis, plot.horizontal)
    numbers = [int(str(point.x)[1:]) for point in measurements if re.fullmatch(r"#\d+", str(point.x))]
    if max(numbers, default=0) > 1.5 * len({point.x for point in measurements}):
        return _Marks("bar", [], names, [UNSEPARATED_BARS])
    one_each = len({point.x for point in measurements}) == len(measurements)
    if one_each and len(colours) > 1 and all(names.get(point.colour, point.x) == point.x for point in measurements):
        return _Marks("bar", values.as_one_series(measurements))
    return _Marks("bar", measurements, names)


def _curves(layers: list[Layer], plot: Plot, axis: CategoryAxis, lines: Sequence[Line]) -> _Marks | None:
    assert plot.scale
    traced = [curve for layer in layers if (curve := trace(layer, plot))]
    # A heat map, boxes and floating bars have upper edges too.
    if any(curve.filled and curve.jumps(plot.size) > 1 and not curve.stroke for curve in traced) and not any(
        curve.stroke and curve.layer.entry for curve in traced
    ):
        return None
    traced = [curve for curve in traced if curve.missing_share(plot.size) < 0.3]
    curves: list[Curve] = []
    for curve in traced:
        long_enough = curve.xs[-1] - curve.xs[0] > (0.1 if curve.layer.entry else 0.3) * width(plot.box)
        if long_enough and (curve.layer.entry or not any(curve.runs_along(other) for other in curves)):
            curves.append(curve)
    curves = [curve for curve in curves if not curve.is_level or chroma(curve.layer.colour) > MIN_CHROMA]
    # Where areas overlap or fade, their colours mix. What has a name or an outline is a series.
    named_area = any(curve.layer.entry and curve.filled for curve in curves)
    sure = [curve for curve in curves if curve.layer.entry or (curve.stroke and not named_area)]
    mixed = [curve for curve in curves if sure and curve not in sure]
    curves = [curve for curve in curves if curve not in mixed]
    if not curves:
        return None
    # Compression washes a thin line's colour out, but leaves it nearest to its own entry.
    unseen = [layer for layer in layers if layer.entry and all(curve.layer is not layer for curve in curves)]
    for index, curve in enumerate(curves):
        angles = [hue_angle(curve.layer.colour, layer.colour, plot.background) for layer in unseen]
        if not curve.layer.entry and min(angles, default=90) < FADED_HUE_DEGREES:
            curves[index] = replace(curve, layer=unseen.pop(angles.index(min(angles))))
    stacked = values.is_stacked(curves)
    measurements, dense = values.measure_curves(curves, plot.scale, axis, stacked)
    found = _Marks("area" if any(curve.filled for curve in [*curves, *mixed]) else "line", measurements)
    for curve in curves:
        if name := curve.layer.entry.name if curve.layer.entry else _name_at_end(curve, lines, plot.size):
            found.names[curve.layer.colour] = name
    if dense:
        found.notes.append("The line is thinned to its turning points.")
    if stacked:
        found.notes.append("The areas are read as stacked: each value is the thickness of its band.")
    if found.kind == "area" and not stacked and values.never_cross(curves):
        found.notes.append("Each value is the height of its line. If the areas are stacked, subtract the one below.")
    return found if len(measurements) > 1 else None


def _name_at_end(curve: Curve, lines: Sequence[Line], size: float) -> str | None:
    x, y = round(curve.xs[-1]), round(curve.ys[-1])
    near = [line for line in lines if line.box[0] > x - 2 and gap_between(line.box, (x, y, x, y)) < 1.5 * size]
    near = [line for line in near if is_text(line) and not is_number(line.text) and abs(centre(line.box)[1] - y) < size]
    return near[0].text if len(near) == 1 else None


def _markers(layers: list[Layer], plot: Plot, axis: CategoryAxis) -> _Marks | None:
    assert plot.scale
    if sum(np.count_nonzero(layer.coverage) for layer in layers) > 0.3 * area(plot.box):
        return None  # the cells of a heat map
    found, clumps = _Marks("scatter"), 0
    for layer in layers:
        centres, hidden = find_markers(layer, plot)
        if len(centres) >= (1 if layer.entry else 3):
            found.measurements += values.measure_markers(layer.colour, centres, plot.scale, axis)
            found.names |= {layer.colour: layer.entry.name} if layer.entry else {}
            if len(centres) > values.MOST_MARKERS:
                found.notes.append(f"Of {len(centres)} points, an even sample is given.")
            clumps += hidden
    if clumps:
        found.notes.append(f"Points overlap in {clumps} places, and are left out there.")
    return found if len(found.measurements) >= 4 and axis.is_continuous else None


def _chart(pixels: Pixels, lines: list[Line], plot: Plot, found: _Marks, entries: list[LegendEntry]) -> Chart:
    colours = list(dict.fromkeys([*(point.colour for point in found.measurements), *found.names]))
    order = [entry.name for entry in entries]
    colours.sort(
        key=lambda colour: order.index(found.names[colour]) if found.names.get(colour) in order else len(order)
    )
    series = [
        Series(found.names.get(colour), tuple(Point(r.x, r.y) for r in found.measurements if r.colour == colour))
        for colour in colours
    ]
    categories = tuple(label.text for label in plot.labels)
    measured = {point.x for point in found.measurements}
    missing = [name for name in order if name not in found.names.values() and name not in measured]
    if found.measurements and missing:
        found.notes.append(f"Not measured: {', '.join(missing)}.")
    labelled = found.kind == "bar" and measured <= set(categories)
    if labelled and found.measurements and any(len(one.points) < len(categories) for one in series):
        found.notes.append("Where a value is missing, its bar is absent, hidden or too small to see.")
    under, side = axis_titles(pixels, lines, plot)
    ticks = [plot.scale.box] if plot.scale and plot.scale.ticks else []
    marks = [*ticks, *(label.box for label in plot.labels), *(point.box for point in found.measurements)]
    drawing = union(
        [*marks, (plot.box[0], plot.box[3] - 1, plot.box[2], plot.box[3])] if found.measurements else [plot.with_axes]
    )
    title = find_title([line for line in lines if line != side], drawing, plot.size)
    captions = [line.box for line in (title, under, side, plot.multiplier) if line]
    x_title, y_title = (side, under) if plot.horizontal else (under, side)
    accuracy = None
    if plot.scale and found.measurements:
        accuracy = float(f"{plot.scale.accuracy(plot.box[2] if plot.horizontal else drawing[1]):.2g}")
        if plot.scale.logarithmic:
            found.notes.append("The axis is logarithmic: smaller values are more exact than `accuracy`.")
    return Chart(
        found.kind,
        union([drawing, *captions, *(entry.box for entry in entries)]),
        tuple(series),
        title.text if title else None,
        x_title.text if x_title else None,
        y_title.text if y_title else None,
        accuracy,
        (plot.scale.unit or None) if plot.scale and not plot.second_scale else None,
        categories if not found.measurements or (labelled and len(measured) < len(categories)) else (),
        " ".join(found.notes) or None,
        (drawing, *(grow(entry.box, 3) for entry in entries)),
    )
