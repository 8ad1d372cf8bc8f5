"""Pairs each field and toggle with the text that names it."""

from collections.abc import Sequence
from dataclasses import replace

from local_eyes.engines.imaging.geometry import Box, centre, height, union
from local_eyes.engines.imaging.neighbours import Neighbours, same_row
from local_eyes.engines.page.model import FIELDS, TOGGLES, Element

# All in CSS pixels.
ABOVE_GAP = 24
BESIDE_GAP = 280  # labels in a column of their own stand far from their fields
TOGGLE_GAP = 40
SETTINGS_ROW = 700  # a switch at the far end of the row that names it
ALIGNED = 14
WORD_GAP = 12
# Longer text near a field is an explanation, not its name.
LONGEST_LABEL_CHARS = 60
LONGEST_ABBREVIATION_CHARS = 4


def attach_labels(
    controls: Sequence[Element], texts: Sequence[Element], density: float
) -> tuple[list[Element], list[Element]]:
    """The controls with their labels, and the texts that label nothing."""
    near = Neighbours([*controls, *texts])
    used: set[Element] = set()
    labelled = {}
    # A toggle's label is the surer guess, so toggles choose first.
    for control in sorted(controls, key=lambda control: control.type not in TOGGLES):
        found: list[Element] = []
        if control.type in TOGGLES:
            found = _toggle_label(control.box, near, density)
        elif control.type in FIELDS and not control.label:
            found = _field_label(control.box, near, density, used)
        found = [text for text in found if text not in used]
        used.update(found)
        label = " ".join(text.label for text in found) or control.label or control.placeholder or ""
        labelled[control] = replace(control, label=label)
    # A link stays listed even when it is part of a label, since it can be clicked.
    return [labelled[control] for control in controls], [t for t in texts if t not in used or t.type == "link"]


def _is_text(element: Element) -> bool:
    return element.type in ("text", "link", "heading", "tab")


def _is_name(text: str) -> bool:
    ends_a_sentence = text.endswith(".") and len(text.split()[-1]) > LONGEST_ABBREVIATION_CHARS
    return any(map(str.isalpha, text)) and len(text) <= LONGEST_LABEL_CHARS and not ends_a_sentence


def _beside(box: Box, near: Neighbours[Element], reach: float) -> Element | None:
    """The nearest thing on the same row: to the right, or to the left when `reach` is negative."""
    x0, x1 = sorted((box[2], round(box[2] + reach)) if reach > 0 else (box[0], round(box[0] + reach)))
    row = [other for other in near.touching((x0, box[1], x1, box[3])) if other.box != box and same_row(other.box, box)]
    row = [other for other in row if (centre(other.box)[0] > box[2] if reach > 0 else centre(other.box)[0] < box[0])]
    return min(row, key=lambda other: other.box[0] if reach > 0 else -other.box[2], default=None)


def _toggle_label(box: Box, near: Neighbours[Element], density: float) -> list[Element]:
    first = _beside(box, near, TOGGLE_GAP * density)
    if first and _is_text(first):
        words = [first]
        while (more := _beside(words[-1].box, near, WORD_GAP * density)) and _is_text(more):
            words.append(more)
        return words
    # A row of settings may have a second, smaller line; the first is the name.
    row = (box[0], box[1] - height(box) // 2, box[2], box[3] + height(box) // 2)
    before = _beside(row, near, -SETTINGS_ROW * density)
    if not before or not _is_text(before):
        return []
    stacked = near.touching((before.box[0], row[1], before.box[0] + round(ALIGNED * density), row[3]))
    return [min(filter(_is_text, stacked), key=lambda text: text.box[1], default=before)]


def _field_label(box: Box, near: Neighbours[Element], density: float, used: set[Element]) -> list[Element]:
    def fits(text: Element | None) -> bool:
        return text is not None and _is_text(text) and text not in used and _is_name(text.label)

    slack, gap = round(ALIGNED * density), round(ABOVE_GAP * density)
    # An icon or a prefix in front of the field pushes it to the right of its label.
    over = near.touching((box[0] - slack, box[1] - gap, box[0] + 2 * slack, box[1] + 1))
    above = max((text for text in over if centre(text.box)[1] < box[1]), key=lambda text: text.box[3], default=None)
    first_row = (box[0], box[1], box[2], min(box[3], box[1] + round(44 * density)))
    left = _beside(first_row, near, -BESIDE_GAP * density)
    if above and fits(above) and not _belongs_higher(above, box, near) and (above.type != "heading" or not fits(left)):
        return [above] if above.type != "heading" or height(above.box) < 16 * density else []
    return [left] if left and fits(left) and left.type == "text" else []


def _belongs_higher(text: Element, box: Box, near: Neighbours[Element]) -> bool:
    """Help text hangs closer under its own field than over the next."""
    gap = box[1] - text.box[3]
    higher = near.touching(union([text.box, (text.box[0], text.box[1] - gap * 2 // 3, text.box[2], text.box[1])]))
    return any(other.type in FIELDS and other.box[3] <= text.box[3] for other in higher)
