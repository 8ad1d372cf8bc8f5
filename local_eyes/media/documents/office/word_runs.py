"""Inside a paragraph of Word's: runs, pending changes, fields, comments and what is anchored there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from xml.etree.ElementTree import Element

from local_eyes.media.documents.model import Note, NoteKind
from local_eyes.media.documents.office.content import ContentItem, HiddenText
from local_eyes.media.documents.office.drawing import read_drawing
from local_eyes.media.documents.office.equations import write_equation
from local_eyes.media.documents.office.package import PackagePart, is_on, setting
from local_eyes.media.documents.office.spans import HIGHLIGHT, Span, rise_of, write_spans
from local_eyes.media.documents.office.word_styles import Settings, Styles
from local_eyes.media.documents.symbols import as_drawn

# Half points. A run that is moved less than this is being aligned, not raised or lowered.
MIN_RISE = 5
# A longer one is a line that is placed with it.
MAX_MOVED_CHARS = 8
# Of 255, between a shade's strongest channel and its weakest. Paler shading is a style, or came with pasted text.
MIN_VIVIDNESS = 96

_COLOUR = re.compile("[0-9A-Fa-f]{6}")
_CHANGES: dict[str, NoteKind] = {"ins": "insertion", "moveTo": "insertion", "del": "deletion", "moveFrom": "deletion"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Settings, the second copy of a drawing that is kept for old programs, and a pronunciation above its word.
SKIPPED_TAGS = frozenset({"pPr", "rPr", "sdtPr", "sdtEndPr", "Fallback", "rt"})
_DRAWING_TAGS = frozenset({"blip", "imagedata", "chart", "relIds", "OLEObject", "objectEmbed", "hlinkClick"})
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+(?:"([^"]+)"|([^\s\\"]+))(?:.*?\\l\s+"([^"]+)")?', re.DOTALL)


class Break(Enum):
    FORCED = "by the author"
    FLOWED = "where Word last began a new page"


# An element stands for a text box or for the reference to a footnote or a comment, which the caller looks up.
Inline = Span | Break | ContentItem | Element


@dataclass
class _Field:
    instruction: str = ""
    shows_result: bool = False


class RunReader:
    """A field or a comment's range may run over several paragraphs, so one reader serves the whole document."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._fields: list[_Field] = []
        self._open_ranges: list[str | None] = []
        self._ranges: dict[str | None, list[Span]] = {}

    def read(self, paragraph: Element, part: PackagePart) -> Iterator[Inline]:
        for item in self._inside(paragraph, part, setting(paragraph, "pPr/pStyle"), Span(""), None):
            if isinstance(item, Span):
                self._remember(item)
            yield item
        self._remember(Span(" "))
        # An instruction that its paragraph does not end must not swallow the rest of the document.
        self._fields = [field for field in self._fields if field.shows_result]

    def note_range(self, node: Element) -> None:
        if node.tag == "commentRangeStart":
            self._open_ranges.append(node.get("id"))
        elif node.tag in ("commentRangeEnd", "commentReference") and node.get("id") in self._open_ranges:
            self._open_ranges.remove(node.get("id"))

    def commented(self, comment_id: str | None) -> str:
        """The words that a comment is attached to, even when they are deleted."""
        spans = self._ranges.pop(comment_id, [])
        return write_spans(spans).strip() or "".join(span.text for span in spans)

    def _remember(self, span: Span) -> None:
        for comment_id in self._open_ranges:
            self._ranges.setdefault(comment_id, []).append(span)

    def _inside(
        self, parent: Element, part: PackagePart, style: str | None, formatting: Span, font: str | None
    ) -> Iterator[Inline]:
        """`formatting` is a span without text, which has what is in force."""
        for node in parent:
            tag = node.tag
            if tag in SKIPPED_TAGS:
                continue
            if tag == "r":
                settings = self._styles.of_run(node, style)
                if _is_set(settings, "vanish") or _is_blacked_out(settings):
                    if any(map(str.isalnum, node.findtext("t", ""))):
                        yield HiddenText()
                else:
                    own = _value(settings, "rFonts", "ascii")
                    yield from self._inside(node, part, style, _formatted(formatting, settings, node), own)
            elif tag == "lastRenderedPageBreak" or (tag == "br" and node.get("type") == "page"):
                if not formatting.is_deleted:
                    yield Break.FORCED if tag == "br" else Break.FLOWED
            elif (text := self._text(node, font)) is not None:
                if text and all(field.shows_result for field in self._fields):
                    links = (link for field in self._fields for link in _field_link(field.instruction))
                    yield Span(text, formatting.rise, formatting.is_struck, (*formatting.marks, *links))
            elif tag.startswith("comment"):
                self.note_range(node)
                yield node
            elif tag in ("txbxContent", "footnoteReference", "endnoteReference"):
                if not formatting.is_deleted:
                    yield node
            elif tag in _DRAWING_TAGS:
                if not formatting.is_deleted:
                    yield from read_drawing(node, part)
            elif len(node):
                yield from self._inside(
                    node, part, style, formatting._replace(marks=formatting.marks + _marks(node, part)), font
                )

    def _text(self, node: Element, font: str | None) -> str | None:
        """None when the node is not one that stands for text."""
        if node.tag in ("t", "delText"):
            return as_drawn(node.text or "", font)
        if node.tag == "sym":
            return as_drawn(chr(int(node.get("char", "FFFD"), 16)), node.get("font"))
        if node.tag in ("oMath", "oMathPara"):
            return write_equation(node)
        if node.tag in ("instrText", "delInstrText") and self._fields:
            self._fields[-1].instruction += node.text or ""
        if node.tag == "fldChar":
            return self._field_step(node)
        return _CHARACTERS.get(node.tag)

    def _field_step(self, node: Element) -> str:
        step = node.get("fldCharType")
        if step == "begin":
            chosen = _form_value(node)
            self._fields.append(_Field(shows_result=bool(chosen)))
            return chosen
        if self._fields and step == "separate":
            self._fields[-1].shows_result = True
        elif self._fields:
            self._fields.pop()
        return ""


def _form_value(start: Element) -> str:
    """A tick box or a drop-down of an old-style form keeps its value among its settings."""
    if (box := start.find("ffData/checkBox")) is not None:
        state = setting(box, "checked")
        return "☑" if is_on(setting(box, "default") if state is None else state) else "☐"
    entries = [entry.get("val", "") for entry in start.iterfind("ffData/ddList/listEntry")]
    index = int(setting(start, "ffData/ddList/result") or setting(start, "ffData/ddList/default") or 0)
    return entries[index] if index < len(entries) else ""


def _formatted(formatting: Span, settings: Settings, run: Element) -> Span:
    if not settings:
        return formatting
    rise = rise_of(_value(settings, "vertAlign"))
    position = _value(settings, "position") or ""
    if not rise and position and len(run.findtext("t", "")) <= MAX_MOVED_CHARS:
        half_points = float(position.removesuffix("pt")) * (2 if position.endswith("pt") else 1)
        rise = (half_points >= MIN_RISE) - (half_points <= -MIN_RISE)
    is_highlighted = _value(settings, "highlight") not in (None, "none", "white") or _is_vivid(run)
    is_struck = _is_set(settings, "strike") or _is_set(settings, "dstrike")
    return Span("", rise, is_struck, formatting.marks + (HIGHLIGHT,) * is_highlighted)


def _is_vivid(run: Element) -> bool:
    """LibreOffice and Google Docs save a highlight as shading."""
    fill = setting(run, "rPr/shd", "fill") or ""
    return bool(_COLOUR.fullmatch(fill)) and max(levels := bytes.fromhex(fill)) - min(levels) >= MIN_VIVIDNESS


def _is_blacked_out(settings: Settings) -> bool:
    """The automatic colour turns white on dark shading, but not on a highlight."""
    colour = _value(settings, "color")
    if _value(settings, "highlight") == "black":
        return colour in (None, "auto", "000000")
    return colour not in (None, "auto") and colour == _value(settings, "shd", "fill")


def _value(settings: Settings, tag: str, attribute: str = "val") -> str | None:
    return settings[tag].get(attribute, "") if tag in settings else None


def _is_set(settings: Settings, tag: str) -> bool:
    return is_on(_value(settings, tag))


def _marks(node: Element, part: PackagePart) -> tuple[Note, ...]:
    if node.tag in _CHANGES:
        return (Note(_CHANGES[node.tag], "", author=node.get("author", "")),)
    if node.tag == "hyperlink" and (address := part.address(node.get("r:id"))):
        return (_link(address, node.get("anchor")),)
    return _field_link(node.get("instr", "")) if node.tag == "fldSimple" else ()


def _field_link(instruction: str) -> tuple[Note, ...]:
    found = _LINK_FIELD.match(instruction)
    return (_link(found[1] or found[2], found[3]),) if found else ()


def _link(address: str, anchor: str | None) -> Note:
    return Note("link", f"{address}#{anchor}" if anchor else address)
