"""The glyph classifier's network."""

import torch
from torch import Tensor, nn

from local_eyes.engines.ocr.monospace.cells import GLYPHS

FEATURES = 160


class GlyphNetwork(nn.Module):
    """One score per cell and glyph. A cell sees two neighbours on each side, which is what ligatures need."""

    def __init__(self) -> None:
        super().__init__()
        shapes = [(2, 24, 4, 2, 1), (24, 32, 3, 1, 1), (32, 64, 3, 2, 1), (64, FEATURES, (6, 5), (1, 3), (0, 1))]
        neighbours = [(FEATURES, FEATURES, (1, 3), 1, (0, 1))] * 2
        self.shapes, self.neighbours = (
            nn.Sequential(*(part for layer in layers for part in (nn.Conv2d(*layer), nn.ReLU(inplace=True))))
            for layers in (shapes, neighbours)
        )
        self.head = nn.Conv2d(FEATURES, len(GLYPHS), 1)

    def forward(self, rows: Tensor) -> Tensor:
        shapes = self.shapes((rows.float() / 255).contiguous(memory_format=torch.channels_last))
        return self.head(shapes + self.neighbours(shapes))[:, :, 0].float()
