"""OCR on the parts of a frame that changed."""

import cv2
import numpy as np

from local_eyes.engines import ocr
from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, join_overlapping, shift, union
from local_eyes.engines.imaging.pixels import Grey, Pixels, crop
from local_eyes.engines.page.lines import Line
from local_eyes.engines.video.edge_points import background_level
from local_eyes.engines.video.text.strings import CARETS

# Pixels of surroundings that the detector needs to find a line's ends.
MARGIN = 12
# Beyond this many separate regions, one read of all of them together is quicker.
MAX_REGIONS = 5
# Texture read as text scores lower than this; so does a lone character unless it is this tall and this sure.
MIN_CONFIDENCE = 0.8
LONE_CHARACTER_HEIGHT, LONE_CHARACTER_CONFIDENCE = 40, 0.98


def crops_for(regions: list[Box], known: list[Box], frame: Box) -> list[Box]:
    """Boxes to read that hold the regions, and all of every known line that a region lies in or continues."""
    crops: list[Box] = []
    for region in regions:
        near = (region[0] - MARGIN, region[1], region[2] + MARGIN, region[3])
        crops.append(grow(union([region, *(box for box in known if area(intersection(box, near)))]), MARGIN))
    crops = join_overlapping(crops)
    return [intersection(window, frame) for window in ([union(crops)] if len(crops) > MAX_REGIONS else crops)]


def read_crop(grey: Grey, window: Box, regions: list[Box], known: list[Box]) -> list[Line]:
    """The plausible lines in `window` that touch one of `regions`. `known` lines in other rows are not read again."""
    skipped = [box for box in known if not any(box[1] < region[3] and region[1] < box[3] for region in regions)]
    frame = (0, 0, grey.shape[1], grey.shape[0])
    lines = _lines(grey, window, regions, skipped)
    # Large type and faint line endings reach further than their edge points did.
    needed = intersection(union([window, *(_extended_where_cut(line.box, window) for line in lines)]), frame)
    if needed != window:
        lines = _lines(grey, needed, regions, skipped)
    return [_without_caret(line) for line in lines if _is_plausible(line)]


def read_line_at(grey: Grey, box: Box) -> Line:
    """One line whose place is known, which spares the detector."""
    window = intersection(grow(box, height(box)), (0, 0, grey.shape[1], grey.shape[0]))
    left, top = window[:2]
    return ocr.read_box(_as_rgb(grey, window), shift(box, -left, -top)).moved(left, top)


def _as_rgb(grey: Grey, window: Box) -> Pixels:
    return np.asarray(cv2.cvtColor(crop(grey, window), cv2.COLOR_GRAY2RGB), np.uint8)


def _lines(grey: Grey, window: Box, regions: list[Box], skipped: list[Box]) -> list[Line]:
    pixels = _as_rgb(grey, window)
    for box in skipped:
        if area(intersection(box, window)):
            crop(pixels, shift(box, -window[0], -window[1]))[:] = background_level(crop(grey, box))
    lines = [line.moved(*window[:2]) for line in ocr.read_lines(pixels)]
    return [line for line in lines if any(_overlaps(line.box, region) for region in regions)]


def _overlaps(line: Box, region: Box) -> bool:
    shared = intersection(line, region)
    return area(shared) > 0 and 3 * height(shared) >= min(height(line), height(region))


def _extended_where_cut(line: Box, window: Box) -> Box:
    """`line`, extended on each side where the window cuts it off."""
    room = (-8 * height(line), -height(line), 8 * height(line), height(line))
    left, top, right, bottom = (
        side + step if abs(side - edge) <= 2 else side for side, edge, step in zip(line, window, room, strict=True)
    )
    return left, top, right, bottom


def _without_caret(line: Line) -> Line:
    """A bar that touches the last letter is the caret; one after a space is the text's own."""
    has_caret = line.text[-1] in CARETS and line.text[-2:-1].isalnum()
    return line.part(0, len(line.text) - 1) if has_caret else line


def _is_plausible(line: Line) -> bool:
    characters = sum(character.isalnum() for character in line.text)
    if characters == 1:
        return height(line.box) >= LONE_CHARACTER_HEIGHT and line.confidence >= LONE_CHARACTER_CONFIDENCE
    return characters > 1 and line.confidence >= MIN_CONFIDENCE
