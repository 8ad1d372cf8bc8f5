"""Differences in what is drawn around the elements: the page's background, bars, cards, badges and dividers."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from statistics import median_low

import numpy as np

from local_eyes.engines.checks.compare.flow import Flow
from local_eyes.engines.checks.compare.matching import Matching
from local_eyes.engines.checks.compare.model import Change, Screenshot, Shift
from local_eyes.engines.checks.compare.similarity import opposite
from local_eyes.engines.checks.compare.styles import EXACT, StyleDifference, box_differences, hex_apart, tolerance_for
from local_eyes.engines.checks.panels import NamedPanel, box_without_shadow, named_panels
from local_eyes.engines.imaging.box_style import box_style
from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, iou, share_inside, shift, width
from local_eyes.engines.imaging.neighbours import Boxed, Neighbours
from local_eyes.engines.imaging.palette import hex_colour
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.page.model import Element, Style

# A box that takes this share of the picture and reaches its edge is the page itself.
_PAGE_SHARE = 0.45
# Two boxes are one thing when they share this much of their content, or failing content, of their place.
_SAME_CONTENT, _SAME_PLACE = 0.6, 0.6
# Pixels by which a measured size or gap may be off.
_SIZE_NOISE = 1
# In text heights: a divider's least length.
_SHORTEST_DIVIDER = 6
# Levels by which a divider differs from what is on both sides of it; and its greatest thickness in pixels.
_FAINTEST_DIVIDER, _THICKEST_DIVIDER = 4, 4
_MAX_IN_A_BANNER = 6
_BACKGROUND_SAMPLES, _BACKGROUND_SHARE = 60, 0.1


class Containers:
    """The drawn boxes of both shots that are no control's outline, paired by what they hold."""

    def __init__(self, matching: Matching) -> None:
        self._matching, self._least = matching, tolerance_for(matching)
        self._before, self._after = matching.forward.source, matching.forward.target
        self._old, self._new = (_containers(shot) for shot in (self._before, self._after))
        self._counterparts = {pair.before: pair for pair in matching.pairs}
        self._pairs = self._paired()

    def differences(self) -> Iterator[StyleDifference]:
        olds, news = _backgrounds(self._before, self._old), _backgrounds(self._after, self._new)
        # A banner that fills the view is no new background: the old one still shows beside it.
        if olds and news and all(hex_apart(olds[0], now) >= self._least.fill for now in news):
            was, now = olds[0], news[0]
            frame = self._after.frame
            (found,) = box_differences(
                Style(background=was), Style(background=now), "page background", "page background", frame, self._least
            )
            yield replace(found, part="")
        for old, new in self._pairs:
            if not self._is_untouched(old.box, new.box):
                styles = _style(self._before, old.box), _style(self._after, new.box)
                yield from box_differences(*styles, new.name, new.name, new.box, self._least)
        yield from self._unpaired()
        if self._least is EXACT:
            yield from self._dividers()

    def resizings(self) -> Iterator[Change]:
        noise = _SIZE_NOISE if self._least is EXACT else 4 * _SIZE_NOISE
        for old, new in self._pairs:
            is_copy = self._least is not EXACT and self._matching.fidelity.change_at(old.box) != "changed"
            if self._is_untouched(old.box, new.box) or (
                is_copy and iou(shift(old.box, *self._shift_of(old)), new.box) > _SAME_PLACE
            ):
                continue
            was = box_without_shadow(self._before.pixels, old, self._before.screen.density)
            now = box_without_shadow(self._after.pixels, new, self._after.screen.density)
            wider = abs(width(now) - width(was)) * (
                was[2] < width(self._before.frame) or now[2] < width(self._after.frame)
            )
            taller = abs(height(now) - height(was)) * (
                was[3] < height(self._before.frame) and now[3] < height(self._after.frame)
            )
            if max(wider, taller) > noise and not (taller <= noise and self._before.frame != self._after.frame):
                sizes = " to ".join(f"{width(box)}x{height(box)}" for box in (was, now))
                pixels = wider * height(now) + taller * width(now)
                yield Change("resized", new.name, was, now, now, f"The {new.name} went from {sizes} px.", pixels)

    def with_its_box(self, change: Change) -> Change:
        """What was added or removed may have brought a box of its own, such as a banner's."""
        if change.kind not in ("added", "removed"):
            return change
        paired = {id(panel) for pair in self._pairs for panel in pair}
        panels = self._new if change.kind == "added" else self._old
        own = [
            panel
            for panel in panels
            if id(panel) not in paired
            and len(panel.held) <= _MAX_IN_A_BANNER
            and share_inside(change.box, panel.box) == 1
        ]
        if not own:
            return change
        description = f"{change.description} Its box is {hex_colour(own[-1].fill)}, at {list(own[-1].box)}."
        return replace(change, description=description, pixels=area(own[-1].box))

    def _is_untouched(self, old: Box, new: Box) -> bool:
        return np.array_equal(crop(self._before.pixels, grow(old, 1)), crop(self._after.pixels, grow(new, 1)))

    def _paired(self) -> list[tuple[NamedPanel, NamedPanel]]:
        options = []
        kept = {pair.after for pair in self._matching.pairs}
        held = [kept.intersection(new.held) for new in self._new]
        for old in self._old:
            content = {self._counterparts[one].after for one in old.held if one in self._counterparts}
            place = shift(old.box, *self._shift_of(old))
            for new, theirs in zip(self._new, held, strict=True):
                shared = len(content & theirs) / len(content | theirs) if content or theirs else 0
                overlap = iou(place, new.box)
                if (shared >= _SAME_CONTENT and overlap > _SAME_PLACE / 2) or overlap >= (1 + _SAME_PLACE) / 2:
                    options.append((shared + overlap, old, new))
        pairs: list[tuple[NamedPanel, NamedPanel]] = []
        for _, old, new in sorted(options, key=lambda option: -option[0]):
            if not any(old is one or new is other for one, other in pairs):
                pairs.append((old, new))
        return pairs

    def _shift_of(self, old: NamedPanel) -> Shift:
        return (
            _usual([self._counterparts[one].shift for one in old.held if one in self._counterparts])
            or self._matching.forward.shifts(old.box)[0]
        )

    def _unpaired(self) -> Iterator[StyleDifference]:
        """A box that only one shot draws, around the same words or none: the other has the background there."""
        back = {pair.after: opposite(pair.shift) for pair in self._matching.pairs}
        paired = {id(panel) for pair in self._pairs for panel in pair}
        places = [
            (panel, panel.box, shift(panel.box, *self._shift_of(panel)))
            for panel in self._old
            if _keeps(panel, self._counterparts)
        ]
        for panel in self._new:
            if _keeps(panel, back):
                by = (
                    _usual([back[one] for one in panel.held if one in back])
                    or self._matching.backward.shifts(panel.box)[0]
                )
                places.append((panel, shift(panel.box, *by), panel.box))
        for panel, old, new in places:
            in_view = share_inside(old, self._before.frame) > 0.9 and share_inside(new, self._after.frame) > 0.9
            if id(panel) not in paired and in_view and not self._is_untouched(old, new):
                was, now = (replace(_style(*side), radius=None) for side in ((self._before, old), (self._after, new)))
                yield from box_differences(
                    was, now, panel.name, panel.name, intersection(new, self._after.frame), self._least
                )

    def _dividers(self) -> Iterator[StyleDifference]:
        for flow, panels in ((self._matching.forward, self._old), (self._matching.backward, self._new)):
            for rule, colour, other, place in _dividers(flow, panels):
                if flow is self._matching.backward:
                    if other is None:
                        yield StyleDifference("", "none", colour, "divider", "divider", rule, width(rule))
                elif other is None or hex_apart(colour, other) >= (EXACT.border or 0):
                    yield StyleDifference("", colour, other or "none", "divider", "divider", place, width(rule))


def _keeps(panel: NamedPanel, counterparts: Container[Element]) -> bool:
    return 2 * sum(one in counterparts for one in panel.held) >= len(panel.held)


def _usual(shifts: Sequence[Shift]) -> Shift | None:
    return (median_low(dx for dx, _ in shifts), median_low(dy for _, dy in shifts)) if shifts else None


def _containers(shot: Screenshot) -> list[NamedPanel]:
    def is_page(box: Box) -> bool:
        return area(box) > _PAGE_SHARE * area(shot.frame) and share_inside(grow(box, 2), shot.frame) < 1

    artwork = [one.box for one in shot.screen.elements if one.type == "image"]
    return [
        panel
        for panel in named_panels(shot.screen)
        if not panel.control
        and not is_page(panel.box)
        and not any(share_inside(panel.box, box) > 0.9 for box in artwork)
    ]


def _style(shot: Screenshot, box: Box) -> Style:
    return box_style(shot.pixels, intersection(box, shot.frame), shot.screen.density)


def _backgrounds(shot: Screenshot, panels: Sequence[NamedPanel]) -> list[str]:
    """The colours that much of the page has outside every box, the commonest first."""
    step = 1 + max(shot.pixels.shape) // _BACKGROUND_SAMPLES
    samples = shot.pixels[::step, ::step]
    free = np.ones(samples.shape[:2], bool)
    for x0, y0, x1, y1 in (panel.box for panel in panels):
        free[y0 // step : y1 // step + 1, x0 // step : x1 // step + 1] = False
    colours, counts = np.unique(samples[free], axis=0, return_counts=True)
    common = (index for index in np.argsort(-counts) if counts[index] > _BACKGROUND_SHARE * counts.sum())
    return [hex_colour(colours[index].tolist()) for index in common]


def _dividers(flow: Flow, panels: Sequence[NamedPanel]) -> Iterator[tuple[Box, str, str | None, Box]]:
    """Each level line that is no box's edge, with its colour, and the colour and place of its counterpart."""
    one, other, unit = flow.source, flow.target, flow.source.text_height
    framed = Neighbours[Boxed]([*panels, *one.screen.elements])
    for rule in one.screen.drawing.rules:
        if width(rule) < _SHORTEST_DIVIDER * unit or height(rule) > unit:
            continue
        is_edge = any(
            min(abs(rule[1] - box[1]), abs(rule[3] - box[3])) <= _THICKEST_DIVIDER
            and max(abs(rule[0] - box[0]), abs(rule[2] - box[2])) <= 2 * unit
            for box in (near.box for near in framed.touching(grow(rule, _THICKEST_DIVIDER + 1)))
        )
        places = [shift(rule, *by) for by in flow.shifts(rule)]
        if not is_edge and share_inside(places[0], other.frame) > 0.9 and (colour := _line_in(one, rule, 1)):
            # Measured the same way first: a wider search may meet another line.
            matches = (_line_in(other, place, reach) for reach in (1, unit) for place in places)
            yield rule, colour, next(filter(None, matches), None), places[0]


def _line_in(shot: Screenshot, rule: Box, reach: int) -> str | None:
    """The colour of a thin line along the middle of `rule`, within `reach` of it."""
    margin, inset = reach + _THICKEST_DIVIDER, width(rule) // 6
    strip = crop(shot.pixels, (rule[0] + inset, rule[1] - margin, rule[2] - inset, rule[3] + margin))[
        :, :: 1 + inset // 8
    ]
    if not strip.size:
        return None
    rows = np.median(strip, axis=1).astype(int)
    solid = (np.abs(strip - rows[:, None]).max(axis=2) <= 2).mean(axis=1) > 0.9
    for y in sorted(range(1, len(rows) - 1), key=lambda y: abs(2 * y - len(rows))):
        above, below = rows[y - 1], rows[min(y + _THICKEST_DIVIDER, len(rows) - 1)]
        if solid[y] and min(np.abs(rows[y] - above).max(), np.abs(rows[y] - below).max()) >= _FAINTEST_DIVIDER:
            return hex_colour(rows[y].tolist())
    return None
