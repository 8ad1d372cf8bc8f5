"""What was typed into a form, none of which is in the text layer."""

from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from local_eyes.engines.imaging.geometry import Box, height
from local_eyes.media.documents.pdf.calls import wide_string
from local_eyes.media.documents.pdf.canvas import Canvas
from local_eyes.media.documents.pdf.text_layer import Run

# The most that a line of a field is taken to need, in points, so that a tall field's text stays at its top.
LINE_HEIGHT = 24
_PASSWORD_FLAG = 1 << 13
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def field_text(form: pdfium.PdfFormEnv, field: Any) -> str | None:
    """None when only the field's appearance can tell."""
    kind = raw.FPDFAnnot_GetFormFieldType(form, field)
    if kind in _TICKED:
        return "☑" if raw.FPDFAnnot_IsChecked(form, field) else "☐"
    if kind == raw.FPDF_FORMFIELD_PUSHBUTTON:
        return ""
    if kind not in (*_CHOSEN, raw.FPDF_FORMFIELD_TEXTFIELD):
        return None
    value = wide_string(raw.FPDFAnnot_GetFormFieldValue, form, field)
    if kind in _CHOSEN:
        # The value may be a code for the label that the page shows.
        options = range(raw.FPDFAnnot_GetOptionCount(form, field))
        chosen = [option for option in options if raw.FPDFAnnot_IsOptionSelected(form, field, option)]
        return ", ".join(wide_string(raw.FPDFAnnot_GetOptionLabel, form, field, option) for option in chosen) or value
    return "•" * len(value) if raw.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD_FLAG else value


def field_runs(lines: list[str], box: Box, canvas: Canvas) -> list[Run]:
    step = max(1, min(height(box) // len(lines), round(LINE_HEIGHT * canvas.scale)))
    return [
        Run(line.strip(), (box[0], box[1] + row * step, box[2], box[1] + (row + 1) * step))
        for row, line in enumerate(lines)
        if line.strip()
    ]
