"""Finished results: bounded in memory, and on disk when asked."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from cachetools import LRUCache
from pydantic import BaseModel, ConfigDict

from local_eyes.engines import ENGINES_VERSION
from local_eyes.files import write_atomically
from local_eyes.runtime.request import Request, digest_of
from local_eyes.settings import SHIPPED

RECORDED = SHIPPED / "cache"
ENTRY_FILES = "[0-9a-f]" * 64 + ".json"
_MEMORY_CHARS = 16 * 2**20


class Author(BaseModel):
    model_config = ConfigDict(defer_build=True)

    backend: str
    model: str
    identity: str
    attempts: int


class CacheEntry(BaseModel):
    """The stored format. Users keep these files, so a change needs a new `format` and a migration."""

    model_config = ConfigDict(defer_build=True)

    format: Literal[1] = 1
    key: str
    tool: str
    engines: int
    author: Author | None
    # Made without a model, though one would have added to it.
    lacks_model: bool
    warnings: list[str]
    result: dict[str, Any]

    @property
    def current(self) -> bool:
        return self.engines >= ENGINES_VERSION


def file_name(key: str, by_model: bool) -> str:
    """Answers with and without a model are kept apart, so that a quick look never replaces a recording."""
    return f"{digest_of([key, by_model])}.json"


class Cache:
    def __init__(self) -> None:
        self._memory: LRUCache[str, str] = LRUCache(_MEMORY_CHARS, getsizeof=len)
        self._lock = threading.Lock()

    def get(self, request: Request, key: str, by_model: bool) -> CacheEntry | None:
        """The first valid entry, current ones first. A damaged one is a miss."""
        outdated = None
        for text in self._texts(file_name(key, by_model), request):
            with suppress(ValueError):
                entry = CacheEntry.model_validate_json(text)
                request.tool.result.model_validate(entry.result)
                if entry.key == key and bool(entry.author) == by_model:
                    if entry.current:
                        return entry
                    outdated = outdated or entry
        return outdated

    def put(self, request: Request, entry: CacheEntry) -> None:
        """Raises OSError when the disk refuses; the entry is then in memory only."""
        name, text = file_name(entry.key, bool(entry.author)), entry.model_dump_json() + "\n"
        if len(text) <= self._memory.maxsize:
            with self._lock:
                self._memory[name] = text
        if request.settings.cache:
            write_atomically(request.settings.cache_dir / name, text)

    def _texts(self, name: str, request: Request) -> Iterator[str | bytes]:
        own: Path = request.settings.cache_dir / name
        with self._lock:
            text = self._memory.get(name)
        if text:
            with suppress(OSError):
                if request.settings.cache and not own.is_file():
                    write_atomically(own, text)
            yield text
        for path in (own, RECORDED / name) if request.settings.cache else ():
            with suppress(OSError):
                yield path.read_bytes()
