"""What is drawn around a picture's text: straight edges, and the rectangles that they close."""

from bisect import bisect
from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, scaled, union, width
from local_eyes.engines.imaging.pixels import Pixels, bounds_of, crop
from local_eyes.engines.page.drawing import Drawing, Panel, joined

# Grey levels between neighbouring pixels. A shadow fades in smaller steps; a noisy picture needs more.
FAINTEST_EDGE = 3
# An edge must be this many times the step that four in five pixels stay under.
EDGE_OVER_NOISE = 4
# In text heights: longer than any stroke of a letter.
SHORTEST_RULE_ACROSS, SHORTEST_RULE_DOWN = 2.0, 1.4
# Likewise: the largest radius of a panel's corner.
CORNER_RADIUS = 1.5
THICKEST_RULE_PX = 5
# A scanned rule may drift this share of its length.
LEAN = 0.02
# Text is this tall on a screen at its CSS size.
PLAIN_TEXT_HEIGHT_PX = 10
# A pill fills this share of its box, and a shape with a bite out of it less.
RECTANGULAR_SHARE = 0.8
# A frame around several faces fills more: else something sticks out of it.
FRAME_SHARE = 0.96
BORDER_PX = 2
# Under a veil, the brightest text or background has at most this share of the brightness that it has in the dialog.
VEILED_BRIGHTNESS = 0.82
FEWEST_VEILED_LINES = 3
# A panel that cuts so many lines short lies over the page, wherever it stands.
FEWEST_COVERED_LINES = 2
# In text heights: a browser's own bars, which no veil of the page covers.
BROWSER_BARS = 11
MOST_DIALOGS_TRIED = 40
# A share of the width, which allows for a scroll bar.
OFF_CENTRE = 0.04


def find_drawing(pixels: Pixels, text: Sequence[Box]) -> Drawing:
    """`text` has the boxes of the picture's lines."""
    size = pixels.shape[1], len(pixels)
    if len(text) < 2:
        return Drawing(size=size)
    grey = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    # A dense screen shows no more lines than one at its CSS size.
    step = max(1, int(median(map(height, text)) // PLAIN_TEXT_HEIGHT_PX))
    if step > 1:
        whole = grey[: len(grey) // step * step, : size[0] // step * step]
        grey = np.asarray(cv2.resize(whole, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA), np.uint8)
    text = [(x0 // step, y0 // step, -(-x1 // step), -(-y1 // step)) for x0, y0, x1, y1 in text]
    text_height = median(map(height, text))
    across, down = _edges(grey)
    rules = _rules(down, (1, round(SHORTEST_RULE_DOWN * text_height) | 1))
    rules = _outside_text(rules + _rules(across, (round(SHORTEST_RULE_ACROSS * text_height) | 1, 1)), text)
    edges = across | down
    # Letters are wiped, which leaves few contours, but an edge that cuts through them stays whole.
    without_letters = edges.copy()
    for x0, y0, x1, y1 in text:
        without_letters[max(0, y0 - 1) : y1, max(0, x0 - 1) : x1] = 0
    for box in (*rules, *_round_corners(rules, round(CORNER_RADIUS * text_height))):
        crop(without_letters, box)[:] = crop(edges, box)
    boxes = _rectangles(without_letters, text_height)
    panels = [Panel(scaled(box, step), _fill(pixels, scaled(box, step))) for box in boxes]
    if dialog := _dialog(grey, boxes, text, text_height):
        panels.insert(0, Panel(scaled(dialog, step), _fill(pixels, scaled(dialog, step)), modal=True))
    return Drawing(tuple(scaled(rule, step) for rule in rules), tuple(panels), size)


def _edges(grey: Pixels) -> tuple[Pixels, Pixels]:
    """Masks of the pixels that differ from the one below, and from the one to the right."""
    extended = cv2.copyMakeBorder(grey, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    steps = cv2.absdiff(extended[1:, :-1], grey), cv2.absdiff(extended[:-1, 1:], grey)
    faint = np.bincount(steps[0][::7, ::7].ravel(), minlength=256)[: 8 * FAINTEST_EDGE].cumsum()
    least = max(FAINTEST_EDGE, EDGE_OVER_NOISE * int(np.searchsorted(faint, 0.8 * faint[-1])))
    across, down = (np.asarray(cv2.threshold(s, least - 1, 1, cv2.THRESH_BINARY, s)[1], np.uint8) for s in steps)
    return across, down


def _rules(edges: Pixels, shortest: tuple[int, int]) -> list[Box]:
    straight = cv2.erode(edges, np.ones(shortest[::-1], np.uint8))
    contours, _ = cv2.findContours(straight, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    dx, dy = shortest[0] // 2, shortest[1] // 2
    return [
        (max(0, x - dx), max(0, y - dy), x + w + dx, y + h + dy)
        for x, y, w, h in map(cv2.boundingRect, contours)
        if (h if dx else w) <= THICKEST_RULE_PX + LEAN * max(w, h)
    ]


def _round_corners(rules: list[Box], radius: int) -> list[Box]:
    """The square around the gap between the end of a level rule and that of an upright one, where they nearly meet."""
    level = [(x, (y0 + y1) // 2) for x0, y0, x1, y1 in rules if x1 - x0 > y1 - y0 for x in (x0, x1)]
    upright = sorted((y, (x0 + x1) // 2) for x0, y0, x1, y1 in rules if x1 - x0 <= y1 - y0 for y in (y0, y1))
    return [
        grow((other_x, y, other_x, y), gap + BORDER_PX)
        for x, y in level
        for other_y, other_x in upright[bisect(upright, (y - radius,)) : bisect(upright, (y + radius + 1,))]
        if BORDER_PX < (gap := max(abs(other_x - x), abs(other_y - y))) <= radius
    ]


def _outside_text(rules: list[Box], text: Sequence[Box]) -> list[Box]:
    """Without underlines, and the strokes of large type."""
    x0, y0, x1, y1 = np.array([grow(box, 2) for box in text]).T
    return [rule for rule in rules if not ((x0 <= rule[0]) & (y0 <= rule[1]) & (rule[2] <= x1) & (rule[3] <= y1)).any()]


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
    whole, found = bounds_of(edges), []
    for frame, boxes in faces.items():
        is_frame = outlines.get(frame, whole) != whole
        if is_frame and (len(boxes) == 1 or cv2.contourArea(contours[frame]) > FRAME_SHARE * area(outlines[frame])):
            # A shadow may widen the frame, so it is kept close to its faces.
            found.append(intersection(outlines[frame], grow(union(boxes), BORDER_PX)))
        if len(boxes) > 1 or not is_frame:
            found += [box for box in boxes if box != whole]
    return sorted(set(found), key=lambda box: (-area(box), box))


def _fill(pixels: Pixels, box: Box) -> tuple[int, int, int]:
    x0, y0, x1, y1 = box
    samples = pixels[y0 : y1 : 1 + height(box) // 9, x0 : x1 : 1 + width(box) // 9].reshape(-1, 3)
    red, green, blue = np.sort(samples, axis=0)[len(samples) // 2].tolist()
    return red, green, blue


def _dialog(grey: Pixels, panels: list[Box], text: Sequence[Box], text_height: float) -> Box | None:
    """The largest panel outside which all is dimmed."""
    boxes = np.array(text)
    brightest = np.array([grey[y0:y1, x0:x1].max(initial=0) for x0, y0, x1, y1 in text])
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    below_bars = y > BROWSER_BARS * text_height
    page_height, page_width = grey.shape
    # A dialog's title, body and buttons may be panels of their own.
    stacks = [stack.box for stack in joined([Panel(box, (0, 0, 0)) for box in panels], 1)]
    for left, top, right, bottom in sorted(stacks, key=area, reverse=True)[:MOST_DIALOGS_TRIED]:
        is_centred = abs(left + right - page_width) <= OFF_CENTRE * page_width and top > 0
        is_drawer = (
            (left == 0) != (right >= page_width - 1) and bottom >= page_height - 1 and 2 * (right - left) < page_width
        )
        inside = (left < x) & (x < right) & (top < y) & (y < bottom)
        # A line that the panel cuts short has some of its brightness.
        clear = (
            (boxes[:, 2] < left - 2) | (boxes[:, 0] > right + 2) | (boxes[:, 3] < top - 2) | (boxes[:, 1] > bottom + 2)
        )
        outside = brightest[clear & below_bars]
        covers_text = np.count_nonzero(~clear & ~inside) >= FEWEST_COVERED_LINES
        is_placed = is_centred or is_drawer or covers_text
        may_float = is_placed and inside.sum() > 1 and len(outside) >= FEWEST_VEILED_LINES
        if may_float and outside.max() < VEILED_BRIGHTNESS * np.median(brightest[inside]):
            return left, top, right, bottom
    return None
