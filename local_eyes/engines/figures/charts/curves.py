"""A line, or the upper edge of an area, as a height for each column of the plot."""

from dataclasses import dataclass

import cv2
import numpy as np

from local_eyes.engines.figures.charts.layers import Layer
from local_eyes.engines.figures.charts.plots import Plot
from local_eyes.engines.figures.charts.scales import Floats
from local_eyes.engines.imaging.geometry import centre, shift
from local_eyes.engines.imaging.masks import components, morphed
from local_eyes.engines.imaging.pixels import Mask

# Hundredths of a pixel that a line must cover, and that the palest fill covers.
LINE_COVERAGE, FILL_COVERAGE = 42, 9
# Of the columns between a line's ends. A dashed line has more, and scattered points have fewer.
FEWEST_COLUMNS = 0.45
# A dense line is thinned to this many points.
MOST_POINTS = 60


@dataclass(frozen=True, eq=False)
class Curve:
    """In picture pixels, for the columns where it was seen."""

    layer: Layer
    xs: Floats
    ys: Floats
    tops: Floats
    bottoms: Floats
    stroke: float  # its width
    filled: bool

    @property
    def is_level(self) -> bool:
        return bool(np.quantile(self.ys, 0.9) - np.quantile(self.ys, 0.1) < 2)

    def jumps(self, size: float) -> int:
        """How often it steps at once by two text heights, or breaks off for as long."""
        return int(np.count_nonzero((np.abs(np.diff(self.ys)) > 2 * size) | (np.diff(self.xs) > 2 * size)))

    def missing_share(self, size: float) -> float:
        """Of its length: what lies in gaps longer than those between dashes."""
        gaps = np.diff(self.xs)
        return float(gaps[gaps > 3 * size].sum() / np.ptp(self.xs))

    def runs_along(self, other: "Curve") -> bool:
        """Compression and blending give one line a fringe of another hue."""
        return bool(np.mean(np.abs(self.ys - np.interp(self.xs, other.xs, other.ys)) < 3 + 2 * other.stroke) > 0.6)

    def height_at(self, x: float, pitch: float) -> float | None:
        """A corner is rounded, and may lie under a marker or another line, so both sides are followed into it."""
        slack = 2 + self.stroke
        if not self.xs[0] - 0.3 * pitch <= x <= self.xs[-1] + 0.3 * pitch:
            return None
        nearest = int(np.abs(self.xs - x).argmin())
        seen = float(self.ys[nearest]) if abs(self.xs[nearest] - x) <= 1 else None
        sides = [side for direction in (-1, 1) if (side := self._side(x, direction, pitch))]
        if len(sides) == 2:
            (left_slope, left), (right_slope, right) = sides
            if abs(left_slope - right_slope) > 0.5 and abs(meet := (right - left) / (left_slope - right_slope)) < 2.5:
                return left + left_slope * meet
            if abs(left - right) <= slack:
                return (left + right) / 2
        if seen is not None:
            within = self.tops[nearest] - slack, self.bottoms[nearest] + slack
            return next((level for _, level in sides if len(sides) == 1 and within[0] <= level <= within[1]), seen)
        if abs(self.xs[nearest] - x) > 4 * slack:
            return None
        if len(sides) == 1:
            return sides[0][1]
        close = np.abs(self.xs - x).argsort()[: round(4 * slack)]
        return _line_through(self.xs[close] - x, self.ys[close])[1] if abs(self.xs[nearest] - x) <= 2 * slack else None

    def _side(self, x: float, direction: int, pitch: float) -> tuple[float, float] | None:
        """The slope of a straight stretch that leads to x, and its height there."""
        distances = direction * (self.xs - x)
        for near, far in ((0.12, 0.88), (0.1, 0.45)):
            chosen = (distances > max(near * pitch, self.stroke)) & (distances < far * pitch)
            if chosen.sum() < 5:
                continue
            run, rise = self.xs[chosen] - x, self.ys[chosen]
            slope, level = _line_through(run, rise)
            for _ in range(2):  # Crossings and the ends of dashes stray.
                errors = np.abs(rise - slope * run - level)
                close = errors <= np.quantile(errors, 0.7)
                slope, level = _line_through(run[close], rise[close])
            errors = np.abs(rise - slope * run - level)
            if np.quantile(errors, 0.7) < 0.45 + 0.15 * abs(slope):
                return slope, level
        return None

    def _markers(self) -> list[tuple[float, float]]:
        """The centres of the dots on it, if it runs straight from one to the next."""
        side = round(1.5 * self.stroke + 1.5) | 1
        solid = morphed(self.layer.coverage >= LINE_COVERAGE, cv2.MORPH_CLOSE, side, side)
        cores = components(morphed(solid, cv2.MORPH_ERODE, side, side))[1]
        dots = sorted(centre(shift(box, *self.layer.origin)) for box in cores)
        if self.filled or not 2 < len(dots) <= MOST_POINTS:
            return []
        xs, ys = np.array(dots).T
        return dots if np.quantile(np.abs(np.interp(self.xs, xs, ys) - self.ys), 0.85) < 1 + self.stroke else []

    def thinned(self) -> list[tuple[float, float]]:
        """Its corners, with as many of the smaller ones as fit, and always its highest and lowest point."""
        if len(marked := self._markers()) > 2:
            return marked
        ys = self.ys.copy()
        if not self.filled:
            window = np.ones((1, 2 * round(self.stroke) + 3), np.uint8)
            peaks = self.tops == cv2.erode(self.tops[None], window)[0]
            troughs = self.bottoms == cv2.dilate(self.bottoms[None], window)[0]
            ys = np.where(peaks & ~troughs, np.minimum(ys, self.tops + self.stroke / 2), ys)
            ys = np.where(troughs & ~peaks, np.maximum(ys, self.bottoms - self.stroke / 2), ys)
        cap = self.stroke / 3
        points = np.column_stack([np.clip(self.xs, self.xs[0] + cap, self.xs[-1] - cap), ys]).astype(np.float32)
        tolerance = 1.5
        while len(kept := cv2.approxPolyDP(points, tolerance, False)[:, 0]) > MOST_POINTS - 2:
            tolerance *= 1.25
        chosen = dict(kept.tolist())
        for x, y in points[[ys.argmin(), ys.argmax()]].tolist():
            if all(abs(x - other) > 3 or abs(y - level) > 1 for other, level in chosen.items()):
                chosen[x] = y
        return sorted(chosen.items())


def _line_through(xs: Floats, ys: Floats) -> tuple[float, float]:
    spread = xs - xs.mean()
    slope = float(spread @ ys / max(1e-9, spread @ spread))
    return slope, float(ys.mean() - slope * xs.mean())


def trace(layer: Layer, plot: Plot) -> Curve | None:
    """None for scattered points, and for several lines of one colour."""
    pale = layer.coverage >= FILL_COVERAGE
    tall = np.ones((round(0.9 * plot.size) | 1, 3), np.uint8)
    body = cv2.morphologyEx(pale.view(np.uint8), cv2.MORPH_OPEN, tall)
    spanned = np.count_nonzero(pale.any(0))
    wide = cv2.erode(body, np.ones((1, round(1.5 * plot.size)), np.uint8))
    filled = np.count_nonzero(wide.any(0)) > 0.3 * spanned > 0
    strong = layer.coverage >= LINE_COVERAGE
    stroke = 0.0
    if filled:
        fill = float(np.median(layer.coverage[wide > 0]))
        outline = layer.coverage >= fill + 18
        # An outline is exact, and stays in sight where areas overlap.
        if np.count_nonzero(outline.any(0)) > 0.8 * spanned and (found := _columns(outline, plot, 0.3)):
            xs, tops, bottoms = found
            if np.median(bottoms - tops) < plot.size:
                return Curve(layer, xs, (tops + bottoms) / 2, tops, bottoms, _width(xs, tops, bottoms), True)
        strong = morphed((layer.coverage >= 0.6 * fill), cv2.MORPH_OPEN, 3, 1) > 0
    found = _columns(strong, plot, 0.4 if filled else 0.9)
    if not found:
        return None
    xs, tops, bottoms = found
    if filled:
        return Curve(layer, xs, tops, tops, bottoms, stroke, True)
    return Curve(layer, xs, (tops + bottoms) / 2, tops, bottoms, _width(xs, tops, bottoms), False)


def _width(xs: Floats, tops: Floats, bottoms: Floats) -> float:
    slopes = np.gradient(np.convolve((tops + bottoms) / 2, np.ones(5) / 5, "same"), xs)
    return max(1.0, float(np.median((bottoms - tops) / np.hypot(1, slopes))))


def _columns(mask: Mask, plot: Plot, gap: float) -> tuple[Floats, Floats, Floats] | None:
    """The x, top and bottom of one run in each column. Runs `gap` text heights apart are joined."""
    numbers, _, areas = components(mask)
    solid = np.array([False, *(area >= 0.4 * plot.size for area in areas)])[numbers]
    joined = morphed(solid, cv2.MORPH_CLOSE, round(gap * plot.size) | 1, 1)
    columns, rows = np.nonzero(np.diff(cv2.transpose(joined) > 0, axis=1, prepend=False, append=False))
    columns, tops, bottoms = columns[::2], rows[::2].astype(float), rows[1::2].astype(float)
    counts = np.bincount(columns, minlength=1)
    single = counts[columns] == 1
    seen = np.count_nonzero(counts)
    if seen < 3 * plot.size or seen < FEWEST_COLUMNS * np.ptp(columns) or single.sum() < 0.55 * seen:
        return None
    # Where a column has several runs, the one that continues the others.
    expected = np.interp(columns, columns[single], (tops + bottoms)[single] / 2)
    order = np.lexsort((np.maximum(tops - expected, expected - bottoms), columns))
    chosen = order[np.unique(columns[order], return_index=True)[1]]
    return columns[chosen].astype(float) + plot.box[0] + 0.5, tops[chosen] + plot.box[1], bottoms[chosen] + plot.box[1]
