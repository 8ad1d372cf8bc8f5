"""What was already worked out about recordings. It depends on the file alone, so it only ever saves time."""

import pickle
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached

Value = TypeVar("Value")

# About ten hours of words and voice embeddings, or ten minutes of sound.
MAX_BYTES = 40 * 2**20


def _size(value: object) -> int:
    return len(pickle.dumps(value))


def _store(max_bytes: int) -> Any:
    @cached(LRUCache(max_bytes, _size), key=lambda key, _: key, condition=threading.Condition())
    def result(_key: Hashable, work: Callable[[], object]) -> object:
        return work()

    return result


# Sound is bulky and soon done with, and must not push the rest out.
_results, _sounds = _store(MAX_BYTES), _store(MAX_BYTES // 3)


def remembered(key: Hashable, work: Callable[[], Value], *, is_sound: bool = False) -> Value:
    """The result of `work`, which is done once even when several threads ask at the same time."""
    return cast(Value, (_sounds if is_sound else _results)(key, work))


def forget() -> None:
    _results.cache_clear()
    _sounds.cache_clear()
