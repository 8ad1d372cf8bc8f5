"""Frames of a video as files, for the picture tools or for a person."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

from local_eyes.arguments import AsNumbers, Output, RecordingSource, Seconds, Time
from local_eyes.call import Call
from local_eyes.errors import LocalEyesError
from local_eyes.results import Part, Result
from local_eyes.tool import tool

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_TIMES = 100
MAX_GRID_SIDE = 8
DEFAULT_GRID = (4, 3)


class SavedFrame(Part):
    path: str
    time: float = Field(description="The frame is the one on screen at this time.")
    width: int
    height: int


class SavedSheet(Part):
    path: str
    times: list[float] = Field(description="Of its tiles, row by row.")


class Frames(Result):
    frames: list[SavedFrame] = []
    sheets: list[SavedSheet] = []


def _columns_and_rows(value: Any) -> tuple[int, int]:
    """From "4x3", [4, 3], or 3 for 3x3."""
    match = re.fullmatch(r"[\[(]?(\d)(?:\s*[x×X*,]\s*(\d))?[\])]?", str(value).strip())
    if not match or not all(1 <= int(side) <= MAX_GRID_SIDE for side in match.groups(match[1])):
        raise ValueError(f"must be columns x rows, such as 4x3, each from 1 to {MAX_GRID_SIDE}")
    return int(match[1]), int(match[2] or match[1])


Grid = Annotated[
    Annotated[tuple[int, int], BeforeValidator(_columns_and_rows)] | None,
    WithJsonSchema({"type": "string"}),
    Field(description="Contact sheet, such as 4x3"),
]
Times = Annotated[Annotated[list[Seconds], Field(max_length=MAX_TIMES)] | None, AsNumbers]


@tool(lane="picture")
def get_frames(
    call: Call,
    path: RecordingSource,
    times: Times = None,
    grid: Grid = None,
    start: Time = None,
    end: Time = None,
    output: Output = None,
) -> Iterator[Frames]:
    """Save a video's exact frames at `times` as PNG files, to pass to read_ui or describe_image; or, without
    times, a time-stamped contact sheet."""
    from local_eyes.media.ffmpeg import choose_window, probe
    from local_eyes.tools.video.sheets import contact_sheet, even_times, readable_pictures, shrunk, tile_size

    recording = probe(call.media(path).path)
    columns, rows = grid or DEFAULT_GRID
    if times and (start is not None or end is not None):
        raise LocalEyesError("bad_argument", "`times` cannot be combined with `start` or `end`.", "Drop one of them.")
    if times and max(times) > recording.duration:
        raise LocalEyesError(
            "bad_argument",
            f"{max(times):g} s is past the end of the video, which lasts {recording.duration:g} s.",
            f"Pass times up to {recording.duration:g}.",
        )
    wanted = times or even_times(choose_window(recording, start, end), columns * rows)
    pictures = readable_pictures(call, recording, wanted)
    if times and not grid:
        for time, picture in pictures:
            saved = _save(call, picture, f"frame-{time:.3f}s.png", output)
            yield Frames(frames=[SavedFrame(path=saved, time=time, width=picture.width, height=picture.height)])
        return
    all_tiles = shrunk(pictures, tile_size(recording, columns, rows))
    while tiles := list(islice(all_tiles, columns * rows)):
        saved = _save(call, contact_sheet(tiles, columns), f"sheet-{tiles[0][0]:.3f}s.png", output)
        yield Frames(sheets=[SavedSheet(path=saved, times=[time for time, _ in tiles])])


def _save(call: Call, picture: "Image", name: str, output: str | None) -> str:
    with call.create_file(name, output) as (path, file):
        if path.suffix.lower() in (".jpg", ".jpeg"):
            picture.save(file, "JPEG", quality=92)
        else:  # any other name gets PNG, which keeps every pixel
            picture.save(file, "PNG", compress_level=2)
    return str(path)
