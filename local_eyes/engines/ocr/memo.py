"""Remembering what was made of the very same pixels, so that a second screenshot costs only its changes."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

import numpy as np

from local_eyes.engines.imaging.network import in_parallel
from local_eyes.engines.imaging.pixels import Pixels

Outcome = TypeVar("Outcome")


def content_key(pixels: Pixels) -> Hashable:
    return hashlib.sha256(np.ascontiguousarray(pixels).data).digest(), pixels.shape


class Recent(Generic[Outcome]):
    """The latest `capacity` results, by key."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._known: OrderedDict[Hashable, Future[Outcome]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, work: Callable[[], Outcome]) -> Outcome:
        """A result that another thread is working on is waited for. One that failed is not kept."""
        mine: Future[Outcome] = Future()
        with self._lock:
            known = self._known.setdefault(key, mine)
            self._known.move_to_end(key)
            if len(self._known) > self._capacity:
                self._known.popitem(last=False)
        if known is mine:
            try:
                mine.set_result(work())
            except BaseException as error:
                with self._lock:
                    self._known.pop(key, None)
                mine.set_exception(error)
        return known.result()

    def clear(self) -> None:
        with self._lock:
            self._known.clear()


class Memo(Recent[Outcome]):
    """A pure function of an array, with its latest results kept by the array's content."""

    def __init__(self, work: Callable[[Pixels], Outcome], capacity: int) -> None:
        super().__init__(capacity)
        self._work = work

    def one(self, pixels: Pixels) -> Outcome:
        return self.get(content_key(pixels), lambda: self._work(pixels))

    def each(self, inputs: Sequence[Pixels]) -> list[Outcome]:
        return in_parallel(self.one, inputs)
