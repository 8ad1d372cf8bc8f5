"""Changing a client's configuration files without ever losing one."""

import os
import stat
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from local_eyes.clients.catalogue import Client
from local_eyes.clients.merge import merge_entry
from local_eyes.errors import LocalEyesError
from local_eyes.files import write_atomically

_BY_HAND = "run setup without --write and add the entry by hand"


@dataclass(frozen=True)
class Outcome:
    file: str
    changed: bool
    backup: str | None


def install(client: Client, files: Sequence[Path], command: Sequence[str]) -> list[Outcome]:
    """Every file is checked before any is written."""
    edits = [(file, *_edit(file, client, command)) for file in files]
    return [_write(file, old, new) if new else Outcome(str(file), False, None) for file, old, new in edits]


def _edit(file: Path, client: Client, command: Sequence[str]) -> tuple[bytes | None, str | None]:
    """The file's bytes if it exists, and its new text if it needs one."""
    try:
        if file.exists() and not file.is_file():
            raise ValueError("it is not a file")
        old = file.read_bytes() if file.exists() else None
        # A byte-order mark is not written back: some clients cannot read past one.
        text = (old or b"").decode("utf-8-sig")
        merged = merge_entry(text, client, command)
    except (OSError, ValueError, RecursionError) as error:
        reason = "it is not UTF-8 text" if isinstance(error, UnicodeError) else error
        raise LocalEyesError(
            "bad_setting", f"{file} was left as it is: {reason}.", f"Correct that and run setup again, or {_BY_HAND}."
        ) from None
    return old, None if merged == text else merged


def _write(file: Path, old: bytes | None, text: str) -> Outcome:
    real = file.resolve()  # a link into a dotfiles repository stays a link
    backup = None
    try:
        if old is None:
            write_atomically(real, text)
            return Outcome(str(file), True, None)
        status = real.stat()
        if not (status.st_mode & stat.S_IWUSR and os.access(real, os.W_OK)):
            raise PermissionError("it is read-only")
        backup = _back_up(file, old)
        if status.st_nlink > 1:  # replacing it would part it from its other names
            _rewrite_in_place(real, old, text.encode())
        else:
            write_atomically(real, text)
            if sys.platform != "win32":
                with suppress(PermissionError):
                    os.chown(real, status.st_uid, status.st_gid)
            real.chmod(stat.S_IMODE(status.st_mode))
    except OSError as error:
        saved = f" Its old content is also in {backup}." if backup else ""
        raise LocalEyesError(
            "write_failed",
            f"{file} cannot be written: {error.strerror or error}.{saved}",
            f"Make it writable or free some disk space, or {_BY_HAND}.",
        ) from None
    return Outcome(str(file), True, backup)


def _rewrite_in_place(file: Path, old: bytes, new: bytes) -> None:
    """The file grows before it changes, so that a full disk fails while the old content is still whole."""
    try:
        _overwrite(file, len(old), b"\n" * (len(new) - len(old)))
        _overwrite(file, 0, new)
    except OSError:
        os.truncate(file, len(old))
        with suppress(OSError):
            _overwrite(file, 0, old)
        raise


def _overwrite(file: Path, start: int, content: bytes) -> None:
    """From `start` to the end, on the disk itself."""
    with file.open("r+b") as opened:
        opened.seek(start)
        opened.write(content)
        opened.truncate()
        os.fsync(opened.fileno())


def _back_up(file: Path, content: bytes) -> str:
    """Under a new name each time, and private: these files hold keys."""
    prefix = f"{file.name}.{time.strftime('%Y%m%d-%H%M%S')}-"
    descriptor, name = tempfile.mkstemp(dir=file.parent, prefix=prefix, suffix=".bak")
    os.close(descriptor)
    try:
        _overwrite(Path(name), 0, content)
    except OSError:
        Path(name).unlink()  # half a backup would pass for a whole one
        raise
    return name
