"""A legend: names, each beside a swatch, a dot or a piece of line."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from local_eyes.engines.figures.colours import background_at, channel_distance, hue_angle, max_channel
from local_eyes.engines.figures.text import is_text
from local_eyes.engines.imaging.colours import Colour, as_colour, chroma, levels_apart
from local_eyes.engines.imaging.geometry import Box, centre, height, shift, union, width
from local_eyes.engines.imaging.masks import components
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.rows import in_rows

# In text heights: the longest swatch, and the widest gap between it and its name.
LONGEST_SWATCH, WIDEST_GAP = 6, 2.0
# Levels from the background. Grid lines that show through a legend are fainter.
SWATCH_CONTRAST = 28
# A mark with more chroma than this, and further from the letters' hue, is a swatch whatever its shape.
MIN_CHROMA, SAME_HUE = 25, 11
# Levels between a mark and its swatch, beyond which they are different colours.
FURTHEST_MATCH = 48
# What a difference in opacity costs, in levels; and a degree of hue on top of it.
_OTHER_OPACITY, _PER_DEGREE = 24, 3


class _Swatch(NamedTuple):
    box: Box
    stroke: Colour
    fill: Colour


@dataclass(frozen=True)
class LegendEntry:
    name: str
    box: Box  # with the swatch
    swatch: Box
    stroke: Colour  # its strongest colour
    fill: Colour
    background: Colour

    def distance(self, colour: Colour) -> float:
        exact = min(levels_apart(colour, self.fill), levels_apart(colour, self.stroke))
        return min(exact, _OTHER_OPACITY + _PER_DEGREE * hue_angle(colour, self.stroke, self.background))


def find_entries(pixels: Pixels, lines: Sequence[Line], size: float) -> list[LegendEntry]:
    """Swatches stand before their names, or all after them."""
    before: list[LegendEntry] = []
    after: list[LegendEntry] = []
    for line in lines:
        if is_text(line) and height(line.box) < 3 * size:
            leading, trailing = _entries_of(pixels, line, max(size, 0.8 * height(line.box)))
            before += leading
            after += trailing
    taken = {entry.swatch[:2] for entry in before}
    after = [entry for entry in after if all(abs(entry.swatch[0] - x) + abs(entry.swatch[1] - y) > 4 for x, y in taken)]
    return before if len(before) >= len(after) and before else before + after


def _entries_of(pixels: Pixels, line: Line, size: float) -> tuple[list[LegendEntry], list[LegendEntry]]:
    """Those whose swatch leads the name, and those whose swatch trails it."""
    background = background_at(pixels, line.box)
    swatches = _swatches(pixels, line, size, background)
    if not swatches:
        return [], []
    # A swatch may have been read as a sign, and several entries as one line.
    step = width(line.box) / len(line.text)
    centres = line.char_x or [line.box[0] + (n + 0.5) * step for n in range(len(line.text))]
    names: dict[int, list[int]] = {}  # the characters, by the number of swatches to their left
    for index, x in enumerate(centres):
        if line.text[index] != " " and not any(box[0] - 1 <= x <= box[2] + 1 for box, _, _ in swatches):
            names.setdefault(sum(box[2] < x for box, _, _ in swatches), []).append(index)
    leading, trailing = [], []
    for passed, indexes in names.items():
        name = line.part(indexes[0], indexes[-1] + 1)
        if not is_text(name):
            continue
        before = swatches[passed - 1] if passed else None
        after = swatches[passed] if passed < len(swatches) else None
        text = name.text.lstrip("-–—•●■·○ ") if before and before.box[2] > line.box[0] else name.text
        if before and name.box[0] - before.box[2] < WIDEST_GAP * size:
            leading.append(LegendEntry(text, union([name.box, before.box]), *before, background))
        elif after and after.box[0] - name.box[2] < 1.6 * WIDEST_GAP * size:
            trailing.append(LegendEntry(text, union([name.box, after.box]), *after, background))
    return leading, trailing


def _swatches(pixels: Pixels, line: Line, size: float, background: Colour) -> list[_Swatch]:
    """The marks level with a line that are no letters, from left to right."""
    reach, middle = round((LONGEST_SWATCH + WIDEST_GAP) * size), centre(line.box)[1]
    left, top = max(0, line.box[0] - reach), max(0, round(middle - 1.5 * size))
    strip = crop(pixels, (left, top, line.box[2] + reach, round(middle + 1.5 * size)))
    ink = channel_distance(strip, background)
    red, green, blue = cv2.split(strip)
    is_coloured = max_channel(strip) - np.minimum(np.minimum(red, green), blue) >= MIN_CHROMA
    own = shift(line.box, -left, -top)
    # The end of a name is least likely to hold a swatch.
    tail = (max(own[0], (own[0] + own[2]) // 2), own[1], own[2], own[3])
    letters = _strongest(crop(strip, tail), crop(ink, tail))
    found: list[_Swatch] = []
    for threshold in (SWATCH_CONTRAST, 3 * SWATCH_CONTRAST):  # A grid line may run through it.
        numbers, boxes, areas = components(ink > threshold)
        for number, (box, filled) in enumerate(zip(boxes, areas, strict=True), 1):
            wide, tall = width(box), height(box)
            level = abs(centre(box)[1] + top - middle) < 0.55 * size and box[1] > 0 and box[3] < len(strip)
            if not level or not 0.25 * size <= wide <= LONGEST_SWATCH * size or tall > 2.3 * size:
                continue
            if any(box[0] + left < other.box[2] and other.box[0] < box[2] + left for other in found):
                continue
            mask = crop(numbers, box) == number
            is_solid = min(wide, tall) >= 0.5 * size and _is_solid(crop(ink, box), filled)
            is_apart = box[2] <= own[0] + 1 or box[0] >= own[2] - 1
            is_flat = wide > 1.2 * size and tall < 0.5 * wide + 2 and (is_apart or tall < 0.5 * size)
            has_swatch_shape = is_solid or (is_flat and mask.all(1).any())
            if not has_swatch_shape and not crop(is_coloured, box).any():
                continue  # a grey letter, as most are
            stroke = _strongest(crop(strip, box)[mask], crop(ink, box)[mask])
            if has_swatch_shape or (chroma(stroke) > MIN_CHROMA and hue_angle(stroke, letters, background) > SAME_HUE):
                core = box[0] + wide // 3, box[1] + tall // 3, box[2] - wide // 3, box[3] - tall // 3
                fill = as_colour(np.median(crop(strip, core).reshape(-1, 3), axis=0))
                is_hollow = levels_apart(fill, background) <= 8
                found.append(_Swatch(shift(box, left, top), stroke, stroke if is_hollow else fill))
    return _joined_dashes(sorted(found), size, background)


def _is_solid(ink: Pixels, filled: int) -> bool:
    """Even in its middle, where a bold letter has a hole or a gap."""
    middle = ink[len(ink) // 4 : len(ink) - len(ink) // 4, ink.shape[1] // 4 : ink.shape[1] - ink.shape[1] // 4]
    return filled > 0.68 * ink.size and cv2.minMaxLoc(middle)[0] > 0.75 * cv2.minMaxLoc(middle)[1]


def _strongest(colours: Pixels, ink: Pixels) -> Colour:
    strong = colours[ink >= 0.85 * ink.max()]
    return as_colour(np.median(strong, axis=0))


def _joined_dashes(swatches: list[_Swatch], size: float, background: Colour) -> list[_Swatch]:
    joined = swatches[:1]
    for swatch in swatches[1:]:
        last = joined[-1]
        if swatch.box[0] - last.box[2] < 0.6 * size and hue_angle(swatch.stroke, last.stroke, background) < 12:
            wider = swatch if width(swatch.box) > width(last.box) else last
            joined[-1] = wider._replace(box=union([last.box, swatch.box]))
        else:
            joined.append(swatch)
    return [swatch for swatch in joined if 0.25 * size <= width(swatch.box) <= LONGEST_SWATCH * size]


def legends_of(entries: list[LegendEntry], size: float) -> list[list[LegendEntry]]:
    """Entries in one row or one column are one legend."""
    legends: list[list[LegendEntry]] = []
    for entry in sorted(entries, key=lambda entry: (entry.box[1] // round(size), entry.box[0])):
        near = [legend for legend in legends if any(_follows(entry.box, other.box, size) for other in legend)]
        legends = [legend for legend in legends if legend not in near]
        legends.append([*(other for legend in near for other in legend), entry])
    return [[entry for row in in_rows(legend) for entry in row] for legend in legends]


def _follows(one: Box, other: Box, size: float) -> bool:
    across, down = max(one[0] - other[2], other[0] - one[2]), max(one[1] - other[3], other[1] - one[3])
    return (down < 0 and across < 6 * size) or (across < 0 and down < 2.2 * size)


def matched(colours: Sequence[Colour], entries: Sequence[LegendEntry]) -> dict[Colour, LegendEntry]:
    """Each colour's entry, closest pairs first. Two entries of one colour name nothing."""
    pairs = sorted((entry.distance(colour), n, colour) for n, entry in enumerate(entries) for colour in colours)
    found: dict[Colour, LegendEntry] = {}
    for distance, index, colour in pairs:
        entry = entries[index]
        twin = any(
            o.name != entry.name and levels_apart(o.fill, entry.fill) + levels_apart(o.stroke, entry.stroke) < 8
            for o in entries
        )
        if distance <= FURTHEST_MATCH and colour not in found and entry not in found.values() and not twin:
            found[colour] = entry
    return found
