"""Changes that belong to no element: backgrounds, borders and what pictures show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from local_eyes.engines.checks.compare.matching import Matching
from local_eyes.engines.checks.compare.model import Change, ChangeKind, Screenshot
from local_eyes.engines.checks.compare.moves import ROUNDING, has_moved
from local_eyes.engines.checks.compare.similarity import same_mean_colour, soften
from local_eyes.engines.checks.naming import name, quoted
from local_eyes.engines.imaging.geometry import (
    Box,
    area,
    grow,
    height,
    intersection,
    iou,
    same_place,
    share_inside,
    union,
    width,
)
from local_eyes.engines.imaging.ink import background_colour
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.palette import hex_colour
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.page.model import FIELDS, Element

# Levels in any channel by which a fill differs, even in a compressed picture.
MIN_FILL_CHANGE = 8
# Grey levels beyond the range of a pixel's neighbours in the other shot. JPEG ringing and anti-aliasing stay below.
_SHARP_NOISE = 20
# Levels by which a block's mean colour may differ, plus a share of its contrast for the colour that JPEG smears.
_BLOCK_NOISE = 7
_SMEAR_SHARE = 0.35
# Pixels: the side of the squares that JPEG compresses, and that are compared here.
_BLOCK = 8
MAX_AREAS = 20
# Of the 25 pixels around one, this many differ where something changed; compression flips them singly.
_MIN_CLUSTER = 4
# An area has a new colour when this share of it differs.
_RECOLOURED_SHARE = 0.3
# With this share of it inside an element, an area is a part of that element.
_PART_SHARE = 0.7


def area_changes(matching: Matching, known: Sequence[Change]) -> list[Change]:
    """Where things have moved, pixels at the same place say nothing, and only elements are compared."""
    before, after = matching.forward.source, matching.forward.target
    if before.frame == after.frame and not any(has_moved(pair.shift) for pair in matching.pairs):
        largest = sorted(_differing(before, after, known), key=area, reverse=True)[:MAX_AREAS]
        return [_describe(before, after, box) for box in largest if not _is_caret(after, box)]
    found = [
        _looks_different(pair.after, pair.after.box)
        for pair in matching.pairs
        if pair.after.type == "image"
        and not pair.same_shape
        and _is_another_picture(matching, pair.before.box, pair.after.box)
    ]
    if before.frame != after.frame and not known and not found:
        sizes = " to ".join(f"{width(shot.frame)}x{height(shot.frame)}" for shot in (before, after))
        found.append(
            Change("resized", "picture", before.frame, after.frame, after.frame, f"The picture went from {sizes} px.")
        )
    return found


def _is_another_picture(matching: Matching, old: Box, new: Box) -> bool:
    before, after = matching.forward.source, matching.forward.target
    if abs(width(old) - width(new)) + abs(height(old) - height(new)) > 4:
        return False  # resized, or partly out of view
    was, now = (
        cv2.resize(crop(shot.pixels, box), (8, 8), interpolation=cv2.INTER_AREA)
        for shot, box in ((before, old), (after, new))
    )
    return bool(cv2.absdiff(was, now).mean() > 2 * _BLOCK_NOISE)


def _differing(before: Screenshot, after: Screenshot, known: Sequence[Change]) -> Iterator[Box]:
    marked = _blocks_that_differ(before, after)
    for box in _unchanged_text(before, after):
        x0, y0, x1, y1 = (max(0, edge // _BLOCK) for edge in grow(box, 2))
        marked[y0 : y1 + 1, x0 : x1 + 1] = 0
    stats = cv2.connectedComponentsWithStats(cv2.dilate(np.pad(marked, 1), np.ones((3, 3), np.uint8)))[2]
    for x, y, wide, tall, _ in stats[1:].tolist():
        # Less the padding, and the dilation that joined neighbours.
        box = intersection((x * _BLOCK, y * _BLOCK, (x + wide - 2) * _BLOCK, (y + tall - 2) * _BLOCK), after.frame)
        if area(box) and not any(_belongs_to(change, box, after.text_height) for change in known):
            yield box


def _unchanged_text(before: Screenshot, after: Screenshot) -> Iterator[Box]:
    """Lines with the same words in the same place and colour. Another renderer may set their letters a pixel apart."""
    earlier = Neighbours(before.screen.lines)
    for line in after.screen.lines:
        counterparts = (
            old for old in earlier.touching(line.box) if old.text == line.text and iou(old.box, line.box) > 0.8
        )
        if (
            any(map(str.isalnum, line.text))
            and (counterpart := next(counterparts, None))
            and same_mean_colour(before, after, line.box, (0, 0))
        ):
            yield union([line.box, counterpart.box])


def _belongs_to(change: Change, box: Box, unit: int) -> bool:
    """The fill, border, shadow and label of a changed element are a part of that change."""
    if change.kind in ("colour", "style"):
        return share_inside(box, grow(change.box, 2 * unit)) > _PART_SHARE
    reach = 3 * unit if change.kind in ("text", "added", "removed", "state") else unit
    return bool(area(intersection(box, grow(change.box, reach)))) and height(box) < height(change.box) + 8 * unit


def _blocks_that_differ(before: Screenshot, after: Screenshot) -> Pixels:
    rows, columns = (-(-side // _BLOCK) for side in after.grey.shape)
    near, block = np.ones((3, 3), np.uint8), np.ones((_BLOCK, _BLOCK), np.uint8)

    def most(levels: Pixels) -> Pixels:
        return np.asarray(cv2.dilate(levels, block, anchor=(0, 0))[::_BLOCK, ::_BLOCK], np.uint8)

    beyond = np.zeros_like(after.grey)
    soft = soften(before.grey), soften(after.grey)
    for one, other in (soft, soft[::-1]):
        beyond |= cv2.subtract(one, cv2.dilate(other, near)) > _SHARP_NOISE
        beyond |= cv2.subtract(cv2.erode(other, near), one) > _SHARP_NOISE
    sharp = most(np.asarray(cv2.boxFilter(beyond, -1, (5, 5), normalize=False), np.uint8)) >= _MIN_CLUSTER
    means = [cv2.resize(shot.pixels, (columns, rows), interpolation=cv2.INTER_AREA) for shot in (before, after)]
    contrast = cv2.dilate(most(np.asarray(cv2.morphologyEx(before.grey, cv2.MORPH_GRADIENT, near), np.uint8)), near)
    spread = cv2.morphologyEx(means[0], cv2.MORPH_GRADIENT, near).max(axis=2)
    tinted = cv2.absdiff(*means).max(axis=2) > _BLOCK_NOISE + _SMEAR_SHARE * np.maximum(contrast, spread)
    return np.asarray(sharp | tinted, np.uint8)


def _is_caret(shot: Screenshot, box: Box) -> bool:
    fields = (element for element in shot.screen.elements if element.type in FIELDS and "masked" not in element.state)
    return width(box) <= 2 * _BLOCK and any(share_inside(box, grow(field.box, _BLOCK)) > 0.9 for field in fields)


def _describe(before: Screenshot, after: Screenshot, box: Box) -> Change:
    holders = [
        element for element in after.screen.elements if share_inside(box, grow(element.box, _BLOCK)) > _PART_SHARE
    ]
    holder = min(holders, key=lambda element: area(element.box), default=None)
    if holder is None and (label := _label_change(before, after, box)):
        return label
    if holder is None or holder.type != "image":
        old, new = crop(before.pixels, box), crop(after.pixels, box)
        differs = cv2.absdiff(old, new).max(axis=2) > MIN_FILL_CHANGE
        if differs.mean() > _RECOLOURED_SHARE:
            was, now = background_colour(old[differs][None]), background_colour(new[differs][None])
            if cv2.norm(was, now, cv2.NORM_INF) > MIN_FILL_CHANGE:
                return _recoloured(name(holder) if holder else "area", was, now, box)
    change = _looks_different(holder, box)
    was_empty, is_empty = (np.ptp(crop(shot.grey, box)) <= MIN_FILL_CHANGE for shot in (before, after))
    if was_empty == is_empty:
        return change
    return replace(
        change,
        description=f"{change.description} It {'was' if was_empty else 'is now'} empty.",
    )


def _label_change(before: Screenshot, after: Screenshot, box: Box) -> Change | None:
    """A field's label is no element, so that only its pixels show that it has moved or is set otherwise."""
    olds = {line.text: line.box for line in before.screen.lines if same_place(line.box, box)}
    for line in after.screen.lines:
        was, now = olds.get(line.text), line.box
        if was and share_inside(box, grow(union([was, now]), _BLOCK)) > _PART_SHARE / 2:
            if max(abs(one - other) for one, other in zip(was, now, strict=True)) <= ROUNDING:
                return _looks_different(Element("text", now, line.text), now)
            kind: ChangeKind = "moved" if abs(width(was) - width(now)) <= ROUNDING else "resized"
            return Change(
                kind, line.text, was, now, now, f"The text {quoted(line.text)} went from {list(was)} to {list(now)}."
            )
    return None


def _looks_different(holder: Element | None, box: Box) -> Change:
    label = (holder.label or holder.type) if holder else "area"
    return Change("other", label, None, None, box, f"The {name(holder) if holder else 'area'} looks different.")


def _recoloured(what: str, was: Pixels, now: Pixels, box: Box) -> Change:
    old, new = hex_colour(was.tolist()), hex_colour(now.tolist())
    return Change("colour", what, old, new, box, f"The {what} went from {old} to {new}.")
