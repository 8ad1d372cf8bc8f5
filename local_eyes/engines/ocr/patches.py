"""From the detector's rough cores to exact boxes around the ink, one for each run of text."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, grow, height, share_inside, union, width
from local_eyes.engines.imaging.pixels import Affine, Pixels
from local_eyes.engines.ocr.blobs import (
    INK_LEAST,
    INK_MOST,
    INK_SHARE,
    WORD_GAP,
    find_blobs,
    lengthened,
    own_blobs,
    runs_of,
    touching_letters,
)
from local_eyes.engines.ocr.detect import CORE_SHRINK, Core
from local_eyes.engines.ocr.ink import crop, distance_from, paper_colour, stretches
from local_eyes.engines.ocr.memo import Recent, content_key
from local_eyes.engines.page.lines import map_box

# Each takes in a letter or two.
MOST_LENGTHENINGS = 24
# Grey levels by which plain paper varies in a scan.
PAPER_GRAIN = 16
# What a level core came to is remembered by the bands of the picture that its patches can depend on.
BAND_ROWS = 16
FOUND: Recent[list[tuple[Box, Pixels | None]]] = Recent(capacity=2048)


@dataclass(frozen=True, eq=False)
class Patch:
    """A box of level text within `pixels`, which is either the picture or a levelled cut-out of it."""

    pixels: Pixels
    box: Box
    paper: Pixels | None = None
    """The background colour. None when ink could not be told from background, and `box` is then only roughly right."""
    to_picture: Affine | None = None
    """For a cut-out, the affine map from its pixels to the picture's."""

    @property
    def picture_box(self) -> Box:
        return self.box if self.to_picture is None else map_box(self.box, self.to_picture)


def _around(core: Core, x: float, y: float, pixels: Pixels) -> Box:
    reach_x, reach_y = core.length / 2 + x, core.thickness / 2 + y
    left, top = (
        min(max(0, round(edge)), size - 1)
        for edge, size in zip((core.x - reach_x, core.y - reach_y), pixels.shape[1::-1], strict=True)
    )
    right, bottom = min(pixels.shape[1], round(core.x + reach_x)), min(pixels.shape[0], round(core.y + reach_y))
    return left, top, max(right, left + 1), max(bottom, top + 1)


def _level(pixels: Pixels, core: Core) -> tuple[Pixels, Core, Affine]:
    """A cut-out in which a leaning core lies level."""
    wide, tall = round(core.length + 6 * core.margin), round(core.thickness + 4 * core.margin)
    cos, sin = math.cos(math.radians(core.angle)), math.sin(math.radians(core.angle))
    turn = np.array([[cos, -sin], [sin, cos]])
    affine = np.column_stack([turn, (core.x, core.y) - turn @ (wide / 2, tall / 2)])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(pixels, affine, (wide, tall), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cut, np.uint8), Core(wide / 2, tall / 2, core.length, core.thickness, 0.0), affine


def _on_badge(pixels: Pixels, box: Box, paper: Pixels) -> Patch | None:
    """The label of a filled pill or circle, if that is what a lone blob is."""
    fill = paper_colour(crop(pixels, grow(box, -1))) if min(width(box), height(box)) >= 10 else paper
    if distance_from(fill[None, None], paper)[0, 0] < INK_LEAST:
        return None
    blobs = find_blobs(pixels, box, box, fill)
    inner = blobs[(blobs[:, :2] > box[:2]).all(1) & (blobs[:, 2:] < box[2:]).all(1)]
    if not len(inner):
        return None
    label = union(inner.tolist())
    # The counter of a bold O or 0 is as solid as a label is not, and those of 8 and B are each too short.
    solid = (distance_from(crop(pixels, label), fill) > INK_MOST).mean() > 0.8 and width(label) > 0.4 * height(label)
    centred = abs(label[0] - box[0] - (box[2] - label[2])) + abs(
        label[1] - box[1] - (box[3] - label[3])
    ) < 0.3 * height(box)
    roomy = width(box) > 0.8 * height(box) and 0.3 < (inner[:, 3] - inner[:, 1]).max() / height(box) < 0.75
    return Patch(pixels, label, fill) if centred and roomy and not solid else None


def _is_plain(part: Pixels, paper: Pixels) -> bool:
    """Whether text lies on one colour. Over a photograph, ink cannot be told from background by colour."""
    distance = distance_from(part, paper)
    rim = np.concatenate([distance[0], distance[-1], distance[:, 0], distance[:, -1]])
    return bool((rim <= PAPER_GRAIN).mean() > 0.5 or (distance == 0).mean() > 0.4)


def _patches_of(pixels: Pixels, core: Core) -> list[Patch]:
    affine = None
    if core.angle:
        pixels, core, affine = _level(pixels, core)
    rough = _around(core, core.margin * 0.7, core.margin * 0.6, pixels)
    paper = paper_colour(crop(pixels, rough))
    if not _is_plain(crop(pixels, rough), paper):
        return [Patch(pixels, _around(core, core.margin * 0.8, core.margin * 0.7, pixels), None, affine)]
    faint = bool(distance_from(crop(pixels, _around(core, 0, 0, pixels)), paper).max() < INK_MOST)
    for _ in range(MOST_LENGTHENINGS):
        middle, rough = _around(core, 0, 0, pixels), _around(core, core.margin * 0.7, core.margin * 0.6, pixels)
        window = _around(core, core.margin * 2.5, core.margin * 1.5, pixels)
        blobs = find_blobs(pixels, window, middle, paper)
        own, tangled = own_blobs(blobs, core, window, len(pixels))
        if not len(own) or not (longer := lengthened(core, blobs, own, faint=faint)) or longer == core:
            break
        core = longer
    if not len(own):
        return [Patch(pixels, rough, None, affine)]
    box = union(own.tolist())
    if len(own) == 1 and (label := _on_badge(pixels, box, paper)):
        return [replace(label, to_picture=affine)]
    if len(tangled):
        own = np.concatenate([own, touching_letters(pixels, window, middle, box, paper)])
    covered, knots = union(own.tolist()), tangled[:, 2] - tangled[:, 0]
    short = max(covered[0] - middle[0], middle[2] - covered[2]) > 0.8 * height(box)
    if short or height(box) < 0.5 * core.thickness or knots[knots < 4 * height(box)].sum() > 0.6 * width(covered):
        return [Patch(pixels, rough, None, affine)]
    return [Patch(pixels, run, paper, affine) for run in runs_of(pixels, own)]


def patch_in(pixels: Pixels, box: Box) -> Patch:
    """The patch for a box that someone else found, drawn in to the ink when the box is roomy."""
    paper = paper_colour(crop(pixels, grow(box, 2)))
    blobs = find_blobs(pixels, box, box, paper)
    return Patch(pixels, union(blobs.tolist()) if len(blobs) else box, paper)


def count_dots(patch: Patch) -> int:
    """How many dots a masked password has, or 0 if the patch is anything else."""
    blobs = find_blobs(patch.pixels, patch.box, patch.box, paper_colour(crop(patch.pixels, grow(patch.box, 3))))
    if len(blobs) < 4:
        return 0
    sizes = blobs[:, 2:] - blobs[:, :2]
    even = np.ptp(sizes) <= 2 and np.ptp(blobs[:, 1]) <= 1 and np.ptp(np.diff(np.sort(blobs[:, 0]))) <= 2
    dot = crop(patch.pixels, tuple(blobs[0].tolist()))
    filled = np.array_equal(dot[len(dot) // 2, dot.shape[1] // 2] // 32, paper_colour(dot) // 32)
    return len(blobs) if even and filled and sizes.min() >= 3 else 0


def marks_of(patch: Patch) -> list[tuple[int, int]]:
    """The left and right of each stretch of inked columns: roughly one a letter in crisp text."""
    if patch.paper is None:
        return []
    ink = distance_from(crop(patch.pixels, patch.box), patch.paper).max(0)
    return [(patch.box[0] + start, patch.box[0] + end) for start, end in stretches((ink > 0.4 * ink.max()).tolist())]


def widest_gap(patch: Patch, near: float) -> tuple[int, int]:
    """The left and right of the word space that lies about x `near`."""
    _, top, _, bottom = patch.box
    left = max(patch.box[0], round(near - 0.7 * (bottom - top)))
    part = crop(patch.pixels, (left, top, max(left + 1, round(near + 0.7 * (bottom - top))), bottom))
    ink = distance_from(part, paper_colour(part) if patch.paper is None else patch.paper).max(0)
    gaps = stretches((ink <= ink.min() + INK_SHARE * np.ptp(ink)).tolist())
    start, end = max(gaps, key=lambda gap: gap[1] - gap[0])
    return left + start, left + end


def _continues(first: Patch, second: Patch) -> bool:
    a, b = first.box, second.box
    if share_inside(b, a) > 0.7 and height(b) > 0.4 * height(a):
        return True
    shared = min(a[3], b[3]) - max(a[1], b[1])
    if shared < 0.65 * max(height(a), height(b)):
        return False
    both_words = min(width(a), width(b)) > 1.5 * shared and np.array_equal(first.paper, second.paper)  # type: ignore[arg-type]
    return b[0] - a[2] < (WORD_GAP * shared if both_words else 0)


def _each_patch(pixels: Pixels, cores: list[Core]) -> Iterator[Patch]:
    bands = [content_key(pixels[top : top + BAND_ROWS]) for top in range(0, len(pixels), BAND_ROWS)]

    def remembered(core: Core) -> list[Patch]:
        _, top, _, bottom = _around(core, 0, CORE_SHRINK * core.thickness, pixels)
        key = core, len(pixels), *bands[top // BAND_ROWS : bottom // BAND_ROWS + 1]
        found = FOUND.get(key, lambda: [(patch.box, patch.paper) for patch in _patches_of(pixels, core)])
        return [Patch(pixels, box, paper) for box, paper in found]

    for core in cores:
        yield from _patches_of(pixels, core) if core.angle else remembered(core)


def find_patches(pixels: Pixels, cores: list[Core]) -> list[Patch]:
    """One patch a run of text, with the pieces of a line that the detector broke joined up again."""
    patches = sorted(_each_patch(pixels, cores), key=lambda patch: patch.box)
    joined: list[Patch] = []
    # Patches come from left to right, so only the last one on each row of pixels can be continued.
    last_on_row = np.full(len(pixels), -1)
    for patch in (patch for patch in patches if patch.to_picture is None):
        index = int(last_on_row[(patch.box[1] + patch.box[3]) // 2])
        if index >= 0 and _continues(joined[index], patch):
            joined[index] = Patch(pixels, union([joined[index].box, patch.box]), joined[index].paper)
        else:
            index = len(joined)
            joined.append(patch)
        last_on_row[patch.box[1] : patch.box[3]] = index
    return joined + [patch for patch in patches if patch.to_picture is not None]
