"""Which errors and layout issues are the same in both shots, and which went or came."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from local_eyes.engines.checks.compare.fidelity import Fidelity, PlaceChange
from local_eyes.engines.checks.compare.flow import Flow
from local_eyes.engines.checks.compare.matching import Matching
from local_eyes.engines.checks.compare.model import Problem
from local_eyes.engines.imaging.geometry import Box, grow, intersection, same_place, share_inside, shift
from local_eyes.engines.page.lines import UNREAD
from local_eyes.engines.page.model import Element, LayoutIssue, ScreenError

# In text heights: far enough to take in a part of the next box of a row.
_SIBLING_REACH = 5
_OF_POSITION = ("overflow", "overlap", "misaligned", "uneven_spacing")


@dataclass(frozen=True)
class Outcomes:
    gone: list[Problem]
    unverified: list[Problem]
    introduced: list[Problem]
    remaining: list[Problem]


def follow_problems(matching: Matching) -> Outcomes:
    """A problem is gone only if its place has changed, is in view and could be read."""
    forward, backward = matching.forward, matching.backward
    old, new = forward.source.problems, forward.target.problems
    remaining: list[Problem] = []
    tests: list[Callable[[Problem, Problem], bool]] = [
        lambda one, other: _same_kind(one, other) and _moved_to(matching, one, other),
        # A message that moved far is still that message, unless it is now about another field.
        lambda one, other: _same_kind(one, other) and _same_field(one, other),
        # The same pixels may be read otherwise.
        lambda one, other: (
            type(one) is type(other)
            and _moved_to(matching, one, other)
            and _change_at(matching.fidelity, forward, one) != "changed"
        ),
    ]
    for same in tests:
        for problem in list(new):
            counterpart = next((earlier for earlier in old if same(earlier, problem)), None)
            if counterpart:
                old.remove(counterpart)
                new.remove(problem)
                remaining.append(problem)
    gone: list[Problem] = []
    unverified: list[Problem] = []
    introduced: list[Problem] = []
    for problem in old:
        change = _change_at(matching.fidelity, forward, problem)
        unshown = isinstance(problem, LayoutIssue) and not matching.fidelity.shows_layout
        if change == "same":
            remaining.append(replace(problem, box=intersection(_place(forward, problem), forward.target.frame)))
        elif change == "alike" or unshown or _is_hidden(forward, problem, matching.removed):
            unverified.append(problem)
        else:
            gone.append(problem)
    for problem in new:
        # What looks as it did, or has only come into view, was there all along.
        is_old = _change_at(matching.reverse_fidelity, backward, problem) != "changed" or _is_hidden(
            backward, problem, matching.added
        )
        (remaining if is_old else introduced).append(problem)
    return Outcomes(gone, unverified, introduced, remaining)


def _place(flow: Flow, problem: Problem) -> Box:
    return shift(problem.box, *flow.shifts(problem.box)[0])


def _same_kind(one: Problem, other: Problem) -> bool:
    if isinstance(one, ScreenError):
        return isinstance(other, ScreenError) and one.message == other.message
    return isinstance(other, LayoutIssue) and one.kind == other.kind


def _same_field(one: Problem, other: Problem) -> bool:
    if not isinstance(one, ScreenError) or not isinstance(other, ScreenError):
        return False
    return one.element == other.element or None in (one.element, other.element)


def _moved_to(matching: Matching, one: Problem, other: Problem) -> bool:
    places = (shift(one.box, *by) for by in matching.forward.shifts(one.box)[:2])
    if any(same_place(place, other.box) for place in places):
        return True
    return any(
        share_inside(pair.before.box, one.box) > 0.5 and share_inside(pair.after.box, other.box) > 0.5
        for pair in matching.pairs
    )


def _change_at(fidelity: Fidelity, flow: Flow, problem: Problem) -> PlaceChange:
    if isinstance(problem, ScreenError) or problem.kind not in _OF_POSITION:
        return fidelity.change_at(problem.box)
    if problem.kind in ("misaligned", "uneven_spacing"):
        return fidelity.change_at(problem.box, grow(problem.box, _SIBLING_REACH * flow.source.text_height))
    # These depend on what is around them. Each side is judged alone, so that a faint edge is not lost in the noise.
    x0, y0, x1, y1 = problem.box
    near, far = 4, 4 + flow.source.text_height // 2
    sides = [(x0, y0 - far, x1, y0 - near), (x0, y1 + near, x1, y1 + far)]
    sides += [(x0 - far, y0, x0 - near, y1), (x1 + near, y0, x1 + far, y1)]
    return fidelity.change_at(problem.box, *(side for side in sides if share_inside(side, flow.source.frame) == 1))


def _is_hidden(flow: Flow, problem: Problem, really_gone: list[Element]) -> bool:
    """Whether the other shot cannot show it: its place there is out of view, or cannot be read."""
    if isinstance(problem, ScreenError) or problem.kind == "low_contrast":
        overprints = [issue.box for issue in flow.target.screen.layout_issues if issue.kind == "overlap"]
        unread = [line.box for line in flow.target.screen.lines if UNREAD in line.text]
        if any(share_inside(_place(flow, problem), box) > 0.5 for box in overprints + unread):
            return True
    return flow.leaves_view(problem.box) and not any(share_inside(one.box, problem.box) > 0.5 for one in really_gone)
