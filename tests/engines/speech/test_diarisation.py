import numpy as np
import pytest

from local_eyes.engines.speech.diarisation import Diarisation
from local_eyes.engines.speech.embeddings import embed
from local_eyes.engines.speech.model import Segment, Word
from local_eyes.engines.speech.vad import find_chunks
from tests.speech.clips import RATE, sound
from tests.surfaces import DEMO

READER = [sound(f"austen-{n}.ogg") for n in (1, 2, 3, 4, 5)]
FRENCH, SYNTHETIC = sound("french.ogg"), sound(DEMO / "speech.ogg")


def turns(pieces, count=None):
    """The speaker and the start of each part of one unbroken line that runs through all the pieces."""
    samples = np.concatenate(pieces)
    speakers = Diarisation.find({(1, "mix"): embed(list(find_chunks(samples)), 0.4)}, count)
    line = Segment(tuple(Word(time, time + 0.3, " word") for time in np.arange(0, len(samples) / RATE, 0.3)), track=1)
    return [(part.speaker, part.start) for part in speakers.assign([line])]


def test_one_reader_is_one_speaker():
    assert turns(READER) == [(1, 0)]


@pytest.mark.parametrize("count", [None, 3])
def test_a_line_is_cut_where_the_voice_changes_and_a_voice_keeps_its_number(count):
    pieces = [FRENCH, READER[0], SYNTHETIC[: 7 * RATE], READER[2]]
    speakers, starts = zip(*turns(pieces, count), strict=True)
    assert speakers == (1, 2, 3, 2)
    assert starts == pytest.approx(np.cumsum([0, *map(len, pieces[:-1])]) / RATE, abs=0.8)
