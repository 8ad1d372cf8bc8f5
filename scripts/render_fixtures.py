"""Render the screen tests' pictures from the HTML beside them: `python -m scripts.render_fixtures [NAME ...]`."""

import sys
from pathlib import Path

from PIL import Image

from scripts.browser import browser

PAGES = Path(__file__).resolve().parents[1] / "tests/engines/screen/pages"


def main() -> None:
    with browser() as chromium:
        for source in [PAGES / f"{name}.html" for name in sys.argv[1:]] or sorted(PAGES.glob("*.html")):
            chromium.open(source)
            width, height, scale = chromium.page.locator("meta[name=screen]").get_attribute("content").split()
            chromium.resize(int(width), int(height), float(scale))
            chromium.capture(picture := source.with_suffix(".png"))
            Image.open(picture).convert("RGB").save(picture, optimize=True)


if __name__ == "__main__":
    main()
