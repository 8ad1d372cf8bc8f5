"""The OCR engine. It owns the networks and their caches, and a picture goes through its stages once, forwards."""

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, area, grow, height, shift, width
from local_eyes.engines.imaging.ink import grey
from local_eyes.engines.imaging.memo import Memo, content_key
from local_eyes.engines.imaging.pixels import Pixels, clip, crop
from local_eyes.engines.ocr import views
from local_eyes.engines.ocr.assembly import assemble
from local_eyes.engines.ocr.cascade import Cascade
from local_eyes.engines.ocr.detect import Core, Detector
from local_eyes.engines.ocr.doubts import without_noise
from local_eyes.engines.ocr.fitting import BoxFitter
from local_eyes.engines.ocr.model import Reading
from local_eyes.engines.ocr.monospace.classifier import CellClassifier
from local_eyes.engines.ocr.monospace.grid import GridReader
from local_eyes.engines.ocr.patches import Patch, patch_in, runs_in_crop
from local_eyes.engines.ocr.recognisers import READINGS_KEPT, Query
from local_eyes.engines.ocr.scale import estimate_scale
from local_eyes.engines.ocr.scripts import resolve_scripts
from local_eyes.engines.ocr.signs import with_signs
from local_eyes.engines.ocr.views import View
from local_eyes.engines.page.lines import UNREAD

Pages = list[tuple[View, list[Reading]]]

# Pixels. No letter fits in less.
SMALLEST_SIDE = 5
# A picture that may be a single line, cut out tightly, is one if it reads at least this surely.
SURE_CROP = 0.85
# So many of the longest lines tell whether a page is upside down, if this share of them is.
UPTURNED_SAMPLE, UPTURNED_SHARE = 6, 0.5
# Their strips are in memory together.
LINES_AT_ONCE = 256


class Detection(NamedTuple):
    view: View
    edge_boxes: NDArray[np.int32]
    cores: list[Core]


def _surroundings_key(patch: Patch) -> Hashable:
    """All that a patch's reading can depend on."""
    surroundings = crop(patch.pixels, grow(patch.box, height(patch.box) + 3))
    arrays = (None if array is None else array.tobytes() for array in (patch.background, patch.to_picture))
    return content_key(surroundings), patch.box, *arrays


def _longest_first(patches: list[Patch]) -> list[Patch]:
    return sorted(patches, key=lambda patch: -width(patch.box) / height(patch.box))


class OcrEngine:
    """Making one is free: each network is compiled when a picture first needs it."""

    def __init__(self) -> None:
        self.detector, self.fitter, self.cascade = Detector(), BoxFitter(), Cascade()
        self.grids = GridReader(CellClassifier(), self.cascade.quick, self._second_opinions)
        self._readings = Memo(self._recognise, READINGS_KEPT, _surroundings_key)

    def load_networks(self) -> None:
        """Start on those that most pictures need. Whatever the caller does next overlaps with it."""
        self.detector.network.load_soon()
        self.cascade.quick.network.load_soon()

    def read(self, pixels: Pixels) -> Pages:
        """Each page of a picture, turned upright, with its text in that view's pixels."""
        pixels = np.ascontiguousarray(pixels)
        if min(pixels.shape[:2]) < SMALLEST_SIDE:
            return []
        sure, as_line = max(self.read_as_line(pixels), key=lambda attempt: attempt[0], default=(0, []))
        if sure > SURE_CROP:
            return as_line
        self.load_networks()
        whole = self.detect(views.with_margin(pixels))
        sides = views.facing_pages(whole.view, whole.cores)
        pages = [self.read_upright(page) for page in (map(self.detect, sides) if sides else [whole])]
        return pages if any(reading.line.text for _, readings in pages for reading in readings) else as_line or pages

    def read_as_line(self, pixels: Pixels) -> Iterator[tuple[float, Pages]]:
        """Readings of a picture that may be one line, as when a line's own box is the region, and how sure each is."""
        for background, runs in runs_in_crop(pixels):
            view = View(pixels).framed(margin := len(pixels), background)
            patches = [Patch(view.pixels, shift(run, margin, margin), background) for run in runs]
            on_grid, rest = self.grids.read(view.pixels, patches)
            readings = without_noise(on_grid + self.recognise(rest))
            if readings := [reading for reading in readings if reading.line.text]:
                sure_width = sum(width(reading.line.box) * reading.line.confidence for reading in readings)
                yield (sure := sure_width / sum(map(width, runs))), [(view, resolve_scripts(readings))]
                if sure > SURE_CROP:
                    return

    def detect(self, view: View) -> Detection:
        estimate = estimate_scale(grey(view.pixels))
        return Detection(view, estimate.edge_boxes, self.detector.find_cores(view.pixels, estimate.scale))

    def read_upright(self, page: Detection) -> tuple[View, list[Reading]]:
        """Monospace text is read on its grid, the rest line by line, and then the signs that the detector overlooks."""
        as_given, turn = page.view, views.levelling_turn(page.cores)
        for degrees in (turn, turn + 180):
            page = self.detect(as_given.turned(degrees)) if degrees else page
            patches = self.fitter.fit(page.view.pixels, page.cores)
            on_grid, rest = self.grids.read(page.view.pixels, patches)
            if degrees != turn or not self._is_upturned(patches, rest):
                break
        readings = without_noise(on_grid + self.recognise(rest))
        return page.view, resolve_scripts(with_signs(page.view.pixels, page.edge_boxes, readings, self.cascade.quick))

    def _is_upturned(self, patches: list[Patch], off_grid: list[Patch]) -> bool:
        """What was read on a grid is upright. Other readings are remembered, so an upright page pays nothing."""
        sample = _longest_first([patch for patch in patches if patch.to_picture is None] or patches)[:UPTURNED_SAMPLE]
        unknown = [patch for patch in sample if patch in off_grid]
        shares = (line.upturned_share for line in self.cascade.read_by_shape(unknown))
        return sum(shares) > UPTURNED_SHARE * len(sample)

    def recognise(self, patches: list[Patch]) -> list[Reading]:
        return [reading for readings in self.recognise_each(patches) for reading in readings]

    def recognise_each(self, patches: list[Patch]) -> list[list[Reading]]:
        order = _longest_first(patches)  # The runtime is quickest when inputs of one width follow each other.
        readings = dict(zip(order, self._readings.each(order), strict=True))
        return [readings[patch] for patch in patches]

    def _recognise(self, patches: Iterator[Patch]) -> Iterator[list[Reading]]:
        while some := list(islice(patches, LINES_AT_ONCE)):
            for line in self.cascade.read(some):
                yield [reading.mapped(line.patch.to_picture) for reading in assemble(line.patch, line.glyphs)]

    def _second_opinions(self, questions: list[tuple[Patch, str]]) -> list[list[Reading]]:
        """On cells that were unsure. The quick recogniser goes by shape too, and would make the same mistake."""
        unread = [patch for patch, text in questions if UNREAD in text]
        queries = [Query(patch, len(text), rare=False) for patch, text in questions if UNREAD not in text]
        opinions = dict(zip(unread, self.recognise_each(unread), strict=True))
        for query, glyphs in zip(queries, self.cascade.full.read(queries), strict=True):
            opinions[query.patch] = assemble(query.patch, glyphs)
        return [opinions[patch] for patch, _ in questions]

    def read_box(self, pixels: Pixels, box: Box) -> list[Reading]:
        inside = clip(box, pixels)
        return resolve_scripts(self.recognise([patch_in(pixels, inside)])) if area(inside) else []

    def forget(self) -> None:
        """Drop all that is remembered, so that the next picture is read afresh."""
        self.cascade.forget()
        for memo in (self.detector.heat, self.fitter.fitted, self.grids.classifier.rows, self._readings):
            memo.clear()
