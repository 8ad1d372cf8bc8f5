"""Everything that one run has reported so far."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from local_eyes.engines import ENGINES_VERSION
from local_eyes.events import (
    Event,
    ModelAnswered,
    NoModel,
    Progress,
    RequestedDone,
    ResultUnit,
    Uncacheable,
    Warned,
    WritingFile,
)
from local_eyes.runtime.cache import Author, CacheEntry
from local_eyes.runtime.fields import GrowingFields

# More would crowd the result out of a page.
_MAX_WARNINGS = 12


@dataclass
class JobState:
    key: str = ""
    sources: list[str] = field(default_factory=list)
    fields: GrowingFields = field(default_factory=GrowingFields)
    warnings: list[str] = field(default_factory=list)
    # Warnings about this run rather than the media, which a later replay must not repeat.
    notices: list[str] = field(default_factory=list)
    author: Author | None = None
    lacks_model: bool = False
    cacheable: bool = True
    partial_file: Path | None = None
    cached: bool = False
    # By the monotonic clock: when the run had reported all that was asked for, and went on to extras.
    requested_done_at: float | None = None
    progress: Progress = field(default_factory=lambda: Progress(0, None, ""))

    def add(self, event: Event) -> None:
        match event:
            case ResultUnit(fields):
                self.fields.add(fields)
            case Progress():
                self.progress = event
            case Warned(message) if message not in self.warnings:
                self.warnings.append(message)
            case NoModel(warning):
                self.lacks_model = True
                self.notices = [warning] if warning else []
            case ModelAnswered(backend, model, identity, attempts):
                attempts = max(attempts, self.author.attempts if self.author else 0)
                self.author = Author(backend=backend, model=model, identity=identity, attempts=attempts)
            case RequestedDone():
                self.requested_done_at = time.monotonic()
            case WritingFile(path):
                self.partial_file = path
            case Uncacheable():
                self.cacheable = False

    def replay(self, entry: CacheEntry, *notices: str) -> None:
        self.fields, self.warnings, self.author = GrowingFields(entry.result), entry.warnings, entry.author
        self.notices, self.cached = list(notices), True

    def as_entry(self, tool: str) -> CacheEntry:
        return CacheEntry(
            key=self.key,
            tool=tool,
            engines=ENGINES_VERSION,
            author=self.author,
            lacks_model=self.lacks_model,
            warnings=self.warnings,
            result=self.fields.snapshot(),
        )

    def meta(self, latency_ms: int) -> dict[str, Any]:
        warnings = self.warnings[:_MAX_WARNINGS]
        if left_out := len(self.warnings) - len(warnings):
            warnings.append(f"{left_out} more warnings were left out.")
        return {
            "backend": self.author.backend if self.author else "none",
            "model": self.author.model if self.author else None,
            "latency_ms": latency_ms,
            "attempts": self.author.attempts if self.author else 0,
            "cached": self.cached,
            "warnings": [*self.notices, *warnings],
            "source": self.sources[0] if len(self.sources) == 1 else self.sources or None,
            "next": None,
        }
