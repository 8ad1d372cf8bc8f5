"""Drawn lines as a recogniser's input and truth, kept in a file so that they are drawn only once."""

import argparse
import pickle
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from random import Random

import cv2
import numpy as np

from local_eyes.engines.ocr.strips import STEP, ink_strip
from local_eyes.engines.page.lines import UNREAD
from scripts.training.text.drawn_lines import DrawnLine, Mark, Mix, draw_line
from scripts.training.text.line_texts import Material

LONGEST_STEPS = 200
LINES_A_FILE = 10_000


@dataclass(frozen=True)
class Example:
    ink: np.ndarray
    text: str
    places: np.ndarray
    """The middle of each character as a share of the width, or NaN where that is not known."""
    kinds: np.ndarray
    """For each step."""


def marks_to_read(line: DrawnLine) -> list[Mark]:
    """However many unknown characters stand together, they count as one."""
    groups = groupby(line.marks, key=lambda mark: mark.character)
    return [mark for character, group in groups for mark in list(group)[: 1 if character == UNREAD else None]]


def draw_example(rng: Random, material: Material, mix: Mix) -> Example:
    line = draw_line(rng, material, mix)
    strip = ink_strip(line.patch)
    steps = strip.pixels.shape[1] // STEP
    if steps > LONGEST_STEPS:
        return draw_example(rng, material, mix)
    kinds = [mark.kind for mark in line.marks_at(np.linspace(strip.left, strip.right, 2 * steps + 1)[1::2])]
    marks = marks_to_read(line)
    middles = np.array([(m.left + m.right) / 2 if m.exact and m.character != UNREAD else np.nan for m in marks])
    places = (middles - strip.left) / (strip.right - strip.left)
    return Example(strip.pixels, "".join(m.character for m in marks), places.astype(np.float32), np.uint8(kinds))


def load(folder: Path) -> list[Example]:
    return [example for path in sorted(folder.glob("*.pickle")) for example in pickle.loads(path.read_bytes())]


def main(description: str, mix: Mix, lines: int, first: int = 0) -> None:
    """Each file has its own seed, so a stopped command goes on, and `--first` lets several cores share the work."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lines", type=int, default=lines)
    parser.add_argument("--first", type=int, default=first, help="the seed of the first file")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(0)
    material = Material()
    for seed in range(options.first, options.first + options.lines // LINES_A_FILE):
        if not (path := options.folder / f"{seed:03}.pickle").exists():
            rng = Random(seed)
            path.write_bytes(pickle.dumps([draw_example(rng, material, mix) for _ in range(LINES_A_FILE)]))
