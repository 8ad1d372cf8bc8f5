"""Whether the later shot bears out each kind of expectation, and the evidence."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from local_eyes.engines.checks.compare.model import Comparison, Problem
from local_eyes.engines.checks.layout.naming import name, quoted
from local_eyes.engines.page.model import CONTROLS, FIELDS, Element, Page, ScreenError

Result = Literal["pass", "fail", "unknown"]
Verdict = tuple[Result, str]

# Below this confidence, text that is nearly what was expected may be a misreading of it.
_SURE = 0.9
# Of their characters, two texts that are nearly the same share this much.
_CLOSE = 0.75
_MAX_CITED = 4
_MAX_LABELS_OFFERED = 12
_LOOK_ALIKES = str.maketrans("I1|O", "lll0", " ")


@dataclass(frozen=True)
class Evidence:
    before: Page
    after: Page
    comparison: Comparison


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(str.maketrans("‘’“”", "''\"\"")).split())


def _blurred(text: str) -> str:
    """Text without the differences that a font may not show."""
    return _plain(text).translate(_LOOK_ALIKES)


def _passages(screen: Page) -> list[str]:
    """Every line and value, then the whole page in reading order, for words that wrap."""
    held = [element.value for element in screen.elements if element.value]
    page = " ".join(element.label for element in screen.elements if element.label)
    texts = [*(line.text for line in screen.lines), *held, *(error.message for error in screen.errors), page]
    return [_plain(text) for text in texts]


def text_present(evidence: Evidence, wanted: str) -> Verdict:
    wanted, screen = _plain(wanted), evidence.after
    for line in screen.lines:
        if wanted in _plain(line.text):
            return "pass", f"{quoted(line.text)} is at {list(line.box)}."
    passages = _passages(screen)
    if any(wanted in passage for passage in passages):
        return "pass", f"{quoted(wanted)} is there, over more than one line."
    for passage in passages:
        if _blurred(wanted) in _blurred(passage):
            return "unknown", f"The page has {quoted(passage)}, which differs only in spaces or look-alike characters."
    by_text = {line.text.casefold(): line for line in screen.lines}
    for close in get_close_matches(wanted.casefold(), by_text, n=1, cutoff=_CLOSE):
        line = by_text[close]
        if line.confidence < _SURE:
            return "unknown", f"{quoted(line.text)} at {list(line.box)} is close, and was hard to read."
        return "fail", f"Not found. The closest text is {quoted(line.text)} at {list(line.box)}."
    return "fail", f"Not found in the {len(screen.lines)} lines of text."


def text_absent(evidence: Evidence, unwanted: str) -> Verdict:
    result, found = text_present(evidence, unwanted)
    if result != "fail":
        return ("fail" if result == "pass" else "unknown"), found
    unwanted = _plain(unwanted)
    was_there = any(unwanted in passage for passage in _passages(evidence.before))
    if not was_there and any(unwanted.casefold() in passage.casefold() for passage in _passages(evidence.after)):
        return "unknown", "The page has these words, with other capitals."
    if any(unwanted in _plain(element.label) for element in evidence.comparison.unseen):
        return "unknown", "It lay where the later picture does not reach."
    return "pass", found + (" It was in the earlier picture." if was_there else " Nor was it in the earlier picture.")


def _judge_control(candidates: list[Element], label: str, judge: Callable[[Element], Verdict]) -> Verdict:
    def key(words: str | None) -> str:
        return _plain(words or "").strip("*: ").casefold()

    named = [control for control in candidates if key(label) in (key(control.label), key(control.placeholder))]
    named = named or [
        control for control in candidates if re.search(rf"\b{re.escape(key(label))}\b", key(control.label))
    ]
    if not named:
        labels = ", ".join(quoted(control.label) for control in candidates[:_MAX_LABELS_OFFERED] if control.label)
        return "unknown", f"Nothing labelled {quoted(label)} was found." + (f" There are: {labels}." if labels else "")
    verdicts = [judge(control) for control in named]
    if len({result for result, _ in verdicts}) > 1:
        return "unknown", f"{len(named)} controls fit that label. " + " ".join(
            said for _, said in verdicts[:_MAX_CITED]
        )
    return verdicts[0]


def field_has_value(evidence: Evidence, label: str, wanted: str) -> Verdict:
    def judge(field: Element) -> Verdict:
        where = f"The {name(field)} at {list(field.box)}"
        if field.value is None:
            return "unknown", f"{where} is masked."
        holds = f"{where} holds {quoted(field.value)}" if field.value else f"{where} is empty"
        if _plain(field.value) == _plain(wanted):
            return "pass", f"{holds}."
        if _blurred(field.value) == _blurred(wanted):
            return "unknown", f"{holds}, which differs only in spaces or look-alike characters."
        return "fail", f"{holds}."

    return _judge_control([element for element in evidence.after.elements if element.type in FIELDS], label, judge)


def control_is(evidence: Evidence, label: str, state: str) -> Verdict:
    state = state.lower()

    def judge(control: Element) -> Verdict:
        lacks = {"enabled": "disabled", "valid": "invalid"}.get(state)
        holds = lacks not in control.state if lacks else state in control.state
        states = ", ".join(control.state) or "in its normal state"
        return ("pass" if holds else "fail"), f"The {name(control)} at {list(control.box)} is {states}."

    stateful = [element for element in evidence.after.elements if element.type in CONTROLS or element.type == "tab"]
    return _judge_control(stateful, label, judge)


def _none_of(problems: Sequence[Problem], unseen: Sequence[Problem], clear: str) -> Verdict:
    def cited(some: Sequence[Problem]) -> str:
        words = [f"{quoted(one.message)}." if isinstance(one, ScreenError) else one.description for one in some]
        return " ".join(words[:_MAX_CITED]) + (f" And {len(some) - _MAX_CITED} more." * (len(some) > _MAX_CITED))

    if problems:
        return "fail", f"{len(problems)} found: {cited(problems)}"
    return (
        ("unknown", f"The later picture does not reach where this was: {cited(unseen)}") if unseen else ("pass", clear)
    )


def no_errors(evidence: Evidence) -> Verdict:
    comparison = evidence.comparison
    if comparison.condition.crash:
        return "fail", comparison.condition.reason
    still = [one for one in (*comparison.introduced, *comparison.remaining) if isinstance(one, ScreenError)]
    unseen = [one for one in comparison.out_of_view if isinstance(one, ScreenError)]
    return _none_of(still, unseen, f"No error message among {len(evidence.after.elements)} elements.")


def no_layout_issues(evidence: Evidence, kind: str = "") -> Verdict:
    kind = re.sub(r"[\s_-]+", "_", kind.lower())

    def of_kind(problems: Sequence[Problem]) -> list[Problem]:
        return [one for one in problems if not isinstance(one, ScreenError) and kind in ("", one.kind)]

    comparison = evidence.comparison
    clear = f"No {kind or 'layout'} issue among {len(evidence.after.elements)} elements."
    return _none_of(of_kind([*comparison.introduced, *comparison.remaining]), of_kind(comparison.out_of_view), clear)


def nothing_introduced(evidence: Evidence) -> Verdict:
    return _none_of(evidence.comparison.introduced, [], "No new error or layout issue.")


def no_changes(evidence: Evidence) -> Verdict:
    changes = evidence.comparison.changes
    if changes:
        return "fail", f"{len(changes)} found, first: {changes[0].description}"
    return "pass", "The pictures show the same, apart from noise."
