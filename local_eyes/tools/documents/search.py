"""The places in a document that have the words that are looked for."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from local_eyes.engines.imaging.geometry import Box, union
from local_eyes.media.documents.rows import Row

# Words that do not stand together count as one place within this many characters, which is two lines of print.
NEAR_CHARS = 160
# A place comes with the rows that begin or end within this many characters of it, and no more than two each way.
CONTEXT_CHARS, CONTEXT_ROWS = 120, 2
# A paragraph of an Office file is one row, however long. This much of it is given on either side.
MAX_SIDE_CHARS = 300

_ALIKE = str.maketrans("‘’“”‐‑‒–—−", "''\"\"------")
_IGNORED = re.compile("[\u0300-\u036f\u00ad]|~~|(?<=[^\\W\\d])-(?=[^\\W\\d])")
_BROKEN_WORD = re.compile(r"[^\W\d]-$")
_PUNCTUATION = "\"'.,;:?!()"


@dataclass(frozen=True)
class SearchHit:
    page: int
    text: str
    box: Box | None
    spread: int
    """0 when the words stand together as they were given; otherwise the characters over which they are spread."""


class Search:
    """Case, accents, hyphens and line breaks make no difference. A word may go on, but a number may not."""

    def __init__(self, words: str) -> None:
        terms = [term.strip(_PUNCTUATION) or term for term in _fold(words).split()]
        self._terms = {term: re.compile(_pattern(term)) for term in terms}
        self._phrase = re.compile(r"[\W_]{0,4}?".join(map(_pattern, terms)) or "(?!)")
        self.unseen = list(self._terms)
        """The words that no page so far has had."""
        self.pages: list[int] = []
        """Those that have every word somewhere."""

    def is_in(self, text: str) -> bool:
        folded = _fold(text)
        return bool(self._terms) and all(pattern.search(folded) for pattern in self._terms.values())

    def places(self, rows: Sequence[Row]) -> Iterator[SearchHit]:
        """On one page."""
        folded = [_fold(row.text) for row in rows]
        folded = [text[:-1] if _BROKEN_WORD.search(text[-2:]) else f"{text} " for text in folded]
        page, starts = "".join(folded), [0, *accumulate(map(len, folded))]
        hits = sorted((hit.start(), hit.end(), t) for t, term in self._terms.items() for hit in term.finditer(page))
        seen = {term for _, _, term in hits}
        self.unseen = [term for term in self.unseen if term not in seen]
        if hits and len(seen) == len(self._terms):
            self.pages.append(rows[0].page)
        spans = [(*match.span(), 0) for match in self._phrase.finditer(page)] + list(self._scattered(hits))
        given: set[tuple[int, int]] = set()
        for start, end, spread in sorted(spans, key=lambda span: span[2]):
            first, last = (bisect_right(starts, offset) - 1 for offset in (start, end - 1))
            # Folding changes a row's length but little.
            begins, ends = start - starts[first], end - starts[last]
            stretches = {(first, begins // MAX_SIDE_CHARS), (last, ends // MAX_SIDE_CHARS)}
            if not (stretches & given if spread else stretches <= given):
                given |= stretches
                boxes = [row.box for row in rows[first : last + 1] if row.box]
                text = _quoted(rows, first, begins, last, ends)
                yield SearchHit(rows[first].page, text, union(boxes) if boxes else None, spread)

    def _scattered(self, hits: list[tuple[int, int, str]]) -> Iterator[tuple[int, int, int]]:
        latest: dict[str, int] = {}
        for start, end, term in hits if len(self._terms) > 1 else ():
            latest[term] = start
            if len(latest) == len(self._terms) and (spread := end - min(latest.values())) <= NEAR_CHARS:
                yield end - spread, end, spread


def _fold(text: str) -> str:
    plain = text.lower() if text.isascii() else unicodedata.normalize("NFKD", text).casefold().translate(_ALIKE)
    # TeX draws an underscore as a line, which leaves a gap in the text.
    return " ".join(_IGNORED.sub("", plain).replace("_", " ").split())


def _pattern(term: str) -> str:
    before = r"(?<!\d)(?<!\d[.,])" if term[0].isdigit() else "(?<![a-z])" * (term[0].isascii() and term[0].isalpha())
    # 40 finds 40.00 but not 40.50, and 2.5 finds 2.50 but not 2.55.
    after = r"(?!0*[1-9])" if "." in term else r"(?!\d|[.,]0*[1-9])"
    return before + re.escape(term) + after * term[-1].isdigit()


def _quoted(rows: Sequence[Row], first: int, begins: int, last: int, ends: int) -> str:
    above, below = (
        [row.text for row in rows[max(0, first - CONTEXT_ROWS) : first]],
        rows[last + 1 : last + 1 + CONTEXT_ROWS],
    )
    own = "\n".join(row.text for row in rows[first : last + 1])
    before, after = own[:begins], own[len(own) - max(0, len(rows[last].text) - ends) :]
    middle = own[len(before) : len(own) - len(after)]
    if rows[first].header:  # a table's row is whole in itself, once its columns have their names
        return "\t".join(rows[first].header).rstrip()[: 3 * MAX_SIDE_CHARS] + "\n" + _cut(before, middle, after, 3)
    while above and len(before) < CONTEXT_CHARS:
        before = f"{above.pop()}\n{before}"
    for row in below:
        if len(after) < CONTEXT_CHARS:
            after += f"\n{row.text}"
    return _cut(before, middle, after)


def _cut(before: str, middle: str, after: str, sides: int = 1) -> str:
    most = sides * MAX_SIDE_CHARS
    if len(before) > most:
        before = "…" + before[-most:].split(" ", 1)[-1]
    if len(after) > most:
        after = after[:most].rsplit(" ", 1)[0] + "…"
    return before + middle + after
