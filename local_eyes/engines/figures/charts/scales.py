"""Finding an axis among a page's text: aligned numbers whose places follow their values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median, mode

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.figures.charts.numbers import is_number, parse_number, uses_decimal_comma
from local_eyes.engines.imaging.geometry import Box, centre, height, same_place, shift, union, width
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.lines import Line

Floats = NDArray[np.float64]

# Any two numbers lie on some line.
FEWEST_TICKS = 3
# Columns of two numbers whose other ticks are looked for. Each look is a call to the OCR.
MOST_PROBED = 3
# Of the numbers that stand between an axis's ends. The rest were misread.
FITTING_SHARE = 0.6
# In text heights: how far a label may be from its place along the axis, and out of line with the others.
PLACE_TOLERANCE, ALIGNMENT = 0.3, 0.45
# Pairs of labels this many apart are tried. Nine is a decade whose minor ticks all have labels.
_LAGS = (1, 2, 3, 9)


@dataclass(frozen=True)
class Scale:
    """Value, or its logarithm, as a straight line over the pixels along one direction."""

    vertical: bool
    slope: float
    intercept: float
    ticks: tuple[Line, ...] = ()
    places: tuple[float, ...] = ()  # of the ticks, ascending
    logarithmic: bool = False
    unit: str = ""

    @property
    def box(self) -> Box:
        return union(tick.box for tick in self.ticks)

    @property
    def text_height(self) -> float:
        return float(np.quantile([height(tick.box) for tick in self.ticks], 0.75 if self.logarithmic else 0.5))

    @property
    def step(self) -> float:
        """Pixels between ticks."""
        return float(np.max(np.diff(self.places)) if self.logarithmic else np.min(np.diff(self.places)))

    @property
    def zero(self) -> float | None:
        return None if self.logarithmic else -self.intercept / self.slope

    def value(self, place: float) -> float:
        level = self.slope * place + self.intercept
        return float(10**level if self.logarithmic else level)

    def accuracy(self, place: float) -> float:
        """What a pixel is worth there."""
        return abs(self.value(place + 0.5) - self.value(place - 0.5))

    def moved_to(self, places: Floats) -> "Scale":
        """The same ticks at better known places."""
        levels = self.slope * np.array(self.places) + self.intercept
        slope, intercept = np.polyfit(places, levels, 1).tolist()
        fitted = tuple(((levels - intercept) / slope).tolist())
        return replace(self, slope=slope, intercept=intercept, places=fitted)

    def times(self, factor: float, plus: float = 0) -> "Scale":
        return replace(self, slope=self.slope * factor, intercept=self.intercept * factor + plus)


def find_scales(pixels: Pixels, lines: Sequence[Line]) -> list[Scale]:
    """Vertical ones first. A label belongs to one scale of each direction at most."""
    whole = [line for line in lines if is_number(line.text)]
    whole += _missed_ticks(pixels, whole)
    # Crowded ticks are read as one line.
    crowded = [line for line in lines if " " in line.text and all(map(is_number, line.text.split()))]
    scales: list[Scale] = []
    for vertical, candidates in ((True, whole), (False, whole + [word for line in crowded for word in line.words()])):
        fits = [scale for group in _aligned(candidates, vertical) for scale in _scales_in(group, vertical)]
        taken: set[Line] = set()
        for scale in sorted(fits, key=lambda scale: -len(scale.ticks)):
            if taken.isdisjoint(scale.ticks):
                taken.update(scale.ticks)
                scales.append(scale)
    return scales


def _missed_ticks(pixels: Pixels, numbers: list[Line]) -> list[Line]:
    """The detector may miss labels of one digit. Two numbers in a column say where the others would stand."""
    found: list[Line] = []
    pairs = [group for group in _aligned(numbers, vertical=True) if len(group) == 2 and len(group[0].text) < 5]
    pairs = [pair for pair in pairs if _are_round_and_falling(pair)]
    for upper, lower in pairs[:MOST_PROBED]:
        left, top, right, bottom = union([upper.box, shift(lower.box, 0, upper.box[1] - lower.box[1])])
        step = centre(lower.box)[1] - centre(upper.box)[1]
        for steps in (0.5, 1.5, 2, -1) if step > 2.5 * height(upper.box) else ():
            box = shift((left, top - 1, right + 1, bottom + 1), 0, round(steps * step))
            inked = box[1] >= 0 and box[3] <= len(pixels) and np.ptp(crop(pixels, box)) > 60
            if inked and not any(same_place(box, known.box) for known in [*numbers, *found]):
                found += [line for line in [read_box(pixels, box)] if line.text.isdigit() and len(line.text) == 1]
    return found


def _are_round_and_falling(pair: list[Line]) -> bool:
    upper, lower = (parse_number(line.text) for line in pair)
    if not upper or not lower or not -10 < lower.value < upper.value <= 20:
        return False
    return centre(pair[1].box)[1] - centre(pair[0].box)[1] < 30 * height(pair[0].box)


def _aligned(lines: list[Line], vertical: bool) -> Iterator[list[Line]]:
    seen = set()
    for side in (1.0, 0.0, 0.5) if vertical else (0.5,):
        axis = 0 if vertical else 1
        edge = {line: line.box[axis] * (1 - side) + line.box[axis + 2] * side for line in lines}
        groups: list[list[Line]] = []
        for line in sorted(lines, key=edge.__getitem__):
            # A label that was read with its tick mark ends further right.
            reach = ALIGNMENT * height(line.box) * (2 if line.text[-1] in "-−–_" else 1)
            if not groups or edge[line] - edge[groups[-1][-1]] > reach:
                groups.append([])
            groups[-1].append(line)
        for group in groups:
            if len(group) >= 2 and frozenset(group) not in seen:
                seen.add(frozenset(group))
                yield sorted(group, key=lambda line: centre(line.box)[vertical])


def _scales_in(ticks: list[Line], vertical: bool) -> Iterator[Scale]:
    """Charts above each other have their labels in one column."""
    while len(ticks) >= 2 and (scale := fit_scale(ticks, vertical)):
        yield scale
        first, last = scale.places[0] - 2, scale.places[-1] + 2
        ticks = [t for t in ticks if t not in scale.ticks and not first <= centre(t.box)[vertical] <= last]


def fit_scale(ticks: list[Line], vertical: bool) -> Scale | None:
    """The scale that most of these labels agree on. They are in order of place."""
    comma = uses_decimal_comma([tick.text for tick in ticks])
    numbers = {tick: number for tick in ticks if (number := parse_number(tick.text, decimal_comma=comma))}
    if len(numbers) < 2:
        return None
    ticks = list(numbers)
    unit = mode([number.unit for number in numbers.values() if number.value] or [""])
    values = np.array([number.in_unit(unit) for number in numbers.values()])
    places = np.array([centre(tick.box)[vertical] for tick in ticks])
    size = median(height(tick.box) for tick in ticks)
    tolerance = max(1.5, PLACE_TOLERANCE * size) * (1 if vertical else 1.6)
    # Values grow upwards and to the right.
    sign = -1 if vertical else 1
    linear = _consensus(places, values, sign, tolerance, size, decades=False)
    logs = _consensus(places, np.log10(np.where(values > 0, values, np.nan)), sign, tolerance, size, decades=True)
    logarithmic = np.isfinite(logs).sum() > np.isfinite(linear).sum()
    levels = logs if logarithmic else linear
    if len(ticks) == 2 and all(tick.text[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹" for tick in ticks):
        logarithmic, levels = True, logs
    elif np.isfinite(levels).sum() < FEWEST_TICKS:
        return None
    kept = np.flatnonzero(np.isfinite(levels))
    if len(kept) < 2 or len(kept) < FITTING_SHARE * (kept[-1] - kept[0] + 1):
        return None
    slope, intercept = np.polyfit(places[kept], levels[kept], 1).tolist()
    fitted = tuple(np.unique((levels[kept] - intercept) / slope).tolist())
    if len(fitted) < len(kept):
        return None
    own, ends = [ticks[n] for n in kept], list(fitted)

    def is_end_tick(index: int, place: float, neighbour: Line) -> bool:
        """A misread label at an end still shows how far the axis goes."""
        is_there = 0 <= index < len(ticks) and abs(places[index] - place) <= tolerance
        return is_there and _in_line(ticks[index], neighbour, size)

    if is_end_tick(kept[0] - 1, before := 2 * fitted[0] - fitted[1], own[0]):
        own, ends = [ticks[kept[0] - 1], *own], [before, *ends]
    if is_end_tick(kept[-1] + 1, after := 2 * fitted[-1] - fitted[-2], own[-1]):
        own, ends = [*own, ticks[kept[-1] + 1]], [*ends, after]
    return Scale(vertical, slope, intercept, tuple(own), tuple(ends), bool(logarithmic), unit)


def _in_line(label: Line, tick: Line, size: float) -> bool:
    """The first label of the other axis stands in the same column, but reaches further."""
    return abs(width(label.box) - width(tick.box)) < 0.9 * size


def _consensus(places: Floats, levels: Floats, sign: int, tolerance: float, size: float, *, decades: bool) -> Floats:
    """RANSAC over pairs: the levels of the largest set of ticks on one line, and NaN for the others."""
    first, second = np.array([(n, n + lag) for lag in _LAGS for n in range(len(places) - lag)]).T
    run, rise = places[second] - places[first], levels[second] - levels[first]
    usable = (run > 0.8 * size) & (sign * rise > 0)
    if not usable.any():
        return np.full(len(places), np.nan)
    first, slopes = first[usable], (rise[usable] / run[usable])[:, None]
    expected = levels[first, None] + slopes * (places - places[first, None])
    tried = np.broadcast_to(levels, expected.shape)
    exact = np.abs(tried - expected) <= tolerance * np.abs(slopes)
    if decades:  # Some libraries label a minor tick with its first digit alone.
        digit = (levels > 0) & (levels < 1) & ((exact & (np.abs(levels - levels.round()) < 1e-9)).sum(1) > 1)[:, None]
        tried = np.where(digit, levels + np.round(expected - levels), levels)
    else:  # A minus sign is easily lost.
        tried = np.where((expected < 0) & (levels > 0), -levels, levels)
    fits = np.abs(tried - expected) <= tolerance * np.abs(slopes)
    best = int((fits.sum(1) + 0.01 * exact.sum(1)).argmax())
    return np.where(fits[best], tried[best], np.nan)
