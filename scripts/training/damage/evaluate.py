"""Score the shipped damage network on data of another seed: `python -m scripts.training.damage.evaluate DATA.npz`."""

import sys
from pathlib import Path

import numpy as np

from local_eyes.engines.checks.layout.damage import scores_of


def main(source: Path) -> None:
    data = np.load(source)
    [all_scores] = scores_of([data["strips"].view(np.uint8)])
    for name, scores, labels in zip(("overprinted", "sliced", "cut"), all_scores, data["labels"], strict=True):
        found, false = (np.mean(scores[labels == label] > 0) for label in (1, 0))
        print(f"{name}: {found:.3f} of damaged cells found, {false:.4f} of sound cells flagged")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
