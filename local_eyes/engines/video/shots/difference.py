"""How two thumbnails differ, and how much of that motion explains."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.pixels import Mask
from local_eyes.engines.video.model import Planes

Levels = NDArray[Any]

CELL = 8  # pixels a side
# A cell's amplitude is the mean size of its detail, in grey levels. Text, an edge or texture gives at least this.
MIN_DETAIL = 1.5
# Mean grey levels by which a cell's detail may change through compression alone.
COMPRESSION_NOISE = 1.2
# A cell is altered when its detail changes by this share of its amplitude, as other words on the same line make it.
ALTERED_SHARE = 0.3
# It is unmatched at this share: two random patterns differ by 1.4, and a pattern from a blank by 2.
UNMATCHED_SHARE = 0.9
# Levels of Y, U and V together by which a cell's mean must move to be another colour.
MIN_COLOUR_CHANGE = 24
# A pointer, a caret or a clock's digit covers this many cells at most, even as it moves.
MAX_SPECK_CELLS = 6
# Below this amplitude a cell is flat, as rendered backgrounds are and filmed ones are not.
MAX_FLAT_DETAIL = 0.4
# A scroll keeps at least this share of the moving detail in view, and there the two pictures correlate this well.
MIN_SCROLL_OVERLAP = 0.2
MIN_SCROLL_CORRELATION = 0.55
# Edges count up to this many levels, so that one dark bar does not outweigh a page of text.
MAX_EDGE = 6


def luma(planes: Planes) -> Planes:
    return planes[: len(planes) * 2 // 3]


def mean_difference(a: Levels, b: Levels) -> float:
    """The mean absolute difference, in levels: the cheap measure that every frame gets."""
    return float(cv2.norm(a, b, cv2.NORM_L1) / a.size)


def _cell_means(levels: Levels, side: int = CELL) -> Levels:
    return cv2.resize(levels, None, fx=1 / side, fy=1 / side, interpolation=cv2.INTER_AREA)


def _high_pass(grey: Planes) -> Levels:
    """The detail, without the lighting. The slight blur hides the aliasing of thin lines."""
    levels = grey.astype(np.float32)
    return cv2.GaussianBlur(levels, (0, 0), 0.7) - cv2.blur(levels, (9, 9))


def sharpness(planes: Planes) -> float:
    """The energy of the fine detail. Blending two pictures halves it; moving one does not."""
    return float(cv2.norm(cv2.Laplacian(luma(planes), cv2.CV_16S), cv2.NORM_L2SQR))


@dataclass(frozen=True)
class FrameDifference:
    """Measured cell by cell, on the detail: the high-pass part of the luma. Each measure is computed on demand."""

    before: Planes
    after: Planes

    @cached_property
    def _details(self) -> tuple[Levels, Levels]:
        return _high_pass(luma(self.before)), _high_pass(luma(self.after))

    @cached_property
    def _amplitudes(self) -> tuple[Levels, Levels]:
        return _cell_means(np.abs(self._details[0])), _cell_means(np.abs(self._details[1]))

    @cached_property
    def _amplitude(self) -> Levels:
        mean: Levels = (self._amplitudes[0] + self._amplitudes[1]) / 2
        return mean

    @cached_property
    def _error(self) -> Levels:
        return _cell_means(cv2.absdiff(*self._details))

    @cached_property
    def detailed(self) -> Mask:
        return np.maximum(*self._amplitudes) > MIN_DETAIL

    @cached_property
    def altered(self) -> Mask:
        """Cells whose detail changed, without specks."""
        changed = self.detailed & (self._error > COMPRESSION_NOISE) & (self._error > ALTERED_SHARE * self._amplitude)
        _, patches = cv2.connectedComponents(cv2.dilate(changed.astype(np.uint8), np.ones((1, 3), np.uint8)))
        sizes = np.bincount(patches[changed], minlength=patches.max() + 1)
        return changed & (sizes.take(patches.astype(np.intp)) > MAX_SPECK_CELLS)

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
        """The share of cells without any detail, in whichever frame has fewer."""
        return min(float((amplitude < MAX_FLAT_DETAIL).mean()) for amplitude in self._amplitudes)

    @property
    def is_replacement(self) -> bool:
        """Whether both pictures have detail where it changed, rather than one only adding to the other."""
        held = [int((amplitude[self.altered] > MIN_DETAIL).sum()) for amplitude in self._amplitudes]
        return min(held) > 0.25 * max(held)

    @cached_property
    def recoloured_share(self) -> float:
        """The share of cells whose mean colour changed."""
        change = self.after.astype(np.float32) - self.before
        u, v = np.hsplit(np.abs(_cell_means(change[len(luma(self.before)) :], CELL // 2)), 2)
        return float((np.abs(_cell_means(change[: len(luma(self.before))])) + u + v > MIN_COLOUR_CHANGE).mean())

    @property
    def layout_correlation(self) -> float:
        """The correlation of the two frames at a very low resolution, from -1 to 1."""
        before, after = (_cell_means(luma(planes).astype(np.float32), 2 * CELL) for planes in (self.before, self.after))
        return float(cv2.matchTemplate(before, after, cv2.TM_CCOEFF_NORMED)[0, 0])

    @cached_property
    def unmatched_share(self) -> float:
        """The share of the detail that optical flow cannot match, as it can when the camera or the subject moves."""
        # Contrast is normalised first, so that a flash or a fade does not count as new detail.
        before, after = (detail / (cv2.blur(np.abs(detail), (25, 25)) + MIN_DETAIL) for detail in self._details)
        flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        flow.setFinestScale(1)
        motion = flow.calc(luma(self.before), luma(self.after), None)  # type: ignore[call-overload]
        rows, columns = np.indices(before.shape, np.float32)
        moved = cv2.remap(after, columns + motion[..., 0], rows + motion[..., 1], cv2.INTER_LINEAR)
        error = np.minimum(_cell_means(cv2.absdiff(before, moved)), _cell_means(cv2.absdiff(before, after)))
        unmatched = error > UNMATCHED_SHARE * _cell_means(np.abs(before) + np.abs(after)) / 2
        # Strong detail counts for more: at a low bit rate, each key frame redraws all faint texture.
        weight = np.square(self._amplitude) * self.detailed
        return float((weight * unmatched).sum() / max(1.0, weight.sum()))

    @cached_property
    def is_scroll(self) -> bool:
        """Whether what changed has only moved up or down. Bars that stay in place do not count."""
        if not self.altered.any():
            return False
        left, top, width, height = (CELL * side for side in cv2.boundingRect(self.altered.astype(np.uint8)))
        # Rules and the lines of a paragraph match at many shifts, so only the horizontal gradient is compared.
        before, after = (
            np.diff(detail, axis=1, prepend=detail[:, :1])[top : top + height, left : left + width]
            for detail in self._details
        )
        change, amplitude = (cv2.blur(x, (9, 5)) for x in (np.abs(before - after), np.abs(before) + np.abs(after)))
        moving = (change > ALTERED_SHARE * amplitude).astype(np.float32)
        before, after = (np.clip(detail, -MAX_EDGE, MAX_EDGE) * moving for detail in (before, after))
        energy = min(float(np.square(detail).sum()) for detail in (before, after))
        # Every row against every row; each diagonal is one shift.
        # Not by `@`: BLAS's threads would go on spinning, on the cores that the decoder needs.
        pairs = (before, after), (np.square(before), moving), (moving, np.square(after))
        products, *powers = (np.einsum("ik,jk", *pair) for pair in pairs)
        for shift in range(1 - height, height):
            first, second = (float(np.trace(power, shift)) for power in powers)
            overlaps = shift != 0 and min(first, second) > MIN_SCROLL_OVERLAP * energy
            if overlaps and 2 * np.trace(products, shift) > MIN_SCROLL_CORRELATION * (first + second):
                return True
        return False
