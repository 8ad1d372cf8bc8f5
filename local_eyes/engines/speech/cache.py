"""An in-memory cache of results for parts of recordings. They depend on the file alone, so it only ever saves time."""

import pickle
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached

Value = TypeVar("Value")

# About ten hours of words and speaker embeddings, or ten minutes of audio.
MAX_BYTES = 40 * 2**20


def _size(value: object) -> int:
    return len(pickle.dumps(value))


def _new_cache(max_bytes: int) -> Any:
    @cached(LRUCache(max_bytes, _size), key=lambda key, _: key, condition=threading.Condition())
    def result(_key: Hashable, work: Callable[[], object]) -> object:
        return work()

    return result


# Decoded audio is bulky and soon done with, and must not evict the rest.
_results, _audio = _new_cache(MAX_BYTES), _new_cache(MAX_BYTES // 3)


def memoised(key: Hashable, work: Callable[[], Value], *, is_audio: bool = False) -> Value:
    """The result of `work`, which is done once even when several threads ask at the same time."""
    return cast(Value, (_audio if is_audio else _results)(key, work))


def clear() -> None:
    _results.cache_clear()
    _audio.cache_clear()
