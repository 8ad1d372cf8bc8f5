"""Powers of ten on a value axis: in its ticks, or in a multiplier at its end."""

import re
from dataclasses import replace

from local_eyes.engines.figures.charts.numbers import parse_number
from local_eyes.engines.figures.charts.scales import Scale
from local_eyes.engines.figures.colours import background_at, channel_distance
from local_eyes.engines.imaging.geometry import (
    grow,
    height,
    share_inside,
)
from local_eyes.engines.imaging.masks import components
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.page.lines import Line

_MULTIPLIER = re.compile(r"(?:[1l]e(?P<power>[-−]?\d+)|[×x] ?(?P<ten>10\S+?))?(?P<offset>[+−-]\d[\d.]*(?:e\d+)?)?")


def with_exponents_restored(pixels: Pixels, scale: Scale) -> Scale:
    """Powers of ten whose exponents were read as level digits make a fine linear scale: 101, 102, 103."""
    if scale.logarithmic or not all(re.fullmatch(r"10\d", tick.text) for tick in scale.ticks):
        return scale
    box = scale.ticks[0].box
    ink = channel_distance(crop(pixels, box), background_at(pixels, box))
    glyphs = sorted(components(ink > ink.max() / 2)[1])
    if not glyphs or glyphs[-1][3] > glyphs[0][3] - 0.2 * height(box):
        return scale
    return replace(scale, intercept=scale.intercept - 100, logarithmic=True)


def axis_multiplier(line: Line, scale: Scale, size: float) -> tuple[float, float] | None:
    """The factor and offset of a `1e6` or `×10⁶` at the end of the axis."""
    left, top, right, bottom = scale.box
    if scale.vertical:
        zone = left, round(top - scale.step - 2 * size), round(right + 8 * size), top
    else:
        zone = round(right - 4 * size), top, round(right + scale.step), round(bottom + 3 * size)
    if line in scale.ticks or share_inside(line.box, grow(zone, round(size))) < 0.8:
        return None
    found = _MULTIPLIER.fullmatch(line.text.strip())
    if not found or not (found["power"] or found["ten"] or (found["offset"] or "").startswith("+")):
        return None
    factor = parse_number(found["ten"] or f"1e{found['power'] or 0}")
    offset = parse_number(found["offset"] or "0")
    return (factor.value, offset.value) if factor and offset else None
