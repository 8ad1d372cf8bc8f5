"""Word's paragraphs and tables, in order, with the page breaks between them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from local_eyes.engines.page.model import Paragraph, Table
from local_eyes.media.documents.model import Heading, Note
from local_eyes.media.documents.office.content import ContentItem, attachment, table_of
from local_eyes.media.documents.office.numbering import Numbering
from local_eyes.media.documents.office.package import PackagePart, is_on, setting
from local_eyes.media.documents.office.spans import Span, notes_on, one_line, write_spans
from local_eyes.media.documents.office.word_runs import SKIPPED_TAGS, Break, Inline, RunReader
from local_eyes.media.documents.office.word_styles import Styles, heading_level, inherited, is_code

# Word allows 63 columns. A span comes from the file, and each column of it is a cell here.
MAX_SPAN = 64


@dataclass(frozen=True)
class Footnote:
    text: str


Event = ContentItem | Break | Heading | Footnote


class BlockReader:
    def __init__(self, main: PackagePart) -> None:
        self._styles = Styles(main.find_related("styles"))
        self._numbering = Numbering(main.find_related("numbering"))
        self._runs = RunReader(self._styles)
        self._referenced = {
            (f"{item.tag}Reference", item.get("id")): (item, part)
            for part in main.related("footnotes", "endnotes", "comments")
            for item in part.root
        }
        self._cited = 0
        # A section's settings stand at its end, but say how it begins.
        sections = [*main.root.iterfind(".//pPr/sectPr"), *main.root.iterfind("body/sectPr")]
        self._next_section_kinds = iter([setting(section, "type") for section in sections[1:]])

    def blocks(self, parent: Iterable[Element], part: PackagePart) -> Iterator[Event]:
        carried: list[Inline] = []
        last = None
        for element in _unwrapped(parent, ("p", "tbl", "altChunk", "commentRangeStart", "commentRangeEnd")):
            if element.tag == "p":
                carried += self._runs.read(last := element, part)
                # A paragraph whose end is deleted runs on into the next, and so takes no number.
                if not _is_end_deleted(element) or not write_spans([i for i in carried if isinstance(i, Span)]):
                    yield from self._paragraph(element, carried, part)
                    carried = []
            elif element.tag == "tbl":
                yield from self._table(element, part)
            elif element.tag == "altChunk":
                yield from attachment(part, element.get("r:id"))
            else:
                self._runs.note_range(element)
        if carried and last is not None:
            yield from self._paragraph(last, carried, part)

    def unplaced_comments(self) -> Iterator[Note]:
        """Those to which no shown text refers."""
        for key in [key for key in self._referenced if key[0] == "commentReference"]:
            yield self._comment(*self._referenced.pop(key), about="")

    def _table(self, table: Element, part: PackagePart) -> Iterator[Event]:
        marked = list(_unwrapped(table, ("tr",)))
        cells = [list(_unwrapped(row, ("tc",))) for row in marked]
        if len(cells) == 1 and len(cells[0]) == 1:  # a frame around ordinary paragraphs
            yield from self.blocks(cells[0][0], part)
            return
        header_rows = sum(is_on(setting(row, "trPr/tblHeader")) for row in marked) or 1
        rows: list[list[str]] = []
        anchored: list[Event] = []
        for row, own in zip(marked, cells, strict=True):
            contents = [list(self.blocks(cell, part)) for cell in own]
            if any(Break.FLOWED in events for events in contents):
                yield from (*table_of(rows, header_rows), *anchored, Break.FLOWED)
                rows, anchored, header_rows = [], [], 0 if rows else header_rows
            anchored += (event for events in contents for event in events if not isinstance(event, _IN_CELL))
            texts = [""] * min(int(setting(row, "trPr/gridBefore") or 0), MAX_SPAN)
            for cell, events in zip(own, contents, strict=True):
                texts += [_as_one_line(events), *[""] * (min(int(setting(cell, "tcPr/gridSpan") or 1), MAX_SPAN) - 1)]
            if (deletion := row.find("trPr/del")) is None:
                rows.append(texts)
            elif any(texts):  # its runs are not marked themselves
                anchored.append(Note("deletion", one_line(" ".join(texts)), author=deletion.get("author", "")))
        yield from (*table_of(rows, header_rows), *anchored)

    def _paragraph(self, paragraph: Element, inlines: list[Inline], part: PackagePart) -> Iterator[Event]:
        chain = [paragraph, *self._styles.chain(setting(paragraph, "pPr/pStyle"))]
        if is_on(inherited(chain, "pageBreakBefore")):
            yield Break.FLOWED
        all_spans = [item for item in inlines if isinstance(item, Span)]
        is_end_hidden = is_on(setting(paragraph, "pPr/rPr/vanish"))
        is_gone = (_is_end_deleted(paragraph) or is_end_hidden) and not write_spans(all_spans)
        template = Paragraph("") if is_gone else self._template(chain)
        spans: list[Span] = []
        anchored: list[Event] = []
        for item in inlines:
            if isinstance(item, Span):
                spans.append(item)
            elif isinstance(item, Break):
                if text := write_spans(spans):
                    yield from (*_with_text(template, text), *anchored)
                    spans, anchored, template = [], [], replace(template, marker="")
                yield item
            elif not isinstance(item, Element):
                anchored.append(item)
            elif item.tag == "txbxContent":
                anchored += self.blocks(item, part)
            elif found := self._referenced.pop((item.tag, item.get("id")), None):
                if item.tag == "commentReference":
                    about = self._runs.commented(item.get("id")) or write_spans(all_spans)
                    anchored.append(self._comment(*found, about=one_line(about)))
                else:
                    self._cited += 1
                    spans.append(Span(mark := f"[{self._cited}]"))
                    events = list(self.blocks(*found))
                    anchored += [
                        Footnote(f"{mark} {_as_one_line(events)}"),
                        *(e for e in events if isinstance(e, Note)),
                    ]
        if not is_gone:
            yield from _with_text(template, write_spans(spans))
        yield from (*notes_on(all_spans), *anchored)
        ends_section = paragraph.find("pPr/sectPr") is not None
        if ends_section and next(self._next_section_kinds, None) not in ("continuous", "nextColumn"):
            yield Break.FLOWED

    def _template(self, chain: list[Element]) -> Paragraph:
        """A paragraph's role and number, without its text."""
        depth, marker = self._numbering.next_marker(inherited(chain, "numPr/numId"), inherited(chain, "numPr/ilvl"))
        if level := heading_level(chain):
            return Paragraph("", role="heading", level=level, marker=marker)
        if marker:
            return Paragraph("", role="item", level=depth, marker=marker, indent=2 * depth)
        return Paragraph("", role="code" if is_code(chain) else "text")

    def _comment(self, comment: Element, part: PackagePart, about: str) -> Note:
        return Note("comment", _as_one_line(list(self.blocks(comment, part))), about, comment.get("author", ""))


_IN_CELL = (Paragraph, Table, Break)


def _unwrapped(parent: Iterable[Element], tags: tuple[str, ...]) -> Iterator[Element]:
    """The nearest descendants with these tags. Content controls and the like may wrap any of them."""
    for element in parent:
        if element.tag in tags:
            yield element
        elif element.tag not in SKIPPED_TAGS:
            yield from _unwrapped(element, tags)


def _is_end_deleted(paragraph: Element) -> bool:
    return any(setting(paragraph, f"pPr/rPr/{tag}") is not None for tag in ("del", "moveFrom"))


def _with_text(template: Paragraph, text: str) -> Iterator[Event]:
    if not text.strip():
        yield Paragraph("", role="code" if template.role == "code" else "text")
        return
    if template.role == "heading":
        yield Heading(one_line(f"{template.marker} {text}"), template.level, 0)
    yield replace(template, text=text)


def _as_one_line(events: list[Event]) -> str:
    texts = []
    for event in events:
        if isinstance(event, Paragraph):
            texts += [event.marker, event.text]
        elif isinstance(event, Table):
            texts.append("; ".join(", ".join(row) for row in event.rows))
    return one_line(" ".join(texts))
