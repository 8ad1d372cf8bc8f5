"""The main colours of a picture."""

import colorsys
import math
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

MAX_SAMPLES = 40_000  # Measures a share to within about half a percent.
SAME_COLOUR_DELTA_E = 14.0  # Shades closer than this in CIELAB are one colour to a viewer.
FLAT_SHARE = 0.02  # One exact colour over this much of a picture is a drawn surface, however close to its neighbour.
SOLID_SHARE = 0.5  # Of a surface's samples, at least this many have its colour above and beside them.
MIN_SHARE = 0.004  # A button on a page still counts.
MAX_GROUPS = 32
MAX_COLOURS = 8
BIN_LEVELS = 16  # Pools a photograph's noise, so that groups start where its colours are densest.

GREY_CHROMA = 0.1  # Of full scale; below it a hue is only a tint.
DARK_VALUE = 0.45
_GREYS = ((0.14, "black"), (0.35, "dark gray"), (0.7, "gray"), (0.94, "light gray"), (1.0, "white"))
_HUES = (
    (15, "red"),
    (42, "orange"),
    (68, "yellow"),
    (165, "green"),
    (190, "teal"),
    (255, "blue"),
    (310, "purple"),
    (342, "pink"),
    (360, "red"),
)


@dataclass(frozen=True)
class MainColour:
    hex: str
    name: str
    share: float


def main_colours(pixels: NDArray[np.uint8]) -> list[MainColour]:
    """Largest share first. A drawn surface keeps its exact value; a photographed one gets its average."""
    # Picking pixels, unlike scaling, makes no new colours.
    step = max(1, math.isqrt(pixels.shape[0] * pixels.shape[1] // MAX_SAMPLES))
    grid = pixels[::step, ::step]
    samples = grid.reshape(-1, 3)
    lab = cv2.cvtColor(samples[None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[0]
    exact, bins = _pack(samples), _pack(samples // BIN_LEVELS)
    flat = np.isin(exact, _surfaces(exact.reshape(grid.shape[:2])))
    left = np.ones(len(samples), bool)
    groups: list[MainColour] = []
    while left.any() and len(groups) < MAX_GROUPS:
        drawn = left & flat
        seed = exact == _commonest(exact[drawn]) if drawn.any() else left & (bins == _commonest(bins[left]))
        members = seed | (left & ~flat & (np.linalg.norm(lab - lab[seed].mean(0), axis=1) < SAME_COLOUR_DELTA_E))
        core = exact == _commonest(exact[members])
        rgb = samples[core if drawn.any() or 2 * core.sum() > members.sum() else members].mean(0).round()
        groups.append(_main_colour(*map(int, rgb), share=float(members.mean())))
        left &= ~members
    return sorted((colour for colour in groups if colour.share >= MIN_SHARE), key=lambda colour: -colour.share)[
        :MAX_COLOURS
    ]


def hex_colour(rgb: Iterable[int]) -> str:
    return "#" + bytes(rgb).hex()


def colour_name(red: int, green: int, blue: int) -> str:
    turn, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    if saturation * value < GREY_CHROMA:
        return next(name for limit, name in _GREYS if value * (1 - saturation / 2) <= limit)
    hue = next(name for limit, name in _HUES if turn * 360 <= limit)
    pale = saturation < 0.4 and value > 0.7
    if hue in ("orange", "yellow") and pale:
        return "beige"
    if hue in ("orange", "yellow") and value < 0.7:
        return "brown" if hue == "orange" else "olive"
    if pale:
        return "pink" if hue == "red" else f"light {hue}"
    return f"dark {hue}" if value < DARK_VALUE else hue


def _surfaces(grid: NDArray[np.int32]) -> NDArray[np.int32]:
    """Exact colours that fill whole areas. A grey photograph has common values too, but scattered ones."""
    values, index, counts = np.unique(grid.ravel(), return_inverse=True, return_counts=True)
    inside = (grid == np.roll(grid, 1, 0)) & (grid == np.roll(grid, 1, 1))
    solid = np.bincount(index, inside.ravel()) >= SOLID_SHARE * counts
    return values[solid & (counts >= FLAT_SHARE * grid.size)]


def _main_colour(red: int, green: int, blue: int, *, share: float) -> MainColour:
    return MainColour(hex_colour((red, green, blue)), colour_name(red, green, blue), round(share, 3))


def _pack(samples: NDArray[np.integer]) -> NDArray[np.int32]:
    return samples.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)


def _commonest(values: NDArray[np.int32]) -> int:
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()])
