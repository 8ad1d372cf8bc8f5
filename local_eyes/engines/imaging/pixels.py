"""A picture as an array: RGB or grey bytes, row by row."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Affine = NDArray[np.float64]
