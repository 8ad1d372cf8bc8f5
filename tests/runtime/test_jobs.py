"""Deadlines, cancellation, load and faults, against real worker processes."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import anyio
import psutil
import pytest

from local_eyes import LocalEyesError, analyze_video, read_ui, transcribe_audio
from local_eyes.events import WritingFile
from local_eyes.runtime import runner as runner_module
from local_eyes.runtime.reply import ReplyLimits
from local_eyes.runtime.runner import Runner
from local_eyes.settings import load_settings
from tests.pictures import saved_text
from tests.stand_ins import Reply
from tests.surfaces import DEMO, SERVER, all_pages, call_mcp, joined, mcp_client, run_cli

TIMEOUT_SECONDS = 120


def workers():
    found = []
    for child in psutil.Process().children(recursive=True):
        if running(child) and "local_eyes.runtime.worker" in child.cmdline():
            found.append(child)
    return found


def running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    end = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.02)


async def happened(event):
    assert await anyio.to_thread.run_sync(event.wait, TIMEOUT_SECONDS)


@pytest.fixture
def runner():
    runner = Runner()
    yield runner
    runner.close()


def start(runner, tool, **arguments):
    return runner.reply(tool, arguments, load_settings(), ReplyLimits(0, 0), over_mcp=True)


def finish(runner, tool, **arguments):
    with start(runner, tool, **arguments) as reply:
        return reply.poll(TIMEOUT_SECONDS)


@pytest.mark.anyio
async def test_a_slow_model_gives_the_measured_part_first_and_is_asked_once(note, ollama):
    ollama.delay = 3
    async with mcp_client(env={"LOCAL_EYES_DEADLINE": "1"}) as client:
        pages = await all_pages(client, "read_ui", path=note)
        again = await call_mcp(client, "read_ui", path=note)
    measured = next(page for page in pages if page["elements"])
    assert measured["screen_summary"] is None
    assert "Not finished" in measured["_meta"]["warnings"][-1]
    assert pages[-1]["screen_summary"]
    assert again["_meta"]["cached"]
    assert joined(pages) == joined([again])
    assert len(ollama.requests) == 1


@pytest.mark.anyio
async def test_a_recording_that_outlasts_the_deadline_arrives_whole():
    whole = transcribe_audio(DEMO / "speech.ogg").model_dump(mode="json")
    async with mcp_client(env={"LOCAL_EYES_DEADLINE": "0.5"}) as client:
        pages = await all_pages(client, "transcribe_audio", path=DEMO / "speech.ogg")
    assert len(pages) > 1
    assert joined(pages) == joined([whole])


def test_without_a_temporary_folder_the_error_is_clear_and_the_next_call_works(note, runner, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(LocalEyesError, match="TMPDIR"):
        patch.setattr(tempfile, "tempdir", str(note / "below-a-file"))
        finish(runner, "extract_text", path=note)
    assert finish(runner, "extract_text", path=note)["text"].strip() == "Hello world"


def test_python_keeps_a_deadline_when_one_is_set(note, ollama, monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_DEADLINE", "0.3")
    ollama.delay = 1
    pages = [read_ui(note)]
    while pages[-1].meta.next:
        pages.append(read_ui(**pages[-1].meta.next))
    assert len(pages) > 1
    assert pages[-1].screen_summary


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_cancelling_ends_the_model_request_and_the_worker(note, ollama, mode):
    ollama.queue(Reply(fault="stall"))
    async with mcp_client(mode=mode) as client:
        async with anyio.create_task_group() as group:
            group.start_soon(lambda: call_mcp(client, "describe_image", path_or_url=note))
            await happened(ollama.asked)
            [worker] = workers()
            group.cancel_scope.cancel()
        await happened(ollama.hung_up)
        eventually(lambda: not running(worker))
        assert (await call_mcp(client, "describe_image", path_or_url=note))["description"]


@pytest.mark.parametrize("ending", ["close", "terminate", "kill"])
def test_nothing_outlives_the_server(note, ollama, tmp_path, monkeypatch, ending):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    ollama.queue(Reply(fault="stall"))
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    call = {"name": "describe_image", "arguments": {"path_or_url": str(note)}}
    with subprocess.Popen([SERVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        send(id=1, method="initialize", params=hello)
        server.stdout.readline()
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params=call)
        assert ollama.asked.wait(TIMEOUT_SECONDS)
        [worker] = workers()
        assert list(temporary.iterdir())
        {"close": server.stdin.close, "terminate": server.terminate, "kill": server.kill}[ending]()
        server.wait(TIMEOUT_SECONDS)
    eventually(lambda: not running(worker))
    assert list(temporary.iterdir()) == []


def test_identical_calls_run_once_and_survive_one_caller_leaving(note, ollama, runner):
    ollama.delay = 0.5
    with start(runner, "describe_image", path_or_url=note) as staying:
        with pytest.raises(KeyboardInterrupt), start(runner, "describe_image", path_or_url=note) as leaving:
            assert leaving.job is staying.job
            raise KeyboardInterrupt
        assert staying.poll(TIMEOUT_SECONDS)["description"]
    assert len(ollama.requests) == 1


def test_a_full_lane_refuses_and_holds_up_no_other(note, ollama, runner, monkeypatch):
    monkeypatch.setattr(runner_module, "MAX_CALLS_PER_LANE", 4)
    ollama.delay = TIMEOUT_SECONDS
    with ExitStack() as calls:
        for number in range(4):
            calls.enter_context(start(runner, "describe_image", path_or_url=note, question=f"Is it {number}?"))
        with pytest.raises(LocalEyesError) as refusal:
            finish(runner, "extract_text", path=note)
        assert (refusal.value.code, refusal.value.as_json()["retry_after"]) == ("busy", 5)
        assert finish(runner, "status")["backend"] == "ollama"
    eventually(lambda: not workers()[1:])
    assert finish(runner, "extract_text", path=note)["text"].strip() == "Hello world"


def test_a_crash_is_a_clear_error_and_the_next_call_works(note, ollama, runner):
    ollama.queue(Reply(fault="stall"))
    with pytest.raises(LocalEyesError) as failure, start(runner, "describe_image", path_or_url=note) as reply:
        assert ollama.asked.wait(TIMEOUT_SECONDS)
        workers()[0].kill()
        reply.poll(TIMEOUT_SECONDS)
    assert failure.value.code == "crashed"
    assert finish(runner, "describe_image", path_or_url=note)["description"]


@pytest.mark.skipif(sys.platform == "win32", reason="suspends a process")
def test_a_hung_worker_is_stopped_and_an_idle_one_is_freed(note, runner, monkeypatch):
    finish(runner, "extract_text", path=note)
    workers()[0].suspend()
    other = saved_text(note.with_name("other.png"), "Second note")
    with pytest.raises(LocalEyesError, match="no progress"), start(runner, "extract_text", path=other) as reply:
        eventually(lambda: reply.job.executor.working)
        with monkeypatch.context() as patch:
            patch.setattr(runner_module, "STUCK_SECONDS", 0)
            runner.sweep()
        reply.poll(TIMEOUT_SECONDS)
    assert finish(runner, "extract_text", path=other)["text"].strip() == "Second note"

    runner.sweep()
    assert len(workers()) == 1
    monkeypatch.setattr(runner_module, "IDLE_SECONDS", 0)
    runner.sweep()
    assert workers() == []


def test_work_that_nobody_collects_is_dropped(note, ollama, runner, monkeypatch):
    ollama.queue(Reply(fault="stall"))
    with runner.reply("describe_image", {"path_or_url": note}, load_settings(), ReplyLimits(0.01, 0)) as reply:
        assert reply.poll(1)["_meta"]["next"]
    assert ollama.asked.wait(TIMEOUT_SECONDS)
    monkeypatch.setattr(runner_module, "IDLE_SECONDS", 0)
    runner.sweep()
    assert ollama.hung_up.wait(TIMEOUT_SECONDS)


@pytest.mark.anyio
async def test_two_servers_share_one_cache_folder(note):
    async with mcp_client("--cache") as one, mcp_client("--cache") as two:
        first = await call_mcp(one, "extract_text", path=note)
        second = await call_mcp(two, "extract_text", path=note)
    assert (second["text"], second["_meta"]["cached"]) == (first["text"], True)


def test_a_newcomers_cancel_spares_work_that_a_cursor_waits_for(note, ollama, runner):
    ollama.delay = 1
    with runner.reply("describe_image", {"path_or_url": note}, load_settings(), ReplyLimits(0.01, 0)) as first:
        following = first.poll(1)["_meta"]["next"]
    with pytest.raises(KeyboardInterrupt), start(runner, "describe_image", path_or_url=note):
        raise KeyboardInterrupt
    with start(runner, "describe_image", **following) as reply:
        assert reply.job is first.job


def test_finished_pages_come_before_a_late_failure(note, ollama, runner):
    ollama.queue("nonsense", "more nonsense")
    with runner.reply("read_ui", {"path": note}, load_settings(), ReplyLimits(0.01, 0)) as first:
        following = first.poll(1)["_meta"]["next"]
    first.job.finished.wait(TIMEOUT_SECONDS)
    measured = finish(runner, "read_ui", **following)
    assert measured["elements"][0]["label"] == "Hello world"
    with pytest.raises(LocalEyesError, match="no valid reply"):
        finish(runner, "read_ui", **measured["_meta"]["next"])


def test_a_recording_rewritten_while_it_is_read_is_not_mixed(tmp_path, ollama):
    clip = Path(shutil.copy(DEMO / "recording.mp4", tmp_path))
    ollama.respond = lambda _chat: clip.write_bytes(clip.read_bytes() + bytes(8)) and None
    with pytest.raises(LocalEyesError, match="changed while it was being read"):
        analyze_video(clip, end=1)


def test_a_killed_worker_leaves_no_half_file(note, runner, tmp_path):
    with start(runner, "extract_text", path=note) as reply:
        (half := tmp_path / "half.png").touch()
        reply.job.state.add(WritingFile(half))
        reply.job.executor.stop(LocalEyesError("cancelled", "", ""))
        reply.job.finished.wait(TIMEOUT_SECONDS)
    assert not half.exists()


def test_standard_input_works_under_a_deadline(note, monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_DEADLINE", str(TIMEOUT_SECONDS))
    with note.open("rb") as piped:
        assert "Hello world" in run_cli("extract_text", "-", stdin=piped).stdout


def test_at_rest_only_one_picture_worker_stays(note, runner, monkeypatch):
    finish(runner, "extract_text", path=note)
    warm = workers()
    finish(runner, "probe_media", paths=[note])
    runner.sweep()
    assert len(workers()) == 2
    monkeypatch.setattr("local_eyes.runtime.pool.REST_SECONDS", 0)
    runner.sweep()
    assert workers() == warm
