"""One audio track, in blocks that the file alone decides. A window is served from whole blocks, so it gets the same
words whatever was asked before."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property

from local_eyes.engines.speech.cache import memoised
from local_eyes.engines.speech.channels import separate
from local_eyes.engines.speech.model import Channel
from local_eyes.engines.speech.vad import FRAME_SAMPLES, Chunk, clearest_pause, find_chunks
from local_eyes.errors import LocalEyesError
from local_eyes.media.ffmpeg import AudioTrack, Probe, Window
from local_eyes.media.ffmpeg.audio import read_audio

# Enough chunks to fill the decoder's batches, and few enough for a short window to be quick.
BLOCK_SECONDS = 90.0
# The first words come sooner, and a caller who only wants the language pays for no more.
FIRST_BLOCK_SECONDS = 20.0
# A block ends in the clearest pause within this many seconds after its nominal end.
PAUSE_SEARCH_SECONDS = 6.0


@dataclass(frozen=True)
class AudioBlock:
    chunks: dict[Channel, list[Chunk]]
    warnings: tuple[str, ...] = ()
    error: LocalEyesError | None = None  # none of it could be decoded


@dataclass(frozen=True)
class Soundtrack:
    digest: str
    track: AudioTrack
    recording: Probe = field(compare=False)

    def __len__(self) -> int:
        return len(self._nominal_starts)

    @property
    def number(self) -> int:
        return self.recording.audio.index(self.track) + 1

    def blocks_of(self, window: Window) -> range:
        first = bisect_right(self._nominal_starts, window.start) - 1
        last = bisect_left(self._nominal_starts, window.end) - 1
        return range(first - (window.start < self._start(first)), last + (window.end > self._start(last)))

    def block(self, index: int) -> AudioBlock:
        return memoised(("block", self, index), lambda: self._decode(index), is_audio=True)

    @cached_property
    def _nominal_starts(self) -> list[float]:
        rest = self.recording.duration - FIRST_BLOCK_SECONDS
        count = math.ceil(rest / BLOCK_SECONDS) if rest > FIRST_BLOCK_SECONDS else 0
        return [0.0, *(round(FIRST_BLOCK_SECONDS + rest * index / count, 1) for index in range(count))]

    def _start(self, index: int) -> float:
        if index in (0, len(self)):
            return self.recording.duration if index else 0.0
        return memoised(("start", self, index), lambda: self._pause_after(self._nominal_starts[index]))

    def _pause_after(self, time: float) -> float:
        try:
            audio = read_audio(self.recording, self.track, Window(time, time + PAUSE_SEARCH_SECONDS))
        except LocalEyesError as error:
            if error.code != "damaged_media":
                raise
            return time
        return time + (clearest_pause(separate(audio).values()) if audio.shape[1] >= 2 * FRAME_SAMPLES else 0)

    def _decode(self, index: int) -> AudioBlock:
        window = Window(self._start(index), self._start(index + 1))
        warnings: list[str] = []
        try:
            signals = separate(read_audio(self.recording, self.track, window, warnings.append))
        except LocalEyesError as error:
            if error.code != "damaged_media":
                raise
            return AudioBlock({}, error=error)
        chunks = {channel: list(find_chunks(samples, window.start)) for channel, samples in signals.items()}
        return AudioBlock({channel: found for channel, found in chunks.items() if found}, tuple(warnings))
