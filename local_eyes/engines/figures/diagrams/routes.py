"""Following each line from the node that it leaves to the node that it reaches, straight on at every crossing."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from local_eyes.engines.figures.diagrams.arrowheads import has_arrowhead, ink_at_end
from local_eyes.engines.figures.diagrams.shape import DOT, ClosedShape
from local_eyes.engines.figures.diagrams.skeleton import Branch, Points, degrees_between, heading, leaving
from local_eyes.engines.imaging.geometry import width
from local_eyes.engines.imaging.masks import sample
from local_eyes.engines.imaging.pixels import Pixels

# Degrees of turning at junctions. One right angle is allowed, where a line leaves a trunk that it shares; and one
# more, where the trunk itself began at a junction.
SHARPEST_TURN, MOST_TURNING = 105, 200
# What a route costs, in degrees, when it has no arrowhead or two while others have one.
ODD_ENDS = 60
# In text heights. A shorter branch is part of a junction, and has no direction of its own.
JUNCTION = 0.9
# An end with this many times the ink of the other is an arrowhead.
HEAVIER_END = 1.7


@dataclass(frozen=True, eq=False)
class Route:
    source: ClosedShape
    target: ClosedShape
    branches: tuple[Branch, ...]
    points: Points
    turning: float
    heads: tuple[bool, bool]  # at the source, and at the target

    @property
    def ends(self) -> tuple[int, int]:
        return self.branches[0].start, self.branches[-1].end

    def is_mostly_gap(self, strokes: Pixels) -> bool:
        is_short = len(self.points) < 0.25 * min(width(self.source.box), 400)
        return is_short and sample(strokes, self.points).mean() < 0.6

    def reversed(self) -> "Route":
        branches = tuple(branch.reversed() for branch in self.branches[::-1])
        return Route(self.target, self.source, branches, self.points[::-1], self.turning, self.heads[::-1])


def find_routes(
    branches: list[Branch], node_at: Callable[[Points], ClosedShape | None], strokes: Pixels, size: float
) -> tuple[list[Route], int]:
    """The routes, and how many lines leave a node but could not be followed to another."""
    at = leaving(branches)
    terminals = {vertex: node for vertex, found in at.items() if len(found) == 1 and (node := node_at(found[0].points))}
    options = []
    for vertex, source in terminals.items():
        for turning, path in _paths(at[vertex][0], at, size):
            if path[-1].end > vertex and (target := terminals.get(path[-1].end)):
                points = np.concatenate([branch.points for branch in path])
                if len(points) > (3 if target is source else 0.6) * size:
                    heads = has_arrowhead(strokes, points, size), has_arrowhead(strokes, points[::-1], size)
                    options.append(Route(source, target, path, points, turning, heads))
    routes = _chosen(options, size)
    if _is_directed(routes):
        routes = [_with_small_arrowhead(route, strokes, size) for route in routes]
        # The tips of two diamonds side by side look like a short dashed line.
        routes = [route for route in routes if any(route.heads) or not route.is_mostly_gap(strokes)]
    reached = {vertex for route in routes for vertex in route.ends}
    return routes, sum(vertex not in reached and len(at[vertex][0].points) > 2 * size for vertex in terminals)


def _is_directed(routes: list[Route]) -> bool:
    return sum(sum(route.heads) == 1 for route in routes) >= 0.25 * len(routes)


def _with_small_arrowhead(route: Route, strokes: Pixels, size: float) -> Route:
    """Among arrows, the end with far more ink is the head: though it is small, or a neighbour's is beside the other."""
    at_label = min(route.source.padding, route.target.padding) < 1.3 * size and not any(route.heads)
    if route.heads[0] != route.heads[1] or at_label:
        return route
    first, last = (ink_at_end(strokes, points, size) for points in (route.points, route.points[::-1]))
    heads = first > HEAVIER_END * last, last > HEAVIER_END * first
    return replace(route, heads=heads) if any(heads) else route


def _paths(first: Branch, at: dict[int, list[Branch]], size: float) -> Iterator[tuple[float, tuple[Branch, ...]]]:
    """Dijkstra's search for the path with the least turning to each end of a line."""
    order = count()

    def arriving(branch: Branch) -> Points:
        return -heading(branch.points[::-1], 1.2 * size, 0.25 * size)

    def is_short(branch: Branch) -> bool:
        return len(branch.points) < JUNCTION * size

    queue: list[tuple[float, int, tuple[Branch, ...], Points | None]] = [
        (0.0, next(order), (first,), None if len(first.points) < 0.4 * size else arriving(first))
    ]
    done = set()
    while queue:
        turning, _, path, way = heapq.heappop(queue)
        last = path[-1]
        if last in done:
            continue
        done.add(last)
        if len(at[last.end]) == 1:
            yield turning, path
        passed = {branch.start for branch in path}
        for onward in at[last.end]:
            if onward.end in passed or onward.end == onward.start:
                continue
            turn = 0.0 if way is None else degrees_between(way, heading(onward.points, 1.2 * size, 0.25 * size))
            if is_short(onward):
                loose = len(at[onward.end]) == 1
                cost, after = (0.3 * turn if loose else 0.05 * turn + 1), way
                if turn > 135 and len(onward.points) > 4:
                    continue
            elif turn > SHARPEST_TURN:
                continue
            else:
                cost, after = turn, arriving(onward)
            if turning + cost < MOST_TURNING:
                heapq.heappush(queue, (turning + cost, next(order), (*path, onward), after))


def _chosen(options: list[Route], size: float) -> list[Route]:
    """First those that share no end; then, for each end that is left, its best way into a line that others use."""
    directed = _is_directed(options)

    def cost(route: Route) -> float:
        return route.turning + ODD_ENDS * (directed and sum(route.heads) != 1) + 0.5 * len(route.branches)

    def key(branch: Branch) -> tuple[int, int, int]:
        return min(branch.start, branch.end), max(branch.start, branch.end), len(branch.points)

    routes: list[Route] = []
    used: set[int] = set()
    covered: set[tuple[int, int, int]] = set()
    for sharing in (False, True):
        for route in sorted(options, key=cost):
            own = sum(len(branch.points) for branch in route.branches if key(branch) not in covered)
            free = [end not in used for end in route.ends]
            if sharing:
                odd = directed and sum(route.heads) != 1
                wanted = own > 1.2 * size and not odd and (any(free) or (own > 4 * size and route.turning < 45))
            else:
                wanted = (
                    all(free) and cost(route) < 1.8 * ODD_ENDS and (own > 0.3 * len(route.points) or own > 2 * size)
                )
            if wanted and (route.source is not route.target or (all(free) and sum(route.heads) == 1)):
                routes.append(route)
                used.update(route.ends)
                covered.update(map(key, route.branches))
    return routes


def through_labels(routes: list[Route], size: float) -> tuple[list[Route], list[ClosedShape]]:
    """Joins the halves of each line that runs into a snug box and out of it to an arrowhead. That box is its label."""
    passed = []
    for shape in dict.fromkeys(node for route in routes for node in (route.source, route.target)):
        halves = [
            route if route.source is shape else route.reversed()
            for route in routes
            if shape in (route.source, route.target)
        ]
        if (
            len(halves) != 2
            or shape.padding > 2.2 * size
            or shape.text == DOT
            or any(half.heads[0] or half.target is shape for half in halves)
        ):
            continue
        one, other = halves[0].reversed(), halves[1]
        roomier = min(one.source.padding, other.target.padding) > shape.padding + 0.3 * size
        snug = shape.padding < 1.3 * size
        if (roomier and snug) or (one.heads[0] != other.heads[1] and (roomier or snug)):
            points = np.concatenate([one.points, np.linspace(one.points[-1], other.points[0], 16), other.points])
            whole = Route(
                one.source, other.target, one.branches + other.branches, points, 0, (one.heads[0], other.heads[1])
            )
            routes = [*(route for route in routes if shape not in (route.source, route.target)), whole]
            passed.append(shape)
    # Where labels have boxes, one as snug as they are is a label too, though a half of its line was lost.
    limit = max((shape.padding for shape in passed), default=-size) + 0.15 * size
    pointed = {
        node for route in routes for node, head in zip((route.source, route.target), route.heads, strict=True) if head
    }
    if all(node.padding > limit for node in pointed):
        passed += [
            n for route in routes for n in (route.source, route.target) if 0 < n.padding <= limit and n not in pointed
        ]
    return [route for route in routes if route.source not in passed and route.target not in passed], passed
