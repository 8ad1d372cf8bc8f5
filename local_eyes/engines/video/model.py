"""The frames that the video engines take. Times are seconds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.pixels import Grey

Planes = NDArray[np.uint8]  # Y, and below it U and V side by side at half size


class Thumbnail(NamedTuple):
    """Any frame, small and in colour."""

    time: float
    planes: Planes


class GreyFrame(NamedTuple):
    """A sample: what is on screen at one of a series of even times, at full size."""

    time: float
    grey: Grey


# The latest samples, oldest first.
History = Sequence[GreyFrame]
