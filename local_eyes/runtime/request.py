"""One validated call."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from local_eyes.media.paths import find_file
from local_eyes.media.source import LIVE_SOURCES, Kind, Media, file_version, is_path
from local_eyes.settings import Settings
from local_eyes.tool import Lane, Tool
from local_eyes.tools import load_tool

_LONG_DOCUMENTS = (".pdf", ".tif", ".tiff", ".docx", ".pptx", ".xlsx")


@dataclass(frozen=True)
class Request:
    name: str
    arguments: dict[str, Any]
    settings: Settings
    over_mcp: bool

    @classmethod
    def validated(cls, name: str, given: Mapping[str, Any], settings: Settings, over_mcp: bool = False) -> "Request":
        arguments = load_tool(name).validate(given)
        if arguments.get("use_model") is False:
            settings = settings.model_copy(update={"backend": "none"})
        return cls(name, arguments, settings, over_mcp)

    @property
    def tool(self) -> Tool:
        return load_tool(self.name)

    @property
    def lane(self) -> Lane:
        """A tool that takes both pictures and long documents queues by the name. A wrong guess only costs a wait."""
        is_long = any(source.lower().endswith(_LONG_DOCUMENTS) for source in self.sources)
        return "document" if is_long and self.tool.lane == "picture" else self.tool.lane

    @property
    def sources(self) -> dict[str, Kind]:
        return {source: kind for name, kind in self.tool.source_kinds.items() for source in self.sources_in(name)}

    def cache_key(self, opened: Mapping[str, Media]) -> str:
        """The tool, its arguments and the media's bytes: neither the path nor the backend."""
        digests = {name: [opened[source].digest for source in self.sources_in(name)] for name in self.tool.source_kinds}
        content = self.arguments | {name: listed for name, listed in digests.items() if listed}
        content.pop("use_model", None)
        return digest_of([self.name, content])

    def identity(self) -> str | None:
        """Equal for calls that may share one run; None when the media cannot be told apart before it is read."""
        if not self.sources or any(source in LIVE_SOURCES for source in self.sources):
            return None
        versions = [file_version(find_file(source, self.settings.root)) for source in self.sources if is_path(source)]
        return digest_of([self.name, self.arguments, versions, repr(self.settings)])

    def sources_in(self, name: str) -> list[str]:
        value = self.arguments.get(name, [])
        return value if isinstance(value, list) else [value]


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
