"""Train the control detector on from its last weights.

python -m scripts.training.controls.train RUN SET... [--steps N] [--start WEIGHTS]
"""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from local_eyes.engines.screen.elements.channels import STEPS_PER_PX
from scripts.training.common import loop
from scripts.training.common.muon import Muon
from scripts.training.controls.model import Detector, loaded
from scripts.training.controls.samples import STEPS_PER_WEIGHT, UNKNOWN, Batches

WEIGHTS = Path(__file__).with_name("weights.safetensors")
BATCH_PX = 600_000
MUON_RATE, ADAM_RATE = 0.002, 0.0005
# How much each answer counts: the control, the role, the flags in their order, and a pixel of an edge.
CONTROL_LOSS, ROLE_LOSS, FLAG_LOSSES, EDGE_LOSS = 1, 0.4, (2, 0.8, 0.3, 0.3), 0.04


def losses(detector: Detector, cells: Tensor, truth: Tensor) -> Tensor:
    with loop.autocast():
        controls, roles, flags, edges = detector(cells)
    truth = truth.float()
    weight, role_weight = truth[:, 1] / STEPS_PER_WEIGHT, truth[:, 3] / STEPS_PER_WEIGHT
    known = (truth[:, 4:] != UNKNOWN) * weight[:, None]
    wrong_flags = functional.binary_cross_entropy_with_logits(flags, truth[:, 4:8].clamp(max=1), reduction="none")
    by_flag = (wrong_flags * known[:, :4]).sum((0, 2, 3))
    parts = [
        (functional.cross_entropy(controls, truth[:, 0].long(), reduction="none") * weight).sum() * CONTROL_LOSS,
        (functional.cross_entropy(roles, truth[:, 2].long(), reduction="none") * role_weight).sum() * ROLE_LOSS,
        sum(loss * share for loss, share in zip(by_flag, FLAG_LOSSES, strict=True)),
        ((edges - truth[:, 8:] / STEPS_PER_PX).abs() * known[:, 4:]).sum() * EDGE_LOSS,
    ]
    return torch.stack(parts) / weight.numel()


def main() -> None:
    parser = loop.arguments(__doc__, steps=5000)
    parser.add_argument("sets", type=Path, nargs="+", help="folders that `data` rendered")
    parser.add_argument("--start", type=Path, default=WEIGHTS, help="a checkpoint, a run's folder or an ONNX file")
    parser.add_argument("--rate", type=float, default=1, help="a share of the usual learning rate")
    options = parser.parse_args()
    loop.set_up(options)
    cv2.setNumThreads(0)
    batches = Batches(options.sets, BATCH_PX, options.seed)
    detector = loaded(options.start).to(loop.DEVICE, memory_format=torch.channels_last)
    hidden = {name: weight for name, weight in detector.named_parameters() if name.endswith("convolution.weight")}
    others = [weight for name, weight in detector.named_parameters() if name not in hidden]
    optimisers = [
        Muon(list(hidden.values()), MUON_RATE * options.rate, decay=0),
        torch.optim.AdamW(others, ADAM_RATE * options.rate, weight_decay=0),
    ]

    def batch_losses(random: np.random.Generator) -> Tensor:
        _, step = random.bit_generator.seed_seq.entropy
        return losses(detector, *(torch.from_numpy(part).to(loop.DEVICE) for part in batches.at(step)))

    loop.train(detector, optimisers, batch_losses, options)


if __name__ == "__main__":
    main()
