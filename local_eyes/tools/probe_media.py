"""What files are, from their headers."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from local_eyes.arguments import AsList, PathText
from local_eyes.call import Call
from local_eyes.errors import LocalEyesError
from local_eyes.media.documents import document_format, open_document
from local_eyes.media.listing import expand
from local_eyes.media.paths import find_file
from local_eyes.media.source import Media, file_version, is_path
from local_eyes.results import Part, Result, when_set
from local_eyes.tool import tool
from local_eyes.tools.documents.pages import stated_page_count

if TYPE_CHECKING:
    from PIL.Image import Image

    from local_eyes.media.ffmpeg import Probe

MAX_FILES = 200
# A disc's many dubs and subtitles would fill a page of the result.
MAX_LISTED_TRACKS = 24
MAX_TITLE_CHARS = 60
MAX_PATH_CHARS = 1000
# Where the headers state no duration, a file up to this size is measured by its packets, in a fraction of a second.
MAX_MEASURED_BYTES = 64 * 2**20
# Starting ffmpeg is most of the time that a recording takes, so a few start at once.
MAX_DECODERS = 4

TrackType = Literal["video", "audio", "subtitle"]

_ORIENTATION = 0x0112
_SIDEWAYS = (5, 6, 7, 8)


class TrackInfo(Part):
    type: TrackType
    codec: str
    language: str | None = when_set()
    title: str | None = when_set()
    sample_rate: int | None = when_set()
    channels: int | None = when_set()
    forced: bool | None = when_set()


class FileError(Part):
    code: str
    message: str
    fix: str


class FileInfo(Part):
    path: str
    kind: Literal["image", "animation", "video", "audio", "pdf", "docx", "pptx", "xlsx"] | None = when_set()
    format: str | None = when_set("By content, whatever the name says.")
    size: int | None = when_set("In bytes.")
    duration: float | None = when_set("In seconds.")
    dimensions: tuple[int, int] | None = when_set("Width and height, upright.")
    fps: float | None = when_set()
    rotation: int | None = when_set("Degrees clockwise by which a video is turned to be upright.")
    codecs: list[str] | None = when_set()
    tracks: list[TrackInfo] | None = when_set()
    pages: int | None = when_set()
    error: FileError | None = when_set()


class Files(Result):
    files: list[FileInfo] = []


@tool(lane="brief")
def probe_media(
    call: Call, paths: Annotated[list[PathText], AsList, Field(max_length=MAX_FILES, description="Paths or globs")]
) -> Iterator[Files]:
    """Kind, size, duration, dimensions, tracks and pages of up to 200 files, from headers alone. Instant:
    use it before reading unknown or long files."""
    found = [item for spelling in paths for item in _expanded(spelling, call.settings.root)]
    if len(found) > MAX_FILES:
        call.warn(f"{len(found)} files match; only the first {MAX_FILES} were probed. Pass a narrower pattern.")
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="local-eyes-"))
        pool = ThreadPoolExecutor(min(MAX_DECODERS, os.cpu_count() or 1))
        stack.callback(pool.shutdown, cancel_futures=True)
        begun = [
            item if isinstance(item, FileInfo) else _begin(call, item, scratch, pool) for item in found[:MAX_FILES]
        ]
        for done, file in enumerate(begun):
            call.progress(done, len(begun), "probing")
            yield Files(files=[file.result() if isinstance(file, Future) else file])


def _expanded(spelling: str, root: Path | None) -> Sequence[str | FileInfo]:
    """The sources that a spelling stands for, or its error."""
    try:
        return expand(spelling, root) if is_path(spelling) else [spelling]
    except LocalEyesError as error:
        return [FileInfo(path=_printable(spelling), error=_as_file_error(error))]


def _printable(source: str) -> str:
    """Without a URL's credentials or a `data:` URL's content."""
    shown = source if is_path(source) else re.sub(r"(?<=//)[^/]*@|[?#].*|(?i:(?<=^data:)).*", "", source, flags=re.S)
    return shown.encode(errors="replace").decode()[:MAX_PATH_CHARS]


def _begin(call: Call, source: str, scratch: str, pool: ThreadPoolExecutor) -> FileInfo | Future[FileInfo]:
    """Pictures and documents are read on this thread: their libraries keep global state."""
    file = FileInfo(path=_printable(source))
    with _keeping_errors_in(file):
        media = _open(call, source, scratch, file)
        _read_document_or_picture(file, media)
        if file.kind in (None, "animation"):
            return pool.submit(_with_recording, file, media)
    return file


@contextmanager
def _keeping_errors_in(file: FileInfo) -> Iterator[None]:
    """A failure becomes this file's own error."""
    try:
        yield
    except LocalEyesError as error:
        file.error = _as_file_error(error)
    except OSError as error:
        message = f"It cannot be read: {error.strerror}."
        file.error = FileError(code="not_allowed", message=message, fix="Pass a file that this user may read.")


def _as_file_error(error: LocalEyesError) -> FileError:
    return FileError(code=error.code, message=error.message, fix=error.fix)


def _open(call: Call, source: str, scratch: str, file: FileInfo) -> Media:
    if is_path(source):
        path = find_file(source, call.settings.root)
        media = Media(path, _printable(path.name), digest="", version=file_version(path), data=None)
    else:
        media = call.fetch(source, "recording", Path(tempfile.mkdtemp(dir=scratch)))
        file.path = media.label
    file.size = media.size
    if not media.size:
        raise LocalEyesError("damaged_media", "The file is empty.", "Save or export the file again.")
    return media


def _read_document_or_picture(file: FileInfo, media: Media) -> None:
    """Anything else is left without a `kind`."""
    from local_eyes.media.image import open_image

    if kind := document_format(media):
        file.kind = file.format = kind
        with open_document(media) as document:
            file.pages = stated_page_count(document)
        return
    try:
        with open_image(media) as image:
            file.kind, file.format, file.dimensions = "image", (image.format or "").lower(), _upright_size(image)
            if image.format == "TIFF":
                file.pages = getattr(image, "n_frames", 1)
            elif image.format in ("GIF", "PNG", "WEBP", "AVIF") and getattr(image, "is_animated", False):
                file.kind = "animation"
    except LocalEyesError as error:
        if error.code != "unsupported_media":
            raise


def _upright_size(image: "Image") -> tuple[int, int]:
    # Asked for metadata that its header lacks, Pillow decodes the whole picture. It turns a TIFF's size itself.
    is_sideways = "exif" in image.info and image.getexif().get(_ORIENTATION) in _SIDEWAYS
    return (image.height, image.width) if is_sideways else image.size


def _with_recording(file: FileInfo, media: Media) -> FileInfo:
    with _keeping_errors_in(file):
        _read_recording(file, media)
    return file


def _read_recording(file: FileInfo, media: Media) -> None:
    from local_eyes.media.ffmpeg import probe

    try:
        recording = probe(media.path, measure=media.size <= MAX_MEASURED_BYTES)
    except LocalEyesError as error:
        if error.code != "unsupported_media":
            raise
        raise LocalEyesError(
            error.code, "This is no picture, document, video or audio file.", "If it is text, read it as text."
        ) from None
    file.kind = file.kind or ("video" if recording.video else "audio")
    file.format = file.format or recording.format
    file.duration = recording.duration or None
    tracks = _tracks(recording)
    file.codecs, file.tracks = list(dict.fromkeys(track.codec for track in tracks)), tracks[:MAX_LISTED_TRACKS]
    if recording.video:
        picture = recording.picture
        file.dimensions = picture.width, picture.height
        file.fps, file.rotation = picture.fps, picture.rotation or None


def _tracks(recording: "Probe") -> list[TrackInfo]:
    kinds: tuple[TrackType, ...] = ("video", "audio", "subtitle")
    return [
        TrackInfo(
            type=kind,
            codec=track.codec,
            language=track.language and track.language[:MAX_TITLE_CHARS],
            title=track.title and track.title[:MAX_TITLE_CHARS],
            sample_rate=getattr(track, "sample_rate", None),
            channels=getattr(track, "channels", None),
            forced=getattr(track, "forced", False) or None,
        )
        for kind, tracks in zip(kinds, (recording.video, recording.audio, recording.subtitles), strict=True)
        for track in tracks
    ]
