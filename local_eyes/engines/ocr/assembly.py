"""From a patch's glyphs to lines of text: parted at icons and ticks, with raised and lowered runs written as such."""

import re
import unicodedata
from itertools import groupby, pairwise
from statistics import fmean

import numpy as np

from local_eyes.engines.imaging.geometry import Box, height, width
from local_eyes.engines.imaging.ink import distance_from
from local_eyes.engines.imaging.masks import true_runs
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.ocr.alphabets import AN_ICON, TICKS, FrameKind
from local_eyes.engines.ocr.blobs import INK_SHARE
from local_eyes.engines.ocr.ctc import Glyph, text_of
from local_eyes.engines.ocr.fusion import SAME_MARKS
from local_eyes.engines.ocr.model import IDEOGRAPH, Reading
from local_eyes.engines.ocr.patches import WORD_SHAPE, Patch, count_dots
from local_eyes.engines.page import notation
from local_eyes.engines.page.lines import UNREAD, Line

# The probability that a curly quote or a long dash needs. The plain form leads, as code and names need it.
SURELY_TYPOGRAPHIC = 0.9
# In line heights: how far a character's ink reaches from its centre.
CHARACTER_REACH = 0.45
# By themselves, these are a menu's icon or a window's buttons.
FEW_DOTS = re.compile("(?:[.•·…] ?){1,3}")
_SHIFTS = {FrameKind.RAISED: notation.raised, FrameKind.LOWERED: notation.lowered}


def _role(glyph: Glyph) -> str:
    """Icons, ticks and words never share a line. The full recogniser names many an icon as a symbol."""
    pictorial = glyph.character > "\u2500" and unicodedata.category(glyph.character) == "So"
    if glyph.character in TICKS:
        return glyph.character
    return AN_ICON if pictorial and glyph.character != UNREAD else "words"


def _with_misses_counted(glyphs: list[Glyph]) -> list[Glyph]:
    """Without the possible misses, each of which makes the letter before it less sure."""
    kept: list[Glyph] = []
    for glyph in glyphs:
        if glyph.character:
            kept.append(glyph)
        elif kept and glyph.runner_up != " " and glyph.confidence < kept[-1].confidence:
            kept[-1] = kept[-1]._replace(confidence=glyph.confidence)
    return kept


def _plain(glyph: Glyph, *, ideographs: bool) -> Glyph:
    character = glyph.character
    if character.isascii():
        return glyph
    if glyph.confidence < SURELY_TYPOGRAPHIC and character.translate(SAME_MARKS) == glyph.runner_up:
        return glyph._replace(character=glyph.runner_up, runner_up=character)
    # Wide punctuation and ringed figures belong to Chinese and Japanese. Elsewhere the ring is a badge.
    if not ideographs and ("！" <= character <= "～" or "①" <= character <= "⑨"):
        return glyph._replace(character=unicodedata.normalize("NFKC", character))
    return glyph


def _tidy(glyphs: list[Glyph]) -> list[Glyph]:
    """One space between words and none around them, and one `UNREAD` for a stretch of them."""
    text, kept = text_of(glyphs), []
    ideographs = bool(IDEOGRAPH.search(text))
    for found in re.finditer(rf"{UNREAD}(?: *{UNREAD})+|\S|(?<=\S) (?= *\S)", text):
        first, last = glyphs[found.start()], glyphs[found.end() - 1]
        kept.append(_plain(first if first is last else first._replace(right=last.right), ideographs=ideographs))
    return kept


def _with_shifts(glyphs: list[Glyph]) -> list[Glyph]:
    """A raised or lowered run counts only right after a character on the line."""
    written: list[Glyph] = []
    for kind, group in groupby(glyphs, key=lambda glyph: glyph.kind if glyph.character != " " else FrameKind.TEXT):
        run = list(group)
        if kind in _SHIFTS and written and written[-1].character != " ":
            text = _SHIFTS[kind](text_of(run))
            run = [run[index * len(run) // len(text)]._replace(character=new) for index, new in enumerate(text)]
        written += run
    return written


def _ink_box(patch: Patch, glyphs: list[Glyph], before: Glyph | None, after: Glyph | None) -> Box:
    """The patch's box, cut back to the ink of some glyphs on each side where another one stands."""
    left, top, right, bottom = patch.box
    if before is None and after is None:
        return patch.box
    reach = CHARACTER_REACH * height(patch.box)
    low = min(max(left, round(glyphs[0].left - reach)), right - 1) if before else left
    high = max(min(right, round(glyphs[-1].right + reach)), low + 1) if after else right
    if patch.background is None:
        return low, top, high, bottom
    ink = distance_from(crop(patch.pixels, patch.box), patch.background)
    marked = ink > INK_SHARE * ink[:, low - left : high - left].max()
    runs = [(a, b) for a, b in true_runs(marked.any(0)) if min(b, high - left) - max(a, low - left) > (b - a) / 2]
    if not runs:
        return low, top, high, bottom
    rows = np.flatnonzero(marked[:, runs[0][0] : runs[-1][1]].any(1)).tolist()
    return left + runs[0][0], top + rows[0], left + runs[-1][1], top + rows[-1] + 1


def _reading(glyphs: list[Glyph], box: Box) -> Reading:
    sure = tuple(glyph.confidence for glyph in glyphs)
    confidence = fmean([glyph.confidence for glyph in glyphs if glyph.character != UNREAD] or [0])
    line = Line(text_of(glyphs), box, confidence, tuple(glyph.x for glyph in glyphs), sure)
    unread = [glyph for glyph in glyphs if glyph.character == UNREAD]
    spans = tuple((max(box[0], round(g.left)), box[1], min(box[2], round(g.right)), box[3]) for g in unread)
    unknown_script = any(glyph.kind == FrameKind.FOREIGN for glyph in unread)
    return Reading(line, "".join(glyph.runner_up or " " for glyph in glyphs), spans, unknown_script)


def assemble(patch: Patch, glyphs: list[Glyph]) -> list[Reading]:
    """The patch's lines, in its own pixels. What is shaped like a word and reads as nothing has empty text."""
    glyphs = _with_misses_counted(glyphs)
    if not any(character.isalnum() for character in text_of(glyphs)) and (dots := count_dots(patch)):
        edges = np.linspace(patch.box[0], patch.box[2], dots + 1).tolist()
        glyphs = [Glyph("•", left, right, 1.0) for left, right in pairwise(edges)]
    if not glyphs and width(patch.box) > WORD_SHAPE * height(patch.box):
        return [Reading(Line("", patch.box, 0.0))]
    groups = [(role, _tidy(list(group))) for role, group in groupby(glyphs, key=_role)]
    groups = [(role, group) for role, group in groups if group]
    readings = []
    for index, (role, group) in enumerate(groups):
        before, after = groups[index - 1][1][-1] if index else None, next((g[0] for _, g in groups[index + 1 :]), None)
        if role != AN_ICON and not FEW_DOTS.fullmatch(text_of(group)):
            readings.append(_reading(_with_shifts(group), _ink_box(patch, group, before, after)))
    return readings
