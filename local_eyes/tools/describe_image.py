"""What a picture shows: colours and text are measured, and the model judges the rest."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from local_eyes.arguments import ImageSource, ImageSources, Question, Region
from local_eyes.ask.budget import items_within
from local_eyes.ask.grounding import Measured
from local_eyes.ask.pictures import fit
from local_eyes.call import Call
from local_eyes.results import Part, Result
from local_eyes.tool import tool

if TYPE_CHECKING:
    from local_eyes.media.image import Picture

MAX_MORE_IMAGES = 7
MAX_LISTED_CHARS = 2400  # A full screen's worth for each picture; extract_text is the tool for more.
MIN_CONFIDENCE = 0.85  # Below it, what the OCR finds in a photograph is mostly texture.
COLORS_TOLD = 4

Kind = Literal["screenshot", "photo", "document", "chart", "diagram", "product", "ui", "meme", "unknown"]

_MEASURED = (
    "DATA holds the text and colours that were measured in the picture. They are exact: never correct them. "
    "In other_text, copy only writing that you can read there and that DATA lacks."
)
DESCRIBE = f"{_MEASURED} Describe the picture in two or three sentences."
ANSWER = f"{DESCRIBE} Answer the question in DATA; if the picture does not show that, say so."
SEVERAL = "There are several pictures: cover each, and call them by their numbers. "


class Color(Part):
    hex: str
    name: str
    share: float = Field(description="Of the picture's area, from 0 to 1.")


class Measurements(Part):
    visible_text: list[str]
    colors: list[Color]


class ModelText(Part):
    text: str
    source: Literal["model"] = "model"


class ImageDescription(Result):
    answer: str | None = Field(default=None, description="The model's answer; null without a question.")
    description: str | None = Field(default=None, description="By the model, as is `kind`.")
    key_details: list[str] = Field(default=[], description="By the model.")
    objects: list[str] = Field(default=[], description="By the model.")
    kind: Kind | None = None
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


@tool(lane="picture")
def describe_image(
    call: Call,
    path_or_url: ImageSource,
    question: Question = None,
    region: Region = None,
    more_images: Annotated[ImageSources, Field(max_length=MAX_MORE_IMAGES, description="Others to compare")] = None,
) -> Iterator[ImageDescription]:
    """Describe a photo, chart or diagram, or answer a question about one or more pictures. Needs a model. For
    screenshots use read_ui, for exact text extract_text: both are faster."""
    model = call.require_model()
    sources = [path_or_url, *(more_images or [])]
    images, measurements, all_text, told = [], [], [], []
    for number, source in enumerate(sources, 1):
        call.progress(number - 1, len(sources), "measuring")
        picture = call.picture(source, region if number == 1 else None)
        lines, codes, colors = _measure(picture)
        listed = items_within(lines, MAX_LISTED_CHARS, len)
        shown = items_within(listed + codes, model.text_budget // len(sources))
        if len(shown) < len(lines + codes):
            call.warn(f"Picture {number} has more text than is listed or was given to the model; use extract_text.")
        all_text += lines + codes
        measurements.append(Measurements(visible_text=listed, colors=colors))
        told.append({"text": shown, "colors": [f"{color.name} {color.share:.0%}" for color in colors[:COLORS_TOLD]]})
        # Only the small copy is kept, or eight large photographs would fill the memory.
        images.append(fit(picture.image, call.settings.max_side))
    first, *more = measurements
    yield ImageDescription(visible_text=first.visible_text, colors=first.colors, more_images=more)

    facts: dict[str, Any] = {f"picture_{n}": each for n, each in enumerate(told, 1)} if more else told[0]
    seen = call.ask(
        SeenAndAnswered if question else Seen,
        (SEVERAL if more else "") + (ANSWER if question else DESCRIBE),
        facts=facts | ({"question": question} if question else {}),
        images=images,
    )
    measured = Measured(all_text, asked=question)
    judged = _grounded(seen, measured)
    if warning := measured.warning(judged.answer, judged.description, *judged.key_details):
        call.warn(warning)
    yield judged


def _measure(picture: "Picture") -> tuple[list[str], list[str], list[Color]]:
    from local_eyes.engines.imaging.palette import main_colors
    from local_eyes.engines.ocr import read_page

    page = read_page(picture.pixels)
    lines = [line.text for line in page.lines if line.text and line.confidence >= MIN_CONFIDENCE]
    codes = [f"{code.format}: {code.text}" for code in page.codes]
    return lines, codes, [Color(**vars(color)) for color in main_colors(picture.pixels)]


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
