"""From bars, curves and markers to series of values."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import numpy as np

from local_eyes.engines.figures.charts.category_axis import CategoryAxis
from local_eyes.engines.figures.charts.curves import MOST_POINTS, Curve
from local_eyes.engines.figures.charts.labels import typical_gap
from local_eyes.engines.figures.charts.numbers import rounded
from local_eyes.engines.figures.charts.scales import Scale
from local_eyes.engines.figures.charts.stacks import BarSegment
from local_eyes.engines.imaging.colours import Colour
from local_eyes.engines.imaging.geometry import Box

# Of the distance between the ticks at the ends: a turn between two labels that is no overshoot of a spline.
REAL_TURN = 0.07
MOST_MARKERS = 4 * MOST_POINTS


@dataclass(frozen=True)
class Measurement:
    """One value, with the place on the picture where it was taken."""

    colour: Colour
    x: str | float
    y: float
    box: Box


def _value(scale: Scale, tip: float, foot: float | None = None) -> float:
    return rounded(scale.value(tip) - (0 if foot is None else scale.value(foot)), scale.accuracy(tip))


def measure_bars(segments: list[BarSegment], scale: Scale, axis: CategoryAxis, horizontal: bool) -> list[Measurement]:
    names = bar_categories(segments, axis)
    return [
        Measurement(
            segment.bar.colour,
            name,
            _value(scale, segment.tip, None if segment.grounded else segment.foot),
            segment.bar.box(horizontal),
        )
        for segment, name in zip(segments, names, strict=True)
    ]


def bar_categories(segments: list[BarSegment], axis: CategoryAxis) -> list[str | float]:
    """Each bar's label. With more bars of a colour than labels, its place on the axis, or else its number."""
    nearest = [axis.nearest(segment.bar.middle) for segment in segments]
    places = {
        (segment.bar.colour, label, round(segment.bar.middle)) for segment, label in zip(segments, nearest, strict=True)
    }
    shared = max(Counter((colour, label) for colour, label, _ in places).values()) > 1
    if not shared and all(
        abs(a.place - p.bar.middle) < 0.55 * axis.pitch for a, p in zip(nearest, segments, strict=True)
    ):
        return [label.text for label in nearest]
    middles = {colour: sorted({p.bar.middle for p in segments if p.bar.colour == colour}) for colour, _, _ in places}
    pitch = min(typical_gap(each) for each in middles.values())
    pitch = min(pitch, axis.pitch)
    # The bars of a group stand around its place.
    first = min(segment.bar.middle for segment in segments)
    offsets = [(segment.bar.middle - first + 0.25 * segment.bar.thickness) % pitch for segment in segments]
    spread = (
        max(offsets) - min(offsets)
        if len(middles) > 1 and max(offsets) - min(offsets) > 0.6 * segments[0].bar.thickness
        else 0
    )
    names: list[str | float] = []
    for segment, offset in zip(segments, offsets, strict=True):
        place = segment.bar.middle - (offset - min(offsets) - spread / 2 if spread else 0)
        label = axis.nearest(place)
        if abs(label.place - place) < 0.3 * pitch:
            names.append(label.text)
        elif axis.scale:
            names.append(rounded(axis.scale.value(place), pitch * axis.scale.accuracy(place) / 6))
        elif axis.time_at:
            names.append(_month_or_day(axis, place, pitch))
        else:
            names.append(f"#{math.floor((place - first) / pitch + 0.5) + 1}")
    return names


def _month_or_day(axis: CategoryAxis, place: float, pitch: float) -> str:
    """A bar for each month has no day."""
    assert axis.time_at
    soon, late = axis.time_at(place + 0.25 * pitch), axis.time_at(place + 0.75 * pitch)
    monthly = soon[:-2] == late[:-2] and "-" in soon[-3:] and 13 <= int(late[-2:]) - int(soon[-2:]) <= 18
    return soon[:-3] if monthly else axis.time_at(place)


def is_stacked(curves: Sequence[Curve]) -> bool:
    """Areas that never cross. Those that overlap would hide each other, so nobody draws them that way on purpose."""
    return all(curve.filled for curve in curves) and never_cross(curves)


def never_cross(curves: Sequence[Curve]) -> bool:
    for one, other in combinations(curves, 2):
        _, mine, theirs = np.intersect1d(one.xs, other.xs, return_indices=True)
        gaps = one.ys[mine] - other.ys[theirs]
        if not len(gaps) or min(np.mean(gaps > 3), np.mean(gaps < -3)) > 0.02:
            return False
    return len(curves) > 1


def measure_curves(
    curves: list[Curve], scale: Scale, axis: CategoryAxis, stacked: bool
) -> tuple[list[Measurement], bool]:
    """The values, and whether they are the turning points of a line that has more."""
    dense = any(_turns_between_labels(curve, axis, scale) for curve in curves)
    curves = sorted(curves, key=lambda curve: -float(np.median(curve.ys))) if stacked else curves
    measurements = []
    for index, curve in enumerate(curves):
        below = curves[index - 1] if stacked and index else None
        if dense:
            points = [(axis.at(x), x, y) for x, y in curve.thinned()]
        else:
            heights = [(label, curve.height_at(label.place, axis.pitch)) for label in axis.labels]
            points = [(label.text, label.place, y) for label, y in heights if y is not None]
        for name, x, y in points:
            foot = None
            if below:
                foot = float(np.interp(x, below.xs, below.ys)) if dense else below.height_at(x, axis.pitch)
                if foot is None:
                    continue
            measurements.append(Measurement(curve.layer.colour, name, _value(scale, y, foot), _point_box(x, y)))
    return measurements, dense


def _point_box(x: float, y: float) -> Box:
    return round(x) - 1, round(y) - 1, round(x) + 1, round(y) + 1


def _turns_between_labels(curve: Curve, axis: CategoryAxis, scale: Scale) -> bool:
    places, pitch = [label.place for label in axis.labels], axis.pitch
    # Years, quarters and months are categories. Other numbers and dates mark an axis with data anywhere along it.
    counted = axis.scale and abs(axis.scale.accuracy(places[0]) * pitch - 1) < 0.1
    named = not any(re.search(r"(?<!\d)\d\d?(?!\d)", label.text) for label in axis.labels)
    free = axis.is_continuous and not counted and not (axis.time_at is not None and named)
    overhang = max(places[0] - curve.xs[0], curve.xs[-1] - places[-1]) - 3 * curve.stroke
    if free and overhang > 0.25 * pitch:
        return True
    span, turns = scale.places[-1] - scale.places[0], 0
    for start, end in pairwise(places):
        ends = curve.height_at(start, pitch), curve.height_at(end, pitch)
        inside = (curve.xs > start + 0.15 * pitch) & (curve.xs < end - 0.15 * pitch)
        if ends[0] is None or ends[1] is None or inside.sum() < 5 or (end - start > 1.5 * pitch and not free):
            continue
        ys = curve.ys[inside]
        beyond = np.maximum(min(ends[0], ends[1]) - ys, ys - max(ends[0], ends[1]))
        coarse = np.array([np.median(segment) for segment in np.array_split(ys, min(len(ys), 12))])
        wandering = np.abs(np.diff(coarse)).sum() - abs(coarse[-1] - coarse[0])
        turns += (1 + free) * bool(max(np.quantile(beyond, 0.9), wandering) > REAL_TURN * span)
        if free:  # Between two of its points a line is straight, or one piece of a spline.
            run = (curve.xs[inside] - start) / pitch
            errors = np.abs(ys - np.polyval(np.polyfit(run, ys, 3), run))
            turns += 2 * bool(np.quantile(errors, 0.7) > 0.6 + 0.3 * np.ptp(ys) / pitch)
        elif axis.is_continuous:  # Days along an axis of months are no spline either.
            steps = np.diff(coarse)
            turns += bool(np.diff(steps[np.abs(steps) > 1.5] > 0).sum() >= 2 and wandering > 3 * curve.stroke)
    return turns >= max(2, 0.3 * (len(places) - 1))


def measure_markers(
    colour: Colour, centres: list[tuple[float, float]], scale: Scale, axis: CategoryAxis
) -> list[Measurement]:
    centres = centres[:: math.ceil(len(centres) / MOST_MARKERS)]
    return [Measurement(colour, axis.at(x), _value(scale, y), _point_box(x, y)) for x, y in centres]


def as_one_series(measurements: list[Measurement]) -> list[Measurement]:
    return [replace(measurement, colour=measurements[0].colour) for measurement in measurements]
