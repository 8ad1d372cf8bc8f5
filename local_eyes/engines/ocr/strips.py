"""Turning a patch of text into a recogniser's input. Training uses the same code."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import grow, height, intersection
from local_eyes.engines.imaging.ink import background_colour, distance_from
from local_eyes.engines.imaging.pixels import Pixels, bounds_of, clip, crop
from local_eyes.engines.ocr.ctc import Glyph
from local_eyes.engines.ocr.patches import Patch

# Pixels of our recognisers' strip: its height, the height of the ink in it, the blank at each end, and a step's width.
HEIGHT, INK_HEIGHT, SIDE, STEP = 24, 20, 4, 4
# Widening gives a narrow letter the two steps that it needs.
WIDENING = 1.2
# Grey levels. Anything fainter is not stretched to full strength, or noise would pass for ink.
LEAST_CONTRAST = 16
# Factors. Enlarged more than the first, a pixel of margin would not fit. Shrunk below the second, pixels are averaged.
NO_MARGIN_SCALE, AVERAGING_SCALE = 2.5, 0.7

# Pixels. The full recogniser was trained at 48 with a roomy border; a tight one keeps the letters' size for less work.
FULL_HEIGHT = 40
# In text heights: its blank border at the sides, and above and below.
FULL_SIDE, FULL_BORDER = 0.2, 0.15
# Pixels a character. It takes a step every 8 and needs two steps a character, and time goes with the width.
FULL_CHARACTER_WIDTH = 20
# It loses letters that are narrowed or widened by more than these factors.
FULL_STRETCH = 0.85, 1.5
# The runtime compiles kernels for each new width, at 4 MB each, so widths come in steps of this ratio from the least.
FULL_WIDTH_STEP, FULL_NARROWEST = 1.25, 32
# Levels between the darkest and the lightest value. A fainter strip is stretched to twice this.
FULL_FAINT_CONTRAST = 80


@dataclass(frozen=True, eq=False)
class Strip:
    pixels: Pixels
    left: float
    right: float
    """The columns of the patch's pixels that the strip spans."""

    def placed(self, glyphs: list[Glyph], frames: int) -> list[Glyph]:
        """Glyphs that were placed in so many frames, in the patch's pixels."""
        left, frame = self.left, (self.right - self.left) / frames
        return [Glyph(g[0], left + g.left * frame, left + g.right * frame, *g[3:]) for g in glyphs]


def _resized(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    method = cv2.INTER_AREA if size[1] < AVERAGING_SCALE * len(pixels) else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8)


def ink_strip(patch: Patch) -> Strip:
    """For our recognisers: how far each pixel is from the background, so that neither colour nor contrast matters."""
    scale = INK_HEIGHT / height(patch.box)
    # The soft edges of the letters lie just outside their box.
    whole = bounds_of(patch.pixels)
    shown = intersection(grow(patch.box, int(scale < NO_MARGIN_SCALE)), whole)
    part = crop(patch.pixels, shown)
    ink = distance_from(part, background_colour(part) if patch.background is None else patch.background)
    tall, wide = min(HEIGHT, max(1, round(len(ink) * scale))), max(1, round(ink.shape[1] * scale * WIDENING))
    small = _resized(ink, (wide, tall))
    strip = np.zeros((HEIGHT, math.ceil((wide + 2 * SIDE) / STEP) * STEP), np.uint8)
    above, gain = (HEIGHT - tall) // 2, 255 / max(LEAST_CONTRAST, int(small.max()))
    strip[above : above + tall, SIDE : SIDE + wide] = cv2.convertScaleAbs(small, alpha=gain)
    column = ink.shape[1] / wide
    return Strip(strip, shown[0] - SIDE * column, shown[0] + (strip.shape[1] - SIDE) * column)


def full_width(steps: int) -> int:
    return round(FULL_NARROWEST * FULL_WIDTH_STEP**steps / 8) * 8


def colour_strip(patch: Patch, characters: float) -> Strip:
    """For the full recogniser, with room for about so many characters."""
    border, side = (max(1, round(share * height(patch.box))) for share in (FULL_BORDER, FULL_SIDE))
    outer = patch.box[0] - side, patch.box[1] - border, patch.box[2] + side, patch.box[3] + border
    # On a plain background the sides are painted, which keeps frames and icons out. Above and below, the box may have
    # missed a mark.
    left, _, right, _ = grow(patch.box, border if patch.background is None else 1)
    shown = clip((left, outer[1], right, outer[3]), patch.pixels)
    missing = shown[1] - outer[1], outer[3] - shown[3], shown[0] - outer[0], outer[2] - shown[2]
    if patch.background is None:
        framed = cv2.copyMakeBorder(crop(patch.pixels, shown), *missing, cv2.BORDER_REPLICATE)
    else:
        framed = cv2.copyMakeBorder(
            crop(patch.pixels, shown), *missing, cv2.BORDER_CONSTANT, value=patch.background.tolist()
        )
    darkest, lightest = int(framed.min()), int(framed.max())
    if 0 < lightest - darkest < FULL_FAINT_CONTRAST:
        gain = 2 * FULL_FAINT_CONTRAST / (lightest - darkest)
        framed = cv2.convertScaleAbs(framed, alpha=gain, beta=128 - gain * (darkest + lightest) / 2)
    natural = framed.shape[1] * FULL_HEIGHT / framed.shape[0]
    wanted = natural * np.clip(FULL_CHARACTER_WIDTH * (characters + 1) / natural, *FULL_STRETCH)
    steps = max(0, round(math.log(wanted / FULL_NARROWEST, FULL_WIDTH_STEP)))
    size = full_width(steps), FULL_HEIGHT
    return Strip(_resized(np.asarray(framed, np.uint8), size), outer[0], outer[2])
