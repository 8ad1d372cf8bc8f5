"""A page's text layer, as runs of words that stand side by side."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, union, width
from local_eyes.media.documents.pdf.canvas import Bounds, Canvas
from local_eyes.media.documents.pdf.characters import Characters, Setting
from local_eyes.media.documents.pdf.spelling import (
    LINE_END_HYPHENS,
    RIGHT_TO_LEFT,
    STRIKE,
    as_typed,
    in_reading_order,
)
from local_eyes.media.documents.turns import lean, quarter_turns

# All in ems. Justified text stretches a space almost this far; gutters and table cells lie further apart.
MAX_WORD_GAP = 0.9
MAX_OVERLAP = 0.5
# Pieces closer than this are one word, such as a letter and its superscript.
MAX_JOINED_GAP = 0.1
ASCENT, DESCENT = 0.75, 0.2
# Mathematical fonts come near this. Beyond it, the stated size means nothing.
MAX_FONT_HEIGHT = 4
# A scan's own text layer may lean this far, in degrees. Steeper text is a watermark or a stamp.
MAX_LEAN = 12

Edges = NDArray[np.float32]

_LINE_END = re.compile(f"[{LINE_END_HYPHENS}]{STRIKE}?")
_IDEOGRAPHS = re.compile("[\u3000-\u9fff\ufe10-\ufe4f\uff00-\uffef]+")


@dataclass(frozen=True)
class Run:
    text: str
    box: Box
    quarters: int | None = 0
    """Clockwise turns that would put it upright; None when it runs at a slant."""
    font_size: float | None = None
    """In pixels."""
    bold: bool = False
    mapped: bool = True
    """False when the font does not say which letters its shapes are."""
    pitch: float | None = None
    """The width of a character in pixels, in a monospaced font."""
    char_x: tuple[float, ...] = ()
    """The centre of each character, when the run is upright."""


def read_layer(characters: Characters, canvas: Canvas) -> list[Run]:
    """In the order in which the page draws them."""
    runs = [] if characters.is_space.all() else _Reader(characters, canvas).runs()
    return _join_vertical(runs) if _IDEOGRAPHS.search(characters.text) else runs


class _Frame:
    """Where a page's words start and end along one direction of writing, and how low and high they reach across it."""

    def __init__(self, start: Edges, end: Edges, low: Edges, high: Edges) -> None:
        self.start, self.end, self.low, self.high = (edges.tolist() for edges in (start, end, low, high))
        shared = np.minimum(high[1:], high[:-1]) - np.maximum(low[1:], low[:-1])
        is_level = 2 * shared >= np.minimum((high - low)[1:], (high - low)[:-1])
        gaps = np.maximum(start[1:] - end[:-1], start[:-1] - end[1:])
        self.gap_after: list[float] = [*np.where(is_level, gaps, np.inf).tolist(), math.inf]

    def end_of_run(self, word: int, size: float) -> int:
        least, most = -MAX_OVERLAP * size, MAX_WORD_GAP * size
        while least <= self.gap_after[word] < most:
            word += 1
        return word + 1


class _Reader:
    """Calls into pdfium cost most, so it asks about fonts only once a run."""

    def __init__(self, characters: Characters, canvas: Canvas) -> None:
        self._characters = characters
        self._canvas = canvas
        self._text = characters.text
        is_space = characters.is_space
        ends_word = np.append(is_space[1:], True)
        ends_word[[match.end() - 1 for match in _LINE_END.finditer(self._text)]] = True
        starts = np.flatnonzero(~is_space & np.append(True, (is_space | ends_word)[:-1]))
        self._ends = np.column_stack([starts, np.flatnonzero(~is_space & ends_word)])
        self._spans = list(zip(starts.tolist(), (self._ends[:, 1] + 1).tolist(), strict=True))
        self._lengths: list[int] = (self._ends[:, 1] - starts + 1).tolist()
        inked = np.flatnonzero(~is_space)
        centres = np.interp(np.arange(len(is_space)), inked, canvas.centres_x(characters.rects)[inked])
        self._char_x: list[float] = centres.tolist()

    def runs(self) -> list[Run]:
        firsts, lasts = (self._characters.rects.take(ends, axis=0) for ends in self._ends.T)
        (left, bottom, _, _), (_, _, right, top) = np.minimum(firsts, lasts).T, np.maximum(firsts, lasts).T
        frames = _Frame(left, right, bottom, top), _Frame(bottom, top, left, right)
        runs, first, count = [], 0, len(self._spans)
        while first < count:
            setting = self._setting(first)
            frame = frames[quarter_turns(setting.angle) % 2]
            if _is_slanted(setting.angle):  # its box covers other lines, so only the angle tells what belongs to it
                after = next((n for n in range(first, count) if self._setting(n).angle != setting.angle), count)
            else:
                after = frame.end_of_run(first, setting.size)
            runs.append(self._run(first, after, frame, setting))
            first = after
        return runs

    def _setting(self, word: int) -> Setting:
        return self._characters.setting(self._spans[word][0])

    def _run(self, first: int, after: int, frame: _Frame, setting: Setting) -> Run:
        # The longest word is the least likely to be a bullet, a superscript or a symbol.
        typical = max(range(first, after), key=self._lengths.__getitem__)
        span = self._spans[typical]
        size = setting.size if typical == first else self._setting(typical).size
        quarters, slanted = quarter_turns(setting.angle), _is_slanted(setting.angle)
        start, end = min(frame.start[first:after]), max(frame.end[first:after])
        low, high = frame.low[typical], frame.high[typical]
        # A font for vertical writing stands upright and steps downwards.
        downwards = high - low > 1.5 * max(size, end - start) and bool(_IDEOGRAPHS.fullmatch(self._text, *span))
        if slanted or downwards:
            low, high = min(frame.low[first:after]), max(frame.high[first:after])
        elif not size / MAX_FONT_HEIGHT < high - low < size * MAX_FONT_HEIGHT:
            size = high - low  # a font of drawn shapes has a scale of its own
        else:
            # Fonts claim any height, so it is taken from the baseline and the size.
            origin = self._characters.origin(span[0])
            baseline = origin.real if quarters % 2 else origin.imag
            below, above = (DESCENT, ASCENT) if quarters in (0, 3) else (ASCENT, DESCENT)
            low, high = baseline - below * size, baseline + above * size
        bounds: Bounds = (low, start, high, end) if quarters % 2 else (start, low, end, high)
        is_bold, is_fixed = self._characters.font(self._spans[first][0])
        if is_bold or is_fixed:
            ends_bold, ends_fixed = self._characters.font(self._spans[after - 1][0])
            is_bold, is_fixed = is_bold and ends_bold, is_fixed and ends_fixed
        drawn = slice(self._spans[first][0], self._spans[after - 1][1])
        text = as_typed(self._spell(first, after, frame, setting))
        turn = None if slanted else (quarters - downwards - self._canvas.quarters) % 4
        return Run(
            text,
            self._canvas.box(bounds),
            turn,
            round(size, 1) * self._canvas.scale,
            is_bold,
            self._characters.is_mapped(span[0]),
            (frame.end[typical] - frame.start[typical]) / self._lengths[typical] * self._canvas.scale
            if is_fixed
            else None,
            self._places(text, drawn) if turn == 0 else (),
        )

    def _places(self, text: str, drawn: slice) -> tuple[float, ...]:
        """The x of each character of a run's spelling, or none when they cannot be matched."""
        if not text.isascii() and RIGHT_TO_LEFT.search(text):
            return ()
        if len(text) == drawn.stop - drawn.start and "~~" not in text:
            return tuple(self._char_x[drawn])
        pairs = zip(self._text[drawn], self._char_x[drawn], strict=True)
        places = [x for shape, x in pairs if shape not in (STRIKE, "\r", "\n") for _ in as_typed(shape)]
        if len(places) != len(text.replace("~~", "")):
            return ()
        for count, mark in enumerate(re.finditer("~~", text)):  # each stands with the letter that it adjoins
            places[mark.start() : mark.start()] = [places[min(mark.start() - count % 2, len(places) - 1)]] * 2
        return tuple(places)

    def _spell(self, first: int, after: int, frame: _Frame, setting: Setting) -> str:
        drawn = self._text[self._spans[first][0] : self._spans[after - 1][1]]
        if not drawn.isascii() and RIGHT_TO_LEFT.search(drawn):
            words = sorted(range(first, after), key=frame.start.__getitem__, reverse=quarter_turns(setting.angle) >= 2)
            return in_reading_order([self._leftwards(*self._spans[word]) for word in words])
        if drawn.isprintable():
            return drawn
        # pdfium begins a new line at every superscript.
        text = self._text[slice(*self._spans[first])]
        for word in range(first + 1, after):
            start, end = self._spans[word]
            is_spaced = self._text[start - 1] == " " or frame.gap_after[word - 1] > MAX_JOINED_GAP * setting.size
            text += " " * is_spaced + self._text[start:end]
        return text

    def _leftwards(self, start: int, end: int) -> str:
        """pdfium puts most Hebrew and Arabic words in reading order, and leaves some as they were drawn."""
        letters = [match.start() for match in RIGHT_TO_LEFT.finditer(self._text, start, end)]
        word = self._text[start:end]
        is_as_drawn = letters and self._characters.step(letters[0], letters[-1]).real > 0
        return "".join(re.findall(rf"(?:[A-Za-z\d]{STRIKE}?)+|.{STRIKE}?", word)[::-1]) if is_as_drawn else word


def _is_slanted(angle: float) -> bool:
    return lean(angle) > MAX_LEAN


def _join_vertical(runs: list[Run]) -> list[Run]:
    """Browsers draw vertical Japanese and Chinese one character at a time."""
    joined: list[Run] = []
    for run in runs:
        if joined and len(run.text) == 1 and _IDEOGRAPHS.fullmatch(joined[-1].text + run.text):
            above = joined[-1]
            offset = max(abs(run.box[0] - above.box[0]), abs(run.box[1] - above.box[3]))
            # Once a column has begun, its punctuation may stand off to one side.
            if offset < width(run.box) * (1 if above.quarters == 3 else 0.1):
                joined[-1] = replace(
                    above, text=above.text + run.text, box=union([above.box, run.box]), quarters=3, char_x=()
                )
                continue
        joined.append(run)
    return joined
