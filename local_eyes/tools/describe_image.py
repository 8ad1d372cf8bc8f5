"""What a picture shows: its text, colours, tables, marks and figures are measured, and a model judges the rest."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from local_eyes.arguments import ImageSource, ImageSources, Question, Region, UseModel
from local_eyes.ask.budget import item_size, items_within
from local_eyes.ask.grounding import Measured
from local_eyes.ask.pictures import fit
from local_eyes.call import Call
from local_eyes.engines.page.figures import chart_rows
from local_eyes.results import Part, Result
from local_eyes.tool import tool
from local_eyes.tools.figure_parts import ChartData, DiagramData, chart_data, diagram_data
from local_eyes.tools.measured_description import describe
from local_eyes.tools.page_parts import UiMark, UiTable, as_part

if TYPE_CHECKING:
    from PIL.Image import Image

    from local_eyes.engines.screen.picture_analysis import PictureAnalysis
    from local_eyes.media.image import Picture

MAX_MORE_IMAGES = 7
MAX_LISTED_CHARS = 2400  # A full screen's worth for each picture; extract_text is the tool for more.
MAX_COLORS_IN_PROMPT = 4

Kind = Literal["screenshot", "photo", "document", "chart", "diagram", "product", "ui", "meme", "unknown"]

_MEASURED = (
    "DATA holds what was measured in the picture. It is more exact than your own reading: never correct it. "
    "In other_text, copy only writing that you can read there and that DATA lacks."
)
DESCRIBE = f"{_MEASURED} Describe the picture in two or three sentences."
ANSWER = f"{DESCRIBE} Answer the question in DATA; if the picture does not show that, say so."
SEVERAL = "There are several pictures: cover each, and call them by their numbers. "
NEEDS_A_MODEL = "Only what can be measured is given. Judging a photograph or answering a question needs a model."


class Color(Part):
    hex: str
    name: str
    share: float = Field(description="Of the picture's area, from 0 to 1.")


class Measurements(Part):
    charts: list[ChartData] = []
    diagram: DiagramData | None = None
    tables: list[UiTable] = []
    marks: list[UiMark] = []
    visible_text: list[str]
    colors: list[Color]


class ModelText(Part):
    text: str
    source: Literal["model"] = "model"


class ImageDescription(Result):
    answer: str | None = Field(default=None, description="The model's answer; null without a question or a model.")
    description: str | None = Field(default=None, description="By the model; without one, made of what was measured.")
    key_details: list[str] = Field(default=[], description="By the model.")
    objects: list[str] = Field(default=[], description="By the model.")
    kind: Kind | None = Field(default=None, description="Measured for a chart or a diagram, and without a model.")
    charts: list[ChartData] = Field(default=[], description="Measured. A printed value wins over a measured one.")
    diagram: DiagramData | None = None
    tables: list[UiTable] = []
    marks: list[UiMark] = Field(default=[], description="What a person drew on it.")
    visible_text: list[str] = Field(default=[], description="Measured by OCR, line by line.")
    other_text: list[ModelText] = Field(default=[], description="Writing that only the model read.")
    colors: list[Color] = Field(default=[], description="Measured, largest share first.")
    more_images: list[Measurements] = Field(
        default=[], description="What was measured in each of the further pictures."
    )


class Seen(BaseModel):
    model_config = ConfigDict(defer_build=True)

    kind: Kind
    description: str = Field(min_length=1, max_length=700)
    key_details: list[Annotated[str, Field(max_length=160)]] = Field(max_length=5)
    objects: list[Annotated[str, Field(max_length=40)]] = Field(max_length=10)
    other_text: list[Annotated[str, Field(max_length=90)]] = Field(max_length=5)


class Answered(BaseModel):
    answer: str = Field(min_length=1, max_length=1000)


class SeenAndAnswered(Seen, Answered):
    pass  # This order of bases puts the answer first, before a small model has wandered off.


@tool(lane="picture", aliases={"path": "path_or_url"})
def describe_image(
    call: Call,
    path_or_url: ImageSource,
    question: Question = None,
    region: Region = None,
    more_images: Annotated[ImageSources, Field(max_length=MAX_MORE_IMAGES, description="Others to compare")] = None,
    use_model: UseModel = True,
) -> Iterator[ImageDescription]:
    """What a picture shows: charts as numbers, diagrams as edges, tables, text, colours. A model adds what is in a
    photo, and answers. For screenshots use read_ui."""
    from local_eyes.engines.screen.picture_analysis import analyse_picture

    sources = [path_or_url, *(more_images or [])]
    images, measurements, analyses, sentences = [], [], [], []
    for number, source in enumerate(sources, 1):
        call.progress(number - 1, len(sources), "measuring")
        picture = call.picture(source, region if number == 1 else None)
        analysis = analyse_picture(picture.pixels)
        measured = _measurements(analysis, picture)
        if len(measured.visible_text) < len(analysis.lines):
            call.warn(f"Picture {number} has more text than is listed; use extract_text.")
        measurements.append(measured)
        analyses.append(analysis)
        sentence = describe(analysis, picture.image.size, [color.name for color in measured.colors])
        sentences.append(f"Picture {number}: {sentence}" if more_images else sentence)
        if call.settings.backend != "none":
            # Only the small copy is kept, or eight large photographs would fill the memory.
            images.append(fit(picture.image, call.settings.max_side))
    yield ImageDescription(**dict(measurements[0]), more_images=measurements[1:])

    kind = analyses[0].kind
    with call.model_optional():
        if model := call.model():
            room = model.text_budget // len(sources)
            listed = [_facts(call, *each, room) for each in zip(analyses, measurements, strict=True)]
            judged = _judged(call, question, listed, images, [text for each in analyses for text in _all_text(each)])
            yield judged.model_copy(update={"kind": kind}) if kind in ("chart", "diagram") else judged
            return
    call.warn(NEEDS_A_MODEL)
    yield ImageDescription(kind=kind, description=" ".join(sentences))


def _measurements(analysis: "PictureAnalysis", picture: "Picture") -> Measurements:
    from local_eyes.engines.imaging.palette import main_colours

    page, place = analysis.page, picture.in_original
    return Measurements(
        charts=[chart_data(chart, place) for chart in page.charts],
        diagram=diagram_data(page.diagram, place) if page.diagram else None,
        tables=[as_part(UiTable, table, place) for table in page.tables],
        marks=[as_part(UiMark, mark, place) for mark in page.marks],
        visible_text=items_within(analysis.lines, MAX_LISTED_CHARS, len),
        colors=[Color(**vars(color)) for color in main_colours(picture.pixels)],
    )


def _all_text(analysis: "PictureAnalysis") -> list[str]:
    return analysis.lines + [f"{code.format}: {code.text}" for code in analysis.codes]


def _facts(call: Call, analysis: "PictureAnalysis", measured: Measurements, room: int) -> dict[str, list[str]]:
    """What a model reads worst comes first, and the rest is left off when there is no room."""
    page = analysis.page
    edges = measured.diagram.edges if measured.diagram else []
    listed = {
        "marks": [f"{mark.kind} at {mark.target}" + f": {mark.note}" * bool(mark.note) for mark in page.marks],
        "charts": [" | ".join(row) for c in page.charts for row in ((c.kind, c.title or ""), *chart_rows(c))],
        "edges": [f"{e.source} {'->' if e.directed else '--'} {e.to}" + f": {e.label}" * bool(e.label) for e in edges],
        "text": _all_text(analysis),
        "tables": [" | ".join(row) for table in page.tables for row in table.rows],
    }
    facts = {}
    for name, items in listed.items():
        kept = items_within(items, room if name in ("text", "tables") else room // 2)
        if len(kept) < len(items) and name != "tables":
            call.warn(
                f"The model was given only a part of the measured {name}; extract_text and this result have more."
            )
        room -= sum(map(item_size, kept))
        if kept or name == "text":
            facts[name] = kept
    return facts | {"colors": [f"{color.name} {color.share:.0%}" for color in measured.colors[:MAX_COLORS_IN_PROMPT]]}


def _judged(
    call: Call, question: str | None, listed: list[dict[str, list[str]]], images: list["Image"], text: list[str]
) -> ImageDescription:
    several = len(listed) > 1
    facts: dict[str, Any] = {f"picture_{n}": each for n, each in enumerate(listed, 1)} if several else listed[0]
    seen = call.ask(
        SeenAndAnswered if question else Seen,
        (SEVERAL if several else "") + (ANSWER if question else DESCRIBE),
        facts=facts | ({"question": question} if question else {}),
        images=images,
    )
    measured = Measured([*text, *(row for each in listed for row in each.get("charts", []))], asked=question)
    judged = _grounded(seen, measured)
    if warning := measured.warning(judged.answer, judged.description, *judged.key_details):
        call.warn(warning)
    return judged


def _grounded(seen: Seen, measured: Measured) -> ImageDescription:
    def distinct(texts: list[str]) -> list[str]:
        return list(dict.fromkeys(measured.ground(text.strip()) for text in texts if text.strip()))

    return ImageDescription(
        answer=measured.ground(seen.answer.strip()) if isinstance(seen, SeenAndAnswered) else None,
        description=measured.ground(seen.description.strip()),
        key_details=distinct(seen.key_details),
        objects=distinct(seen.objects),
        kind=seen.kind,
        other_text=[ModelText(text=text) for text in distinct(seen.other_text) if not measured.spelling(text)],
    )
