"""The caller's own fields from a picture or a document, each with the line that supports it."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

from local_eyes.arguments import MAX_TEXT_CHARS, DocumentSource
from local_eyes.call import Call
from local_eyes.engines.imaging.geometry import Box
from local_eyes.errors import LocalEyesError
from local_eyes.results import Part, Result
from local_eyes.tool import tool
from local_eyes.tools.documents.pages import Pages, Password, choose_pages, read_pages

# The model also sees the pages of a document this short. Each costs about as much as a page of text.
MAX_PICTURED_PAGES = 3
MAX_NAMED_POINTERS = 10


def _checked_schema(given: Any) -> dict[str, Any]:
    from local_eyes.tools.extraction.schema import read_schema

    return read_schema(given)


CallerSchema = Annotated[
    dict[str, Any],
    BeforeValidator(_checked_schema),
    WithJsonSchema({"type": "object"}),
    Field(description="JSON Schema of the data"),
]


class ValueEvidence(Part):
    pointer: str = Field(description="JSON Pointer into `data`.")
    found: bool = Field(description="The value is in the measured text; for an amount or a code, under its label.")
    labelled: bool = Field(description="The words beside it name the field.")
    page: int | None
    box: Box | None = Field(description="Of the whole line.")
    line: str | None
    note: str | None = Field(description="Why it does not count as found.")


class ExtractedData(Result):
    data: Any = Field(default=None, description="Valid against the caller's schema.")
    evidence: list[ValueEvidence] = []


@tool(lane="document")
def extract_data(
    call: Call,
    path: DocumentSource,
    schema: CallerSchema,
    instructions: Annotated[str | None, Field(max_length=MAX_TEXT_CHARS)] = None,
    pages: Pages = None,
    password: Password = None,
) -> Iterator[ExtractedData]:
    """Fill your JSON Schema from a receipt, invoice, form or table (picture or document), with the line that
    backs each value. Needs a model; extract_text is cheaper."""
    from local_eyes.media.documents import open_document
    from local_eyes.media.documents.rows import Row, rows_of
    from local_eyes.media.documents.turns import turned_upright
    from local_eyes.tools.documents.briefing import note_for_model, page_for_model
    from local_eyes.tools.extraction.conform import leaves, pointer
    from local_eyes.tools.extraction.evidence import EvidenceFinder
    from local_eyes.tools.extraction.fill import fill
    from local_eyes.tools.extraction.relaxed import for_model

    texts, pictures, rows = {}, {}, []
    with open_document(call.media(path), password) as document:
        is_short = len(choose_pages(pages, document.page_count)) <= MAX_PICTURED_PAGES
        call.require_model()
        for page in read_pages(call, document, pages):
            texts[page.number] = page_for_model(page)
            rows += rows_of(page) + [Row(note_for_model(note), page.number) for note in page.notes]
            if is_short and page.picture:
                pictures[page.number] = turned_upright(page.picture(), page.turn)
            elif page.unreadable:
                call.warn(f"Some writing could not be read. The model sees it with up to {MAX_PICTURED_PAGES} `pages`.")

    finder = EvidenceFinder(rows, for_model(schema))
    filled = fill(call, schema, texts, pictures, instructions, finder)
    evidence = [
        ValueEvidence(
            pointer=pointer(match.path),
            found=match.found,
            labelled=match.labelled,
            page=match.page,
            box=match.box,
            line=match.line,
            note=match.note,
        )
        for match in finder.look_up(filled.data)
    ]
    if filled.missing:
        raise LocalEyesError(
            "missing_value",
            f"The schema requires {_named(filled.missing)}, which the model did not find in the document.",
            "The rest is in `data`. Make these fields optional or nullable, or say in `instructions` where they stand.",
            {
                "missing": filled.missing,
                "data": filled.data,
                "evidence": [item.model_dump(mode="json") for item in evidence],
            },
        )
    given = {pointer(place) for place, value in leaves(filled.data) if value is not None}
    if unfounded := [item.pointer for item in evidence if not item.found and item.pointer in given]:
        call.warn(f"There is only the model's word for {_named(unfounded)}. See `evidence`.")
    yield ExtractedData(data=filled.data, evidence=evidence)


def _named(pointers: list[str]) -> str:
    more = f" and {len(pointers) - MAX_NAMED_POINTERS} more" * (len(pointers) > MAX_NAMED_POINTERS)
    return ", ".join(name or "a value" for name in pointers[:MAX_NAMED_POINTERS]) + more
