"""What a running call reports, in order. Events cross from a worker process to the server."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class ResultUnit:
    """A finished part of the result, as JSON values."""

    fields: dict[str, Any]


@dataclass(frozen=True)
class Progress:
    done: float
    total: float | None
    message: str
    # A model server may be silent for long, and has its own time-out.
    waiting_for_model: bool = False


@dataclass(frozen=True)
class Warned:
    message: str


@dataclass(frozen=True)
class NoModel:
    """The tool would have asked a model and had none. `warning` says how to add one, unless none was wanted."""

    warning: str | None


@dataclass(frozen=True)
class RequestedDone:
    """All that the caller asked for has been reported. What follows is an extra, which need not be waited for."""


@dataclass(frozen=True)
class ModelAnswered:
    backend: str
    model: str
    identity: str
    attempts: int


@dataclass(frozen=True)
class Uncacheable:
    """The result must not be replayed: a file was written, or something failed that may work next time."""


@dataclass(frozen=True)
class WritingFile:
    """The file being written, or None once it is whole. A killed worker cannot remove half of one itself."""

    path: Path | None


Event = WritingFile | ResultUnit | Progress | Warned | NoModel | RequestedDone | ModelAnswered | Uncacheable
Emit = Callable[[Event], None]
