"""Train the glyph network on what `glyph_rows` drew. Needs torch and onnx: `train_glyphs.py ROWS.npz EPOCHS`."""

import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn

TARGET = Path(__file__).parents[2] / "local_eyes/engines/ocr/weights/glyphs.onnx"
BATCH_ROWS = 12
FEATURES = 160


def layer(inputs, outputs, kernel, stride, padding):
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class GlyphNetwork(nn.Module):
    """One score per cell and glyph. A cell sees two neighbours on each side, which is what ligatures need."""

    def __init__(self, classes):
        super().__init__()
        self.shapes = nn.Sequential(
            layer(2, 24, 4, 2, 1),
            layer(24, 32, 3, 1, 1),
            layer(32, 64, 3, 2, 1),
            layer(64, FEATURES, (6, 5), (1, 3), (0, 1)),
        )
        self.neighbours = nn.Sequential(*(layer(FEATURES, FEATURES, (1, 3), 1, (0, 1)) for _ in range(2)))
        self.scores = nn.Conv2d(FEATURES, classes, 1)

    def forward(self, rows):
        shapes = self.shapes((rows.float() / 255).contiguous(memory_format=torch.channels_last))
        return self.scores(shapes + self.neighbours(shapes))[:, :, 0]


def main(samples, epochs):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    data = np.load(samples)
    inputs, labels = torch.from_numpy(data["inputs"]), torch.from_numpy(data["labels"]).long()
    network = GlyphNetwork(int(labels.max()) + 1).to(memory_format=torch.channels_last)
    steps = len(inputs) // BATCH_ROWS
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps * epochs, pct_start=0.1)
    for epoch in range(epochs):
        wrong = 0
        for batch in torch.randperm(len(inputs))[: steps * BATCH_ROWS].view(steps, -1):
            scores = network(inputs[batch])
            optimiser.zero_grad()
            nn.functional.cross_entropy(scores, labels[batch], label_smoothing=0.002).backward()
            optimiser.step()
            schedule.step()
            wrong += int((scores.argmax(1) != labels[batch]).sum())
        print(f"epoch {epoch + 1}: {wrong / labels.numel():.3%} of cells wrong", flush=True)
    axes = {"rows": {0: "count", 3: "width"}}
    whole = nn.Sequential(network, nn.Softmax(1)).eval()
    torch.onnx.export(whole, (inputs[:1],), TARGET, input_names=["rows"], dynamic_axes=axes, dynamo=False)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
