"""When text first appeared. It is read only once it is stable, so its start is found by looking back."""

from collections.abc import Callable

import cv2

from local_eyes.engines.imaging.geometry import Box, height, width
from local_eyes.engines.imaging.pixels import Grey, crop
from local_eyes.engines.video.edge_points import EdgePoints
from local_eyes.engines.video.model import History
from local_eyes.engines.video.text.track import PRESENT_SHARE, letter_width, text_edges

# Pixels within which text that slides in is looked for, and how well it must correlate there.
SLIDE_SEARCH_PIXELS, MIN_SLIDE_CORRELATION = 320, 0.8


def line_onset(box: Box, history: History, *, may_slide: bool) -> float:
    """When the text now in `box` appeared, as far as the history reaches."""
    edges, now = text_edges(box, history), history[-1].grey

    def is_shown(grey: Grey) -> bool:
        is_in_place = edges.min_share_kept(grey, letter_width(box)) >= PRESENT_SHARE
        return is_in_place or (may_slide and _was_sliding_in(box, now, grey))

    return _since(is_shown, history)


def edges_onset(edges: EdgePoints, history: History) -> float:
    return _since(lambda grey: edges.share_kept(grey) >= PRESENT_SHARE, history)


def _since(holds: Callable[[Grey], bool], history: History) -> float:
    """The time from which something that is true of the last sample has been true without a break."""
    *earlier, (start, _) = history
    for time, grey in reversed(earlier):
        if not holds(grey):
            break
        start = time
    return start


def _was_sliding_in(box: Box, now: Grey, earlier: Grey) -> bool:
    """Whether the text was further along its row or column, in a place that it has since left."""
    left, top, right, bottom = box
    row = left - SLIDE_SEARCH_PIXELS, top, right + SLIDE_SEARCH_PIXELS, bottom
    column = left, top - SLIDE_SEARCH_PIXELS, right, bottom + SLIDE_SEARCH_PIXELS
    for path in (row, column):
        correlations = cv2.matchTemplate(crop(earlier, path), crop(now, box), cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(correlations)
        x, y = x + max(0, path[0]), y + max(0, path[1])
        match = x, y, x + width(box), y + height(box)
        is_elsewhere = best > MIN_SLIDE_CORRELATION and match != box
        if is_elsewhere and EdgePoints.find(earlier, match).share_kept(now) < PRESENT_SHARE:
            return True
    return False
