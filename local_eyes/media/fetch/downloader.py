"""The one HTTP client for media, searches and video sites."""

import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.cookiejar import CookieJar
from typing import Self

import httpx2

from local_eyes.errors import LocalEyesError
from local_eyes.media.fetch.guard import GuardedTransport
from local_eyes.media.fetch.saving import CHUNK_BYTES, capped, over_limit
from local_eyes.media.fetch.urls import label_of, web_url

MAX_REDIRECTS = 10
CONNECT_SECONDS = 10.0
# Silence after which a server counts as stalled; shorter than the usual client's time-out.
STALL_SECONDS = 30.0
# A trickle slower than this, over any stretch of STALL_SECONDS, is a stall too.
MIN_BYTES_PER_SECOND = 1000

_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; local-eyes)", "Accept": "*/*"}
_RETRY = "Try again, or save the file and pass its path."


class Downloader:
    """Uses no proxy and no stored credentials. `trusted_host` is one that the user configured, and may be private."""

    def __init__(self, allow_private: bool, trusted_host: str | None = None, cookies: CookieJar | None = None) -> None:
        self._client = httpx2.Client(
            transport=GuardedTransport(allow_private, trusted_host),
            trust_env=False,
            timeout=httpx2.Timeout(STALL_SECONDS, connect=CONNECT_SECONDS),
            headers=_HEADERS,
            cookies=cookies,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def send(
        self, url: httpx2.URL, method: str = "GET", headers: Mapping[str, str] | None = None, content: bytes = b""
    ) -> httpx2.Response:
        """The response after redirects, whatever its status. Read it with `body`."""
        fields = httpx2.Headers(headers)
        # `body` can bound gzip. A range must count the file's own bytes.
        fields["Accept-Encoding"] = "identity" if "Range" in fields else "gzip"
        request = self._client.build_request(method, url, headers=fields, content=content or None)
        # httpx2 would read each redirect's body, however long.
        for _ in range(MAX_REDIRECTS + 1):
            with _translated_errors(web_url(request.url)):
                response = self._client.send(request, stream=True)
            if not response.next_request:
                return response
            response.close()
            request = response.next_request
        raise LocalEyesError(
            "download_failed",
            f"{label_of(url)} redirects more than {MAX_REDIRECTS} times.",
            "Pass the file's own URL, or save it and pass its path.",
        )


def declared_size(response: httpx2.Response) -> int | None:
    length = response.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() else None


def body(response: httpx2.Response, limit: int) -> Iterator[bytes]:
    """The content, which may pass `limit` neither as sent nor unpacked."""
    label = label_of(response.url)
    try:
        if response.request.method == "HEAD":
            return
        if (declared_size(response) or 0) > limit:
            raise over_limit(label, limit)
        with _translated_errors(response.url):
            chunks = capped(_checked_for_stalls(response.iter_raw()), label, limit)
            encoding = response.headers.get("Content-Encoding", "").lower()
            if encoding in ("gzip", "x-gzip", "deflate"):
                chunks = capped(_decompressed(chunks), label, limit)
            elif encoding in ("br", "zstd") or "," in encoding:
                raise httpx2.DecodingError("it is compressed in a way that was not asked for")
            yield from chunks
    finally:
        response.close()


def refusal(response: httpx2.Response) -> LocalEyesError:
    """The error for a status that is no success."""
    status = response.status_code
    message = f"{label_of(response.url)} answered {status} {httpx2.codes.get_reason_phrase(status)}".rstrip() + "."
    if status in (404, 410):
        return LocalEyesError("not_found", message, "Check the URL; the file may have moved or the link expired.")
    if status in (401, 403):
        fix = "The site wants a sign-in or refuses programs. Save the file another way and pass its path."
        return LocalEyesError("download_failed", message, fix)
    return LocalEyesError("download_failed", message, _RETRY)


def _checked_for_stalls(chunks: Iterator[bytes]) -> Iterator[bytes]:
    since, size = time.monotonic(), 0
    for chunk in chunks:
        size += len(chunk)
        if (seconds := time.monotonic() - since) > STALL_SECONDS:
            if size < seconds * MIN_BYTES_PER_SECOND:
                raise httpx2.ReadTimeout("too slow")
            since, size = time.monotonic(), 0
        yield chunk


def _decompressed(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """In small steps: httpx2 unpacks a chunk whole, and one chunk can hold a thousand times its size."""
    decompressor = None
    for chunk in chunks:
        while chunk:
            if not decompressor or decompressor.eof:  # a gzip stream may be several, end to end
                decompressor = zlib.decompressobj(zlib.MAX_WBITS | 32)
            yield decompressor.decompress(chunk, CHUNK_BYTES)
            chunk = decompressor.unused_data if decompressor.eof else decompressor.unconsumed_tail
    if decompressor:
        yield decompressor.flush()
        if not decompressor.eof:
            raise httpx2.DecodingError("the compressed content ends early")


@contextmanager
def _translated_errors(url: httpx2.URL) -> Iterator[None]:
    label = label_of(url)
    try:
        yield
    except httpx2.ConnectTimeout:
        message = f"{label} did not accept a connection within {CONNECT_SECONDS:g} s."
        raise LocalEyesError("download_failed", message, f"Proxies are not used. {_RETRY}") from None
    except httpx2.TimeoutException:
        message = f"{label} stalled: next to nothing came for {STALL_SECONDS:g} s."
        raise LocalEyesError("download_failed", message, _RETRY) from None
    except httpx2.ConnectError as error:
        fix = "Check the URL and that the server is up."
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            fix = "Check the host's name. For a private certificate authority, set SSL_CERT_FILE to its certificate."
        raise LocalEyesError("download_failed", f"{label} cannot be reached: {error}.", fix) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, zlib.error, UnicodeError) as error:
        message = f"The download of {label} broke: {str(error).rstrip('.')[:200] or 'the connection was lost'}."
        raise LocalEyesError("download_failed", message, _RETRY) from None
