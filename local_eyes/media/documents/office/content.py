"""An Office page is a sequence of paragraphs, tables, pictures and notes, with no fixed places."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from local_eyes.engines.page.model import Node, Paragraph, Table
from local_eyes.errors import LocalEyesError
from local_eyes.media.documents.model import DocumentPage, Heading, Note
from local_eyes.media.documents.office.package import PackagePart
from local_eyes.media.source import Media

if TYPE_CHECKING:
    from local_eyes.engines.ocr import PageText


@dataclass(frozen=True)
class EmbeddedPicture:
    part: PackagePart


@dataclass(frozen=True)
class HiddenText:
    """Stands for text that is left out, because the page does not show it."""


ContentItem = Paragraph | Table | EmbeddedPicture | Note | HiddenText


class OfficeContent(Protocol):
    page_count: int
    headings: list[Heading]
    page_warning: str | None

    def page(self, number: int) -> Iterable[ContentItem]: ...


def table_of(rows: Sequence[Sequence[str]], header_rows: int = 1) -> list[Table]:
    """One table with its rows padded to one length, or none when all cells are empty."""
    if not any(map(any, rows)):
        return []
    columns = max(map(len, rows))
    return [Table(tuple((*row, *[""] * (columns - len(row))) for row in rows), header_rows=header_rows)]


def attachment(owner: PackagePart, link_id: str | None, program: str | None = None) -> list[Note]:
    """A file that is embedded or linked, and is not read."""
    part = owner.follow(link_id)
    name = posixpath.basename(part.name) if part else owner.address(link_id)
    return [Note("attachment", f"{name} ({program})" if program else name)] if name else []


def read_content(pieces: Sequence[ContentItem], number: int) -> DocumentPage:
    nodes: list[Node] = []
    notes, readings, warnings = [], [], []
    for piece in pieces:
        if isinstance(piece, HiddenText):
            continue
        if isinstance(piece, Note):
            notes.append(piece)
        elif not isinstance(piece, EmbeddedPicture):
            nodes.append(piece)
        elif reading := _read_picture(piece.part.read()):
            readings.append(reading)
            nodes += reading.children
        else:
            warnings.append(f"A picture on page {number} could not be read. Export the file as a PDF to include it.")
    return DocumentPage(
        number,
        nodes,
        notes=notes,
        uncertain=[doubt for reading in readings for doubt in reading.uncertain],
        codes=[code for reading in readings for code in reading.codes],
        used_ocr=any(reading.lines for reading in readings),
        hides_text=any(isinstance(piece, HiddenText) for piece in pieces),
        warnings=warnings,
    )


def _read_picture(data: bytes) -> "PageText | None":
    # Most files have no picture, and these take longer to import than a short file takes to read.
    from local_eyes.engines.ocr import PageText, read_page
    from local_eyes.media.documents.text_presence import ALWAYS_READ_PIXELS, may_hold_text
    from local_eyes.media.image import load_picture

    try:
        picture = load_picture(Media(Path(), "picture", "", (0, len(data), 0, 0), data))
    except LocalEyesError:
        return None
    if picture.image.width * picture.image.height >= ALWAYS_READ_PIXELS or may_hold_text(picture.pixels):
        return read_page(picture.pixels)
    return PageText("", ())
