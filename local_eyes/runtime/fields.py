"""A result's fields while they grow. Adding a unit or reading a page costs only its own size, not the result's."""

import hashlib
import json
import threading
from collections.abc import Mapping
from itertools import chain
from typing import Any


class GrowingFields:
    """One thread adds units while others read. Lists and strings are appended, and any other value is set once."""

    def __init__(self, fields: Mapping[str, Any] | None = None) -> None:
        self._joined = dict(fields or {})
        self._unjoined: list[Mapping[str, Any]] = []
        # For each field, the length that was hashed last and the running hash up to there.
        self._hashed: dict[str, tuple[int, hashlib._Hash]] = {}
        self._lock = threading.Lock()

    def add(self, unit: Mapping[str, Any]) -> None:
        with self._lock:
            self._unjoined.append(unit)

    def snapshot(self) -> dict[str, Any]:
        """All that has been added. Later units do not change it."""
        with self._lock:
            if self._unjoined:
                units, self._unjoined = [self._joined, *self._unjoined], []
                names = dict.fromkeys(chain.from_iterable(units))
                self._joined = {name: _join([unit.get(name) for unit in units]) for name in names}
            return self._joined

    def digest(self, name: str, count: int) -> str:
        """Of a field's first `count` characters or items, or of all of any other value."""
        value = self.snapshot().get(name)
        if not isinstance(value, list | str):
            return hashlib.sha256(_as_bytes(value)).hexdigest()
        start, running = self._hashed.get(name, (0, hashlib.sha256()))
        start, running = (start, running.copy()) if start <= count else (0, hashlib.sha256())
        part = value[start:count]
        running.update(part.encode(errors="surrogatepass") if isinstance(part, str) else b"".join(map(_as_bytes, part)))
        self._hashed[name] = count, running
        return running.hexdigest()


def _join(values: list[Any]) -> Any:
    given = [value for value in values if value is not None]
    if len(given) > 1 and isinstance(given[-1], list | str):
        return "".join(given) if isinstance(given[-1], str) else list(chain.from_iterable(given))
    return given[-1] if given else None


def _as_bytes(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True).encode() + b"\n"
