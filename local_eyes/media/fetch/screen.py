"""A picture of the whole screen."""

import ctypes
import os
import sys
from pathlib import Path
from shutil import which

from PIL import ImageGrab

from local_eyes.errors import LocalEyesError
from local_eyes.media.fetch.desktop import USE_LATEST, no_display, run_helper, save_capture

# Each works with some compositors only. The file's path follows.
_WAYLAND_PROGRAMS = (("grim",), ("spectacle", "-b", "-n", "-f", "-o"))
# For a GNOME with no portal. From GNOME 49 it no longer works.
_LAST_RESORT = ("gnome-screenshot", "-f")


def capture_screen(folder: Path) -> Path:
    path = folder / "screen.png"
    system: str = sys.platform
    if system == "darwin":
        _require_macos_permission()
    elif system != "win32" and os.environ.get("WAYLAND_DISPLAY"):
        return _capture_wayland(path)  # X11 would answer too, with only some windows or none
    try:
        if system in ("darwin", "win32"):
            image = ImageGrab.grab(include_layered_windows=True, all_screens=True)
        else:
            image = ImageGrab.grab(xdisplay=os.environ.get("DISPLAY", ""))
    except Exception as error:  # Pillow passes on whatever the system's own tool raised
        if system not in ("darwin", "win32"):
            raise no_display("screen") from None
        raise LocalEyesError(
            "capture_failed", f"The screen cannot be captured: {error}.", f"Unlock the screen, or {USE_LATEST}."
        ) from None
    return save_capture(image, path)


def _capture_wayland(path: Path) -> Path:
    def captured_by(command: tuple[str, ...]) -> bool:
        return bool(which(command[0])) and run_helper(*command, str(path)).returncode == 0 and path.exists()

    if any(map(captured_by, _WAYLAND_PROGRAMS)) or _captured_by_portal(path) or captured_by(_LAST_RESORT):
        return path
    raise LocalEyesError(
        "capture_failed",
        "Neither the desktop portal nor an installed program could capture this Wayland screen.",
        "Install grim (Sway, Hyprland), spectacle (KDE) or xdg-desktop-portal-gnome, and pass "
        f"DBUS_SESSION_BUS_ADDRESS on to Local Eyes; or {USE_LATEST}.",
    )


def _captured_by_portal(path: Path) -> bool:
    if sys.platform != "linux":
        return False
    from local_eyes.media.fetch.portal import capture_through_portal

    return capture_through_portal(path)


def _require_macos_permission() -> None:
    """Without it a capture succeeds, and shows the wallpaper with no windows."""
    graphics = ctypes.CDLL("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics")
    # This asks the user the first time, and after that only reports.
    graphics.CGRequestScreenCaptureAccess.restype = ctypes.c_bool
    if not graphics.CGRequestScreenCaptureAccess():
        raise LocalEyesError(
            "capture_failed",
            "macOS does not let the program that started Local Eyes record the screen.",
            f"Allow it under System Settings > Privacy & Security > Screen Recording, or {USE_LATEST}.",
        )
