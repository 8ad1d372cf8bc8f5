"""The points of a scatter plot."""

import cv2
import numpy as np

from local_eyes.engines.figures.charts.layers import Layer
from local_eyes.engines.figures.charts.plots import Plot
from local_eyes.engines.imaging.geometry import centre, height, width
from local_eyes.engines.imaging.masks import components, square

# Hundredths of a pixel. Markers are often translucent.
MARKER_COVERAGE = 30
# A marker that is this much larger than the others is several.
CLUMP = 1.35


def find_markers(layer: Layer, plot: Plot) -> tuple[list[tuple[float, float]], int]:
    """The centres of the markers, and how many clumps could not be taken apart. No centres if it has other shapes."""
    mask = cv2.morphologyEx((layer.coverage >= MARKER_COVERAGE).view(np.uint8), cv2.MORPH_CLOSE, square(3))
    _, boxes, areas = components(np.asarray(mask, np.uint8))
    marks = [(box, area) for box, area in zip(boxes, areas, strict=True) if min(width(box), height(box)) >= 3]
    compact = [
        (box, area)
        for box, area in marks
        if max(width(box), height(box)) < min(1.4 * min(width(box), height(box)) + 1, 5 * plot.size)
    ]
    if not compact or sum(area for _, area in compact) < 0.4 * sum(areas):
        return [], 0
    sides = [max(width(box), height(box)) for box, _ in compact]
    usual = float(np.quantile(sides, 0.5, weights=sides, method="inverted_cdf"))
    # Bubbles differ in size, and a clump is not as round as they are.
    round_ones = [box for box, area in compact if abs(area / (width(box) * height(box)) - np.pi / 4) < 0.06]
    centres, clumps = [], 0
    for box, _ in marks:
        longest = max(width(box), height(box))
        if 0.6 * usual <= longest <= CLUMP * usual or (
            box in round_ones and abs(width(box) - height(box)) <= 1 and longest > 5
        ):
            x, y = centre(box)
            centres.append((x + plot.box[0], y + plot.box[1]))
        elif longest > usual:
            clumps += 1
    return sorted(centres), clumps
