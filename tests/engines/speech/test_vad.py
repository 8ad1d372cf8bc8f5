from itertools import pairwise

import numpy as np
import pytest

from local_eyes.engines.speech.model import Word
from local_eyes.engines.speech.vad import find_chunks
from tests.speech.clips import RATE, music, noise, silence, sound


def chunks(*pieces, start=0.0):
    return list(find_chunks(np.concatenate(pieces), start))


@pytest.mark.parametrize("make", [silence, noise, music])
def test_no_chunk_without_a_voice(make):
    assert chunks(make(30)) == []


def test_sound_shorter_than_a_frame_is_no_fault():
    assert chunks(silence(0.01)) == []


def test_long_silences_are_taken_out_and_times_are_kept():
    (chunk,) = chunks(silence(20), sound("austen-2.ogg"), silence(60), sound("austen-5.ogg"), silence(9), start=100)
    voiced = chunk.times[chunk.voiced]
    assert chunk.seconds < 11
    assert (voiced[0], voiced[-1]) == pytest.approx((120.2, 186.1), abs=0.4)


def test_a_faint_microphone_is_heard():
    (chunk,) = chunks(sound("austen-2.ogg") / 300)
    assert chunk.spoken_seconds(0, 3) > 2


def test_long_speech_is_cut_early_in_a_long_pause():
    first = sound("austen-1.ogg")
    found = chunks(first, silence(1.2), *(sound(f"austen-{n}.ogg") for n in (2, 3, 4, 5, 1, 2)))
    assert found[0].end == pytest.approx(len(first) / RATE + 0.6, abs=0.5)


def test_unbroken_speech_is_cut_in_pauses_and_every_frame_is_kept_once():
    pieces = [sound(f"austen-{n}.ogg") for n in (1, 2, 3, 4, 5)] * 4
    found = chunks(*pieces)
    assert len(found) > 4
    assert all(chunk.seconds <= 26 for chunk in found)
    assert all(later.times[0] == pytest.approx(earlier.end) for earlier, later in pairwise(found))
    assert sum(chunk.seconds for chunk in found) == pytest.approx(sum(map(len, pieces)) / RATE, abs=0.04)
    assert not any(chunk.voiced[0] for chunk in found[1:])


def test_a_sentences_first_word_is_not_placed_in_the_end_of_the_one_before():
    first = sound("austen-2.ogg")
    (chunk,) = chunks(first, silence(0.5), sound("austen-5.ogg"))
    gap = len(first) / RATE
    onset = chunk.times[chunk.voiced & (chunk.times > gap + 0.5)][0]
    assert chunk.on_recording_clock(Word(gap - 1, onset + 0.15, " He"), opens_clause=True).start == pytest.approx(onset)
