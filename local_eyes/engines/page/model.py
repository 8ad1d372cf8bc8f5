"""What a page is made of. Pictures, PDFs and Office files all fill this one tree."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.page.drawing import NOTHING_DRAWN, Drawing
from local_eyes.engines.page.figures import Chart, Diagram

if TYPE_CHECKING:
    from local_eyes.engines.page.lines import Doubt, Line

ElementType = Literal[
    "button", "input", "select", "checkbox", "radio", "switch", "link", "tab", "heading", "text", "icon", "image"
]
State = Literal["checked", "unchecked", "disabled", "invalid", "focused", "selected", "masked"]
RegionKind = Literal[
    "header", "sidebar", "footer", "card", "form", "dialog", "menu", "table", "list", "message", "chart", "other"
]
Severity = Literal["error", "warning"]
LayoutKind = Literal[
    "overflow",
    "overlap",
    "clipped",
    "low_contrast",
    "broken_image",
    "misaligned",
    "uneven_spacing",
    "missing_glyph",
    "other",
]
MarkKind = Literal["box", "circle", "arrow", "highlight"]
PageState = Literal["normal", "blank", "loading", "error_page", "unstyled"]

FIELDS: frozenset[ElementType] = frozenset({"input", "select"})
TOGGLES: frozenset[ElementType] = frozenset({"checkbox", "radio", "switch"})
CONTROLS: frozenset[ElementType] = FIELDS | TOGGLES | {"button"}
FLOATING: frozenset[RegionKind] = frozenset({"dialog", "menu"})

# The box of what has no fixed place, such as a paragraph of an Office file.
NOWHERE: Box = (0, 0, 0, 0)


@dataclass(frozen=True)
class Style:
    """Colours are `#rrggbb` as the style sheet had them, and sizes are picture pixels. None: not measured."""

    color: str | None = None
    background: str | None = None
    font_size: float | None = None
    bold: bool | None = None
    radius: float | None = None
    border: str | None = None  # such as "1px #cbd5e1"


@dataclass(frozen=True)
class Element:
    """A control's box is its drawn face, without a label that stands beside it. Text has the box of its line."""

    type: ElementType
    box: Box
    label: str = ""
    value: str | None = None  # fields only: "" when empty, None when masked
    state: tuple[State, ...] = ()
    placeholder: str | None = None
    icon: str | None = None
    style: Style | None = None
    region: int | None = None  # the id of its innermost region
    behind: bool = False  # under a dialog's veil


@dataclass(frozen=True)
class Paragraph:
    """Lines that are read in one go. `text` keeps their breaks and indentation."""

    text: str
    box: Box = NOWHERE
    role: Literal["text", "heading", "item", "code"] = "text"
    level: int = 0  # a heading's rank from 1, or a list item's depth from 0
    marker: str = ""  # an item's bullet or a heading's number, which `text` leaves out
    indent: int = 0  # spaces before the marker
    wrapped: bool = False  # its line breaks come from the width of the column, not from the author
    spaced: bool = False  # a blank line stands above it
    lines: tuple["Line", ...] = ()


@dataclass(frozen=True)
class Table:
    """`rows` is a rectangle, with "" for an empty cell. A cell that spans stands in its first place."""

    rows: tuple[tuple[str, ...], ...]
    box: Box = NOWHERE
    header_rows: int = 0
    selected: tuple[int, ...] = ()
    lines: tuple["Line", ...] = ()
    row_boxes: tuple[Box, ...] = ()
    printed: str | None = None  # as a terminal shows it, whose spaces already keep the columns


@dataclass(frozen=True)
class Region:
    kind: RegionKind
    box: Box
    label: str = ""
    id: int = 0
    parent: int | None = None
    side: Literal["left", "right"] | None = None  # of a chat's message
    behind: bool = False
    style: Style | None = None
    children: tuple["Node", ...] = ()  # in reading order


Node = Region | Table | Paragraph | Element | Chart | Diagram


@dataclass(frozen=True)
class Mark:
    """What a person drew on a screenshot."""

    kind: MarkKind
    box: Box
    target: str | None = None
    target_box: Box | None = None
    note: str | None = None


@dataclass(frozen=True)
class ScreenError:
    message: str
    box: Box
    severity: Severity = "error"
    element: str | None = None  # the label of the field that the message is about


@dataclass(frozen=True)
class LayoutIssue:
    kind: LayoutKind
    description: str
    box: Box


@dataclass(frozen=True)
class Page:
    """Each stage takes a page and gives it back with its own findings added."""

    elements: tuple[Element, ...] = ()  # in reading order
    errors: tuple[ScreenError, ...] = ()
    layout_issues: tuple[LayoutIssue, ...] = ()
    lines: tuple["Line", ...] = ()  # all text as it was read, also what became a label or a value
    density: float = 1.0  # picture pixels per CSS pixel, as guessed from the size of the text
    size: tuple[int, int] = (0, 0)
    state: PageState = "normal"
    doubts: tuple["Doubt", ...] = ()
    drawing: Drawing = NOTHING_DRAWN
    regions: tuple[Region, ...] = ()  # outer before inner
    tables: tuple[Table, ...] = ()
    charts: tuple[Chart, ...] = ()
    diagram: Diagram | None = None
    marks: tuple[Mark, ...] = ()
    children: tuple[Node, ...] = ()  # all of the above that has a place, nested and in reading order
