"""The lines of a transcript that have given words."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from local_eyes.tools.transcript.formats import SpokenLine

# "refund" finds "refunds" and "refunded". A shorter word would match unrelated ones: "car" and "cards".
MIN_STEM_LETTERS, MAX_ENDING_LETTERS = 4, 3
# A name that was misrecognised keeps this share of its letters.
MIN_SIMILARITY = 0.7


def terms(text: str) -> list[str]:
    """Words, or single characters in kana and Chinese."""
    return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.casefold())


def matching_lines(lines: Sequence[SpokenLine], words: str) -> list[SpokenLine]:
    """Those that have all the words, or a part of them as a phrase, each between its neighbours."""
    wanted = terms(words)
    said = [terms(line.text) for line in lines]
    found = {n for n, own in enumerate(said) if all(any(_is_inflection(term, word) for term in own) for word in wanted)}
    all_terms = [(n, term) for n, own in enumerate(said) for term in own]
    for first in range(len(all_terms) - len(wanted) + 1):
        run = all_terms[first : first + len(wanted)]
        if all(_is_inflection(term, word) for (_, term), word in zip(run, wanted, strict=True)):
            found.update(n for n, _ in run)
    return [line for n, line in enumerate(lines) if found & {n - 1, n, n + 1}]


def nearest_line(lines: Sequence[SpokenLine], words: str) -> SpokenLine | None:
    """The one in which the words may have been misrecognised."""
    wanted = terms(words)
    matcher = SequenceMatcher(None, b="".join(wanted))
    best, nearest = MIN_SIMILARITY, None
    for line in lines:
        said = terms(line.text)
        for run in (said[n : n + len(wanted) + extra] for n in range(len(said)) for extra in (0, 1)):
            matcher.set_seq1("".join(run))
            if matcher.quick_ratio() > best and matcher.ratio() > best:
                best, nearest = matcher.ratio(), line
    return nearest


def _is_inflection(term: str, word: str) -> bool:
    may_inflect = len(word) >= MIN_STEM_LETTERS and word.isalpha()
    return term == word or (may_inflect and term.startswith(word) and len(term) <= len(word) + MAX_ENDING_LETTERS)
