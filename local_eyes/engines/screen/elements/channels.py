"""The detector network's input and output channels. The training script shares these."""

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.page.model import ElementType

# Network pixels per CSS pixel. A 13 px checkbox and a hairline border are still plain, at about half the work.
WORKING_SCALE = 0.75
# The network predicts once per square cell of this many of its pixels.
CELL_PX = 4
# Its deepest layer halves the picture five times, so each side must be a multiple of this.
SIDE_MULTIPLE_PX = 32
# Distances from a cell to its control's edges are learnt up to here; the cells nearest an edge place it.
REACH_PX = 24
# Outputs are bytes: a probability in 255ths, a distance in these steps.
STEPS_PER_PX = 8
# A step of this many grey levels gives half the full edge signal, so that #eee on white counts nearly as black would.
FAINT_EDGE_LEVELS = 10

KINDS: tuple[ElementType, ...] = ("button", "input", "select", "checkbox", "radio", "switch")
CONTROL_KINDS = ("none", *KINDS)
ROLES = ("none", "text", "heading", "link", "tab", "placeholder", "value", "masked", "icon", "image")
FLAGS = ("checked", "disabled", "focused", "selected")
SIDES = ("left", "top", "right", "bottom")
# The network's outputs, each a group of planes.
OUTPUTS = (CONTROL_KINDS, ROLES, FLAGS, SIDES)

_STEPS = np.arange(256) - 128
_EDGE_SIGNAL = (128 + 127 * _STEPS / (np.abs(_STEPS) + FAINT_EDGE_LEVELS)).round().astype(np.uint8)


def network_input(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """For each cell, the colours of its pixels and how each differs from the pixel above and to its left."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    before = cv2.copyMakeBorder(grey, 1, 0, 1, 0, cv2.BORDER_REPLICATE)[:-1, :-1]
    planes = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA), np.uint8)
    cv2.insertChannel(cv2.LUT(cv2.addWeighted(grey, 1, before, -1, 128), _EDGE_SIGNAL), planes, 3)
    # Each row of a cell moves as one item, which is quicker than byte by byte.
    runs = planes.reshape(len(pixels) // CELL_PX, CELL_PX, -1).view(f"V{4 * CELL_PX}")
    return np.ascontiguousarray(runs.swapaxes(1, 2)).view(np.uint8)
