"""Pictures: one exact frame, or a stream of them. All are upright, and as large as the track says."""

import math
from collections import deque
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.video.model import GreyFrame, Thumbnail
from local_eyes.media.ffmpeg.colour import to_srgb
from local_eyes.media.ffmpeg.headers import Probe, VideoTrack
from local_eyes.media.ffmpeg.idle import IdlePlan
from local_eyes.media.ffmpeg.process import REPORT_TIMES, Decoder
from local_eyes.media.ffmpeg.window import (
    ANIMATIONS,
    TIME_SLACK_SECONDS,
    Warn,
    Window,
    check_ending,
    picture_seek,
    undecodable,
)

THUMBNAIL_SIDE = 256
# Where this many rows make one of a thumbnail's, every second is enough, and halves the cost of scaling.
HALVED_ROWS = 6
# The decoder's lead: at 1080p, about as much as it decodes while a page is read.
BATCH_BYTES, BATCHES_AHEAD = 8 * 2**20, 12
# On grey, both black and white ink stay readable.
_FILL_TRANSPARENCY = "format=rgba,split[a][b];[a]drawbox=c=gray:t=fill:replace=1[grey];[grey][b]overlay=format=rgb"
_LUMA = "format=yuv420p|yuvj420p|yuv422p|yuvj422p|yuv444p|yuvj444p,extractplanes=y"


def decode_frames(
    recording: Probe, window: Window, samples_per_second: float, warn: Warn | None = None, idle: IdlePlan | None = None
) -> Generator[Thumbnail | GreyFrame, None, None]:
    """Decodes once, for a thumbnail of every frame and a series of samples, less what `idle` leaves out.

    Each kind comes in order of time. Piping every frame at full size would cost as much again as decoding it.
    """
    track, idle = recording.picture, idle or IdlePlan()
    before, source = _source(recording, window.start)
    width, height = _thumbnail_size(track)
    graph = (
        f"{source},split[every][some];"
        f"[every]setpts='max(PTS,0)',{idle.thumbnail_filter(samples_per_second)},"
        f"{'field,' if track.height >= HALVED_ROWS * height else ''}"
        f"scale={width}:{height}:flags=area:out_range=tv,format=yuv420p[small];"
        f"[some]{_on_screen(samples_per_second)},{idle.sample_filter()},{_LUMA}[large]"
    )
    # PGM pictures state their own size, so both kinds can share the one pipe that every system offers.
    output = ["-filter_complex", graph, "-map", "[small]", "-map", "[large]", "-c:v:0", "pgmyuv", "-c:v:1", "pgm"]
    output += ["-fps_mode", "passthrough", "-enc_time_base", "filter", "-threads", "1", *REPORT_TIMES]
    output += ["-t", f"{window.length:.6f}", "-max_interleave_delta", "200000"]
    output += ["-avioflags", "direct", "-f", "image2pipe", "pipe:1"]
    reached, sampled, ticks = None, window.start, filter(idle.is_sampled, count())
    with Decoder(recording.path, output, before=[*before, *idle.input_options(recording)]) as decoder:
        while (pixels := _read_picture(decoder)) is not None:
            if pixels.shape == (track.height, track.width):
                sampled = window.start + next(ticks) / samples_per_second
                yield GreyFrame(round(sampled, 3), pixels)
            elif (offset := decoder.next_timestamp()) is not None:
                reached = round(window.start + offset, 3)
                yield Thumbnail(reached, pixels)
        if reached is not None:
            reached = max(reached, sampled)
        check_ending(decoder, recording, window, reached, warn)


def read_ahead(frames: Generator[Thumbnail | GreyFrame, None, None]) -> Generator[Thumbnail | GreyFrame, None, None]:
    """Keeps the decoder working, on a bounded lead, while the caller reads text."""

    def batch() -> list[Thumbnail | GreyFrame]:
        taken, size = [], 0
        while size < BATCH_BYTES and (frame := next(frames, None)):
            taken.append(frame)
            size += (frame.grey if isinstance(frame, GreyFrame) else frame.planes).nbytes
        return taken

    with closing(frames), ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(batch) for _ in range(BATCHES_AHEAD))
        try:
            while taken := coming.popleft().result():
                coming.append(reader.submit(batch))
                yield from taken
        finally:
            reader.shutdown(cancel_futures=True)


def frame_at(recording: Probe, time: float) -> NDArray[np.uint8]:
    """The sRGB frame on screen at `time`: where the frame rate varies, that may be one from long before."""
    before, source = _source(recording, time)
    window = Window(time, time)
    # Where the picture ends before the sound, a player goes on showing the last frame. Not so in a damaged file.
    for hold in ("", ",tpad=stop=-1:stop_mode=clone"):
        graph = f"{source}{hold},{_on_screen(1000)},{to_srgb(recording.picture)}"
        output = ["-filter_complex", graph, "-an", "-sn", "-frames:v", "1", "-c:v", "ppm", "-f", "image2pipe", "pipe:1"]
        with Decoder(recording.path, output, before=before) as decoder:
            if (pixels := _read_picture(decoder)) is not None:
                return pixels
            check_ending(decoder, recording, window, None, None)
    raise undecodable(window, "no frame")


def _source(recording: Probe, start: float) -> tuple[list[str], str]:
    """Input options and a filter chain that give upright frames timed from `start`, with some from before it."""
    track = recording.picture
    # The size may change in mid-stream. Scaling takes care of that; restarting the filters would restart their clock.
    before = ["-reinit_filter", "0", *picture_seek(recording, start)]
    chain = f"[0:{track.index}]scale={track.width}:{track.height},settb=AVTB,setpts=PTS-{round(start * 1e6)}"
    return before, f"{chain},{_FILL_TRANSPARENCY}" if recording.format in ANIMATIONS else chain


def _on_screen(per_second: float) -> str:
    """A filter that gives, at each tick from 0 on, the last frame shown by then."""
    return f"setpts=PTS-{round(TIME_SLACK_SECONDS * 1e6)},fps={per_second:.9f}:start_time=0:round=up"


def _thumbnail_size(track: VideoTrack) -> tuple[int, int]:
    """In multiples of 16, and never so that its planes have the shape of a sample."""
    scale = THUMBNAIL_SIDE / max(track.width, track.height)
    width, height = (max(4, round(side * scale / 16)) * 16 for side in (track.width, track.height))
    return (width, height + 16) if (width, height * 3 // 2) == (track.width, track.height) else (width, height)


def _read_picture(decoder: Decoder) -> NDArray[np.uint8] | None:
    """The next PGM or PPM picture, or None at the end."""
    kind, size, _depth = (decoder.read_line().split() for _ in range(3))
    if kind not in ([b"P5"], [b"P6"]) or len(size) != 2:
        return None
    shape = (int(size[1]), int(size[0]), *([3] if kind == [b"P6"] else []))
    data = decoder.read(length := math.prod(shape))
    return np.frombuffer(data, np.uint8).reshape(shape) if len(data) == length else None
