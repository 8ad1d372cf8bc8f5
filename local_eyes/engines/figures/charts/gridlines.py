"""The exact places of an axis's ticks, from its grid lines or tick marks."""

import numpy as np

from local_eyes.engines.figures.charts.scales import Floats, Scale
from local_eyes.engines.imaging.geometry import (
    Box,
    centre,
)
from local_eyes.engines.imaging.ink import grey
from local_eyes.engines.imaging.pixels import Pixels

# Levels. The faintest grid line stands out by more.
FAINTEST_RULE = 6


def snapped(pixels: Pixels, scale: Scale, box: Box) -> Scale:
    """The scale, moved from its labels' centres to the grid lines or tick marks that they belong to."""
    places = rule_places(pixels, np.array(scale.places), box, scale.box, scale.vertical, scale.text_height)
    return scale if places is None else scale.moved_to(places)


def rule_places(pixels: Pixels, places: Floats, box: Box, labels: Box, vertical: bool, size: float) -> Floats | None:
    """The thin lines near these places, if most have one: across the plot, or short ones next to the labels."""
    reach, margin = round(size), round(size) + 4
    along = int(vertical)
    low, high = max(0, int(places[0]) - margin), int(places[-1]) + margin
    shade = grey(pixels[low:high, box[0] : box[2]] if vertical else pixels[box[1] : box[3], low:high]).astype(np.int16)
    shade = shade if vertical else shade.T
    if centre(labels)[1 - along] > centre(box)[1 - along]:
        shade = shade[:, ::-1]
    side = max(2, round(size / 7))
    padded = np.pad(shade, ((side, side), (0, 0)), "edge")
    above, below = shade - padded[: -2 * side], shade - padded[2 * side :]
    ridge = np.minimum(np.minimum(np.abs(above), np.abs(below)) * (np.sign(above) == np.sign(below)), 60)
    for profile in (
        np.quantile(ridge[:, ::3], 0.7, axis=1),
        np.sort(ridge[:, : round(1.2 * size)], axis=1)[:, -3:].min(1),
    ):
        shifts = np.arange(-reach, reach + 1)
        rows = np.clip((places - low).astype(int)[:, None] + shifts, 1, len(profile) - 2)
        near = np.maximum(profile[rows], np.maximum(profile[rows - 1], profile[rows + 1]))
        agreed = np.flatnonzero((near >= FAINTEST_RULE / 2).mean(0) > 0.6)
        if not len(agreed):
            continue
        middle = rows[:, agreed[np.abs(shifts[agreed]).argmin()]]
        window = np.clip(middle[:, None] + np.arange(-side - 1, side + 2), 0, len(profile) - 1)
        weights = profile[window].astype(float)
        seen = weights.max(1) >= FAINTEST_RULE / 2
        found = (weights * window).sum(1)[seen] / weights.sum(1)[seen] + low + 0.5
        if len(found) > 1:
            fitted = np.polyval(np.polyfit(places[seen], found, 1), places)
            if np.abs(fitted[seen] - found).max() < 1.5:
                return np.asarray(fitted, float)
    return None
