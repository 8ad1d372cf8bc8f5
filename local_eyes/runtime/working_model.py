"""Which model is working now, remembered on disk for a minute so that a cache hit need not load an SDK."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from local_eyes.files import write_atomically
from local_eyes.runtime.request import digest_of
from local_eyes.settings import Settings

_REMEMBERED_SECONDS = 60


def working_model(settings: Settings, probe: Callable[[], str | None]) -> str | None:
    """The model's identity, or None when there is no model."""
    with suppress(OSError, ValueError):
        path = _state_file(settings)
        if 0 <= time.time() - path.stat().st_mtime < _REMEMBERED_SECONDS:
            identity: str | None = json.loads(path.read_bytes())
            return identity
    identity = probe()
    remember_model(settings, identity)
    return identity


def remember_model(settings: Settings, identity: str | None) -> None:
    with suppress(OSError):
        write_atomically(_state_file(settings), json.dumps(identity))


def _state_file(settings: Settings) -> Path:
    service = "ollama" if settings.backend == "auto" else settings.backend
    # A key prints as asterisks, so only its presence counts.
    choice = [str(value) for name, value in settings if name.startswith(service) or name in ("backend", "sight_test")]
    return settings.state_dir / f"working-{digest_of(choice)[:16]}.json"
