"""The forms that `expect` takes, and when a verdict on them can be trusted."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import get_args

from local_eyes.engines.checks.compare import verdicts
from local_eyes.engines.checks.compare.phrases import normalise
from local_eyes.engines.checks.compare.verdicts import ComparedPages, Verdict
from local_eyes.engines.checks.naming import quoted
from local_eyes.engines.page.model import LayoutKind, State
from local_eyes.errors import LocalEyesError

FORMS = (
    "`text present: WORDS`, `text absent: WORDS`, `field has value: LABEL = VALUE`, `control is: LABEL = STATE`, "
    "`no errors`, `no layout issues`, `no overflow` (or another kind), `nothing introduced`, `no changes`"
)


@dataclass(frozen=True)
class Expectation:
    judge: Callable[..., Verdict]
    arguments: tuple[str, ...]
    of_absence: bool
    """It passes when something is missing, which an empty page would satisfy."""


def parse(text: str) -> Expectation:
    for pattern, judge, of_absence in _GRAMMAR:
        if match := re.fullmatch(pattern.replace(" ", r"[\s_-]+"), text.strip(), re.IGNORECASE | re.DOTALL):
            arguments = tuple(_unquoted(part) for part in match.groups())
            if all(map(normalise, arguments[:1])):
                return Expectation(judge, arguments, of_absence)
    raise LocalEyesError("bad_argument", f"`expect` has no form like {quoted(text)}.", f"Use any of {FORMS}.")


def check(expectations: Sequence[Expectation], pages: ComparedPages) -> list[Verdict]:
    given = [expectation.judge(pages, *expectation.arguments) for expectation in expectations]
    condition = pages.comparison.condition
    judged = list(zip(expectations, given, strict=True))
    # Finding what was expected on an unfamiliar page shows that it is the page that was meant.
    confirmed = any(result == "pass" and not expectation.of_absence for expectation, (result, _) in judged)
    if condition.state in ("same page", "other page") or (condition.state == "unproven" and confirmed):
        return given
    advice = " If that is as meant, add a `text present` for it." if condition.state == "unproven" else ""
    doubt: Verdict = ("unknown", condition.reason + advice)
    return [doubt if expectation.of_absence and verdict[0] == "pass" else verdict for expectation, verdict in judged]


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”", "``") else text


_KINDS = "|".join(kind.replace("_", " ") for kind in get_args(LayoutKind) if kind != "other")
_STATES = "|".join([*get_args(State), "enabled", "valid"])
_GRAMMAR: list[tuple[str, Callable[..., Verdict], bool]] = [
    (r"text present(?::|\s)(.+)", verdicts.text_present, False),
    (r"text absent(?::|\s)(.+)", verdicts.text_absent, True),
    (r"field has value(?::|\s)(.+?)=(.*)", verdicts.field_has_value, False),
    (r"field (.+?) has value(?::|\s)(.*)", verdicts.field_has_value, False),
    (rf"control is(?::|\s)(.+)=\s*({_STATES})", verdicts.control_is, False),
    (r"no errors?", verdicts.no_errors, True),
    (r"no layout issues?", verdicts.no_layout_issues, True),
    (rf"no ({_KINDS})(?:s| text)?", verdicts.no_layout_issues, True),
    (r"nothing introduced", verdicts.nothing_introduced, True),
    (r"no changes?", verdicts.no_changes, True),
]
