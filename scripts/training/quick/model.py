"""The line recognisers' network: convolutions only, one step for every four columns of a strip."""

import torch
from torch import Tensor, nn

from local_eyes.engines.ocr.alphabets import FrameKind
from local_eyes.engines.ocr.strips import HEIGHT

FEATURES = 224
# Together they let a step see about six letters to each side, which settles case and spacing.
DILATIONS = [(1, 1), (2, 2), (4, 4), (1, 1)]


def along(dilation: int) -> nn.Conv2d:
    return nn.Conv2d(FEATURES, FEATURES, (1, 3), padding=(0, dilation), dilation=(1, dilation))


class LineNetwork(nn.Module):
    """Each step gives `frames` characters, since stacked scripts have more of them than a line has steps."""

    def __init__(self, alphabet: str, frames: int = 1) -> None:
        super().__init__()
        self.alphabet, self.frames = alphabet, frames
        self.shapes = nn.ModuleList(
            [
                nn.Conv2d(1, 32, 4, 2, 1),
                nn.Conv2d(32, 32, 3, 1, 1),
                nn.Conv2d(32, 64, 4, 2, 1),
                nn.Conv2d(64, 64, 3, 1, 1),
                nn.Conv2d(64, FEATURES, (HEIGHT // 4, 1)),
            ]
        )
        self.context = nn.ModuleList(nn.ModuleList(map(along, pair)) for pair in DILATIONS)
        self.head = nn.Conv2d(FEATURES, frames * (len(alphabet) + len(FrameKind)), 1)

    def forward(self, ink: Tensor, used: Tensor | None = None) -> tuple[Tensor, ...]:
        """Scores of characters and kinds as (row, frame, class), for bytes as (row, y, x).

        `used` is 0 at the steps between the lines of a training row, which keeps them from seeing each other.
        """

        def apart(planes: Tensor) -> Tensor:
            return planes if used is None else planes * used[:, None, None]

        features = (ink[:, None] / 128).contiguous(memory_format=torch.channels_last)
        for layer in self.shapes:
            features = layer(features).relu_()
        features = apart(features)
        for first, second in self.context:
            features = features + apart(second(apart(first(features).relu_())).relu_())
        scores = self.head(features).permute(0, 2, 3, 1).reshape(ink.shape[0], -1, len(self.alphabet) + len(FrameKind))
        return scores.float().split([len(self.alphabet), len(FrameKind)], 2)


class Probabilities(nn.Sequential):
    def forward(self, ink: Tensor) -> tuple[Tensor, ...]:
        return tuple(scores.softmax(2) for scores in self[0](ink))
