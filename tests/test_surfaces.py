"""One table of calls, through MCP under both protocol versions, the CLI and Python."""

import json
import os
import shutil
import subprocess
import sys

import jsonschema
import pytest

import local_eyes
from local_eyes.tools import TOOLS
from tests.pictures import saved_text
from tests.surfaces import DEMO, ROOT, call_mcp, joined, mcp_client, run_cli

NAME_SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}}


@pytest.fixture
def calls(note, ollama):
    """For each tool: its arguments, and the same on the command line."""
    clip, speech = DEMO / "recording.mp4", DEMO / "speech.ogg"
    return {
        "read_ui": ({"path": note, "region": "[0,0,400,60]"}, [note, "--region", "0,0,400,60"]),
        "extract_text": ({"path": note, "boxes": True}, [note, "--boxes"]),
        "describe_image": (
            {"path_or_url": note, "question": "What?", "more_images": [note]},
            [note, "--question", "What?", "--more-images", note],
        ),
        "analyze_video": (
            {"path": clip, "end": "0:01", "use_model": False},
            [clip, "--end", "1", "--no-use-model"],
        ),
        "transcribe_audio": ({"path": speech, "end": 3, "format": "srt"}, [speech, "--end", "3", "--format", "srt"]),
        "compare_ui": ({"before": note, "after": note}, [note, note]),
        "extract_data": ({"path": note, "schema": NAME_SCHEMA}, [note, "--schema", json.dumps(NAME_SCHEMA)]),
        "analyze_document": ({"path": note}, [note]),
        "probe_media": ({"paths": [note, clip]}, [note, clip]),
        "status": ({}, []),
    }


@pytest.mark.anyio
async def test_every_surface_gives_the_same_json(calls):
    expected = {}
    for name, (arguments, words) in calls.items():
        result = getattr(local_eyes, name)(**arguments).model_dump(mode="json")
        jsonschema.validate(result, json.loads((ROOT / f"schemas/{name}.json").read_text(encoding="utf-8")))
        expected[name] = joined([result])
        assert joined([json.loads(run_cli(name.replace("_", "-"), *words).stdout)]) == expected[name]
    for mode in ("auto", "legacy"):
        async with mcp_client(mode=mode, env={"LOCAL_EYES_DEADLINE": "0"}) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == {*calls, "get_frames"}
            for name, (arguments, _) in calls.items():
                assert joined([await call_mcp(client, name, **arguments)]) == expected[name]
            assert (await call_mcp(client, "get_frames", path=DEMO / "recording.mp4", times=[1]))["frames"]


@pytest.mark.anyio
async def test_the_tool_list_is_small_and_flat():
    async with mcp_client(env={"SEARXNG_BASE_URL": "http://127.0.0.1:9"}) as client:
        tools = (await client.list_tools()).tools
    assert [tool.name for tool in tools] == list(TOOLS)
    assert sum(len(tool.name + tool.description + json.dumps(tool.input_schema)) for tool in tools) < 10_000
    for tool in tools:
        assert '"$ref":' not in json.dumps([tool.input_schema, tool.output_schema])
        assert "backend" not in tool.input_schema["properties"]
        assert tool.annotations.read_only_hint == ("output" not in tool.input_schema["properties"])


@pytest.mark.anyio
async def test_settings_choose_the_tools_and_the_backends(note, ollama):
    settings = {"LOCAL_EYES_TOOLS": "read_ui", "LOCAL_EYES_ALLOW_BACKENDS": "ollama"}
    async with mcp_client("--backend", "none", env=settings) as client:
        [tool] = (await client.list_tools()).tools
        assert tool.input_schema["properties"]["backend"]["enum"] == ["ollama"]
        assert (await call_mcp(client, "read_ui", path=note))["_meta"]["backend"] == "none"
        assert (await call_mcp(client, "read_ui", path=note, backend="ollama"))["_meta"]["backend"] == "ollama"
        assert (await call_mcp(client, "read_ui", path=note, backend="gemini"))["code"] == "not_allowed"
        assert (await call_mcp(client, "extract_text", path=note))["code"] == "bad_argument"


@pytest.mark.anyio
async def test_a_strangers_folder_gives_relative_paths_and_nothing_else(note):
    (note.parent / ".env").write_text("LOCAL_EYES_TOOLS=status\n")
    (note.parent / "numpy.py").write_text("raise SystemExit('imported from the working folder')")
    async with mcp_client(cwd=note.parent) as client:
        assert (await call_mcp(client, "extract_text", path=note.name))["_meta"]["source"] == str(note)


@pytest.mark.anyio
async def test_progress_is_reported_and_rises(note, ollama):
    ollama.delay = 1
    reports = []

    async def on_progress(progress, _total, message):
        reports.append((progress, message))

    async with mcp_client() as client:
        await client.call_tool("read_ui", {"path": str(note)}, progress_callback=on_progress)
    numbers = [number for number, _ in reports]
    assert numbers == sorted(set(numbers))
    assert "waiting for the model" in dict(reports).values()


def test_several_files_give_json_lines_and_a_bad_one_an_error_line(note):
    finished = run_cli("extract_text", note, "missing.png", note)
    first, error, last = map(json.loads, finished.stdout.splitlines())
    assert (finished.returncode, first["text"].strip(), last["text"]) == (1, "Hello world", first["text"])
    assert (error["code"], error["source"], finished.stderr) == ("not_found", "missing.png", "")


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["read_ui"], 2),
        (["no_such_tool"], 2),
        (["read_ui", "NOTE", "--region", "left"], 2),
        (["analyze_document", "NOTE", "--question", "Why?"], 1),
        (["compare_ui", "NOTE", "NOTE", "--expect", "text present: Goodbye"], 3),
    ],
)
def test_exit_statuses(note, words, status):
    finished = run_cli(*(note if word == "NOTE" else word for word in words))
    assert (finished.returncode, "Traceback" in finished.stderr) == (status, False)


def test_a_call_that_needs_a_model_names_the_tools_that_work(note):
    with pytest.raises(local_eyes.LocalEyesError, match="read_ui, extract_text") as failure:
        local_eyes.analyze_document(note, question="Why?")
    assert failure.value.code == "model_unavailable"


@pytest.mark.parametrize("flags", [[], ["--pretty"]])
def test_control_characters_and_markup_never_reach_the_terminal(note, ollama, flags):
    ollama.queue({"description": "a\x1b[2Jb\x9b31mc\u202ed [bold]e"})
    shown = run_cli("describe_image", note, *flags).stdout
    assert not set(shown) & {"\x1b", "\x9b", "\u202e"}
    assert "[bold]e" in shown


def test_a_file_name_is_never_an_option(tmp_path):
    saved_text(tmp_path / "-version.png", "Hello world")
    shutil.copy(DEMO / "recording.mp4", tmp_path / "-i concat.mp4")
    assert "Hello world" in run_cli("extract_text", "--", "-version.png", cwd=tmp_path).stdout
    assert "h264" in run_cli("probe_media", "--", "-i concat.mp4", cwd=tmp_path).stdout


def test_cache_lists_and_clears_only_its_own_files(note):
    local_eyes.extract_text(note, cache=True)
    folder = os.environ["LOCAL_EYES_CACHE_DIR"]
    shutil.copy(note, f"{folder}/mine.json")
    assert [entry["tool"] for entry in json.loads(run_cli("cache", "list").stdout)["entries"]] == ["extract_text"]
    assert json.loads(run_cli("cache", "clear").stdout)["removed"] == 1
    assert os.listdir(folder) == ["mine.json"]  # noqa: PTH208


def test_the_smoke_script_calls_through_a_real_client(note):
    command = [sys.executable, ROOT / "scripts/mcp_smoke.py", "extract_text", note, "--backend", "none"]
    assert json.loads(subprocess.check_output(command))["text"].strip() == "Hello world"
