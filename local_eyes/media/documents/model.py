"""What every format gives: pages of text, each with what is known of where the text stands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from PIL.Image import Image

from local_eyes.engines.imaging.geometry import Box, shift
from local_eyes.engines.page.lines import Code, Doubt, Line


@dataclass(frozen=True)
class Heading:
    title: str
    level: int
    page: int


@dataclass(frozen=True)
class Typeface:
    size: float  # in points
    bold: bool


@dataclass(frozen=True)
class Sheet:
    """One page. Boxes are in the pixels of `picture()`, and `place` turns them into the caller's."""

    number: int
    text: str
    lines: Sequence[Line] = ()
    """In reading order. Empty for formats whose text has no fixed place."""
    uncertain: Sequence[Doubt] = ()
    codes: Sequence[Code] = ()
    language: str | None = None
    used_ocr: bool = False
    warnings: Sequence[str] = ()
    typefaces: Mapping[Box, Typeface] = field(default_factory=dict)
    picture: Callable[[], Image] | None = None
    """Draws the page, while its document is open."""
    turn: float = 0.0
    """Degrees clockwise that would put the picture's text upright."""
    origin: tuple[int, int] = (0, 0)
    scale: float = 1.0

    @property
    def unreadable(self) -> list[Box]:
        """Where there is writing that the OCR could not read."""
        return [doubt.box for doubt in self.uncertain if doubt.reason == "unreadable"]

    def place(self, box: Box) -> Box | None:
        if not self.picture:
            return None
        x0, y0, x1, y1 = (round(edge * self.scale) for edge in shift(box, *self.origin))
        return x0, y0, max(x1, x0 + 1), max(y1, y0 + 1)


class Document(Protocol):
    @property
    def page_count(self) -> int: ...

    def read(self, number: int, region: Box | None = None) -> Sheet:
        """Pages count from 1."""

    def outline(self) -> list[Heading]:
        """The headings that the file itself declares."""
