"""Score the shipped detector alone, with no text read: `python -m scripts.training.controls.evaluate SET...`.

`scripts.benchmark.controls` scores the whole of read_ui on the same sets.
"""

import json
import sys
from pathlib import Path

import cv2

from local_eyes.engines.page.model import Page
from local_eyes.engines.screen.elements.controls import find_controls
from local_eyes.engines.screen.elements.detector import detect
from scripts.benchmark.controls import checks_of, figures, truths

FIGURES = ("control_recall", "control_precision", "ticks_right")


def main(folders: list[str]) -> None:
    for folder in map(Path, folders):
        checks = []
        for truth in truths(folder):
            pixels = cv2.imread(str(folder / truth["file"]), cv2.IMREAD_COLOR_RGB)
            checks += checks_of(truth, Page(tuple(find_controls(pixels, detect(pixels, truth["scale"])))))
        print(folder.name, json.dumps({name: value for name, value in figures(checks, 1).items() if name in FIGURES}))


if __name__ == "__main__":
    main(sys.argv[1:])
