"""Files that an office suite wrote. `libreoffice/README.md` says how."""

from pathlib import Path

import pytest

from local_eyes import extract_text

FILES = Path(__file__).parent / "libreoffice"


def notes(result):
    return [(note.kind, note.text, note.about, note.author) for note in result.notes]


@pytest.mark.parametrize("name", ["lease.docx", "lease.pdf"])
def test_a_document_says_the_same_as_a_docx_and_as_a_pdf(name):
    result = extract_text(FILES / name)
    assert "You may ~~not~~ keep animals aboard." in result.text
    assert "At most 10⁵, or 2 × 10⁻⁴ of H₂O, per 40 m²." in result.text
    assert "\n\nBoat\tSummer\tWinter\nDinghy\t\t40\nVisitors\t\t12\n\n" in result.text
    assert result.text.endswith("if late:\n    fine()")
    assert ("link", "https://example.org/rules", "harbour rules", None) in notes(result)
    assert "771204" not in result.model_dump_json()
    assert "not visible" in result.meta.warnings[0]


def test_a_document_under_review_says_so():
    assert "Pay within ~~60~~15 days." in extract_text(FILES / "lease.pdf").text
    assert notes(extract_text(FILES / "lease.docx")) == [
        ("deletion", "60", "Pay within 15 days.", "Tenant"),
        ("insertion", "15", "Pay within 15 days.", "Tenant"),
        ("comment", "Cats only", "animals", "Harbour"),
        ("link", "https://example.org/rules", "harbour rules", None),
        ("highlight", "to be agreed", "to be agreed", None),
    ]


def test_a_document_as_markdown():
    blocks = extract_text(FILES / "lease.docx", format="markdown").text.split("\n\n")
    assert blocks[:2] == [
        "# Berth lease",
        "1. Pay within 15 days.\n2. You may ~~not~~ keep animals aboard.\n    - (a) See the harbour rules first.",
    ]
    assert blocks[-3:] == [
        "| Boat | Summer | Winter |\n|---|---|---|\n| Dinghy |  | 40 |\n| Visitors |  | 12 |",
        "Rent: (a+b)/(2+√49−x²)",
        "```\nif late:\n    fine()\n```",
    ]


def test_a_workbook():
    result = extract_text(FILES / "fees.xlsx")
    assert result.text.split("\n") == [
        *["Fees", "Harbour fees", ""],
        "Item\tAmount\tMargin [hidden]\tDue",
        "Berth, 40 m²\t-1234.50 €\t3\t2026-03-09",
        "[hidden] Crane\t750.25 kg\t\t",
        "~~Night~~ ~~watch~~\t37:30\t\tRota",
    ]
    assert notes(result) == [
        ("link", "https://example.org/rota", "D5: Rota", None),
        ("comment", "Refund", "B3: -1234.50 €", "Harbour"),
    ]


def test_slides():
    result = extract_text(FILES / "talk.pptx")
    assert result.text.split("\n") == [
        *["[page 1]", "Dredging", "1. Remove 10⁴ tonnes", "  • by ~~May~~ June", "2. Read the survey", ""],
        *["[page 2]", "[hidden]", "Spare slide"],
    ]
    assert notes(result) == [
        ("link", "https://example.org/survey", "survey", None),
        ("comment", "Too early", None, "Harbour"),
    ]
