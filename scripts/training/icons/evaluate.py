"""Scores the shipped network on the icon sets that it was not trained on."""

import argparse
from pathlib import Path

import numpy as np

from local_eyes.engines.screen.icons.classifier import NAMED_PROBABILITY, probabilities
from local_eyes.engines.screen.icons.encoding import NAMES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what `data.py` drew")
    parser.add_argument("--likelihood", type=float, default=NAMED_PROBABILITY)
    parser.add_argument("-v", "--verbose", action="store_true")
    options = parser.parse_args()
    blind = np.load(options.folder / "blind.npz")
    labels, sources, odds = blind["labels"], blind["sources"], probabilities(list(blind["inputs"]))
    said = np.where(odds.max(1) >= options.probability, odds.argmax(1), 0)
    sets = np.array([source.split(":")[0] for source in sources])
    print("| Set | Icons with a class | Named right | Named wrong | Other icons | Given a name |")
    for name in [*sorted(set(sets)), "all"]:
        named, other = (((sets == name) | (name == "all")) & kind for kind in (labels > 0, labels == 0))
        right, wrong = (said == labels)[named].mean(), ((said != labels) & (said > 0))[named].mean()
        print(f"| {name} | {len(set(sources[named]))} | {right:.3f} | {wrong:.3f} | {other.sum()} ", end="")
        print(f"| {(said[other] > 0).mean():.3f} |")
    if options.verbose:
        print(*sorted({f"{sources[i]}={NAMES[said[i]]}" for i in np.flatnonzero((said != labels) & (said > 0))}))


if __name__ == "__main__":
    main()
