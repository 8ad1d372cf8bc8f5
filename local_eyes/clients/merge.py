"""Our entry, merged into the text of a client's configuration."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from local_eyes.clients import jsonc, toml
from local_eyes.clients.catalogue import Client
from local_eyes.clients.launch import SERVER
from local_eyes.clients.previous import carried_over


def merge_entry(text: str, client: Client, command: Sequence[str]) -> str:
    """An entry that is already there keeps its variables, its server flags and whatever else the user gave it.

    Raises ValueError for a text that is broken, or cannot take the entry without harm.
    """
    syntax = toml if client.is_toml else jsonc
    expected = syntax.parse(text)
    path = _entry_path(expected, client)
    entry = _object_at(expected, path)
    if "url" in entry:
        raise ValueError(f"its {SERVER} entry connects by URL, and would no longer work")
    command = carried_over(_words(entry.get("command")) + _words(entry.get("args")), command)
    if client.flags and client.flags[0] not in command:
        command += client.flags
    merged = text.replace("\r\n", "\n")
    changes = {
        key: value
        for key, value in client.entry(command).items()
        if key not in entry or (entry[key] != value and key not in client.defaults)
    }
    if client.failing_cwd and entry.get("cwd") == client.failing_cwd:
        changes["cwd"] = str(Path.home())
    if not changes:
        return text
    for key, value in changes.items():
        merged = syntax.assign(merged, [*path, key], value)
    entry.update(changes)
    if syntax.parse(merged) != expected:
        raise ValueError("its layout cannot be edited without changing another setting")
    return merged.replace("\n", "\r\n") if "\r\n" in text else merged


def _entry_path(configuration: Any, client: Client) -> list[str]:
    section = _object_at(configuration, [client.section])
    # opencode 2 keeps its servers one level down. It also reads the older layout, which a new file gets.
    nested = client.section == "mcp" and isinstance(section.get("servers"), dict) and "type" not in section["servers"]
    return [client.section, "servers", SERVER] if nested and SERVER not in section else [client.section, SERVER]


def _object_at(value: Any, path: Sequence[str]) -> dict[str, Any]:
    """The object at `path`, added if it is absent."""
    if not isinstance(value, dict):
        raise ValueError("it does not hold an object of settings")
    for key in path:
        if not isinstance(value := value.setdefault(key, {}), dict):
            raise ValueError(f"`{key}` is not an object")
    return value


def _words(value: Any) -> list[str]:
    return [word for word in (value if isinstance(value, list) else [value]) if isinstance(word, str)]
