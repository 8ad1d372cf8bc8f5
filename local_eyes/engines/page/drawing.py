"""The lines and rectangles around a page's text, whether measured in a picture or stated by a PDF."""

from dataclasses import dataclass

from local_eyes.engines.imaging.geometry import Box


@dataclass(frozen=True)
class Panel:
    """A rectangle with a border or a fill of its own: a card, a bar, a button, a table's cell."""

    box: Box
    fill: tuple[int, int, int]
    modal: bool = False  # a veil dims all the rest


@dataclass(frozen=True)
class Drawing:
    rules: tuple[Box, ...] = ()  # thin boxes: ruled lines, and the edges of filled areas
    panels: tuple[Panel, ...] = ()  # the largest first
    size: tuple[int, int] = (0, 0)  # of the page


NOTHING_DRAWN = Drawing()
