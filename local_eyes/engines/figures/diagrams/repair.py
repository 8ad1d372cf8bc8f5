"""Repairing a skeleton: spurs are pruned, and the gaps of dashes and under labels are bridged."""

from collections.abc import Sequence

import numpy as np

from local_eyes.engines.figures.diagrams.skeleton import Branch, degrees_between, heading, joined, leaving
from local_eyes.engines.figures.diagrams.targets import Targets
from local_eyes.engines.imaging.geometry import Box, grow
from local_eyes.engines.imaging.masks import sample
from local_eyes.engines.imaging.pixels import Pixels

# In text heights: a bump on a line, the barb of an arrowhead, and the gap between two dashes.
LONGEST_SPUR, LONGEST_BARB, DASH_GAP = 0.75, 1.2, 1.25
# In text heights: the widest gap that a label which was not read may leave.
UNREAD_LABEL = 3.5
# Degrees by which a line may bend in a gap, both ends together.
GRAZING_BEND, DASH_BEND, LABEL_BEND = 30, 75, 130


def repaired(
    branches: list[Branch], strokes: Pixels, nodes: Targets, labels: Sequence[Box], size: float
) -> list[Branch]:
    branches = joined([branch for branch in branches if not nodes.is_on_frame(branch.points)])
    branches = _extended_to_tips(_pruned(branches, nodes, size), strokes, nodes, size)
    branches = joined(branches + _bridges(branches, nodes, labels, size))
    at = leaving(branches)

    def finished(branch: Branch) -> Branch:
        return _extended_to_arrowhead(branch, strokes, nodes, size) if len(at[branch.start]) == 1 else branch

    return [finished(finished(branch).reversed()) for branch in branches]


def _extended_to_arrowhead(branch: Branch, strokes: Pixels, nodes: Targets, size: float) -> Branch:
    """The arrowhead of a dashed line may stand by itself, and thins to nothing."""
    if len(branch.points) < 1.5 * size or nodes.gap(branch.points[0]) > 2.2 * size or nodes.at(branch.points):
        return branch
    ahead = branch.points[0] - heading(branch.points, 1.5 * size) * np.arange(1, round(2.2 * size))[:, None]
    inked = np.flatnonzero(sample(strokes, ahead))
    points = np.concatenate([ahead[: inked[-1] + 1][::-1], branch.points]) if len(inked) else branch.points
    return Branch(branch.start, branch.end, points) if nodes.at(points) else branch


def _extended_to_tips(branches: list[Branch], strokes: Pixels, nodes: Targets, size: float) -> list[Branch]:
    """Thinning draws a line's end back to the middle of its arrowhead, or hooks it round into a barb."""
    at = leaving(branches)

    def longer(branch: Branch) -> Branch:
        if len(at[branch.start]) > 1 or len(branch.points) < 4:
            return branch
        if nodes.gap(branch.points[0]) < 1.5 * size:
            gaps = [nodes.gap(point) for point in branch.points[: min(round(size), len(branch.points) // 2)]]
            hook = int(np.argmin(gaps))
            branch = Branch(branch.start, branch.end, branch.points[hook * (gaps[hook] < gaps[0] - 1) :])
        ahead = branch.points[0] - heading(branch.points, size, 0.2 * size) * np.arange(1, round(size))[:, None]
        inked = int(np.append(sample(strokes, ahead), 0).argmin())
        return Branch(branch.start, branch.end, np.concatenate([ahead[:inked][::-1], branch.points]))

    return [longer(longer(branch).reversed()) for branch in branches]


def _pruned(branches: list[Branch], nodes: Targets, size: float) -> list[Branch]:
    at = leaving(branches)

    def is_spur(branch: Branch) -> bool:
        if len(at[branch.end]) > 1 or len(at[branch.start]) < 3 or len(branch.points) > LONGEST_BARB * size:
            return False
        root, tip = nodes.gap(branch.points[0]), nodes.gap(branch.points[-1])
        if tip < root - 0.3 * len(branch.points) and nodes.at(branch.points[::-1]):
            return False
        return len(branch.points) < LONGEST_SPUR * size or (root < size and tip > root)

    return joined([branch for branch in branches if not is_spur(branch) and not is_spur(branch.reversed())])


def _bridges(branches: list[Branch], nodes: Targets, labels: Sequence[Box], size: float) -> list[Branch]:
    at = leaving(branches)
    ends = [found[0] for found in at.values() if len(found) == 1]
    arrived = [nodes.at(end.points) if len(at[end.end]) > 1 or len(end.points) > 1.5 * size else None for end in ends]
    if len(ends) < 2:
        return []
    places = np.array([end.points[0] for end in ends])
    directions = [-heading(end.points, 0.8 * size) for end in ends]
    distances = np.hypot(*(places[:, None] - places).transpose(2, 0, 1))
    at_label = np.zeros(distances.shape, bool)
    for label in labels:
        left, top, right, bottom = grow(label, round(0.9 * size))
        near = np.asarray(((places >= (left, top)) & (places <= (right, bottom))).all(1))
        at_label |= near[:, None] & near
    # A label that was not read interrupts a line too, and its letters are no part of it.
    long = np.array([len(end.points) > 2 * size and not node for end, node in zip(ends, arrived, strict=True)])
    interrupted = long[:, None] & long & (distances < UNREAD_LABEL * size)
    options = []
    for one, other in zip(*np.nonzero(np.triu((distances < DASH_GAP * size) | at_label | interrupted, 1)), strict=True):
        if ends[one].end == ends[other].start or ends[one].end == ends[other].end:
            continue
        gap = distances[one, other]
        chord = (places[other] - places[one]) / gap
        bends = degrees_between(directions[one], chord), degrees_between(directions[other], -chord)
        # A dot has no direction to speak of, and nor has a gap of a few pixels.
        trust = [min(1.0, len(ends[n].points) / 6) for n in (one, other)]
        bend = (bends[0] * trust[0] + bends[1] * trust[1]) * min(1.0, gap / 6)
        # Ends at a node are bridged only where a line grazes its corner.
        if (arrived[one] or arrived[other]) and (arrived[one] is not arrived[other] or sum(bends) > GRAZING_BEND):
            continue
        if interrupted[one, other] and sum(bends) < GRAZING_BEND:
            options.append((sum(bends) - GRAZING_BEND, one, other))
        elif not at_label[one, other] and gap >= DASH_GAP * size:
            continue
        elif bend < (LABEL_BEND if at_label[one, other] else DASH_BEND) and max(bends) < 100:
            options.append((bend + 25 * min(gap / size, 2.5), one, other))
    bridges, used = [], set()
    for _, one, other in sorted(options):
        if one not in used and other not in used:
            used |= {one, other}
            points = np.linspace(places[one], places[other], max(3, round(distances[one, other])))
            bridges.append(Branch(ends[one].start, ends[other].start, points))
    return bridges
