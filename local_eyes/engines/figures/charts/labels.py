"""The labels along a category axis, and the place that each one names."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from unicodedata import normalize

import numpy as np

from local_eyes.engines.figures.charts.numbers import is_number
from local_eyes.engines.figures.charts.rereading import LABEL_CONTRAST, vertical_text
from local_eyes.engines.figures.colours import background_at, channel_distance
from local_eyes.engines.imaging.geometry import (
    Box,
    centre,
    height,
    share_inside,
    union,
    width,
)
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.page.lines import Line

# Of the distance between labels: how far one may be from its even place.
EVEN = 0.12
# Labels that touch have no space between them, but a capital.
_WORD = re.compile(r"\S+?(?:(?<=[a-z]{2})(?=[A-Z][a-z]{2})|(?!\S))")


@dataclass(frozen=True)
class AxisLabel:
    text: str
    place: float
    box: Box


def typical_gap(places: Sequence[float]) -> float:
    """The usual distance between neighbours, when some may be missing."""
    gaps = sorted(after - before for before, after in pairwise(places))
    return gaps[(len(gaps) - 1) // 2] if gaps else math.inf


def _unevenness(places: Sequence[float]) -> float:
    gaps = np.diff(places) / max(1.0, typical_gap(places))
    return float(np.abs(gaps - np.maximum(1, gaps.round())).max()) if len(gaps) else 0.0


def row_labels(pixels: Pixels, row: list[Line], others: Sequence[Line], size: float, middle: float) -> list[AxisLabel]:
    """From a row of lines under a plot whose centre is at `middle`. They may be turned, wrapped or run together."""
    row = sorted(row, key=lambda line: centre(line.box)[0])
    turned = [
        line
        for line in row
        if height(line.box) > 1.7 * size or height(line.box) > max(1.3 * size, 1.4 * width(line.box))
    ]
    if 2 * len(turned) > len(row):
        return _turned_labels(pixels, row, others, size, middle)
    row = [_without_tick(pixels, line, size) for line in _parted(row)]
    reach = 0.25 * min(typical_gap([centre(line.box)[0] for line in row]), 8 * size)
    labels = [AxisLabel(line.text, centre(line.box)[0], line.box) for line in row]
    for _ in range(2):
        below = {
            index: line
            for index, label in enumerate(labels)
            for line in others
            if -2 <= line.box[1] - label.box[3] < 0.75 * size and abs(centre(line.box)[0] - label.place) < reach
        }
        # One line under the middle is the axis's title.
        if len(below) == 1 and abs(centre(next(iter(below.values())).box)[0] - middle) < 3 * size:
            break
        for index, line in below.items():
            label = labels[index]
            labels[index] = AxisLabel(f"{label.text} {line.text}", label.place, union([label.box, line.box]))
    return snapped_to_even_spacing(labels)


def _parted(row: list[Line]) -> list[Line]:
    """Crowded labels are read as one line."""
    places = [centre(line.box)[0] for line in row]
    words = [line.part(*word.span()) for line in row for word in _WORD.finditer(line.text)]
    if len(words) == len(row):
        return row
    even = (
        len(row) > 2 and _unevenness(places) < EVEN and max(width(line.box) for line in row) < 1.1 * typical_gap(places)
    )
    if even:
        return row
    for count in (1, 2, 3):  # words to a label
        groups = [Line.joined(words[start : start + count]) for start in range(0, len(words), count)]
        centres = [centre(group.box)[0] for group in groups]
        alike = count > 1 or len({is_number(word.text) for word in words}) == 1
        if (
            len(groups) > 2
            and alike
            and not len(words) % count
            and np.ptp(np.diff(centres)) < 2 * EVEN * typical_gap(centres)
        ):
            return groups
    if all(is_number(word.text) for word in words):
        return words
    pitch, parted = min(np.diff(places), default=math.inf), []
    for line in row:
        count = math.ceil(width(line.box) / max(1, pitch) - 0.1)
        slots: dict[int, list[Line]] = {}
        for word in (word for word in words if share_inside(word.box, line.box) > 0.8):
            slot = math.floor((centre(word.box)[0] - centre(line.box)[0]) / pitch + count / 2)
            slots.setdefault(slot, []).append(word)
        parted += list(map(Line.joined, slots.values())) if count > 1 else [line]
    return parted


def _without_tick(pixels: Pixels, line: Line, size: float) -> Line:
    """A tick mark that ends just above a letter is read as its accent."""
    if line.text.isascii() or len(line.char_x) != len(line.text):
        return line
    x, top = round(centre(line.box)[0]), line.box[1]
    above = crop(pixels, (x - 3, top - 2, x + 4, top))
    if not above.size or channel_distance(above, background_at(pixels, line.box)).max() < LABEL_CONTRAST / 2:
        return line
    letters = [
        normalize("NFD", c)[0] if abs(at - x) < 0.6 * size and c < "ɐ" else c
        for c, at in zip(line.text, line.char_x, strict=True)
    ]
    return replace(line, text="".join(letters))


def _turned_labels(
    pixels: Pixels, row: list[Line], others: Sequence[Line], size: float, middle: float
) -> list[AxisLabel]:
    if np.median([width(line.box) for line in row]) < 1.7 * size:
        upright = [vertical_text(pixels, line, others, size) for line in row]
        return snapped_to_even_spacing(
            [AxisLabel(line.text, centre(line.box)[0], line.box) for line in dict.fromkeys(upright)]
        )
    row = [_with_rest(line, [other for other in others if other not in row], size) for line in row]
    # A slanted label names the place of its upper end, unless it was centred there.
    rising = sum(_rises(pixels, line.box) for line in row) * 2 > len(row)
    ends = [line.box[2] - 0.4 * size if rising else line.box[0] + 0.4 * size for line in row]
    centres = [centre(line.box)[0] for line in row]
    more_even = _unevenness(sorted(ends)) - _unevenness(centres)
    off_centre = [abs((places[0] + places[-1]) / 2 - middle) for places in (centres, ends)]
    centred = more_even > 0.08 or (more_even > -0.02 and off_centre[0] < size < off_centre[1] / 1.5)
    places = centres if centred else ends
    labels = [AxisLabel(line.text, place, line.box) for line, place in zip(row, places, strict=True)]
    return snapped_to_even_spacing(sorted(labels, key=lambda label: label.place))


def _with_rest(line: Line, others: Sequence[Line], size: float) -> Line:
    """The words of a slanted label may be read one by one. The next starts at a lower corner of this one's box."""
    left, _, right, bottom = line.box
    for other in others:
        level = (
            abs(other.box[1] - bottom) < size
            and height(other.box) > 1.7 * size
            and width(other.box) < 3 * height(other.box)
        )
        if level and abs(other.box[0] - right) < size:
            return Line(f"{line.text} {other.text}", union([line.box, other.box]))
        if level and abs(other.box[2] - left) < size:
            return Line(f"{other.text} {line.text}", union([line.box, other.box]))
    return line


def _rises(pixels: Pixels, box: Box) -> bool:
    ink = channel_distance(crop(pixels, box), background_at(pixels, box))
    top = ink[: max(1, len(ink) // 6)].sum(0, dtype=float)
    return bool(top[len(top) // 2 :].sum() > top[: len(top) // 2].sum())


def column_labels(column: list[Line], size: float) -> list[AxisLabel]:
    """From the lines beside horizontal bars. Those set as close as a paragraph are one label."""
    column = sorted(column, key=lambda line: line.box[1])
    gaps = [below.box[1] - above.box[3] for above, below in pairwise(column)]
    wrapped = min(0.6 * size, 0.5 * max(gaps, default=0))
    groups = [column[:1]]
    for line, gap in zip(column[1:], gaps, strict=True):
        if gap >= wrapped:
            groups.append([])
        groups[-1].append(line)
    boxes = [union(line.box for line in group) for group in groups]
    texts = [" ".join(line.text.rstrip(" -–—_") for line in group) for group in groups]
    return snapped_to_even_spacing(
        [AxisLabel(text, centre(box)[1], box) for text, box in zip(texts, boxes, strict=True)]
    )


def snapped_to_even_spacing(labels: list[AxisLabel]) -> list[AxisLabel]:
    """A label's centre is a pixel or two from its tick. Where they are evenly spaced, all of them together say more."""
    places = [label.place for label in labels]
    if len(labels) < 3 or _unevenness(places) > EVEN:
        return labels
    steps = np.concatenate([[0], np.cumsum(np.maximum(1, (np.diff(places) / max(1.0, typical_gap(places))).round()))])
    fitted = np.polyval(np.polyfit(steps, places, 1), steps)
    return [AxisLabel(label.text, place, label.box) for label, place in zip(labels, fitted.tolist(), strict=True)]
