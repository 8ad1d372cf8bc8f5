"""Colour as charts and diagrams use it: few flat colours on a flat background."""

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.colours import Colour, levels_apart
from local_eyes.engines.imaging.geometry import Box, grow
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr.ink import paper_colour

Mask = NDArray[np.bool_]

# Levels in any channel. JPEG moves a flat colour by less, and two colours of one palette differ by more.
SAME_COLOUR = 14


def as_colour(channels: NDArray[np.generic]) -> Colour:
    red, green, blue = np.rint(channels.astype(float)).astype(int).tolist()
    return red, green, blue


def paper_behind(pixels: Pixels, box: Box) -> Colour:
    return as_colour(paper_colour(crop(pixels, grow(box, 2))))


def strongest_channel(pixels: Pixels) -> Pixels:
    red, green, blue = cv2.split(pixels)
    return np.asarray(cv2.max(cv2.max(red, green), blue), np.uint8)


def difference(pixels: Pixels, colour: Colour) -> Pixels:
    """How far each pixel is from a colour, in the channel where they differ most."""
    return strongest_channel(np.asarray(cv2.absdiff(pixels, np.array([*colour, 0], np.float64)), np.uint8))


def roughness(pixels: Pixels) -> Pixels:
    """How much the colour changes around each pixel."""
    return strongest_channel(np.asarray(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, square(3)), np.uint8))


def morphed(mask: Mask | Pixels, operation: int, rows: int, columns: int) -> Pixels:
    kernel = np.ones((rows, columns), np.uint8)
    if operation != cv2.MORPH_CLOSE:
        return np.asarray(cv2.morphologyEx(mask.view(np.uint8), operation, kernel), np.uint8)
    # Without a margin, the gap between a shape and the border would be closed too.
    padded = cv2.copyMakeBorder(mask.view(np.uint8), rows, rows, columns, columns, cv2.BORDER_CONSTANT, value=0)
    return np.ascontiguousarray(cv2.morphologyEx(padded, operation, kernel)[rows:-rows, columns:-columns], np.uint8)


def square(side: int) -> Pixels:
    return np.ones((side, side), np.uint8)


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


def hue_angle(one: Colour, other: Colour, paper: Colour) -> float:
    """Degrees between two colours as seen from the paper. A colour keeps its direction when thin or translucent."""
    a, b = np.subtract(one, paper), np.subtract(other, paper)
    return float(np.degrees(np.arccos(np.clip(a @ b / max(1.0, float(np.linalg.norm(a) * np.linalg.norm(b))), -1, 1))))


def runs(marked: Mask) -> list[tuple[int, int]]:
    """The start and end of each run of True."""
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def components(marked: Mask | Pixels, connectivity: int = 8) -> tuple[NDArray[np.int32], list[Box], list[int]]:
    """Each pixel's number, and the box and the area of each component. Number 1 comes first in the lists."""
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(marked.view(np.uint8), connectivity=connectivity)
    boxes = [(x, y, x + wide, y + tall) for x, y, wide, tall in stats[1:, :4].tolist()]
    return np.asarray(numbers, np.int32), boxes, stats[1:, 4].tolist()
