"""Forks, deleted folders, odd file names, and clients that start the server somewhere else."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from mcp import types

from local_eyes import extract_text, probe_media
from tests.surfaces import call_mcp, mcp_client, run_cli

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="others forbid this")

FORKING = """
import multiprocessing, os, signal, sys
from local_eyes import extract_text

def read(region):
    return extract_text(sys.argv[1], region=region).text.strip()

print(read(None), flush=True)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(*pool.map(read, [[1, 1, 9999, 9999]]), flush=True)
if not os.fork():
    signal.alarm(30)
    sys.exit()
assert os.wait()[1] == 0
print(read([2, 2, 9999, 9999]))
"""


@linux_only
def test_calls_work_on_both_sides_of_a_fork(note):
    finished = subprocess.run([sys.executable, "-c", FORKING, note], capture_output=True, text=True, timeout=120)
    assert finished.stdout.splitlines() == ["Hello world"] * 3, finished.stderr


@linux_only
@pytest.mark.anyio
async def test_a_server_outlives_its_start_folder(note, tmp_path):
    (start := tmp_path / "build").mkdir()
    async with mcp_client(cwd=start) as client:
        start.rmdir()
        assert (await call_mcp(client, "extract_text", path=note))["text"].strip() == "Hello world"
        for arguments in ({"path": "note.png"}, {"path": note, "output": "marked.png"}):
            assert "has been deleted" in (await call_mcp(client, "read_ui", **arguments))["message"]
        start.mkdir()
        shutil.copy(note, start)
        assert (await call_mcp(client, "extract_text", path="note.png"))["text"].strip() == "Hello world"


@linux_only
@pytest.mark.anyio
async def test_a_latin_1_file_name_on_every_surface(note, tmp_path):
    (folder := tmp_path / os.fsdecode("été".encode("latin-1"))).mkdir()
    path = note.rename(folder / os.fsdecode("café.png".encode("latin-1")))
    result = extract_text(path, cache=True)
    assert (result.text.strip(), result.meta.source) == ("Hello world", f"{tmp_path}/�t�/caf�.png")
    assert probe_media([str(folder / "*.png")]).files[0].kind == "image"
    assert json.loads(run_cli("extract_text", path, "--cache").stdout)["text"] == result.text
    async with mcp_client("--cache", cwd=folder) as client:
        for spelling in ("café.png", result.meta.source):
            assert (await call_mcp(client, "extract_text", path=spelling))["text"] == result.text
        assert "�t�" in (await call_mcp(client, "extract_text", path="absent.png"))["fix"]


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_server_started_at_home_follows_its_clients_roots(note, tmp_path, mode):
    (home := tmp_path / "home").mkdir()

    async def list_roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=folder.as_uri()) for folder in (note.parent, home)])

    variables = {"HOME": str(home), "USERPROFILE": str(home)}
    async with mcp_client(env=variables, cwd=home, mode=mode, list_roots_callback=list_roots) as client:
        assert (await call_mcp(client, "probe_media", paths=["note.png"]))["files"][0]["kind"] == "image"


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere the shell expands arguments")
def test_on_windows_only_paths_are_expanded(note):
    shutil.copy(note, note.with_name("other.png"))
    assert len(run_cli("extract_text", note.with_name("*.png")).stdout.splitlines()) == 2
    assert "%PATH%" in run_cli("%PATH%").stderr
