"""Text so faint that OCR passes over it, which is the worst case of low contrast."""

from collections.abc import Iterator

import cv2
import numpy as np

from local_eyes.engines.checks.layout.context import SHORTEST_WORD, USUAL_TEXT_HEIGHT, LayoutContext
from local_eyes.engines.checks.layout.edges import MIN_STEP, steps
from local_eyes.engines.imaging.geometry import Box, grow, height, intersection, shift, width
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.ocr import read_box
from local_eyes.engines.page.lines import Line

# Grey levels between a stroke and its background. OCR finds anything stronger by itself.
_STRONGEST_STROKE = 60
# Each candidate costs one recognition.
MAX_CANDIDATES = 4
# Stretched noise reads as letters too, but doubtfully.
_MIN_CONFIDENCE = 0.8
# Pixels at 1x: the lower-case letters of the smallest type in use.
_MIN_HEIGHT = 6
# Shares of a row's pixels that are strokes: just outside a line of text, and through it.
_BLANK_ROW, _TEXT_ROW = 0.05, 0.3


def find_faint_text(context: LayoutContext) -> Iterator[Line]:
    for box in sorted(_candidates(context), key=width, reverse=True)[:MAX_CANDIDATES]:
        x0, y0, x1, y1 = intersection(grow(box, 2), context.frame)
        # A strong full stop or bullet at either end must not set the range.
        inner = crop(context.grey, _without_ends(box))
        patch = context.grey[y0:y1, x0:x1].clip(inner.min(), inner.max())
        stretched = cv2.normalize(patch, np.empty(0, np.uint8), 0, 255, cv2.NORM_MINMAX)
        line = read_box(np.dstack([stretched] * 3).astype(np.uint8), shift(box, -x0, -y0))
        if line.confidence >= _MIN_CONFIDENCE and sum(map(str.isalpha, line.text)) >= SHORTEST_WORD:
            yield Line(line.text, box, line.confidence)


def _candidates(context: LayoutContext) -> Iterator[Box]:
    """Rows of weak upright strokes on plain background, outside the lines that were read."""
    stride = context.hairline
    grey = np.ascontiguousarray(context.grey[::stride, ::stride])
    if min(grey.shape) < USUAL_TEXT_HEIGHT:
        return
    strokes = cv2.absdiff(grey[:, 1:], grey[:, :-1])
    cv2.inRange(strokes, np.array(MIN_STEP), np.array(_STRONGEST_STROKE), dst=strokes)
    for line in context.lines:
        x0, y0, x1, y1 = (max(0, edge // stride) for edge in grow(line.box, 2 * stride))
        strokes[y0:y1, x0:x1] = 0
    words = cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, np.ones((1, USUAL_TEXT_HEIGHT), np.uint8), dst=strokes)
    # Every outline, since text lies inside the outlines of cards.
    for outline in cv2.findContours(words, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, wide, tall = cv2.boundingRect(outline)
        if _MIN_HEIGHT <= tall <= 4 * USUAL_TEXT_HEIGHT and wide > 2 * tall:
            box = x * stride, y * stride, (x + wide + 1) * stride, (y + tall) * stride
            if _looks_like_faint_text(context, box):
                yield box


def _without_ends(box: Box) -> Box:
    return box[0] + height(box), box[1], box[2] - height(box) // 2, box[3]


def _looks_like_faint_text(context: LayoutContext, box: Box) -> bool:
    x0, y0, x1, y1 = _without_ends(box)
    rows = np.abs(steps(context.grey, (x0, y0 - 3, x1, y1 + 3)))
    busy = (rows >= MIN_STEP).mean(axis=1)
    return bool(rows.max() <= _STRONGEST_STROKE and max(busy[0], busy[-1]) < _BLANK_ROW and busy.max() > _TEXT_ROW)
