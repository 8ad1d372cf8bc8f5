import json
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from local_eyes.clients import jsonc
from local_eyes.clients.catalogue import CLIENTS
from local_eyes.clients.merge import merge_entry

COMMAND = ["C:\\Tools\\uv.exe", "run", "--project", "/home/zoë/local-eyes", "local-eyes"]
ENTRY = {"command": COMMAND[0], "args": COMMAND[1:]}


def merged(text, client="claude-desktop", command=COMMAND):
    result = merge_entry(text, CLIENTS[client], command)
    assert merge_entry(result, CLIENTS[client], command) == result
    return result


def only_adds(old, new):
    remaining = iter(new)
    return all(character in remaining for character in old)


def test_the_entry_is_written_in_the_files_own_style():
    old = (
        '// mine\n{\n\t"mcpServers": {\n\t\t"docs": {"url": "https://a.test//b"} // why, "not"\n\t},\n\t"x": 1.50\n}\n'
    )
    assert merged(old, command=["/bin/local-eyes"]) == (
        '// mine\n{\n\t"mcpServers": {\n\t\t"docs": {"url": "https://a.test//b"}, // why, "not"\n'
        '\t\t"local-eyes": {\n\t\t\t"command": "/bin/local-eyes",\n\t\t\t"args": []\n\t\t}\n\t},\n\t"x": 1.50\n}\n'
    )


@pytest.mark.parametrize(
    "old",
    [
        "",
        "// nothing { yet",
        "{}",
        '{"a":[1,2,],"mcpServers":{/* none, yet */},}',
        '{"mcpServers": {"b": {} /* } */ , // last\n}}',
        '{"mcpServers": {"lost": {}}, "mcpServers": {}}',
        '{"projects": {"/a": {"mcpServers": {}}}, "text": "/* \\" ,}"}',
    ],
)
def test_json_gains_the_entry_and_loses_nothing(old):
    new, before = merged(old), jsonc.parse(old)
    assert jsonc.parse(new) == before | {"mcpServers": before.get("mcpServers", {}) | {"local-eyes": ENTRY}}
    assert only_adds(old.strip(), new)


WORDS = st.text('ab"\\/*,{}[]: \né', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | WORDS, lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=6
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(others=st.dictionaries(WORDS, VALUES, max_size=3), indent=st.sampled_from([None, 0, 4, "\t"]))
def test_strict_json_stays_strict(others, indent):
    old = json.dumps(others | {"mcpServers": others}, indent=indent)
    assert json.loads(merged(old)) == others | {"mcpServers": others | {"local-eyes": ENTRY}}


def test_an_older_entry_keeps_its_variables_flags_and_comments():
    new = merged(
        '{"mcpServers": {"local-eyes": {"command": "uv", "env": {"A": "1"},\n'
        '"args": ["--directory", "/old/local-eyes", "run", "local-eyes", // replays\n"--cache"]}}}'
    )
    entry = jsonc.parse(new)["mcpServers"]["local-eyes"]
    assert entry == ENTRY | {"args": [*COMMAND[1:], "--cache"], "env": {"A": "1"}}
    assert "// replays" in new


@pytest.mark.parametrize(
    ("old", "path"), [("{}", ["mcp"]), ('{"mcp": {"servers": {}}}', ["mcp", "servers"])], ids=["1", "2"]
)
def test_both_opencode_layouts(old, path):
    servers = json.loads(merged(old, "opencode"))
    for key in path:
        servers = servers[key]
    assert servers == {"local-eyes": {"type": "local", "command": COMMAND}}


@pytest.mark.parametrize(
    "old",
    [
        "",
        "# mine\nmodel = 'small' # quick",
        "[mcp_servers.docs]\ncommand = 'docs' # why\n\n# about the terminal\n[tui]\nx = 1\n",
        "[mcp_servers.a]\nurl = 'a'\n[tui]\nx = 1\n[mcp_servers.b]\nurl = 'b'\n",
        "mcp_servers = { docs = { command = 'docs' } }\n",
        "mcp_servers.docs.command = 'docs'\nmodel = 'small'\n",
        "[mcp_servers]\ndocs = { command = 'docs' }\n",
        "[mcp_servers.local-eyes.env]\nA = '1' # kept\n",
    ],
)
def test_toml_gains_the_entry_and_loses_nothing(old):
    new = merged(old, "codex")
    assert tomllib.loads(new)["mcp_servers"]["local-eyes"].items() >= ENTRY.items()
    assert only_adds("".join(old.split()), new)


def test_an_older_toml_entry_keeps_its_time_out_and_comments():
    old = "[mcp_servers.local-eyes]\ncommand = 'uv' # mine\nargs = [\n  'run', # why\n  'local-eyes',\n]\n"
    old += "startup_timeout_sec = 9\n"
    new = merged(old, "codex")
    assert tomllib.loads(new)["mcp_servers"]["local-eyes"].items() >= (ENTRY | {"startup_timeout_sec": 9}).items()
    assert "# mine" in new
    assert "# why" in new


def replaced(old, command=COMMAND):
    text = json.dumps({"mcpServers": {"local-eyes": {"command": old[0], "args": old[1:]}}})
    entry = json.loads(merged(text, command=command))["mcpServers"]["local-eyes"]
    return [entry["command"], *entry["args"]]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            ["/usr/bin/env", "-u", "A", "LOCAL_EYES_ROOT=/srv/local-eyes", "/old/bin/local-eyes", "--cache"],
            ["/usr/bin/env", "-u", "A", "LOCAL_EYES_ROOT=/srv/local-eyes", *COMMAND, "--cache"],
        ),
        (
            ["uv", "run", "--env-file", "/a.env", "--frozen", "--env-file=/b.env", "local-eyes"],
            [*COMMAND[:-1], "--env-file", "/a.env", "--env-file", "/b.env", "local-eyes"],
        ),
        (
            ["uv", "--directory", "/old", "run", "--env-file", "a.env", "local-eyes", "--env-file", "b.env"],
            [*COMMAND[:-1], "--env-file", str(Path("/old/a.env")), "local-eyes", "--env-file", str(Path("/old/b.env"))],
        ),
        (["uvx", "--from", "git+https://git.test/local-eyes", "local-eyes", "--cache"], [*COMMAND, "--cache"]),
        (["/moved/away/start"], COMMAND),
    ],
)
def test_what_an_older_command_sets_is_kept(old, new):
    assert replaced(old) == new


@pytest.mark.parametrize("old", [["uv", "run", "--project", "{}", "local-eyes"], ["{}/.venv/bin/local-eyes"]])
def test_another_checkouts_settings_are_kept(tmp_path, old):
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / ".env").write_text("LOCAL_EYES_ROOT=pictures")
    old = [word.format(tmp_path) for word in old]
    assert replaced(old) == [*COMMAND, "--env-file", str(tmp_path / ".env")]
    assert replaced(old, command=old) == old


@pytest.mark.parametrize(
    "old",
    [
        ["bash", "-lc", "LOCAL_EYES_ROOT=/srv exec /bin/local-eyes"],
        ["bash", "-lc", "local-eyes"],
        ["env", "-S", "LOCAL_EYES_ROOT=/srv local-eyes"],
        ["env LOCAL_EYES_ROOT=/srv /bin/local-eyes"],
        ["docker", "run", "-i", "-v", "/srv:/srv", "local-eyes"],
        ["uv", "run", "dotenv", "run", "local-eyes"],
        ["uv", "run", "--env-file", "/a.env", "local-eyes"],
        [sys.executable],
    ],
)
def test_a_command_whose_settings_cannot_be_kept_is_not_replaced(old):
    with pytest.raises(ValueError, match="would be lost"):
        replaced(old, command=["/bin/local-eyes"])


def test_vs_code_gets_no_variable_that_fails_with_several_folders(home):
    assert "workspaceFolder" not in merged("{}", "vscode")
    older = json.dumps({"servers": {"local-eyes": ENTRY | {"cwd": "${workspaceFolder}"}}})
    assert json.loads(merged(older, "vscode"))["servers"]["local-eyes"]["cwd"] == str(home)
