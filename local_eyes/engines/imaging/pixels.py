"""A picture as an array: RGB or grey bytes, row by row."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, intersection

Pixels = NDArray[np.uint8]
Grey = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float32]
Affine = NDArray[np.float64]
Item = TypeVar("Item", bound=np.generic)


def crop(array: NDArray[Item], box: Box) -> NDArray[Item]:
    """A view of the part of `box` that lies in a picture or a mask."""
    return array[max(0, box[1]) : max(0, box[3]), max(0, box[0]) : max(0, box[2])]


def bounds_of(array: NDArray[Item]) -> Box:
    return 0, 0, array.shape[1], len(array)


def clip(box: Box, array: NDArray[Item]) -> Box:
    """The part of `box` that lies in a picture or a mask."""
    return intersection(box, bounds_of(array))
