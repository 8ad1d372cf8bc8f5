"""What a recording holds, from its headers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from local_eyes.errors import LocalEyesError
from local_eyes.media.ffmpeg.packets import list_packets
from local_eyes.media.ffmpeg.process import CONVERT, Decoder

TEXT_SUBTITLE_CODECS = {"subrip", "srt", "ass", "ssa", "mov_text", "webvtt", "text"}

_INPUT = re.compile(r"\[info\] Input #0, (\S+), from ")
_DURATION = re.compile(r"\[info\] {3}Duration: (\d+):(\d\d):(\d\d\.\d+)")
_STREAM = re.compile(r"\[info\] {3,5}Stream #0:(\d+)(?:\[\w+\])?(?:\(([^)]*)\))?: (\w+): (\w+)(.*)")
_TITLE = re.compile(r"\[info\] {7}(?:title|name) +: (.*)", re.I)
_ROTATION = re.compile(r"\[info\] {7}display ?matrix: rotation of (-?\d+\.\d+) degrees", re.I)
_COLOURS = re.compile(r"[( ][\w-]+/([\w-]+)/([\w-]+)[,)]")
_NAMED_LAYOUTS = {"mono": 1, "stereo": 2, "downmix": 2, "quad": 4, "hexagonal": 6, "octagonal": 8}
# Raw audio has no index, so a seek past its end walks to the last packet: 20 times as fast as listing them all.
_RAW_AUDIO_FORMATS = ("mp3", "aac", "ac3", "eac3")
_TO_THE_LAST_PACKET = ("-ss", "1000000000", "-copyts", "-start_at_zero")


@dataclass(frozen=True, kw_only=True)
class Track:
    index: int  # among all the file's streams
    codec: str
    language: str | None = None  # as tagged, usually ISO 639-2: "eng"
    title: str | None = None
    default: bool = False


@dataclass(frozen=True, kw_only=True)
class VideoTrack(Track):
    width: int  # upright, as are all frames
    height: int
    fps: float | None  # the average, where the rate varies
    rotation: int  # degrees clockwise that turn the stored picture upright
    is_interlaced: bool
    primaries: str | None = None  # as ffmpeg names them: "bt2020"
    transfer: str | None = None


@dataclass(frozen=True, kw_only=True)
class AudioTrack(Track):
    sample_rate: int | None
    channels: int | None


@dataclass(frozen=True, kw_only=True)
class SubtitleTrack(Track):
    forced: bool

    @property
    def is_text(self) -> bool:
        return self.codec in TEXT_SUBTITLE_CODECS


@dataclass(frozen=True)
class Probe:
    path: Path
    format: str
    duration: float  # seconds; 0 when the headers state none and `probe` was told not to measure
    video: tuple[VideoTrack, ...]  # without cover art
    audio: tuple[AudioTrack, ...]
    subtitles: tuple[SubtitleTrack, ...]

    @property
    def picture(self) -> VideoTrack:
        """The video track that a player would show."""
        if not self.video:
            raise LocalEyesError(
                "unsupported_media", "This file has sound but no picture.", "Use transcribe_audio to hear it."
            )
        track = max(self.video, key=lambda track: (track.default, track.width * track.height))
        if not track.width:
            raise LocalEyesError("damaged_media", f"The {track.codec} video track cannot be decoded.", CONVERT)
        return track


def probe(path: Path, *, measure: bool = True) -> Probe:
    """Reads the headers. Where they state no duration, as in a browser's WebM, `measure` takes it from the packets."""
    # The trial decoding of a picture takes longer than all the rest, but only that shows its colour space.
    found, is_stated = _read_headers(path, [] if measure else ["-skip_frame", "all"])
    if not measure and any(not track.width for track in found.video):
        found, is_stated = _read_headers(path, [])
    if not measure or is_stated:
        return found
    span = _packet_span(found, _TO_THE_LAST_PACKET) if found.format in _RAW_AUDIO_FORMATS else 0
    return replace(found, duration=span or _packet_span(found))


def _read_headers(path: Path, options: list[str]) -> tuple[Probe, bool]:
    with Decoder(path, [], before=options, log="info") as decoder:
        decoder.finish()
    lines = list(decoder.log)
    container = next((match[1] for line in lines if (match := _INPUT.match(line))), None)
    if container is None:
        raise _open_error(decoder.errors)
    stated = next((match for line in lines if (match := _DURATION.match(line))), None)
    duration = int(stated[1]) * 3600 + int(stated[2]) * 60 + float(stated[3]) if stated else 0.0
    starts = [i for i, line in enumerate(lines) if _STREAM.match(line)]
    tracks = [_track(lines[start:end]) for start, end in zip(starts, [*starts[1:], len(lines)], strict=False)]
    found = Probe(
        path,
        {"mov": "mp4"}.get(name := container.split(",")[0], name),
        round(duration, 2),
        tuple(track for track in tracks if isinstance(track, VideoTrack)),
        tuple(track for track in tracks if isinstance(track, AudioTrack)),
        tuple(track for track in tracks if isinstance(track, SubtitleTrack)),
    )
    if not found.video and not found.audio:
        raise LocalEyesError("damaged_media", "The file holds neither picture nor sound.", CONVERT)
    is_guessed = any("Estimating duration from bitrate" in line for line in lines)
    return found, duration > 0 and not is_guessed


def _open_error(errors: list[str]) -> LocalEyesError:
    said = "; ".join(errors)
    if "moov atom not found" in said:
        return LocalEyesError(
            "damaged_media",
            "The MP4 file ends before its index, so none of it can be read: it is truncated or still being written.",
            "Let the recording or download finish, or fetch the file again.",
        )
    return LocalEyesError(
        "unsupported_media",
        "This is not a readable video or audio file. Playlists and scripts that name other files are not opened.",
        "Pass the recording itself (MP4, MOV, MKV, WebM, GIF, MP3, WAV, FLAC, Ogg...). "
        "For a still picture use read_ui or extract_text; for a PDF, analyze_document.",
    )


def _track(lines: list[str]) -> Track | None:
    match = _STREAM.match(lines[0])
    assert match
    index, language, kind, codec, details = int(match[1]), match[2], match[3], match[4], match[5]
    language = None if language in ("", "und") else language
    title = next((found[1] for line in lines if (found := _TITLE.match(line))), None)
    common = Track(index=index, codec=codec, language=language, title=title, default="(default)" in details)
    if kind == "Video" and "(attached pic)" not in details and "(timed thumbnails)" not in details:
        return _video_track(common, details, lines)
    if kind == "Audio":
        sound = re.search(r"(\d+) Hz(?:, ([^,]+))?", details)
        channels = _channels(sound[2]) if sound and sound[2] else None
        return AudioTrack(**vars(common), sample_rate=int(sound[1]) if sound else None, channels=channels)
    if kind == "Subtitle":
        return SubtitleTrack(**vars(common), forced="(forced)" in details)
    return None


def _video_track(common: Track, details: str, lines: list[str]) -> VideoTrack:
    rotation = round(-next((float(found[1]) for line in lines if (found := _ROTATION.match(line))), 0.0)) % 360
    size = re.search(r", (\d+)x(\d+)", details)
    width, height = (int(size[1]), int(size[2])) if size else (0, 0)
    if rotation % 180 == 90:
        width, height = height, width
    rate = re.search(r"([\d.]+) fps", details) or re.search(r"([\d.]+) tbr", details)
    colours = _COLOURS.search(details)
    return VideoTrack(
        **vars(common),
        width=width,
        height=height,
        fps=float(rate[1]) if rate else None,
        rotation=rotation,
        is_interlaced=bool(re.search(r"(top|bottom) (coded )?first", details)),
        primaries=colours[1] if colours else None,
        transfer=colours[2] if colours else None,
    )


def _channels(layout: str) -> int | None:
    """From "stereo", "5.1(side)" or "3 channels"."""
    if counts := re.match(r"[\d.]+", layout):
        return sum(int(count) for count in counts[0].split(".") if count)
    return _NAMED_LAYOUTS.get(layout.partition("(")[0])


def _packet_span(found: Probe, seek: Sequence[str] = ()) -> float:
    """Seconds up to the end of the last packet. Nothing is decoded."""
    maps = [word for track in (*found.video, *found.audio) for word in ("-map", f"0:{track.index}")]
    ends = ((packet.start + packet.duration) * packet.time_base for packet in list_packets(found.path, maps, seek))
    return round(max(0.0, max(ends, default=0.0)), 2)
