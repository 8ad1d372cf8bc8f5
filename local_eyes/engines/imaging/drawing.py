"""What is drawn around a picture's text: straight edges, and the rectangles that they close."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, share_inside, union, width
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.drawing import Drawing, Panel

# Grey levels between neighbouring pixels. A shadow fades in smaller steps; a noisy picture needs more.
FAINTEST_EDGE = 3
# An edge must be this many times the step that four in five pixels stay under.
EDGE_OVER_NOISE = 4
# In text heights: longer than any stroke of a letter.
SHORTEST_RULE_ACROSS, SHORTEST_RULE_DOWN = 2.0, 1.4
# Pixels. A rule is broken this far where another crosses it.
CROSSING_PX = 5
# A pill fills this share of its box, and a shape with a bite out of it less.
RECTANGULAR_SHARE = 0.8
BORDER_PX = 2
# Under a veil, the brightest text or paper has at most this share of the brightness that it has in the dialog.
VEILED_BRIGHTNESS = 0.82
FEWEST_VEILED_LINES = 3
# In text heights: a browser's own bars, which no veil of the page covers.
BROWSER_BARS = 11


def find_drawing(pixels: Pixels, text: Sequence[Box]) -> Drawing:
    """`text` has the boxes of the picture's lines."""
    size = pixels.shape[1], len(pixels)
    if len(text) < 2:
        return Drawing(size=size)
    text_height = median(map(height, text))
    grey = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    across, down = _edges(grey)
    uprights = _rules(down, (1, round(SHORTEST_RULE_DOWN * text_height)), text)
    for x0, y0, x1, y1 in text:
        across[max(0, y0 - 1) : y1, x0:x1] = down[y0:y1, max(0, x0 - 1) : x1] = 0
    rules = uprights + _rules(across, (round(SHORTEST_RULE_ACROSS * text_height), 1), text)
    boxes = _rectangles(across | down, text_height)
    panels = [Panel(box, _fill(pixels, box)) for box in boxes]
    return Drawing(tuple(rules), tuple(_with_dialog(grey, panels, text, text_height)), size)


def _edges(grey: Pixels) -> tuple[Pixels, Pixels]:
    """Masks of the pixels that differ from the one below, and from the one to the right."""
    extended = cv2.copyMakeBorder(grey, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    steps = cv2.absdiff(extended[1:, :-1], grey), cv2.absdiff(extended[:-1, 1:], grey)
    sample = steps[0][::7, ::7].ravel()
    faint = sample[sample < 8 * FAINTEST_EDGE]
    noise = float(np.quantile(faint, 0.8)) if faint.size else 0
    least = max(FAINTEST_EDGE, round(EDGE_OVER_NOISE * noise))
    across, down = ((step >= least).view(np.uint8) for step in steps)
    return across, down


def _rules(edges: Pixels, shortest: tuple[int, int], text: Sequence[Box]) -> list[Box]:
    kernel = np.ones((shortest[1] | 1, shortest[0] | 1), np.uint8)
    straight = cv2.morphologyEx(edges, cv2.MORPH_OPEN, kernel)
    bridge = (1, CROSSING_PX) if shortest[1] == 1 else (CROSSING_PX, 1)
    straight = cv2.morphologyEx(straight, cv2.MORPH_CLOSE, np.ones(bridge, np.uint8))
    contours, _ = cv2.findContours(straight, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, contours)]
    thin = [box for box in boxes if min(width(box), height(box)) <= CROSSING_PX + max(width(box), height(box)) / 50]
    # Only large type has strokes this long.
    large = [grow(box, 2) for box in text if height(box) + 2 >= max(shortest)]
    return [box for box in thin if not any(share_inside(box, line) == 1 for line in large)]


def _rectangles(edges: Pixels, text_height: float) -> list[Box]:
    """Each flat area that edges enclose, and each frame around several of them."""
    closed = cv2.copyMakeBorder(edges, 1, 0, 1, 0, cv2.BORDER_CONSTANT, value=255)
    closed[-1] = closed[:, -1] = 255
    contours, hierarchy = cv2.findContours(closed, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outlines: dict[int, Box] = {}
    for index, contour in enumerate(contours):
        x, y, w, h = cv2.boundingRect(contour)
        if min(w, h) > text_height and cv2.contourArea(contour) >= RECTANGULAR_SHARE * (w - 1) * (h - 1):
            outlines[index] = (x, y, x + w - 1, y + h - 1)
    faces: dict[int, list[Box]] = {}
    for index, box in outlines.items():
        if (frame := int(hierarchy[0, index, 3])) >= 0:
            faces.setdefault(frame, []).append(box)
    whole, found = (0, 0, edges.shape[1], len(edges)), []
    for frame, boxes in faces.items():
        if outlines.get(frame, whole) != whole:
            # A shadow may widen the frame, so it is kept close to its faces.
            found.append(intersection(outlines[frame], grow(union(boxes), BORDER_PX)))
        if len(boxes) > 1 or outlines.get(frame, whole) == whole:
            found += [box for box in boxes if box != whole]
    return sorted(set(found), key=lambda box: (-area(box), box))


def _fill(pixels: Pixels, box: Box) -> tuple[int, int, int]:
    x0, y0, x1, y1 = box
    samples = pixels[y0 : y1 : 1 + height(box) // 9, x0 : x1 : 1 + width(box) // 9].reshape(-1, 3)
    red, green, blue = np.sort(samples, axis=0)[len(samples) // 2].tolist()
    return red, green, blue


def _with_dialog(grey: Pixels, panels: list[Panel], text: Sequence[Box], text_height: float) -> Iterator[Panel]:
    """The largest panel outside which all is dimmed is marked as modal."""
    boxes = np.array(text)
    brightest = np.array([grey[y0:y1, x0:x1].max(initial=0) for x0, y0, x1, y1 in text])
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    below_bars = y > BROWSER_BARS * text_height
    for place, panel in enumerate(panels):
        left, top, right, bottom = panel.box
        inside = (left < x) & (x < right) & (top < y) & (y < bottom)
        outside = brightest[~inside & below_bars]
        floats = top > 0 or right == grey.shape[1]
        if floats and inside.sum() > 1 and len(outside) >= FEWEST_VEILED_LINES:
            beside = ~inside & (top < y) & (y < bottom)
            if beside.any() and outside.max() < VEILED_BRIGHTNESS * np.median(brightest[inside]):
                yield replace(panel, modal=True)
                yield from panels[place + 1 :]
                return
        yield panel
