"""Voice activity detection with Silero VAD: audio becomes chunks of speech that begin and end in pauses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from local_eyes.engines.imaging.network import Network
from local_eyes.engines.speech.model import SAMPLE_RATE, Samples, Word

# The network classifies 32 ms at a time, and also gets the end of the frame before.
FRAME_SAMPLES = 512
CONTEXT_SAMPLES = 64
FRAME_SECONDS = FRAME_SAMPLES / SAMPLE_RATE

# A frame is speech at this probability, averaged over 160 ms. Clicks and single notes are shorter.
SPEECH_PROBABILITY = 0.45
SMOOTHING_FRAMES = 5
# A chunk must reach this somewhere. Music touches 0.75 now and then; speech passes 0.9 even under louder noise.
MIN_PEAK_PROBABILITY = 0.85
# A second of sound is kept on each side of speech, because the network misses soft beginnings and endings.
MARGIN_FRAMES = 31
# 26 s: with the silence that must follow, that fills Whisper's 30 s.
MAX_CHUNK_FRAMES = 812
# Longer speech is cut every 11 to 17 s. Attention costs the square of the length, and Whisper skips less of these.
CUT_BETWEEN_FRAMES = (344, 531)
# Or sooner, from 4 s on, in a silence of 0.9 s: after one, Whisper often takes another voice for the end.
MIN_TURN_FRAMES, TURN_PAUSE_FRAMES = 125, 29
# A cut needs half a second of quiet around it to be sure of falling between words.
PAUSE_FRAMES = 15
# A word is not interrupted for a third of a second.
WORD_BREAK_FRAMES = 10
# The network misses faint speech, so audio is amplified to this peak, by 40 dB at most.
TARGET_PEAK = 0.25
MAX_GAIN = 100.0
# The gain is set anew for this many frames: 10 s.
GAIN_FRAMES = 312

_silero = Network(Path(__file__).parent / "data" / "silero_vad_16k_sequence.onnx", many_small=True)


@dataclass(frozen=True)
class Chunk:
    """Frames of audio with the long silences taken out. Its own clock starts at 0 and skips those silences."""

    frames: Samples  # (n, FRAME_SAMPLES)
    probability: NDArray[np.float32]  # of speech, for each frame
    times: NDArray[np.float64]  # of each frame's start in the recording

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, chosen: slice | NDArray[np.bool_]) -> "Chunk":
        return Chunk(self.frames[chosen], self.probability[chosen], self.times[chosen])

    @property
    def samples(self) -> Samples:
        return _with_gain(self.frames.ravel())

    @property
    def seconds(self) -> float:
        return len(self) * FRAME_SECONDS

    @property
    def end(self) -> float:
        return float(self.times[-1]) + FRAME_SECONDS

    @cached_property
    def voiced(self) -> NDArray[np.bool_]:
        return moving_mean(self.probability, SMOOTHING_FRAMES) >= SPEECH_PROBABILITY

    @property
    def has_speech(self) -> bool:
        return bool(moving_mean(self.probability, SMOOTHING_FRAMES).max() >= MIN_PEAK_PROBABILITY)

    @property
    def cut_cost(self) -> NDArray[np.float64]:
        """A cost for cutting at each frame: lowest in the clearest pause, or else at the quietest moment."""
        loudness = self.frames.std(axis=1)
        loudness /= loudness.mean() + 1e-9
        return moving_mean(self.probability, PAUSE_FRAMES) + moving_mean(loudness, SMOOTHING_FRAMES)

    def spoken_seconds(self, start: float, end: float) -> float:
        return int(self.voiced[round(start / FRAME_SECONDS) : round(end / FRAME_SECONDS)].sum()) * FRAME_SECONDS

    def split(self, first: int, last: int) -> tuple["Chunk", "Chunk"]:
        """In two, at the clearest pause between those frames."""
        cut = first + int(self.cut_cost[first:last].argmin())
        return self[:cut], self[cut:]

    def between(self, start: float, end: float) -> "Chunk":
        """Those times are the recording's."""
        return self[(self.times >= start) & (self.times < end)]

    def halves(self) -> list["Chunk"]:
        """Those that hold speech."""
        return [half for half in self.split(len(self) // 4, len(self) * 3 // 4) if half.has_speech]

    def on_recording_clock(self, word: Word, *, opens_clause: bool = False) -> Word:
        """The word on the recording's clock, without the pauses that a recogniser counts into it.

        Speech before a pause within a word that `opens_clause` is the end of the clause before.
        """
        first = min(round(word.start / FRAME_SECONDS), len(self) - 1)
        last = max(first, min(round(word.end / FRAME_SECONDS), len(self)) - 1)
        voiced = first + np.flatnonzero(self.voiced[first : last + 1])
        if len(voiced):
            parts = runs(voiced, WORD_BREAK_FRAMES)
            run = parts[-1] if opens_clause else max(parts, key=len)
            first, last = int(run[0]), int(run[-1])
        return replace(word, start=float(self.times[first]), end=float(self.times[last]) + FRAME_SECONDS)


def find_chunks(samples: Samples, start: float = 0.0) -> Iterator[Chunk]:
    """Silence, noise and music give none. `start` is the time of the first sample."""
    if len(samples) < FRAME_SAMPLES:
        return
    rest = _run_vad(samples, start)
    rest = rest[moving_mean(rest.voiced, 2 * MARGIN_FRAMES + 1) > 0]
    # A batch is as slow as its longest chunk, so once there are several, the last is no longer than the others.
    longest = MAX_CHUNK_FRAMES if len(rest) <= MAX_CHUNK_FRAMES else CUT_BETWEEN_FRAMES[1] + 2 * MARGIN_FRAMES
    while len(rest) > longest:
        chunk, rest = rest.split(*_cut_range(rest))
        if chunk.has_speech:
            yield chunk
    if rest and rest.has_speech:
        yield rest


def clearest_pause(signals: Iterable[Samples]) -> float:
    """In all the signals at once, as seconds from their start."""
    cut_cost = np.sum([_run_vad(samples, 0).cut_cost for samples in signals], axis=0)
    # The network needs a moment to notice speech that is already going on.
    skipped = min(PAUSE_FRAMES, len(cut_cost) - 1)
    return (skipped + int(cut_cost[skipped:].argmin())) * FRAME_SECONDS


def _cut_range(audio: Chunk) -> tuple[int, int]:
    is_long_pause = moving_mean(audio.voiced, TURN_PAUSE_FRAMES) == 0
    frames = MIN_TURN_FRAMES + np.flatnonzero(is_long_pause[MIN_TURN_FRAMES : CUT_BETWEEN_FRAMES[1]])
    if not len(frames):
        return CUT_BETWEEN_FRAMES
    pause = runs(frames, 1)[0]
    return int(pause[0]), int(pause[-1]) + 1


def _run_vad(samples: Samples, start: float) -> Chunk:
    windows = sliding_window_view(np.pad(samples, (CONTEXT_SAMPLES, 0)), CONTEXT_SAMPLES + FRAME_SAMPLES)
    windows = windows[::FRAME_SAMPLES]
    hidden = cell = np.zeros((1, 1, 128), np.float32)
    probabilities = []
    for first in range(0, len(windows), GAIN_FRAMES):
        audio = _with_gain(windows[first : first + GAIN_FRAMES])
        probability, hidden, cell = _silero.run(input=audio, h=hidden, c=cell)
        probabilities.append(probability)
    times = start + np.arange(len(windows)) * FRAME_SECONDS
    return Chunk(windows[:, CONTEXT_SAMPLES:], np.concatenate(probabilities), times)


def runs(frames: NDArray[np.intp], widest_step: int) -> list[NDArray[np.intp]]:
    """Ascending frame numbers, split wherever they jump by more than `widest_step`."""
    return np.split(frames, np.flatnonzero(np.diff(frames) > widest_step) + 1)


def _with_gain(samples: Samples) -> Samples:
    peak = float(np.abs(samples).max())
    return samples * np.float32(np.clip(TARGET_PEAK / max(peak, 1e-9), 1, MAX_GAIN))


def moving_mean(values: NDArray[Any], width: int) -> NDArray[np.float64]:
    return np.convolve(np.pad(values, width // 2, mode="edge"), np.full(width, 1 / width), mode="valid")
