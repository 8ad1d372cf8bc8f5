"""Keeps a worker's memory level. The networks' runtime keeps buffers and kernels for every input size that it meets."""

import ctypes
import sys
from collections.abc import Callable
from contextlib import suppress

# What a worker may hold between calls, and once calls have stopped coming.
WORKING_MB = 525
# With the server's own 75 MB that is under 500. It has room for the buffers of a 1080p screenshot, which would cost
# the next call 20,000 page faults, a tenth of its time.
RESTING_MB = 410
# Unloading costs about half a second. With less to gain, the memory is not the networks' anyway.
_WORTH_UNLOADING_MB = 60
_NETWORKS = "local_eyes.engines.imaging.network"


class MemoryTrimmer:
    def __init__(self, is_call_waiting: Callable[[], bool]) -> None:
        self._is_call_waiting = is_call_waiting
        self._least_mb = 0.0

    def shrink_to(self, megabytes: int) -> None:
        """The cheapest step first: return freed pages, free the networks' buffers, then load the networks again."""
        if _NETWORKS not in sys.modules or _resident_mb() <= megabytes or _trimmed_mb() <= megabytes:
            return
        from local_eyes.engines.imaging.network import loaded_networks

        networks = loaded_networks()
        for network in networks:
            network.free_buffers()
        if _trimmed_mb() <= max(megabytes, self._least_mb + _WORTH_UNLOADING_MB):
            return
        for network in networks:
            network.unload()
        for network in networks:
            network.warm_up(until=self._is_call_waiting)
        self._least_mb = _trimmed_mb()


def _resident_mb() -> float:
    import psutil

    return float(psutil.Process().memory_info().rss) / 2**20


def _trimmed_mb() -> float:
    """glibc keeps freed pages until it is asked for them."""
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
    return _resident_mb()
