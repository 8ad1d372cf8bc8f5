"""The training loop of every network: seeded, counted in steps, and resumable."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from scripts.training.common.muon import has_fast_bfloat16

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
WARM_UP_STEPS = 50
SAVE_STEPS = 100
# The rate holds for the start of a run, then falls to nothing over this share of it.
DECAY_SHARE = 0.7


def arguments(description: str, steps: int) -> argparse.ArgumentParser:
    """The options that every `train` command has."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", type=Path, help="a folder for the run; one that was stopped goes on from there")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    return parser


def set_up(options: argparse.Namespace) -> None:
    """Call before the network is made, so that its first weights are seeded too."""
    torch.manual_seed(options.seed)
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    options.run.mkdir(parents=True, exist_ok=True)


def autocast() -> torch.autocast:
    """For the forward pass: 16 bits where the hardware is faster with them."""
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=has_fast_bfloat16(DEVICE))


def train(
    network: nn.Module,
    optimisers: list[torch.optim.Optimizer],
    losses: Callable[[np.random.Generator], Tensor],
    options: argparse.Namespace,
) -> None:
    """Lower the sum of `losses`, which draws its batch with the generator that it is given.

    That generator depends only on the seed and the step, so a resumed run sees the batches of an unbroken one.
    """
    rates, state_file, done = [optimiser.param_groups[0]["lr"] for optimiser in optimisers], options.run / "state.pt", 0
    if state_file.exists():
        state = torch.load(state_file, DEVICE)
        done = state["step"]
        for part, saved in zip([network, *optimisers], state["parts"], strict=True):
            part.load_state_dict(saved)
    network.train()
    recent = []
    for step in range(done + 1, options.steps + 1):
        torch.manual_seed(options.seed * 1_000_003 + step)
        loss = losses(np.random.default_rng([options.seed, step]))
        loss.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        share = min(step / WARM_UP_STEPS, 1, (1 - (step - 1) / options.steps) / DECAY_SHARE)
        for optimiser, rate in zip(optimisers, rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * share
            optimiser.step()
            optimiser.zero_grad()
        recent.append(loss.detach())
        if step % SAVE_STEPS == 0 or step == options.steps:
            parts = [part.state_dict() for part in (network, *optimisers)]
            torch.save({"step": step, "parts": parts}, state_file.with_suffix(".new"))
            state_file.with_suffix(".new").replace(state_file)
            mean = torch.stack(recent).mean(0).cpu().numpy().round(4)
            print(f"step {step}, {time.process_time():.0f} CPU seconds, losses {mean}", flush=True)
            recent.clear()
    network.eval()
