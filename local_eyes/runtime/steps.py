"""The steps of a call that may be slow or crash. Under a server, each runs in a worker process."""

import errno
import logging
from contextlib import closing
from pathlib import Path

from local_eyes.call import Call
from local_eyes.engines.imaging import compiled
from local_eyes.errors import LocalEyesError
from local_eyes.events import Emit, ResultUnit
from local_eyes.media.source import Kind, Media
from local_eyes.runtime.request import Request

BLIND = "blind"

log = logging.getLogger(__name__)


def fetch_source(request: Request, source: str, kind: Kind, scratch: Path, emit: Emit) -> Media:
    call = Call(request.settings, {}, emit, request.over_mcp)
    return call.fetch(source, kind, scratch, sound_only=request.tool.sound_only)


def probe_model(request: Request, _emit: Emit) -> str | None:
    """The working model's identity, `BLIND`, or None when there is no model."""
    from local_eyes.ask import expected_model

    try:
        return expected_model(request.settings).identity
    except LocalEyesError as error:
        return BLIND if error.code == "model_blind" else None


def run_tool(request: Request, opened: dict[str, Media], emit: Emit) -> None:
    compiled.keep_in(request.settings.compiled_folder)
    call = Call(request.settings, opened, emit, request.over_mcp, request.arguments.get("use_model", True))
    units = request.tool.run(call, **request.arguments)
    with closing(units):  # type: ignore[type-var]  # a generator, whose clean-up must not wait for the collector
        for unit in units:
            emit(ResultUnit(unit.model_dump(mode="json", include=unit.model_fields_set - {"meta"})))


def explain(error: Exception) -> LocalEyesError:
    """Any failure as `{code, message, fix}`."""
    if isinstance(error, LocalEyesError):
        return error
    if isinstance(error, MemoryError):
        return LocalEyesError("too_large", "The machine ran out of memory.", "Pass a smaller file, region or window.")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
        return LocalEyesError("write_failed", f"A file cannot be written: {error}.", "Free disk space and try again.")
    log.debug("Unexpected failure", exc_info=error)
    return LocalEyesError(
        "internal",
        f"Local Eyes failed unexpectedly: {type(error).__name__}: {str(error)[:500]}",
        "Try once more, or save the file in another format. `local-eyes-cli TOOL --debug` shows the details.",
    )
