"""Render a set of screenshots with their truth.

python -m scripts.ui_bench.render held-out|blind|train-kits|train-generated FOLDER [--pages N] [--seed N]

`held-out` and `blind` write each page twice: as it is, and with a planted error message and layout fault.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from playwright.sync_api import Error

from scripts.ui_bench import generate, words
from scripts.ui_bench.browser import Browser, browser
from scripts.ui_bench.kits import TEMPLATES, Use, fetch, pages
from scripts.ui_bench.styles import restyling

SCREENS = [(1280, 800, 1), (1440, 900, 2), (1920, 1080, 1), (1366, 768, 1.25), (390, 844, 3), (1024, 768, 1.5)]
TRAINING_SCREENS = [(1280, 900, 1), (1100, 1000, 1), (1600, 900, 1), (1200, 800, 1.5), (400, 900, 2), (800, 1000, 1)]
BROKEN_SHARE = 0.25  # of generated pages: a faulty control must still be found
# A kit's page is shot again and again, at other sizes and scrolled elsewhere, the more so the more controls it has.
CONTROLS_PER_SHOT = 12
MOST_SHOTS = 10


def template_pages(kits: Path, use: Use, count: int, random: Random) -> list[tuple[str, Path]]:
    """Pages from each kit in turn, those with form fields more likely first."""

    def rank(path: Path) -> float:
        fields = len(re.findall(r"<(?:input|select|textarea)", path.read_text(encoding="utf-8", errors="replace")))
        return random.random() / (1 + min(fields, 8))

    ranked = [
        (place, name, path)
        for name, kit in TEMPLATES.items()
        if kit.use == use
        for place, path in enumerate(sorted(pages(kit, kits), key=rank))
    ]
    return [(name, path) for _, name, path in sorted(ranked)[:count]]


def fill(chromium: Browser, random: Random, restyle: bool) -> None:
    values = [words.value(random) for _ in range(40)]
    css = restyling(random) if restyle else ""
    chromium.run("fill.js", seed=random.randrange(1, 2**31 - 1), values=values, restyle=restyle, css=css)


def plant(chromium: Browser, random: Random) -> None:
    chromium.run("plant.js", seed=random.randrange(1, 2**31 - 1), message=random.choice(words.ERRORS))


def scored(truth: dict, clean: bool) -> dict:
    """Add the lists that scoring reads. Switches and wordless buttons may fairly be called one thing or another."""
    elements, ignore, lookalikes = [], [], []
    for mark in truth["marks"]:
        if mark["type"] in ("input", "select", "checkbox", "radio") or (mark["type"] == "button" and mark["label"]):
            ticks = {"checked": "checked" in mark["state"]} if mark["type"] in ("checkbox", "radio") else {}
            elements.append(mark | ticks)
        elif mark["type"] in ("ignore", "maybe", "switch", "button"):
            ignore.append(mark["box"])
        elif mark["type"] == "lookalike" and mark["fair"]:
            lookalikes.append(mark["box"])
    text = " ".join(mark["text"] for mark in truth["marks"] if mark.get("text"))
    return truth | {"text": text, "elements": elements, "ignore": ignore, "lookalikes": lookalikes, "clean": clean}


def pair(chromium: Browser, page: Path, site: Path | None, stem: Path, random: Random) -> list[dict]:
    chromium.resize(*random.choice(SCREENS))
    chromium.open(page, site)
    fill(chromium, random, restyle=False)
    clean = chromium.capture(Path(f"{stem}-clean.png"))
    plant(chromium, random)
    return [scored(clean, True), scored(chromium.capture(Path(f"{stem}-broken.png")), False)]


def variants(chromium: Browser, page: Path, site: Path | None, stem: Path, random: Random) -> list[dict]:
    chromium.open(page, site)
    controls = chromium.page.locator("input:visible, select:visible, .btn:visible, .badge:visible").count()
    rows, shots = [], min(1 + controls // CONTROLS_PER_SHOT, MOST_SHOTS)
    for shot in range(shots):
        chromium.resize(*random.choice(TRAINING_SCREENS))
        fill(chromium, random, restyle=True)
        if shot == shots - 1 and random.random() < BROKEN_SHARE:
            plant(chromium, random)
        rows.append(chromium.capture(Path(f"{stem}-{shot}.png")))
    return rows


def from_templates(chromium: Browser, options: argparse.Namespace, random: Random) -> Iterator[dict]:
    shoot, use = (variants, "training") if options.set == "train-kits" else (pair, options.set)
    for number, (kit, page) in enumerate(template_pages(options.kits, use, options.pages, random)):
        template = TEMPLATES[kit]
        site = fetch(template.package, options.kits) / template.site if template.site else None
        try:
            rows = shoot(chromium, page, site, options.folder / f"{options.seed}-{number:03}-{kit}", random)
        except Error as error:
            print(f"skipped {page}: {error.message.splitlines()[0]}")
            continue
        yield from (row | {"kit": kit, "page": page.name} for row in rows)


def generated(chromium: Browser, options: argparse.Namespace, random: Random) -> Iterator[dict]:
    source = options.folder / f"page-{options.seed}.html"
    for number in range(options.pages):
        html, screen = generate.page(random, options.kits)
        source.write_text(html, encoding="utf-8")
        chromium.resize(*screen)
        chromium.open(source)
        if broken := random.random() < BROKEN_SHARE:
            plant(chromium, random)
        truth = chromium.capture(options.folder / f"{options.seed}-{number:04}.png")
        yield scored(truth, clean=not broken) | {"kit": "generated"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=["held-out", "blind", "train-kits", "train-generated"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kits", type=Path, default=Path("build/kits"), help="where the npm packages are unpacked")
    parser.add_argument("--pages", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with browser() as chromium, (options.folder / "truth.jsonl").open("a", encoding="utf-8") as truth:
        source = generated if options.set == "train-generated" else from_templates
        for row in source(chromium, options, Random(options.seed)):
            print(json.dumps(row), file=truth, flush=True)


if __name__ == "__main__":
    main()
