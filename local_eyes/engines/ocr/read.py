"""What the tools ask of the engine: a screen's lines, one box, or a whole page in reading order."""

from local_eyes.engines.imaging.drawing import find_drawing
from local_eyes.engines.imaging.geometry import Box, share_inside
from local_eyes.engines.imaging.ink import grey
from local_eyes.engines.imaging.network import in_background
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.barcodes import find_codes
from local_eyes.engines.ocr.doubts import doubts_of
from local_eyes.engines.ocr.engine import OcrEngine, Pages
from local_eyes.engines.ocr.model import PageText, Reading
from local_eyes.engines.ocr.signs import with_ticks_joined, without_controls
from local_eyes.engines.ocr.views import View
from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.language import guess_language
from local_eyes.engines.page.lines import Code, Doubt, Line
from local_eyes.engines.page.model import Node
from local_eyes.engines.page.text import write_text
from local_eyes.engines.page.tree import lines_of, relocated

ENGINE = OcrEngine()
forget, load_networks = ENGINE.forget, ENGINE.load_networks
# A line this sure is text, and no part of a barcode. A code's bars read as junk, but the digits among them are text.
SURELY_TEXT = 0.95
# The share of a line that lies in a code when it is such junk.
IN_CODE = 0.6


def _doubts(pages: Pages) -> list[Doubt]:
    doubts = (
        view.doubt_back(doubt) for view, readings in pages for reading in readings for doubt in doubts_of(reading)
    )
    return sorted(doubts, key=lambda doubt: (doubt.box[1], doubt.box[0]))


def _as_screen(pages: Pages) -> Pages:
    return [(view, without_controls(readings)) for view, readings in pages]


def _lines(pages: Pages) -> list[Line]:
    lines = (view.line_back(reading.line) for view, readings in pages for reading in readings)
    return sorted(lines, key=lambda line: (line.box[1], line.box[0]))


def read_text(pixels: Pixels) -> tuple[list[Line], list[Doubt]]:
    """A screen's lines from the top down, and their doubtful spans. A garbled line has empty text."""
    pages = _as_screen(ENGINE.read(pixels))
    return _lines(pages), _doubts(pages)


def read_lines(pixels: Pixels) -> list[Line]:
    """Only those that could be read."""
    return [line for line in _lines(_as_screen(ENGINE.read(pixels))) if line.text]


def read_box(pixels: Pixels, box: Box) -> Line:
    """The one line of text in a box. Its text is empty when there is none, or only an icon."""
    lines = [reading.line for reading in ENGINE.read_box(pixels, box)]
    return Line.joined(lines) if lines else Line("", box, 0.0)


def _is_bars(view: View, codes: list[Code], reading: Reading) -> bool:
    box = view.box_back(reading.line.box)
    return reading.line.confidence <= SURELY_TEXT and any(share_inside(box, code.box) >= IN_CODE for code in codes)


def _laid_out(pages: Pages) -> tuple[Node, ...]:
    tree: tuple[Node, ...] = ()
    for view, readings in pages:
        lines = [line for line in with_ticks_joined(readings) if line.text]
        nodes = arrange(lines, find_drawing(view.pixels, [line.box for line in lines]))
        tree += nodes if view.to_original is None else relocated(nodes, view.box_back, view.line_back)
    return tree


def read_page(pixels: Pixels) -> PageText:
    """All the text of a picture, laid out as it stands, with its doubtful spans and its barcodes."""
    pages = ENGINE.read(pixels)
    sure = [view.box_back(p.line.box) for view, readings in pages for p in readings if p.line.confidence > SURELY_TEXT]
    # Few pictures have a code, so the text is laid out meanwhile as if there were none.
    scanning = in_background(lambda: find_codes(grey(pixels), sure))
    screen_lines, tree, codes = tuple(_lines(_as_screen(pages))), _laid_out(pages), scanning.result()
    if any(_is_bars(view, codes, reading) for view, readings in pages for reading in readings):
        pages = [(view, [p for p in readings if not _is_bars(view, codes, p)]) for view, readings in pages]
        tree = _laid_out(pages)
    text, turn = write_text(tree), round(pages[0][0].turn, 1) if pages else 0.0
    lines, doubts = tuple(lines_of(tree)), tuple(_doubts(pages))
    return PageText(text, lines, doubts, tuple(codes), turn, guess_language(text), tree, screen_lines)
