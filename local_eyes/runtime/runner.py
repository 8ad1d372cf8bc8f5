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
from local_eyes.runtime.reply import PendingReply, ReplyLimits, position_in_result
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
class _TrackedJob:
    job: Job
    identity: str | None
    callers: int = 0
    has_cursor: bool = False
    read_to_the_end: bool = False
    wanted_at: float = field(default_factory=time.monotonic)


class Runner:
    def __init__(self) -> None:
        self._cache = Cache()
        self._jobs: dict[str, _TrackedJob] = {}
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
        limits = ReplyLimits(settings.deadline or 0, settings.max_chars or 0)
        with self.reply(name, given, settings, limits, on_progress=on_progress) as reply:
            while (page := reply.poll(POLL_SECONDS)) is None:
                pass
            return page

    @contextmanager
    def reply(
        self,
        name: str,
        given: Mapping[str, Any],
        settings: Settings,
        limits: ReplyLimits,
        *,
        over_mcp: bool = False,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Iterator[PendingReply]:
        """Join or start the call's job. Leaving the block by an exception cancels it, unless others wait for it."""
        started = time.monotonic()
        arguments = dict(given)
        token = arguments.pop("cursor", None)
        cursor = Cursor.decode(token) if token else None
        if cursor:
            earlier = self._jobs.get(cursor.job)
            arguments = restored(arguments, earlier.job.request if earlier else None)
        request = Request.validated(name, arguments, settings, over_mcp)
        start = position_in_result(cursor, request)
        isolated = over_mcp or bool(limits.deadline)
        with self._lock:
            tracked = self._jobs.get(cursor.job) if cursor else None
            if not tracked or (tracked.job.request.name, tracked.job.request.arguments) != (name, request.arguments):
                tracked = self._join_or_start(request, on_progress) if isolated else None
            inline = tracked is None
            tracked = tracked or self._track(Job(request, InProcess(), self._cache, on_progress), None)
            tracked.callers += 1
        reply = PendingReply(tracked.job, cursor, start, limits, started)
        try:
            if inline:
                tracked.job.run()
            yield reply
        except BaseException:
            # Whoever holds a cursor was told that the work goes on; a newcomer does not end it.
            goes_on = tracked.has_cursor and not cursor and not tracked.job.error
            self._leave(tracked, continues=goes_on or reply.failure_continues)
            raise
        self._leave(tracked, reply.continues)

    def close(self) -> None:
        """Stop all work and leave nothing behind."""
        self._closed.set()
        with self._lock:
            for tracked in list(self._jobs.values()):
                self._drop(tracked)
        if "_pool" in vars(self):
            self._pool.retire_idle(0)

    def sweep(self) -> None:
        now = time.monotonic()
        with self._lock:
            for tracked in list(self._jobs.values()):
                job = tracked.job
                may_be_silent = job.state.progress.waiting_for_model or not job.executor.working
                if not tracked.callers and now - tracked.wanted_at > IDLE_SECONDS:
                    self._drop(tracked)
                elif not may_be_silent and now - job.last_event_at > STUCK_SECONDS:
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

    def _join_or_start(self, request: Request, on_progress: Callable[[Progress], None] | None) -> _TrackedJob:
        from local_eyes.runtime.pool import Lease

        identity = request.identity()
        running = [tracked for tracked in self._jobs.values() if not tracked.job.finished.is_set()]
        if identical := next((tracked for tracked in running if identity and tracked.identity == identity), None):
            return identical
        if sum(tracked.job.request.lane == request.lane for tracked in running) >= MAX_CALLS_PER_LANE:
            seconds = 30 if request.lane == "recording" else 5
            raise LocalEyesError(
                "busy",
                f"{MAX_CALLS_PER_LANE} calls like this one are already running or waiting.",
                f"Call again in {seconds} seconds.",
                {"retry_after": seconds},
            )
        self._make_room([tracked for tracked in running if tracked.job.request.lane == request.lane])
        job = Job(request, Lease(self._pool, request), self._cache, on_progress)
        threading.Thread(target=job.run, daemon=True).start()
        return self._track(job, identity)

    def _make_room(self, in_lane: list[_TrackedJob]) -> None:
        """A measurement does not queue behind a summary that nobody is waiting for. Its cursor runs it again."""
        extras = [
            tracked for tracked in in_lane if not tracked.callers and tracked.job.state.requested_done_at is not None
        ]
        if extras and self._pool.is_full(extras[0].job.request.lane):
            self._drop(min(extras, key=lambda tracked: tracked.wanted_at))

    def _track(self, job: Job, identity: str | None) -> _TrackedJob:
        unclaimed = [
            tracked for tracked in self._jobs.values() if not tracked.callers and tracked.job.finished.is_set()
        ]
        if len(unclaimed) >= MAX_KEPT_JOBS:
            self._drop(min(unclaimed, key=lambda tracked: (not tracked.read_to_the_end, tracked.wanted_at)))
        self._jobs[job.id] = _TrackedJob(job, identity)
        return self._jobs[job.id]

    def _leave(self, tracked: _TrackedJob, continues: bool) -> None:
        with self._lock:
            tracked.callers -= 1
            tracked.wanted_at = time.monotonic()
            tracked.has_cursor |= continues
            tracked.read_to_the_end = not continues
            succeeded = tracked.job.finished.is_set() and not tracked.job.error
            # A paged result stays a while after its last page: a caller may ask for that page again.
            if not tracked.callers and not continues and not (succeeded and tracked.has_cursor):
                self._drop(tracked)

    def _drop(self, tracked: _TrackedJob) -> None:
        self._jobs.pop(tracked.job.id, None)
        if not tracked.job.finished.is_set():
            tracked.job.executor.stop(_CANCELLED)
