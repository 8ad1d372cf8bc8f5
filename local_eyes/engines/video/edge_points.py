"""The vertical edges of letters' strokes: a feature by which text is matched, whatever moves behind it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, intersection
from local_eyes.engines.imaging.pixels import Grey, Mask

# Grey levels across an edge. Small grey text has twice this; compression noise has half.
MIN_CONTRAST = 32
# An edge is kept while it has this share of its contrast, as it does behind a dialog's dimmed backdrop.
KEPT_SHARE = 0.4


@dataclass(frozen=True)
class EdgePoints:
    """Pixels with a strong horizontal gradient, on every second row."""

    x: NDArray[np.intp]
    y: NDArray[np.intp]
    contrast: NDArray[np.float32]  # from left to right, signed

    @classmethod
    def find(cls, grey: Grey, box: Box) -> "EdgePoints":
        left, top, right, bottom = intersection(box, (1, 0, grey.shape[1] - 1, grey.shape[0]))
        top += top % 2
        x = y = np.empty(0, np.intp)
        if left < right and top < bottom:
            rows = grey[top:bottom:2]
            is_edge = cv2.absdiff(rows[:, left + 1 : right + 1], rows[:, left - 1 : right - 1]) >= MIN_CONTRAST
            y, x = np.divmod(np.flatnonzero(is_edge), right - left)
            x, y = x + left, 2 * y + top
        return cls(x, y, _contrast(grey, x, y))

    @classmethod
    def join(cls, parts: "list[EdgePoints]") -> "EdgePoints":
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("x", "y", "contrast")))

    def __len__(self) -> int:
        return len(self.x)

    def only(self, mask: Mask) -> "EdgePoints":
        return EdgePoints(self.x[mask], self.y[mask], self.contrast[mask])

    def shifted(self, distance: int) -> "EdgePoints":
        """Downwards."""
        return EdgePoints(self.x, self.y + distance, self.contrast)

    def inside(self, box: Box) -> "EdgePoints":
        return self.only((self.x >= box[0]) & (self.y >= box[1]) & (self.x < box[2]) & (self.y < box[3]))

    def kept_in(self, grey: Grey) -> Mask:
        """Which of the points are edges of the same sign in another frame."""
        return _contrast(grey, self.x, self.y) / self.contrast >= KEPT_SHARE

    def stable_in(self, grey: Grey, tolerance: float) -> Mask:
        """Which of the points have the same contrast in another frame, to within a share."""
        return np.abs(_contrast(grey, self.x, self.y) / self.contrast - 1) <= tolerance

    def share_kept(self, grey: Grey) -> float:
        return float(np.count_nonzero(self.kept_in(grey)) / max(1, len(self)))

    def min_share_kept(self, grey: Grey, slice_width: int) -> float:
        """The lowest `share_kept` of any vertical slice, about a letter wide, that is not nearly empty."""
        slices = self.x // max(1, slice_width)
        counts, kept = np.bincount(slices), np.bincount(slices, self.kept_in(grey))
        is_filled = counts >= len(self) / max(1, int(np.count_nonzero(counts))) / 2
        return float((kept[is_filled] / counts[is_filled]).min(initial=1.0))


def background_level(pixels: Grey) -> int:
    """The commonest grey level, in bins of 8."""
    return int(np.bincount(pixels.ravel() // 8).argmax() * 8 + 4)


def _contrast(grey: Grey, x: NDArray[np.intp], y: NDArray[np.intp]) -> NDArray[np.float32]:
    at = y * grey.shape[1] + x
    contrast: NDArray[np.float32] = grey.take(at + 1).astype(np.float32) - grey.take(at - 1)
    return contrast
