"""Frames as pictures, alone or on a contact sheet."""

import math
from collections.abc import Iterable, Iterator, Sequence

from PIL import Image, ImageDraw, ImageFont

from local_eyes.call import Call
from local_eyes.errors import LocalEyesError
from local_eyes.media.ffmpeg import Probe, Window
from local_eyes.media.ffmpeg.frames import frame_at

SHEET_SIDE = 1920
GAP = 4
# The time stands under its tile, where it hides nothing, and is large enough to survive scaling for a model.
CAPTION_HEIGHT = 34


def even_times(window: Window, count: int) -> list[float]:
    """The middles of `count` equal parts, which keeps clear of the black that videos begin and end with."""
    return [round(window.start + window.length * (index + 0.5) / count, 3) for index in range(count)]


def picture_at(recording: Probe, time: float) -> Image.Image:
    return Image.fromarray(frame_at(recording, time))


def readable_pictures(call: Call, recording: Probe, times: Sequence[float]) -> Iterator[tuple[float, Image.Image]]:
    """Frames beyond the end of a truncated file are left out with a warning, unless that leaves none."""
    lost: list[tuple[float, LocalEyesError]] = []
    for done, time in enumerate(times):
        call.progress(done, len(times), "taking frames")
        try:
            yield time, picture_at(recording, time)
        except LocalEyesError as error:
            if error.code != "damaged_media":
                raise
            lost.append((time, error))
    if len(lost) == len(times):
        raise lost[0][1]
    if lost:
        call.warn(f"The file is truncated or damaged: it has no frame at {', '.join(f'{t:g}' for t, _ in lost)} s.")


def timecode(seconds: float) -> str:
    """Such as 1:05.20, or 1:02:05.20."""
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    lead = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{lead}:{hundredths / 100:05.2f}"


def tile_size(recording: Probe, columns: int, rows: int) -> tuple[int, int]:
    width, height = recording.picture.width, recording.picture.height
    scale = min(1, (SHEET_SIDE / columns - GAP) / width, (SHEET_SIDE / rows - GAP - CAPTION_HEIGHT) / height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def shrunk(pictures: Iterable[tuple[float, Image.Image]], size: tuple[int, int]) -> Iterator[tuple[float, Image.Image]]:
    return ((time, picture.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)) for time, picture in pictures)


def contact_sheet(tiles: Sequence[tuple[float, Image.Image]], columns: int) -> Image.Image:
    """Tiles of one size, row by row, each above its number and time."""
    font = ImageFont.load_default(CAPTION_HEIGHT - 8)
    captions = [f"#{number}  {timecode(time)}" for number, (time, _) in enumerate(tiles, 1)]
    width = max(tiles[0][1].width, *(math.ceil(font.getlength(caption)) + GAP for caption in captions)) + GAP
    height = tiles[0][1].height + CAPTION_HEIGHT + GAP
    sheet = Image.new("RGB", (width * min(columns, len(tiles)) - GAP, height * math.ceil(len(tiles) / columns) - GAP))
    for index, ((_, tile), caption) in enumerate(zip(tiles, captions, strict=True)):
        x, y = index % columns * width, index // columns * height
        sheet.paste(tile, (x, y))
        ImageDraw.Draw(sheet).text((x + GAP, y + tile.height + 2), caption, "white", font)
    return sheet
