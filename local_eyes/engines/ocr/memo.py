"""Remembering what was made of the very same pixels, so that a second screenshot costs only its changes."""

import secrets
import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from cachetools import LRUCache, cached
from xxhash import xxh3_128_digest

from local_eyes.engines.imaging.network import in_parallel
from local_eyes.engines.imaging.pixels import Pixels

Outcome = TypeVar("Outcome")
# The hash is forty times as quick as SHA-256. With a seed that nobody knows, two pictures cannot be made to share one.
_SEED = secrets.randbits(64)


def content_key(pixels: Pixels) -> Hashable:
    return xxh3_128_digest(np.ascontiguousarray(pixels).data, _SEED), pixels.shape


class Memo(Generic[Outcome]):
    """A pure function with its latest results kept, by default by the content of its one array."""

    def __init__(self, work: Callable[..., Outcome], capacity: int, key: Callable[..., Hashable] = content_key) -> None:
        # With a condition, a result that another thread is working on is waited for.
        self.one = cached(LRUCache[Hashable, Outcome](capacity), key, condition=threading.Condition())(work)
        self.clear = self.one.cache_clear

    def each(self, inputs: Sequence[Any]) -> list[Outcome]:
        return in_parallel(self.one, inputs)
