"""Scores whether a person drew a shape, or the page did: as a border, a focus ring or a part of a diagram.

Each cue adds or takes points. None is enough alone, since pens and style sheets share colours and widths.
"""

import colorsys
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.colours import chroma
from local_eyes.engines.imaging.geometry import Box, area, grow, height, width
from local_eyes.engines.imaging.masks import outlines_of
from local_eyes.engines.imaging.pixels import Pixels, clip, crop
from local_eyes.engines.screen.marks.shapes import Arrow, Loop, Vector
from local_eyes.engines.screen.marks.strokes import DISTINCT_LEVELS, PEN_CHROMA, Stroke, colour_mask

Cues = dict[str, float]

ENOUGH_POINTS = 2
# Levels of brightness: between two sides of a line that has the same page on both; and at an edge that is drawn.
SAME_PAGE_LEVELS, EDGE_LEVELS = 4, 14
# Along at least this share of a drawn loop, the page is the same on both its sides.
SAME_PAGE_SHARE = 0.3
# Along this share of a border, its fill is one colour.
PLAIN_FILL_SHARE = 0.7
# From each thickness in CSS pixels on. Style sheets seldom draw lines of 3, and pens seldom hairlines.
THICKNESS_POINTS = ((3.4, 2), (2.5, 1.5), (1.45, 0.5), (0, -1))
# A pure colour has one of these saturations and the brightness that goes with it.
PURE_COLOURS, PURE_BLACK = ((0.745, 238), (0.79, 224), (0.87, 170)), 12
# The usual height of a word, and how far around a shape letters and lined-up edges are sought.
WORD_CSS_PX, NEIGHBOURHOOD_PX = 12, 220
# A focus ring stands at most this far from its control, and a box drawn around one at most the second.
RING_GAP_CSS_PX, BOX_GAP_CSS_PX = 3.5, 20
# A ring this thick for its width is an icon or shows progress.
RING_SHARE = 0.07
# Icons and large letters are smaller than the first, and rings that hold nothing smaller than the second.
SMALL_CSS_PX, SMALLEST_EMPTY_CSS_PX = 46, 90
# A drawing with outlines of its own may be this large, but seldom has a pure colour.
AVATAR_CSS_PX = 72


@dataclass(frozen=True)
class Surroundings:
    stroke: Stroke

    @cached_property
    def box(self) -> Box:
        return clip(grow(self.stroke.box, NEIGHBOURHOOD_PX), self.stroke.pixels)

    @cached_property
    def grey(self) -> Pixels:
        """Brightness, which compression keeps sharp."""
        return np.asarray(cv2.cvtColor(crop(self.stroke.pixels, self.box), cv2.COLOR_RGB2GRAY), np.uint8)

    def at(self, points: Vector) -> NDArray[np.int16]:
        x, y = np.clip((points - self.box[:2]).round().astype(int), 0, np.subtract(self.grey.shape[::-1], 1)).T
        return np.asarray(self.grey[y, x], np.int16)

    def within(self, box: Box) -> Pixels:
        return crop(self.grey, (box[0] - self.box[0], box[1] - self.box[1], box[2] - self.box[0], box[3] - self.box[1]))

    @cached_property
    def density(self) -> float:
        """Picture pixels per CSS pixel, from the size of the letters around. They have not been read yet."""
        edges = cv2.morphologyEx(self.grey, cv2.MORPH_GRADIENT, np.ones((2, 4), np.uint8)) > 4 * EDGE_LEVELS
        boxes = map(cv2.boundingRect, outlines_of(np.asarray(edges).view(np.uint8))[:400])
        heights = [high for _, _, wide, high in boxes if 7 <= high <= 70 and high / 2 <= wide <= 12 * high]
        return max(1, float(np.quantile(heights, 0.5)) / WORD_CSS_PX) if len(heights) > 2 else 1


def is_drawn(stroke: Stroke, shape: Loop | Arrow) -> bool:
    return sum(cues(stroke, shape).values()) >= ENOUGH_POINTS


def cues(stroke: Stroke, shape: Loop | Arrow) -> Cues:
    if not stroke.is_flat:
        return {"part of a picture": -5}
    around = Surroundings(stroke)
    found = _arrow_cues(around, shape) if isinstance(shape, Arrow) else _loop_cues(around, shape)
    # The cues that follow cost more, and are worth 3.5 points at most.
    if sum(found.values()) + 3.5 < ENOUGH_POINTS:
        return found
    thickness = shape.thickness / around.density
    found["thickness"] = next(points for least, points in THICKNESS_POINTS if thickness >= least)
    found["colour"] = _colour_points(stroke)
    small = SMALL_CSS_PX if found["colour"] > 1 or isinstance(shape, Arrow) else AVATAR_CSS_PX
    found["as small as an icon"] = -2 * (max(stroke.mask.shape) < small * around.density)
    return found | {"the page's own colour": -1.5 * _fills_something(stroke)}


def _colour_points(stroke: Stroke) -> float:
    """Pens are purer than most style sheets' colours. Blue is the colour of focus, and black that of diagrams."""
    hue, saturation, value = colorsys.rgb_to_hsv(*stroke.colour)
    if value <= PURE_BLACK or min(stroke.colour) >= 255 - PURE_BLACK:
        return -1
    if value < 130 or saturation < 0.4:
        return -3
    if 185 <= 360 * hue <= 265:
        return 0
    return 1.5 if any(saturation >= least and value >= dimmest for least, dimmest in PURE_COLOURS) else 0.5


def _fills_something(stroke: Stroke) -> bool:
    """Whether a button or a bar has just this colour."""
    if chroma(stroke.colour) < PEN_CHROMA:
        return False
    small = cv2.resize(stroke.pixels, None, fx=1 / 4, fy=1 / 4, interpolation=cv2.INTER_NEAREST)
    same = colour_mask(np.asarray(small, np.uint8), stroke.colour, 6)
    x0, y0, x1, y1 = (side // 4 for side in stroke.box)
    same[y0 : y1 + 1, x0 : x1 + 1] = 0
    return cv2.countNonZero(cv2.erode(same, np.ones((5, 2), np.uint8))) > 2


def _both_sides(around: Surroundings, loop: Loop, away: float) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """The brightness this far outside and inside the loop, all the way round."""
    corners = np.vstack([around.stroke.hull, around.stroke.hull[:1]]) + around.stroke.box[:2]
    sides = np.diff(corners, axis=0)
    lengths = np.hypot(*sides.T)
    starts = np.append(0, lengths.cumsum())
    steps = np.arange(0, starts[-1], 1.0)
    side = np.searchsorted(starts, steps, "right") - 1
    directions = (sides / lengths[:, None])[side]
    points, outwards = corners[side] + directions * (steps - starts[side])[:, None], directions[:, ::-1] * (1, -1)
    return around.at(points + away * outwards), around.at(points - (loop.thickness + away - 0.4) * outwards)


def _loop_cues(around: Surroundings, loop: Loop) -> Cues:
    stroke = around.stroke
    outside, inside = _both_sides(around, loop, 2)
    found: Cues = {}
    if (np.abs(outside - inside) <= SAME_PAGE_LEVELS * (1 if stroke.is_lossless else 1.5)).mean() < SAME_PAGE_SHARE:
        # A pen's shadow falls on both sides of its stroke, and a glow on one.
        near, (outside, inside) = inside, _both_sides(around, loop, 5 + 1.5 * loop.thickness)
        shaded = (inside - near > SAME_PAGE_LEVELS).mean() >= SAME_PAGE_SHARE
        if not shaded or (np.abs(outside - inside) <= 2 * SAME_PAGE_LEVELS).mean() < SAME_PAGE_SHARE:
            if (np.abs(near - np.median(near)) <= SAME_PAGE_LEVELS).mean() > PLAIN_FILL_SHARE:
                return {"has a fill or a glow of its own": -5}
            found["parts two things"] = -2
    # Something runs on under the stroke where both its sides change alike.
    changes = np.abs([outside - np.median(outside), inside - np.median(inside)]).min(0)
    crossed = (changes > EDGE_LEVELS) & (np.abs(outside - inside) < changes / 2)
    found["crosses something"] = 1.5 * (crossed.sum() >= 2)
    margin = round(loop.thickness) + 2
    dx, dy = (margin + round(0.15 * side) * (loop.kind == "circle") for side in stroke.mask.shape[::-1])
    inner = (stroke.box[0] + dx, stroke.box[1] + dy, stroke.box[2] - dx, stroke.box[3] - dy)
    if not area(inner):
        return {"encloses nothing": -5}
    content = cv2.absdiff(around.within(inner), np.array(np.median(inside))) > EDGE_LEVELS
    own_ink = cv2.dilate(stroke.mask, np.ones((5, 5), np.uint8))[dy:-dy, dx:-dx] > 0
    content &= ~own_ink
    x, y, wide, high = cv2.boundingRect(content.view(np.uint8))
    level, centred = abs(2 * y + high - height(inner)) <= 2 + high / 4, abs(2 * x + wide - width(inner)) <= 3
    if not content.any():
        found["empty"] = -4 if max(stroke.mask.shape) < SMALLEST_EMPTY_CSS_PX * around.density else -1
    elif chroma(stroke.colour) >= PEN_CHROMA:
        own = (
            colour_mask(crop(stroke.pixels, inner), stroke.colour, DISTINCT_LEVELS)[content] > 0
        ).sum() > 0.2 * content.sum()
        found["written in its own colour"] = own * (-4 if level and loop.neat else -1.5)
    if not loop.neat:
        return found | {"by hand": 2 if (np.abs(outside - inside) <= EDGE_LEVELS).mean() > 2 * SAME_PAGE_SHARE else -1}
    if loop.kind == "circle":
        oval = abs(width(stroke.box) - height(stroke.box)) > 2 + 0.03 * width(stroke.box)
        return found | {
            "oval": 1.5 if oval else -2 if loop.thickness > RING_SHARE * width(stroke.box) else -0.5,
            "centred": (-1 if oval else -0.5)
            * (level and centred and y > 0 and high < 2 * WORD_CSS_PX * around.density),
        }
    found["lined up"] = -1.25 * _lined_up(around)
    gaps = _gaps(around, inner, margin - loop.thickness)
    if gaps and max(gaps) - min(gaps) <= 1 and max(gaps) <= RING_GAP_CSS_PX * around.density:
        return found | {"rings a control evenly": -4}
    if gaps:
        return found | {"around a control": 1.5, "written in its own colour": 0}
    if cv2.contourArea(stroke.outline) < area(stroke.box) / 2 and not stroke.meets_the_edge:
        return found | {"notched for a label": -2.5}
    square = bool(stroke.mask[:2, :2].any())
    return found | {"square": 0.5 * square, "centred": (-0.5 if square else -1) * (level and y > 0)}


def _gaps(around: Surroundings, inner: Box, skipped: float) -> list[float]:
    """From each side of a box to a drawn edge inside it. Empty unless the top and the bottom have one."""
    inside, reach, gaps = around.within(inner), round(BOX_GAP_CSS_PX * around.density), []
    for turns in range(4):
        strip = np.rot90(inside, turns)
        # The ends of a pill are round, so they are judged by their middle.
        part = 0.43 if turns % 2 else 0.25
        strip = strip[: min(reach, len(strip) // 2), int(part * strip.shape[1]) : int((1 - part) * strip.shape[1]) + 1]
        steps = np.abs(np.diff(strip.astype(np.int16), axis=0))
        if len(edges := np.flatnonzero((steps > SAME_PAGE_LEVELS).mean(1) > 0.9)):
            gaps.append(edges[0] + 1 + skipped)
        elif turns % 2 == 0:
            return []
    return gaps


def _lined_up(around: Surroundings) -> int:
    """How many of a box's left and right sides go on as another thing's edge, above or below."""
    (x0, y0, x1, y1), count = around.stroke.box, 0
    for x, direction in ((x0, 1), (x1 - 1, -1)):
        if min(x - 4, around.stroke.pixels.shape[1] - 5 - x) < 0:
            continue
        columns = around.grey[:, [x - around.box[0] + direction * offset for offset in (-4, -2, 0, 1)]].astype(np.int16)
        flat = np.abs(columns[:, 0] - columns[:, 1]) <= SAME_PAGE_LEVELS
        begins = flat & (np.abs(columns[:, 2:] - columns[:, 1:2]).max(1) > EDGE_LEVELS)
        begins[max(0, y0 - around.box[1] - 2) : y1 - around.box[1] + 2] = False
        # A run, and not the chance ends of letters.
        count += int(np.convolve(begins, np.ones(14), "same").max() >= 14)
    return count


def _arrow_cues(around: Surroundings, arrow: Arrow) -> Cues:
    span = arrow.tip - arrow.tail
    length = float(np.linalg.norm(span))

    def meets_an_edge(end: Vector, direction: Vector, reach: int) -> bool:
        beyond = around.at(end + np.arange(2, reach)[:, None] * direction)
        return bool(np.abs(np.diff(beyond)).max() > 2 * EDGE_LEVELS)

    joins = meets_an_edge(arrow.tail, -span / length, 5) and meets_an_edge(arrow.tip, arrow.direction, 7)
    # A diagram's connector keeps to a row or a column, also when it turns a corner.
    longest_run = max(int(around.stroke.mask.sum(axis).max()) for axis in (0, 1))
    slanting = longest_run < 0.75 * np.abs(span).max()
    return {
        "slanting": 1 * slanting,
        "large head": 1 * (arrow.head >= 13 * around.density),
        "joins two things": -2 * joins,
    }
