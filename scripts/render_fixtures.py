"""Render the screen tests' pictures from the HTML beside them.

uv run --group bench python -m scripts.render_fixtures [NAME ...]
"""

import sys
from pathlib import Path

from scripts.browser import browser

PAGES = Path(__file__).resolve().parents[1] / "tests/engines/screen/pages"


def main() -> None:
    with browser() as chromium:
        for source in [PAGES / f"{name}.html" for name in sys.argv[1:]] or sorted(PAGES.glob("*.html")):
            chromium.open(source)
            width, height, scale = chromium.page.locator("meta[name=screen]").get_attribute("content").split()
            chromium.resize(int(width), int(height), float(scale))
            chromium.capture_compactly(source.with_suffix(".png"))


if __name__ == "__main__":
    main()
