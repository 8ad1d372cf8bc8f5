"""Two shots of one page at different pixel densities."""

from dataclasses import replace
from statistics import median
from typing import TypeVar

import cv2
import numpy as np

from local_eyes.engines.checks.compare.model import Shot
from local_eyes.engines.imaging.geometry import width
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element, LayoutIssue, Page, ScreenError

Boxed = TypeVar("Boxed", Element, Line, ScreenError, LayoutIssue)

# The nearest densities in use, 1.1 and 1, differ by more than this share.
_SAME_DENSITY = 0.06


def zoom_between(before: Shot, after: Shot) -> float:
    """How many times larger the later shot draws the same window; 1 unless the picture and its text both grew alike."""
    zoom = width(after.frame) / width(before.frame)
    widths = {line.text: width(line.box) for line in before.screen.lines if len(line.text) > 3}
    ratios = [width(line.box) / widths[line.text] for line in after.screen.lines if widths.get(line.text)]
    same_page = ratios and abs(median(ratios) / zoom - 1) < _SAME_DENSITY / 2
    return zoom if same_page and abs(zoom - 1) > _SAME_DENSITY else 1


def zoomed(shot: Shot, zoom: float) -> Shot:
    def scaled(things: tuple[Boxed, ...]) -> tuple[Boxed, ...]:
        boxes = (np.multiply(thing.box, zoom).round().astype(int).tolist() for thing in things)
        return tuple(replace(thing, box=tuple(box)) for thing, box in zip(things, boxes, strict=True))

    pixels = cv2.resize(
        shot.pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    )
    screen = shot.screen
    parts = scaled(screen.elements), scaled(screen.errors), scaled(screen.layout_issues), scaled(screen.lines)
    return Shot(np.asarray(pixels, np.uint8), Page(*parts, density=screen.density * zoom))
