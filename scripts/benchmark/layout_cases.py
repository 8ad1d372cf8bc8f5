"""Render every page of layout_cases.html in three themes, with its truth.

uv run --group bench python -m scripts.benchmark.layout_cases FOLDER
"""

import json
import sys
from pathlib import Path

from scripts.browser import browser
from scripts.training.controls.truth import scored
from scripts.training.controls.web.render import capture

CASES = Path(__file__).with_name("layout_cases.html")
THEME_SCALES = {"light": 1, "dark": 2, "plain": 1.25}
WINDOW = (520, 360)
SHOW = """async ([html, theme]) => {
  Object.assign(document.body, { className: theme, innerHTML: html });
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  await new Promise((done) => setTimeout(done, document.images.length * 200));
}"""


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with browser() as chromium, (folder / "truth.jsonl").open("w", encoding="utf-8") as truth:
        chromium.open(CASES)
        pages = chromium.page.locator("template").evaluate_all("(all) => all.map((page) => [page.id, page.innerHTML])")
        for theme, scale in THEME_SCALES.items():
            chromium.resize(*WINDOW, scale)
            for name, html in pages:
                chromium.page.evaluate(SHOW, [html, theme])
                row = capture(chromium, folder / f"{name}-{theme}.png")
                print(json.dumps(scored(row, clean="data-fault" not in html)), file=truth)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
