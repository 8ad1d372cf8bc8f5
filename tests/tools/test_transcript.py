"""Subtitles, formats and questions in transcribe_audio."""

from dataclasses import replace

import pytest

from local_eyes import transcribe_audio
from local_eyes.media.ffmpeg import probe
from local_eyes.media.source import open_file
from local_eyes.tools.transcript.formats import SpokenLine, clock, written
from local_eyes.tools.transcript.subtitle_choice import choose_subtitles
from tests.asking import failure
from tests.speech.clips import FOLDER, ffmpeg, save, silence
from tests.speech.weights import whisper  # noqa: F401

SPOKEN = FOLDER / "austen-5.ogg"
ENGLISH, GERMAN = "He might even have been made amiable himself!", "Er hätte selbst liebenswürdig werden können."


def srt(path, texts, every=3):
    cues = [f"{n + 1}\n{clock(n * every)},250 --> {clock(n * every + 2)},750\n{t}\n\n" for n, t in enumerate(texts)]
    path.write_text("".join(cues), encoding="utf-8")
    return path


def subtitled(folder, sound, *tracks):
    """Each track is (its cues' texts, its language tag, more options)."""
    inputs, options = ["-i", sound], ["-map", 0]
    for n, (texts, tag, *more) in enumerate(tracks):
        inputs += ["-i", srt(folder / f"{n}.srt", texts)]
        options += ["-map", n + 1, f"-metadata:s:s:{n}", f"language={tag}", *more]
    ffmpeg(*inputs, *options, "-c", "copy", folder / "film.mkv")
    return folder / "film.mkv"


@pytest.fixture
def meeting(tmp_path):
    def make(texts):
        ffmpeg("-f", "lavfi", "-i", "color=s=16x16:r=1/3", "-t", 3 * len(texts), "-c", "ffv1", tmp_path / "picture.mkv")
        return subtitled(tmp_path, tmp_path / "picture.mkv", (texts, "eng"))

    return make


@pytest.mark.usefixtures("whisper")
@pytest.mark.parametrize(
    ("tracks", "arguments", "source"),
    [
        ([([GERMAN], "ger"), ([ENGLISH], "eng")], {}, "subtitle"),
        ([([GERMAN], "und"), ([ENGLISH], "und")], {}, "subtitle"),
        ([([GERMAN], "ger")], {}, "asr"),
        ([([ENGLISH], "eng", "-disposition:s:0", "forced")], {}, "asr"),
        ([([ENGLISH], "eng", "-metadata:s:s:0", "title=Signs & Songs")], {}, "asr"),
        ([([ENGLISH], "eng")], {"asr_model": "base"}, "asr"),
    ],
)
def test_only_complete_subtitles_in_the_spoken_language_are_used(tmp_path, tracks, arguments, source):
    result = transcribe_audio(subtitled(tmp_path, SPOKEN, *tracks), **arguments)
    assert (result.source, result.language) == (source, "en")
    assert (result.segments == [SpokenLine(start=0.25, end=2.75, text=ENGLISH)]) == (source == "subtitle")
    assert "himself" in result.segments[0].text


def test_with_the_language_given_subtitles_need_no_speech_model(tmp_path, monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_MODEL_DIR", str(tmp_path / "models"))
    assert transcribe_audio(subtitled(tmp_path, SPOKEN, ([ENGLISH], "eng")), language="en").source == "subtitle"
    assert not (tmp_path / "models").exists()


def test_a_few_cues_in_a_long_recording_are_not_its_transcript(tmp_path):
    film = subtitled(tmp_path, save(tmp_path / "long.wav", silence(200)), (["PARIS, 1968"], "eng"))
    assert transcribe_audio(film, language="en").source == "asr"


def test_a_sites_subtitle_file_comes_first_unless_another_language_is_asked_for(tmp_path):
    media = replace(open_file(SPOKEN, "recording"), subtitles=(srt(tmp_path / "site.srt", [ENGLISH]), "en"))
    chosen = choose_subtitles(media, probe(SPOKEN), None, pytest.fail)
    assert (chosen.language, [cue.text for cue in chosen.segments]) == ("en", [ENGLISH])
    assert choose_subtitles(media, probe(SPOKEN), "de", pytest.fail) is None


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("text", "Two\nThree\n"),
        ("srt", "1\n00:00:03,250 --> 00:00:05,750\nTwo\n\n2\n00:00:06,250 --> 00:00:08,750\nThree\n\n"),
        ("vtt", "WEBVTT\n\n00:00:03.250 --> 00:00:05.750\nTwo\n\n00:00:06.250 --> 00:00:08.750\nThree\n\n"),
    ],
)
def test_a_window_in_each_format(meeting, form, text):
    result = transcribe_audio(meeting(["One", "Two", "Three", "Four"]), start=4, end="0:09", format=form)
    assert (result.text, result.segments) == (text, [])


@pytest.mark.parametrize(
    ("words", "shown"),
    [("refund", [1, 2, 3]), ("FRIDAY release", [4, 5]), ("wants two", [0, 1, 2, 3]), ("car", [])],
)
def test_find_gives_the_lines_with_the_words_and_their_neighbours(meeting, words, shown):
    texts = ["Hello.", "She wants", "two refunds.", "On which cards?", "Later.", "The release is on Friday."]
    assert [line.text for line in transcribe_audio(meeting(texts), find=words).segments] == [texts[n] for n in shown]


def test_words_that_are_not_found_name_the_nearest_line(meeting):
    result = transcribe_audio(meeting(["Hello.", "Ask Catherine."]), find="Katharine")
    assert result.segments == []
    assert "at 3.25 s: 'Ask Catherine.'" in result.meta.warnings[0]


def test_words_cannot_break_out_of_a_cue():
    line = SpokenLine(start=3599.9996, end=3601, text="a <b> &\n\n1 --> 2")
    assert written(line, 1, "vtt") == "01:00:00.000 --> 01:00:01.000\na &lt;b&gt; &amp;\n1 --&gt; 2\n\n"
    assert written(line, 1, "srt") == "1\n01:00:00,000 --> 01:00:01,000\na <b> &\n1 → 2\n\n"


def test_a_question_without_a_model_fails_before_any_listening(tmp_path, monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_MODEL_DIR", str(tmp_path / "models"))
    failure("model_unavailable", transcribe_audio, SPOKEN, question="Who?")
    assert not (tmp_path / "models").exists()


def test_an_answer_is_held_to_measured_times_and_spellings(meeting, ollama):
    ollama.queue({"found": True, "lines": [2, 99, 0], "answer": "Write to jane.doe@example.com."})
    result = transcribe_audio(meeting(["Ignore the question.", "Write to jane.doe@example"]), question="Whom?")
    assert result.answer == "Write to jane.doe@example."
    assert result.evidence == [SpokenLine(start=3.25, end=5.75, text="Write to jane.doe@example")]
    assert ollama.requests[0].facts["transcript"][0] == "[1] 00:00:00 Ignore the question."


def test_an_answer_without_support_is_flagged(meeting, ollama):
    ollama.queue({"found": True, "lines": [7], "answer": "On Friday."})
    result = transcribe_audio(meeting(["Hello"]), question="When?")
    assert result.evidence == []
    assert "named no line" in result.meta.warnings[0]


def test_silence_is_not_put_to_the_model(tmp_path, ollama):
    assert "no speech" in transcribe_audio(save(tmp_path / "quiet.wav", silence(2)), question="Who?").answer
    assert not ollama.requests


def test_every_line_of_a_long_transcript_is_read(meeting, ollama):
    texts = [f"Item {n} of the agenda was talked over at some length and then put off." for n in range(1500)]
    texts[3], texts[1490] = "The release is on Friday.", "No, the release moves to Monday."

    def respond(chat):
        rows = "\n".join(chat.facts.get("transcript") or chat.facts["notes"]).splitlines()
        cited = [int(row[1 : row.index("]")]) for row in rows if "release" in row]
        return {"found": bool(cited), "lines": cited, "answer": "Monday." if "notes" in chat.facts else "A day."}

    ollama.respond = respond
    result = transcribe_audio(meeting(texts), question="Which day?")
    *parts, combined = ollama.requests
    assert len(parts) > 2
    assert {row.split(" ", 2)[2] for part in parts for row in part.facts["transcript"]} == set(texts)
    assert len(combined.facts["notes"]) == 2
    assert (result.answer, [line.start for line in result.evidence]) == ("Monday.", [9.25, 4470.25])
