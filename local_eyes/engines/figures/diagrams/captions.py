"""The words of a diagram that are in no node: the labels of edges, and the titles of groups."""

from collections.abc import Sequence

import cv2
import numpy as np

from local_eyes.engines.figures.diagrams.nodes import Shape, outline_of
from local_eyes.engines.figures.diagrams.routes import Route
from local_eyes.engines.figures.ink import paper_behind, roughness, runs
from local_eyes.engines.imaging.geometry import Box, centre, grow, iou, share_inside, union
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.lines import Line

# In text heights from its line.
LABEL_REACH = 1.3
# Levels. A frame's outline or the step to its fill is at least this strong.
FAINTEST_FRAME = 6


def paragraphs(lines: Sequence[Line], size: float) -> list[Line]:
    """Centred lines that follow each other closely are one label."""
    joined: list[Line] = []
    for line in sorted(lines, key=lambda line: line.box[1]):
        for index, above in enumerate(joined):
            if (
                -2 < line.box[1] - above.box[3] < 0.55 * size
                and abs(centre(line.box)[0] - centre(above.box)[0]) < 0.3 * size
            ):
                joined[index] = Line(f"{above.text} {line.text}", union([above.box, line.box]))
                break
        else:
            joined.append(line)
    return joined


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
    cv2.polylines(cut, [path], False, paper_behind(pixels, text.box), max(3, round(size / 5)))
    again = read_box(cut, (2, 2, cut.shape[1] - 2, len(cut) - 2))
    return Line(again.text, text.box) if again.text and again.text in text.text else text


def find_frames(pixels: Pixels, nodes: Sequence[Shape], texts: Sequence[Line], size: float) -> list[Shape]:
    """The rectangles around some of the nodes, each with its title."""
    edges = roughness(pixels) > FAINTEST_FRAME
    frames: list[Shape] = []
    # A title stands in the middle or at the left, where the label of an edge stands by chance.
    found = [(text, frame) for text in texts if (frame := _frame_at(edges, text.box, size))]
    found.sort(
        key=lambda one: (
            min(abs(centre(one[0].box)[0] - centre(one[1])[0]), abs(one[0].box[0] - one[1][0] - 0.6 * size))
            + 2 * size * (one[0].box[1] < one[1][1])
        )
    )
    for text, frame in found:
        is_new = all(iou(frame, other.box) < 0.85 for other in frames)
        if is_new and sum(share_inside(node.box, frame) > 0.9 for node in nodes) > 0:
            frames.append(Shape(outline_of(grow(frame, -1)), (text,)))
    return frames


def _frame_at(edges: np.typing.NDArray[np.bool_], title: Box, size: float) -> Box | None:
    """The rectangle whose top runs just above or below a title. Its corners may be rounded."""
    x, corner = round(centre(title)[0]), round(1.2 * size)
    rows = [
        *range(title[1] - 2, max(-1, round(title[1] - 1.6 * size)), -1),
        *range(title[3] + 2, min(len(edges), round(title[3] + 1.2 * size))),
    ]
    for top in rows:
        left, right = next(((a, b) for a, b in runs(edges[top]) if a <= x < b), (0, 0))
        if right - left < max(4 * size, title[2] - title[0]):
            continue
        bottoms = []
        for side in (left, right - 1):
            strip = edges[top + corner :, max(0, side - corner) : side + corner + 1]
            bottoms.append(
                top + corner + int(np.where(strip.all(0), len(strip), strip.argmin(0)).max()) if strip.size else top
            )
        if min(bottoms) - top > 3 * size and abs(bottoms[0] - bottoms[1]) < corner:
            bottom = max(bottoms)
            # Rounded corners shorten every side.
            reach = edges[(top + bottom) // 2, max(0, left - corner) : right + corner].nonzero()[0] + max(
                0, left - corner
            )
            floor = edges[bottom - 2 : bottom + corner, left + corner : right - corner].mean(1) > 0.9
            if floor.any():
                sides = [reach[np.abs(reach - side).argmin()] for side in (left, right)]
                return int(sides[0]), top - 1, int(sides[1]) + 1, bottom + int(floor.argmax())
    return None
