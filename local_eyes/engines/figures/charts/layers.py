"""Which series each pixel of a plot belongs to. Thin and translucent marks keep their hue, but not their colour."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.figures.charts.legend import LegendEntry
from local_eyes.engines.figures.charts.plots import Plot
from local_eyes.engines.figures.colours import channel_distance, hue_angle
from local_eyes.engines.imaging.colours import Colour, as_colour
from local_eyes.engines.imaging.geometry import Box, grow, shift
from local_eyes.engines.imaging.masks import morphed, square
from local_eyes.engines.imaging.pixels import Pixels, crop

# Levels from the background: the palest fill of an area, and the palest line.
MIN_FILL_CONTRAST, MIN_LINE_CONTRAST = 16, 50
# Degrees of hue: within one series, and between two.
SAME_HUE, OTHER_HUE = 11, 14
# Levels between channels. Axes, grid lines and text have fewer.
GREY = 24
MOST_SERIES = 10


@dataclass(frozen=True, eq=False)
class Layer:
    colour: Colour
    entry: LegendEntry | None
    coverage: Pixels  # how much of each pixel of the plot it covers, in hundredths
    origin: tuple[int, int]  # of the plot


def find_layers(
    pixels: Pixels, plot: Plot, entries: Sequence[LegendEntry], hidden: Sequence[Box], text: Sequence[Box]
) -> list[Layer]:
    """Nothing in a `hidden` box counts, and nothing grey in a `text` box."""
    area = crop(pixels, plot.box)
    strength = channel_distance(area, plot.background)
    for box in hidden:
        crop(strength, shift(box, -plot.box[0], -plot.box[1]))[:] = 0
    rows, columns = np.nonzero(strength > MIN_FILL_CONTRAST)
    if not len(rows):
        return []
    samples = area[rows, columns]
    offsets = samples.astype(np.float32) - np.array(plot.background, np.float32)
    own = strength[rows, columns].astype(np.float32)
    peak = cv2.dilate(strength, square(3))[rows, columns].astype(np.float32)
    directions = offsets / np.sqrt(np.einsum("ij,ij->i", offsets, offsets))[:, None]
    tinted = np.maximum(np.maximum(offsets[:, 0], offsets[:, 1]), offsets[:, 2])
    tinted -= np.minimum(np.minimum(offsets[:, 0], offsets[:, 1]), offsets[:, 2])
    is_axis_or_text = _axes_and_text(strength, plot, text)[rows, columns] & (tinted < GREY)
    cores = (own >= MIN_LINE_CONTRAST) & (own >= 0.9 * peak)

    named: list[tuple[Colour, LegendEntry | None]] = [(entry.stroke, entry) for entry in entries]
    known = [colour for colour, _ in named]
    # Lines first: the fill under one has far more pixels, and may fade into another hue.
    thin = morphed(strength, cv2.MORPH_TOPHAT, *[round(0.7 * plot.size) | 1] * 2)[rows, columns] > MIN_LINE_CONTRAST / 2
    found = _cluster_hues(offsets[cores & thin & (tinted >= 2 * GREY)], known, plot)
    found += _cluster_hues(offsets[cores & (tinted >= GREY)], known + found, plot)
    if not known and not found:
        found = _cluster_hues(offsets[cores & ~is_axis_or_text], [], plot)[:1]
    named += [(colour, None) for colour in found]
    if not named:
        return []
    targets = np.array([colour for colour, _ in named], np.float32) - np.array(plot.background, np.float32)
    full = np.maximum(1, np.abs(targets).max(1))
    cosines = directions @ (targets / np.maximum(1, np.linalg.norm(targets, axis=1))[:, None]).T
    angles = np.degrees(np.arccos(np.clip(cosines, -1, 1)))
    # A light and a dark shade of one hue are told apart by the strongest pixel nearby.
    owner = (angles + 6 * np.abs(np.log(peak[:, None] / full))).argmin(1)
    layers = []
    for index, (colour, entry) in enumerate(named):
        mine = (owner == index) & (angles[:, index] < OTHER_HUE) & ~is_axis_or_text
        if np.ptp(targets[index]) >= 2 * GREY:
            mine &= tinted > 0.4 * own * np.ptp(targets[index]) / full[index]
        coverage = np.zeros(strength.shape, np.uint8)
        coverage[rows[mine], columns[mine]] = np.minimum(100 * own[mine] / full[index], 200)
        layers.append(Layer(colour, entry, coverage, plot.box[:2]))
    return layers


def _axes_and_text(strength: Pixels, plot: Plot, text: Sequence[Box]) -> NDArray[np.bool_]:
    """Text, rules that cross the plot, and what lies beyond the axes."""
    inked = strength > MIN_FILL_CONTRAST
    mask = np.zeros(strength.shape, bool)
    for axis, view in ((1, mask), (0, mask.T)):
        shares = inked.mean(axis)
        beside = np.minimum(np.roll(shares, 4), np.roll(shares, -4))
        view[np.convolve(shares - beside > 0.3, [1, 1, 1], "same") > 0] = True
    rim = round(0.7 * plot.size)
    mask[:, :rim] = mask[-rim:] = True
    for box in text:
        crop(mask, shift(grow(box, 2), -plot.box[0], -plot.box[1]))[:] = True
    return mask


def _cluster_hues(offsets: NDArray[np.float32], known: list[Colour], plot: Plot) -> list[Colour]:
    """The hues of many pixels that the known colours do not explain."""
    offsets = offsets[:: 1 + len(offsets) // 20_000]
    fewest = max(2 * plot.size, 0.004 * len(offsets))
    found: list[Colour] = []

    def along(colour: Colour, degrees: float) -> NDArray[np.bool_]:
        target = np.subtract(colour, plot.background)
        reach = np.linalg.norm(offsets, axis=1) * np.linalg.norm(target) * np.cos(np.radians(degrees))
        return np.asarray(offsets @ target >= reach)

    for colour in known:
        offsets = offsets[~along(colour, OTHER_HUE)]
    while len(offsets) >= fewest and len(found) < MOST_SERIES:
        coarse = (offsets // 24).astype(int) + 11
        bins = coarse @ (24 * 24, 24, 1)
        seed = as_colour(offsets[bins == np.bincount(bins).argmax()].mean(0) + plot.background)
        members = offsets[along(seed, SAME_HUE / 2)]
        offsets = offsets[~along(seed, SAME_HUE) & (bins != np.bincount(bins).argmax())]
        if len(members) < fewest:
            break
        lengths = np.linalg.norm(members, axis=1)
        colour = as_colour(np.median(members[lengths >= np.quantile(lengths, 0.8)], axis=0) + plot.background)
        if all(hue_angle(colour, other, plot.background) > SAME_HUE for other in [*known, *found]):
            found.append(colour)
    return found
