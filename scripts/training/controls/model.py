"""The control detector: a small U-shaped network that labels each 4 x 4 cell of a screenshot."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from local_eyes.engines.screen.elements.channels import CELL_PX, OUTPUTS
from scripts.training.common import checkpoint

INPUTS = 4 * CELL_PX**2
SQUARE, SINGLE = (3, 3), (1, 1)
WIDE = (1, 7)  # a field's middle is blank: what it is shows only at its far ends
TALL = (5, 1)
# Processors without VNNI add pairs of 8-bit products in 16 bits, which overflows unless weights keep to 7 bits.
LARGEST_WEIGHT = 63


class Convolution(nn.Conv2d):
    """Each filter has a fixed gain, as a batch norm leaves it, so that all the filters learn at one rate."""

    def __init__(self, *shape):
        super().__init__(*shape)
        self.gain = nn.Buffer(torch.ones(self.out_channels, 1, 1, 1))

    @torch.no_grad()
    def take(self, weight: Tensor, bias: Tensor) -> None:
        self.gain.copy_(weight.square().sum((1, 2, 3), keepdim=True).sqrt().clamp(min=1e-3))
        self.weight.copy_(weight / self.gain)
        self.bias.copy_(bias)

    def rounded(self) -> tuple[Tensor, Tensor]:
        """Whole numbers, and each filter's step."""
        weight = self.weight.detach() * self.gain
        steps = weight.abs().amax((1, 2, 3), keepdim=True) / LARGEST_WEIGHT
        return (weight / steps).round(), steps

    def forward(self, features: Tensor) -> Tensor:
        return functional.conv2d(features, self.weight * self.gain, self.bias, self.stride, self.padding)


class Rounding(nn.Identity):
    """A place where the exported network holds its values as bytes."""


class Layer(nn.Module):
    """A convolution. One that keeps the shape of its input is added to it."""

    def __init__(self, inputs: int, outputs: int, kernel: tuple[int, int] = SQUARE, stride: int = 1):
        super().__init__()
        padding = tuple(side // 2 for side in kernel)
        self.convolution, self.rounding = Convolution(inputs, outputs, kernel, stride, padding), Rounding()
        self.adds = inputs == outputs and stride == 1

    def forward(self, features: Tensor) -> Tensor:
        change = self.convolution(features)
        return self.rounding(functional.relu(features + change if self.adds else change))


def stage(inputs: int, outputs: int, *kernels: tuple[int, int]) -> nn.Sequential:
    return nn.Sequential(Layer(inputs, outputs, stride=2), *(Layer(outputs, outputs, kernel) for kernel in kernels))


class Rise(nn.Module):
    """Brings what a coarse level knows to the level above it."""

    def __init__(self, coarse: int, fine: int, *kernels: tuple[int, int]):
        super().__init__()
        self.narrow, self.rounding = Layer(coarse, fine, SINGLE), Rounding()
        self.mix = nn.Sequential(*(Layer(fine, fine, kernel) for kernel in kernels))

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.mix(self.rounding(fine + functional.interpolate(self.narrow(coarse), scale_factor=2.0)))


class Detector(nn.Module):
    """Nearly all the work is done at half the cells' resolution or less, where it is cheap."""

    def __init__(self) -> None:
        super().__init__()
        self.rounding = Rounding()
        self.eighth = nn.Sequential(Layer(INPUTS, 48, SINGLE), stage(48, 64, SQUARE))
        self.sixteenth = stage(64, 96, SQUARE, SQUARE)
        self.thirty_second = stage(96, 128, WIDE, SQUARE, WIDE, TALL, WIDE)
        self.to_sixteenth, self.to_eighth = Rise(128, 96, SQUARE), Rise(96, 64, SQUARE, SINGLE)
        self.heads = nn.ModuleList(Convolution(64, 4 * len(group), 1) for group in OUTPUTS)

    def forward(self, cells: Tensor) -> tuple[Tensor, ...]:
        """Logits and edge distances, for a batch of what `network_input` gives."""
        eighth = self.eighth(self.rounding(cells.permute(0, 3, 1, 2).float() / 255))
        sixteenth = self.sixteenth(eighth)
        features = self.to_eighth(self.to_sixteenth(self.thirty_second(sixteenth), sixteenth), eighth)
        controls, roles, flags, edges = (functional.pixel_shuffle(head(features), 2).float() for head in self.heads)
        return controls, roles, flags, edges * 2 * CELL_PX


def loaded(source: Path) -> Detector:
    """From a checkpoint, a run's folder or an ONNX file."""
    detector = Detector()
    if source.suffix == ".onnx":
        convolutions = [module for module in detector.modules() if isinstance(module, Convolution)]
        for convolution, weights in zip(convolutions, checkpoint.convolutions_in(source), strict=True):
            convolution.take(*weights)
    else:
        detector.load_state_dict(checkpoint.load(source))
    return detector
