"""DrawingML, in which all three formats keep shapes' text, charts, SmartArt and pictures, and slides their tables."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from local_eyes.engines.page.model import Paragraph
from local_eyes.media.documents.model import Note
from local_eyes.media.documents.office.charts import chart_tables
from local_eyes.media.documents.office.content import ContentItem, EmbeddedPicture, attachment, table_of
from local_eyes.media.documents.office.equations import write_equation
from local_eyes.media.documents.office.numbering import ShapeNumbering
from local_eyes.media.documents.office.package import PackagePart, is_on, setting
from local_eyes.media.documents.office.spans import HIGHLIGHT, Span, notes_on, one_line, write_spans
from local_eyes.media.documents.symbols import as_drawn, private_as_drawn


def read_drawing(element: Element, part: PackagePart) -> Iterator[ContentItem]:
    """Whatever an element holds, in the order of its markup."""
    link = element.get("r:id")
    if element.tag == "txBody":
        yield from read_text(element, part)
    elif element.tag == "tbl":
        yield from _table(element, part)
    elif element.tag == "chart" and (chart := part.follow(link)):
        yield from _all_text(chart)
        yield from chart_tables(chart.root)
    elif element.tag == "relIds" and (diagram := part.follow(element.get("r:dm"))):
        yield from _all_text(diagram)
    elif element.tag in ("blip", "imagedata") and (picture := part.follow(element.get("r:embed", link))):
        yield EmbeddedPicture(picture)
    elif element.tag == "hlinkClick" and (address := part.address(link)):
        yield Note("link", address)
    elif element.tag != "Fallback":  # a second copy, for old programs
        if element.tag in ("oleObj", "OLEObject", "objectEmbed", "videoFile", "audioFile"):
            yield from attachment(part, element.get("r:link", link), element.get("progId", element.get("ProgID")))
        for child in element:
            yield from read_drawing(child, part)


def read_text(body: Element, part: PackagePart, inherited: Sequence[Element] = ()) -> Iterator[Paragraph | Note]:
    """`inherited` are the list styles that lie behind the shape's own, nearest first."""
    numbering = ShapeNumbering([*body.findall("lstStyle"), *inherited])
    for paragraph in body.iterfind("p"):
        spans = list(_spans(paragraph, part))
        if (text := write_spans(spans)).strip():
            level, marker = numbering.next_marker(paragraph)
            yield Paragraph(text, role="item" if marker else "text", level=level, marker=marker, indent=2 * level)
            yield from notes_on(spans)


def plain_text(body: Element | None, part: PackagePart) -> str:
    pieces = () if body is None else read_text(body, part)
    return one_line(" ".join(f"{piece.marker} {piece.text}" for piece in pieces if isinstance(piece, Paragraph)))


def _spans(parent: Element, part: PackagePart) -> Iterator[Span]:
    for node in parent:
        if node.tag in ("r", "fld"):
            yield _span(node, part)
        elif node.tag == "br":
            yield Span("\n")
        elif node.tag in ("oMath", "oMathPara"):
            yield Span(write_equation(node))
        elif node.tag in ("m", "AlternateContent", "Choice"):
            yield from _spans(node, part)


def _span(run: Element, part: PackagePart) -> Span:
    text = private_as_drawn(run.findtext("t", ""), setting(run, "rPr/sym", "typeface"))
    marks = [] if setting(run, "rPr/highlight") is None else [HIGHLIGHT]
    if address := part.address(setting(run, "rPr/hlinkClick", "r:id")):
        marks.append(Note("link", address))
    rise = float((setting(run, "rPr", "baseline") or "0").rstrip("%"))
    return Span(
        as_drawn(text, setting(run, "rPr/latin", "typeface")) if text == run.findtext("t") else text,
        (rise > 0) - (rise < 0),
        setting(run, "rPr", "strike") in ("sngStrike", "dblStrike"),
        tuple(marks),
    )


def _table(table: Element, part: PackagePart) -> Iterator[ContentItem]:
    def text(cell: Element) -> str:
        is_covered = is_on(cell.get("hMerge")) or is_on(cell.get("vMerge"))
        return "" if is_covered else plain_text(cell.find("txBody"), part)

    yield from table_of([[text(cell) for cell in row.iterfind("tc")] for row in table.iterfind("tr")])
    yield from (piece for body in table.iter("txBody") for piece in read_text(body, part) if isinstance(piece, Note))


def _all_text(part: PackagePart) -> Iterator[ContentItem]:
    for body in part.root.iterfind(".//p/.."):
        yield from read_text(body, part)
