"""Tells a fixed page from one that shows no fault only because it shows nothing."""

from local_eyes.engines.checks.compare.matching import Matching
from local_eyes.engines.checks.compare.model import Condition, Screenshot
from local_eyes.engines.checks.compare.phrases import fuzzy_match
from local_eyes.engines.checks.naming import quoted
from local_eyes.engines.checks.state import SPARSE_LINES, crash_line
from local_eyes.engines.imaging.geometry import height, same_place
from local_eyes.engines.page.model import CONTROLS, FIELDS, ScreenError

# Shares of the earlier page's content that the later one still has.
_SAME_PAGE = 0.5
_INTACT = 0.85
# With more than this share of its fields lost, the form is gone.
_FORM_LOST = 0.7
_EMPTY = {"blank": "is blank", "loading": "is still loading", "unstyled": "shows the page without its styles"}


def crash_message(shot: Screenshot) -> ScreenError | None:
    line = crash_line(shot.screen.lines)
    if not line and shot.screen.state == "error_page":
        line = max(shot.screen.lines, key=lambda line: height(line.box))
    return ScreenError(line.text, line.box) if line else None


def is_same_crash(before: Screenshot, after: Screenshot, crash: ScreenError) -> bool:
    """Whether the earlier shot showed it already, though one of its lines may have been hidden or misread."""
    earlier = {line.text for line in before.screen.lines}
    shared = [line for line in after.screen.lines if line.text in earlier]
    is_misread = any(
        same_place(line.box, crash.box) and fuzzy_match(line.text, crash.message) for line in before.screen.lines
    )
    return (
        crash.message in earlier
        or is_misread
        or (before.screen.state == "error_page" and crash_line(shared) is not None)
    )


def condition_of(matching: Matching) -> Condition:
    before, after = matching.forward.source, matching.forward.target
    state = after.screen.state
    if state in ("blank", "loading") or (state == "unstyled" and before.screen.state != state):
        return Condition("blank", f"The later picture {_EMPTY[state]}.")
    if not matching.fidelity.is_legible:
        return Condition("illegible", "Much of the later picture's text cannot be read. Capture it sharper or larger.")
    lost = set(matching.removed).intersection(before.content)
    lost.update(
        pair.before
        for pair in matching.pairs
        if not pair.same_shape and _is_replaced(pair.before.label, pair.after.label)
    )
    kept = 1 - len(lost) / max(1, len(before.content))
    fields = [element for element in before.content if element.type in FIELDS]
    has_fields = any(element.type in FIELDS for element in after.screen.elements)
    sparse = len(after.content) <= SPARSE_LINES and not has_fields
    crash = crash_message(after)
    if crash and (state == "error_page" or sparse or kept < _INTACT):
        return Condition(
            "crashed", f"The later picture shows a crash or an error page: {quoted(crash.message)}.", crash
        )
    form_went = len(fields) > 1 and sum(field in lost for field in fields) > _FORM_LOST * len(fields)
    if kept >= _SAME_PAGE and not form_went:
        return Condition("same page")
    what = "its form is gone" if kept >= _SAME_PAGE else f"only {max(0, kept):.0%} of its content is left"
    reason = f"The later picture is not the earlier page: {what}."
    new = set(matching.added).intersection(after.content)
    stands_alone = len(new) > SPARSE_LINES or (has_fields and sum(one.type in CONTROLS for one in new) > 1)
    return Condition("other page" if stands_alone else "unproven", reason)


def _is_replaced(old: str, new: str) -> bool:
    return bool(old) and not set(old.casefold().split()) & set(new.casefold().split())
