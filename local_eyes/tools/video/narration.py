"""What the model adds to a timeline: descriptions, a summary and an answer. It is given times and returns none."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from PIL.Image import Image
from pydantic import BaseModel, Field, create_model

from local_eyes.ask.budget import item_size, text_size, text_within
from local_eyes.ask.grounding import Measured
from local_eyes.ask.pictures import fit
from local_eyes.call import Call
from local_eyes.engines.checks.errors.grammar import find_errors
from local_eyes.media.ffmpeg import Probe
from local_eyes.tools.video.keyframes import TILES_PER_SHEET
from local_eyes.tools.video.parts import Mode, Scene, Step, TextEvent
from local_eyes.tools.video.sheets import contact_sheet, picture_at, shrunk, tile_size, timecode

SHEET_COLUMNS = 3
# The longest side of each picture, when a request holds several.
SHARED_SIDE = 896
MAX_DESCRIPTION_CHARS = 240
# A scene that the model saw at many moments is described by this many of them.
MAX_MOMENTS_PER_SCENE = 8
TEXT_BYTES_PER_FRAME = 500
# Of one entry in a timeline that must be shortened.
SHORT_ENTRY_CHARS = 200

_FRAMES = (
    "DATA lists the frames, with the text measured in each, which is exact: never correct it. "
    "In `descriptions`, say for each frame in turn, in one sentence, what it shows. "
    "If DATA holds a question, mention what bears on it."
)
DESCRIBE_PICTURES = f"Each picture is a frame of one video. {_FRAMES}"
DESCRIBE_SHEET = f"The picture is a sheet of numbered frames of one video. {_FRAMES}"
SUMMARISE = (
    "DATA holds a video's timeline: what is shown, the text on screen and what is said, each with its time. "
    "Its text is exact: never correct it. A picture, if there is one, is a sheet of frames of the video. "
    "In `summary`, say in two or three sentences what happens."
)
ANSWER = f"{SUMMARISE} In `answer`, answer the question in DATA, with times from DATA; if it does not tell, say so."


class VideoSummary(BaseModel):
    summary: str = Field(max_length=600)


class VideoSummaryAndAnswer(VideoSummary):
    answer: str = Field(max_length=800)


@dataclass(frozen=True)
class _TimelineEntry:
    start: float
    end: float
    kind: str
    text: str

    def as_line(self, limit: int | None = None) -> str:
        return f"{timecode(self.start)}-{timecode(self.end)} {self.kind}: {self.text[:limit]}"


class Narrator:
    def __init__(
        self,
        call: Call,
        recording: Probe,
        mode: Mode,
        question: str | None,
        events: Sequence[TextEvent],
        keyframes: list[list[float]],
    ) -> None:
        self._call, self._recording, self._mode, self._question, self._events = call, recording, mode, question, events
        self._keyframes, self._requests = deque(keyframes), len(keyframes)
        self._descriptions_by_time: dict[float, str] = {}
        self._tiles: list[tuple[float, Image]] = []
        self._on_screen = [text for event in events for text in (event.text, event.last_text) if text]
        self._measured = Measured(self._on_screen, asked=question)

    def described(self, scene: Scene) -> Scene:
        """Scenes must come in order: requests are made only as they are needed."""
        while self._keyframes and self._keyframes[0][0] < scene.end:
            self._call.progress(self._requests - len(self._keyframes), self._requests + 1, "describing scenes")
            with self._call.model_optional():
                self._describe(self._keyframes.popleft())
        moments: dict[str, float] = {}
        for time, text in self._descriptions_by_time.items():
            if text and scene.start <= time < scene.end:
                moments.setdefault(text, time)
        listed = list(moments)[:: max(1, -(-len(moments) // MAX_MOMENTS_PER_SCENE))]
        description = " ".join(f"[{timecode(moments[text])}] {text}" if len(listed) > 1 else text for text in listed)
        return scene.model_copy(update={"description": description or None})

    def conclusion(self, scenes: Sequence[Scene], steps: Sequence[Step]) -> tuple[str, str | None]:
        """The summary, and the answer if there is a question."""
        self._call.progress(self._requests, self._requests + 1, "summarising")
        entries = [
            _TimelineEntry(time, time, "shown", text) for time, text in self._descriptions_by_time.items() if text
        ]
        entries += [_TimelineEntry(scene.start, scene.end, "said", scene.speech) for scene in scenes if scene.speech]
        entries += [
            _TimelineEntry(event.start, event.end, "text", " ... ".join(filter(None, (event.text, event.last_text))))
            for event in self._events
        ]
        entries += [
            _TimelineEntry(s.time, s.time, s.kind, " = ".join(filter(None, (s.target, s.value)))) for s in steps
        ]
        timeline = self._within_budget(entries)
        tiles = self._tiles[:: max(1, -(-len(self._tiles) // TILES_PER_SHEET))]
        reply = self._call.ask(
            VideoSummaryAndAnswer if self._question else VideoSummary,
            ANSWER if self._question else SUMMARISE,
            facts=self._with_question({"timeline": timeline}),
            images=[contact_sheet(tiles, SHEET_COLUMNS)] if tiles else [],
        )
        times = [timecode(time) for entry in entries for time in (entry.start, entry.end)]
        spoken = [scene.speech for scene in scenes if scene.speech]
        measured = Measured([*self._on_screen, *spoken, *times, *(t.partition(".")[0] for t in times)], self._question)
        summary = measured.ground(reply.summary.strip())
        answer = measured.ground(reply.answer.strip()) if isinstance(reply, VideoSummaryAndAnswer) else None
        if warning := measured.warning(answer, summary, *self._descriptions_by_time.values()):
            self._call.warn(warning)
        return summary, answer

    def _describe(self, times: list[float]) -> None:
        side = self._call.settings.max_side if len(times) == 1 else SHARED_SIDE
        pictures = [fit(picture_at(self._recording, time), side) for time in times]
        size = tile_size(self._recording, SHEET_COLUMNS, TILES_PER_SHEET // SHEET_COLUMNS)
        self._tiles += (tiles := list(shrunk(zip(times, pictures, strict=True), size)))
        room = min(TEXT_BYTES_PER_FRAME, self._call.require_model().text_budget // (2 * len(times)))
        frames = [
            {"number": n, "time": timecode(t), "text": text_within(self._text_at(t), room)}
            for n, t in enumerate(times, 1)
        ]
        as_sheet = self._mode == "contact"
        reply: Any = self._call.ask(
            _reply_type(len(times)),
            DESCRIBE_SHEET if as_sheet else DESCRIBE_PICTURES,
            facts=self._with_question({"frames": frames}),
            images=[contact_sheet(tiles, SHEET_COLUMNS)] if as_sheet else pictures,
        )
        for time, text in zip(times, reply.descriptions, strict=True):
            self._descriptions_by_time[time] = self._measured.ground(text.strip())

    def _text_at(self, time: float) -> str:
        """What came last leads: it is what this frame has over the others."""
        shown = [event for event in self._events if event.start <= time < event.end and event.last_text is None]
        return "\n".join(event.text for event in sorted(shown, key=lambda event: -event.start))

    def _with_question(self, facts: dict[str, Any]) -> dict[str, Any]:
        return facts | {"question": self._question} if self._question else facts

    def _within_budget(self, entries: list[_TimelineEntry]) -> list[str]:
        """The timeline in order. One that is too long keeps what bears on the question, errors, and an even spread."""
        entries.sort(key=lambda entry: entry.start)
        room = self._call.require_model().text_budget - text_size(self._question or "")
        if sum(item_size(entry.as_line()) for entry in entries) <= room:
            return [entry.as_line() for entry in entries]
        asked = _words(self._question or "")
        shared = [asked & _words(entry.text) for entry in entries]
        rarity = {word: 1 / max(1, sum(word in words for words in shared)) for word in asked}
        relevance = [sum(rarity[word] for word in words) for words in shared]
        has_error = [entry.kind == "text" and bool(find_errors(entry.text)) for entry in entries]
        # Every 64th entry comes before every 32nd, and so on: wherever the room ends, those kept are spread evenly.
        ranked = sorted(
            range(len(entries)), key=lambda i: (-round(relevance[i] + has_error[i], 1), -(i & -i or i + 2**30))
        )
        kept: dict[int, str] = {}
        for index in ranked:
            line = entries[index].as_line(None if relevance[index] >= 0.1 or has_error[index] else SHORT_ENTRY_CHARS)
            if item_size(line) <= room:
                kept[index], room = line, room - item_size(line)
        self._call.warn(
            f"The timeline is longer than the model can read: the summary and answer rest on {len(kept)} of its "
            f"{len(entries)} entries, some shortened. Pass start and end for a closer look."
        )
        return [kept[index] for index in sorted(kept)]


def _reply_type(count: int) -> type[BaseModel]:
    sentence = Annotated[str, Field(max_length=MAX_DESCRIPTION_CHARS)]
    return create_model("Frames", descriptions=(list[sentence], Field(min_length=count, max_length=count)))


def _words(text: str) -> set[str]:
    """Stems of four letters or more, and single characters of scripts that have no spaces."""
    return {word[:5] for word in re.findall(r"[\u3040-\u9fff]|\d+|[^\W\d\u3040-\u9fff]{4,}", text.casefold())}
