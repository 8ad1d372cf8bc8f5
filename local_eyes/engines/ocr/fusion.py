"""Making one reading of two. Where they differ, the surer one wins, and keeps the other as its doubt."""

import math
from difflib import SequenceMatcher

from local_eyes.engines.ocr.ctc import PERHAPS_MISSED, Glyph, text_of

# Characters that are easily taken for each other, and whose slips are hard to notice.
LOOK_ALIKES = ("0Oo", "1lIi|", "5Ss", "8B", "2Z", "9gq", ".,", "'`‘’", '"“”')
# A second recogniser tells these apart no better than the first.
SAME_MARKS = str.maketrans("‘’`“”–—−·", "'''\"\"---•")
# Small print, and many a font, draws these letters the same.
STROKES = frozenset("Iil")
# No recogniser is believed beyond this probability.
SUREST = 0.999
# How much the full recogniser's log odds count against ours: on a screen, which ours was trained on, and on worn print.
CRISP_WEIGHT, ROUGH_WEIGHT = 0.6, 1.3
# A look-alike that the two disagree on is never surer than this, so that the doubt is reported.
DISPUTED = 0.8


def look_alike(first: str, second: str) -> bool:
    return "" != first != second != "" and any(first in group and second in group for group in LOOK_ALIKES)


def differ_in_shape(first: str, second: str) -> bool:
    """Look-alikes that a screen draws differently. Between letters such as I and l, often only spelling can choose."""
    return look_alike(first, second) and not (first + second).isalpha()


def _log_odds(glyphs: list[Glyph], gaps: list[Glyph]) -> float:
    """Of the least sure glyph. Where there is none, of there being none."""
    sure = min((glyph.confidence for glyph in glyphs or gaps), default=1 - PERHAPS_MISSED / 2)
    sure = min(max(sure, 1 - SUREST), SUREST)
    return math.log(sure / (1 - sure))


def _gaps_at(index: int, letters: list[Glyph], glyphs_read: list[Glyph]) -> list[Glyph]:
    """The possible misses just before a letter."""
    left, right = letters[index - 1].x if index else -math.inf, letters[index].x if index < len(letters) else math.inf
    return [glyph for glyph in glyphs_read if not glyph.character and left < glyph.x < right]


def fused(ours: list[Glyph], full: list[Glyph], *, crisp: bool) -> list[Glyph]:
    """On a screen the full recogniser does not choose between look-alikes, since it goes by spelling."""
    first, second = ([glyph for glyph in glyphs_read if glyph.character] for glyphs_read in (ours, full))
    a, b = (text_of(letters).translate(SAME_MARKS) for letters in (first, second))
    weight, glyphs = CRISP_WEIGHT if crisp else ROUGH_WEIGHT, []
    for change, start, end, other_start, other_end in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        mine, theirs = first[start:end], second[other_start:other_end]
        blocks = (
            [([one], [other]) for one, other in zip(mine, theirs, strict=True)]
            if len(mine) == len(theirs)
            else [(mine, theirs)]
        )
        for mine, theirs in blocks:
            second_best = mine[0].runner_up if change == "equal" else text_of(theirs)
            if crisp and len(mine) == 1 and len(second_best) == 1 and differ_in_shape(mine[0].character, second_best):
                glyphs += mine
            elif change == "equal":
                glyphs.append(mine[0]._replace(confidence=max(mine[0].confidence, theirs[0].confidence)))
            else:
                lead = _log_odds(mine, _gaps_at(start, first, ours))
                pair = text_of(mine + theirs)
                spelling = (len(pair) == 2 and set(pair) <= STROKES) or (
                    not pair.isascii() and len(set(pair.lower())) == 1 < len(pair)
                )
                lead -= (ROUGH_WEIGHT if spelling else weight) * _log_odds(theirs, _gaps_at(other_start, second, full))
                winners, losers = (mine, theirs) if lead > 0 else (theirs, mine)
                sure, loser = 1 / (1 + math.exp(-abs(lead))), text_of(losers)[:1]
                sure = min(sure, DISPUTED) if look_alike(text_of(winners), loser) else sure
                glyphs += [glyph._replace(confidence=sure, runner_up=loser) for glyph in winners]
    return glyphs
