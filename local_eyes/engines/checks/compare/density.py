"""Two shots of one page at different pixel densities."""

from dataclasses import fields, is_dataclass, replace
from statistics import median
from typing import Any

import cv2
import numpy as np

from local_eyes.engines.checks.compare.model import Screenshot
from local_eyes.engines.imaging.geometry import height, width

# The width of a line is measured to within this share, and that of a blurred one to within this.
_WIDTH_NOISE, _BLURRED_WIDTH_NOISE = 0.03, 0.12
# Shorter lines are measured too coarsely to tell a scale, and it takes this many.
_MIN_CHARS, _MIN_LINES = 4, 3
# Thumbnails of this side correlate so well only when they show one page.
_THUMBNAIL_PX, _SAME_PICTURE = 48, 0.95
_LENGTHS = ("font_size", "radius", "density")


def zoom_between(before: Screenshot, after: Screenshot) -> float:
    """How many times larger the later shot draws the page. In a window of the same size, larger text is an edit."""
    zoom = width(after.frame) / width(before.frame)
    if zoom == 1:
        return 1
    widths = {line.text: width(line.box) for line in before.screen.lines if len(line.text) >= _MIN_CHARS}
    ratios = [width(line.box) / widths[line.text] for line in after.screen.lines if widths.get(line.text)]
    ratio = median(ratios or [1])
    same_shape = abs(zoom * height(before.frame) - height(after.frame)) <= max(2, zoom)
    may_be_copy = same_shape and (len(ratios) < _MIN_LINES or abs(ratio / zoom - 1) < _BLURRED_WIDTH_NOISE)
    if may_be_copy and _correlation(before, after) > _SAME_PICTURE:
        return zoom
    if abs(ratio / zoom - 1) < _WIDTH_NOISE and abs(ratio - zoom) < abs(ratio - 1):
        return zoom
    agreeing = sum(abs(one / ratio - 1) < _WIDTH_NOISE for one in ratios)
    return ratio if abs(ratio - 1) > 2 * _WIDTH_NOISE and agreeing >= max(_MIN_LINES, 0.75 * len(ratios)) else 1


def _correlation(before: Screenshot, after: Screenshot) -> float:
    size = _THUMBNAIL_PX, _THUMBNAIL_PX
    one, other = (cv2.resize(shot.grey, size, interpolation=cv2.INTER_AREA) for shot in (before, after))
    return float(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0])


def zoomed(shot: Screenshot, zoom: float) -> Screenshot:
    def scaled(thing: Any, name: str = "") -> Any:
        if name == "box":
            return tuple(round(edge * zoom) for edge in thing)
        if name == "rules":
            return tuple(scaled(rule, "box") for rule in thing)
        if name in _LENGTHS:
            return thing and thing * zoom
        if is_dataclass(thing) and not isinstance(thing, type):
            return replace(thing, **{one.name: scaled(getattr(thing, one.name), one.name) for one in fields(thing)})
        return tuple(map(scaled, thing)) if isinstance(thing, tuple) else thing

    pixels = cv2.resize(
        shot.pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    )
    return Screenshot(np.asarray(pixels, np.uint8), scaled(replace(shot.screen, children=())), is_scaled=True)
