"""A transcript's lines, and how they are written as plain text, SRT and WebVTT."""

import html
from typing import Literal

from local_eyes.results import Part, when_set

Format = Literal["json", "text", "srt", "vtt"]

HEADERS = {"text": "", "srt": "", "vtt": "WEBVTT\n\n"}


class SpokenLine(Part):
    start: float
    end: float
    text: str
    speaker: int | None = when_set("From 1, in order of first speaking in the file. Subtitles have none.")
    uncertain: bool | None = when_set("The recogniser doubts these words.")
    language: str | None = when_set("Where it is not the transcript's.")
    track: int | None = when_set("The audio track, from 1, where there are several.")
    emotion: str | None = when_set("From sensevoice.")
    event: str | None = when_set("From sensevoice: bgm, applause, laughter and so on.")


def written(line: SpokenLine, number: int, form: Format, *, names_speaker: bool = False) -> str:
    """The line's part of a document. `number` counts from 1."""
    # A blank line would end the cue, and an arrow would start another.
    text = "\n".join(row for row in line.text.splitlines() if row.strip())
    if form == "vtt":
        voice = f"<v Speaker {line.speaker}>" if names_speaker else ""
        return f"{_stamp(line.start, '.')} --> {_stamp(line.end, '.')}\n{voice}{html.escape(text, quote=False)}\n\n"
    text = attributed(text, line.speaker) if names_speaker else text
    if form == "srt":
        return f"{number}\n{_stamp(line.start, ',')} --> {_stamp(line.end, ',')}\n{text.replace('-->', '→')}\n\n"
    return f"{text}\n"


def attributed(text: str, speaker: int | None) -> str:
    return f"Speaker {speaker}: {text}"


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"


def _stamp(seconds: float, separator: str) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{clock(whole)}{separator}{milliseconds:03}"
