"""What an edit changed on a screen, and whether it did what was expected. All of it is measured."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from local_eyes.arguments import MAX_TEXT_CHARS, AsList, ImageSource
from local_eyes.call import Call
from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.page.model import LayoutKind, Severity
from local_eyes.results import Part, Result
from local_eyes.tool import tool

if TYPE_CHECKING:
    from local_eyes.engines.checks.compare.model import Problem, Screenshot
    from local_eyes.engines.page.model import Page

MAX_EXPECTATIONS = 50
MAX_EXPECTATION_CHARS = MAX_TEXT_CHARS // 4
# A fix takes several tries against the same `before`, so the last few readings are kept, by their picture's digest.
_KEPT_READINGS = 4
_readings: dict[str, "Page"] = {}


class UiCheck(Part):
    expectation: str
    result: Literal["pass", "fail", "unknown"]
    evidence: str


class UiProblem(Part):
    kind: Severity | LayoutKind
    message: str = Field(description="An error's own words, or the description of a layout issue.")
    element: str | None = Field(description="The label of the field that an error is about.")
    box: Box


class UiChange(Part):
    kind: Literal["added", "removed", "text", "value", "state", "moved", "resized", "colour", "style", "other"]
    label: str
    before: str | Box | None = Field(
        description="Text, a value, states, a colour or a style; a box when moved or resized."
    )
    after: str | Box | None
    box: Box = Field(description="In `after`; in `before` for what was removed.")
    description: str


class UiComparison(Result):
    changed: bool | None = Field(None, description="Null only while the comparison is unfinished.")
    same_pixels: float | None = Field(None, description="The share that match, when the pictures have one size.")
    checks: list[UiCheck] = Field([], description="One for each expectation, in order.")
    fixed: list[UiProblem] = Field([], description="With boxes in `before`.")
    introduced: list[UiProblem] = Field([], description="With boxes in `after`.")
    remaining: list[UiProblem] = Field([], description="Problems that `after` still has.")
    changes: list[UiChange] = Field([], description="The largest first.")

    def met_expectations(self) -> bool:
        checks_may_follow = self.meta.next is not None and (self.changed is None or bool(self.checks))
        return not checks_may_follow and all(check.result == "pass" for check in self.checks)


Expectations = Annotated[
    Annotated[list[Annotated[str, Field(max_length=MAX_EXPECTATION_CHARS)]], Field(max_length=MAX_EXPECTATIONS)] | None,
    AsList,
    Field(description="no errors | no layout issues | text present: X | text absent: X | field has value: LABEL = X"),
]


@tool(lane="picture")
def compare_ui(
    call: Call, before: ImageSource, after: ImageSource, expect: Expectations = None
) -> Iterator[UiComparison]:
    """Check an edit from two screenshots: what changed, which errors and layout faults were fixed or introduced,
    and whether each expectation holds."""
    from local_eyes.engines.checks.compare import compare
    from local_eyes.engines.checks.compare.expectations import check, parse
    from local_eyes.engines.checks.compare.similarity import matching_pixel_share
    from local_eyes.engines.checks.compare.verdicts import ComparedPages

    expectations = [parse(text) for text in expect or []]
    earlier, later = _shot(call, before), _shot(call, after)
    comparison = compare(earlier, later)
    for note in comparison.notes:
        call.warn(note)
    verdicts = check(expectations, ComparedPages(earlier.screen, later.screen, comparison))
    yield UiComparison(
        changed=bool(comparison.changes or comparison.fixed or comparison.introduced),
        same_pixels=matching_pixel_share(earlier, later),
        checks=[
            UiCheck(expectation=text, result=result, evidence=evidence)
            for text, (result, evidence) in zip(expect or [], verdicts, strict=True)
        ],
        fixed=[_problem(found) for found in comparison.fixed],
        introduced=[_problem(found) for found in comparison.introduced],
        remaining=[_problem(found) for found in comparison.remaining],
        changes=[
            UiChange(**{name: getattr(change, name) for name in UiChange.model_fields}) for change in comparison.changes
        ],
    )


def _shot(call: Call, source: str) -> "Screenshot":
    from local_eyes.engines.checks.compare.model import Screenshot
    from local_eyes.engines.screen import read_screen

    pixels, digest = call.picture(source).pixels, call.media(source).digest
    kept = _readings.pop(digest, None)
    screen = _readings[digest] = kept or read_screen(pixels)
    for oldest in list(_readings)[:-_KEPT_READINGS]:
        _readings.pop(oldest, None)
    return Screenshot(pixels, screen)


def _problem(found: "Problem") -> UiProblem:
    from local_eyes.engines.page.model import ScreenError

    if isinstance(found, ScreenError):
        return UiProblem(kind=found.severity, message=found.message, element=found.element, box=found.box)
    return UiProblem(kind=found.kind, message=found.description, element=None, box=found.box)
