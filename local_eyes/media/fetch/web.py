"""An http(s) URL as media: the file that it names, or the video on the page that it names."""

import re
import time
from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import httpx2

from local_eyes.errors import LocalEyesError
from local_eyes.extras import import_extra
from local_eyes.media.fetch.downloader import Downloader, body, declared_size, refusal
from local_eyes.media.fetch.saving import OnProgress, byte_limit, save
from local_eyes.media.fetch.urls import label_of, web_url
from local_eyes.media.source import Kind, Media, open_file
from local_eyes.settings import Settings

# Known by content, as servers often mislabel files. No picture, document or recording that we read starts like this.
_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|script|meta|!--)", re.I)
_PAGE_PROBE_BYTES = 4096
_PROGRESS_SECONDS = 0.2


def fetch_url(
    text: str,
    kind: Kind,
    settings: Settings,
    scratch: Path,
    progress: OnProgress,
    *,
    sound_only: bool = False,
    keep_page: bool = False,
) -> Media:
    """With `keep_page`, a web page that no video is known for is itself the result."""
    url, progress = web_url(text), _throttled(progress)
    media = None
    # Asking directly comes first: it is all that a file needs, and it follows the short links of video sites.
    with Downloader(settings.allow_private_urls) as downloader, closing(downloader.send(url)) as response:
        if response.is_success:
            path = save(_with_progress(response, byte_limit(kind), progress), scratch / "download")
            media = open_file(path, kind, label_of(response.url))
    if media and not is_page(media):
        return media

    # A video site may refuse a plain request for its page and still answer yt-dlp.
    if kind == "recording" and (find_spec("yt_dlp") or (media and not keep_page)):
        import_extra("yt_dlp", "sites")
        from local_eyes.media.fetch.sites import fetch_video

        if video := fetch_video([url, response.url], settings.allow_private_urls, scratch, progress, sound_only):
            return video
    if not media:
        raise refusal(response)
    if keep_page:
        return media
    wanted = {"image": "a picture", "document": "a document", "recording": "a recording or a known video site"}[kind]
    raise LocalEyesError(
        "unsupported_media",
        f"{media.label} is a web page, not {wanted}.",
        "Pass the URL of the file itself; a share link or a sign-in page only leads to it. "
        "To see the page, take a screenshot of it and pass that.",
    )


def is_page(media: Media) -> bool:
    with media.open() as file:
        return bool(_PAGE.match(file.read(_PAGE_PROBE_BYTES)))


def _with_progress(response: httpx2.Response, limit: int, progress: OnProgress) -> Iterator[bytes]:
    size = declared_size(response)
    for chunk in body(response, limit):
        progress(response.num_bytes_downloaded, size)
        yield chunk


def _throttled(progress: OnProgress) -> OnProgress:
    """A fast download has thousands of chunks a second."""
    due = 0.0

    def report(done: float, total: float | None) -> None:
        nonlocal due
        if time.monotonic() >= due or done == total:
            due = time.monotonic() + _PROGRESS_SECONDS
            progress(done, total)

    return report
