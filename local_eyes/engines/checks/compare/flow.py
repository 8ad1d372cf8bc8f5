"""A sparse displacement field: where the places of one shot lie in the other."""

from collections.abc import Sequence

import numpy as np

from local_eyes.engines.checks.compare.model import Screenshot, Shift
from local_eyes.engines.checks.compare.similarity import same_mean_colour, same_shape
from local_eyes.engines.imaging.geometry import Box, share_inside, shift

# A place's shift is estimated from this many matched elements nearest to it.
_ANCHORS = 6
# A place is out of view when it keeps less than this share of what showed before.
_IN_VIEW = 0.9


class Flow:
    def __init__(self, source: Screenshot, target: Screenshot, moves: Sequence[tuple[Box, Shift]]) -> None:
        self.source, self.target = source, target
        self._boxes = np.array([box for box, _ in moves], int).reshape(-1, 4)
        self._shifts = [by for _, by in moves]

    def _neighbours_shifts(self, box: Box) -> list[Shift]:
        gaps = np.maximum(0, np.maximum(self._boxes[:, :2] - box[2:], box[:2] - self._boxes[:, 2:]))
        # Pages flow downwards, so a neighbour in the same column counts as nearer.
        return [self._shifts[index] for index in np.argsort(gaps @ (3, 1), kind="stable")[:_ANCHORS]]

    def shifts(self, box: Box) -> list[Shift]:
        """The likely shifts of `box`, that of its nearest neighbour first."""
        return list(dict.fromkeys([*self._neighbours_shifts(box), (0, 0)]))

    def is_unchanged(self, box: Box, *around: Box) -> bool:
        """Whether the other shot has the very same pixels at the place that `box` went to, and `around` it."""
        both = self.source, self.target
        return any(
            all(same_shape(*both, part, by) for part in (box, *around)) and same_mean_colour(*both, box, by)
            for by in self.shifts(box)
        )

    def leaves_view(self, box: Box) -> bool:
        shifts = self._neighbours_shifts(box) or [(0, 0)]
        # A neighbour may slide along its row alone; the page has gone sideways only if they all have.
        place = shift(box, min((dx for dx, _ in shifts), key=abs), shifts[0][1])
        return share_inside(place, self.target.frame) < _IN_VIEW * share_inside(box, self.source.frame)
