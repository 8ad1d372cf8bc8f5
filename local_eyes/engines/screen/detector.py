"""Runs the detector network, which says for each small cell of a screenshot what lies there."""

import math
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from local_eyes.engines.network import Network
from local_eyes.engines.ocr.memo import Memo
from local_eyes.engines.ocr.model import Pixels
from local_eyes.engines.screen.cells import Cells, Planes
from local_eyes.engines.screen.channels import CELL_PX, SIDE_MULTIPLE_PX, WORKING_SCALE, network_input

# A page is read in bands, which bounds memory and lets an unchanged band be remembered. In network pixels:
BAND_PX = 320
# How much of its neighbour a band sees: a field with its label.
BAND_CONTEXT_PX = 48
REMEMBERED_BANDS = 12

_network = Network(Path(__file__).with_name("detector.onnx"))


def _answers(band: Pixels) -> list[Planes]:
    return [planes[0] for planes in _network.run(network_input(band)[None])]


_bands = Memo(_answers, REMEMBERED_BANDS)


def load_soon() -> None:
    _network.load_soon()


def look(pixels: Pixels, density: float) -> Cells:
    small = _scaled(pixels, WORKING_SCALE / density)
    below, beside = (-side % SIDE_MULTIPLE_PX for side in small.shape[:2])
    padded = np.asarray(cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_REPLICATE), np.uint8)
    rows = len(padded)
    count = max(1, math.ceil((rows - 2 * BAND_CONTEXT_PX) / BAND_PX))
    # Bands are of one height, since the network is set up anew for each size.
    seen = math.ceil((rows + 2 * BAND_CONTEXT_PX * (count - 1)) / count / SIDE_MULTIPLE_PX) * SIDE_MULTIPLE_PX
    tops = np.linspace(0, (rows - seen) // CELL_PX, count).round().astype(int).tolist()
    seams = [0, *((top + lower + seen // CELL_PX) // 2 for top, lower in pairwise(tops)), rows // CELL_PX]
    parts = [
        [planes[:, first - top : last - top] for planes in _bands.one(padded[top * CELL_PX :][:seen])]
        for top, (first, last) in zip(tops, pairwise(seams), strict=True)
    ]
    controls, roles, flags, edges = (np.concatenate(planes, 1) for planes in zip(*parts, strict=True))
    return Cells(controls, roles, flags, edges, density)


def _scaled(pixels: Pixels, scale: float) -> Pixels:
    """Halving and then interpolating keeps hairlines, at a fifth of the cost of averaging areas."""
    # Padding comes first so that even a picture of one pixel can be shrunk.
    if min(pixels.shape[:2]) < (least := math.ceil(2 / scale)):
        pixels = np.pad(pixels, ((0, least), (0, least), (0, 0)), "edge")
    while scale < 0.5:
        pixels, scale = np.asarray(cv2.resize(pixels, None, fx=0.5, fy=0.5), np.uint8), 2 * scale
    return np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale), np.uint8)
