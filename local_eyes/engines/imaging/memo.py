"""Remembering what was made of the very same pixels, so that a second screenshot costs only its changes."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, Generic, TypeVar

import numpy as np
from cachetools import LRUCache
from xxhash import xxh3_128_digest

from local_eyes.engines.imaging.pixels import Pixels

Outcome = TypeVar("Outcome")
# The hash is forty times as quick as SHA-256. With a seed that nobody knows, two pictures cannot be made to share one.
_SEED = secrets.randbits(64)


def content_key(pixels: Pixels) -> Hashable:
    return xxh3_128_digest(np.ascontiguousarray(pixels).data, _SEED), pixels.shape


class Memo(Generic[Outcome]):
    """A pure function of each of many inputs, with its latest results kept, by default by an array's content."""

    def __init__(
        self,
        work: Callable[[Iterator[Any]], Iterable[Outcome]],
        capacity: int,
        key: Callable[[Any], Hashable] = content_key,
    ) -> None:
        """`work` is given the inputs that are new, and gives a result for each, in their order."""
        self._work, self._key = work, key
        self._kept: LRUCache[Hashable, Outcome] = LRUCache(capacity)
        # Held during the work, so that a result that another thread is working on is waited for.
        self._lock = threading.Lock()

    def each(self, inputs: Iterable[Any]) -> list[Outcome]:
        """Inputs are drawn only as `work` asks for them, so making them overlaps with the networks' runs."""
        keys: list[Hashable] = []
        results: dict[Hashable, Any] = {}
        awaited: deque[Hashable] = deque()

        def new_inputs() -> Iterator[Any]:
            for item in inputs:
                keys.append(key := self._key(item))
                if key not in results:
                    results[key] = self._kept.get(key)
                    if results[key] is None:
                        awaited.append(key)
                        yield item

        with self._lock:
            for result in self._work(new_inputs()):
                key = awaited.popleft()
                results[key] = self._kept[key] = result
        return [results[key] for key in keys]

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()
