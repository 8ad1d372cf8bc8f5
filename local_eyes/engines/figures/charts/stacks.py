"""Which bars stand on the base of a plot, and which on each other."""

from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from local_eyes.engines.figures.charts.bars import Bar
from local_eyes.engines.figures.charts.plots import Plot
from local_eyes.engines.imaging.colours import levels_apart

# Levels. Neighbouring segments as alike as this are one bar with a gradient.
GRADIENT_STEP = 30


@dataclass(frozen=True)
class BarSegment:
    """A bar with its direction: from `foot` to `tip`. Only the first of a stack is `grounded`."""

    bar: Bar
    foot: float
    tip: float
    grounded: bool


def stack(bars: list[Bar], plot: Plot) -> list[BarSegment]:
    """The bars that stand on the base or on another bar. Empty unless most of them do."""
    base = _base(bars, plot)
    if base is None:
        return []
    joint = 3 + 0.25 * plot.size  # outlines, and the axis drawn over the feet
    columns: list[list[Bar]] = []
    for bar in sorted(bars, key=lambda bar: bar.middle):
        if not columns or bar.middle - columns[-1][0].middle > 0.4 * bar.thickness:
            columns.append([])
        columns[-1].append(bar)
    segments = []
    for column in columns:
        for direction in (-1, 1):
            segments += _stacked_from(base, direction, column, joint)
    standing = sum(abs(segment.tip - segment.foot) for segment in segments)
    enough = len({segment.bar.middle for segment in segments}) > 1 and standing > 0.7 * sum(
        bar.high - bar.low for bar in bars
    )
    if not enough or not _are_whole(columns):
        return []
    return segments if max(abs(segment.tip - base) for segment in segments) > 2.5 * plot.size else []


def _stacked_from(base: float, direction: int, column: list[Bar], joint: float) -> list[BarSegment]:
    """The bars on one side of the base that follow each other. A gap of up to `joint` pixels is closed."""
    side = [bar for bar in column if direction * ((bar.low + bar.high) / 2 - base) > 0]
    chain: list[BarSegment] = []
    for bar in sorted(side, key=lambda bar: direction * bar.low):
        foot, tip = (bar.low, bar.high)[::direction]
        gap = direction * (foot - (chain[-1].tip if chain else base))
        if gap < -joint or gap > (3 * joint if chain else 2 * joint):
            continue
        if chain and gap <= 1 and levels_apart(bar.colour, chain[-1].bar.colour) <= GRADIENT_STEP:
            last = chain[-1].bar
            whole = replace(last, low=min(last.low, bar.low), high=max(last.high, bar.high))
            chain[-1] = replace(chain[-1], bar=whole, tip=tip)
            continue
        if chain and gap <= joint:
            foot -= direction * gap / 2
            chain[-1] = replace(chain[-1], tip=foot)
        grounded = not chain and gap <= joint
        chain.append(BarSegment(bar, base if grounded else foot, tip, grounded))
    return chain


def _are_whole(columns: list[list[Bar]]) -> bool:
    """Bars of one thickness. Pieces of bars that were not put together again would give values that nobody drew."""
    thicknesses = np.array([column[0].thickness for column in columns])
    return bool(np.mean(np.abs(thicknesses - np.median(thicknesses)) <= 1.5 + 0.06 * np.median(thicknesses)) > 0.8)


def _base(bars: list[Bar], plot: Plot) -> float | None:
    """Zero, or where the bars leave an axis that does not reach zero."""
    if not bars:
        return None
    first, last = plot.box[0::2] if plot.horizontal else plot.box[1::2]
    zero = plot.scale.zero if plot.scale else None
    if zero is not None and first - 2 <= zero <= last + 2:
        return zero
    feet = [bar.low if plot.horizontal else bar.high for bar in bars]
    outermost = min(feet) if plot.horizontal else max(feet)
    shared = [foot for foot in feet if abs(foot - outermost) <= 1.5]
    near_axis = abs(outermost - (first if plot.horizontal else last)) < 2.5 * plot.size
    return median(shared) if len(shared) > 1 and near_axis else None
