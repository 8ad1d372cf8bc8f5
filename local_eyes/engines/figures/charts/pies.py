"""Pies and rings: the share of the circle that each colour takes."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.figures.charts.filled_shapes import Disc
from local_eyes.engines.figures.colours import SAME_COLOUR, channel_distance
from local_eyes.engines.imaging.colours import Colour, as_colour, levels_apart
from local_eyes.engines.imaging.masks import true_runs
from local_eyes.engines.imaging.pixels import Mask, Pixels

# The disc is sampled on a polar grid of this many angles and radii.
STEPS, RINGS = 1440, 40
# Levels. Each colour is a median of many pixels, so it is surer than one pixel's.
SAME_SLICE = 6
# Of the circle. What no slice of a flat colour explains; a photograph in a round frame has far more.
MOST_UNEXPLAINED = 0.2


@dataclass(frozen=True)
class Slice:
    colour: Colour
    start: float  # in turns, clockwise from the top
    share: float

    def turns_from(self, turn: float) -> float:
        """From its middle."""
        return abs((turn - self.start - self.share / 2 + 0.5) % 1 - 0.5)


def find_slices(pixels: Pixels, disc: Disc) -> list[Slice]:
    """Clockwise from the top. Empty unless the disc is made of wedges."""
    colours = _colours_around(pixels, disc)
    if colours is None:
        return []
    # Two pixels of the rim to each side must agree.
    reach = max(1, math.ceil(STEPS / (2 * math.pi * disc.radius)))
    steady = np.abs(np.roll(colours, reach, 0) - np.roll(colours, -reach, 0)).max(1) <= SAME_COLOUR
    steady &= np.abs(colours - disc.background).max(1) > SAME_COLOUR / 2
    if steady.all() or steady.mean() < 1 - MOST_UNEXPLAINED:
        return []
    origin = int(steady.argmin())
    wedges = _wedges(np.roll(colours, -origin, 0), np.roll(steady, -origin), 2 * reach, disc)
    if len(wedges) < 2:
        return []
    # A line between two slices is theirs in equal parts. A wider gap is a slice in the colour of the background.
    gaps = [(wedges[n][1] - wedges[n - 1][2]) % STEPS for n in range(len(wedges))]
    halves = (np.minimum(gaps, np.median(gaps) + 2 * reach) / 2).tolist()
    slices = [
        Slice(
            colour,
            (start - halves[n] + origin) / STEPS % 1,
            (end - start + halves[n] + halves[(n + 1) % len(wedges)]) / STEPS,
        )
        for n, (colour, start, end) in enumerate(wedges)
    ]
    return sorted(slices, key=lambda one: (one.start + 0.005) % 1)


def _colours_around(pixels: Pixels, disc: Disc) -> NDArray[np.int_] | None:
    """The median colour at each angle, in the outermost filled band. None unless that band has flat colours."""
    angles = (np.arange(STEPS, dtype=np.float32) + 0.5) * (2 * np.pi / STEPS)
    radii = np.linspace(0.45 * disc.radius, 0.98 * disc.radius - 2, RINGS, dtype=np.float32)[:, None]
    xs = (disc.x - 0.5 + radii * np.sin(angles)).astype(np.float32)
    ys = (disc.y - 0.5 - radii * np.cos(angles)).astype(np.float32)
    polar = np.asarray(cv2.remap(pixels, xs, ys, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE), np.uint8)
    if not (bands := true_runs((channel_distance(polar, disc.background) > SAME_COLOUR).mean(1) > 0.7)):
        return None
    first, last = bands[-1]
    band = polar[first + (last - first > 3) : last]
    colours: NDArray[np.int_] = np.sort(band, axis=0)[len(band) // 2].astype(int)
    return colours if (np.abs(band - colours).max(2) <= 2 * SAME_COLOUR).mean() >= 1 - MOST_UNEXPLAINED else None


def _wedges(colours: NDArray[np.int_], steady: Mask, narrowest: int, disc: Disc) -> list[tuple[Colour, float, float]]:
    """The colour, first step and last step of each stretch of one steady colour."""
    wedges: list[tuple[Colour, float, float]] = []
    for start, end in true_runs(steady):
        colour = as_colour(np.median(colours[start:end], axis=0))
        if end - start <= narrowest:
            continue
        if (
            wedges
            and levels_apart(colour, wedges[-1][0]) <= SAME_SLICE
            and not _parted(colours, wedges[-1][2], start, disc)
        ):
            wedges[-1] = wedges[-1][0], wedges[-1][1], end  # only a label lay between
        else:
            wedges.append((colour, start, end))
    if (
        len(wedges) > 2
        and levels_apart(wedges[0][0], wedges[-1][0]) <= SAME_SLICE
        and not _parted(np.roll(colours, STEPS // 2, 0), wedges[-1][2] - STEPS // 2, wedges[0][1] + STEPS // 2, disc)
    ):
        colour, opening, _ = wedges.pop()
        wedges[0] = colour, opening - STEPS, wedges[0][2]
    return wedges


def _parted(colours: NDArray[np.int_], start: float, end: float, disc: Disc) -> bool:
    """Whether a thin line of background lies between two steps."""
    between = colours[int(start) : int(end)]
    return (
        bool(len(between))
        and bool((np.abs(between - disc.background).max(1) <= SAME_COLOUR).any())
        and end - start < 12
    )
