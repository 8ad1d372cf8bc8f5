"""The icon network's input and classes. The training script shares these."""

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, grow
from local_eyes.engines.imaging.ink import distance_from
from local_eyes.engines.imaging.pixels import Pixels, crop

# The network's classes. The first is every other picture, and letters.
NAMES = (
    *("", "search", "settings", "close", "menu", "more", "add", "edit", "delete", "user", "home", "notifications"),
    *("help", "info", "warning", "check", "download", "copy", "refresh", "filter", "calendar", "lock", "eye", "star"),
    *("heart", "mail", "play", "folder", "link", "cart", "left", "right", "up", "down"),
    *("upload", "share", "logout", "minus", "pause", "clock", "phone", "chat", "image", "camera", "file", "save"),
    *("print", "bookmark", "location", "globe", "send", "attachment", "external_link", "unlock", "eye_off", "grid"),
    *("list", "sun", "moon", "users", "sliders", "fullscreen", "microphone", "flag", "tag", "power", "code"),
)
SIDE_PX = 32
# The ink's longer side is scaled to this.
INK_PX = 28


def background_around(pixels: Pixels, box: Box) -> Pixels:
    around = crop(pixels, grow(box, 1))
    rim = np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]])
    return np.asarray(np.sort(rim, axis=0)[len(rim) // 2], np.uint8)


def network_input(pixels: Pixels, box: Box) -> Pixels:
    """The ink in its tight box, white on black at full strength, and centred in a square."""
    ink = distance_from(crop(pixels, box), background_around(pixels, box))
    scale = INK_PX / max(ink.shape)
    high, wide = (max(1, round(side * scale)) for side in ink.shape)
    ink = np.asarray(cv2.convertScaleAbs(ink, alpha=255 / max(1, int(ink.max()))), np.uint8)
    square = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    top, left = (SIDE_PX - high) // 2, (SIDE_PX - wide) // 2
    interpolation = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    square[top : top + high, left : left + wide] = cv2.resize(ink, (wide, high), interpolation=interpolation)
    return square
