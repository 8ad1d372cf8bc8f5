"""The icon network: six small convolutions and a dense layer."""

from torch import Tensor, nn

from local_eyes.engines.screen.icons.encoding import NAMES


def _layer(before: int, after: int, size: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(before, after, size, stride, (size - 1) // 2 if size != stride else 0, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class IconNetwork(nn.Module):
    """From bytes as (icon, row, column) to a logit for each of `NAMES`."""

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(
            _layer(1, 32, 4, 2),
            _layer(32, 64, 3, 2),
            _layer(64, 64),
            _layer(64, 96, 3, 2),
            _layer(96, 96),
            _layer(96, 128, 4, 4),
        )
        self.head = nn.Conv2d(128, len(NAMES), 1)

    def forward(self, icons: Tensor) -> Tensor:
        return self.head(self.features(icons[:, None].float() / 255)).flatten(1)
