"""A message on a screen, and the field that it is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.imaging.neighbours import Neighbours, same_row
from local_eyes.engines.page.model import FIELDS, Element, ScreenError, Severity

# All in CSS pixels: how far from its field a message may stand.
UNDER_GAP = 34
OVER_GAP = 16
BESIDE_GAP = 40
OUTDENT = 64  # a message starts under an icon that stands in front of the field


@dataclass(frozen=True)
class Message:
    text: str
    box: Box
    severity: Severity
    texts: tuple[Element, ...] = ()
    """The elements that are nothing but this message."""
    field: Box | None = None
    """The control that it stands next to."""


def field_beside(box: Box, fields: Neighbours[Element], density: float) -> Element | None:
    """The field over the text, else the one before it on its row, else the one just under it."""
    x0, y0, x1, y1 = box
    under, over, beside, outdent = (round(gap * density) for gap in (UNDER_GAP, OVER_GAP, BESIDE_GAP, OUTDENT))
    higher = [f for f in fields.touching((x0 - beside // 2, y0 - under, x0 + outdent, y0 + 1)) if f.box[3] <= y1]
    higher = [f for f in higher if not same_row(f.box, box)]
    before = [f for f in fields.touching((x0 - beside, y0, x0, y1)) if f.type in FIELDS]
    lower = [f for f in fields.touching((x0, y1, x1, y1 + over)) if f.type in FIELDS and "invalid" in f.state]
    ranked = [*sorted(higher, key=lambda f: (-f.box[3], abs(f.box[0] - x0))), *before, *lower]
    return next((field for field in ranked if "invalid" in field.state), ranked[0] if ranked else None)


def tie_to_fields(messages: Sequence[Message], controls: Sequence[Element]) -> tuple[list[ScreenError], list[Element]]:
    """The errors, each naming its field, and the controls with those fields marked invalid."""
    by_box = {control.box: control for control in controls}
    errors = []
    for message in messages:
        field = by_box[message.field] if message.field else _named_in(message.text, controls)
        if field and message.field and message.severity == "error" and "invalid" not in field.state:
            by_box[field.box] = replace(field, state=(*field.state, "invalid"))
        errors.append(
            ScreenError(message.text, message.box, message.severity, (field.label or None) if field else None)
        )
    return errors, list(by_box.values())


def _named_in(text: str, controls: Sequence[Element]) -> Element | None:
    """The one field whose label a banner spells out, as in `date_of_birth expected` or `dateOfBirth expected`."""

    def plain(words: str) -> str:
        parts = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words).lower())
        return f" {' '.join(parts)} "

    named = [
        field
        for field in controls
        if field.type in FIELDS and len(field.label) > 2 and plain(field.label) in plain(text)
    ]
    longest = max(named, key=lambda field: len(field.label), default=None)
    return longest if longest and all(plain(field.label) in plain(longest.label) for field in named) else None
