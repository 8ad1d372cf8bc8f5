"""Connected pieces of ink, and which of them belong to one line of text."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, area, height, intersection, shift, union
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.detect import Core
from local_eyes.engines.ocr.ink import crop, distance_from, grey

# In text heights. A word space is about 0.4; menu items and table cells stand further apart than this.
ITEM_GAP = 1.0
WORD_GAP = 0.55
LETTER_GAP = 0.2
# Ink is this share of a line's contrast, within limits in grey levels that keep noise out and pale words in.
INK_SHARE, INK_LEAST, INK_MOST = 0.3, 8, 45

Blobs = NDArray[np.int32]


def find_blobs(pixels: Pixels, window: Box, middle: Box, paper: Pixels) -> Blobs:
    """The box of each connected piece of ink in the window."""
    ink = distance_from(crop(pixels, window), paper)
    contrast = int(crop(ink, shift(middle, -window[0], -window[1])).max())
    marked = cv2.threshold(ink, min(max(INK_SHARE * contrast, INK_LEAST), INK_MOST), 1, cv2.THRESH_BINARY)[1]
    blobs = np.asarray(cv2.connectedComponentsWithStats(marked)[2][1:, :4], np.int32)
    blobs[:, :2] += window[:2]
    blobs[:, 2:] += blobs[:, :2]
    return blobs


def _part_from_neighbours(blobs: Blobs, letters: NDArray[np.bool_]) -> None:
    """In tightly set print, a descender joins an ascender of the next line. Cut such blobs back to this line."""
    tops, bottoms = np.sort(blobs[letters, 1]), np.sort(blobs[letters, 3])
    cap, baseline = tops[len(tops) // 8], bottoms[len(bottoms) // 2]
    blobs[letters & (blobs[:, 1] < cap - 0.6 * (baseline - cap)), 1] = cap
    blobs[letters & (blobs[:, 3] > baseline + 0.65 * (baseline - cap)), 3] = baseline


def own_blobs(blobs: Blobs, core: Core, window: Box, picture_height: int) -> tuple[Blobs, Blobs]:
    """The line's letters and marks, and apart from them any ink that runs through the line and out of the window."""
    left, top, right, bottom = blobs.T
    leaves = ((top <= window[1]) & (window[1] > 0)) | ((bottom >= window[3]) & (window[3] < picture_height))
    crosses = (top < core.y + core.thickness * 0.3) & (bottom > core.y - core.thickness * 0.3)
    outside = np.abs((left + right) / 2 - core.x) - core.length / 2
    encloses = (right - left > core.length) & (bottom - top > core.thickness + 1.5 * core.margin)
    letters = crosses & ~leaves & (outside < core.margin * 0.8)
    if (letters & ~encloses).sum() > 1:
        letters &= ~encloses
    if not letters.any():
        return blobs[letters], blobs[letters]
    if letters.sum() >= 8:
        _part_from_neighbours(blobs, letters)
    high, low = top[letters].min(), bottom[letters].max()
    tall = low - high
    # Dots, accents, quotes, commas and underscores miss the core, or lie just past its ends.
    small = (bottom - top <= 0.55 * tall) & ((right - left <= 2 * tall) | (bottom <= low + 1)) & ~leaves
    level = (bottom >= high - 0.15 * tall) & (top <= low + 0.2 * tall + 2 * (right - left > 3 * (bottom - top)))
    beside = (right > left[letters].min() - 0.35 * tall) & (left < right[letters].max() + 0.35 * tall)
    # The tips of the lines above and below are no marks, however near they come.
    level &= (top >= high - 0.4 * tall) & ((bottom <= low + 0.3 * tall) | (right - left > 3 * (bottom - top)))
    level &= (top < low) | (right - left > 2 * (bottom - top))
    possible = small & level & (left > window[0]) & (right < window[2])
    marks = possible & (beside | (outside < 0))
    for _ in range(2):  # Only the first dot of an ellipsis lies beside a letter.
        last = int(np.where(letters | marks, right, 0).argmax())
        if marks[last]:
            marks |= possible & (bottom == bottom[last]) & (left >= right[last]) & (left < right[last] + 0.35 * tall)
    return blobs[letters | marks], blobs[
        crosses & leaves & (left < core.x + core.length / 2) & (right > core.x - core.length / 2)
    ]


def touching_letters(pixels: Pixels, window: Box, middle: Box, box: Box, paper: Pixels) -> Blobs:
    """Letters joined to a rule or to the next line. Within their own rows they come free, and frames show as bars."""
    band = window[0], max(window[1], box[1] - 2), window[2], min(window[3], box[3] + 2)
    if not area(intersection(band, middle)):
        return np.zeros((0, 4), np.int32)
    blobs = find_blobs(pixels, band, middle, paper)
    left, top, right, bottom = blobs.T
    through = (top <= band[1]) & (bottom >= band[3])
    letters = blobs[~through & (right > middle[0]) & (left < middle[2]) & (bottom - top > 0.4 * height(box))]
    letters[:, 1], letters[:, 3] = box[1], box[3]
    return np.asarray(letters, np.int32)


def runs_of(pixels: Pixels, blobs: Blobs) -> list[Box]:
    """Boxes around the blobs, parted at empty gaps too wide to be a space."""
    blobs = blobs[np.argsort(blobs[:, 0])]
    top, bottom = int(blobs[:, 1].min()), int(blobs[:, 3].max())
    reached = np.maximum.accumulate(blobs[:-1, 2])

    def is_empty(index: int) -> bool:
        # Paper and frames look the same in every row. A letter that merged into a photograph does not.
        gap = grey(pixels[top:bottom, reached[index] : blobs[index + 1, 0]])
        return bool((np.ptp(gap, axis=0) > 2 * INK_MOST).mean() < 0.4)

    wide = np.flatnonzero(blobs[1:, 0] - reached > ITEM_GAP * (bottom - top)).tolist()
    return [union(part.tolist()) for part in np.split(blobs, [index + 1 for index in wide if is_empty(index)])]


def lengthened(core: Core, blobs: Blobs, own: Blobs, *, faint: bool) -> Core | None:
    """A longer core, if letters go on past its ends: the rest of a word, or of a line too faint to detect whole."""
    start, high, end, low = union(own.tolist())
    left, top, right, bottom = blobs.T
    tall = low - high
    gap = (WORD_GAP if faint else LETTER_GAP) * tall
    alike = (bottom - top > 0.45 * tall) & (top >= high - 0.4 * tall) & (bottom <= low + 0.3 * tall)
    alike &= (top > high - 2) | (bottom < low + 2)
    more = alike & (right >= start - gap) & (left <= end + gap) & ((left < start) | (right > end))
    if len(own) < 2 or not more.any():
        return None
    first = min(core.x - core.length / 2, float(left[more].min()) - gap)
    last = max(core.x + core.length / 2, float(right[more].max()) + gap)
    return replace(core, x=(first + last) / 2, length=last - first)
