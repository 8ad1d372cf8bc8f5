"""Bytes of unknown length, held to a limit."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from local_eyes.errors import LocalEyesError
from local_eyes.media.source import MAX_DOWNLOAD_BYTES, MAX_IMAGE_BYTES, Kind

CHUNK_BYTES = 2**20

OnProgress = Callable[[float, float | None], None]


def byte_limit(kind: Kind) -> int:
    return MAX_IMAGE_BYTES if kind == "image" else MAX_DOWNLOAD_BYTES


def over_limit(label: str, limit: int) -> LocalEyesError:
    return LocalEyesError(
        "too_large",
        f"{label} is over the limit of {limit / 2**20:.0f} MB.",
        "Pass a smaller file. A recording of any size can be saved first and passed as a path.",
    )


def capped(chunks: Iterable[bytes], label: str, limit: int) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise over_limit(label, limit)
        yield chunk


def save(chunks: Iterable[bytes], path: Path) -> Path:
    with path.open("wb") as file:
        file.writelines(chunks)
    return path
