"""The lines and rectangles around a page's text, whether measured in a picture or stated by a PDF."""

from collections.abc import Iterator
from dataclasses import dataclass

from local_eyes.engines.imaging.geometry import Box, union

# Pixels. Panels this close share a border.
SHARED_BORDER_PX = 5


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


def joined(panels: list[Panel], axis: int) -> Iterator[Panel]:
    """Panels that follow one another along an axis, with the same extent across it, as one."""
    growing: list[Panel] = []
    for panel in sorted(panels, key=lambda panel: panel.box[axis]):
        start = panel.box[axis]
        yield from (done for done in growing if done.box[axis + 2] < start - SHARED_BORDER_PX)
        growing = [other for other in growing if other.box[axis + 2] >= start - SHARED_BORDER_PX]
        for place, other in enumerate(growing):
            if abs(other.box[axis + 2] - start) <= SHARED_BORDER_PX and same_extent(other.box, panel.box, 1 - axis):
                growing[place] = Panel(union([other.box, panel.box]), other.fill)
                break
        else:
            growing.append(panel)
    yield from growing


def same_extent(a: Box, b: Box, axis: int) -> bool:
    return max(abs(a[axis] - b[axis]), abs(a[axis + 2] - b[axis + 2])) <= SHARED_BORDER_PX
