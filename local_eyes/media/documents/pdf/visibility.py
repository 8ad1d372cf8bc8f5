"""Leaving out the text that a page does not show.

Whether a candidate shows is settled by rendering its place with it and without, which is right for any cover, clip,
blend or colour.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import groupby, repeat

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from local_eyes.engines.imaging.geometry import Box, area, grow, intersection, shift, union
from local_eyes.engines.imaging.pixels import Mask, crop
from local_eyes.media.documents.pdf.calls import Handle, call_each, read_each
from local_eyes.media.documents.pdf.canvas import Canvas
from local_eyes.media.documents.pdf.characters import Characters, Edit
from local_eyes.media.documents.pdf.objects import PageObjects
from local_eyes.media.documents.pdf.occlusion import Candidates, find_candidates
from local_eyes.media.documents.pdf.rects import Indexes, Rects, shared_sides, sides, touching

# Pixels to a point: the thinnest stroke of small print still darkens one.
SCALE = 2.0
# Grey levels. The palest watermark changes its pixels by more.
MIN_CHANGE = 6
# A letter shows when what is left of it spans this share of its box. A careless cover leaves a sliver.
MIN_SHOWN_SHARE = 0.35
# Texts that lie on each other are rendered in separate passes. Any beyond this many share the last.
MAX_PASSES = 4
# Grey levels. Writing on a scan has more contrast than this, and a blank page is lighter.
MAX_BLANK_CONTRAST, MAX_DARK = 40, 100
# A layer with more of its words on blank background is not that of the picture.
MAX_BLANK_SHARE = 0.8
# In ems. pdfium drops a character that stands within 0.07 of an equal one.
NUDGE = 0.1

_WORD = re.compile(r"\S+")


@contextmanager
def shown_characters(
    page: pdfium.PdfPage, canvas: Canvas, objects: PageObjects, annotations: Rects
) -> Iterator[tuple[Characters, bool]]:
    """The page's characters, and whether any letter or figure was left out."""
    with ExitStack() as stack:

        def load() -> Characters:
            return Characters(stack.enter_context(closing(page.get_textpage())))

        characters = load()
        candidates = find_candidates(objects, characters.inked_rects, canvas.bounds, annotations)
        if not len(candidates.painted) and not len(candidates.invisible):
            yield characters, False
            return
        test = _VisibilityTest(page, replace(canvas, scale=min(canvas.scale, SCALE)), objects, characters)
        test.test_painted(candidates.painted)
        test.test_invisible(candidates)
        if not test.is_hidden.any():
            yield characters, False
            return
        # Read again: where new figures lie on old ones, pdfium has dropped the equal ones as duplicates.
        with _switched_off(test.wholly_hidden()), _nudged(test.partly_hidden()):
            again = load()
        shown = _without(again, test.hidden_in(again))
        yield shown, any(map(str.isalnum, Counter(characters.text) - Counter(shown.text)))


class _VisibilityTest:
    def __init__(self, page: pdfium.PdfPage, canvas: Canvas, objects: PageObjects, characters: Characters) -> None:
        self._page, self._canvas, self._objects, self._characters = page, canvas, objects, characters
        self._members = _by_owner(characters)
        self.is_hidden = np.zeros(len(characters.text), bool)
        self._hidden_duplicates: list[Handle] = []

    def test_painted(self, candidates: Indexes) -> None:
        """A character is hidden when switching its text object off changes too few of its pixels."""
        boxes = self._canvas.boxes(self._objects.rects(candidates))
        if not (window := self._window(boxes)):
            return
        handles = self._objects.at(candidates)
        passes = _passes(self._objects.rects(candidates))
        with _switched_off(handles):
            without = self._draw(window)
        for number in range(max(passes) + 1):
            with _switched_off([handle for handle, own in zip(handles, passes, strict=True) if own != number]):
                changed = np.abs(self._draw(window) - without).max(axis=2) >= MIN_CHANGE
            for handle, box, own in zip(handles, boxes, passes, strict=True):
                if own != number:
                    continue
                members = self._members.get(handle, np.zeros(0, np.intp))
                inks = self._canvas.boxes(self._characters.ink(members))
                # What lies off the page is left out later, and is nothing to warn of.
                self.is_hidden[members] = [
                    bool(area(intersection(grow(ink, 1), window))) and not _shows(changed, window, ink) for ink in inks
                ]
                if not len(members) and not _patch(changed, window, box).any():
                    self._hidden_duplicates.append(handle)  # a duplicate, which would come back once its twin is off

    def test_invisible(self, candidates: Candidates) -> None:
        """Such text has no pixels of its own, so it counts as shown wherever there is something to read."""
        if not (window := self._window(self._canvas.boxes(self._objects.rects(candidates.invisible)))):
            return
        is_invisible, is_on_picture = np.zeros((2, len(self.is_hidden)), bool)
        for handle, on_picture in zip(self._objects.at(candidates.invisible), candidates.is_on_picture, strict=True):
            if handle in self._members:
                is_invisible[self._members[handle]], is_on_picture[self._members[handle]] = True, on_picture
        spans = [word.span() for word in _WORD.finditer(self._characters.text) if is_invisible[word.start()]]
        grey = self._draw(window).min(axis=2)
        blank = []
        for start, end in spans:
            rects = self._characters.rects[start:end]
            (x0, y0, x1, y1) = self._canvas.box((*rects[:, :2].min(axis=0), *rects[:, 2:].max(axis=0)))
            # A cover fits the printed word, which a layer's box only roughly does.
            patch = _patch(grey, window, grow((x0, y0, x1, y1), -(min(x1 - x0, y1 - y0) // 4)))
            if patch.size and np.ptp(patch) <= MAX_BLANK_CONTRAST:
                blank.append((start, end, patch.max() <= MAX_DARK))
        is_stale = len(blank) > MAX_BLANK_SHARE * len(spans)
        for start, end, is_dark in blank:
            is_word = any(map(str.isalnum, self._characters.text[start:end]))  # a full stop misses the middle
            self.is_hidden[start:end] = is_dark or is_stale or (is_word and not is_on_picture[start])

    def wholly_hidden(self) -> list[Handle]:
        return self._hidden_duplicates + [handle for handle, own in self._members.items() if self.is_hidden[own].all()]

    def partly_hidden(self) -> list[Handle]:
        return [handle for handle, own in self._members.items() if 0 < self.is_hidden[own].sum() < len(own)]

    def hidden_in(self, again: Characters) -> Mask:
        """The verdicts for a second reading, each from the nearest character of the same object."""
        is_hidden, members = np.zeros(len(again.text), bool), _by_owner(again)
        for handle in self.partly_hidden():
            old, new = self._members[handle], members.get(handle, np.zeros(0, np.intp))
            for index, rect in zip(new, again.rects[new], strict=True):
                is_hidden[index] = self.is_hidden[old[np.square(self._characters.rects[old] - rect).sum(1).argmin()]]
        return is_hidden

    def _window(self, boxes: list[Box]) -> Box | None:
        window = intersection(grow(union(boxes), 1), self._canvas.whole) if boxes else None
        return window if window and area(window) else None

    def _draw(self, window: Box) -> np.ndarray:
        return np.asarray(self._canvas.draw(self._page, window), np.int16)


def _by_owner(characters: Characters) -> dict[Handle, Indexes]:
    inked = characters.inked
    owners = np.array(characters.owners(), np.uint64)[inked]
    order = np.argsort(owners, kind="stable")
    handles, starts = np.unique(owners[order], return_index=True)
    return dict(zip(handles.tolist(), np.split(inked[order], starts[1:]), strict=False))


def _passes(rects: Rects) -> list[int]:
    """For each, the first pass in which nothing that it lies on is drawn."""
    passes = np.zeros(len(rects), int)
    least = sides(rects).min(axis=1)
    for index in range(1, len(rects)):
        shared = np.minimum(*shared_sides(rects[index : index + 1], rects[:index]))[0]
        taken = passes[:index][shared > MIN_SHOWN_SHARE * np.minimum(least[:index], least[index])].tolist()
        passes[index] = next((number for number in range(MAX_PASSES) if number not in taken), MAX_PASSES - 1)
    return list(passes.tolist())


def _patch(pixels: np.ndarray, window: Box, box: Box) -> np.ndarray:
    return crop(pixels, shift(box, -window[0], -window[1]))


def _shows(changed: np.ndarray, window: Box, ink: Box) -> bool:
    if min(ink[2] - ink[0], ink[3] - ink[1]) < 3:  # a dot, a dash or a stem may round to beside its pixels
        return bool(_patch(changed, window, grow(ink, 1)).any())
    patch = _patch(changed, window, ink)
    return bool(patch.any(axis=0).sum() * patch.any(axis=1).sum() >= MIN_SHOWN_SHARE * patch.size)


@contextmanager
def _switched_off(handles: list[Handle]) -> Iterator[None]:
    call_each(raw.FPDFPageObj_SetIsActive, handles, repeat(0))
    try:
        yield
    finally:
        call_each(raw.FPDFPageObj_SetIsActive, handles, repeat(1))


@contextmanager
def _nudged(handles: list[Handle]) -> Iterator[None]:
    """Moved up a little, so that nothing else stands exactly on them."""
    matrices = read_each(raw.FPDFPageObj_GetMatrix, handles, 6)
    moved = matrices.copy()
    moved[:, 4:] += NUDGE * read_each(raw.FPDFTextObj_GetFontSize, handles, 1) * matrices[:, 2:4]
    call_each(raw.FPDFPageObj_SetMatrix, handles, (row.ctypes.data for row in moved))
    try:
        yield
    finally:
        call_each(raw.FPDFPageObj_SetMatrix, handles, (row.ctypes.data for row in matrices))


def _without(characters: Characters, is_hidden: Mask) -> Characters:
    """A hidden stretch gives its place in the line to whatever was written over it."""
    inked, rects = characters.inked, characters.rects
    members = list(_by_owner(characters).values()) if is_hidden.any() else []
    members = [own for own in members if not is_hidden[own].any()]
    firsts = rects[[own[0] for own in members]]
    centres = np.tile((firsts[:, :2] + firsts[:, 2:]) / 2, 2)
    edits = []
    for hides, group in groupby(inked.tolist(), key=lambda index: is_hidden[index]):
        if hides:
            stretch = list(group)
            start, end = stretch[0], stretch[-1] + 1
            begins_here = touching(centres, rects[stretch]).any(axis=1)
            over = sorted(members[n][[0, -1]].tolist() for n in np.flatnonzero(begins_here))
            places = list(range(over[0][0], over[-1][1] + 1)) if over else []
            if places and not is_hidden[places].any():
                edits.append(Edit(start, end, characters.text[places[0] : places[-1] + 1], places))
                edits.append(Edit(places[0], places[-1] + 1, " ", places[:1]))
            else:
                edits.append(Edit(start, end, " ", [start]))
    return characters.edited(edits)
