"""Ways to look at a picture so that its text lies level and clear of the edge."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, intersection
from local_eyes.engines.imaging.ink import background_colour, distance_from
from local_eyes.engines.imaging.pixels import Affine, Pixels, bounds_of
from local_eyes.engines.ocr.blobs import INK_MOST
from local_eyes.engines.ocr.detect import Core
from local_eyes.engines.page.lines import Doubt, Line, map_box

# Degrees. With less skew than this, the two ends of a table row still share a row of pixels.
SLIGHT_SKEW = 0.8
# Lines within so many degrees agree. A page has a direction when this share of its text does.
AGREEING_DEGREES, AGREEING_SHARE = 3, 0.6
# Fewer lines that lean are levelled one by one, at less cost.
FEWEST_LINES = 3
# Text that leans by more degrees than this, beside level words so long for their height, is a chart's labels.
STEEP, LEVEL_SHAPE = 15, 1.2
# As shares of the width: where the gutter of two facing pages may lie.
GUTTER = 0.3, 0.7
# Pixels added around a picture whose text touches its edge, up to a size above which crops are rarely tight.
MARGIN, LARGEST_CROP = 12, 500_000


@dataclass(frozen=True, eq=False)
class View:
    """A picture, or part of one, turned clockwise by `turn` degrees, and the way back."""

    pixels: Pixels
    turn: float = 0.0
    to_original: Affine | None = None
    bounds: Box | None = None
    """Of the original."""

    def _derived(self, pixels: Pixels, to_this: Affine, turn: float = 0.0) -> "View":
        back = to_this if self.to_original is None else self.to_original @ np.vstack([to_this, (0, 0, 1)])
        return View(pixels, turn, back, self.bounds or bounds_of(self.pixels))

    def moved(self, pixels: Pixels, left: int, top: int) -> "View":
        """A view of other pixels, whose corner lies here in this one."""
        return self._derived(np.ascontiguousarray(pixels), np.array([[1.0, 0, left], [0, 1, top]]))

    def framed(self, margin: int, background: Pixels) -> "View":
        sides = margin, margin, margin, margin
        pixels = cv2.copyMakeBorder(self.pixels, *sides, cv2.BORDER_CONSTANT, value=background.tolist())
        return self.moved(np.asarray(pixels, np.uint8), -margin, -margin)

    def turned(self, degrees: float) -> "View":
        degrees %= 360
        tall, wide = self.pixels.shape[:2]
        cos, sin = (round(part(math.radians(degrees)), 12) for part in (math.cos, math.sin))
        size = round(wide * abs(cos) + tall * abs(sin)), round(wide * abs(sin) + tall * abs(cos))
        back = np.array([[cos, sin], [-sin, cos]])
        affine = np.column_stack([back, (wide / 2, tall / 2) - back @ (size[0] / 2, size[1] / 2)])
        # The map is between pixel corners, and OpenCV's is between pixel centres.
        centred = np.column_stack([back, affine @ (0.5, 0.5, 1) - 0.5])
        flags = (cv2.INTER_CUBIC if degrees % 90 else cv2.INTER_NEAREST) | cv2.WARP_INVERSE_MAP
        background = np.median(self.pixels[::16, ::16].reshape(-1, 3), axis=0).tolist()
        pixels = cv2.warpAffine(self.pixels, centred, size, flags=flags, borderValue=background)
        return self._derived(np.asarray(pixels, np.uint8), affine, degrees)

    def box_back(self, box: Box) -> Box:
        if self.to_original is None or self.bounds is None:
            return box
        return intersection(map_box(box, self.to_original), self.bounds)

    def line_back(self, line: Line) -> Line:
        return line if self.to_original is None else replace(line.mapped(self.to_original), box=self.box_back(line.box))

    def doubt_back(self, doubt: Doubt) -> Doubt:
        return replace(doubt, box=self.box_back(doubt.box))


def with_margin(pixels: Pixels) -> View:
    """The picture, on more of its own background if it was cut so tightly that ink lies on its edge."""
    if pixels.shape[0] * pixels.shape[1] > LARGEST_CROP:
        return View(pixels)
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])[None]
    background = background_colour(rim)
    if not 0 < (distance_from(rim, background) > INK_MOST).mean() < 0.5:
        return View(pixels)
    return View(pixels).framed(MARGIN, background)


def _direction(cores: list[Core]) -> tuple[float, int]:
    """The degrees by which most of the text leans, and how many lines do. None do if the text runs all ways."""
    long = [(core.direction, core.length**2 / core.thickness) for core in cores if core.direction is not None]
    if not long:
        return 0.0, 0
    directions, weights = np.array(long).T
    typical = float(np.quantile(directions, 0.5, weights=weights, method="inverted_cdf"))
    agreeing = np.abs(directions - typical) < AGREEING_DEGREES
    return (typical, int(agreeing.sum())) if weights[agreeing].sum() >= AGREEING_SHARE * weights.sum() else (0.0, 0)


def levelling_turn(cores: list[Core]) -> float:
    """Degrees clockwise that lay most of the text level, though perhaps upside down. 0 when it is level enough."""
    degrees, lines = _direction(cores)
    level = sum(not core.angle and core.length > LEVEL_SHAPE * core.thickness for core in cores)
    if abs(degrees) > STEEP and level >= max(FEWEST_LINES, lines / 2):
        return 0.0
    quarter = 90 * round(degrees / 90)
    return -(degrees if abs(degrees - quarter) > SLIGHT_SKEW and lines >= FEWEST_LINES else quarter)


def facing_pages(view: View, cores: list[Core]) -> list[View]:
    """The two sides of a gutter if their text leans differently, as in a scanned book. Otherwise none."""
    if sum(bool(core.angle) for core in cores) < FEWEST_LINES:
        return []
    wide = view.pixels.shape[1]
    clear = np.ones(wide, np.uint8)
    for core in cores:
        clear[max(0, round(core.x - core.length / 2)) : round(core.x + core.length / 2)] = 0
    first, last = (round(share * wide) for share in GUTTER)
    room = cv2.distanceTransform(clear[None], cv2.DIST_L1, 3)[0, first:last]
    gutter = first + int(room.argmax())
    (left, left_lines), (right, right_lines) = (
        _direction([core for core in cores if (core.x > gutter) == side]) for side in (False, True)
    )
    if not room.max() or min(left_lines, right_lines) < FEWEST_LINES or not SLIGHT_SKEW < abs(left - right) < 45:
        return []
    return [view.moved(view.pixels[:, :gutter], 0, 0), view.moved(view.pixels[:, gutter:], gutter, 0)]
