"""Colour as charts and diagrams use it: few flat colours on a flat background."""

import math
import operator

import cv2
import numpy as np

from local_eyes.engines.imaging.colours import Colour, as_colour, levels_apart
from local_eyes.engines.imaging.geometry import Box, grow
from local_eyes.engines.imaging.ink import background_colour
from local_eyes.engines.imaging.masks import square
from local_eyes.engines.imaging.pixels import Pixels, crop

# Levels in any channel. JPEG moves a flat colour by less, and two colours of one palette differ by more.
SAME_COLOUR = 14


def background_at(pixels: Pixels, box: Box) -> Colour:
    return as_colour(background_colour(crop(pixels, grow(box, 2))))


def max_channel(pixels: Pixels) -> Pixels:
    # Along the bytes of each row, which is quicker than splitting the channels.
    largest = cv2.dilate(pixels.reshape(len(pixels), -1), np.ones((1, 3), np.uint8)).reshape(pixels.shape)
    return np.asarray(cv2.extractChannel(largest, 1), np.uint8)


def channel_distance(pixels: Pixels, colour: Colour) -> Pixels:
    """How far each pixel is from a colour, in the channel where they differ most."""
    return max_channel(np.asarray(cv2.absdiff(pixels, np.array([*colour, 0], np.float64)), np.uint8))


def colour_gradient(pixels: Pixels) -> Pixels:
    """The morphological gradient: how much the colour changes around each pixel."""
    return max_channel(np.asarray(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, square(3)), np.uint8))


def common_colours(
    samples: Pixels, fewest: float, most: int = 16, alike: int = SAME_COLOUR
) -> list[tuple[Colour, int]]:
    """The colours that at least `fewest` of a list of pixels have, with their counts, commonest first."""
    coarse = samples.astype(np.int32) >> 3
    bins = coarse[:, 0] << 10 | coarse[:, 1] << 5 | coarse[:, 2]
    counts = np.bincount(bins, minlength=1)
    filled = np.flatnonzero(counts >= max(1, fewest / 4))
    found: dict[Colour, int] = {}
    for index in filled[np.argsort(-counts[filled], kind="stable")][: 6 * most].tolist():
        colour = as_colour(samples[bins == index][:256].mean(0))
        colour = next((known for known in found if levels_apart(known, colour) <= alike), colour)
        found[colour] = found.get(colour, 0) + int(counts[index])
    return sorted((item for item in found.items() if item[1] >= fewest), key=lambda item: -item[1])[:most]


def hue_angle(one: Colour, other: Colour, background: Colour) -> float:
    """Degrees between two colours' offsets from the background. Blending with the background keeps that direction."""
    a, b = ([level - base for level, base in zip(colour, background, strict=True)] for colour in (one, other))
    cosine = sum(map(operator.mul, a, b)) / max(1.0, math.hypot(*a) * math.hypot(*b))
    return math.degrees(math.acos(max(-1.0, min(1.0, cosine))))
