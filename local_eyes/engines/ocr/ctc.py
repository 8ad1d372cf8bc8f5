"""Greedy CTC decoding: from a recogniser's probabilities, frame by frame, to characters that have a place."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from local_eyes.engines.imaging.pixels import Floats
from local_eyes.engines.ocr.alphabets import FrameKind
from local_eyes.engines.page.lines import UNREAD

# Probabilities: that a frame holds what this recogniser cannot name, and that a blank frame hides a character.
UNNAMED, PERHAPS_MISSED = 0.5, 0.05
# Of what is unnamed, this share of `FOREIGN` is worth a try by the multilingual recogniser.
PERHAPS_FOREIGN = 0.25
_UNNAMED_KINDS = slice(FrameKind.UPTURNED, FrameKind.FOREIGN + 1)
_SHIFTS = [kind if kind in (FrameKind.RAISED, FrameKind.LOWERED) else FrameKind.TEXT for kind in FrameKind]


class Glyph(NamedTuple):
    character: str
    """`UNREAD` for a whole stretch that could not be named. Empty where `runner_up` may have been missed."""
    left: float
    right: float
    confidence: float
    runner_up: str = ""
    kind: FrameKind = FrameKind.TEXT

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2


def text_of(glyphs: Iterable[Glyph]) -> str:
    return "".join([glyph.character for glyph in glyphs])


def share_of(kind: FrameKind, glyphs: list[Glyph]) -> float:
    """How much of a line's width is unread and of this kind."""
    covered = sum(glyph.right - glyph.left for glyph in glyphs if glyph.kind == kind)
    return covered / (glyphs[-1].right - glyphs[0].left) if covered else 0.0


def _unnamed_kind(kinds: Floats) -> FrameKind:
    upturned, other, foreign = kinds[:, _UNNAMED_KINDS].sum(0).tolist()
    if upturned > other + foreign:
        return FrameKind.UPTURNED
    return FrameKind.FOREIGN if foreign > PERHAPS_FOREIGN * (other + foreign) else FrameKind.OTHER


def decode(alphabet: str, probabilities: Floats, kinds: Floats | None = None) -> list[Glyph]:
    """Glyphs placed in frames. The alphabet starts with CTC's blank, and `probabilities` is used up."""
    best, frames = probabilities.argmax(1), np.arange(len(probabilities))
    likeliest_kinds = [FrameKind.TEXT.value] * len(probabilities)
    if kinds is not None:
        best[kinds[:, _UNNAMED_KINDS].sum(1) > UNNAMED] = alphabet.index(UNREAD)
        likeliest_kinds = kinds.argmax(1).tolist()
    sure = probabilities[frames, best]
    # Clear the winners, their neighbours' spill and the blank, which leaves the true alternatives.
    probabilities[frames, best] = probabilities[frames - 1, best] = probabilities[
        frames, best[frames - 1]
    ] = probabilities[:, 0] = 0
    seconds, missed = probabilities.argmax(1).tolist(), probabilities.sum(1)
    starts = [0, *((best[1:] != best[:-1]).nonzero()[0] + 1).tolist()]
    scores, codes, glyphs = np.where(best == 0, missed, sure).tolist(), best.tolist(), []
    for start, end in pairwise([*starts, len(best)]):
        peak, character = scores.index(max(scores[start:end]), start), alphabet[codes[start]]
        if character == UNREAD and kinds is not None:
            glyphs.append(Glyph(UNREAD, start, end, 0.0, "", _unnamed_kind(kinds[start:end])))
        elif codes[start]:
            # A comma or full stop is low by nature.
            shift = _SHIFTS[likeliest_kinds[peak]]
            shift = FrameKind.TEXT if character in ".," and shift == FrameKind.LOWERED else shift
            glyphs.append(Glyph(character, start, end, scores[peak], alphabet[seconds[peak]], shift))
        elif scores[peak] > PERHAPS_MISSED:
            glyphs.append(Glyph("", peak, peak + 1, 1 - scores[peak], alphabet[seconds[peak]]))
    return glyphs
