"""Moves an estimated box onto the edges that are really drawn, so that positions and sizes are exact."""

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, height, shift, width
from local_eyes.engines.imaging.ink import background_colour, distance_from
from local_eyes.engines.imaging.pixels import Pixels, clip, crop

# The detector's edges are seldom further off than this.
SEARCH_CSS_PX = 3.5
# Grey levels. A shadow fades in smaller steps than this.
FAINTEST_EDGE = 4
# A border has an inner and an outer edge. The outer wins when it is at least this share as strong.
OUTER_EDGE_SHARE = 0.4
# Grey levels from the background at which a pixel is part of a glyph.
FAINTEST_INK = 24
# The thickest border, with its blur.
BORDER_CSS_PX = 3


def snap(pixels: Pixels, box: Box, density: float) -> tuple[Box, int]:
    """The box, and how many of its sides are drawn. One that is not, as atop an underlined field, stays put."""
    x0, y0, x1, y1 = box = clip(box, pixels)
    reach = max(1, min(round(SEARCH_CSS_PX * density), min(width(box), height(box)) // 4))
    # Corners may be round, so each side is judged by its middle.
    dx, dy = min(width(box), height(box)) * 3 // 8, height(box) * 3 // 8
    rows = pixels[:, x0 + dx : x1 - dx : 1 + width(box) // 48]
    columns = pixels[y0 + dy : y1 - dy : 1 + height(box) // 48].swapaxes(0, 1)
    found = (
        _edge(columns, x0, reach, outwards=-1),
        _edge(rows, y0, reach, outwards=-1),
        _edge(columns, x1, reach, outwards=1),
        _edge(rows, y1, reach, outwards=1),
    )
    x0, y0, x1, y1 = (guess if edge is None else edge for edge, guess in zip(found, box, strict=True))
    return (x0, y0, x1, y1), 4 - found.count(None)


def follow_outline(pixels: Pixels, box: Box, density: float) -> Box:
    """Widen a box whose bottom edge runs on past an open side: the detector may find only part of a long control."""
    x0, y0, x1, y1 = box
    if height(box) < 8 or y1 + 1 >= len(pixels):
        return box
    inset = height(box) // 5
    rows = [*np.linspace(y0 + inset, y1 - 1 - inset, 5).astype(int), y1 - 1, y1]
    samples = pixels[rows].astype(np.int16)
    underlined = np.abs(samples[-1] - samples[-2]).max(1) >= FAINTEST_EDGE
    # A side is a step on every sampled row, which no letter is tall enough to make.
    walled = np.append((np.abs(np.diff(samples[:5], axis=1)).max(2) >= FAINTEST_EDGE).all(0), True)
    stops = np.flatnonzero(walled | ~underlined)
    slack = round(SEARCH_CSS_PX * density)
    left = int(stops[stops <= x0 + slack].max(initial=-1)) + 1
    right = int(stops[stops >= x1 - 1 - slack].min(initial=len(walled) - 1)) + 1
    return left if left < x0 - slack else x0, y0, right if right > x1 + slack else x1, y1


def _edge(rows: Pixels, guess: int, reach: int, outwards: int) -> int | None:
    first = max(0, guess - reach - 1)
    near = rows[first : guess + reach + 1].astype(np.int16)
    if len(near) < 2 or not near.size:
        return None
    steps = np.sort(np.abs(near[1:] - near[:-1]).max(2), 1)[:, near.shape[1] // 3]
    strong = np.flatnonzero(steps >= max(FAINTEST_EDGE, OUTER_EDGE_SHARE * steps.max()))
    if len(strong):
        return first + 1 + int(strong[-1 if outwards > 0 else 0])
    # The picture's own edge may be the control's.
    return guess if guess <= reach or guess >= len(rows) - reach else None


def ink_box(pixels: Pixels, box: Box) -> Box | None:
    """The tight box of whatever is drawn inside `box`."""
    patch = crop(pixels, box)
    if not patch.size:
        return None
    x, y, wide, tall = cv2.boundingRect((distance_from(patch, background_colour(patch)) >= FAINTEST_INK).view(np.uint8))
    return shift((x, y, x + wide, y + tall), *clip(box, pixels)[:2]) if wide else None
