import codecs
import json
import stat
import sys
from pathlib import Path

import pytest

from local_eyes.clients import install as installing
from local_eyes.clients.catalogue import CLIENTS
from local_eyes.errors import LocalEyesError

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")


def install(file, client="cursor"):
    return installing.install(CLIENTS[client], [file], ["/bin/local-eyes"])[0]


def test_backs_up_once_and_then_changes_nothing(home):
    (file := home / "mcp.json").write_bytes(b'{"a": 1}')
    first, second = install(file), install(file)
    assert Path(first.backup).read_bytes() == b'{"a": 1}'
    assert (first.changed, second.changed, second.backup) == (True, False, None)
    assert set(home.iterdir()) == {file, Path(first.backup)}


@pytest.mark.parametrize(("client", "text"), [("cursor", '{\n  // é\n  "a": 1\n}\n'), ("codex", "# é\na = 1\n")])
def test_a_file_saved_on_windows_works_like_a_clean_one(home, client, text):
    (clean := home / "clean").write_bytes(text.encode())
    (windows := home / "windows").write_bytes(codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode())
    install(clean, client)
    install(windows, client)
    assert windows.read_bytes() == clean.read_bytes().replace(b"\n", b"\r\n")


@pytest.mark.parametrize(
    ("client", "content", "cause"),
    [
        ("cursor", b'{\n"a": 1\n"b": 2}', "line 3"),
        ("cursor", b"{,}", "line 1"),
        ("cursor", b"{} /* open", "line 1"),
        ("cursor", b"[]", "object"),
        ("cursor", b"[" * 5000, "recursion"),
        ("cursor", b'{"mcpServers": []}', "`mcpServers` is not an object"),
        ("cursor", b'{"mcpServers": {"local-eyes": {"url": "http://127.0.0.1:8765/mcp"}}}', "by URL"),
        ("cursor", "{}".encode("utf-16"), "UTF-8"),
        ("codex", b"a = 1\n[broken\n", "line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_left_untouched(home, client, content, cause):
    (file := home / "settings").write_bytes(content)
    with pytest.raises(LocalEyesError, match=cause):
        install(file, client)
    assert (file.read_bytes(), list(home.iterdir())) == (content, [file])


@posix_only
def test_links_and_permissions_stay(home):
    (real := home / "dotfiles.json").write_text("{}")
    real.chmod(0o640)
    (link := home / "mcp.json").symlink_to(real)
    backup = Path(install(link).backup)
    assert link.is_symlink()
    assert "local-eyes" in json.loads(real.read_text())["mcpServers"]
    assert (stat.S_IMODE(real.stat().st_mode), stat.S_IMODE(backup.stat().st_mode)) == (0o640, 0o600)
    (twin := home / "twin.json").hardlink_to(real)
    install(twin, "vscode")
    assert twin.samefile(real)


def test_a_read_only_file_is_not_replaced(home):
    (file := home / "mcp.json").write_text("{}")
    file.chmod(0o444)
    with pytest.raises(LocalEyesError, match="read-only"):
        install(file)
    assert file.read_text() == "{}"


def test_a_failed_write_leaves_the_old_file(home, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    (file := home / "mcp.json").write_text("{}")
    monkeypatch.setattr(Path, "replace", full_disk)
    with pytest.raises(LocalEyesError, match="No space"):
        install(file)
    assert file.read_text() == "{}"


@posix_only
@pytest.mark.parametrize("room", [4, 40], ids=["for no backup", "for the backup alone"])
def test_a_full_disk_leaves_a_hard_linked_file_whole(home, room):
    import resource

    (file := home / "mcp.json").write_bytes(old := b'{"mcpServers": {}, "mine": 1}')
    (home / "twin.json").hardlink_to(file)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(LocalEyesError, match="too large"):
            install(file)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path.read_bytes() for path in home.iterdir()} == {old}
