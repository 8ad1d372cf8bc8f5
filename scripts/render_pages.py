"""Draw each `<template>` of an HTML file to a PNG beside it: `python -m scripts.render_pages FILE.html`.

A template's `id` names the picture and `data-size` gives the window. `data-like` names one whose content comes first.
"""

import sys
from pathlib import Path

from scripts.browser import browser

SHOW = """(id) => {
  const own = document.getElementById(id), like = document.getElementById(own.dataset.like);
  document.body.innerHTML = (like?.innerHTML ?? "") + own.innerHTML;
  return (like ?? own).dataset.size;
}"""


def main() -> None:
    source = Path(sys.argv[1])
    with browser() as chromium:
        chromium.open(source)
        for name in chromium.page.evaluate("[...document.querySelectorAll('template')].map((one) => one.id)"):
            wide, tall = map(int, chromium.page.evaluate(SHOW, name).split("x"))
            chromium.resize(wide, tall, scale=1)
            chromium.capture_compactly(source.with_name(f"{name}.png"))


if __name__ == "__main__":
    main()
