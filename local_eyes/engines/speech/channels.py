"""Whether stereo is mixed down, or holds one side of a call in each channel."""

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.speech.model import Channel, Samples
from local_eyes.engines.speech.vad import FRAME_SAMPLES, moving_mean

# One channel has a frame to itself when it has this many times the other's power: 12 dB.
DOMINANCE = 16.0
# Channels are distinct when one has this share of the audible frames to itself. Two people who talk at once give
# 0.5 and more; a voice in the middle of wide music gives 0.1.
DISTINCT_SHARE = 0.3
# A frame is audible within 30 dB of the loud ones.
AUDIBLE_SHARE = 1e-3
# Spectra this alike, over this many frames, are one voice that both microphones picked up.
CROSSTALK_SIMILARITY, CROSSTALK_FRAMES = 0.65, 9


def separate(audio: Samples) -> dict[Channel, Samples]:
    """The signals to transcribe, from a row for each channel."""
    if len(audio) == 1 or audio.shape[1] < FRAME_SAMPLES:
        return {"mix": audio[0]}
    frames = audio[:, : audio.shape[1] // FRAME_SAMPLES * FRAME_SAMPLES].reshape(2, -1, FRAME_SAMPLES)
    power = frames.var(axis=2)
    louder, quieter = power.max(axis=0), power.min(axis=0)
    audible = louder >= AUDIBLE_SHARE * np.percentile(louder, 98)
    if np.mean((louder > DOMINANCE * quieter)[audible]) >= DISTINCT_SHARE:
        left, right = (frames * ~_crosstalk(frames, power)[..., None]).reshape(2, -1)
        return {"left": left, "right": right}
    # A cable that is wired the wrong way round inverts a channel, and the plain sum would be silence.
    polarity = -1 if (audio[0] * audio[1]).sum() < 0 else 1
    return {"mix": (audio[0] + polarity * audio[1]) / 2}


def _crosstalk(frames: Samples, power: NDArray[np.float32]) -> NDArray[np.bool_]:
    """For each channel, the frames that hold only a faint copy of the other's."""
    spectra = np.abs(np.fft.rfft(frames))
    spectra /= np.linalg.norm(spectra, axis=2, keepdims=True) + 1e-12
    is_alike = moving_mean((spectra[0] * spectra[1]).sum(axis=1), CROSSTALK_FRAMES) >= CROSSTALK_SIMILARITY
    levels = np.array([moving_mean(channel, CROSSTALK_FRAMES) for channel in power])
    return np.asarray(is_alike & (DOMINANCE / 2 * levels < levels[::-1]))
