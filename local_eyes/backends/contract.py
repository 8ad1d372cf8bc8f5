"""What a backend is given and what it gives back. Validation and retries are not its business."""

from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, Literal

from local_eyes.settings import Settings

Schema = dict[str, Any]
Stop = Literal["done", "truncated", "blocked", "repeating"]

HOSTED_CONTEXT_TOKENS = 32_768  # Hosted models take more, but per-minute quotas and recall both suffer beyond it.
RESERVED_TOKENS = 4096  # Room for the instruction, the schema and the reply.
THINKING_TOKENS = 4096  # Hosted models count their reasoning against the reply's limit.
CHARACTERS_PER_TOKEN = 2  # Prose has about four; tables, numbers and JSON quoting have far fewer.


@dataclass(frozen=True)
class Address:
    url: str
    public: bool
    loopback: bool = False


@dataclass(frozen=True)
class EncodedImage:
    data: bytes = field(repr=False)
    mime: Literal["image/png", "image/jpeg"]
    size: tuple[int, int]
    label: str  # Text that goes before the picture; empty when it is the only one.

    @property
    def base64(self) -> str:
        return b64encode(self.data).decode()


@dataclass(frozen=True)
class ChatRequest:
    """Always a single turn, a retry too: servers that run short of context drop older turns, pictures and all."""

    system: str
    text: str
    pictures: tuple[EncodedImage, ...]
    schema: Schema
    reply_tokens: int
    temperature: float = 0.0
    enforce: bool = True  # False once the server has refused the schema, which the text also holds.

    @property
    def parts(self) -> list[str | EncodedImage]:
        return [part for picture in self.pictures for part in (picture.label, picture) if part] + [self.text]


@dataclass(frozen=True)
class ReplyChunk:
    """Part of a streamed reply. A stream that ends with no `stop` was broken off."""

    text: str = ""
    reasoning: str = ""
    stop: Stop | None = None
    reason: str = ""  # The service's own word for the stop.


class SchemaRefusedError(Exception):
    """The server will not enforce this schema, but may answer without it."""


@dataclass(frozen=True, kw_only=True)
class Model(ABC):
    settings: Settings = field(repr=False)
    backend: str
    name: str
    address: Address
    digest: str = ""
    server_version: str | None = None  # None for a hosted service, which needs no sight test.
    context_tokens: int = HOSTED_CONTEXT_TOKENS

    @property
    def url(self) -> str:
        return self.address.url

    @property
    def identity(self) -> str:
        """Changes when the weights do."""
        return f"{self.backend}:{self.name}" + (f"@{self.digest[:12]}" if self.digest else "")

    @property
    def text_budget(self) -> int:
        """UTF-8 bytes of material that fit in one request."""
        return max(self.context_tokens - RESERVED_TOKENS, self.context_tokens // 2) * CHARACTERS_PER_TOKEN

    @abstractmethod
    def stream(self, request: ChatRequest) -> Generator[ReplyChunk, None, None]:
        """Closing the generator hangs up, which stops the server's work."""
