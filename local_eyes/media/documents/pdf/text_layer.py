"""A page's text layer, as runs of words that stand side by side."""

import math
import re
from functools import cached_property, lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, union, width
from local_eyes.engines.page.direction import RIGHT_TO_LEFT, has_right_to_left
from local_eyes.media.documents.pdf.canvas import Canvas
from local_eyes.media.documents.pdf.characters import Characters
from local_eyes.media.documents.pdf.normalisation import (
    LINE_END_HYPHENS,
    STRIKE,
    in_logical_order,
    normalised,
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


class Run(NamedTuple):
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
    runs = _RunBuilder(characters, canvas).runs() if len(characters.inked) else []
    return _join_vertical(runs) if _IDEOGRAPHS.search(characters.text) else runs


class _WordExtents:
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


class _RunBuilder:
    """Calls into pdfium cost most, so it asks about fonts only once a run. Words are known by their index."""

    def __init__(self, characters: Characters, canvas: Canvas) -> None:
        self._characters = characters
        self._canvas = canvas
        self._text = characters.text
        self._is_bidirectional = has_right_to_left(self._text)
        is_space, inked = characters.is_space, characters.inked
        ends_word = np.append(is_space[1:], True)
        ends_word[[match.end() - 1 for match in _LINE_END.finditer(self._text)]] = True
        lasts = inked[ends_word[inked]]
        firsts = inked[np.append(True, ends_word[inked[:-1]])]
        self._starts: list[int] = firsts.tolist()
        self._ends: list[int] = (lasts + 1).tolist()
        self._lengths: list[int] = (lasts + 1 - firsts).tolist()
        first_rects, last_rects = characters.rects.take(firsts, axis=0), characters.rects.take(lasts, axis=0)
        self._left, self._bottom = np.minimum(first_rects, last_rects).T[:2]
        self._right, self._top = np.maximum(first_rects, last_rects).T[2:]
        centres = np.interp(np.arange(len(is_space)), inked, canvas.centres_x(characters.inked_rects))
        self._char_x: tuple[float, ...] = tuple(centres.tolist())

    @cached_property
    def _horizontal(self) -> _WordExtents:
        return _WordExtents(self._left, self._right, self._bottom, self._top)

    @cached_property
    def _vertical(self) -> _WordExtents:
        return _WordExtents(self._bottom, self._top, self._left, self._right)

    def runs(self) -> list[Run]:
        runs, first = [], 0
        while first < len(self._starts):
            run, first = self._run_from(first)
            runs.append(run)
        return runs

    def _run_from(self, first: int) -> tuple[Run, int]:
        """The run that begins with a word, and the word after it."""
        characters, starts = self._characters, self._starts
        angle, first_size = characters.angle_and_size(starts[first])
        quarters, slanted = (quarter_turns(angle), lean(angle) > MAX_LEAN) if angle else (0, False)
        words = self._vertical if quarters % 2 else self._horizontal
        if slanted:  # its box covers other lines, so only the angle tells what belongs to it
            turned = (n for n in range(first, len(starts)) if characters.angle_and_size(starts[n])[0] != angle)
            after = next(turned, len(starts))
        else:
            after = words.end_of_run(first, first_size)

        # The longest word is the least likely to be a bullet, a superscript or a symbol.
        longest = self._lengths.index(max(self._lengths[first:after]), first)
        size = first_size if longest == first else characters.angle_and_size(starts[longest])[1]
        start, end = min(words.start[first:after]), max(words.end[first:after])
        low, high = words.low[longest], words.high[longest]
        # A font for vertical writing stands upright and steps downwards.
        is_tall = high - low > 1.5 * max(size, end - start)
        downwards = is_tall and bool(_IDEOGRAPHS.fullmatch(self._text, starts[longest], self._ends[longest]))
        if slanted or downwards:
            low, high = min(words.low[first:after]), max(words.high[first:after])
        elif not size / MAX_FONT_HEIGHT < high - low < size * MAX_FONT_HEIGHT:
            size = high - low  # a font of drawn shapes has a scale of its own
        else:
            # Fonts claim any height, so it is taken from the baseline and the size.
            origin = characters.origin(starts[longest])
            baseline = origin.real if quarters % 2 else origin.imag
            below, above = (DESCENT, ASCENT) if quarters in (0, 3) else (ASCENT, DESCENT)
            low, high = baseline - below * size, baseline + above * size

        is_bold, is_fixed = self._font(first, after - 1)
        text = normalised(self._run_text(first, after, words, quarters, first_size))
        turn = None if slanted else (quarters - downwards - self._canvas.quarters) % 4
        scale = self._canvas.scale
        return Run(
            text,
            self._canvas.box((low, start, high, end) if quarters % 2 else (start, low, end, high)),
            turn,
            round(size, 1) * scale,
            is_bold,
            characters.is_mapped(starts[longest]),
            (words.end[longest] - words.start[longest]) / self._lengths[longest] * scale if is_fixed else None,
            self._centres(text, starts[first], self._ends[after - 1]) if turn == 0 else (),
        ), after

    def _font(self, first: int, last: int) -> tuple[bool, bool]:
        """Whether both words are bold, and whether both are monospaced."""
        is_bold, is_fixed = self._characters.font(self._starts[first])
        if last == first or not (is_bold or is_fixed):
            return is_bold, is_fixed
        ends_bold, ends_fixed = self._characters.font(self._starts[last])
        return is_bold and ends_bold, is_fixed and ends_fixed

    def _centres(self, text: str, start: int, end: int) -> tuple[float, ...]:
        """The x of each character of a run's spelling, or none when they cannot be matched."""
        if self._is_bidirectional and has_right_to_left(text):
            return ()
        if len(text) == end - start and "~~" not in text:
            return self._char_x[start:end]
        counts = map(_normalised_length, self._text[start:end])
        centres = list(chain.from_iterable(map(repeat, self._char_x[start:end], counts)))
        if len(centres) != len(text.replace("~~", "")):
            return ()
        for count, mark in enumerate(re.finditer("~~", text)):  # each stands with the letter that it adjoins
            centres[mark.start() : mark.start()] = [centres[min(mark.start() - count % 2, len(centres) - 1)]] * 2
        return tuple(centres)

    def _run_text(self, first: int, after: int, words: _WordExtents, quarters: int, size: float) -> str:
        starts, ends = self._starts, self._ends
        drawn = self._text[starts[first] : ends[after - 1]]
        if self._is_bidirectional and has_right_to_left(drawn):
            order = sorted(range(first, after), key=words.start.__getitem__, reverse=quarters >= 2)
            return in_logical_order([self._leftwards(starts[word], ends[word]) for word in order])
        if drawn.isprintable():
            return drawn
        # pdfium begins a new line at every superscript.
        text = self._text[starts[first] : ends[first]]
        for word in range(first + 1, after):
            is_spaced = self._text[starts[word] - 1] == " " or words.gap_after[word - 1] > MAX_JOINED_GAP * size
            text += " " * is_spaced + self._text[starts[word] : ends[word]]
        return text

    def _leftwards(self, start: int, end: int) -> str:
        """pdfium puts most Hebrew and Arabic words in reading order, and leaves some as they were drawn."""
        letters = [match.start() for match in RIGHT_TO_LEFT.finditer(self._text, start, end)]
        word = self._text[start:end]
        is_as_drawn = letters and self._characters.step(letters[0], letters[-1]).real > 0
        return "".join(re.findall(rf"(?:[A-Za-z\d]{STRIKE}?)+|.{STRIKE}?", word)[::-1]) if is_as_drawn else word


@lru_cache(maxsize=1024)
def _normalised_length(glyph: str) -> int:
    """How many characters of the text it becomes. A ligature is several."""
    return 0 if glyph in (STRIKE, "\r", "\n") else len(normalised(glyph))


def _join_vertical(runs: list[Run]) -> list[Run]:
    """Browsers draw vertical Japanese and Chinese one character at a time."""
    joined: list[Run] = []
    for run in runs:
        if joined and len(run.text) == 1 and _IDEOGRAPHS.fullmatch(joined[-1].text + run.text):
            above = joined[-1]
            offset = max(abs(run.box[0] - above.box[0]), abs(run.box[1] - above.box[3]))
            # Once a column has begun, its punctuation may stand off to one side.
            if offset < width(run.box) * (1 if above.quarters == 3 else 0.1):
                joined[-1] = above._replace(
                    text=above.text + run.text, box=union([above.box, run.box]), quarters=3, char_x=()
                )
                continue
        joined.append(run)
    return joined
