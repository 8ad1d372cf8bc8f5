"""Trains the icon network on what `data.py` drew."""

from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from scripts.training.common import checkpoint, loop
from scripts.training.common.muon import Muon
from scripts.training.icons.model import IconNetwork

BATCH = 256
# Labels come from file names, and some are wrong. Adding this to the likelihood bounds what one of those can cost.
LABEL_NOISE = 0.004


def main() -> None:
    parser = loop.arguments(__doc__, steps=6000)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--start", type=Path, help="a checkpoint to train on from, at half the rate")
    options = parser.parse_args()
    loop.set_up(options)
    examples = np.load(options.data / "train.npz")
    inputs, labels = (torch.from_numpy(examples[part]).to(loop.DEVICE) for part in ("inputs", "labels"))
    network = IconNetwork().to(loop.DEVICE, memory_format=torch.channels_last)
    if options.start:
        network.load_state_dict(checkpoint.load(options.start))
    rate = 0.5 if options.start else 1
    inner = [layer[0].weight for layer in network.features[1:]]
    rest = [weight for weight in network.parameters() if all(weight is not other for other in inner)]

    def losses(rng: np.random.Generator) -> torch.Tensor:
        batch = torch.from_numpy(rng.integers(len(labels), size=BATCH))
        with loop.autocast():
            logits = network(inputs[batch])
        surprise = functional.cross_entropy(logits.float(), labels[batch], reduction="none")
        return -((-surprise).exp() + LABEL_NOISE).log().mean() + 0.1 * surprise.mean()

    loop.train(
        network, [Muon(inner, 0.03 * rate), torch.optim.AdamW(rest, 4e-3 * rate, weight_decay=0.01)], losses, options
    )


if __name__ == "__main__":
    main()
