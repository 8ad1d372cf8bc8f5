"""Train the glyph classifier on from earlier weights."""

from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from scripts.training.common import checkpoint, loop
from scripts.training.common.muon import muon_and_adam
from scripts.training.glyphs.model import GlyphNetwork

BATCH_ROWS = 32
RATES = 0.001, 0.0005


def main() -> None:
    parser = loop.arguments(__doc__, steps=1600)
    parser.add_argument("data", type=Path, help="the file that `data` wrote")
    parser.add_argument("--start", type=Path, default=Path(__file__).with_name("start.safetensors"))
    options = parser.parse_args()
    loop.set_up(options)
    inputs, labels = (torch.from_numpy(part).to(loop.DEVICE) for part in np.load(options.data).values())
    network = GlyphNetwork().to(loop.DEVICE, memory_format=torch.channels_last)
    network.load_state_dict(checkpoint.load(options.start))

    def losses(rng: np.random.Generator) -> torch.Tensor:
        batch = rng.integers(len(inputs), size=BATCH_ROWS)
        with loop.autocast():
            scores = network(inputs[batch])
        return functional.cross_entropy(scores, labels[batch].long(), label_smoothing=0.002)

    loop.train(network, muon_and_adam(network, *RATES), losses, options)


if __name__ == "__main__":
    main()
