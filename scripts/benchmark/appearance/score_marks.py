"""Draws a mark on each of some screenshots, and scores what is found against a reading of the clean picture."""

import argparse
import json
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image

from local_eyes.engines.imaging.geometry import grow, iou, same_place, share_inside
from local_eyes.engines.page.model import Page
from local_eyes.engines.screen import read_screen
from scripts.benchmark.appearance.drawn_marks import marked

KINDS = ("box", "circle", "arrow", "highlight")


def _facts(page: Page) -> list[str]:
    return [f"{element.type} {element.label} {element.value} {element.state}" for element in page.elements]


def draw(screenshots: list[Path], folder: Path, seed: int, each: int) -> None:
    rng, rows = Random(seed), []
    for file in screenshots:
        image = Image.open(file).convert("RGB")
        page = read_screen(np.asarray(image))
        inside = [e for e in page.elements if share_inside(e.box, grow((0, 0, *image.size), -12)) == 1]
        texts = [e for e in inside if e.type in ("text", "link") and len(e.label) > 3]
        controls = [e for e in inside if e.type in ("button", "input", "select")]
        for _ in range(each * bool(texts)):
            kind = KINDS[len(rows) % len(KINDS)]
            target = rng.choice(controls if controls and kind != "highlight" and rng.random() < 0.6 else texts)
            picture, truth = marked(image, rng, kind, target.box, page.density)
            name = f"{len(rows):03}.{'jpg' if rng.random() < 0.25 else 'png'}"
            picture.save(folder / name, quality=rng.randint(75, 92), compress_level=1)
            rows.append({"file": name, "marks": [truth], "clean": _facts(page), "false_when_clean": len(page.marks)})
    (folder / "truth.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("screenshots", type=Path, nargs="*", help="left out, the folder's marks are scored again")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", type=int, default=2, help="pictures made from one screenshot")
    parser.add_argument("-v", "--verbose", action="store_true")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    if options.screenshots:
        draw(options.screenshots, options.folder, options.seed, options.each)
    counts = Counter()
    for row in map(json.loads, (options.folder / "truth.jsonl").read_text().splitlines()):
        page, want = read_screen(np.asarray(Image.open(options.folder / row["file"]).convert("RGB"))), row["marks"][0]
        have = next((m for m in page.marks if m.kind == want["kind"] and iou(m.box, want["box"]) > 0.4), None)
        aimed = bool(have and have.target_box and same_place(have.target_box, want["target"]))
        noted = bool(have) and (have.note or "").replace(" ", "") == (want["note"] or "").replace(" ", "")
        lost = (Counter(row["clean"]) - Counter(_facts(page))) if have and row["file"].endswith("png") else None
        counts.update(marks=1, found=bool(have), target_right=aimed, false=len(page.marks) - bool(have))
        counts.update(notes=bool(want["note"]), notes_right=bool(want["note"]) and noted)
        counts.update(notes_invented=bool(have and have.note and not want["note"]))
        counts.update(lossless_found=lost is not None, read_as_when_clean=lost is not None and not lost)
        if options.verbose and (not aimed or not noted or lost):
            print(row["file"], want, have, list(lost or ())[:3], sep="\n    ")
    print(dict(counts))


if __name__ == "__main__":
    main()
