"""Whether two channels are one sound, or a side of a call each."""

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.speech.model import Channel, Samples
from local_eyes.engines.speech.voice import FRAME, moving_mean

# One channel has a frame to itself when it has this many times the other's power: 12 dB.
DOMINANCE = 16.0
# Channels are distinct when one has this share of the audible frames to itself. Two people who talk at once give
# 0.5 and more; a voice in the middle of wide music gives 0.1.
DISTINCT_SHARE = 0.3
# A frame is audible within 30 dB of the loud ones.
AUDIBLE_SHARE = 1e-3
# Spectra this alike, over this many frames, are one voice that both microphones picked up.
CROSSTALK_SIMILARITY, CROSSTALK_FRAMES = 0.65, 9


def separate(sound: Samples) -> dict[Channel, Samples]:
    """The signals to hear, from a row for each channel."""
    if len(sound) == 1 or sound.shape[1] < FRAME:
        return {"mix": sound[0]}
    frames = sound[:, : sound.shape[1] // FRAME * FRAME].reshape(2, -1, FRAME)
    power = frames.var(axis=2)
    louder, quieter = power.max(axis=0), power.min(axis=0)
    audible = louder >= AUDIBLE_SHARE * np.percentile(louder, 98)
    if np.mean((louder > DOMINANCE * quieter)[audible]) >= DISTINCT_SHARE:
        left, right = (frames * ~_crosstalk(frames, power)[..., None]).reshape(2, -1)
        return {"left": left, "right": right}
    # A cable that is wired the wrong way round inverts a channel, and the plain sum would be silence.
    polarity = -1 if (sound[0] * sound[1]).sum() < 0 else 1
    return {"mix": (sound[0] + polarity * sound[1]) / 2}


def _crosstalk(frames: Samples, power: NDArray[np.float32]) -> NDArray[np.bool_]:
    """For each channel, the frames that hold only a faint copy of the other's."""
    spectra = np.abs(np.fft.rfft(frames))
    spectra /= np.linalg.norm(spectra, axis=2, keepdims=True) + 1e-12
    is_alike = moving_mean((spectra[0] * spectra[1]).sum(axis=1), CROSSTALK_FRAMES) >= CROSSTALK_SIMILARITY
    levels = np.array([moving_mean(channel, CROSSTALK_FRAMES) for channel in power])
    return np.asarray(is_alike & (DOMINANCE / 2 * levels < levels[::-1]))
