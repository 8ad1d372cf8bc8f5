"""What every result shares."""

import json
import re
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

# JSON escapes only the first 32 control characters. These also steer a terminal, or cannot be encoded.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Part(BaseModel):
    """Base of the models inside a result. They are built on first use, which keeps start-up quick."""

    model_config = ConfigDict(extra="forbid", defer_build=True, validate_by_name=True, serialize_by_alias=True)


def when_set(description: str | None = None) -> Any:
    """A field of a `Part` that is left out of the JSON while it is None, to spare an agent's context."""
    return Field(default=None, description=description, exclude_if=lambda value: value is None)


class JsonPiece(Part):
    field: str
    text: str = Field(description="Joined over the pages, it is the JSON of the field's next value.")
    last: bool


class Meta(Part):
    backend: str = Field(default="none", description="The backend that answered; `none` when all was measured.")
    model: str | None = None
    latency_ms: int = 0
    attempts: int = Field(
        default=0, description="Most tries that one model reply took: 0 with no model, 2 after a retry."
    )
    cached: bool = False
    warnings: list[str] = []
    source: str | list[str] | None = Field(default=None, description="What was really opened.")
    next: dict[str, Any] | None = Field(default=None, description="When there is more: the arguments that continue.")
    piece: JsonPiece | None = when_set("Part of one value that is longer than a page.")


class Result(Part):
    """A tool's result, and also each finished unit of it.

    Units join by one rule, and so do pages: lists and strings are appended, and anything else is set once.
    Every field therefore has a default.
    """

    meta: Meta = Field(default_factory=Meta, alias="_meta")

    def met_expectations(self) -> bool:
        """False makes the CLI exit with 3."""
        return True


def to_json(value: Any, indent: int | None = None) -> str:
    """JSON that is safe to show in a terminal."""
    text = json.dumps(value, ensure_ascii=False, indent=indent, separators=(",", ": " if indent else ":"))
    return escape_controls(text)


def escape_controls(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
