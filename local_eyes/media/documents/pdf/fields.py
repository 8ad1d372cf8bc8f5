"""What was typed onto a page afterwards: form fields and text notes, none of which is in the text layer."""

import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from local_eyes.engines.imaging.geometry import Box, height
from local_eyes.media.documents.pdf.canvas import Canvas
from local_eyes.media.documents.pdf.layer import Run

# The most that a line of a field is taken to need, in points, so that a tall field's text stays at its top.
LINE_HEIGHT = 24
_PASSWORD_FLAG = 1 << 13
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def read_annotations(page: pdfium.PdfPage, canvas: Canvas) -> tuple[list[Run], list[Box]]:
    """The typed text, and the places of stamps, signatures and ink, which only OCR can read."""
    runs, drawn = [], []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        try:
            kind = raw.FPDFAnnot_GetSubtype(note)
            if kind == raw.FPDF_ANNOT_LINK or raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN:
                continue
            rect = raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(note, rect)
            (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
            box = canvas.box((left, bottom, right, top))
            text: str | None = ""
            if kind == raw.FPDF_ANNOT_WIDGET:
                text = _field_text(page.formenv, note) if page.formenv else None
            elif kind == raw.FPDF_ANNOT_FREETEXT:
                text = _string(raw.FPDFAnnot_GetStringValue, note, b"Contents") or None
            if text is None or kind in (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_INK):
                drawn.append(box)
            elif text:
                runs += _stack(text.splitlines(), box, canvas)
        finally:
            raw.FPDFPage_CloseAnnot(note)
    return runs, drawn


def _field_text(form: pdfium.PdfFormEnv, field: Any) -> str | None:
    """None when only the field's appearance can tell."""
    kind = raw.FPDFAnnot_GetFormFieldType(form, field)
    if kind in _TICKED:
        return "[x]" if raw.FPDFAnnot_IsChecked(form, field) else "[ ]"
    if kind == raw.FPDF_FORMFIELD_PUSHBUTTON:
        return ""
    if kind not in (*_CHOSEN, raw.FPDF_FORMFIELD_TEXTFIELD):
        return None
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, field)
    if kind in _CHOSEN:
        # The value may be a code for the label that the page shows.
        options = range(raw.FPDFAnnot_GetOptionCount(form, field))
        chosen = [option for option in options if raw.FPDFAnnot_IsOptionSelected(form, field, option)]
        return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, field, option) for option in chosen) or value
    return "•" * len(value) if raw.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD_FLAG else value


def _stack(lines: list[str], box: Box, canvas: Canvas) -> list[Run]:
    step = max(1, min(height(box) // len(lines), round(LINE_HEIGHT * canvas.scale)))
    return [
        Run(line.strip(), (box[0], box[1] + row * step, box[2], box[1] + (row + 1) * step))
        for row, line in enumerate(lines)
        if line.strip()
    ]


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
