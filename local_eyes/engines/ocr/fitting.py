"""From the detector's rough cores to exact boxes around the ink, one for each run of text."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, centre, grow, height, share_inside, union, width
from local_eyes.engines.imaging.ink import background_colour, distance_from
from local_eyes.engines.imaging.memo import Memo, content_key
from local_eyes.engines.imaging.pixels import Affine, Pixels, crop
from local_eyes.engines.ocr.blobs import (
    INK_LEAST,
    INK_MOST,
    SHORTEST_LETTER,
    WORD_GAP,
    find_blobs,
    lengthened,
    own_blobs,
    runs_of,
    stacked_lines,
    touching_letters,
)
from local_eyes.engines.ocr.detect import CORE_SHRINK, Core
from local_eyes.engines.ocr.patches import WORD_SHAPE, Patch

# Each lengthening of a core takes in a letter or two.
MOST_LENGTHENINGS = 24
# Grey levels by which a plain background varies in a scan.
SCAN_NOISE = 16
# A level core's patches are cached under the bands of the picture that they can depend on.
BAND_ROWS = 16
CORES_KEPT = 2048
# In the detector's margins, across and down: a line's likely extent, the box that it gets over a photograph, the window
# that its ink is sought in, and the cut-out in which a leaning one is levelled.
LIKELY, LOOSE, WINDOW, CUT_OUT = (0.7, 0.6), (0.8, 0.7), (2.5, 1.5), (3, 2)
# Length over thickness. A longer core is one line.
STACK_SHAPE = 4
# A background is plain when it has this share of a box's rim, or exactly this share of the box.
PLAIN_RIM, PLAIN_AREA = 0.5, 0.4
# The ink is no fit for a core if it stops short of it by so many heights, or has less than this share of its thickness,
# or if this share of its width touches other lines. What touches it for over so many heights is a rule.
LONGEST_SHORTFALL, THINNEST, MOST_TOUCHING, RULE_LENGTH = 0.8, 0.5, 0.6, 4
# A badge is at least so many pixels, and so wide for its height. Its label is off centre by less than the third share
# of its height, and has a share of it in this range.
SMALLEST_BADGE, BADGE_SHAPE, OFF_CENTRE, LABEL_HEIGHTS = 10, 0.8, 0.3, (0.3, 0.75)
# The counter of a bold O or 0 is this solid and this wide for its height, as a label is not.
COUNTER_FILL, COUNTER_SHAPE = 0.8, 0.4
# One patch is part of another when this share of it lies inside, and on its row when they share this much height.
INSIDE_SHARE, ROW_SHARE = 0.7, 0.65


def _around(core: Core, pixels: Pixels, margins: tuple[float, float] = (0, 0)) -> Box:
    reach_x, reach_y = core.length / 2 + margins[0] * core.margin, core.thickness / 2 + margins[1] * core.margin
    tall, wide = pixels.shape[:2]
    left, top = min(max(0, round(core.x - reach_x)), wide - 1), min(max(0, round(core.y - reach_y)), tall - 1)
    right, bottom = min(wide, round(core.x + reach_x)), min(tall, round(core.y + reach_y))
    return left, top, max(right, left + 1), max(bottom, top + 1)


def _level(pixels: Pixels, core: Core) -> tuple[Pixels, Core, Affine]:
    """A cut-out in which a leaning core lies level."""
    wide, tall = round(core.length + 2 * CUT_OUT[0] * core.margin), round(core.thickness + 2 * CUT_OUT[1] * core.margin)
    cos, sin = math.cos(math.radians(core.angle)), math.sin(math.radians(core.angle))
    turn = np.array([[cos, -sin], [sin, cos]])
    affine = np.column_stack([turn, (core.x, core.y) - turn @ (wide / 2, tall / 2)])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(pixels, affine, (wide, tall), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cut, np.uint8), Core(wide / 2, tall / 2, core.length, core.thickness, 0.0), affine


def _on_badge(pixels: Pixels, box: Box, background: Pixels) -> Patch | None:
    """The label of a filled pill or circle, if that is what a lone blob is."""
    fill = (
        background_colour(crop(pixels, grow(box, -1))) if min(width(box), height(box)) >= SMALLEST_BADGE else background
    )
    if distance_from(fill[None, None], background)[0, 0] < INK_LEAST:
        return None
    blobs = find_blobs(pixels, box, box, fill)
    inner = blobs[(blobs[:, :2] > box[:2]).all(1) & (blobs[:, 2:] < box[2:]).all(1)]
    if not len(inner):
        return None
    label = union(inner.tolist())
    inked = distance_from(crop(pixels, label), fill) > INK_MOST
    solid = inked.mean() > COUNTER_FILL and width(label) > COUNTER_SHAPE * height(label)
    centred = math.dist(centre(label), centre(box)) < OFF_CENTRE * height(box) / 2
    tallest = (inner[:, 3] - inner[:, 1]).max() / height(box)
    roomy = width(box) > BADGE_SHAPE * height(box) and LABEL_HEIGHTS[0] < tallest < LABEL_HEIGHTS[1]
    return Patch(pixels, label, fill) if centred and roomy and not solid else None


def _is_plain(part: Pixels, background: Pixels) -> bool:
    """Whether text lies on one colour. Over a photograph, ink cannot be told from background by colour."""
    distance = distance_from(part, background)
    rim = np.concatenate([distance[0], distance[-1], distance[:, 0], distance[:, -1]])
    if np.count_nonzero(rim <= SCAN_NOISE) > PLAIN_RIM * rim.size:
        return True
    return bool(np.count_nonzero(distance == 0) > PLAIN_AREA * distance.size)


def _stack_in(pixels: Pixels, core: Core) -> list[Patch]:
    """The lines of a core that covers several, as in a narrow cell whose words wrap."""
    if core.length > STACK_SHAPE * core.thickness:
        return []
    upright = replace(core, length=core.thickness, thickness=core.length) if core.angle > 45 else core
    middle, window = _around(upright, pixels), _around(upright, pixels, LOOSE)
    background = background_colour(crop(pixels, window))
    blobs = find_blobs(pixels, window, middle, background)
    whole = blobs[(blobs[:, 1] > window[1]) & (blobs[:, 3] < window[3])]
    return [Patch(pixels, box, background) for box in stacked_lines(whole)]


def _patches_of(pixels: Pixels, core: Core) -> list[Patch]:
    if stack := _stack_in(pixels, core):
        return stack
    affine = None
    if core.angle:
        pixels, core, affine = _level(pixels, core)
    rough = _around(core, pixels, LIKELY)
    background = background_colour(crop(pixels, rough))
    if not _is_plain(crop(pixels, rough), background):
        return [Patch(pixels, _around(core, pixels, LOOSE), None, affine)]
    faint = bool(distance_from(crop(pixels, _around(core, pixels)), background).max() < INK_MOST)
    for _ in range(MOST_LENGTHENINGS):
        middle, rough = _around(core, pixels), _around(core, pixels, LIKELY)
        window = _around(core, pixels, WINDOW)
        blobs = find_blobs(pixels, window, middle, background)
        own, touching = own_blobs(blobs, core, window, len(pixels))
        if not len(own) or not (longer := lengthened(core, blobs, own, faint=faint)) or longer == core:
            break
        core = longer
    if not len(own):
        return [Patch(pixels, rough, None, affine)]
    box = union(own.tolist())
    if len(own) == 1 and (label := _on_badge(pixels, box, background)):
        return [replace(label, to_picture=affine)]
    if len(touching):
        own = np.concatenate([own, touching_letters(pixels, window, middle, box, background)])
    covered, touching_widths = union(own.tolist()), touching[:, 2] - touching[:, 0]
    short = max(covered[0] - middle[0], middle[2] - covered[2]) > LONGEST_SHORTFALL * height(box)
    mostly_touching = touching_widths[touching_widths < RULE_LENGTH * height(box)].sum() > MOST_TOUCHING * width(
        covered
    )
    if short or mostly_touching or height(box) < THINNEST * core.thickness:
        return [Patch(pixels, rough, None, affine)]
    return [Patch(pixels, run, background, affine) for run in runs_of(pixels, own)]


def _continues(first: Patch, second: Patch) -> bool:
    a, b = first.box, second.box
    if share_inside(b, a) > INSIDE_SHARE and height(b) > SHORTEST_LETTER * height(a):
        return True
    shared = min(a[3], b[3]) - max(a[1], b[1])
    if shared < ROW_SHARE * max(height(a), height(b)):
        return False
    both_words = min(width(a), width(b)) > WORD_SHAPE * shared and np.array_equal(first.background, second.background)  # type: ignore[arg-type]
    return b[0] - a[2] < (WORD_GAP * shared if both_words else 0)


def _joined(patches: list[Patch], pixels: Pixels) -> list[Patch]:
    """With the pieces of a line that the detector broke joined up again."""
    patches = sorted(patches, key=lambda patch: patch.box)
    joined: list[Patch] = []
    # Patches come from left to right, so only the last one on each row of pixels can be continued.
    last_on_row = np.full(len(pixels), -1)
    for patch in (patch for patch in patches if patch.to_picture is None):
        index = int(last_on_row[(patch.box[1] + patch.box[3]) // 2])
        if index >= 0 and _continues(joined[index], patch):
            joined[index] = Patch(pixels, union([joined[index].box, patch.box]), joined[index].background)
        else:
            index = len(joined)
            joined.append(patch)
        last_on_row[patch.box[1] : patch.box[3]] = index
    return joined + [patch for patch in patches if patch.to_picture is not None]


_Fit = tuple[Box, Pixels | None]


class BoxFitter:
    def __init__(self) -> None:
        self.fitted = Memo(self._fit, CORES_KEPT, lambda job: job[1:])

    @staticmethod
    def _fit(jobs: Iterator[tuple[Pixels, Core, Hashable]]) -> Iterator[list[_Fit]]:
        return ([(patch.box, patch.background) for patch in _patches_of(pixels, core)] for pixels, core, _ in jobs)

    def fit(self, pixels: Pixels, cores: list[Core]) -> list[Patch]:
        """One patch a run of text."""
        bands = [content_key(pixels[top : top + BAND_ROWS]) for top in range(0, len(pixels), BAND_ROWS)]

        def surroundings(core: Core) -> Hashable:
            reach = (0.5 + CORE_SHRINK) * core.thickness
            return len(pixels), *bands[
                max(0, int(core.y - reach)) // BAND_ROWS : int(core.y + reach + 1) // BAND_ROWS + 1
            ]

        leaning = [patch for core in cores if core.angle for patch in _patches_of(pixels, core)]
        level = self.fitted.each((pixels, core, surroundings(core)) for core in cores if not core.angle)
        return _joined(leaning + [Patch(pixels, *fit) for fits in level for fit in fits], pixels)
