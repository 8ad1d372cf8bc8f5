"""From a scale to the plot that it measures: its extent, its categories and the exact places of its ticks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from local_eyes.engines.figures.charts.exponents import axis_multiplier, with_exponents_restored
from local_eyes.engines.figures.charts.gridlines import FAINTEST_RULE, snapped
from local_eyes.engines.figures.charts.labels import AxisLabel, column_labels, row_labels, typical_gap
from local_eyes.engines.figures.charts.rereading import with_missed_labels
from local_eyes.engines.figures.charts.scales import Scale
from local_eyes.engines.figures.colours import background_at, channel_distance, common_colours
from local_eyes.engines.figures.text import is_text
from local_eyes.engines.imaging.colours import Colour, as_colour, levels_apart
from local_eyes.engines.imaging.geometry import (
    Box,
    area,
    centre,
    height,
    intersection,
    share_inside,
    union,
    width,
)
from local_eyes.engines.imaging.masks import true_runs
from local_eyes.engines.imaging.pixels import Pixels, bounds_of, clip, crop
from local_eyes.engines.page.lines import Line

# Levels. A tinted plot area is this near the page's colour, and a bar is not.
TINT = 45
# In text heights. Anything smaller is a sparkline or an icon.
SMALLEST_PLOT = 4


@dataclass(frozen=True)
class Plot:
    box: Box
    horizontal: bool  # the values run from left to right
    scale: Scale | None
    labels: tuple[AxisLabel, ...]
    size: float  # the height of its small text
    background: Colour
    page_background: Colour  # around the plot
    second_scale: Scale | None = None
    multiplier: Line | None = None

    @property
    def with_axes(self) -> Box:
        scales = [scale.box for scale in (self.scale, self.second_scale) if scale and scale.ticks]
        return union([self.box, *scales, *(label.box for label in self.labels)])

    def is_axis_text(self, line: Line) -> bool:
        ticks = [tick.box for scale in (self.scale, self.second_scale) if scale for tick in scale.ticks]
        boxes = [*ticks, *(label.box for label in self.labels)]
        return line == self.multiplier or any(
            share_inside(line.box, box) > 0.6 or share_inside(box, line.box) > 0.8 for box in boxes
        )


def plot_of(pixels: Pixels, lines: Sequence[Line], scale: Scale, scales: Sequence[Scale]) -> Plot | None:
    texts = [line for line in lines if is_text(line) and line not in scale.ticks]
    if scale.vertical:
        others = [other for other in scales if other.vertical and other != scale]
        found = _plot_beside(pixels, texts, scale, others, 1) or _plot_beside(pixels, texts, scale, others, -1)
    else:
        found = _plot_above(pixels, texts, scale)
    if not found or min(width(found.box), height(found.box)) < SMALLEST_PLOT * found.size:
        return None
    scale = with_exponents_restored(pixels, snapped(pixels, scale, found.box))
    for line in lines:
        factor = axis_multiplier(line, scale, found.size)
        if factor and not scale.logarithmic:
            return replace(found, scale=scale.times(*factor), multiplier=line)
    return replace(found, scale=scale)


def _plot_beside(pixels: Pixels, lines: list[Line], scale: Scale, others: list[Scale], direction: int) -> Plot | None:
    """The plot to the right of a vertical scale, or with `direction` -1 to its left."""
    size, (first, *_, last) = scale.text_height, scale.places
    start = int(np.median([tick.box[1 + direction] for tick in scale.ticks])) + 2 * direction
    level = [o for o in others if min(o.places[-1], last) - max(o.places[0], first) > 0.5 * (last - first)]
    ahead = sorted(
        (o for o in level if direction * (centre(o.box)[0] - start) > 4 * size), key=lambda o: direction * o.box[0]
    )
    limit = ahead[0].box[1 - direction] if ahead else pixels.shape[1] * (direction > 0)
    page = background_at(pixels, scale.ticks[0].box)
    ruled = _ruled_length(
        pixels, (min(start, limit), round(first) - 2, max(start, limit), round(last) + 3), page, size, direction
    )
    near = [line for line in lines if -size < direction * (centre(line.box)[0] - start) < abs(limit - start) + size]
    near = [line for line in near if not ahead or line not in ahead[0].ticks]
    if ruled:
        edges = sorted((start, start + direction * (ruled + round(2 * size))))
        band = edges[0], round(last), edges[1], round(last + scale.step + 8 * size)
        near = [
            line
            for line in with_missed_labels(pixels, [*near, *scale.ticks], band, page, size)
            if line not in scale.ticks
        ]
    row = _label_row(near, scale, start, ruled, direction)
    if not row:
        return None
    reach = ruled or max(direction * (centre(line.box)[0] - start) for line in row)
    labels = row_labels(pixels, row, near, size, start + direction * reach / 2)
    if len(labels) < 2:
        return None
    furthest = max(direction * (label.place - start) for label in labels)
    if ruled < furthest - size:
        ruled = round(furthest + 0.6 * typical_gap([label.place for label in labels]))
    end = start + direction * min(ruled + round(0.5 * size), abs(limit - start))
    bottom = max(min(line.box[1] for line in row) - 1, round(last) + 2)
    if bottom < last + 3 and any(label.box[1] < last - size for label in labels):
        bottom = round(last + size)
    box = intersection(
        (min(start, end), round(first - max(scale.step, 3 * size)), max(start, end), bottom),
        bounds_of(pixels),
    )
    if not area(box):
        return None
    adjoins = ahead and abs(limit - start) - furthest < 1.2 * typical_gap([label.place for label in labels]) + 3 * size
    second = ahead[0] if adjoins and _is_second_axis(ahead[0], lines, labels[0].box, direction) else None
    background = plot_background(pixels, (box[0], max(0, round(first)), box[2], round(last)), page)
    return Plot(box, False, scale, tuple(labels), size, background, page, second)


def _is_second_axis(scale: Scale, lines: list[Line], label: Box, direction: int) -> bool:
    """Whether a scale has no plot of its own further on, with its own row of labels."""
    size, edge = scale.text_height, scale.box[1 + direction]
    row = [line for line in lines if abs(line.box[1] - label[1]) < 2 * size and line not in scale.ticks]
    return (
        not any(0 < direction * (centre(line.box)[0] - edge) < 20 * size for line in row)
        if direction > 0
        else sum(centre(line.box)[0] < edge - 2 * size for line in row) < 2
    )


def _ruled_length(pixels: Pixels, box: Box, page: Colour, size: float, direction: int) -> int:
    """How far grid lines, an axis or a tinted area reach from one side of the box. 0 when there are none."""
    if not area(clip(box, pixels)):
        return 0
    inked = (channel_distance(crop(pixels, box), page).max(0) > FAINTEST_RULE)[::direction]
    gaps = [start for start, end in true_runs(~inked) if end - start > 0.6 * size and start > 2.5 * size]
    length = gaps[0] if gaps else len(inked)
    return length if length > SMALLEST_PLOT * size and inked[:length].mean() > 0.6 else 0


def _label_row(lines: list[Line], scale: Scale, start: int, ruled: int, direction: int) -> list[Line]:
    """The row under the plot; or under the zero line, where spreadsheets put it."""
    size, last = scale.text_height, scale.places[-1]
    under = [line for line in lines if last - 0.2 * size < line.box[1] < last + scale.step + 3 * size]
    rows = [_within_plot(row, start, ruled, direction, size) for row in rows_of(under, size)]
    rows = [row for row in rows if len(row) > 1 or (row and len(row[0].text.split()) > 2)]
    if not rows and scale.zero and scale.zero < last - size:
        under = [line for line in lines if 0 < line.box[1] - scale.zero < 2 * size]
        rows = [_within_plot(row, start, ruled, direction, size) for row in rows_of(under, size)]
    if not rows:  # The lowest ticks may have gone unread.
        under = [line for line in lines if last < line.box[1] < last + 2.2 * scale.step + 3 * size]
        rows = [run for row in rows_of(under, size) if len(run := _within_plot(row, start, ruled, direction, size)) > 2]
    spans = [width(union(line.box for line in row)) if row else 0 for row in rows]
    # Above it there may be the values of bars that hang down, and below it a legend or the rest of the page.
    return next((row for row, span in zip(rows, spans, strict=True) if span >= 0.75 * max(spans)), [])


def rows_of(lines: list[Line], size: float) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box[1]):
        # A label that was read with its tick mark starts higher.
        level = [other for other in (rows[-1] if rows else []) if abs(line.box[3] - other.box[3]) < 0.4 * size]
        if not rows or (line.box[1] - rows[-1][0].box[1] > 0.75 * size and not level):
            rows.append([])
        rows[-1].append(line)
    return rows


def _within_plot(row: list[Line], start: int, ruled: int, direction: int, size: float) -> list[Line]:
    """The part of a row that belongs to this plot and not to its neighbour."""
    row = sorted(row, key=lambda line: direction * centre(line.box)[0])
    places = [direction * (centre(line.box)[0] - start) for line in row]
    within = sum(place < ruled + size for place in places)
    if within > 1:
        pitch = typical_gap(places[:within])
        while within < len(row) and abs(places[within] - places[within - 1] - pitch) < 0.05 * pitch + 2:
            within += 1
        return row[:within]
    count = min(2, len(row))
    while count < len(row) and places[count] - places[count - 1] < 2.2 * typical_gap(places[:count]):
        count += 1
    return row[:count] if count < 2 or places[0] < 1.5 * typical_gap(places[:count]) + 3 * size else []


def _plot_above(pixels: Pixels, lines: list[Line], scale: Scale) -> Plot | None:
    """The plot of horizontal bars above their scale, or below it."""
    size, (first, *_, last) = scale.text_height, scale.places
    _, top, _, bottom = scale.box
    left = [line for line in lines if first - scale.step - 12 * size < line.box[2] < first + 0.3 * size]
    left = [line for line in left if height(line.box) < 2.2 * size]
    options = []
    for direction, start in ((-1, top), (1, bottom)):
        side = [line for line in left if direction * (centre(line.box)[1] - start) > 0.3 * size]
        for edge in (2, 0):
            for anchor in {line.box[edge] // 3 * 3 for line in side}:
                column = [line for line in side if abs(line.box[edge] - anchor - 1) < size]
                labels = _evenly_spaced_from(column_labels(column, size), start, direction, size)
                if len(labels) > 1 and max(label.box[2] for label in labels) > first - scale.step - 3 * size:
                    options.append((len(labels), edge, -direction, max(label.box[2] for label in labels), labels))
    if not options:
        return None
    _, _, upwards, right, labels = max(options, key=lambda option: option[:4])
    reach = 0.65 * typical_gap([label.place for label in labels])
    rows = (round(labels[0].place - reach), top - 1) if upwards > 0 else (bottom + 1, round(labels[-1].place + reach))
    start = min(right + 2, round(first) - 2)
    box = clip((start, rows[0], round(last + scale.step), rows[1]), pixels)
    if not area(box):
        return None
    page = background_at(pixels, scale.ticks[0].box)
    background = plot_background(pixels, (box[0], box[1], round(last), box[3]), page)
    return Plot(box, True, scale, tuple(labels), size, background, page)


def _evenly_spaced_from(labels: list[AxisLabel], start: int, direction: int, size: float) -> list[AxisLabel]:
    """Those that follow each other evenly from the axis on."""
    labels = labels[::direction]
    places = [direction * (label.place - start) for label in labels]
    count = min(2, len(labels))
    while count < len(labels):
        steps = (places[count] - places[count - 1]) / max(1.0, typical_gap(places[: count + 1]))
        first = (places[1] - places[0]) / max(1.0, typical_gap(places[: count + 1]))
        # One label may have been lost.
        if max(min(abs(gap - 1), abs(gap - 2)) for gap in (steps, first)) > 0.15:
            break
        count += 1
    return labels[:count][::direction] if count > 1 and places[0] < 1.3 * typical_gap(places[:count]) + 2 * size else []


def plot_background(pixels: Pixels, box: Box, page: Colour) -> Colour:
    """The plot's own background, which bars may cover for the most part."""
    samples = crop(pixels, box)[::5, ::5].reshape(-1, 3)
    if not len(samples):
        return page
    distances = channel_distance(samples[None], page)[0]
    if np.mean(distances <= 2) > 0.2:  # Then a pale colour is the fill of an area.
        return page
    exact = np.sort(samples[distances <= TINT], axis=0)
    if len(exact) > 0.1 * len(samples):
        return as_colour(exact[len(exact) // 2])
    return next((colour for colour, _ in common_colours(samples, 1) if levels_apart(colour, page) < 2 * TINT), page)
