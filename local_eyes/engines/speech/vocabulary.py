"""Contextual biasing towards names and terms that the caller expects.

A prompted recogniser also writes them where they were not said. So the prompted transcript only lends their spelling to
words of the plain one that sound like them.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from local_eyes.engines.speech.model import Segment, Word, normalise

# Two transcripts time one word this many seconds apart at most.
TIME_SLACK_SECONDS = 0.35
# The share of its phonetic key that a misrecognised term keeps: "Cooper Nettie's" has 0.8 of "Kubernetes".
MIN_SIMILARITY = 0.6
# Words that the recogniser was this sure of unprompted give way only to a term that sounds the same.
HIGH_CONFIDENCE, HOMOPHONE_SIMILARITY = 0.9, 0.85
# A term is misrecognised as this many more words at most.
MAX_EXTRA_WORDS = 3
_PHONETIC_RULES = [
    (re.compile(letters), sound)
    for letters, sound in (
        ("ph|[vw]", "f"),
        ("x", "ks"),
        ("[cs]h|j|z|c(?=[eiy])", "s"),
        ("[cqg]", "k"),
        ("b", "p"),
        ("d", "t"),
        ("m", "n"),
        ("h", ""),
        ("[aeiouy]+", "a"),
        (r"(.)\1+", r"\1"),
    )
]


def apply_vocabulary(plain: list[Segment], prompted: Sequence[Segment], terms: Sequence[str]) -> list[Segment]:
    segments = list(plain)
    for segment in prompted:
        for term, word in _occurrences(segment.words, terms):
            places = (
                (similarity, -abs(after - first), index, first, after)
                for index, other in enumerate(segments)
                if other.channel == segment.channel
                for first, after in _runs_during(other.words, word, term)
                if (similarity := _phonetic_similarity(other.words[first:after], term))
            )
            if best := max(places, default=None):
                *_, index, first, after = best
                words = segments[index].words
                spelt = (*words[:first], _in_place_of(words[first:after], word), *words[after:])
                segments[index] = replace(segments[index], words=spelt)
    return segments


def _occurrences(words: Sequence[Word], terms: Sequence[str]) -> Iterator[tuple[str, Word]]:
    """Each term that a run of words spells, and that run as one word, written as the caller wrote it."""
    wanted = {normalise(term): term for term in terms}
    longest, first = max(map(len, wanted)), 0
    while first < len(words):
        normalised, found = "", None
        for last in range(first, len(words)):
            normalised += words[last].normalised
            if len(normalised) > longest + 1:
                break
            if term := wanted.get(normalised):
                found = last, term, ""
            elif term := wanted.get(normalised.removesuffix("s")):
                found = last, term, "'s" if re.search("['’]s", words[last].text) else "s"
        if found:
            last, term, ending = found
            yield term + ending, replace(words[first], end=words[last].end, text=term + ending)
        first = (found[0] if found else first) + 1


def _runs_during(words: Sequence[Word], recognised: Word, term: str) -> Iterator[tuple[int, int]]:
    start, end = recognised.start - TIME_SLACK_SECONDS, recognised.end + TIME_SLACK_SECONDS
    during = [index for index, word in enumerate(words) if start <= word.middle <= end]
    most = MAX_EXTRA_WORDS + (len(term.split()) if term.isascii() else len(term))
    return ((first, last + 1) for first in during for last in during if 0 <= last - first < most)


def _phonetic_similarity(words: Sequence[Word], term: str) -> float:
    """0 where the words may not give way to the term."""
    recognised, wanted = "".join(word.normalised for word in words), normalise(term)
    if recognised == wanted:
        return 2.0  # better than any homophone
    similarity = SequenceMatcher(None, _phonetic_key(recognised), _phonetic_key(wanted)).ratio()
    # Chinese characters that sound alike look nothing alike, but each is one syllable.
    if len(recognised) == len(wanted) and re.fullmatch(r"[\u4e00-\u9fff]+", recognised + wanted):
        similarity = MIN_SIMILARITY + (1 - MIN_SIMILARITY) * similarity
    is_confident = min(word.confidence for word in words) >= HIGH_CONFIDENCE
    return similarity if similarity >= (HOMOPHONE_SIMILARITY if is_confident else MIN_SIMILARITY) else 0.0


def _phonetic_key(normalised: str) -> str:
    """A rough phonetic key, with one letter for those that are easily confused."""
    key = "".join(letter for letter in unicodedata.normalize("NFKD", normalised) if not unicodedata.combining(letter))
    for letters, sound in _PHONETIC_RULES:
        key = letters.sub(sound, key)
    return key


def _in_place_of(words: Sequence[Word], term: Word) -> Word:
    """The term, with the time and the punctuation of the words that it replaces."""
    opening, closing = re.findall(r"^\W*", words[0].text)[0], re.findall(r"\W*$", words[-1].text)[0]
    text = opening.removesuffix(term.text[0]) + term.text + closing.lstrip(term.text[-1])
    return Word(words[0].start, words[-1].end, text, max(term.confidence, min(word.confidence for word in words)))
