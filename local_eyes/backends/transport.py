"""The connection to a model, under an SDK or bare. Import it only when a request is about to be sent."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2

from local_eyes.backends import failures
from local_eyes.backends.contract import Model
from local_eyes.backends.probe import CONNECT_S
from local_eyes.errors import LocalEyesError

# The SDKs add headers from the environment, meant for their own service, to whichever server they are pointed at.
_KEPT_HEADERS = {"accept", "anthropic-version", "content-length", "content-type", "user-agent", "x-goog-api-client"}
_HEARTBEAT = re.compile(rb'^(?::.*|event: ?ping|data: ?\{"type": ?"ping"\})\r?$', re.MULTILINE)


@contextmanager
def connection(model: Model, credentials: dict[str, str], *, direct: bool = False) -> Iterator[httpx2.Client]:
    """A client for one request, so that leaving hangs up whatever the SDK does. Names network failures."""

    def clean(request: httpx2.Request) -> None:
        kept = {name: value for name, value in request.headers.items() if name in _KEPT_HEADERS}
        request.headers = httpx2.Headers({"host": request.url.netloc.decode()} | kept | credentials)

    def watch(response: httpx2.Response) -> None:
        if isinstance(response.stream, httpx2.SyncByteStream):
            response.stream = _StallWatch(response.stream, model.settings.model_timeout)

    try:
        client = httpx2.Client(
            timeout=httpx2.Timeout(model.settings.model_timeout, connect=CONNECT_S),
            # A public host is always reached by TLS, which a proxy only relays. Others must never see a proxy.
            trust_env=model.address.public and not direct,
            event_hooks={"request": [clean], "response": [watch]},
        )
    except (ValueError, httpx2.InvalidURL):
        # The value is not repeated: it may hold a password.
        fix = "Write HTTPS_PROXY, HTTP_PROXY and ALL_PROXY as http://HOST:PORT or socks5://HOST:PORT, or unset them."
        raise LocalEyesError("bad_setting", "A proxy variable holds no usable address.", fix) from None
    try:
        with client:
            yield client
    except (httpx2.HTTPError, ValueError) as error:
        raise connection_error(model, error) from None


def connection_error(model: Model, error: BaseException) -> Exception:
    cause = error if isinstance(error, httpx2.HTTPError) else error.__cause__ or error
    return failures.stalled(model) if isinstance(cause, httpx2.ReadTimeout) else failures.broke_off(model, cause)


class _StallWatch(httpx2.SyncByteStream):
    """Heartbeats keep a stalled stream open for ever, and the SDKs hide them."""

    def __init__(self, stream: httpx2.SyncByteStream, timeout_s: float) -> None:
        self._stream = stream
        self._timeout_s = timeout_s

    def __iter__(self) -> Iterator[bytes]:
        last_data_at = time.monotonic()
        for chunk in self._stream:
            if _HEARTBEAT.sub(b"", chunk).strip():
                last_data_at = time.monotonic()
            elif time.monotonic() - last_data_at > self._timeout_s:
                raise httpx2.ReadTimeout("only heartbeats")
            yield chunk

    def close(self) -> None:
        self._stream.close()
