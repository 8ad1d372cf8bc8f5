"""The words in a picture or a document, as they stand."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from local_eyes.arguments import DocumentSource, Region, UseModel
from local_eyes.call import Call
from local_eyes.engines.imaging.geometry import Box
from local_eyes.results import Part, Result
from local_eyes.tool import tool
from local_eyes.tools.documents.pages import Pages, Password, read_pages

if TYPE_CHECKING:
    from local_eyes.media.documents.model import Sheet
    from local_eyes.tools.documents.unread import Completed

MAX_LANGUAGE_CHARS = 40
LANGUAGE_SAMPLE_CHARS = 5000
# A line or a message is one item of a list, and must fit on a page of the result. `text` always has it whole.
MAX_ITEM_CHARS = 2000

_FIXES = {
    "unreadable": "Handwriting or a script that the OCR lacks. A vision model can read it: see `status`, "
    "then call again with this box as `region`.",
    "low_confidence": "Pass a sharper or larger picture of this box.",
    "look_alike": "Characters such as O and 0, or l and 1, look alike here. Check before you rely on it.",
    "read_by_model": "Only the model could read this. Check before you rely on it.",
}

Source = Literal["measured", "model"]


class TextLine(Part):
    text: str
    box: Box | None = Field(description="In pixels; in points for a PDF; null for an Office file.")
    confidence: float | None = Field(description="1 in a PDF's own text; null in Office files and from a model.")
    page: int
    source: Source = "measured"


class Uncertain(Part):
    text: str
    box: Box | None
    page: int
    reason: Literal["unreadable", "low_confidence", "look_alike", "read_by_model"]
    source: Source = "measured"
    fix: str


class Barcode(Part):
    format: str
    text: str
    box: Box | None
    page: int


class ExtractedText(Result):
    text: str = Field(
        default="", description="Verbatim. In a document of several pages, each starts with a line `[page N]`."
    )
    errors: list[str] = Field(default=[], description="Error and warning messages in the text.")
    language: str | None = None
    uncertain: list[Uncertain] = []
    codes: list[Barcode] = []
    lines: list[TextLine] = Field(default=[], description="Only with `boxes`.")
    page_count: int | None = None
    ocr_pages: list[int] = Field(default=[], description="Pages that were read, wholly or in part, from their pixels.")


@tool(lane="picture")
def extract_text(
    call: Call,
    path: DocumentSource,
    region: Region = None,
    pages: Pages = None,
    password: Password = None,
    language: Annotated[str | None, Field(max_length=MAX_LANGUAGE_CHARS, description="Hint for the model")] = None,
    boxes: Annotated[bool, Field(description="Add each line's box")] = False,
    use_model: UseModel = True,
) -> Iterator[ExtractedText]:
    """Read the exact text, error messages and QR codes in a picture, PDF or Office file. Cheapest for code,
    terminals, scans and documents; for a UI's controls use read_ui."""
    from local_eyes.engines.checks.errors.grammar import find_errors
    from local_eyes.engines.ocr.language import guess_language
    from local_eyes.media.documents import open_document
    from local_eyes.tools.documents.unread import UnreadReader

    reader = UnreadReader(call, language)
    reported: set[str] = set()
    separator = ""
    language_known = False

    def new_errors(text: str) -> list[str]:
        errors = [error for error in find_errors(text) if error not in reported]
        reported.update(errors)
        return [error[:MAX_ITEM_CHARS] for error in errors]

    with open_document(call.media(path), password) as document:
        yield ExtractedText(page_count=document.page_count)
        for measured in read_pages(call, document, pages, region):
            # These need not wait for the model.
            yield ExtractedText(errors=new_errors(measured.text), codes=_codes(measured))
            page = reader.complete(measured)
            sheet = page.sheet
            unit = _details(call, page, boxes)
            if sheet.text:
                unit.text = f"{separator}[page {sheet.number}]\n{sheet.text}" if document.page_count > 1 else sheet.text
                separator = "\n\n"
            if page.by_model:
                unit.errors = new_errors(sheet.text)
            if not language_known:
                unit.language = sheet.language or guess_language(sheet.text[:LANGUAGE_SAMPLE_CHARS])
                language_known = unit.language is not None
            yield unit


def _details(call: Call, page: "Completed", boxes: bool) -> ExtractedText:
    sheet, number = page.sheet, page.sheet.number
    uncertain = [
        Uncertain(
            text=doubt.text, box=sheet.place(doubt.box), page=number, reason=doubt.reason, fix=_FIXES[doubt.reason]
        )
        for doubt in sheet.uncertain
    ] + [
        Uncertain(
            text=line.text,
            box=sheet.place(line.box),
            page=number,
            reason="read_by_model",
            source="model",
            fix=_FIXES["read_by_model"],
        )
        for line in page.by_model
    ]
    if page.by_model:
        call.warn("Part of `text` is the model's reading, not a measurement. `uncertain` lists it.")
    if sheet.unreadable:
        call.warn("Some writing could not be read and is missing from `text`. `uncertain` says where.")
    return ExtractedText(
        uncertain=uncertain,
        lines=_lines(page) if boxes else [],
        ocr_pages=[number] if sheet.used_ocr else [],
    )


def _codes(sheet: "Sheet") -> list[Barcode]:
    return [
        Barcode(format=code.format, text=code.text, box=sheet.place(code.box), page=sheet.number)
        for code in sheet.codes
    ]


def _lines(page: "Completed") -> list[TextLine]:
    sheet = page.sheet
    if not sheet.picture:
        rows = filter(str.strip, sheet.text.split("\n"))
        return [TextLine(text=row[:MAX_ITEM_CHARS], box=None, confidence=None, page=sheet.number) for row in rows]
    return [
        TextLine(
            text=line.text[:MAX_ITEM_CHARS],
            box=sheet.place(line.box),
            confidence=None if line in page.by_model else round(line.confidence, 3),
            page=sheet.number,
            source="model" if line in page.by_model else "measured",
        )
        for line in sheet.lines
    ]
