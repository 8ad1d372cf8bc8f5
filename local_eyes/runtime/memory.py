"""Keeps a worker's memory level. The networks' runtime keeps buffers and kernels for every input size that it meets."""

import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from local_eyes.engines.imaging.network import Network

# What a worker may hold between calls.
WORKING_MB = 525
# And once calls have stopped coming. With the server's own 80 MB that is under 500.
RESTING_MB = 410
# Unloading costs about half a second. With less to gain, the memory is not the networks' anyway.
_WORTH_UNLOADING_MB = 60
_NETWORKS = "local_eyes.engines.imaging.network"
# Options of glibc's `mallopt`, and the thresholds that it reaches by itself once it has met large pictures.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_USUAL_TRIM_BYTES, _USUAL_MMAP_BYTES = 2**26, 2**25


class MemoryTrimmer:
    """The cheapest step first: return freed pages, free the networks' buffers, then load the networks again."""

    def __init__(self, is_call_waiting: Callable[[], bool]) -> None:
        self._is_call_waiting = is_call_waiting
        self._least_mb = 0.0

    def after_call(self) -> None:
        limit = max(WORKING_MB, self._least_mb + _WORTH_UNLOADING_MB)
        if not _fits(limit):
            with _heaps_shrinking():
                for network in _unload():
                    network.warm_up(until=self._is_call_waiting)
            self._least_mb = _trimmed_mb()

    def in_pause(self) -> None:
        """Between an agent's calls there is time to make the kernels that the next ones would wait for."""
        for network in _loaded_networks():
            if not network.is_warm:
                network.warm_up(until=self._is_call_waiting)
        self.after_call()

    def at_rest(self) -> None:
        """The networks that ran last stay ready, as many as there is room for."""
        if _resident_mb() <= RESTING_MB:
            return
        with _heaps_shrinking():
            for network in () if _fits(RESTING_MB) else _unload():
                network.warm_up(until=self._is_call_waiting)
                if not _fits(RESTING_MB):
                    network.unload()
            _trimmed_mb()


def _loaded_networks() -> list["Network"]:
    if _NETWORKS not in sys.modules:
        return []
    from local_eyes.engines.imaging.network import loaded_networks

    return loaded_networks()


def _fits(megabytes: float) -> bool:
    """Whether the process is no larger than this, or can be made so with the networks still loaded."""
    if not (networks := _loaded_networks()) or _resident_mb() <= megabytes or _trimmed_mb() <= megabytes:
        return True
    for network in networks:
        network.free_buffers()
    return _trimmed_mb() <= megabytes


def _unload() -> list["Network"]:
    networks = _loaded_networks()
    for network in networks:
        network.unload()
    return networks


def _resident_mb() -> float:
    import psutil

    return float(psutil.Process().memory_info().rss) / 2**20


def _call_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):
            getattr(ctypes.CDLL(None), function)(*arguments)


def _trimmed_mb() -> float:
    """glibc keeps freed pages until it is asked for them."""
    _call_glibc("malloc_trim", 0)
    return _resident_mb()


@contextmanager
def _heaps_shrinking() -> Iterator[None]:
    """`malloc_trim` leaves the free end of each thread's heap, 45 MB in all. Only freeing something returns that."""
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, 2**17)
    try:
        yield
    finally:
        _call_glibc("mallopt", _M_TRIM_THRESHOLD, _USUAL_TRIM_BYTES)
        _call_glibc("mallopt", _M_MMAP_THRESHOLD, _USUAL_MMAP_BYTES)
