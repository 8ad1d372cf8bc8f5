"""How two thumbnails differ, and how much of that is only movement."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Planes = NDArray[np.uint8]  # Y, and below it U and V side by side at half size
Levels = NDArray[Any]
Cells = NDArray[np.bool_]

CELL = 8  # pixels a side
# Mean grey levels by which a cell stands out from its blurred self when it holds text, an edge or texture.
MIN_DETAIL = 1.5
# Mean grey levels by which a cell's detail may change through compression alone.
NOISE = 1.2
# A cell's detail is altered when it changes by this share of its strength; other words on the same line do.
ALTERED_SHARE = 0.3
# It is unrelated at this share: two random patterns differ by 1.4, and a pattern from a blank by 2.
UNRELATED_SHARE = 0.9
# Levels of Y, U and V together by which a cell's mean must move to be another colour.
OTHER_COLOUR = 24
# A pointer, a caret or a clock's digit covers this many cells at most, even as it moves.
SPECK_CELLS = 6
# Below this strength a cell is perfectly even, as drawn backgrounds are and filmed ones are not.
FLAT = 0.4
# A scroll keeps at least this share of the moving detail in view, and there the two pictures correlate this well.
MIN_SCROLL_OVERLAP = 0.2
SCROLL_MATCH = 0.55
# Edges count up to this many levels, so that one dark bar does not outweigh a page of text.
MAX_EDGE = 6


def luma(planes: Planes) -> Planes:
    return planes[: len(planes) * 2 // 3]


def distance(a: Levels, b: Levels) -> float:
    """The mean difference in levels: the cheap measure that every frame gets."""
    return float(cv2.norm(a, b, cv2.NORM_L1) / a.size)


def _cells(levels: Levels, side: int = CELL) -> Levels:
    return cv2.resize(levels, None, fx=1 / side, fy=1 / side, interpolation=cv2.INTER_AREA)


def _detail(grey: Planes) -> Levels:
    """What is left without the lighting. The slight blur hides how thin lines fall on the thumbnail's grid."""
    levels = grey.astype(np.float32)
    return cv2.GaussianBlur(levels, (0, 0), 0.7) - cv2.blur(levels, (9, 9))


def sharpness(planes: Planes) -> float:
    """The energy of the fine detail. Blending two pictures halves it; moving one does not."""
    return float(cv2.norm(cv2.Laplacian(luma(planes), cv2.CV_16S), cv2.NORM_L2SQR))


@dataclass(frozen=True)
class Difference:
    before: Planes
    after: Planes

    @cached_property
    def _details(self) -> tuple[Levels, Levels]:
        return _detail(luma(self.before)), _detail(luma(self.after))

    @cached_property
    def _strengths(self) -> tuple[Levels, Levels]:
        return _cells(np.abs(self._details[0])), _cells(np.abs(self._details[1]))

    @cached_property
    def _strength(self) -> Levels:
        mean: Levels = (self._strengths[0] + self._strengths[1]) / 2
        return mean

    @cached_property
    def _error(self) -> Levels:
        return _cells(cv2.absdiff(*self._details))

    @cached_property
    def detailed(self) -> Cells:
        return np.maximum(*self._strengths) > MIN_DETAIL

    @cached_property
    def altered(self) -> Cells:
        """Cells whose detail changed, without specks."""
        changed = self.detailed & (self._error > NOISE) & (self._error > ALTERED_SHARE * self._strength)
        _, patches = cv2.connectedComponents(cv2.dilate(changed.astype(np.uint8), np.ones((1, 3), np.uint8)))
        sizes = np.bincount(patches[changed], minlength=patches.max() + 1)
        return changed & (sizes.take(patches.astype(np.intp)) > SPECK_CELLS)

    @property
    def altered_share(self) -> float:
        """How much of all the detail changed."""
        return float(self.altered.sum() / max(1, self.detailed.sum()))

    @property
    def spread(self) -> float:
        """The share of the picture that the changes span."""
        _, _, width, height = cv2.boundingRect(self.altered.astype(np.uint8))
        return float(width * height / self.altered.size)

    @property
    def flat_share(self) -> float:
        return min(float((strength < FLAT).mean()) for strength in self._strengths)

    @property
    def is_swap(self) -> bool:
        """Whether both pictures have detail where it changed, rather than one only adding to the other."""
        held = [int((strength[self.altered] > MIN_DETAIL).sum()) for strength in self._strengths]
        return min(held) > 0.25 * max(held)

    @cached_property
    def recoloured_share(self) -> float:
        change = self.after.astype(np.float32) - self.before
        u, v = np.hsplit(np.abs(_cells(change[len(luma(self.before)) :], CELL // 2)), 2)
        return float((np.abs(_cells(change[: len(luma(self.before))])) + u + v > OTHER_COLOUR).mean())

    @property
    def layout_match(self) -> float:
        """How alike the large light and dark areas lie, from -1 to 1."""
        before, after = (_cells(luma(planes).astype(np.float32), 2 * CELL) for planes in (self.before, self.after))
        return float(cv2.matchTemplate(before, after, cv2.TM_CCOEFF_NORMED)[0, 0])

    @cached_property
    def unrelated_share(self) -> float:
        """How much of the detail cannot be found again nearby, as it can when the camera or the subject moves."""
        # Detail is levelled first, so that a flash or a fade neither misleads the flow nor counts as new.
        before, after = (detail / (cv2.blur(np.abs(detail), (25, 25)) + MIN_DETAIL) for detail in self._details)
        flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        flow.setFinestScale(1)
        motion = flow.calc(luma(self.before), luma(self.after), None)  # type: ignore[call-overload]
        rows, columns = np.indices(before.shape, np.float32)
        moved = cv2.remap(after, columns + motion[..., 0], rows + motion[..., 1], cv2.INTER_LINEAR)
        error = np.minimum(_cells(cv2.absdiff(before, moved)), _cells(cv2.absdiff(before, after)))
        unrelated = error > UNRELATED_SHARE * _cells(np.abs(before) + np.abs(after)) / 2
        # Strong detail counts for more: a key frame redraws faint texture all over a starved video.
        weight = np.square(self._strength) * self.detailed
        return float((weight * unrelated).sum() / max(1.0, weight.sum()))

    @cached_property
    def is_scroll(self) -> bool:
        """Whether what changed has only moved up or down. Bars that stay in place do not count."""
        if not self.altered.any():
            return False
        left, top, width, height = (CELL * side for side in cv2.boundingRect(self.altered.astype(np.uint8)))
        # Rules and the lines of a paragraph fit at many shifts; only what varies along a row tells.
        before, after = (
            np.diff(detail, axis=1, prepend=detail[:, :1])[top : top + height, left : left + width]
            for detail in self._details
        )
        change, strength = (cv2.blur(x, (9, 5)) for x in (np.abs(before - after), np.abs(before) + np.abs(after)))
        moving = (change > ALTERED_SHARE * strength).astype(np.float32)
        before, after = (np.clip(detail, -MAX_EDGE, MAX_EDGE) * moving for detail in (before, after))
        energy = min(float(np.square(detail).sum()) for detail in (before, after))
        # Every row against every row; each diagonal is one shift.
        # Not by `@`: BLAS's threads would go on spinning, on the cores that the decoder needs.
        pairs = (before, after), (np.square(before), moving), (moving, np.square(after))
        products, *powers = (np.einsum("ik,jk", *pair) for pair in pairs)
        for shift in range(1 - height, height):
            first, second = (float(np.trace(power, shift)) for power in powers)
            overlaps = shift != 0 and min(first, second) > MIN_SCROLL_OVERLAP * energy
            if overlaps and 2 * np.trace(products, shift) > SCROLL_MATCH * (first + second):
                return True
        return False
