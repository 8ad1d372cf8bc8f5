"""Text that a page does not show is left out, and text that it does show never is."""

import pytest
from PIL import Image

from local_eyes import extract_text
from tests.documents import Pdf, text
from tests.pictures import text_picture

ACCOUNT = text("Account 12345678 is closed")
# Around the figures of ACCOUNT.
PLACE = "117 696 56 15 re"


def read(tmp_path, pdf):
    result = extract_text(pdf.save(tmp_path / "page.pdf"), boxes=True)
    return result, " ".join(result.text.split())


def in_parts(style):
    return text("Account") + f"q {style}\n{text('12345678', 118.7)}Q\n" + text("is closed", 175.4)


@pytest.mark.parametrize(
    ("content", "notes"),
    [
        pytest.param(f"{ACCOUNT}{PLACE} f", [], id="black box"),
        pytest.param(f"{ACCOUNT}1 g {PLACE} f", [], id="white box"),
        pytest.param(f"{ACCOUNT}117 696 56 10.5 re f", [], id="box that leaves a sliver"),
        pytest.param(f"{ACCOUNT}14 w 117 704 m 173 704 l S", [], id="marker"),
        pytest.param(f"{PLACE} f\n{ACCOUNT}", [], id="black on black"),
        pytest.param(in_parts("1 g"), [], id="white on white"),
        pytest.param(in_parts("0 0 10 10 re W n"), [], id="clipped"),
        pytest.param(
            text("Account") + text("12345678", 118.7, hidden=True) + text("is closed", 175.4), [], id="undrawn"
        ),
        pytest.param(ACCOUNT, ["/Subtype/Square/IC[0 0 0]/C[0 0 0]/Rect[117 696 173 711]"], id="annotation"),
    ],
)
def test_what_cannot_be_seen_is_left_out_with_a_warning_that_does_not_quote_it(tmp_path, content, notes):
    highlight = "/Subtype/Highlight/C[1 1 0]/Rect[70 696 230 711]/QuadPoints[70 711 230 711 70 696 230 696]"
    result, words = read(tmp_path, Pdf().page(content, notes=[highlight, *notes]))
    assert words == result.notes[0].about == "Account is closed"
    assert "1234" not in result.model_dump_json()
    assert result.meta.warnings == [
        "Text that is covered, clipped away or otherwise not visible was left out, on page 1."
    ]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f"1 1 0 rg {PLACE} f 0 g\n{ACCOUNT}", id="highlighted"),
        pytest.param(f"70 696 160 15 re f 1 g\n{ACCOUNT}", id="white on black"),
        pytest.param(f"{ACCOUNT}60 680 200 40 re 64 684 192 32 re f*", id="inside a filled frame"),
        pytest.param(f"{ACCOUNT}/Multiply gs 1 1 0 rg {PLACE} f", id="under a highlighter"),
        pytest.param(f"{ACCOUNT}{ACCOUNT}60 680 200 40 re 64 684 192 32 re f*", id="drawn twice"),
        pytest.param(f"{ACCOUNT}1 g 60 680 200 40 re f 0 g\n{ACCOUNT}", id="erased and drawn again"),
        pytest.param(f"0.9 g\n{ACCOUNT}", id="pale"),
    ],
)
def test_what_can_be_seen_stays(tmp_path, content):
    result, words = read(tmp_path, Pdf().page(content))
    assert (words, result.meta.warnings, result.ocr_pages) == ("Account 12345678 is closed", [], [])


def test_figures_written_over_others_keep_their_equal_digits_and_their_place(tmp_path):
    result, words = read(tmp_path, Pdf().page(f"{ACCOUNT}1 g {PLACE} f 0 g\n{text('12395670', 118.7)}"))
    assert words == "Account 12395670 is closed"
    assert len(result.meta.warnings) == 1


def test_a_picture_pasted_over_text_hides_it(tmp_path):
    pdf = Pdf()
    pdf.page(ACCOUNT + pdf.picture(Image.new("L", (112, 30), 255), 117, 696))
    assert read(tmp_path, pdf)[1] == "Account is closed"


def test_text_in_a_layer_that_is_switched_off_is_left_out(tmp_path):
    pdf = Pdf().page(text("Account") + f"/OC /Off BDC\n{text('12345678', 118.7)}EMC\n" + text("is closed", 175.4))
    assert read(tmp_path, pdf)[1] == "Account is closed"


@pytest.mark.parametrize("layer_is_below", [False, True])
def test_a_scans_layer_is_kept_but_for_the_words_that_are_blacked_out(tmp_path, layer_is_below):
    def scan(cover):
        pdf = Pdf()
        picture = pdf.picture(text_picture("The harbour closes at nine"), 62, 679)
        layer = text("The harbour closes at nine", y=692, hidden=not layer_is_below)
        return pdf.page((layer + picture if layer_is_below else picture + layer) + cover, "/CropBox[62 679 240 715]")

    result, words = read(tmp_path, scan(""))
    assert (words, result.meta.warnings, result.ocr_pages) == ("The harbour closes at nine", [], [])
    assert read(tmp_path, scan("189 686 40 18 re f"))[1] == "The harbour closes at"


def test_the_warning_names_every_page(tmp_path):
    pdf = Pdf().page(f"{ACCOUNT}{PLACE} f").page(ACCOUNT).page(f"{ACCOUNT}{PLACE} f")
    assert read(tmp_path, pdf)[0].meta.warnings[-1].endswith("on pages 1, 3.")
