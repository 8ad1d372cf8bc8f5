"""Float weights: the small file kept beside each card, a run's latest state, and what an ONNX file still holds."""

from pathlib import Path

import onnx
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from scripts.training.common.graph import Graph


def save(network: nn.Module, path: Path) -> None:
    """In 16 bits, which halves the file and loses less than the shipped 8 bits do."""
    weights = {name: part.half() if part.is_floating_point() else part for name, part in network.state_dict().items()}
    save_file({name: value.cpu().contiguous() for name, value in weights.items()}, path)


def load(source: Path) -> dict[str, Tensor]:
    """The weights in a checkpoint file, or the latest of a run's folder."""
    return torch.load(source / "state.pt", "cpu")["parts"][0] if source.is_dir() else load_file(source)


def convolutions_in(path: Path) -> list[tuple[Tensor, Tensor]]:
    """The float weight and bias of each convolution of an ONNX file, in order, with batch norms folded in."""
    graph = Graph(onnx.load(path))
    return [tuple(torch.tensor(part) for part in graph.float_weights(node)) for node in graph.of_kind("Conv")]
