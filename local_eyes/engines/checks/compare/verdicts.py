"""Whether the later shot meets each kind of expectation, and the evidence."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from local_eyes.engines.checks.compare.model import Comparison, Problem
from local_eyes.engines.checks.compare.phrases import contains_whole, fold_homoglyphs, fuzzy_match, normalise, part_of
from local_eyes.engines.checks.naming import name, quoted
from local_eyes.engines.imaging.geometry import Box, height, share_inside, width
from local_eyes.engines.page.lines import UNREAD, Line
from local_eyes.engines.page.model import CONTROLS, FIELDS, Element, Page, ScreenError

Result = Literal["pass", "fail", "unknown"]
Verdict = tuple[Result, str]

# Below this confidence, text that is nearly what was expected may be a misreading of it,
_SURE = 0.9
# and below this, a line may say anything.
_GUESSED = 0.7
# No font's characters are narrower, on average, than this share of the line's height.
_NARROWEST = 0.35
_MAX_CITED = 4
_MAX_LABELS_OFFERED = 12
# What a form adds to a field's name.
_LABEL_TRIMMINGS = re.compile(r"^[*\s]+|(?:[*:.?…\s]|\((?:optional|required)\))+$")


@dataclass(frozen=True)
class ComparedPages:
    before: Page
    after: Page
    comparison: Comparison

    def still_shown(self, phrase: str) -> Box | None:
        """Where the earlier shot had these words, if that place has not changed in the later one."""
        first, last = phrase.split()[0], phrase.split()[-1]
        lines = [line for line in self.before.lines if contains_whole(normalise(line.text), phrase)]
        if not lines and _holds(self.before, phrase):  # they wrap
            lines = [line for line in self.before.lines if _shares_words(normalise(line.text), phrase, first, last)]
        boxes = (_scaled(line.box, self.comparison.zoom) for line in lines)
        return next((box for box in boxes if self.comparison.fidelity.change_at(box) != "changed"), None)


def _shares_words(text: str, phrase: str, first: str, last: str) -> bool:
    """Whether a line holds the start, the middle or the end of a phrase that wraps, and at least half of it."""
    parts = (text[text.find(first) :], text[: text.rfind(last) + len(last)], text)
    return any(part in phrase and 2 * len(part) >= len(phrase) for part in parts)


def _scaled(box: Box, zoom: float) -> Box:
    x0, y0, x1, y1 = (round(edge * zoom) for edge in box)
    return x0, y0, x1, y1


def _passages(screen: Page) -> list[str]:
    """Every line and value, then the whole page in reading order, for words that wrap."""
    held = [element.value for element in screen.elements if element.value]
    page = " ".join(element.label for element in screen.elements if element.label)
    texts = [*(line.text for line in screen.lines), *held, *(error.message for error in screen.errors), page]
    return [normalise(text) for text in texts]


def _holds(screen: Page, phrase: str) -> bool:
    return any(contains_whole(passage, phrase) for passage in _passages(screen))


def _cite(line: Line) -> str:
    return f"{quoted(line.text)} at {list(line.box)}"


def _look_for(pages: ComparedPages, phrase: str) -> tuple[Literal["there", "maybe", "other", "absent"], str]:
    """`other`: something like the phrase was surely read, and is not it."""
    screen = pages.after
    lines = [(normalise(line.text), line) for line in screen.lines]
    if line := next((line for text, line in lines if contains_whole(text, phrase)), None):
        return "there", f"{quoted(line.text)} is at {list(line.box)}."
    if _holds(screen, phrase):
        return "there", f"{quoted(phrase)} is there, over more than one line."
    if box := pages.still_shown(phrase):
        return "maybe", f"It was not read, but its place, {list(box)}, looks as it did in the earlier picture."
    for text, line in lines:
        if part_of(text, phrase):
            # Where no spaces part the words, a short phrase may be one all the same.
            sure = part_of(text, phrase) != phrase
            return ("other" if sure else "maybe"), f"It is there only as a part of {_cite(line)}."
    for passage in _passages(screen):
        if fold_homoglyphs(phrase) in fold_homoglyphs(passage) and phrase not in passage:
            return "maybe", f"The page has {quoted(passage)}, which differs only in spaces or look-alike characters."
    if close := fuzzy_match(" \n ".join(_passages(screen)), phrase):
        line = next((line for text, line in lines if close in text), None)
        if line and (
            line.confidence < _SURE or any(share_inside(doubt.box, line.box) > 0.5 for doubt in screen.doubts)
        ):
            return "maybe", f"{_cite(line)} is close, and was hard to read."
        capitals = ", with other capitals" * (close.lower() == phrase.lower())
        return "other", f"Not found. The closest text is {_cite(line) if line else quoted(close)}{capitals}."
    for line in screen.lines:
        if (UNREAD in line.text or line.confidence < _GUESSED) and _has_room(line, phrase):
            return "maybe", f"Not found, but the writing at {list(line.box)} could not be read."
    return "absent", f"Not found in the {len(screen.lines)} lines of text."


def _has_room(line: Line, phrase: str) -> bool:
    """For half of it, since it may wrap."""
    return width(line.box) > height(line.box) * max(2, _NARROWEST * len(phrase) / 2)


def text_present(pages: ComparedPages, wanted: str) -> Verdict:
    found, evidence = _look_for(pages, normalise(wanted))
    return ("pass" if found == "there" else "unknown" if found == "maybe" else "fail"), evidence


def text_absent(pages: ComparedPages, unwanted: str) -> Verdict:
    unwanted = normalise(unwanted)
    found, evidence = _look_for(pages, unwanted)
    if found != "absent":
        return ("fail" if found == "there" else "unknown"), evidence
    if any(unwanted in normalise(element.label) for element in pages.comparison.out_of_view):
        return "unknown", "It lay where the later picture does not reach."
    was_there = _holds(pages.before, unwanted)
    return "pass", evidence + (
        " It was in the earlier picture." if was_there else " Nor was it in the earlier picture."
    )


def _judge_control(candidates: list[Element], label: str, judge: Callable[[Element], Verdict]) -> Verdict:
    """Only a whole label counts: "Send email" is the opposite of "Do not send email"."""

    def key(words: str | None) -> str:
        return _LABEL_TRIMMINGS.sub("", normalise(words or "").casefold())

    named = [
        control for control in candidates if key(label) in filter(None, (key(control.label), key(control.placeholder)))
    ]
    if not named:
        offered = sorted(candidates, key=lambda control: key(label) not in key(control.label))[:_MAX_LABELS_OFFERED]
        labels = ", ".join(quoted(control.label) for control in offered if control.label)
        return "unknown", f"Nothing has the whole label {quoted(label)}." + (f" There are: {labels}." if labels else "")
    verdicts = [judge(control) for control in named]
    if len({result for result, _ in verdicts}) > 1:
        return "unknown", f"{len(named)} controls fit that label. " + " ".join(
            evidence for _, evidence in verdicts[:_MAX_CITED]
        )
    return verdicts[0]


def field_has_value(pages: ComparedPages, label: str, wanted: str) -> Verdict:
    def judge(field: Element) -> Verdict:
        where = f"The {name(field)} at {list(field.box)}"
        if field.value is None:
            return "unknown", f"{where} is masked."
        if UNREAD in field.value:
            return "unknown", f"{where} holds writing that could not be read."
        holds = f"{where} holds {quoted(field.value)}" if field.value else f"{where} is empty"
        if normalise(field.value) == normalise(wanted):
            return "pass", f"{holds}."
        if fold_homoglyphs(field.value) == fold_homoglyphs(wanted):
            return "unknown", f"{holds}, which differs only in spaces or look-alike characters."
        return "fail", f"{holds}."

    return _judge_control([element for element in pages.after.elements if element.type in FIELDS], label, judge)


def control_is(pages: ComparedPages, label: str, state: str) -> Verdict:
    state = state.lower()

    def judge(control: Element) -> Verdict:
        lacks = {"enabled": "disabled", "valid": "invalid"}.get(state)
        holds = lacks not in control.state if lacks else state in control.state
        states = ", ".join(control.state) or "in its normal state"
        return ("pass" if holds else "fail"), f"The {name(control)} at {list(control.box)} is {states}."

    stateful = [element for element in pages.after.elements if element.type in CONTROLS or element.type == "tab"]
    return _judge_control(stateful, label, judge)


def _none_of(problems: Sequence[Problem], unverified: Sequence[Problem], clear: str) -> Verdict:
    def cited(some: Sequence[Problem]) -> str:
        words = [f"{quoted(one.message)}." if isinstance(one, ScreenError) else one.description for one in some]
        return " ".join(words[:_MAX_CITED]) + (f" And {len(some) - _MAX_CITED} more." * (len(some) > _MAX_CITED))

    if problems:
        return "fail", f"{len(problems)} found: {cited(problems)}"
    return (
        ("unknown", f"The later picture does not show, or not well enough, where this was: {cited(unverified)}")
        if unverified
        else ("pass", clear)
    )


def no_errors(pages: ComparedPages) -> Verdict:
    comparison = pages.comparison
    if comparison.condition.crash:
        return "fail", comparison.condition.reason
    still = [one for one in (*comparison.introduced, *comparison.remaining) if isinstance(one, ScreenError)]
    unverified = [one for one in comparison.unverified if isinstance(one, ScreenError)]
    marked = next((element for element in pages.after.elements if "invalid" in element.state), None)
    if marked and not still:
        return "unknown", f"No message was found, but the {name(marked)} at {list(marked.box)} is marked invalid."
    return _none_of(still, unverified, f"No error message among {len(pages.after.elements)} elements.")


def no_layout_issues(pages: ComparedPages, kind: str = "") -> Verdict:
    kind = re.sub(r"[\s_-]+", "_", kind.lower())

    def of_kind(problems: Sequence[Problem]) -> list[Problem]:
        return [one for one in problems if not isinstance(one, ScreenError) and kind in ("", one.kind)]

    comparison = pages.comparison
    if pages.after.state == "unstyled" and not kind:
        return "fail", "The page shows without its styles: its style sheet did not load."
    if not comparison.fidelity.shows_layout and not of_kind([*comparison.introduced, *comparison.remaining]):
        return "unknown", "The later picture is no true screenshot, so a layout fault may not show in it."
    clear = f"No {kind or 'layout'} issue among {len(pages.after.elements)} elements."
    return _none_of(of_kind([*comparison.introduced, *comparison.remaining]), of_kind(comparison.unverified), clear)


def nothing_introduced(pages: ComparedPages) -> Verdict:
    return _none_of(pages.comparison.introduced, [], "No new error or layout issue.")


def no_changes(pages: ComparedPages) -> Verdict:
    changes = pages.comparison.changes
    if changes:
        return "fail", f"{len(changes)} found, first: {changes[0].description}"
    if pages.comparison.zoom != 1 or pages.comparison.out_of_view:
        return "unknown", "None was found, but the pictures differ in scale or in what they have in view."
    return "pass", "The pictures show the same, apart from noise."
