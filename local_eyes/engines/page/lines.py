"""Text that has a place on a page: lines, doubtful spans and barcodes."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from local_eyes.engines.imaging.geometry import Box, centre, shift, union
from local_eyes.engines.imaging.pixels import Affine
from local_eyes.engines.page.direction import has_right_to_left

Reason = Literal["low_confidence", "look_alike", "unreadable"]


# Stands in the text for something that is there but could not be read.
UNREAD = "\ufffd"


def map_box(box: Box, affine: Affine) -> Box:
    """The upright box around a box's corners once they are mapped."""
    corners = np.array([[x, y, 1] for x in box[::2] for y in box[1::2]]) @ affine.T
    (left, top), (right, bottom) = corners.min(0).round().tolist(), corners.max(0).round().tolist()
    return max(0, int(left)), max(0, int(top)), int(right), int(bottom)


@dataclass(frozen=True)
class MonospacePane:
    """A pane of monospace text, such as an editor or a terminal."""

    box: Box
    pitch: float
    row_height: float
    baseline: float
    """The y of one of its baselines."""

    def row_of(self, box: Box) -> int:
        return round((centre(box)[1] + 0.5 * self.pitch - self.baseline) / self.row_height)

    def holds(self, box: Box) -> bool:
        """Whether a line that was not read on the grid, such as a comment in Chinese, belongs in the pane."""
        left, top, right, bottom = self.box
        return left - self.pitch <= box[0] <= right + 3 * self.pitch and top <= centre(box)[1] <= bottom


@dataclass(frozen=True)
class Line:
    """A run of text on one baseline. Neighbouring menu items and table cells are separate lines."""

    text: str
    box: Box
    confidence: float = 1.0
    char_x: tuple[float, ...] = ()
    """The centre of each character of `text`, spaces too, so falling in right-to-left text. Empty when unknown."""
    char_confidence: tuple[float, ...] = ()
    pitch: float | None = None
    """The width of a character cell in pixels, when the line sits on a monospace grid."""
    block: MonospacePane | None = None
    font_size: float | None = None
    """The em in pixels, where the file states it."""
    bold: bool = False

    @property
    def is_rtl(self) -> bool:
        """Whether it is read from the right."""
        return has_right_to_left(self.text) and (not self.char_x or self.char_x[0] >= self.char_x[-1])

    @staticmethod
    def joined(lines: list["Line"]) -> "Line":
        """Read lines that follow each other along a row, as one."""
        if any(line.is_rtl for line in lines):
            lines = sorted(lines, key=lambda line: -line.box[0])
        whole = lines[0]
        for line in lines[1:]:
            space_x = (min(whole.box[2], line.box[2]) + max(whole.box[0], line.box[0])) / 2
            whole = Line(
                f"{whole.text} {line.text}",
                union([whole.box, line.box]),
                min(whole.confidence, line.confidence),
                _joined_values(whole.char_x, space_x, line.char_x),
                _joined_values(whole.char_confidence, 1.0, line.char_confidence),
            )
        return whole

    def mapped(self, affine: Affine | None) -> "Line":
        """The line in another frame. Characters keep their places only while it still runs from left to right."""
        if affine is None:
            return self
        (xx, xy, x0), y = affine[0].tolist(), centre(self.box)[1]
        char_x = tuple(xx * x + xy * y + x0 for x in self.char_x) if xx > 0.7 else ()
        return replace(self, box=map_box(self.box, affine), char_x=char_x, block=None)

    def part(self, start: int, end: int) -> "Line":
        """The characters `start` to `end` as a line of their own."""
        return self._parts([(start, end)])[0]

    def words(self) -> list["Line"]:
        return self._parts([word.span() for word in re.finditer(r"\S+", self.text)])

    def _parts(self, spans: list[tuple[int, int]]) -> list["Line"]:
        x0, top, x1, bottom = self.box
        step = (x1 - x0) / max(1, len(self.text))
        centres = self.char_x or tuple(x0 + (index + 0.5) * step for index in range(len(self.text)))
        ascending, parts = sorted(centres), []
        for start, end in spans:
            own, confidences = centres[start:end], self.char_confidence[start:end]
            first, last = (min(own), max(own)) if own else (x0, x1)
            # A part reaches a little beyond its outer characters' centres, and stops short of their neighbours'.
            left, right = x0, x1
            if before := bisect_left(ascending, first):
                left = max(x0, round(first - min(step * 0.6, (first - ascending[before - 1]) * 0.8)))
            if (after := bisect_right(ascending, last)) < len(ascending):
                right = min(x1, round(last + min(step * 0.6, (ascending[after] - last) * 0.8)))
            box = left, top, max(right, left + 1), bottom
            confidence = sum(confidences) / len(confidences) if confidences else self.confidence
            style = self.pitch, self.block, self.font_size, self.bold
            parts.append(Line(self.text[start:end], box, confidence, own, confidences, *style))
        return parts

    def moved(self, dx: int, dy: int) -> "Line":
        block = self.block and replace(self.block, box=shift(self.block.box, dx, dy), baseline=self.block.baseline + dy)
        return replace(self, box=shift(self.box, dx, dy), char_x=tuple(x + dx for x in self.char_x), block=block)


def _joined_values(before: tuple[float, ...], space: float, after: tuple[float, ...]) -> tuple[float, ...]:
    """A value for every character, or none at all."""
    return (*before, space, *after) if before and after else ()


@dataclass(frozen=True)
class Doubt:
    """A span that may be misread. When `reason` is `unreadable`, `text` is empty."""

    text: str
    box: Box
    reason: Reason
    confidence: float


@dataclass(frozen=True)
class Code:
    """A decoded QR code or barcode."""

    format: str
    text: str
    box: Box
