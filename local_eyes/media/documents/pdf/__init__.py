"""PDF: the text layer where it can be trusted, and OCR for whatever else a page shows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

import pypdfium2 as pdfium
from pypdfium2 import raw

from local_eyes.engines.imaging.geometry import Box
from local_eyes.errors import LocalEyesError
from local_eyes.media.documents.formats import damaged
from local_eyes.media.documents.model import DocumentPage, Heading, Note
from local_eyes.media.documents.pdf.calls import wide_string
from local_eyes.media.documents.pdf.canvas import PDFIUM
from local_eyes.media.documents.pdf.page import read_pdf_page
from local_eyes.media.source import Media

MAX_BOOKMARKS = 20_000


@contextmanager
def open_pdf(media: Media, password: str | None) -> Iterator["Pdf"]:
    with media.open() as file:
        with PDFIUM:
            try:
                document = pdfium.PdfDocument(file, password)
            except pdfium.PdfiumError as error:
                raise _explain(error, media, password) from None
        try:
            yield Pdf(media, document)
        finally:
            with PDFIUM:
                document.close()


class Pdf:
    page_warning = None

    def __init__(self, media: Media, document: pdfium.PdfDocument) -> None:
        self._media = media
        self._document = document
        self._warnings = []
        with PDFIUM:
            if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
                self._warnings.append("This is an XFA form, whose fields cannot be read. Print it to a new PDF first.")
            if not raw.FPDF_DocumentHasValidCrossReferenceTable(document):
                self._warnings.append("This PDF is damaged and was repaired for reading. Parts may be missing.")
            document.init_forms()
            self.page_count = len(document)

    def read(self, number: int, region: Box | None = None) -> DocumentPage:
        try:
            page = read_pdf_page(self._document, number, region)
        except pdfium.PdfiumError:
            raise LocalEyesError(
                "damaged_media",
                f"Page {number} of {self._media.label} is damaged.",
                "Leave it out with `pages`, or export or download the document again.",
            ) from None
        attached = self._attachments() if number == 1 and not region else []
        return replace(page, warnings=[*self._warnings, *page.warnings], notes=[*attached, *page.notes])

    def _attachments(self) -> list[Note]:
        """The files that belong to the whole document."""
        with PDFIUM:
            count = raw.FPDFDoc_GetAttachmentCount(self._document)
            files = filter(None, (raw.FPDFDoc_GetAttachment(self._document, index) for index in range(count)))
            return [Note("attachment", wide_string(raw.FPDFAttachment_GetName, file)) for file in files]

    def outline(self) -> list[Heading]:
        headings = []
        with PDFIUM:
            for bookmark in islice(self._document.get_toc(), MAX_BOOKMARKS):
                target = bookmark.get_dest()
                index = target.get_index() if target else None
                if index is not None and (title := " ".join(bookmark.get_title().split())):
                    headings.append(Heading(title, bookmark.level + 1, index + 1))
        return headings


def _explain(error: pdfium.PdfiumError, media: Media, password: str | None) -> LocalEyesError:
    if error.err_code == raw.FPDF_ERR_PASSWORD:
        return LocalEyesError(
            "wrong_password",
            f"That password does not open {media.label}." if password else f"{media.label} needs a password.",
            "Pass the document's password as `password`.",
        )
    if error.err_code == raw.FPDF_ERR_SECURITY:
        return LocalEyesError(
            "unsupported_media",
            f"{media.label} is protected by a certificate or by rights management.",
            "Open it in a viewer that has the key, and save a copy without the protection.",
        )
    return damaged(media, "its structure cannot be read as a PDF")
