"""The `pages` and `password` arguments, and going through the pages that they open."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field

from local_eyes.arguments import MAX_TEXT_CHARS
from local_eyes.call import Call
from local_eyes.engines.imaging.geometry import Box
from local_eyes.errors import LocalEyesError

if TYPE_CHECKING:
    from local_eyes.media.documents.model import Document, DocumentPage

MAX_PAGES_PER_CALL = 5000

_SPAN = re.compile(r"([1-9]\d{0,8})(?:-([1-9]\d{0,8})?)?")


def _normalised(value: Any) -> str | None:
    text = ",".join(map(str, value)) if isinstance(value, list | tuple | range) else str(value)
    text = re.sub(r"\s*[-–]\s*", "-", text[: MAX_TEXT_CHARS + 1])
    if text.lower() == "all":
        return None
    spans = re.findall(r"""[^\s,\[\]"']+""", text)
    matches = [_SPAN.fullmatch(span) for span in spans]
    if not matches or not all(match and int(match[1]) <= int(match[2] or match[1]) for match in matches):
        raise ValueError("must be page numbers from 1, such as 3, 1-5,8 or 10-")
    return ",".join(spans)


Pages = Annotated[str | None, Field(max_length=MAX_TEXT_CHARS, description="1-3,7"), BeforeValidator(_normalised)]
Password = Annotated[str | None, Field(max_length=MAX_TEXT_CHARS)]


def choose_pages(pages: str | None, page_count: int) -> list[int]:
    """In the document's order, each once. A range may run past the end, but not start there."""
    chosen: set[int] = set()
    for span in (pages or "1-").split(","):
        first, dash, last = span.partition("-")
        if int(first) > page_count:
            raise LocalEyesError(
                "bad_argument",
                f"There is no page {first}: the last is page {page_count}.",
                f"Pass `pages` within 1-{page_count}.",
            )
        end = min(int(last or (page_count if dash else first)), page_count, int(first) + MAX_PAGES_PER_CALL)
        chosen.update(range(int(first), end + 1))
        if len(chosen) > MAX_PAGES_PER_CALL:
            raise LocalEyesError(
                "too_large",
                f"The document has {page_count} pages, and one call reads up to {MAX_PAGES_PER_CALL}.",
                f"Read it in parts, starting with pages=1-{MAX_PAGES_PER_CALL}.",
            )
    return sorted(chosen)


def read_pages(
    call: Call, document: "Document", pages: str | None, region: Box | None = None
) -> Iterator["DocumentPage"]:
    numbers = choose_pages(pages, document.page_count)
    if document.page_warning:
        call.warn(document.page_warning)
    hiding = []
    for done, number in enumerate(numbers):
        call.progress(done, len(numbers), f"reading page {number}")
        page = document.read(number, region)
        for warning in page.warnings:
            call.warn(warning)
        if page.hides_text:
            hiding.append(number)
        # The first at once, since a long result is delivered in parts.
        if (page.hides_text and len(hiding) == 1) or (number == numbers[-1] and len(hiding) > 1):
            named = f"page{'s' * (len(hiding) > 1)} {name_pages(hiding)}"
            call.warn(f"Text that is covered, clipped away or otherwise not visible was left out, on {named}.")
        yield page


def stated_page_count(document: "Document") -> int | None:
    """None when the file does not record its pages."""
    return None if document.page_warning else document.page_count


def name_pages(numbers: Iterable[int]) -> str:
    """`1-3, 7`."""
    spans: list[list[int]] = []
    for number in sorted(numbers):
        if spans and number == spans[-1][-1] + 1:
            spans[-1][1:] = [number]
        else:
            spans.append([number])
    return ", ".join("-".join(map(str, span)) for span in spans)
