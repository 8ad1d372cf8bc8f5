"""Starts, shares, keeps and stops jobs. Every surface calls through here."""

import atexit
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from local_eyes.errors import LocalEyesError
from local_eyes.events import Progress
from local_eyes.runtime.cache import Cache
from local_eyes.runtime.continuation import restored
from local_eyes.runtime.cursor import Cursor
from local_eyes.runtime.executor import InProcess
from local_eyes.runtime.job import Job
from local_eyes.runtime.reply import Bounds, Reply, place_in_result
from local_eyes.runtime.request import Request
from local_eyes.settings import Settings

if TYPE_CHECKING:
    from local_eyes.runtime.pool import Pool

POLL_SECONDS = 0.25
# Calls running or waiting in one lane; one more is refused as busy.
MAX_CALLS_PER_LANE = 24
# Results kept for callers that hold a cursor.
MAX_KEPT_JOBS = 64
# Uncollected work is dropped, and idle engines are freed, after this long.
IDLE_SECONDS = 600.0
# Tools report progress far more often than this, so a silent worker is stuck.
STUCK_SECONDS = 180.0

_CANCELLED = LocalEyesError("cancelled", "The call was cancelled.", "Call again without `cursor`.")
_STUCK = LocalEyesError(
    "crashed", "Reading the file made no progress and was stopped.", "Export the file again, or pass a part of it."
)


@dataclass
class _Kept:
    job: Job
    identity: str | None
    callers: int = 0
    has_cursor: bool = False
    read_to_the_end: bool = False
    wanted_at: float = field(default_factory=time.monotonic)


class Runner:
    def __init__(self) -> None:
        self._cache = Cache()
        self._jobs: dict[str, _Kept] = {}
        self._lock = threading.RLock()
        self._closed = threading.Event()

    def call(
        self,
        name: str,
        given: Mapping[str, Any],
        settings: Settings,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> dict[str, Any]:
        """A blocking call, for the CLI and Python. It runs in this process unless a deadline must be kept."""
        bounds = Bounds(settings.deadline or 0, settings.max_chars or 0)
        with self.reply(name, given, settings, bounds, on_progress=on_progress) as reply:
            while (page := reply.poll(POLL_SECONDS)) is None:
                pass
            return page

    @contextmanager
    def reply(
        self,
        name: str,
        given: Mapping[str, Any],
        settings: Settings,
        bounds: Bounds,
        *,
        over_mcp: bool = False,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Iterator[Reply]:
        """Join or start the call's job. Leaving the block by an exception cancels it, unless others wait for it."""
        started = time.monotonic()
        arguments = dict(given)
        token = arguments.pop("cursor", None)
        cursor = Cursor.decode(token) if token else None
        if cursor:
            earlier = self._jobs.get(cursor.job)
            arguments = restored(arguments, earlier.job.request if earlier else None)
        request = Request.validated(name, arguments, settings, over_mcp)
        start = place_in_result(cursor, request)
        isolated = over_mcp or bool(bounds.deadline)
        with self._lock:
            kept = self._jobs.get(cursor.job) if cursor else None
            if not kept or (kept.job.request.name, kept.job.request.arguments) != (name, request.arguments):
                kept = self._join_or_start(request, on_progress) if isolated else None
            inline = kept is None
            kept = kept or self._keep(Job(request, InProcess(), self._cache, on_progress), None)
            kept.callers += 1
        reply = Reply(kept.job, cursor, start, bounds, started)
        try:
            if inline:
                kept.job.run()
            yield reply
        except BaseException:
            # Whoever holds a cursor was told that the work goes on; a newcomer does not end it.
            goes_on = kept.has_cursor and not cursor and not kept.job.error
            self._leave(kept, continues=goes_on or reply.failure_continues)
            raise
        self._leave(kept, reply.continues)

    def close(self) -> None:
        """Stop all work and leave nothing behind."""
        self._closed.set()
        with self._lock:
            for kept in list(self._jobs.values()):
                self._drop(kept)
        if "_pool" in vars(self):
            self._pool.retire_idle(0)

    def sweep(self) -> None:
        now = time.monotonic()
        with self._lock:
            for kept in list(self._jobs.values()):
                job = kept.job
                patient = job.ledger.progress.waiting_for_model or not job.executor.working
                if not kept.callers and now - kept.wanted_at > IDLE_SECONDS:
                    self._drop(kept)
                elif not patient and now - job.heard_at > STUCK_SECONDS:
                    job.executor.stop(_STUCK)
        self._pool.retire_idle(IDLE_SECONDS)

    @cached_property
    def _pool(self) -> "Pool":
        from local_eyes.runtime.pool import Pool

        def sweep_until_closed() -> None:
            while not self._closed.wait(min(IDLE_SECONDS, STUCK_SECONDS) / 20):
                self.sweep()

        threading.Thread(target=sweep_until_closed, daemon=True).start()
        atexit.register(self.close)
        return Pool()

    def _join_or_start(self, request: Request, on_progress: Callable[[Progress], None] | None) -> _Kept:
        from local_eyes.runtime.pool import Lease

        identity = request.identity()
        running = [kept for kept in self._jobs.values() if not kept.job.finished.is_set()]
        if twin := next((kept for kept in running if identity and kept.identity == identity), None):
            return twin
        if sum(kept.job.request.lane == request.lane for kept in running) >= MAX_CALLS_PER_LANE:
            seconds = 30 if request.lane == "recording" else 5
            raise LocalEyesError(
                "busy",
                f"{MAX_CALLS_PER_LANE} calls like this one are already running or waiting.",
                f"Call again in {seconds} seconds.",
                {"retry_after": seconds},
            )
        self._make_room([kept for kept in running if kept.job.request.lane == request.lane])
        job = Job(request, Lease(self._pool, request), self._cache, on_progress)
        threading.Thread(target=job.run, daemon=True).start()
        return self._keep(job, identity)

    def _make_room(self, in_lane: list[_Kept]) -> None:
        """A measurement does not queue behind a summary that nobody is waiting for. Its cursor runs it again."""
        extras = [kept for kept in in_lane if not kept.callers and kept.job.ledger.delivered_at is not None]
        if extras and self._pool.is_full(extras[0].job.request.lane):
            self._drop(min(extras, key=lambda kept: kept.wanted_at))

    def _keep(self, job: Job, identity: str | None) -> _Kept:
        unclaimed = [kept for kept in self._jobs.values() if not kept.callers and kept.job.finished.is_set()]
        if len(unclaimed) >= MAX_KEPT_JOBS:
            self._drop(min(unclaimed, key=lambda kept: (not kept.read_to_the_end, kept.wanted_at)))
        self._jobs[job.id] = _Kept(job, identity)
        return self._jobs[job.id]

    def _leave(self, kept: _Kept, continues: bool) -> None:
        with self._lock:
            kept.callers -= 1
            kept.wanted_at = time.monotonic()
            kept.has_cursor |= continues
            kept.read_to_the_end = not continues
            succeeded = kept.job.finished.is_set() and not kept.job.error
            # A paged result stays a while after its last page: a caller may ask for that page again.
            if not kept.callers and not continues and not (succeeded and kept.has_cursor):
                self._drop(kept)

    def _drop(self, kept: _Kept) -> None:
        self._jobs.pop(kept.job.id, None)
        if not kept.job.finished.is_set():
            kept.job.executor.stop(_CANCELLED)
