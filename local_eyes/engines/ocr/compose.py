"""From the recogniser's reading of a patch to lines of text, without icons and without guesses at unknown scripts."""

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from local_eyes.engines.imaging.geometry import Box, height, width
from local_eyes.engines.ocr.evidence import checked_glyphs
from local_eyes.engines.ocr.ink import crop, distance_from, stretches
from local_eyes.engines.ocr.looks import Look
from local_eyes.engines.ocr.patches import Patch
from local_eyes.engines.ocr.quick import AN_ICON
from local_eyes.engines.ocr.recognise import FIRST_FOREIGN, ICON, KINDS, Floats, Glyph
from local_eyes.engines.page.lines import UNREAD, Doubt, Line

# Probabilities. Dropping a letter as an icon loses text, so it takes more evidence than keeping it.
SURELY_ICON, PERHAPS_ICON = 0.7, 0.1
SURELY_FOREIGN = 0.6
# Steps of the recogniser, two or three to a letter. A shorter stretch says little about its script.
SHORTEST_FOREIGN = 5
IDEOGRAPH = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True)
class Piece:
    """A line, and any parts of it that are in a script that cannot be read."""

    line: Line
    rivals: str = ""
    """The runner-up for each character."""
    foreign: tuple[Doubt, ...] = ()


def foreign_stretches(look: Look) -> list[tuple[int, int]]:
    """Steps in an unknown script. Whole words count, as Cyrillic shares many of its letters with Latin."""
    reading = look.reading
    foreign = reading.kinds[:, FIRST_FOREIGN:].sum(1)
    if foreign.max() < SURELY_FOREIGN:
        return []
    smooth = np.convolve(np.pad(foreign, 3, mode="edge"), np.ones(7) / 7, "valid")
    marked = smooth > SURELY_FOREIGN
    for start, end in ((int(first), int(last)) for first, last in look.words if int(first) < int(last)):
        letters = [glyph for glyph in reading.glyphs if start < glyph.step < end and glyph.character != " "]
        # The recogniser skips what it does not know, so a word that it fills surely and without gaps is Latin.
        filled = end - start < 3.5 * (
            sum(glyph.confidence > 0.95 and glyph.character.isascii() for glyph in letters) + 0.5
        )
        share = foreign[start:end].mean()
        if filled and share < 0.85:
            marked[start:end] = False
        elif share > 0.5:
            marked[start:end] = smooth[start:end] > 0.25
    marked &= foreign > 0  # Nought is where the quick recogniser is sure of a Latin word.
    # Foliage and brickwork pass for a few letters, so a photograph needs a longer stretch.
    shortest = SHORTEST_FOREIGN * (foreign.mean() < 0.85) if look.strip.crisp else 2.5 * SHORTEST_FOREIGN
    return [(start, end) for start, end in stretches(marked.tolist()) if end - start >= shortest]


def _is_icon(glyph: Glyph, kinds: Floats) -> bool:
    step = int(glyph.step)
    evidence = float(kinds[max(0, step - 1) : step + 2, ICON].mean())
    # A character that is itself a picture, or that was hard to read, needs less proof.
    pictorial = unicodedata.category(glyph.character) == "So" and glyph.character > "\u2122"
    return evidence > (PERHAPS_ICON if pictorial else SURELY_ICON / 2 if glyph.confidence < 0.7 else SURELY_ICON)


def _icons(glyphs: list[Glyph], kinds: Floats) -> list[bool]:
    """Which glyphs are icons. They stand alone or at a word's end, never between letters."""
    named = [glyph.character == AN_ICON for glyph in glyphs]
    if kinds[:, ICON].max() < PERHAPS_ICON:
        return named
    marked = [glyph.character not in (" ", UNREAD) and _is_icon(glyph, kinds) for glyph in glyphs]
    for start, end in stretches(marked):
        if start and end < len(glyphs) and " " not in (glyphs[start - 1].character, glyphs[end].character):
            marked[start:end] = [False] * (end - start)
    return [judged or said for judged, said in zip(marked, named, strict=True)]


def _inked(patch: Patch, first: float, last: float, trim: tuple[bool, bool]) -> Box:
    """The patch's box, cut back on the given sides to the ink of the characters from x `first` to `last`."""
    left, top, right, bottom = patch.box
    reach = 0.45 * height(patch.box)
    low = min(max(left, round(first - reach)), right - 1) if trim[0] else left
    high = max(min(right, round(last + reach)), low + 1) if trim[1] else right
    if patch.paper is None or not any(trim):
        return low, top, high, bottom
    ink = distance_from(crop(patch.pixels, patch.box), patch.paper)
    marked = ink > 0.3 * ink[:, low - left : high - left].max()
    runs = [
        (a, b) for a, b in stretches(marked.any(0).tolist()) if min(b, high - left) - max(a, low - left) > (b - a) / 2
    ]
    if not runs:
        return low, top, high, bottom
    rows = np.flatnonzero(marked[:, runs[0][0] : runs[-1][1]].any(1)).tolist()
    return left + runs[0][0], top + rows[0], left + runs[-1][1], top + rows[-1] + 1


def _tidy(glyphs: list[Glyph]) -> list[Glyph]:
    """One space between words and none around them. Wide punctuation belongs to Chinese and Japanese only."""
    text = "".join(glyph.character for glyph in glyphs)
    kept = [glyphs[index] for word in re.finditer(r"\S+(?:\s(?=\s*\S))?", text) for index in range(*word.span())]
    if IDEOGRAPH.search(text):
        return kept
    if len(kept) == 1 and "①" <= kept[0].character <= "⑨":  # A count on a round badge.
        return [replace(kept[0], character=unicodedata.normalize("NFKC", kept[0].character))]
    return [replace(g, character=chr(ord(g.character) - 0xFEE0)) if "！" <= g.character <= "～" else g for g in kept]


def pieces_of(look: Look) -> list[Piece]:
    """The patch's text, in the patch's own pixels, split wherever an icon stood."""
    patch, reading, x_of = look.patch, look.reading, look.x_of
    glyphs, doubts = checked_glyphs(look), []
    for start, end in foreign_stretches(look):
        script = KINDS[FIRST_FOREIGN + int(reading.kinds[start:end, FIRST_FOREIGN:].sum(0).argmax())]
        box = max(patch.box[0], round(x_of(start))), patch.box[1], min(patch.box[2], round(x_of(end))), patch.box[3]
        doubts.append(Doubt("", box, "unreadable", 0.0, script))
        glyphs = [glyph for glyph in glyphs if glyph.character == " " or not start <= glyph.step < end]
        glyphs = [glyph for glyph in glyphs if not start + 2 < glyph.step < end - 2]
        glyphs = sorted([*glyphs, Glyph(UNREAD, (start + end) / 2, 0.0, UNREAD)], key=lambda glyph: glyph.step)
    # Icons are about square. A lone narrow mark that reads surely as a digit is one, as in a column of counts.
    digit = len(glyphs) == 1 and glyphs[0].character.isdecimal() and glyphs[0].confidence > 0.8
    plain = doubts or (digit and width(patch.box) < 0.8 * height(patch.box))
    icons = [False] * len(glyphs) if plain else _icons(glyphs, reading.kinds)
    pieces = []
    for is_icon, group in groupby(zip(glyphs, icons, strict=True), key=lambda pair: pair[1]):
        if is_icon or not (kept := _tidy([glyph for glyph, _ in group])):
            continue
        # An icon is often read as nothing at all, and shows only as steps without a character.
        beyond = reading.kinds[: max(0, int(kept[0].step) - 1), ICON], reading.kinds[int(kept[-1].step) + 2 :, ICON]
        before, after = (not doubts and bool(side.sum() > 1.2 or len(side) > 5) for side in beyond)
        centres, sure = tuple(x_of(glyph.step) for glyph in kept), tuple(glyph.confidence for glyph in kept)
        line = Line(
            "".join(glyph.character for glyph in kept),
            _inked(patch, centres[0], centres[-1], (before, after)),
            sum(sure) / len(sure),
            centres,
            sure,
        )
        pieces.append(Piece(line, "".join(glyph.rival for glyph in kept), tuple(doubts)))
    return pieces
