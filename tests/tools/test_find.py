"""extract_text's `find`."""

import docx
import openpyxl
import pytest

from local_eyes import extract_text
from tests.documents import Pdf, lines, saved_pdf, text
from tests.pictures import saved_text

FILLER = ["The tide comes in and the boats rise with it, as they do on every other day of the year"] * 8


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    pages = [
        lines(*FILLER, "A fee is due for each night's mooring", *FILLER),
        lines(*FILLER, "At the Café du Port the moor-", "ing fee is 42.50 euros", *FILLER),
        lines("Pass --no-save to berth 142, or set MAX_DRAFT."),
    ]
    return saved_pdf(tmp_path_factory.mktemp("find") / "manual.pdf", *pages)


def test_places_come_with_their_lines_and_those_with_the_very_words_first(manual):
    result = extract_text(manual, find="Mooring fee")
    assert (result.text, result.page_count, result.meta.warnings) == ("", 3, [])
    exact, near = result.matches
    assert (exact.page, near.page) == (2, 1)
    assert exact.text.split("\n") == [
        *FILLER[:2],
        "At the Café du Port the moor-",
        "ing fee is 42.50 euros",
        *FILLER[:2],
    ]
    assert exact.box == pytest.approx((72, 211, 228, 238), abs=3)


@pytest.mark.parametrize(
    ("words", "pages"),
    [
        *[("cafe", [2]), ("euro", [2]), ("42.5", [2]), ('"night’s"', [1]), ("--no-save", [3]), ("max_draft", [3])],
        *[("42", []), ("14", []), ("oring", []), ("(.*", []), ("_", [])],
    ],
)
def test_case_and_accents_do_not_matter_but_a_number_is_whole(manual, words, pages):
    assert [match.page for match in extract_text(manual, find=words).matches] == pages


def test_no_match_says_which_word_is_missing(manual):
    assert "lack 'tariff'" in extract_text(manual, find="mooring tariff").meta.warnings[0]
    assert "no page has all" in extract_text(manual, find="berth euros").meta.warnings[0]


def test_a_tables_row_comes_with_its_header(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Boat", "In", "Out"), *((f"Boat {n}", None, n) for n in range(50))]:
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    (match,) = extract_text(tmp_path / "log.xlsx", find="boat 37").matches[:1]
    assert (match.text, match.box) == ("Boat\tIn\tOut\nBoat 37\t\t37", None)


def test_a_long_paragraph_is_cut_around_each_place(tmp_path):
    document = docx.Document()
    document.add_paragraph(" ".join([*FILLER, "first buoy", *FILLER, "second buoy", *FILLER]))
    document.save(tmp_path / "long.docx")
    first, second = extract_text(tmp_path / "long.docx", find="buoy").matches
    assert ("first buoy" in first.text, "second buoy" in second.text) == (True, True)
    assert (first.text[0], first.text[-1], len(first.text) < 650) == ("…", "…", True)


def test_notes_are_searched_and_hidden_text_is_not(tmp_path):
    note = "/Subtype/Text/Contents(Ask the insurer)/Rect[20 696 40 712]"
    path = (
        Pdf().page(text("Pay on time") + text("Secret", y=600) + "70 595 60 18 re f", notes=[note]).save(tmp_path / "a")
    )
    for words in ("insurer", "pay"):
        assert [note.text for note in extract_text(path, find=words).notes] == ["Ask the insurer"]
    result = extract_text(path, find="secret")
    assert (result.matches, result.notes) == ([], [])


def test_a_picture_is_searched_too(tmp_path):
    (match,) = extract_text(saved_text(tmp_path / "sign.png", "Slipway closed today"), find="closed").matches
    assert (match.text, match.page) == ("Slipway closed today", 1)
