"""What was said in a recording, and when."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from local_eyes.arguments import AsList, Question, RecordingSource, Time
from local_eyes.call import Call
from local_eyes.engines.speech.catalogue import MODELS, ModelName
from local_eyes.engines.speech.languages import language_code, written_language
from local_eyes.errors import LocalEyesError
from local_eyes.extras import import_extra
from local_eyes.results import Result
from local_eyes.tool import tool
from local_eyes.tools.transcript.formats import HEADERS, Format, SpokenLine, written
from local_eyes.tools.transcript.search import matching_lines, nearest_line, terms

if TYPE_CHECKING:
    from local_eyes.engines.speech.model import Segment
    from local_eyes.media.ffmpeg import Probe, Window

MAX_SPEAKERS = 20
# About as much as Whisper's prompt holds.
MAX_VOCABULARY_CHARS = 600


class Transcript(Result):
    answer: str | None = None
    evidence: list[SpokenLine] = Field(default=[], description="The lines that support the answer.")
    language: str | None = None
    source: Literal["asr", "subtitle"] | None = None
    segments: list[SpokenLine] = []
    text: str | None = Field(default=None, description="In place of `segments` when `format` is text, srt or vtt.")


def _known_language(name: str | None) -> str | None:
    if name is None or name.lower() == "auto":
        return None
    if not (code := written_language(name)):
        raise ValueError("must be a language that Whisper knows, such as en, de or zh; leave it out to detect it")
    return code


def _model_name(name: Any) -> Any:
    """Also takes the makers' spelling: `openai/whisper-large-v3-turbo` is `turbo`."""
    return re.sub(r"^(openai/)?(whisper-)?(large-v3-)?", "", name.lower()) if isinstance(name, str) else name


def _vocabulary(given: list[str]) -> list[str]:
    """Also takes several terms in one string, with commas between."""
    parts = (" ".join(part.split()) for text in given for part in re.split("[,，、\n]", text))
    vocabulary = [term for term in dict.fromkeys(parts) if any(map(str.isalnum, term))]
    if len(", ".join(vocabulary)) > MAX_VOCABULARY_CHARS:
        raise ValueError(f"must have at most {MAX_VOCABULARY_CHARS} characters in all; keep the rarest terms")
    return vocabulary


def _has_words(text: str) -> str:
    if not terms(text):
        raise ValueError("must hold a word or a number")
    return text


Vocabulary = Annotated[
    Annotated[list[str], AfterValidator(_vocabulary)] | None, AsList, Field(description="Names and terms likely said")
]
Find = Annotated[
    Annotated[str, Field(max_length=200), AfterValidator(_has_words)] | None,
    Field(description="Only lines with these words"),
]
Language = Annotated[str | None, AfterValidator(_known_language), Field(description="Such as en; default: detect")]
AsrModel = Annotated[ModelName | None, BeforeValidator(_model_name), Field(description="Default: subtitles, else base")]


@tool(lane="recording", sound_only=True)
def transcribe_audio(
    call: Call,
    path: RecordingSource,
    language: Language = None,
    start: Time = None,
    end: Time = None,
    format: Format = "json",
    asr_model: AsrModel = None,
    question: Question = None,
    speakers: Annotated[int | None, Field(ge=1, le=MAX_SPEAKERS, description="How many, if known; 1 is faster")] = None,
    vocabulary: Vocabulary = None,
    find: Find = None,
) -> Iterator[Transcript]:
    """Who says what in an audio or video file, with times. Cheaper than analyze_video; on long files pass
    start and end, or find."""
    from local_eyes.media.ffmpeg import choose_window
    from local_eyes.tools.transcript.source import open_speech

    media = call.media(path)
    recording = _probe(media.path, media.digest)
    window = choose_window(recording, start, end)
    _check_arguments(call, language, asr_model, question)
    if vocabulary and asr_model and not MODELS[asr_model].is_whisper:
        call.warn(f"{asr_model} takes no vocabulary, so it was not used. The Whisper models do.")
        vocabulary = None

    speech = open_speech(
        call,
        media,
        recording,
        window,
        language=language,
        model=asr_model,
        speaker_count=speakers,
        vocabulary=tuple(vocabulary or ()),
    )
    yield Transcript(language=speech.language, source=speech.source, text=HEADERS.get(format))
    if speech.diarisation.may_be_undercounted:
        call.warn("Two alike voices may count as one speaker. If you know how many people speak, pass `speakers`.")
    lines: list[SpokenLine] = []

    def all_lines() -> Iterator[SpokenLine]:
        for segment in speech.segments:
            lines.append(_as_line(segment, speech.language, has_tracks=len(recording.audio) > 1))
            yield lines[-1]

    shown: list[SpokenLine] = []
    for line in matching_lines(list(all_lines()), find) if find else all_lines():
        shown.append(line)
        if format == "json":
            yield Transcript(segments=[line])
        else:
            yield Transcript(text=written(line, len(shown), format, names_speaker=speech.diarisation.count > 1))

    if not lines:
        call.warn(reason := _why_empty(recording, window, speech.source))
        yield Transcript(answer=reason if question else None)
        return
    if find and not shown:
        call.warn(_why_not_found(lines, find, speech.source))
    if format != "json" and (uncertain := sum(bool(line.uncertain) for line in shown)):
        call.warn(f"{uncertain} of the {len(shown)} lines are uncertain; format=json marks them.")
    if question:
        from local_eyes.tools.transcript.question import answer_question

        with call.model_optional():
            answer, evidence = answer_question(call, question, lines)
            yield Transcript(answer=answer, evidence=evidence)


@lru_cache(maxsize=16)
def _probe(path: Path, _digest: str) -> "Probe":
    """A window that was already transcribed then needs no decoder at all."""
    from local_eyes.media.ffmpeg import probe

    return probe(path)


def _check_arguments(call: Call, language: str | None, asr_model: str | None, question: str | None) -> None:
    """Before a download or an hour of transcribing, rather than after."""
    if asr_model and (known := MODELS[asr_model].languages):
        if language and language_code(language) not in known:
            raise LocalEyesError(
                "bad_argument",
                f"{asr_model} knows only {', '.join(known)}, not {language}.",
                "Leave out asr_model: Whisper knows that language.",
            )
        import_extra("sherpa_onnx", "sherpa")
    if question:
        call.expects_model(required=True)


def _as_line(segment: "Segment", main_language: str | None, *, has_tracks: bool) -> SpokenLine:
    return SpokenLine(
        start=round(segment.start, 3),
        end=round(segment.end, 3),
        text=segment.text,
        speaker=segment.speaker,
        uncertain=segment.is_uncertain or None,
        language=None if segment.language == main_language else segment.language,
        track=segment.track if has_tracks else None,
        emotion=segment.emotion,
        event=segment.event,
    )


def _why_not_found(lines: list[SpokenLine], words: str, source: str) -> str:
    reason = f"None of the {len(lines)} lines has those words."
    if nearest := nearest_line(lines, words):
        reason += f" The nearest is at {nearest.start:g} s: {nearest.text[:200]!r}."
    return f"{reason} They may have been misheard: pass names as `vocabulary` too." if source == "asr" else reason


def _why_empty(recording: "Probe", window: "Window", source: str) -> str:
    span = f"between {window.start:g} s and {window.end:g} s"
    if source == "subtitle":
        return f"The subtitles hold no speech {span}. Pass asr_model=base to listen instead."
    if not recording.audio:
        return "There is no speech: the file has no audio track. analyze_video reads what it shows."
    return f"There is no speech {span}, only silence, noise or music."
