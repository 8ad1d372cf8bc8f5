"""The titled rectangles that group some of a diagram's nodes."""

from collections.abc import Sequence

import numpy as np

from local_eyes.engines.figures.colours import colour_gradient
from local_eyes.engines.figures.diagrams.shape import ClosedShape, outline_of
from local_eyes.engines.imaging.geometry import Box, centre, grow, iou, share_inside
from local_eyes.engines.imaging.masks import true_runs
from local_eyes.engines.imaging.pixels import Mask, Pixels
from local_eyes.engines.page.lines import Line

# Levels. A frame's outline or the step to its fill is at least this strong.
FAINTEST_FRAME = 6


def find_frames(pixels: Pixels, nodes: Sequence[ClosedShape], texts: Sequence[Line], size: float) -> list[ClosedShape]:
    """The rectangles around some of the nodes, each with its title."""
    edges = colour_gradient(pixels) > FAINTEST_FRAME
    frames: list[ClosedShape] = []
    found = [(text, frame) for text in texts if (frame := _frame_at(edges, text.box, size))]
    found.sort(key=lambda pair: _misplacement(pair[0].box, pair[1], size))
    for text, frame in found:
        is_new = all(iou(frame, other.box) < 0.85 for other in frames)
        if is_new and any(share_inside(node.box, frame) > 0.9 for node in nodes):
            frames.append(ClosedShape(outline_of(grow(frame, -1)), (text,)))
    return frames


def _misplacement(title: Box, frame: Box, size: float) -> float:
    """A title stands inside its frame, in the middle or at the left, where an edge's label stands only by chance."""
    aside = min(abs(centre(title)[0] - centre(frame)[0]), abs(title[0] - frame[0] - 0.6 * size))
    return aside + 2 * size * (title[1] < frame[1])


def _frame_at(edges: Mask, title: Box, size: float) -> Box | None:
    """The rectangle whose top runs just above or below a title. Its corners may be rounded."""
    x, corner = round(centre(title)[0]), round(1.2 * size)
    rows = [
        *range(title[1] - 2, max(-1, round(title[1] - 1.6 * size)), -1),
        *range(title[3] + 2, min(len(edges), round(title[3] + 1.2 * size))),
    ]
    for top in rows:
        if not edges[top, min(x, edges.shape[1] - 1)]:
            continue
        left, right = next(((a, b) for a, b in true_runs(edges[top]) if a <= x < b), (0, 0))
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
            start = max(0, left - corner)
            reach = start + np.flatnonzero(edges[(top + bottom) // 2, start : right + corner])
            floor = edges[bottom - 2 : bottom + corner, left + corner : right - corner].mean(1) > 0.9
            if floor.any():
                sides = [reach[np.abs(reach - side).argmin()] for side in (left, right)]
                return int(sides[0]), top - 1, int(sides[1]) + 1, bottom + int(floor.argmax())
    return None
