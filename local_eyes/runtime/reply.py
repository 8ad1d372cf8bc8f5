"""One caller's wait for the next page of a job. Deadlines and size caps both end in `_meta.next`."""

import math
import time
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from local_eyes.errors import LocalEyesError
from local_eyes.results import to_json
from local_eyes.runtime.continuation import arguments_to_repeat
from local_eyes.runtime.cursor import Cursor, Position
from local_eyes.runtime.fields import GrowingFields
from local_eyes.runtime.job import Job
from local_eyes.runtime.pages import ResultPage, cut_page
from local_eyes.runtime.request import Request

# Room on every page for the cursor and for the warning that says there is more.
_CONTINUATION_CHARS = 400

# How long a measurement waits for what nobody asked for, such as a screen's summary.
EXTRAS_SECONDS = 2.0

_STALE = (
    "The file, the arguments or the answer changed since the earlier pages were read.",
    "Call again without `cursor` and start from the first page.",
)


@dataclass(frozen=True)
class ReplyLimits:
    """Seconds and characters that a reply may take; 0 is no bound."""

    deadline: float
    max_chars: int


def position_in_result(cursor: Cursor | None, request: Request) -> Position:
    names = [name for name in request.tool.result.model_fields if name != "meta"]
    return cursor.position(names) if cursor and not cursor.in_failure else Position.start(names)


@dataclass
class PendingReply:
    job: Job
    cursor: Cursor | None
    start: Position
    limits: ReplyLimits
    started: float
    # Surface arguments that a continuation must repeat, such as `backend`.
    carried: dict[str, Any] = field(default_factory=dict)
    continues: bool = False
    failure_continues: bool = False

    def poll(self, seconds: float) -> dict[str, Any] | None:
        """Wait up to `seconds`. Returns the page once it is due, and raises the job's failure."""
        left = self._due_at() - time.monotonic()
        finished = self.job.finished.wait(max(0, min(seconds, left)))
        if self.job.error:
            if not self._has_undelivered():
                raise self._failure_page(self.job.error)
            return self._page(finished=False)[0]
        if self.cursor and self.cursor.in_failure:
            # The job is running again, and may not fail this time.
            if finished or left <= seconds:
                raise LocalEyesError("stale_cursor", *_STALE)
            return None
        due = finished or left <= seconds
        if not due and not self.cursor:
            return None  # a first page waits for the summary and the errors
        page, is_full = self._page(finished)
        return page if due or is_full else None

    def _due_at(self) -> float:
        if not self.limits.deadline:
            return math.inf
        deadline, requested_done_at = self.started + self.limits.deadline, self.job.state.requested_done_at
        # A caller who has all the rest came back for the extra, and waits for it.
        if requested_done_at is None or not self.job.request.over_mcp or (self.cursor and not self._has_undelivered()):
            return deadline
        return min(deadline, requested_done_at + EXTRAS_SECONDS)

    def _has_undelivered(self) -> bool:
        """A caller who is collecting pages gets all that was finished before it gets a late failure."""
        fields = self.job.state.fields.snapshot()
        is_collecting = self.cursor is not None and not self.cursor.in_failure
        return is_collecting and self.start.lies_within(fields) and self.start.has_more(fields)

    def _page(self, finished: bool) -> tuple[dict[str, Any], bool]:
        state = self.job.state
        growing = state.fields  # a replay puts other fields in their place
        meta = state.meta(round((time.monotonic() - self.started) * 1000))
        blank = self.job.request.tool.result().model_dump(mode="json", exclude={"meta"})
        page, checksum = ResultPage({}, self.start, is_full=False), self.cursor.checksum if self.cursor else ""
        # A job that runs again may not have got as far as the cursor yet.
        caught_up = finished or self.start.lies_within(growing.snapshot())
        if caught_up:
            page = self._cut(growing, self.start, checksum, frame=[blank, meta])
        self.continues = page.is_full or not finished
        self._explain_piece(meta, page)
        if self.continues:
            checksum = page.end.checksum(state.key, growing) if caught_up else checksum
            reason = "The result is longer than one page" if finished else f"Not finished{self._stage(page.is_full)}"
            self._set_next(meta, Cursor.at(page.end, self.job.id, checksum), reason)
        return blank | page.fields | {"_meta": meta}, page.is_full

    def _failure_page(self, error: LocalEyesError) -> LocalEyesError:
        """The error, with as much of its details as fits. They are paged as a result is."""
        cursor = self.cursor if self.cursor and self.cursor.in_failure else None
        details = error.details
        if not details or (not cursor and len(to_json(error.as_json())) <= (self.limits.max_chars or math.inf)):
            return error
        start = cursor.position(list(details)) if cursor else Position.start(list(details))
        meta: dict[str, Any] = {"warnings": [], "next": None}
        fields, frame = GrowingFields(details), [error.message, error.fix, [*details], meta]
        page = self._cut(fields, start, cursor.checksum if cursor else "", frame)
        self._explain_piece(meta, page)
        self.failure_continues = page.is_full
        if self.failure_continues:
            onward = Cursor.at(page.end, self.job.id, page.end.checksum(self.job.state.key, fields), in_failure=True)
            self._set_next(meta, onward, "The error is longer than one page")
        return LocalEyesError(error.code, error.message, error.fix, page.fields | {"_meta": meta})

    def _cut(self, growing: GrowingFields, start: Position, checksum: str, frame: list[Any]) -> ResultPage:
        """`frame` is all else that the reply holds."""
        fields = growing.snapshot()
        if not start.lies_within(fields) or start.checksum(self.job.state.key, growing) != checksum:
            raise LocalEyesError("stale_cursor", *_STALE)
        if not self.limits.max_chars:
            return cut_page(fields, start, math.inf)
        taken = len(to_json([frame, self._arguments])) + _CONTINUATION_CHARS
        return cut_page(fields, start, self.limits.max_chars - taken)

    @cached_property
    def _arguments(self) -> dict[str, Any]:
        return arguments_to_repeat(self.job.request, self.limits.max_chars) | self.carried

    def _set_next(self, meta: dict[str, Any], cursor: Cursor, reason: str) -> None:
        meta["next"] = {"cursor": cursor.encode()} | self._arguments
        meta["warnings"].append(f"{reason}. Call {self.job.request.name} again with the arguments in _meta.next.")

    @staticmethod
    def _explain_piece(meta: dict[str, Any], page: ResultPage) -> None:
        if page.piece:
            meta["piece"] = page.piece
            meta["warnings"].append(
                f"A value of `{page.piece['field']}` is longer than a page. Its JSON comes in parts, in _meta.piece."
            )

    def _stage(self, is_full: bool) -> str:
        if self.job.error:
            return ": the work failed after this, and the last page says why"
        if self.job.state.requested_done_at is not None and not is_full:
            return ": all that was measured is here, and only the model's summary, which you can do without, follows"
        progress = self.job.state.progress
        share = f", {progress.done / progress.total:.0%} done" if progress.total else ""
        return f" ({progress.message[:80] or 'working'}{share}); the work goes on"
