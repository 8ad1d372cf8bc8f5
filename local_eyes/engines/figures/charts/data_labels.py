"""Values that a chart prints on its marks. They are exact, where a measurement is good to a pixel."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from local_eyes.engines.figures.charts.numbers import Number, int_if_whole, is_number, parse_number, uses_decimal_comma
from local_eyes.engines.figures.charts.scales import Scale
from local_eyes.engines.figures.charts.stacks import BarSegment
from local_eyes.engines.figures.charts.values import Measurement
from local_eyes.engines.imaging.geometry import Box, centre, gap_between
from local_eyes.engines.page.lines import Line

# In text heights from its mark.
REACH = 2.0
# Pixels by which a measurement may differ from the number that was drawn.
MEASURING_ERROR = 3.5


def find_data_labels(lines: Sequence[Line]) -> list[tuple[Box, Number]]:
    words = [word for line in lines for word in ([line] if is_number(line.text) else line.words())]
    comma = uses_decimal_comma([word.text for word in words if is_number(word.text)])
    return [(word.box, number) for word in words if (number := parse_number(word.text, decimal_comma=comma))]


def with_data_labels(
    measurements: list[Measurement], numbers: list[tuple[Box, Number]], scale: Scale, size: float
) -> tuple[list[Measurement], list[str]]:
    """The measurements with their printed values, and the categories where print and drawing disagree."""
    free, agreed = dict(enumerate(numbers)), {}
    pairs = []
    for index, measurement in enumerate(measurements):
        pixel = scale.accuracy(measurement.box[1] if scale.vertical else measurement.box[2])
        for key, (box, number) in free.items():
            error, gap = abs(number.in_unit(scale.unit) - measurement.y), gap_between(box, measurement.box)
            if gap < REACH * size and error <= MEASURING_ERROR * pixel + number.last_digit / 2:
                aside = abs(centre(box)[not scale.vertical] - centre(measurement.box)[not scale.vertical])
                pairs.append((gap + aside, index, key))
    for _, index, key in sorted(pairs):
        if index not in agreed and key in free:
            agreed[index] = free.pop(key)[1]
    disputed = []
    # Where the labels have proved to be the values, one that disagrees was drawn out of scale, or misread.
    if len(agreed) >= 0.6 * len(measurements):
        for index, measurement in enumerate(measurements):
            beside = [number for box, number in free.values() if _on_mark(box, measurement.box, scale.vertical, size)]
            stacked = any(
                other.x == measurement.x and gap_between(other.box, measurement.box) < 3
                for other in measurements
                if other != measurement
            )
            if (
                index not in agreed
                and len(beside) == 1
                and not stacked
                and _is_plausible(beside[0].value, measurement.y)
            ):
                agreed[index] = beside[0]
                disputed.append(str(measurement.x))
    values = {index: number.in_unit(scale.unit) for index, number in agreed.items()}
    return [replace(r, y=int_if_whole(values[n])) if n in values else r for n, r in enumerate(measurements)], disputed


def _is_plausible(printed: float, measured: float) -> bool:
    """A lost sign, point or digit changes a number far more than a careless drawing does."""
    return measured != 0 and 0.6 < printed / measured < 1.6


def _on_mark(label: Box, mark: Box, vertical: bool, size: float) -> bool:
    axis = 0 if vertical else 1
    return mark[axis] - 1 <= centre(label)[axis] <= mark[axis + 2] + 1 and gap_between(label, mark) < REACH * size


def scale_from_data_labels(
    segments: list[BarSegment], numbers: list[tuple[Box, Number]], horizontal: bool, size: float
) -> Scale | None:
    """Where there is no axis: the scale on which most bars are as long as their labels say."""
    known = []
    for segment in segments:
        beside = [
            (box, number) for box, number in numbers if _on_mark(box, segment.bar.box(horizontal), not horizontal, size)
        ]
        if beside:
            _, number = min(beside, key=lambda found: gap_between(found[0], segment.bar.box(horizontal)))
            known.append((segment.tip - segment.foot, number))
    if len(known) < max(2, 0.5 * len(segments)):
        return None
    lengths, values = np.array([(length, number.value) for length, number in known]).T
    slope = float(np.quantile(values / lengths, 0.5, weights=np.abs(lengths), method="inverted_cdf"))
    slack = MEASURING_ERROR * abs(slope) + np.array([number.last_digit / 2 for _, number in known])
    if not slope or (slope > 0) != horizontal or np.mean(np.abs(values - slope * lengths) <= slack) < 0.7:
        return None
    base = next((segment.foot for segment in segments if segment.grounded), segments[0].foot)
    return Scale(not horizontal, slope, -slope * base, unit=known[0][1].unit)
