"""Asking a SearXNG server, and sorting what it finds into images, documents and articles."""

import json
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal

import httpx2

from local_eyes.errors import LocalEyesError
from local_eyes.media.fetch.downloader import Downloader, body, refusal
from local_eyes.media.fetch.urls import web_url

HitKind = Literal["image", "document", "article"]

MAX_REPLY_BYTES = 10 * 2**20
MAX_TITLE_CHARS = 200
MAX_SNIPPET_CHARS = 300
# A longer URL would crowd the result, and an agent would not copy it right.
MAX_URL_CHARS = 1000
# Icons come in sizes up to this.
ICON_PIXELS = 128

_CATEGORIES = {None: "images,general", "image": "images", "document": "general", "article": "general"}
_DOCUMENT_PATH = re.compile(r"\.(pdf|docx|pptx|xlsx)$|^/pdf/[^/]+$", re.IGNORECASE)
_ICON_PATH = re.compile(r"\.(svg|ico|icns)$|favicon|apple-touch-icon|/icons?/", re.IGNORECASE)
_ICON_ENGINE = re.compile(r"icon|lucide|svgrepo|uxwing", re.IGNORECASE)
# SearXNG takes such a word as a command: `!!` redirects, `!x` picks an engine, `:x` a language, `<3` a time-out.
_COMMAND_WORD = re.compile(r"(?<!\S)[!:<]\S*")
_SWITCH_JSON_ON = "Add `json` to `search.formats` in SearXNG's settings.yml and restart it."


@dataclass(frozen=True)
class Hit:
    kind: HitKind
    title: str
    url: str
    snippet: str = ""
    page: str | None = None
    width: int | None = None
    height: int | None = None


def search(base_url: str, query: str, kind: HitKind | None) -> tuple[list[Hit], list[str]]:
    """The hits, best first, and the engines that did not answer."""
    query = _COMMAND_WORD.sub(r'"\g<0>"', query)
    if kind == "document" and "filetype:" not in query:
        query += " filetype:pdf"
    reply = _ask(base_url, {"q": query, "categories": _CATEGORIES[kind], "format": "json"})
    hits: dict[str, Hit] = {}
    for result in reply["results"]:
        for hit in _hits_in(result if isinstance(result, dict) else {}):
            if kind in (None, hit.kind):
                hits.setdefault(hit.url, hit)
    failures = reply.get("unresponsive_engines") or []
    return list(hits.values()), [_text(": ".join(map(str, failure)), MAX_TITLE_CHARS) for failure in failures]


def _ask(base_url: str, parameters: dict[str, str]) -> dict[str, Any]:
    try:
        base = web_url(base_url if "://" in base_url else f"http://{base_url}")
    except LocalEyesError:
        raise LocalEyesError(
            "bad_setting", "SEARXNG_BASE_URL is not a usable address.", "Set it to http(s)://HOST[:PORT][/PATH]."
        ) from None
    url = base.copy_with(path=f"{base.path.rstrip('/').removesuffix('/search')}/search", params=parameters)
    try:
        with Downloader(False, trusted_host=url.raw_host.decode()) as downloader, closing(downloader.send(url)) as sent:
            content = b"".join(body(sent, MAX_REPLY_BYTES)) if sent.is_success else b""
    except LocalEyesError as error:
        raise _failed(error.message, "Start SearXNG, or correct SEARXNG_BASE_URL.") from None
    if sent.status_code == httpx2.codes.FORBIDDEN:
        raise _failed("SearXNG answered 403, as it does when JSON output is switched off.", _SWITCH_JSON_ON)
    if sent.status_code == httpx2.codes.TOO_MANY_REQUESTS:
        raise _failed(
            "SearXNG's limiter refused the search.",
            "Try again later, or set `server.limiter: false` in the settings.yml of your own SearXNG.",
        )
    if not sent.is_success:
        raise _failed(refusal(sent).message, "Check that SEARXNG_BASE_URL is the address of SearXNG's start page.")
    try:
        reply = json.loads(content)
    except (ValueError, RecursionError):
        reply = None
    if not (isinstance(reply, dict) and isinstance(reply.get("results"), list)):
        raise _failed(
            "The reply is not SearXNG's JSON: JSON output is switched off, or this is another server.",
            f"{_SWITCH_JSON_ON} Or correct SEARXNG_BASE_URL.",
        )
    return reply


def _hits_in(result: dict[str, Any]) -> Iterator[Hit]:
    title, page = _text(result.get("title"), MAX_TITLE_CHARS), _link(result.get("url"))
    # Other results have `img_src` too, for a thumbnail.
    if result.get("template") == "images.html" or result.get("category") == "images":
        sides = re.search(r"(\d{1,6})\s*[x×]\s*(\d{1,6})", str(result.get("resolution") or result.get("img_format")))
        width, height = map(int, sides.groups()) if sides else (0, 0)
        if (image := _link(result.get("img_src"))) and not _is_icon(
            image, max(width, height), str(result.get("engine"))
        ):
            yield Hit("image", title, str(image), "", str(page) if page else None, width or None, height or None)
        return
    snippet = _text(result.get("content"), MAX_SNIPPET_CHARS)
    if paper := _link(result.get("pdf_url")):
        yield Hit("document", title, str(paper), snippet)
    if page:
        yield Hit("document" if _DOCUMENT_PATH.search(page.path) else "article", title, str(page), snippet)


def _is_icon(url: httpx2.URL, longest_side: int, engine: str) -> bool:
    return bool(_ICON_PATH.search(url.path) or _ICON_ENGINE.search(engine) or 0 < longest_side <= ICON_PIXELS)


def _link(value: Any) -> httpx2.URL | None:
    """Only what fetch_media could open: a result must never turn into a local path."""
    if not isinstance(value, str) or len(value) > MAX_URL_CHARS:
        return None
    try:
        return web_url(f"https:{value}" if value.startswith("//") else value)
    except LocalEyesError:
        return None


def _text(value: Any, limit: int) -> str:
    text = " ".join(str(value or "").split())
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _failed(message: str, fix: str) -> LocalEyesError:
    return LocalEyesError("search_failed", message, fix)
