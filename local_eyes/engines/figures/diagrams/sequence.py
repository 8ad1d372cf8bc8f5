"""Telling a sequence diagram, whose lifelines and messages would pass for the edges and nodes of a flowchart."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from local_eyes.engines.figures.diagrams.shape import ClosedShape
from local_eyes.engines.figures.diagrams.strokes import FAINTEST
from local_eyes.engines.imaging.geometry import centre
from local_eyes.engines.imaging.masks import morphed, true_runs
from local_eyes.engines.imaging.neighbours import same_row
from local_eyes.engines.imaging.pixels import Mask, Pixels
from local_eyes.engines.page.lines import Line

# In text heights: the longest gap in a dashed line; how far from its participant's middle a lifeline or its activation
# bar lies; and how far short of a lifeline a message may end.
DASH_GAP, LIFELINE_REACH, END_GAP = 0.7, 0.7, 1.5
# Likewise: a lifeline starts this near below its participant, and goes on this far to both sides of a message.
START_GAP, PAST_MESSAGE = 1.5, 0.8
# Likewise: no two lifelines stand closer.
CLOSEST = 4
# From its start to a message, this share of a lifeline shows. Notes hide the rest.
DRAWN_SHARE = 0.75
# Two edges of a flowchart may merge by one such line.
FEWEST_MESSAGES = 2


def is_sequence_diagram(contrast: Pixels, shapes: Sequence[ClosedShape], lines: Sequence[Line], size: float) -> bool:
    """Whether upright lines hang from the top row of shapes, and level ones run between them like rungs."""
    first = min(shapes, key=lambda shape: shape.box[1]).box
    boxes = [shape.box for shape in shapes if same_row(shape.box, first)]
    # An actor is a symbol, with its name in no shape.
    boxes += [line.box for line in lines if same_row(line.box, first)]
    top, gap = first[3] + round(size / 2), round(DASH_GAP * size) | 1
    ink = contrast[top:] > FAINTEST / 2
    lifelines: dict[int, Mask] = {}
    for x in sorted(round(centre(box)[0]) for box in boxes) if len(ink) else ():
        reach = round(LIFELINE_REACH * size)
        drawn = morphed(ink[:, max(0, x - reach) : x + reach + 1].any(1).reshape(-1, 1), cv2.MORPH_CLOSE, gap, 1)
        if drawn[: round(START_GAP * size)].any() and x - max(lifelines, default=-np.inf) > CLOSEST * size:
            goes_on = morphed(drawn, cv2.MORPH_ERODE, round(2 * PAST_MESSAGE * size), 1)[:, 0] > 0
            lifelines[x] = goes_on & (np.cumsum(drawn) > DRAWN_SHARE * np.arange(len(drawn)))
    rungs = np.zeros(len(ink), bool)
    for left, right in pairwise(lifelines):
        between = ink[:, left + round(END_GAP * size) : right - round(END_GAP * size)].copy()
        for x0, y0, x1, y1 in (line.box for line in lines):
            if x0 < right and x1 > left:
                between[max(0, y0 - top) : max(0, y1 - top)] = False
        spanned = morphed(between, cv2.MORPH_DILATE, 1, gap).all(1)
        rungs |= spanned & lifelines[left] & lifelines[right]
    return len(true_runs(rungs)) >= FEWEST_MESSAGES
