"""The OCR engine. It owns the networks and their caches, and a picture goes through its stages once, forwards."""

from collections.abc import Hashable, Iterator
from itertools import islice

import numpy as np

from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, shift, width
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr import signs, views
from local_eyes.engines.ocr.assembly import assemble
from local_eyes.engines.ocr.cascade import Cascade
from local_eyes.engines.ocr.detect import Core, Detector
from local_eyes.engines.ocr.doubts import without_noise
from local_eyes.engines.ocr.ink import grey
from local_eyes.engines.ocr.memo import Memo, content_key
from local_eyes.engines.ocr.model import Piece
from local_eyes.engines.ocr.monospace.classifier import CellClassifier
from local_eyes.engines.ocr.monospace.grid import GridReader
from local_eyes.engines.ocr.patches import BoxFitter, Patch, patch_in, runs_in_crop
from local_eyes.engines.ocr.recognisers import READINGS_KEPT, Query
from local_eyes.engines.ocr.scale import Survey, survey
from local_eyes.engines.ocr.scripts import in_their_scripts
from local_eyes.engines.ocr.views import View
from local_eyes.engines.page.lines import UNREAD

Pages = list[tuple[View, list[Piece]]]

# Pixels. No letter fits in less.
SMALLEST_SIDE = 5
# A picture that may be a single line, cut out tightly, is one if it reads at least this surely.
SURE_CROP = 0.85
# So many of the longest lines tell whether a page is upside down, if this share of them is.
UPTURNED_SAMPLE, UPTURNED_SHARE = 6, 0.5
# Their strips are held together.
LINES_AT_ONCE = 256


def _surroundings_key(patch: Patch) -> Hashable:
    """All that a patch's reading can depend on."""
    surroundings = crop(patch.pixels, grow(patch.box, height(patch.box) + 3))
    arrays = (None if array is None else array.tobytes() for array in (patch.background, patch.to_picture))
    return content_key(surroundings), patch.box, *arrays


def _longest_first(patches: list[Patch]) -> list[Patch]:
    return sorted(patches, key=lambda patch: -width(patch.box) / height(patch.box))


class Engine:
    """Making one is free: each network is compiled when a picture first needs it."""

    def __init__(self) -> None:
        self.detector, self.fitter, self.cascade = Detector(), BoxFitter(), Cascade()
        self.grids = GridReader(CellClassifier(), self.cascade.quick, self._second_opinions)
        self._pieces = Memo(self._recognise, READINGS_KEPT, _surroundings_key)

    def load_networks(self) -> None:
        """Start on those that most pictures need. Whatever the caller does next overlaps with it."""
        self.cascade.quick.network.load()
        self.detector.network.load_soon()

    def read(self, pixels: Pixels) -> Pages:
        """Each page of a picture, turned upright, with its text in that view's pixels."""
        pixels = np.ascontiguousarray(pixels)
        if min(pixels.shape[:2]) < SMALLEST_SIDE:
            return []
        sure, as_line = max(self.read_as_line(pixels), key=lambda reading: reading[0], default=(0, []))
        if sure > SURE_CROP:
            return as_line
        self.load_networks()
        pages = []
        for page in self.find_pages(views.with_margin(pixels)):
            view, found, pieces = self.read_upright(*page)
            pieces = signs.in_their_places(pieces, self.read_marks(view.pixels, found, pieces))
            pages.append((view, in_their_scripts(pieces)))
        return pages if any(piece.line.text for _, pieces in pages for piece in pieces) else as_line or pages

    def read_as_line(self, pixels: Pixels) -> Iterator[tuple[float, Pages]]:
        """Readings of a picture that may be one line, as when a line's own box is the region, and how sure each is."""
        for background, runs in runs_in_crop(pixels):
            view = View(pixels).framed(margin := len(pixels), background)
            patches = [Patch(view.pixels, shift(run, margin, margin), background) for run in runs]
            if pieces := [piece for piece in without_noise(self.recognise(view.pixels, patches)) if piece.line.text]:
                sure = sum(width(piece.line.box) * piece.line.confidence for piece in pieces) / sum(map(width, runs))
                yield sure, [(view, in_their_scripts(pieces))]
                if sure > SURE_CROP:
                    return

    def detect(self, view: View) -> tuple[Survey, list[Core]]:
        found = survey(grey(view.pixels))
        return found, self.detector.find_cores(view.pixels, found.scale)

    def find_pages(self, whole: View) -> Iterator[tuple[View, Survey, list[Core]]]:
        """One page, or two facing ones."""
        found, cores = self.detect(whole)
        for page in views.facing_pages(whole, cores):
            yield (page, found, cores) if page is whole else (page, *self.detect(page))

    def read_upright(self, page: View, found: Survey, cores: list[Core]) -> tuple[View, Survey, list[Piece]]:
        view, turn = page, views.levelling_turn(cores)
        for degrees in (turn, turn + 180):
            if degrees:
                found, cores = self.detect(view := page.turned(degrees))
            patches = self.fitter.fit(view.pixels, cores)
            pieces, rest = self.grids.read(view.pixels, patches)
            if degrees != turn or not self._is_upturned(patches, rest):
                break
        return view, found, without_noise(pieces + [piece for found in self.recognise_each(rest) for piece in found])

    def _is_upturned(self, patches: list[Patch], off_grid: list[Patch]) -> bool:
        """What was read on a grid is upright. Other readings are remembered, so an upright page pays nothing."""
        sample = _longest_first([patch for patch in patches if patch.to_picture is None] or patches)[:UPTURNED_SAMPLE]
        unknown = [patch for patch in sample if patch in off_grid]
        shares = (line.upturned_share for line in self.cascade.read_by_shape(unknown))
        return sum(shares) > UPTURNED_SHARE * len(sample)

    def recognise(self, pixels: Pixels, patches: list[Patch]) -> list[Piece]:
        """Monospace text is read on its grid, and the rest line by line."""
        pieces, rest = self.grids.read(pixels, patches)
        return pieces + [piece for found in self.recognise_each(rest) for piece in found]

    def recognise_each(self, patches: list[Patch]) -> list[list[Piece]]:
        order = _longest_first(patches)  # The runtime is quickest when inputs of one width follow each other.
        pieces = dict(zip(order, self._pieces.each(order), strict=True))
        return [pieces[patch] for patch in patches]

    def _recognise(self, patches: Iterator[Patch]) -> Iterator[list[Piece]]:
        while some := list(islice(patches, LINES_AT_ONCE)):
            for line in self.cascade.read(some):
                yield [piece.mapped(line.patch.to_picture) for piece in assemble(line.patch, line.glyphs)]

    def _second_opinions(self, questions: list[tuple[Patch, str]]) -> list[list[Piece]]:
        """On cells that were unsure. The quick recogniser goes by shape too, and would make the same mistake."""
        unread = [patch for patch, text in questions if UNREAD in text]
        queries = [Query(patch, len(text), rare=False) for patch, text in questions if UNREAD not in text]
        opinions = dict(zip(unread, self.recognise_each(unread), strict=True))
        for query, glyphs in zip(queries, self.cascade.full.read(queries), strict=True):
            opinions[query.patch] = assemble(query.patch, glyphs)
        return [opinions[patch] for patch, _ in questions]

    def read_marks(self, pixels: Pixels, found: Survey, pieces: list[Piece]) -> list[Piece]:
        marks = signs.find_marks(pixels, found.shapes, pieces)
        dashes = {mark: signs.as_dash(mark, tall) for mark, tall in marks}
        others = [mark for mark, dash in dashes.items() if not dash]
        glyphs = dict(zip(others, self.cascade.quick.read(others), strict=True))
        read = []
        for mark, tall in marks:
            if dash := dashes[mark]:
                read.append(dash)
            elif signs.is_sign(mark, tall, glyphs[mark]):
                read += assemble(mark, glyphs[mark])
        return read

    def read_box(self, pixels: Pixels, box: Box) -> list[Piece]:
        inside = intersection(box, (0, 0, pixels.shape[1], len(pixels)))
        return in_their_scripts(self.recognise_each([patch_in(pixels, inside)])[0]) if area(inside) else []

    def forget(self) -> None:
        """Drop all that is remembered, so that the next picture is read afresh."""
        self.cascade.forget()
        for memo in (self.detector.heat, self.fitter.fitted, self.grids.classifier.rows, self._pieces):
            memo.clear()
