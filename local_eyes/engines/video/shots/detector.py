"""Shot boundaries in a stream of thumbnails of any length, in bounded memory."""

from local_eyes.engines.video.model import Planes
from local_eyes.engines.video.shots.transitions import FrameWindow, MeasuredFrame, Transition

# Frames are searched this many at a time, or this many seconds' worth, with margins that hold the longest fade.
BLOCK_FRAMES = 900
BLOCK_SECONDS = 30.0
MARGIN_SECONDS = 3.5
# Changes closer together than this are one change.
MIN_SCENE_SECONDS = 0.3


class ShotDetector:
    """Takes every frame in order, and returns each transition once no later frame can change it."""

    def __init__(self, start: float) -> None:
        self._frames: list[MeasuredFrame] = []
        self._searched_until = start
        self._unsearched = 0
        self._last_change = start

    def add(self, time: float, planes: Planes) -> list[Transition]:
        if self._frames and time <= self._frames[-1].time:
            self._frames.pop()  # never shown: of frames with one time, the last counts
        self._frames.append(MeasuredFrame.following(self._frames[-1] if self._frames else None, time, planes))
        until = time - MARGIN_SECONDS
        self._unsearched += until > self._searched_until
        if self._unsearched < BLOCK_FRAMES and until < self._searched_until + BLOCK_SECONDS:
            return []
        return self._search(until)

    def finish(self) -> list[Transition]:
        return self._search(float("inf")) if self._frames else []

    def _search(self, until: float) -> list[Transition]:
        final = []
        for transition in FrameWindow(self._frames).transitions():
            is_due = self._searched_until <= transition.time < until
            if is_due and transition.kind and transition.time - self._last_change >= MIN_SCENE_SECONDS:
                final.append(transition)
                self._last_change = transition.time
        # One more than the margin holds, as the frame that was on screen at its start may be much older.
        stale = sum(frame.time < until - MARGIN_SECONDS for frame in self._frames)
        del self._frames[: max(0, stale - 1)]
        self._searched_until, self._unsearched = until, 0
        return final
