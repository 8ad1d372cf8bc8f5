"""Things that stand level with one another, and how their texts join."""

import re
from collections.abc import Iterable, Sequence
from statistics import median
from typing import TypeVar

from local_eyes.engines.imaging.geometry import Box, height, union
from local_eyes.engines.imaging.neighbours import Boxed
from local_eyes.engines.page.direction import RIGHT_TO_LEFT, has_right_to_left

Item = TypeVar("Item", bound=Boxed)

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef]")


def row_box(row: Sequence[Boxed]) -> Box:
    return row[0].box if len(row) == 1 else union([item.box for item in row])


def text_height(items: Iterable[Boxed]) -> float:
    return max(1, median([height(item.box) for item in items]))


def in_rows(items: Iterable[Item]) -> list[list[Item]]:
    """From the top down, and each row from left to right."""
    rows: list[list[Item]] = []
    for item in sorted(items, key=lambda item: item.box[1] + item.box[3]):
        if rows and _belongs(item, rows[-1]):
            rows[-1].append(item)
        else:
            rows.append([item])
    return [sorted(row, key=lambda item: item.box[0]) if len(row) > 1 else row for row in rows]


def _belongs(item: Boxed, row: list[Item]) -> bool:
    """Level with something in the row, and above or below nothing."""
    left, top, right, bottom = item.box
    level = False
    for other in row:
        x0, y0, x1, y1 = other.box
        if min(right, x1) - max(left, x0) > 0.5 * (bottom - top):
            return False
        level = level or min(bottom, y1) - max(top, y0) > 0.5 * min(bottom - top, y1 - y0)
    return level


def unwrapped(lines: Iterable[str]) -> str:
    """Lines that wrapped, as one. A hyphen at the break stays, since it may be the word's own."""
    text = ""
    for line in filter(None, map(str.strip, lines)):
        hyphenated = text.endswith("-") and text[-2:-1].isalnum()
        text += line if not text or hyphenated or (_UNSPACED.match(text[-1]) and _UNSPACED.match(line)) else f" {line}"
    return text


def runs_leftwards(texts: Iterable[str]) -> bool:
    """Whether most letters are of a script that is written from right to left."""
    text = "".join(texts)
    return has_right_to_left(text) and 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))
