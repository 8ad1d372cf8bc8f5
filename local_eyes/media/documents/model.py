"""What every format gives: pages of text, each with what is known of where the text stands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

from PIL.Image import Image

from local_eyes.engines.imaging.geometry import Box, shift
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import Code, Doubt, Line
from local_eyes.engines.page.model import Node
from local_eyes.engines.page.text import write_text
from local_eyes.engines.page.tree import lines_of

NoteKind = Literal["comment", "insertion", "deletion", "highlight", "link", "attachment"]


@dataclass(frozen=True)
class Heading:
    title: str
    level: int
    page: int


@dataclass(frozen=True)
class Note:
    """What lies beside a page's text."""

    kind: NoteKind
    text: str
    about: str = ""
    """The words that it is attached to."""
    author: str = ""


@dataclass(frozen=True)
class DocumentPage:
    """One page. Boxes are in the pixels of `picture()`, and `place` turns them into the caller's."""

    number: int
    nodes: Sequence[Node]
    notes: Sequence[Note] = ()
    uncertain: Sequence[Doubt] = ()
    codes: Sequence[Code] = ()
    language: str | None = None
    used_ocr: bool = False
    pixels: Pixels | None = None
    """When the page is itself a picture."""
    hides_text: bool = False
    """Text that the page does not show was left out."""
    warnings: Sequence[str] = ()
    picture: Callable[[], Image] | None = None
    """Draws the page, while its document is open."""
    turn: float = 0.0
    """Degrees clockwise that would put the picture's text upright."""
    origin: tuple[int, int] = (0, 0)
    scale: float = 1.0
    model_lines: Sequence[Line] = ()
    """Those of its lines that only a model could read."""

    @cached_property
    def text(self) -> str:
        return write_text(self.nodes)

    @cached_property
    def lines(self) -> list[Line]:
        """In reading order. Empty for formats whose text has no fixed place."""
        return lines_of(self.nodes) if self.picture else []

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

    @property
    def page_warning(self) -> str | None:
        """Why `page_count` is not the number of pages that a reader would see, when it is not."""

    def read(self, number: int, region: Box | None = None) -> DocumentPage:
        """Pages count from 1."""

    def outline(self) -> list[Heading]:
        """The headings that the file itself declares."""
