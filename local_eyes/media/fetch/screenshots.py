"""The newest screenshot that the system saved."""

import os
import re
import sys
import time
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

from local_eyes.errors import LocalEyesError
from local_eyes.media.fetch.desktop import SAVE_IT, run_helper

# An older screenshot was not taken for the agent, and may show anything.
RECENT_SECONDS = 300

_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif", ".heic"}
# How desktops and capture programs name screenshots and their folders, in the commonest languages.
_SCREENSHOT = re.compile(
    r"screen[ _-]?shot|cleanshot|_(grim|scrot)\b|bildschirmfoto|(captures?|copies?) d.écran|capturas? de (pantalla|tela"
    r"|ecrã)|schermat[ae]|istantanea|schermaf(beelding|druk)|zrzuty? ekranu|skärm(av)?bild|sk[jæ]e?rmbil|ekran "
    r"(görüntü|resmi)|sním(ek|ky) obrazovky|сним(ок|ки) экрана|знім(ок|ки) екрана|截屏|截图|截圖|スクリーンショット"
    r"|스크린샷",
    re.IGNORECASE,
)


def latest_screenshot(*, only_recent: bool) -> Path:
    folders = list(dict.fromkeys(_folders()))
    found = [(entry.stat().st_mtime, Path(entry)) for folder in folders for entry in _screenshots_in(folder)]
    # The newest may lie in the folder that cannot be read, so an older one must not pass for it.
    denied = next(filter(_is_denied, folders), None)
    if denied and not (found and abs(time.time() - max(found)[0]) <= RECENT_SECONDS):
        where = "System Settings > Privacy & Security > Files & Folders" if sys.platform == "darwin" else "its settings"
        raise LocalEyesError(
            "not_allowed",
            f"The system does not let the program that started Local Eyes look in {denied}.",
            f"Ask the user to allow it in {where}, pass `clipboard` for a copied picture, or {SAVE_IT}.",
        )
    if not found:
        raise LocalEyesError(
            "not_found",
            f"There is no screenshot in {', '.join(map(str, folders))}.",
            f"Take one and call again, pass `clipboard` if it was only copied, or {SAVE_IT}.",
        )
    taken, path = max(found)
    if only_recent and abs(time.time() - taken) > RECENT_SECONDS:
        raise LocalEyesError(
            "not_found",
            f"No screenshot was taken in the last {RECENT_SECONDS // 60} minutes.",
            "Ask the user for a new one and call again, or pass an older one's path.",
        )
    return path


def _folders() -> Iterator[Path]:
    pictures = platformdirs.user_pictures_path()
    yield from (Path(entry) for entry in _entries(pictures) if entry.is_dir() and _says_screenshot(entry.name))
    yield pictures
    yield platformdirs.user_desktop_path()
    if sys.platform == "darwin":
        chosen = os.fsdecode(run_helper("defaults", "read", "com.apple.screencapture", "location").stdout).strip()
        if chosen:
            yield Path(chosen).expanduser()
    elif sys.platform == "win32":
        import winreg

        key = r"Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders"
        # The Screenshots folder is listed once the user or OneDrive has moved it.
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as folders:
            yield Path(os.path.expandvars(winreg.QueryValueEx(folders, "{B7BEDE81-DF94-4682-A7D8-57A52620B86F}")[0]))


def _screenshots_in(folder: Path) -> Iterator[os.DirEntry[str]]:
    """In a folder that holds other pictures too, such as the desktop, only those named as screenshots."""
    dedicated = _says_screenshot(folder.name)
    for entry in _entries(folder):
        # macOS writes to a hidden name first.
        is_picture = Path(entry.name).suffix.lower() in _SUFFIXES and not entry.name.startswith(".")
        if is_picture and entry.is_file(follow_symlinks=False) and (dedicated or _says_screenshot(entry.name)):
            yield entry


def _is_denied(folder: Path) -> bool:
    try:
        os.scandir(folder).close()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with suppress(OSError):
        return list(os.scandir(folder))
    return []


def _says_screenshot(name: str) -> bool:
    return bool(_SCREENSHOT.search(unicodedata.normalize("NFKC", name)))
