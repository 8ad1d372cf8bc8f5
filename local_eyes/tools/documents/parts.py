"""A document of any length, in parts that each fit one request to the model."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from local_eyes.ask import Model
from local_eyes.ask.budget import text_size, text_within

# Models recall little from the middle of anything longer, whatever their context holds.
MAX_PART_BYTES = 24_000
MIN_PART_BYTES = 500
_PAGE_FRAME_BYTES = len('{"page":1000,"text":""},')
_TABLE_HEADER = re.compile(r"^\|.*\n\|(?:---\|)+\n", re.MULTILINE)

# Page number: the page's text, or as much of it as is in this part.
Portion = dict[int, str]


def room_for_text(model: Model, beside: str) -> int:
    """Bytes of a document per request, when the request also holds `beside`."""
    return max(MIN_PART_BYTES, min(MAX_PART_BYTES, model.text_budget - text_size(beside)))


def split_document(texts: Mapping[int, str], room: int) -> list[Portion]:
    parts: list[Portion] = [{}]
    used = 0
    for number, text in texts.items():
        for piece in _pieces(text, room - _PAGE_FRAME_BYTES):
            size = text_size(piece) + _PAGE_FRAME_BYTES
            if parts[-1] and (used + size > room or number in parts[-1]):
                parts.append({})
                used = 0
            parts[-1][number] = piece
            used += size
    return parts


def as_facts(part: Portion) -> list[dict[str, Any]]:
    return [{"page": number, "text": text} for number, text in part.items()]


def _pieces(text: str, room: int) -> Iterator[str]:
    """A piece that begins inside a table begins with that table's header."""
    start, header = 0, ""
    while start + (fits := len(text_within(text[start : start + room], room - text_size(header)))) < len(text):
        # At a line's end if there is one, else between words.
        cuts = (text.rfind(gap, start + fits // 2, start + fits) + 1 for gap in "\n ")
        end = next(filter(None, cuts), start + fits)
        yield (piece := header + text[start:end])
        start, found = end, _TABLE_HEADER.match(piece.rpartition("\n\n")[2])
        header = found[0] if found and text.startswith("|", start) and 2 * text_size(found[0]) < room else ""
    yield header + text[start:]
