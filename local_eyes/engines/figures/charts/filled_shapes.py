"""Large filled shapes anywhere on a page: the discs of pies, and bars that have no axis. Sought at a small scale."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from local_eyes.engines.figures.colours import SAME_COLOUR, channel_distance, common_colours
from local_eyes.engines.imaging.colours import Colour
from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.imaging.masks import square
from local_eyes.engines.imaging.pixels import Pixels

# Pixels of the small copy to a text height. Letters and thin lines vanish in it.
SMALL_TEXT = 5
# A page, its cards and perhaps a side bar. Each covers this share of the picture; a photograph has no such colour.
MOST_BACKGROUNDS, BACKGROUND_SHARE = 3, 0.08
# In text heights. Avatars and icons are smaller.
SMALLEST_RADIUS = 2.5


@dataclass(frozen=True)
class Disc:
    x: float
    y: float
    radius: float
    background: Colour

    @property
    def box(self) -> Box:
        x, y, radius = self.x, self.y, self.radius
        return max(0, round(x - radius)), max(0, round(y - radius)), round(x + radius), round(y + radius)


@dataclass(frozen=True)
class FilledRectangle:
    box: Box
    background: Colour


def find_filled_shapes(pixels: Pixels, size: float) -> tuple[list[Disc], list[FilledRectangle]]:
    step = max(1, round(size / SMALL_TEXT))
    small = np.ascontiguousarray(pixels[::step, ::step])
    samples = small[::4, ::4].reshape(-1, 3)
    discs: list[Disc] = []
    rectangles: list[FilledRectangle] = []
    for background in _backgrounds(samples):
        inked = (channel_distance(small, background) > SAME_COLOUR).view(np.uint8)
        solid = cv2.morphologyEx(inked, cv2.MORPH_OPEN, square(3))
        for outline in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, wide, tall = cv2.boundingRect(outline)
            if (
                min(wide, tall) >= 3
                and cv2.contourArea(outline) > 0.88 * (wide - 1) * (tall - 1)
                and solid[y + tall // 2, x + wide // 2]
            ):
                rectangles.append(
                    FilledRectangle((x * step, y * step, (x + wide) * step, (y + tall) * step), background)
                )
        # Slices may have gaps between them.
        whole = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, square(5))
        for across, down, radius in _circles(np.asarray(whole, np.uint8), SMALLEST_RADIUS * size / step):
            disc = Disc(across * step + 0.5, down * step + 0.5, (radius + 0.5) * step, background)
            if all(np.hypot(disc.x - other.x, disc.y - other.y) > other.radius for other in discs):
                discs.append(disc)
    return discs, rectangles


def _backgrounds(samples: Pixels) -> list[Colour]:
    return [colour for colour, _ in common_colours(samples, BACKGROUND_SHARE * len(samples), MOST_BACKGROUNDS)]


def _circles(mask: Pixels, smallest: float) -> Iterator[tuple[float, float, float]]:
    """Outlines that are mostly one circle, largest first. A label may touch it, and a pale slice may be missing."""
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    for index in sorted(range(len(outlines)), key=lambda index: -len(outlines[index])):
        _, _, wide, tall = cv2.boundingRect(outlines[index])
        if family[0, index, 3] >= 0 or min(wide, tall) < 2 * smallest or max(wide, tall) > 1.6 * min(wide, tall):
            continue
        points = outlines[index][:, 0].astype(float)
        near = np.ones(len(points), bool)
        for share in (0.8, 0.7, 0.6, 0.6):
            terms = np.column_stack([2 * points[near], np.ones(near.sum())])
            x, y, rest = np.linalg.lstsq(terms, (points[near] ** 2).sum(1))[0].tolist()
            radius = max(0, rest + x * x + y * y) ** 0.5
            errors = np.abs(np.hypot(points[:, 0] - x, points[:, 1] - y) - radius)
            near = errors <= np.quantile(errors, share)
        on = points[errors <= 1 + 0.015 * radius]
        around = np.unique((np.degrees(np.arctan2(on[:, 1] - y, on[:, 0] - x)) // 10).astype(int))
        if radius >= smallest and len(around) >= 28 and len(on) > 0.6 * 5.6 * radius:
            yield x, y, radius
