"""Answering a question from a transcript of any length. The model names lines; their times are measured."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field

from local_eyes.ask.budget import item_size, text_size
from local_eyes.ask.grounding import Measured
from local_eyes.call import Call
from local_eyes.tools.transcript.formats import SpokenLine, attributed, clock

# Each part repeats the end of the one before, so that an exchange on the border is seen whole.
OVERLAP_LINES = 2

_REPLY = (
    "In `lines` give the numbers in square brackets of the lines that support the answer. "
    "If nothing there bears on the question, set `found` to false and say so. Add no knowledge of your own."
)
READ = f"DATA holds a question and numbered lines of a recording's transcript. Answer from those lines alone. {_REPLY}"
COMBINE = (
    "DATA holds a question, and notes on consecutive parts of one recording, each with the numbered lines that it "
    f"rests on. Combine them into one answer; a later part may correct an earlier one. {_REPLY}"
)


class CitedAnswer(BaseModel):
    found: bool
    lines: Annotated[list[int], Field(max_length=6)]
    answer: Annotated[str, Field(max_length=700)]


@dataclass(frozen=True)
class _Excerpt:
    """Material for the model, and the numbers of the lines in it."""

    text: str
    lines: list[int]

    @property
    def size(self) -> int:
        return item_size(self.text)


def answer_question(call: Call, question: str, lines: list[SpokenLine]) -> tuple[str, list[SpokenLine]]:
    """The answer and the lines that support it. Every line is read, in as many requests as that takes."""
    budget = call.require_model().text_budget - text_size(question)
    has_several = len({line.speaker for line in lines}) > 1
    said = [attributed(line.text, line.speaker) if has_several else line.text for line in lines]
    numbered = [_Excerpt(f"[{n}] {clock(line.start)} {said[n - 1]}", [n]) for n, line in enumerate(lines, 1)]
    parts = _pack(numbered, budget, OVERLAP_LINES)
    replies = _ask_each(call, READ, question, "transcript", parts)
    while len(found := [reply for reply in replies if reply.found]) > 1:
        notes = [_Excerpt("\n".join([r.answer, *(numbered[n - 1].text for n in r.lines)]), r.lines) for r in found]
        replies = _ask_each(call, COMBINE, question, "notes", _pack(notes, budget, overlap=0))
    reply = (found or replies)[0]
    measured = Measured([*said, *(clock(line.start) for line in lines)], asked=question)
    answer = measured.ground(reply.answer)
    if warning := measured.warning(answer):
        call.warn(warning)
    if reply.found and not reply.lines:
        call.warn("The model named no line of the transcript in support of its answer.")
    return answer, [lines[n - 1] for n in reply.lines] if reply.found else []


def _ask_each(call: Call, instruction: str, question: str, name: str, parts: list[list[_Excerpt]]) -> list[CitedAnswer]:
    replies = []
    for done, part in enumerate(parts):
        call.progress(done, len(parts), f"reading the {name}")
        reply = call.ask(
            CitedAnswer, instruction, facts={"question": question, name: [excerpt.text for excerpt in part]}
        )
        shown = {number for excerpt in part for number in excerpt.lines}
        replies.append(reply.model_copy(update={"lines": sorted(shown & set(reply.lines))}))
    return replies


def _pack(excerpts: list[_Excerpt], budget: int, overlap: int) -> list[list[_Excerpt]]:
    """Parts within the budget. Each takes two new excerpts at least, so that combining notes comes to an end."""
    parts: list[list[_Excerpt]] = [[]]
    size = fresh = 0
    for excerpt in excerpts:
        if fresh >= 2 and size + excerpt.size > budget:
            parts.append(parts[-1][len(parts[-1]) - overlap :])
            size, fresh = sum(repeated.size for repeated in parts[-1]), 0
        parts[-1].append(excerpt)
        size, fresh = size + excerpt.size, fresh + 1
    return parts
