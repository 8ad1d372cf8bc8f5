"""Checking a reading against the ink, where a measurement settles what the recogniser only guesses."""

import re
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import height
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.ink import crop, distance_from
from local_eyes.engines.ocr.looks import Look
from local_eyes.engines.ocr.patches import Patch, marks_of, widest_gap
from local_eyes.engines.ocr.recognise import Glyph

PERHAPS_SPACE = 0.04
SPACE_BEFORE_ONE = re.compile(r"(?:(?<=\d)|(?<=\d[.,:])) (?=1)")
# In figure heights, from ink to ink. A real space before a 1 measures 0.4 or more.
NARROWEST_SPACE = 0.33
# Width over height, between the middles of the strokes. A zero is usually about 0.6 and a capital O about 0.85.
WIDEST_ZERO, NARROWEST_O = 0.71, 0.78
# The confidence of a character that its shape has settled, and of one that its shape calls into question.
MEASURED, QUESTIONED = 0.92, 0.8


def _stands_out(patch: Patch, gap: int) -> bool:
    """Whether a gap is as wide as a narrow space, and much wider than those between the line's letters."""
    usual = np.median([start - end for (_, end), (start, _) in pairwise(marks_of(patch))] or [0])
    return bool(gap >= max(0.22 * height(patch.box), 2 * usual, 3))


def _with_missed_spaces(look: Look) -> list[Glyph]:
    """Put in a space where a whole character would fit, or where the ink and a faint reading of one agree."""
    patch, glyphs = look.patch, list(look.reading.glyphs)
    if len(glyphs) < 4 or patch.paper is None:
        return glyphs
    advance = (glyphs[-1].step - glyphs[0].step) / (len(glyphs) - 1)
    spaced = glyphs[:1]
    for before, glyph in pairwise(glyphs):
        pair, middle = before.character + glyph.character, (before.step + glyph.step) / 2
        roomy = glyph.step - before.step >= 1.6 * advance
        hinted = look.strip.crisp and look.space_between(before, glyph) > PERHAPS_SPACE
        if (roomy or hinted) and pair.isascii() and pair.isalnum():
            left, right = widest_gap(patch, look.x_of(middle))
            between = look.x_of(before.step) < (left + right) / 2 < look.x_of(glyph.step)
            whole = right - left >= 0.9 * (look.x_of(advance) - look.x_of(0))
            if between and (whole or (hinted and pair.isalpha() and _stands_out(patch, right - left))):
                spaced.append(Glyph(" ", middle, 1.0, " "))
        spaced.append(glyph)
    return spaced


def _without_false_spaces(glyphs: list[Glyph], look: Look) -> list[Glyph]:
    """A figure 1 has room on both sides, which can pass for a space and so split a number."""
    patch, false = look.patch, set()
    if patch.paper is None:
        return glyphs
    for space in SPACE_BEFORE_ONE.finditer("".join(glyph.character for glyph in glyphs)):
        left, right = widest_gap(patch, look.x_of(glyphs[space.start()].step))
        one = crop(patch.pixels, (right, patch.box[1], right + height(patch.box) // 3 + 1, patch.box[3]))
        ink = distance_from(one, patch.paper).max(1) if one.size else np.zeros(1)
        if right - left < NARROWEST_SPACE * np.count_nonzero(ink > 0.3 * ink.max()):
            false.add(space.start())
    return [glyph for index, glyph in enumerate(glyphs) if index not in false]


def _across(profile: NDArray[np.uint8], start: int, end: int) -> float:
    """From the middle of the stroke before a hole to the middle of the one after it, to a fraction of a pixel."""
    middles = []
    for at, step in ((start - 1, -1), (end, 1)):
        while 0 < at + step < len(profile) - 1 and profile[at + step] > profile[at]:
            at += step
        far = at
        while 0 < far + step < len(profile) - 1 and profile[far + step] >= 0.9 * profile[at]:
            far += step
        places = np.arange(max(0, min(at, far) - 1), min(len(profile), max(at, far) + 2))
        middles.append(float(np.average(places, weights=profile[places] + 1e-3)))
    return middles[1] - middles[0]


def _rings(patch: Patch, paper: Pixels) -> list[tuple[float, float]]:
    """The x and the roundness of each tall ring in a line. Its hole shows even where it touches its neighbours."""
    ink = np.pad(distance_from(crop(patch.pixels, patch.box), paper), 2)
    holes = cv2.connectedComponentsWithStats((ink < 0.4 * ink.max()).astype(np.uint8), connectivity=4)[2][2:, :4]
    return [
        (
            patch.box[0] + x - 2 + wide / 2,
            _across(ink[y + tall // 2], x, x + wide) / _across(ink[:, x + wide // 2], y, y + tall),
        )
        for x, y, wide, tall in holes.tolist()
        if tall > 0.5 * height(patch.box) and x > 0 and y > 0
    ]


def _with_zeros_measured(glyphs: list[Glyph], look: Look) -> list[Glyph]:
    """The recogniser picks 0 or O by the company it keeps, which would hide the very typo that matters."""
    patch, text = look.patch, "".join(glyph.character for glyph in glyphs)
    places = [index for index, character in enumerate(text) if character in "0O"]
    if not places or not look.strip.crisp or patch.paper is None or not (rings := _rings(patch, patch.paper)):
        return glyphs
    roundness = {}
    for index in places:
        x = look.x_of(glyphs[index].step)
        distance, shape = min((abs(ring_x - x), shape) for ring_x, shape in rings)
        if len(rings) == len(places):
            roundness[index] = sorted(rings)[places.index(index)][1]
        elif distance < 0.4 * height(patch.box):
            roundness[index] = shape
    slimmest = min(roundness.values(), default=1)
    for index, shape in roundness.items():
        glyph = glyphs[index]
        # Narrow and monospace fonts have a slim O, and some fonts a round zero, so shape alone is not enough.
        in_word = re.search("[A-NP-Za-z]", text[max(0, index - 1) : index + 2])
        if shape < WIDEST_ZERO and not in_word and glyph.confidence < 0.99:
            glyphs[index] = Glyph("0", glyph.step, max(glyph.confidence, MEASURED), "O")
        elif shape > NARROWEST_O and glyph.character == "0":
            beside_a_zero = slimmest < min(WIDEST_ZERO, shape / 1.2)
            confidence = MEASURED if beside_a_zero else min(glyph.confidence, QUESTIONED)
            glyphs[index] = Glyph("O" if beside_a_zero else "0", glyph.step, confidence, "0" if beside_a_zero else "O")
    return glyphs


def checked_glyphs(look: Look) -> list[Glyph]:
    return _with_zeros_measured(_without_false_spaces(_with_missed_spaces(look), look), look)
