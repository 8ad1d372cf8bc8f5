"""Train the quick recogniser on lines drawn meanwhile by the other cores. Needs torch and onnx, and wants a GPU.

python -m scripts.text_bench.train_quick MATERIAL RUN_FOLDER SECONDS

It goes on from RUN_FOLDER/quick.pt if that exists, and writes RUN_FOLDER/quick.onnx.
"""

import argparse
import multiprocessing
import os
import time
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch
from scripts.text_bench.quick_network import REACH, QuickNetwork, export
from torch import Tensor
from torch.nn import functional

from local_eyes.engines.ocr.quick import ALPHABET, ANYTHING_ELSE, HEIGHT, KINDS, STEP, quick_strip_of
from scripts.training.common.muon import Muon
from scripts.training.text.drawn_lines import draw_line
from scripts.training.text.line_texts import Material

# Lines are packed side by side into rows of one width, so that every batch has the same shape.
ROW_STEPS, MOST_LABELS = 288, 150
ROWS_AT_ONCE = 32
NO_LABEL = -100
REPORT_STEPS = 2000
MUON_RATE, ADAM_RATE = 0.003, 0.002


def example(rng: Random, material: Material) -> tuple[np.ndarray, list[int], np.ndarray, np.ndarray]:
    """A strip, its characters, the step in the middle of each, and each step's kind."""
    line = draw_line(rng, material)
    strip = quick_strip_of(line.patch)
    steps = strip.pixels.shape[1] // STEP
    x = strip.x_of((np.arange(steps) + 0.5) / steps)
    kinds = np.array([KINDS.index(mark.kind) for mark in line.marks_at(x)])
    labels, anchors = [], np.full(steps, NO_LABEL)
    for character, group in groupby(line.marks, key=lambda mark: mark.character):
        marks = list(group)
        if character == ANYTHING_ELSE:  # However many they are, they count as one, at every step.
            anchors[(x > marks[0].left) & (x < marks[-1].right)] = ALPHABET.index(character)
            marks = marks[:1]
        for mark in marks:
            labels.append(ALPHABET.index(character))
            anchors[np.abs(x - (mark.left + mark.right) / 2).argmin()] = labels[-1]
    if len(labels) + sum(a == b for a, b in pairwise(labels)) > steps - 2 or steps > ROW_STEPS - 2 * REACH:
        return example(rng, material)
    return strip.pixels, labels, anchors, kinds


def rows(rng: Random, material: Material) -> Iterator[tuple[np.ndarray, ...]]:
    waiting = []
    while True:
        ink, used = np.zeros((HEIGHT, ROW_STEPS * STEP), np.uint8), np.zeros(ROW_STEPS, bool)
        anchors, kinds = np.full((2, ROW_STEPS), NO_LABEL, np.int16)
        labels, start = [], 0
        waiting += [example(rng, material) for _ in range(12 - len(waiting))]
        offered, waiting = waiting, []
        for line in offered:
            end = start + len(line[2])
            if end > ROW_STEPS or len(labels) + len(line[1]) > MOST_LABELS:
                waiting.append(line)
                continue
            ink[:, start * STEP : end * STEP], anchors[start:end], kinds[start:end] = line[0], line[2], line[3]
            labels += line[1]
            end += rng.choice([0, 1, 2, 4, 8])  # In use, a strip is padded to one of a few widths.
            used[start:end], start = True, end + REACH
        yield ink, used, np.array(labels + [0] * (MOST_LABELS - len(labels)), np.int16), anchors, kinds


def draw_for_ever(folder: Path, queue: multiprocessing.Queue) -> None:
    cv2.setNumThreads(0)
    source = rows(Random(), Material(folder))
    while True:
        queue.put([np.stack(part) for part in zip(*(next(source) for _ in range(ROWS_AT_ONCE)), strict=True)])


class Pool:
    """The latest rows. Drawing is slower than learning, so each is learnt from several times."""

    def __init__(self, queue: multiprocessing.Queue, device: str, capacity: int) -> None:
        self.queue, self.device, self.capacity, self.added = queue, device, capacity, 0
        self.parts: list[Tensor] = []

    def batch(self, size: int) -> list[Tensor]:
        while self.added < size or not self.queue.empty():
            fresh = [torch.from_numpy(part).to(self.device) for part in self.queue.get()]
            self.parts = self.parts or [part.new_empty((self.capacity, *part.shape[1:])) for part in fresh]
            start = self.added % self.capacity
            for kept, part in zip(self.parts, fresh, strict=True):
                kept[start : start + ROWS_AT_ONCE] = part
            self.added += ROWS_AT_ONCE
        # Newer rows have had fewer turns, so they get more.
        ages = (torch.rand(size, device=self.device) ** 2 * min(self.added, self.capacity)).long()
        return [part[(self.added - 1 - ages) % self.capacity] for part in self.parts]


def losses(network: QuickNetwork, batch: list[Tensor]) -> Tensor:
    ink, used, labels, anchors, kinds = batch
    with torch.autocast(ink.device.type, torch.bfloat16, enabled=ink.is_cuda):
        characters, judged = network(ink, used)
    nothing = torch.full((len(ALPHABET),), -30.0, device=ink.device).index_fill(0, labels.new_zeros(1).long(), 0)
    odds = torch.where(used[..., None], characters.log_softmax(2), nothing)
    counts = (labels > 0).sum(1)
    steps = [ROW_STEPS] * len(ink)
    spelling = functional.ctc_loss(odds.transpose(0, 1), labels.long(), steps, counts.tolist(), reduction="sum")
    # Spelling alone would let a character be announced anywhere near it, and its place is wanted too.
    placing = functional.nll_loss(odds.flatten(0, 1), anchors.flatten().long())
    return torch.stack([spelling / counts.sum(), placing, functional.cross_entropy(judged.mT, kinds.long())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("material", type=Path)
    parser.add_argument("run", type=Path)
    parser.add_argument("seconds", type=float)
    options = parser.parse_args()
    started, queue = time.monotonic(), multiprocessing.Queue(256)
    for _ in range(max(1, (os.cpu_count() or 1) - 1)):
        multiprocessing.Process(target=draw_for_ever, args=(options.material, queue), daemon=True).start()
    device, size, capacity = ("cuda", 128, 2**19) if torch.cuda.is_available() else ("cpu", 4, 2**12)
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    network = QuickNetwork(HEIGHT, len(ALPHABET), len(KINDS)).to(device, memory_format=torch.channels_last)
    if (checkpoint := options.run / "quick.pt").exists():
        network.load_state_dict(torch.load(checkpoint, device))
    hidden = {name: weight for name, weight in network.named_parameters() if weight.ndim == 4 and "head" not in name}
    others = [weight for name, weight in network.named_parameters() if name not in hidden]
    optimisers = {Muon(list(hidden.values()), MUON_RATE): MUON_RATE, torch.optim.AdamW(others, fused=True): ADAM_RATE}
    pool, step, average = Pool(queue, device, capacity), 0, 0
    shares = torch.tensor([1, 0.05, 0.3], device=device)
    while (done := (time.monotonic() - started) / options.seconds) < 1:
        step += 1
        loss = losses(network, pool.batch(size))
        (loss @ shares).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimiser, rate in optimisers.items():
            optimiser.param_groups[0]["lr"] = rate * min(step / 200, 1 - done)
            optimiser.step()
            optimiser.zero_grad()
        average += (loss.detach() - average) / min(step, 100)
        if step % REPORT_STEPS == 1:
            print(f"{done:.0%}: step {step}, {pool.added} rows drawn, losses {average.tolist()}", flush=True)
    options.run.mkdir(parents=True, exist_ok=True)
    torch.save(network.cpu().state_dict(), checkpoint)
    export(network, HEIGHT, options.run / "quick.onnx")


if __name__ == "__main__":
    main()
