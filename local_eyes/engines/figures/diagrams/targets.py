"""What a line can end at: a node, or the frame of a group."""

import math
from collections.abc import Sequence

import numpy as np

from local_eyes.engines.figures.diagrams.shape import ClosedShape
from local_eyes.engines.figures.diagrams.skeleton import Points, heading
from local_eyes.engines.imaging.geometry import grow

# In text heights: how far short of its node a line may stop.
END_GAP = 0.75
# Pixels between a frame's outline as it was found and the middle of its stroke.
FRAME_SLACK = 4


class Targets:
    def __init__(self, nodes: Sequence[ClosedShape], frames: Sequence[ClosedShape], size: float) -> None:
        self._nodes, self._frames, self._size = nodes, frames, size
        self._reach = np.array([grow(node.box, round(3 * size)) for node in nodes])

    def _near(self, point: Points) -> list[ClosedShape]:
        inside = ((self._reach[:, :2] <= point) & (point <= self._reach[:, 2:])).all(1)
        return [self._nodes[index] for index in np.flatnonzero(inside).tolist()]

    def gap(self, point: Points) -> float:
        return min((node.gap(*point) for node in self._near(point)), default=math.inf)

    def at(self, points: Points) -> ClosedShape | None:
        """The node that a line which starts with these points comes from."""
        size = self._size
        ahead = points[0] - heading(points, 0.7 * size) * 0.4 * size
        for node in sorted(self._near(points[0]), key=lambda node: node.gap(*points[0])):
            gap = node.gap(*points[0])
            if gap < 0.3 * size + 1 or (gap < END_GAP * size + 1 and node.gap(*ahead) < gap - 0.15 * size):
                return node
        return None

    def or_frame_at(self, points: Points) -> ClosedShape | None:
        touched = (frame for frame in self._frames if abs(frame.distance(*points[0])) < 0.4 * self._size + FRAME_SLACK)
        return self.at(points) or (next(touched, None) if len(points) > 1.5 * self._size else None)

    def is_on_frame(self, points: Points) -> bool:
        some = points[:: 1 + len(points) // 12]
        return len(points) > 2 * FRAME_SLACK and any(
            np.mean([abs(frame.distance(*point)) <= FRAME_SLACK for point in some]) > 0.85 for frame in self._frames
        )
