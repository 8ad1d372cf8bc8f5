"""The words in a picture or a document, as they stand."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field, StringConstraints

from local_eyes.arguments import DocumentSource, Region, UseModel
from local_eyes.call import Call
from local_eyes.engines.imaging.geometry import Box
from local_eyes.results import Part, Result
from local_eyes.tool import tool
from local_eyes.tools.documents.pages import Pages, Password, name_pages, read_pages, stated_page_count

if TYPE_CHECKING:
    from local_eyes.media.documents.model import DocumentPage
    from local_eyes.tools.documents.search import SearchHit
    from local_eyes.tools.documents.transcription import ModelTranscriber

MAX_LANGUAGE_CHARS = 40
LANGUAGE_SAMPLE_CHARS = 5000
# A line or a message is one item of a list, and must fit on a page of the result. `text` always has it whole.
MAX_ITEM_CHARS = 2000
MAX_ABOUT_CHARS = 400
MAX_FIND_CHARS = 200
# Places that have the words, but not together. The closest are given.
MAX_SCATTERED_MATCHES = 15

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


class DocumentNote(Part):
    kind: Literal["comment", "insertion", "deletion", "highlight", "link", "attachment"]
    text: str = Field(description="The comment, the inserted, deleted or highlighted words, the address or the name.")
    about: str | None = Field(description="The words that it is attached to.")
    author: str | None
    page: int


class Match(Part):
    page: int
    text: str = Field(description="With a line or two around it; a table's row comes with the header.")
    box: Box | None = Field(description="Of the lines that have the words.")


class ExtractedText(Result):
    text: str = Field(
        default="", description="Verbatim. In a document of several pages, each starts with a line `[page N]`."
    )
    errors: list[str] = Field(default=[], description="Error and warning messages in the text.")
    language: str | None = None
    uncertain: list[Uncertain] = []
    codes: list[Barcode] = []
    lines: list[TextLine] = Field(default=[], description="Only with `boxes`.")
    notes: list[DocumentNote] = Field(default=[], description="What lies beside a document's text.")
    matches: list[Match] = Field(
        default=[], description="Only with `find`: where the words stand together, then where they stand near."
    )
    page_count: int | None = Field(default=None, description="Null for a DOCX that does not record its pages.")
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
    format: Literal["text", "markdown"] = "text",
    find: Annotated[
        Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_FIND_CHARS)] | None,
        Field(description="Return only the places with these words"),
    ] = None,
) -> Iterator[ExtractedText]:
    """Read the exact text, error messages and QR codes in a picture, PDF or Office file. Cheapest for code,
    terminals, scans and documents; for a UI's controls use read_ui."""
    from local_eyes.media.documents import open_document
    from local_eyes.tools.documents.transcription import ModelTranscriber

    transcriber = ModelTranscriber(call, language)
    with open_document(call.media(path), password) as document:
        yield ExtractedText(page_count=stated_page_count(document))
        pages_read = read_pages(call, document, pages, region)
        if find:
            yield from _search(call, map(transcriber.complete, pages_read), find)
        else:
            yield from _read(call, pages_read, transcriber, format, boxes, is_paged=document.page_count > 1)


def _read(
    call: Call,
    pages: Iterable["DocumentPage"],
    transcriber: "ModelTranscriber",
    format: str,
    boxes: bool,
    is_paged: bool,
) -> Iterator[ExtractedText]:
    from local_eyes.engines.page.language import guess_language

    reported: set[str] = set()
    separator = ""
    language_known = False

    def new_errors(page: "DocumentPage") -> list[str]:
        errors = [error for error in _errors(page) if error not in reported]
        reported.update(errors)
        return [error[:MAX_ITEM_CHARS] for error in errors]

    for measured in pages:
        # These need not wait for the model.
        yield ExtractedText(errors=new_errors(measured), codes=_codes(measured), notes=_notes(measured))
        page = transcriber.complete(measured)
        unit = _details(call, page, boxes)
        if text := _markdown(page) if format == "markdown" else page.text:
            gap = "\n\n" if format == "markdown" else "\n"
            unit.text = f"{separator}[page {page.number}]{gap}{text}" if is_paged else text
            separator = "\n\n"
        if page.model_lines:
            unit.errors = new_errors(page)
        if not language_known:
            unit.language = page.language or guess_language(page.text[:LANGUAGE_SAMPLE_CHARS])
            language_known = unit.language is not None
        yield unit


def _search(call: Call, pages: Iterable["DocumentPage"], words: str) -> Iterator[ExtractedText]:
    from local_eyes.media.documents.rows import rows_of
    from local_eyes.tools.documents.search import Search

    def matches(places: Iterable["SearchHit"]) -> list[Match]:
        return [Match(page=place.page, text=place.text, box=place.box) for place in places]

    search, scattered, is_found = Search(words), list["SearchHit"](), False
    for page in pages:
        places = list(search.places(rows_of(page)))
        scattered += (place for place in places if place.spread)
        quoted = " ".join(" ".join(place.text for place in places).split())
        unit = _details(call, page, boxes=False)
        unit.matches = matches(place for place in places if not place.spread)
        unit.uncertain = [doubt for doubt in unit.uncertain if doubt.text in quoted]  # what is unread has no text
        unit.notes = [
            note
            for note in _notes(page)
            if search.is_in(f"{note.text} {note.about or ''}")
            or (note.kind != "link" and note.about and note.about.strip("…") in quoted)
        ]
        is_found = is_found or bool(places or unit.notes)
        yield unit
    scattered.sort(key=lambda place: place.spread)
    yield ExtractedText(matches=matches(scattered[:MAX_SCATTERED_MATCHES]))
    if rest := {place.page for place in scattered[MAX_SCATTERED_MATCHES:]}:
        call.warn(f"The words also stand further apart, on pages {name_pages(rest)}. Use more words, or `pages`.")
    if not is_found:
        if search.pages:
            cause = f"the words stand only far apart, on pages {name_pages(search.pages)}"
        elif search.unseen:
            cause = f"the pages that were read lack {', '.join(map(repr, search.unseen))}"
        else:
            cause = "no page has all the words"
        call.warn(f"No match: {cause}. Try fewer or other words.")


def _notes(page: "DocumentPage") -> list[DocumentNote]:
    return [
        DocumentNote(
            kind=note.kind,
            text=note.text,
            about=note.about[:MAX_ABOUT_CHARS] + "…" * (len(note.about) > MAX_ABOUT_CHARS) or None,
            author=note.author or None,
            page=page.number,
        )
        for note in page.notes
    ]


def _markdown(page: "DocumentPage") -> str:
    from local_eyes.engines.page.markdown import write_markdown
    from local_eyes.media.documents.picture import nodes_with_figures

    return write_markdown(nodes_with_figures(page))


def _details(call: Call, page: "DocumentPage", boxes: bool) -> ExtractedText:
    uncertain = [
        Uncertain(
            text=doubt.text, box=page.place(doubt.box), page=page.number, reason=doubt.reason, fix=_FIXES[doubt.reason]
        )
        for doubt in page.uncertain
    ] + [
        Uncertain(
            text=line.text,
            box=page.place(line.box),
            page=page.number,
            reason="read_by_model",
            source="model",
            fix=_FIXES["read_by_model"],
        )
        for line in page.model_lines
    ]
    if page.model_lines:
        call.warn("Part of `text` is the model's reading, not a measurement. `uncertain` lists it.")
    if page.unreadable:
        call.warn("Some writing could not be read and is missing from `text`. `uncertain` says where.")
    return ExtractedText(
        uncertain=uncertain,
        lines=_lines(page) if boxes else [],
        ocr_pages=[page.number] if page.used_ocr else [],
    )


def _errors(page: "DocumentPage") -> list[str]:
    """Colours and icons count in an upright picture. A PDF's page is not drawn again for them."""
    if page.pixels is not None and not page.turn:
        from local_eyes.engines.checks.errors.finding import messages_in_picture

        return messages_in_picture(page.pixels, page.lines)
    from local_eyes.engines.checks.errors.grammar import find_errors

    return find_errors(page.text)


def _codes(page: "DocumentPage") -> list[Barcode]:
    return [
        Barcode(format=code.format, text=code.text, box=page.place(code.box), page=page.number) for code in page.codes
    ]


def _lines(page: "DocumentPage") -> list[TextLine]:
    if not page.picture:
        rows = filter(str.strip, page.text.split("\n"))
        return [TextLine(text=row[:MAX_ITEM_CHARS], box=None, confidence=None, page=page.number) for row in rows]
    return [
        TextLine(
            text=line.text[:MAX_ITEM_CHARS],
            box=page.place(line.box),
            confidence=None if line in page.model_lines else round(line.confidence, 3),
            page=page.number,
            source="model" if line in page.model_lines else "measured",
        )
        for line in page.lines
    ]
