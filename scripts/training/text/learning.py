"""What the two line recognisers share in training: batches, losses and the start from earlier weights."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from local_eyes.engines.ocr.alphabets import LATIN, FrameKind
from local_eyes.engines.ocr.strips import HEIGHT, STEP
from local_eyes.engines.page.lines import UNREAD
from scripts.training.common import checkpoint, loop
from scripts.training.common.muon import muon_and_adam
from scripts.training.quick.model import LineNetwork
from scripts.training.text import examples
from scripts.training.text.examples import Example

# Lines are packed side by side into rows of one width, so that every batch has the same shape.
ROW_STEPS = 448
# Steps of nothing between them, as far as the widest dilation reaches.
GAP_STEPS = 4
NO_LABEL = -100
# How much each counts: the spelling, the place of each character, and the kind of each step.
LOSS_SHARES = 1, 0.1, 0.3
START = Path(__file__).parents[1] / "quick/start.safetensors"


def varied(rng: np.random.Generator, example: Example) -> np.ndarray:
    """A little wider or narrower, and bolder or thinner, so that a line is not quite the same twice."""
    steps = max(2, round(len(example.kinds) * rng.uniform(0.95, 1.08)))
    ink = (
        cv2.resize(example.ink, (steps * STEP, HEIGHT), interpolation=cv2.INTER_LINEAR)
        if rng.random() < 0.6
        else example.ink
    )
    return cv2.LUT(ink, (255 * np.linspace(0, 1, 256) ** rng.uniform(0.8, 1.25)).astype(np.uint8))


def losses(network: LineNetwork, lines: list[Example], rows: int, rng: np.random.Generator) -> Tensor:
    frames, codes = network.frames, {character: code for code, character in enumerate(network.alphabet)}
    ink, used = np.zeros((rows, HEIGHT, ROW_STEPS * STEP), np.uint8), np.zeros((rows, ROW_STEPS), bool)
    anchors, kinds = np.full((2, rows * ROW_STEPS * frames), NO_LABEL)
    filled, spans, labels = np.zeros(rows, int), [], []
    # Short lines fill up the ends of the rows, which is as well: they are the commonest, and the hardest.
    for line in (lines[index] for index in rng.integers(len(lines), size=rows * 11)):
        strip, row = varied(rng, line), int(filled.argmin())
        start, steps = int(filled[row]), strip.shape[1] // STEP
        if start + steps > ROW_STEPS:
            continue
        ink[row, :, start * STEP : (start + steps) * STEP] = strip
        padding = int(rng.choice([0, 1, 2, 4]))  # In use, a strip is padded to one of a few widths.
        used[row, start : start + steps + padding], filled[row] = True, start + steps + padding + GAP_STEPS
        first, count, label = (
            (row * ROW_STEPS + start) * frames,
            steps * frames,
            np.array([codes[c] for c in line.text]),
        )
        kinds[first : first + count] = own = line.kinds[np.arange(count) * len(line.kinds) // count]
        anchors[first : first + count][np.isin(own, (FrameKind.UPTURNED, FrameKind.OTHER, FrameKind.FOREIGN))] = codes[
            UNREAD
        ]
        known = ~np.isnan(line.places)
        anchors[first + (line.places[known] * count).astype(int).clip(0, count - 1)] = label[known]
        spans.append((first, count))
        labels.append(label)
    with loop.autocast():
        characters, judged = network(*(torch.from_numpy(part).to(loop.DEVICE) for part in (ink, used)))
    odds = characters.flatten(0, 1).log_softmax(1)
    anchors, kinds = (torch.from_numpy(part).to(loop.DEVICE) for part in (anchors, kinds))
    # Spelling alone would let a character be announced anywhere near it, and its place is wanted too.
    parts = (
        spelling_loss(odds, spans, labels),
        functional.nll_loss(odds, anchors),
        functional.cross_entropy(judged.flatten(0, 1), kinds),
    )
    return torch.stack([part * share for part, share in zip(parts, LOSS_SHARES, strict=True)])


def spelling_loss(odds: Tensor, spans: list[tuple[int, int]], labels: list[np.ndarray]) -> Tensor:
    """CTC, a character. Each line is scored on its own few classes and one for all the rest, which is far quicker."""
    classes = [np.union1d([0], label) for label in labels]
    longest, most = max(count for _, count in spans), max(map(len, classes))
    frames = np.stack([first + np.minimum(np.arange(longest), count - 1) for first, count in spans], 1)
    columns = np.stack([np.pad(own, (0, most - len(own))) for own in classes])
    padding = torch.tensor(np.arange(most) >= np.array([len(own) for own in classes])[:, None], device=odds.device)
    picked = odds.flatten()[torch.from_numpy(frames[..., None] * odds.shape[1] + columns).to(odds.device)]
    picked = picked.masked_fill(padding, -1e4)
    targets = torch.from_numpy(
        np.concatenate([np.searchsorted(own, label) for own, label in zip(classes, labels, strict=True)])
    )
    # Torch's CTC takes its input for a whole distribution. So it gets one, and the share of the rest is added back.
    counts, inside = [count for _, count in spans], picked.logsumexp(2)
    loss = functional.ctc_loss(
        picked - inside[..., None], targets, counts, list(map(len, labels)), reduction="sum", zero_infinity=True
    )
    real = torch.tensor(np.arange(longest)[:, None] < counts, device=odds.device)
    return (loss - (inside * real).sum()) / len(targets)


def started(alphabet: str, frames: int, source: Path) -> LineNetwork:
    """A network with the weights of an earlier quick recogniser, which may know fewer characters and kinds."""
    network, weights = LineNetwork(alphabet, frames), checkpoint.load(source)
    head = torch.column_stack([weights.pop("head.weight").flatten(1), weights.pop("head.bias")]).float()
    network.load_state_dict(weights, strict=False)
    kinds = len(FrameKind) if len(head) == len(LATIN) + len(FrameKind) else FrameKind.FOREIGN
    known = dict(zip(LATIN, head[:-kinds], strict=False)) | dict(enumerate(head[-kinds:]))
    # A new class starts as an average one, and unlikely.
    usual = head[3:-kinds].mean(0), head[-kinds:].mean(0) - 3 * torch.eye(head.shape[1])[-1]
    rows = [known.get(character, usual[0]) for character in alphabet] + [
        known.get(kind, usual[1]) for kind in FrameKind
    ]
    new = torch.stack(rows * frames)
    network.head.load_state_dict({"weight": new[:, :-1, None, None], "bias": new[:, -1]})
    return network


def main(parser: argparse.ArgumentParser, alphabet: str, frames: int, rates: tuple[float, float]) -> None:
    """`rates` are those of the hidden layers, as a share of their size, and of the rest."""
    parser.add_argument("data", type=Path, help="the folder that `data` filled")
    parser.add_argument("--start", type=Path, default=START, help="the weights of a quick recogniser")
    parser.add_argument("--rows", type=int, default=6, help="the size of a batch")
    options = parser.parse_args()
    loop.set_up(options)
    cv2.setNumThreads(0)
    network = started(alphabet, frames, options.start).to(loop.DEVICE, memory_format=torch.channels_last)
    lines = examples.load(options.data)
    loop.train(network, muon_and_adam(network, *rates), lambda rng: losses(network, lines, options.rows, rng), options)
