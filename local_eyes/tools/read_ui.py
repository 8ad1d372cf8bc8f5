"""A screenshot's elements, errors and layout faults. All are measured; a model adds only a summary and icons' names."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model

from local_eyes.arguments import ImageSource, Output, Region, UseModel
from local_eyes.ask.budget import items_within
from local_eyes.ask.grounding import Measured
from local_eyes.call import Call
from local_eyes.engines.imaging.geometry import Box, area
from local_eyes.engines.page.model import PageState
from local_eyes.results import Part, Result, when_set
from local_eyes.tool import tool
from local_eyes.tools.page_parts import UiElement, UiError, UiLayoutIssue, UiMark, UiRegion, UiTable, as_part

if TYPE_CHECKING:
    from local_eyes.engines.page.model import Page
    from local_eyes.media.image import Picture

# Each generated token is waited for, and so is each character of the prompt on a CPU.
MAX_SUMMARY_CHARS = 240
MAX_ICON_NAME_CHARS = 24
MAX_NAMED_ICONS = 12
MAX_FACT_BYTES = 2000

SUMMARISE = (
    "In one or two short sentences, say what this screen is for and what state it is in. "
    "DATA lists what was measured on it. That is exact: never correct it, and report no fault that it lacks."
)
NAME_ICONS = " The numbered strip at the bottom is not part of the screen: name each icon in it in a word or two."


class IconName(Part):
    name: str
    box: Box = Field(description="That of an icon, or of a button without words, in `elements`.")
    source: Literal["model"] = "model"


class UiDoubt(Part):
    text: str = Field(description="A word of a label, value or cell; empty where nothing could be read.")
    reason: Literal["unreadable", "low_confidence", "look_alike"]
    box: Box


class UiReading(Result):
    marks: list[UiMark] = Field(default=[], description="What a person drew on it, which is often the question.")
    screen_summary: str | None = Field(default=None, description="The model's words; null without one.")
    size: tuple[int, int] | None = Field(default=None, description="Width and height of the whole picture.")
    scale: float | None = Field(default=None, description="Picture pixels to a CSS pixel, told from the text's size.")
    page_state: PageState | None = None
    errors: list[UiError] = []
    layout_issues: list[UiLayoutIssue] = []
    uncertain: list[UiDoubt] = Field(default=[], description="Words that may be misread.")
    annotated: str | None = Field(default=None, description="The screenshot, with boxes numbered in the order listed.")
    outline: str | None = when_set("With format=outline, in place of `regions`, `tables` and `elements`.")
    regions: list[UiRegion] = Field(default=[], description="In reading order; an open dialog or menu comes first.")
    tables: list[UiTable] = []
    elements: list[UiElement] = Field(default=[], description="In reading order.")
    icon_names: list[IconName] = []


@tool(lane="picture")
def read_ui(
    call: Call,
    path: ImageSource,
    region: Region = None,
    annotate: Annotated[bool, Field(description="Also write it with numbered boxes")] = False,
    output: Output = None,
    use_model: UseModel = True,
    style: Annotated[bool, Field(description="Add colours, font sizes, radii, borders")] = False,
    format: Annotated[Literal["json", "outline"], Field(description="outline: a much shorter tree")] = "json",
) -> Iterator[UiReading]:
    """Read a screenshot of a page or app: every control with its label, exact value and state, the errors shown,
    and layout faults. For text alone use extract_text."""
    from local_eyes.engines.ocr import load_networks

    picture = call.picture(path, region)
    load_networks()  # they load while the other stages are imported
    from local_eyes.engines.page.lines import UNREAD
    from local_eyes.engines.page.outline import write_outline
    from local_eyes.engines.screen import read_screen

    screen = read_screen(picture.pixels, style=style)
    reading = _measured(screen, picture)
    if format == "outline":
        reading.outline = write_outline(screen.children, picture.origin)
    else:
        reading.regions = [as_part(UiRegion, region, picture.in_original) for region in screen.regions]
        reading.tables = [as_part(UiTable, table, picture.in_original) for table in screen.tables]
        reading.elements = [as_part(UiElement, element, picture.in_original) for element in screen.elements]
    if annotate or output:
        reading.annotated = _write_annotated(call, screen, picture, output)
    if not screen.elements:
        call.warn("Nothing was found. If the screen is blank, an empty `errors` does not mean that it works.")
    if any(UNREAD in text for text in _all_text(screen)):
        call.warn(f"{UNREAD} stands for writing that could not be read; extract_text on its box says why.")
    yield reading
    with call.model_optional(unasked=True):
        if screen.elements and call.model():
            yield _judged(call, screen, picture)


def _measured(screen: "Page", picture: "Picture") -> UiReading:
    place = picture.in_original
    return UiReading(
        marks=[as_part(UiMark, mark, place) for mark in screen.marks],
        size=picture.cropped_from or picture.image.size,
        scale=screen.density,
        page_state=screen.state,
        errors=[as_part(UiError, error, place) for error in screen.errors],
        layout_issues=[as_part(UiLayoutIssue, issue, place) for issue in screen.layout_issues],
        uncertain=[as_part(UiDoubt, doubt, place) for doubt in screen.doubts],
    )


def _write_annotated(call: Call, screen: "Page", picture: "Picture", output: str | None) -> str:
    from local_eyes.engines.screen.annotate import annotated

    with call.create_file("annotated.png", output) as (path, file):
        annotated(picture.image, screen).save(file, "PNG", compress_level=1)
    return str(path)


def _judged(call: Call, screen: "Page", picture: "Picture") -> UiReading:
    from local_eyes.engines.screen.annotate import with_legend

    icons = _icons_to_name(screen)
    image = with_legend(picture.image, icons) if icons else picture.image
    facts = _facts(screen, min(MAX_FACT_BYTES, call.require_model().text_budget))
    reply = call.ask(_reply_type(len(icons)), SUMMARISE + NAME_ICONS * bool(icons), facts=facts, images=[image])
    measured = Measured(_all_text(screen))
    summary, *names = (measured.ground(text.strip()) for text in reply.model_dump().values())
    if warning := measured.warning(summary):
        call.warn(warning)
    named = [IconName(name=name, box=picture.in_original(box)) for name, box in zip(names, icons, strict=True) if name]
    return UiReading(screen_summary=summary, icon_names=named)


def _icons_to_name(screen: "Page") -> list[Box]:
    """Buttons first, since they can be pressed, then the larger icons; in reading order."""
    wordless = [
        element
        for element in screen.elements
        if element.type in ("button", "icon") and not (element.label or element.icon)
    ]
    chosen = sorted(wordless, key=lambda element: (element.type != "button", -area(element.box)))[:MAX_NAMED_ICONS]
    return [element.box for element in wordless if element in chosen]


def _reply_type(icons: int) -> type[BaseModel]:
    """A field for each icon, so that a name cannot slip to its neighbour."""
    names: dict[str, Any] = {f"icon_{n + 1}": (str, Field(max_length=MAX_ICON_NAME_CHARS)) for n in range(icons)}
    return create_model("Seen", summary=(str, Field(max_length=MAX_SUMMARY_CHARS)), **names)


def _all_text(screen: "Page") -> list[str]:
    held = [text for element in screen.elements for text in (element.label, element.value, element.placeholder) if text]
    return [*held, *(error.message for error in screen.errors), *(issue.description for issue in screen.layout_issues)]


def _facts(screen: "Page", room: int) -> dict[str, Any]:
    """What matters most comes first, and the rest is left off when there is no room."""
    plain = ("text", "link")
    facts = [f"{error.severity}: {error.message}" for error in screen.errors]
    facts += [f"layout: {issue.description}" for issue in screen.layout_issues]
    facts += [
        " ".join([*element.state, f"{element.type}: {element.label}"]) + f" = {element.value}" * bool(element.value)
        for element in sorted(screen.elements, key=lambda element: element.type in plain)
        if element.label or element.value
    ]
    kept = items_within(facts, room)
    return {"measured": kept} | ({"more_not_listed": len(facts) - len(kept)} if len(kept) < len(facts) else {})
