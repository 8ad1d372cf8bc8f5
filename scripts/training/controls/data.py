"""Render a set of screenshots with their truth.

python -m scripts.training.controls.data SOURCE FOLDER [--use training|held-out|blind] [--count N] [--seed N]

The card says what each source holds and needs.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import get_args

from scripts.browser import browser
from scripts.training.controls.desktop import render as desktop
from scripts.training.controls.web import render as web
from scripts.training.controls.web.kits import Use


def screenshots(options: argparse.Namespace) -> Iterator[dict]:
    if options.source in desktop.SOURCES:
        yield from desktop.screenshots(options.source, options.folder, options.use, options.count, options.seed)
        return
    random = Random(options.seed)
    with browser() as chromium:
        if options.source == "generated":
            yield from web.generated(chromium, options.folder, options.kits, options.count, random)
        else:
            shoot = web.libraries if options.source == "libraries" else web.templates
            yield from shoot(chromium, options.folder, options.kits, options.use, options.count, random)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", choices=["generated", "templates", "libraries", *desktop.SOURCES])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--use", choices=get_args(Use), default="training")
    parser.add_argument("--count", type=int, default=40, help="of pages; for libraries and programs, of each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kits", type=Path, default=Path("build/kits"), help="where the npm packages are unpacked")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with (options.folder / "truth.jsonl").open("w", encoding="utf-8") as truth:
        for row in screenshots(options):
            print(json.dumps(row), file=truth, flush=True)


if __name__ == "__main__":
    main()
