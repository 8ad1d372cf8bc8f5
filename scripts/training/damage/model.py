"""The damage network: three scores for each cell of its input, for overprinted, sliced and cut."""

from pathlib import Path

import torch
from torch import nn

from scripts.training.common import checkpoint

# Inputs, outputs, kernel, stride, padding and dilation. A cell sees about four letters.
LAYERS = [
    (1, 16, 4, 2, 1, 1),
    (16, 24, 3, 2, 1, 1),
    (24, 32, 3, (2, 1), (0, 1), 1),
    (32, 48, 3, 1, (0, 1), 1),
    (48, 48, (1, 3), 1, (0, 2), 2),
]


def loaded(source: Path) -> nn.Sequential:
    """From a checkpoint, a run's folder or an ONNX file."""
    layers = [layer for shape in LAYERS for layer in (nn.Conv2d(*shape), nn.ReLU())]
    network = nn.Sequential(*layers, nn.Conv2d(48, 3, 1))
    if source.suffix == ".onnx":
        for convolution, (weight, bias) in zip(network[::2], checkpoint.convolutions_in(source), strict=True):
            convolution.load_state_dict({"weight": weight, "bias": bias})
    else:
        network.load_state_dict(checkpoint.load(source))
    return network.to(memory_format=torch.channels_last)
