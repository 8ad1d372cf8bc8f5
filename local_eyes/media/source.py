"""Media that has been opened: one local file, and the digest that identifies its content."""

import hashlib
import io
import os
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, Literal

from local_eyes.errors import LocalEyesError

Kind = Literal["image", "document", "recording"]

MAX_IMAGE_BYTES = 25 * 2**20
MAX_PIXELS = 50_000_000
MAX_DOWNLOAD_BYTES = 500 * 2**20
# Recordings are streamed, so a local one may be any size.
_MAX_BYTES: dict[Kind, float] = {"image": MAX_IMAGE_BYTES, "document": MAX_DOWNLOAD_BYTES, "recording": float("inf")}
# Past this, hashing takes long enough to be felt.
_SLOW_HASH_BYTES = 100 * 2**20

LIVE_SOURCES = ("-", "clipboard", "latest", "screen")
_URL = re.compile(r"data:|(?!file:)[a-z][a-z0-9+.-]+://", re.IGNORECASE)

Version = tuple[int, int, int, int]


def is_path(source: str) -> bool:
    return source not in LIVE_SOURCES and not _URL.match(source)


def is_data_url(source: str) -> bool:
    return source[:5].lower() == "data:"


def file_version(path: Path) -> Version:
    """Changes whenever the file is rewritten or replaced."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True)
class Media:
    path: Path
    label: str  # what was really opened, for `_meta.source`
    digest: str
    version: Version
    # A small file's bytes as they were hashed: the next screenshot may overwrite it while we work.
    data: bytes | None = field(repr=False)
    # A video site's own subtitles, as (SRT or WebVTT file, language).
    subtitles: tuple[Path, str] | None = None

    @property
    def size(self) -> int:
        return self.version[1]

    def open(self) -> BinaryIO:
        return self.path.open("rb") if self.data is None else io.BytesIO(self.data)

    def unchanged(self) -> bool:
        # Without the last number: backup and indexing programs touch a file's attributes, not its content.
        return self.path.is_file() and file_version(self.path)[:-1] == self.version[:-1]


def open_file(path: Path, kind: Kind, label: str | None = None, *, portable_digest: bool = True) -> Media:
    """Without `portable_digest`, a huge file is known by its place and version, which only this machine can check."""
    label = label or os.fsencode(path).decode(errors="replace")
    try:
        version = file_version(path)
        size = version[1]
        check_size(label, size, _MAX_BYTES[kind])
        data = path.read_bytes() if size <= MAX_IMAGE_BYTES else None
        if data is not None:
            digest = hashlib.sha256(data).hexdigest()
        elif portable_digest or size < _SLOW_HASH_BYTES:
            digest = _hash_large_file(path, version)
        else:
            digest = hashlib.sha256(repr((path, version)).encode()).hexdigest()
    except OSError as error:
        raise LocalEyesError(
            "not_allowed", f"{label} cannot be read: {error.strerror}.", "Pass a file that this user may read."
        ) from None
    if not size:
        raise LocalEyesError("damaged_media", f"{label} is empty.", "Save or export the file again.")
    return Media(path, label, digest, version, data)


def check_size(label: str, size: int, limit: float) -> None:
    if size > limit:
        raise LocalEyesError(
            "too_large",
            f"{label} is {size / 2**20:.1f} MB; the limit is {limit / 2**20:.0f} MB.",
            "Pass a smaller file: compress it, or split it into parts.",
        )


@lru_cache(maxsize=64)
def _hash_large_file(path: Path, _version: Version) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
