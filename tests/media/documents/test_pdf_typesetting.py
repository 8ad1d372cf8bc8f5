"""What a PDF says by where it draws: accents, scripts, strikes, tables and a reviewer's notes."""

import pypdfium2 as pdfium
import pytest

from local_eyes import extract_text
from tests.documents import Pdf, lines, text

CLAUSE = text("Pay within 60 days")
# Around "60" in CLAUSE.
SIXTY = "/Rect[129 697 145 710]/QuadPoints[129 710 145 710 129 697 145 697]"


@pytest.fixture
def read(tmp_path):
    return lambda content, extra="", notes=(), **options: extract_text(
        Pdf().page(content, extra, notes=notes).save(tmp_path / "page.pdf"), **options
    )


def shown(*operators):
    return f"BT /Plain 12 Tf 72 700 Td {' '.join(operators)} ET\n"


def small(words, rise):
    return f"/Plain 8 Tf {rise} Ts ({words}) Tj /Plain 12 Tf 0 Ts"


def test_an_accent_drawn_by_itself_joins_its_letter_and_a_backtick_does_not(read):
    assert read(shown("[(caf) -111 (´) 444 (e `run` ) -111 (¨) 444 (uber)] TJ")).text == "café `run` über"


def test_raised_and_lowered_runs_anywhere_in_a_word(read):
    parts = ["(10) Tj", small("-4", 5), "(, H) Tj", small("2", -2), "(O, 2) Tj", small("1/3", 5), "( on the 1) Tj"]
    assert read(shown(*parts, small("st", 5))).text == "10⁻⁴, H₂O, 2^(1/3) on the 1st"


@pytest.mark.parametrize(
    ("drawing", "expected"),
    [
        ("130 704 m 143.5 704 l S", "Pay within ~~60~~ days"),
        ("72 703.6 100 0.6 re f", "~~Pay within 60 days~~"),
        ("130 698 m 143.5 698 l S", "Pay within 60 days"),
        ("20 704 m 500 704 l S", "Pay within 60 days"),
    ],
    ids=["stroke", "bar", "underline", "grid line"],
)
@pytest.mark.parametrize("turn", ["", "0 1 -1 0 792 0 cm "], ids=["upright", "landscape"])
def test_only_a_line_through_words_strikes_them(read, drawing, expected, turn):
    assert read(turn + CLAUSE + drawing, "/Rotate 90" * bool(turn)).text == expected


def test_a_reviewers_marks_are_notes_and_stay_out_of_the_clause(read):
    notes = [
        f"/Subtype/StrikeOut/T(Ana){SIXTY}",
        "/Subtype/Caret/T(Ana)/Contents(15)/Rect[142 696 148 704]",
        f"/Subtype/Highlight/Contents(Too long){SIXTY}",
        "/Subtype/FreeText/T(Ben)/Contents(Not agreed)/Rect[200 697 300 711]",
        "/Subtype/Text/Contents(Sign last)/Rect[500 100 520 120]",
        "/Subtype/Link/A<</S/URI/URI(https://example.org/terms)>>/Rect[145 697 175 710]",
        "/Subtype/Link/Dest[0/Fit]/Rect[72 697 95 710]",
        "/Subtype/FileAttachment/FS<</F(rates.csv)>>/Rect[500 300 520 320]",
        "/Subtype/Text/F 2/Contents(Hidden)/Rect[500 100 520 120]",
    ]
    result = read(CLAUSE, notes=notes)
    clause = "Pay within ~~60~~ days"
    assert result.text == clause
    assert [(note.kind, note.text, note.about, note.author) for note in result.notes] == [
        ("deletion", "60", "~~60~~", "Ana"),
        ("insertion", "15", clause, "Ana"),
        ("highlight", "60", "~~60~~", None),
        ("comment", "Too long", "~~60~~", None),
        ("comment", "Not agreed", clause, "Ben"),
        ("comment", "Sign last", None, None),
        ("link", "https://example.org/terms", "days", None),
        ("attachment", "rates.csv", None, None),
    ]


def test_a_file_attached_to_the_document_is_named(tmp_path):
    with pdfium.PdfDocument(Pdf().page(CLAUSE).save(tmp_path / "bare.pdf")) as document:
        document.new_attachment("invoice.xml").set_data(b"<invoice/>")
        document.save(tmp_path / "with.pdf")
    assert [(note.kind, note.text) for note in extract_text(tmp_path / "with.pdf").notes] == [
        ("attachment", "invoice.xml")
    ]


ACROSS = [f"70 {y} m 310 {y} l " for y in (714, 694, 660, 640)]
DOWN = [f"{x} 640 m {x} 714 l " for x in (70, 150, 230, 310)]
CELLS = [f"{x} {y} 80 {tall} re " for x in (70, 150, 230) for y, tall in ((694, 20), (660, 34), (640, 20))]


@pytest.mark.parametrize(
    "grid",
    [
        "S ".join([*ACROSS, *DOWN, ""]),
        "".join([*ACROSS, *DOWN, "S "]),
        "S ".join([*CELLS, ""]),
        "q " + "".join(f"{0.8 + index % 2 / 10} g {cell}f " for index, cell in enumerate(CELLS)) + "Q ",
    ],
    ids=["lines", "one path", "boxes", "fills"],
)
def test_a_table_is_found_however_its_grid_is_drawn(read, grid):
    cells = text("Boat") + text("In", 154) + text("Out", 234) + lines("Old harbour", "Ferry", y=680)
    cells += text("12", 234, 680) + text("Tug", y=646) + text("7", 154, 646)
    assert read(grid + cells).text == "Boat\tIn\tOut\nOld harbour Ferry\t\t12\nTug\t7\t"


def test_a_frame_that_reaches_far_beyond_the_page_costs_nothing(read):
    assert read(CLAUSE + "60 600 1000000000 1000000000 re S").text == "Pay within 60 days"


def test_markdown_has_headings_and_joined_paragraphs(read):
    prose = lines("The harbour closes at nine in winter, and every", "boat must be moored by then.")
    assert read(text("Opening hours", y=740, size=20, font="Bold") + prose, format="markdown").text == (
        "# Opening hours\n\nThe harbour closes at nine in winter, and every boat must be moored by then."
    )


def test_a_link_over_an_amount_that_the_region_cuts(tmp_path):
    rows = [("Item", "", "Price"), ("Rope", "$", "12 500"), ("Anchor", "$", "30 250"), ("Sail", "$", "45 000")]
    table = "".join(
        text(cell, x, 700 - 16 * row)
        for row, cells in enumerate(rows)
        for x, cell in zip((72, 200, 230), cells, strict=True)
    )
    link = "/Subtype/Link/Rect[198 680 260 696]/A<</S/URI/URI(https://example.org/rope)>>"
    result = extract_text(Pdf().page(table, notes=[link]).save(tmp_path / "prices.pdf"), region=(0, 0, 260, 200))
    assert [(note.text, note.about) for note in result.notes] == [("https://example.org/rope", "$ 12 500")]
