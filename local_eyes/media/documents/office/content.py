"""An Office page is a sequence of paragraphs, tables, pictures and notes, with no fixed places."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from local_eyes.engines.ocr import PageText, read_page
from local_eyes.engines.page.model import Node, Paragraph, Table
from local_eyes.errors import LocalEyesError
from local_eyes.media.documents.figures import ALWAYS_READ_PIXELS, shows_writing
from local_eyes.media.documents.model import Heading, Note, Sheet
from local_eyes.media.documents.office.package import Part
from local_eyes.media.image import load_picture
from local_eyes.media.source import Media


@dataclass(frozen=True)
class Figure:
    part: Part


@dataclass(frozen=True)
class Unshown:
    """Stands for text that is left out, because the page does not show it."""


Piece = Paragraph | Table | Figure | Note | Unshown


class Content(Protocol):
    page_count: int
    headings: list[Heading]
    page_warning: str | None

    def page(self, number: int) -> Iterable[Piece]: ...


def table_of(rows: Sequence[Sequence[str]], header_rows: int = 1) -> list[Table]:
    """None when all cells are empty."""
    if not any(map(any, rows)):
        return []
    columns = max(map(len, rows))
    return [Table(tuple((*row, *[""] * (columns - len(row))) for row in rows), header_rows=header_rows)]


def attachment(owner: Part, link_id: str | None, program: str | None = None) -> list[Note]:
    """A file that is embedded or linked, and is not read."""
    part = owner.follow(link_id)
    name = posixpath.basename(part.name) if part else owner.address(link_id)
    return [Note("attachment", f"{name} ({program})" if program else name)] if name else []


def read_content(pieces: Sequence[Piece], number: int) -> Sheet:
    nodes: list[Node] = []
    notes, readings, warnings = [], [], []
    for piece in pieces:
        if isinstance(piece, Unshown):
            continue
        if isinstance(piece, Note):
            notes.append(piece)
        elif not isinstance(piece, Figure):
            nodes.append(piece)
        elif reading := _read_picture(piece.part.read()):
            readings.append(reading)
            nodes += reading.children
        else:
            warnings.append(f"A picture on page {number} could not be read. Export the file as a PDF to include it.")
    return Sheet(
        number,
        nodes,
        notes=notes,
        uncertain=[doubt for reading in readings for doubt in reading.uncertain],
        codes=[code for reading in readings for code in reading.codes],
        used_ocr=any(reading.lines for reading in readings),
        hides_text=any(isinstance(piece, Unshown) for piece in pieces),
        warnings=warnings,
    )


def _read_picture(data: bytes) -> PageText | None:
    try:
        picture = load_picture(Media(Path(), "picture", "", (0, len(data), 0, 0), data))
    except LocalEyesError:
        return None
    if picture.image.width * picture.image.height >= ALWAYS_READ_PIXELS or shows_writing(picture.pixels):
        return read_page(picture.pixels)
    return PageText("", ())
