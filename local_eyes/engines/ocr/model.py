"""What reading a picture gives back."""

from dataclasses import dataclass
from pathlib import Path

from local_eyes.engines.page.lines import Code, Doubt, Line
from local_eyes.engines.page.model import Node

WEIGHTS = Path(__file__).parent / "weights"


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
