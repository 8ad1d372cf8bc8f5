"""Cutting a growing result into pages that join up to the whole."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from local_eyes.results import to_json
from local_eyes.runtime.cursor import Position, extent

# What an agent needs most leads the first page.
_FIRST = ("errors", "answer", "summary", "screen_summary", "checks", "layout_issues")
# A shorter part of a string waits for the next page.
_SHORTEST_PART = 200
# For the keys around a piece's text, and the warning that explains it.
_PIECE_FRAME_CHARS = 200


@dataclass(frozen=True)
class ResultPage:
    fields: dict[str, Any]
    end: Position
    is_full: bool
    """More was ready than it holds."""
    piece: dict[str, Any] | None = None
    """A part of the JSON text of one value that no page can hold, as `results.JsonPiece`."""


def cut_page(fields: Mapping[str, Any], start: Position, room: float) -> ResultPage:
    """What follows `start` and fits in `room` characters of JSON. Always advances."""
    done, room = start.offsets, max(room, _SHORTEST_PART)
    # A character or item takes at least one character of JSON, so one more than `room` of them cannot fit.
    most = sys.maxsize if room == math.inf else int(room) + 1
    rest = {
        name: value[done[name] : done[name] + most] if isinstance(value, list | str) else value
        for name, value in fields.items()
        if name in done and (not done[name] or done[name] < extent(value))
    }
    if start.split:
        return _next_piece(fields, start, start.split, room)
    if room == math.inf:
        return ResultPage(rest, Position(done | {name: extent(fields[name]) for name in rest}), is_full=False)
    page = {name: value for name, value in rest.items() if not extent(value)}
    sizes = {name: _size_up_to(value, most) for name, value in rest.items() if extent(value)}
    end = Position(dict(done))
    for name in sorted(sizes, key=lambda name: (name not in _FIRST, name != "errors", sizes[name])):
        is_first = end.offsets == done
        head = rest[name] if sizes[name] <= room else _head(rest[name], room, 1 if is_first else _SHORTEST_PART)
        if extent(head):
            page[name] = head
            end.offsets[name] += extent(head)
            room -= len(to_json(head))
        elif is_first:
            return _next_piece(fields, start, name, room)
    return ResultPage(page, end, end.has_more(fields))


def _size_up_to(value: Any, most: int) -> int:
    """Characters of JSON. Counting stops at `most`."""
    if isinstance(value, list) and len(_head(value, most, 1)) < len(value):
        return most
    return min(most, len(to_json(value)))


def _next_piece(fields: Mapping[str, Any], start: Position, name: str, room: float) -> ResultPage:
    """The pieces spell what the field would hold on a page of its own, so it joins like any other page."""
    value, offset = fields[name], start.offsets[name]
    left = to_json(value[offset : offset + 1] if isinstance(value, list) else value)[start.split_chars :]
    text = _fitting(left, max(room - _PIECE_FRAME_CHARS, _SHORTEST_PART))
    is_last = len(text) == len(left)
    if is_last:
        end = Position(start.offsets | {name: offset + 1})
    else:
        end = Position(start.offsets, name, start.split_chars + len(text))
    return ResultPage({}, end, end.has_more(fields), {"field": name, "text": text, "last": is_last})


def _head(value: Any, room: float, shortest: int) -> Any:
    """As much as fits of a list or a string that is too long."""
    if isinstance(value, list):
        count, room = 0, room - len("[]")
        while count < len(value) and (room := room - len(to_json(value[count])) - 1) >= 0:
            count += 1
        return value[:count]
    if isinstance(value, str) and len(text := _fitting(value, room)) >= shortest:
        line_end = text.rfind("\n") + 1
        return text[:line_end] if line_end > len(text) // 2 else text
    return None


def _fitting(text: str, room: float) -> str:
    """The longest start of the text that fits once it is quoted and escaped."""
    text = text[: max(0, int(min(room, len(text))))]
    while text and (excess := len(to_json(text)) - room) > 0:
        text = text[: -max(1, int(excess) // len(r"\u0000"))]
    return text
