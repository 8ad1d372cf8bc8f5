"""Our own small recogniser. It reads Latin print in a fraction of the full one's time, and says what it cannot read."""

import math

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import grow, height, intersection
from local_eyes.engines.imaging.network import Network, padded
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.ink import crop, distance_from, paper_colour
from local_eyes.engines.ocr.memo import Memo
from local_eyes.engines.ocr.model import WEIGHTS
from local_eyes.engines.ocr.patches import Patch
from local_eyes.engines.ocr.recognise import Reading, reading_of
from local_eyes.engines.ocr.strips import Strip, is_crisp

QUICK = Network(WEIGHTS / "quick.onnx", many_small=True)
# Stand for an icon, and for anything that is left to the full recogniser. The first character means "none".
AN_ICON, ANYTHING_ELSE = "\u25a0", "\ufffd"
ALPHABET = (
    f"\0{AN_ICON}{ANYTHING_ELSE}"
    + "".join(map(chr, range(0x20, 0x7F)))
    + "¡£¥§©«®°±µ·»¿×÷‘’“”„–—•€™"
    + "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"
    + "ĂăĄąĆćČčĎďĘęĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž"
    + "ÞþðĀāĐđĒēĖėĢģĪīĮįĶķĻļĽľŅņȘșȚțŪūŲų"
    + "ạảấầẩẫậắằẳẵặẹẻẽếềểễệỉĩịọỏốồổỗộơớờởỡợụủũưứừửữựỳỷỹ"
    + "≤≥≠≈→←‹›½¼¾²³₹₩₽₺"
)
KINDS = ("text", "icon", "upturned", "other")
# Pixels of a strip: its height, the height of the ink in it, the blank at each end, and the width of a step.
HEIGHT, INK_HEIGHT, SIDE, STEP = 24, 20, 4, 4
# Widening gives a narrow letter the two steps that it needs.
WIDENING = 1.2
# Grey levels. Anything fainter is not stretched to full strength, or noise would pass for ink.
LEAST_CONTRAST = 16


def quick_strip_of(patch: Patch) -> Strip:
    """How far each pixel is from the paper, so that neither colour nor contrast matters."""
    scale = INK_HEIGHT / height(patch.box)
    # The soft edges of the letters lie just outside their box.
    shown = intersection(grow(patch.box, int(scale < 2.5)), (0, 0, patch.pixels.shape[1], len(patch.pixels)))
    part = crop(patch.pixels, shown)
    ink = distance_from(part, paper_colour(part) if patch.paper is None else patch.paper)
    tall = min(HEIGHT, max(1, round(len(ink) * scale)))
    wide = max(1, round(ink.shape[1] * scale * WIDENING))
    small = cv2.resize(ink, (wide, tall), interpolation=cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR)
    strip = np.zeros((HEIGHT, math.ceil((wide + 2 * SIDE) / STEP) * STEP), np.uint8)
    above = (HEIGHT - tall) // 2
    strip[above : above + tall, SIDE : SIDE + wide] = cv2.convertScaleAbs(
        small, alpha=255 / max(LEAST_CONTRAST, int(small.max()))
    )
    column = ink.shape[1] / wide
    return Strip(strip, shown[0] - SIDE * column, shown[0] + (strip.shape[1] - SIDE) * column, is_crisp(patch))


def _read(strip: Pixels) -> Reading:
    steps = strip.shape[1] // STEP
    characters, kinds = QUICK.run(padded(strip, 8 * STEP)[None])
    return reading_of(ALPHABET, characters[0, :steps], kinds[0, :steps])


QUICK_READINGS = Memo(_read, capacity=2048)
