"""The quick recogniser's network: convolutions only, one step for every four columns of a strip."""

from pathlib import Path

import torch
from torch import Tensor, nn

FEATURES = 224
# Together they let a step see about six letters to each side, which settles case and spacing.
DILATIONS = [(1, 1), (2, 2), (4, 4), (1, 1)]
# Steps of nothing that keep two lines of one training row from seeing each other.
REACH = 4


def layer(inputs, outputs, kernel, stride=1, padding=1, dilation=1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs, momentum=0.03), nn.ReLU(inplace=True))


def along(dilation: int) -> nn.Sequential:
    return layer(FEATURES, FEATURES, (1, 3), padding=(0, dilation), dilation=(1, dilation))


class QuickNetwork(nn.Module):
    def __init__(self, height: int, characters: int, kinds: int) -> None:
        super().__init__()
        self.shapes = nn.ModuleList(
            [
                layer(1, 32, 4, 2),
                layer(32, 32, 3),
                layer(32, 64, (4, 4), 2),
                layer(64, 64, 3),
                layer(64, FEATURES, (height // 4, 1), padding=0),
            ]
        )
        self.context = nn.ModuleList(nn.ModuleList(map(along, pair)) for pair in DILATIONS)
        self.head = nn.Conv2d(FEATURES, characters + kinds, 1)
        self.outputs = [characters, kinds]

    def forward(self, ink: Tensor, used: Tensor | None = None) -> tuple[Tensor, ...]:
        """Scores as (row, step, class) for bytes as (row, y, x). `used` is 0 at the steps between a row's lines."""

        def kept_apart(planes: Tensor) -> Tensor:
            if used is None:
                return planes
            return planes * used.repeat_interleave(planes.shape[-1] // used.shape[-1], 1)[:, None, None]

        features = (ink[:, None] / 128).contiguous(memory_format=torch.channels_last)
        for stage in self.shapes:
            features = kept_apart(stage(features))
        for first, second in self.context:
            features = features + kept_apart(second(kept_apart(first(features))))
        return self.head(features)[:, :, 0].transpose(1, 2).float().split(self.outputs, 2)


class Probabilities(nn.Sequential):
    def forward(self, ink: Tensor) -> tuple[Tensor, ...]:
        return tuple(scores.softmax(2) for scores in self[0](ink))


def export(network: QuickNetwork, height: int, path: Path) -> None:
    torch.onnx.export(
        Probabilities(network).eval(),
        (torch.zeros(1, height, 64, dtype=torch.uint8),),
        path,
        input_names=["ink"],
        output_names=["characters", "kinds"],
        dynamic_axes={"ink": {2: "width"}},
        dynamo=False,
    )
