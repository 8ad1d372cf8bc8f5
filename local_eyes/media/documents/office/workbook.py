"""XLSX. A worksheet is a page: its name, then its cells as a table, then what floats above them."""

from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import column_index_from_string, range_boundaries

from local_eyes.engines.page.model import Paragraph
from local_eyes.errors import LocalEyesError
from local_eyes.media.documents.model import Heading, Note
from local_eyes.media.documents.office.cells import CellReader, rich_text, stream
from local_eyes.media.documents.office.content import ContentItem, attachment, table_of
from local_eyes.media.documents.office.drawing import read_drawing
from local_eyes.media.documents.office.package import Package, PackagePart, is_on, local_name, without_namespaces
from local_eyes.media.documents.office.spans import HIDDEN, one_line

# Empty cells between filled ones count too: they cost time, and a tab each.
MAX_CELLS = 20_000_000
MAX_SHEET_CHARS = 100_000_000
# More empty columns than this in a row are given as one.
MAX_EMPTY_COLUMNS = 26


def load(package: Package) -> "Workbook":
    return Workbook(package.main)


class Workbook:
    page_warning: str | None = None

    def __init__(self, main: PackagePart) -> None:
        self._cells = CellReader(main)
        self._people = {person.get("id"): person.get("displayName", "") for person in main.find_related("person")}
        self._sheets = [
            (sheet, part)
            for sheet in main.root.iterfind("sheets/sheet")
            if (part := main.follow(sheet.get("r:id"))) and main.links[sheet.get("r:id", "")].kind == "worksheet"
        ]
        self.page_count = len(self._sheets)
        self.headings = [Heading(sheet.get("name", ""), 1, number) for number, (sheet, _) in enumerate(self._sheets, 1)]

    def page(self, number: int) -> Iterator[ContentItem]:
        sheet, part = self._sheets[number - 1]
        is_hidden = sheet.get("state", "visible") != "visible"
        yield Paragraph(sheet.get("name", "") + f" {HIDDEN}" * is_hidden, role="heading", level=1)
        grid = _Grid(number)
        links = []
        for element in stream(part, {"row", "col", "hyperlink"}):
            if (tag := local_name(element.tag)) == "row":
                grid.add_row(element, self._cells)
            elif tag == "col":
                grid.add_columns(element)
            elif address := part.address(without_namespaces(element).get("r:id")):
                anchor = element.get("location")
                links.append(Note("link", f"{address}#{anchor}" if anchor else address, grid.about(element)))
        yield from grid.pieces()
        for drawing in part.related("drawing"):
            # A chart only repeats cells.
            for anchor_element in (item for item in drawing.root if item.find(".//chart") is None):
                yield from read_drawing(anchor_element, drawing)
        yield from (*links, *self._comments(part, grid))
        for link_id, link in part.links.items():
            if link.kind in ("oleObject", "package"):
                yield from attachment(part, link_id)

    def _comments(self, sheet: PackagePart, grid: "_Grid") -> Iterator[Note]:
        threaded = sheet.find_related("threadedComment", "threadedComment")
        for comment in threaded:
            author = self._people.get(comment.get("personId"), "")
            yield Note("comment", one_line(comment.findtext("text", "")), grid.about(comment), author)
        # A thread is also stored as a plain comment, for old programs.
        given = {comment.get("ref") for comment in threaded}
        authors = {str(n): item.text or "" for n, item in enumerate(sheet.find_related("comments", "authors/author"))}
        for comment in sheet.find_related("comments", "commentList/comment"):
            if comment.get("ref") not in given:
                text = one_line(" ".join(map(rich_text, comment.iterfind("text"))))
                yield Note("comment", text, grid.about(comment), authors.get(comment.get("authorId", ""), ""))


class _Grid:
    """Only the filled cells, by row and column from 1: a border alone may reach the sheet's last column."""

    def __init__(self, number: int) -> None:
        self._number = number
        self._rows: dict[int, dict[int, str]] = {}
        self._hidden_rows: set[int] = set()
        self._hidden_columns: list[range] = []
        self._row = self._characters = 0

    def add_row(self, row: Element, reader: CellReader) -> None:
        self._row = int(row.get("r") or self._row + 1)
        texts, column = {}, 0
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            if len(cell) and (text := reader.read(cell)):
                texts[column] = text
                self._characters += len(text)
        if self._characters > MAX_SHEET_CHARS:
            raise self._too_large()
        if texts:
            self._rows[self._row] = texts
            if _is_hidden(row, "ht"):
                self._hidden_rows.add(self._row)

    def add_columns(self, columns: Element) -> None:
        if _is_hidden(columns, "width"):
            self._hidden_columns.append(range(int(columns.get("min", 0)), int(columns.get("max", 0)) + 1))

    def about(self, element: Element) -> str:
        """The cell that a link or a comment belongs to, as `B4: 120`."""
        place = element.get("ref", "A1")
        column, row = range_boundaries(place)[:2]
        text = self._rows.get(row, {}).get(column)
        return f"{place}: {text}" if text else place

    def pieces(self) -> Iterator[ContentItem]:
        used = sorted({column for cells in self._rows.values() for column in cells})
        hidden = {column for column in used if any(column in columns for columns in self._hidden_columns)}
        places, place = {}, -1
        for before, column in pairwise([0, *used]):
            place += column - before if column - before <= MAX_EMPTY_COLUMNS else 2
            places[column] = place
        if (place + 1) * len(self._rows) > MAX_CELLS:
            raise self._too_large()
        rows: list[list[str]] = []
        for number, cells in sorted(self._rows.items()):
            is_plain = number not in self._hidden_rows and used[0] not in hidden
            if not rows and len(used) > 1 and list(cells) == used[:1] and is_plain:
                yield Paragraph(cells[used[0]])  # a title above the table's header
                continue
            row = [""] * (place + 1)
            for column, text in cells.items():
                row[places[column]] = f"{text} {HIDDEN}" if column in hidden else text
            hidden.difference_update(cells)  # a column is marked once, at its head
            if number in self._hidden_rows:
                row[0] = f"{HIDDEN} {row[0]}".strip()
            rows.append(row)
        yield from table_of(rows)

    def _too_large(self) -> LocalEyesError:
        return LocalEyesError(
            "too_large",
            f"Worksheet {self._number} spans over {MAX_CELLS:,} cells or {MAX_SHEET_CHARS:,} characters.",
            "Leave it out with `pages`, or split it.",
        )


def _is_hidden(element: Element, size: str) -> bool:
    return is_on(element.get("hidden")) or float(element.get(size, 1)) == 0
