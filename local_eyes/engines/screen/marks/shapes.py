"""Tells from its form alone whether a stroke is a box, a circle or an arrow."""

import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import height, width
from local_eyes.engines.screen.marks.strokes import Stroke

Vector = NDArray[np.float64]

SMALLEST_LOOP_PX, SHORTEST_ARROW_PX = 16, 36
# A loop's ink takes at most this share of what it encloses. A letter O or a doughnut chart takes more.
LOOP_FILL = 0.52
# Of its convex hull, the share that is inked: a hand leaves a gap. And the share of its ink that lies along the hull.
CLOSED_SHARE, ON_HULL_SHARE = 0.82, 0.8
# The picture's edge leaves at least this share of it.
UNCUT_SHARE = 0.55
# A hand wanders from the hull by this share of the loop's shorter side.
WOBBLE = 0.12
# A box fills this share of the smallest rectangle around it; an ellipse fills 0.785.
BOX_FILL, BOX_TILT_DEGREES = 0.88, 12
# Where a stroke runs over itself, it is at most this many times as thick as on average.
MAX_THICKNESS_RATIO = 2
# A neat loop has this share of its outline upright or level, or strays this little from an ellipse.
STRAIGHT_SHARE, NEAT_ERROR = 0.4, 0.012
# A loop that strays further than this share from an ellipse is some other shape.
OVAL_ERROR = 0.09

# An arrow's head is this many times as wide as its shaft, and within these shares of its length. An icon's is wider.
HEAD_WIDTHS, HEAD_SHARES = 1.9, (0.02, 0.56)
# The head fills this share of the smallest triangle around it. The dot at the end of a chart's line fills 0.6.
HEAD_FILL = 0.74
# Its outline is at most this many times its length, which rules out text.
ARROW_OUTLINE = 5.5
# It is at least this many times as long as its shaft is thick, which a letter is not.
SLENDERNESS = 7
# Its shaft strays from a smooth curve by a pixel and this share of its length at most. A chart's line has corners.
SHAFT_ERROR = 0.015
# It bows by this share of its length at most.
SHAFT_BEND = 0.4
SLICE_PX = 2


@dataclass(frozen=True)
class Loop:
    kind: Literal["box", "circle"]
    thickness: float
    neat: bool  # as a style sheet or a shape tool draws it


@dataclass(frozen=True)
class Arrow:
    tail: Vector  # in the picture
    tip: Vector
    direction: Vector  # where the tip points, of length 1
    thickness: float
    head: float  # its width


def as_loop(stroke: Stroke) -> Loop | None:
    shorter, enclosed = min(stroke.mask.shape), cv2.contourArea(stroke.hull)
    if shorter < SMALLEST_LOOP_PX or stroke.ink > LOOP_FILL * enclosed:
        return None
    rim = _hull_points(stroke)
    if len(rim) < UNCUT_SHARE * cv2.arcLength(stroke.hull, True):
        return None
    thickness = stroke.ink / len(rim)
    if max(stroke.mask.shape) < 1.5 * SLENDERNESS * thickness:
        return None
    reach = max(3, round(WOBBLE * shorter))
    totals, (x, y) = cv2.integral(stroke.mask), rim.T
    x0, x1 = (np.clip(x + side, 0, width(stroke.box)) for side in (-reach, reach + 1))
    y0, y1 = (np.clip(y + side, 0, height(stroke.box)) for side in (-reach, reach + 1))
    if (totals[y1, x1] - totals[y0, x1] - totals[y1, x0] + totals[y0, x0] > 0).mean() < CLOSED_SHARE:
        return None
    band = np.zeros_like(stroke.mask)
    cv2.polylines(band, [stroke.hull], True, (1,), 2 * round(thickness + reach))
    if cv2.countNonZero(band & stroke.mask) < ON_HULL_SHARE * stroke.ink:
        return None
    if 2 * cv2.distanceTransform(np.pad(stroke.mask, 1), cv2.DIST_L2, 3).max() > MAX_THICKNESS_RATIO * thickness + 3:
        return None
    sides = np.abs(np.roll(stroke.hull, 1, 0) - stroke.hull)
    straight = sides.max(1)[sides.min(1) <= np.minimum(1, sides.max(1) / 20)].sum() / cv2.arcLength(stroke.hull, True)
    (_, around, degrees), error = cv2.minAreaRect(stroke.hull), _ellipse_error(rim)
    if enclosed >= BOX_FILL * math.prod(around) and error > 2 * NEAT_ERROR:
        upright = abs((degrees + 45) % 90 - 45) <= BOX_TILT_DEGREES
        return (
            Loop("box", thickness, bool(straight >= STRAIGHT_SHARE) and not _is_hand_drawn(stroke)) if upright else None
        )
    return Loop("circle", thickness, error <= NEAT_ERROR + 0.5 / shorter) if error <= OVAL_ERROR else None


def _is_hand_drawn(stroke: Stroke) -> bool:
    """Whether both the top and the bottom of a box rise and fall. A label or a badge disturbs only one."""
    inset = min(stroke.mask.shape) // 2
    if not (middle := stroke.mask[:, inset:-inset]).size:
        return False
    depths = [side.argmax(0) for side in (middle, middle[::-1])]
    rises = [np.ptp(np.quantile(near, (0.1, 0.9))) if len(near := depth[depth < inset]) else 0 for depth in depths]
    return bool(min(rises) >= 1 and sum(rises) >= 3)


def _hull_points(stroke: Stroke) -> NDArray[np.intp]:
    """A point for each pixel of the hull's length, but for where the picture's edge cuts it off."""
    corners = np.vstack([stroke.hull, stroke.hull[:1]])
    lengths = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
    points = np.stack([np.interp(np.arange(lengths[-1]), lengths, axis) for axis in corners.T], 1).round().astype(int)
    placed = corners + stroke.box[:2]
    at_edge = ((placed <= 0) | (placed >= np.subtract(stroke.pixels.shape[1::-1], 1))).any(1)
    cut = (at_edge[1:] & at_edge[:-1])[np.searchsorted(lengths, np.arange(lengths[-1]), "right") - 1]
    return np.asarray(points[~cut])


def _ellipse_error(rim: NDArray[np.intp]) -> float:
    """How far the points are from the best-fitting ellipse on average, as a share of its radius."""
    middle, axes, degrees = cv2.fitEllipseDirect(rim[:: 1 + len(rim) // 200].astype(np.float32))
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    radii = np.hypot(*((rim - middle) @ np.array([[cos, -sin], [sin, cos]]) / np.maximum(axes, 1) * 2).T)
    return float(np.abs(radii - 1).mean())


def as_arrow(stroke: Stroke) -> Arrow | None:
    """Straight or bent, with an open or a filled head."""
    diagonal = math.hypot(*stroke.mask.shape)
    if cv2.arcLength(stroke.outline, True) > ARROW_OUTLINE * diagonal or stroke.ink > 0.2 * diagonal**2:
        return None
    if diagonal < SHORTEST_ARROW_PX or stroke.ink > 0.85 * cv2.contourArea(stroke.hull):
        return None
    apart = np.linalg.norm(stroke.hull[:, None] - stroke.hull, axis=2)
    points = np.asarray(cv2.findNonZero(stroke.mask), np.float64).reshape(-1, 2)
    ends = stroke.hull[list(np.unravel_index(apart.argmax(), apart.shape))].astype(np.float64)
    return _arrow_from(stroke, points, *ends) or _arrow_from(stroke, points, *ends[::-1])


def _arrow_from(stroke: Stroke, points: Vector, tail: Vector, tip: Vector) -> Arrow | None:
    """The stroke is cut into rings around its tail. An arrow's are narrow up to the head, which then tapers."""
    length = float(np.linalg.norm(tip - tail))
    direction = (tip - tail) / length
    offsets = points - tail
    distances = np.hypot(*offsets.T)
    across = distances * np.arctan2(offsets @ (-direction[1], direction[0]), offsets @ direction)
    rings = (distances / SLICE_PX).astype(int)
    low, high = np.full(rings.max() + 1, np.inf), np.full(rings.max() + 1, -np.inf)
    np.minimum.at(low, rings, across)
    np.maximum.at(high, rings, across)
    if (whole := np.isfinite(low)).mean() < 0.9:
        return None
    low, high = (np.interp(np.arange(len(whole)), np.flatnonzero(whole), side[whole]) for side in (low, high))
    widths, count = high - low + 1, len(low)
    widest, shaft = int(widths.argmax()), float(np.median(widths[count // 8 : count // 2]))
    head, head_length = float(widths[widest]), (count - widest) * SLICE_PX
    if head < max(HEAD_WIDTHS * shaft, shaft + 5) or not HEAD_SHARES[0] <= head / length <= HEAD_SHARES[1]:
        return None
    # A bent arrow's barbs end in different rings.
    neck = int(np.flatnonzero(widths[: widest + 1] <= shaft + 0.4 * (head - shaft)).max(initial=0))
    tapers = widths[(widest + count) // 2] - shaft <= 0.7 * (head - shaft) and 0.3 * head <= head_length <= 2.6 * head
    if not tapers or neck < 0.45 * count or length < SLENDERNESS * shaft:
        return None
    # The shaft keeps its width or swells evenly.
    steps, middles = np.arange(2, neck - 1), (high + low) / 2
    if len(steps) < 5 or _residual(steps, widths[steps], 1) > 1.5 + 0.3 * shaft:
        return None
    if _residual(steps, middles[steps], 3) > 1 + SHAFT_ERROR * length or np.ptp(middles) > SHAFT_BEND * length:
        return None
    base = points[rings == rings[rings < neck].max()].mean(0)
    heading = (tip - base) / np.linalg.norm(tip - base)
    barbs = (points[rings > neck] - base) @ (-heading[1], heading[0])
    # A tick or a corner has ink on one side only.
    if min(barbs.max(), -barbs.min()) < 0.3 * np.ptp(barbs):
        return None
    head_hull = cv2.convexHull(points[rings > neck].astype(np.float32))
    if cv2.contourArea(head_hull) < HEAD_FILL * cv2.minEnclosingTriangle(head_hull)[0]:
        return None
    thickness = float(np.median(np.bincount(rings)[count // 8 : count // 2])) / SLICE_PX
    return Arrow(tail + stroke.box[:2], tip + stroke.box[:2], heading, thickness, head)


def _residual(x: NDArray[np.intp], y: Vector, degree: int) -> float:
    """How far the worst few points are from the best-fitting polynomial."""
    return float(np.quantile(np.abs(np.polynomial.Polynomial.fit(x, y, degree)(x) - y), 0.95))
