"""A time axis: labels such as `2023-04`, `Apr 12`, `12:30`, or months with a year among them."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

import numpy as np

# A leap year, for labels that name none.
_ANY_YEAR = 2000
_EPOCH = datetime(_ANY_YEAR, 1, 1)
_DAY = 86400
_FORMS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y-%m", "%Y/%m", "%b %d %Y", "%d %b %Y", "%b %Y", "%Y %b", "%b '%y", "%Y"),
    *("%b %d", "%d %b", "%m-%d", "%b", "%H:%M", "%H:%M:%S", "%I %p", "%I:%M %p"),
)
# One axis uses one of these orders, and only its spacing tells which.
_SLASHED = (("%m/%d/%Y", "%m/%d/%y", "%m/%d"), ("%d/%m/%Y", "%d/%m/%y", "%d/%m", "%d.%m.%Y", "%d.%m."))
_MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?", re.IGNORECASE)
# Of the distance between labels. Months of unequal length may be drawn evenly.
PLACE_TOLERANCE = 0.12


def time_axis(texts: Sequence[str], places: Sequence[float]) -> Callable[[float], str] | None:
    """What writes the time at a place: ISO, without the parts that the labels leave out or a pixel cannot tell."""
    fits = {}
    for slashed in _SLASHED:
        read = [(found, at) for text, at in zip(texts, places, strict=True) if (found := _parse(text, slashed))]
        if len(read) < max(3, 0.7 * len(texts)):
            continue
        forms = [form for (_, form), _ in read]
        seconds = np.array([(moment - _EPOCH).total_seconds() for moment in _in_sequence([found for found, _ in read])])
        known = np.array([at for _, at in read])
        if len(known) > 4:  # The labels at the ends may be pushed inwards.
            known, seconds = known[1:-1], seconds[1:-1]
        slope, intercept = np.polyfit(known, seconds, 1).tolist()
        tolerance = PLACE_TOLERANCE * np.ptp(known) / (len(known) - 1)
        if slope > 0 and np.abs((seconds - intercept) / slope - known).max() <= tolerance:
            fits[slope, intercept] = "".join(forms)
    # 01/02, 01/03, 01/04 are days or months, and nothing says which.
    return next((_writer(*line, forms) for line, forms in fits.items() if len(fits) == 1), None)


def _parse(text: str, slashed: tuple[str, ...]) -> tuple[datetime, str] | None:
    text = " ".join(_MONTH.sub(r"\1 ", text.replace(",", " ").replace("’", "'")).split())
    if not re.search(r"\d", text) and not _MONTH.fullmatch(text):
        return None
    for form in (*_FORMS, *slashed):
        dated = "%y" in form.lower()
        try:
            moment = datetime.strptime(text if dated else f"{_ANY_YEAR} {text}", form if dated else f"%Y {form}")
        except ValueError:
            continue
        return (moment, form) if 1000 < moment.year < 3000 else None
    return None


def _in_sequence(read: list[tuple[datetime, str]]) -> list[datetime]:
    """A label without a year or a day takes it from its neighbours."""
    anchor = next((n for n, (_, form) in enumerate(read) if "%y" in form.lower()), 0)
    moments = [moment for moment, _ in read]
    for index in (*range(anchor + 1, len(read)), *range(anchor - 1, -1, -1)):
        direction = 1 if index > anchor else -1
        (moment, form), known = read[index], moments[index - direction]
        if "%y" in form.lower():
            continue
        if "%H" in form or "%I" in form:
            moment = datetime.combine(known.date(), moment.time())
            moments[index] = moment + timedelta(direction * ((moment - known).total_seconds() * direction <= 0))
        else:
            later = (moment.month, moment.day) > (known.month, known.day)
            year = known.year + direction * (later != (direction > 0))
            moments[index] = datetime(year, moment.month, 1) + timedelta(moment.day - 1)
    return moments


def _writer(slope: float, intercept: float, forms: str) -> Callable[[float], str]:
    has_day = any(part in forms for part in ("%d", "%b", "%m", "%Y"))
    day = ("%Y-" if "%y" in forms.lower() else "") + "%m-%d" if has_day else ""
    clock = ("%H:%M:%S" if "%S" in forms else "%H:%M") if "%H" in forms or "%I" in forms else ""
    half_step = 0.5 if "%S" in forms else 30 if clock else _DAY / 2
    form = f"{day} {clock}".strip()
    return lambda place: (_EPOCH + timedelta(seconds=slope * place + intercept + half_step)).strftime(form)
