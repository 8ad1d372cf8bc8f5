"""Lone marks, which the detector overlooks: a digit or a sign in a table's cell, a tick, a cross, a ballot box."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, grow, height, same_place, width
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr.alphabets import TICKS
from local_eyes.engines.ocr.blobs import INK_SHARE, find_blobs
from local_eyes.engines.ocr.ctc import Glyph
from local_eyes.engines.ocr.ink import distance_from, paper_colour
from local_eyes.engines.ocr.model import Piece
from local_eyes.engines.ocr.monospace.gutter import FURTHEST
from local_eyes.engines.ocr.patches import Patch, patch_in
from local_eyes.engines.page.lines import Line

BALLOT_BOXES = "☐☑"
# What a mark that the detector passed over may be read as, and how surely.
SIGNS, SURE_SIGN = "0123456789+±=?×" + TICKS, 0.8
# In heights of the text on its row: a mark's largest side, the least height of one that is no dash, the least width of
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
    """The height of the nearest text on a mark's row, or 0 if there is none."""
    middle = (box[1] + box[3]) / 2
    row = texts[(texts[:, 1] <= middle) & (middle <= texts[:, 3])]
    if not len(row):
        return 0
    return height(row[np.maximum(row[:, 0] - box[2], box[0] - row[:, 2]).argmin()].tolist())


def find_marks(pixels: Pixels, shapes: NDArray[np.int32], pieces: list[Piece]) -> list[tuple[Patch, int]]:
    """Small shapes that stand clear on a row of text and that no line has, each with the height of that text."""
    texts = _boxes([piece.line.box for piece in pieces if piece.line.text])
    taken, tallest = np.zeros(pixels.shape[:2], bool), np.zeros(len(pixels), int)
    for box in texts.tolist():
        crop(taken, grow(box, 1))[:] = True
        tallest[box[1] : box[3]] = np.maximum(tallest[box[1] : box[3]], height(box))
    for block in {piece.line.block for piece in pieces if piece.line.block}:  # With its line numbers, if it has any.
        crop(taken, (block.box[0] - round(FURTHEST * block.pitch), *block.box[1:]))[:] = True
    x, y = ((shapes[:, :2] + shapes[:, 2:]) // 2).T
    sides = (shapes[:, 2:] - shapes[:, :2]).max(1)
    free = ~taken[y, x] & (sides <= LARGEST * tallest[y]) & (sides > NARROWEST_DASH * tallest[y])
    marks = []
    for box in shapes[free][np.argsort(-sides[free], kind="stable")].tolist():
        tall = _row_height(box, texts)
        if not tall or crop(taken, box).any() or max(width(box), height(box)) > LARGEST * tall:
            continue
        crop(taken, box)[:] = True  # The tick in a box is part of it.
        outer = grow(box, max(2, round(CLEARANCE * tall)))
        around = crop(pixels, outer)
        ink = distance_from(around, paper_colour(np.concatenate([around[:, :1], around[:, -1:]])))
        if max(ink[0].max(), ink[-1].max(), ink[:, 0].max(), ink[:, -1].max()) < INK_SHARE * ink.max():
            marks.append((patch_in(pixels, outer), tall))
    return marks


def as_dash(mark: Patch, tall: int) -> Piece | None:
    """A dash has no height for a recogniser to scale it by, so it is measured. Its box is as tall as its row."""
    left, top, right, bottom = mark.box
    if height(mark.box) >= SHORTEST * tall or width(mark.box) < max(
        NARROWEST_DASH * tall, DASH_SHAPE * height(mark.box)
    ):
        return None
    if len(find_blobs(mark.pixels, mark.box, mark.box, paper_colour(crop(mark.pixels, grow(mark.box, 2))))) > 1:
        return None  # The dots of a menu's icon.
    dash = "-–—"[(width(mark.box) > EN_DASH * tall) + (width(mark.box) > EM_DASH * tall)]
    above = max(0, (top + bottom - tall) // 2)
    return Piece(Line(dash, (left, above, right, above + tall), MEASURED, ((left + right) / 2,), (MEASURED,)), " ")


def is_sign(mark: Patch, tall: int, glyphs: list[Glyph]) -> bool:
    letters = [glyph for glyph in glyphs if glyph.character.strip()]
    if len(letters) != 1 or height(mark.box) < SHORTEST * tall or letters[0].character not in SIGNS:
        return False
    return letters[0].confidence > SURE_SIGN or {letters[0].character, letters[0].runner_up} <= set("✗×xX")


def in_their_places(pieces: list[Piece], marks: list[Piece]) -> list[Piece]:
    """The pieces and the marks, without those that are icons after all.

    A tick before words, and a ballot box, stand anywhere. Any other mark must be a cell: on a row of text, under a
    heading, and with a neighbour in its column.
    """
    pieces = [p for p in pieces if p.line.text or not any(same_place(p.line.box, mark.line.box) for mark in marks)]
    ticks = [piece for piece in pieces if piece.line.text in tuple(TICKS + "×") and not piece.line.block]
    pieces, marks = [piece for piece in pieces if piece not in ticks], marks + ticks
    texts, others = (_boxes([piece.line.box for piece in some]) for some in (pieces, pieces + marks))

    def is_cell(box: Box, tall: int) -> bool:
        def column(boxes: NDArray[np.int32]) -> NDArray[np.int32]:
            return np.asarray(boxes[(boxes[:, 0] < box[2] + tall) & (boxes[:, 2] > box[0] - tall)])

        gaps = np.maximum(column(others)[:, 1] - box[3], box[1] - column(others)[:, 3])
        return bool((column(texts)[:, 3] <= box[1]).any() and ((gaps >= 0) & (gaps < ROW_REACH * tall)).any())

    kept = []
    for mark in marks:
        text, box = mark.line.text, mark.line.box
        if not (tall := _row_height(box, texts)):
            continue
        if is_cell(box, tall) or text in BALLOT_BOXES or (text in TICKS and _label_of(mark.line, pieces)):
            kept.append(mark.respelled([(0, "✗")]) if text == "×" else mark)
    return pieces + kept


def _label_of(tick: Line, pieces: list[Piece]) -> Piece | None:
    """The words that start right after a tick."""
    middle = (tick.box[1] + tick.box[3]) / 2
    for piece in pieces:
        left, top, _, bottom = piece.line.box
        if top <= middle <= bottom and tick.box[0] < left < tick.box[2] + LABEL_REACH * (bottom - top):
            return piece if piece.line.text.strip(TICKS) else None
    return None


def with_ticks_joined(pieces: list[Piece]) -> list[Line]:
    """For a page's text: each tick or ballot box on one line with its label."""
    lines = {id(piece): piece.line for piece in pieces}
    for tick in (piece for piece in pieces if piece.line.text in tuple(TICKS)):
        if label := _label_of(tick.line, pieces):
            label_line = lines[id(label)]
            lines[id(label)] = replace(Line.joined([lines.pop(id(tick)), label_line]), block=label_line.block)
    return list(lines.values())


def without_controls(pieces: list[Piece]) -> list[Piece]:
    """For a screen, where a ballot box is a control and a tick before words is their icon."""
    return [
        piece
        for piece in pieces
        if piece.line.text not in tuple(TICKS) or not (piece.line.text in BALLOT_BOXES or _label_of(piece.line, pieces))
    ]
