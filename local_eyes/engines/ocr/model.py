"""What reading a picture gives back."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.imaging.pixels import Affine
from local_eyes.engines.page.lines import Code, Doubt, Line, map_box
from local_eyes.engines.page.model import Node

WEIGHTS = Path(__file__).parent / "weights"
IDEOGRAPH = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True, eq=False)
class Reading:
    """A recognised line, with the alternatives and unread spans that its doubts are worked out from."""

    line: Line
    runners_up: str = ""
    """The second-best reading of each character."""
    unread: tuple[Box, ...] = ()
    """The box of each `UNREAD` in the text."""
    unknown_script: bool = False

    def mapped(self, affine: Affine | None) -> "Reading":
        if affine is None:
            return self
        return replace(self, line=self.line.mapped(affine), unread=tuple(map_box(box, affine) for box in self.unread))

    def respelled(self, characters: list[tuple[int, str]]) -> "Reading":
        """With other characters, each in the place and with the confidence of the old one at its index."""
        line, order = self.line, [index for index, _ in characters]
        line = replace(
            line,
            text="".join(character for _, character in characters),
            char_x=line.char_x and tuple(line.char_x[index] for index in order),
            char_confidence=tuple(line.char_confidence[index] for index in order),
        )
        return replace(self, line=line, runners_up="".join(self.runners_up[index] for index in order))


@dataclass(frozen=True)
class PageText:
    """All that one picture says. Every box is in the pixels of the picture as it was given."""

    text: str
    lines: tuple[Line, ...]
    """In reading order."""
    uncertain: tuple[Doubt, ...] = ()
    codes: tuple[Code, ...] = ()
    turn: float = 0.0
    """Degrees clockwise by which the picture was turned to read it."""
    language: str | None = None
    children: tuple[Node, ...] = ()
    """The tree that `text` is written from."""
    screen_lines: tuple[Line, ...] = ()
    """The lines as `read_text` gives them, in case the picture turns out to be a screen."""
