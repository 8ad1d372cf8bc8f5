import datetime
import zipfile
from io import BytesIO
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.styles import Border, Font, Side
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from local_eyes import LocalEyesError, analyze_document, extract_text, probe_media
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


def word_file(path, *blocks):
    document = docx.Document()
    for block in blocks:
        document.element.body[-1].addprevious(parse_xml(f"<w:body {nsdecls('w', 'm')}>{block}</w:body>")[0])
    document.save(path)
    return path


def run(words, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def rewritten(path, *changes):
    with zipfile.ZipFile(path) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in parts.items():
            for old, new in changes:
                data = data.replace(old.encode(), new.encode())
            archive.writestr(name, data)
    return path


def test_word_symbols_equations_and_form_fields(path):
    def field(settings, instruction, result=""):
        step = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
        shown = step("separate", "") + run(result) if result else ""
        return f"{step('begin', settings)}<w:r><w:instrText>{instruction}</w:instrText></w:r>{shown}{step('end', '')}"

    micro = '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
    ohm = run("W", '<w:rFonts w:ascii="Symbol"/>')
    fraction = "<m:f><m:num><m:r><m:t>3</m:t></m:r></m:num><m:den><m:r><m:t>4</m:t></m:r></m:den></m:f>"
    ticked = field('<w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:ffData>', "FORMCHECKBOX")
    link = field("", 'HYPERLINK "https://example.org/" \\l "fees"', " Agreed")
    word_file(
        path,
        f"<w:p>{run('50 ')}{micro}{ohm}{run(' ')}<m:oMath>{fraction}</m:oMath></w:p>",
        f"<w:p>{ticked}{link}</w:p>",
    )
    result = extract_text(path)
    assert result.text == "50 μΩ 3/4\n☑ Agreed"
    assert [(note.text, note.about) for note in result.notes] == [("https://example.org/#fees", "Agreed")]


def test_a_deleted_clause_takes_no_number_and_a_deleted_row_no_place(path):
    def clause(content, end=""):
        return f'<w:p><w:pPr><w:pStyle w:val="ListNumber"/><w:rPr>{end}</w:rPr></w:pPr>{content}</w:p>'

    def row(content, settings=""):
        return f"<w:tr><w:trPr>{settings}</w:trPr><w:tc><w:p>{content}</w:p></w:tc></w:tr>"

    def deleted(words):
        return f'<w:del w:author="Ana"><w:r><w:delText>{words}</w:delText></w:r></w:del>'

    clauses = clause(deleted("Indemnify"), "<w:del/>"), clause(run("Pay "), "<w:del/>"), clause(run("on time"))
    table = f"<w:tbl>{row(run('Kept'))}{row(deleted('Dropped'), '<w:del/>')}</w:tbl>"
    result = extract_text(word_file(path, *clauses, clause(run("Moor")), table))
    assert result.text == "1. Pay on time\n2. Moor\n\nKept"
    assert [(note.kind, note.text, note.about) for note in result.notes] == [
        ("deletion", "Indemnify", None),
        ("deletion", "Dropped", None),
    ]


def test_pages_that_are_not_recorded_are_not_counted(path):
    paragraphs = [f"<w:p>{run('A line')}</w:p>"] * 40
    result = extract_text(word_file(path, *paragraphs))
    assert (result.page_count, result.meta.warnings) == (1, [])
    result = extract_text(word_file(path, *paragraphs * 2))
    assert result.page_count is probe_media([path]).files[0].pages is None
    assert "does not record where its pages end" in result.meta.warnings[0]
    result = extract_text(word_file(path, *paragraphs, "<w:p><w:r><w:lastRenderedPageBreak/></w:r></w:p>", *paragraphs))
    assert (result.page_count, result.meta.warnings) == (2, [])


def test_a_slide_show_with_an_equation_and_gaps_in_its_chart(path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    slide.shapes.add_textbox(0, 0, Cm(5), Cm(1)).text = "Area: "
    data = CategoryChartData()
    data.categories = [datetime.date(2024, month, 1) for month in (5, 6, 7)]
    data.add_series("Plan", (None, None, 0.3), number_format="0%")
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, 0, Cm(5), Cm(5), Cm(3), data)
    deck.save(path)
    root = '<x:m xmlns:x="urn:x"><x:oMath><x:rad><x:e><x:r><x:t>49</x:t></x:r></x:e></x:rad></x:oMath></x:m>'
    rewritten(
        path,
        ("presentation.main", "slideshow.main"),
        ("Area: </a:t></a:r>", f"Area: </a:t></a:r>{root}"),
        ("<p:sp>", '<c:AlternateContent xmlns:c="urn:c"><c:Choice><p:sp>'),
        ("</p:sp>", "</p:sp></c:Choice><c:Fallback/></c:AlternateContent>"),
    )
    assert extract_text(path).text == "Area: √49\n\n\t2024-05-01\t2024-06-01\t2024-07-01\nPlan\t\t\t30%"


@pytest.mark.parametrize("name", ["lease.docx", "fees.xlsx", "talk.pptx"])
def test_strict_open_xml_reads_the_same(path, name):
    path.write_bytes((Path(__file__).parent / "libreoffice" / name).read_bytes())
    usual = extract_text(path)
    areas = ("officeDocument", "wordprocessingml", "spreadsheetml", "presentationml", "drawingml")
    rewritten(path, *((f"schemas.openxmlformats.org/{area}/2006", f"purl.oclc.org/ooxml/{area}") for area in areas))
    strict = extract_text(path)
    assert (strict.text, strict.notes, strict.meta.cached) == (usual.text, usual.notes, False)


def test_a_far_border_a_far_value_and_an_escaped_line_break(path):
    book = openpyxl.Workbook()
    for row in range(1, 1301):
        book.active.cell(row, 2, row)
        book.active.cell(row, 16384).border = Border(top=Side("thin"))
    book.active["A1"], book.active["XFD1"] = "Quay 1_x000D_\nSpringfield", "far"
    book.active["A2"], book.active["A2"].font = "ü", Font(name="Wingdings")
    book.save(path)
    assert extract_text(path).text.split("\n")[2:4] == ["Quay 1 Springfield\t1\t\tfar", "✓\t2\t\t"]


@pytest.mark.parametrize(
    ("stream", "name"), [("WordDocument", "(DOC)"), ("Workbook", "(XLS)"), ("EncryptedPackage", "with a password.")]
)
def test_an_old_or_locked_file_is_refused_by_name(path, stream, name):
    directory = (entry.encode("utf-16-le").ljust(128, b"\0") for entry in ("Root Entry", stream))
    path.write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(512, b"\0") + b"".join(directory))
    error = failure(path)
    assert (error.code, name in error.message) == ("unsupported_media", True)


def test_rich_text_and_open_document_files_are_refused_by_name(path):
    path.write_text(r"{\rtf1 Words}")
    assert "(RTF)" in failure(path).message
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    assert "(ODS)" in failure(path).message
    assert "--convert-to xlsx" in failure(path).fix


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
