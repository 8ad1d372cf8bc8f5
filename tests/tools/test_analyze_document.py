import json

import pytest
from PIL import Image, ImageDraw, ImageFont

from local_eyes import LocalEyesError, analyze_document
from local_eyes.tools.analyze_document import NO_ANSWER
from local_eyes.tools.documents.citations import Citation, cite
from local_eyes.tools.documents.parts import split_document
from tests.documents import Pdf, lines, saved_pdf, text

FILLER = ["The tide comes in and the boats rise with it, as they do on every other day"] * 30
FACT = "The mooring fee is 42 euros a night"


@pytest.fixture
def report(tmp_path):
    pages = [lines(f"Log of day {number}.", *FILLER, FACT * (number == 37)) for number in range(1, 41)]
    return saved_pdf(tmp_path / "report.pdf", *pages)


@pytest.fixture
def leaflet(tmp_path):
    return saved_pdf(tmp_path / "leaflet.pdf", lines(*FILLER[:2]), text(FACT))


def outline(result):
    return [(section.title, section.level, section.page) for section in result.sections]


def test_without_a_model_there_are_headings_and_counts(tmp_path):
    def page(number, heading):
        return text(f"Harbour guide {number}", y=770, font="Bold") + heading + lines(*FILLER[:3], y=650)

    pages = [
        page(1, text("Arriving by sea", y=720, size=20) + text("1.1 Buoys", y=680, size=15)),
        page(2, text("Night entry", y=680, font="Bold")),
        page(3, text("Leaving", y=720, size=20)),
    ]
    result = analyze_document(saved_pdf(tmp_path / "guide.pdf", *pages))
    assert outline(result) == [("Arriving by sea", 1, 1), ("1.1 Buoys", 2, 1), ("Night entry", 3, 2), ("Leaving", 1, 3)]
    assert (result.page_count, result.word_count) == (3, 9 * 17 + 9 + 8)
    assert result.summary is result.key_points is result.answer is None


def test_a_scans_headings_are_told_by_their_size(tmp_path):
    page = Image.new("L", (700, 260), "white")
    rows = [("Arriving by sea", 34), *[(FILLER[0][:55], 22)] * 3]
    for index, (words, size) in enumerate(rows):
        ImageDraw.Draw(page).text((20, 20 + 55 * index), words, 0, ImageFont.load_default(size))
    page.save(tmp_path / "scan.png")
    assert outline(analyze_document(tmp_path / "scan.png")) == [("Arriving by sea", 1, 1)]


def test_bookmarks_are_the_sections_of_the_pages_read(tmp_path):
    path = Pdf().page(text("One"), bookmark="Arrival").page(text("Two"), bookmark="Fees").save(tmp_path / "a.pdf")
    assert outline(analyze_document(path, pages=2)) == [("Fees", 1, 2)]


def test_a_question_needs_a_model(leaflet):
    with pytest.raises(LocalEyesError) as caught:
        analyze_document(leaflet, question="What is the fee?")
    assert caught.value.code == "model_unavailable"


def test_every_page_is_read_and_the_supported_answer_wins(report, ollama):
    def respond(chat):
        if "summaries" in chat.facts:
            return {"summary": "A harbour log."}
        if FACT in json.dumps(chat.facts):
            point = {"point": "Mooring costs money.", "quote": FACT.lower()}
            return {"answer": "42 euros.", "quotes": [FACT], "key_points": [point]}
        return {"answer": "It is free, see page 99.", "quotes": ["Mooring is free of charge"]}

    ollama.respond = respond
    ollama.install("gemma4:e4b", context=8192)
    result = analyze_document(report, question="What is the fee?")
    assert [page["page"] for chat in ollama.requests for page in chat.facts.get("pages", [])] == list(range(1, 41))
    assert (result.summary, result.answer, result.answer_pages) == ("A harbour log.", "42 euros.", [37])
    assert [(point.text, point.pages) for point in result.key_points] == [("Mooring costs money.", [37])]
    assert {section.source for section in result.sections} == {"model"}


def test_findings_from_distant_pages_are_joined(report, ollama):
    def respond(chat):
        quotes = [quote for quote in ("Log of day 2.", FACT) if quote.rstrip(".") in json.dumps(chat.facts)]
        return {"answer": "Both." if "findings" in chat.facts else "One." if quotes else None, "quotes": quotes}

    ollama.respond = respond
    result = analyze_document(report, question="What happened?")
    assert (result.answer, result.answer_pages) == ("Both.", [2, 37])


def test_an_unsupported_answer_has_no_pages_and_a_warning(leaflet, ollama):
    ollama.queue({"answer": "The mooring fee is 45 euros", "quotes": ["The mooring fee is 45 euros a night"]})
    result = analyze_document(leaflet, question="What is the fee?")
    assert result.answer_pages == result.evidence == []
    assert any("Do not rely" in warning for warning in result.meta.warnings)


def test_no_answer_is_said_in_so_many_words(leaflet, ollama):
    ollama.queue({"answer": None})
    assert analyze_document(leaflet, question="Who won?").answer == NO_ANSWER


@pytest.mark.parametrize(
    ("claim", "quotes", "expected"),
    [
        ("", ["harbour master's office"], [Citation(2, "harbour master’s office")]),
        ("Fees rose to 420 euros", [], [Citation(3, "Fees then rose to 420 euros.")]),
        ("", ["then rose to 42"], []),
        ("", ["the"], []),
    ],
)
def test_citations(claim, quotes, expected):
    pages = {2: "Ask at the har-\nbour master’s\noffice.", 3: "Prices held.\nFees then rose to 420 euros."}
    assert cite(claim, quotes, pages) == expected


@pytest.mark.parametrize("sentence", ["The tide comes in.\n", "潮が満ちると船も上がる。", "Прилив поднимает лодки. "])
def test_parts_fit_their_room_in_bytes_and_lose_nothing(sentence):
    parts = split_document({1: sentence * 300, 2: sentence * 20, 3: sentence}, 1000)
    assert max(len("".join(part.values()).encode()) for part in parts) <= 1000
    assert "".join(text for part in parts for text in part.values()) == sentence * 321


def test_the_model_and_the_caller_are_told_of_a_review(tmp_path, ollama):
    note = "/Subtype/Text/T(Ana)/Contents(Not agreed)/Rect[20 696 40 712]"
    result = analyze_document(Pdf().page(text(FACT), notes=[note]).save(tmp_path / "draft.pdf"))
    assert ollama.requests[0].facts["pages"][0]["text"] == f'{FACT}\n\n[comment by Ana at "{FACT}": Not agreed]'
    assert result.word_count == len(FACT.split())
    assert "comments or pending changes, on pages 1" in result.meta.warnings[0]


def test_each_part_of_a_long_table_has_its_header():
    header, rows = "| Boat | Fee |\n|---|---|\n", [f"| Boat {number} | {number} |" for number in range(200)]
    parts = [part[1] for part in split_document({1: "Fees\n\n" + header + "\n".join(rows)}, 600)]
    assert len(parts) > 3
    assert all(header in part and len(part) <= 600 for part in parts)
    assert "".join(part.replace(header, "") for part in parts) == "Fees\n\n" + "\n".join(rows)
