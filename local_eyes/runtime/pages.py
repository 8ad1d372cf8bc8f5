"""Cutting a growing result into pages that join up to the whole."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from local_eyes.results import to_json
from local_eyes.runtime.cursor import Place, extent

# What an agent needs most leads the first page.
_FIRST = ("errors", "answer", "summary", "screen_summary", "checks", "layout_issues")
# A shorter part of a string waits for the next page.
_SHORTEST_PART = 200
# For the keys around a piece's text, and the warning that explains it.
_PIECE_FRAME_CHARS = 200


@dataclass(frozen=True)
class Page:
    fields: dict[str, Any]
    end: Place
    piece: dict[str, Any] | None = None
    """A part of the JSON text of one value that no page can hold, as `results.Piece`."""


def cut_page(fields: Mapping[str, Any], start: Place, room: float) -> Page:
    """What follows `start` and fits in `room` characters of JSON. Always makes headway."""
    done = start.offsets
    rest = {
        name: value[done[name] :] if isinstance(value, list | str) else value
        for name, value in fields.items()
        if name in done and (not done[name] or done[name] < extent(value))
    }
    if start.split:
        return _next_piece(rest[start.split], start, start.split, room)
    if room == math.inf:
        return Page(rest, Place(done | {name: extent(fields[name]) for name in rest}))
    page = {name: value for name, value in rest.items() if not extent(value)}
    sizes = {name: len(to_json(value)) for name, value in rest.items() if extent(value)}
    end, room = dict(done), max(room, _SHORTEST_PART)
    for name in sorted(sizes, key=lambda name: (name not in _FIRST, name != "errors", sizes[name])):
        is_first = end == done
        head = rest[name] if sizes[name] <= room else _head(rest[name], room, 1 if is_first else _SHORTEST_PART)
        if extent(head):
            page[name] = head
            end[name] += extent(head)
            room -= len(to_json(head))
        elif is_first:
            return _next_piece(rest[name], start, name, room)
    return Page(page, Place(end))


def _next_piece(rest: Any, start: Place, name: str, room: float) -> Page:
    """The pieces spell what the field would hold on a page of its own, so it joins like any other page."""
    left = to_json(rest[:1] if isinstance(rest, list) else rest)[start.split_chars :]
    text = _fitting(left, max(room - _PIECE_FRAME_CHARS, _SHORTEST_PART))
    is_last = len(text) == len(left)
    if is_last:
        end = Place(start.offsets | {name: start.offsets[name] + 1})
    else:
        end = Place(start.offsets, name, start.split_chars + len(text))
    return Page({}, end, {"field": name, "text": text, "last": is_last})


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
