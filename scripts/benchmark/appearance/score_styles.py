"""Scores the style stage on pages that Chromium draws. A box is measured where the truth has it, found or not."""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from local_eyes.engines.imaging.geometry import share_inside
from local_eyes.engines.ocr import read_lines
from local_eyes.engines.page.model import Element, Page, Region
from local_eyes.engines.screen.styles import with_styles
from scripts.benchmark.appearance.styled_pages import draw


def is_close(key: str, want, have) -> bool:
    """Colours within 8 levels, font sizes within 10%, radii within 2 px or a quarter, borders to the pixel."""
    if key == "bold" or have is None or (not want and key == "border"):
        return (want or None) == (have or None) if key == "border" else want == have
    if key == "border":
        (thick, colour), (seen_thick, seen_colour, *sides) = want.split(), have.split()
        return thick == seen_thick and not sides and is_close("color", colour, seen_colour)
    if isinstance(want, str):
        return max(abs(a - b) for a, b in zip(bytes.fromhex(want[1:]), bytes.fromhex(have[1:]), strict=True)) <= 8
    return abs(have - want) <= (0.1 * want if key == "font_size" else max(2, want / 4))


def _element(item: dict, lines) -> Element:
    line = next((line for line in lines if share_inside(line.box, item["box"]) > 0.5), None)
    if item["type"] == "text":
        return Element("text", line.box, line.text) if line else Element("text", tuple(item["box"]))
    return Element("button", tuple(item["box"]), line.text if line else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-v", "--verbose", action="store_true")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    if not (truth := options.folder / f"truth-{options.seed}.json").exists():
        draw(options.folder, options.seed)
    right, total = Counter(), Counter()
    for row in json.loads(truth.read_text()):
        pixels = np.asarray(Image.open(options.folder / row["file"]).convert("RGB"))
        page = Page(lines=tuple(read_lines(pixels)), density=row["scale"])
        cards = [item for item in row["items"] if item["type"] == "card"]
        rest = [item for item in row["items"] if item["type"] != "card"]
        page = replace(page, regions=tuple(Region("card", tuple(card["box"])) for card in cards))
        page = with_styles(pixels, replace(page, elements=tuple(_element(item, page.lines) for item in rest)))
        for item, found in zip([*rest, *cards], [*page.elements, *page.regions], strict=True):
            for key, want in item["style"].items():
                have = getattr(found.style, key)
                total[key] += 1
                right[key] += is_close(key, want, have)
                if options.verbose and not is_close(key, want, have):
                    print(row["file"], row["font"], item["box"], item["text"], key, repr(want), have)
    print({key: round(right[key] / total[key], 3) for key in total})


if __name__ == "__main__":
    main()
