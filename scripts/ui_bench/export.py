"""Writes a trained detector as ONNX that runs in 8 bits."""

from collections import defaultdict
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from local_eyes.engines.screen.channels import STEPS_PER_PX
from scripts.ui_bench.network import INPUTS, Convolution, Detector, Layer, Rounding


class Dequantise(torch.autograd.Function):
    @staticmethod
    def forward(_context, whole: Tensor, steps: Tensor) -> Tensor:
        return whole * steps.view(-1, 1, 1, 1)

    @staticmethod
    def symbolic(graph, whole, steps):
        return graph.op("DequantizeLinear", whole, steps, axis_i=0)


class SevenBitConvolution(nn.Module):
    def __init__(self, exact: Convolution):
        super().__init__()
        whole, steps = exact.rounded()
        self.exact, self.whole, self.steps = exact, nn.Buffer(whole.to(torch.int8)), nn.Buffer(steps.flatten())

    def forward(self, features: Tensor) -> Tensor:
        weight = Dequantise.apply(self.whole, self.steps)
        return nn.functional.conv2d(features, weight, self.exact.bias, self.exact.stride, self.exact.padding)


class ByteRounding(nn.Module):
    def __init__(self, largest: float):
        super().__init__()
        self.step = largest / 255

    def forward(self, features: Tensor) -> Tensor:
        return torch.fake_quantize_per_tensor_affine(features, self.step, 0, 0, 255)


class AsBytes(torch.autograd.Function):
    @staticmethod
    def forward(_context, values: Tensor, step: Tensor) -> Tensor:
        return (values / step).round().clamp(0, 255).to(torch.uint8)

    @staticmethod
    def symbolic(graph, values, step):
        return graph.op(
            "QuantizeLinear", values, step, graph.op("Constant", value_t=torch.tensor(0, dtype=torch.uint8))
        )


class Answers(nn.Sequential):
    def forward(self, cells: Tensor) -> tuple[Tensor, ...]:
        controls, roles, flags, edges = self[0](cells)
        shares = [
            AsBytes.apply(p, torch.tensor(1 / 255)) for p in (controls.softmax(1), roles.softmax(1), flags.sigmoid())
        ]
        return *shares, AsBytes.apply(edges, torch.tensor(1 / STEPS_PER_PX))


def usual_peaks(detector: Detector, inputs: Iterable[Tensor]) -> dict[str, float]:
    """For each rounding place, the median over the inputs of its largest value. The rare larger ones are cut."""
    peaks = defaultdict(list)
    for name, module in detector.named_modules():
        if isinstance(module, Rounding):
            module.register_forward_hook(lambda _module, _given, out, name=name: peaks[name].append(out.max()))
    for cells in inputs:
        detector(cells)
    return {name: torch.stack(values).median().item() for name, values in peaks.items()}


@torch.no_grad()
def export(detector: Detector, inputs: Iterable[Tensor], path: Path) -> None:
    detector = deepcopy(detector).cpu().eval()
    for name, largest in usual_peaks(detector, inputs).items():
        detector.set_submodule(name, ByteRounding(largest))
    for layer in [module for module in detector.modules() if isinstance(module, Layer)]:
        layer.convolution = SevenBitConvolution(fuse_conv_bn_eval(layer.convolution, layer.norm))
        layer.norm = nn.Identity()
    detector.heads = nn.ModuleList(map(SevenBitConvolution, detector.heads))
    torch.onnx.export(
        Answers(detector).eval(),
        (torch.zeros(1, 16, 16, INPUTS, dtype=torch.uint8),),
        path,
        input_names=["cells"],
        output_names=["controls", "roles", "flags", "edges"],
        dynamic_axes={"cells": {1: "rows", 2: "columns"}},
        dynamo=False,
    )
