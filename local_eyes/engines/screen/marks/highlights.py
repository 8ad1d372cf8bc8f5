"""Tells a highlighter's band from a yellow button, badge or banner."""

import colorsys

import cv2
import numpy as np

from local_eyes.engines.imaging.colours import Colour, as_colour, chroma, levels_apart
from local_eyes.engines.imaging.geometry import Box, grow, height, width
from local_eyes.engines.imaging.ink import background_colour
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.screen.elements.field_glyphs import MIN_DOTS
from local_eyes.engines.screen.marks.strokes import PEN_CHROMA, Stroke, colour_mask

# A band fills this share of its hull, but for the letters in it.
BAND_FILL = 0.55
SMALLEST_BAND_PX, SMALLEST_LETTER_PX = 9, 5
# Of a band and of the page around it, letters and neighbours leave this share within these levels of its colour.
FLAT_SHARE, FLAT_LEVELS = 0.42, 16
# Degrees of hue: yellow to green, cyan, and pink. Amber is left to warnings.
FLUORESCENT_HUES = ((52, 135), (172, 192), (290, 335))
# A highlighter on a light page leaves its strongest channel, and brightness as a whole, at least this share.
STRONGEST_CHANNEL, BRIGHTNESS = 0.88, 0.55
# Levels from a light page. A field that the browser filled in is paler.
PALEST_BAND = 72
# Selected rows and banners are paler than the first, and badges than the second.
SATURATED_CHROMA, NEON_CHROMA = 120, 225
# On a dark page the tint lies over light letters too, and gives them this much colour.
TINTED_CHROMA = 30
# Levels of brightness between a band and the letters in it.
LETTER_LEVELS = 45
# A band is at most this many times as high as what is written in it, and as a rule at most the second.
TALLEST_BAND, SNUG_BAND = 3.2, 2
# A badge leaves at least this share of its letters' height at each end.
MIN_PADDING = 0.3
# A badge is at most this many times as long as high, and at least this many times as high as its letters.
LONGEST_BADGE, LOWEST_BADGE = 9, 1.4


def page_around(pixels: Pixels, box: Box) -> Colour:
    """Judged close by, since a band may lie in a field with little room."""
    around = crop(pixels, grow(box, 2))
    return as_colour(background_colour(around[[0, 1, -2, -1]]))


def band_of(stroke: Stroke) -> Pixels:
    """The stroke's mask, with the letters in it."""
    side = 1 + 2 * min(12, len(stroke.mask) // 5)
    band = cv2.morphologyEx(stroke.mask, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    return np.asarray(cv2.fillPoly(band, [stroke.outline], (1,)), np.uint8)


def is_highlight(stroke: Stroke) -> bool:
    high, wide = height(stroke.box), width(stroke.box)
    if high < SMALLEST_BAND_PX or wide < 1.3 * high or stroke.ink < BAND_FILL * cv2.contourArea(stroke.hull):
        return False
    hue = 360 * colorsys.rgb_to_hsv(*stroke.colour)[0]
    if not 25 <= hue <= 340 or 200 < hue < 280 or chroma(stroke.colour) < PEN_CHROMA:
        return False
    page = page_around(stroke.pixels, stroke.box)
    tint, under = (float(np.dot(colour, (0.3, 0.59, 0.11))) for colour in (stroke.colour, page))
    dark = under < 80
    if not dark and (max(stroke.colour) < STRONGEST_CHANNEL * max(page) or not BRIGHTNESS * under <= tint <= under + 4):
        return False
    if levels_apart(stroke.colour, page) < (PEN_CHROMA if dark else PALEST_BAND):
        return False
    fluorescent = any(low <= hue <= top for low, top in FLUORESCENT_HUES)
    saturated = fluorescent and not dark and chroma(stroke.colour) >= SATURATED_CHROMA
    if not _is_a_band(stroke) or not (saturated or _lies_on(stroke, page)):
        return False
    patch = crop(stroke.pixels, stroke.box)
    grey = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)
    written = ((grey > tint + LETTER_LEVELS) if dark else (grey < tint - LETTER_LEVELS)) & (band_of(stroke) > 0)
    x, _, letters_wide, letters_high = cv2.boundingRect(written.view(np.uint8))
    letters = cv2.connectedComponents(written.view(np.uint8))[0] - 1
    fits = letters_high >= SMALLEST_LETTER_PX and high <= TALLEST_BAND * letters_high
    neat, rounded = _edge_shape(stroke)
    # The dots of a password are lower than letters.
    if saturated and neat and not rounded and (fits or (letters >= MIN_DOTS and wide > 3 * high)):
        return True
    if not fits or letters < 2 or letters_wide < wide / 5:
        return False
    if dark and (chroma(as_colour(patch[written].max(0))) < TINTED_CHROMA or hue > 180):
        return False
    if not neat:
        return wide > 2.5 * high and letters_wide > wide / 2
    # Margins are in heights of the letters.
    left, right, tall = x / letters_high, (wide - x - letters_wide) / letters_high, high / letters_high
    padded = abs(left - right) <= 0.2 + 2 / letters_high and left >= MIN_PADDING
    # A round pen's straight stroke is longer or lower for its words than any badge.
    if rounded and tall <= SNUG_BAND and (wide > LONGEST_BADGE * high or (saturated and tall < LOWEST_BADGE)):
        return letters_wide > 0.8 * wide or not padded
    if rounded and (padded or tall > SNUG_BAND):
        return saturated and chroma(stroke.colour) >= NEON_CHROMA
    if dark:
        return not rounded and tall <= SNUG_BAND and (fluorescent or not padded)
    return (fluorescent and not _spans_a_column(stroke)) or (not rounded and left < MIN_PADDING)


def _lies_on(stroke: Stroke, page: Colour) -> bool:
    """Whether the page is plain above and below it."""
    return bool(
        colour_mask(crop(stroke.pixels, grow(stroke.box, 3))[[0, -1]], page, FLAT_LEVELS).mean() >= 255 * FLAT_SHARE
    )


def _is_a_band(stroke: Stroke) -> bool:
    """Whether it is one flat tint of a steady height."""
    band = band_of(stroke)
    inset = min(len(band) // 2, band.shape[1] // 3)
    heights = band[:, inset:-inset].sum(0)
    levels = FLAT_LEVELS if stroke.is_lossless else 2 * FLAT_LEVELS
    flat = colour_mask(crop(stroke.pixels, stroke.box), stroke.colour, levels)[band > 0].mean() >= 255 * FLAT_SHARE
    return bool(flat and np.quantile(heights, 0.1) >= 0.8 * np.median(heights) and stroke.is_flat)


def _edge_shape(stroke: Stroke) -> tuple[bool, bool]:
    """Whether its top and bottom are level, and whether its corners are round."""
    band = band_of(stroke)
    inset = min(height(stroke.box) // 2, width(stroke.box) // 3)
    middle = band[:, inset:-inset]
    # Letters and compression nick an edge here and there; a hand moves it for a good part of its length.
    edges = [edge.argmax(0) for edge in (middle, middle[::-1])]
    wanders = any(
        np.ptp(np.quantile(edge, (0.1, 0.9))) >= 1 and np.diff(edge).astype(bool).mean() < 0.12 for edge in edges
    )
    corners = sum(int(np.rot90(stroke.mask, turns)[:3, :3].sum()) for turns in range(4))
    # Compression rounds a corner too.
    return not wanders, 4 * 9 - corners >= (4 if stroke.is_lossless else 18)


def _spans_a_column(stroke: Stroke) -> bool:
    """Whether its two ends go on as edges above or below, as those of a selected row or a banner do."""
    x0, y0, x1, y1 = stroke.box

    def has_edge(x: int, y: int) -> bool:
        across = crop(stroke.pixels, (x - 2, y, x + 2, y + 1)).astype(np.int16)
        return x < 2 or x > stroke.pixels.shape[1] - 2 or (bool(across.size) and np.ptp(across, axis=1).max() > 8)

    return any(all(has_edge(x, y) for x in (x0, x1) for y in rows) for rows in ((y0 - 6, y0 - 14), (y1 + 6, y1 + 14)))
