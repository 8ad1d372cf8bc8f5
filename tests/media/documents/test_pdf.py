from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import zxingcpp
from PIL import Image

from local_eyes import LocalEyesError, extract_text
from local_eyes.media.documents import open_document
from local_eyes.media.source import open_file
from tests.documents import Pdf, lines, saved_pdf, text
from tests.pictures import text_picture

PROSE = ["The harbour closes at nine in winter", "and every boat must be moored by then."]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "document"


def rows(result):
    return [" ".join(row.split()) for row in result.text.split("\n") if row.strip()]


def test_a_text_page_and_a_scanned_page_are_both_read(path):
    pdf = Pdf().page(text("Typed on page one"))
    result = extract_text(pdf.page(pdf.picture(text_picture("Scanned on page two"))).page().save(path))
    assert rows(result) == ["[page 1]", "Typed on page one", "[page 2]", "Scanned on page two"]
    assert (result.page_count, result.ocr_pages) == (3, [2])


def test_a_scanned_figure_takes_its_place_among_the_text(path):
    pdf = Pdf()
    pdf.page(text("Below the figure", y=300) + pdf.picture(text_picture("Error: disk full")) + text("Above the figure"))
    result = extract_text(pdf.save(path), boxes=True)
    assert rows(result) == ["Above the figure", "Error: disk full", "Below the figure"]
    assert result.errors == ["Error: disk full"]
    assert result.lines[1].box[:2] == pytest.approx((82, 369), abs=4)


def test_a_stamped_footer_does_not_pass_for_the_text_of_a_scan(path):
    pdf = Pdf()
    scan = pdf.picture(text_picture("Minutes of the meeting", size=(1224, 1584)), 0, 0)
    assert rows(extract_text(pdf.page(scan + text("ACME-000123", y=30)).save(path))) == [
        "Minutes of the meeting",
        "ACME-000123",
    ]


@pytest.mark.parametrize(
    ("layer", "ocr_pages"), [("The harbour closes at nine", []), ("Payment is due on receipt", [1])]
)
def test_a_scans_hidden_layer_is_used_only_when_it_is_true(path, layer, ocr_pages):
    pdf = Pdf()
    scan = pdf.picture(text_picture("The harbour closes at nine"), 62, 679)
    result = extract_text(pdf.page(scan + text(layer, y=692, hidden=True)).save(path))
    assert (result.text, result.ocr_pages) == ("The harbour closes at nine", ocr_pages)


@pytest.mark.parametrize("meaning", [lambda code: 0xE000 + code, lambda code: code + 3], ids=["private", "shifted"])
def test_a_font_that_lies_about_its_letters_is_read_from_the_pixels(path, meaning):
    result = extract_text(Pdf().lying_font(meaning).page(lines(*PROSE, font="Liar")).save(path))
    assert (rows(result), result.ocr_pages) == (PROSE, [1])


def test_one_broken_font_costs_only_its_own_lines(path):
    pdf = Pdf().lying_font(lambda code: 0xE000 + code).page(text("Opening hours", y=730, font="Liar") + lines(*PROSE))
    result = extract_text(pdf.save(path), boxes=True)
    assert rows(result) == ["Opening hours", *PROSE]
    assert [line.confidence for line in result.lines[1:]] == [1, 1]


def test_a_drawing_without_writing_is_not_sent_to_the_ocr(path):
    pdf = Pdf()
    pdf.page(lines(*PROSE) + pdf.picture(Image.radial_gradient("L")))
    assert extract_text(pdf.save(path)).ocr_pages == []


def test_a_small_qr_code_on_a_text_page_is_decoded(path):
    code = zxingcpp.create_barcode("PAY-7781", zxingcpp.BarcodeFormat.QRCode).to_image(scale=4)
    pdf = Pdf()
    pdf.page(lines(*PROSE) + pdf.picture(Image.fromarray(np.asarray(code))))
    assert [(code.text, code.page) for code in extract_text(pdf.save(path)).codes] == [("PAY-7781", 1)]


def test_columns_are_read_one_after_the_other_even_when_drawn_row_by_row(path):
    left = [f"the left column goes on with its sentence {row}" for row in range(9)]
    right = [f"while the right column has other words in {row}" for row in range(9)]
    body = "".join(text(left[n], 50, 700 - 15 * n) + text(right[n], 320, 700 - 15 * n) for n in range(9))
    assert rows(extract_text(saved_pdf(path, body + text("Harbour news", 240, 740, 20)))) == [
        "Harbour news",
        *left,
        *right,
    ]


def test_an_index_of_short_entries_is_read_column_by_column(path):
    left, right = [f"Anchor, {n}" for n in range(12)], [f"Mooring, {n}" for n in range(15)]
    assert rows(extract_text(saved_pdf(path, lines(*left) + lines(*right, x=320)))) == left + right


def test_a_table_keeps_its_rows_even_when_drawn_column_by_column(path):
    names, ports = [f"Boat {n}" for n in range(12)], [f"Port {n}" for n in range(12)]
    result = extract_text(saved_pdf(path, lines(*names) + lines(*ports, x=320)))
    assert rows(result) == [f"Boat {n} Port {n}" for n in range(12)]


def test_code_keeps_its_indentation(path):
    code = ["def moor(boat):", "    if boat.late:", "        return None", "    return boat"]
    assert extract_text(saved_pdf(path, lines(*code, font="Fixed"))).text.split("\n") == code


def test_a_footnote_mark_does_not_join_the_number_before_it(path):
    assert extract_text(saved_pdf(path, text("Total 1250") + text("2", 128.8, 704, 8))).text == "Total 1250²"


def test_a_line_that_ends_in_a_hyphen_stays_a_line(path):
    assert rows(extract_text(saved_pdf(path, lines("the well-", "known harbour")))) == ["the well-", "known harbour"]


@pytest.mark.parametrize(("degrees", "corner"), [(0, (72, 83)), (90, (698, 72)), (180, (350, 698)), (270, (83, 350))])
def test_a_rotated_page_reads_in_order_with_boxes_as_displayed(path, degrees, corner):
    result = extract_text(Pdf().page(lines(*PROSE), f"/Rotate {degrees}").save(path), boxes=True)
    assert rows(result) == PROSE
    assert result.lines[0].box[:2] == pytest.approx(corner, abs=3)


def test_a_margin_note_and_a_watermark_stay_out_of_the_sentences(path):
    extras = text("Draft 7", 40, 670, turn=(0, 1, -1, 0)) + text("COPY", 100, 660, 40, turn=(0.7, 0.7, -0.7, 0.7))
    assert rows(extract_text(saved_pdf(path, text(PROSE[0]) + extras + text(PROSE[1], y=684)))) == [
        *PROSE,
        "Draft 7",
        "COPY",
    ]


def test_text_that_the_crop_box_hides_is_left_out(path):
    pdf = Pdf().page(text("Shown") + text("Trimmed off", y=100), "/CropBox[50 400 612 792]")
    result = extract_text(pdf.save(path), boxes=True)
    assert (result.text, result.lines[0].box[0]) == ("Shown", 22)


def test_a_region_is_in_points(path):
    saved_pdf(path, lines(*PROSE))
    assert extract_text(path, region=[60, 96, 400, 115]).text == PROSE[1]
    with pytest.raises(LocalEyesError, match="points"):
        extract_text(path, region=[700, 0, 900, 100])


def test_a_filled_form_gives_each_value_beside_its_label(path):
    fields = [
        "/FT/Tx/V(Zo\xeb Quist)/Rect[150 696 300 712]",
        "/FT/Btn/V/Yes/AS/Yes/AP<</N<</Yes null>>>>/Rect[150 682 162 694]",
        "/FT/Btn/V/Off/AS/Off/Rect[150 666 162 678]",
        "/FT/Ch/Ff 131072/V(NO)/Opt[[(SE)(Sweden)][(NO)(Norway)]]/Rect[150 649 300 663]",
        "/FT/Tx/Ff 8192/V(1234)/Rect[150 633 300 647]",
    ]
    pdf = Pdf().page(lines("Name", "Insured", "Licensed", "Flag", "PIN"), fields=fields)
    assert rows(extract_text(pdf.save(path))) == [
        "Name Zoë Quist",
        "Insured ☑",
        "Licensed ☐",
        "Flag Norway",
        "PIN ••••",
    ]


@pytest.mark.parametrize("pages", ["2,4-", "4-9, 2", [2, 4, 5], "[2, 4, 5]", ["2", "4-5"]])
def test_pages_in_any_spelling(path, pages):
    saved_pdf(path, *(text(f"Sheet {number}") for number in range(1, 6)))
    assert [line.page for line in extract_text(path, pages=pages, boxes=True).lines] == [2, 4, 5]


@pytest.mark.parametrize("pages", [0, "3-2", "-1", "first", "2"])
def test_pages_that_do_not_exist(path, pages):
    with pytest.raises(LocalEyesError) as caught:
        extract_text(saved_pdf(path, text("Only")), pages=pages)
    assert caught.value.code == "bad_argument"


def test_a_password_is_needed_even_after_the_right_one_was_given(path):
    Pdf(password="sesame").page(text("Locked away")).save(path)
    assert extract_text(path, password="sesame").text == "Locked away"
    for password, cause in [(None, "needs a password"), ("wrong", "does not open")]:
        with pytest.raises(LocalEyesError, match=cause) as caught:
            extract_text(path, password=password)
        assert caught.value.code == "wrong_password"


def test_a_file_cut_short_is_called_damaged(path):
    path.write_bytes(saved_pdf(path, text("Whole")).read_bytes()[:300])
    with pytest.raises(LocalEyesError) as caught:
        extract_text(path)
    assert caught.value.code == "damaged_media"


def test_a_file_that_had_to_be_repaired_says_so(path):
    whole = saved_pdf(path, text("Whole")).read_bytes()
    assert extract_text(path).meta.warnings == []
    path.write_bytes(whole[: whole.index(b"startxref")])
    result = extract_text(path)
    assert result.text == "Whole"
    assert "repaired" in result.meta.warnings[0]


def test_an_enormous_page_is_drawn_within_bounds(path):
    pdf = Pdf().page(text("Poster"), "/MediaBox[0 0 14400 14400]")
    with open_document(open_file(pdf.save(path), "document")) as document:
        assert document.read(1).picture().size == (4000, 4000)


def test_threads_read_different_documents_at_once(tmp_path):
    def read(number):
        path = saved_pdf(tmp_path / f"{number}.pdf", *[text(f"Document {number}")] * 20)
        with open_document(open_file(path, "document")) as document:
            return {document.read(page).text for page in range(1, 21)}

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, range(16))) == [{f"Document {number}"} for number in range(16)]
