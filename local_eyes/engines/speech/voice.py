"""Voice detection: sound becomes passages of speech that begin and end in pauses."""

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
# The gain is set anew for this many frames: 10 s.
GAIN_FRAMES = 312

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
        return moving_mean(self.likelihood, SMOOTHING_FRAMES) >= SPEECH_LIKELIHOOD

    @property
    def has_speech(self) -> bool:
        return bool(moving_mean(self.likelihood, SMOOTHING_FRAMES).max() >= SURE_LIKELIHOOD)

    @property
    def activity(self) -> NDArray[np.float64]:
        """For each frame. It is lowest in the clearest pause, or in unbroken speech at the quietest moment."""
        loudness = self.frames.std(axis=1)
        loudness /= loudness.mean() + 1e-9
        return moving_mean(self.likelihood, PAUSE_FRAMES) + moving_mean(loudness, SMOOTHING_FRAMES)

    def spoken_seconds(self, start: float, end: float) -> float:
        return int(self.voiced[round(start / FRAME_SECONDS) : round(end / FRAME_SECONDS)].sum()) * FRAME_SECONDS

    def split(self, first: int, last: int) -> tuple["Passage", "Passage"]:
        """In two, at the clearest pause between those frames."""
        cut = first + int(self.activity[first:last].argmin())
        return self[:cut], self[cut:]

    def between(self, start: float, end: float) -> "Passage":
        """Those times are the recording's."""
        return self[(self.times >= start) & (self.times < end)]

    def halves(self) -> list["Passage"]:
        """Those that hold speech."""
        return [half for half in self.split(len(self) // 4, len(self) * 3 // 4) if half.has_speech]

    def placed(self, word: Word, *, opens_clause: bool = False) -> Word:
        """The word on the recording's clock, without the pauses that a recogniser counts into it.

        Voice before a pause within a word that `opens_clause` is the end of the clause before.
        """
        first = min(round(word.start / FRAME_SECONDS), len(self) - 1)
        last = max(first, min(round(word.end / FRAME_SECONDS), len(self)) - 1)
        voiced = first + np.flatnonzero(self.voiced[first : last + 1])
        if len(voiced):
            parts = runs(voiced, WORD_BREAK_FRAMES)
            run = parts[-1] if opens_clause else max(parts, key=len)
            first, last = int(run[0]), int(run[-1])
        return replace(word, start=float(self.times[first]), end=float(self.times[last]) + FRAME_SECONDS)


def find_passages(samples: Samples, start: float = 0.0) -> Iterator[Passage]:
    """Silence, noise and music give none. `start` is the time of the first sample."""
    if len(samples) < FRAME:
        return
    rest = _detect_voice(samples, start)
    rest = rest[moving_mean(rest.voiced, 2 * MARGIN_FRAMES + 1) > 0]
    # A batch is as slow as its longest passage, so once there are several, the last is no longer than the others.
    longest = MAX_PASSAGE_FRAMES if len(rest) <= MAX_PASSAGE_FRAMES else CUT_BETWEEN_FRAMES[1] + 2 * MARGIN_FRAMES
    while len(rest) > longest:
        passage, rest = rest.split(*_where_to_cut(rest))
        if passage.has_speech:
            yield passage
    if rest and rest.has_speech:
        yield rest


def clearest_pause(signals: Iterable[Samples]) -> float:
    """In all the signals at once, as seconds from their start."""
    activity = np.sum([_detect_voice(samples, 0).activity for samples in signals], axis=0)
    # The detector needs a moment to notice speech that is already going on.
    skipped = min(PAUSE_FRAMES, len(activity) - 1)
    return (skipped + int(activity[skipped:].argmin())) * FRAME_SECONDS


def _where_to_cut(sound: Passage) -> tuple[int, int]:
    is_long_pause = moving_mean(sound.voiced, TURN_PAUSE_FRAMES) == 0
    frames = MIN_TURN_FRAMES + np.flatnonzero(is_long_pause[MIN_TURN_FRAMES : CUT_BETWEEN_FRAMES[1]])
    if not len(frames):
        return CUT_BETWEEN_FRAMES
    pause = runs(frames, 1)[0]
    return int(pause[0]), int(pause[-1]) + 1


def _detect_voice(samples: Samples, start: float) -> Passage:
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(samples, (CONTEXT, 0)), CONTEXT + FRAME)[::FRAME]
    hidden = cell = np.zeros((1, 1, 128), np.float32)
    likelihoods = []
    for first in range(0, len(windows), GAIN_FRAMES):
        sound = _audible(windows[first : first + GAIN_FRAMES])
        likelihood, hidden, cell = _detector.run(input=sound, h=hidden, c=cell)
        likelihoods.append(likelihood)
    return Passage(windows[:, CONTEXT:], np.concatenate(likelihoods), start + np.arange(len(windows)) * FRAME_SECONDS)


def runs(frames: NDArray[np.intp], widest_step: int) -> list[NDArray[np.intp]]:
    return np.split(frames, np.flatnonzero(np.diff(frames) > widest_step) + 1)


def _audible(samples: Samples) -> Samples:
    peak = float(np.abs(samples).max())
    return samples * np.float32(np.clip(AUDIBLE_PEAK / max(peak, 1e-9), 1, MAX_GAIN))


def moving_mean(values: NDArray[Any], width: int) -> NDArray[np.float64]:
    return np.convolve(np.pad(values, width // 2, mode="edge"), np.full(width, 1 / width), mode="valid")
