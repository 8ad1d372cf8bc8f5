"""Ship a trained detector: as ONNX that runs in 8 bits, and its float weights beside the card.

python -m scripts.training.controls.export RUN SET... [--keep SHARE]

The sets give the range of each layer's values. A short run forgets some of what the last weights knew, and a mixture
of the two is often better than either: `--keep` is the share of the last weights.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor, nn

from local_eyes.engines.screen.elements.channels import STEPS_PER_PX
from local_eyes.engines.screen.elements.detector import WEIGHTS as SHIPPED
from scripts.training.common import checkpoint
from scripts.training.common.export import stamp
from scripts.training.controls.model import INPUTS, Convolution, Detector, Layer, Rounding, loaded
from scripts.training.controls.samples import Batches
from scripts.training.controls.train import WEIGHTS

CALIBRATION_PX, CALIBRATION_BATCHES = 500_000, 16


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
    for name, largest in usual_peaks(detector, inputs).items():
        detector.set_submodule(name, ByteRounding(largest))
    for layer in [module for module in detector.modules() if isinstance(module, Layer)]:
        layer.convolution = SevenBitConvolution(layer.convolution)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--keep", type=float, default=0)
    options = parser.parse_args()
    detector, batches = loaded(options.run), Batches(options.sets, CALIBRATION_PX, seed=0)
    last = loaded(WEIGHTS).state_dict()
    detector.load_state_dict({name: new.lerp(last[name], options.keep) for name, new in detector.state_dict().items()})
    checkpoint.save(detector, WEIGHTS)
    export(detector, (torch.from_numpy(batches.at(step)[0]) for step in range(CALIBRATION_BATCHES)), SHIPPED)
    stamp(SHIPPED, WEIGHTS.with_name("CARD.md"))


if __name__ == "__main__":
    main()
