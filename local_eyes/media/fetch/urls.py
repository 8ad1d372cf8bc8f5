"""Checking a URL, and naming it without its secrets."""

import re

import httpx2

from local_eyes.errors import LocalEyesError

_MAX_LABEL_CHARS = 300
_MAX_PORT = 65535
_SECRET_NAME = re.compile(r"sig|token|key|secret|auth|pass|pwd|credential|session|code", re.IGNORECASE)
# Video ids and sizes are shorter than this; signatures and tokens, whatever they are called, are not.
_SHORTEST_TOKEN_CHARS = 16


def web_url(text: str | httpx2.URL) -> httpx2.URL:
    try:
        url = httpx2.URL(text.strip() if isinstance(text, str) else text)
        usable = bool(url.host) and 0 < (url.port or 1) <= _MAX_PORT
    except (httpx2.InvalidURL, ValueError):
        url, usable = httpx2.URL("http:"), False
    if url.scheme not in ("http", "https", ""):
        raise LocalEyesError(
            "not_allowed",
            f"{url.scheme[:20]}: URLs are not opened.",
            "Pass an http(s) URL, or save the file and pass its path.",
        )
    if not (usable and url.scheme):
        # The text is not repeated: it may hold a password.
        raise LocalEyesError("bad_argument", "The URL is not valid.", "Pass a whole URL, such as https://HOST/FILE.")
    return url


def label_of(url: httpx2.URL) -> str:
    """The URL for results and errors: no user, password or fragment, and no query value that could be a credential."""
    path, _, query = url.raw_path.decode().partition("?")
    shown = f"?{'&'.join(map(_without_secret, query.split('&')))}" if query else ""
    return f"{url.scheme}://{url.netloc.decode()}{path}{shown}"[:_MAX_LABEL_CHARS]


def _without_secret(parameter: str) -> str:
    name, equals, value = parameter.partition("=")
    if _SECRET_NAME.search(name) or len(value or name) >= _SHORTEST_TOKEN_CHARS:
        return f"{name}=[hidden]" if equals and value.strip("=") else "[hidden]"
    return parameter
