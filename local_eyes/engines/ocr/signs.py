"""Lone signs, which the detector overlooks: a digit or a sign in a table's cell, a tick, a cross, a ballot box."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, grow, height, same_place, width
from local_eyes.engines.imaging.ink import background_colour, distance_from
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr.alphabets import TICKS
from local_eyes.engines.ocr.assembly import assemble
from local_eyes.engines.ocr.blobs import INK_SHARE, find_blobs
from local_eyes.engines.ocr.ctc import Glyph
from local_eyes.engines.ocr.model import Reading
from local_eyes.engines.ocr.monospace.gutter import FURTHEST
from local_eyes.engines.ocr.patches import Patch, patch_in
from local_eyes.engines.ocr.recognisers import LineRecogniser
from local_eyes.engines.page.lines import Line

BALLOT_BOXES = "☐☑"
# What a sign that the detector passed over may be read as, and how surely.
SIGNS, SURE_SIGN = "0123456789+±=?×" + TICKS, 0.8
# In heights of the text on its row: a sign's largest side, the least height of one that is no dash, the least width of
# a dash, and the blank around it.
LARGEST, SHORTEST, NARROWEST_DASH, CLEARANCE = 1.9, 0.35, 0.2, 0.25
# Likewise: a dash wider than these is an en dash and an em dash.
EN_DASH, EM_DASH = 0.6, 0.95
# Likewise: the cell above or below is no further than the first, and a tick's label no further than the second.
ROW_REACH, LABEL_REACH = 6, 1.5
# A dash is at least this many times as wide as it is thick.
DASH_SHAPE = 2
# The confidence of a dash, which is measured and not recognised.
MEASURED = 0.9


def _boxes(items: list[Box]) -> NDArray[np.int32]:
    return np.array(items, np.int32).reshape(-1, 4)


def _row_height(box: Box, texts: NDArray[np.int32]) -> int:
    """The height of the nearest text on a sign's row, or 0 if there is none."""
    middle = (box[1] + box[3]) / 2
    row = texts[(texts[:, 1] <= middle) & (middle <= texts[:, 3])]
    if not len(row):
        return 0
    return height(row[np.maximum(row[:, 0] - box[2], box[0] - row[:, 2]).argmin()].tolist())


def _lone_shapes(pixels: Pixels, edge_boxes: NDArray[np.int32], readings: list[Reading]) -> list[tuple[Patch, int]]:
    """Small shapes that stand clear on a row of text and that no line has, each with the height of that text."""
    texts = _boxes([reading.line.box for reading in readings if reading.line.text])
    taken, tallest = np.zeros(pixels.shape[:2], bool), np.zeros(len(pixels), int)
    for box in texts.tolist():
        crop(taken, grow(box, 1))[:] = True
        tallest[box[1] : box[3]] = np.maximum(tallest[box[1] : box[3]], height(box))
    for block in {reading.line.block for reading in readings if reading.line.block}:
        # With its line numbers, if it has any.
        crop(taken, (block.box[0] - round(FURTHEST * block.pitch), *block.box[1:]))[:] = True
    x, y = ((edge_boxes[:, :2] + edge_boxes[:, 2:]) // 2).T
    sides = (edge_boxes[:, 2:] - edge_boxes[:, :2]).max(1)
    free = ~taken[y, x] & (sides <= LARGEST * tallest[y]) & (sides > NARROWEST_DASH * tallest[y])
    signs = []
    for box in edge_boxes[free][np.argsort(-sides[free], kind="stable")].tolist():
        tall = _row_height(box, texts)
        if not tall or crop(taken, box).any() or max(width(box), height(box)) > LARGEST * tall:
            continue
        crop(taken, box)[:] = True  # The tick in a box is part of it.
        outer = grow(box, max(2, round(CLEARANCE * tall)))
        around = crop(pixels, outer)
        ink = distance_from(around, background_colour(np.concatenate([around[:, :1], around[:, -1:]])))
        if max(ink[0].max(), ink[-1].max(), ink[:, 0].max(), ink[:, -1].max()) < INK_SHARE * ink.max():
            signs.append((patch_in(pixels, outer), tall))
    return signs


def _as_dash(sign: Patch, tall: int) -> Reading | None:
    """A dash has no height for a recogniser to scale it by, so it is measured. Its box is as tall as its row."""
    left, top, right, bottom = sign.box
    if height(sign.box) >= SHORTEST * tall or width(sign.box) < max(
        NARROWEST_DASH * tall, DASH_SHAPE * height(sign.box)
    ):
        return None
    if len(find_blobs(sign.pixels, sign.box, sign.box, background_colour(crop(sign.pixels, grow(sign.box, 2))))) > 1:
        return None  # The dots of a menu's icon.
    dash = "-–—"[(width(sign.box) > EN_DASH * tall) + (width(sign.box) > EM_DASH * tall)]
    above = max(0, (top + bottom - tall) // 2)
    return Reading(Line(dash, (left, above, right, above + tall), MEASURED, ((left + right) / 2,), (MEASURED,)), " ")


def _is_sign(sign: Patch, tall: int, glyphs: list[Glyph]) -> bool:
    letters = [glyph for glyph in glyphs if glyph.character.strip()]
    if len(letters) != 1 or height(sign.box) < SHORTEST * tall or letters[0].character not in SIGNS:
        return False
    return letters[0].confidence > SURE_SIGN or {letters[0].character, letters[0].runner_up} <= set("✗×xX")


def _with_those_in_place(readings: list[Reading], signs: list[Reading]) -> list[Reading]:
    """The lines and the signs, without those that are icons after all.

    A tick before words, and a ballot box, stand anywhere. Any other mark must be a cell: on a row of text, under a
    heading, and with a neighbour in its column.
    """
    readings = [p for p in readings if p.line.text or not any(same_place(p.line.box, sign.line.box) for sign in signs)]
    ticks = [reading for reading in readings if reading.line.text in tuple(TICKS + "×") and not reading.line.block]
    readings, signs = [reading for reading in readings if reading not in ticks], signs + ticks
    texts, others = (_boxes([reading.line.box for reading in some]) for some in (readings, readings + signs))

    def is_cell(box: Box, tall: int) -> bool:
        def column(boxes: NDArray[np.int32]) -> NDArray[np.int32]:
            return np.asarray(boxes[(boxes[:, 0] < box[2] + tall) & (boxes[:, 2] > box[0] - tall)])

        gaps = np.maximum(column(others)[:, 1] - box[3], box[1] - column(others)[:, 3])
        return bool((column(texts)[:, 3] <= box[1]).any() and ((gaps >= 0) & (gaps < ROW_REACH * tall)).any())

    kept = []
    for sign in signs:
        text, box = sign.line.text, sign.line.box
        if not (tall := _row_height(box, texts)):
            continue
        if is_cell(box, tall) or text in BALLOT_BOXES or (text in TICKS and _label_of(sign.line, readings)):
            kept.append(sign.respelled([(0, "✗")]) if text == "×" else sign)
    return readings + kept


def with_signs(
    pixels: Pixels, edge_boxes: NDArray[np.int32], readings: list[Reading], recogniser: LineRecogniser
) -> list[Reading]:
    shapes = _lone_shapes(pixels, edge_boxes, readings)
    dashes = {shape: _as_dash(shape, tall) for shape, tall in shapes}
    others = [shape for shape, dash in dashes.items() if not dash]
    glyphs, signs = dict(zip(others, recogniser.read(others), strict=True)), []
    for shape, tall in shapes:
        if dash := dashes[shape]:
            signs.append(dash)
        elif _is_sign(shape, tall, glyphs[shape]):
            signs += assemble(shape, glyphs[shape])
    return _with_those_in_place(readings, signs)


def _label_of(tick: Line, readings: list[Reading]) -> Reading | None:
    """The words that start right after a tick."""
    middle = (tick.box[1] + tick.box[3]) / 2
    for reading in readings:
        left, top, _, bottom = reading.line.box
        if top <= middle <= bottom and tick.box[0] < left < tick.box[2] + LABEL_REACH * (bottom - top):
            return reading if reading.line.text.strip(TICKS) else None
    return None


def with_ticks_joined(readings: list[Reading]) -> list[Line]:
    """For a page's text: each tick or ballot box on one line with its label."""
    lines = {id(reading): reading.line for reading in readings}
    for tick in (reading for reading in readings if reading.line.text in tuple(TICKS)):
        if label := _label_of(tick.line, readings):
            label_line = lines[id(label)]
            lines[id(label)] = replace(Line.joined([lines.pop(id(tick)), label_line]), block=label_line.block)
    return list(lines.values())


def without_controls(readings: list[Reading]) -> list[Reading]:
    """For a screen, where a ballot box is a control and a tick before words is their icon."""
    return [
        reading
        for reading in readings
        if reading.line.text not in tuple(TICKS)
        or not (reading.line.text in BALLOT_BOXES or _label_of(reading.line, readings))
    ]
