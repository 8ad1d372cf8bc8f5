"""The colour that text or an icon was drawn in, with its smoothing undone."""

from dataclasses import dataclass

import cv2
import numpy as np

from local_eyes.engines.imaging.colours import INK_CHROMA, Colour, as_colour, chroma
from local_eyes.engines.imaging.geometry import Box, grow, height
from local_eyes.engines.imaging.ink import background_colour
from local_eyes.engines.imaging.pixels import Floats, Pixels, crop

# Levels from the background. Anything fainter is noise.
FAINTEST_INK = 4
# A line is judged in stretches this many times as long as it is high: a word or two, in one colour.
STRETCH_HEIGHTS = 2.5
# Stretches whose colours differ by less than this share of their contrast have the same ink.
SAME_INK_SHARE = 0.2
# Compression and resampling ripple the background beside a stroke: this share of it then strays by a few levels.
RIPPLED_SHARE, RIPPLE_LEVELS = 0.2, (1, 8)
# Ripples also overshoot, so the strongest pixels are passed over for this quantile of the strong ones.
# Text lower than this many pixels has strokes so thin that only its strongest pixels are covered.
RIPPLED_PEAK_QUANTILE, THIN_PEAK_QUANTILE, LOW_TEXT_PX = 0.75, 0.9, 16
# Compression bleeds a coloured fill into the white words on it by up to this many levels.
BLEED_LEVELS = 40
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(frozen=True)
class Ink:
    colour: Colour
    background: Colour

    def coverage(self, pixels: Pixels, box: Box) -> Floats:
        """How much of each pixel the ink covers, from 0 to 1."""
        # Compression keeps brightness sharper than hue, and subpixel smoothing evens out in it.
        weights = (offset := np.subtract(self.colour, self.background, dtype=np.float32)) * _LUMA
        along = (crop(pixels, box) - np.array(self.background, np.float32)) @ weights
        return np.asarray(np.clip(along / max(1, float(offset @ weights)), 0, 1), np.float32)


def ink_colour(pixels: Pixels, box: Box) -> Ink | None:
    """The main colour of what is drawn in a tight box. None where nothing is."""
    around = crop(pixels, grow(box, max(1, height(box) // 8)))
    if not (patch := crop(pixels, box)).size:
        return None
    background = _rim_background(around)
    offsets = patch.astype(np.float32) - background
    if _is_rippled(around, background):
        peak = _rippled_peak(offsets, around.astype(np.float32) - background)
        if chroma(as_colour(background)) >= INK_CHROMA and (background + peak).min() >= 255 - BLEED_LEVELS:
            return Ink((255, 255, 255), as_colour(background))
    else:
        peak = _peak(offsets)
    return Ink(as_colour(background + peak), as_colour(background)) if np.abs(peak).max() >= FAINTEST_INK else None


def _rim_background(around: Pixels) -> Pixels:
    """Judged at the rim, since a bold word or a filled icon may have more ink than background."""
    return background_colour(np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]])[None])


def _is_rippled(around: Pixels, background: Pixels) -> bool:
    strays = np.abs(around.astype(np.int16) - background).max(2)
    clear = strays[cv2.dilate(strays.astype(np.uint8), np.ones((3, 3), np.uint8)) <= 3 * RIPPLE_LEVELS[1]]
    return bool(clear.size) and float(((clear > RIPPLE_LEVELS[0]) & (clear <= RIPPLE_LEVELS[1])).mean()) > RIPPLED_SHARE


def _peak(offsets: Floats) -> Floats:
    """Every pixel lies between background and ink. Subpixel smoothing covers each channel by its own share."""
    starts = np.arange(0, offsets.shape[1], max(4, round(STRETCH_HEIGHTS * len(offsets))))
    highest, lowest = np.maximum.reduceat(offsets.max(0), starts), np.minimum.reduceat(offsets.min(0), starts)
    peaks = np.where(highest > -lowest, highest, lowest)
    contrasts = np.abs(peaks).max(1)
    alike = np.abs(peaks[:, None] - peaks).max(2) <= SAME_INK_SHARE * contrasts[:, None]
    main = peaks[alike[(alike @ np.sqrt(contrasts) + contrasts / 1000).argmax()]]
    return np.asarray(main[np.abs(main).argmax(0), range(3)], np.float32)


def _rippled_peak(offsets: Floats, around: Floats) -> Floats:
    """Compression smears a stroke's hue but keeps its sum. So the sum gives the hue, and brightness the strength."""
    total = around.sum((0, 1))
    hue = total / max(1, float(np.abs(total).max()))
    weights = _LUMA if abs(hue @ _LUMA) > 0.25 else hue
    along = offsets @ weights / float(hue @ weights or 1)
    quantile = THIN_PEAK_QUANTILE if len(offsets) < LOW_TEXT_PX else RIPPLED_PEAK_QUANTILE
    strong = along[along >= 0.6 * along.max()]
    return np.asarray(hue * (np.quantile(strong, quantile) if strong.size else 0), np.float32)
