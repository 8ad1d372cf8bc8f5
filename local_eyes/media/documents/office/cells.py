"""What a worksheet's cell says, from its value and its style."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from xml.etree.ElementTree import Element, iterparse

from openpyxl.formula.translate import Translator
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import from_ISO8601
from openpyxl.utils.escape import unescape

from local_eyes.media.documents.office.numbers import write_datetime, write_number, write_string
from local_eyes.media.documents.office.package import PackagePart, is_on, local_name, setting, without_namespaces
from local_eyes.media.documents.office.spans import Span, rise_of, write_spans
from local_eyes.media.documents.symbols import as_drawn

# The dates and times of East Asian and Thai settings have numbers, but no pattern that a file would hold.
_LOCAL_DATES = dict.fromkeys([*range(27, 37), *range(50, 59), *range(71, 82)], "yyyy-mm-dd")
_BREAKS = re.compile(r"[\t\r\n]+")


@dataclass(frozen=True)
class _Style:
    pattern: str = "General"
    font: Element | None = None
    """Only when it changes what the text says."""


_GENERAL = _Style()


class CellReader:
    def __init__(self, workbook: PackagePart) -> None:
        self._workbook = workbook
        self._from_1904 = is_on(setting(workbook.root, "workbookPr", "date1904") or None)
        self._shared_formulas: dict[str | None, Translator] = {}

    def read(self, cell: Element) -> str:
        """`cell` still has its namespaces: a sheet has too many cells to rename them all."""
        space = cell.tag[:-1]
        kind, stored = cell.get("t", "n"), cell.findtext(f"{space}v")
        style = self._styles.get(cell.get("s", "0"), _GENERAL)
        words: str | Element
        if kind == "inlineStr" and (inline := cell.find(f"{space}is")) is not None:
            words = _string(inline)
        elif not stored:
            # A file that no spreadsheet program has saved holds formulas without their results.
            formula = cell.find(f"{space}f") if kind == "n" or stored is None else None
            return "" if formula is None else self._formula(formula, cell.get("r", "A1"))
        elif kind == "n":
            return _in_font(write_number(stored.strip(), style.pattern, self._from_1904), style.font)
        elif kind == "s":
            words = self._strings[int(stored)]
        elif kind == "b":
            return str(is_on(stored)).upper()
        else:
            words = write_datetime(from_ISO8601(stored)) if kind == "d" else unescape(stored)
        text = _in_font(words, style.font) if isinstance(words, str) else rich_text(words, style.font)
        return write_string(_BREAKS.sub(" ", text), style.pattern) if text else ""

    def _formula(self, formula: Element, place: str) -> str:
        if formula.text:
            text = f"={formula.text}"
            if formula.get("t") == "shared":
                self._shared_formulas[formula.get("si")] = Translator(text, place)
            return _BREAKS.sub(" ", text)
        shared = self._shared_formulas.get(formula.get("si"))
        return _BREAKS.sub(" ", shared.translate_formula(place)) if shared else ""

    @cached_property
    def _strings(self) -> list[str | Element]:
        return [_string(item) for part in self._workbook.related("sharedStrings") for item in stream(part, {"si"})]

    @cached_property
    def _styles(self) -> dict[str, _Style]:
        def listed(path: str) -> list[Element]:
            return self._workbook.find_related("styles", path)

        patterns = _LOCAL_DATES | BUILTIN_FORMATS
        patterns |= {int(item.get("numFmtId", 0)): item.get("formatCode", "") for item in listed("numFmts/numFmt")}
        fonts = {index: font for index, font in enumerate(listed("fonts//font")) if _in_font("a", font) != "a"}
        return {
            str(index): _Style(patterns.get(int(xf.get("numFmtId", 0)), "General"), fonts.get(int(xf.get("fontId", 0))))
            for index, xf in enumerate(listed("cellXfs/xf"))
        }


def stream(part: PackagePart, tags: set[str]) -> Iterator[Element]:
    """The elements with these tags, each emptied once the next is asked for."""
    with part.open() as file:
        for _, element in iterparse(file):
            if local_name(element.tag) in tags:
                yield element
                element.clear()


def rich_text(string: Element, font: Element | None = None) -> str:
    """A run without settings of its own is in the cell's `font`. A pronunciation above the words is left out."""
    spans = [_span(unescape(string.findtext("t", "")), font)]
    for run in string.iterfind("r"):
        own = run.find("rPr")
        spans.append(_span(unescape(run.findtext("t", "")), font if own is None else own))
    return write_spans(spans)


def _string(item: Element) -> str | Element:
    """Plain words, or a copy of the element when it has runs."""
    if len(item) == 1 and not len(item[0]):
        return str(unescape(item[0].text or ""))
    kept = Element("si")
    kept.extend(item)
    return without_namespaces(kept)


def _in_font(text: str, font: Element | None) -> str:
    return text if font is None else write_spans([_span(text, font)])


def _span(text: str, font: Element | None) -> Span:
    name = setting(font, "name") or setting(font, "rFont")
    return Span(as_drawn(text, name), rise_of(setting(font, "vertAlign")), is_on(setting(font, "strike")))
