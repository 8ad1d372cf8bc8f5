"""Reads the words that were written beside a mark with the same pen."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from local_eyes.engines.imaging.colours import chroma, levels_apart
from local_eyes.engines.imaging.geometry import Box, gap_between, grow, shift
from local_eyes.engines.imaging.ink_colour import ink_colour
from local_eyes.engines.imaging.pixels import Pixels, clip, crop
from local_eyes.engines.ocr import read_lines
from local_eyes.engines.screen.elements.texts import joined
from local_eyes.engines.screen.marks.strokes import PEN_CHROMA, SAME_PEN_LEVELS, Stroke, colour_mask

# A note stands this near its mark. Its letters, words and lines are this near each other, across and down.
NOTE_REACH_CSS_PX, WORD_GAP_CSS_PX, LINE_GAP_CSS_PX = 70, 16, 12
SMALLEST_NOTE_CSS_PX = 7
# Levels from the pen within which a pixel is at least half covered by it.
HALF_COVERED_LEVELS = 85
# A note's colour is this near its pen's. The page's own red messages are further off.
NOTE_LEVELS = 14
LABEL_FILL, MIN_CONFIDENCE = 0.6, 0.6


@dataclass(frozen=True)
class MarkNote:
    text: str
    box: Box
    mask: Pixels  # 1 where it lies in its box


def find_notes(pixels: Pixels, stroke: Stroke, anchors: list[Box], density: float) -> Iterator[MarkNote]:
    """Near any of the anchors, in a picture whose marks are erased. Black and white are the page's own inks."""
    if chroma(pen := stroke.colour) < PEN_CHROMA:
        return
    inked = colour_mask(pixels, pen, HALF_COVERED_LEVELS)
    red, green, blue = cv2.split(pixels)
    inked[cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue) < chroma(pen) / 3] = 0
    reach = np.ones((round(LINE_GAP_CSS_PX * density), round(WORD_GAP_CSS_PX * density)), np.uint8)
    for outline in cv2.findContours(cv2.dilate(inked, reach), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, wide, high = cv2.boundingRect(outline)
        x, y, wide, high = cv2.boundingRect(inked[top : top + high, left : left + wide])
        box = shift((x, y, x + wide, y + high), left, top)
        near = min(gap_between(box, anchor) for anchor in anchors) <= NOTE_REACH_CSS_PX * density
        if near and high >= SMALLEST_NOTE_CSS_PX * density and (note := _read(pixels, box, crop(inked, box), stroke)):
            yield note


def _read(pixels: Pixels, box: Box, inked: Pixels, stroke: Stroke) -> MarkNote | None:
    """The pen's ink is read alone, since a note may lie over the page's own text."""
    pen, ink = stroke.colour, ink_colour(pixels, box)
    # Light words may stand on a label of the pen's colour.
    label = cv2.countNonZero(inked) > LABEL_FILL * inked.size
    levels = NOTE_LEVELS if stroke.is_lossless else 3 * NOTE_LEVELS
    exact = cv2.countNonZero(colour_mask(crop(pixels, box), pen, levels // 3)) > cv2.countNonZero(inked) / 5
    if not exact and (label or not ink or levels_apart(ink.colour, pen) > levels):
        return None
    away = np.abs(crop(pixels, clip(grow(box, 0 if label else 1), pixels)).astype(np.int16) - pen).max(2)
    tones = np.clip((away - SAME_PEN_LEVELS) * 2, 0, 255).astype(np.uint8)
    if label:
        inked = np.asarray(cv2.fillConvexPoly(inked.copy(), cv2.convexHull(cv2.findNonZero(inked)), (255,)), np.uint8)
        tones = np.where(cv2.erode(inked, np.ones((5, 5), np.uint8), borderValue=(0,)), 255 - tones, np.uint8(255))
    sheet = np.asarray(cv2.cvtColor(np.pad(tones, 24, constant_values=255), cv2.COLOR_GRAY2RGB), np.uint8)
    text = joined([line for line in read_lines(sheet) if line.confidence >= MIN_CONFIDENCE])
    return MarkNote(text, box, (inked > 0).view(np.uint8)) if text.strip() else None
