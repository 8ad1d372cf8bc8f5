"""Turning a scan or a photograph so that its text lies level."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from local_eyes.engines.imaging.pixels import Affine, Pixels
from local_eyes.engines.ocr.detect import Core

# Degrees. With less skew than this, the two ends of a table row still share a row of pixels.
SLIGHT_SKEW = 0.8


@dataclass(frozen=True, eq=False)
class View:
    """A picture turned clockwise by `turn` degrees, and the way back."""

    pixels: Pixels
    turn: float = 0.0
    to_original: Affine | None = None


def turned(pixels: Pixels, degrees: float) -> View:
    degrees %= 360
    tall, wide = pixels.shape[:2]
    cos, sin = (round(part(math.radians(degrees)), 12) for part in (math.cos, math.sin))
    size = round(wide * abs(cos) + tall * abs(sin)), round(wide * abs(sin) + tall * abs(cos))
    back = np.array([[cos, sin], [-sin, cos]])
    affine = np.column_stack([back, (wide / 2, tall / 2) - back @ (size[0] / 2, size[1] / 2)])
    # The map is between pixel corners, and OpenCV's is between pixel centres.
    centred = np.column_stack([back, affine @ (0.5, 0.5, 1) - 0.5])
    flags = (cv2.INTER_CUBIC if degrees % 90 else cv2.INTER_NEAREST) | cv2.WARP_INVERSE_MAP
    paper = np.median(pixels[::16, ::16].reshape(-1, 3), axis=0).tolist()
    view = cv2.warpAffine(pixels, centred, size, flags=flags, borderValue=paper)
    return View(np.asarray(view, np.uint8), degrees, affine)


def levelling_turn(cores: list[Core]) -> float:
    """Degrees clockwise that lay most of the text level, though perhaps upside down. 0 when it is level enough."""
    long = [core for core in cores if core.direction is not None]
    if not long:
        return 0.0
    directions, weights = np.array([(core.direction, core.length**2 / core.thickness) for core in long]).T
    typical = float(np.quantile(directions, 0.5, weights=weights, method="inverted_cdf"))
    agreeing = np.abs(directions - typical) < 3
    if weights[agreeing].sum() < 0.6 * weights.sum():
        return 0.0
    quarter = 90 * round(typical / 90)
    # A line or two that lean are levelled one by one, at less cost.
    skewed = abs(typical - quarter) > SLIGHT_SKEW and agreeing.sum() >= 3
    return -(typical if skewed else quarter)
