"""Under `auto`, a model that fails or dawdles costs nothing that was measured."""

import threading

import pytest

from local_eyes import LocalEyesError, analyze_document, analyze_video, extract_data, read_ui
from local_eyes.runtime import pool
from local_eyes.runtime.reply import ReplyLimits
from local_eyes.runtime.runner import Runner
from local_eyes.settings import load_settings
from tests.pictures import saved_text
from tests.stand_ins import Refusal, Reply
from tests.surfaces import DEMO

FAULTS = {"invalid": "no JSON here", "dies": Reply(fault="die"), "limited": Refusal(429)}
LONG_ENOUGH_SECONDS = 120


@pytest.fixture
def auto(ollama, monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_BACKEND", "auto")
    return ollama


def failed(result):
    return any("The model failed" in warning for warning in result.meta.warnings)


@pytest.mark.parametrize("fault", FAULTS)
def test_the_measurement_is_returned_with_a_warning_and_not_kept(note, auto, fault):
    auto.respond = lambda _: FAULTS[fault]
    result = read_ui(note)
    assert ([element.label for element in result.elements], result.screen_summary) == (["Hello world"], None)
    assert failed(result)
    auto.respond = None
    again = read_ui(note)
    assert again.screen_summary and not again.meta.cached and not failed(again)


def test_so_it_is_by_the_other_tools(note, auto):
    auto.respond = lambda _: FAULTS["dies"]
    document = analyze_document(note, question="What is it?")
    assert (document.word_count, document.answer) == (2, None)
    asked = len(auto.requests)
    video = analyze_video(DEMO / "recording.mp4", end=2)
    assert video.scenes and video.summary is None
    assert len(auto.requests) - asked <= asked, "a model that is gone is not asked again"
    assert all(map(failed, (document, video)))


def test_a_named_backend_still_fails(note, ollama):
    ollama.respond = lambda _: FAULTS["invalid"]
    with pytest.raises(LocalEyesError, match="no valid reply"):
        read_ui(note)


def test_the_fix_names_only_what_switched_the_model_off(note):
    with pytest.raises(LocalEyesError) as refused:
        extract_data(note, {"type": "object", "properties": {"word": {"type": "string"}}})
    assert "LOCAL_EYES_BACKEND" in refused.value.fix
    assert "use_model" not in refused.value.fix


def test_a_slow_summary_follows_and_holds_up_no_other_measurement(tmp_path, auto, monkeypatch):
    monkeypatch.setitem(pool._WORKERS, "picture", 1)
    may_answer = threading.Event()
    auto.respond = lambda _: may_answer.wait(LONG_ENOUGH_SECONDS) and None
    runner = Runner()

    def page_of(arguments):
        with runner.reply(
            "read_ui", arguments, load_settings(), ReplyLimits(LONG_ENOUGH_SECONDS, 0), over_mcp=True
        ) as reply:
            while (page := reply.poll(0.1)) is None:
                pass
            return page

    try:
        pages = [page_of({"path": saved_text(tmp_path / f"{word}.png", word)}) for word in ("First", "Second")]
        assert [(page["elements"][0]["label"], page["screen_summary"]) for page in pages] == [
            ("First", None),
            ("Second", None),
        ]
        assert "only the model's summary" in pages[0]["_meta"]["warnings"][-1]
        may_answer.set()
        for page in pages:
            rest = page_of(page["_meta"]["next"])
            assert rest["screen_summary"] and not rest["elements"]
    finally:
        may_answer.set()
        runner.close()
