"""Train the control detector, on a GPU if there is one, and write it as ONNX. Needs torch and onnx.

python -m scripts.ui_bench.train RUN_FOLDER RENDERED_SET... --seconds N [--start WEIGHTS]

The results are RUN_FOLDER/detector.onnx, and RUN_FOLDER/weights.pt for a later run to start from.
"""

import argparse
import os
import threading
import time
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from queue import Queue
from random import Random

import cv2
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset

from local_eyes.engines.screen.channels import STEPS_PER_PX
from scripts.training.common.muon import Muon
from scripts.ui_bench.export import export
from scripts.ui_bench.network import Detector
from scripts.ui_bench.samples import STEPS_PER_WEIGHT, UNKNOWN, Page, batches, load

ON_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if ON_GPU else "cpu")
BATCH_PX = 8_000_000 if ON_GPU else 500_000
REUSED_BATCHES = 200 if ON_GPU else 8
CALIBRATION_PX, CALIBRATION_BATCHES = 500_000, 24
WARM_UP_STEPS = 100
REPORT_STEPS = 500
MUON_RATE, ADAM_RATE = 0.012, 0.004
# How much each answer counts: the control, the role, the flags in their order, and a pixel of an edge.
CONTROL_LOSS, ROLE_LOSS, FLAG_LOSSES, EDGE_LOSS = 1, 0.4, (2, 0.3, 0.3, 0.3), 0.04


class Crops(IterableDataset):
    def __init__(self, pages: list[Page]):
        self.pages = pages

    def __iter__(self):
        cv2.setNumThreads(0)
        return batches(self.pages, BATCH_PX, Random(torch.initial_seed()))


def feed(pages: list[Page]) -> Iterator[list[Tensor]]:
    """Batches from all cores. When they fall behind, a recent one is used again rather than leave the GPU waiting."""
    workers = max(1, (os.cpu_count() or 1) - 2)
    loader = iter(DataLoader(Crops(pages), None, num_workers=workers, pin_memory=ON_GPU, in_order=False))
    fresh, recent, random = Queue(4), deque(maxlen=REUSED_BATCHES), Random(0)

    def fill() -> None:
        for batch in loader:
            fresh.put(batch)

    threading.Thread(target=fill, daemon=True).start()
    while True:
        if recent and fresh.empty():
            yield random.choice(recent)
        else:
            recent.append([part.to(DEVICE, non_blocking=True) for part in fresh.get()])
            yield recent[-1]


def losses(detector: Detector, cells: Tensor, truth: Tensor) -> Tensor:
    with torch.autocast(DEVICE.type, torch.bfloat16, ON_GPU):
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


def train(detector: Detector, pages: list[Page], seconds: float) -> None:
    hidden = {name: weight for name, weight in detector.named_parameters() if "convolution" in name}
    others = [weight for name, weight in detector.named_parameters() if name not in hidden]
    optimisers = {Muon(list(hidden.values()), 0): MUON_RATE, torch.optim.AdamW(others, weight_decay=0): ADAM_RATE}
    started, total = time.monotonic(), torch.zeros(4, device=DEVICE)
    for step, batch in enumerate(feed(pages), 1):
        if (left := 1 - (time.monotonic() - started) / seconds) <= 0:
            return
        loss = losses(detector, *batch)
        loss.sum().backward()
        torch.nn.utils.clip_grad_norm_(detector.parameters(), 1)
        for optimiser, rate in optimisers.items():
            optimiser.param_groups[0]["lr"] = rate * min(step / WARM_UP_STEPS, 1, 1.4 * left)
            optimiser.step()
            optimiser.zero_grad()
        total += loss.detach()
        if step % REPORT_STEPS == 0:
            print(f"step {step}, {left * seconds:.0f} s left, losses {(total / REPORT_STEPS).cpu()}", flush=True)
            total.zero_()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--seconds", type=float, required=True, help="how long to train")
    parser.add_argument("--start", type=Path, help="the weights.pt of an earlier run")
    options = parser.parse_args()
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    options.run.mkdir(parents=True, exist_ok=True)
    pages = [page for folder in options.sets for page in load(folder)]
    detector = Detector().to(DEVICE, memory_format=torch.channels_last)
    if options.start:
        detector.load_state_dict(torch.load(options.start, DEVICE))
    train(detector, pages, options.seconds)
    torch.save(detector.cpu().state_dict(), options.run / "weights.pt")
    calibration = islice(batches(pages, CALIBRATION_PX, Random(0)), CALIBRATION_BATCHES)
    export(detector, (torch.from_numpy(cells) for cells, _ in calibration), options.run / "detector.onnx")


if __name__ == "__main__":
    main()
