import json
import os
import shutil
import stat
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from local_eyes import LocalEyesError, api, describe_image, extract_text, read_ui
from local_eyes.media.source import open_file
from local_eyes.runtime import working_model
from local_eyes.runtime.request import Request
from local_eyes.runtime.runner import Runner
from local_eyes.settings import load_settings
from tests.pictures import saved_text
from tests.stand_ins import Refusal


@pytest.fixture
def restart(monkeypatch):
    """Forgets all that is in memory, as a new process a minute later would."""
    monkeypatch.setenv("LOCAL_EYES_CACHE", "1")
    monkeypatch.setattr(working_model, "_REMEMBERED_SECONDS", 0)
    return lambda: monkeypatch.setattr(api, "_runner", Runner())


def entries():
    return sorted(Path(os.environ["LOCAL_EYES_CACHE_DIR"]).glob("*"))


def test_by_default_results_stay_in_memory(note):
    assert [extract_text(note).meta.cached for _ in range(2)] == [False, True]
    assert entries() == []


def test_a_copy_under_another_name_replays_from_disk(note, restart):
    first = extract_text(note)
    restart()
    copy = shutil.copy(note, note.with_name("copy.png"))
    second = extract_text(copy)
    assert (second.meta.cached, second.text, second.meta.source) == (True, first.text, str(copy))


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_entries_are_private(note, restart):
    extract_text(note)
    [entry] = entries()
    assert (stat.S_IMODE(entry.stat().st_mode), stat.S_IMODE(entry.parent.stat().st_mode)) == (0o600, 0o700)


def test_a_file_overwritten_under_the_same_name_is_read_again(note):
    extract_text(note)
    before = note.stat()
    saved_text(note, "Other words")
    os.utime(note, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert extract_text(note).text.strip() == "Other words"


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: b"\xff\x00",
        lambda entry: json.dumps(entry)[:40].encode(),
        lambda entry: json.dumps(entry | {"result": {"text": ["not", "a", "string"]}}).encode(),
        lambda entry: json.dumps(entry | {"key": "another call"}).encode(),
        lambda entry: json.dumps(entry | {"engines": 0}).encode(),
        lambda entry: json.dumps(entry | {"format": 999}).encode(),
    ],
)
def test_a_damaged_or_outdated_entry_is_a_miss_and_is_replaced(note, restart, damage):
    extract_text(note)
    [path] = entries()
    path.write_bytes(damage(json.loads(path.read_bytes())))
    restart()
    result = extract_text(note)
    assert (result.meta.cached, result.text.strip()) == (False, "Hello world")
    restart()
    assert extract_text(note).meta.cached


def test_an_unwritable_cache_still_gives_the_result(note, restart, monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_CACHE_DIR", str(note / "below-a-file"))
    result = extract_text(note)
    assert result.text.strip() == "Hello world"
    assert "not saved" in result.meta.warnings[0]


def test_a_full_disk_leaves_no_half_entry(note, restart, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", full)
    assert "No space left" in extract_text(note).meta.warnings[0]
    assert entries() == []


def test_the_same_model_replays_and_another_recomputes(note, restart, ollama):
    describe_image(note)
    restart()
    assert describe_image(note).meta.cached
    ollama.install(describe_image(note).meta.model, weights="retrained")
    assert not describe_image(note).meta.cached
    assert len(ollama.requests) == 2


def test_a_stopped_server_replays_the_recording_and_says_so(note, restart, ollama):
    first = describe_image(note)
    ollama.stop()
    restart()
    second = describe_image(note)
    assert (second.description, second.meta.model, second.meta.cached) == (first.description, first.meta.model, True)
    assert f"recorded from {first.meta.model}" in second.meta.warnings[0]


def test_a_rate_limited_model_replays_the_recording(note, restart, ollama):
    first = describe_image(note)
    ollama.install(first.meta.model, weights="retrained")
    ollama.respond = lambda _chat: Refusal(429, retry_after=0)
    assert describe_image(note).meta.cached


def test_none_neither_uses_nor_replaces_a_models_answer(note, restart, ollama):
    assert read_ui(note).screen_summary
    for quick in (read_ui(note, backend="none"), read_ui(note, use_model=False)):
        assert (quick.screen_summary, quick.meta.model, quick.meta.warnings) == (None, None, [])
    restart()
    assert read_ui(note).screen_summary
    assert len(ollama.requests) == 1


def test_a_named_backend_that_is_down_is_an_error_even_with_a_measured_entry(note, ollama):
    read_ui(note, backend="none")
    ollama.stop()
    with pytest.raises(LocalEyesError) as failure:
        read_ui(note, backend="ollama")
    assert failure.value.code == "model_unavailable"


def test_auto_warns_once_then_uses_a_server_that_comes_up_later(note, restart, ollama):
    ollama.stop()
    for cached in (False, True):
        result = read_ui(note, backend="auto")
        assert (result.screen_summary, result.meta.cached, len(result.meta.warnings)) == (None, cached, 1)
    ollama.start()
    assert read_ui(note, backend="auto").screen_summary


def test_a_failure_is_never_stored(note, restart, ollama):
    ollama.queue("nonsense", "more nonsense")
    with pytest.raises(LocalEyesError) as failure:
        read_ui(note)
    assert (failure.value.code, entries()) == ("invalid_reply", [])
    assert not read_ui(note).meta.cached


def test_a_call_that_writes_a_file_always_writes_it(note, restart):
    for _ in range(2):
        assert not read_ui(note, annotate=True).meta.cached
    assert len(list(Path(os.environ["LOCAL_EYES_OUTPUT_DIR"]).iterdir())) == 2


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(min_size=1), st.lists(st.from_regex(r"f[a-zé ]{0,8}\.png", fullmatch=True), min_size=2, max_size=2))
def test_keys_follow_bytes_and_arguments_not_paths(tmp_path, content, names):
    def key(name, data, backend="none", **arguments):
        path = tmp_path / name
        path.write_bytes(data)
        request = Request.validated("extract_text", {"path": path, **arguments}, load_settings(backend=backend))
        return request.cache_key({str(path): open_file(path, "image")})

    assert key(names[0], content) == key(names[1], content, "ollama", boxes=False)
    assert key(names[0], content, region="[0,0,9,9]") == key(names[1], content, region=(0, 0, 9, 9))
    assert key(names[0], content) not in (key(names[0], content + b"."), key(names[0], content, boxes=True))


def test_what_a_trusted_model_said_is_not_replayed_once_it_proves_blind(note, restart, ollama, monkeypatch):
    ollama.blind = True
    monkeypatch.setenv("LOCAL_EYES_SIGHT_TEST", "0")
    describe_image(note)
    monkeypatch.delenv("LOCAL_EYES_SIGHT_TEST")
    for question in ("Any other question?", None):
        with pytest.raises(LocalEyesError, match="sight test"):
            describe_image(note, question)
