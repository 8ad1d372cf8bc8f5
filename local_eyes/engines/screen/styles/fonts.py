"""The size and weight of a line of text, from how its ink covers the pixels."""

import numpy as np

from local_eyes.engines.imaging.pixels import Floats

# Heights above the baseline, in ems. Common interface fonts are within about 6% of these.
ASCENDER_EM, CAPITAL_EM, X_HEIGHT_EM = 0.745, 0.715, 0.535
ASCENDERS, SHORT_LETTERS = set("bdfhkl()[]{}/|\\"), set("acegijmnopqrstuvwxyz")
# Chinese, Japanese and Korean letters fill this much of their em.
IDEOGRAPH_EM = 0.92
# Usual advances in ems, of narrow letters, wide ones, capitals and the rest.
NARROW, WIDE = set("fijlrtI.,:;'|!()[]/- "), set("mwMW@%")
NARROW_EM, WIDE_EM, CAPITAL_WIDTH_EM, PLAIN_EM = 0.3, 0.85, 0.65, 0.565
# Hinting rounds heights to whole pixels but leaves widths. Fonts differ more in width, so it may move a size this far.
WIDTH_PULL = 0.03
# The width of upright strokes in ems: about 0.09 at weight 400, 0.11 at 500 and 0.13 at 600.
BOLD_STEM_EM = 0.119


def stem_width(coverage: Floats) -> float:
    """Rows cross more upright strokes than any other kind, so the usual run of ink along a row is one of those."""
    flat = np.pad(coverage, ((0, 0), (1, 1))).ravel()
    # A run ends where the ink is thinnest, for letters may touch.
    dips = np.flatnonzero((flat[1:-1] <= flat[:-2]) & (flat[1:-1] < flat[2:]) & (flat[1:-1] < 0.5)) + 1
    if not len(dips):
        return 0
    widths = np.add.reduceat(flat, dips)[np.maximum.reduceat(flat, dips) > 0.5]
    return float(np.quantile(widths, 0.4)) if len(widths) else 0


def _heights(coverage: Floats) -> tuple[float, float, float]:
    """From the baseline to the top of the tallest letter and to that of the short ones; and the height of all ink."""
    rows = np.pad(coverage, ((1, 1), (0, 0)))
    reach = rows.max(1)
    inked = np.flatnonzero(reach > 0.2)
    top, bottom = inked[0] + 1 - min(1, reach[inked[0]] / 0.85), inked[-1] + min(1, reach[inked[-1]] / 0.85)
    steps = np.diff(rows, axis=0)
    starts, ends = np.maximum(steps, 0).sum(1), np.maximum(-steps, 0).sum(1)
    middle = int(top + 0.55 * (bottom - top))
    baseline = _edge(ends, middle + 1, len(ends))
    return baseline - top, baseline - _edge(starts, 0, middle), bottom - top


def _edge(strengths: Floats, first: int, last: int) -> float:
    """Where most strokes start or end, to a fraction of a row."""
    first = min(first, len(strengths) - 1)
    best = first + int(strengths[first : max(last, first + 1)].argmax())
    near = np.arange(max(0, best - 1), min(len(strengths), best + 2))
    weights = np.maximum(strengths[near] - 0.3 * strengths[best], 0) + 1e-6
    return float(near @ weights / weights.sum()) + 1


def measure_font_size(coverage: Floats, text: str) -> float | None:
    """The em in pixels. None for signs alone, whose height tells nothing."""
    letters = [char for char in text if char.isalnum()]
    if not letters or coverage.max() < 0.5:
        return None
    tall, short, whole = _heights(coverage)
    if any(char > "\u2e80" for char in letters):
        return whole / IDEOGRAPH_EM
    sizes = [short / X_HEIGHT_EM] if 2 * sum(char in SHORT_LETTERS for char in letters) > len(letters) else []
    if ASCENDERS.intersection(text):
        sizes += [tall / ASCENDER_EM] * 2
    elif not SHORT_LETTERS.issuperset(letters):
        sizes += [tall / CAPITAL_EM] * 2
    by_height = sum(sizes) / len(sizes)
    by_width = coverage.shape[1] / (sum(map(_advance, text)) - 0.08)
    return (
        by_height * (1 + float(np.clip((by_width / by_height - 1) / 2, -WIDTH_PULL, WIDTH_PULL)))
        if by_height > 0
        else None
    )


def _advance(char: str) -> float:
    return (
        NARROW_EM if char in NARROW else WIDE_EM if char in WIDE else CAPITAL_WIDTH_EM if char.isupper() else PLAIN_EM
    )
