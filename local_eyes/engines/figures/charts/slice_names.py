"""The name and the percentage of each slice of a pie, from the legend or the labels around it."""

import math
import re
from collections.abc import Sequence
from functools import partial

from local_eyes.engines.figures.charts.filled_shapes import Disc
from local_eyes.engines.figures.charts.legend import LegendEntry, matched
from local_eyes.engines.figures.charts.numbers import is_number, parse_number
from local_eyes.engines.figures.charts.pies import Slice
from local_eyes.engines.figures.colours import SAME_COLOUR
from local_eyes.engines.figures.text import is_text, unwrapped_labels
from local_eyes.engines.imaging.colours import levels_apart
from local_eyes.engines.imaging.geometry import Box, centre, height
from local_eyes.engines.page.figures import Point
from local_eyes.engines.page.lines import Line

# In text heights: how far from the rim a label may stand.
LABEL_REACH = 6
# Points by which a printed percentage may differ from its slice's, beyond its own rounding.
MEASURING_ERROR = 1.2
_PERCENTAGE = re.compile(r"(?: [\d.,]+ ?[·•]|[:,·•])? ?\(?(\d+(?:[.,]\d+)?) ?%\)?")


def name_slices(
    slices: list[Slice], disc: Disc, lines: Sequence[Line], legends: Sequence[list[LegendEntry]], size: float
) -> tuple[list[Point], list[Box], int]:
    """A point for each slice, the boxes of the text that was used, and how many slices have a name or a number."""
    names, used = _names_in_legends(slices, legends)
    inner, outer = 0.25 * disc.radius, disc.radius + LABEL_REACH * size
    texts = [line for line in lines if is_text(line) and height(line.box) < 4 * size]
    near = [line for line in texts if inner < _from_centre(line.box, disc)[0] < outer]
    words = [line for line in near if not is_number(line.text) or re.fullmatch(r"(19|20)\d\d", line.text)]
    words = [line for line in words if not any(_holds(box, line.box) for box in used)]
    words = unwrapped_labels(words, partial(_wraps_into, size=size))
    for _, index, label in sorted(_candidates(slices, disc, words, size), key=lambda found: found[:2]):
        if index not in names and label.box not in used:
            names[index] = label.text
            used.append(label.box)
    points, known = [], 0
    for index, one in enumerate(slices):
        beside = [line.text for line in near if one.turns_from(_from_centre(line.box, disc)[1]) < one.share / 2 + 0.03]
        printed = _printed_share([names.get(index, ""), *beside], 100 * one.share)
        name = _PERCENTAGE.sub("", names.get(index, "")).strip() if printed is not None else names.get(index)
        known += bool(name) or printed is not None
        points.append(Point(name or f"#{index + 1}", round(100 * one.share, 1) if printed is None else printed))
    return points, used, known


def _names_in_legends(slices: list[Slice], legends: Sequence[list[LegendEntry]]) -> tuple[dict[int, str], list[Box]]:
    """By the slice's index; and the boxes of the pie's own entries."""
    legend = matched([one.colour for one in slices], [entry for legend in legends for entry in legend])
    repeated = {one.colour for one in slices if sum(levels_apart(one.colour, o.colour) < 6 for o in slices) > 1}
    names = {
        n: legend[one.colour].name
        for n, one in enumerate(slices)
        if one.colour in legend and one.colour not in repeated
    }
    own = [entries for entries in legends if len(entries) > 1 and any(entry in legend.values() for entry in entries)]
    for entries in own if repeated else ():  # A short palette comes round again, and only the order tells.
        if len(entries) == len(slices) and all(
            e.distance(s.colour) <= SAME_COLOUR for e, s in zip(entries, slices, strict=True)
        ):
            names = {index: entry.name for index, entry in enumerate(entries)}
    return names, [entry.box for entries in (*own, legend.values()) for entry in entries]


def _holds(outer: Box, box: Box) -> bool:
    x, y = centre(box)
    return outer[0] <= x <= outer[2] and outer[1] <= y <= outer[3]


def _from_centre(box: Box, disc: Disc) -> tuple[float, float]:
    """The distance and the turn of the point by which a label is tied to the pie."""
    x, y = centre(box)
    if math.hypot(x - disc.x, y - disc.y) > disc.radius:
        x = min(max(disc.x, box[0]), box[2])
    return math.hypot(x - disc.x, y - disc.y), math.atan2(x - disc.x, disc.y - y) / (2 * math.pi) % 1


def _wraps_into(above: Line, line: Line, size: float) -> bool:
    """Whether a line in lower case is the rest of the name above it."""
    is_under = (
        -2 < line.box[1] - above.box[3] < 0.5 * size and line.box[0] < above.box[2] and above.box[0] < line.box[2]
    )
    return is_under and line.text[0].islower() and above.text[0].isupper()


def _candidates(slices: list[Slice], disc: Disc, labels: list[Line], size: float) -> list[tuple[float, int, Line]]:
    """A label stands off the middle of its slice. A title above the pie is further from it, in both ways."""
    found = []
    for label in labels:
        distance, turn = _from_centre(label.box, disc)
        for index, one in enumerate(slices):
            aside = one.turns_from(turn)
            if aside < (one.share / 2 if distance < disc.radius else min(one.share / 2, 0.03) + 0.035):
                found.append(
                    (aside * 2 * math.pi * disc.radius + 0.5 * max(0, distance - disc.radius - size), index, label)
                )
    return found


def _printed_share(texts: list[str], measured: float) -> float | None:
    numbers = [parse_number(found.replace(",", ".")) for text in texts for found in _PERCENTAGE.findall(text)]
    close = [n.value for n in numbers if n and abs(n.value - measured) <= MEASURING_ERROR + n.last_digit / 2]
    return min(close, key=lambda value: abs(value - measured), default=None)
