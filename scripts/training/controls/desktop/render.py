"""Runs the desktop sources on a screen of their own, with no network, and fits their marks to what is painted."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, height, width
from local_eyes.engines.imaging.pixels import clip
from local_eyes.engines.screen.edges import ink_box, snap
from scripts.training.controls.truth import scored

SOURCES = ("gtk", "qt", "programs")
# Debian's bindings for GTK, Qt and AT-SPI are in its own Python.
SYSTEM_PYTHON = "/usr/bin/python3"
SESSION = ["unshare", "-n", "xvfb-run", "-a", "-s", "-screen 0 1600x1200x24 -dpi 96", "dbus-run-session", "--"]
FAINTEST_TICK_BOX = 9  # grey levels
TICK_BOX_PX = range(9, 28)


def tick_box(pixels: np.ndarray, box: Box) -> Box | None:
    """The leftmost thing that is painted in the box, if it is square."""
    patch = pixels[box[1] : box[3], box[0] : box[2]].astype(int)
    painted = np.abs(patch - patch[0, -1]).max(2) >= FAINTEST_TICK_BOX
    if not len(columns := np.flatnonzero(painted.any(0))):
        return None
    columns = np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)[0]
    rows = np.flatnonzero(painted[:, columns].any(1))
    x0, y0, x1, y1 = map(int, (box[0] + columns[0], box[1] + rows[0], box[0] + columns[-1] + 1, box[1] + rows[-1] + 1))
    return (x0, y0, x1, y1) if x1 - x0 in TICK_BOX_PX and abs(x1 - x0 - (y1 - y0)) <= 3 else None


def fitted(pixels: np.ndarray, mark: dict) -> dict | None:
    fit, box = mark.pop("fit", None), clip(tuple(mark["box"]), pixels)
    if min(width(box), height(box)) < 4:
        return None
    if fit == "ink":
        # As high as a line of text is on a web page.
        return (ink := ink_box(pixels, box)) and mark | {"box": (ink[0], ink[1] - 2, ink[2], ink[3] + 2)}
    if fit == "tick":
        return mark | ({"box": face} if (face := tick_box(pixels, box)) else {"type": "ignore", "box": box})
    if fit == "face":
        box, sides = snap(pixels, box, 1)
        if sides < (3 if mark["type"] == "button" else 1):
            mark["type"] = "maybe" if mark["type"] == "button" and not sides else "ignore"
    return mark | {"box": box}


def screenshots(source: str, folder: Path, use: str, count: int, seed: int) -> Iterator[dict]:
    script = [SYSTEM_PYTHON, "-m", f"{__package__}.{source}", str(folder.resolve()), use, str(count), str(seed)]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        environment = {"HOME": home, "XDG_RUNTIME_DIR": home, "PATH": os.defpath, "LANG": "C.UTF-8"}
        environment |= {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"} if source == "programs" else {"NO_AT_BRIDGE": "1"}
        with subprocess.Popen(SESSION + script, env=environment, stdout=subprocess.PIPE, text=True) as process:
            for row in (json.loads(line) for line in process.stdout if line.startswith("{")):
                pixels = cv2.imread(str(folder / row["file"]), cv2.IMREAD_COLOR_RGB)
                marks = [mark for raw in row["marks"] if (mark := fitted(pixels, raw))]
                yield scored(row | {"marks": marks, "scale": 1, "errors": [], "faults": []}, clean=True)
