"""Which errors and layout issues are the same in both shots, and which went or came."""

from collections.abc import Callable
from dataclasses import dataclass

from local_eyes.engines.checks.compare.flow import Flow
from local_eyes.engines.checks.compare.matching import Matching
from local_eyes.engines.checks.compare.model import Problem
from local_eyes.engines.imaging.geometry import same_place, share_inside, shift
from local_eyes.engines.page.model import Element, LayoutIssue, ScreenError


@dataclass(frozen=True)
class Ledger:
    gone: list[Problem]
    out_of_view: list[Problem]
    introduced: list[Problem]
    remaining: list[Problem]


def take_stock(matching: Matching) -> Ledger:
    forward, backward = matching.forward, matching.backward
    old, new = forward.source.problems, forward.target.problems
    remaining: list[Problem] = []
    tests: list[Callable[[Problem, Problem], bool]] = [
        lambda one, other: _same_kind(one, other) and _went_to(matching, one, other),
        # A message that moved far is still that message, unless it is now about another field.
        lambda one, other: _same_kind(one, other) and _same_field(one, other),
    ]
    for same in tests:
        for problem in list(new):
            twin = next((earlier for earlier in old if same(earlier, problem)), None)
            if twin:
                old.remove(twin)
                new.remove(problem)
                remaining.append(problem)
    old = [problem for problem in old if not _looks_the_same(forward, problem)]
    hidden = [problem for problem in old if _is_hidden(forward, problem, matching.removed)]
    # What looks as it did, or has only come into view, was there all along.
    already = [one for one in new if _looks_the_same(backward, one) or _is_hidden(backward, one, matching.added)]
    return Ledger(
        gone=[problem for problem in old if problem not in hidden],
        out_of_view=hidden,
        introduced=[problem for problem in new if problem not in already],
        remaining=remaining + already,
    )


def _same_kind(one: Problem, other: Problem) -> bool:
    if isinstance(one, ScreenError):
        return isinstance(other, ScreenError) and one.message == other.message
    return isinstance(other, LayoutIssue) and one.kind == other.kind


def _same_field(one: Problem, other: Problem) -> bool:
    if not isinstance(one, ScreenError) or not isinstance(other, ScreenError):
        return False
    return one.element == other.element or None in (one.element, other.element)


def _went_to(matching: Matching, one: Problem, other: Problem) -> bool:
    places = (shift(one.box, *by) for by in matching.forward.shifts(one.box)[:2])
    if any(same_place(place, other.box) for place in places):
        return True
    return any(
        share_inside(pair.before.box, one.box) > 0.5 and share_inside(pair.after.box, other.box) > 0.5
        for pair in matching.pairs
    )


def _looks_the_same(flow: Flow, problem: Problem) -> bool:
    """Then it was found in one shot and missed in the other."""
    if isinstance(problem, ScreenError) or problem.kind not in ("overflow", "overlap"):
        return flow.is_unchanged(problem.box)
    # These depend on what is around them. Each side is judged alone, so that a faint edge is not lost in the noise.
    x0, y0, x1, y1 = problem.box
    near, far = 4, 4 + flow.source.text_height // 2
    sides = [(x0, y0 - far, x1, y0 - near), (x0, y1 + near, x1, y1 + far)]
    sides += [(x0 - far, y0, x0 - near, y1), (x1 + near, y0, x1 + far, y1)]
    return flow.is_unchanged(problem.box, *(side for side in sides if share_inside(side, flow.source.frame) == 1))


def _is_hidden(flow: Flow, problem: Problem, really_gone: list[Element]) -> bool:
    """Whether the other shot cannot show it: its place there is out of view, or cannot be read."""
    if isinstance(problem, ScreenError) or problem.kind == "low_contrast":
        place = shift(problem.box, *flow.shifts(problem.box)[0])
        overprints = (issue.box for issue in flow.target.screen.layout_issues if issue.kind == "overlap")
        if any(share_inside(place, box) > 0.5 for box in overprints):
            return True
    return flow.leaves_view(problem.box) and not any(share_inside(one.box, problem.box) > 0.5 for one in really_gone)
