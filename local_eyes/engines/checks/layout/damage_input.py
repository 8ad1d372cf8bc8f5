"""The damage network's input: lines of text scaled to one height and laid end to end."""

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, grow, height

INPUT_HEIGHT = 28
# The network gives one prediction for this many columns.
CELL_WIDTH = 4
# Surroundings shown to the network, in line heights.
MARGIN = 0.17
# Blank columns after each line, so that one line is not taken for a part of the next.
GAP_COLUMNS = 8
# The cell, counted from the end of a line's strip, that says whether its last letter is cut.
CUT_CELL = -4
# Bounds the work for a rule or a bar that was mistaken for text.
_MAX_COLUMNS = 4000


def framed(box: Box) -> Box:
    """The part of the picture that a line's strip shows."""
    return grow(box, max(1, round(height(box) * MARGIN)))


def strip(grey: NDArray[np.uint8], box: Box) -> NDArray[np.int8]:
    """One line's part of the input, with background at 0 and ink near 127 whatever their colours."""
    x0, y0, x1, y1 = framed(box)
    crop = grey[max(0, y0) : y1, max(0, x0) : x1]
    if crop.shape != (y1 - y0, x1 - x0):
        missing = max(0, -y0), max(0, y1 - grey.shape[0]), max(0, -x0), max(0, x1 - grey.shape[1])
        crop = np.asarray(cv2.copyMakeBorder(crop, *missing, cv2.BORDER_REPLICATE), np.uint8)
    zoom = INPUT_HEIGHT / (y1 - y0)
    columns = min(_MAX_COLUMNS, CELL_WIDTH * max(2, round((x1 - x0) * zoom / CELL_WIDTH)))
    small = cv2.resize(crop, (columns, INPUT_HEIGHT), interpolation=cv2.INTER_AREA if zoom < 0.7 else cv2.INTER_LINEAR)
    background = int(np.bincount(small.ravel() // 4).argmax()) * 4 + 2
    darkest, lightest = cv2.minMaxLoc(small[4:-4])[:2]
    reach = max(darkest - background, lightest - background, key=abs)
    gain = 127 / reach if abs(reach) > 8 else 0
    piece = np.zeros((INPUT_HEIGHT, columns + GAP_COLUMNS), np.int8)
    piece[:, :columns] = cv2.addWeighted(small, gain, small, 0, -background * gain, dtype=cv2.CV_8S)
    return piece
