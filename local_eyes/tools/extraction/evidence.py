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
from local_eyes.tools.extraction.conform import JsonPath, leaves
from local_eyes.tools.extraction.labels import FieldName
from local_eyes.tools.extraction.values import Span, TextIndex, fold

MAX_LINE_CHARS = 1000
# A value that is printed more often than this is scored at its first occurrences only.
MAX_OCCURRENCES = 200
# How much a label counts in the row above a value, against one in its own row.
ROW_ABOVE_WEIGHT = 0.4
# A row of a list may wrap onto the next.
NEAR_ROWS = 1


@dataclass(frozen=True)
class ValueMatch:
    path: JsonPath
    found: bool
    labelled: bool = False
    page: int | None = None
    box: Box | None = None
    line: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class _Occurrence:
    span: Span
    first: int
    last: int
    score: float


@dataclass(frozen=True)
class _Anchor:
    """The most distinctive value of an object in a list, and the row where it stands."""

    path: JsonPath
    row: int


class EvidenceFinder:
    def __init__(self, rows: Sequence[Row], schema: Schema) -> None:
        """`schema` has no references; its descriptions may name labels."""
        self._rows = rows
        self._schema = schema
        self._folded = [fold(row.text) for row in rows]
        self._starts = [0, *accumulate(len(text) + 1 for text in self._folded)]
        self._index = TextIndex("\n".join(self._folded))
        pages = defaultdict(list)
        for row, text in zip(rows, self._folded, strict=True):
            pages[row.page].append(text)
        joined = {number: "\n".join(texts) for number, texts in pages.items()}
        self._is_mentioned = cache(lambda field, page: field.is_mentioned(joined[page]))
        self._header_score = cache(lambda field, name: field.score(fold(name)))
        self._is_usually_unlabelled = cache(lambda field, page: field.is_usually_unlabelled(joined[page]))

    def look_up(self, data: Any, base: JsonPath = ()) -> list[ValueMatch]:
        values = dict(leaves(data, base))
        fields = {path: self._field_name(path) for path in values}
        hits = {path: self._occurrences(value, fields[path]) for path, value in values.items()}
        anchors = _anchors(values, hits)
        # An occurrence that one field's own label names is not evidence for another field.
        owned = {hit.span for found in hits.values() for hit in found if hit.score == 1}
        return [
            self._best_match(path, value, fields[path], hits[path], anchors.get(path[:-1]), owned)
            for path, value in values.items()
        ]

    def _best_match(
        self,
        path: JsonPath,
        value: Any,
        field: FieldName,
        hits: list[_Occurrence],
        anchor: _Anchor | None,
        owned: set[Span],
    ) -> ValueMatch:
        if not hits:
            return ValueMatch(path, False, note=self._reason_not_found(value))
        beside = [hit for hit in hits if not anchor or abs(hit.first - anchor.row) <= NEAR_ROWS]

        def rank(hit: _Occurrence) -> tuple[bool, float, int]:
            # Of labelled occurrences the last, as a total follows its subtotals; of others the first.
            return (bool(anchor and hit.first == anchor.row), hit.score, hit.first if hit.score else -hit.first)

        hit = max(beside or hits, key=rank)
        page = self._rows[hit.first].page
        is_mentioned = self._is_mentioned(field, page)
        if hit.score < 0 or not field.has_expected_shape(value) or (not beside and not isinstance(value, str)):
            found = False
        elif hit.score:
            found = hit.score == 1 or hit.span not in owned or not field.needs_label(value)
        elif any(isinstance(step, int) for step in path) and field.needs_label(value):
            # In a list, the item's own row and the table's header stand in for a label.
            is_by_its_item = anchor is not None and anchor.path != path and bool(beside)
            found = is_mentioned or (is_by_its_item and field.is_usual_column)
        else:
            found = not field.needs_label(value) and (is_mentioned or self._is_usually_unlabelled(field, page))
        return self._match(path, hit, found)

    def _occurrences(self, value: Any, field: FieldName) -> list[_Occurrence]:
        if value is None or isinstance(value, bool):
            return []
        hits = []
        for start, end in self._index.find(value)[:MAX_OCCURRENCES]:
            first, last = (bisect_right(self._starts, offset) - 1 for offset in (start, end - 1))
            page = self._rows[first].page
            score = field.score(" ".join(self._folded[first : last + 1]))
            if score < 1 and self._rows[first].header:
                score = self._column_score(first, start - self._starts[first], field) or score
            if not score and first and self._rows[first - 1].page == page and self._is_heading_for(first):
                score = ROW_ABOVE_WEIGHT * field.score(self._folded[first - 1])
            # "Card" beside a number does not make it a loyalty card on a page that never says "loyalty".
            hits.append(_Occurrence((start, end), first, last, score if self._is_mentioned(field, page) else 0))
        return hits

    def _column_score(self, row: int, offset: int, field: FieldName) -> float:
        """How well its column's name fits a value in a table. -1 when the field's own column is another."""
        ends = list(accumulate(len(cell) + bool(cell) for cell in map(fold, self._rows[row].text.split("\t"))))
        scores = [self._header_score(field, name) for name in self._rows[row].header]
        own = scores[min(bisect_right(ends, offset), len(scores) - 1)]
        return -1 if own < 1 and max(scores) == 1 else own

    def _is_heading_for(self, row: int) -> bool:
        """The row above labels this one only if it has no figure of its own."""
        return not re.search(r"\d(?![\d.]*%)", self._folded[row - 1])

    def _match(self, path: JsonPath, hit: _Occurrence, found: bool) -> ValueMatch:
        rows = self._rows[hit.first : hit.last + 1]
        line = "\n".join(row.text for row in rows)
        if len(line) > MAX_LINE_CHARS:
            start = max(0, hit.span[0] - self._starts[hit.first] - MAX_LINE_CHARS // 2)
            line = f"…{line[start : start + MAX_LINE_CHARS]}…"
        if not found:
            note = f'On page {rows[0].page}, but nothing shows that it is this field: "{line}"'
            return ValueMatch(path, False, note=note)
        boxes = [row.box for row in rows if row.box and row.page == rows[0].page]
        return ValueMatch(path, True, hit.score > 0, rows[0].page, union(boxes) if boxes else None, line)

    def _reason_not_found(self, value: Any) -> str:
        if value is None:
            return "The model found no value."
        if isinstance(value, bool):
            return "A yes or no is the model's judgement, and cannot be looked up."
        similar = self._measured.nearest(value) if isinstance(value, str) else None
        return "Not in the measured text." + (f' It has "{similar}".' if similar and similar != value else "")

    @cached_property
    def _measured(self) -> Measured:
        return Measured(row.text for row in self._rows)

    def _field_name(self, path: JsonPath) -> FieldName:
        nodes = [self._schema]
        for step in path:
            options = [option for node in nodes for option in node.get("anyOf", [node])]
            children = (o.get("items") if isinstance(step, int) else o.get("properties", {}).get(step) for o in options)
            nodes = [child for child in children if child]
        name = next((step for step in reversed(path) if isinstance(step, str)), "")
        return FieldName.of(name, " ".join(node.get("description", "") for node in nodes))


def _anchors(values: dict[JsonPath, Any], hits: dict[JsonPath, list[_Occurrence]]) -> dict[JsonPath, _Anchor]:
    members = defaultdict(list)
    for path in values:
        if len(path) > 1 and isinstance(path[-2], int) and hits[path]:
            members[path[:-1]].append(path)
    anchors: dict[JsonPath, _Anchor] = {}
    used: dict[JsonPath, set[int]] = defaultdict(set)
    for item, paths in members.items():
        best = min(paths, key=lambda path: (not isinstance(values[path], str), len(hits[path])))
        rows = [hit.first for hit in hits[best]]
        # The same article may be listed twice.
        row = next((row for row in rows if row not in used[item[:-1]]), rows[0])
        used[item[:-1]].add(row)
        anchors[item] = _Anchor(best, row)
    return anchors
