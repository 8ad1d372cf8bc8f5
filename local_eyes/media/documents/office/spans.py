"""A paragraph's runs of formatted text, as plain text and the notes on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

from local_eyes.engines.page.notation import lowered, raised, struck
from local_eyes.media.documents.model import Note

# A pending change is quoted with this many characters on either side.
CONTEXT_CHARS = 60

HIGHLIGHT = Note("highlight", "")
# Marks a slide, a sheet, a row, a column or a value that is read although it is not shown.
HIDDEN = "[hidden]"


class Span(NamedTuple):
    text: str
    rise: int = 0  # above 0 when raised, below when lowered
    is_struck: bool = False
    marks: tuple[Note, ...] = ()
    """The notes that it is part of, still without its words."""

    @property
    def is_deleted(self) -> bool:
        return any(mark.kind == "deletion" for mark in self.marks)


def rise_of(alignment: str | None) -> int:
    return {"superscript": 1, "subscript": -1}.get(alignment or "", 0)


def write_spans(spans: Sequence[Span]) -> str:
    """With pending changes accepted."""
    return _written([span for span in spans if not (span.marks and span.is_deleted)])


def one_line(text: str) -> str:
    return " ".join(text.split())


def notes_on(spans: Sequence[Span]) -> Iterator[Note]:
    """One for each unbroken stretch of a link, a highlight or a change."""
    if not any(span.marks for span in spans):
        return
    shown = [write_spans([span]) for span in spans]
    whole, starts = "".join(shown), [0, *accumulate(map(len, shown))]
    began: dict[Note, int] = {}
    for index, span in enumerate([*spans, Span("")]):
        for mark in [mark for mark in began if mark not in span.marks]:
            first = began.pop(mark)
            stretch = spans[first:index]
            words = one_line(_written(stretch) if mark.kind == "deletion" else write_spans(stretch))
            if words and mark.kind in ("insertion", "deletion"):
                yield replace(mark, text=words, about=_around(whole, starts[first], starts[index]))
            elif words:
                yield replace(mark, text=mark.text or words, about=words)
        began = dict.fromkeys(span.marks, index) | began


def _written(spans: Sequence[Span]) -> str:
    text = ""
    for is_struck, stretch in groupby(spans, key=lambda span: span.is_struck):
        part = ""
        for rise, alike in groupby(stretch, key=lambda span: span.rise):
            words = "".join(span.text for span in alike)
            part += words if not rise else raised(words) if rise > 0 else lowered(words)
        text += struck(part) if is_struck else part
    return text


def _around(text: str, start: int, end: int) -> str:
    before, after = text[max(0, start - CONTEXT_CHARS) : start], text[end : end + CONTEXT_CHARS]
    if start > CONTEXT_CHARS:
        before = "…" + before.split(" ", 1)[-1]
    if end + CONTEXT_CHARS < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    return one_line(before + text[start:end] + after)
