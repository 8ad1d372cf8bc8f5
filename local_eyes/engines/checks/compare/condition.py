"""Tells a mended page from one that shows no fault only because it shows nothing."""

import re

from local_eyes.engines.checks.compare.matching import Matching
from local_eyes.engines.checks.compare.model import Condition, Shot
from local_eyes.engines.checks.layout.naming import quoted
from local_eyes.engines.page.model import CONTROLS, FIELDS, ScreenError

# What browsers, servers and frameworks put in the place of a page.
_CRASH = re.compile(
    r"aw,? snap|(?:site|page) (?:can.?t be (?:reached|found)|isn.?t working|is unresponsive)|refused to connect"
    r"|unable to connect|tab just crashed|can.?t (?:open|reach) (?:the|this) page|no internet|\bERR_[A-Z_]{4,}"
    r"|internal server error|bad gateway|gateway time-?out|service (?:temporarily )?unavailable|^cannot (?:get|post) /"
    r"|^(?:(?:http )?error )?(?:40[34]|50[0234])\W*(?:forbidden|error)?$"
    r"|(?:page|404\W*) (?:could )?not (?:be )?found|^not found$"
    r"|application error|unhandled (?:runtime )?(?:error|exception|rejection)|uncaught (?:runtime )?\w*error"
    r"|failed to compile|build error|\[plugin:|something went wrong|traceback \(most recent|whitelabel error"
    r"|has stopped|keeps stopping|not responding",
    re.IGNORECASE,
)
_WAITING = re.compile(r"\W*(?:loading|please wait|redirecting)\b", re.IGNORECASE)
# Shares of the earlier page's content that the later one still has.
_SAME_PAGE = 0.5
_INTACT = 0.85
# With more than this share of its fields lost, the form is gone.
_FORM_LOST = 0.7
# A crash page has a heading and a few lines of advice. A page with more than this, or with a form, is a real one.
_SPARSE_ELEMENTS = 14


def crash_message(shot: Shot) -> ScreenError | None:
    return next((ScreenError(line.text, line.box) for line in shot.screen.lines if _CRASH.search(line.text)), None)


def is_blank(shot: Shot) -> bool:
    """A spinner or a logo is not yet a page."""
    words = [
        line for line in shot.screen.lines if sum(map(str.isalnum, line.text)) > 1 and not _WAITING.match(line.text)
    ]
    return not words and not any(element.type in FIELDS for element in shot.screen.elements)


def condition_of(matching: Matching) -> Condition:
    before, after = matching.forward.source, matching.forward.target
    if is_blank(after):
        return Condition("blank", "The later picture is blank, or still loading.")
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
    sparse = len(after.content) <= _SPARSE_ELEMENTS and not has_fields
    crash = crash_message(after)
    if crash and (sparse or kept < _INTACT):
        return Condition(
            "crashed", f"The later picture shows a crash or an error page: {quoted(crash.message)}.", crash
        )
    form_went = len(fields) > 1 and sum(field in lost for field in fields) > _FORM_LOST * len(fields)
    if kept >= _SAME_PAGE and not form_went:
        return Condition("same page")
    what = "its form is gone" if kept >= _SAME_PAGE else f"only {max(0, kept):.0%} of its content is left"
    reason = f"The later picture is not the earlier page: {what}."
    new = set(matching.added).intersection(after.content)
    stands_alone = len(new) > _SPARSE_ELEMENTS or (has_fields and sum(one.type in CONTROLS for one in new) > 1)
    return Condition("other page" if stands_alone else "unproven", reason)


def _is_replaced(old: str, new: str) -> bool:
    return bool(old) and not set(old.casefold().split()) & set(new.casefold().split())
