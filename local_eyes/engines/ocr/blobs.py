"""Connected pieces of ink, and which of them belong to one line of text."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, area, height, intersection, shift, union, width
from local_eyes.engines.imaging.ink import distance_from, grey
from local_eyes.engines.imaging.masks import outlines_of
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr.detect import Core

# In text heights. A word space is about 0.4; menu items and table cells stand further apart than this.
ITEM_GAP = 1.0
WORD_GAP = 0.55
LETTER_GAP = 0.2
# Ink is this share of a line's contrast, within limits in grey levels that keep noise out and pale words in.
INK_SHARE, INK_LEAST, INK_MOST = 0.3, 8, 45
# In the detector's margins: how far beyond the ends of a core a letter may lie. Ink that is taller than the core by the
# second is a frame.
BEYOND_CORE, FRAME_HEIGHT = 0.8, 1.5
# In a core's thickness from its middle: every letter reaches into this band.
MIDDLE_BAND = 0.3
# In capital heights, judged from so many letters: no letter rises further above its capitals or falls further below.
HIGHEST_RISE, DEEPEST_FALL, ENOUGH_LETTERS = 0.6, 0.65, 8
# In line heights. A mark (a dot, an accent, a quote, a comma) is no taller than the first, and a letter no shorter than
# the second. A mark is no wider than the third, unless it lies within the line.
TALLEST_MARK, SHORTEST_LETTER, WIDEST_MARK = 0.55, 0.45, 2
# Likewise: how far a mark may lie clear of the letters, above, below and beside them.
MARK_ABOVE, MARK_BELOW, MARK_BESIDE = 0.15, 0.2, 0.35
# Likewise: how far it may reach above and below them. Further out are the tips of the neighbouring lines.
REACH_ABOVE, REACH_BELOW = 0.4, 0.3
# Width over height of an underscore, which may lie lower than other marks.
UNDERSCORE_SHAPE = 3
# A gap is empty when less than this share of its columns has anything in it.
EMPTY_SHARE = 0.4
# A line in a stack has so many letters, which fill this share of its width, and this share of the tallest's height.
STACKED_LETTERS, STACKED_FILL, STACKED_HEIGHT = 3, 0.6, 0.6

Blobs = NDArray[np.int32]


def find_blobs(pixels: Pixels, window: Box, middle: Box, background: Pixels) -> Blobs:
    """The box of each connected piece of ink in the window."""
    ink = distance_from(crop(pixels, window), background)
    contrast = int(crop(ink, shift(middle, -window[0], -window[1])).max())
    marked = cv2.threshold(ink, min(max(INK_SHARE * contrast, INK_LEAST), INK_MOST), 1, cv2.THRESH_BINARY)[1]
    # Quicker than labelling the pixels, and it starts no threads.
    boxes = [cv2.boundingRect(outline) for outline in outlines_of(np.asarray(marked, np.uint8))]
    blobs = np.array(boxes[::-1], np.int32).reshape(-1, 4)
    blobs[:, :2] += window[:2]
    blobs[:, 2:] += blobs[:, :2]
    return blobs


def _part_from_neighbours(blobs: Blobs, letters: NDArray[np.bool_]) -> None:
    """In tightly set print, a descender joins an ascender of the next line. Cut such blobs back to this line."""
    tops, bottoms = np.sort(blobs[letters, 1]), np.sort(blobs[letters, 3])
    cap, baseline = tops[len(tops) // 8], bottoms[len(bottoms) // 2]
    blobs[letters & (blobs[:, 1] < cap - HIGHEST_RISE * (baseline - cap)), 1] = cap
    blobs[letters & (blobs[:, 3] > baseline + DEEPEST_FALL * (baseline - cap)), 3] = baseline


def own_blobs(blobs: Blobs, core: Core, window: Box, picture_height: int) -> tuple[Blobs, Blobs]:
    """The line's letters and marks, and apart from them any ink that runs through the line and out of the window."""
    left, top, right, bottom = blobs.T
    leaves = ((top <= window[1]) & (window[1] > 0)) | ((bottom >= window[3]) & (window[3] < picture_height))
    crosses = (top < core.y + core.thickness * MIDDLE_BAND) & (bottom > core.y - core.thickness * MIDDLE_BAND)
    outside = np.abs((left + right) / 2 - core.x) - core.length / 2
    encloses = (right - left > core.length) & (bottom - top > core.thickness + FRAME_HEIGHT * core.margin)
    letters = crosses & ~leaves & (outside < core.margin * BEYOND_CORE)
    if (letters & ~encloses).sum() > 1:
        letters &= ~encloses
    if not letters.any():
        return blobs[letters], blobs[letters]
    if letters.sum() >= ENOUGH_LETTERS:
        _part_from_neighbours(blobs, letters)
    high, low = top[letters].min(), bottom[letters].max()
    tall = low - high
    # Dots, accents, quotes, commas and underscores miss the core, or lie just past its ends.
    flat = right - left > UNDERSCORE_SHAPE * (bottom - top)
    small = (
        (bottom - top <= TALLEST_MARK * tall) & ((right - left <= WIDEST_MARK * tall) | (bottom <= low + 1)) & ~leaves
    )
    level = (bottom >= high - MARK_ABOVE * tall) & (top <= low + MARK_BELOW * tall + 2 * flat)
    beside = (right > left[letters].min() - MARK_BESIDE * tall) & (left < right[letters].max() + MARK_BESIDE * tall)
    level &= (top >= high - REACH_ABOVE * tall) & ((bottom <= low + REACH_BELOW * tall) | flat)
    level &= (top < low) | (right - left > 2 * (bottom - top))
    possible = small & level & (left > window[0]) & (right < window[2])
    marks = possible & (beside | (outside < 0))
    for _ in range(2):  # Only the first dot of an ellipsis lies beside a letter.
        last = int(np.where(letters | marks, right, 0).argmax())
        if marks[last]:
            marks |= (
                possible & (bottom == bottom[last]) & (left >= right[last]) & (left < right[last] + MARK_BESIDE * tall)
            )
    along_core = (left < core.x + core.length / 2) & (right > core.x - core.length / 2)
    return blobs[letters | marks], blobs[crosses & leaves & along_core]


def touching_letters(pixels: Pixels, window: Box, middle: Box, box: Box, background: Pixels) -> Blobs:
    """Letters joined to a rule or to the next line. Within their own rows they come free, and frames show as bars."""
    band = window[0], max(window[1], box[1] - 2), window[2], min(window[3], box[3] + 2)
    if not area(intersection(band, middle)):
        return np.zeros((0, 4), np.int32)
    blobs = find_blobs(pixels, band, middle, background)
    left, top, right, bottom = blobs.T
    through = (top <= band[1]) & (bottom >= band[3])
    letters = blobs[
        ~through & (right > middle[0]) & (left < middle[2]) & (bottom - top > SHORTEST_LETTER * height(box))
    ]
    letters[:, 1], letters[:, 3] = box[1], box[3]
    return np.asarray(letters, np.int32)


def stacked_lines(blobs: Blobs) -> list[Box]:
    """The lines, if these are several short ones above each other. A row of accents is none."""
    blobs = blobs[np.argsort(blobs[:, 1])]
    gaps = np.flatnonzero(blobs[1:, 1] > np.maximum.accumulate(blobs[:-1, 3]))
    if not len(gaps):
        return []
    bands = np.split(blobs, gaps + 1)
    boxes = [union(band.tolist()) for band in bands]
    lines = []
    for band, box in zip(bands, boxes, strict=True):
        letters = band[band[:, 3] - band[:, 1] > SHORTEST_LETTER * height(box)]
        filled = (letters[:, 2] - letters[:, 0]).sum() > STACKED_FILL * width(box)
        if filled and len(letters) >= STACKED_LETTERS and height(box) > STACKED_HEIGHT * max(map(height, boxes)):
            lines.append(box)
    return lines if len(lines) > 1 else []


def runs_of(pixels: Pixels, blobs: Blobs) -> list[Box]:
    """Boxes around the blobs, parted at empty gaps too wide to be a space."""
    blobs = blobs[np.argsort(blobs[:, 0])]
    top, bottom = int(blobs[:, 1].min()), int(blobs[:, 3].max())
    reached = np.maximum.accumulate(blobs[:-1, 2])

    def is_empty(index: int) -> bool:
        # Backgrounds and frames look the same in every row. A letter that merged into a photograph does not.
        gap = grey(pixels[top:bottom, reached[index] : blobs[index + 1, 0]])
        return bool((np.ptp(gap, axis=0) > 2 * INK_MOST).mean() < EMPTY_SHARE)

    wide = np.flatnonzero(blobs[1:, 0] - reached > ITEM_GAP * (bottom - top)).tolist()
    boxes, starts = blobs.tolist(), [index + 1 for index in wide if is_empty(index)]
    return [union(boxes[start:end]) for start, end in pairwise([0, *starts, len(boxes)])]


def lengthened(core: Core, blobs: Blobs, own: Blobs, *, faint: bool) -> Core | None:
    """A longer core, if letters go on past its ends: the rest of a word, or of a line too faint to detect whole."""
    start, high, end, low = union(own.tolist())
    left, top, right, bottom = blobs.T
    tall = low - high
    gap = (WORD_GAP if faint else LETTER_GAP) * tall
    alike = (
        (bottom - top > SHORTEST_LETTER * tall)
        & (top >= high - REACH_ABOVE * tall)
        & (bottom <= low + REACH_BELOW * tall)
    )
    alike &= (top > high - 2) | (bottom < low + 2)
    more = alike & (right >= start - gap) & (left <= end + gap) & ((left < start) | (right > end))
    if len(own) < 2 or not more.any():
        return None
    first = min(core.x - core.length / 2, float(left[more].min()) - gap)
    last = max(core.x + core.length / 2, float(right[more].max()) + gap)
    return replace(core, x=(first + last) / 2, length=last - first)
