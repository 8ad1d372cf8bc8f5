"""Runs the detector network, which classifies each cell of a screenshot."""

import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from local_eyes.engines.imaging.memo import Memo
from local_eyes.engines.imaging.network import Network
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.screen.elements.cells import CellPredictions, Planes
from local_eyes.engines.screen.elements.channels import CELL_PX, SIDE_MULTIPLE_PX, WORKING_SCALE, network_input

# A page is read in bands, which bounds memory and lets an unchanged band be cached. In network pixels:
BAND_PX = 256
# How much of its neighbour a band sees: a field with its label.
BAND_CONTEXT_PX = 48
CACHED_BANDS = 8

WEIGHTS = Path(__file__).with_name("detector.onnx")

network = Network(WEIGHTS, many_small=True)


def _predict(bands: Iterator[Pixels]) -> Iterator[list[Planes]]:
    for _, outputs in network.run_each(bands, lambda band: network_input(band)[None]):
        yield [planes[0] for planes in outputs]


_bands = Memo(_predict, CACHED_BANDS)


def detect(pixels: Pixels, density: float) -> CellPredictions:
    small = _scaled(pixels, WORKING_SCALE / density)
    below, beside = (-side % SIDE_MULTIPLE_PX for side in small.shape[:2])
    padded = np.asarray(cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_REPLICATE), np.uint8)
    tall, tops = _band_layout(len(padded))
    outputs = _bands.each([padded[top : top + tall] for top in tops])
    # Neighbouring bands meet in the middle of their overlap.
    seams = [0, *((top + tall + lower) // 2 for top, lower in pairwise(tops)), tops[-1] + tall]
    parts = [
        [planes[:, (first - top) // CELL_PX : (last - top) // CELL_PX] for planes in band]
        for band, top, (first, last) in zip(outputs, tops, pairwise(seams), strict=True)
    ]
    controls, roles, flags, edges = (np.concatenate(planes, 1) for planes in zip(*parts, strict=True))
    return CellPredictions(controls, roles, flags, edges, density)


def _band_layout(rows: int) -> tuple[int, list[int]]:
    """Their height and their tops. One height spares setting the network up again, and pairs keep two cores busy."""
    count = 1 if rows <= BAND_PX + 2 * BAND_CONTEXT_PX else 2 * math.ceil((rows - 2 * BAND_CONTEXT_PX) / (2 * BAND_PX))
    tall = math.ceil((rows + 2 * BAND_CONTEXT_PX * (count - 1)) / count / SIDE_MULTIPLE_PX) * SIDE_MULTIPLE_PX
    return tall, [CELL_PX * round(top / CELL_PX) for top in np.linspace(0, rows - tall, count).tolist()]


def _scaled(pixels: Pixels, scale: float) -> Pixels:
    """Halving and then interpolating keeps hairlines, at a fifth of the cost of averaging areas."""
    # Padding comes first so that even a picture of one pixel can be shrunk.
    if min(pixels.shape[:2]) < (least := math.ceil(2 / scale)):
        pixels = np.pad(pixels, ((0, least), (0, least), (0, 0)), "edge")
    while scale < 0.5:
        pixels, scale = np.asarray(cv2.resize(pixels, None, fx=0.5, fy=0.5), np.uint8), 2 * scale
    return np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale), np.uint8)
