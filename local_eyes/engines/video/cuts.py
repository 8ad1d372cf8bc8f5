"""Scene changes in a stream of thumbnails of any length, in bounded memory."""

from local_eyes.engines.video.difference import Planes
from local_eyes.engines.video.transitions import FrameWindow, MeasuredFrame, Transition

# Frames are judged this many at a time, or this many seconds' worth, with enough on both sides for the longest fade.
BLOCK_FRAMES = 900
BLOCK_SECONDS = 30.0
MARGIN_SECONDS = 3.5
# Changes closer together than this are one change.
MIN_SCENE_SECONDS = 0.3


class CutFinder:
    """Give it every frame in order; it gives back each transition once it is certain."""

    def __init__(self, start: float) -> None:
        self._frames: list[MeasuredFrame] = []
        self._judged_until = start
        self._unjudged = 0
        self._last_change = start

    def add(self, time: float, planes: Planes) -> list[Transition]:
        if self._frames and time <= self._frames[-1].time:
            self._frames.pop()  # never shown: of frames with one time, the last counts
        self._frames.append(MeasuredFrame.following(self._frames[-1] if self._frames else None, time, planes))
        until = time - MARGIN_SECONDS
        self._unjudged += until > self._judged_until
        if self._unjudged < BLOCK_FRAMES and until < self._judged_until + BLOCK_SECONDS:
            return []
        return self._judge(until)

    def finish(self) -> list[Transition]:
        return self._judge(float("inf")) if self._frames else []

    def _judge(self, until: float) -> list[Transition]:
        certain = []
        for transition in FrameWindow(self._frames).transitions():
            is_due = self._judged_until <= transition.time < until
            if is_due and transition.kind and transition.time - self._last_change >= MIN_SCENE_SECONDS:
                certain.append(transition)
                self._last_change = transition.time
        # One more than the margin holds, as the frame that was on screen at its start may be much older.
        stale = sum(frame.time < until - MARGIN_SECONDS for frame in self._frames)
        del self._frames[: max(0, stale - 1)]
        self._judged_until, self._unjudged = until, 0
        return certain
