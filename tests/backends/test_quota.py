"""A long document under Gemma's quota, on a clock of the test's own."""

import re

import pytest

from local_eyes import analyze_document
from tests.asking import failure
from tests.documents import lines, saved_pdf
from tests.stand_ins import Gemini, Refusal

TOKENS_A_MINUTE = 16_000
PROSE = "The tide comes in and the boats rise with it, as they do on every other day"
FIGURES = "20270102 1234.56 7890.12 3456.78 9012.34 5678.90 1234.56 7890.12 3456.78"


class Quota:
    def __init__(self):
        self.now = 0.0
        self.spent = []

    def sleep(self, seconds):
        self.now += seconds

    def respond(self, chat):
        tokens = len(re.findall(r" ?[A-Za-z]{1,6}|.", chat.text))  # each digit and sign is a token, as for Gemma
        self.spent = [(time, count) for time, count in self.spent if time > self.now - 60]
        if tokens + sum(count for _, count in self.spent) > TOKENS_A_MINUTE:
            wait = int(self.spent[0][0] + 60 - self.now - 0.01) if self.spent else 59
            return Refusal(429, "Quota exceeded", wait, "GenerateContentInputTokensPerModelPerMinute")
        self.spent.append((self.now, tokens))
        self.now += 3
        return {"summary": "A log."}


@pytest.fixture
def gemini(monkeypatch):
    with Gemini() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def log_of(pages, line, folder):
    return saved_pdf(folder / "log.pdf", *(lines(f"Day {number}.", *[line] * 35) for number in range(pages)))


@pytest.mark.parametrize(("line", "pages"), [(PROSE, 60), (FIGURES, 12)], ids=["prose", "figures"])
def test_a_long_document_finishes(gemini, monkeypatch, tmp_path, line, pages):
    quota = Quota()
    gemini.respond = quota.respond
    monkeypatch.setattr("local_eyes.ask.completion.sleep", quota.sleep)
    assert analyze_document(log_of(pages, line, tmp_path)).summary == "A log."
    assert {page["page"] for chat in gemini.requests for page in chat.facts.get("pages", [])} == {*range(1, pages + 1)}
    assert quota.now > 100


def test_calling_again_continues_where_a_failure_stopped(gemini, tmp_path):
    document = log_of(12, PROSE, tmp_path)
    gemini.queue({"title": "First part"}, Refusal(429, retry_after=3600))
    failure("rate_limited", analyze_document, document)
    assert analyze_document(document).sections[0].title == "First part"
    assert gemini.requests[2].text == gemini.requests[1].text != gemini.requests[0].text
