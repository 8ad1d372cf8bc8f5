"""Ollama. It never gets a request to unload a model, which may be the calling agent's own."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from local_eyes.backends import failures
from local_eyes.backends.address import check_address
from local_eyes.backends.contract import Address, ChatRequest, Model, ReplyChunk, Stop
from local_eyes.backends.dialects import for_grammar, rewrite
from local_eyes.backends.probe import StatusError, probe, probe_optional
from local_eyes.errors import LocalEyesError
from local_eyes.settings import Settings

PREFERRED_MODEL = "gemma4:e4b"
DEFAULT_PORT = 11434
MIN_CONTEXT_TOKENS = 8192  # Fits nearly every call about pictures, so that later calls cause no reload.
DOCUMENT_CONTEXT_TOKENS = 16_384  # What long texts are split to fit: a laptop still has the memory for it.
PICTURE_TOKENS = {"gemma3": 300, "gemma4": 300}  # These scale every picture to a fixed size.
PIXELS_PER_TOKEN = 28 * 28  # The finest patches among the other architectures.
MIN_PICTURE_TOKENS = 768

_PULL = f"run `ollama pull {PREFERRED_MODEL}`"
# Counts high on purpose: a digit, a sign or a non-Latin letter is often a token of its own.
_TOKEN = re.compile(r"[A-Za-z]{1,5}|\S")


@dataclass(frozen=True, kw_only=True)
class OllamaModel(Model):
    architecture: str
    max_context_tokens: int

    def stream(self, request: ChatRequest) -> Generator[ReplyChunk, None, None]:
        context = self._context_for(request)
        while True:
            try:
                yield from self._chat(request, context)
                return
            except LocalEyesError as error:
                # The size was an estimate; the server counts for itself, before it writes anything.
                if error.code != "context_overflow" or context >= self.max_context_tokens:
                    raise
                context = min(2 * context, self.max_context_tokens)

    def _context_for(self, request: ChatRequest) -> int:
        """A different size reloads the model, so the loaded one is kept whenever it is enough."""
        needed = request.reply_tokens + len(_TOKEN.findall(request.system + request.text))
        for width, height in (picture.size for picture in request.pictures):
            needed += PICTURE_TOKENS.get(self.architecture, max(MIN_PICTURE_TOKENS, width * height // PIXELS_PER_TOKEN))
        try:
            loaded = _loaded(self.settings, self.address).get(self.name, 0)
        except OSError as error:
            raise failures.broke_off(self, error) from None
        if loaded >= needed:
            return loaded
        return min(max(MIN_CONTEXT_TOKENS, 1 << (needed - 1).bit_length()), self.max_context_tokens)

    def _chat(self, request: ChatRequest, context: int) -> Generator[ReplyChunk, None, None]:
        from local_eyes.backends.transport import connection

        text = "\n".join(part if isinstance(part, str) else "[img]" for part in request.parts)
        body = {
            "model": self.name,
            "messages": [
                {"role": "system", "content": request.system},
                {"role": "user", "content": text, "images": [picture.base64 for picture in request.pictures]},
            ],
            "format": rewrite(request.schema, for_grammar) if request.enforce else None,
            "options": {"num_ctx": context, "num_predict": request.reply_tokens, "temperature": request.temperature},
            "stream": True,
            "think": False,
            "truncate": False,
        } | ({"shift": False} if _can_switch_shift_off(self.server_version) else {})
        # Ollama's own client cannot send `truncate`, without which an overflow is silent.
        with connection(self, {}, direct=True) as http, http.stream("POST", f"{self.url}/api/chat", json=body) as sent:
            if not sent.is_success:
                raise failures.refused(self, sent.status_code, _error_message(sent.read().decode(errors="replace")))
            # Not `iter_lines`, which also breaks at U+2028 and U+0085 inside the model's words.
            for line in _lines(sent.iter_bytes()):
                part = _StreamLine.model_validate_json(line)
                if part.error:
                    raise failures.refused(self, sent.status_code, part.error)
                stop: Stop | None = ("truncated" if part.done_reason == "length" else "done") if part.done else None
                yield ReplyChunk(part.message.content or "", part.message.thinking or "", stop, part.done_reason)
                if stop:
                    return
        # Ollama ends the stream in good order, but with no `done`, when one token repeats about 30 times.
        yield ReplyChunk(stop="repeating")


class _Message(BaseModel, defer_build=True):
    content: str | None = None
    thinking: str | None = None


class _StreamLine(BaseModel, defer_build=True):
    message: _Message = Field(default_factory=_Message)
    done: bool = False
    done_reason: str = ""
    error: str = ""


def _lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chain(chunks, [b"\n"]):
        *whole, rest = (rest + chunk).split(b"\n")
        yield from filter(bytes.strip, whole)


def _error_message(body: str) -> str:
    try:
        return _StreamLine.model_validate_json(body).error or body
    except ValueError:
        return body  # a proxy's page


def _can_switch_shift_off(version: str | None) -> bool:
    """From 0.30, a `shift` other than the loaded model's reloads it, and other clients leave it on."""
    numbers = tuple(map(int, re.findall(r"\d+", version or "")[:2]))
    return (0, 0) < numbers < (0, 30)  # a build from source calls itself 0.0.0


def server_url(host: str) -> str:
    """Reads `OLLAMA_HOST` as Ollama does. People also set it to what the server listens on, or to its `/v1` address."""
    scheme, _, rest = host.strip().strip("\"'").rpartition("://")
    place, _, path = rest.partition("/")
    if place.count(":") > 1 and "[" not in place and "@" not in place:
        place = f"[{place}]"
    name, port = re.fullmatch(r"(.*?)(?::(\d+))?", place, re.DOTALL).groups()  # type: ignore[union-attr]
    name = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "[::]": "[::1]"}.get(name, name)
    port = port or {"http": 80, "https": 443}.get(scheme.lower(), DEFAULT_PORT)
    path = re.sub(r"/(v1|api)$", "", f"/{path}".rstrip("/"))
    return f"{scheme.lower() or 'http'}://{name}:{port}{path}"


def find_models(settings: Settings) -> Iterator[Model]:
    address = check_address(server_url(settings.ollama_host), "OLLAMA_HOST")
    if (urlsplit(address.url).hostname or "").split(".")[-2:] == ["ollama", "com"]:
        raise _unavailable("OLLAMA_HOST names Ollama's cloud, which is never used", "Unset OLLAMA_HOST")
    if address.public and settings.backend == "auto":
        raise _unavailable("OLLAMA_HOST names a public host", "Set LOCAL_EYES_BACKEND=ollama to send pictures there")
    try:
        yield from _vision_models(settings, address)
    except OSError as error:
        raise _unavailable(
            f"Ollama does not answer at {address.url} ({error.strerror or error})",
            f"Install Ollama from ollama.com, start it with `ollama serve` and {_PULL}",
        ) from None


def _vision_models(settings: Settings, address: Address) -> Iterator[Model]:
    installed = _by_name(probe(settings, address, "/api/tags"))
    version = str(probe_optional(settings, address, "/api/version").get("version", ""))
    if wanted := settings.ollama_model:
        if _is_cloud(wanted, {}):
            raise _unavailable(f"{wanted} is an Ollama cloud model, which is never used", "Unset OLLAMA_MODEL")
        names = [name for name in installed if name.lower() in (wanted.lower(), f"{wanted.lower()}:latest")]
        if not names:
            raise _unavailable(f"Ollama has no model {wanted}", f"Run `ollama pull {wanted}`, or unset OLLAMA_MODEL")
    else:
        loaded = _loaded(settings, address)
        names = sorted(installed, key=lambda name: (name not in loaded, name != PREFERRED_MODEL))
    found = False
    for name in names:
        digest = installed[name].get("digest", "")
        try:
            shown = {} if _is_cloud(name, installed[name]) else probe(settings, address, "/api/show", {"model": name})
        except StatusError:
            continue  # One damaged model must not hide the others.
        if _is_cloud(name, shown) or "vision" not in (shown.get("capabilities") or []):
            continue
        found = True
        info = shown.get("model_info") or {}
        architecture = info.get("general.architecture", "")
        longest = info.get(f"{architecture}.context_length", DOCUMENT_CONTEXT_TOKENS)
        yield OllamaModel(
            settings=settings,
            backend="ollama",
            name=name,
            digest=digest.removeprefix("sha256:"),
            server_version=version,
            context_tokens=min(longest, DOCUMENT_CONTEXT_TOKENS),
            address=address,
            architecture=architecture,
            max_context_tokens=longest,
        )
    if wanted and not found:
        raise _unavailable(f"{wanted} is not a local vision model", f"Unset OLLAMA_MODEL and {_PULL}")
    if not found:
        raise _unavailable(f"Ollama at {address.url} has no local vision model", f"To add one, {_PULL}")


def _loaded(settings: Settings, address: Address) -> dict[str, int]:
    """The context size of each model in memory."""
    running = _by_name(probe_optional(settings, address, "/api/ps"))
    return {name: entry.get("context_length") or 0 for name, entry in running.items()}


def _by_name(listing: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {entry.get("name") or entry.get("model", ""): entry for entry in listing.get("models") or []}


def _is_cloud(name: str, entry: dict[str, Any]) -> bool:
    """Ollama forwards these to another machine, although they are asked for on this one."""
    return name.lower().endswith((":cloud", "-cloud")) or bool(entry.get("remote_host") or entry.get("remote_model"))


def _unavailable(message: str, fix: str) -> LocalEyesError:
    return LocalEyesError("model_unavailable", f"{message}.", f"{fix}.")
