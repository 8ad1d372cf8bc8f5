"""From a scale to the plot that it measures: its extent, its categories and the exact places of its ticks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from local_eyes.engines.figures.charts.labels import (
    Label,
    column_labels,
    is_text,
    pitch_of,
    row_labels,
    with_overlooked,
)
from local_eyes.engines.figures.charts.numbers import parse_number
from local_eyes.engines.figures.charts.scales import Floats, Scale
from local_eyes.engines.figures.ink import as_colour, common_colours, components, difference, paper_behind, runs
from local_eyes.engines.imaging.colours import Colour, levels_apart
from local_eyes.engines.imaging.geometry import (
    Box,
    area,
    centre,
    grow,
    height,
    intersection,
    share_inside,
    union,
    width,
)
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr.ink import grey
from local_eyes.engines.page.lines import Line

# Levels. The faintest grid line stands out by more.
FAINTEST_RULE = 6
# Levels. A tinted plot area is this near the page's colour, and a bar is not.
TINT = 45
# In text heights. Anything smaller is a sparkline or an icon.
SMALLEST_PLOT = 4
_MULTIPLIER = re.compile(r"(?:[1l]e(?P<power>[-−]?\d+)|[×x] ?(?P<ten>10\S+?))?(?P<offset>[+−-]\d[\d.]*(?:e\d+)?)?")


@dataclass(frozen=True)
class Plot:
    box: Box
    across: bool  # the values run from left to right
    scale: Scale | None
    labels: tuple[Label, ...]
    size: float  # the height of its small text
    paper: Colour
    page: Colour  # around the plot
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
        found = _beside(pixels, texts, scale, others, 1) or _beside(pixels, texts, scale, others, -1)
    else:
        found = _above(pixels, texts, scale)
    if not found or min(width(found.box), height(found.box)) < SMALLEST_PLOT * found.size:
        return None
    scale = _as_powers(pixels, snapped(pixels, scale, found.box))
    for line in lines:
        factor = _multiplier(line, scale, found)
        if factor and not scale.logarithmic:
            return replace(found, scale=scale.times(*factor), multiplier=line)
    return replace(found, scale=scale)


def _beside(pixels: Pixels, lines: list[Line], scale: Scale, others: list[Scale], way: int) -> Plot | None:
    """The plot to the right of a vertical scale, or with `way` -1 to its left."""
    size, (first, *_, last) = scale.text_height, scale.places
    start = int(np.median([tick.box[1 + way] for tick in scale.ticks])) + 2 * way
    level = [o for o in others if min(o.places[-1], last) - max(o.places[0], first) > 0.5 * (last - first)]
    ahead = sorted((o for o in level if way * (centre(o.box)[0] - start) > 4 * size), key=lambda o: way * o.box[0])
    limit = ahead[0].box[1 - way] if ahead else pixels.shape[1] * (way > 0)
    page = paper_behind(pixels, scale.ticks[0].box)
    ruled = _ruled_length(
        pixels, (min(start, limit), round(first) - 2, max(start, limit), round(last) + 3), page, size, way
    )
    near = [line for line in lines if -size < way * (centre(line.box)[0] - start) < abs(limit - start) + size]
    near = [line for line in near if not ahead or line not in ahead[0].ticks]
    if ruled:
        edges = sorted((start, start + way * (ruled + round(2 * size))))
        band = edges[0], round(last), edges[1], round(last + scale.step + 8 * size)
        near = [
            line for line in with_overlooked(pixels, [*near, *scale.ticks], band, page, size) if line not in scale.ticks
        ]
    row = _label_row(near, scale, start, ruled, way)
    if not row:
        return None
    reach = ruled or max(way * (centre(line.box)[0] - start) for line in row)
    labels = row_labels(pixels, row, near, size, start + way * reach / 2)
    if len(labels) < 2:
        return None
    furthest = max(way * (label.place - start) for label in labels)
    if ruled < furthest - size:
        ruled = round(furthest + 0.6 * pitch_of([label.place for label in labels]))
    end = start + way * min(ruled + round(0.5 * size), abs(limit - start))
    bottom = max(min(line.box[1] for line in row) - 1, round(last) + 2)
    if bottom < last + 3 and any(label.box[1] < last - size for label in labels):
        bottom = round(last + size)
    box = intersection(
        (min(start, end), round(first - max(scale.step, 3 * size)), max(start, end), bottom),
        (0, 0, pixels.shape[1], len(pixels)),
    )
    if not area(box):
        return None
    adjoins = ahead and abs(limit - start) - furthest < 1.2 * pitch_of([label.place for label in labels]) + 3 * size
    second = ahead[0] if adjoins and _faces_back(ahead[0], lines, labels[0].box, way) else None
    paper = plot_paper(pixels, (box[0], max(0, round(first)), box[2], round(last)), page)
    return Plot(box, False, scale, tuple(labels), size, paper, page, second)


def _faces_back(scale: Scale, lines: list[Line], label: Box, way: int) -> bool:
    """Whether a scale has no plot of its own further on, with its own row of labels."""
    size, edge = scale.text_height, scale.box[1 + way]
    row = [line for line in lines if abs(line.box[1] - label[1]) < 2 * size and line not in scale.ticks]
    return (
        not any(0 < way * (centre(line.box)[0] - edge) < 20 * size for line in row)
        if way > 0
        else sum(centre(line.box)[0] < edge - 2 * size for line in row) < 2
    )


def _ruled_length(pixels: Pixels, box: Box, page: Colour, size: float, way: int) -> int:
    """How far grid lines, an axis or a tinted area reach from one side of the box. 0 when there are none."""
    if not area(intersection(box, (0, 0, pixels.shape[1], len(pixels)))):
        return 0
    inked = (difference(crop(pixels, box), page).max(0) > FAINTEST_RULE)[::way]
    gaps = [start for start, end in runs(~inked) if end - start > 0.6 * size and start > 2.5 * size]
    length = gaps[0] if gaps else len(inked)
    return length if length > SMALLEST_PLOT * size and inked[:length].mean() > 0.6 else 0


def _label_row(lines: list[Line], scale: Scale, start: int, ruled: int, way: int) -> list[Line]:
    """The row under the plot; or under the zero line, where spreadsheets put it."""
    size, last = scale.text_height, scale.places[-1]
    under = [line for line in lines if last - 0.2 * size < line.box[1] < last + scale.step + 3 * size]
    rows = [_run_of(row, start, ruled, way, size) for row in rows_of(under, size)]
    rows = [row for row in rows if len(row) > 1 or (row and len(row[0].text.split()) > 2)]
    if not rows and scale.zero and scale.zero < last - size:
        under = [line for line in lines if 0 < line.box[1] - scale.zero < 2 * size]
        rows = [_run_of(row, start, ruled, way, size) for row in rows_of(under, size)]
    if not rows:  # The lowest ticks may have gone unread.
        under = [line for line in lines if last < line.box[1] < last + 2.2 * scale.step + 3 * size]
        rows = [run for row in rows_of(under, size) if len(run := _run_of(row, start, ruled, way, size)) > 2]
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


def _run_of(row: list[Line], start: int, ruled: int, way: int, size: float) -> list[Line]:
    """The part of a row that belongs to this plot and not to its neighbour."""
    row = sorted(row, key=lambda line: way * centre(line.box)[0])
    places = [way * (centre(line.box)[0] - start) for line in row]
    within = sum(place < ruled + size for place in places)
    if within > 1:
        pitch = pitch_of(places[:within])
        while within < len(row) and abs(places[within] - places[within - 1] - pitch) < 0.05 * pitch + 2:
            within += 1
        return row[:within]
    count = min(2, len(row))
    while count < len(row) and places[count] - places[count - 1] < 2.2 * pitch_of(places[:count]):
        count += 1
    return row[:count] if count < 2 or places[0] < 1.5 * pitch_of(places[:count]) + 3 * size else []


def _above(pixels: Pixels, lines: list[Line], scale: Scale) -> Plot | None:
    """The plot of horizontal bars above their scale, or below it."""
    size, (first, *_, last) = scale.text_height, scale.places
    _, top, _, bottom = scale.box
    left = [line for line in lines if first - scale.step - 12 * size < line.box[2] < first + 0.3 * size]
    left = [line for line in left if height(line.box) < 2.2 * size]
    options = []
    for way, start in ((-1, top), (1, bottom)):
        side = [line for line in left if way * (centre(line.box)[1] - start) > 0.3 * size]
        for edge in (2, 0):
            for anchor in {line.box[edge] // 3 * 3 for line in side}:
                column = [line for line in side if abs(line.box[edge] - anchor - 1) < size]
                labels = _stack_of(column_labels(column, size), start, way, size)
                if len(labels) > 1 and max(label.box[2] for label in labels) > first - scale.step - 3 * size:
                    options.append((len(labels), edge, -way, max(label.box[2] for label in labels), labels))
    if not options:
        return None
    _, _, upwards, right, labels = max(options, key=lambda option: option[:4])
    reach = 0.65 * pitch_of([label.place for label in labels])
    rows = (round(labels[0].place - reach), top - 1) if upwards > 0 else (bottom + 1, round(labels[-1].place + reach))
    start = min(right + 2, round(first) - 2)
    box = intersection((start, rows[0], round(last + scale.step), rows[1]), (0, 0, pixels.shape[1], len(pixels)))
    if not area(box):
        return None
    page = paper_behind(pixels, scale.ticks[0].box)
    paper = plot_paper(pixels, (box[0], box[1], round(last), box[3]), page)
    return Plot(box, True, scale, tuple(labels), size, paper, page)


def _stack_of(labels: list[Label], start: int, way: int, size: float) -> list[Label]:
    """Those that follow each other evenly from the axis on."""
    labels = labels[::way]
    places = [way * (label.place - start) for label in labels]
    count = min(2, len(labels))
    while count < len(labels):
        steps = (places[count] - places[count - 1]) / max(1.0, pitch_of(places[: count + 1]))
        first = (places[1] - places[0]) / max(1.0, pitch_of(places[: count + 1]))
        # One label may have been lost.
        if max(min(abs(gap - 1), abs(gap - 2)) for gap in (steps, first)) > 0.15:
            break
        count += 1
    return labels[:count][::way] if count > 1 and places[0] < 1.3 * pitch_of(places[:count]) + 2 * size else []


def plot_paper(pixels: Pixels, box: Box, page: Colour) -> Colour:
    """The plot's own background, which bars may cover for the most part."""
    samples = crop(pixels, box)[::5, ::5].reshape(-1, 3)
    if not len(samples):
        return page
    distances = difference(samples[None], page)[0]
    if np.mean(distances <= 2) > 0.2:  # Then a pale colour is the fill of an area.
        return page
    exact = np.sort(samples[distances <= TINT], axis=0)
    if len(exact) > 0.1 * len(samples):
        return as_colour(exact[len(exact) // 2])
    return next((colour for colour, _ in common_colours(samples, 1) if levels_apart(colour, page) < 2 * TINT), page)


def snapped(pixels: Pixels, scale: Scale, box: Box) -> Scale:
    """The scale, moved from its labels' centres to the grid lines or tick marks that they belong to."""
    places = rule_places(pixels, np.array(scale.places), box, scale.box, scale.vertical, scale.text_height)
    return scale if places is None else scale.moved_to(places)


def rule_places(pixels: Pixels, places: Floats, box: Box, labels: Box, vertical: bool, size: float) -> Floats | None:
    """The thin lines near these places, if most have one: across the plot, or short ones next to the labels."""
    reach, margin = round(size), round(size) + 4
    along = int(vertical)
    low, high = max(0, int(places[0]) - margin), int(places[-1]) + margin
    shade = grey(pixels[low:high, box[0] : box[2]] if vertical else pixels[box[1] : box[3], low:high]).astype(np.int16)
    shade = shade if vertical else shade.T
    if centre(labels)[1 - along] > centre(box)[1 - along]:
        shade = shade[:, ::-1]
    side = max(2, round(size / 7))
    padded = np.pad(shade, ((side, side), (0, 0)), "edge")
    above, below = shade - padded[: -2 * side], shade - padded[2 * side :]
    ridge = np.minimum(np.minimum(np.abs(above), np.abs(below)) * (np.sign(above) == np.sign(below)), 60)
    for profile in (
        np.quantile(ridge[:, ::3], 0.7, axis=1),
        np.sort(ridge[:, : round(1.2 * size)], axis=1)[:, -3:].min(1),
    ):
        shifts = np.arange(-reach, reach + 1)
        rows = np.clip((places - low).astype(int)[:, None] + shifts, 1, len(profile) - 2)
        near = np.maximum(profile[rows], np.maximum(profile[rows - 1], profile[rows + 1]))
        agreed = np.flatnonzero((near >= FAINTEST_RULE / 2).mean(0) > 0.6)
        if not len(agreed):
            continue
        middle = rows[:, agreed[np.abs(shifts[agreed]).argmin()]]
        window = np.clip(middle[:, None] + np.arange(-side - 1, side + 2), 0, len(profile) - 1)
        weights = profile[window].astype(float)
        seen = weights.max(1) >= FAINTEST_RULE / 2
        found = (weights * window).sum(1)[seen] / weights.sum(1)[seen] + low + 0.5
        if len(found) > 1:
            fitted = np.polyval(np.polyfit(places[seen], found, 1), places)
            if np.abs(fitted[seen] - found).max() < 1.5:
                return np.asarray(fitted, float)
    return None


def _as_powers(pixels: Pixels, scale: Scale) -> Scale:
    """Powers of ten whose exponents were read as level digits make a fine linear scale: 101, 102, 103."""
    if scale.logarithmic or not all(re.fullmatch(r"10\d", tick.text) for tick in scale.ticks):
        return scale
    box = scale.ticks[0].box
    ink = difference(crop(pixels, box), paper_behind(pixels, box))
    glyphs = sorted(components(ink > ink.max() / 2)[1])
    if not glyphs or glyphs[-1][3] > glyphs[0][3] - 0.2 * height(box):
        return scale
    return replace(scale, intercept=scale.intercept - 100, logarithmic=True)


def _multiplier(line: Line, scale: Scale, plot: Plot) -> tuple[float, float] | None:
    """The factor and offset of a `1e6` or `×10⁶` at the end of the axis."""
    left, top, right, bottom = scale.box
    if scale.vertical:
        zone = left, round(top - scale.step - 2 * plot.size), round(right + 8 * plot.size), top
    else:
        zone = round(right - 4 * plot.size), top, round(right + scale.step), round(bottom + 3 * plot.size)
    if line in scale.ticks or share_inside(line.box, grow(zone, round(plot.size))) < 0.8:
        return None
    found = _MULTIPLIER.fullmatch(line.text.strip())
    if not found or not (found["power"] or found["ten"] or (found["offset"] or "").startswith("+")):
        return None
    factor = parse_number(found["ten"] or f"1e{found['power'] or 0}")
    offset = parse_number(found["offset"] or "0")
    return (factor.value, offset.value) if factor and offset else None
