"""Close looks at full size, for marks that are too small for the detector to be sure of."""

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, grow, height, width
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.ink import crop, distance_from, paper_colour
from local_eyes.engines.page.model import Element

TOGGLE_CSS_PX = (11, 22)
STRAIGHT_SHARE = 0.6
# Of the ink, the share that may differ from its mirror image.
ASYMMETRY = 0.3
# Grey levels that JPEG noise and gloss put into a plain fill.
PLAIN_FILL = 22
# Grey levels from the paper around it at which a toggle's middle is a dot or a fill.
DOT_CONTRAST = 60
# Of a toggle's side: the border, with its rounded corners.
RIM_SHARE = 0.28


def _asymmetry(ink: Pixels, axis: int) -> float:
    soft = cv2.blur(ink.astype(np.float32), (3, 3))
    return float(np.abs(soft - np.flip(soft, axis)).sum() / max(1, soft.sum()))


def is_drawn_toggle(pixels: Pixels, box: Box, checked: bool) -> bool:
    """Unlike most icons, a ring or a box is its own mirror image, and plain inside until it is checked."""
    if not checked:
        inside = crop(pixels, grow(box, -round(RIM_SHARE * min(width(box), height(box)))))
        return bool(inside.size) and int(distance_from(inside, paper_colour(inside)).max()) <= PLAIN_FILL
    around = crop(pixels, grow(box, 1))
    ink = distance_from(around, around[0, 0])
    # A tick is lopsided, so only the rim is compared.
    rim = max(2, len(ink) // 4)
    ink[rim:-rim, rim:-rim] = ink.max()
    return max(_asymmetry(ink, 0), _asymmetry(ink, 1)) < ASYMMETRY


def as_empty_toggle(pixels: Pixels, icon: Element, density: float) -> Element | None:
    """The icon as an unchecked checkbox or radio, if it is nothing but a small square outline or a ring."""
    side, (least, most) = width(icon.box), TOGGLE_CSS_PX
    if abs(side - height(icon.box)) > density or not least <= side / density <= most:
        return None
    patch = crop(pixels, icon.box)
    middle = patch[len(patch) // 2, side // 2]
    if distance_from(crop(pixels, grow(icon.box, 1))[:1, :1], middle)[0, 0] > DOT_CONTRAST:
        return None
    ink, rim = distance_from(patch, middle), max(2, round(2 * density))
    sides = [part[:rim, part.shape[1] // 2].max() for part in (ink, ink[::-1], ink.T, ink.T[::-1])]
    if min(sides) < max(PLAIN_FILL, max(sides) / 2) or not is_drawn_toggle(pixels, icon.box, checked=False):
        return None
    # A square's top is inked nearly from corner to corner; a ring only touches the top of its box.
    top = ink[: max(1, round(density))].max(0)
    straight = (top >= 0.7 * top.max()).mean() > STRAIGHT_SHARE
    return Element("checkbox" if straight else "radio", icon.box, state=("unchecked",))
