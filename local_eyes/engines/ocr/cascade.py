"""The best reading of a patch at the least cost: the quick recogniser, and another only where that one is unsure."""

from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from local_eyes.engines.imaging.geometry import height
from local_eyes.engines.ocr.alphabets import AN_ICON, LATIN, MULTILINGUAL, FrameKind
from local_eyes.engines.ocr.corrections import (
    SURE_SPACE,
    with_look_alikes_doubted,
    with_narrow_spaces,
    with_ties_broken,
    without_repeats,
)
from local_eyes.engines.ocr.ctc import Glyph, share_of, text_of
from local_eyes.engines.ocr.fusion import SAME_MARKS, STROKES, differ_in_shape, fused
from local_eyes.engines.ocr.patches import Patch, widest_gap
from local_eyes.engines.ocr.recognisers import FullRecogniser, LineRecogniser, Query
from local_eyes.engines.ocr.scripts import NOT_LATIN
from local_eyes.engines.page.lines import UNREAD

Span = tuple[int, int]

# How likely every character must be for a word to stand. The quick recogniser learnt from drawn text alone, so it is
# trusted less on paper and in photographs.
ACCEPTED_CRISP, ACCEPTED_RARE, ACCEPTED_ROUGH = 0.8, 0.95, 0.92
# A word of fewer characters is read again with its neighbours, which show how tall its letters are.
SHORT_WORD = 4
# With more than this share of its characters in doubt, a line is read again whole.
WHOLE_LINE_SHARE = 0.7
# Mean probabilities, below which letters of another script, and the full recogniser's rare characters, are guesses.
BELIEVABLE_SCRIPT, BELIEVABLE_RARE = 0.7, 0.6
# In worn print another script needs this share of a line to be tried, and so many sure letters to be believed. One
# that cannot be read needs the last share.
WORN_FOREIGN_SHARE, FEWEST_WORN_LETTERS, WORN_UNKNOWN_SHARE = 0.15, 2, 0.5
# A word this low may have no tall letter, and is then enlarged far more than a line is.
FLAT_WORD_PIXELS = 14
# The share of a line that makes it upside down.
UPTURNED_SHARE = 0.5


def _words(glyphs: list[Glyph]) -> list[Span]:
    spaces = [index for index, glyph in enumerate(glyphs) if glyph.character == " " and glyph.confidence > SURE_SPACE]
    return [(before + 1, after) for before, after in pairwise([-1, *spaces, len(glyphs)]) if after > before + 1]


def _is_accepted(glyph: Glyph, *, crisp: bool) -> bool:
    """Whether the full recogniser has nothing to add."""
    # Training has few accented letters, and no shape to tell I from l by.
    usual = crisp and glyph.character.isascii() and not {glyph.character, glyph.runner_up} <= STROKES
    if glyph.confidence >= (ACCEPTED_CRISP if usual else ACCEPTED_RARE if crisp else ACCEPTED_ROUGH):
        return True
    same_mark = glyph.character.translate(SAME_MARKS) == glyph.runner_up.translate(SAME_MARKS) != ""
    return same_mark or (crisp and differ_in_shape(glyph.character, glyph.runner_up))


def _doubtful(glyphs: list[Glyph], patch: Patch, *, latin: bool) -> list[Span]:
    """Runs of words to read again. The full recogniser lacks the other scripts, so there only what is marked for it."""
    spans: list[Span] = []
    words = _words(glyphs)
    for index, (start, end) in enumerate(words):
        word = glyphs[start:end]
        if latin:
            # An icon that touches a word is as likely to be a damaged letter.
            icon = AN_ICON in text_of(word)
            wanted = (
                bool(text_of(word).strip(AN_ICON))
                if icon
                else not all(_is_accepted(g, crisp=patch.crisp) for g in word)
            )
        else:
            wanted = any(glyph.kind == FrameKind.OTHER for glyph in word) and not NOT_LATIN.search(text_of(word))
        if wanted:
            if latin and end - start < SHORT_WORD:
                start, end = words[max(0, index - 1)][0], words[min(len(words) - 1, index + 1)][1]
            spans.append((spans.pop()[0] if spans and spans[-1][1] >= start - 1 else start, end))
    most = sum(end - start for start, end in spans) > WHOLE_LINE_SHARE * len(glyphs)
    # Over a photograph the gaps between words cannot be found.
    return [(0, len(glyphs))] if latin and spans and (most or patch.background is None) else spans


def _part(patch: Patch, glyphs: list[Glyph], start: int, end: int) -> Patch:
    left, top, right, bottom = patch.box
    if start:
        left = widest_gap(patch, glyphs[start - 1].x)[1]
    if end < len(glyphs):
        right = widest_gap(patch, glyphs[end].x)[0]
    return replace(patch, box=(left, top, max(right, left + 1), bottom))


def _mean_confidence(glyphs: list[Glyph]) -> float:
    return fmean([glyph.confidence for glyph in glyphs if glyph.character.strip()] or [0])


def _is_other_script(glyphs: list[Glyph], patch: Patch) -> bool:
    """Whether a multilingual reading is to be believed. Damaged Latin letters pass for a few of any script."""
    unknown = share_of(FrameKind.FOREIGN, glyphs) + share_of(FrameKind.UPTURNED, glyphs)
    if unknown > max(share_of(FrameKind.OTHER, glyphs), 0 if patch.crisp else WORN_UNKNOWN_SHARE):
        return True
    letters = [glyph for glyph in glyphs if NOT_LATIN.match(glyph.character)]
    if patch.crisp:
        # One shape by itself is more often an icon.
        return len(text_of(glyphs)) > 1 and _mean_confidence(letters) > BELIEVABLE_SCRIPT
    sure = sum(glyph.confidence > BELIEVABLE_SCRIPT for glyph in letters)
    return sure >= max(FEWEST_WORN_LETTERS, len(letters) / 2)


def _with_latin_words(glyphs: list[Glyph], quick: list[Glyph]) -> list[Glyph]:
    """A multilingual reading, with its Latin words as the quick recogniser has them where that is surer."""
    for start, end in reversed(_words(glyphs)):
        left, right = glyphs[start - 1].x if start else -1e9, glyphs[end].x if end < len(glyphs) else 1e9
        same = [glyph for glyph in quick if left < glyph.right and glyph.left < right and glyph.character != " "]
        surer = min((g.confidence for g in same), default=0) > min(g.confidence for g in glyphs[start:end])
        if surer and not NOT_LATIN.search(text_of(glyphs[start:end])):
            glyphs = [*glyphs[:start], *same, *glyphs[end:]]
    return glyphs


def _query(patch: Patch, glyphs: list[Glyph], start: int, end: int) -> Query:
    unread = sum(glyph.right - glyph.left for glyph in glyphs[start:end] if glyph.character == UNREAD)
    # An unread stretch has about two Latin letters, or one ideograph of twice their width, to its height.
    characters = len(text_of(glyphs[start:end])) + 2 * unread / height(patch.box)
    return Query(_part(patch, glyphs, start, end), characters, rare=bool(unread))


def _better_of(glyphs: list[Glyph], full: list[Glyph], query: Query) -> list[Glyph]:
    if not query.rare:
        return fused(glyphs, full, crisp=query.patch.crisp) if text_of(full) else glyphs
    return full if _mean_confidence(full) > BELIEVABLE_RARE or UNREAD not in text_of(glyphs).split() else glyphs


def _with_headroom(patch: Patch) -> Patch:
    left, top, right, bottom = patch.box
    return replace(patch, box=(left, max(0, top - height(patch.box) // 2), right, bottom + height(patch.box) // 2))


@dataclass
class LineHypothesis:
    """The best reading of a patch so far."""

    patch: Patch
    glyphs: list[Glyph]
    latin: bool = True
    """Whether the glyphs are the quick recogniser's."""

    @property
    def upturned_share(self) -> float:
        return share_of(FrameKind.UPTURNED, self.glyphs)


class Cascade:
    """Each step takes all the patches, which keeps a network busy while Python prepares and decodes."""

    def __init__(self) -> None:
        self.quick = LineRecogniser("quick.onnx", LATIN)
        self.multilingual = LineRecogniser("multilingual.onnx", MULTILINGUAL)
        self.full = FullRecogniser()

    def forget(self) -> None:
        for recogniser in (self.quick, self.multilingual, self.full):
            recogniser.decoded.clear()

    def read(self, patches: list[Patch]) -> list[LineHypothesis]:
        """A patch is turned over if it was upside down. Its glyphs run from left to right."""
        lines = self._upright(self.read_by_shape(patches))
        for line in lines:
            if line.patch.crisp:
                line.glyphs = with_ties_broken(with_narrow_spaces(line.glyphs, line.patch))
            else:
                line.glyphs = with_look_alikes_doubted(line.glyphs)
        # From the right, so that replacing a span leaves the others where they were.
        spans = [(line, span) for line in lines for span in _doubtful(line.glyphs, line.patch, latin=line.latin)[::-1]]
        queries = [_query(line.patch, line.glyphs, *span) for line, span in spans]
        for (line, (start, end)), query, full in zip(spans, queries, self.full.read(queries), strict=True):
            line.glyphs[start:end] = _better_of(line.glyphs[start:end], full, query)
        return lines

    def read_by_shape(self, patches: list[Patch]) -> list[LineHypothesis]:
        lines = list(map(LineHypothesis, patches, self.quick.read(patches)))
        foreign = [
            line
            for line in lines
            if share_of(FrameKind.FOREIGN, line.glyphs) > (0 if line.patch.crisp else WORN_FOREIGN_SHARE)
        ]
        for line, glyphs in zip(foreign, self.multilingual.read(line.patch for line in foreign), strict=True):
            if _mean_confidence(glyphs) < BELIEVABLE_SCRIPT and height(line.patch.box) < FLAT_WORD_PIXELS:
                glyphs = max(glyphs, *self.multilingual.read([_with_headroom(line.patch)]), key=_mean_confidence)
            if _is_other_script(glyphs, line.patch):
                line.glyphs, line.latin = _with_latin_words(without_repeats(glyphs, line.patch), line.glyphs), False
        return lines

    def _upright(self, lines: list[LineHypothesis]) -> list[LineHypothesis]:
        upturned = [line.patch for line in lines if line.upturned_share > UPTURNED_SHARE]
        turned = zip(upturned, self.read_by_shape([patch.turned_over() for patch in upturned]), strict=True)
        better = {patch: line for patch, line in turned if line.upturned_share <= UPTURNED_SHARE}
        return [better.get(line.patch, line) for line in lines]
