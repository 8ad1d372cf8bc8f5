"""Differences in fill, ink, border, corner radius and type, each with both values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from local_eyes.engines.checks.compare.matching import Matching
from local_eyes.engines.checks.compare.model import Change, ChangeKind, Pair
from local_eyes.engines.checks.compare.similarity import same_mean_colour
from local_eyes.engines.checks.naming import name
from local_eyes.engines.imaging.colours import levels_apart
from local_eyes.engines.imaging.geometry import Box, area, grow, height, shift, union, width
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.page.model import CONTROLS, TOGGLES, Style

# Of the things with one difference, so many are named, or placed.
_MAX_NAMED, _MAX_PLACED = 3, 12
# A fill that differs by this many levels is as plain to see as any.
_PLAIN_LEVELS = 64
# The same words in another size of type differ in width by more than this share.
_SAME_TYPE = 0.025


@dataclass(frozen=True)
class Tolerance:
    """The least difference that is reported: colours in levels, and lengths in pixels."""

    fill: int
    ink: int
    border: int | None
    radius: float
    font_size: float


EXACT = Tolerance(fill=2, ink=12, border=5, radius=2, font_size=1)
# Compression and scaling wash colour out of thin strokes, and round every corner a little.
ROUGH = Tolerance(fill=9, ink=70, border=None, radius=5, font_size=2)


@dataclass(frozen=True)
class StyleDifference:
    part: str
    was: str
    now: str
    what: str
    label: str
    box: Box
    pixels: float
    """About how many it alters."""

    @property
    def kind(self) -> ChangeKind:
        return "colour" if self.was.startswith("#") and self.now.startswith("#") else "style"


def tolerance_for(matching: Matching) -> Tolerance:
    return EXACT if matching.fidelity.is_clean else ROUGH


def hex_apart(one: str, other: str) -> int:
    (red, green, blue), second = bytes.fromhex(one[1:]), bytes.fromhex(other[1:])
    return levels_apart((red, green, blue), (second[0], second[1], second[2]))


def box_differences(
    old: Style, new: Style, what: str, label: str, box: Box, least: Tolerance
) -> Iterator[StyleDifference]:
    if old.background and new.background and (levels := hex_apart(old.background, new.background)) >= least.fill:
        pixels = area(box) * min(1, levels / _PLAIN_LEVELS)
        yield StyleDifference("background", old.background, new.background, what, label, box, pixels)
    if least.border and not _same_border(old.border, new.border, least.border):
        yield StyleDifference(
            "border", old.border or "none", new.border or "none", what, label, box, width(box) + height(box)
        )
    if old.radius is not None and new.radius is not None and abs(old.radius - new.radius) >= least.radius:
        was, now = f"{old.radius:.0f}px", f"{new.radius:.0f}px"
        yield StyleDifference("corner radius", was, now, what, label, box, abs(old.radius**2 - new.radius**2))


def _same_border(one: str | None, other: str | None, least: int) -> bool:
    if not one or not other:
        return one == other
    (thickness, colour, *sides), theirs = one.split(), other.split()
    return [thickness, *sides] == [theirs[0], *theirs[2:]] and hex_apart(colour, theirs[1]) < least


def element_differences(matching: Matching) -> Iterator[StyleDifference]:
    least = tolerance_for(matching)
    before, after = matching.forward.source, matching.forward.target
    for pair in matching.pairs:
        old, new = pair.before, pair.after
        if set(old.state) != set(new.state) or _looks_the_same(matching, pair, least):
            continue
        what, label = name(new), new.label or new.type
        if {old.type, new.type} <= CONTROLS - TOGGLES or old.type == new.type == "image":
            yield from box_differences(before.outline_style(old), after.outline_style(new), what, label, new.box, least)
        if (old.label, old.value) != (new.label, new.value) or "image" in (old.type, new.type):
            continue
        was, now = before.text_styles.of(old), after.text_styles.of(new)
        ink = min(area(new.box), width(new.box) * after.text_height) / 4
        if was.color and now.color and hex_apart(was.color, now.color) >= least.ink:
            yield StyleDifference("colour", was.color, now.color, what, label, new.box, ink)
        if pair.same_shape:
            continue
        rescaled = new.type in CONTROLS or abs(width(new.box) / width(old.box) - 1) > _SAME_TYPE
        if rescaled and was.font_size and now.font_size and abs(was.font_size - now.font_size) >= least.font_size:
            yield StyleDifference(
                "font size", f"{was.font_size:.0f}px", f"{now.font_size:.0f}px", what, label, new.box, ink
            )
        if least is EXACT and {was.bold, now.bold} == {True, False}:
            weights = ("bold", "regular") if was.bold else ("regular", "bold")
            yield StyleDifference("weight", *weights, what, label, new.box, ink / 2)


def _looks_the_same(matching: Matching, pair: Pair, least: Tolerance) -> bool:
    before, after = matching.forward.source, matching.forward.target
    box = grow(pair.before.box, 1)
    if least is EXACT:
        return np.array_equal(crop(before.pixels, box), crop(after.pixels, shift(box, *pair.shift)))
    return pair.same_shape and same_mean_colour(before, after, box, pair.shift)


def as_changes(differences: Iterable[StyleDifference]) -> Iterator[Change]:
    alike = defaultdict(list)
    for difference in differences:
        alike[difference.part, difference.was, difference.now].append(difference)
    for (part, was, now), group in alike.items():
        names = list(dict.fromkeys(one.what for one in group))[:_MAX_NAMED]
        who = ", the ".join(names) + f" and {len(group) - len(names)} more" * (len(group) > len(names))
        subject = f"The {part} of the {who}" if part else f"The {who}"
        box, pixels = union(one.box for one in group), sum(one.pixels for one in group)
        # What has no words of its own can only be found by its place.
        places = [str(list(one.box)) for one in group if len(group) > 1 and '"' not in one.what][:_MAX_PLACED]
        description = f"{subject} went from {was} to {now}" + f", at {', '.join(places)}" * bool(places)
        yield Change(group[0].kind, group[0].label, was, now, box, f"{description}.", pixels)
