"""Train the damage network on the tape that `damage_tape` drew. Needs torch and onnx.

python scripts/layout_bench/train_damage.py TAPE.npz STEPS
"""

import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn

TARGET = Path(__file__).parents[2] / "local_eyes/engines/checks/layout/damage.onnx"
CELL_WIDTH = 4
WINDOWS, WINDOW_CELLS = 6, 192
# A window's ends cut through letters, so the cells there are not scored.
BLIND_CELLS = 4


def build():
    """Three scores for each cell of tape: overprinted, sliced and cut. A cell sees about four letters."""
    shapes = [
        (1, 16, 4, 2, 1, 1),
        (16, 24, 3, 2, 1, 1),
        (24, 32, 3, (2, 1), (0, 1), 1),
        (32, 48, 3, 1, (0, 1), 1),
        (48, 48, (1, 3), 1, (0, 2), 2),
    ]
    layers = []
    for shape in shapes:
        layers += [nn.Conv2d(*shape, bias=False), nn.BatchNorm2d(shape[1]), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers, nn.Conv2d(48, 3, 1)).to(memory_format=torch.channels_last)


def batch(tape, labels, random):
    starts = random.integers(labels.shape[1] - WINDOW_CELLS, size=WINDOWS)
    inputs = np.stack([tape[:, start * CELL_WIDTH : (start + WINDOW_CELLS) * CELL_WIDTH] for start in starts])
    wanted = np.stack([labels[:, start + BLIND_CELLS : start + WINDOW_CELLS - BLIND_CELLS] for start in starts])
    inputs = inputs[:, None] * random.uniform(0.85, 1.1, (WINDOWS, 1, 1, 1)).astype(np.float32)
    return torch.from_numpy(inputs), torch.from_numpy(wanted).float()


def main(source, steps):
    torch.manual_seed(1)
    torch.set_num_threads(1)
    data, random, network = dict(np.load(source)), np.random.default_rng(1), build()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=steps, pct_start=0.1)
    recent = torch.zeros(3)
    for step in range(1, steps + 1):
        inputs, wanted = batch(data["tape"], data["labels"], random)
        scores = network(inputs)[:, :, 0, BLIND_CELLS:-BLIND_CELLS]
        losses = nn.functional.binary_cross_entropy_with_logits(scores, wanted.clamp(min=0), reduction="none")
        known = wanted >= 0
        loss = (losses * known).sum((0, 2)) / known.sum((0, 2)).clamp(min=1)
        optimiser.zero_grad()
        (loss * torch.tensor([1, 0.5, 0.2])).sum().backward()  # overprinting is the commonest fault
        optimiser.step()
        schedule.step()
        recent += loss.detach()
        if step % 500 == 0:
            print(f"step {step}: losses {(recent / 500).numpy().round(4)}", flush=True)
            recent.zero_()
    axes = {"tape": {3: "width"}}
    torch.onnx.export(network.eval(), (inputs[:1],), TARGET, input_names=["tape"], dynamic_axes=axes, dynamo=False)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
