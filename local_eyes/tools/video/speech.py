"""The speech of each scene."""

from collections.abc import Iterator
from itertools import groupby

from local_eyes.call import Call
from local_eyes.engines.speech.model import Segment
from local_eyes.engines.speech.segments import within
from local_eyes.errors import LocalEyesError
from local_eyes.media.ffmpeg import Probe, Window
from local_eyes.media.source import Media
from local_eyes.tools.transcript.formats import attributed
from local_eyes.tools.video.parts import Scene, SpeechStatus

# A scene with more speech is split into pieces, so that each fits a page of the result and its words keep their time.
MAX_SPEECH_CHARS = 1200


class SceneSpeech:
    """Transcribes only as far as the scenes asked about, which must come in order."""

    def __init__(self, call: Call, media: Media, recording: Probe, window: Window, *, wanted: bool) -> None:
        self._call, self._media, self._recording, self._window = call, media, recording, window
        self._status: SpeechStatus | None = None if wanted else "not heard"
        self._segments: Iterator[Segment] | None = None
        self._next: Segment | None = None
        self._straddling: list[Segment] = []
        self._has_several_speakers = False

    def status(self) -> SpeechStatus:
        if self._status is None:
            self._status = self._open()
        return self._status

    def with_speech(self, scene: Scene) -> Iterator[Scene]:
        if self.status() not in ("transcribed", "subtitles"):
            yield scene
            return
        said: list[Segment] = []
        for segment in self._take(scene.start, scene.end):
            if said and len(self._written([*said, segment])) > MAX_SPEECH_CHARS and segment.start > scene.start:
                border = round(segment.start, 3)
                yield scene.model_copy(update={"end": border, "speech": self._written(said)})
                scene, said = Scene(start=border, end=scene.end, opening="continued"), []
            said.append(segment)
        yield scene.model_copy(update={"speech": self._written(said)})

    def _written(self, said: list[Segment]) -> str:
        """A line for each turn."""
        turns = [(who, " ".join(s.text for s in turn)) for who, turn in groupby(said, lambda s: s.speaker)]
        return "\n".join(attributed(text, who) if self._has_several_speakers else text for who, text in turns)

    def _take(self, start: float, end: float) -> Iterator[Segment]:
        # Two people may speak across one cut, each on a track of their own.
        straddling, self._straddling = self._straddling, [segment for segment in self._straddling if segment.end >= end]
        yield from within(straddling, start, end)
        while (segment := self._next) and segment.start < end:
            yield from within([segment], start, end)
            if segment.end >= end:
                self._straddling.append(segment)
            self._advance()

    def _advance(self) -> None:
        self._next = next(self._segments, None) if self._segments else None

    def _open(self) -> SpeechStatus:
        recording = self._recording
        if not (recording.audio or self._media.subtitles or any(track.is_text for track in recording.subtitles)):
            return "no audio track"
        from local_eyes.tools.transcript.source import open_speech

        try:
            speech = open_speech(self._call, self._media, recording, self._window)
        except LocalEyesError as error:
            self._call.warn(f"The sound was not heard, so `speech` is null. {error}", transient=True)
            return "not heard"
        self._segments, self._has_several_speakers = speech.segments, speech.diarisation.count > 1
        self._advance()
        if speech.source == "subtitle":
            return "subtitles"
        return "transcribed" if recording.audio else "no audio track"
