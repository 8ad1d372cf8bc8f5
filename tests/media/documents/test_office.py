import datetime
import zipfile
from io import BytesIO

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from local_eyes import LocalEyesError, analyze_document, extract_text
from local_eyes.media.documents import office
from tests.pictures import text_picture


@pytest.fixture
def path(tmp_path):
    return tmp_path / "misnamed.bin"


def png(words):
    file = BytesIO()
    text_picture(words).save(file, "PNG")
    return file


def failure(path):
    with pytest.raises(LocalEyesError) as caught:
        extract_text(path)
    return caught.value


def test_word_text_comes_in_order_with_tables_numbers_and_pictures(path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbour office"
    document.add_heading("Rules", 1)
    document.add_paragraph("Moor by nine", "List Number")
    document.add_paragraph("Pay the fee", "List Number")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Fees"
    table.cell(1, 0).text, table.cell(1, 1).text = "Day", "12.50"
    document.add_page_break()
    document.add_heading("Faults", 2)
    document.add_picture(png("Error: gate stuck"))
    document.save(path)

    result = extract_text(path)
    assert list(filter(None, result.text.split("\n"))) == [
        *["[page 1]", "Harbour office", "Rules", "1. Moor by nine", "2. Pay the fee", "Fees\t", "Day\t12.50"],
        *["[page 2]", "Faults", "Error: gate stuck"],
    ]
    assert (result.errors, result.ocr_pages) == (["Error: gate stuck"], [2])
    sections = analyze_document(path).sections
    assert [(item.title, item.level, item.page) for item in sections] == [("Rules", 1, 1), ("Faults", 2, 2)]


def test_word_shows_tracked_changes_as_accepted_and_a_text_box_once(path):
    box = "<w:txbxContent><w:p><w:r><w:t>In a box</w:t></w:r></w:p></w:txbxContent>"
    paragraph = f"""<w:p {nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">
        <w:del><w:r><w:delText>Ten</w:delText></w:r></w:del><w:ins><w:r><w:t>Twenty</w:t></w:r></w:ins>
        <w:sdt><w:sdtContent><w:r><w:t xml:space="preserve"> days</w:t></w:r></w:sdtContent></w:sdt>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>
        <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>
    </w:p>"""
    document = docx.Document()
    document.element.body.insert(0, parse_xml(paragraph))
    document.save(path)
    assert extract_text(path).text == "Twenty days\nIn a box"


def test_word_footnotes_follow_their_page(path):
    document = docx.Document()
    notes = (
        f'<w:footnotes {nsdecls("w")}><w:footnote w:id="2"><w:p><w:r><w:t>Not Sundays</w:t></w:r></w:p></w:footnote>'
    )
    part = docx.opc.part.Part(docx.opc.packuri.PackURI("/word/footnotes.xml"), "text/xml", notes + "</w:footnotes>")
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.add_paragraph().add_run("Open daily").element.append(
        parse_xml(f'<w:footnoteReference {nsdecls("w")} w:id="2"/>')
    )
    document.add_paragraph("Closed at night")
    document.save(path)
    assert extract_text(path).text == "Open daily[1]\nClosed at night\n[1] Not Sundays"


def test_slides_give_title_shapes_tables_charts_pictures_and_notes(path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Berths"
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Boats", (4, 9))
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, Cm(1), Cm(12), Cm(5), Cm(3), data)
    table = slide.shapes.add_table(1, 2, Cm(1), Cm(9), Cm(5), Cm(1)).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Free", "3"
    slide.shapes.add_group_shape().shapes.add_textbox(Cm(1), Cm(6), Cm(5), Cm(1)).text = "Grouped"
    slide.notes_slide.notes_text_frame.text = "Speak slowly"
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_picture(png("Harbour map"), 0, 0)
    deck.save(path)
    assert extract_text(path).text == (
        "[page 1]\nBerths\nGrouped\n\nFree\t3\n\n\tMay\tJune\nBoats\t4\t9\n\n"
        "[notes]\nSpeak slowly\n\n[page 2]\nHarbour map"
    )


def test_worksheets_give_values_in_their_formats_and_formulas_without_results(path):
    book = openpyxl.Workbook()
    book.active.title = "Fees"
    book.active.append([datetime.date(2024, 3, 9), None, 12.5, 0.075, 501, 0.1 + 0.2, 1.239])
    for column, pattern in {"C": "#,##0.00", "D": "0.0%", "E": "00000", "G": "0.00"}.items():
        book.active[f"{column}1"].number_format = pattern
    book.active["A900"] = "=C1*2"
    book.create_sheet("Old").sheet_state = "hidden"
    book.save(path)
    assert extract_text(path).text == (
        "[page 1]\nFees\n\n2024-03-09\t\t12.50\t7.5%\t00501\t0.3\t1.239\n=C1*2\t\t\t\t\t\t\n\n[page 2]\nOld [hidden]"
    )


def test_an_archive_that_expands_too_far_is_refused(path, monkeypatch):
    monkeypatch.setattr(office, "MAX_MARKUP_BYTES", 2**20)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2**21)
    assert failure(path).code == "too_large"


def test_markup_cannot_pull_in_another_file(path, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("the secret")
    document = docx.Document()
    document.add_paragraph("Before ENTITY")
    document.save(clean := BytesIO())
    declaration = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]><w:document '.encode()
    with zipfile.ZipFile(clean) as source, zipfile.ZipFile(path, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b"ENTITY", b"&e;").replace(b"<w:document ", declaration))
    error = failure(path)
    assert error.code == "damaged_media"
    assert "the secret" not in error.message


def test_damaged_old_and_foreign_files_are_named_as_such(path):
    docx.Document().save(path)
    path.write_bytes(path.read_bytes()[:5000])
    assert failure(path).code == "damaged_media"
    for name, code in [("xl/workbook.xml", "damaged_media"), ("notes.txt", "unsupported_media")]:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(name, "<")
        assert failure(path).code == code
    path.write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600))
    assert "old format" in failure(path).message
