import numpy as np
import pytest

from local_eyes.engines.speech.channels import separate
from local_eyes.engines.speech.vad import find_chunks
from tests.speech.clips import RATE, music, sound

VOICE = sound("austen-1.ogg")


@pytest.mark.parametrize("gain", [1, -1, -0.7, 0.5])
def test_one_voice_on_both_channels_is_mixed_without_cancelling(gain):
    signals = separate(np.array([VOICE, gain * VOICE]))
    assert list(signals) == ["mix"]
    assert signals["mix"].std() > 0.7 * VOICE.std()


def test_a_voice_in_the_middle_of_wide_music_is_mixed():
    tune = music(20) / 4
    assert list(separate(np.array([VOICE + tune[: len(VOICE)], VOICE + tune[-len(VOICE) - 900 : -900]]))) == ["mix"]


def test_a_voice_that_leaks_into_the_other_microphone_is_heard_once():
    signals = separate(np.array([VOICE, 0.1 * np.roll(VOICE, RATE // 200)]))
    assert [len(list(find_chunks(signals[side]))) for side in ("left", "right")] == [1, 0]
