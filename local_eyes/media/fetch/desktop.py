"""What the clipboard and the screen share: the system's helper programs, and saving a captured picture."""

import subprocess
from pathlib import Path
from typing import TYPE_CHECKING

from local_eyes.errors import LocalEyesError
from local_eyes.media.source import MAX_IMAGE_BYTES

if TYPE_CHECKING:
    from PIL.Image import Image

# A clipboard is served by the program that was copied from, which may be frozen.
HELPER_SECONDS = 10.0

SAVE_IT = "save the picture and pass its path"
USE_LATEST = "take a screenshot and pass `latest`"


def run_helper(*command: str) -> "subprocess.CompletedProcess[bytes]":
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=HELPER_SECONDS)
    except FileNotFoundError:
        message, fix = f"{command[0]} is not installed.", f"Install it with the system's package manager, or {SAVE_IT}."
    except subprocess.TimeoutExpired:
        message, fix = f"{command[0]} gave no answer within {HELPER_SECONDS:g} s.", f"Try again, or {SAVE_IT}."
    raise LocalEyesError("capture_failed", message, fix)


def no_display(what: str) -> LocalEyesError:
    return LocalEyesError(
        "capture_failed",
        f"The {what} cannot be reached: this process has no display that answers.",
        f"Pass DISPLAY and XAUTHORITY, or WAYLAND_DISPLAY and XDG_RUNTIME_DIR, on to Local Eyes, or {SAVE_IT}.",
    )


def save_capture(image: "Image", path: Path) -> Path:
    image.save(path, "PNG", compress_level=1)
    if path.stat().st_size > MAX_IMAGE_BYTES:  # large screens with a photo for wallpaper
        image.convert("RGB").save(path, "JPEG", quality=95, subsampling=0, icc_profile=image.info.get("icc_profile"))
    return path
