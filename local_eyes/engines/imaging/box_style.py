"""The fill, border and corner radius of a drawn box: a control or a region."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from local_eyes.engines.imaging.colours import as_colour
from local_eyes.engines.imaging.geometry import Box, grow, height, width
from local_eyes.engines.imaging.ink import background_colour
from local_eyes.engines.imaging.palette import hex_colour
from local_eyes.engines.imaging.pixels import Floats, Pixels, crop
from local_eyes.engines.page.model import Style

# The sides in the order in which `np.rot90` brings them to the top.
SIDES = ("top", "right", "bottom", "left")
# An edge is sought this far inside a box and this far outside, and a border may be this thick.
REACH_CSS_PX, SLACK_CSS_PX, THICKEST_BORDER_CSS_PX = 8, 3, 4
# Of the strongest step across a side. Smaller ones are gloss or an inner shadow.
EDGE_SHARE = 0.2
# Levels. A shadow fades in smaller steps than the first; a border differs from both its neighbours by the second.
FAINTEST_EDGE, FAINTEST_BORDER = 3, 7
# A border begins with a step of at least this share of its contrast, where a shadow swells gradually.
SHARP_SHARE = 0.6
LARGEST_RADIUS_CSS_PX = 48


@dataclass(frozen=True)
class SideProfile:
    """The usual colour of each row across one side, from the fill outwards."""

    fill: Floats
    rows: Floats  # those past the fill
    depth: int  # how far inside the box the fill ends

    def contrast(self, colour: Floats) -> float:
        """With the fill or the page, whichever is nearer."""
        return float(min(_distance(colour, self.fill), _distance(colour, self.rows[-1])))

    def band(self) -> tuple[Floats, int, int]:
        """The colour next to the fill, and the rows in which it starts and ends. A blended row may come first."""
        away = _distance(self.rows[:2], self.fill)
        start = int(len(away) > 1 and away[1] > away[0] + FAINTEST_BORDER and away[0] < 0.6 * away[1])
        colour = self.rows[start]
        alike = _distance(self.rows[start:], colour) <= max(FAINTEST_EDGE, 0.15 * self.contrast(colour))
        return colour, start, start + int(np.append(alike, False).argmin())

    def border(self, thickest: int) -> Floats | None:
        colour, start, end = self.band()
        if end - start > thickest or end >= len(self.rows):
            return None
        far = self.rows[min(end + 2, len(self.rows) - 1)]
        # One row whose lightness is between those on its two sides is only a smoothed edge, or a shadow's first.
        blend = end - start == 1 and (colour - far).sum() * (colour - self.fill).sum() < 0
        sharp = _distance(colour, self.rows[end]) >= max(FAINTEST_BORDER, SHARP_SHARE * float(_distance(colour, far)))
        return colour if sharp and not blend and _distance(colour, self.fill) >= FAINTEST_BORDER else None


def box_style(pixels: Pixels, box: Box, density: float) -> Style:
    sides = [_side(*_rotated(pixels, box, turns), density) for turns in range(4)]
    border, thicknesses = _border(sides, round(THICKEST_BORDER_CSS_PX * density))
    top, right, bottom, left = (
        side.depth - thick if side else 0 for side, thick in zip(sides, thicknesses, strict=True)
    )
    box = (box[0] + left, box[1] + top, box[2] - right, box[3] - bottom)
    corners = [
        _radius(*_rotated(pixels, box, turns), side, thicknesses[turns], density)
        for turns, side in enumerate(sides)
        if side and sides[turns - 1]
    ]
    return Style(
        background=_fill(crop(pixels, grow(box, -max(thicknesses) - 1)), density),
        radius=min(corners)[1] if corners else None,
        border=border,
    )


def _rotated(pixels: Pixels, box: Box, turns: int) -> tuple[Pixels, Box]:
    """The picture and the box, turned so that another side is on top."""
    for _ in range(turns):
        wide = pixels.shape[1]
        pixels, box = np.rot90(pixels), (box[1], wide - box[2], box[3], wide - box[0])
    return pixels, box


def _fill(inside: Pixels, density: float) -> str | None:
    """Judged near the rim, since a picture or a table may take most of a card."""
    if not inside.size:
        return None
    depth, step = max(1, round(3 * density)), 1 + max(inside.shape) // 100
    bands = (inside[:depth, ::step], inside[-depth:, ::step], inside[::step, :depth], inside[::step, -depth:])
    return hex_colour(as_colour(background_colour(np.concatenate([band.reshape(-1, 3) for band in bands])[None])))


def _distance(one: Floats, other: Floats) -> Floats:
    return np.asarray(np.abs(one - other).max(-1), np.float32)


def _side(pixels: Pixels, box: Box, density: float) -> SideProfile | None:
    """The top side, or None where none is drawn."""
    corner, reach = min(width(box) * 7 // 16, height(box) // 2, 100), round(REACH_CSS_PX * density)
    first, last = max(0, box[1] - reach), box[1] + min(reach, max(4, height(box) // 4))
    strip = crop(pixels, (box[0] + corner, first, box[2] - corner, last))[::-1, :: 1 + width(box) // 64]
    if len(strip) < 3 or not strip.size:
        return None
    rows = np.sort(strip, axis=1)[:, strip.shape[1] // 2].astype(np.float32)
    steps = _distance(rows[1:], rows[:-1])[: last - box[1] + round(SLACK_CSS_PX * density)]
    strong = steps >= max(FAINTEST_EDGE, EDGE_SHARE * steps.max())
    # The fill is two uniform rows at least; before them may lie a letter.
    ends = np.flatnonzero(strong[1:] & ~strong[:-1]) + 2
    return (
        SideProfile(rows[ends[0] - 2], rows[ends[0] :], first + len(rows) - int(ends[0]) - box[1])
        if len(ends)
        else None
    )


def _border(sides: list[SideProfile | None], thickest: int) -> tuple[str | None, list[int]]:
    """As CSS has it, followed by the sides when it is not on all; and its thickness on each side."""
    colours = [side.border(thickest) if side else None for side in sides]
    # The gap to a close neighbour looks like a border, but has the colour of the page.
    pages = [side.rows[-1] for side, colour in zip(sides, colours, strict=True) if side and colour is None]
    drawn = [
        one for one in colours if one is not None and all(_distance(one, page) >= FAINTEST_BORDER for page in pages)
    ]
    if not drawn:
        return None, [0] * len(sides)
    # A shadow falls downwards and blurs the other sides, so the first is the purest.
    colour, thicknesses = drawn[0], []
    for side in sides:
        close = side is not None and _distance(side.band()[0], colour) <= max(4, 0.6 * side.contrast(colour))
        thicknesses.append(side.band()[2] if side and close else 0)
    thickness = min(thickest, *filter(None, thicknesses))
    names = [name for name, thick in zip(SIDES, thicknesses, strict=True) if thick]
    words = [f"{thickness}px", hex_colour(as_colour(colour)), *(names if len(names) < len(SIDES) else ())]
    return " ".join(words), [min(thick, thickness) for thick in thicknesses]


def _radius(pixels: Pixels, box: Box, side: SideProfile, thickness: int, density: float) -> tuple[float, float]:
    """Of the top left corner: how badly the best-fitting drawing fits it, and that drawing's radius."""
    size = min(min(width(box), height(box)) // 2 + 1, round(LARGEST_RADIUS_CSS_PX * density))
    corner = crop(pixels, (box[0], box[1], box[0] + size, box[1] + size)).astype(np.float32)
    if size < 2 or corner.shape[:2] != (size, size):
        return np.inf, 0
    radii, whole, inner = _corners(size, thickness)
    outside, edge = side.rows[min(thickness + 1, len(side.rows) - 1)], side.band()[0] if thickness else side.fill
    # The squared error, expanded so that every radius costs a few dot products.
    seen, to_edge, to_fill = corner.reshape(-1, 3) - outside, edge - outside, side.fill - edge
    fit = 2 * (whole @ (seen @ to_edge) + inner @ (seen @ to_fill) - (whole * inner).sum(1) * (to_edge @ to_fill))
    fit -= (whole**2).sum(1) * (to_edge @ to_edge) + (inner**2).sum(1) * (to_fill @ to_fill)
    best = int(fit.argmax())
    errors = seen - np.outer(whole[best], to_edge) - np.outer(inner[best], to_fill)
    # Letters may stand inside, so the fit is judged near the outline.
    rim = _corners(size, thickness + 2)[2][best] < 1
    return float(np.abs(errors[rim]).mean() / max(1, np.abs(to_edge).max())), float(radii[best])


@lru_cache(16)
def _corners(size: int, thickness: int) -> tuple[Floats, Floats, Floats]:
    """Radii, and for each how much of every pixel the box covers, with its border and without."""
    radii = np.array([*range(min(size, 32)), *range(32, size, 2)], np.float32)[:, None, None]
    y, x = np.indices((size, size), np.float32) + 0.5
    depth = radii - np.hypot(np.maximum(radii - x, 0), np.maximum(radii - y, 0))
    depth = np.where((x < radii) & (y < radii), depth, np.minimum(x, y)).reshape(len(radii), -1)
    return radii.ravel(), np.clip(depth + 0.5, 0, 1), np.clip(depth + 0.5 - thickness, 0, 1)
