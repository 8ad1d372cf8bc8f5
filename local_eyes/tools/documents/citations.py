"""Which pages a model's words come from. The model names no page: its quotations are looked up."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

# Anything shorter turns up by chance.
MIN_QUOTE_CHARS = 8
# Without a quotation, a passage supports a claim when it holds every number and this share of the claim's words.
MIN_SHARED_WORDS = 0.75
MIN_CLAIM_WORDS = 2
PASSAGE_LINES = 3
MAX_PASSAGE_CHARS = 400
# Words that stand on more pages than this are a header or a refrain; the first pages are cited.
MAX_PAGES_PER_QUOTE = 3

# Han and kana have no spaces, so each character counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d\u3040-\u9fff]+")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])-\n\s*(?=[^\W\d])")


@dataclass(frozen=True)
class Citation:
    page: int
    quote: str
    """In the document's own spelling."""


def cite(claim: str, quotes: Iterable[str], pages: Mapping[int, str]) -> list[Citation]:
    """Where the quotations stand; failing that, where the claim's own words do."""
    found = [citation for quote in quotes for citation in _quoted(quote, pages)]
    return list(dict.fromkeys(found or _paraphrased(claim, pages)))


def _quoted(quote: str, pages: Mapping[int, str]) -> list[Citation]:
    words = _WORD.findall(_BROKEN_WORD.sub("", quote))
    if sum(map(len, words)) < MIN_QUOTE_CHARS:
        return []
    pattern = re.compile(
        r"(?<![A-Za-z0-9])" + r"[\W_]{0,40}?".join(map(re.escape, words)) + r"(?![A-Za-z0-9]|[.,]\d)", re.IGNORECASE
    )
    matches = ((number, pattern.search(_BROKEN_WORD.sub("", text))) for number, text in pages.items())
    return [Citation(number, " ".join(match[0].split())) for number, match in matches if match][:MAX_PAGES_PER_QUOTE]


def _paraphrased(claim: str, pages: Mapping[int, str]) -> list[Citation]:
    wanted = _content_words(claim)
    numbers = {word for word in wanted if word[0].isdigit()}
    if len(wanted) < MIN_CLAIM_WORDS:
        return _quoted(claim, pages)
    best: tuple[int, int, Citation | None] = (0, 0, None)
    for number, text in pages.items():
        lines = [line for line in _BROKEN_WORD.sub("", text).split("\n") if line.strip()]
        shared = [wanted & _content_words(line) for line in lines]
        for first in (index for index, words in enumerate(shared) if words):
            held: set[str] = set()
            for last, words in enumerate(shared[first : first + PASSAGE_LINES], first):
                held |= words
                if (
                    numbers <= held
                    and len(held) >= MIN_SHARED_WORDS * len(wanted)
                    and (len(held), first - last) > best[:2]
                ):
                    passage = " ".join(" ".join(lines[first : last + 1]).split())
                    best = len(held), first - last, Citation(number, passage[:MAX_PASSAGE_CHARS])
    return [best[2]] if best[2] else []


def _content_words(text: str) -> set[str]:
    """Numbers, and words long enough not to be mere grammar."""
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return {word for word in words if len(word) > 3 or word[0].isdigit() or not word.isascii()}
