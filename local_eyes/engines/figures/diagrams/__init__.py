"""Diagrams as nodes and edges: find the shapes around the text, then follow the lines between them."""

from collections.abc import Sequence

import cv2
import numpy as np

from local_eyes.engines.figures.diagrams.edge_labels import edge_labels, joined_labels
from local_eyes.engines.figures.diagrams.frames import find_frames
from local_eyes.engines.figures.diagrams.nodes import find_shapes
from local_eyes.engines.figures.diagrams.repair import repaired
from local_eyes.engines.figures.diagrams.routes import Route, find_routes, through_labels
from local_eyes.engines.figures.diagrams.sequence import is_sequence_diagram
from local_eyes.engines.figures.diagrams.shape import DOT, ClosedShape, kind_of
from local_eyes.engines.figures.diagrams.skeleton import branches_of
from local_eyes.engines.figures.diagrams.strokes import (
    any_line_leaves,
    find_strokes,
    stroke_contrast,
    with_dots_joined,
    with_rim,
)
from local_eyes.engines.figures.diagrams.targets import END_GAP, Targets
from local_eyes.engines.imaging.geometry import (
    Box,
    area,
    centre,
    grow,
    height,
    intersection,
    scaled,
    share_inside,
    union,
    width,
)
from local_eyes.engines.imaging.masks import components, square
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.page.figures import Diagram, DiagramNode, Edge
from local_eyes.engines.page.lines import UNREAD, Line

# Pixels of text height. A larger picture is halved first, and loses nothing.
LARGEST_TEXT = 30
# With an arrowhead on this share of its lines, it is a diagram.
ARROW_SHARE = 0.45
# A line that moves this far along both axes is none of a page's rules.
SLANT_PX = 12


def find_diagram(pixels: Pixels, lines: Sequence[Line], size: float) -> Diagram | None:
    # A dash of a line is read as a 1 or an l.
    lines = [
        line
        for line in lines
        if any(map(str.isalnum, line.text)) and min(width(line.box), height(line.box)) > 0.25 * size
    ]
    if size > LARGEST_TEXT:
        half = np.asarray(cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
        found = find_diagram(half, [line.mapped(np.array([[0.5, 0, 0], [0, 0.5, 0]])) for line in lines], size / 2)
        return found.placed(lambda box: scaled(box, 2)) if found else None
    shapes = find_shapes(pixels, lines, size)
    nodes = [node for node in shapes.nodes if not _is_banner(node.box, pixels.shape[1])]
    if len(nodes) < 2 or not any_line_leaves(pixels, nodes, size):
        return None
    held = {line for node in nodes for line in node.lines}
    free = [line for line in lines if line not in held]
    contrast = stroke_contrast(pixels, size)
    if is_sequence_diagram(contrast, nodes, lines, size):
        return None
    nodes, label_boxes = (
        [with_rim(contrast, s, size) for s in some] for some in (nodes + shapes.unread(), shapes.label_boxes())
    )
    near = Neighbours(nodes)
    free = [
        line
        for line in free
        if not any(
            share_inside(line.box, n.box) > 0.9 and n.distance(*centre(line.box)) < 0 for n in near.touching(line.box)
        )
    ]
    labels = [label_box.box for label_box in label_boxes] + [line.box for line in free]
    strokes = _connectors(find_strokes(contrast, [*nodes, *label_boxes], free, size), nodes, labels, size)
    if not strokes.any():
        return None
    frames = find_frames(pixels, nodes, free, size)
    free = [line for line in free if not any(line in frame.lines for frame in frames)]
    targets = Targets(nodes, frames, size)
    branches = repaired(branches_of(with_dots_joined(strokes, size)), strokes, targets, labels, size)
    routes, lost = find_routes(branches, targets.or_frame_at, strokes, size)
    routes = [route for route in routes if not _is_part_of_frame(route, frames)]
    halves = len(routes)
    routes, passed = through_labels(routes, size)
    lost += max(0, halves - len(set(passed)) - len(routes))
    nodes = [node for node in nodes if node not in passed]
    free += [line for label_box in passed for line in label_box.lines]
    routes = [route for route in routes if not _is_lifeline(route) and not _is_border(route, pixels)]
    if not _is_diagram(routes, lines):
        return None
    return _diagram(pixels, nodes, frames, routes, joined_labels(free, size), lost, size)


def _is_banner(box: Box, page_width: int) -> bool:
    """A title bar or a banner reaches from side to side."""
    return width(box) >= 0.93 * page_width and (box[0] <= 2 or box[2] >= page_width - 2)


def _connectors(strokes: Pixels, nodes: list[ClosedShape], labels: list[Box], size: float) -> Pixels:
    """The strokes that, across small gaps and labels, reach two nodes or leave one. A page has few or none."""
    step = max(2, round(size / 4))
    coarse = np.ascontiguousarray(cv2.dilate(strokes, square(2 * step + 1))[::step, ::step], np.uint8)
    own = coarse.copy()
    for left, top, right, bottom in labels:
        part = crop(coarse, (left // step - 1, top // step - 1, right // step + 2, bottom // step + 2))
        part[:] = part.any()
    numbers, _, _ = components(np.asarray(cv2.dilate(coarse, square(2)), np.uint8))
    touches = np.zeros(numbers.max() + 1, int)
    for node in nodes:
        left, top, right, bottom = (edge // step for edge in grow(node.box, round(END_GAP * size)))
        near = left, top, right + 1, bottom + 1
        touches[np.unique(crop(numbers, near)[crop(own, near) > 0])] += 1
    if touches[1:].max(initial=0) < 2:
        return np.zeros_like(strokes)
    rows, columns = np.divmod(np.flatnonzero(strokes > 0), strokes.shape[1])
    kept = np.zeros_like(strokes)
    kept[rows, columns] = touches[numbers[rows // step, columns // step]] > 0
    return kept


def _is_part_of_frame(route: Route, frames: list[ClosedShape]) -> bool:
    return not any(route.heads) and (route.source in frames or route.target in frames)


def _is_lifeline(route: Route) -> bool:
    """In a sequence diagram, a plain line joins two boxes of one name."""
    return route.source is not route.target and route.source.text == route.target.text and not any(route.heads)


def _is_border(route: Route, pixels: Pixels) -> bool:
    """A window's frame passes its buttons too."""
    inside = np.minimum(route.points, np.array(pixels.shape[1::-1]) - 1 - route.points).min(1)
    return bool(np.mean(inside <= 3) > 0.6)


def _is_diagram(routes: list[Route], lines: Sequence[Line]) -> bool:
    """A page has boxes with rules between them too; but those have no arrowheads, and other text all around."""
    routes = [route for route in routes if route.source is not route.target]
    if not routes:
        return False
    linked = {node for route in routes for node in (route.source, route.target)}
    box = union(node.box for node in linked)
    texts_among_nodes = sum(share_inside(line.box, box) > 0.5 for line in lines)
    explained_texts = sum(len(node.lines) for node in linked) + len(routes)  # each route may have a label
    if 2 * explained_texts < texts_among_nodes:
        return False
    arrows = len({(route.source, route.target, route.heads) for route in routes if sum(route.heads) == 1})
    fills_the_page = explained_texts >= 0.9 * len(lines)
    if arrows >= max(2, ARROW_SHARE * len(routes)) or (arrows == len(routes) and fills_the_page):
        return True
    slanted = sum(np.ptp(route.points, axis=0).min() > SLANT_PX for route in routes)
    return len(routes) >= 3 and slanted >= 2 and explained_texts >= 0.7 * texts_among_nodes


def _diagram(
    pixels: Pixels,
    shapes: list[ClosedShape],
    frames: list[ClosedShape],
    routes: list[Route],
    texts: list[Line],
    lost: int,
    size: float,
) -> Diagram:
    linked = {node for route in routes for node in (route.source, route.target)}
    paths = [cv2.boundingRect(route.points.astype(np.int32)) for route in routes]
    box = union([*(node.box for node in linked), *((x, y, x + wide, y + tall) for x, y, wide, tall in paths)])
    shapes = [
        s
        for s in shapes
        if s in linked or (s.text not in (DOT, UNREAD) and area(intersection(s.box, grow(box, round(2 * size)))))
    ]
    texts = [text for text in texts if area(intersection(text.box, grow(box, round(5 * size))))]
    shapes += [frame for frame in frames if frame in linked]
    frames = [frame for frame in frames if area(intersection(frame.box, box))]
    labels = edge_labels(pixels, routes, texts, size)
    nodes: dict[ClosedShape, DiagramNode] = {}
    for shape in sorted(shapes, key=lambda shape: (round(shape.box[1] / (2 * size)), shape.box[0])):
        around = [(area(f.box), f.text) for f in frames if f is not shape and share_inside(shape.box, f.box) > 0.9]
        nodes[shape] = DiagramNode(
            shape.text,
            "group" if shape in frames else kind_of(shape),
            grow(shape.box, 2),
            min(around)[1] if around else None,
        )
    boxes = [box, *(node.box for node in nodes.values()), *(frame.box for frame in frames)]
    boxes += [line.box for line in labels.values()]
    return Diagram(
        union(boxes),
        tuple(dict.fromkeys(nodes.values())),
        _edges(routes, nodes, labels),
        f"Edges may be missing: {lost} of the lines that leave a node could not be followed." if lost else None,
    )


def _edges(routes: list[Route], nodes: dict[ClosedShape, DiagramNode], labels: dict[Route, Line]) -> tuple[Edge, ...]:
    """A route with two arrowheads is two edges. Beside a labelled edge, a bare one of the same nodes is dropped."""
    edges = []
    for route in routes:
        source, target = nodes[route.source], nodes[route.target]
        label = labels[route].text if route in labels else None
        if route.heads[0]:
            edges.append(Edge(target, source, label))
        if route.heads[1] or not route.heads[0]:
            edges.append(Edge(source, target, label, directed=route.heads[1]))
    order = {node: index for index, node in enumerate(nodes.values())}
    named = {(edge.source, edge.target) for edge in edges if edge.label}
    edges = [edge for edge in dict.fromkeys(edges) if edge.label or (edge.source, edge.target) not in named]
    return tuple(sorted(edges, key=lambda edge: (order[edge.source], order[edge.target])))
