"""What text takes of `Model.text_budget`. It is counted in UTF-8 bytes, which follow tokens in any script."""

from collections.abc import Callable, Sequence
from itertools import accumulate

# The quotes and comma around each item of a JSON list.
ITEM_OVERHEAD = 3


def text_size(text: str) -> int:
    return len(text.encode(errors="replace"))


def item_size(text: str) -> int:
    return text_size(text) + ITEM_OVERHEAD


def text_within(text: str, room: int) -> str:
    """The start of the text that fits."""
    return text[: len(text[:room].encode(errors="replace")[:room].decode(errors="ignore"))]


def items_within(items: Sequence[str], room: int, size: Callable[[str], int] = text_size) -> list[str]:
    """The first items of a list that fit."""
    totals = accumulate(size(item) + ITEM_OVERHEAD for item in items)
    return [item for item, total in zip(items, totals, strict=True) if total <= room]
