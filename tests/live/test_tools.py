"""Each tool through a real Ollama. The model is too weak to be right, so these check what must hold regardless.

`describe_image` runs on both servers in test_servers.py.
"""

import subprocess

import imageio_ffmpeg
import pytest

from local_eyes import analyze_document, analyze_video, extract_data, extract_text, read_ui, transcribe_audio
from tests.pictures import saved_text
from tests.surfaces import DEMO, ROOT

pytestmark = [pytest.mark.live, pytest.mark.usefixtures("real_ollama")]


@pytest.fixture
def receipt(tmp_path):
    return saved_text(tmp_path / "receipt.png", "Harbour Cafe", "Soup 4.50", "Total 7.25", size=(260, 150))


@pytest.fixture
def clip(receipt, tmp_path):
    """One scene, with subtitles, so that no speech model is needed."""
    (tmp_path / "words.srt").write_text("1\n00:00:00,200 --> 00:00:01,800\nThe soup was tomato.\n")
    inputs = ["-loop", "1", "-framerate", "5", "-t", "2", "-i", receipt, "-i", tmp_path / "words.srt"]
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *inputs, tmp_path / "clip.mkv"], check=True)
    return tmp_path / "clip.mkv"


def answered_by_the_model(result):
    assert (result.meta.backend, result.meta.model) == ("ollama", "smolvlm:latest")
    assert result.meta.attempts in (1, 2)
    return result


def test_read_ui_under_auto(monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_BACKEND", "auto")
    result = answered_by_the_model(read_ui(DEMO / "broken_form.png"))
    measured = read_ui(DEMO / "broken_form.png", use_model=False)
    assert result.screen_summary
    assert (result.elements, result.errors) == (measured.elements, measured.errors)
    assert "jane.doe@example" in [element.value for element in result.elements]
    assert "jane.doe@example.com" not in result.screen_summary


def test_extract_text_sends_only_the_unread_script():
    path = ROOT / "tests" / "engines" / "ocr" / "pictures" / "unknown_word.png"
    result = answered_by_the_model(extract_text(path, boxes=True))
    for line in extract_text(path, boxes=True, use_model=False).lines:
        assert all(word in result.text for word in line.text.split() if word.isascii())
    assert result.uncertain


def test_analyze_video(clip):
    result = answered_by_the_model(analyze_video(clip))
    (scene,) = result.scenes
    assert scene.description and result.summary
    assert "Total 7.25" in result.text_events[0].text


def test_transcribe_audio(clip):
    result = answered_by_the_model(transcribe_audio(clip, question="Which soup was it?"))
    assert [segment.text for segment in result.segments] == ["The soup was tomato."]
    assert result.answer


def test_extract_data(receipt):
    fields = {"total": {"type": ["number", "null"]}, "invoice_number": {"type": ["string", "null"], "maxLength": 12}}
    result = answered_by_the_model(extract_data(receipt, schema={"type": "object", "properties": fields}))
    found = {item.pointer for item in result.evidence if item.found}
    assert found == ({"/total"} if result.data["total"] == 7.25 else set())


def test_analyze_document(receipt):
    result = answered_by_the_model(analyze_document(receipt))
    assert result.summary and result.page_count == 1
