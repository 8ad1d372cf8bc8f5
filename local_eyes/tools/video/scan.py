"""The one pass over a video's frames."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict

from local_eyes.call import Call
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.video.model import GreyFrame
from local_eyes.engines.video.shots.detector import ShotDetector
from local_eyes.engines.video.shots.transitions import Transition
from local_eyes.engines.video.steps.activity import ActivityLog
from local_eyes.engines.video.text.spotter import TextSpotter
from local_eyes.media.ffmpeg import Probe, Window
from local_eyes.media.ffmpeg.frames import decode_frames, frame_at, read_ahead
from local_eyes.media.ffmpeg.idle import IdlePlan, plan_idle
from local_eyes.media.ffmpeg.window import END_SLACK_SECONDS
from local_eyes.tools.video.parts import Coverage, Mode, SpeechStatus, Step, TextEvent

# Events are handed over, in order, after this many seconds of video; text that stays longer comes in a later batch.
BATCH_SECONDS = 120.0
# Seconds of video between progress reports.
PROGRESS_SECONDS = 1.0


class VideoScan:
    def __init__(self, call: Call, recording: Probe, window: Window, fps: float, *, steps: bool = False) -> None:
        self.end = window.start
        self._activity = ActivityLog() if steps else None
        self._call, self._recording, self._window, self._fps = call, recording, window, fps
        self._frames = self._samples = 0
        self._idle = IdlePlan()
        self._shots = ShotDetector(window.start)
        self._text = TextSpotter(recording.picture.width, recording.picture.height, 1 / fps)

    def findings(self) -> Iterator[tuple[list[Transition], list[TextEvent]]]:
        """Scene changes and text events, as they become certain."""
        window = self._window
        reported = batched = window.start
        damage: list[str] = []
        # A pointer's moves are what an idle stretch holds.
        idle = self._idle = IdlePlan() if self._activity else plan_idle(self._recording, window, self._fps)
        with closing(read_ahead(decode_frames(self._recording, window, self._fps, damage.append, idle))) as frames:
            for frame in frames:
                self.end = max(self.end, frame.time)
                if isinstance(frame, GreyFrame):
                    self._samples += 1
                    self._text.add(frame.time, frame.grey)
                    if self._activity:
                        self._activity.add(frame.time, frame.grey)
                    if batched + BATCH_SECONDS <= frame.time < window.end - BATCH_SECONDS / 4:
                        batched = frame.time
                        yield [], [TextEvent(**asdict(event)) for event in self._text.take_ended()]
                else:
                    if frame.time > idle.until:
                        self._frames = 1 if frame.time == window.start else self._frames + 1
                    if cuts := self._shots.add(frame.time, frame.planes):
                        yield cuts, []
                if self.end >= reported + PROGRESS_SECONDS:
                    reported = self.end
                    self._call.progress(round(self.end - window.start, 1), round(window.length, 1), "watching")
        self._frames += idle.frames
        for warning in damage:
            self._call.warn(warning)
        # Where a healthy file's picture ends before its sound, the last frame stays on screen.
        if not damage or self.end > window.end - END_SLACK_SECONDS:
            self.end = window.end
        yield self._shots.finish(), [TextEvent(**asdict(event)) for event in self._text.finish(self.end)]

    def steps(self) -> list[Step]:
        """Once all the findings have been taken."""
        if not self._activity:
            return []
        from local_eyes.engines.video.steps.actions import find_actions

        def frame(time: float) -> Pixels:
            self._call.progress(round(time - self._window.start, 1), round(self._window.length, 1), "reading steps")
            return frame_at(self._recording, time)

        if not self._activity.has_pointer:
            self._call.warn("No moving pointer was seen, so `steps` can hold only typing: clicks may have been missed.")
        return [Step(**asdict(action)) for action in find_actions(self._activity, frame)]

    def coverage(self, mode: Mode, speech: SpeechStatus, model_times: list[float]) -> Coverage:
        # Text must be in two samples running.
        in_idle_stretch = 2 * self._idle.stride / self._fps if self._idle.idle_ticks and self._idle.stride > 1 else 0
        return Coverage(
            mode=mode,
            start=self._window.start,
            end=self.end,
            frames_examined=self._frames,
            text_fps=self._fps,
            text_frames=self._samples,
            shortest_text=round(max(self._text.shortest_seconds, in_idle_stretch), 3),
            speech=speech,
            model_times=model_times,
        )
