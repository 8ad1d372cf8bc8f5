"""The colours of text and borders, and which of them mean trouble."""

import colorsys
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, grow, height, width
from local_eyes.engines.imaging.ink import background_colour, distance_from
from local_eyes.engines.imaging.pixels import Pixels, crop

Colour = tuple[int, int, int]

# Degrees of hue. Red stops short of the pinks and oranges that brands and inline code use.
RED_HUES = (-21, 17)
AMBER_HUES = (17, 56)
# Levels between the strongest and weakest channel: for ink to have a colour, and for background to have a tint.
INK_CHROMA = 45
TINT_CHROMA = 7
# The edges of letters are mixed with the background. Pixels this near the farthest from it are the ink itself.
PURE_INK_SHARE = 0.7
_WARMTH = np.array([[1, -0.5, -0.5]])


@dataclass(frozen=True)
class TextColours:
    ink: Colour
    background: Colour

    @property
    def contrast(self) -> float:
        """In grey levels."""
        return sum(abs(ink - background) for ink, background in zip(self.ink, self.background, strict=True)) / 3


def as_colour(channels: NDArray[Any]) -> Colour:
    red, green, blue = (min(255, max(0, round(level))) for level in channels.tolist())
    return red, green, blue


def text_colours(pixels: Pixels, box: Box, pure: float = PURE_INK_SHARE) -> TextColours:
    # The first few letters tell as much as a whole line would.
    patch = crop(pixels, grow((box[0], box[1], min(box[2], box[0] + 16 * height(box)), box[3]), 1))
    background = background_colour(patch)
    # The outer rows may touch a neighbour's border.
    patch = patch[len(patch) // 5 : len(patch) - len(patch) // 5]
    distance = distance_from(patch, background)
    return TextColours(
        as_colour(patch[distance >= pure * distance.max()].mean(0).astype(np.uint8)), as_colour(background)
    )


def has_warm_pixel(pixels: Pixels, box: Box) -> bool:
    """A quick test that anything red or amber passes, and that grey and blue text does not."""
    patch = crop(pixels, box)
    return bool(patch.size) and int(cv2.transform(patch, _WARMTH).max()) >= TINT_CHROMA // 2


def chroma(colour: Colour) -> int:
    return max(colour) - min(colour)


def has_hue(colour: Colour, hues: tuple[int, int], least_chroma: int = INK_CHROMA) -> bool:
    hue = (colorsys.rgb_to_hsv(*colour)[0] * 360 + 180) % 360 - 180
    return chroma(colour) >= least_chroma and hues[0] <= hue < hues[1]


def fills_behind(pixels: Pixels, box: Box, background: Colour) -> bool:
    """Whether the background runs along the whole text, as a banner's does and a highlighted word's does not."""
    over = crop(pixels, (box[0], box[1] - 2, box[2], box[1] - 1))
    return bool(over.size) and float((distance_from(over, np.array(background, np.uint8)) < 4).mean()) > 0.9


def has_red_border(pixels: Pixels, box: Box, density: float) -> bool:
    """Judged along the bottom, which underlined fields have too. A red page behind the field does not count."""
    reach, inset = round(4 * density), width(box) // 3
    strip = crop(pixels, (box[0] + inset, box[3] - reach, box[2] - inset, box[3] + reach))
    if not strip.size:
        return False
    red = [has_hue(as_colour(row), RED_HUES) for row in strip.mean(1).astype(np.uint8)]
    return any(red) and not red[0] and not red[-1]


def levels_apart(one: Colour, other: Colour) -> int:
    """In the channel where they differ most."""
    return max(abs(a - b) for a, b in zip(one, other, strict=True))
