"""Tells an edit from a loss of quality. A smaller, softer or compressed copy differs everywhere."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from statistics import mean
from typing import Literal

import cv2
import numpy as np

from local_eyes.engines.checks.compare.flow import Flow
from local_eyes.engines.checks.compare.model import Pair, Screenshot, Shift
from local_eyes.engines.checks.compare.phrases import fold_homoglyphs
from local_eyes.engines.checks.compare.similarity import seen_in_both
from local_eyes.engines.imaging.geometry import Box, grow, intersection, share_inside, shift
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.page.lines import UNREAD, Line

PlaceChange = Literal["same", "alike", "changed"]

# In text heights: the blur under which both patches are compared, and the further blurs that one of them may have had.
_COMMON_BLUR = 0.1
_BLURS = (0.07, 0.14, 0.25, 0.4)
# Under that blur, a poor copy differs by less than this share of the patch's contrast, plus some grey levels.
_COPY_SHARE, _COPY_LEVELS = 0.3, 9
# In text heights: how far the surroundings of a place reach.
_CONTEXT = 2
# Pixels by which scaling and rounding may displace a patch.
_SEARCH_PX = 2
# This many lines or pairs are sampled for the page.
_SAMPLE = 24
# The shots are faithful to each other when this share of their shared text has the very same pixels,
_FAITHFUL_SHARE = 0.5
# and are drawn alike when this share of it is at least a copy.
_ALIKE_SHARE = 0.3
# The later shot can be read when this share of the text that it still shows was read as before.
_LEGIBLE_SHARE = 0.6
# In a lossless screenshot, this share of a line's box is background of one exact level.
_CLEAN_BACKGROUND_SHARE = 0.4
# Text that is read with less confidence, in the median, may hide anything.
_LEGIBLE_CONFIDENCE = 0.9


class Fidelity:
    def __init__(self, flow: Flow, pairs: Sequence[Pair]) -> None:
        self._flow = flow
        shared = [pair for pair in pairs if pair.before.label and pair.before.label == pair.after.label]
        self._shared = shared[:: len(shared) // _SAMPLE + 1]

    def change_at(self, box: Box, *around: Box) -> PlaceChange:
        """What became of a place. `alike`: it differs by no more than a poor copy does."""
        if self._flow.is_unchanged(box, *around):
            return "same"
        # A copy may lose a container's faint edge, so what stands near has to tell whether a thing has moved.
        place = grow(box, _CONTEXT * self._flow.source.text_height) if around else box
        return "alike" if not self.is_faithful and self._is_copied(place) else "changed"

    @cached_property
    def is_faithful(self) -> bool:
        """Whether what was not edited has the very same pixels, so that every difference is an edit."""
        before, after = self._flow.source, self._flow.target
        same = [
            np.array_equal(crop(before.grey, pair.before.box), crop(after.grey, shift(pair.before.box, *pair.shift)))
            for pair in self._shared
        ]
        return bool(same) and mean(same) >= _FAITHFUL_SHARE

    @cached_property
    def is_clean(self) -> bool:
        """Whether neither shot was compressed or scaled, so that even a faint colour is the style sheet's."""
        shots = self._flow.source, self._flow.target
        return not any(shot.is_scaled for shot in shots) and (self.is_faithful or all(map(_is_clean, shots)))

    @cached_property
    def shows_layout(self) -> bool:
        """Whether a layout fault would show in the later shot. In a photograph of a screen, it may not."""
        copied = [pair.same_shape or self._is_copied(pair.before.box) for pair in self._shared]
        return self.is_faithful or not copied or mean(copied) >= _ALIKE_SHARE or _is_clean(self._flow.target)

    @cached_property
    def is_legible(self) -> bool:
        """Whether the later shot's text was read well enough for its lack of some words to mean anything."""
        before, after = self._flow.source, self._flow.target
        sure = [line.confidence >= _LEGIBLE_CONFIDENCE for line in after.screen.lines if _is_text(line)]
        if sure and mean(sure) < 0.5:
            return False
        if self.is_faithful:
            return True
        lines = [line for line in before.screen.lines if _is_text(line)]
        kept = [line for line in lines[:: len(lines) // _SAMPLE + 1] if self._is_copied(line.box)]
        later = Neighbours(after.screen.lines)

        def is_read_again(line: Line) -> bool:
            places = (shift(line.box, *by) for by in self._flow.shifts(line.box))
            return any(
                fold_homoglyphs(line.text) in fold_homoglyphs("".join(one.text for one in later.touching(place)))
                for place in places
            )

        return not kept or mean(map(is_read_again, kept)) >= _LEGIBLE_SHARE

    def _is_copied(self, box: Box) -> bool:
        before, after = self._flow.source, self._flow.target
        return any(_is_copy(before, after, grow(box, before.text_height // 2), by) for by in self._flow.shifts(box))


def _is_text(line: Line) -> bool:
    return UNREAD in line.text or sum(map(str.isalnum, line.text)) > 2


def _is_clean(shot: Screenshot) -> bool:
    boxes = (line.box for line in shot.screen.lines if share_inside(line.box, shot.frame) == 1)
    shares = [np.bincount((patch := crop(shot.grey, box)).ravel()).max() / patch.size for box in boxes]
    return bool(shares and np.median(shares) >= _CLEAN_BACKGROUND_SHARE)


def _is_copy(one: Screenshot, other: Screenshot, box: Box, by: Shift) -> bool:
    """Whether either patch, blurred by some amount, is the other but for noise."""
    seen = seen_in_both(one, other, grow(box, _SEARCH_PX), by)
    if seen is None or min(seen[2] - seen[0], seen[3] - seen[1]) <= 2 * _SEARCH_PX:
        return False

    def blurred(shot: Screenshot, box: Box, blur: float) -> Pixels:
        return _blurred(shot, box, one.text_height * math.hypot(blur, _COMMON_BLUR))

    inner, outer = grow(seen, -_SEARCH_PX), shift(seen, *by)
    sharp_patch, sharp_window = blurred(one, inner, 0), blurred(other, outer, 0)
    candidates = chain(
        [(sharp_patch, sharp_window)],
        ((sharp_patch, blurred(other, outer, blur)) for blur in _BLURS),
        ((blurred(one, inner, blur), sharp_window) for blur in _BLURS),
    )
    for patch, window in candidates:
        x, y = cv2.minMaxLoc(cv2.matchTemplate(window, patch, cv2.TM_SQDIFF))[2]
        found = window[y : y + patch.shape[0], x : x + patch.shape[1]]
        if cv2.norm(patch, found, cv2.NORM_INF) <= _COPY_LEVELS + _COPY_SHARE * min(np.ptp(patch), np.ptp(found)):
            return True
    return False


def _blurred(shot: Screenshot, box: Box, sigma: float) -> Pixels:
    wide = intersection(grow(box, round(3 * sigma)), shot.frame)
    soft = np.asarray(cv2.GaussianBlur(crop(shot.grey, wide), (0, 0), sigma), np.uint8)
    return crop(soft, shift(box, -wide[0], -wide[1]))
