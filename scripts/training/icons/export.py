"""Writes the icon network into the package, and its float weights and hash here."""

import argparse
from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto

from local_eyes.engines.screen.icons.encoding import SIDE_PX
from scripts.training.common import checkpoint, export
from scripts.training.icons.model import IconNetwork

HERE = Path(__file__).parent
SHIPPED = HERE.parents[2] / "local_eyes/engines/screen/icons/icons.onnx"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a run's folder, or a checkpoint")
    network = IconNetwork()
    network.load_state_dict(checkpoint.load(parser.parse_args().source))
    checkpoint.save(network, HERE / "weights.safetensors")
    example = torch.zeros(2, SIDE_PX, SIDE_PX, dtype=torch.uint8)
    graph = export.to_graph(torch.nn.Sequential(network, torch.nn.Softmax(1)), example, "icons", {0: "n"}, ["names"])
    # Stored in 16 bits, which halves the file, and run in 32.
    for node in graph.of_kind("Conv"):
        halved = graph.constants[node.input[1]].astype(np.float16)
        node.input[1] = graph.insert(node, "Cast", halved, to=TensorProto.FLOAT)
    export.ship(graph, SHIPPED, HERE / "CARD.md")


if __name__ == "__main__":
    main()
