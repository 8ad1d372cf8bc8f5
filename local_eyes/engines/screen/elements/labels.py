"""Pairs each field and toggle with the text that names it."""

from collections.abc import Sequence
from dataclasses import replace

from local_eyes.engines.imaging.geometry import Box, area, centre, height, intersection, mirrored, union
from local_eyes.engines.imaging.neighbours import Neighbours, same_row
from local_eyes.engines.page.model import FIELDS, TOGGLES, Element
from local_eyes.engines.screen.elements.texts import runs_right_to_left

# All in CSS pixels.
ABOVE_GAP = 24
MESSAGE_GAP = 14
BESIDE_GAP = 480  # labels in a column of their own stand far from their fields
TOGGLE_GAP = 40
SETTINGS_ROW = 700  # a switch at the far end of the row that names it
ALIGNED = 14
WORD_GAP = 12
LINE_GAP, SAME_MARGIN = 12, 3
LARGE_HEADING = 16  # the height of its ink
# A longer text over a field, with a shorter one over it, is a hint.
NAME_WORDS = 3
BEFORE, AFTER = -1, 1
# Longer text near a field is an explanation, not its name.
LONGEST_LABEL_CHARS = 60
LONGEST_ABBREVIATION_CHARS = 4


def find_labels(
    controls: Sequence[Element], texts: Sequence[Element], messages: Sequence[Box], density: float
) -> list[list[Element]]:
    """For each control, the texts beside it that name it. `messages` are where errors are written."""
    if not runs_right_to_left(" ".join(element.label for element in (*controls, *texts))):
        return _labels(controls, texts, messages, density)
    found = _labels(_mirrored(controls), _mirrored(texts), list(map(mirrored, messages)), density)
    return list(map(_mirrored, found))


def _mirrored(elements: Sequence[Element]) -> list[Element]:
    return [replace(element, box=mirrored(element.box)) for element in elements]


def _labels(
    controls: Sequence[Element], texts: Sequence[Element], messages: Sequence[Box], density: float
) -> list[list[Element]]:
    """On a page that runs from left to right."""
    near = Neighbours([*controls, *texts])
    used: set[Element] = set()
    labelled = {}
    # A toggle's label is the surer guess, so toggles choose first.
    for control in sorted(controls, key=lambda control: control.type not in TOGGLES):
        found: list[Element] = []
        if control.type in TOGGLES:
            found = _toggle_label(control.box, near, density)
        elif control.type in FIELDS and not control.label:
            found = _field_label(control.box, _top(control.box, messages, density), near, density, used)
        labelled[control] = [text for text in found if text not in used]
        used.update(found)
    return [labelled[control] for control in controls]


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
        return words + _wrapped(first, near, density)
    # A row of settings may have a second, smaller line; the first is the name.
    row = (box[0], box[1] - height(box) // 2, box[2], box[3] + height(box) // 2)
    before = _beside(row, near, -SETTINGS_ROW * density)
    if not before or not _is_text(before):
        return []
    stacked = near.touching((before.box[0], row[1], before.box[0] + round(ALIGNED * density), row[3]))
    return [min(filter(_is_text, stacked), key=lambda text: text.box[1], default=before)]


def _top(field: Box, messages: Sequence[Box], density: float) -> int:
    """Where the field starts, with any message that stands between it and its label."""
    over = (field[0], field[1] - round(MESSAGE_GAP * density), field[2], field[1])
    return min((message[1] for message in messages if area(intersection(message, over))), default=field[1])


def _field_label(box: Box, top: int, near: Neighbours[Element], density: float, used: set[Element]) -> list[Element]:
    def fits(text: Element | None) -> bool:
        return text is not None and _is_text(text) and text not in used and _is_name(text.label)

    slack, gap = round(ALIGNED * density), round(ABOVE_GAP * density)
    # An icon or a prefix in front of the field pushes it to the right of its label.
    over = near.touching((box[0] - slack, top - gap, box[0] + 2 * slack, box[1] + 1))
    above = max((text for text in over if centre(text.box)[1] < box[1]), key=lambda text: text.box[3], default=None)
    first_row = (box[0], box[1], box[2], min(box[3], box[1] + round(44 * density)))
    left = _beside(first_row, near, -BESIDE_GAP * density)
    if left and not (fits(left) and left.type == "text"):
        left = None
    higher = above and _next_line(above, near, density, BEFORE)
    if above and higher and fits(higher) and _explains(above, higher) and not _belongs_higher(higher, above.box, near):
        above = higher
    elif above and (not fits(above) or _belongs_higher(above, box, near)):
        above = None
    if left and (above is None or above.type == "heading" or _names_better(left, above, box, slack)):
        return _whole_label(left, near, density)
    if above is None or (above.type == "heading" and height(above.box) >= LARGE_HEADING * density):
        return []
    return _whole_label(above, near, density)


def _names_better(left: Element, above: Element, field: Box, slack: int) -> bool:
    """The text above may be the title of a whole group."""
    if left.label.endswith(":") != above.label.endswith(":"):
        return left.label.endswith(":")
    return above.box[0] < field[0] - 2 * slack


def _explains(lower: Element, upper: Element) -> bool:
    """Whether the lower of two lines over a field is a hint, and the upper its name."""
    words = len(lower.label.split())
    return upper.type == "text" and lower.label[:1].isupper() and words > max(len(upper.label.split()), NAME_WORDS)


def _next_line(text: Element, near: Neighbours[Element], density: float, direction: int) -> Element | None:
    """The text that starts where this one does, a line up or down."""
    x0, y0, _, y1 = text.box
    gap, slack = round(LINE_GAP * density), round(SAME_MARGIN * density)
    rows = (y0 - gap, y0) if direction == BEFORE else (y1, y1 + gap)
    found = near.touching((x0 - slack, rows[0], x0 + slack, rows[1]))
    return next(
        (other for other in found if other != text and _is_text(other) and abs(other.box[0] - x0) <= slack), None
    )


def _wrapped(text: Element, near: Neighbours[Element], density: float) -> list[Element]:
    """The rest of a label, on the next line. One with a capital, or after a tick box, is something else."""
    rest = _next_line(text, near, density, AFTER)
    if rest is None or not rest.label[:1].islower() or text.label[:1].islower():
        return []
    before = _beside(rest.box, near, -TOGGLE_GAP * density)
    return [] if before and before.type in TOGGLES and not same_row(before.box, text.box) else [rest]


def _whole_label(text: Element, near: Neighbours[Element], density: float) -> list[Element]:
    start = _next_line(text, near, density, BEFORE)
    if start and _wrapped(start, near, density) == [text]:
        return [start, text]
    return [text, *_wrapped(text, near, density)]


def _belongs_higher(text: Element, box: Box, near: Neighbours[Element]) -> bool:
    """Help text hangs closer under its own field than over the next."""
    gap = box[1] - text.box[3]
    higher = near.touching(union([text.box, (text.box[0], text.box[1] - gap * 2 // 3, text.box[2], text.box[1])]))
    return any(other.type in FIELDS and other.box[3] <= text.box[3] for other in higher)
