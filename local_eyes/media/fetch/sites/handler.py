"""yt-dlp's only way to the network: the guarded downloader, in the shape of one of its request handlers."""

import io
from collections.abc import Iterator
from typing import Any

import httpx2
from yt_dlp.networking import Request, RequestHandler, Response
from yt_dlp.networking.exceptions import HTTPError, RequestError, TransportError

from local_eyes.errors import LocalEyesError
from local_eyes.media.fetch.downloader import Downloader, body
from local_eyes.media.fetch.saving import over_limit
from local_eyes.media.fetch.urls import web_url
from local_eyes.media.source import MAX_DOWNLOAD_BYTES


class GuardedRH(RequestHandler):  # type: ignore[misc]
    _SUPPORTED_URL_SCHEMES = ("http", "https")
    # None accepts a request whatever proxy it names. None is ever used.
    _SUPPORTED_PROXY_SCHEMES = _SUPPORTED_FEATURES = None

    def __init__(self, downloader: Downloader, **options: Any) -> None:
        super().__init__(**options)
        self._downloader = downloader
        self._received = 0
        # yt-dlp rewords or swallows errors, so ours is kept here until a later request succeeds.
        self.fault: LocalEyesError | None = None

    def _check_extensions(self, extensions: dict[str, Any]) -> None:
        for harmless in ("cookiejar", "timeout", "legacy_ssl", "keep_header_casing"):
            extensions.pop(harmless, None)

    def _send(self, request: Request) -> Response:
        headers = self._get_headers(request)
        try:
            sent = self._downloader.send(web_url(request.url), request.method, headers, request.data or b"")
        except LocalEyesError as error:
            raise self._remembered(error) from None
        self.fault = None
        fields = sent.headers.multi_items()
        if "Content-Encoding" in sent.headers:  # the body is handed over unpacked
            fields = [field for field in fields if field[0] not in ("content-encoding", "content-length")]
        response = Response(io.BufferedReader(_Body(self._counted(sent), sent)), str(sent.url), {}, sent.status_code)
        for name, value in fields:
            response.headers.add_header(name, value)
        if not sent.is_success:
            raise HTTPError(response)
        return response

    def _counted(self, sent: httpx2.Response) -> Iterator[bytes]:
        """The limit is for the whole video, which may come in thousands of fragments."""
        try:
            for chunk in body(sent, MAX_DOWNLOAD_BYTES):
                self._received += len(chunk)
                if self._received > MAX_DOWNLOAD_BYTES:
                    raise over_limit("The video", MAX_DOWNLOAD_BYTES)
                yield chunk
        except LocalEyesError as error:
            raise self._remembered(error) from None

    def _remembered(self, error: LocalEyesError) -> Exception:
        """yt-dlp tries again after a TransportError."""
        self.fault = error
        wrapped: Exception = (TransportError if error.code == "download_failed" else RequestError)(error.message)
        return wrapped


class _Body(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes], response: httpx2.Response) -> None:
        self._chunks = filter(None, chunks)
        self._response = response
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size

    def close(self) -> None:
        self._response.close()
        super().close()
