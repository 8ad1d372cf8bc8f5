"""Train the damage network on from its last weights, on the strips that `data` drew.

python -m scripts.training.damage.train RUN DATA.npz [--steps N] [--start WEIGHTS]
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from local_eyes.engines.checks.layout.damage_input import CELL_WIDTH
from scripts.training.common import loop
from scripts.training.common.muon import Muon
from scripts.training.damage.model import loaded

WEIGHTS = Path(__file__).with_name("weights.safetensors")
WINDOWS, WINDOW_CELLS = 6, 192
# A window's ends cut through letters, so the cells there are not scored.
BLIND_CELLS = 4
MUON_RATE, ADAM_RATE = 0.002, 0.0005
LOSS_SHARES = (1, 0.5, 0.2)  # overprinting is the commonest fault


def batch(strips: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> tuple[Tensor, Tensor]:
    starts = random.integers(labels.shape[1] - WINDOW_CELLS, size=WINDOWS)
    inputs = np.stack([strips[:, start * CELL_WIDTH : (start + WINDOW_CELLS) * CELL_WIDTH] for start in starts])
    wanted = np.stack([labels[:, start + BLIND_CELLS : start + WINDOW_CELLS - BLIND_CELLS] for start in starts])
    inputs = inputs[:, None] * random.uniform(0.85, 1.1, (WINDOWS, 1, 1, 1)).astype(np.float32)
    return torch.from_numpy(inputs).to(loop.DEVICE), torch.from_numpy(wanted).float().to(loop.DEVICE)


def main() -> None:
    parser = loop.arguments(__doc__, steps=14_000)
    parser.add_argument("data", type=Path)
    parser.add_argument("--start", type=Path, default=WEIGHTS, help="a checkpoint, a run's folder or an ONNX file")
    options = parser.parse_args()
    loop.set_up(options)
    data, network = dict(np.load(options.data)), loaded(options.start).to(loop.DEVICE)

    def losses(random: np.random.Generator) -> Tensor:
        inputs, wanted = batch(data["strips"], data["labels"], random)
        scores, known = network(inputs)[:, :, 0, BLIND_CELLS:-BLIND_CELLS], wanted >= 0
        wrong = nn.functional.binary_cross_entropy_with_logits(scores, wanted.clamp(min=0), reduction="none")
        return (wrong * known).sum((0, 2)) / known.sum((0, 2)).clamp(min=1) * scores.new_tensor(LOSS_SHARES)

    weights, biases = zip(*((layer.weight, layer.bias) for layer in network[::2]), strict=True)
    optimisers = [Muon(list(weights), MUON_RATE, relative=True), torch.optim.AdamW(biases, ADAM_RATE, weight_decay=0)]
    loop.train(network, optimisers, losses, options)


if __name__ == "__main__":
    main()
