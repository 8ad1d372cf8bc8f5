"""What a video's timeline is made of."""

from typing import Literal

from pydantic import Field

from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.video.steps.model import ActionKind
from local_eyes.results import Part, when_set

Mode = Literal["scenes", "uniform", "contact", "text", "steps"]
SpeechStatus = Literal["transcribed", "subtitles", "no audio track", "not heard"]


class Scene(Part):
    start: float
    end: float
    opening: Literal["start", "cut", "fade", "dissolve", "continued"] = Field(
        description="How it begins. `continued`: the same scene, split because much is said in it."
    )
    description: str | None = Field(default=None, description="By the model; null where it was not shown this scene.")
    speech: str | None = Field(
        default=None, description="Empty when nothing is said; null when the sound was not transcribed."
    )


class TextEvent(Part):
    start: float
    end: float
    text: str
    box: Box = Field(description="Where the text is at `start`.")
    last_text: str | None = when_set("For a clock or a counter, its last reading.")


class Step(Part):
    time: float
    kind: ActionKind
    target: str | None = Field(description="The label of the control; null where it has none.")
    value: str | None = when_set("What a field then holds, the option, checked or unchecked, or up or down.")
    box: Box


class Coverage(Part):
    mode: Mode
    start: float
    end: float = Field(description="Earlier than was asked for when the file is cut short.")
    frames_examined: int = Field(
        description="Every frame from `start` to `end` is examined for scene changes; an idle one by its size."
    )
    text_fps: float = Field(description="Times a second that the picture was searched for new text.")
    text_frames: int
    shortest_text: float = Field(description="Text shown for fewer seconds than this may have been missed.")
    speech: SpeechStatus
    model_times: list[float] = Field(description="The frames that the model is shown; it knows no others.")
