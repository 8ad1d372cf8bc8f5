"""What files are, from their headers."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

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


class Track(Part):
    type: TrackType
    codec: str
    language: str | None = when_set()
    title: str | None = when_set()
    sample_rate: int | None = when_set()
    channels: int | None = when_set()
    forced: bool | None = when_set()


class Failure(Part):
    code: str
    message: str
    fix: str


class File(Part):
    path: str
    kind: Literal["image", "animation", "video", "audio", "pdf", "docx", "pptx", "xlsx"] | None = when_set()
    format: str | None = when_set("By content, whatever the name says.")
    size: int | None = when_set("In bytes.")
    duration: float | None = when_set("In seconds.")
    dimensions: tuple[int, int] | None = when_set("Width and height, upright.")
    fps: float | None = when_set()
    rotation: int | None = when_set("Degrees clockwise by which a video is turned to be upright.")
    codecs: list[str] | None = when_set()
    tracks: list[Track] | None = when_set()
    pages: int | None = when_set()
    error: Failure | None = when_set()


class Files(Result):
    files: list[File] = []


@tool(lane="brief")
def probe_media(
    call: Call, paths: Annotated[list[PathText], AsList, Field(max_length=MAX_FILES, description="Paths or globs")]
) -> Iterator[Files]:
    """Kind, size, duration, dimensions, tracks and pages of up to 200 files, from headers alone. Instant:
    use it before reading unknown or long files."""
    found = [item for spelling in paths for item in _listed(spelling, call.settings.root)]
    if len(found) > MAX_FILES:
        call.warn(f"{len(found)} files match; only the first {MAX_FILES} were probed. Pass a narrower pattern.")
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="local-eyes-"))
        pool = ThreadPoolExecutor(min(MAX_DECODERS, os.cpu_count() or 1))
        stack.callback(pool.shutdown, cancel_futures=True)
        begun = [item if isinstance(item, File) else _begin(call, item, scratch, pool) for item in found[:MAX_FILES]]
        for done, file in enumerate(begun):
            call.progress(done, len(begun), "probing")
            yield Files(files=[file.result() if isinstance(file, Future) else file])


def _listed(spelling: str, root: Path | None) -> Sequence[str | File]:
    """The sources that a spelling stands for, or its error."""
    try:
        return expand(spelling, root) if is_path(spelling) else [spelling]
    except LocalEyesError as error:
        return [File(path=_printable(spelling), error=_failure(error))]


def _printable(source: str) -> str:
    """Without a URL's credentials or a `data:` URL's content."""
    shown = source if is_path(source) else re.sub(r"(?<=//)[^/]*@|[?#].*|(?i:(?<=^data:)).*", "", source, flags=re.S)
    return shown.encode(errors="replace").decode()[:MAX_PATH_CHARS]


def _begin(call: Call, source: str, scratch: str, pool: ThreadPoolExecutor) -> File | Future[File]:
    """Pictures and documents are read on this thread: their libraries keep global state."""
    file = File(path=_printable(source))
    media = _attempt(file, lambda: _open(call, source, scratch, file))
    if media is None or not _attempt(file, lambda: _needs_decoder(file, media)):
        return file

    def finish() -> File:
        _attempt(file, lambda: _read_recording(file, media))
        return file

    return pool.submit(finish)


def _attempt(file: File, step: Callable[[], Any]) -> Any:
    """A failure becomes this file's own error."""
    try:
        return step()
    except LocalEyesError as error:
        file.error = _failure(error)
    except OSError as error:
        file.error = Failure(
            code="not_allowed",
            message=f"It cannot be read: {error.strerror}.",
            fix="Pass a file that this user may read.",
        )
    return None


def _failure(error: LocalEyesError) -> Failure:
    return Failure(code=error.code, message=error.message, fix=error.fix)


def _open(call: Call, source: str, scratch: str, file: File) -> Media:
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


def _needs_decoder(file: File, media: Media) -> bool:
    """Fills in a document or a still picture; anything else is left to ffmpeg."""
    from local_eyes.media.image import open_image

    if kind := document_format(media):
        file.kind = file.format = kind
        with open_document(media) as document:
            file.pages = stated_page_count(document)
        return False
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
    return file.kind != "image"


def _upright_size(image: "Image") -> tuple[int, int]:
    # Asked for metadata that its header lacks, Pillow decodes the whole picture. It turns a TIFF's size itself.
    is_sideways = "exif" in image.info and image.getexif().get(_ORIENTATION) in _SIDEWAYS
    return (image.height, image.width) if is_sideways else image.size


def _read_recording(file: File, media: Media) -> None:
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
        file.dimensions, file.fps, file.rotation = (
            (picture.width, picture.height),
            picture.fps,
            picture.rotation or None,
        )


def _tracks(recording: "Probe") -> list[Track]:
    kinds: tuple[TrackType, ...] = ("video", "audio", "subtitle")
    return [
        Track(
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
