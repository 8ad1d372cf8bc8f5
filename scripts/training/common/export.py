"""From a trained network to the ONNX file that ships, with its hash on its card."""

import hashlib
import io
import re
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from scripts.training.common.graph import Graph


def to_graph(network: nn.Module, example: Tensor, name: str, axes: dict[int, str], outputs: list[str]) -> Graph:
    """The network as a graph with one input, whose `axes` may have any size. `Graph.quantise` rounds it to 8 bits."""
    file = io.BytesIO()
    torch.onnx.export(
        network.cpu().eval(),
        (example,),
        file,
        input_names=[name],
        output_names=outputs,
        dynamic_axes={name: axes},
        dynamo=False,
    )
    return Graph(onnx.load_from_string(file.getvalue()))


def ship(graph: Graph, target: Path, card: Path) -> None:
    onnx.save(graph.build(graph.outputs), target)
    stamp(target, card)


def stamp(shipped: Path, card: Path) -> None:
    """Put a file's hash on the line of its card that names it."""
    digest = hashlib.sha256(shipped.read_bytes()).hexdigest()
    line = re.compile(rf"(/{re.escape(shipped.name)}`, SHA-256 `)\w*")
    card.write_text(line.sub(rf"\g<1>{digest}", card.read_text(encoding="utf-8")), encoding="utf-8")
