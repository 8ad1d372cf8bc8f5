"""Finding what lies near a box, without comparing everything on a long page with everything else."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

from local_eyes.engines.imaging.geometry import Box, area, centre

ROW_PX = 64


class Boxed(Protocol):
    @property
    def box(self) -> Box: ...


Item = TypeVar("Item", bound=Boxed)


class Neighbours(Generic[Item]):
    def __init__(self, items: Iterable[Item]) -> None:
        self._items = list(items)
        self._rows: defaultdict[int, list[tuple[int, Box]]] = defaultdict(list)
        for place, item in enumerate(self._items):
            for row in _rows(item.box):
                self._rows[row].append((place, item.box))

    def touching(self, box: Box) -> list[Item]:
        x0, y0, x1, y1 = box
        places = {
            place
            for row in _rows(box)
            for place, (left, top, right, bottom) in self._rows.get(row, ())
            if left < x1 and right > x0 and top < y1 and bottom > y0
        }
        return [self._items[place] for place in sorted(places)]

    def holding(self, box: Box) -> Item | None:
        """The smallest item that the box's centre lies in."""
        x, y = map(int, centre(box))
        return min(self.touching((x, y, x + 1, y + 1)), key=lambda item: area(item.box), default=None)


def _rows(box: Box) -> range:
    return range(box[1] // ROW_PX, box[3] // ROW_PX + 1)


def same_row(a: Box, b: Box) -> bool:
    """Whether the middle of either is level with the other."""
    return a[1] <= centre(b)[1] <= a[3] or b[1] <= centre(a)[1] <= b[3]
