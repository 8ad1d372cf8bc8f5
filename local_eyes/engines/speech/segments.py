"""From words to the segments of a transcript."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from local_eyes.engines.speech.model import Segment, Word

# A silence this long ends a segment even in mid-sentence.
PAUSE_SECONDS = 1.0
# About what a two-line subtitle can show.
MAX_SEGMENT_CHARS = 100
MAX_SEGMENT_SECONDS = 8.0
# In choosing where to break a long sentence, a comma is worth this long a pause.
COMMA_SECONDS = 0.4

# A segment was recorded on two tracks when this share of its words is on the other too, this close in time.
DUPLICATE_SECONDS = 0.7
DUPLICATE_SHARE = 0.5

_SENTENCE_END = re.compile(r"[.!?。！？؟।][\"'”»)」]*$")
_ABBREVIATION = re.compile(r"(?:Mrs?|Ms|Dr|Prof|St|Sra?|vs|[A-Z]|(?:\w\.)+\w)\.")
_CLAUSE_END = re.compile(r"[,;:，、；：،]$")


def split_segment(segment: Segment) -> list[Segment]:
    """Sentences, with long ones broken at a comma or a pause."""
    sentences = [[segment.words[0]]]
    for word, following in pairwise(segment.words):
        if _ends_sentence(word) or following.start - word.end >= PAUSE_SECONDS:
            sentences.append([])
        sentences[-1].append(following)
    return [replace(segment, words=tuple(part)) for sentence in sentences for part in _split_long(sentence)]


def main_language(segments: Iterable[Segment]) -> str | None:
    counts = Counter(segment.language for segment in segments for _ in segment.words)
    return max(counts, key=counts.__getitem__, default=None)


def within(segments: Iterable[Segment], start: float, end: float) -> list[Segment]:
    """A word belongs where its middle lies, so windows that meet share none and miss none."""
    cut = ((segment, tuple(word for word in segment.words if start <= word.middle < end)) for segment in segments)
    return [replace(segment, words=words) for segment, words in cut if words]


def without_duplicates(segments: Iterable[Segment], other_track: Iterator[Segment]) -> Iterator[Segment]:
    """The segments that the other track does not hold too. Both are in order of time."""
    nearby: list[Word] = []
    for segment in segments:
        while (not nearby or nearby[-1].start < segment.end) and (other := next(other_track, None)):
            nearby += other.words
        nearby = [word for word in nearby if word.end > segment.start - DUPLICATE_SECONDS]
        duplicates = sum(any(_is_duplicate(word, other) for other in nearby) for word in segment.words)
        if duplicates < DUPLICATE_SHARE * len(segment.words):
            yield segment


def ends_clause(word: Word) -> bool:
    return bool(_CLAUSE_END.search(word.text)) or _ends_sentence(word)


def _is_duplicate(word: Word, other: Word) -> bool:
    return abs(word.middle - other.middle) <= DUPLICATE_SECONDS and word.normalised == other.normalised


def _ends_sentence(word: Word) -> bool:
    return bool(_SENTENCE_END.search(word.text)) and not _ABBREVIATION.fullmatch(word.text.strip())


def _split_long(words: list[Word]) -> list[list[Word]]:
    is_short = sum(len(word.text) for word in words) <= MAX_SEGMENT_CHARS
    if len(words) < 2 or (is_short and words[-1].end - words[0].start <= MAX_SEGMENT_SECONDS):
        return [words]

    def cut_score(cut: int) -> float:
        comma = COMMA_SECONDS if ends_clause(words[cut - 1]) else 0
        return comma + words[cut].start - words[cut - 1].end - abs(cut / len(words) - 0.5)

    cut = max(range(1, len(words)), key=cut_score)
    return _split_long(words[:cut]) + _split_long(words[cut:])
