"""The icon in front of a message: a red circle or an amber triangle, with a cross or a stroke in it."""

import cv2
import numpy as np

from local_eyes.engines.imaging.colours import AMBER_HUES, INK_CHROMA, RED_HUES, has_hue
from local_eyes.engines.imaging.geometry import Box, centre, intersection
from local_eyes.engines.imaging.pixels import Pixels, bounds_of
from local_eyes.engines.page.model import Severity

# In text heights: how far in front of the text it may start, how far the OCR may have taken it in, and its size.
_IN_FRONT, _TAKEN_IN = 4.2, 1.8
_SIZES = (0.7, 2.3)
_SMALLEST_PX = 8
# Its width over its height.
_SQUARE = (0.8, 1.3)
# The share of its box that its outline encloses: a circle has 0.79 and an octagon 0.83; a triangle has 0.5 and more.
_ENCLOSED = (0.48, 0.92)
# A shield or a heart has its centre of mass above this share of its height.
_TOP_HEAVY = 0.475
# Levels of warmth above the background's.
_WARM = INK_CHROMA
# A thin ring is whole only down to this share of its full warmth.
_EDGE_SHARE = 0.2
_WARMTH = np.array([[1, 0, -1]], np.float32)
# Of its warmth, a mirror image differs by less than this share, and its middle varies by more than this.
_LOPSIDED, _MARKED = 0.24, 0.3


def severity_icon_before(pixels: Pixels, box: Box, unit: int) -> tuple[Severity, Box] | None:
    """`box` is that of a row of text, and `unit` the height of its letters."""
    middle = centre(box)[1]
    x0, y0, x1, y1 = intersection(
        (
            round(box[0] - _IN_FRONT * unit),
            round(middle - 2 * unit),
            round(box[0] + _TAKEN_IN * unit),
            round(middle + 2 * unit),
        ),
        bounds_of(pixels),
    )
    patch = pixels[y0:y1, x0:x1]
    if not patch.size or (warmth := cv2.transform(patch, _WARMTH)).max() < _WARM:
        return None
    warmth = cv2.subtract(warmth, np.full_like(warmth, np.median(warmth)))
    mask = (warmth >= max(_WARM / 2, _EDGE_SHARE * warmth.max())).astype(np.uint8)
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, wide, tall = cv2.boundingRect(contour)
        fits = (
            max(_SMALLEST_PX, _SIZES[0] * unit) <= tall <= _SIZES[1] * unit and _SQUARE[0] <= wide / tall <= _SQUARE[1]
        )
        level = abs(y0 + y + tall / 2 - middle) < 0.7 * unit
        # A letter has the next one close behind it.
        apart = not mask[y : y + tall, x + wide + 1 : x + wide + max(3, unit // 4)].any()
        if fits and level and apart and _is_sign(contour, shape := warmth[y : y + tall, x : x + wide]):
            red, green, blue = patch[y : y + tall, x : x + wide][shape >= 0.8 * shape.max()].mean(0).tolist()
            colour, place = (round(red), round(green), round(blue)), (x0 + x, y0 + y, x0 + x + wide, y0 + y + tall)
            if has_hue(colour, RED_HUES) or has_hue(colour, AMBER_HUES):
                return ("error" if has_hue(colour, RED_HUES) else "warning"), place
    return None


def _is_sign(contour: np.ndarray, shape: np.ndarray) -> bool:
    tall, wide = shape.shape
    hull = cv2.moments(cv2.convexHull(contour))
    if not _ENCLOSED[0] <= hull["m00"] / ((wide - 1) * (tall - 1)) <= _ENCLOSED[1]:
        return False
    if (hull["m01"] / hull["m00"] - contour[..., 1].min()) / (tall - 1) < _TOP_HEAVY:
        return False
    soft = cv2.GaussianBlur(shape, (0, 0), tall / 14).astype(float)
    middle = shape[round(0.35 * tall) : round(0.75 * tall), round(0.33 * wide) : round(0.67 * wide)]
    return bool(np.abs(soft - soft[:, ::-1]).sum() < _LOPSIDED * soft.sum() and np.ptp(middle) > _MARKED * shape.max())
