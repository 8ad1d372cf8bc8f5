"""A recording's speech, from its subtitles or by recognition. transcribe_audio and analyze_video share this."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from local_eyes.call import Call
from local_eyes.engines.speech.catalogue import DEFAULT_MODEL
from local_eyes.engines.speech.diarisation import Diarisation
from local_eyes.engines.speech.languages import language_code
from local_eyes.engines.speech.model import Segment
from local_eyes.engines.speech.segments import main_language
from local_eyes.media.ffmpeg import AudioTrack, Probe, Window
from local_eyes.media.source import Media
from local_eyes.tools.transcript.soundtrack import Soundtrack
from local_eyes.tools.transcript.subtitle_choice import choose_subtitles
from local_eyes.tools.transcript.transcriber import Transcriber

# As many as screen recorders write.
MAX_AUDIO_TRACKS = 6
# A greeting may be in any language; a few sentences are in the recording's.
OPENING_WORDS = 30


@dataclass(frozen=True)
class Speech:
    source: Literal["asr", "subtitle"]
    language: str | None
    segments: Iterator[Segment]  # in order of time, and transcribed only as they are taken
    diarisation: Diarisation


def open_speech(
    call: Call,
    media: Media,
    recording: Probe,
    window: Window,
    *,
    language: str | None = None,
    model: str | None = None,
    speaker_count: int | None = None,
    vocabulary: tuple[str, ...] = (),
) -> Speech:
    """Naming a `model`, or several speakers, rules out subtitles. Returns once the first sentences are known."""
    tracks = _tracks_to_transcribe(call, recording, language_code(language))
    soundtracks = [Soundtrack(media.digest, track, recording) for track in tracks]
    transcriber = Transcriber(call, soundtracks, model or DEFAULT_MODEL, language, vocabulary)

    def opening() -> list[Segment]:
        return _opening(transcriber.segments(Window(0, recording.duration), Diarisation(), prefetch=False))

    needs_asr = model or speaker_count not in (None, 1)
    if not needs_asr and (subtitles := choose_subtitles(media, recording, language_code(language), opening)):
        cues = (cue for cue in subtitles.segments if cue.end > window.start and cue.start < window.end)
        return Speech("subtitle", subtitles.language, cues, Diarisation())
    diarisation = transcriber.diarise(speaker_count)
    segments = transcriber.segments(window, diarisation)
    first = _opening(segments)
    return Speech("asr", language_code(language) or main_language(first), chain(first, segments), diarisation)


def _tracks_to_transcribe(call: Call, recording: Probe, language: str | None) -> list[AudioTrack]:
    """All but the dubs. A microphone often has a track of its own, beside the computer's sound."""
    ranked = sorted(recording.audio, key=lambda track: not track.default)
    tagged = [code for track in ranked if (code := language_code(track.language))]
    wanted = language if language in tagged else next(iter(tagged), None)
    dubs = [code for code in dict.fromkeys(tagged) if code != wanted]
    if dubs and not language:
        call.warn(f"Audio tracks in other languages were not heard ({', '.join(dubs)}). Pass `language` to hear one.")
    chosen = [track for track in ranked if language_code(track.language) in (wanted, None)]
    if len(chosen) > MAX_AUDIO_TRACKS:
        call.warn(f"Only {MAX_AUDIO_TRACKS} of the {len(chosen)} audio tracks were heard.")
    return chosen[:MAX_AUDIO_TRACKS]


def _opening(segments: Iterator[Segment]) -> list[Segment]:
    taken: list[Segment] = []
    while sum(len(segment.words) for segment in taken) < OPENING_WORDS and (segment := next(segments, None)):
        taken.append(segment)
    return taken
