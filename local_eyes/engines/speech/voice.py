"""Voice detection: a stream of sound becomes passages of speech that begin and end in pauses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.network import Network
from local_eyes.engines.speech.model import RATE, Samples, Word

# The detector judges 32 ms at a time, and also hears the end of the frame before.
FRAME = 512
CONTEXT = 64
FRAME_SECONDS = FRAME / RATE

# Speech is this likely on average over 160 ms. Clicks and single notes are shorter.
SPEECH_LIKELIHOOD = 0.45
SMOOTHING_FRAMES = 5
# A passage reaches this somewhere. Music brushes 0.75 now and then; speech passes 0.9 even under louder noise.
SURE_LIKELIHOOD = 0.85
# A second of sound is kept on each side of speech, because the detector misses soft beginnings and endings.
MARGIN_FRAMES = 31
# 26 s: with the silence that must follow, that fills Whisper's 30 s.
MAX_PASSAGE_FRAMES = 812
# Longer speech is cut every 11 to 17 s. Attention costs the square of the length, and Whisper skips less of these.
CUT_BETWEEN_FRAMES = (344, 531)
# Or sooner, from 4 s on, in a silence of 0.9 s: after one, Whisper often takes another voice for the end.
MIN_TURN_FRAMES, TURN_PAUSE_FRAMES = 125, 29
# A cut needs half a second of quiet around it to be sure of falling between words.
PAUSE_FRAMES = 15
# A word is not interrupted for a third of a second.
WORD_BREAK_FRAMES = 10
# The detector grows deaf to a faint microphone, so sound is raised to this peak, by 40 dB at most.
AUDIBLE_PEAK = 0.25
MAX_GAIN = 100.0

_detector = Network(Path(__file__).parent / "data" / "silero_vad_16k_sequence.onnx", many_small=True)


@dataclass(frozen=True)
class Passage:
    """Frames of sound with the long silences taken out. Its own clock starts at 0 and skips those silences."""

    frames: Samples  # (n, FRAME)
    likelihood: NDArray[np.float32]  # of speech, for each frame
    times: NDArray[np.float64]  # of each frame's start in the recording

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, chosen: slice | NDArray[np.bool_]) -> "Passage":
        return Passage(self.frames[chosen], self.likelihood[chosen], self.times[chosen])

    def __add__(self, later: "Passage") -> "Passage":
        return Passage(
            np.concatenate([self.frames, later.frames]),
            np.concatenate([self.likelihood, later.likelihood]),
            np.concatenate([self.times, later.times]),
        )

    @property
    def samples(self) -> Samples:
        return _audible(self.frames.ravel())

    @property
    def seconds(self) -> float:
        return len(self) * FRAME_SECONDS

    @property
    def end(self) -> float:
        return float(self.times[-1]) + FRAME_SECONDS

    @cached_property
    def voiced(self) -> NDArray[np.bool_]:
        return _moving_mean(self.likelihood, SMOOTHING_FRAMES) >= SPEECH_LIKELIHOOD

    @property
    def has_speech(self) -> bool:
        return bool(_moving_mean(self.likelihood, SMOOTHING_FRAMES).max() >= SURE_LIKELIHOOD)

    def spoken_seconds(self, start: float, end: float) -> float:
        return int(self.voiced[round(start / FRAME_SECONDS) : round(end / FRAME_SECONDS)].sum()) * FRAME_SECONDS

    def split(self, first: int, last: int) -> tuple["Passage", "Passage"]:
        """In two, at the clearest pause between those frames. In unbroken speech, that is the quietest moment."""
        loudness = self.frames.std(axis=1)
        loudness /= loudness.mean() + 1e-9
        busy = _moving_mean(self.likelihood, PAUSE_FRAMES) + _moving_mean(loudness, SMOOTHING_FRAMES)
        cut = first + int(busy[first:last].argmin())
        return self[:cut], self[cut:]

    def between(self, start: float, end: float) -> "Passage":
        """Those times are the recording's."""
        return self[(self.times >= start) & (self.times < end)]

    def halves(self) -> list["Passage"]:
        """Those that hold speech."""
        return [half for half in self.split(len(self) // 4, len(self) * 3 // 4) if half.has_speech]

    def placed(self, word: Word) -> Word:
        """The word on the recording's clock, without the pauses that a recogniser counts into it."""
        first = min(round(word.start / FRAME_SECONDS), len(self) - 1)
        last = max(first, min(round(word.end / FRAME_SECONDS), len(self)) - 1)
        voiced = first + np.flatnonzero(self.voiced[first : last + 1])
        if len(voiced):
            run = max(_runs(voiced, WORD_BREAK_FRAMES), key=len)
            first, last = int(run[0]), int(run[-1])
        return replace(word, start=float(self.times[first]), end=float(self.times[last]) + FRAME_SECONDS)


def find_passages(chunks: Iterable[Samples], start: float = 0.0) -> Iterator[Passage]:
    """Silence, noise and music give none. `start` is the time of the first sample."""
    undecided = MARGIN_FRAMES + SMOOTHING_FRAMES  # speech yet to come may claim these last frames as its margin
    held: Passage | None = None
    for block in _judged(chunks, start):
        held = _near_speech(held + block if held else block, keep_last=undecided)
        while len(held) > MAX_PASSAGE_FRAMES + undecided:
            passage, held = held.split(*_where_to_cut(held))
            if passage.has_speech:
                yield passage
    if held and (held := _near_speech(held, keep_last=0)):
        if len(held) > MAX_PASSAGE_FRAMES:
            yield from held.halves()
        elif held.has_speech:
            yield held


def _where_to_cut(sound: Passage) -> tuple[int, int]:
    is_long_pause = _moving_mean(sound.voiced, TURN_PAUSE_FRAMES) == 0
    frames = MIN_TURN_FRAMES + np.flatnonzero(is_long_pause[MIN_TURN_FRAMES : CUT_BETWEEN_FRAMES[1]])
    if not len(frames):
        return CUT_BETWEEN_FRAMES
    pause = _runs(frames, 1)[0]
    return int(pause[0]), int(pause[-1]) + 1


def _judged(chunks: Iterable[Samples], start: float) -> Iterator[Passage]:
    hidden = cell = np.zeros((1, 1, 128), np.float32)
    left = np.zeros(CONTEXT, np.float32)
    judged = 0
    for chunk in chunks:
        sound = np.concatenate([left, np.nan_to_num(chunk, posinf=0, neginf=0)])
        count = (len(sound) - CONTEXT) // FRAME
        left = sound[count * FRAME :]
        if count:
            windows = np.lib.stride_tricks.sliding_window_view(sound, CONTEXT + FRAME)[::FRAME]
            likelihood, hidden, cell = _detector.run(input=_audible(windows), h=hidden, c=cell)
            yield Passage(windows[:, CONTEXT:], likelihood, start + (judged + np.arange(count)) * FRAME_SECONDS)
            judged += count


def _near_speech(sound: Passage, keep_last: int) -> Passage:
    near = _moving_mean(sound.voiced, 2 * MARGIN_FRAMES + 1) > 0
    near[max(0, len(near) - keep_last) :] = True
    return sound[near]


def _runs(frames: NDArray[np.intp], widest_step: int) -> list[NDArray[np.intp]]:
    return np.split(frames, np.flatnonzero(np.diff(frames) > widest_step) + 1)


def _audible(samples: Samples) -> Samples:
    peak = float(np.abs(samples).max())
    return samples * np.float32(np.clip(AUDIBLE_PEAK / max(peak, 1e-9), 1, MAX_GAIN))


def _moving_mean(values: NDArray[Any], width: int) -> NDArray[np.float64]:
    return np.convolve(np.pad(values, width // 2, mode="edge"), np.full(width, 1 / width), mode="valid")
