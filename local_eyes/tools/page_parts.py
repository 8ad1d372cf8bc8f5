"""The parts of a page as results, shared by the tools that read pictures."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from pydantic import Field

from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.page.model import ElementType, LayoutKind, MarkKind, RegionKind, Severity, State
from local_eyes.results import Part, when_set

PartT = TypeVar("PartT", bound=Part)


def when_true(description: str) -> Any:
    return Field(default=False, description=description, exclude_if=lambda value: not value)


class UiStyle(Part):
    color: str | None = when_set("Of the text, as `#rrggbb`.")
    background: str | None = when_set()
    font_size: float | None = when_set("The em, in picture pixels.")
    bold: bool | None = when_set()
    radius: float | None = when_set("Of the corners, in picture pixels.")
    border: str | None = when_set("Its width and colour.")


class UiElement(Part):
    type: ElementType
    label: str
    value: str | None = Field(description='What a field holds: "" when empty, null when masked or not a field.')
    state: list[State]
    box: Box
    placeholder: str | None = when_set("The hint that an empty field shows.")
    icon: str | None = when_set("The name of the icon that it is or shows; absent in doubt.")
    region: int | None = when_set("The `id` of its innermost region.")
    behind: bool = when_true("Under the backdrop of an open dialog.")
    style: UiStyle | None = when_set("Only with `style`.")


class UiRegion(Part):
    id: int
    kind: RegionKind
    label: str
    box: Box
    parent: int | None = when_set("The `id` of the region that holds it.")
    side: Literal["left", "right"] | None = when_set("Of a chat's message.")
    behind: bool = when_true("Under the backdrop of an open dialog.")
    style: UiStyle | None = when_set("Only with `style`.")


class UiTable(Part):
    box: Box
    rows: list[list[str]] = Field(description='Headers included; "" is an empty cell. A span has its first place.')
    header_rows: int
    selected: list[int] = Field(description="Indexes into `rows`.")


class UiMark(Part):
    kind: MarkKind
    box: Box
    target: str | None = Field(description="The words of what it surrounds or points at.")
    target_box: Box | None
    note: str | None = Field(description="Words written beside it.")


class UiError(Part):
    message: str
    element: str | None = Field(description="The label of the field that it is about.")
    severity: Severity
    box: Box


class UiLayoutIssue(Part):
    kind: LayoutKind
    description: str
    box: Box


def as_part(part: type[PartT], found: object, place: Callable[[Box], Box]) -> PartT:
    """An engine's finding as the result of the same field names, with its boxes in the caller's pixels."""
    fields = {name: getattr(found, name) for name in part.model_fields}
    fields |= {name: place(box) for name, box in fields.items() if name.endswith("box") and box}
    return part.model_validate(fields, from_attributes=True)
