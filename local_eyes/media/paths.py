"""From a path as people and agents spell it to a regular file that may be read."""

import os
import re
import stat
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePath

from local_eyes.errors import LocalEyesError

_PASTED = re.compile(r"\[?image( ?#?\d+)?\]?(\.\w+)?", re.IGNORECASE)
# What comes before a host's, device's or drive's name: \\?\UNC\, \\?\, \\.\, \??\ or plain \\.
_WINDOWS_PREFIX = re.compile(r"(?:(?:\\\\[?.]|\\\?\?)\\(?:unc\\)?|\\\\)([^\\]*)")
_WSL_HOSTS = ("wsl$", "wsl.localhost")


def working_folder() -> Path | None:
    """None once it has been deleted."""
    try:
        return Path.cwd()
    except OSError:
        return None


def expand_home(text: str) -> str:
    """Unlike `Path.expanduser`, it does not raise for a name such as ~draft.png."""
    return os.path.expanduser(text)  # noqa: PTH111


def confine(path: Path, root: Path | None) -> Path:
    """The real path, with links followed, which must lie inside `root`."""
    check_before_looking(path, root)
    try:
        real = path.resolve()
    except (OSError, RuntimeError, ValueError) as error:
        raise LocalEyesError("bad_argument", f"The path is not usable: {error}.", "Pass a file's path.") from None
    if root and not real.is_relative_to(root):
        raise LocalEyesError(
            "not_allowed", f"{path} is outside LOCAL_EYES_ROOT.", f"Copy the file into {root} and pass that path."
        )
    return real


def check_before_looking(path: Path, root: Path | None) -> None:
    """What must be refused by its spelling. On any look at another machine, Windows sends it the user's credentials."""
    folder = working_folder()
    if not folder and not path.is_absolute():
        raise LocalEyesError(
            "not_found", "The folder where relative paths start has been deleted.", "Pass an absolute path."
        )
    if sys.platform == "win32" and (host := network_host(path)):
        trusted = root or (folder and folder.resolve())
        if not trusted or host != network_host(trusted):
            raise LocalEyesError(
                "not_allowed",
                f"{str(path)[:500]} names another machine or a device.",
                "Copy the file to this machine, or ask the user to map the share to a drive letter.",
            )


def network_host(path: PurePath) -> str | None:
    """The machine or device that Windows would reach for this path; None for one on a drive."""
    text = str(path).replace("/", "\\").lower()
    if not (match := _WINDOWS_PREFIX.match(text)):
        return None
    # After \\.\ a `..` leads from a drive to any device.
    is_local = match[1] in _WSL_HOSTS or (re.fullmatch("[a-z]:", match[1]) and ".." not in text.split("\\"))
    return None if is_local else match[1] or "?"


def find_file(spelling: str, root: Path | None) -> Path:
    """The exact path wins; otherwise the one file in its folder whose name looks the same."""
    candidates = [Path(text) for text in _unwrapped(spelling)]
    if not working_folder():
        candidates = [path for path in candidates if path.is_absolute()] or candidates
    for candidate in candidates:
        check_before_looking(candidate, root)
    found = next(filter(_exists, candidates), None) or _look_alike(candidates[-1])
    # Confined even when missing, so that an error does not tell what exists outside the root.
    path = confine(found or candidates[-1], root)
    if not found:
        raise _not_found(spelling, path)
    mode = path.stat().st_mode
    if not stat.S_ISREG(mode):
        what = "a folder" if stat.S_ISDIR(mode) else "a pipe or a device"
        raise LocalEyesError("unsupported_media", f"{path} is {what}, not a file.", "Pass the path of one saved file.")
    return path


def _unwrapped(spelling: str) -> Iterator[str]:
    """The spelling itself, then without what shells, editors and chat boxes wrap around a path."""
    yield spelling
    text = spelling.strip().removeprefix("@").strip("\"'`")
    if text.lower().startswith("file:"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        url = urlsplit(text)
        if url.netloc not in ("", "localhost"):
            raise LocalEyesError("not_allowed", f"{text} names another machine.", "Pass a file:/// URL or a path.")
        yield url2pathname(url.path)
    else:
        yield expand_home(text)
        yield expand_home(re.sub(r"\\([ ()&'])", r"\1", text))


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


def _look_alike(path: Path) -> Path | None:
    """macOS puts a narrow no-break space in screenshot names, and stores accents decomposed."""
    folder = Path(path.anchor)
    for part in path.parts[bool(path.anchor) :]:
        if not _exists(folder / part):
            wanted = unicodedata.normalize("NFKC", part)
            try:
                [part] = [entry.name for entry in folder.iterdir() if wanted in _displayed_forms(entry.name)]
            except (OSError, ValueError):  # none or several
                return None
        folder /= part
    return folder if _exists(folder) else None


def _displayed_forms(name: str) -> set[str]:
    """JSON cannot carry a name that is not UTF-8. An agent sees it as Latin-1, or with replacement characters."""
    names = [name]
    if not name.isprintable():
        names += [os.fsencode(name).decode("latin-1"), os.fsencode(name).decode(errors="replace")]
    return {unicodedata.normalize("NFKC", name) for name in names}


def relative_paths_hint() -> str:
    folder = working_folder()
    return f"relative paths start at {folder}" if folder else "the working folder has been deleted"


def _not_found(spelling: str, path: Path) -> LocalEyesError:
    fix = f"Check the name, or pass an absolute path; {relative_paths_hint()}."
    if _PASTED.fullmatch(spelling.strip()):
        fix = (
            "A picture pasted into a chat is not a file. Pass `clipboard` if it is still copied, "
            "`latest` for the newest screenshot, a `data:` URL, or the path of a saved file."
        )
    return LocalEyesError("not_found", f"There is no file at {str(path)[:500]}.", fix)
