"""DOCX, PPTX and XLSX: zip archives of markup, which are checked before they are unpacked."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from local_eyes.engines.imaging.geometry import Box
from local_eyes.errors import LocalEyesError
from local_eyes.media.documents.formats import Format, damaged
from local_eyes.media.documents.model import DocumentPage, Heading
from local_eyes.media.documents.office.content import OfficeContent, read_content
from local_eyes.media.documents.office.package import Package
from local_eyes.media.source import Media

MAX_ENTRIES = 20_000
MAX_EXPANDED_BYTES = 600 * 2**20
# Parsed markup takes up to 25 times its size in memory. Worksheets are streamed, and so may be larger.
MAX_MARKUP_BYTES = 50 * 2**20
MAX_WORKSHEET_BYTES = 200 * 2**20

# Each is imported when it is needed: openpyxl alone takes a tenth of a second.
_READERS = {"docx": "word", "pptx": "slides", "xlsx": "workbook"}


@contextmanager
def open_office(media: Media, kind: Format) -> Iterator["Office"]:
    load = import_module(f"{__name__}.{_READERS[kind]}").load
    with media.open() as file:
        with _errors_as_damage(media):
            archive = zipfile.ZipFile(file)
            _check_archive(archive, media)
            content = load(Package(archive))
        yield Office(media, content)


class Office:
    def __init__(self, media: Media, content: OfficeContent) -> None:
        self._media = media
        self._content = content
        self.page_count = content.page_count
        self.page_warning = content.page_warning

    def read(self, number: int, region: Box | None = None) -> DocumentPage:
        if region:
            raise LocalEyesError(
                "bad_argument", "An Office file has no pixels for `region` to cut.", "Drop `region`, or use `pages`."
            )
        with _errors_as_damage(self._media):
            pieces = list(self._content.page(number))
        return read_content(pieces, number)

    def outline(self) -> list[Heading]:
        return self._content.headings


def _check_archive(archive: zipfile.ZipFile, media: Media) -> None:
    entries = archive.infolist()
    sizes = {"markup": 0, "worksheets": 0, "content": sum(entry.file_size for entry in entries)}
    for entry in entries:
        if entry.filename.startswith("xl/worksheets/"):
            sizes["worksheets"] += entry.file_size
        elif entry.filename.endswith((".xml", ".rels")):
            sizes["markup"] += entry.file_size
    fix = "Split the file into parts, or export it as a PDF."
    if len(entries) > MAX_ENTRIES:
        raise LocalEyesError("too_large", f"{media.label} holds over {MAX_ENTRIES} files.", fix)
    limits = {"markup": MAX_MARKUP_BYTES, "worksheets": MAX_WORKSHEET_BYTES, "content": MAX_EXPANDED_BYTES}
    for name, limit in limits.items():
        if sizes[name] > limit:
            message = f"{media.label} expands to {sizes[name] >> 20} MB of {name}; the limit is {limit >> 20} MB."
            raise LocalEyesError("too_large", message, fix)
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise damaged(media, "it is not compressed as Office files are")
    # Unpacks in small steps, so an entry that understates its size fails here, before it can fill the memory.
    if corrupt := archive.testzip():
        raise damaged(media, f"{corrupt} fails its checksum")


@contextmanager
def _errors_as_damage(media: Media) -> Iterator[None]:
    """Bad markup is met with whatever exception comes first."""
    try:
        yield
    except (LocalEyesError, MemoryError):
        raise
    except Exception as error:
        raise damaged(media, error) from None
