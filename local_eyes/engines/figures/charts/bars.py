"""Bars: rectangles of one colour and of a common thickness."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from local_eyes.engines.figures.charts.plots import Plot
from local_eyes.engines.figures.colours import SAME_COLOUR, channel_distance, colour_gradient, common_colours
from local_eyes.engines.imaging.colours import Colour, levels_apart
from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, shift, width
from local_eyes.engines.imaging.masks import components, morphed, true_runs
from local_eyes.engines.imaging.pixels import Mask, Pixels, crop
from local_eyes.engines.page.lines import Line

# Start and end along the categories, and low and high along the values.
_Extent = tuple[int, int, float, float]

# Pixels. Anything thinner is a line.
THINNEST = 3
# Levels. In a picture that was not compressed, colours further apart than this are different.
EXACT_COLOUR = 6


@dataclass(frozen=True)
class Bar:
    """`start` and `end` lie along the categories, and `low` and `high` along the values: all in picture pixels."""

    colour: Colour
    start: float
    end: float
    low: float
    high: float

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    @property
    def thickness(self) -> float:
        return self.end - self.start

    def box(self, horizontal: bool) -> Box:
        start, end, low, high = (round(edge) for edge in (self.start, self.end, self.low, self.high))
        return (low, start, high, end) if horizontal else (start, low, end, high)


def without_text(pixels: Pixels, box: Box, lines: Sequence[Line]) -> Pixels:
    """The plot with its printed values erased. A median keeps the edges that run under them."""
    plot = crop(pixels, box).copy()
    for line in lines:
        place = intersection(shift(grow(line.box, 2), -box[0], -box[1]), (0, 0, width(box), height(box)))
        if area(place):
            side = min(width(line.box), height(line.box), 40) | 1
            around = grow(place, side)
            inner = shift(place, -max(0, around[0]), -max(0, around[1]))
            crop(plot, place)[:] = crop(np.asarray(cv2.medianBlur(crop(plot, around), side + 2), np.uint8), inner)
    return plot


def find_bars(clean: Pixels, plot: Plot, legends: Sequence[Box]) -> list[Bar]:
    """The rectangles of the usual thickness. `clean` holds the plot's pixels; a legend may hide a bar's end."""
    covered = np.zeros(clean.shape[:2], bool)
    # What runs out of the plot has no known end.
    covered[np.s_[:, -1] if plot.horizontal else np.s_[0]] = True
    for legend in legends:
        crop(covered, shift(legend, -plot.box[0], -plot.box[1]))[:] = True
    along, up = plot.box[:2]
    if plot.horizontal:
        clean, covered, along, up = np.asarray(cv2.transpose(clean), np.uint8), covered.T, up, along
    rough = colour_gradient(clean)[::2, ::2]
    flat = (rough <= SAME_COLOUR) & ~covered[::2, ::2]
    # Pale colours are close to each other, and can be told apart where nothing was compressed.
    alike = EXACT_COLOUR if np.count_nonzero(rough[flat]) < 0.03 * np.count_nonzero(flat) else SAME_COLOUR
    colours = [colour for colour, _ in common_colours(clean[::2, ::2][flat], plot.size**2 / 12, alike=alike)]
    rule = max(2, round(plot.size / 5))
    bars = []
    for colour in colours:
        nearest = min(
            levels_apart(colour, other)
            for other in (*colours, plot.background)
            if other != colour or other == plot.background
        )
        if min(levels_apart(colour, plot.background), levels_apart(colour, plot.page_background)) <= max(alike, 8):
            continue
        mask = (channel_distance(clean, colour) <= max(alike / 2, min(0.45 * nearest, 40))).view(np.uint8)
        mask = morphed(mask, cv2.MORPH_OPEN, 1, THINNEST)
        mask = morphed(mask, cv2.MORPH_CLOSE, rule + 1 | 1, 1)
        mask = _with_text_holes_closed(mask, covered, plot.size)
        mask = morphed(mask, cv2.MORPH_OPEN, THINNEST, THINNEST)
        numbers, boxes, _ = components(np.asarray(mask, np.uint8))
        pieces = [
            Bar(colour, box[0] + start + along, box[0] + end + along, low + up, high + up)
            for number, box in enumerate(boxes, 1)
            for start, end, low, high in _level_runs(crop(numbers, box) == number, box, covered, plot.size)
        ]
        bars += _rejoined(pieces, rule)
    return _of_usual_thickness([bar for bar in bars if bar.thickness < 0.6 * clean.shape[1]])


def _with_text_holes_closed(mask: Pixels, covered: Mask, size: float) -> Pixels:
    """Text on a bar that was not read, and so not erased."""
    closed = morphed(mask & ~covered, cv2.MORPH_CLOSE, round(1.1 * size) | 1, 1)
    return np.asarray(cv2.max(mask, closed), np.uint8)


def _level_runs(mask: Mask, box: Box, covered: Mask, size: float) -> Iterator[_Extent]:
    """The stretches of a shape over which both its ends are level. Bars that touch are one shape."""
    lows, highs = mask.argmax(0) + box[1], box[3] - mask[::-1].argmax(0)
    columns = np.arange(box[0], box[2])
    hidden = covered[lows, columns] | covered[highs - 1, columns]
    jumps = np.flatnonzero((np.abs(np.diff(lows)) > 2) | (np.abs(np.diff(highs)) > 2)) + 1
    pieces = []
    for start, end in pairwise([0, *jumps.tolist(), len(lows)]):
        rim = (end - start) // 4  # Corners may be rounded.
        seen = [start + a + n for a, b in true_runs(~hidden[start:end]) for n in range(b - a)]
        inner = [n for n in seen if start + rim <= n < end - rim] or seen
        if end - start < THINNEST or len(seen) < THINNEST:
            continue
        low, high = (float(np.bincount(ends[inner]).argmax()) for ends in (lows, highs))
        level = np.mean((np.abs(lows[inner] - low) <= 1) & (np.abs(highs[inner] - high) <= 1)) > 0.8
        level |= np.mean((lows[seen] == np.median(lows[seen])) & (highs[seen] == high)) > 0.6
        if level and mask[:, start:end].sum() > 0.8 * (end - start) * (high - low):
            pieces.append((start, end, low, high))
    pieces = _without_notches(pieces, size)
    # What is printed on a bar or beside it frays its end, but a bar that stands alone is still a rectangle.
    low, high = (float(np.bincount(ends).argmax()) for ends in (lows, highs))
    near = (np.abs(lows - low) < 1.5 * size) & (np.abs(highs - high) < 1.5 * size)
    if (
        len(pieces) != 1
        and near.mean() > 0.9
        and np.mean((np.abs(lows - low) <= 1) & (np.abs(highs - high) <= 1)) > 0.5
        and not hidden.any()
    ):
        pieces = [(0, len(lows), low, high)]
    if sum(end - start for start, end, _, _ in pieces) > 0.6 * np.count_nonzero(~hidden):
        yield from pieces


def _without_notches(pieces: list[_Extent], size: float) -> list[_Extent]:
    """A printed value at the end of a bar leaves a notch in it, or a bump."""
    whole: list[_Extent] = []
    for start, end, low, high in pieces:
        for index, (first, stop, *ends) in enumerate(whole):
            between = [piece for piece in whole[index + 1 :] if abs(piece[2] - low) + abs(piece[3] - high) > 4 * size]
            small = start - stop < max(1.6 * size, 0.7 * min(stop - first, end - start)) and not between
            if small and abs(ends[0] - low) + abs(ends[1] - high) <= 1 and (start - stop < size or len(pieces) < 6):
                whole[index:] = [(first, end, low, high)]
                break
        else:
            whole.append((start, end, low, high))
    return whole


def _rejoined(pieces: list[Bar], rule: int) -> list[Bar]:
    """A grid line may run down the middle of a bar."""
    joined: list[Bar] = []
    for bar in sorted(pieces, key=lambda bar: bar.start):
        for index, left in enumerate(joined):
            if 0 <= bar.start - left.end <= rule + 1 and abs(bar.low - left.low) + abs(bar.high - left.high) <= 1:
                joined[index] = replace(left, end=bar.end)
                break
        else:
            joined.append(bar)
    return joined


def _of_usual_thickness(bars: list[Bar]) -> list[Bar]:
    if not bars:
        return []
    weights = [(bar.high - bar.low) * bar.thickness for bar in bars]
    usual = float(np.quantile([bar.thickness for bar in bars], 0.5, weights=weights, method="inverted_cdf"))
    kept = []
    for bar in bars:
        count = max(1, round(bar.thickness / usual))  # Neighbours of one height have no step between them.
        each = bar.thickness / count
        if abs(each - usual) <= 2 + 0.25 * usual:
            kept += [replace(bar, start=bar.start + n * each, end=bar.start + (n + 1) * each) for n in range(count)]
    return kept
