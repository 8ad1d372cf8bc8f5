"""Compiled networks on disk, which load in a quarter of the time that compiling takes.

OpenVINO's own cache writes in place and trusts what it finds, so a damaged or half-written file can crash the process.
Here, any trouble with a file only means that the network is compiled again.
"""

import hashlib
import os
import zlib
from contextlib import suppress
from pathlib import Path

from local_eyes.files import write_atomically

# Enough for a few versions of every network, as installations side by side share the folder.
MAX_FILES = 48
_CHECKSUM_BYTES = 4

_folder: Path | None = None


def keep_in(folder: Path | None) -> None:
    """Networks that this process loads from now on are kept here. None: they are not kept."""
    global _folder
    _folder = folder


def file_for(weights: Path, compiler: object) -> Path | None:
    """`compiler` is all else that the result depends on: the runtime's version, the processor and the options."""
    if _folder is None:
        return None
    digest = hashlib.sha256(weights.read_bytes())
    digest.update(repr(compiler).encode())
    return _folder / f"{weights.stem}-{digest.hexdigest()[:32]}.blob"


def read(file: Path) -> bytes | None:
    """None when the file is missing or damaged, or when another user could have written it."""
    try:
        with file.open("rb") as opened:
            if not _is_private(os.fstat(opened.fileno())):
                return None
            checksum, blob = opened.read(_CHECKSUM_BYTES), opened.read()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(file)  # the least recently used go first
    return blob if checksum == _checksum(blob) else None


def write(file: Path, blob: bytes) -> None:
    with suppress(OSError):
        write_atomically(file, _checksum(blob) + blob)
        # A process that was killed while it wrote leaves a .tmp file.
        kept = [*file.parent.glob("*.blob"), *file.parent.glob("*.tmp")]
        for old in sorted(kept, key=lambda path: path.stat().st_mtime)[:-MAX_FILES]:
            old.unlink()


def _checksum(blob: bytes) -> bytes:
    return zlib.crc32(blob).to_bytes(_CHECKSUM_BYTES)


def _is_private(status: os.stat_result) -> bool:
    # Windows gives no owner here; there, the user's profile folder is private as a whole.
    return not hasattr(os, "geteuid") or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)
