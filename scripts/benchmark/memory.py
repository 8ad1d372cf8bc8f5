"""Resident memory of a process and its children."""

import threading
from contextlib import suppress

import psutil

SAMPLE_SECONDS = 0.05


def tree_megabytes(process: psutil.Process, with_parent: bool = True) -> float:
    total = 0
    with suppress(psutil.Error):
        for member in [process] * with_parent + process.children(recursive=True):
            with suppress(psutil.Error):
                # Until a new child has started its own program, it shows its parent's memory as its own.
                if member == process or member.cmdline() != psutil.Process(member.ppid()).cmdline():
                    total += member.memory_info().rss
    return total / 2**20


class PeakMemory:
    """Samples the processes that this one starts, while the block runs."""

    def __enter__(self) -> "PeakMemory":
        self.megabytes = 0.0
        self._over = threading.Event()
        threading.Thread(target=self._sample, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()

    def _sample(self) -> None:
        while not self._over.wait(SAMPLE_SECONDS):
            self.megabytes = max(self.megabytes, tree_megabytes(psutil.Process(), with_parent=False))
