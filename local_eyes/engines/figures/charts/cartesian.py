"""One plot with axes as a chart: its marks, their values and their names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from local_eyes.engines.figures.charts import values
from local_eyes.engines.figures.charts.bars import Part, find_bars, stack, without_text
from local_eyes.engines.figures.charts.captions import axis_titles, find_title
from local_eyes.engines.figures.charts.curves import Curve, trace
from local_eyes.engines.figures.charts.hues import Layer, find_layers
from local_eyes.engines.figures.charts.labels import is_text
from local_eyes.engines.figures.charts.legend import Entry, matched
from local_eyes.engines.figures.charts.markers import find_markers
from local_eyes.engines.figures.charts.numbers import rounded
from local_eyes.engines.figures.charts.plots import Plot
from local_eyes.engines.figures.charts.positions import Positions, positions_of
from local_eyes.engines.figures.charts.printed import printed_numbers, scale_from_printed, with_printed
from local_eyes.engines.figures.charts.scales import is_number
from local_eyes.engines.figures.charts.values import Reading
from local_eyes.engines.figures.ink import hue_angle
from local_eyes.engines.imaging.colours import Colour, chroma, print_of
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
TANGLED = "Its bars could not be told apart, so there are no values."
# Degrees of hue.
WASHED_OUT = 28
# Below this, what was read inside a plot is a piece of a line.
SURE_TEXT = 0.9


@dataclass
class _Found:
    kind: ChartKind
    readings: list[Reading] = field(default_factory=list)
    names: dict[Colour, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_plot(pixels: Pixels, lines: Sequence[Line], plot: Plot, legends: Sequence[list[Entry]]) -> Chart | None:
    """None when the plot holds no marks: the numbers were a table's or a ruler's."""
    entries = [entry for legend in legends for entry in legend]
    free = [line for line in lines if not plot.is_axis_text(line)]
    free = [line for line in free if not any(share_inside(line.box, grow(entry.box, 3)) > 0.5 for entry in entries)]
    near = grow(plot.box, round(2 * plot.size))
    inside = [
        line for line in free if is_text(line) and line.confidence > SURE_TEXT and area(intersection(line.box, near))
    ]
    frames = [union(entry.box for entry in legend) for legend in legends]
    positions = positions_of(pixels, plot)
    clean = without_text(pixels, plot.box, inside)
    parts = stack(find_bars(clean, plot, [grow(frame, round(0.7 * plot.size)) for frame in frames]), plot)
    numbers = printed_numbers(inside)
    if parts and not plot.scale:
        plot = replace(plot, scale=scale_from_printed(parts, numbers, plot.across, plot.size))
    found = _bars(parts, plot, positions, entries) if parts else None
    if plot.scale and plot.scale.ticks and not plot.across:
        # Beside bars, only what the legend names is sought.
        rest = [entry for entry in entries if not found or entry.name not in found.names.values()]
        if not found or rest:
            hidden = [grow(entry.box, 3) for entry in entries]
            layers = find_layers(pixels, plot, entries, hidden, [line.box for line in inside])
            layers = [layer for layer in layers if not found or layer.entry in rest]
            drawn = _curves(layers, plot, positions, free) or (None if found else _markers(layers, plot, positions))
            if found and drawn and drawn.kind == "line":
                found.readings += drawn.readings
                found.names |= drawn.names
                found.notes += [*drawn.notes, f"Drawn as lines: {', '.join(drawn.names.values())}."]
            found = found or drawn
    if not found:
        return None
    if plot.second_scale:
        _on_own_scales(pixels, found, plot)
    elif plot.scale:
        found.readings, disputed = with_printed(found.readings, numbers, plot.scale, plot.size)
        if disputed:
            found.notes.append(f"The printed value is given for {', '.join(disputed)}, but is not what is drawn.")
    said = {*found.names.values(), *(label.text for label in plot.labels)}
    own = [entry for legend in legends if any(entry.name in said for entry in legend) for entry in legend]
    return _chart(pixels, free, plot, found, own)


def _on_own_scales(pixels: Pixels, found: _Found, plot: Plot) -> None:
    """With two value axes, a series can be measured only if one axis has its colour."""
    assert plot.scale and plot.second_scale
    scales = {print_of(pixels, scale.ticks[1].box).ink: scale for scale in (plot.scale, plot.second_scale)}
    kept = []
    for reading in found.readings if len(found.notes) == sum("lines" in note for note in found.notes) else ():
        own = [
            scale
            for ink, scale in scales.items()
            if chroma(ink) > 40 and hue_angle(ink, reading.colour, plot.page) < 12
        ]
        if (
            len(own) == 1
            and sum(other.x == reading.x and other.colour != reading.colour for other in found.readings) < 2
        ):
            _, top, _, bottom = reading.box
            place = top if bottom - top > 2 else top + 1
            kept.append(
                reading
                if own[0] is plot.scale
                else replace(reading, y=rounded(own[0].value(place), own[0].accuracy(place)))
            )
    whole = len(kept) == len(found.readings) and all(reading.y >= 0 or found.kind != "bar" for reading in kept)
    found.readings, found.notes = (kept, [*found.notes, OWN_SCALES]) if whole else ([], [TWO_SCALES])


def _bars(parts: list[Part], plot: Plot, positions: Positions, entries: list[Entry]) -> _Found:
    colours = list(dict.fromkeys(part.bar.colour for part in parts))
    names = {colour: entry.name for colour, entry in matched(colours, entries).items()}
    # One stray bar beside a complete legend is an outline, or two colours that met.
    strays = [colour for colour in colours if names and sum(part.bar.colour == colour for part in parts) == 1]
    if len(names) == len(entries) and len(parts) > 2 * len(colours):
        parts = [part for part in parts if part.bar.colour in names or part.bar.colour not in strays]
    if not plot.scale:
        return _Found("bar", [], names, [NO_SCALE])
    readings = values.bar_readings(parts, plot.scale, positions, plot.across)
    numbers = [int(str(reading.x)[1:]) for reading in readings if re.fullmatch(r"#\d+", str(reading.x))]
    if max(numbers, default=0) > 1.5 * len({reading.x for reading in readings}):
        return _Found("bar", [], names, [TANGLED])
    one_each = len({reading.x for reading in readings}) == len(readings)
    if one_each and len(colours) > 1 and all(names.get(reading.colour, reading.x) == reading.x for reading in readings):
        return _Found("bar", values.as_one_series(readings))
    return _Found("bar", readings, names)


def _curves(layers: list[Layer], plot: Plot, positions: Positions, lines: Sequence[Line]) -> _Found | None:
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
    curves = [curve for curve in curves if not curve.is_level or chroma(curve.layer.colour) > 40]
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
        angles = [hue_angle(curve.layer.colour, layer.colour, plot.paper) for layer in unseen]
        if not curve.layer.entry and min(angles, default=90) < WASHED_OUT:
            curves[index] = replace(curve, layer=unseen.pop(angles.index(min(angles))))
    stacked = values.is_stacked(curves)
    readings, dense = values.curve_readings(curves, plot.scale, positions, stacked)
    found = _Found("area" if any(curve.filled for curve in [*curves, *mixed]) else "line", readings)
    for curve in curves:
        if name := curve.layer.entry.name if curve.layer.entry else _name_at_end(curve, lines, plot.size):
            found.names[curve.layer.colour] = name
    found.notes += ["The line is thinned to its turning points."] * dense
    found.notes += ["The areas are read as stacked: each value is the thickness of its band."] * stacked
    if found.kind == "area" and not stacked and values.never_cross(curves):
        found.notes.append("Each value is the height of its line. If the areas are stacked, subtract the one below.")
    return found if len(readings) > 1 else None


def _name_at_end(curve: Curve, lines: Sequence[Line], size: float) -> str | None:
    x, y = round(curve.xs[-1]), round(curve.ys[-1])
    near = [line for line in lines if line.box[0] > x - 2 and gap_between(line.box, (x, y, x, y)) < 1.5 * size]
    near = [line for line in near if is_text(line) and not is_number(line.text) and abs(centre(line.box)[1] - y) < size]
    return near[0].text if len(near) == 1 else None


def _markers(layers: list[Layer], plot: Plot, positions: Positions) -> _Found | None:
    assert plot.scale
    if sum(np.count_nonzero(layer.cover) for layer in layers) > 0.3 * area(plot.box):
        return None  # the cells of a heat map
    found, clumps = _Found("scatter"), 0
    for layer in layers:
        centres, hidden = find_markers(layer, plot)
        if len(centres) >= (1 if layer.entry else 3):
            found.readings += values.marker_readings(layer.colour, centres, plot.scale, positions)
            found.names |= {layer.colour: layer.entry.name} if layer.entry else {}
            found.notes += [f"Of {len(centres)} points, an even sample is given."] * (
                len(centres) > values.MOST_MARKERS
            )
            clumps += hidden
    found.notes += [f"Points overlap in {clumps} places, and are left out there."] * bool(clumps)
    return found if len(found.readings) >= 4 and positions.is_continuous else None


def _chart(pixels: Pixels, lines: list[Line], plot: Plot, found: _Found, entries: list[Entry]) -> Chart:
    colours = list(dict.fromkeys([*(reading.colour for reading in found.readings), *found.names]))
    order = [entry.name for entry in entries]
    colours.sort(
        key=lambda colour: order.index(found.names[colour]) if found.names.get(colour) in order else len(order)
    )
    series = [
        Series(found.names.get(colour), tuple(Point(r.x, r.y) for r in found.readings if r.colour == colour))
        for colour in colours
    ]
    categories = tuple(label.text for label in plot.labels)
    measured = {reading.x for reading in found.readings}
    if found.readings and (
        missing := [name for name in order if name not in found.names.values() and name not in measured]
    ):
        found.notes.append(f"Not measured: {', '.join(missing)}.")
    labelled = found.kind == "bar" and measured <= set(categories)
    if labelled and found.readings and any(len(one.points) < len(categories) for one in series):
        found.notes.append("Where a value is missing, its bar is absent, hidden or too small to see.")
    under, side = axis_titles(pixels, lines, plot)
    ticks = [plot.scale.box] if plot.scale and plot.scale.ticks else []
    marks = [*ticks, *(label.box for label in plot.labels), *(reading.box for reading in found.readings)]
    drawing = union(
        [*marks, (plot.box[0], plot.box[3] - 1, plot.box[2], plot.box[3])] if found.readings else [plot.with_axes]
    )
    title = find_title([line for line in lines if line != side], drawing, plot.size)
    captions = [line.box for line in (title, under, side, plot.multiplier) if line]
    x_title, y_title = (side, under) if plot.across else (under, side)
    accuracy = None
    if plot.scale and found.readings:
        accuracy = float(f"{plot.scale.accuracy(plot.box[2] if plot.across else drawing[1]):.2g}")
        found.notes += [
            "The axis is logarithmic: smaller values are more exact than `accuracy`."
        ] * plot.scale.logarithmic
    return Chart(
        found.kind,
        union([drawing, *captions, *(entry.box for entry in entries)]),
        tuple(series),
        title.text if title else None,
        x_title.text if x_title else None,
        y_title.text if y_title else None,
        accuracy,
        (plot.scale.unit or None) if plot.scale and not plot.second_scale else None,
        categories if not found.readings or (labelled and len(measured) < len(categories)) else (),
        " ".join(found.notes) or None,
        (drawing, *(grow(entry.box, 3) for entry in entries)),
    )
