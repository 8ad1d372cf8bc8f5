"""Render the demo pictures from demo/sources.

uv run --group bench python -m scripts.render_demos [NAME ...]

Needs Chromium and the fonts Inter and DejaVu Sans Mono. Record the demo answers again afterwards.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from scripts.browser import browser

DEMO = Path(__file__).resolve().parent.parent / "demo"
SOURCES = DEMO / "sources"
WINDOWS = {"broken_form": (760, 820), "fixed_form": (760, 820), "stacktrace": (860, 460), "dashboard": (760, 470)}


def traceback_text() -> str:
    """What signup.py really prints, with a neutral folder in place of this checkout's."""
    run = subprocess.run(
        [sys.executable, "signup.py"], cwd=SOURCES, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return run.stdout.replace(str(SOURCES / "signup.py"), "/srv/app/signup.py")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(WINDOWS), help=f"any of {', '.join(WINDOWS)}")
    names = parser.parse_args().names
    with browser() as chromium:
        for name in names:
            chromium.resize(*WINDOWS[name], scale=1)
            chromium.open(SOURCES / f"{name}.html")
            if name == "stacktrace":
                chromium.page.locator("samp").evaluate("(samp, text) => samp.textContent = text", traceback_text())
            chromium.capture_compactly(DEMO / f"{name}.png")


if __name__ == "__main__":
    main()
