"""Round the trained quick recogniser to 8 bits, and ship it: `round_quick.py MATERIAL RUN_FOLDER`. Needs onnx."""

import sys
from pathlib import Path
from random import Random

import onnx

from local_eyes.engines.ocr.model import WEIGHTS
from local_eyes.engines.ocr.quick import quick_strip_of
from scripts.training.common.graph import Graph
from scripts.training.text.drawn_lines import draw_line
from scripts.training.text.line_texts import Material


def main(material: Material, run: Path) -> None:
    rng, graph = Random(1), Graph(onnx.load(run / "quick.onnx"))
    strips = [quick_strip_of(draw_line(rng, material).patch).pixels for _ in range(200)]
    head = graph.constants[graph.of_kind("Conv")[-1].input[1]]
    # The first and the last layer cost little, and would lose most by rounding.
    graph.quantise(strips, lambda outputs, inputs, _: inputs > 1 and outputs != len(head))
    onnx.save(graph.build(graph.outputs), WEIGHTS / "quick.onnx")


if __name__ == "__main__":
    main(Material(Path(sys.argv[1])), Path(sys.argv[2]))
