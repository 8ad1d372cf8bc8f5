"""The stretch of a recording that a call reads, and whether all of it could be read."""

from collections.abc import Callable
from dataclasses import dataclass

from local_eyes.errors import LocalEyesError
from local_eyes.media.ffmpeg.headers import Probe
from local_eyes.media.ffmpeg.process import CONVERT, Decoder

MAX_WINDOW_SECONDS = 6 * 3600
# Tracks of one healthy file end up to this many seconds apart.
END_SLACK_SECONDS = 0.5
# Times are reported to the millisecond, and a rounded time must still name its own frame.
TIME_SLACK_SECONDS = 0.001
ANIMATIONS = ("gif", "apng", "webp_anim")
# Seconds to seek early by. Streams have no index, so a seek may land after a key frame; an animation's frames
# build on each other from the first.
_SEEK_LEAD = {"mpegts": 20.0, "mpeg": 20.0} | dict.fromkeys(ANIMATIONS, float("inf"))

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Window:
    """Seconds on the recording's own clock."""

    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


def choose_window(recording: Probe, start: float | None = None, end: float | None = None) -> Window:
    """The caller's `start` and `end`, checked, and cut to the recording."""
    start = start or 0.0
    if end is not None and end <= start:
        raise LocalEyesError("bad_argument", f"end ({end:g} s) is not after start ({start:g} s).", "Pass a later end.")
    if not recording.duration:
        raise LocalEyesError("damaged_media", "The recording is empty.", "Record it again, or fetch the file again.")
    if start >= recording.duration:
        raise LocalEyesError(
            "bad_argument",
            f"start ({start:g} s) is not within the recording, which lasts {recording.duration:g} s.",
            f"Pass a start below {recording.duration:g}.",
        )
    window = Window(start, recording.duration if end is None else min(end, recording.duration))
    if window.length > MAX_WINDOW_SECONDS:
        raise LocalEyesError(
            "too_large",
            f"That is {window.length / 3600:.1f} hours of recording; one call reads at most "
            f"{MAX_WINDOW_SECONDS // 3600} hours.",
            f"Pass a window, such as start={start:g} and end={start + 3600:g}.",
        )
    return window


def seek_options(start: float) -> list[str]:
    # Seeking to 0 is not harmless: in some containers it loses the first packets.
    return ["-ss", f"{start:.6f}"] if start else []


def picture_seek(recording: Probe, start: float) -> list[str]:
    """Input options that begin at a key frame before `start`, and keep the recording's own clock."""
    seek = seek_options(max(0.0, start - _SEEK_LEAD.get(recording.format, 0.0)))
    # Left to ffmpeg, the shift to `start` would be rounded to the track's ticks, which can be whole frames.
    return [*seek, "-noaccurate_seek", "-copyts", "-start_at_zero"] if seek else []


def undecodable(window: Window, cause: str) -> LocalEyesError:
    return LocalEyesError(
        "damaged_media",
        f"Nothing can be decoded from {window.start:g} s on ({cause}).",
        f"Try an earlier time. {CONVERT}" if window.start else CONVERT,
    )


def check_ending(decoder: Decoder, recording: Probe, window: Window, reached: float | None, warn: Warn | None) -> None:
    """Warns of a file that is cut short or damaged, and raises when nothing could be read.

    `reached` is where the decoded part ends, None when there is none. A track that merely ends before the others
    draws no error from ffmpeg, and so no warning.
    """
    succeeded, errors = decoder.finish(), decoder.errors
    if reached is None:
        if errors or not succeeded:
            raise undecodable(window, errors[0] if errors else "no data")
        return
    if warn is None:
        return
    is_short = reached < window.end - END_SLACK_SECONDS
    is_only_track = not recording.video and len(recording.audio) == 1 and not recording.subtitles
    if is_short and (errors or is_only_track):
        warn(
            f"The file is truncated or damaged: it ends at {reached:.1f} s of the {recording.duration:g} s that it "
            "states. Nothing after that could be read."
        )
    elif errors:
        ending = f" It ends at {reached:.1f} s." if window.end == recording.duration else ""
        warn(f"The file is truncated or damaged ({errors[0]}), so what was read may have gaps.{ending}")
