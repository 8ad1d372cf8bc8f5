"""The whole way from pixels to text: find it, level it, read it, and put it in order."""

import numpy as np

from local_eyes.engines.imaging.drawing import find_drawing
from local_eyes.engines.imaging.geometry import Box, area, height, intersection, share_inside, width
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.codes import find_codes
from local_eyes.engines.ocr.compose import Piece
from local_eyes.engines.ocr.detect import DETECTOR, HEAT, find_cores
from local_eyes.engines.ocr.doubts import doubts_of, is_legible, without_false_ideographs
from local_eyes.engines.ocr.glyphs import ROWS
from local_eyes.engines.ocr.ink import grey
from local_eyes.engines.ocr.language import guess_language
from local_eyes.engines.ocr.model import PageText
from local_eyes.engines.ocr.monospace import read_grids
from local_eyes.engines.ocr.patches import FOUND, find_patches, patch_in
from local_eyes.engines.ocr.prose import PIECES, mostly_upturned, read_patches
from local_eyes.engines.ocr.quick import QUICK, QUICK_READINGS
from local_eyes.engines.ocr.recognise import READINGS, RECOGNISER
from local_eyes.engines.ocr.scale import detection_scale
from local_eyes.engines.ocr.upright import View, levelling_turn, turned
from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.lines import Doubt, Line, map_box
from local_eyes.engines.page.text import write_text
from local_eyes.engines.page.tree import lines_of, relocated

# Pixels. No letter fits in less.
SMALLEST_SIDE = 5


def load_networks() -> None:
    """Start on those that most pictures need. Whatever the caller does next overlaps with it."""
    QUICK.load()
    DETECTOR.load_soon()
    RECOGNISER.load_soon()


def _read(pixels: Pixels, shade: Pixels) -> tuple[View, list[Piece]]:
    """The picture turned upright, and its text in that view's pixels."""
    view = View(pixels)
    if min(shade.shape) < SMALLEST_SIDE:
        return view, []
    load_networks()
    scale = detection_scale(shade)
    cores = find_cores(pixels, scale)
    if turn := levelling_turn(cores):
        view = turned(pixels, turn)
        scale = detection_scale(grey(view.pixels))
        cores = find_cores(view.pixels, scale)
    pieces, patches = read_grids(view.pixels, find_patches(view.pixels, cores))
    if not pieces and mostly_upturned([patch for patch in patches if patch.to_picture is None] or patches):
        view = turned(pixels, turn + 180)
        pieces, patches = read_grids(view.pixels, find_patches(view.pixels, find_cores(view.pixels, scale)))
    pieces += without_false_ideographs([piece for found in read_patches(patches) for piece in found])
    # A speck that reads as nothing much is a speck; only something shaped like a word can be unreadable.
    return view, [
        piece for piece in pieces if is_legible(piece) or width(piece.line.box) > 1.5 * height(piece.line.box)
    ]


def read_lines(pixels: Pixels, *, keep_unreadable: bool = False) -> list[Line]:
    """Every run of text, from the top down. With `keep_unreadable`, garbled ones too, with empty text."""
    pixels = np.ascontiguousarray(pixels)
    view, pieces = _read(pixels, grey(pixels))
    lines = [piece.line for piece in pieces if is_legible(piece)]
    if keep_unreadable:
        lines += [Line("", piece.line.box, piece.line.confidence) for piece in pieces if not is_legible(piece)]
    return sorted((line.mapped(view.to_original) for line in lines), key=lambda line: (line.box[1], line.box[0]))


def read_text(pixels: Pixels) -> tuple[list[Line], list[Doubt]]:
    """Lines as `read_lines(keep_unreadable=True)` gives them, and their doubtful spans, from one read."""
    pixels = np.ascontiguousarray(pixels)
    view, pieces = _read(pixels, grey(pixels))
    lines = [p.line if is_legible(p) else Line("", p.line.box, p.line.confidence) for p in pieces]
    doubts = [doubt.mapped(view.to_original) for piece in pieces for doubt in doubts_of(piece)]
    lines = [line.mapped(view.to_original) for line in lines]
    return sorted(lines, key=lambda line: line.box[1::-1]), sorted(doubts, key=lambda doubt: doubt.box[1::-1])


def read_box(pixels: Pixels, box: Box) -> Line:
    """The one line of text in a box. Its text is empty when there is none, or only an icon."""
    inside = intersection(box, (0, 0, pixels.shape[1], len(pixels)))
    lines = [piece.line for piece in read_patches([patch_in(pixels, inside)])[0]] if area(inside) else []
    return Line.joined(lines) if lines else Line("", box, 0.0)


def read_page(pixels: Pixels) -> PageText:
    """All the text of a picture, laid out as it stands, with its doubtful spans and its barcodes."""
    pixels = np.ascontiguousarray(pixels)
    shade = grey(pixels)
    view, pieces = _read(pixels, shade)
    back = view.to_original
    codes = find_codes(shade, [piece.line.mapped(back).box for piece in pieces if piece.line.confidence > 0.9])
    for code in codes:
        # A code's bars read as junk, but the digits printed among them are text.
        pieces = [
            p for p in pieces if p.line.confidence > 0.95 or share_inside(p.line.mapped(back).box, code.box) < 0.6
        ]
    legible = [piece.line for piece in pieces if is_legible(piece)]
    tree = arrange(legible, find_drawing(view.pixels, [line.box for line in legible]))
    if back is not None:
        tree = relocated(tree, lambda box: map_box(box, back), lambda line: line.mapped(back))
    text = write_text(tree)
    doubts = sorted((doubt for piece in pieces for doubt in doubts_of(piece)), key=lambda d: (d.box[1], d.box[0]))
    unread = [(doubt.script, 2 * width(doubt.box) // max(1, height(doubt.box))) for doubt in doubts if doubt.script]
    return PageText(
        text,
        tuple(lines_of(tree)),
        tuple(doubt.mapped(back) for doubt in doubts),
        tuple(codes),
        round(view.turn, 1),
        guess_language(text, unread),
        tree,
    )


def forget() -> None:
    """Drop all remembered readings, so that the next picture is read afresh."""
    for memo in (HEAT, FOUND, QUICK_READINGS, READINGS, ROWS, PIECES):
        memo.clear()
