"""yt-dlp, set up so that it reads no configuration, runs no plug-in and starts no program that could connect."""

import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

import httpx2
from yt_dlp import YoutubeDL
from yt_dlp.downloader import DashSegmentsFD, HlsFD, HttpFD
from yt_dlp.extractor import gen_extractor_classes
from yt_dlp.globals import plugin_dirs
from yt_dlp.networking import Request
from yt_dlp.utils import DownloadError

from local_eyes.errors import LocalEyesError
from local_eyes.media.fetch.downloader import Downloader
from local_eyes.media.fetch.saving import OnProgress
from local_eyes.media.fetch.sites.formats import Info, estimated_size
from local_eyes.media.fetch.sites.handler import GuardedRH
from local_eyes.media.ffmpeg.subtitles import MAX_SUBTITLE_BYTES

# The downloaders that make their own requests. The others hand the URL to another program.
PROTOCOLS = {"http": HttpFD, "https": HttpFD, "m3u8": HlsFD, "m3u8_native": HlsFD, "http_dash_segments": DashSegmentsFD}

# The generic extractor guesses at any page; the others here may run PhantomJS, a browser that makes its own requests.
_EXCLUDED_EXTRACTORS = r"generic|iq\.com.*|douyu.*|pornhub.*"
_OPTIONS = {
    "allowed_extractors": ["default", f"-({_EXCLUDED_EXTRACTORS})"],
    "noplaylist": True,
    "extract_flat": "in_playlist",
    "playlist_items": "1:2",  # enough to tell a list from one video
    "format": "b*",
    # 1080p, where a screen recording's text is readable; then the original sound track; then the quickest to decode.
    "format_sort": ["res:1080", "lang", "proto", "vcodec:h264", "+fps"],
    "check_formats": False,
    "writesubtitles": True,  # these two only make extractors list them
    "writeautomaticsub": True,
    "retries": 2,
    "fragment_retries": 2,
    "extractor_retries": 1,
    "skip_unavailable_fragments": False,
    "cachedir": False,
    "proxy": "",
    "noprogress": True,
    "color": "never",
}
_UPDATE = (
    "Check that the page plays without signing in. Sites change often, so update yt-dlp; YouTube also needs Deno. "
    "Or save the video another way and pass its path."
)


def is_known(url: httpx2.URL) -> bool:
    text = str(url)
    matching = (extractor.IE_NAME for extractor in gen_extractor_classes() if extractor.suitable(text))
    return not re.fullmatch(_EXCLUDED_EXTRACTORS, next(matching, "generic").lower())


class _Log:
    """Quiet unless debugging: a library must not print, and what fails is raised."""

    debug = warning = error = staticmethod(logging.getLogger(__name__).debug)


class Session:
    def __init__(self, allow_private: bool, folder: Path, progress: OnProgress) -> None:
        self._folder = folder
        self._progress = progress
        self._resources = ExitStack()
        plugin_dirs.value = []
        # Some HLS streams would be handed to ffmpeg, which connects by itself. It is not found here.
        options = _OPTIONS | {"logger": _Log(), "ffmpeg_location": str(folder / "no-ffmpeg")}
        self._library = library = self._resources.enter_context(YoutubeDL(options))
        downloader = self._resources.enter_context(Downloader(allow_private, cookies=library.cookiejar))
        library._request_director = library.build_request_director([lambda **given: GuardedRH(downloader, **given)])
        self._handler: GuardedRH = library._request_director.handlers[GuardedRH.RH_KEY]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def describe(self, url: httpx2.URL) -> Info:
        return self._library.extract_info(str(url), download=False) or {}

    def resolve(self, entry: Info) -> Info:
        return self._library.process_ie_result(entry, download=False) or {}

    def download(self, video: Info, formats: list[Info]) -> list[Path]:
        total = sum(estimated_size(entry, video) for entry in formats)
        paths: list[Path] = []

        def report(status: dict[str, Any]) -> None:
            done = sum(path.stat().st_size for path in paths) + (status.get("downloaded_bytes") or 0)
            self._progress(done, total if done <= total else None)

        # The video's own fields describe the format that yt-dlp would have chosen.
        common = {name: video[name] for name in ("id", "duration", "is_live") if name in video}
        for number, entry in enumerate(formats):
            path = self._folder / f"track-{number}"
            fetcher = PROTOCOLS[entry["protocol"]](self._library, self._library.params)
            fetcher.add_progress_hook(report)
            if not fetcher.download(str(path), common | entry)[0]:
                raise DownloadError("the download did not finish")
            paths.append(path)
        return paths

    def read(self, track: Info, video: Info) -> bytes:
        request = Request(track["url"], headers=track.get("http_headers") or video.get("http_headers"))
        with self._library.urlopen(request) as response:
            data: bytes = response.read(MAX_SUBTITLE_BYTES)
        return data

    @contextmanager
    def translated_errors(self, label: str) -> Iterator[None]:
        try:
            yield
        except (LocalEyesError, OSError, MemoryError):
            raise
        except Exception as error:  # an extractor fails in any way at all when its site has changed
            if self._handler.fault:
                raise self._handler.fault from None
            if "ffmpeg" in str(error):
                reason = "it is streamed in a form that cannot be saved"
            else:
                # The first sentence names the cause. The rest is advice on yt-dlp's own options.
                reason = re.split(r"[.;] |\n", str(error).removeprefix("ERROR: ").strip())[0]
                reason = re.sub(r"https?://\S+", "its URL", reason).rstrip(".")[:300]
            raise LocalEyesError("download_failed", f"{label} cannot be fetched: {reason}.", _UPDATE) from None
