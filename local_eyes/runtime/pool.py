"""Worker processes, started on demand and lent to one job at a time."""

import shutil
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from local_eyes.errors import LocalEyesError
from local_eyes.events import Emit, Progress
from local_eyes.runtime.executor import Value
from local_eyes.runtime.request import Request
from local_eyes.runtime.worker import Worker
from local_eyes.tool import Lane

# One worker already uses every core; others only keep a slow file or model from blocking its lane.
_WORKERS: dict[Lane, int] = {"brief": 2, "picture": 3, "document": 2, "recording": 2}
# Long enough for a follow-up question about the same file, which the worker still remembers.
REST_SECONDS = 90.0


class Pool:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self._idle: dict[Lane, list[Worker]] = {lane: [] for lane in _WORKERS}
        self._lent = dict.fromkeys(_WORKERS, 0)
        self._queue: list[Lease] = []

    def lend(self, lease: "Lease") -> Worker:
        """Wait for a place in the lane, first come first served. The caller holds `changed`."""
        lane = lease.lane
        self._queue.append(lease)
        try:
            while self._lent[lane] >= _WORKERS[lane] or next(q for q in self._queue if q.lane == lane) is not lease:
                lease.raise_if_stopped()
                self.changed.wait()
            lease.raise_if_stopped()
        finally:
            self._queue.remove(lease)
            self.changed.notify_all()
        self._retire(lambda worker: not worker.alive)
        idle = self._idle[lane]
        # The worker that saw these files last still remembers the lines it read and the speech it transcribed.
        idle.sort(key=lambda worker: (worker.last_sources == lease.sources, worker.idle_since))
        worker = idle.pop() if idle else Worker(for_speech=lease.for_speech)
        worker.last_sources = lease.sources
        self._lent[lane] += 1
        return worker

    def is_full(self, lane: Lane) -> bool:
        return self._lent[lane] >= _WORKERS[lane]

    def take_back(self, worker: Worker, lane: Lane) -> None:
        with self.changed:
            worker.idle_since = time.monotonic()
            self._idle[lane].append(worker)
            self._retire(lambda worker: not worker.alive)
            self._lent[lane] -= 1
            self.changed.notify_all()

    def retire_idle(self, seconds: float) -> None:
        """End the workers that have been idle this long. All but one picture worker go sooner: that frees most."""
        with self.changed:
            warm = max(self._idle["picture"], key=lambda worker: worker.idle_since, default=None)
            sooner, now = min(seconds, REST_SECONDS), time.monotonic()
            self._retire(lambda worker: now - worker.idle_since >= (seconds if worker is warm else sooner))

    def _retire(self, is_due: Callable[[Worker], bool]) -> None:
        for idle in self._idle.values():
            for worker in list(filter(is_due, idle)):
                idle.remove(worker)
                worker.close()


class Lease:
    """The executor that borrows a worker when its job first needs one, so that a cache hit waits for none."""

    def __init__(self, pool: Pool, request: Request) -> None:
        self.lane, self.for_speech = request.lane, request.tool.sound_only
        self.sources = hash(tuple(request.sources))
        self.working = False
        self._pool = pool
        self._worker: Worker | None = None
        self._stopped: LocalEyesError | None = None

    def run(self, step: Callable[..., Value], *arguments: Any, emit: Emit) -> Value:
        emit(Progress(0, None, "waiting for a free worker"))
        worker = self._borrow()
        emit(Progress(0, None, ""))
        self.working = True
        try:
            return worker.run(step, arguments, emit)
        finally:
            self.working = False
            self.raise_if_stopped()

    def scratch(self) -> Path:
        folder = self._borrow().folder / "job"
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def stop(self, reason: LocalEyesError) -> None:
        with self._pool.changed:
            self._stopped = reason
            if self._worker:
                self._worker.kill()
            self._pool.changed.notify_all()

    def close(self) -> None:
        with self._pool.changed:
            worker, self._worker = self._worker, None
        if worker:
            shutil.rmtree(worker.folder / "job", ignore_errors=True)
            self._pool.take_back(worker, self.lane)

    def raise_if_stopped(self) -> None:
        if self._stopped:
            raise self._stopped

    def _borrow(self) -> Worker:
        with self._pool.changed:
            self.raise_if_stopped()
            self._worker = self._worker or self._pool.lend(self)
            return self._worker
