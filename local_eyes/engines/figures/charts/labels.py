"""The labels along a category axis, and the place that each one names."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from unicodedata import normalize

import cv2
import numpy as np

from local_eyes.engines.figures.charts.scales import is_number
from local_eyes.engines.figures.ink import components, difference, morphed, paper_behind
from local_eyes.engines.imaging.colours import Colour, chroma, print_of
from local_eyes.engines.imaging.geometry import (
    Box,
    area,
    centre,
    grow,
    height,
    intersection,
    share_inside,
    shift,
    union,
    width,
)
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.lines import UNREAD, Line

# Of the distance between labels: how far one may be from its even place.
EVEN = 0.12
# Below this, a second reading of a box is more likely a tick mark than a label.
SURE = 0.8
# Levels between a label and the page.
LABEL_CONTRAST = 60
MOST_LABELS = 60
# Labels that touch have no space between them, but a capital.
_WORD = re.compile(r"\S+?(?:(?<=[a-z]{2})(?=[A-Z][a-z]{2})|(?!\S))")


@dataclass(frozen=True)
class Label:
    text: str
    place: float
    box: Box


def is_text(line: Line) -> bool:
    """Plotted lines and markers are often read as a stray sign or two."""
    return any(map(str.isalnum, line.text)) and UNREAD not in line.text[:1]


def pitch_of(places: Sequence[float]) -> float:
    """The usual distance between neighbours, when some may be missing."""
    gaps = sorted(after - before for before, after in pairwise(places))
    return gaps[(len(gaps) - 1) // 2] if gaps else math.inf


def _unevenness(places: Sequence[float]) -> float:
    gaps = np.diff(places) / max(1.0, pitch_of(places))
    return float(np.abs(gaps - np.maximum(1, gaps.round())).max()) if len(gaps) else 0.0


def row_labels(pixels: Pixels, row: list[Line], others: Sequence[Line], size: float, middle: float) -> list[Label]:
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
    reach = 0.25 * min(pitch_of([centre(line.box)[0] for line in row]), 8 * size)
    labels = [Label(line.text, centre(line.box)[0], line.box) for line in row]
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
            labels[index] = Label(f"{label.text} {line.text}", label.place, union([label.box, line.box]))
    return evenly(labels)


def _parted(row: list[Line]) -> list[Line]:
    """Crowded labels are read as one line."""
    places = [centre(line.box)[0] for line in row]
    words = [line.part(*word.span()) for line in row for word in _WORD.finditer(line.text)]
    if len(words) == len(row):
        return row
    even = len(row) > 2 and _unevenness(places) < EVEN and max(width(line.box) for line in row) < 1.1 * pitch_of(places)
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
            and np.ptp(np.diff(centres)) < 2 * EVEN * pitch_of(centres)
        ):
            return groups
    if all(is_number(word.text) for word in words):
        return words
    pitch, parted = min(np.diff(places), default=math.inf), []
    for line in row:
        count = math.ceil(width(line.box) / max(1, pitch) - 0.1)
        slots: dict[int, list[Line]] = {}
        for word in (word for word in words if share_inside(word.box, line.box) > 0.8):
            slots.setdefault(math.floor((centre(word.box)[0] - centre(line.box)[0]) / pitch + count / 2), []).append(
                word
            )
        parted += [Line.joined(slot) for slot in slots.values()] if count > 1 else [line]
    return parted


def with_overlooked(pixels: Pixels, lines: Sequence[Line], band: Box, paper: Colour, size: float) -> list[Line]:
    """The lines, with the labels in a band that the detector missed: short ones, above all when they are turned."""
    found = list(lines)
    for word in _words_in(pixels, intersection(band, (0, 0, pixels.shape[1], len(pixels))), paper, size):
        over = [line for line in found if share_inside(word, line.box) > 0.3 or share_inside(line.box, word) > 0.5]
        turned = height(word) > 1.3 * size and width(word) < 1.6 * size
        if not over or (turned and all(len(line.text) < 2 for line in over)):
            line = _read_turned(pixels, word) if turned else read_box(pixels, grow(word, 1))
            if is_text(line) and line.confidence > SURE and chroma(print_of(pixels, word).ink) < LABEL_CONTRAST:
                found = [*(other for other in found if other not in over), line]
    return found


def _words_in(pixels: Pixels, band: Box, paper: Colour, size: float) -> list[Box]:
    """Clusters of ink of a letter's size that stand in a row with another."""
    if not area(band):
        return []
    numbers, boxes, _ = components(difference(crop(pixels, band), paper) > LABEL_CONTRAST)
    left, top, right, bottom = np.array(boxes[:2000]).reshape(-1, 4).T
    longer, shorter = np.maximum(right - left, bottom - top), np.minimum(right - left, bottom - top)
    is_glyph = (longer > 0.4 * size) & (longer < 3 * size) & (shorter < 1.6 * size)
    # A tick mark is as thin as an l, but has no letter beside it.
    thin = right - left <= max(2, 0.2 * size)
    level = (top[:, None] < (top + bottom) / 2) & ((top + bottom) / 2 < bottom[:, None])
    is_glyph &= ~thin | (level & (np.abs(left[:, None] - left) < 1.2 * size) & (is_glyph & ~thin)[:, None]).any(0)
    reach = round(0.25 * size)
    mask = np.isin(numbers, np.flatnonzero(is_glyph) + 1)
    words = components(morphed(mask, cv2.MORPH_DILATE, 2 * reach + 1, 2 * reach + 1))[1]
    words = [shift(grow(word, -reach), *band[:2]) for word in words if min(width(word), height(word)) > 2 * reach + 1]
    return [word for word in words if sum(abs(word[1] - other[1]) < 0.5 * size for other in words) > 1][:MOST_LABELS]


def _without_tick(pixels: Pixels, line: Line, size: float) -> Line:
    """A tick mark that ends just above a letter is read as its accent."""
    if line.text.isascii() or len(line.char_x) != len(line.text):
        return line
    x, top = round(centre(line.box)[0]), line.box[1]
    above = crop(pixels, (x - 3, top - 2, x + 4, top))
    if not above.size or difference(above, paper_behind(pixels, line.box)).max() < LABEL_CONTRAST / 2:
        return line
    letters = [
        normalize("NFD", c)[0] if abs(at - x) < 0.6 * size and c < "ɐ" else c
        for c, at in zip(line.text, line.char_x, strict=True)
    ]
    return replace(line, text="".join(letters))


def _turned_labels(pixels: Pixels, row: list[Line], others: Sequence[Line], size: float, middle: float) -> list[Label]:
    if np.median([width(line.box) for line in row]) < 1.7 * size:
        upright = [vertical_text(pixels, line, others, size) for line in row]
        return evenly([Label(line.text, centre(line.box)[0], line.box) for line in dict.fromkeys(upright)])
    row = [_with_rest(line, [other for other in others if other not in row], size) for line in row]
    # A slanted label names the place of its upper end, unless it was centred there.
    rising = sum(_rises(pixels, line.box) for line in row) * 2 > len(row)
    ends = [line.box[2] - 0.4 * size if rising else line.box[0] + 0.4 * size for line in row]
    centres = [centre(line.box)[0] for line in row]
    more_even = _unevenness(sorted(ends)) - _unevenness(centres)
    off_centre = [abs((places[0] + places[-1]) / 2 - middle) for places in (centres, ends)]
    centred = more_even > 0.08 or (more_even > -0.02 and off_centre[0] < size < off_centre[1] / 1.5)
    places = centres if centred else ends
    labels = [Label(line.text, place, line.box) for line, place in zip(row, places, strict=True)]
    return evenly(sorted(labels, key=lambda label: label.place))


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
    ink = difference(crop(pixels, box), paper_behind(pixels, box))
    top = ink[: max(1, len(ink) // 6)].sum(0, dtype=float)
    return bool(top[len(top) // 2 :].sum() > top[: len(top) // 2].sum())


def vertical_text(pixels: Pixels, line: Line, others: Sequence[Line], size: float) -> Line:
    """Text that runs upwards often comes in pieces, and is then read again as a whole."""
    pieces = [line]
    for other in sorted(others, key=lambda other: abs(centre(other.box)[1] - centre(line.box)[1])):
        _, top, _, bottom = union(piece.box for piece in pieces)
        in_line = abs(centre(other.box)[0] - centre(line.box)[0]) < 0.5 * size and width(other.box) < 2 * size
        if other != line and in_line and max(other.box[1] - bottom, top - other.box[3]) < 1.3 * size:
            pieces.append(other)
    if len(pieces) == 1:
        return line
    whole = _read_turned(pixels, union(piece.box for piece in pieces))
    return whole if whole.text else line


def _read_turned(pixels: Pixels, box: Box) -> Line:
    readings = []
    for quarters in (-1, 1):
        level = np.ascontiguousarray(np.rot90(crop(pixels, grow(box, 2)), quarters))
        readings.append(read_box(level, (0, 0, level.shape[1], len(level))))
        if readings[-1].confidence > 0.95:
            break
    best = max(readings, key=lambda reading: reading.confidence)
    return Line(best.text, box, best.confidence)


def column_labels(column: list[Line], size: float) -> list[Label]:
    """From the lines beside horizontal bars. Those set as close as a paragraph are one label."""
    column = sorted(column, key=lambda line: line.box[1])
    gaps = [below.box[1] - above.box[3] for above, below in pairwise(column)]
    wrapped = min(0.6 * size, 0.5 * max(gaps, default=0))
    groups = [column[:1]]
    for line, gap in zip(column[1:], gaps, strict=True):
        groups += [[]] * (gap >= wrapped)
        groups[-1] = [*groups[-1], line]
    boxes = [union(line.box for line in group) for group in groups]
    texts = [" ".join(line.text.rstrip(" -–—_") for line in group) for group in groups]
    return evenly([Label(text, centre(box)[1], box) for text, box in zip(texts, boxes, strict=True)])


def evenly(labels: list[Label]) -> list[Label]:
    """A label's centre is a pixel or two from its tick. Where they are evenly spaced, all of them together say more."""
    places = [label.place for label in labels]
    if len(labels) < 3 or _unevenness(places) > EVEN:
        return labels
    steps = np.concatenate([[0], np.cumsum(np.maximum(1, (np.diff(places) / max(1.0, pitch_of(places))).round()))])
    fitted = np.polyval(np.polyfit(steps, places, 1), steps)
    return [Label(label.text, place, label.box) for label, place in zip(labels, fitted.tolist(), strict=True)]
