"""Telling ink from the background that it lies on."""

import cv2
import numpy as np

from local_eyes.engines.imaging.pixels import Pixels

_MEAN_OF_CHANNELS = np.full((1, 3), 1 / 3)


def grey(pixels: Pixels) -> Pixels:
    """The plain mean of the channels, since blue text counts as much as green."""
    return np.asarray(cv2.transform(pixels, _MEAN_OF_CHANNELS), np.uint8)


def paper_colour(pixels: Pixels) -> Pixels:
    """The most common colour. A median would drift towards the ink where text is bold or small."""
    levels = grey(pixels).ravel() >> 2
    typical = np.flatnonzero(levels == np.bincount(levels).argmax())
    sample = np.sort(pixels[np.divmod(typical[:: 1 + len(typical) // 32], pixels.shape[1])], axis=0)
    return np.asarray(sample[len(sample) // 2], np.uint8)


def distance_from(pixels: Pixels, paper: Pixels) -> Pixels:
    """How far each pixel is from one colour, in grey levels."""
    return grey(np.asarray(cv2.absdiff(pixels, np.array([*paper, 0], np.float64)), np.uint8))


def stretches(marked: list[bool]) -> list[tuple[int, int]]:
    """The start and end of each run of True."""
    edges = np.flatnonzero(np.diff([False, *marked, False])).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
