"""Exporting and scoring either line recogniser."""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from rapidfuzz.distance import Levenshtein

from local_eyes.engines.ocr.ctc import text_of
from local_eyes.engines.ocr.model import WEIGHTS
from local_eyes.engines.ocr.recognisers import LineRecogniser
from local_eyes.engines.ocr.strips import HEIGHT
from scripts.training.common import checkpoint
from scripts.training.common.export import ship, to_graph
from scripts.training.quick.model import LineNetwork, Probabilities
from scripts.training.text.drawn_lines import Mix, draw_line
from scripts.training.text.examples import draw_example, marks_to_read
from scripts.training.text.line_texts import Material

CALIBRATION_LINES = 200


def export(folder: Path, network: LineNetwork, mix: Mix) -> None:
    parser = argparse.ArgumentParser(description=f"Round the {folder.name} recogniser to 8 bits, and ship it.")
    parser.add_argument("run", type=Path, nargs="?", help="without a run's folder, the kept weights are exported")
    kept = folder / "weights.safetensors"
    if run := parser.parse_args().run:
        network.load_state_dict(checkpoint.load(run))
        checkpoint.save(network, kept)
    network.load_state_dict(checkpoint.load(kept))
    example = torch.zeros(1, HEIGHT, 64, dtype=torch.uint8)
    graph = to_graph(Probabilities(network), example, "ink", {2: "width"}, ["characters", "kinds"])
    rng, material = Random(-1), Material()
    strips = [draw_example(rng, material, mix).ink for _ in range(CALIBRATION_LINES)]
    # The first and the last layer cost little, and would lose most by rounding.
    graph.quantise(strips, lambda outputs, inputs, _: inputs > 1 and outputs != network.head.out_channels)
    ship(graph, WEIGHTS / f"{folder.name}.onnx", folder / "CARD.md")


def evaluate(file: str, mix: Mix, languages: list[str]) -> None:
    """The network alone, on lines as hard as those of training, in fonts and with phrases that it never saw."""
    parser = argparse.ArgumentParser(description=evaluate.__doc__)
    parser.add_argument("--lines", type=int, default=300, help="of each language")
    lines, recogniser, material = parser.parse_args().lines, LineRecogniser(file, mix.alphabet), Material(held_out=True)
    for language in languages:
        rng, own, count = (
            Random(language),
            replace(mix, languages={} if language == "Latin" else {language: 1}),
            Counter(),
        )
        for _ in range(lines):
            line = draw_line(rng, material, own)
            truth = "".join(mark.character for mark in marks_to_read(line))
            wrong = min(len(truth), Levenshtein.distance(truth, text_of(recogniser.read([line.patch])[0])))
            count.update(wrong=wrong, characters=len(truth), exact=not wrong)
        error = count["wrong"] / count["characters"]
        print(f"{language}: character error {error:.3f}, lines exact {count['exact'] / lines:.2f}")
