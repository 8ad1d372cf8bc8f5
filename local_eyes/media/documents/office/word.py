"""DOCX. Pages end where the author broke them, and where Word last did."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from local_eyes.engines.page.model import Paragraph, Table
from local_eyes.media.documents.model import Heading
from local_eyes.media.documents.office.content import ContentItem
from local_eyes.media.documents.office.package import Package, PackagePart
from local_eyes.media.documents.office.word_blocks import BlockReader, Footnote
from local_eyes.media.documents.office.word_runs import Break

# An ordinary page holds no more lines than this, of no more characters.
PAGE_LINES, LINE_CHARS = 50, 100


def load(package: Package) -> "WordDocument":
    return WordDocument(package.main)


class WordDocument:
    def __init__(self, main: PackagePart) -> None:
        self.headings: list[Heading] = []
        reader = BlockReader(main)
        self._pages: list[list[ContentItem]] = [[]]
        footnotes: list[tuple[int, Footnote]] = []
        for event in reader.blocks(main.root.iterfind("body"), main):
            if isinstance(event, Break):
                # Word also notes the new page that a forced break began.
                if event is Break.FORCED or not all(map(_is_blank, self._pages[-1])):
                    self._pages.append([])
            elif isinstance(event, Heading):
                self.headings.append(replace(event, page=len(self._pages)))
            elif isinstance(event, Footnote):
                footnotes.append((len(self._pages) - 1, event))
            else:
                self._pages[-1].append(event)
        for page, footnote in footnotes:
            self._pages[page].append(Paragraph(footnote.text))
        self.page_count = len(self._pages)
        self.page_warning = self._page_count_warning(main)
        self._pages[0][:0] = _headers_or_footers(reader, main, "header")
        self._pages[-1] += [*_headers_or_footers(reader, main, "footer"), *reader.unplaced_comments()]

    def page(self, number: int) -> Iterator[ContentItem]:
        return _merged_blocks(self._pages[number - 1])

    def _page_count_warning(self, main: PackagePart) -> str | None:
        """Only Word records where it began a page. Other programs leave at most the number of pages."""
        # A program that fills a template leaves the template's figures, which count no words.
        stated = main.package.statistic("Pages") if main.package.statistic("Words") else 0
        is_recorded = main.root.find(".//lastRenderedPageBreak") is not None
        # Twice the usual may be small print, when the file's own count agrees.
        most = PAGE_LINES * (2 if stated == self.page_count else 1)
        fits = all(sum(map(_line_count, pieces)) <= most for pieces in self._pages)
        if stated <= self.page_count and (is_recorded or fits):
            return None
        return (
            f"This file does not record where {'all ' * is_recorded}its pages end"
            + f" (it had {stated} when it was saved)" * (stated > self.page_count)
            + f". A page number here counts the parts between the breaks that it does record: {self.page_count} in all."
            + " For true page numbers, export it as a PDF."
        )


def _headers_or_footers(reader: BlockReader, main: PackagePart, kind: str) -> list[ContentItem]:
    """Headers or footers, each once."""
    events = (event for part in main.related(kind) for event in reader.blocks(part.root, part))
    return list(dict.fromkeys(event for event in events if isinstance(event, ContentItem) and not _is_blank(event)))


def _merged_blocks(pieces: Iterable[ContentItem]) -> Iterator[ContentItem]:
    """Lines of code become one block, and an empty paragraph the space above the next."""
    code: list[str] = []
    is_spaced = False
    for piece in [*pieces, Paragraph("")]:
        if isinstance(piece, Paragraph) and piece.role == "code":
            code.append(piece.text)
            continue
        if text := "\n".join(code).strip("\n"):
            yield Paragraph(text, role="code", spaced=is_spaced)
            is_spaced = False
        code = []
        if _is_blank(piece):
            is_spaced = True
        else:
            yield replace(piece, spaced=True) if is_spaced and isinstance(piece, Paragraph) else piece
            is_spaced = is_spaced and not isinstance(piece, Paragraph | Table)


def _is_blank(piece: ContentItem) -> bool:
    return isinstance(piece, Paragraph) and not piece.text


def _line_count(piece: ContentItem) -> int:
    if isinstance(piece, Table):
        return sum(1 + sum(map(len, row)) // LINE_CHARS for row in piece.rows)
    return 1 + len(piece.text) // LINE_CHARS + piece.text.count("\n") if isinstance(piece, Paragraph) else 0
