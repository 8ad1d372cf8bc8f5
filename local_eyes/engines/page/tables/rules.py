"""Ruled lines, joined from their pieces and indexed by where they lie."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from local_eyes.engines.imaging.geometry import Box, height, union, width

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
        self.rules = sorted(rule for level in _levels(sorted(pieces), slack) for rule in _joined(level, slack))
        self._places = [rule.place for rule in self.rules]

    def between(self, low: float, high: float) -> list[Rule]:
        return self.rules[bisect_right(self._places, low) : bisect_left(self._places, high)]

    def crossing(self, low: float, high: float, along: float) -> list[Rule]:
        """The rules met on the way from `low` to `high`, at `along` on the other axis."""
        return [rule for rule in self.between(low, high) if rule.start <= along <= rule.end]


@dataclass(frozen=True)
class Rules:
    across: Parallels
    down: Parallels
    slack: float

    @staticmethod
    def of(boxes: Iterable[Box], text_height: float) -> "Rules":
        across, down, slack = [], [], max(2, SAME_RULE * text_height)
        for box in boxes:
            x0, y0, x1, y1 = box
            if width(box) >= height(box):
                across.append(Rule((y0 + y1) / 2, x0, x1))
            else:
                down.append(Rule((x0 + x1) / 2, y0, y1))
        return Rules(Parallels(across, slack), Parallels(down, slack), slack)

    def lattices(self) -> Iterator[Box]:
        """The box of each set of rules that cross one another, with at least one running down."""
        slack = self.slack
        leader: dict[tuple[bool, Rule], tuple[bool, Rule]] = {}

        def find(member: tuple[bool, Rule]) -> tuple[bool, Rule]:
            while (above := leader.setdefault(member, member)) != member:
                leader[member] = leader[above]
                member = above
            return member

        for down in self.down.rules:
            for across in self.across.between(down.start - slack, down.end + slack):
                if across.start - slack <= down.place <= across.end + slack:
                    leader[find((False, across))] = find((True, down))
        groups: dict[tuple[bool, Rule], list[Box]] = {}
        for member in list(leader):
            is_down, (place, start, end) = member
            box = (round(place), start, round(place), end) if is_down else (start, round(place), end, round(place))
            groups.setdefault(find(member), []).append(box)
        yield from map(union, groups.values())


def _levels(pieces: list[Rule], slack: float) -> Iterator[list[Rule]]:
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
