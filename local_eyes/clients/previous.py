"""What the command of an existing entry sets, carried over to the new one. Dropping it could switch the root off."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from shutil import which

from local_eyes.clients.launch import SERVER

# `env`, its variables and the options that only take variables away.
_ENV_WORD = re.compile(r"\w+=.*|-i?|--ignore-environment|--unset=.*|-u.*", re.DOTALL)
# These choose how uv installs the server, and not how it behaves.
_UV_PLAIN_WORDS = {"run", "tool", "--", "-q", "--quiet", "--frozen", "--locked", "--offline", "--no-sync", "--no-dev"}
_UV_PLAIN_WORDS |= {"--all-extras", "--inexact", "--refresh", "--isolated"}
_UV_OPTIONS = {"--project", "--directory", "--from", "--env-file", "--extra", "--with", "--python", "-p"}


@dataclass
class _Command:
    env_prefix: list[str]
    server_flags: list[str] = field(default_factory=list)
    uv_env_files: list[str] = field(default_factory=list)
    directory: Path = field(default_factory=Path)
    checkout: Path | None = None


def carried_over(previous: Sequence[str], command: Sequence[str]) -> list[str]:
    """`command`, with the settings of `previous`. Raises ValueError when they cannot be known or kept."""
    if not previous or _is_gone(previous):
        return list(command)
    old, new = _parse(previous), _parse(command)
    *launcher, server = command
    if old.uv_env_files and not launcher:
        raise _cannot_keep("uv with --env-file")
    for file in old.uv_env_files:
        launcher += ["--env-file", _from(old.directory, file)]
    flags = _split_values(old.server_flags, {"--env-file"})
    flags = [_from(old.directory, word) if flags[i - 1 : i] == ["--env-file"] else word for i, word in enumerate(flags)]
    if old.checkout and old.checkout != new.checkout and (own_settings := old.checkout / ".env").is_file():
        if "--env-file" in flags:
            raise _cannot_keep(f"a checkout that also reads {own_settings}")
        flags += ["--env-file", str(own_settings)]
    return [*old.env_prefix, *launcher, server, *flags]


def _parse(command: Sequence[str]) -> _Command:
    start = 0
    if _program(command[0]) == "env":
        start = 1
        while start < len(command) - 1 and (_ENV_WORD.fullmatch(command[start]) or command[start - 1] == "-u"):
            start += 1
    parsed = _Command(list(command[:start]))
    program, *words = command[start:] or command
    if _program(program) == SERVER:
        parsed.server_flags = words
        # CHECKOUT/.venv/bin/local-eyes
        parsed.checkout = next((path for path in Path(program).parents[2:3] if _is_checkout(path)), None)
    elif _program(program) in ("uv", "uvx"):
        _parse_uv(_split_values(words, _UV_OPTIONS), parsed)
    else:
        raise _cannot_keep(f"`{PureWindowsPath(command[0].partition(' ')[0]).name}`")
    return parsed


def _parse_uv(words: list[str], parsed: _Command) -> None:
    given: dict[str, str] = {}
    remaining = iter(words)
    for word in remaining:
        if word == "--env-file":
            parsed.uv_env_files.append(next(remaining, ""))
        elif word in _UV_OPTIONS:
            given[word] = next(remaining, "")
        elif _program(word) == SERVER:
            parsed.server_flags = list(remaining)
            parsed.directory = Path(given.get("--directory", ""))
            project = parsed.directory / given.get("--project", "")
            parsed.checkout = project if _is_checkout(project) else None
            return
        elif word not in _UV_PLAIN_WORDS:
            break
    raise _cannot_keep("uv with options or a program of its own")


def _split_values(words: list[str], options: set[str]) -> list[str]:
    """`--option=value` as two words."""
    return [part for word in words for part in (word.split("=", 1) if word.partition("=")[0] in options else [word])]


def _program(word: str) -> str:
    """Empty for a whole command line in one word."""
    return "" if re.search(r"\w=|\s[-/]", word) else PureWindowsPath(word).name.lower().removesuffix(".exe")


def _is_gone(command: Sequence[str]) -> bool:
    """A lone program that no longer exists sets nothing."""
    return len(command) == 1 and _program(command[0]) not in ("", SERVER) and not which(command[0])


def _is_checkout(folder: Path) -> bool:
    return folder.is_absolute() and (folder / "pyproject.toml").is_file()


def _from(directory: Path, file: str) -> str:
    """The new command changes no folder. A client expands its own variables, such as ${workspaceFolder}."""
    return file if directory == Path() or file.startswith(("$", "~")) else str(directory / file)


def _cannot_keep(wrapper: str) -> ValueError:
    return ValueError(
        f"its {SERVER} entry starts the server through {wrapper}, and what that sets, such as LOCAL_EYES_ROOT, "
        "would be lost. Those settings can go in the entry's variables, and the command can then be removed"
    )
