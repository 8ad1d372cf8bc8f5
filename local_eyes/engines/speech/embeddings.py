"""Speaker embeddings (d-vectors): short windows of speech become vectors that lie close together for one speaker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.network import Network
from local_eyes.engines.speech.model import Samples
from local_eyes.engines.speech.spectrogram import FRAMES_PER_SECOND, HOP, mel_power
from local_eyes.engines.speech.vad import FRAME_SECONDS, Chunk, runs

# What the network was trained on: 1.6 s of 40 mel bands, at -30 dBFS.
WINDOW_FRAMES, BANDS, POWER = 160, 40, 1e-3
DIMENSIONS = 256
# Another person may speak after a pause of this many of the VAD's frames, so no window spans one.
TURN_PAUSE_FRAMES = 8
MIN_UTTERANCE_SECONDS = 0.25
BATCH = 32

_encoder = Network(Path(__file__).parent / "data" / "speaker_encoder.onnx", many_small=True)


@dataclass(frozen=True)
class Embeddings:
    """Of one channel, in order of time."""

    spans: NDArray[np.float64]  # the start and the end of each window
    vectors: NDArray[np.float16]  # of length 1

    @classmethod
    def join(cls, parts: "Sequence[Embeddings]") -> "Embeddings":
        return cls(np.concatenate([part.spans for part in parts]), np.concatenate([part.vectors for part in parts]))


def embed(chunks: Sequence[Chunk], hop_seconds: float) -> Embeddings:
    windows = [window for chunk in chunks for window in _windows(chunk, hop_seconds)]
    spans, mels = [(start, end) for start, end, _ in windows], [mel for _, _, mel in windows]
    vectors = np.zeros((len(windows), DIMENSIONS), np.float32)
    for first in range(0, len(windows), BATCH):
        (vectors[first : first + BATCH],) = _encoder.run(np.stack(mels[first : first + BATCH], axis=1))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return Embeddings(np.array(spans).reshape(-1, 2), vectors.astype(np.float16))


def _windows(chunk: Chunk, hop_seconds: float) -> Iterator[tuple[float, float, Samples]]:
    """The start, the end and the spectrogram of each. An utterance that is too short for one is repeated."""
    for run in runs(np.flatnonzero(chunk.voiced), TURN_PAUSE_FRAMES):
        if len(run) * FRAME_SECONDS < MIN_UTTERANCE_SECONDS:
            continue
        samples = chunk.frames[run[0] : run[-1] + 1].ravel()
        mel = mel_power(samples, BANDS)
        spare = max(0, mel.shape[1] - WINDOW_FRAMES)
        count = round(spare / FRAMES_PER_SECOND / hop_seconds) + 1
        for first in np.linspace(0, spare, count).astype(int) if count > 1 else [spare // 2]:
            window = mel[:, first : first + WINDOW_FRAMES]
            power = samples[first * HOP : (first + WINDOW_FRAMES) * HOP].var() + 1e-12
            start = float(chunk.times[run[0]]) + first / FRAMES_PER_SECOND
            repeated = window[:, np.arange(WINDOW_FRAMES) % window.shape[1]]
            yield start, start + window.shape[1] / FRAMES_PER_SECOND, repeated.T * np.float32(POWER / power)
