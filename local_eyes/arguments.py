"""Argument types that tools share. Clients and shells send most things as strings, so each type takes one."""

import json
import os
import re
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema

from local_eyes.engines.imaging.geometry import Box
from local_eyes.media.source import Kind

MAX_TEXT_CHARS = 4000

_WRAPPED_URL = re.compile(r"""[\s@"'`<]+(https?://\S+?)[\s"'`>]*""")
_CLOCK = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:[.,]\d*)?|\.\d+)s?")


@dataclass(frozen=True)
class Opens:
    """Marks an argument whose media the runner opens before the tool starts."""

    kind: Kind


def _path_text(value: Any) -> str:
    """Pydantic's own check of a string refuses a file name that is not UTF-8."""
    if isinstance(value, bool) or not isinstance(value, str | bytes | os.PathLike | int | float):
        raise ValueError("must be a path or URL")
    if not (text := str(value) if isinstance(value, int | float) else os.fsdecode(value)):
        raise ValueError("must not be empty")
    return wrapped[1] if (wrapped := _WRAPPED_URL.fullmatch(text)) else text


def _as_list(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            return json.loads(value)
        except ValueError:
            pass  # text that happens to start with a bracket
    return [value]


def _as_numbers(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip("\"'") for part in re.split(r"[,\s]+", value.strip("[]() ")) if part]
    return _as_list(value)


def _whole_pixels(value: Any) -> Any:
    try:
        x0, y0, x1, y1 = (round(float(number)) for number in _as_numbers(value))
    except (TypeError, ValueError, OverflowError):
        raise ValueError("must be four numbers, [x0, y0, x1, y1]") from None
    return x0, y0, x1, y1


def _ordered(box: Box) -> Box:
    if box[0] >= box[2] or box[1] >= box[3]:
        raise ValueError("must be [x0, y0, x1, y1] in pixels, with x0 < x1 and y0 < y1")
    return box


def _seconds(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not (match := _CLOCK.fullmatch(value.strip())):
        raise ValueError("must be seconds or a time such as 1:30 or 00:01:30")
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.groups())
    return hours * 3600 + minutes * 60 + seconds


# Lets a list arrive as JSON text, or as its only item: `Annotated[list[str], AsList]`.
AsList = BeforeValidator(_as_list)
# Lets a list of numbers or times arrive as `1,2,3` too.
AsNumbers = BeforeValidator(_as_numbers)

PathText = Annotated[str, PlainValidator(_path_text, json_schema_input_type=Annotated[str, Field(min_length=1)])]
_SOURCE = Field(description="Path or URL")
ImageSource = Annotated[PathText, Opens("image"), _SOURCE]
DocumentSource = Annotated[PathText, Opens("document"), _SOURCE]
RecordingSource = Annotated[PathText, Opens("recording"), _SOURCE]
ImageSources = Annotated[list[PathText] | None, AsList, Opens("image")]

Region = Annotated[
    Annotated[Box, BeforeValidator(_whole_pixels), AfterValidator(_ordered)] | None,
    WithJsonSchema({"type": "array", "items": {"type": "integer"}}),
    Field(description="[x0,y0,x1,y1] in pixels"),
]
Seconds = Annotated[
    float,
    Field(ge=0, allow_inf_nan=False),
    BeforeValidator(_seconds),
    AfterValidator(lambda seconds: round(seconds, 6)),
    WithJsonSchema({"anyOf": [{"type": "number"}, {"type": "string"}]}),
]
Time = Annotated[Seconds | None, Field(description="Seconds or m:ss")]
Question = Annotated[str | None, Field(max_length=MAX_TEXT_CHARS, description="Needs a model")]
UseModel = Annotated[bool, Field(description="false: measure only, faster")]
# Name the argument `output`: that is how a tool is known to write files.
Output = Annotated[PathText | None, Field(description="Folder or file to write")]
