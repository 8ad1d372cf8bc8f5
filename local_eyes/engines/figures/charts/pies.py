"""Pies and rings: the share of the circle that each colour takes, and its name."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from local_eyes.engines.figures.charts.labels import is_text
from local_eyes.engines.figures.charts.legend import Entry, matched
from local_eyes.engines.figures.charts.numbers import parse_number
from local_eyes.engines.figures.charts.scales import is_number
from local_eyes.engines.figures.charts.solids import Disc
from local_eyes.engines.figures.ink import SAME_COLOUR, as_colour, difference, runs
from local_eyes.engines.imaging.colours import Colour, levels_apart
from local_eyes.engines.imaging.geometry import Box, centre, height, union
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.figures import Point
from local_eyes.engines.page.lines import Line

STEPS = 1440
RINGS = 40
# Levels. Each colour is a median of many pixels, so it is surer than one pixel's.
SAME_SLICE = 6
# Of the circle. What no slice of a flat colour explains; a photograph in a round frame has far more.
MOST_UNEXPLAINED = 0.2
# In text heights: how far from the rim a label may stand.
LABEL_REACH = 6
# Points by which a printed percentage may differ from its slice's, beyond its own rounding.
MEASURING_ERROR = 1.2
_PERCENTAGE = re.compile(r"(?: [\d.,]+ ?[·•]|[:,·•])? ?\(?(\d+(?:[.,]\d+)?) ?%\)?")


@dataclass(frozen=True)
class Slice:
    colour: Colour
    start: float  # in turns, clockwise from the top
    share: float

    def turns_from(self, turn: float) -> float:
        """From its middle."""
        return abs((turn - self.start - self.share / 2 + 0.5) % 1 - 0.5)


def find_slices(pixels: Pixels, disc: Disc) -> list[Slice]:
    """Clockwise from the top. Empty unless the disc is made of wedges."""
    angles = (np.arange(STEPS, dtype=np.float32) + 0.5) * (2 * np.pi / STEPS)
    radii = np.linspace(0.45 * disc.radius, 0.98 * disc.radius - 2, RINGS, dtype=np.float32)[:, None]
    xs, ys = disc.x - 0.5 + radii * np.sin(angles), disc.y - 0.5 - radii * np.cos(angles)
    polar = np.asarray(
        cv2.remap(
            pixels, xs.astype(np.float32), ys.astype(np.float32), cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
        ),
        np.uint8,
    )
    inked = (difference(polar, disc.paper) > SAME_COLOUR).mean(1) > 0.7
    if not (bands := runs(inked)):
        return []
    first, last = bands[-1]
    band = polar[first + (last - first > 3) : last]
    colours = np.sort(band, axis=0)[len(band) // 2].astype(int)
    if (np.abs(band - colours).max(2) <= 2 * SAME_COLOUR).mean() < 1 - MOST_UNEXPLAINED:
        return []
    # Two pixels of the rim to each side must agree.
    reach = max(1, math.ceil(STEPS / (2 * math.pi * disc.radius)))
    steady = np.abs(np.roll(colours, reach, 0) - np.roll(colours, -reach, 0)).max(1) <= SAME_COLOUR
    steady &= np.abs(colours - disc.paper).max(1) > SAME_COLOUR / 2
    if steady.all() or steady.mean() < 1 - MOST_UNEXPLAINED:
        return []
    origin = int(steady.argmin())
    colours, steady = np.roll(colours, -origin, 0), np.roll(steady, -origin)
    wedges: list[tuple[Colour, float, float]] = []
    for start, end in runs(steady):
        colour = as_colour(np.median(colours[start:end], axis=0))
        if end - start <= 2 * reach:
            continue
        if (
            wedges
            and levels_apart(colour, wedges[-1][0]) <= SAME_SLICE
            and not _parted(colours, wedges[-1][2], start, disc)
        ):
            wedges[-1] = wedges[-1][0], wedges[-1][1], end  # only a label lay between
        else:
            wedges.append((colour, start, end))
    if (
        len(wedges) > 2
        and levels_apart(wedges[0][0], wedges[-1][0]) <= SAME_SLICE
        and not _parted(np.roll(colours, STEPS // 2, 0), wedges[-1][2] - STEPS // 2, wedges[0][1] + STEPS // 2, disc)
    ):
        colour, opening, _ = wedges.pop()
        wedges[0] = colour, opening - STEPS, wedges[0][2]
    if len(wedges) < 2:
        return []
    # A line between two slices is theirs in equal parts. A wider gap is a slice in the colour of the paper.
    gaps = [(wedges[n][1] - wedges[n - 1][2]) % STEPS for n in range(len(wedges))]
    halves = (np.minimum(gaps, np.median(gaps) + 2 * reach) / 2).tolist()
    slices = [
        Slice(
            colour,
            (start - halves[n] + origin) / STEPS % 1,
            (end - start + halves[n] + halves[(n + 1) % len(wedges)]) / STEPS,
        )
        for n, (colour, start, end) in enumerate(wedges)
    ]
    return sorted(slices, key=lambda one: (one.start + 0.005) % 1)


def _parted(colours: np.typing.NDArray[np.int_], start: float, end: float, disc: Disc) -> bool:
    between = colours[int(start) : int(end)]
    return bool(len(between)) and bool((np.abs(between - disc.paper).max(1) <= SAME_COLOUR).any()) and end - start < 12


def name_slices(
    slices: list[Slice], disc: Disc, lines: Sequence[Line], legends: Sequence[list[Entry]], size: float
) -> tuple[list[Point], list[Box], int]:
    """A point for each slice, the boxes of the text that was used, and how many slices have a name or a number."""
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
    used = [entry.box for entries in (*own, legend.values()) for entry in entries]
    near = [
        line for line in lines if is_text(line) and _from_centre(line.box, disc)[0] < disc.radius + LABEL_REACH * size
    ]
    near = [
        line for line in near if _from_centre(line.box, disc)[0] > 0.25 * disc.radius and height(line.box) < 4 * size
    ]
    words = [line for line in near if not is_number(line.text) or re.fullmatch(r"(19|20)\d\d", line.text)]
    words = _paragraphs([line for line in words if not any(_holds(box, line.box) for box in used)], size)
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


def _holds(outer: Box, box: Box) -> bool:
    x, y = centre(box)
    return outer[0] <= x <= outer[2] and outer[1] <= y <= outer[3]


def _from_centre(box: Box, disc: Disc) -> tuple[float, float]:
    """The distance and the turn of the point by which a label is tied to the pie."""
    x, y = centre(box)
    if math.hypot(x - disc.x, y - disc.y) > disc.radius:
        x = min(max(disc.x, box[0]), box[2])
    return math.hypot(x - disc.x, y - disc.y), math.atan2(x - disc.x, disc.y - y) / (2 * math.pi) % 1


def _paragraphs(lines: list[Line], size: float) -> list[Line]:
    """A name that is wrapped, where its second line starts in lower case."""
    joined: list[Line] = []
    for line in sorted(lines, key=lambda line: line.box[1]):
        for index, above in enumerate(joined):
            under = (
                -2 < line.box[1] - above.box[3] < 0.5 * size
                and line.box[0] < above.box[2]
                and above.box[0] < line.box[2]
            )
            if under and line.text[0].islower() and above.text[0].isupper():
                joined[index] = Line(f"{above.text} {line.text}", union([above.box, line.box]))
                break
        else:
            joined.append(line)
    return joined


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
