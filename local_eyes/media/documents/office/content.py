"""An Office page is a sequence of text and pictures, with no fixed places."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from local_eyes.engines.ocr import PageText, read_page
from local_eyes.errors import LocalEyesError
from local_eyes.media.documents.figures import ALWAYS_READ_PIXELS, shows_writing
from local_eyes.media.documents.model import Heading, Sheet
from local_eyes.media.image import load_picture
from local_eyes.media.source import Media

# A line of text, or a picture file's bytes.
Piece = str | bytes


class Content(Protocol):
    page_count: int
    headings: list[Heading]

    def page(self, number: int) -> Sequence[Piece]: ...


def read_content(pieces: Sequence[Piece], number: int) -> Sheet:
    texts, readings, warnings = [], [], []
    for piece in pieces:
        if isinstance(piece, str):
            texts.append(piece)
            continue
        try:
            reading = _read_picture(piece)
        except LocalEyesError:
            warnings.append(f"A picture on page {number} could not be read. Export the file as a PDF to include it.")
            continue
        readings.append(reading)
        texts += [reading.text] * bool(reading.text)
    return Sheet(
        number,
        "\n".join(texts).strip("\n"),
        uncertain=[doubt for reading in readings for doubt in reading.uncertain],
        codes=[code for reading in readings for code in reading.codes],
        used_ocr=any(reading.lines for reading in readings),
        warnings=warnings,
    )


def _read_picture(data: bytes) -> PageText:
    picture = load_picture(Media(Path(), "picture", "", (0, len(data), 0, 0), data))
    if picture.image.width * picture.image.height >= ALWAYS_READ_PIXELS or shows_writing(picture.pixels):
        return read_page(picture.pixels)
    return PageText("", ())
