"""Saving a URL's media to a file."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Literal
from urllib.parse import unquote, urlsplit

from pydantic import Field

from local_eyes.arguments import Output
from local_eyes.call import Call
from local_eyes.errors import LocalEyesError
from local_eyes.media.paths import expand_home
from local_eyes.media.source import Media
from local_eyes.results import Result
from local_eyes.tool import tool

SavedKind = Literal["image", "document", "video", "audio", "page"]

# Short enough for any file system, even at four bytes a character.
_MAX_NAME_CHARS = 50
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
# Where a format has other suffixes than its name. The usual one is first.
_SUFFIXES = {
    "jpeg": ("jpg", "jpeg"),
    "mpo": ("jpg", "jpeg"),
    "tiff": ("tiff", "tif"),
    "heif": ("heic", "heif"),
    "mp4": ("mp4", "m4a", "m4v", "mov"),
    "matroska": ("mkv", "mka", "webm"),
    "ogg": ("ogg", "oga", "ogv", "opus"),
    "mpegts": ("ts", "mts"),
    "asf": ("wmv", "wma", "asf"),
    "html": ("html", "htm"),
}


class Saved(Result):
    path: str | None = None
    kind: SavedKind | None = Field(None, description="Known by content.")
    size: int | None = Field(None, description="In bytes.")
    url: str | None = Field(None, description="Where it came from, after redirects.")


@tool(lane="document", offered=lambda settings: settings.searxng_base_url)
def fetch_media(call: Call, url: str, output: Output = None) -> Iterator[Saved]:
    """Save the image, document, recording or article at a URL to a file. Not needed just to read one."""
    from local_eyes.media.fetch.web import fetch_url

    with tempfile.TemporaryDirectory(prefix="local-eyes-") as scratch:
        media = fetch_url(url, "recording", call.settings, Path(scratch), call.downloading, keep_page=True)
        kind, file_format = _identify(media)
        suffixes = _SUFFIXES.get(file_format, (file_format,))
        if output and Path(output).suffix and not Path(expand_home(output)).is_dir():
            output = _with_suffix(output, suffixes)
        name = _with_suffix(_name_in(media.label), suffixes)
        with call.create_file(name, output) as (path, file), media.open() as content:
            shutil.copyfileobj(content, file)
    yield Saved(path=str(path), kind=kind, size=media.size, url=media.label)


def _identify(media: Media) -> tuple[SavedKind, str]:
    from local_eyes.media.documents import document_format
    from local_eyes.media.fetch.web import is_page
    from local_eyes.media.ffmpeg import probe
    from local_eyes.media.image import open_image

    if is_page(media):
        return "page", "html"
    if document := document_format(media):
        return "document", document
    with suppress(LocalEyesError), open_image(media) as image:
        return "image", str(image.format).lower()
    with suppress(LocalEyesError):
        recording = probe(media.path, measure=False)
        return "video" if recording.video else "audio", recording.format
    raise LocalEyesError(
        "unsupported_media",
        f"{media.label} is not a readable picture, document, recording or web page, so it was not saved.",
        "Pass the URL of such a file.",
    )


def _name_in(url: str) -> str:
    """A name that is safe in a folder and on a command line, whatever the site called the file."""
    parts = urlsplit(url)
    last = PurePosixPath(unquote(parts.path.rstrip("/").rpartition("/")[2]))
    stem = re.sub(r"[\W_]+", "-", last.stem or parts.hostname or "")[:_MAX_NAME_CHARS].strip("-")
    return f"{stem if stem and not _WINDOWS_DEVICE.fullmatch(stem) else 'download'}{last.suffix}"


def _with_suffix(name: str, suffixes: tuple[str, ...]) -> str:
    """The suffix follows the content, so that nothing from the web is saved as a script or a setting."""
    path = Path(name)
    return name if path.suffix[1:].lower() in suffixes else str(path.with_suffix(f".{suffixes[0]}"))
