"""Telling ink from the background that it lies on."""

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.pixels import Pixels

# A copy of the whole picture would be fresh memory, which costs more than the sums.
_BAND_ROWS = 128


def grey(pixels: Pixels) -> Pixels:
    """The plain mean of the channels, since blue text counts as much as green."""
    means = np.empty(pixels.shape[:2], np.uint8)
    for top in range(0, len(pixels), _BAND_ROWS):
        band = pixels[top : top + _BAND_ROWS]
        # A box filter along the bytes of each row takes half the time of `cv2.transform`.
        filtered = cv2.blur(band.reshape(len(band), -1), (3, 1))
        cv2.extractChannel(filtered.reshape(band.shape), 1, means[top : top + _BAND_ROWS])
    return means


def histogram(greyscale: Pixels) -> NDArray[np.float32]:
    """How many pixels have each of the 256 levels."""
    return np.asarray(cv2.calcHist([greyscale.reshape(1, -1)], [0], None, [256], [0, 256]), np.float32).ravel()


def background_colour(pixels: Pixels) -> Pixels:
    """The most common colour. A median would drift towards the ink where text is bold or small."""
    levels = np.asarray(grey(pixels) >> 2, np.uint8)
    typical = np.flatnonzero(levels == int(histogram(levels).argmax()))
    sample = np.sort(pixels[np.divmod(typical[:: 1 + len(typical) // 32], pixels.shape[1])], axis=0)
    return np.asarray(sample[len(sample) // 2], np.uint8)


def distance_from(pixels: Pixels, background: Pixels) -> Pixels:
    """How far each pixel is from one colour, in grey levels."""
    return grey(np.asarray(cv2.absdiff(pixels, np.array([*background.tolist(), 0.0])), np.uint8))
