"""What was put onto a page afterwards: values in its form, a reviewer's notes, links and stamps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from local_eyes.engines.imaging.geometry import Box, area, centre, grow, height, intersection, width
from local_eyes.engines.page.lines import Line
from local_eyes.media.documents.model import Note, NoteKind
from local_eyes.media.documents.pdf.calls import byte_string, wide_string
from local_eyes.media.documents.pdf.canvas import Bounds, Canvas
from local_eyes.media.documents.pdf.fields import field_runs, field_text
from local_eyes.media.documents.pdf.text_layer import Run

# In line heights. A note further above or below any line is about the page.
MAX_NOTE_DISTANCE = 1.5

_MARKUP: dict[int, NoteKind] = {
    raw.FPDF_ANNOT_HIGHLIGHT: "highlight",
    raw.FPDF_ANNOT_UNDERLINE: "highlight",
    raw.FPDF_ANNOT_SQUIGGLY: "highlight",
    raw.FPDF_ANNOT_STRIKEOUT: "deletion",
}
_TRANSPARENT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_CARET, raw.FPDF_ANNOT_FILEATTACHMENT)
_HIDDEN_FLAGS = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


@dataclass(frozen=True)
class PlacedNote:
    note: Note
    boxes: Sequence[Box]
    marks_words: bool
    """It is about the words in its boxes, and not about the line that is nearest."""


@dataclass
class Annotations:
    runs: list[Run] = field(default_factory=list)
    notes: list[PlacedNote] = field(default_factory=list)
    stamps: list[Box] = field(default_factory=list)
    """Stamps, signatures and ink, which only OCR can read."""
    typed: list[Run] = field(default_factory=list)
    """Notes that show on the page, and must not be read into its text."""
    covers: list[Bounds] = field(default_factory=list)
    """Those that may be opaque, and so hide the text under them."""
    struck: list[Bounds] = field(default_factory=list)


def read_annotations(page: pdfium.PdfPage, canvas: Canvas) -> Annotations:
    found = Annotations()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        item = raw.FPDFPage_GetAnnot(page, index)
        try:
            kind = raw.FPDFAnnot_GetSubtype(item)
            if kind == raw.FPDF_ANNOT_LINK:
                if address := _address(page.pdf, item):
                    found.notes.append(PlacedNote(Note("link", address), list(map(canvas.box, _places(item))), True))
            elif kind != raw.FPDF_ANNOT_POPUP and not raw.FPDFAnnot_GetFlags(item) & _HIDDEN_FLAGS:
                _add(found, item, kind, page, canvas)
        finally:
            raw.FPDFPage_CloseAnnot(item)
    return found


def _add(found: Annotations, item: Any, kind: int, page: pdfium.PdfPage, canvas: Canvas) -> None:
    places = _places(item)
    boxes = list(map(canvas.box, places))
    if kind not in _TRANSPARENT:
        found.covers += places
    if kind == raw.FPDF_ANNOT_WIDGET:
        value = field_text(page.formenv, item) if page.formenv else None
        if value is None:
            found.stamps += boxes
        elif value:
            found.runs += field_runs(value.splitlines(), boxes[0], canvas)
        return
    text, author = (
        " ".join(wide_string(raw.FPDFAnnot_GetStringValue, item, key).split()) for key in (b"Contents", b"T")
    )
    notes = [Note("insertion" if kind == raw.FPDF_ANNOT_CARET else "comment", text, author=author)] if text else []
    if kind in _MARKUP:
        notes.insert(0, Note(_MARKUP[kind], "", author=author))
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.struck += places
    elif kind == raw.FPDF_ANNOT_FILEATTACHMENT and (file := raw.FPDFAnnot_GetFileAttachment(item)):
        notes = [Note("attachment", wide_string(raw.FPDFAttachment_GetName, file) or text, author=author)]
    elif kind == raw.FPDF_ANNOT_FREETEXT and text:
        found.typed.append(Run(text, boxes[0]))
    elif kind in (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_FREETEXT):
        found.stamps += boxes
    found.notes += [PlacedNote(note, boxes, kind in _MARKUP) for note in notes]


def _address(document: pdfium.PdfDocument, item: Any) -> str:
    """Empty for a link within the document."""
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(item))
    kind = raw.FPDFAction_GetType(action)
    if kind == raw.PDFACTION_URI:
        return byte_string(raw.FPDFAction_GetURIPath, document, action)
    is_file = kind in (raw.PDFACTION_REMOTEGOTO, raw.PDFACTION_LAUNCH)
    return byte_string(raw.FPDFAction_GetFilePath, action) if is_file else ""


def _places(item: Any) -> list[Bounds]:
    """One for each line that it marks, or else the whole."""
    corners = []
    quad, rect = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(item)):
        raw.FPDFAnnot_GetAttachmentPoints(item, index, quad)
        corners.append(np.frombuffer(bytes(quad), np.float32))
    raw.FPDFAnnot_GetRect(item, rect)
    points = (np.nan_to_num(row).reshape(-1, 2) for row in corners or [np.frombuffer(bytes(rect), np.float32)])
    return [(*row.min(axis=0).tolist(), *row.max(axis=0).tolist()) for row in points]


def notes_with_text(notes: Sequence[PlacedNote], lines: Sequence[Line], window: Box) -> Iterator[Note]:
    """The notes in the window. Their words come from the page's finished lines, so never from hidden text."""
    last = None
    for placed in notes:
        if not any(area(intersection(grow(box, 1), window)) for box in placed.boxes):
            continue
        if placed.marks_words:
            about = " ".join(word for box in placed.boxes for line in lines for word in _words_in(line, box))
        else:
            about = _nearest(lines, placed.boxes[0])
        note = replace(placed.note, text=placed.note.text or about.replace("~~", ""), about=about)
        # A link that wraps is often one annotation for each line.
        if last and note.kind == last.kind == "link" and note.text == last.text and note.about != last.about:
            note = replace(note, about=f"{last.about} {about}".strip())
        elif last:
            yield last
        last = note
    if last:
        yield last


def _words_in(line: Line, box: Box) -> list[str]:
    shared = intersection(line.box, box)
    if not area(shared):
        return []
    if len(line.text) > 3 and height(line.box) > width(line.box):  # it is turned
        return [line.text]
    if not box[1] <= centre(line.box)[1] <= box[3]:
        return []
    if not line.char_x:
        return [word.text for word in line.words() if box[0] <= centre(word.box)[0] <= box[2]]
    return "".join(letter for letter, x in zip(line.text, line.char_x, strict=True) if box[0] <= x <= box[2]).split()


def _nearest(lines: Sequence[Line], box: Box) -> str:
    def distance(line: Line) -> tuple[float, int, float]:
        """In line heights above or below; in pixels beside; and from the note's top."""
        left, top, right, bottom = intersection(line.box, box)
        tall = max(1, height(line.box))
        return max(0, top - bottom) / tall, max(0, left - right) // tall, abs(line.box[1] - box[1])

    line = min(lines, key=distance, default=None)
    return line.text if line and distance(line)[0] <= MAX_NOTE_DISTANCE else ""
