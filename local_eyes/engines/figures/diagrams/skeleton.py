"""Strokes thinned to a graph: branches of pixels that meet at junctions or end."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.pixels import Pixels

Points = NDArray[np.float64]

# Each takes a pixel off every side. What is thicker after these is no line.
MOST_THINNING_ROUNDS = 12
# Clockwise from the north, as (dx, dy).
_AROUND = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


@dataclass(frozen=True, eq=False)
class Branch:
    """From one vertex to another. Every branch also exists the other way round."""

    start: int
    end: int
    points: Points

    def reversed(self) -> "Branch":
        return Branch(self.end, self.start, self.points[::-1])


@cache
def _removable() -> NDArray[np.bool_]:
    """Guo and Hall's two passes, for each pattern of neighbours."""
    table = np.zeros((2, 256), bool)
    for pattern in range(256):
        n, ne, e, se, s, sw, w, nw = (bool(pattern >> bit & 1) for bit in range(8))
        crossings = (not n and (ne or e)) + (not e and (se or s)) + (not s and (sw or w)) + (not w and (nw or n))
        pairs = min((nw or n) + (ne or e) + (se or s) + (sw or w), (n or ne) + (e or se) + (s or sw) + (w or nw))
        for side, kept in enumerate(((s or sw or not nw) and w, (n or ne or not se) and e)):
            table[side, pattern] = crossings == 1 and 2 <= pairs <= 3 and not kept
    return table


def branches_of(mask: Pixels) -> list[Branch]:
    """Each branch once. Closed loops, which meet nothing, are left out."""
    stride = mask.shape[1] + 2
    flat = np.pad(mask > 0, 1).ravel()
    offsets = np.array([dx + dy * stride for dx, dy in _AROUND])
    alive = np.flatnonzero(flat)
    for _ in range(MOST_THINNING_ROUNDS):
        count = len(alive)
        for table in _removable():
            gone = table[np.packbits(flat[alive[:, None] + offsets], axis=1, bitorder="little")[:, 0]]
            flat[alive[gone]] = False
            alive = alive[~gone]
        if len(alive) == count:
            break
    linked = flat[alive[:, None] + offsets]
    # A diagonal step is none where two straight ones make it.
    linked[:, 1::2] &= ~(linked[:, 0::2] | np.roll(linked[:, 0::2], -1, axis=1))
    neighbours: dict[int, list[int]] = defaultdict(list)
    rows, directions = np.nonzero(linked)
    for pixel, other in zip(alive[rows].tolist(), (alive[rows] + offsets[directions]).tolist(), strict=True):
        neighbours[pixel].append(other)
    branches, walked = [], set()
    for vertex, firsts in neighbours.items():
        for first in firsts if len(firsts) != 2 else ():
            if (vertex, first) in walked:
                continue
            path = [vertex, first]
            while len(onward := neighbours[path[-1]]) == 2:
                path.append(onward[onward[0] == path[-2]])
            walked.add((path[-1], path[-2]))
            ys, xs = np.divmod(np.array(path), stride)
            branches.append(Branch(vertex, path[-1], np.column_stack([xs, ys]) - 1.0))
    return branches


def leaving(branches: list[Branch]) -> dict[int, list[Branch]]:
    """The branches that leave each vertex."""
    found: dict[int, list[Branch]] = defaultdict(list)
    for branch in branches:
        found[branch.start].append(branch)
        found[branch.end].append(branch.reversed())
    return found


def joined(branches: list[Branch]) -> list[Branch]:
    """Without the vertices where only two branches meet."""
    at = leaving(branches)
    whole, walked = [], set()
    for vertex, firsts in at.items():
        for first in firsts if len(firsts) != 2 else ():
            if (vertex, *first.points[1]) in walked:
                continue
            path = [first]
            while len(onward := at[path[-1].end]) == 2:
                back = onward[0].end == path[-1].start and (onward[0].points[1] == path[-1].points[-2]).all()
                path.append(onward[int(back)])
            walked.add((path[-1].end, *path[-1].points[-2]))
            whole.append(
                Branch(vertex, path[-1].end, np.concatenate([first.points, *(b.points[1:] for b in path[1:])]))
            )
    return whole


def heading(points: Points, reach: float, skip: float = 0) -> Points:
    """The unit direction in which a run of points sets out. The first pixels at a junction are bent."""
    far = min(len(points) - 1, round(skip + reach))
    step = points[far] - points[min(round(skip), far // 3)]
    return np.asarray(step / max(1e-9, float(np.hypot(*step))))


def degrees_between(one: Points, other: Points) -> float:
    return float(np.degrees(np.arccos(max(-1.0, min(1.0, one[0] * other[0] + one[1] * other[1])))))
