"""A closed outline with its text: a node, the box of an edge's label, or a group's frame."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import (
    Box,
    height,
    union,
    width,
)
from local_eyes.engines.page.figures import NodeShape
from local_eyes.engines.page.lines import Line

Outline = NDArray[np.int32]
# The label of the solid dot where a state machine starts or ends.
DOT = "●"


@dataclass(frozen=True, eq=False)
class ClosedShape:
    hull: Outline
    lines: tuple[Line, ...]
    regularity: float = 1.0  # higher when it is symmetric and convex, with its text in the middle
    capped: bool = False  # it is a cylinder
    rim: float = 0  # pixels from the hull to the outside of its outline

    @cached_property
    def box(self) -> Box:
        x, y, wide, tall = cv2.boundingRect(self.hull)
        return x, y, x + wide, y + tall

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def padding(self) -> int:
        """The room around its text, on two sides together, in the roomier direction."""
        words = union(line.box for line in self.lines)
        return max(width(self.box) - width(words), height(self.box) - height(words))

    def gap(self, x: float, y: float) -> float:
        """To the outside of its outline."""
        return self.distance(x, y) - self.rim

    def distance(self, x: float, y: float) -> float:
        """Negative inside."""
        return -cv2.pointPolygonTest(self.hull, (float(x), float(y)), True)


def outline_of(box: Box) -> Outline:
    left, top, right, bottom = box
    return np.array([(left, top), (right - 1, top), (right - 1, bottom - 1), (left, bottom - 1)], np.int32)[:, None]


def kind_of(shape: ClosedShape) -> NodeShape:
    if shape.capped:
        return "cylinder"
    left, top, right, bottom = box = shape.box
    share = cv2.contourArea(shape.hull) / max(1, (width(box) - 1) * (height(box) - 1))
    corners = [shape.distance(x, y) for x in (left, right - 1) for y in (top, bottom - 1)]
    if max(corners) < 1.2:
        return "box"
    if max(corners) - min(corners) > 3 + 0.1 * max(corners):
        return "other"
    if share < 0.62:
        return "diamond"
    if abs(share - np.pi / 4) < 0.025:
        return "circle" if abs(width(box) - height(box)) < 0.1 * width(box) else "ellipse"
    straight_sides = len(cv2.approxPolyDP(shape.hull, 1.5, True)) <= 6 and max(corners) > 5
    return "other" if straight_sides else "rounded"
