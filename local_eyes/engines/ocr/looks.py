"""One recogniser's look at one patch, and mending part of a look with another."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from local_eyes.engines.ocr.patches import Patch, widest_gap
from local_eyes.engines.ocr.quick import QUICK_READINGS, quick_strip_of
from local_eyes.engines.ocr.recognise import ICON, READINGS, UPTURNED, Floats, Glyph, Reading
from local_eyes.engines.ocr.strips import Strip, strip_of

Steps = tuple[float, float]
# A first look's share in the vote on a space. It saw the whole line, and so how wide its spaces are.
FIRST_SAY = 0.58


@dataclass(frozen=True)
class Look:
    patch: Patch
    strip: Strip
    reading: Reading

    @property
    def steps(self) -> int:
        return len(self.reading.kinds)

    @property
    def text(self) -> str:
        return "".join(glyph.character for glyph in self.reading.glyphs)

    @property
    def words(self) -> list[Steps]:
        """The steps from each space to the next, and to both ends."""
        return list(pairwise([0, *(glyph.step for glyph in self.reading.glyphs if glyph.character == " "), self.steps]))

    @property
    def is_upturned(self) -> bool:
        return bool(self.reading.kinds[:, UPTURNED].mean() > 0.5)

    def x_of(self, step: float) -> float:
        return self.strip.x_of(step / self.steps)

    def step_of(self, x: float) -> float:
        return (x - self.strip.left) / (self.strip.right - self.strip.left) * self.steps

    def space_between(self, before: Glyph, after: Glyph) -> float:
        return float(self.reading.spaces[int(before.step) : int(after.step) + 1].max())

    def part(self, start: float, end: float) -> Patch:
        """The part of the patch between two spaces, cut in the middle of each."""
        left, top, right, bottom = self.patch.box
        if start > 0:
            left = widest_gap(self.patch, self.x_of(start))[1]
        if end < self.steps:
            right = widest_gap(self.patch, self.x_of(end))[0]
        return replace(self.patch, box=(left, top, max(right, left + 1), bottom))

    def with_glyphs(self, start: float, end: float, glyphs: Iterable[Glyph]) -> "Look":
        old = self.reading.glyphs
        new = (*(g for g in old if g.step <= start), *glyphs, *(g for g in old if g.step >= end))
        return replace(self, reading=replace(self.reading, glyphs=new))


def quick_look(patch: Patch) -> Look:
    strip = quick_strip_of(patch)
    return Look(patch, strip, QUICK_READINGS.one(strip.pixels))


def full_look(patch: Patch, *, roomy: bool = False) -> Look:
    strip = strip_of(patch, second_look=roomy)
    return Look(patch, strip, READINGS.one(strip.pixels))


def _quality(glyphs: Iterable[Glyph], misses: Floats) -> float:
    """Characters read, less a price for each doubt. Cramped text loses letters without any loss of confidence."""
    return sum(3 * glyph.confidence - 2.5 for glyph in glyphs if glyph.character != " ") - float(misses.max(initial=0))


def _agreed(first: Look, second: Look, pairs: list[tuple[Glyph, Glyph]]) -> Iterator[Glyph]:
    """The letters that both looks read, as sure as the surer of them, with each space put to the vote."""
    for index, (mine, other) in enumerate(pairs):
        if index:
            before, other_before = pairs[index - 1]
            vote = FIRST_SAY * first.space_between(before, mine)
            if (vote := vote + (1 - FIRST_SAY) * second.space_between(other_before, other)) > 0.5:
                yield Glyph(" ", (before.step + mine.step) / 2, vote, " ")
        yield replace(mine, confidence=max(mine.confidence, other.confidence))


def _spliced(first: Look, second: Look, start: float, end: float) -> Look:
    if end - start == first.steps:
        return second
    places = ((glyph, first.step_of(second.x_of(glyph.step))) for glyph in second.reading.glyphs)
    return first.with_glyphs(start, end, (replace(g, step=min(max(step, start), end - 0.5)) for g, step in places))


def mended(first: Look, second: Look, start: float, end: float) -> Look:
    """The first look with the second in place of some of its steps, if that is an improvement."""
    old, new = [glyph for glyph in first.reading.glyphs if start < glyph.step < end], second.reading.glyphs
    letters, others = ([glyph for glyph in glyphs if glyph.character != " "] for glyphs in (old, new))
    if [glyph.character for glyph in letters] == [glyph.character for glyph in others]:
        return first.with_glyphs(start, end, _agreed(first, second, list(zip(letters, others, strict=True))))
    if _quality(new, second.reading.misses) <= _quality(old, first.reading.misses[int(start) : int(end)]):
        return first
    return _spliced(first, second, start, end)


def overruled(first: Look, second: Look, start: float, end: float) -> Look:
    """A quick look with the second in place of steps that were strange to it, and the second's view of icons there."""
    kinds, steps = first.reading.kinds.copy(), range(int(start), int(end))
    theirs = np.clip([int(second.step_of(first.x_of(step + 0.5))) for step in steps], 0, second.steps - 1)
    kinds[steps, ICON], kinds[steps, UPTURNED:] = second.reading.kinds[theirs, ICON], 0
    return _spliced(replace(first, reading=replace(first.reading, kinds=kinds)), second, start, end)
