"""Images that failed to load, known by the torn picture that Chromium draws in their place."""

from collections.abc import Iterator

import cv2
import numpy as np

from local_eyes.engines.checks.layout.context import LayoutContext
from local_eyes.engines.checks.layout.edges import StraightEdge, flipped, follow, median_steps, peaks
from local_eyes.engines.checks.naming import quoted
from local_eyes.engines.imaging.geometry import Box, grow, height, intersection, share_inside, union, width
from local_eyes.engines.imaging.pixels import Grey
from local_eyes.engines.page.model import LayoutIssue

# The icon is a sheet, 16 units square, with a green hill under a pale blue sky and a cloud.
_ICON_UNITS = 16
_HILL, _SKY, _CLOUD = (88, 174, 57), (198, 216, 244), (250, 251, 254)
_HILL_CENTRE = (6.3, 12.6)
_PROBES = [(6.5, 12.5, _HILL), (5.5, 13.5, _HILL), (4.5, 7.9, _SKY), (11.5, 7.9, _SKY), (8.5, 7.5, _SKY)]
_PROBES += [(5.9, 4.8, _CLOUD)]
_DENSITIES = (1, 1.25, 1.5, 1.75, 2, 2.5, 3)
# Levels per channel: enough for JPEG and for resampling.
_TOLERANCE = 30
# A green photograph has thousands of patches of the hill's colour, and none of them is on a flat sky.
_MAX_PATCHES = 300
# Units of the icon: the hill's width, of which resampling and the tear may leave less.
_HILL_WIDTHS = (4, 14)
# Of the icon and as much again to its right, the alt text's line covers at least this share.
_ALT_SHARE = 0.15


def find_broken_images(context: LayoutContext) -> Iterator[LayoutIssue]:
    for icon in _icons(context):
        frame = _frame(context, icon)
        beside = (icon[0], icon[1], icon[2] + width(icon), icon[3])
        alt = next((line for line in context.lines if share_inside(beside, line.box) > _ALT_SHARE), None)
        box = frame or (union([icon, alt.box]) if alt else icon)
        size = f" of {width(box)}x{height(box)} px" if frame else ""
        shows = f" and the alt text {quoted(alt.text)}" if alt and alt.text else ""
        yield LayoutIssue(
            "broken_image", f"An image{size} did not load: the browser shows its broken-image icon{shows}.", box
        )


def _icons(context: LayoutContext) -> list[Box]:
    if min(context.grey.shape) < _ICON_UNITS:
        return []
    # The hill is at least 4 pixels each way, so every second pixel finds it.
    coarse = cv2.resize(context.pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST)
    green = cv2.inRange(coarse, np.subtract(_HILL, _TOLERANCE), np.add(_HILL, _TOLERANCE))
    patches = [
        cv2.boundingRect(outline) for outline in cv2.findContours(green, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    ]
    hills = [(x, y, wide, tall) for x, y, wide, tall in patches if 2 <= wide <= 24 and tall <= min(wide, 10)]
    found: list[Box] = []
    for x, y, wide, tall in sorted(hills, key=lambda hill: -hill[2])[:_MAX_PATCHES]:
        icon = _icon_at(context, 2 * x + wide - 0.5, 2 * y + tall - 0.5, 2 * wide)
        if icon and not any(share_inside(icon, other) for other in found):
            found.append(icon)
    return found


def _icon_at(context: LayoutContext, x: float, y: float, hill_width: int) -> Box | None:
    """The icon whose hill is centred near (x, y), if the colours around it are the icon's."""
    fits = []
    for density in (density for density in _DENSITIES if _HILL_WIDTHS[0] <= hill_width / density <= _HILL_WIDTHS[1]):
        for dx, dy in np.ndindex(3, 3):
            left = round(x + (dx - 1 - _HILL_CENTRE[0]) * density)
            top = round(y + (dy - 1 - _HILL_CENTRE[1]) * density)
            icon = left, top, left + round(_ICON_UNITS * density), top + round(_ICON_UNITS * density)
            if intersection(icon, context.frame) == icon:
                fits.append((_colour_error(context, icon, density), icon))
    error, icon = min(fits, default=(_TOLERANCE, context.frame))
    return icon if error < _TOLERANCE else None


def _colour_error(context: LayoutContext, icon: Box, density: float) -> int:
    worst = 0
    for x, y, colour in _PROBES:
        seen = context.pixels[icon[1] + int(y * density), icon[0] + int(x * density)].tolist()
        worst = max(worst, *(abs(have - want) for have, want in zip(seen, colour, strict=True)))
        if worst >= _TOLERANCE:
            break
    return worst


def _frame(context: LayoutContext, icon: Box) -> Box | None:
    """The thin outline of an image that has a size of its own. The icon sits in its top left corner."""
    near = grow(icon, width(icon) // 4)
    side, top = (
        _outline(context.grey, near, context.text_height),
        _outline(context.grey.T, flipped(near), context.text_height),
    )
    return (side.x, top.x, top.end, side.end) if side and top else None


def _outline(grey: Grey, near: Box, unit: int) -> StraightEdge | None:
    below = (near[0], near[3], near[0] + width(near) // 4, near[3] + unit // 2)
    strength = median_steps(grey, below)
    for at in peaks(strength, 2):
        return follow(grey, near[0] + at, int(strength[at]), (below[1], below[3]), unit)
    return None
