import pytest
from PIL import Image

from local_eyes import analyze_video
from local_eyes.errors import LocalEyesError
from local_eyes.tools.video import keyframes
from local_eyes.tools.video.parts import Scene
from tests.surfaces import DEMO
from tests.videos import ffmpeg, film, page, toast

TOAST = "jane.doe@example"


def session(time):
    image = page("settings" if time < 2 else "billing")
    return toast(image, TOAST) if 2.6 <= time < 3.1 else image


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return film(tmp_path_factory.mktemp("video") / "session.mp4", session, 4, "-movflags", "faststart", "-g", "5")


def spans(result):
    return [(scene.start, scene.end) for scene in result.scenes]


def toasts(result):
    return [(event.start, event.end) for event in result.text_events if event.text == TOAST]


def with_subtitles(video, folder, cues):
    srt = folder / "said.srt"
    srt.write_text(
        "".join(f"{n}\n00:00:{a:06.3f} --> 00:00:{b:06.3f}\n{text}\n\n" for n, (a, b, text) in enumerate(cues))
    )
    return ffmpeg("-i", video, "-i", srt, "-c", "copy", folder / "subtitled.mkv")


def test_the_demo_recording():
    result = analyze_video(DEMO / "recording.mp4")
    assert spans(result) == [(0, 3), (3, 9), (9, 12)]
    (failure,) = [event for event in result.text_events if "failed" in event.text]
    assert (failure.text, failure.start, failure.end) == ("Payment failed: card declined (402)", 7.2, 7.8)
    assert len(result.text_events) <= 8
    assert (result.coverage.frames_examined, result.coverage.speech) == (360, "no audio track")
    assert result.summary is result.scenes[0].description is None


def test_a_window_keeps_the_recording_s_clock(video):
    result = analyze_video(video, start="0:01", end=3.5)
    assert (result.duration, result.coverage.start, result.coverage.end) == (4, 1, 3.5)
    assert (spans(result), toasts(result)) == ([(1, 2), (2, 3.5)], [(2.6, 3.1)])


def test_an_animation_reads_like_a_video(tmp_path):
    frames = [session(time) for time in (0, 2, 2.6, 3.1)]
    frames[0].save(path := tmp_path / "a.gif", save_all=True, append_images=frames[1:], duration=[2000, 600, 500, 900])
    result = analyze_video(path)
    assert (spans(result), toasts(result)) == ([(0, 2), (2, 4)], [(2.6, 3.1)])


def test_uniform_mode_says_what_it_may_have_missed(video):
    result = analyze_video(video, mode="uniform", fps=0.5)
    assert not toasts(result)
    assert (result.coverage.text_frames, result.coverage.shortest_text) == (2, 2)
    assert [event.start for event in result.text_events] == [0, 2]


def test_a_truncated_file_gives_what_there_is_and_says_where_it_ends(video, tmp_path):
    (cut := tmp_path / "cut.mp4").write_bytes(video.read_bytes()[: video.stat().st_size // 3])
    result = analyze_video(cut)
    assert 0.5 < result.coverage.end == result.scenes[-1].end < 2.5
    assert f"ends at {result.coverage.end:.1f} s" in result.meta.warnings[0]
    assert "Settings" in result.text_events[0].text


def test_each_scene_carries_its_own_speech(video, tmp_path):
    subtitled = with_subtitles(video, tmp_path, [(0.2, 1.8, "Open the settings"), (2.2, 3.8, "Now the bill")])
    assert [scene.speech for scene in analyze_video(subtitled).scenes] == ["Open the settings", "Now the bill"]
    assert [scene.speech for scene in analyze_video(subtitled, mode="text").scenes] == [None, None]


def test_a_failure_to_hear_leaves_the_picture_and_is_not_remembered(video, tmp_path, monkeypatch):
    def offline(*_):
        raise LocalEyesError("download_failed", "The model cannot be fetched.", "Go online.")

    monkeypatch.setattr("local_eyes.tools.transcript.source.open_speech", offline)
    sounding = ffmpeg("-i", video, "-f", "lavfi", "-i", "sine=d=4", "-c:v", "copy", tmp_path / "sounding.mkv")
    result = analyze_video(sounding)
    assert (len(toasts(result)), result.coverage.speech, result.scenes[0].speech) == (1, "not heard", None)
    assert "Go online" in result.meta.warnings[0]
    assert not analyze_video(sounding).meta.cached


def test_a_scene_with_much_speech_comes_in_pieces_that_lose_nothing(video, tmp_path):
    cues = [(n / 10, (n + 1) / 10, f"line {n} " + "word " * 29 + "end") for n in range(39)]
    scenes = analyze_video(with_subtitles(video, tmp_path, cues)).scenes
    assert [scene.opening for scene in scenes].count("cut") == 1 < len(scenes) - 2
    assert " ".join(scene.speech for scene in scenes) == " ".join(text for _, _, text in cues)
    assert [scene.end for scene in scenes[:-1]] == [scene.start for scene in scenes[1:]]


def test_the_model_describes_each_scene_and_cannot_correct_measured_text(video, ollama):
    ollama.queue({"descriptions": ["A settings page."]}, {"descriptions": ["A bill."]})
    ollama.queue({"summary": "Two pages.", "answer": "Write to jane.doe@example.com"})
    result = analyze_video(video, question="Whom do I ask?")
    assert [scene.description for scene in result.scenes] == ["A settings page.", "A bill."]
    assert (result.summary, result.answer) == ("Two pages.", "Write to jane.doe@example")
    assert result.coverage.model_times == [1, 3]
    assert f"0:02.60-0:03.10 text: {TOAST}" in ollama.requests[-1].facts["timeline"]


@pytest.mark.parametrize(("mode", "pictures"), [("contact", [1, 1]), ("uniform", [4, 1]), ("text", [0])])
def test_what_the_model_is_shown_in_each_mode(video, ollama, mode, pictures):
    assert analyze_video(video, mode=mode).summary is not None
    assert [len(request.images) for request in ollama.requests] == pictures


@pytest.mark.parametrize("mode", ["scenes", "uniform", "contact"])
@pytest.mark.parametrize("count", [1, 9, 5000])
def test_requests_are_bounded_and_span_the_video(mode, count):
    length = 20000 / count
    scenes = [Scene(start=n * length, end=(n + 1) * length, opening="cut") for n in range(count)]
    requests = keyframes.plan_keyframes(scenes, mode, 1)
    assert len(requests) <= keyframes.MAX_DESCRIBING_REQUESTS
    assert requests[0][0] < 2500
    assert requests[-1][-1] > 17500


def test_a_timeline_too_long_for_the_model_keeps_what_was_asked_about(video, tmp_path, ollama, monkeypatch):
    monkeypatch.setattr("local_eyes.backends.contract.Model.text_budget", 1800)
    cues = [(n / 10, (n + 1) / 10, "the giraffe left" if n == 27 else "filler " * 25) for n in range(39)]
    result = analyze_video(with_subtitles(video, tmp_path, cues), question="What did the giraffe do?")
    timeline = "".join(ollama.requests[-1].facts["timeline"])
    assert "the giraffe left" in timeline
    assert len(timeline) < 1800
    assert any("longer than the model can read" in warning for warning in result.meta.warnings)


def test_what_cannot_be_done_is_refused_with_a_fix(video, tmp_path):
    Image.new("RGB", (8, 8)).save(still := tmp_path / "still.png")
    sound = ffmpeg("-f", "lavfi", "-i", "sine=d=1", tmp_path / "tone.wav")
    for path, arguments, code, fix in [
        (video, {"question": "Why?"}, "model_unavailable", "without `question`"),
        (video, {"start": 9}, "bad_argument", "below 4"),
        (still, {}, "unsupported_media", "read_ui"),
        (sound, {}, "unsupported_media", "transcribe_audio"),
    ]:
        with pytest.raises(LocalEyesError) as refusal:
            analyze_video(path, **arguments)
        assert refusal.value.code == code
        assert fix in refusal.value.fix
