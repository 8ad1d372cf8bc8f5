"""Finds each element of one shot again in the other."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from math import dist

from local_eyes.engines.checks.compare.fidelity import Fidelity
from local_eyes.engines.checks.compare.flow import Flow
from local_eyes.engines.checks.compare.model import Pair, Screenshot, Shift
from local_eyes.engines.checks.compare.similarity import best_shift, opposite, same_shape
from local_eyes.engines.imaging.geometry import Box, centre, height, same_place, share_inside, shift, union
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.page.model import CONTROLS, FIELDS, TOGGLES, Element

# In text heights: two lines of text, or one beside a button.
_BAR_HEIGHT = 3.5
# One element is not this many times as tall in one shot as in the other.
_MAX_GROWTH = 3
# Two shots are of one page when there is a matched element for every so many left over, or when few are left.
_LEFT_PER_PAIR, _FEW_LEFT = 3, 4


@dataclass(frozen=True)
class Matching:
    pairs: list[Pair]
    removed: list[Element]
    added: list[Element]
    out_of_view: list[Element]
    """Elements of the earlier shot that were pushed or scrolled out of the later one."""
    forward: Flow
    backward: Flow
    fidelity: Fidelity
    reverse_fidelity: Fidelity
    """The same from the later shot to the earlier."""


def _family(element: Element) -> str:
    """Types that are easily taken for each other."""
    if element.type in FIELDS or element.type in TOGGLES:
        return "field" if element.type in FIELDS else "toggle"
    return "picture" if element.type in ("icon", "image") else "button" if element.type == "button" else "text"


class _Matcher:
    def __init__(self, before: Screenshot, after: Screenshot) -> None:
        self.before, self.after = before, after
        self.old, self.new = dict.fromkeys(before.screen.elements), dict.fromkeys(after.screen.elements)
        self.pairs: list[Pair] = []

    def forward(self) -> Flow:
        return Flow(self.before, self.after, [(pair.before.box, pair.shift) for pair in self._anchors()])

    def backward(self) -> Flow:
        return Flow(self.after, self.before, [(pair.after.box, opposite(pair.shift)) for pair in self._anchors()])

    def _anchors(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.same_shape] or self.pairs

    def alike(self, key: Callable[[Element], Hashable]) -> list[tuple[list[Element], list[Element]]]:
        groups: dict[Hashable, tuple[list[Element], list[Element]]] = defaultdict(lambda: ([], []))
        for side, elements in enumerate((self.old, self.new)):
            for element in elements:
                if element.label or element.value or element.placeholder:
                    groups[key(element)][side].append(element)
        return [(olds, news) for olds, news in groups.values() if olds and news]

    def join_unique(self, key: Callable[[Element], Hashable]) -> None:
        for olds, news in self.alike(key):
            if len(olds) == len(news) == 1:
                self.join(olds[0], news[0], [(0, 0)])

    def join_in_place(self, fits: Callable[[Element, Element], bool]) -> None:
        """Join elements that stand where the other is expected, the closest first."""
        flow, near, options = self.forward(), Neighbours(self.new), []
        for old in self.old:
            shifts = flow.shifts(old.box)
            for rank, by in enumerate(shifts):
                place = shift(old.box, *by)
                for new in near.touching(place):
                    shorter, taller = sorted((height(place), height(new.box)))
                    if same_place(place, new.box) and taller < _MAX_GROWTH * shorter and fits(old, new):
                        options.append((dist(place, new.box) + rank, old, new, shifts))
        for _, old, new, shifts in sorted(options, key=lambda option: option[0]):
            if old in self.old and new in self.new:
                self.join(old, new, shifts)

    def join_in_order(self, key: Callable[[Element], Hashable]) -> None:
        """Join the repeats of a label that moved, when as many are left on each side."""
        for olds, news in self.alike(key):
            if len(olds) == len(news):
                for old, new in zip(olds, news, strict=True):
                    self.join(old, new, [(0, 0)])

    def join(self, old: Element, new: Element, likely: list[Shift]) -> None:
        del self.old[old], self.new[new]
        reach = self.after.text_height // 2
        (x0, y0), (x1, y1) = centre(old.box), centre(new.box)
        rough = round(x1 - x0), round(y1 - y0)
        # The same thing may have been given a different box, so both boxes must look the same.
        for by in [*(by for by in likely if share_inside(shift(old.box, *by), new.box)), rough, None]:
            by = by or best_shift(self.before, self.after, old.box, rough, reach)
            if same_shape(self.before, self.after, union([old.box, shift(new.box, *opposite(by))]), by):
                self.pairs.append(Pair(old, new, by, True))
                return
        by = new.box[0] - old.box[0], new.box[1] - old.box[1]
        # A control of the same size gives the exact shift, whatever is written on it.
        if new.type not in CONTROLS or shift(old.box, *by) != new.box:
            by = _shift_of_changed(old.box, new.box, likely, reach)
        self.pairs.append(Pair(old, new, by, False))


def _shift_of_changed(old: Box, new: Box, likely: list[Shift], reach: int) -> Shift:
    """A box that grew has not moved if its left, middle or right went with its neighbours; likewise vertically."""

    def held(axis: int, by: int) -> bool:
        start, end = new[axis] - old[axis], new[axis + 2] - old[axis + 2]
        return min(abs(move - by) for move in (start, end, (start + end) / 2)) <= reach / 2

    return next((by for by in likely if held(0, by[0]) and held(1, by[1])), (new[0] - old[0], new[1] - old[1]))


def match(before: Screenshot, after: Screenshot) -> Matching:
    def named(element: Element) -> Hashable:
        return _family(element), element.label or element.placeholder or element.value

    matcher = _Matcher(before, after)
    matcher.join_unique(named)
    matcher.join_in_place(lambda old, new: named(old) == named(new))
    matcher.join_in_order(named)
    matcher.join_in_place(lambda old, new: old.label == new.label and (old.type in CONTROLS) <= bool(old.label))
    # On another page altogether, what stands in an element's place is not that element.
    left = len(matcher.old), len(matcher.new)
    if min(left) <= _LEFT_PER_PAIR * len(matcher.pairs) or sum(left) <= _FEW_LEFT:
        matcher.join_in_place(lambda old, new: _family(old) == _family(new) and _same_role(before, after, old, new))
    forward, backward = matcher.forward(), matcher.backward()
    # What was found in one shot only, yet looks the same in both, was missed and not changed.
    fidelity, reverse_fidelity = (
        Fidelity(forward, matcher.pairs),
        Fidelity(backward, [one.reversed() for one in matcher.pairs]),
    )
    gone = [element for element in matcher.old if fidelity.change_at(element.box) == "changed"]
    come = [element for element in matcher.new if reverse_fidelity.change_at(element.box) == "changed"]
    hidden, revealed = _beyond_the_view(forward, gone), _beyond_the_view(backward, come)
    removed, added = [one for one in gone if one not in hidden], [one for one in come if one not in revealed]
    return Matching(matcher.pairs, removed, added, list(hidden), forward, backward, fidelity, reverse_fidelity)


def _same_role(before: Screenshot, after: Screenshot, old: Element, new: Element) -> bool:
    """An error message in the place of other text is a new thing, and not that text reworded."""
    return before.is_error(old) == after.is_error(new)


def _beyond_the_view(flow: Flow, unmatched: list[Element]) -> dict[Element, None]:
    beyond = [element for element in unmatched if flow.leaves_view(element.box)]
    # A bar at the very top takes the page with it, just as scrolling would. Scrolling seldom stops after one bar.
    above = [element for element in beyond if shift(element.box, *flow.shifts(element.box)[0])[1] < 0]
    if above and height(union(element.box for element in above)) <= _BAR_HEIGHT * flow.source.text_height:
        beyond = [element for element in beyond if element not in above]
    # A whole-page shot gets shorter when its last lines go. A window keeps its size, and a crop loses much.
    page_shrank = flow.source.frame != flow.target.frame and len(beyond) <= 2
    return {} if page_shrank else dict.fromkeys(beyond)
