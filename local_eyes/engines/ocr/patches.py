"""A patch is the box of one run of text, with its pixels and its background colour: what a recogniser is given."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from local_eyes.engines.imaging.geometry import Box, grow, height, share_inside, shift, union
from local_eyes.engines.imaging.ink import background_colour, distance_from, grey, histogram
from local_eyes.engines.imaging.masks import true_runs
from local_eyes.engines.imaging.pixels import Affine, Pixels, bounds_of, crop
from local_eyes.engines.ocr.blobs import (
    INK_SHARE,
    find_blobs,
    runs_of,
)
from local_eyes.engines.page.lines import map_box

# On a screen, this share of the pixels within so many grey levels of the background are exactly that.
CRISP_SHARE, CRISP_LEVELS = 0.87, 6
# A masked password has at least so many dots of so many pixels, whose sizes and distances differ by no more than this.
FEWEST_DOTS, SMALLEST_DOT, DOT_SLACK = 4, 3, 2
# In line heights: how far from where a recogniser put it a space is sought.
SPACE_REACH = 0.7
# Width over height of a word. Something narrower may be an icon, or a speck.
WORD_SHAPE = 1.5
# A picture that is one line is at most so many pixels tall, and its letters without their marks are this share of that.
TALLEST_CROP, CROP_BODY = 160, 0.5
# Pixels. A screen smooths the edges of any larger type.
TALLEST_BITMAP_FONT = 18


@dataclass(frozen=True, eq=False)
class Patch:
    """A box of level text within `pixels`, which is either the picture or a levelled cut-out of it."""

    pixels: Pixels
    box: Box
    background: Pixels | None = None
    """The background colour. None when ink could not be told from background, and `box` is then only roughly right."""
    to_picture: Affine | None = None
    """For a cut-out, the affine map from its pixels to the picture's."""

    @property
    def picture_box(self) -> Box:
        return self.box if self.to_picture is None else map_box(self.box, self.to_picture)

    @cached_property
    def crisp(self) -> bool:
        """Whether this was drawn on a screen, where the background is one exact colour right up to the letters."""
        if self.background is None:
            return False
        counts = histogram(grey(crop(self.pixels, grow(self.box, 1))))
        if np.count_nonzero(counts) <= 2 and height(self.box) > TALLEST_BITMAP_FONT:
            return False  # a scan in black and white
        usual = int(counts.argmax())
        return bool(counts[usual] > CRISP_SHARE * counts[max(0, usual - CRISP_LEVELS) : usual + CRISP_LEVELS + 1].sum())

    def turned_over(self) -> "Patch":
        left, top, right, bottom = grow(self.box, height(self.box))
        right, bottom = min(right, self.pixels.shape[1]), min(bottom, len(self.pixels))
        pixels = np.ascontiguousarray(crop(self.pixels, (left, top, right, bottom))[::-1, ::-1])
        x0, y0, x1, y1 = shift(self.box, -right, -bottom)
        affine = np.array([[-1.0, 0, right], [0, -1, bottom], [0, 0, 1]])
        to_picture = affine[:2] if self.to_picture is None else self.to_picture @ affine
        return Patch(pixels, (-x1, -y1, -x0, -y0), self.background, to_picture)


def patch_in(pixels: Pixels, box: Box) -> Patch:
    """The patch for a box that someone else found, drawn in to the ink when the box is roomy."""
    background = background_colour(crop(pixels, grow(box, 2)))
    blobs = find_blobs(pixels, box, box, background)
    return Patch(pixels, union(blobs.tolist()) if len(blobs) else box, background)


def count_dots(patch: Patch) -> int:
    """How many dots a masked password has, or 0 if the patch is anything else."""
    blobs = find_blobs(patch.pixels, patch.box, patch.box, background_colour(crop(patch.pixels, grow(patch.box, 3))))
    if len(blobs) < FEWEST_DOTS:
        return 0
    sizes = blobs[:, 2:] - blobs[:, :2]
    even = (
        np.ptp(sizes) <= DOT_SLACK and np.ptp(blobs[:, 1]) <= 1 and np.ptp(np.diff(np.sort(blobs[:, 0]))) <= DOT_SLACK
    )
    dot = crop(patch.pixels, tuple(blobs[0].tolist()))
    filled = np.array_equal(dot[len(dot) // 2, dot.shape[1] // 2] // 32, background_colour(dot) // 32)
    return len(blobs) if even and filled and sizes.min() >= SMALLEST_DOT else 0


def runs_in_crop(pixels: Pixels) -> Iterator[tuple[Pixels, list[Box]]]:
    """If a picture is one line that reaches all its edges: each colour that may be background, and the runs on it."""
    if len(pixels) > TALLEST_CROP:
        return
    whole = bounds_of(pixels)
    # In a short bold word the commonest colour is the ink's.
    colours = background_colour(pixels), background_colour(pixels[:: len(pixels) - 1, :: pixels.shape[1] - 1])
    for background in colours[: 1 if np.array_equal(*colours) else 2]:
        blobs = find_blobs(pixels, whole, whole, background)
        reaching = len(blobs) and share_inside(grow(whole, -1), union(blobs.tolist())) == 1
        if reaching and (blobs[:, 3] - blobs[:, 1]).max() > CROP_BODY * len(pixels):
            yield background, runs_of(pixels, blobs)


def widest_gap(patch: Patch, near: float) -> tuple[int, int]:
    """The left and right of the word space that lies about x `near`."""
    _, top, _, bottom = patch.box
    left = max(patch.box[0], round(near - SPACE_REACH * (bottom - top)))
    part = crop(patch.pixels, (left, top, max(left + 1, round(near + SPACE_REACH * (bottom - top))), bottom))
    ink = distance_from(part, background_colour(part) if patch.background is None else patch.background).max(0)
    gaps = true_runs(ink <= ink.min() + INK_SHARE * np.ptp(ink))
    start, end = max(gaps, key=lambda gap: gap[1] - gap[0])
    return left + start, left + end
