"""QR codes and barcodes."""

import cv2
import numpy as np
import zxingcpp

from local_eyes.engines.imaging.geometry import Box, grow, share_inside, union
from local_eyes.engines.imaging.pixels import Pixels, clip, crop
from local_eyes.engines.page.lines import Code

# Scanning a whole screen takes as long as reading much of its text, so only busy areas that are not text are scanned.
# A code is busy in squares of this many pixels; one with far larger modules shows in a thumbnail instead.
SQUARE = 8
EDGE_STEP = 30
THUMBNAIL_SIDE = 400
QUIET_ZONE = 4 * SQUARE
# ZXing stops at this many.
MAX_CODES_A_SCAN = 255


def _busy_areas(greyscale: Pixels, text: list[Box]) -> list[Box]:
    size = greyscale.shape[1] // SQUARE, greyscale.shape[0] // SQUARE
    if min(size) < 3:
        return []
    whole = greyscale[: size[1] * SQUARE, : size[0] * SQUARE]
    square = np.ones((SQUARE, SQUARE), np.uint8)
    lightest, darkest = (extreme(whole, square)[4::SQUARE, 4::SQUARE] for extreme in (cv2.dilate, cv2.erode))
    busy = (lightest - darkest > EDGE_STEP).astype(np.uint8)
    for left, top, right, bottom in text:
        crop(busy, (left // SQUARE, top // SQUARE, right // SQUARE + 1, bottom // SQUARE + 1))[:] = 0
    solid = cv2.morphologyEx(cv2.medianBlur(busy, 3), cv2.MORPH_OPEN, np.ones((3, 5), np.uint8))
    areas = cv2.connectedComponentsWithStats(cv2.dilate(solid, np.ones((7, 7), np.uint8)))[2][1:, :4] * SQUARE
    return [(x, y, x + wide, y + tall) for x, y, wide, tall in areas.tolist()]


def _decode(greyscale: Pixels, left: int, top: int, scale: float) -> list[Code]:
    codes = []
    remaining = np.ascontiguousarray(greyscale)
    while True:
        batch = zxingcpp.read_barcodes(remaining)
        outlines = [_corners(found) for found in batch]
        for found, corners in zip(batch, outlines, strict=True):
            points = [(left + round(x * scale), top + round(y * scale)) for x, y in corners]
            codes.append(Code(str(found.format), found.text, union((x, y, x + 1, y + 1) for x, y in points)))
        if len(batch) < MAX_CODES_A_SCAN:
            return codes
        # Painted over, these make room for the rest.
        painted, lightest = remaining.copy(), int(remaining.max())
        for corners in outlines:
            cv2.fillConvexPoly(painted, np.array(corners), (lightest,))
        if np.array_equal(painted, remaining):
            return codes
        remaining = painted


def _corners(found: zxingcpp.Barcode) -> list[tuple[int, int]]:
    at = found.position
    return [(corner.x, corner.y) for corner in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]


def find_codes(greyscale: Pixels, text: list[Box]) -> list[Code]:
    """Every code in a grey picture, from the top down. `text` are boxes that are known to hold none."""
    found: list[Code] = []
    scale = max(greyscale.shape) / THUMBNAIL_SIDE
    if scale > 1:
        for busy in _busy_areas(greyscale, text):
            box = clip(grow(busy, QUIET_ZONE), greyscale)
            found += _decode(crop(greyscale, box), box[0], box[1], 1)
    step = max(1, int(scale))
    found += _decode(greyscale[::step, ::step], 0, 0, step)
    codes: list[Code] = []
    for code in found:
        if not any(code.text == seen.text and share_inside(code.box, grow(seen.box, QUIET_ZONE)) for seen in codes):
            codes.append(code)
    return sorted(codes, key=lambda code: (code.box[1], code.box[0]))
