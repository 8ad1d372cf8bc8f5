"""The detector's predictions for each cell of a screenshot."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, height, width
from local_eyes.engines.screen.elements.channels import CELL_PX, FLAGS, ROLES, WORKING_SCALE

Planes = NDArray[np.uint8]
Blob = tuple[NDArray[np.intp], NDArray[np.intp]]  # the rows and columns of some cells, row by row

# Probabilities of 1 and 0.5, as bytes.
FULL, HALF = 255, 127
# The share of a box that is content, if any is. One short word in a wide field takes more.
MIN_CONTENT_SHARE = 0.02
CONTENT_ROLES = ("placeholder", "value", "masked")


@dataclass(frozen=True)
class CellPredictions:
    """Planes as (channel, row, column), with channels in the order that `channels.py` gives."""

    controls: Planes
    roles: Planes
    flags: Planes
    edges: Planes  # from the cell's centre to its control's left, top, right and bottom
    density: float  # picture pixels per CSS pixel

    @property
    def size(self) -> float:
        """A cell's side in picture pixels."""
        return CELL_PX * self.density / WORKING_SCALE

    def under(self, planes: Planes, box: Box) -> Planes:
        """The cells whose centres lie in the box, or else the one nearest its centre."""
        size = self.size

        def span(low: int, high: int, count: int) -> slice:
            first, last = max(0, round(low / size)), min(count, round(high / size))
            middle = min(max(0, int((low + high) / 2 / size)), count - 1)
            return slice(first, last) if first < last else slice(middle, middle + 1)

        return planes[:, span(box[1], box[3], planes.shape[1]), span(box[0], box[2], planes.shape[2])]

    def roles_in(self, box: Box) -> dict[str, float]:
        return dict(zip(ROLES, probabilities(self.under(self.roles, box)), strict=True))

    def text_share(self, box: Box) -> float:
        roles = self.roles_in(box)
        return 1 - roles["none"] - roles["icon"] - roles["image"]

    def content_share(self, box: Box) -> float:
        """The share that is a value, a placeholder or a masked value."""
        roles = self.roles_in(box)
        return sum(roles[role] for role in CONTENT_ROLES)

    def box_of(self, blob: Blob) -> Box:
        rows, columns = blob
        x0, y0, x1, y1 = (round(edge * self.size) for edge in (columns.min(), rows[0], columns.max() + 1, rows[-1] + 1))
        return x0, y0, x1, y1

    def at_least(self, box: Box, css_size: tuple[int, int]) -> bool:
        return width(box) >= css_size[0] * self.density and height(box) >= css_size[1] * self.density

    def flag_in(self, flag: str, box: Box) -> float:
        return probabilities(self.under(self.flags, box))[FLAGS.index(flag)]


def probabilities(planes: Planes) -> list[float]:
    """Each channel's mean, as a probability."""
    certain = FULL * planes[0].size
    return [total / certain for total in planes.reshape(len(planes), -1).sum(1, np.uint32).tolist()]


def blobs(mask: NDArray[np.bool_]) -> Iterator[Blob]:
    """Each connected group of marked cells."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    for label in range(1, count):
        x, y, wide, high, _ = stats[label].tolist()
        rows, columns = np.nonzero(labels[y : y + high, x : x + wide] == label)
        yield rows + y, columns + x
