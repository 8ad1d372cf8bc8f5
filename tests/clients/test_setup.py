import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from local_eyes.clients import launch
from local_eyes.clients.catalogue import CLIENTS, find_client
from tests.ci import skip_unless_ci
from tests.pictures import saved_text
from tests.surfaces import ROOT, SERVER, call_mcp, run_cli

FILES_ON_LINUX = {
    "Claude Code": ".claude.json",
    "Claude Desktop": ".config/Claude/claude_desktop_config.json",
    "Cursor": ".cursor/mcp.json",
    "Codex": ".codex/config.toml",
    "Cline": ".cline/data/settings/cline_mcp_settings.json",
    "opencode": ".config/opencode/opencode.json",
    "VS Code": ".config/Code/User/mcp.json",
}


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's folders")
def test_each_clients_file(home):
    assert {name: find_client(name).files() for name in FILES_ON_LINUX} == {
        name: [home / file] for name, file in FILES_ON_LINUX.items()
    }
    extension = touch(home / ".config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json")
    assert CLIENTS["cline"].files() == [extension]


def test_the_file_that_the_client_really_reads_is_chosen(home, monkeypatch):
    packaged = touch(home / "AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json")
    commented = touch(home / ".config/opencode/opencode.jsonc")
    monkeypatch.setenv("CODEX_HOME", str(home / "moved"))
    chosen = [CLIENTS[name].files() for name in ("claude-desktop", "opencode", "codex")]
    assert chosen == [[packaged], [commented], [home / "moved/config.toml"]]


def test_prints_what_it_would_write(home):
    printed = run_cli("setup", "codex")
    assert not list(home.iterdir())
    assert json.loads(run_cli("setup", "codex", "--write").stdout)["files"][0]["changed"]
    assert tomllib.loads((home / ".codex/config.toml").read_text(encoding="utf-8")) == tomllib.loads(printed.stdout)


def test_an_unknown_client():
    finished = run_cli("setup", "emacs")
    assert finished.returncode == 2
    assert "claude-code" in json.loads(finished.stdout)["fix"]


def test_an_installed_copy_is_started_directly(monkeypatch):
    monkeypatch.setattr(launch, "CHECKOUT", None)
    assert [Path(word).with_suffix("") for word in launch.launch_command()] == [Path(SERVER)]


def test_a_version_managers_shim_is_not_relied_on(monkeypatch, tmp_path):
    monkeypatch.setenv("UV", str(tmp_path / "shims/uv"))
    assert Path(launch.launch_command()[0]).stem == "local-eyes"


def test_a_copy_in_uvs_cache_is_started_from_its_source(monkeypatch, tmp_path):
    touch(tmp_path / "CACHEDIR.TAG")
    monkeypatch.setenv("UV", str(tmp_path / "uv"))
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "archive/environment"))
    monkeypatch.setattr(launch, "CHECKOUT", None)
    monkeypatch.setattr(launch, "origin", lambda: "git+https://git.test/eyes")
    *start, source, server = launch.launch_command()
    assert (start, server) == ([str(tmp_path / "uv"), "tool", "run", "--from"], "local-eyes")
    assert source.endswith("git+https://git.test/eyes")


@pytest.mark.anyio
@pytest.mark.parametrize("name", ["claude-code", "cursor"])
async def test_the_entry_starts_a_server_that_reads_the_projects_files(name, home, tmp_path):
    if not shutil.which("uv"):
        skip_unless_ci("needs uv")
    (project := tmp_path / "project").mkdir()
    saved_text(project / "note.png", "Build failed")
    environment = os.environ | {"UV_NO_SYNC": "1", "UV_OFFLINE": "1", "UV_PROJECT_ENVIRONMENT": sys.prefix}
    printed = subprocess.check_output(["uv", "run", "local-eyes-cli", "setup", name], cwd=ROOT, env=environment)
    entry = json.loads(printed)["mcpServers"]["local-eyes"]
    assert entry["args"][:4] == ["run", "--project", str(ROOT.resolve()), "local-eyes"]
    server = StdioServerParameters(
        command=entry["command"],
        args=[word.replace("${workspaceFolder}", str(project)) for word in entry["args"]],
        env=environment | {"PATH": ""},
        cwd=home if name == "cursor" else project,
    )
    async with Client(server) as client:
        assert (await call_mcp(client, "extract_text", path="note.png"))["text"].strip() == "Build failed"
