"""Summarising and answering over a whole document: notes on each part, then notes on the notes."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from cachetools import LRUCache
from pydantic import BaseModel, Field

from local_eyes.ask.budget import item_size
from local_eyes.ask.grounding import Measured
from local_eyes.call import Call
from local_eyes.tools.documents.citations import Citation, cite
from local_eyes.tools.documents.parts import Portion, as_facts, room_for_text, split_document

MAX_KEY_POINTS = 10
MAX_CITATIONS = 12

_READ = (
    "DATA holds pages of a document. Give them a short `title` and a `summary`, and list their most important "
    "`key_points`, each with a short `quote`, copied word for word, that supports it."
)
_ANSWER = (
    " If these pages answer the question in DATA, or part of it, copy the sentences that do into `quotes` and give "
    "the `answer`. If they do not, `quotes` is empty and `answer` is null. Name no page numbers."
)
_JOIN_SUMMARIES = "DATA holds summaries of consecutive parts of one document. Write one `summary` of them all."
_JOIN_ANSWERS = (
    "DATA holds a question, and findings from different parts of one document. Give one `answer` from the findings "
    "alone, leaving out those that do not bear on it, and copy the `quotes` that support it. Name no page numbers."
)

Quote = Annotated[str, Field(max_length=240)]
Item = TypeVar("Item")


class QuotedPoint(BaseModel):
    point: str = Field(max_length=240)
    quote: Quote


class DocumentSummary(BaseModel):
    summary: str = Field(max_length=1000)


class Notes(DocumentSummary):
    title: str = Field(max_length=80)
    key_points: list[QuotedPoint] = Field(max_length=5)


class QuotedAnswer(BaseModel):
    quotes: list[Quote] = Field(max_length=4)
    answer: str | None = Field(max_length=1000)


class NotesAndAnswer(QuotedAnswer, Notes):
    pass


@dataclass(frozen=True)
class Claim:
    text: str
    citations: Sequence[Citation]

    @property
    def pages(self) -> list[int]:
        return sorted({citation.page for citation in self.citations})


@dataclass(frozen=True)
class Digest:
    summary: str
    titles: list[tuple[str, int]]
    """One for each part, with its first page."""
    key_points: list[Claim]
    answer: Claim | None


# The notes so far on documents whose digest failed midway, so that calling again spends no quota on them.
_unfinished: LRUCache[int, list[Notes]] = LRUCache(maxsize=4)
_lock = threading.Lock()


def digest(call: Call, texts: Mapping[int, str], question: str | None) -> Digest:
    model = call.require_model()
    room = room_for_text(model, question or "")
    parts = split_document(texts, room)
    task = hash((model.url, model.identity, room, question, *texts.items()))
    with _lock:
        # A copy, as another thread may be at the same task.
        taken = _unfinished[task] = list(_unfinished.get(task, []))
    summaries, titles, points, findings = [], [], [], []
    for done, part in enumerate(parts):
        call.progress(done, len(parts), "summarising")
        if done == len(taken):
            taken.append(_take_notes(call, part, question))
        notes, ground = taken[done], Measured(part.values(), question).ground
        if isinstance(notes, NotesAndAnswer) and notes.answer and notes.answer.strip():
            findings.append(_claim(ground(notes.answer), notes.quotes, part))
        summaries.append(ground(notes.summary))
        titles.append((notes.title, min(part)))
        points.append([_claim(ground(item.point), [item.quote], part) for item in notes.key_points if item.point])

    def join_summaries(group: list[str]) -> str:
        return Measured(group).ground(call.ask(DocumentSummary, _JOIN_SUMMARIES, facts={"summaries": group}).summary)

    def join_findings(group: list[Claim]) -> Claim:
        listed = [{"answer": claim.text, "quotes": [item.quote for item in claim.citations]} for claim in group]
        reply = call.ask(QuotedAnswer, _JOIN_ANSWERS, facts={"question": question, "findings": listed})
        citations = [citation for claim in group for citation in claim.citations]
        pages = {citation.page: texts[citation.page] for citation in citations}
        if not reply.answer:
            return group[0]
        return _claim(Measured(pages.values(), question).ground(reply.answer), reply.quotes, pages)

    # A part that does not hold the answer tempts a model to make one up. It cannot make up a quotation.
    findings = [claim for claim in findings if claim.citations] or findings
    found = Digest(
        _reduce(summaries, item_size, room, join_summaries),
        titles,
        _sample_points(points),
        _reduce(findings, _size, room, join_findings) if findings else None,
    )
    with _lock:
        _unfinished.pop(task, None)
    return found


def _take_notes(call: Call, part: Portion, question: str | None) -> Notes:
    facts: dict[str, Any] = {"pages": as_facts(part)}
    if question:
        return call.ask(NotesAndAnswer, _READ + _ANSWER, facts=facts | {"question": question})
    return call.ask(Notes, _READ, facts=facts)


def _claim(text: str, quotes: Sequence[str], pages: Portion) -> Claim:
    return Claim(text, cite(text, quotes, pages)[:MAX_CITATIONS])


def _size(claim: Claim) -> int:
    return item_size(claim.text) + sum(item_size(citation.quote) for citation in claim.citations)


def _reduce(items: list[Item], size: Callable[[Item], int], room: int, join: Callable[[list[Item]], Item]) -> Item:
    while len(items) > 1:
        items = [join(group) if len(group) > 1 else group[0] for group in _groups(items, size, room)]
    return items[0]


def _groups(items: list[Item], size: Callable[[Item], int], room: int) -> Iterator[list[Item]]:
    """At least two to a group, so that every round shortens the list."""
    group: list[Item] = []
    for item in items:
        if len(group) >= 2 and sum(map(size, [*group, item])) > room:
            yield group
            group = []
        group.append(item)
    yield group


def _sample_points(by_part: list[list[Claim]]) -> list[Claim]:
    """Points from all through the document: each part's first before any part's second, and supported ones first."""
    by_part = [sorted(points, key=lambda claim: not claim.citations) for points in by_part if points]
    if len(by_part) > MAX_KEY_POINTS:
        by_part = [by_part[round(step * (len(by_part) - 1) / (MAX_KEY_POINTS - 1))] for step in range(MAX_KEY_POINTS)]
    places = sorted((rank, part) for part, points in enumerate(by_part) for rank in range(len(points)))
    chosen: dict[str, Claim] = {}
    for rank, part in sorted(places[:MAX_KEY_POINTS], key=lambda place: place[::-1]):
        chosen.setdefault(by_part[part][rank].text, by_part[part][rank])
    return list(chosen.values())
