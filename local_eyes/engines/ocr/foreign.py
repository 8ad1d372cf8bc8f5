"""Which words are in a script that cannot be read, on the evidence of both recognisers.

The full one alone misjudges a word by its neighbours: Latin beside Cyrillic passes for Cyrillic, and the reverse.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from local_eyes.engines.ocr.compose import IDEOGRAPH
from local_eyes.engines.ocr.looks import Look, Steps
from local_eyes.engines.ocr.recognise import FIRST_FOREIGN, Floats

LATIN_WORD = re.compile(r"(?<!\S)[!-~]{2,}(?!\S)")
SURE_LETTER = 0.92
# Of a word's steps, this many and this share are unknown to the quick recogniser. Fewer are a sign or an odd letter.
FOREIGN_STEPS, FOREIGN_SHARE = 6, 0.5
# Ornate or overprinted Latin is unknown to it too, so the full one must see a script at some step, at least this much.
HINT_OF_SCRIPT = 0.1


def unknown_words(quick: Look) -> Iterator[Steps]:
    for start, end in quick.words:
        unknown = float(quick.reading.kinds[int(start) : int(end), FIRST_FOREIGN].sum())
        if unknown > max(FOREIGN_STEPS, FOREIGN_SHARE * (end - start)):
            yield start, end


def _latin_words(quick: Look) -> Iterator[Steps]:
    for word in LATIN_WORD.finditer(quick.text):
        letters = quick.reading.glyphs[slice(*word.span())]
        if min(letter.confidence for letter in letters) > SURE_LETTER:
            yield letters[0].step - 2, letters[-1].step + 2


def with_scripts_settled(full: Look, quick: Look) -> Look:
    kinds = full.reading.kinds.copy()

    def in_full(steps: Steps) -> tuple[Floats, str]:
        start, end = (max(0, round(full.step_of(quick.x_of(step)))) for step in steps)
        return kinds[start:end, FIRST_FOREIGN:], "".join(
            g.character for g in full.reading.glyphs if start < g.step < end
        )

    for scripts, _ in map(in_full, _latin_words(quick)):
        scripts[:] = 0
    if quick.strip.crisp:
        for scripts, text in map(in_full, unknown_words(quick)):
            if scripts.sum(1).max(initial=0) > HINT_OF_SCRIPT and not IDEOGRAPH.search(text):
                scripts[:] = np.arange(scripts.shape[1]) == scripts.sum(0).argmax()
    return replace(full, reading=replace(full.reading, kinds=kinds))
