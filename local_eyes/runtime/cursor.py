"""How far a caller has read, and the token that says so."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from local_eyes.errors import LocalEyesError
from local_eyes.runtime.fields import GrowingFields
from local_eyes.runtime.request import digest_of

_TOKEN = re.compile(
    r"(?P<job>[0-9a-f]+)-(?P<checksum>[0-9a-f]*)-(?P<failure>e?)(?P<offsets>\d{1,12}(?:\.\d{1,12})*)"
    r"(?:-(?P<split>\d{1,3})\.(?P<split_chars>\d{1,12}))?"
)


def extent(value: Any) -> int:
    """Characters of a string, items of a list, 1 for anything else."""
    return len(value) if isinstance(value, list | str) else int(value is not None)


@dataclass(frozen=True)
class Position:
    offsets: dict[str, int]
    """How much of each field's `extent` has been delivered."""
    split: str | None = None
    """The field whose next item is being delivered in pieces."""
    split_chars: int = 0

    @classmethod
    def start(cls, names: Sequence[str]) -> "Position":
        return cls(dict.fromkeys(names, 0))

    @property
    def begun(self) -> dict[str, int]:
        return {name: offset + (name == self.split) for name, offset in self.offsets.items()}

    def lies_within(self, fields: Mapping[str, Any]) -> bool:
        return all(count <= extent(fields.get(name)) for name, count in self.begun.items())

    def has_more(self, fields: Mapping[str, Any]) -> bool:
        return any(offset < extent(fields.get(name)) for name, offset in self.offsets.items())

    def checksum(self, key: str, fields: GrowingFields) -> str:
        """Ties a cursor to the media's bytes and to what was delivered, should the job have to run again."""
        given = [fields.digest(name, count) for name, count in self.begun.items() if count]
        return digest_of([key, given])[:10] if given else ""


@dataclass(frozen=True)
class Cursor:
    job: str
    checksum: str
    in_failure: bool
    """It counts in the details of the job's error, and not in its result."""
    offsets: tuple[int, ...]
    split: int | None
    split_chars: int

    @classmethod
    def at(cls, position: Position, job: str, checksum: str, in_failure: bool = False) -> "Cursor":
        split = list(position.offsets).index(position.split) if position.split else None
        return cls(job, checksum, in_failure, tuple(position.offsets.values()), split, position.split_chars)

    @classmethod
    def decode(cls, text: object) -> "Cursor":
        if not (match := _TOKEN.fullmatch(str(text))):
            raise _bad_cursor()
        offsets = tuple(map(int, match["offsets"].split(".")))
        split = int(match["split"]) if match["split"] else None
        return cls(
            match["job"], match["checksum"], bool(match["failure"]), offsets, split, int(match["split_chars"] or 0)
        )

    def encode(self) -> str:
        split = "" if self.split is None else f"-{self.split}.{self.split_chars}"
        return f"{self.job}-{self.checksum}-{'e' * self.in_failure}{'.'.join(map(str, self.offsets))}{split}"

    def position(self, names: Sequence[str]) -> Position:
        if len(names) != len(self.offsets) or (self.split or 0) >= len(names):
            raise _bad_cursor()
        split = None if self.split is None else names[self.split]
        return Position(dict(zip(names, self.offsets, strict=True)), split, self.split_chars)


def _bad_cursor() -> LocalEyesError:
    return LocalEyesError(
        "bad_argument", "`cursor` is not one that this tool gave.", "Copy it from `_meta.next`, or drop it."
    )
