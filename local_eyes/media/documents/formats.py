"""Telling documents apart by their content."""

import zipfile
import zlib
from typing import BinaryIO, Literal

from local_eyes.errors import LocalEyesError
from local_eyes.media.source import Media

Format = Literal["pdf", "docx", "pptx", "xlsx"]

# Viewers accept this much junk before a PDF's signature.
_HEADER_BYTES = 1024
_OFFICE_FOLDERS: dict[str, Format] = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# A picture's metadata may quote a PDF's signature.
_PICTURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF8", b"RIFF")
# format: (what it is called, what to save it as)
_OPEN_DOCUMENTS = {
    b"text": ("an OpenDocument text (ODT)", "DOCX"),
    b"spreadsheet": ("an OpenDocument spreadsheet (ODS)", "XLSX"),
    b"presentation": ("an OpenDocument presentation (ODP)", "PPTX"),
    b"graphics": ("an OpenDocument drawing (ODG)", "PDF"),
}
# By the name of the stream that holds its content.
_COMPOUND_FILES = {
    "WordDocument": ("a Word document in the old format (DOC)", "DOCX"),
    "Workbook": ("an Excel workbook in the old format (XLS)", "XLSX"),
    "Book": ("an Excel workbook in the old format (XLS)", "XLSX"),
    "PowerPoint Document": ("a PowerPoint presentation in the old format (PPT)", "PPTX"),
}
_DIRECTORY_BYTES, _DIRECTORY_ENTRY_BYTES = 8192, 128


def document_format(media: Media) -> Format | None:
    """None for what is no document. One in a format that is not read is refused by name."""
    with media.open() as file:
        header = file.read(_HEADER_BYTES)
        if header.startswith(b"PK\3\4"):
            try:
                return _archive_format(zipfile.ZipFile(file), media)
            except (zipfile.BadZipFile, zlib.error, ValueError, RuntimeError, EOFError) as error:
                raise damaged(media, error) from None
        if header.startswith(_COMPOUND_FILE):
            raise _refuse_compound_file(file, header, media)
    if header.startswith(b"{\\rtf"):
        raise _refusal(media, "a Rich Text Format (RTF) document", "DOCX")
    return "pdf" if b"%PDF-" in header and not header.startswith(_PICTURE_SIGNATURES) else None


def _archive_format(archive: zipfile.ZipFile, media: Media) -> Format | None:
    names = archive.namelist()
    if "xl/workbook.bin" in names:
        raise _refusal(media, "a binary Excel workbook (XLSB)", "XLSX")
    if "mimetype" in names:
        with archive.open("mimetype") as entry:
            kind = entry.read(_HEADER_BYTES).partition(b".opendocument.")[2].partition(b"-")[0]
        if kind in _OPEN_DOCUMENTS:
            raise _refusal(media, *_OPEN_DOCUMENTS[kind])
    folders = {name.partition("/")[0] for name in names}
    return next((kind for folder, kind in _OFFICE_FOLDERS.items() if folder in folders), None)


def _refuse_compound_file(file: BinaryIO, header: bytes, media: Media) -> LocalEyesError:
    sector_bytes = 4096 if header[30:31] == b"\x0c" else 512
    file.seek((int.from_bytes(header[48:52], "little") + 1) * sector_bytes)
    directory = file.read(_DIRECTORY_BYTES)
    for start in range(0, len(directory), _DIRECTORY_ENTRY_BYTES):
        name = directory[start : start + 64].decode("utf-16-le", "replace").partition("\0")[0]
        if name in _COMPOUND_FILES:
            return _refusal(media, *_COMPOUND_FILES[name])
        if name in ("EncryptedPackage", "EncryptionInfo"):
            message = f"{media.label} is an Office file with a password."
            return LocalEyesError("unsupported_media", message, "Save it without the password, or as a PDF.")
    return LocalEyesError(
        "unsupported_media",
        f"{media.label} is an Office file with a password, or in an old format (DOC, XLS, PPT, MSG).",
        "Save it as PDF, or as DOCX, XLSX or PPTX without a password.",
    )


def _refusal(media: Media, name: str, instead: str) -> LocalEyesError:
    return LocalEyesError(
        "unsupported_media",
        f"{media.label} is {name}, which is not read.",
        f"Save it as {instead}. With LibreOffice: soffice --headless --convert-to {instead.lower()} FILE",
    )


def damaged(media: Media, cause: object) -> LocalEyesError:
    return LocalEyesError(
        "damaged_media",
        f"{media.label} is damaged or cut short: {str(cause)[:200].rstrip('.')}.",
        "Save, export or download the document again.",
    )
