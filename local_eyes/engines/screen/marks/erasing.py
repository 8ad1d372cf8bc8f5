"""Erases marks from a picture, in place."""

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.screen.marks.highlights import band_of, page_around
from local_eyes.engines.screen.marks.strokes import Stroke, padded

# Smoothing reaches this far past a stroke, and the hue that compression smears this far.
SMOOTHED_PX, SMEARED_PX = 2, 6
# A shadow reaches this far and a stroke's width more. It darkens this share of the pixels beside the stroke by so much.
SHADOW_PX, SHADOW_SHARE, SHADOW_LEVELS = 6, 0.45, 8
# Its brightness bends less than this from pixel to pixel, and that of a letter or a border more.
SMOOTH_LEVELS = 24
# In choosing a direction to fill along, a pixel of distance costs as much as this many levels between its ends.
LEVELS_PER_PX = 2
# A channel that a highlighter dims below this level has lost what was under it.
KEPT_LEVEL = 80


def erase_ink(pixels: Pixels, box: Box, mask: Pixels, pen: Stroke) -> None:
    """Fill in what a stroke or a note covered, and take away its shadow."""
    reach = round(
        SHADOW_PX + 4 * float(cv2.distanceTransform(np.pad(mask, 1), cv2.DIST_L1, 3)[1:-1, 1:-1][mask > 0].mean())
    )
    patch, covered = padded(pixels, box, mask, reach + 2)
    # The less is erased, the more is left of a letter that it crosses.
    gap = _dilated(covered, 1 if pen.is_lossless else SMOOTHED_PX)
    near, wide = _dilated(covered, SMOOTHED_PX + 1), _dilated(covered, reach)
    grey = np.asarray(cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY), np.uint8)
    beyond = _inpainted(grey[..., None], wide)[:, 0].astype(np.int16)
    darker = np.zeros(grey.shape, bool)
    darker[wide] = beyond - grey[wide] > SHADOW_LEVELS
    if darker[near & ~gap].mean() > SHADOW_SHARE:
        smooth = cv2.dilate(np.abs(cv2.Laplacian(grey, cv2.CV_16S)), np.ones((2, 2), np.uint8)) < SMOOTH_LEVELS
        gap = near | (wide & smooth)
    patch[gap] = _inpainted(patch, gap)


def _inpainted(patch: Pixels, gap: NDArray[np.bool_]) -> Pixels:
    """Each pixel of the gap from its row or its column, whichever has ends more alike. Borders then join again."""
    rows, columns = np.nonzero(gap)
    level, level_cost = _fill_along_rows(patch, gap, rows, columns)
    upright, upright_cost = _fill_along_rows(patch.swapaxes(0, 1), gap.T, columns, rows)
    return np.where((level_cost < upright_cost)[:, None], level, upright)


def _dilated(mask: Pixels, reach: int) -> NDArray[np.bool_]:
    return np.asarray(cv2.dilate(mask, np.ones((2 * reach + 1,) * 2, np.uint8)) > 0)


def _fill_along_rows(
    patch: Pixels, gap: NDArray[np.bool_], rows: NDArray[np.intp], columns: NDArray[np.intp]
) -> tuple[Pixels, NDArray[np.intp]]:
    """For each pixel of the gap, the nearer colour beside it in its row, and how poor a guess that is."""
    places, last = np.arange(gap.shape[1], dtype=np.int32), gap.shape[1] - 1
    before = np.maximum.accumulate(np.where(gap, -1, places), axis=1)[rows, columns]
    after = np.minimum.accumulate(np.where(gap, last + 1, places)[:, ::-1], axis=1)[:, ::-1][rows, columns]
    cost = LEVELS_PER_PX * (after - before) + 1000 * ((before < 0) & (after > last))
    before, after = (
        np.where(before < 0, after, before).clip(0, last),
        np.where(after > last, before, after).clip(0, last),
    )
    cost += np.abs(patch[rows, before].astype(np.int16) - patch[rows, after]).max(1)
    return patch[rows, np.where(columns - before <= after - columns, before, after)], cost


def erase_highlight(pixels: Pixels, stroke: Stroke) -> None:
    """Undo the tint, whether it was multiplied in or laid on half clear."""
    tint, page = np.array(stroke.colour, np.float32), np.array(page_around(pixels, stroke.box), np.float32)
    patch, band = padded(pixels, stroke.box, band_of(stroke), SMEARED_PX)
    inside = np.asarray(cv2.erode(band, np.ones((3, 3), np.uint8)) > 0)
    rim = _dilated(band, SMEARED_PX) & ~inside
    strongest = int(tint.argmax())
    letters = patch[inside] - tint
    cover = float((np.abs(tint - page) / np.maximum(page, 255 - page)).max())
    if page.mean() < 128 or patch[inside][:, strongest].min(initial=255) >= 255 * cover - 10:
        letters /= max(0.3, 1 - cover)
    else:
        letters *= page / np.maximum(tint, 1)
        letters[:, tint < KEPT_LEVEL] = letters[:, strongest, None]
    hue = (shift := tint - page) - shift.mean()
    shares = np.clip((patch[rim] - page) @ hue / max(1, float(hue @ hue)), 0, 1)
    patch[rim] = np.clip(patch[rim] - shares[:, None] * shift, 0, 255)
    patch[inside] = np.clip(page + letters, 0, 255)
