"""Ship the glyph classifier: `export RUN`. Without a run's folder, the kept weights are exported."""

import sys
from pathlib import Path
from random import Random

import torch
from torch import nn

from local_eyes.engines.ocr.model import WEIGHTS
from scripts.training.common import checkpoint
from scripts.training.common.export import ship, to_graph
from scripts.training.glyphs.data import draw_page
from scripts.training.glyphs.model import GlyphNetwork

CALIBRATION_PAGES = 40

if __name__ == "__main__":
    network, kept = GlyphNetwork(), Path(__file__).with_name("weights.safetensors")
    if sys.argv[1:]:
        network.load_state_dict(checkpoint.load(Path(sys.argv[1])))
        checkpoint.save(network, kept)
    network.load_state_dict(checkpoint.load(kept))
    rng = Random(-1)
    rows = [views for _ in range(CALIBRATION_PAGES) for views, _ in draw_page(rng)]
    whole = nn.Sequential(network, nn.Softmax(1))
    graph = to_graph(whole, torch.from_numpy(rows[0][None]), "rows", {3: "width"}, ["glyphs"])
    # The first and the last layer cost little, and would lose most by rounding.
    graph.quantise(rows, lambda outputs, inputs, _: inputs > 2 and outputs != network.head.out_channels)
    ship(graph, WEIGHTS / "glyphs.onnx", kept.with_name("CARD.md"))
