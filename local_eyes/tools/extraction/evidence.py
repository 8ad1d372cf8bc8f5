"""Looking each extracted value up in the measured text."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from typing import Any

from local_eyes.ask.grounding import Measured
from local_eyes.backends.contract import Schema
from local_eyes.engines.imaging.geometry import Box, union
from local_eyes.media.documents.rows import Row
from local_eyes.tools.extraction.conform import Path, leaves
from local_eyes.tools.extraction.labels import Label
from local_eyes.tools.extraction.values import Printed, Span, fold

MAX_LINE_CHARS = 1000
# A value that is printed more often than this is weighed at its first places only.
MAX_PLACES = 200
# How much a label counts in the row above a value, against one in its own row.
ABOVE = 0.4
# A row of a list may wrap onto the next.
NEAR_ROWS = 1


@dataclass(frozen=True)
class Sighting:
    path: Path
    found: bool
    labelled: bool = False
    page: int | None = None
    box: Box | None = None
    line: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class _Place:
    span: Span
    first: int
    last: int
    fit: float


@dataclass(frozen=True)
class _Anchor:
    """The most distinctive value of an object in a list, and the row where it stands."""

    path: Path
    row: int


class Evidence:
    def __init__(self, rows: Sequence[Row], schema: Schema) -> None:
        """`schema` has no references; its descriptions may name labels."""
        self._rows = rows
        self._schema = schema
        self._folded = [fold(row.text) for row in rows]
        self._starts = [0, *accumulate(len(text) + 1 for text in self._folded)]
        self._printed = Printed("\n".join(self._folded))
        pages = defaultdict(list)
        for row, text in zip(rows, self._folded, strict=True):
            pages[row.page].append(text)
        joined = {number: "\n".join(texts) for number, texts in pages.items()}
        self._is_mentioned = cache(lambda label, page: label.is_mentioned(joined[page]))
        self._name_fit = cache(lambda label, name: label.fit(fold(name)))
        self._goes_without_saying = cache(lambda label, page: label.goes_without_saying(joined[page]))

    def look_up(self, data: Any, base: Path = ()) -> list[Sighting]:
        values = dict(leaves(data, base))
        labels = {path: self._label(path) for path in values}
        places = {path: self._places(value, labels[path]) for path, value in values.items()}
        anchors = _anchors(values, places)
        # A place that one field's own label names is not evidence for another field.
        owned = {place.span for found in places.values() for place in found if place.fit == 1}
        return [
            self._judge(path, value, labels[path], places[path], anchors.get(path[:-1]), owned)
            for path, value in values.items()
        ]

    def _judge(
        self, path: Path, value: Any, label: Label, places: list[_Place], anchor: _Anchor | None, owned: set[Span]
    ) -> Sighting:
        if not places:
            return Sighting(path, False, note=self._why_not(value))
        beside = [place for place in places if not anchor or abs(place.first - anchor.row) <= NEAR_ROWS]

        def rank(place: _Place) -> tuple[bool, float, int]:
            # Of labelled places the last, as a total follows its subtotals; of others the first.
            return bool(anchor and place.first == anchor.row), place.fit, place.first if place.fit else -place.first

        place = max(beside or places, key=rank)
        page = self._rows[place.first].page
        is_mentioned = self._is_mentioned(label, page)
        if place.fit < 0 or not label.admits(value) or (not beside and not isinstance(value, str)):
            found = False
        elif place.fit:
            found = place.fit == 1 or place.span not in owned or not label.needs_naming(value)
        elif any(isinstance(step, int) for step in path) and label.needs_naming(value):
            # In a list, the item's own row and the table's header stand in for a label.
            is_by_its_item = anchor is not None and anchor.path != path and bool(beside)
            found = is_mentioned or (is_by_its_item and label.is_usual_column)
        else:
            found = not label.needs_naming(value) and (is_mentioned or self._goes_without_saying(label, page))
        return self._sighting(path, place, found)

    def _places(self, value: Any, label: Label) -> list[_Place]:
        if value is None or isinstance(value, bool):
            return []
        places = []
        for start, end in self._printed.find(value)[:MAX_PLACES]:
            first, last = (bisect_right(self._starts, offset) - 1 for offset in (start, end - 1))
            page = self._rows[first].page
            fit = label.fit(" ".join(self._folded[first : last + 1]))
            if fit < 1 and self._rows[first].header:
                fit = self._column_fit(first, start - self._starts[first], label) or fit
            if not fit and first and self._rows[first - 1].page == page and self._is_heading_for(first):
                fit = ABOVE * label.fit(self._folded[first - 1])
            # "Card" beside a number does not make it a loyalty card on a page that never says "loyalty".
            places.append(_Place((start, end), first, last, fit if self._is_mentioned(label, page) else 0))
        return places

    def _column_fit(self, row: int, offset: int, label: Label) -> float:
        """How well its column's name fits a value in a table. -1 when the field's own column is another."""
        ends = list(accumulate(len(cell) + bool(cell) for cell in map(fold, self._rows[row].text.split("\t"))))
        fits = [self._name_fit(label, name) for name in self._rows[row].header]
        own = fits[min(bisect_right(ends, offset), len(fits) - 1)]
        return -1 if own < 1 and max(fits) == 1 else own

    def _is_heading_for(self, row: int) -> bool:
        """The row above labels this one only if it has no figure of its own."""
        return not re.search(r"\d(?![\d.]*%)", self._folded[row - 1])

    def _sighting(self, path: Path, place: _Place, found: bool) -> Sighting:
        rows = self._rows[place.first : place.last + 1]
        line = "\n".join(row.text for row in rows)
        if len(line) > MAX_LINE_CHARS:
            start = max(0, place.span[0] - self._starts[place.first] - MAX_LINE_CHARS // 2)
            line = f"…{line[start : start + MAX_LINE_CHARS]}…"
        if not found:
            note = f'On page {rows[0].page}, but nothing shows that it is this field: "{line}"'
            return Sighting(path, False, note=note)
        boxes = [row.box for row in rows if row.box and row.page == rows[0].page]
        return Sighting(path, True, place.fit > 0, rows[0].page, union(boxes) if boxes else None, line)

    def _why_not(self, value: Any) -> str:
        if value is None:
            return "The model found no value."
        if isinstance(value, bool):
            return "A yes or no is the model's judgement, and cannot be looked up."
        similar = self._measured.nearest(value) if isinstance(value, str) else None
        return "Not in the measured text." + (f' It has "{similar}".' if similar and similar != value else "")

    @cached_property
    def _measured(self) -> Measured:
        return Measured(row.text for row in self._rows)

    def _label(self, path: Path) -> Label:
        nodes = [self._schema]
        for step in path:
            options = [option for node in nodes for option in node.get("anyOf", [node])]
            children = (o.get("items") if isinstance(step, int) else o.get("properties", {}).get(step) for o in options)
            nodes = [child for child in children if child]
        name = next((step for step in reversed(path) if isinstance(step, str)), "")
        return Label.of(name, " ".join(node.get("description", "") for node in nodes))


def _anchors(values: dict[Path, Any], places: dict[Path, list[_Place]]) -> dict[Path, _Anchor]:
    members = defaultdict(list)
    for path in values:
        if len(path) > 1 and isinstance(path[-2], int) and places[path]:
            members[path[:-1]].append(path)
    anchors: dict[Path, _Anchor] = {}
    used: dict[Path, set[int]] = defaultdict(set)
    for item, paths in members.items():
        best = min(paths, key=lambda path: (not isinstance(values[path], str), len(places[path])))
        rows = [place.first for place in places[best]]
        # The same article may be listed twice.
        row = next((row for row in rows if row not in used[item[:-1]]), rows[0])
        used[item[:-1]].add(row)
        anchors[item] = _Anchor(best, row)
    return anchors
