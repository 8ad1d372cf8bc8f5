"""What a document is about, and the answer to a question, with the pages that bear it out."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from local_eyes.arguments import DocumentSource, Question, UseModel
from local_eyes.call import Call
from local_eyes.results import Part, Result
from local_eyes.tool import tool
from local_eyes.tools.documents.pages import Pages, Password, name_pages, read_pages, stated_page_count

MAX_TITLE_CHARS = 300
NO_ANSWER = "The model found no answer to this question in the pages that were read."


class Section(Part):
    title: str
    level: int
    page: int
    source: Literal["measured", "model"] = "measured"


class KeyPoint(Part):
    text: str
    pages: list[int] = Field(description="Where its supporting words were found; empty when nowhere.")


class Quotation(Part):
    page: int
    quote: str


class DocumentAnalysis(Result):
    summary: str | None = None
    answer: str | None = None
    answer_pages: list[int] = Field(default=[], description="Where the words that support the answer were found.")
    evidence: list[Quotation] = Field(default=[], description="Those words, as the document has them.")
    key_points: list[KeyPoint] | None = None
    sections: list[Section] = []
    page_count: int | None = None
    word_count: int | None = Field(default=None, description="Of the pages that were read.")
    ocr_pages: list[int] = []


@tool(lane="document")
def analyze_document(
    call: Call,
    path: DocumentSource,
    question: Question = None,
    pages: Pages = None,
    password: Password = None,
    use_model: UseModel = True,
) -> Iterator[DocumentAnalysis]:
    """Outline and summarise a long PDF or Office file, or answer a question about it with page numbers.
    For the words themselves, extract_text is cheaper."""
    from local_eyes.media.documents import open_document
    from local_eyes.media.documents.headings import HeadingFinder
    from local_eyes.tools.documents.briefing import page_for_model
    from local_eyes.tools.documents.transcription import ModelTranscriber

    texts: dict[int, str] = {}
    unread, by_model, reviewed = [], [], []
    word_count = 0
    finder, transcriber = HeadingFinder(), ModelTranscriber(call)
    with open_document(call.media(path), password) as document:
        if question:
            call.require_model()
        yield DocumentAnalysis(page_count=stated_page_count(document))
        headings = document.outline()
        for measured in read_pages(call, document, pages):
            if not headings:
                finder.add(measured)
            page = transcriber.complete(measured)
            texts[page.number] = page_for_model(page)
            word_count += len(page.text.split())
            if any(note.kind in ("comment", "insertion", "deletion") for note in page.notes):
                reviewed.append(page.number)
            if page.model_lines:
                by_model.append(page.number)
            if page.unreadable:
                unread.append(page.number)
            if page.used_ocr:
                yield DocumentAnalysis(ocr_pages=[page.number])
    if unread:
        call.warn(f"Some writing could not be read, on pages {name_pages(unread)}. extract_text says where.")
    if reviewed:
        call.warn(f"There are comments or pending changes, on pages {name_pages(reviewed)}. extract_text lists them.")
    if by_model:
        call.warn(f"Some writing could be read only by the model, on pages {name_pages(by_model)}.")
    sections = [
        Section(title=heading.title[:MAX_TITLE_CHARS], level=heading.level, page=heading.page)
        for heading in headings or finder.headings()
        if heading.page in texts
    ]
    yield DocumentAnalysis(sections=sections, word_count=word_count)

    texts = {number: text for number, text in texts.items() if text.strip()}
    if not texts:
        call.warn("These pages hold no text to summarise. describe_image says what a picture shows.")
        return
    with call.model_optional(unasked=not question):
        if call.model():
            yield _interpret(call, texts, question, needs_sections=not sections)


def _interpret(call: Call, texts: dict[int, str], question: str | None, needs_sections: bool) -> DocumentAnalysis:
    from local_eyes.ask.grounding import Measured
    from local_eyes.tools.documents.digest import digest

    found = digest(call, texts, question)
    result = DocumentAnalysis(
        summary=found.summary, key_points=[KeyPoint(text=point.text, pages=point.pages) for point in found.key_points]
    )
    if needs_sections:
        result.sections = [Section(title=title, level=1, page=page, source="model") for title, page in found.titles]
    if found.answer:
        result.answer, result.answer_pages = found.answer.text, found.answer.pages
        result.evidence = [Quotation(page=item.page, quote=item.quote) for item in found.answer.citations]
        if not found.answer.pages:
            call.warn("Nothing in the document was found to support the answer, so it has no pages. Do not rely on it.")
    elif question:
        result.answer = NO_ANSWER
    said = (result.answer, result.summary, *(point.text for point in found.key_points))
    if warning := Measured(texts.values(), question).warning(*said):
        call.warn(warning)
    return result
