"""What a place along the category axis is called: its label, or the number or time between two labels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from local_eyes.engines.figures.charts.dates import time_axis
from local_eyes.engines.figures.charts.gridlines import rule_places
from local_eyes.engines.figures.charts.labels import AxisLabel, typical_gap
from local_eyes.engines.figures.charts.numbers import rounded
from local_eyes.engines.figures.charts.plots import Plot
from local_eyes.engines.figures.charts.scales import Scale, fit_scale
from local_eyes.engines.imaging.geometry import union
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import Line

# Pixels. A marker's or a corner's place along the axis is no surer than this.
PLACE_ERROR = 2.5


@dataclass(frozen=True)
class CategoryAxis:
    labels: tuple[AxisLabel, ...]
    scale: Scale | None = None
    time_at: Callable[[float], str] | None = None

    @property
    def pitch(self) -> float:
        return typical_gap([label.place for label in self.labels])

    @property
    def is_continuous(self) -> bool:
        return bool(self.scale or self.time_at)

    def nearest(self, place: float) -> AxisLabel:
        return min(self.labels, key=lambda label: abs(label.place - place))

    def at(self, place: float) -> str | float:
        if self.scale:
            return rounded(self.scale.value(place), PLACE_ERROR * self.scale.accuracy(place))
        if self.time_at:
            return self.time_at(place)
        if abs((label := self.nearest(place)).place - place) <= max(2 * PLACE_ERROR, 0.05 * self.pitch):
            return label.text
        before = [label.text for label in self.labels if label.place < place]
        after = [label.text for label in self.labels if label.place > place]
        if before and after:
            return f"between {before[-1]} and {after[0]}"
        return f"after {before[-1]}" if before else f"before {after[0]}"


def category_axis(pixels: Pixels, plot: Plot) -> CategoryAxis:
    labels = plot.labels
    if plot.horizontal:
        return CategoryAxis(labels)
    around = union(label.box for label in labels)
    exact = rule_places(pixels, np.array([label.place for label in labels]), plot.box, around, False, plot.size)
    if exact is not None:
        labels = tuple(
            AxisLabel(label.text, place, label.box) for label, place in zip(labels, exact.tolist(), strict=True)
        )
    half = round(plot.size / 2)
    ticks = [Line(label.text, (round(label.place) - half, 0, round(label.place) + half, 2 * half)) for label in labels]
    scale = fit_scale(ticks, vertical=False)
    if scale and len(scale.ticks) >= 0.7 * len(ticks):
        places = np.array([labels[ticks.index(tick)].place for tick in scale.ticks])
        return CategoryAxis(labels, scale.moved_to(places))
    return CategoryAxis(labels, None, time_axis([label.text for label in labels], [label.place for label in labels]))
