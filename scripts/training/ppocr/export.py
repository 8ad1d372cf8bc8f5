"""Derive the shipped detector and recogniser from the PP-OCRv6 files in the `rapidocr` wheel.

`python -m scripts.training.ppocr.export FOLDER_OF_THE_TWO_ONNX_FILES`
"""

import random
import sys
from pathlib import Path

import cv2
import numpy as np
import onnx
from onnx import TensorProto, helper, version_converter

from local_eyes.engines.ocr.model import WEIGHTS
from local_eyes.engines.ocr.strips import colour_strip
from local_eyes.engines.ocr.tiles import TILE_HEIGHT
from scripts.training.common.export import stamp
from scripts.training.common.graph import Graph
from scripts.training.ppocr.rewrites import streamline
from scripts.training.quick.data import MIX
from scripts.training.text.drawn_lines import draw_line
from scripts.training.text.line_texts import Material

NOTICE = "Changed from PaddleOCR's PP-OCRv6 (Apache-2.0): byte input, 8-bit weights, and other outputs. See NOTICE.md."


def opened(path):
    """The model, taking RGB bytes as pictures hold them in place of BGR planes from -1 to 1."""
    graph = Graph(version_converter.convert_version(onnx.load(path), 13), NOTICE)
    graph.input = helper.make_tensor_value_info("pixels", TensorProto.UINT8, [1, "height", "width", 3])
    first = graph.of_kind("Conv")[0]
    planes = graph.insert(first, "Transpose", graph.insert(first, "Cast", "pixels", to=1), perm=[0, 3, 1, 2])
    scaled = graph.insert(first, "Mul", planes, np.float32(1 / 127.5))
    first.input[0] = graph.insert(first, "Add", scaled, np.float32(-1))
    graph.constants[first.input[1]] = graph.constants[first.input[1]][:, ::-1].copy()
    return graph


def prepare_recogniser(source, target, pictures):
    """The last layer leaves the graph, so that its thousands of rare characters are scored only when one is likely."""
    graph = opened(source)
    last = graph.of_kind("MatMul")[-1]
    bias = graph.constants[graph.of_kind("Add")[-1].input[1]]
    characters = next(entry.value for entry in graph.model.metadata_props if entry.key == "character")
    np.savez(
        target / "characters.npz",
        codes=np.array([0, *map(ord, characters.replace("\n", "")), ord(" ")], np.uint32),
        weights=np.vstack([graph.constants[last.input[1]], bias]).T.astype(np.float16),
    )
    graph.quantise(pictures, lambda a, b, kernel: kernel == 1 and max(a, b) <= 2 * min(a, b) >= 192)
    onnx.save(graph.build([last.input[0]]), target / "recogniser.onnx")


def prepare_detector(source, target, pictures):
    graph = opened(source)

    def is_heavy(outputs, inputs, kernel):
        return (kernel == 3 and inputs >= 48) or (
            kernel == 1 and min(outputs, inputs) * 2 >= max(outputs, inputs) >= 96
        )

    graph.quantise(pictures, is_heavy)
    streamline(graph)
    onnx.save(graph.build(graph.outputs), target / "detector.onnx")


def calibration_lines(material):
    rng = random.Random(1)
    lines = (draw_line(rng, material, MIX) for _ in range(200))
    return [colour_strip(line.patch, len(line.marks)).pixels for line in lines]


def calibration_tiles(material):
    """Lines of many sizes and colours, scattered over plain backgrounds."""
    rng = random.Random(2)
    for _ in range(40):
        tile = np.full((TILE_HEIGHT, 256, 3), rng.choice([15, 40, 128, 245, 255, 255]), np.uint8)
        for _ in range(rng.randint(2, 14)):
            scale = rng.uniform(0.4, 1)
            line = cv2.resize(
                draw_line(rng, material, MIX).patch.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
            )
            place = tile[rng.randrange(TILE_HEIGHT) :, rng.randrange(200) :][: len(line), : line.shape[1]]
            place[:] = line[: len(place), : place.shape[1]]
        yield tile


if __name__ == "__main__":
    material, folder = Material(), Path(sys.argv[1])
    prepare_detector(folder / "PP-OCRv6_det_small.onnx", WEIGHTS, calibration_tiles(material))
    prepare_recogniser(folder / "PP-OCRv6_rec_small.onnx", WEIGHTS, calibration_lines(material))
    for name in ("detector.onnx", "recogniser.onnx", "characters.npz"):
        stamp(WEIGHTS / name, Path(__file__).with_name("CARD.md"))
