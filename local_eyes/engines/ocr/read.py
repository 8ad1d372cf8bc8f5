"""What the tools ask of the engine: a screen's lines, one box, or a whole page in reading order."""

from local_eyes.engines.imaging.drawing import find_drawing
from local_eyes.engines.imaging.geometry import Box, share_inside
from local_eyes.engines.imaging.network import in_background
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.codes import find_codes
from local_eyes.engines.ocr.doubts import doubts_of
from local_eyes.engines.ocr.engine import Engine, Pages
from local_eyes.engines.ocr.ink import grey
from local_eyes.engines.ocr.language import guess_language
from local_eyes.engines.ocr.model import PageText, Piece
from local_eyes.engines.ocr.signs import with_ticks_joined, without_controls
from local_eyes.engines.ocr.views import View
from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.lines import Code, Doubt, Line
from local_eyes.engines.page.model import Node
from local_eyes.engines.page.text import write_text
from local_eyes.engines.page.tree import lines_of, relocated

ENGINE = Engine()
forget, load_networks = ENGINE.forget, ENGINE.load_networks
# A line this sure is text, and no part of a barcode. A code's bars read as junk, but the digits among them are text.
SURELY_TEXT = 0.95
# The share of a line that lies in a code when it is such junk.
IN_CODE = 0.6


def _doubts(pages: Pages) -> list[Doubt]:
    doubts = (view.doubt_back(doubt) for view, pieces in pages for piece in pieces for doubt in doubts_of(piece))
    return sorted(doubts, key=lambda doubt: (doubt.box[1], doubt.box[0]))


def read_text(pixels: Pixels) -> tuple[list[Line], list[Doubt]]:
    """A screen's lines from the top down, and their doubtful spans. A garbled line has empty text."""
    pages = [(view, without_controls(pieces)) for view, pieces in ENGINE.read(pixels)]
    lines = (view.line_back(piece.line) for view, pieces in pages for piece in pieces)
    return sorted(lines, key=lambda line: (line.box[1], line.box[0])), _doubts(pages)


def read_lines(pixels: Pixels, *, keep_unreadable: bool = False) -> list[Line]:
    return [line for line in read_text(pixels)[0] if line.text or keep_unreadable]


def read_box(pixels: Pixels, box: Box) -> Line:
    """The one line of text in a box. Its text is empty when there is none, or only an icon."""
    lines = [piece.line for piece in ENGINE.read_box(pixels, box)]
    return Line.joined(lines) if lines else Line("", box, 0.0)


def _is_bars(view: View, codes: list[Code], piece: Piece) -> bool:
    box = view.box_back(piece.line.box)
    return piece.line.confidence <= SURELY_TEXT and any(share_inside(box, code.box) >= IN_CODE for code in codes)


def _laid_out(pages: Pages) -> tuple[Node, ...]:
    tree: tuple[Node, ...] = ()
    for view, pieces in pages:
        lines = [line for line in with_ticks_joined(pieces) if line.text]
        nodes = arrange(lines, find_drawing(view.pixels, [line.box for line in lines]))
        tree += nodes if view.to_original is None else relocated(nodes, view.box_back, view.line_back)
    return tree


def read_page(pixels: Pixels) -> PageText:
    """All the text of a picture, laid out as it stands, with its doubtful spans and its barcodes."""
    pages = ENGINE.read(pixels)
    sure = [view.box_back(p.line.box) for view, pieces in pages for p in pieces if p.line.confidence > SURELY_TEXT]
    # Few pictures have a code, so the text is laid out meanwhile as if there were none.
    scanning = in_background(lambda: find_codes(grey(pixels), sure))
    tree, codes = _laid_out(pages), scanning.result()
    if any(_is_bars(view, codes, piece) for view, pieces in pages for piece in pieces):
        pages = [(view, [p for p in pieces if not _is_bars(view, codes, p)]) for view, pieces in pages]
        tree = _laid_out(pages)
    text, turn = write_text(tree), round(pages[0][0].turn, 1) if pages else 0.0
    return PageText(text, tuple(lines_of(tree)), tuple(_doubts(pages)), tuple(codes), turn, guess_language(text), tree)
