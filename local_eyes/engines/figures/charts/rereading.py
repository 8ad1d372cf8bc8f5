"""Labels that the page's OCR missed or cut into pieces, read again from their pixels."""

from collections.abc import Sequence

import cv2
import numpy as np

from local_eyes.engines.figures.colours import channel_distance
from local_eyes.engines.figures.text import is_text
from local_eyes.engines.imaging.colours import Colour, chroma, text_colours
from local_eyes.engines.imaging.geometry import (
    Box,
    area,
    centre,
    grow,
    height,
    share_inside,
    shift,
    union,
    width,
)
from local_eyes.engines.imaging.masks import components, morphed
from local_eyes.engines.imaging.pixels import Pixels, bounds_of, clip, crop
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.lines import Line

# Below this, a second reading of a box is more likely a tick mark than a label.
MIN_CONFIDENCE = 0.8
# Levels between a label and the page.
LABEL_CONTRAST = 60
MOST_LABELS = 60


def with_missed_labels(pixels: Pixels, lines: Sequence[Line], band: Box, background: Colour, size: float) -> list[Line]:
    """The lines, with the labels in a band that the detector missed: short ones, above all when they are turned."""
    found = list(lines)
    for word in _words_in(pixels, clip(band, pixels), background, size):
        over = [line for line in found if share_inside(word, line.box) > 0.3 or share_inside(line.box, word) > 0.5]
        turned = height(word) > 1.3 * size and width(word) < 1.6 * size
        if not over or (turned and all(len(line.text) < 2 for line in over)):
            line = _read_turned(pixels, word) if turned else read_box(pixels, grow(word, 1))
            if (
                is_text(line)
                and line.confidence > MIN_CONFIDENCE
                and chroma(text_colours(pixels, word).ink) < LABEL_CONTRAST
            ):
                found = [*(other for other in found if other not in over), line]
    return found


def _words_in(pixels: Pixels, band: Box, background: Colour, size: float) -> list[Box]:
    """Clusters of ink of a letter's size that stand in a row with another."""
    if not area(band):
        return []
    numbers, boxes, _ = components(channel_distance(crop(pixels, band), background) > LABEL_CONTRAST)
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
        readings.append(read_box(level, bounds_of(level)))
        if readings[-1].confidence > 0.95:
            break
    best = max(readings, key=lambda reading: reading.confidence)
    return Line(best.text, box, best.confidence)
