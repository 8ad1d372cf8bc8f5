"""Turns the detector's cells into controls, as yet without words."""

from dataclasses import dataclass

import numpy as np

from local_eyes.engines.imaging.geometry import Box, height, iou, join_overlapping, share_inside, width
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import FIELDS, TOGGLES, Element, ElementType, State
from local_eyes.engines.screen.bottom_bar import PHONE_ASPECT
from local_eyes.engines.screen.cells import A_TRACE, FULL, Blob, Cells, blobs, likelihoods
from local_eyes.engines.screen.channels import CELL_PX, CONTROL_KINDS, FLAGS, STEPS_PER_PX
from local_eyes.engines.screen.edges import clip, follow_outline, ink_box, snap
from local_eyes.engines.screen.glyphs import is_drawn_toggle

# Probabilities: for a cell to be part of a control, and on average for the whole to be reported.
CELL_LIKELIHOOD = 0.45
POSSIBLE, LIKELY, PROBABLE, SURE, CERTAIN = 0.6, 0.72, 0.78, 0.88, 0.94
# Wrongly calling a control disabled or focused misleads more than saying nothing.
STATE_LIKELIHOOD = 0.7
# Shares of a box that writing takes: a word or two in a field, the label of a snug button, a box on a word.
SOME_WORDS, FULL_OF_WORDS, ALL_WORDS = 0.1, 0.2, 0.5
# Width over height.
SQUARE_ASPECT, SWITCH_ASPECT = 1.25, 1.4
# Width and height in CSS pixels. Anything smaller is a stray cell or two, or a dot in a chart's legend.
SMALLEST_CSS_PX: dict[ElementType, tuple[int, int]] = {
    "button": (16, 14),
    "input": (24, 14),
    "select": (24, 14),
    "checkbox": (10, 10),
    "radio": (10, 10),
    "switch": (18, 9),
}
# A share of the longest row of a find.
SHORT_ROW = 0.45
# Shares of a line inside a box: less only grazes it, and more is a value that spills over.
CUT_LINE = (0.1, 0.7)
# A field of one line is lower than a top bar or a card's footer.
TALLEST_FIELD_CSS_PX = 50
# Two finds that share this much of their joint area are one control.
SAME_CONTROL = 0.5


@dataclass(frozen=True)
class Find:
    kind: ElementType
    box: Box
    sides: int  # how many of the four are drawn
    likelihood: float


def find_controls(pixels: Pixels, cells: Cells, lines: Neighbours[Line]) -> list[Element]:
    support: dict[Element, float] = {}
    pieces = []
    for blob in map(_trimmed, blobs(cells.controls[0] < FULL * (1 - CELL_LIKELIHOOD))):
        if (find := _measured(pixels, cells, blob)) is None:
            continue
        states = _states(find.kind, likelihoods(cells.flags[:, *blob]))
        if find.kind in TOGGLES:
            real = _is_toggle(pixels, cells, find, "checked" in states)
        elif find.kind in FIELDS:
            real = _is_field(cells, find, lines.touching(find.box))
        else:
            real = _is_button(cells, find)
        if real and (box := _whole(pixels, cells, find)) and not _cuts_text(find, box, lines):
            support[control := Element(find.kind, box, state=states)] = len(blob[0]) * find.likelihood
            pieces += [control] if find.kind == "input" and find.sides < 4 and find.likelihood < SURE else []
    return _without_doubles(_with_pieces_joined(support, pieces))


def _with_pieces_joined(support: dict[Element, float], pieces: list[Element]) -> dict[Element, float]:
    """Doubtful pieces that overlap are one large text area."""
    support = dict(support)
    for box in sorted(set(join_overlapping(piece.box for piece in pieces)) - {piece.box for piece in pieces}):
        support[Element("input", box)] = sum(support.pop(p, 0) for p in pieces if share_inside(p.box, box) == 1)
    return support


def _trimmed(blob: Blob) -> Blob:
    """Without the short rows that a badge on a control's corner adds."""
    rows, columns = blob
    lengths = np.bincount(rows)
    kept = lengths[rows] > SHORT_ROW * lengths.max()
    return rows[kept], columns[kept]


def _measured(pixels: Pixels, cells: Cells, blob: Blob) -> Find | None:
    votes = likelihoods(cells.controls[1:, *blob])
    kind = CONTROL_KINDS[1 + votes.index(max(votes))]
    if kind == "none" or sum(votes) < POSSIBLE:
        return None
    estimate = clip(_estimated_box(cells, blob), pixels)
    if not cells.at_least(estimate, SMALLEST_CSS_PX[kind]):
        return None
    box, sides = snap(pixels, estimate, cells.density)
    if kind in TOGGLES and not _has_its_shape(kind, box):
        # A side was missed, or the upright stroke of the label's first letter passed for one.
        others = (snap(pixels, estimate, cells.density / 3)[0], ink_box(pixels, estimate))
        box = next((other for other in others if other and _has_its_shape(kind, other)), box)
    return Find(kind, box, sides, sum(votes)) if cells.at_least(box, SMALLEST_CSS_PX[kind]) else None


def _estimated_box(cells: Cells, blob: Blob) -> Box:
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
    likelihood = dict(zip(FLAGS, flags, strict=True))
    states: list[State] = []
    if kind in TOGGLES:
        states.append("checked" if likelihood["checked"] > 0.5 else "unchecked")
    if likelihood["disabled"] > STATE_LIKELIHOOD:
        states.append("disabled")
    if kind in FIELDS and likelihood["focused"] > STATE_LIKELIHOOD:
        states.append("focused")
    return tuple(states)


def _has_its_shape(toggle: ElementType, box: Box) -> bool:
    aspect = width(box) / max(1, height(box))
    return aspect >= SWITCH_ASPECT if toggle == "switch" else 1 / SQUARE_ASPECT <= aspect <= SQUARE_ASPECT


def _is_toggle(pixels: Pixels, cells: Cells, find: Find, checked: bool) -> bool:
    if not _has_its_shape(find.kind, find.box) or cells.writing_in(find.box) >= ALL_WORDS:
        return False
    if find.likelihood < (SURE if find.sides < 3 else PROBABLE):
        return False
    # A checked radio is symmetrical however it is drawn, while a tick may stick out of its box.
    trusted = find.kind == "switch" or (find.likelihood >= CERTAIN and not (checked and find.kind == "radio"))
    return trusted or is_drawn_toggle(pixels, find.box, checked)


def _is_field(cells: Cells, find: Find, lines: list[Line]) -> bool:
    """The less of its outline is drawn, the surer the detector must be, unless it sees a hint or a value there."""
    if find.sides < 3 and any(line.pitch for line in lines):
        return False  # a line of code over a rule
    content = cells.content_in(find.box) if any(line.text for line in lines) else 0
    if find.sides == 4:
        return find.likelihood >= LIKELY or content >= A_TRACE
    return content >= SOME_WORDS or (find.sides > 0 and find.likelihood >= (LIKELY if find.sides == 3 else PROBABLE))


def _is_button(cells: Cells, find: Find) -> bool:
    if cells.writing_in(find.box) > max(A_TRACE, cells.roles_in(find.box)["icon"] / 3):
        return find.likelihood >= (LIKELY if find.sides == 4 else PROBABLE if find.sides == 3 else CERTAIN)
    # On a dashboard, unlike a phone, an icon on a tile is as often decoration. In doubt it is listed as an icon.
    rows, columns = cells.roles.shape[1:]
    return find.sides == 4 and find.likelihood >= (PROBABLE if rows >= PHONE_ASPECT * columns else CERTAIN)


def _whole(pixels: Pixels, cells: Cells, find: Find) -> Box | None:
    """The box of the whole control, of which the detector may have found only a part."""
    if find.kind in TOGGLES or (find.sides == 4 and find.likelihood >= CERTAIN) or not find.sides:
        return find.box
    whole = follow_outline(pixels, find.box, cells.density)
    if whole == find.box:
        return whole
    box, sides = snap(pixels, whole, 2 * cells.density)
    if width(whole) <= 2 * width(find.box) or find.likelihood >= SURE:
        return box
    # A doubtful piece of some long bar: a wide field, a search field set into a top bar, a long label, or nothing.
    if find.kind not in FIELDS:
        return box if cells.writing_in(box) >= FULL_OF_WORDS else None
    if sides == 4 and height(box) <= TALLEST_FIELD_CSS_PX * cells.density:
        return box
    return find.box if cells.content_in(find.box) >= A_TRACE else None


def _cuts_text(find: Find, box: Box, lines: Neighbours[Line]) -> bool:
    """Whether a line runs on through a side of a doubtful field, which makes that a piece of something else."""
    if find.kind not in FIELDS or not find.sides or (find.sides == 4 and find.likelihood >= SURE):
        return False
    inside = [line.box for line in lines.touching(box) if box[1] < line.box[1] and line.box[3] < box[3]]
    return any(CUT_LINE[0] < share_inside(line, box) < CUT_LINE[1] for line in inside)


def _without_doubles(support: dict[Element, float]) -> list[Element]:
    """Two parts of one control widen to the same box. The better supported says what it is."""
    near, rank = Neighbours(support), {control: (votes, control.box) for control, votes in support.items()}

    def is_double(control: Element) -> bool:
        others = near.touching(control.box)
        return any(iou(control.box, other.box) > SAME_CONTROL and rank[other] > rank[control] for other in others)

    return [control for control in support if not is_double(control)]
