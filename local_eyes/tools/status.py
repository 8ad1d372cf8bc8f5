"""What is installed and working, and what to do about the rest."""

import time
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Annotated

from pydantic import Field

from local_eyes.call import Call
from local_eyes.engines.speech.catalogue import DEFAULT_MODEL
from local_eyes.errors import LocalEyesError
from local_eyes.extras import EXTRAS, install_command
from local_eyes.results import Part, Result, when_set
from local_eyes.settings import SHIPPED, Settings
from local_eyes.tool import tool
from local_eyes.tools import load_tool

# What is checked: the tool, the demo file that it reads, and words that it must find there.
_SAMPLES = {
    "picture": ("read_ui", "broken_form.png", "jane.doe@example"),
    "clip": ("analyze_video", "recording.mp4", "card declined"),
    "sound": ("transcribe_audio", "speech.ogg", "date of birth"),
}


class Finding(Part):
    name: str
    ok: bool
    detail: str
    fix: str | None = when_set()


class Status(Result):
    version: str | None = None
    backend: str | None = Field(default=None, description="As set; `model` says what it found.")
    model: str | None = Field(default=None, description="The model that a call would use now; null when there is none.")
    engines: list[Finding] = Field(default=[], description="The model, the embedded engines and the extras.")
    limits: dict[str, int] | None = None
    folders: dict[str, str | None] | None = None
    checks: list[Finding] = Field(default=[], description="With `check`: what really happened.")

    def met_expectations(self) -> bool:
        return all(check.ok for check in self.checks)


@tool(lane="brief")
def status(
    call: Call, check: Annotated[bool, Field(description="Really read a picture, a clip and a sound")] = False
) -> Iterator[Status]:
    """Say which model and engines work, the limits, and how to get what is missing."""
    from importlib.metadata import version

    settings = call.settings
    model, about_model = _model(settings)
    folders = {
        "root": settings.root,
        "cache": settings.cache_dir if settings.cache else None,
        "models": settings.model_dir,
        "output": settings.output_folder,
    }
    yield Status(
        version=version("local-eyes"),
        backend=settings.backend,
        model=model,
        engines=[about_model, *_engines(settings)],
        limits=_limits(),
        folders={name: str(folder) if folder else None for name, folder in folders.items()},
    )
    if check:
        for name, sample in _SAMPLES.items():
            yield Status(checks=[_read_sample(call, name, *sample)])
        if model:
            yield Status(checks=[_check_sight(call)])


def _model(settings: Settings) -> tuple[str | None, Finding]:
    from local_eyes.ask import expected_model

    try:
        model = expected_model(settings)
    except LocalEyesError as error:
        return None, _failed("model", error)
    return model.name, Finding(name="model", ok=True, detail=f"{model.name} through {model.backend} at {model.url}")


def _engines(settings: Settings) -> Iterator[Finding]:
    from importlib.metadata import version

    from local_eyes.engines.speech.store import pull_command, stored_models

    yield Finding(name="pictures", ok=True, detail=f"OCR and screen reading on OpenVINO {version('openvino')}")
    yield Finding(name="documents", ok=True, detail=f"pypdfium2 {version('pypdfium2')}")
    yield Finding(name="recordings", ok=True, detail=f"ffmpeg from imageio-ffmpeg {version('imageio-ffmpeg')}")
    stored = stored_models(settings.model_dir)
    ready = DEFAULT_MODEL in stored
    yield Finding(
        name="speech",
        ok=ready,
        detail=f"models on this machine: {', '.join(stored) or 'none'}",
        fix=None if ready else f"It is fetched on first use; to fetch it now, run: {pull_command(DEFAULT_MODEL)}",
    )
    for extra, (module, purpose) in EXTRAS.items():
        ready = find_spec(module) is not None
        yield Finding(name=extra, ok=ready, detail=purpose, fix=None if ready else f"Run: {install_command(extra)}")


def _limits() -> dict[str, int]:
    from local_eyes.media.ffmpeg.window import MAX_WINDOW_SECONDS
    from local_eyes.media.source import MAX_DOWNLOAD_BYTES, MAX_IMAGE_BYTES, MAX_PIXELS
    from local_eyes.tools.documents.pages import MAX_PAGES_PER_CALL

    return {
        "image_bytes": MAX_IMAGE_BYTES,
        "image_pixels": MAX_PIXELS,
        "download_bytes": MAX_DOWNLOAD_BYTES,
        "pages_per_call": MAX_PAGES_PER_CALL,
        "seconds_per_call": MAX_WINDOW_SECONDS,
    }


def _read_sample(call: Call, name: str, tool_name: str, file: str, words: str) -> Finding:
    from local_eyes.media.source import open_file

    started, media = time.monotonic(), open_file(SHIPPED / "demo" / file, "recording")
    try:
        units = load_tool(tool_name).run(call.without_model({file: media}), path=file)
        found = any(words in unit.model_dump_json() for unit in list(units))
    except LocalEyesError as error:
        return _failed(name, error)
    seconds = time.monotonic() - started
    return Finding(
        name=name,
        ok=found,
        detail=f"{tool_name} {'found' if found else 'missed'} {words!r} in {file}, in {seconds:.1f} s",
        fix=None if found else "Install Local Eyes again: its own files may be damaged.",
    )


def _check_sight(call: Call) -> Finding:
    try:
        model = call.require_model()
    except LocalEyesError as error:
        return _failed("model", error)
    tested = call.settings.sight_test and model.server_version is not None
    return Finding(name="model", ok=True, detail=f"{model.name} {'passed the' if tested else 'takes no'} sight test")


def _failed(name: str, error: LocalEyesError) -> Finding:
    return Finding(name=name, ok=False, detail=error.message, fix=error.fix)
