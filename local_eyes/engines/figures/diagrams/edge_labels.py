"""The labels of a diagram's edges."""

from collections.abc import Sequence

import cv2
import numpy as np

from local_eyes.engines.figures.colours import background_at
from local_eyes.engines.figures.diagrams.routes import Route
from local_eyes.engines.figures.text import unwrapped_labels
from local_eyes.engines.imaging.geometry import centre, grow
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.lines import Line

# In text heights from its line.
LABEL_REACH = 1.3


def joined_labels(lines: Sequence[Line], size: float) -> list[Line]:
    """Centred lines that follow each other closely are one label."""

    def continues(above: Line, line: Line) -> bool:
        is_centred = abs(centre(line.box)[0] - centre(above.box)[0]) < 0.3 * size
        return is_centred and -2 < line.box[1] - above.box[3] < 0.55 * size

    return unwrapped_labels(lines, continues)


def edge_labels(pixels: Pixels, routes: Sequence[Route], texts: Sequence[Line], size: float) -> dict[Route, Line]:
    """Each text goes to the line that runs through it, or else to the nearest that has none."""
    pairs = []
    for number, text in enumerate(texts):
        left, top, right, bottom = text.box
        for index, route in enumerate(routes):
            xs, ys = route.points.T
            gap = np.hypot(
                np.maximum(0, np.maximum(left - xs, xs - right)), np.maximum(0, np.maximum(top - ys, ys - bottom))
            )
            if gap.min() < LABEL_REACH * size:
                x, y = centre(text.box)
                nearest = int(np.hypot(xs - x, ys - y).argmin())
                # Tools put a label on its line, or to the right of it or above it.
                unusual = xs[nearest] > right or ys[nearest] < top
                pairs.append(
                    (gap.min() + 0.2 * np.hypot(xs[nearest] - x, ys[nearest] - y) + 0.4 * size * unusual, number, index)
                )
    labels: dict[Route, Line] = {}
    used = set()
    for _, number, index in sorted(pairs):
        if number not in used and routes[index] not in labels:
            used.add(number)
            labels[routes[index]] = _without_line(pixels, texts[number], routes[index], size)
    return labels


def _without_line(pixels: Pixels, text: Line, route: Route, size: float) -> Line:
    """A line that runs past the end of a word is read as a letter of it."""
    left, top, right, bottom = text.box
    xs, ys = route.points.T
    level = (ys >= top) & (ys <= bottom)
    at_end = [(level & (np.abs(xs - x) < 0.6 * size)).sum() > 0.5 * (bottom - top) for x in (left, right)]
    if not any(
        edge and sign in "|/\\()[]lIJj1!" for edge, sign in zip(at_end, (text.text[0], text.text[-1]), strict=True)
    ):
        return text
    if (bare := text.text.strip("|/\\ ")) and bare != text.text:
        return Line(bare, text.box)
    around = grow(text.box, 4)
    cut = crop(pixels, around).copy()
    path = np.rint(route.points - (max(0, around[0]), max(0, around[1]))).astype(np.int32)
    cv2.polylines(cut, [path], False, background_at(pixels, text.box), max(3, round(size / 5)))
    again = read_box(cut, (2, 2, cut.shape[1] - 2, len(cut) - 2))
    return Line(again.text, text.box) if again.text and again.text in text.text else text
