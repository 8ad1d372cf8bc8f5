"""Which steps of a look are not to be trusted without another."""

import re
from bisect import bisect
from dataclasses import replace
from itertools import pairwise, starmap

import numpy as np

from local_eyes.engines.ocr.looks import Look
from local_eyes.engines.ocr.patches import marks_of
from local_eyes.engines.ocr.quick import AN_ICON, ANYTHING_ELSE, INK_HEIGHT, STEP
from local_eyes.engines.ocr.recognise import FIRST_FOREIGN, ICON, UPTURNED, Glyph

# How likely every character must be for a reading to stand. The quick recogniser learnt from drawn text alone, so it
# is trusted less on paper and in photographs.
SETTLED, QUICK_SETTLED, QUICK_SETTLED_ROUGH = 0.7, 0.8, 0.92
SETTLED_SPACE = 0.8
# With fewer steps a character than this, the full recogniser loses letters.
ROOMY_STEPS = 1.56
# A line whose characters are less likely than this on average is a smudge or a scrawl, and will stay one.
HOPELESS = 0.6
# The share of a step that the quick recogniser may take for something that it does not know.
STRANGE = 0.5
# A second recogniser tells these apart no better than the first. The plain form leads, as code and names need it.
NEAR_TWINS = ("'‘’`", '"“”', "-–—", "•·")
SURELY_TYPOGRAPHIC = 0.9
# In worn print figures pass for these without a doubt.
AMONG_FIGURES = re.compile(r"(?<=\d)[OolI]|[OolI](?=\d)")
STARS = re.compile(r"(?<![^ ])[*•]{1,10}(?![^ ])")
# As a share of its line's height, and counting ink above this level of 255.
TALLEST_ASTERISK, FAINT_STAR = 0.6, 30


def _short_words(look: Look) -> list[float]:
    """Steps of the words that have more separate marks than letters: narrowing can fuse a double l without a doubt."""
    if not look.strip.crisp:
        return []
    marks = [(start + end) / 2 for start, end in marks_of(look.patch)]
    words, short = look.text.split(" "), []
    if len(marks) > sum(map(len, words)) - len(words):
        for word, steps in zip(words, look.words, strict=True):
            first, last = (bisect(marks, look.x_of(step)) for step in steps)
            if word.isascii() and 0 < len(word) + word.count('"') + word.count("%") < last - first:
                short.append(sum(steps) / 2)
    return short


def _missed(look: Look, settled: float) -> list[float]:
    return [step + 0.5 for step in np.flatnonzero(look.reading.misses > 1 - settled).tolist()]


def full_doubts(look: Look) -> list[float]:
    """Where the full recogniser should look again, with more room."""
    glyphs, shares = look.reading.glyphs, look.reading.kinds.mean(0)
    if shares[ICON] + shares[FIRST_FOREIGN:].sum() > 0.6 or not glyphs:
        return []
    if sum(glyph.confidence for glyph in glyphs) < HOPELESS * len(glyphs):
        return []
    if look.steps < ROOMY_STEPS * len(glyphs):
        return [glyph.step for glyph in glyphs]
    doubts = [glyph.step for glyph in glyphs if glyph.confidence < SETTLED]
    return doubts + _missed(look, SETTLED) + _short_words(look)


def _tall_stars(look: Look) -> list[float]:
    """Steps of asterisks and bullets as tall as their line. Those may be a rating, or a window's buttons."""
    if not look.text.strip("* "):  # With no letters to measure them by, they are more often a masked number.
        return []
    glyphs = [glyph for word in STARS.finditer(look.text) for glyph in look.reading.glyphs[slice(*word.span())]]

    def inked_rows(glyph: Glyph) -> int:
        middle = round(glyph.step * STEP)
        return int(np.count_nonzero(look.strip.pixels[:, max(0, middle - STEP) : middle + STEP].max(1) > FAINT_STAR))

    return [glyph.step for glyph in glyphs if inked_rows(glyph) > TALLEST_ASTERISK * INK_HEIGHT]


def strange_steps(look: Look) -> list[float]:
    """The steps where a quick look met something that only the full recogniser can name."""
    judged = np.flatnonzero(look.reading.kinds[:, UPTURNED:].sum(1) > STRANGE) + 0.5
    named = [glyph.step for glyph in look.reading.glyphs if glyph.character == ANYTHING_ELSE]
    return [*named, *judged.tolist(), *_tall_stars(look)]


def tempered(look: Look) -> Look:
    """A quick look, with the plain form of a mark unless it is sure, and humbler about letters among worn figures."""
    worn = set() if look.strip.crisp else {found.start() for found in AMONG_FIGURES.finditer(look.text)}

    def humbled(index: int, glyph: Glyph) -> Glyph:
        for group in NEAR_TWINS:
            if glyph.character in group and glyph.rival in group:
                plainer = glyph.rival == group[0] and glyph.confidence < SURELY_TYPOGRAPHIC
                return replace(glyph, character=group[0] if plainer else glyph.character)
        return replace(glyph, confidence=min(glyph.confidence, HOPELESS)) if index in worn else glyph

    return look.with_glyphs(0, look.steps, starmap(humbled, enumerate(look.reading.glyphs)))


def _is_settled(glyph: Glyph, settled: float) -> bool:
    twins = any(glyph.character in group and glyph.rival in group for group in NEAR_TWINS)
    return glyph.confidence >= (SETTLED_SPACE if glyph.character == " " else settled) or twins


def quick_doubts(look: Look) -> list[float]:
    settled, glyphs = QUICK_SETTLED if look.strip.crisp else QUICK_SETTLED_ROUGH, look.reading.glyphs
    doubts = [glyph.step for glyph in glyphs if not _is_settled(glyph, settled)]
    # An icon that touches a word is as likely to be a damaged letter.
    doubts += [
        (first.step + second.step) / 2
        for first, second in pairwise(glyphs)
        if AN_ICON in (first.character, second.character) and (first.character + second.character).strip(AN_ICON + " ")
    ]
    return doubts + _missed(look, settled) + _short_words(look)
