"""A legend: names, each beside a swatch, a dot or a piece of line."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from local_eyes.engines.figures.charts.labels import is_text
from local_eyes.engines.figures.ink import as_colour, components, difference, hue_angle, paper_behind
from local_eyes.engines.imaging.colours import Colour, chroma, levels_apart
from local_eyes.engines.imaging.geometry import Box, centre, height, shift, union, width
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.rows import in_rows

# In text heights: the longest swatch, and the widest gap between it and its name.
LONGEST_SWATCH, WIDEST_GAP = 6, 2.0
# Levels from the paper. Grid lines that show through a legend are fainter.
SWATCH_CONTRAST = 28
# Levels between a mark and its swatch, beyond which they are different colours.
FURTHEST_MATCH = 48
# What a difference in opacity costs, in levels; and a degree of hue on top of it.
_OTHER_OPACITY, _PER_DEGREE = 24, 3


@dataclass(frozen=True)
class Entry:
    name: str
    box: Box  # with the swatch
    swatch: Box
    stroke: Colour  # its strongest colour
    fill: Colour
    paper: Colour

    def distance(self, colour: Colour) -> float:
        exact = min(levels_apart(colour, self.fill), levels_apart(colour, self.stroke))
        return min(exact, _OTHER_OPACITY + _PER_DEGREE * hue_angle(colour, self.stroke, self.paper))


def find_entries(pixels: Pixels, lines: Sequence[Line], size: float) -> list[Entry]:
    """Swatches stand before their names, or all after them."""
    before: list[Entry] = []
    after: list[Entry] = []
    for line in lines:
        if is_text(line) and height(line.box) < 3 * size:
            leading, trailing = _entries_of(pixels, line, max(size, 0.8 * height(line.box)))
            before += leading
            after += trailing
    taken = {entry.swatch[:2] for entry in before}
    after = [entry for entry in after if all(abs(entry.swatch[0] - x) + abs(entry.swatch[1] - y) > 4 for x, y in taken)]
    return before if len(before) >= len(after) and before else before + after


def _entries_of(pixels: Pixels, line: Line, size: float) -> tuple[list[Entry], list[Entry]]:
    paper = paper_behind(pixels, line.box)
    swatches = _swatches(pixels, line, size, paper)
    if not swatches:
        return [], []
    # A swatch may have been read as a sign, and several entries as one line.
    step = width(line.box) / len(line.text)
    centres = line.char_x or [line.box[0] + (n + 0.5) * step for n in range(len(line.text))]
    parts: dict[int, list[int]] = {}
    for index, x in enumerate(centres):
        if line.text[index] != " " and not any(box[0] - 1 <= x <= box[2] + 1 for box, _, _ in swatches):
            parts.setdefault(sum(box[2] < x for box, _, _ in swatches), []).append(index)
    leading, trailing = [], []
    for passed, indexes in parts.items():
        name = line.part(indexes[0], indexes[-1] + 1)
        text = name.text.lstrip("-–—•●■·○ ") if passed and swatches[passed - 1][0][2] > line.box[0] else name.text
        if not is_text(name):
            continue
        if passed and name.box[0] - (found := swatches[passed - 1])[0][2] < WIDEST_GAP * size:
            leading.append(Entry(text, union([name.box, found[0]]), *found, paper))
        elif passed < len(swatches) and (found := swatches[passed])[0][0] - name.box[2] < 1.6 * WIDEST_GAP * size:
            trailing.append(Entry(text, union([name.box, found[0]]), *found, paper))
    return leading, trailing


def _swatches(pixels: Pixels, line: Line, size: float, paper: Colour) -> list[tuple[Box, Colour, Colour]]:
    """The marks level with a line that are no letters, from left to right, each with its stroke and its fill."""
    reach, middle = round((LONGEST_SWATCH + WIDEST_GAP) * size), centre(line.box)[1]
    left, top = max(0, line.box[0] - reach), max(0, round(middle - 1.5 * size))
    strip = crop(pixels, (left, top, line.box[2] + reach, round(middle + 1.5 * size)))
    ink = difference(strip, paper)
    own = shift(line.box, -left, -top)
    # The end of a name is least likely to hold a swatch.
    tail = (max(own[0], (own[0] + own[2]) // 2), own[1], own[2], own[3])
    letters = _strongest(crop(strip, tail), crop(ink, tail))
    found: list[tuple[Box, Colour, Colour]] = []
    for threshold in (SWATCH_CONTRAST, 3 * SWATCH_CONTRAST):  # A grid line may run through it.
        numbers, boxes, areas = components(ink > threshold)
        for number, (box, filled) in enumerate(zip(boxes, areas, strict=True), 1):
            level = abs(centre(box)[1] + top - middle) < 0.55 * size and box[1] > 0 and box[3] < len(strip)
            if not level or not 0.25 * size <= width(box) <= LONGEST_SWATCH * size or height(box) > 2.3 * size:
                continue
            if any(box[0] + left < other[2] and other[0] < box[2] + left for other, _, _ in found):
                continue
            mask = crop(numbers, box) == number
            stroke = _strongest(crop(strip, box)[mask], crop(ink, box)[mask])
            other_colour = hue_angle(stroke, letters, paper) > 11 and chroma(stroke) > 25
            solid = min(width(box), height(box)) >= 0.5 * size and _is_solid(crop(ink, box), filled)
            rule = width(box) > 1.2 * size and height(box) < 0.5 * width(box) + 2 and mask.all(1).any()
            apart = box[2] <= own[0] + 1 or box[0] >= own[2] - 1
            if other_colour or solid or (rule and (apart or height(box) < 0.5 * size)):
                core = (
                    box[0] + width(box) // 3,
                    box[1] + height(box) // 3,
                    box[2] - width(box) // 3,
                    box[3] - height(box) // 3,
                )
                fill = as_colour(np.median(crop(strip, core).reshape(-1, 3), axis=0))
                found.append((shift(box, left, top), stroke, fill if levels_apart(fill, paper) > 8 else stroke))
    return _joined_dashes(sorted(found), size, paper)


def _is_solid(ink: Pixels, filled: int) -> bool:
    """Even in its middle, where a bold letter has a hole or a gap."""
    middle = ink[len(ink) // 4 : len(ink) - len(ink) // 4, ink.shape[1] // 4 : ink.shape[1] - ink.shape[1] // 4]
    return filled > 0.68 * ink.size and cv2.minMaxLoc(middle)[0] > 0.75 * cv2.minMaxLoc(middle)[1]


def _strongest(colours: Pixels, ink: Pixels) -> Colour:
    strong = colours[ink >= 0.85 * ink.max()]
    return as_colour(np.median(strong, axis=0))


def _joined_dashes(
    swatches: list[tuple[Box, Colour, Colour]], size: float, paper: Colour
) -> list[tuple[Box, Colour, Colour]]:
    joined = swatches[:1]
    for box, stroke, fill in swatches[1:]:
        last = joined[-1]
        if box[0] - last[0][2] < 0.6 * size and hue_angle(stroke, last[1], paper) < 12:
            joined[-1] = union([last[0], box]), *((stroke, fill) if width(box) > width(last[0]) else last[1:])
        else:
            joined.append((box, stroke, fill))
    return [swatch for swatch in joined if 0.25 * size <= width(swatch[0]) <= LONGEST_SWATCH * size]


def legends_of(entries: list[Entry], size: float) -> list[list[Entry]]:
    """Entries in one row or one column are one legend."""
    legends: list[list[Entry]] = []
    for entry in sorted(entries, key=lambda entry: (entry.box[1] // round(size), entry.box[0])):
        near = [legend for legend in legends if any(_follows(entry.box, other.box, size) for other in legend)]
        legends = [legend for legend in legends if legend not in near]
        legends.append([*(other for legend in near for other in legend), entry])
    return [[entry for row in in_rows(legend) for entry in row] for legend in legends]


def _follows(one: Box, other: Box, size: float) -> bool:
    across, down = max(one[0] - other[2], other[0] - one[2]), max(one[1] - other[3], other[1] - one[3])
    return (down < 0 and across < 6 * size) or (across < 0 and down < 2.2 * size)


def matched(colours: Sequence[Colour], entries: Sequence[Entry]) -> dict[Colour, Entry]:
    """Each colour's entry, closest pairs first. Two entries of one colour name nothing."""
    pairs = sorted((entry.distance(colour), n, colour) for n, entry in enumerate(entries) for colour in colours)
    found: dict[Colour, Entry] = {}
    for distance, index, colour in pairs:
        entry = entries[index]
        twin = any(
            o.name != entry.name and levels_apart(o.fill, entry.fill) + levels_apart(o.stroke, entry.stroke) < 8
            for o in entries
        )
        if distance <= FURTHEST_MATCH and colour not in found and entry not in found.values() and not twin:
            found[colour] = entry
    return found
