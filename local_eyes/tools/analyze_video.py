"""A video as one timeline: its scenes, the text that comes and goes, and what is said."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from local_eyes.arguments import Question, RecordingSource, Time, UseModel
from local_eyes.call import Call
from local_eyes.errors import LocalEyesError
from local_eyes.results import Result
from local_eyes.tool import tool
from local_eyes.tools.video.parts import Coverage, Mode, Scene, Step, TextEvent

# Searches for text each second: enough for any message that a person could read.
TEXT_FPS = 10.0
# A button is down for about a tenth of a second, so steps need more.
MODE_FPS: dict[Mode, float] = {"uniform": 1.0, "steps": 15.0}
MIN_STEPS_FPS = 8.0


class Video(Result):
    answer: str | None = None
    summary: str | None = None
    duration: float | None = Field(default=None, description="Of the whole file, in seconds.")
    coverage: Coverage | None = None
    steps: list[Step] = Field(
        default=[], description="With mode=steps: what the person did, where the screen shows it."
    )
    scenes: list[Scene] = []
    text_events: list[TextEvent] = Field(
        default=[], description="Measured. Lines that come and go together are one event."
    )


@tool(lane="recording")
def analyze_video(
    call: Call,
    path: RecordingSource,
    question: Question = None,
    start: Time = None,
    end: Time = None,
    mode: Annotated[
        Mode, Field(description="text: no speech or descriptions; steps: adds clicks and typing")
    ] = "scenes",
    fps: Annotated[float | None, Field(ge=0.001, le=30, description="Text searches a second")] = None,
    use_model: UseModel = True,
) -> Iterator[Video]:
    """Timeline of a video or animation: scenes, speech, and text that appears, even a half-second toast. For
    speech alone transcribe_audio is cheaper."""
    from local_eyes.media.ffmpeg import choose_window, probe
    from local_eyes.tools.video.keyframes import plan_keyframes
    from local_eyes.tools.video.narration import Narrator
    from local_eyes.tools.video.scan import VideoScan
    from local_eyes.tools.video.speech import SceneSpeech

    media = call.media(path)
    recording = probe(media.path)
    window = choose_window(recording, start, end)
    fps = fps or MODE_FPS.get(mode, TEXT_FPS)
    if mode == "steps" and fps < MIN_STEPS_FPS:
        raise LocalEyesError("bad_argument", f"Clicks cannot be seen at fps={fps:g}.", "Leave out `fps`.")
    scan = VideoScan(call, recording, window, fps, steps=mode == "steps")
    has_model = call.expects_model(required=bool(question))
    speech = SceneSpeech(call, media, recording, window, wanted=mode != "text")
    yield Video(duration=recording.duration)

    # A scene is yielded once and for all, so with a model it waits for its description.
    pending: list[Scene] = []
    events: list[TextEvent] = []
    current = Scene(start=window.start, end=window.end, opening="start")
    for cuts, ended in scan.findings():
        events += ended if has_model else []
        yield Video(text_events=ended)
        for cut in cuts:
            pending.append(current.model_copy(update={"end": cut.time}))
            current = Scene(start=cut.time, end=window.end, opening=cut.kind or "cut")
        while pending and not has_model:
            yield from (Video(scenes=[piece]) for piece in speech.with_speech(pending.pop(0)))
    pending.append(current.model_copy(update={"end": max(scan.end, current.start)}))
    steps = scan.steps()
    yield Video(steps=steps)

    has_model = has_model and (call.require_model() if question else call.model()) is not None
    keyframes = plan_keyframes(pending, mode, fps) if has_model else []
    yield Video(coverage=scan.coverage(mode, speech.status(), [time for times in keyframes for time in times]))
    narrator = Narrator(call, recording, mode, question, events, keyframes)
    finished: list[Scene] = []
    for scene in pending:
        for piece in speech.with_speech(narrator.described(scene)):
            finished.append(piece)
            yield Video(scenes=[piece])
    if has_model:
        with call.model_optional(unasked=not question):
            summary, answer = narrator.conclusion(finished, steps)
            yield Video(summary=summary, answer=answer)
