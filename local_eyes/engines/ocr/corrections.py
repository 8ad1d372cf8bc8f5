"""Corrections to one recogniser's reading of a line, from the ink and from each character's neighbours."""

import re

from local_eyes.engines.imaging.geometry import height
from local_eyes.engines.ocr.ctc import Glyph, text_of
from local_eyes.engines.ocr.fusion import differ_in_shape
from local_eyes.engines.ocr.patches import Patch, widest_gap
from local_eyes.engines.ocr.scripts import NOT_LATIN

# In line heights and in pixels, from ink to ink.
NARROWEST_SPACE, NARROWEST_SPACE_PIXELS = 0.25, 3
# A less likely space is checked against the ink, and no word is cut out at one.
SURE_SPACE = 0.9
# A letter among digits, or a digit among letters. In worn print that is more often wear than a typo, so it is no
# likelier than this.
OUT_OF_CONTEXT, OUT_OF_CONTEXT_CONFIDENCE = (
    re.compile(r"(?<=\d)[OolI]|[OolI](?=\d)|(?<=[A-Za-z])[01](?!\d)|\b[01](?=[a-z]{4})"),
    0.6,
)
# On a screen, a look-alike less likely than this is a tie.
TIE = 0.8
# In line heights, from centre to centre: no two letters stand closer, and no two of these narrow ones.
CLOSEST_LETTERS, CLOSEST_NARROW, NARROW_LETTERS = 0.32, 0.15, "וינبتثنيئل"


def with_narrow_spaces(glyphs: list[Glyph], patch: Patch) -> list[Glyph]:
    """The ink settles an unsure or missed space. Not between figures, as a 1 has room on both sides."""
    glyphs = list(glyphs)
    for index, glyph in enumerate(glyphs[1:-1], 1):
        pair = glyphs[index - 1].character + glyphs[index + 1].character
        unsure = (glyph.character or glyph.runner_up) == " " and (not glyph.character or glyph.confidence < SURE_SPACE)
        if unsure and pair.isalnum() and not pair.isdecimal():
            left, right = widest_gap(patch, glyph.x)
            between = glyphs[index - 1].x < (left + right) / 2 < glyphs[index + 1].x
            if between and right - left >= max(NARROWEST_SPACE * height(patch.box), NARROWEST_SPACE_PIXELS):
                glyphs[index] = glyph._replace(character=" ", confidence=SURE_SPACE, runner_up="")
    return glyphs


def without_repeats(glyphs: list[Glyph], patch: Patch) -> list[Glyph]:
    """With two frames a step, the multilingual recogniser can name one letter twice, closer than two could stand."""
    kept: list[Glyph] = []
    for glyph in glyphs:
        last = next((other for other in reversed(kept) if other.character), None)
        least = CLOSEST_NARROW if glyph.character in NARROW_LETTERS else CLOSEST_LETTERS
        close = last and last.character == glyph.character and glyph.x - last.x < least * height(patch.box)
        if not (close and NOT_LATIN.match(glyph.character)):
            kept.append(glyph)
    return kept


def with_ties_broken(glyphs: list[Glyph]) -> list[Glyph]:
    """Where its shape leaves a look-alike open, the one that fits its neighbours is likelier. It stays in doubt."""
    glyphs = list(glyphs)
    for index in _out_of_context(glyphs):
        glyph = glyphs[index]
        if glyph.confidence < TIE and differ_in_shape(glyph.character, glyph.runner_up):
            glyphs[index] = glyph._replace(character=glyph.runner_up, runner_up=glyph.character)
    return glyphs


def _out_of_context(glyphs: list[Glyph]) -> set[int]:
    places = [index for index, glyph in enumerate(glyphs) if glyph.character]
    return {places[found.start()] for found in OUT_OF_CONTEXT.finditer(text_of(glyphs))}


def with_look_alikes_doubted(glyphs: list[Glyph]) -> list[Glyph]:
    odd = _out_of_context(glyphs)
    return [
        g._replace(confidence=min(g.confidence, OUT_OF_CONTEXT_CONFIDENCE)) if i in odd else g
        for i, g in enumerate(glyphs)
    ]
