"""Mel spectrograms with 100 frames a second."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.speech.model import SAMPLE_RATE, Samples

FRAMES_PER_SECOND = 100
HOP = SAMPLE_RATE // FRAMES_PER_SECOND
FFT_SIZE = 400


def mel_power(samples: Samples, bands: int) -> NDArray[np.float32]:
    """Shape (bands, frames)."""
    padded = np.pad(samples, FFT_SIZE // 2, mode="reflect")
    windows = np.lib.stride_tricks.sliding_window_view(padded, FFT_SIZE)[::HOP]
    power = np.abs(np.fft.rfft(windows * np.hanning(FFT_SIZE + 1)[:-1].astype(np.float32))) ** 2
    # A matrix product would start BLAS threads, which spin on the cores that the model needs next.
    return np.array([(power[:, bins] * weights).sum(axis=1) for bins, weights in _filters(bands)], np.float32)


def log_mel(samples: Samples, bands: int, frames: int) -> NDArray[np.float32]:
    """Whisper's input: shape (bands, frames), with silence after the samples."""
    mel = mel_power(np.pad(samples, (0, FFT_SIZE)), bands)[:, :frames]
    level = np.log10(np.maximum(np.pad(mel, ((0, 0), (0, frames - mel.shape[1]))), 1e-10))
    return np.asarray((np.maximum(level, level.max() - 8) + 4) / 4, np.float32)


@cache
def _filters(bands: int) -> list[tuple[NDArray[np.intp], NDArray[np.float32]]]:
    """Equal-area triangles on Slaney's mel scale, which is linear up to 1 kHz (15 mel) and logarithmic above."""
    mel_per_log = 27 / np.log(6.4)
    mels = np.linspace(0, 15 + mel_per_log * np.log(SAMPLE_RATE / 2 / 1000), bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) / mel_per_log))
    hertz = np.fft.rfftfreq(FFT_SIZE, 1 / SAMPLE_RATE)
    filters = []
    for low, peak, high in zip(edges, edges[1:], edges[2:], strict=False):
        weights = np.interp(hertz, [low, peak, high], [0, 2 / (high - low), 0]).astype(np.float32)
        filters.append((np.flatnonzero(weights), weights[weights > 0]))
    return filters
