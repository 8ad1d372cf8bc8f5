"""Turning a patch of text into the full recogniser's input."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import grow, height
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.ink import crop, grey
from local_eyes.engines.ocr.patches import Patch

# Pixels. The recogniser was trained at 48 with a roomy border; a tight one keeps the letters' size for less work.
STRIP_HEIGHT = 40
# In text heights: the blank border at the sides, and above and below for a first and a second look.
SIDE_BORDER, TIGHT_BORDER, ROOMY_BORDER = 0.2, 0.1, 0.17
# Time goes with a strip's width. The recogniser takes a step every 8 pixels and needs two steps a character;
# it needs more where the letters are blurred or tiny, and a second look gets more still.
CRISP_WIDTH, ROUGH_WIDTH, SECOND_LOOK_WIDTH = 15.5, 18.5, 23.0
# Pixels. Smaller letters run into each other.
SMALLEST_CRISP_HEIGHT = 9
# The runtime compiles kernels for each new width, at 4 MB each, so widths come in steps of this ratio.
# A second look has room to spare, and takes every other one.
WIDTH_STEP = 1.18
NARROWEST = 32
# Levels between the darkest and the lightest value. A fainter strip is stretched to twice this.
FAINT_CONTRAST = 80


@dataclass(frozen=True, eq=False)
class Strip:
    pixels: Pixels
    left: float
    right: float
    """The columns of the patch's pixels that the strip spans."""
    crisp: bool

    def x_of(self, share: float) -> float:
        return self.left + share * (self.right - self.left)


def _character_count(text: Pixels) -> float:
    """An estimate, good to about a fifth, from the number of strokes and the shape of the box."""
    rows = grey(text[[int(len(text) * share) for share in (0.3, 0.42, 0.55, 0.67)]]).astype(np.int16)
    strokes = np.abs(np.diff(rows, axis=1)).sum() / (2 * len(rows) * max(1, int(np.ptp(rows))))
    return 1.15 * math.sqrt(strokes * text.shape[1] / len(text))


def is_crisp(patch: Patch) -> bool:
    """Whether this was drawn on a screen, where the background is one exact colour right up to the letters."""
    if patch.paper is None:
        return False
    shades = np.bincount(grey(crop(patch.pixels, grow(patch.box, 1))).ravel())
    paper = int(shades.argmax())
    return bool(shades[paper] > 0.75 * shades[max(0, paper - 6) : paper + 7].sum())


def strip_of(patch: Patch, *, second_look: bool = False) -> Strip:
    border_share = ROOMY_BORDER if second_look else TIGHT_BORDER
    border, side = (max(1, round(share * height(patch.box))) for share in (border_share, SIDE_BORDER))
    outer = patch.box[0] - side, patch.box[1] - border, patch.box[2] + side, patch.box[3] + border
    # On plain paper the border is painted, which keeps frames, icons and the next line out of it.
    left, top, right, bottom = grow(patch.box, border if patch.paper is None else 1)
    if second_look:  # The surroundings above and below are kept, in case the box missed a mark.
        top, bottom = outer[1], outer[3]
    text = crop(patch.pixels, (left, top, right, bottom))
    tall, wide = patch.pixels.shape[:2]
    missing = max(0, top) - outer[1], outer[3] - min(tall, bottom), max(0, left) - outer[0], outer[2] - min(wide, right)
    if patch.paper is None:
        framed = cv2.copyMakeBorder(text, *missing, cv2.BORDER_REPLICATE)
    else:
        framed = cv2.copyMakeBorder(text, *missing, cv2.BORDER_CONSTANT, value=patch.paper.tolist())
    crisp = is_crisp(patch)
    each = CRISP_WIDTH if crisp and height(patch.box) >= SMALLEST_CRISP_HEIGHT else ROUGH_WIDTH
    each = SECOND_LOOK_WIDTH if second_look else each
    darkest, lightest = int(framed.min()), int(framed.max())
    if 0 < lightest - darkest < FAINT_CONTRAST:
        gain = 2 * FAINT_CONTRAST / (lightest - darkest)
        framed = cv2.convertScaleAbs(framed, alpha=gain, beta=128 - gain * (darkest + lightest) / 2)
    natural = framed.shape[1] * STRIP_HEIGHT / framed.shape[0]
    wanted = each * (_character_count(crop(patch.pixels, patch.box)) + 0.8)
    wanted = min(max(wanted, natural * each / 25), natural * each / 14)
    stride = 2 if second_look else 1
    steps = max(0, stride * round(math.log(wanted / NARROWEST, WIDTH_STEP) / stride))
    size = round(NARROWEST * WIDTH_STEP**steps / 8) * 8, STRIP_HEIGHT
    method = cv2.INTER_AREA if framed.shape[0] > 1.5 * STRIP_HEIGHT else cv2.INTER_LINEAR
    return Strip(np.asarray(cv2.resize(framed, size, interpolation=method), np.uint8), outer[0], outer[2], crisp)
