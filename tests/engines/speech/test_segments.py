import pytest

from local_eyes.engines.speech.languages import language_code, written_language
from local_eyes.engines.speech.model import Segment, Word
from local_eyes.engines.speech.segments import split_segment, without_duplicates


def said(text, at=0.0):
    """A word every 0.3 s; `_` is 0.3 s of silence."""
    timed = [(at + 0.3 * n, word) for n, word in enumerate(text.split()) if word != "_"]
    return Segment(tuple(Word(start, start + 0.3, f" {word}") for start, word in timed))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("It failed. Why? No idea", ["It failed.", "Why?", "No idea"]),
        ("Ask Dr. Lee about the U.S. build.", ["Ask Dr. Lee about the U.S. build."]),
        ("and then _ _ _ _ it crashed", ["and then", "it crashed"]),
        ("word " * 9 + "first, " + "word " * 14, ["word " * 9 + "first,", "word " * 13 + "word"]),
    ],
)
def test_lines_end_at_sentences_pauses_and_commas(text, lines):
    assert [line.text for line in split_segment(said(text))] == lines


def test_a_duplicate_is_dropped_however_the_other_track_was_cut_into_lines():
    mixed = [said("The build is", 0), said("red again.", 0.9)]
    microphone = [said("the build is red again", 0.1), said("who broke it", 1.5), said("the build is red again", 30)]
    assert list(without_duplicates(microphone, iter(mixed))) == microphone[1:]


@pytest.mark.parametrize("name", ["de", "DE", "de-AT", "de_CH", "ger", "deu", "German"])
def test_languages_have_many_names(name):
    assert language_code(name) == "de"


def test_unknown_languages_and_chinese_scripts():
    assert [language_code(name) for name in (None, "", "und", "klingon")] == [None] * 4
    assert [written_language(name) for name in ("zh-CN", "zh-TW", "zh-Hant")] == ["zh", "zh-Hant", "zh-Hant"]


@pytest.mark.parametrize(
    ("confidences", "is_uncertain"),
    [([0.5], False), ([0.2], True), ([0.95] * 12, False), ([0.9, 1, 0.9, 0.3, 0.9, 0.4, 0.8, 0.6], True)],
)
def test_a_line_is_uncertain_when_a_wrong_word_is_likely(confidences, is_uncertain):
    assert Segment(tuple(Word(0, 1, " word", p) for p in confidences)).is_uncertain == is_uncertain
