"""Real Whisper on real speech."""

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from local_eyes import transcribe_audio
from local_eyes.engines.speech import cache
from local_eyes.engines.speech.whisper.inference import WhisperModel
from local_eyes.engines.speech.whisper.recogniser import WhisperRecogniser
from local_eyes.tools.transcript import soundtrack
from tests.asking import failure
from tests.speech.clips import FOLDER, RATE, ffmpeg, music, noise, save, silence, sound, truth, words
from tests.speech.weights import whisper  # noqa: F401
from tests.surfaces import DEMO

pytestmark = pytest.mark.usefixtures("whisper")

SAID = {row["file"]: words(row["text"]) for row in truth()}
YOUNG_MAN, HIMSELF, FRENCH = "austen-2.ogg", "austen-5.ogg", "french.ogg"


def heard(*results):
    return words(" ".join(line.text for result in results for line in result.segments))


def mistakes(said, *results):
    return Levenshtein.distance(said, heard(*results))


def forbid_recognition(monkeypatch):
    monkeypatch.setattr(WhisperRecogniser, "recognise", lambda *_: pytest.fail("transcribed again"))


def with_tracks(target, *clips, options=()):
    inputs = [word for clip in clips for word in ("-i", clip)]
    ffmpeg(*inputs, *(word for n in range(len(clips)) for word in ("-map", n)), "-c", "copy", *options, target)
    return target


def test_the_demo_in_sentences_and_then_from_memory(monkeypatch):
    result = transcribe_audio(DEMO / "speech.ogg")
    assert (result.language, result.source, result.meta.warnings) == ("en", "asr", [])
    assert [line.start for line in result.segments] == pytest.approx([0.5, 3.6, 7.7, 12.1], abs=0.3)
    assert result.segments[3].text == "Please fix it before the release on Friday."
    forbid_recognition(monkeypatch)
    window = transcribe_audio(DEMO / "speech.ogg", start="0:12", asr_model="whisper-base")
    assert window.segments == result.segments[3:]
    assert transcribe_audio(DEMO / "speech.ogg", end=3.4, format="text").text == f"{result.segments[0].text}\n"


def test_another_language_is_detected_and_not_translated():
    result = transcribe_audio(FOLDER / FRENCH)
    assert result.language == "fr"
    assert {"plusieurs", "mots", "sur"} <= set(heard(result))


def test_a_sentence_in_another_language_is_neither_skipped_nor_translated(tmp_path):
    result = transcribe_audio(save(tmp_path / "both.wav", sound("austen-1.ogg"), sound(FRENCH), sound(HIMSELF)))
    assert result.language == "en"
    assert [line.language for line in result.segments if "plusieurs" in line.text] == ["fr"]


def test_a_given_language_is_not_detected(monkeypatch):
    monkeypatch.delattr(WhisperModel, "detect_languages")
    assert mistakes(SAID[HIMSELF], transcribe_audio(FOLDER / HIMSELF, language="en-GB")) <= 1
    assert "such as en" in failure("bad_argument", transcribe_audio, FOLDER / HIMSELF, language="elvish").message


@pytest.mark.parametrize("make", [silence, noise, music])
def test_no_words_without_speech(make, tmp_path):
    result = transcribe_audio(save(tmp_path / "sound.wav", make(30)))
    assert (result.segments, result.language) == ([], None)
    assert result.meta.warnings == ["There is no speech between 0 s and 30 s, only silence, noise or music."]


def test_speech_between_music_and_silence_has_its_own_times(tmp_path):
    result = transcribe_audio(save(tmp_path / "show.wav", music(20), sound(YOUNG_MAN), silence(40), sound(HIMSELF)))
    assert mistakes(SAID[YOUNG_MAN] + SAID[HIMSELF], result) <= 2
    times = [time for line in result.segments for time in (line.start, line.end)]
    assert times == pytest.approx([20.2, 22.8, 63.2, 66.0], abs=0.5)


def test_no_word_is_lost_or_doubled_where_chunks_join(tmp_path):
    names = [f"austen-{n}.ogg" for n in (1, 2, 3, 4, 5, 3, 1, 5, 2)]
    result = transcribe_audio(save(tmp_path / "long.wav", *map(sound, names)))
    said = [word for name in names for word in SAID[name]]
    assert mistakes(said, result) <= 0.07 * len(said)
    for landmark in ("john", "them", "young", "unless", "married", "even", "himself"):
        assert heard(result).count(landmark) == said.count(landmark)


def test_chunks_that_are_decoded_together_keep_their_order_times_and_languages(tmp_path):
    names = [YOUNG_MAN, HIMSELF, "austen-1.ogg", FRENCH, "austen-3.ogg", "austen-4.ogg", "austen-1.ogg", "austen-3.ogg"]
    pieces = [piece for name in names for piece in (sound(name), silence(2))]
    result = transcribe_audio(save(tmp_path / "turns.wav", *pieces))
    start = 0
    for name in names:
        end = start + len(sound(name)) / RATE + 2
        lines = [line for line in result.segments if start <= (line.start + line.end) / 2 < end]
        assert {line.language for line in lines} == {"fr" if name == FRENCH else None}
        assert Levenshtein.normalized_distance(SAID[name], words(" ".join(line.text for line in lines))) < 0.4
        start = end


def test_a_sentence_said_three_times_is_written_three_times(tmp_path):
    assert heard(transcribe_audio(save(tmp_path / "again.wav", *[sound(HIMSELF)] * 3))).count("himself") == 3


def test_windows_that_meet_inside_a_word_share_it_out(monkeypatch):
    clip = FOLDER / "austen-1.ogg"
    later, earlier = transcribe_audio(clip, start=3.1), transcribe_audio(clip, end=3.1)
    forbid_recognition(monkeypatch)
    assert heard(earlier, later) == heard(transcribe_audio(clip))
    assert heard(earlier, later).count("consider") == 1


def test_windows_get_the_same_words_and_speakers_whatever_was_asked_before(tmp_path, monkeypatch):
    monkeypatch.setattr(soundtrack, "FIRST_BLOCK_SECONDS", 2.0)
    monkeypatch.setattr(soundtrack, "PAUSE_SEARCH_SECONDS", 3.0)
    path = tmp_path / "talk.mp3"
    ffmpeg("-i", save(tmp_path / "talk.wav", sound(YOUNG_MAN), sound(DEMO / "speech.ogg")[: 7 * RATE]), path)
    fresh = transcribe_audio(path, start=3.2, end=6.2)
    assert [(line.speaker, line.text) for line in fresh.segments] == [(2, "The registration form is broken again.")]
    cache.clear()
    whole = transcribe_audio(path)
    assert whole.meta.warnings == []
    assert [line.speaker for line in whole.segments] == [1, 2, 2]
    assert whole.segments[1:2] == fresh.segments
    assert transcribe_audio(path, format="vtt").text.count("<v Speaker 2>") == 2
    assert transcribe_audio(path, format="text").text.startswith("Speaker 1: ")
    assert {line.speaker for line in transcribe_audio(path, speakers=1).segments} == {1}


def stereo(folder, left, right):
    size = max(len(left), len(right))
    sides = [save(folder / f"{n}.wav", np.pad(side, (0, size - len(side)))) for n, side in enumerate((left, right))]
    ffmpeg("-i", sides[0], "-i", sides[1], "-filter_complex", "amerge", folder / "stereo.flac")
    return folder / "stereo.flac"


def test_two_sides_of_a_call_that_talk_at_once_are_both_heard(tmp_path):
    result = transcribe_audio(stereo(tmp_path, sound(YOUNG_MAN), np.concatenate([silence(0.5), sound(HIMSELF)])))
    assert [line.speaker for line in result.segments] == [1, 2]
    assert mistakes(SAID[YOUNG_MAN] + SAID[HIMSELF], result) <= 2


def test_a_track_that_cannot_be_decoded_is_left_out_with_a_warning(tmp_path):
    path = with_tracks(tmp_path / "phone.mov", *[save(tmp_path / "one.wav", sound(HIMSELF))] * 2)
    path.write_bytes(path.read_bytes().replace(b"sowt", b"apac", 1))
    result = transcribe_audio(path)
    assert mistakes(SAID[HIMSELF], result) <= 1
    assert "track 1" in result.meta.warnings[0]


def test_vocabulary_spells_what_was_said_and_adds_nothing():
    result = transcribe_audio(FOLDER / "austen-1.ogg", vocabulary="Jon Dashwould, Kubernetes, Elinor")
    assert "Jon Dashwould had" in result.segments[0].text
    assert mistakes(SAID["austen-1.ogg"], result) <= 3


def test_the_microphone_on_a_second_track_is_heard_and_a_copy_is_not_doubled(tmp_path):
    desktop = save(tmp_path / "desktop.wav", music(4), sound(HIMSELF))
    result = transcribe_audio(with_tracks(tmp_path / "screen.mkv", desktop, FOLDER / YOUNG_MAN, FOLDER / YOUNG_MAN))
    assert mistakes(SAID[YOUNG_MAN] + SAID[HIMSELF], result) <= 2
    assert [line.track for line in result.segments] == [2, 1]


def test_a_dub_is_left_out_until_its_language_is_asked_for(tmp_path):
    tags = ["-metadata:s:0", "language=eng", "-metadata:s:1", "language=fre"]
    film = with_tracks(tmp_path / "film.mkv", FOLDER / HIMSELF, FOLDER / FRENCH, options=tags)
    result = transcribe_audio(film)
    assert mistakes(SAID[HIMSELF], result) <= 1
    assert "(fr)" in result.meta.warnings[0]
    assert {line.track for line in transcribe_audio(film, language="fr").segments} == {2}


def test_a_truncated_file_gives_what_is_there_and_says_where_it_ends(tmp_path):
    cut = tmp_path / "cut.flac"
    ffmpeg("-i", save(tmp_path / "whole.wav", sound(HIMSELF), noise(20)), cut)
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 4])
    result = transcribe_audio(cut)
    assert mistakes(SAID[HIMSELF], result) <= 1
    assert "truncated" in result.meta.warnings[0]
    assert "ends at 6." in result.meta.warnings[0]


def test_a_video_without_sound_says_so():
    result = transcribe_audio(DEMO / "recording.mp4")
    assert result.segments == []
    assert "no audio track" in result.meta.warnings[0]


def test_a_file_that_is_not_media_is_refused():
    failure("unsupported_media", transcribe_audio, FOLDER / "truth.jsonl")
