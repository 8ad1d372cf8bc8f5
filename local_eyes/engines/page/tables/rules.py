"""Ruled lines, joined from their pieces and indexed by where they lie."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from local_eyes.engines.imaging.geometry import Box, union

# In text heights. Rules closer than this are one rule, or the two edges of one.
SAME_RULE = 0.3


class Rule(NamedTuple):
    """A straight line at `place` on one axis, running from `start` to `end` on the other."""

    place: float
    start: int
    end: int


class Parallels:
    """All the rules of one direction."""

    def __init__(self, pieces: Iterable[Rule], slack: float) -> None:
        self.rules = sorted(rule for level in _collinear(sorted(pieces), slack) for rule in _joined(level, slack))
        self._places = [rule.place for rule in self.rules]

    def between(self, low: float, high: float) -> list[Rule]:
        return self.rules[bisect_right(self._places, low) : bisect_left(self._places, high)]

    def crossing(self, low: float, high: float, along: float) -> list[Rule]:
        """The rules met on the way from `low` to `high`, at `along` on the other axis."""
        return [rule for rule in self.between(low, high) if rule.start <= along <= rule.end]


@dataclass(frozen=True)
class Rules:
    horizontal: Parallels
    vertical: Parallels
    slack: float  # pixels within which two rules meet, or are one

    @staticmethod
    def of(boxes: Iterable[Box], text_height: float) -> "Rules":
        horizontal, vertical, slack = [], [], max(2, SAME_RULE * text_height)
        for x0, y0, x1, y1 in boxes:
            if x1 - x0 >= y1 - y0:
                horizontal.append(Rule((y0 + y1) / 2, x0, x1))
            else:
                vertical.append(Rule((x0 + x1) / 2, y0, y1))
        return Rules(Parallels(horizontal, slack), Parallels(vertical, slack), slack)

    def lattices(self) -> list[Box]:
        """The box of each set of rules that cross one another, with at least one running down."""
        rules = [*self.horizontal.rules, *self.vertical.rules]
        numbers = {rule: number for number, rule in enumerate(self.horizontal.rules)}
        parents: dict[int, int] = {}  # union-find over indexes into `rules`

        def root(member: int) -> int:
            while (parent := parents.setdefault(member, member)) != member:
                parents[member], member = parents[parent], parent
            return member

        for number, (x, top, bottom) in enumerate(self.vertical.rules, len(self.horizontal.rules)):
            for horizontal in self.horizontal.between(top - self.slack, bottom + self.slack):
                if horizontal.start - self.slack <= x <= horizontal.end + self.slack:
                    parents[root(numbers[horizontal])] = root(number)
        groups: dict[int, list[Box]] = {}
        for member in list(parents):
            place, start, end = round(rules[member].place), rules[member].start, rules[member].end
            box = (start, place, end, place) if member < len(self.horizontal.rules) else (place, start, place, end)
            groups.setdefault(root(member), []).append(box)
        return list(map(union, groups.values()))


def _collinear(pieces: list[Rule], slack: float) -> Iterator[list[Rule]]:
    """Sorted pieces, in groups that lie on one line."""
    level: list[Rule] = []
    for piece in pieces:
        if level and piece.place - level[0].place > slack:
            yield level
            level = []
        level.append(piece)
    if level:
        yield level


def _joined(level: list[Rule], slack: float) -> Iterator[Rule]:
    first, *rest = sorted(level, key=lambda rule: rule.start)
    for piece in rest:
        if piece.start > first.end + slack + 2:
            yield first
            first = piece
        elif piece.end > first.end:
            first = first._replace(end=piece.end)
    yield first
