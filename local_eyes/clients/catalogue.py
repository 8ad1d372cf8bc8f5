"""Where each client keeps its servers, and how it spells one."""

import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from local_eyes.errors import LocalEyesError

# The first start may install packages. Codex would give up after ten seconds.
STARTUP_SECONDS = 120
# Codex passes on few variables, and the clipboard and the screen need these.
_DISPLAY_VARIABLES = ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"]


@dataclass(frozen=True)
class Client:
    files: Callable[[], list[Path]]  # the user's own configuration, for all projects
    section: str = "mcpServers"
    transport: str | None = "stdio"
    is_toml: bool = False
    has_args: bool = True  # without, `command` is the whole list
    flags: tuple[str, ...] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)  # never written over the user's own values
    failing_cwd: str | None = None  # an entry that has this `cwd` gets the home folder instead

    def entry(self, command: list[str]) -> dict[str, Any]:
        start = {"command": command[0], "args": command[1:]} if self.has_args else {"command": command}
        return {**({"type": self.transport} if self.transport else {}), **start, **self.defaults}


def _path_in(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()


def _application_folder(name: str) -> Path:
    system: str = sys.platform
    if system == "darwin":
        return Path.home() / "Library/Application Support" / name
    if system == "win32":
        return _path_in("APPDATA", Path.home() / "AppData/Roaming") / name
    return _path_in("XDG_CONFIG_HOME", Path.home() / ".config") / name


def _existing_or_first(*files: Path) -> list[Path]:
    return [file for file in files if file.exists()] or [files[0]]


def _claude_desktop() -> list[Path]:
    # Installed as a Windows package, it reads a private copy of the roaming folder.
    packages = _path_in("LOCALAPPDATA", Path.home() / "AppData/Local") / "Packages"
    folders = sorted(packages.glob("Claude_*/LocalCache/Roaming/Claude")) or [_application_folder("Claude")]
    return _existing_or_first(*(folder / "claude_desktop_config.json" for folder in folders))


def _cline() -> list[Path]:
    """Its command line and its VS Code extension may each have a file."""
    name = "settings/cline_mcp_settings.json"
    shared = _path_in("CLINE_MCP_SETTINGS_PATH", _path_in("CLINE_DIR", Path.home() / ".cline") / "data" / name)
    return _existing_or_first(shared, _application_folder("Code") / "User/globalStorage/saoudrizwan.claude-dev" / name)


def _opencode() -> list[Path]:
    """It reads both names, and `.jsonc` wins."""
    folder = _path_in("XDG_CONFIG_HOME", Path.home() / ".config") / "opencode"
    return _existing_or_first(folder / "opencode.json", folder / "opencode.jsonc")[-1:]


CLIENTS = {
    "claude-code": Client(lambda: [_path_in("CLAUDE_CONFIG_DIR", Path.home()) / ".claude.json"]),
    "claude-desktop": Client(_claude_desktop, transport=None),
    # Cursor starts a user's servers in the home folder, and ignores `cwd`.
    "cursor": Client(lambda: [Path.home() / ".cursor/mcp.json"], flags=("--workdir", "${workspaceFolder}")),
    "codex": Client(
        lambda: [_path_in("CODEX_HOME", Path.home() / ".codex") / "config.toml"],
        section="mcp_servers",
        transport=None,
        is_toml=True,
        defaults={
            "startup_timeout_sec": STARTUP_SECONDS,
            **({"env_vars": _DISPLAY_VARIABLES} if sys.platform == "linux" else {}),
        },
    ),
    "cline": Client(_cline),
    "opencode": Client(_opencode, section="mcp", transport="local", has_args=False),
    # ${workspaceFolder} would stop the start when several folders are open, or none. The server asks for roots instead.
    "vscode": Client(
        lambda: [_application_folder("Code") / "User/mcp.json"], section="servers", failing_cwd="${workspaceFolder}"
    ),
}


def find_client(name: str) -> Client:
    """`VS Code`, `vs-code` and `vscode` are one name."""
    wanted = "".join(filter(str.isalnum, name.lower()))
    for known, client in CLIENTS.items():
        if known.replace("-", "") == wanted:
            return client
    raise LocalEyesError("bad_argument", f"{name[:80]} is not a known client.", f"Pass one of: {', '.join(CLIENTS)}.")
