"""One run of one call: open the media, replay or run the tool, store the result."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from secrets import token_hex

from local_eyes.call import MODEL_DOWN, NO_MODEL_WARNING
from local_eyes.errors import LocalEyesError
from local_eyes.events import Event, Progress, ResultUnit
from local_eyes.media.paths import find_file
from local_eyes.media.source import Kind, Media, is_path, open_file
from local_eyes.runtime import steps
from local_eyes.runtime.cache import Cache, CacheEntry
from local_eyes.runtime.executor import Executor, InProcess
from local_eyes.runtime.request import Request
from local_eyes.runtime.state import JobState
from local_eyes.runtime.working_model import remember_model, working_model


class Job:
    def __init__(
        self, request: Request, executor: Executor, cache: Cache, on_progress: Callable[[Progress], None] | None = None
    ) -> None:
        self.id = token_hex(4)
        self.request = request
        self.executor = executor
        self.state = JobState()
        self.error: LocalEyesError | None = None
        self.finished = threading.Event()
        self.last_event_at = time.monotonic()
        self._cache = cache
        # Files that the tool reads as it goes, rather than from the bytes that were hashed.
        self._streamed: list[Media] = []
        self._on_progress = on_progress

    def run(self) -> None:
        try:
            with closing(self.executor):
                self._produce()
        except Exception as error:
            self.error = steps.explain(error).without(self.request.settings.secrets())
            if self.state.partial_file:
                with suppress(OSError):
                    self.state.partial_file.unlink()
        finally:
            self.finished.set()

    def _emit(self, event: Event) -> None:
        self.last_event_at = time.monotonic()
        if isinstance(event, ResultUnit) and (changed := [media for media in self._streamed if not media.unchanged()]):
            raise LocalEyesError(
                "stale_cursor",
                f"{changed[0].label} changed while it was being read.",
                "Wait until the file is written, then call again without `cursor`.",
            )
        self.state.add(event)
        if self._on_progress and isinstance(event, Progress):
            self._on_progress(event)

    def _produce(self) -> None:
        request, state, settings = self.request, self.state, self.request.settings
        opened = {source: self._open(source, kind) for source, kind in request.sources.items()}
        state.sources = [media.label for media in opened.values()]
        self._streamed = [
            media for source, media in opened.items() if media.data is None or request.sources[source] == "recording"
        ]
        state.key = request.cache_key(opened)
        wants_model = settings.backend != "none"
        measured = self._cache.get(request, state.key, by_model=False) if opened else None
        recorded = self._cache.get(request, state.key, by_model=True) if opened and wants_model else None
        model = None
        if recorded or (wants_model and measured and measured.lacks_model):
            model = working_model(settings, lambda: self.executor.run(steps.probe_model, request, emit=self._emit))
        if model == steps.BLIND:
            model = recorded = None  # it may be the very model that was trusted before
        if self._replay(measured, recorded, model):
            return
        try:
            self.executor.run(steps.run_tool, request, opened, emit=self._emit)
        except LocalEyesError as error:
            if not recorded or error.code not in MODEL_DOWN:
                raise
            self._replay_recording(recorded)
            return
        # Fresh measurements are worth more than an old summary, but not than the answer that the call was made for.
        if recorded and state.lacks_model and (recorded.current or _asks_a_question(request)):
            self._replay_recording(recorded)
            return
        if state.author:
            remember_model(settings, state.author.identity)
        if opened and state.cacheable and all(media.unchanged() for media in opened.values()):
            self._store()

    def _open(self, source: str, kind: Kind) -> Media:
        settings = self.request.settings
        if is_path(source):
            return open_file(find_file(source, settings.root), kind, portable_digest=settings.cache)
        scratch = self.executor.scratch() / token_hex(4)
        scratch.mkdir()
        executor = InProcess() if source == "-" else self.executor  # a worker does not have our standard input
        return executor.run(steps.fetch_source, self.request, source, kind, scratch, emit=self._emit)

    def _replay(self, measured: CacheEntry | None, recorded: CacheEntry | None, model: str | None) -> bool:
        """Use an entry if running now, with this model, would be no better."""
        backend = self.request.settings.backend
        measured, recorded = (entry if entry and entry.current else None for entry in (measured, recorded))
        if measured and (backend == "none" or not measured.lacks_model):
            self.state.replay(measured)
        elif recorded and model is None:
            self._replay_recording(recorded)
        elif recorded and recorded.author and recorded.author.identity == model:
            self.state.replay(recorded)
        elif measured and model is None and backend == "auto":
            self.state.replay(measured, f"{NO_MODEL_WARNING} The `status` tool says how to add one.")
        return self.state.cached

    def _replay_recording(self, entry: CacheEntry) -> None:
        model = entry.author and entry.author.model
        age = "" if entry.current else " An earlier version of Local Eyes measured it."
        self.state.replay(entry, f"No model is answering now, so this is the answer recorded from {model}.{age}")

    def _store(self) -> None:
        try:
            self._cache.put(self.request, self.state.as_entry(self.request.name))
        except OSError as error:
            self.state.notices.append(f"The result was not saved in LOCAL_EYES_CACHE_DIR: {error.strerror}.")


def _asks_a_question(request: Request) -> bool:
    return "question" in request.arguments or request.name == "describe_image"
