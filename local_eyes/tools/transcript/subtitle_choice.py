"""Whether a recording's subtitles can stand in for transcribing it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from local_eyes.engines.speech.languages import language_code
from local_eyes.engines.speech.model import Segment, Word
from local_eyes.engines.speech.segments import main_language
from local_eyes.media.ffmpeg import Cue, Probe, SubtitleTrack, subtitle_cues, subtitle_file_cues
from local_eyes.media.source import Media
from local_eyes.tools.transcript.search import terms

# Tracks for signs and foreign lines are often marked by their title alone.
_PARTIAL_TITLE = re.compile(r"\b(?:forced|signs?|songs?|foreign|commentary)\b", re.IGNORECASE)
# An unmarked track is partial when most minutes of a longer recording have no cue.
MIN_MINUTES_TO_JUDGE = 3
MIN_SHARE_OF_MINUTES = 0.5
# A track with no language tag must hold this share of the words first recognised. Translations share only names.
MIN_SHARE_OF_WORDS = 0.5
# Cues lead and trail the speech by up to this many seconds.
CUE_SLACK_SECONDS = 3.0
# A result is paged between segments, so none may be as long as a page.
MAX_CUE_CHARS = 1000


@dataclass(frozen=True)
class Subtitles:
    language: str | None
    segments: list[Segment]


def choose_subtitles(
    media: Media, recording: Probe, language: str | None, transcribe_opening: Callable[[], list[Segment]]
) -> Subtitles | None:
    """Complete subtitles in the spoken language. An audio track's tag is often a default, so it is not trusted."""
    if media.subtitles:
        file, written = media.subtitles[0], language_code(media.subtitles[1])
        if language in (None, written) and (cues := _site_cues(file, media.digest)):
            return Subtitles(written, cues)
    tracks = sorted(filter(_may_be_complete, recording.subtitles), key=lambda track: not track.default)
    tags = [language_code(track.language) for track in tracks]
    opening = transcribe_opening() if tracks and (not language or None in tags) else []
    spoken = language or main_language(opening)
    for track, tag in zip(tracks, tags, strict=True):
        if spoken and tag not in (spoken, None):
            continue
        cues = _embedded_cues(recording, track, media.digest)
        if _covers(cues, recording.duration) and (tag or not opening or _agrees(cues, opening)):
            return Subtitles(tag or spoken, cues)
    return None


def _may_be_complete(track: SubtitleTrack) -> bool:
    return track.is_text and not track.forced and not _PARTIAL_TITLE.search(track.title or "")


def _covers(cues: list[Segment], duration: float) -> bool:
    minutes = duration / 60
    with_cues = {minute for cue in cues for minute in range(int(cue.start // 60), int(cue.end // 60) + 1)}
    return bool(cues) and (minutes < MIN_MINUTES_TO_JUDGE or len(with_cues) >= MIN_SHARE_OF_MINUTES * minutes)


def _agrees(cues: list[Segment], recognised: list[Segment]) -> bool:
    start, end = recognised[0].start - CUE_SLACK_SECONDS, recognised[-1].end + CUE_SLACK_SECONDS
    written = set(terms(" ".join(cue.text for cue in cues if cue.end > start and cue.start < end)))
    said = set(terms(" ".join(segment.text for segment in recognised)))
    return len(said & written) >= MIN_SHARE_OF_WORDS * len(said)


# Embedded cues are spread over the whole file, so reading them again would be slow.
@lru_cache(maxsize=4)
def _embedded_cues(recording: Probe, track: SubtitleTrack, _digest: str) -> list[Segment]:
    return _as_segments(subtitle_cues(recording, track))


@lru_cache(maxsize=4)
def _site_cues(file: Path, _digest: str) -> list[Segment]:
    return _as_segments(subtitle_file_cues(file))


def _as_segments(cues: list[Cue]) -> list[Segment]:
    """A cue has no times for its words, so it counts as one."""
    return [
        Segment((Word(cue.start, cue.end, cue.text[first : first + MAX_CUE_CHARS]),))
        for cue in cues
        for first in range(0, len(cue.text), MAX_CUE_CHARS)
    ]
