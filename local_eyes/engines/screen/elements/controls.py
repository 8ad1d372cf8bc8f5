"""Turns the detector's predictions into controls, still without labels or values."""

import numpy as np

from local_eyes.engines.imaging.geometry import Box, height, iou, share_inside, width
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels, clip
from local_eyes.engines.page.model import FIELDS, TOGGLES, Element, ElementType, State
from local_eyes.engines.screen.edges import follow_outline, ink_box, snap
from local_eyes.engines.screen.elements.cells import (
    FULL,
    MIN_CONTENT_SHARE,
    Blob,
    CellPredictions,
    blobs,
    probabilities,
)
from local_eyes.engines.screen.elements.channels import CELL_PX, FLAGS, KINDS, STEPS_PER_PX

# Probabilities: for a cell to be part of a control, and on average for the whole to be reported.
CELL_PROBABILITY, CONTROL_PROBABILITY = 0.45, 0.72
# Less will do for a field when the detector sees a value or a placeholder on this share of it.
FILLED_PROBABILITY, FILLED_SHARE = 0.55, 0.1
# Wrongly calling a control disabled or focused misleads more than saying nothing.
STATE_PROBABILITY = 0.7
# Width over height.
SQUARE_ASPECT, SWITCH_ASPECT = 1.25, 1.4
# Width and height in CSS pixels. Anything smaller is a stray cell or two, or a dot in a chart's legend.
SMALLEST_CSS_PX: dict[ElementType, tuple[int, int]] = {
    "button": (16, 14),
    "input": (24, 14),
    "select": (24, 14),
    "checkbox": (9, 9),
    "radio": (9, 9),
    "switch": (18, 9),
}
# Drawn sides. A button has a border or a fill, while a field may have only an underline, or nothing but its hint.
MIN_SIDES: dict[ElementType, int] = {"button": 3, "select": 1, "input": 0}
# An outline that runs on for longer than this many times a detection is a bar's, such as a window's title bar.
WIDEST_GROWTH = 3
# A row of cells under this share of a detection's longest row is not part of it.
SHORT_ROW = 0.45
# The arrow of a select lies within this many cells of one end. The rest of a long one looks like any field.
END_CELLS = 8
# Two detections that share this much of their joint area are one control.
SAME_CONTROL = 0.5


def find_controls(pixels: Pixels, cells: CellPredictions) -> list[Element]:
    support: dict[Element, float] = {}
    for blob in map(_trimmed, blobs(cells.controls[0] < FULL * (1 - CELL_PROBABILITY))):
        probability = 1 - probabilities(cells.controls[:1, *blob])[0]
        kind = _kind(cells, blob)
        holds_text = kind in FIELDS and cells.content_share(cells.box_of(blob)) >= FILLED_SHARE
        if probability >= (FILLED_PROBABILITY if holds_text else CONTROL_PROBABILITY) and (
            box := _fit_box(pixels, cells, blob, kind)
        ):
            states = _states(kind, probabilities(cells.flags[:, *blob]))
            support[Element(kind, box, state=states)] = len(blob[0]) * probability
    return _without_duplicates(support)


def _trimmed(blob: Blob) -> Blob:
    """Without the short rows that a badge on a control's corner adds."""
    rows, columns = blob
    lengths = np.bincount(rows)
    kept = lengths[rows] > SHORT_ROW * lengths.max()
    return rows[kept], columns[kept]


def _kind(cells: CellPredictions, blob: Blob) -> ElementType:
    rows, columns = blob
    votes = probabilities(cells.controls[1:, rows, columns])
    if (kind := KINDS[votes.index(max(votes))]) not in FIELDS:
        return kind
    ends = (columns < columns.min() + END_CELLS, columns > columns.max() - END_CELLS)
    left, right = (
        dict(zip(KINDS, probabilities(cells.controls[1:, rows[end], columns[end]]), strict=True)) for end in ends
    )
    return max(sorted(FIELDS), key=lambda kind: (left[kind] + 1 / FULL) * (right[kind] + 1 / FULL))


def _fit_box(pixels: Pixels, cells: CellPredictions, blob: Blob, kind: ElementType) -> Box | None:
    """The drawn edges near those that the detector gives. None when no control of the kind has that shape."""
    estimate = clip(_estimated_box(cells, blob), pixels)
    if not cells.at_least(estimate, SMALLEST_CSS_PX[kind]):
        return None
    box, sides = snap(pixels, estimate, cells.density)
    if kind in TOGGLES:
        if _has_its_shape(kind, box):
            return box
        # A side was missed, or the upright stroke of the label's first letter passed for one.
        others = (snap(pixels, estimate, cells.density / 3)[0], ink_box(pixels, estimate), estimate)
        return next((other for other in others if other and _has_its_shape(kind, other)), None)
    # The blank middle of a long control lies farther from its ends than the detector sees.
    if 0 < sides < 4 and (whole := follow_outline(pixels, box, cells.density)) != box:
        if width(whole) > WIDEST_GROWTH * width(box):
            return box if cells.content_share(box) >= MIN_CONTENT_SHARE else None
        box, sides = snap(pixels, whole, 2 * cells.density)
    return box if sides >= MIN_SIDES[kind] else None


def _estimated_box(cells: CellPredictions, blob: Blob) -> Box:
    """Each side is placed by the cells nearest to it."""
    rows, columns = blob
    left, top, right, bottom = cells.edges[:, rows, columns] / (CELL_PX * STEPS_PER_PX)
    sides = (
        (columns - left)[columns <= columns.min() + 1],
        (rows - top)[rows <= rows[0] + 1],
        (columns + right)[columns >= columns.max() - 1],
        (rows + bottom)[rows >= rows[-1] - 1],
    )
    x0, y0, x1, y1 = (round((side.sum() / len(side) + 0.5) * cells.size) for side in sides)
    return x0, y0, x1, y1


def _states(kind: ElementType, flags: list[float]) -> tuple[State, ...]:
    probability = dict(zip(FLAGS, flags, strict=True))
    states: list[State] = []
    if kind in TOGGLES:
        states.append("checked" if probability["checked"] > 0.5 else "unchecked")
    if probability["disabled"] > STATE_PROBABILITY:
        states.append("disabled")
    if kind in FIELDS and probability["focused"] > STATE_PROBABILITY:
        states.append("focused")
    return tuple(states)


def _has_its_shape(toggle: ElementType, box: Box) -> bool:
    aspect = width(box) / max(1, height(box))
    return aspect >= SWITCH_ASPECT if toggle == "switch" else 1 / SQUARE_ASPECT <= aspect <= SQUARE_ASPECT


def _without_duplicates(support: dict[Element, float]) -> list[Element]:
    """Two parts of one control widen to the same box. The better supported says what it is."""
    near, rank = Neighbours(support), {control: (votes, control.box) for control, votes in support.items()}

    def is_duplicate(control: Element) -> bool:
        others = near.touching(control.box)
        # The chip around a tick box and its label.
        if control.type == "button" and any(
            other.type in TOGGLES and share_inside(other.box, control.box) == 1 for other in others
        ):
            return True
        return any(iou(control.box, other.box) > SAME_CONTROL and rank[other] > rank[control] for other in others)

    return [control for control in support if not is_duplicate(control)]
