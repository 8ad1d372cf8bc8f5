"""Ship a trained damage network: `python -m scripts.training.damage.export RUN`."""

import sys
from pathlib import Path

import torch

from local_eyes.engines.checks.layout.damage import WEIGHTS as SHIPPED
from local_eyes.engines.checks.layout.damage_input import INPUT_HEIGHT
from scripts.training.common import checkpoint
from scripts.training.common.export import ship, to_graph
from scripts.training.damage.model import loaded
from scripts.training.damage.train import WEIGHTS


def main(run: Path) -> None:
    checkpoint.save(network := loaded(run), WEIGHTS)
    graph = to_graph(network, torch.zeros(1, 1, INPUT_HEIGHT, 64), "tape", {3: "width"}, ["scores"])
    ship(graph, SHIPPED, WEIGHTS.with_name("CARD.md"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
