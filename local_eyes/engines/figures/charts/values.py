"""From bars, curves and markers to series of values."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import numpy as np

from local_eyes.engines.figures.charts.bars import Part
from local_eyes.engines.figures.charts.curves import MOST_POINTS, Curve
from local_eyes.engines.figures.charts.labels import pitch_of
from local_eyes.engines.figures.charts.numbers import rounded
from local_eyes.engines.figures.charts.positions import Positions
from local_eyes.engines.figures.charts.scales import Scale
from local_eyes.engines.imaging.colours import Colour
from local_eyes.engines.imaging.geometry import Box

# Of the distance between the ticks at the ends: a turn between two labels that is no overshoot of a spline.
REAL_TURN = 0.07
MOST_MARKERS = 4 * MOST_POINTS


@dataclass(frozen=True)
class Reading:
    """One value, with the place on the picture where it was taken."""

    colour: Colour
    x: str | float
    y: float
    box: Box


def _value(scale: Scale, tip: float, foot: float | None = None) -> float:
    return rounded(scale.value(tip) - (0 if foot is None else scale.value(foot)), scale.accuracy(tip))


def bar_readings(parts: list[Part], scale: Scale, positions: Positions, across: bool) -> list[Reading]:
    names = bar_categories(parts, positions)
    return [
        Reading(
            part.bar.colour, name, _value(scale, part.tip, None if part.grounded else part.foot), part.bar.box(across)
        )
        for part, name in zip(parts, names, strict=True)
    ]


def bar_categories(parts: list[Part], positions: Positions) -> list[str | float]:
    """Each bar's label. With more bars of a colour than labels, its place on the axis, or else its number."""
    nearest = [positions.nearest(part.bar.middle) for part in parts]
    places = {(part.bar.colour, label, round(part.bar.middle)) for part, label in zip(parts, nearest, strict=True)}
    shared = max(Counter((colour, label) for colour, label, _ in places).values()) > 1
    if not shared and all(
        abs(a.place - p.bar.middle) < 0.55 * positions.pitch for a, p in zip(nearest, parts, strict=True)
    ):
        return [label.text for label in nearest]
    middles = {colour: sorted({p.bar.middle for p in parts if p.bar.colour == colour}) for colour, _, _ in places}
    pitch = min(pitch_of(each) for each in middles.values())
    pitch = min(pitch, positions.pitch)
    # The bars of a group stand around its place.
    first = min(part.bar.middle for part in parts)
    offsets = [(part.bar.middle - first + 0.25 * part.bar.thickness) % pitch for part in parts]
    spread = (
        max(offsets) - min(offsets)
        if len(middles) > 1 and max(offsets) - min(offsets) > 0.6 * parts[0].bar.thickness
        else 0
    )
    names: list[str | float] = []
    for part, offset in zip(parts, offsets, strict=True):
        place = part.bar.middle - (offset - min(offsets) - spread / 2 if spread else 0)
        label = positions.nearest(place)
        if abs(label.place - place) < 0.3 * pitch:
            names.append(label.text)
        elif positions.scale:
            names.append(rounded(positions.scale.value(place), pitch * positions.scale.accuracy(place) / 6))
        elif positions.time_at:
            names.append(_month_or_day(positions, place, pitch))
        else:
            names.append(f"#{math.floor((place - first) / pitch + 0.5) + 1}")
    return names


def _month_or_day(positions: Positions, place: float, pitch: float) -> str:
    """A bar for each month has no day."""
    assert positions.time_at
    soon, late = positions.time_at(place + 0.25 * pitch), positions.time_at(place + 0.75 * pitch)
    monthly = soon[:-2] == late[:-2] and "-" in soon[-3:] and 13 <= int(late[-2:]) - int(soon[-2:]) <= 18
    return soon[:-3] if monthly else positions.time_at(place)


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


def curve_readings(
    curves: list[Curve], scale: Scale, positions: Positions, stacked: bool
) -> tuple[list[Reading], bool]:
    """The values, and whether they are the turning points of a line that has more."""
    dense = any(_turns_between_labels(curve, positions, scale) for curve in curves)
    curves = sorted(curves, key=lambda curve: -float(np.median(curve.ys))) if stacked else curves
    readings = []
    for index, curve in enumerate(curves):
        below = curves[index - 1] if stacked and index else None
        if dense:
            points = [(positions.at(x), x, y) for x, y in curve.thinned()]
        else:
            heights = [(label, curve.height_at(label.place, positions.pitch)) for label in positions.labels]
            points = [(label.text, label.place, y) for label, y in heights if y is not None]
        for name, x, y in points:
            foot = None
            if below:
                foot = float(np.interp(x, below.xs, below.ys)) if dense else below.height_at(x, positions.pitch)
                if foot is None:
                    continue
            readings.append(Reading(curve.layer.colour, name, _value(scale, y, foot), _spot(x, y)))
    return readings, dense


def _spot(x: float, y: float) -> Box:
    return round(x) - 1, round(y) - 1, round(x) + 1, round(y) + 1


def _turns_between_labels(curve: Curve, positions: Positions, scale: Scale) -> bool:
    places, pitch = [label.place for label in positions.labels], positions.pitch
    # Years, quarters and months are categories. Other numbers and dates mark an axis with data anywhere along it.
    counted = positions.scale and abs(positions.scale.accuracy(places[0]) * pitch - 1) < 0.1
    named = not any(re.search(r"(?<!\d)\d\d?(?!\d)", label.text) for label in positions.labels)
    free = positions.is_continuous and not counted and not (positions.time_at is not None and named)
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
        coarse = np.array([np.median(part) for part in np.array_split(ys, min(len(ys), 12))])
        wandering = np.abs(np.diff(coarse)).sum() - abs(coarse[-1] - coarse[0])
        turns += (1 + free) * bool(max(np.quantile(beyond, 0.9), wandering) > REAL_TURN * span)
        if free:  # Between two of its points a line is straight, or one piece of a spline.
            run = (curve.xs[inside] - start) / pitch
            errors = np.abs(ys - np.polyval(np.polyfit(run, ys, 3), run))
            turns += 2 * bool(np.quantile(errors, 0.7) > 0.6 + 0.3 * np.ptp(ys) / pitch)
        elif positions.is_continuous:  # Days along an axis of months are no spline either.
            steps = np.diff(coarse)
            turns += bool(np.diff(steps[np.abs(steps) > 1.5] > 0).sum() >= 2 and wandering > 3 * curve.stroke)
    return turns >= max(2, 0.3 * (len(places) - 1))


def marker_readings(
    colour: Colour, centres: list[tuple[float, float]], scale: Scale, positions: Positions
) -> list[Reading]:
    centres = centres[:: math.ceil(len(centres) / MOST_MARKERS)]
    return [Reading(colour, positions.at(x), _value(scale, y), _spot(x, y)) for x, y in centres]


def as_one_series(readings: list[Reading]) -> list[Reading]:
    return [replace(reading, colour=readings[0].colour) for reading in readings]
