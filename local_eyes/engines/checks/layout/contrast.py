"""Text too faint to read, by WCAG's contrast ratio."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import sub

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.checks.layout.context import LayoutContext
from local_eyes.engines.checks.layout.edges import box_around
from local_eyes.engines.checks.layout.faint_text import find_faint_text
from local_eyes.engines.checks.naming import name, quoted
from local_eyes.engines.imaging.colours import Colour, chroma
from local_eyes.engines.imaging.geometry import Box, area, grow, height, share_inside, union, width
from local_eyes.engines.imaging.ink_colour import ink_colour
from local_eyes.engines.imaging.palette import hex_colour
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import FIELDS, LayoutIssue

# WCAG wants 3:1 of even the largest text. Many good designs fall just short, with white on a bright brand colour, and
# a shrunken screenshot pales thin strokes; under this ratio the text is hard to read whatever its size and weight.
MIN_RATIO = 2.5
# Below this there is no ink at all, and the box was not text.
_NO_INK_RATIO = 1.04
# A shorter run may have no stroke wide enough to show its colour.
_MIN_CHARS = 3
# What OCR is less sure of may be a pattern, which is faint by design.
_MIN_CONFIDENCE = 0.5
# One CSS rule is behind all text of the same colours, so a few examples serve.
MAX_PER_COLOUR_PAIR = 4
# A coloured button that is faded to look disabled keeps this much chroma, in levels; an enabled one has more.
_FADED_CHROMA = range(25, 90)
# A dialog's backdrop leaves at most this share of the page's brightness.
_DIMMED = 0.81
# Of the picture, a dialog takes less than this share; of a light dialog, more than that share is bright.
_LARGEST_DIALOG, _LIGHT_DIALOG = 0.8, 0.6

_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4).astype(np.float32)
_LUMINANCE_WEIGHTS = np.array([[0.2126, 0.7152, 0.0722]], np.float32)


@dataclass(frozen=True)
class Contrast:
    ratio: float
    ink: Colour
    background: Colour


def _measure(pixels: NDArray[np.uint8], box: Box) -> Contrast:
    """The contrast of the text in `box`, between the colours that its style sheet had."""
    if (ink := ink_colour(pixels, box)) is None:
        return Contrast(1, (0, 0, 0), (0, 0, 0))
    light = _luminance(np.array([[ink.colour, ink.background]], np.uint8))
    return Contrast(float(light.max() / light.min()), ink.colour, ink.background)


def _is_faint(pixels: NDArray[np.uint8], box: Box) -> bool:
    """Whether even its strongest pixel is, against the usual colour around it. Blur only ever pales text."""
    light = _luminance(crop(pixels, grow(box, 1)))
    background = float(np.median(light[[0, -1]]))
    return max(background / float(light.min()), float(light.max()) / background) < MIN_RATIO


def _luminance(patch: NDArray[np.uint8]) -> NDArray[np.float32]:
    """With the flare that WCAG adds, so that a contrast is a plain ratio."""
    return np.asarray(cv2.transform(cv2.LUT(patch, _LINEAR), _LUMINANCE_WEIGHTS) + 0.05, np.float32)


def find_low_contrast(context: LayoutContext) -> Iterator[LayoutIssue]:
    faint = [run for line in (*context.lines, *find_faint_text(context)) for run in _faint_runs(context, line)]
    dialog = _dialog_over_backdrop(context) if faint else None
    alike = defaultdict(list)
    for run, contrast in faint:
        if not _is_faint_by_design(context, run, contrast) and (dialog is None or share_inside(run.box, dialog) > 0.5):
            alike[tuple(level >> 5 for level in contrast.background), round(contrast.ratio * 4)].append((run, contrast))
    for runs in alike.values():
        for place, (run, contrast) in enumerate(runs[:MAX_PER_COLOUR_PAIR], 1):
            control = context.control_holding(run.box)
            where = f" in the {control.type}" if control else ""
            more = len(runs) - place if place == MAX_PER_COLOUR_PAIR else 0
            yield LayoutIssue(
                "low_contrast",
                f"The {name(run)}{where} has a contrast of {contrast.ratio:.2f}:1 ({hex_colour(contrast.ink)} on "
                f"{hex_colour(contrast.background)}); WCAG asks for 4.5:1, or 3:1 for large text."
                + (f" {more} more like it follow, from {quoted(runs[place][0].text)} on." if more else ""),
                run.box,
            )


def _faint_runs(context: LayoutContext, line: Line) -> Iterator[tuple[Line, Contrast]]:
    """The stretches of a line that are faint: a link or a note may have a colour of its own."""
    if line.confidence < _MIN_CONFIDENCE or _is_strong_throughout(context, line.box):
        return
    words = [word for word in line.words() if any(map(str.isalnum, word.text))]
    for faint, group in groupby(words, lambda word: _is_faint(context.pixels, _core(context, word.box))):
        run = list(group)
        text, box = " ".join(word.text for word in run), union(word.box for word in run)
        whole = len(run) == len(words)
        if faint and len(text) >= (_MIN_CHARS if whole else 2 * _MIN_CHARS):
            contrast = _measure(context.pixels, _core(context, box))
            if _NO_INK_RATIO < contrast.ratio < MIN_RATIO:
                yield (line if whole else Line(text, box)), contrast


def _is_strong_throughout(context: LayoutContext, box: Box) -> bool:
    """Whether strong ink comes too often for a faint word to fit in between. It spares measuring each word."""
    light = _luminance(crop(context.pixels, grow(box, 1)))
    strong = [-1, *(light.max(axis=0) >= MIN_RATIO * light.min(axis=0)).nonzero()[0].tolist(), light.shape[1]]
    widest_gap: int = max(map(sub, strong[1:], strong))
    return widest_gap < min(height(box), width(box) / 2)


def _core(context: LayoutContext, box: Box) -> Box:
    """A word without its ends, where its box may take in a stronger neighbour."""
    trim = min(height(box) // 2, width(box) // 5)
    left = min(box[0] + trim, width(context.frame) - 1)
    return left, box[1], max(left + 1, box[2] - trim), box[3]


def _is_faint_by_design(context: LayoutContext, run: Line, contrast: Contrast) -> bool:
    """Placeholders and disabled controls are meant to recede."""
    control = context.control_holding(run.box)
    if control and ("disabled" in control.state or (control.type in FIELDS and not control.value)):
        return True
    if (
        control
        and control.type == "button"
        and chroma(contrast.background) in _FADED_CHROMA
        and chroma(contrast.ink) < _FADED_CHROMA.start
    ):
        return True
    return any("disabled" in element.state and element.label == run.text for element in context.elements)


def _dialog_over_backdrop(context: LayoutContext) -> Box | None:
    """The one panel that holds everything bright, when the rest of the page's text is dimmed around it."""
    sample = np.ascontiguousarray(context.grey[:: context.hairline, :: context.hairline])
    bright = (sample > int(_DIMMED * int(sample.max()))).view(np.uint8)
    x, y, wide, tall = (side * context.hairline for side in cv2.boundingRect(bright))
    lit = x, y, x + wide, y + tall
    if not wide or area(lit) > _LARGEST_DIALOG * area(context.frame):
        return None
    # A light dialog is bright all over; of a dark one, only the text is.
    filled = cv2.countNonZero(bright) * context.hairline**2 > _LIGHT_DIALOG * area(lit)
    dialog = lit if filled else box_around(context.grey, lit, 3 * context.text_height)
    return dialog if dialog and sum(share_inside(line.box, dialog) < 0.5 for line in context.lines) > 1 else None
