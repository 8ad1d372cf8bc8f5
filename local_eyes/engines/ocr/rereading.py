"""The best reading of a patch at the least cost: a quick look, and the full recogniser only where that is unsure."""

import re
from bisect import bisect
from dataclasses import replace
from itertools import pairwise, starmap

import numpy as np

from local_eyes.engines.geometry import grow, height, shift
from local_eyes.engines.ocr.compose import foreign_stretches
from local_eyes.engines.ocr.foreign import unknown_words, with_scripts_settled
from local_eyes.engines.ocr.ink import crop
from local_eyes.engines.ocr.looks import Look, Steps, full_look, mended, overruled, quick_look
from local_eyes.engines.ocr.patches import Patch, marks_of
from local_eyes.engines.ocr.quick import AN_ICON, ANYTHING_ELSE, INK_HEIGHT, STEP
from local_eyes.engines.ocr.recognise import FIRST_FOREIGN, ICON, UPTURNED, Glyph

# How likely every character must be for a reading to stand. The quick recogniser learnt from drawn text alone, so it
# is trusted less on paper and in photographs.
SETTLED, QUICK_SETTLED, QUICK_SETTLED_ROUGH = 0.7, 0.8, 0.92
SETTLED_SPACE = 0.8
# With fewer steps a character than this, the full recogniser loses letters.
ROOMY_STEPS = 1.56
# A doubt this near the end of a word takes in the next word too.
CONTEXT_STEPS = 5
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
    glyphs, short = look.reading.glyphs, []
    spaces = [0, *(glyph.step for glyph in glyphs if glyph.character == " "), look.steps]
    before = [bisect(marks, look.x_of(step)) for step in spaces]
    words = look.text.split(" ")
    if len(marks) > sum(map(len, words)) - len(words):
        for word, steps, (first, last) in zip(words, pairwise(spaces), pairwise(before), strict=True):
            if word.isascii() and 0 < len(word) + word.count('"') + word.count("%") < last - first:
                short.append(sum(steps) / 2)
    return short


def _words_around(look: Look, doubts: list[float]) -> list[Steps]:
    """Whole words around each doubtful step, or the whole line if that is little more."""
    spaces = [glyph.step for glyph in look.reading.glyphs if glyph.character == " " and glyph.confidence > 0.9]
    stretches: list[Steps] = []
    for doubt in sorted(doubts):
        start = max((step for step in spaces if step < doubt - CONTEXT_STEPS), default=0)
        end = min((step for step in spaces if step > doubt + CONTEXT_STEPS), default=look.steps)
        stretches.append((stretches.pop()[0] if stretches and start <= stretches[-1][1] else start, end))
    return stretches if sum(end - start for start, end in stretches) < 0.7 * look.steps else [(0, look.steps)]


def _missed(look: Look, settled: float) -> list[float]:
    return [step + 0.5 for step in np.flatnonzero(look.reading.misses > 1 - settled).tolist()]


def _unsettled(look: Look) -> list[Steps]:
    """Where the full recogniser should look again, with more room."""
    glyphs, shares = look.reading.glyphs, look.reading.kinds.mean(0)
    if shares[ICON] + shares[FIRST_FOREIGN:].sum() > 0.6 or not glyphs:
        return []
    if sum(glyph.confidence for glyph in glyphs) < HOPELESS * len(glyphs):
        return []
    if look.steps < ROOMY_STEPS * len(glyphs):
        return [(0, look.steps)]
    doubts = [glyph.step for glyph in glyphs if glyph.confidence < SETTLED]
    return _words_around(look, doubts + _missed(look, SETTLED) + _short_words(look))


def _turned_over(patch: Patch) -> Patch:
    left, top, right, bottom = grow(patch.box, height(patch.box))
    right, bottom = min(right, patch.pixels.shape[1]), min(bottom, len(patch.pixels))
    pixels = np.ascontiguousarray(crop(patch.pixels, (left, top, right, bottom))[::-1, ::-1])
    x0, y0, x1, y1 = shift(patch.box, -right, -bottom)
    affine = np.array([[-1.0, 0, right], [0, -1, bottom], [0, 0, 1]])
    to_picture = affine[:2] if patch.to_picture is None else patch.to_picture @ affine
    return Patch(pixels, (-x1, -y1, -x0, -y0), patch.paper, to_picture)


def _second_looks(look: Look) -> list[tuple[Patch, Steps]]:
    """What to read again, each with the steps of the first look that it would replace."""
    if look.is_upturned:
        return [(_turned_over(look.patch), (0, look.steps))]
    if foreign := foreign_stretches(look):
        # Beside a script that it skips, the recogniser skips Latin letters too, so they are read by themselves.
        edges = [0, *(edge for stretch in foreign for edge in stretch), look.steps]
        between = [steps for steps in zip(edges[::2], edges[1::2], strict=True) if steps[1] - steps[0] >= CONTEXT_STEPS]
        return [(look.part(*steps), steps) for steps in between]
    return [(look.part(*steps), steps) for steps in _unsettled(look)]


def _best_full_look(quick: Look) -> Look:
    look = with_scripts_settled(full_look(quick.patch), quick)
    for part, steps in _second_looks(look):
        if not (second := full_look(part, roomy=True)).is_upturned:
            look = mended(look, second, *steps)
    return look


def _tall_stars(look: Look) -> list[float]:
    """Steps of asterisks and bullets as tall as their line. Those may be a rating, or a window's buttons."""
    if not look.text.strip("* "):  # With no letters to measure them by, they are more often a masked number.
        return []
    glyphs = [glyph for word in STARS.finditer(look.text) for glyph in look.reading.glyphs[slice(*word.span())]]

    def inked_rows(glyph: Glyph) -> int:
        middle = round(glyph.step * STEP)
        return int(np.count_nonzero(look.strip.pixels[:, max(0, middle - STEP) : middle + STEP].max(1) > FAINT_STAR))

    return [glyph.step for glyph in glyphs if inked_rows(glyph) > TALLEST_ASTERISK * INK_HEIGHT]


def _strange(look: Look) -> list[float]:
    """The steps where a quick look met something that only the full recogniser can name."""
    judged = np.flatnonzero(look.reading.kinds[:, UPTURNED:].sum(1) > STRANGE) + 0.5
    named = [glyph.step for glyph in look.reading.glyphs if glyph.character == ANYTHING_ELSE]
    return [*named, *judged.tolist(), *_tall_stars(look)]


def _tempered(look: Look) -> Look:
    """A quick look, with the plain form of a mark unless it is sure, and humbler about letters among worn figures."""
    worn = set() if look.strip.crisp else {found.start() for found in AMONG_FIGURES.finditer(look.text)}

    def tempered(index: int, glyph: Glyph) -> Glyph:
        for group in NEAR_TWINS:
            if glyph.character in group and glyph.rival in group:
                plainer = glyph.rival == group[0] and glyph.confidence < SURELY_TYPOGRAPHIC
                return replace(glyph, character=group[0] if plainer else glyph.character)
        return replace(glyph, confidence=min(glyph.confidence, HOPELESS)) if index in worn else glyph

    return look.with_glyphs(0, look.steps, starmap(tempered, enumerate(look.reading.glyphs)))


def _is_settled(glyph: Glyph, settled: float) -> bool:
    twins = any(glyph.character in group and glyph.rival in group for group in NEAR_TWINS)
    return glyph.confidence >= (SETTLED_SPACE if glyph.character == " " else settled) or twins


def _quick_doubts(look: Look) -> list[float]:
    settled, glyphs = QUICK_SETTLED if look.strip.crisp else QUICK_SETTLED_ROUGH, look.reading.glyphs
    doubts = [glyph.step for glyph in glyphs if not _is_settled(glyph, settled)]
    # An icon that touches a word is as likely to be a damaged letter.
    doubts += [
        (first.step + second.step) / 2
        for first, second in pairwise(glyphs)
        if AN_ICON in (first.character, second.character) and (first.character + second.character).strip(AN_ICON + " ")
    ]
    return doubts + _missed(look, settled) + _short_words(look)


def second_opinion(patch: Patch) -> Look:
    """For text whose shapes were in doubt. The quick recogniser goes by shape too, and would make the same mistake."""
    return _best_full_look(quick_look(patch))


def best_look(patch: Patch) -> Look:
    look = _tempered(quick_look(patch))
    strange = _strange(look)
    stretches = _words_around(look, strange + _quick_doubts(look))
    # Over a photograph, and in lines of other scripts, the full recogniser does better with the whole line.
    whole = patch.paper is None and stretches
    if whole or any(unknown_words(look)) or (strange and stretches == [(0, look.steps)]):
        return _best_full_look(look)
    for start, end in stretches:
        second = full_look(look.part(start, end), roomy=True)
        if not any(start <= step <= end for step in strange):
            look = mended(look, second, start, end)
        elif foreign_stretches(second) or second.is_upturned:
            return _best_full_look(look)
        else:
            look = overruled(look, second, start, end)
    return look
