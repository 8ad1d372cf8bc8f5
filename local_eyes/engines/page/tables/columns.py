"""Where a table's columns part: at its rules, and in the white space that its rows share. A cut is such an x."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from local_eyes.engines.imaging.geometry import Box, centre, height
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.tables.cell_text import is_numeric
from local_eyes.engines.page.tables.rules import Rules

# Between ruled columns, white space parts two more only when this many rows, and this share of all, have it.
FEWEST_ROWS_BETWEEN_RULES, SHARE_BETWEEN_RULES = 3, 0.4
# In text heights: the widest space of justified text.
STRETCHED = 4


def ruled_cuts(rows: Sequence[list[Line]], rules: Rules, box: Box) -> list[float]:
    """The x of each rule that runs down through a row of the table."""
    middles = [centre(row[0].box)[1] for row in rows]
    cuts: list[float] = []
    for rule in rules.vertical.between(box[0], box[2]):
        passed = rows[bisect_left(middles, rule.start) : bisect_right(middles, rule.end)]
        # A short one may be the side of a picture that opens a row.
        parts = 2 * len(passed) > len(rows) or any(row[0].box[0] < rule.place < row[-1].box[0] for row in passed)
        if parts and len(passed) >= min(2, len(rows) - 1) and not (cuts and rule.place - cuts[-1] <= rules.slack):
            cuts.append(rule.place)
    return cuts


def with_unruled_cuts(rows: Sequence[list[Line]], ruled: Sequence[float], box: Box) -> list[float]:
    """The fewest cuts that part all neighbours in a row, leaving out gaps that more rows cover than share."""
    left = box[0]
    # Between rules, words are also pulled apart by justified text.
    gaps = [
        (a.box[2], b.box[0])
        for row in rows
        for a, b in pairwise(row)
        if a.box[2] < b.box[0]
        and (
            len(ruled) < 2
            or is_numeric(a.text)
            or is_numeric(b.text)
            or b.box[0] - a.box[2] > STRETCHED * height(a.box)
        )
    ]
    covering = _coverage([line.box[::2] for row in rows for line in row], box)
    sharing = _coverage(gaps, box)
    fewest = max(FEWEST_ROWS_BETWEEN_RULES, SHARE_BETWEEN_RULES * len(rows)) if ruled else 1
    # Fewest lines cut through first, then most rows parted.
    scores = np.where((sharing > covering) & (sharing >= fewest), sharing - covering * len(rows), -np.inf)
    cuts = list(ruled)
    for start, end in sorted(set(gaps), key=lambda gap: gap[1] - gap[0]):
        if bisect_left(cuts, start - 1) == bisect_right(cuts, end + 1):
            within = scores[start - left : end - left]
            if (best := within.max()) > -np.inf:
                places = np.flatnonzero(within == best)
                insort(cuts, start + int(places[len(places) // 2]) + 0.5)
    return cuts


def _coverage(spans: Sequence[tuple[int, ...]], box: Box) -> np.ndarray:
    """For each x of the box, how many of the spans hold it."""
    size = box[2] - box[0] + 1
    starts, ends = (np.array(spans, np.int64).reshape(-1, 2) - box[0]).T
    return np.cumsum(np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size))
