"""Turning one row of a monospace grid into the glyph network's input. Training uses the same code."""

import cv2
import numpy as np

from local_eyes.engines.imaging.ink import background_colour, distance_from, grey
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import UNREAD

CELL_WIDTH, CELL_HEIGHT = 12, 24
# A row's extent around its baseline, in cell widths: room for brackets and underscores in any font.
ABOVE, BELOW = 1.65, 0.65
# The rows of a cell that stay clear of the lines above and below.
BODY = slice(4, 21)
# Grey levels. Fainter marks are not stretched to full contrast, as they are probably noise.
FAINTEST_INK = 10
# With less than this share of it within so many levels of the row's background, a cell has a background of its own.
HIDDEN_SHARE, SHOWING_LEVELS = 0.03, 7

GLYPHS = UNREAD + "".join(map(chr, range(32, 127))) + "─│┌┐└┘├┤┬┴┼╭╮╯╰━█✓✗●•·→←❯…×‘’“”"


def cut_row(pixels: Pixels, left: float, pitch: float, count: int, baseline: float) -> Pixels:
    """`count` cells from `left`, each resampled to the standard size."""
    top, tall = baseline - ABOVE * pitch, (ABOVE + BELOW) * pitch
    # Plain interpolation skips pixels when it shrinks, so large text is sampled finely and then averaged.
    fine = max(1, round(pitch / CELL_WIDTH))
    step_x, step_y = pitch / (CELL_WIDTH * fine), tall / (CELL_HEIGHT * fine)
    to_source = np.array([[step_x, 0, left + step_x / 2 - 0.5], [0, step_y, top + step_y / 2 - 0.5]])
    size = (count * CELL_WIDTH * fine, CELL_HEIGHT * fine)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    row = cv2.warpAffine(pixels, to_source, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    if fine > 1:
        row = cv2.resize(row, (count * CELL_WIDTH, CELL_HEIGHT), interpolation=cv2.INTER_AREA)
    return np.asarray(row, np.uint8)


def ink_of(row: Pixels) -> Pixels:
    """Each pixel's distance from its cell's background: the row's, unless a selection or a coloured label hides it."""
    ink = distance_from(row, background_colour(row[::2, ::3]))
    count = row.shape[1] // CELL_WIDTH
    showing = (ink[BODY] < SHOWING_LEVELS).sum(0, np.uint16).reshape(count, CELL_WIDTH)[:, 2:-2].sum(1)
    hidden = showing < HIDDEN_SHARE * (BODY.stop - BODY.start) * (CELL_WIDTH - 4)
    if hidden.any():
        own = row.reshape(CELL_HEIGHT, count, CELL_WIDTH, 3)[:, hidden].astype(np.int16)
        body = own[BODY]
        rim = np.concatenate([body[:, :, 0], body[:, :, -1], *(body[y].swapaxes(0, 1) for y in (0, 1, -2, -1))])
        difference = np.abs(own - np.median(rim, axis=0).astype(np.int16)[:, None]).astype(np.uint8)
        distance = grey(difference.reshape(CELL_HEIGHT, -1, 3))
        ink.reshape(CELL_HEIGHT, count, CELL_WIDTH)[:, hidden] = distance.reshape(CELL_HEIGHT, -1, CELL_WIDTH)
    return ink


def cell_contrast(ink: Pixels) -> Pixels:
    """The strongest ink of each cell, leaving out the edges, where neighbours spill in."""
    return np.asarray(ink[BODY].max(0).reshape(-1, CELL_WIDTH)[:, 3:-3].max(1))


def glyph_input(ink: Pixels) -> Pixels:
    """Two views: each cell at full contrast, so that dim tokens show, and the row as it is, so that noise does not."""
    contrast = np.maximum(cell_contrast(ink), FAINTEST_INK).astype(np.float32)
    views = np.stack([ink * np.repeat(255 / contrast, CELL_WIDTH), np.sqrt(ink * np.float32(255))])
    return np.asarray(np.minimum(views, 255), np.uint8)
