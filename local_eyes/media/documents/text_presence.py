"""Whether a figure inside a document is worth the OCR's time."""

import cv2
import numpy as np

from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.barcodes import find_codes

# A picture this large may be a photograph with one faint sign in it, which only the OCR would notice.
ALWAYS_READ_PIXELS = 500 * 500
# Grey levels by which a stroke stands out from its surroundings.
MIN_CONTRAST = 25
SURROUNDINGS_PX = 31
MIN_LETTER_PX = 6
# Width over height. Thinner marks are bars and hatching far more often than an "l".
MIN_LETTER_ASPECT = 0.25
# Fewer marks in a row are as likely to be the dashes or the mesh of a drawing.
MIN_LETTERS_IN_A_ROW = 4
# More marks than this are a page of text or a photograph; comparing every pair would cost more than reading.
MAX_MARKS = 1500


def may_hold_text(pixels: Pixels) -> bool:
    """Whether it holds a code, or letter-sized marks side by side on a baseline, dark on light or light on dark."""
    grey = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    if find_codes(grey, []):
        return True
    around = cv2.blur(grey, (SURROUNDINGS_PX, SURROUNDINGS_PX))
    return any(_has_row(cv2.subtract(a, b) > MIN_CONTRAST) for a, b in ((around, grey), (grey, around)))


def _has_row(ink: np.ndarray) -> bool:
    marks = cv2.connectedComponentsWithStats(ink.view(np.uint8))[2][1:]
    marks = marks[marks[:, cv2.CC_STAT_HEIGHT] >= MIN_LETTER_PX]
    marks = marks[marks[:, cv2.CC_STAT_WIDTH] >= MIN_LETTER_ASPECT * marks[:, cv2.CC_STAT_HEIGHT]]
    if len(marks) > MAX_MARKS:
        return True
    left, top, wide, tall = marks[marks[:, cv2.CC_STAT_LEFT].argsort(), :4].T
    gap = left[None] - (left + wide)[:, None]
    taller = np.maximum(tall[None], tall[:, None])
    level = [np.abs(edge[None] - edge[:, None]) <= 0.15 * taller for edge in (top, top + tall)]
    alike = np.minimum(tall[None], tall[:, None]) >= 0.55 * taller
    follows = np.triu((gap >= -0.15 * taller) & (gap <= taller) & (level[0] | level[1]) & alike, 1)
    in_row = np.ones(len(marks), bool)
    for _ in range(MIN_LETTERS_IN_A_ROW - 1):
        in_row = follows[in_row].any(axis=0)
    return bool(in_row.any())
