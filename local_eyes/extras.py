"""Optional libraries, and the commands that start or extend this very installation."""

import importlib
import shlex
import sys
from types import ModuleType

from local_eyes.errors import LocalEyesError
from local_eyes.settings import CHECKOUT

# extra: (a module that it brings, what it is for)
EXTRAS = {
    "heic": ("pillow_heif", "HEIC pictures"),
    "sherpa": ("sherpa_onnx", "the sensevoice and paraformer speech models"),
    "sites": ("yt_dlp", "pages of video sites"),
}


def origin() -> str | None:
    """Where this copy was installed from. The bare package name would fetch a stranger's package."""
    import json
    from importlib.metadata import distribution

    if CHECKOUT:
        return CHECKOUT.as_uri()
    record = json.loads(distribution("local-eyes").read_text("direct_url.json") or "{}")
    url: str | None = record.get("url")
    return f"{record['vcs_info']['vcs']}+{url}" if "vcs_info" in record else url


def install_command(extra: str) -> str:
    if CHECKOUT:
        return shlex.join(["uv", "sync", "--project", str(CHECKOUT), "--inexact", "--extra", extra])
    requirement = f"local-eyes[{extra}] @ {origin() or 'PATH_OR_GIT_URL_OF_YOUR_COPY'}"
    return shlex.join(["uv", "pip", "install", "--python", sys.executable, requirement])


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise LocalEyesError(
            "missing_extra",
            f"The `{extra}` extra is needed for {EXTRAS[extra][1]}, and it is not installed.",
            f"Run: {install_command(extra)}",
        ) from None
