"""What pdfium knows of each character on a page, in the page's own coordinates."""

import cmath
import copy
import ctypes
import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from local_eyes.engines.imaging.pixels import Mask
from local_eyes.media.documents.pdf.calls import Handle, by_address, call_each, call_for_children, handle_of, read_each
from local_eyes.media.documents.pdf.rects import Indexes, Rects, finite

_BOLD_NAME = re.compile(r"bold|black|heavy|demi|-medi|(?:cm|sf|ec)(?:ss)?[bs]x", re.IGNORECASE)
_FIXED_NAME = re.compile(r"mono(?!type)|courier|consol|menlo|monaco|(?<!uni)code|(?:cm|sf|ec)tt", re.IGNORECASE)

_FONT_NAME_BYTES = 128
_DOUBLE_BYTES = ctypes.sizeof(ctypes.c_double)
_GET_MATRIX, _GET_SIZE, _GET_ORIGIN, _GET_FONT, _IS_UNMAPPED = map(
    by_address,
    (
        raw.FPDFText_GetMatrix,
        raw.FPDFText_GetFontSize,
        raw.FPDFText_GetCharOrigin,
        raw.FPDFText_GetFontInfo,
        raw.FPDFText_HasUnicodeMapError,
    ),
)


class Edit(NamedTuple):
    """Characters from `start` up to `end` become `text`, each in the place of the character that `places` names."""

    start: int
    end: int
    text: str
    places: Sequence[int]


class Characters:
    def __init__(self, layer: pdfium.PdfTextPage) -> None:
        self._handle = handle_of(layer.raw)
        count = layer.count_chars()
        self.text: str = layer.get_text_range(errors="replace")
        if len(self.text) != count:  # pdfium left out or split some characters, so positions would not match
            codes = call_for_children(raw.FPDFText_GetUnicode, self._handle, count)
            self.text = "".join([chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes])
        self._places = np.arange(count)  # pdfium's index of each
        self.is_space = _spaces(self.text)
        self.inked = np.flatnonzero(~self.is_space)
        """The indexes of all but the spaces."""
        self.rects: Rects = np.zeros((count, 4), np.float32)
        """As wide as each character's advance and as tall as its font. A space has none."""
        boxes = finite(read_each(raw.FPDFText_GetLooseCharBox, self.inked.tolist(), 4, parent=self._handle))
        self.inked_rects: Rects = boxes.take([0, 3, 2, 1], axis=1)
        for side in range(4):  # column by column is several times faster
            self.rects[:, side][self.inked] = self.inked_rects[:, side]
        self._matrix, self._point = (ctypes.c_float * 6)(), (ctypes.c_double * 2)()
        self._matrix_address, self._point_address = ctypes.addressof(self._matrix), ctypes.addressof(self._point)
        self._font_name = ctypes.create_string_buffer(_FONT_NAME_BYTES)

    def edited(self, edits: Iterable[Edit]) -> "Characters":
        """Of two edits that overlap, the first counts."""
        if not (edits := sorted(edits, key=attrgetter("start"))):
            return self
        texts, order, done = [], [], 0
        every = np.arange(len(self.text))
        for edit in edits:
            if edit.start >= done:
                texts += [self.text[done : edit.start], edit.text]
                order += [every[done : edit.start], np.array(edit.places, np.intp)]
                done = edit.end
        kept = np.concatenate([*order, every[done:]])
        result = copy.copy(self)
        result.text = "".join(texts) + self.text[done:]
        result.is_space, result.rects = _spaces(result.text), self.rects.take(kept, axis=0)
        result.inked, result._places = np.flatnonzero(~result.is_space), self._places[kept]
        result.inked_rects = result.rects.take(result.inked, axis=0)
        return result

    def ink(self, indexes: Indexes) -> Rects:
        """The tight box around each one's shape."""
        places = self._places[indexes].tolist()
        boxes = read_each(raw.FPDFText_GetCharBox, places, 4, np.float64, self._handle)
        return finite(boxes[:, [0, 2, 1, 3]].astype(np.float32))

    def owners(self) -> list[Handle]:
        """The text object that draws each."""
        return call_each(raw.FPDFText_GetTextObject, repeat(self._handle), self._places.tolist())

    def angle_and_size(self, index: int) -> tuple[float, float]:
        """The direction of writing in degrees anticlockwise, and the font's size in points on the page."""
        place = self._places.item(index)
        _GET_MATRIX(self._handle, place, self._matrix_address)
        a, b, c, d = self._matrix[:4]
        size = _GET_SIZE(self._handle, place) * math.hypot(c, d)
        return math.degrees(math.atan2(b, a)) + 180 * (size < 0), abs(size)

    def origin(self, index: int) -> complex:
        """Where it stands on its baseline."""
        _GET_ORIGIN(self._handle, self._places.item(index), self._point_address, self._point_address + _DOUBLE_BYTES)
        return complex(self._point[0], self._point[1])

    def em(self, index: int) -> complex:
        """One em along its baseline."""
        angle, size = self.angle_and_size(index)
        return cmath.rect(size or 1, math.radians(angle))

    def step(self, start: int, end: int) -> complex:
        """From one character to another in ems: onwards along the line, and upwards."""
        return (self.origin(end) - self.origin(start)) / self.em(start)

    def is_mapped(self, index: int) -> bool:
        return not _IS_UNMAPPED(self._handle, self._places.item(index))

    def font_name(self, index: int) -> str:
        self._font_name.value = b""
        _GET_FONT(self._handle, self._places.item(index), ctypes.addressof(self._font_name), _FONT_NAME_BYTES, 0)
        return self._font_name.value.decode("latin-1")

    def font(self, index: int) -> tuple[bool, bool]:
        """Whether it is bold, and whether monospaced. Its name is a better guide than the weight that it states."""
        return _font_style(self.font_name(index))


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _spaces(text: str) -> Mask:
    codes = code_points(text)
    is_space: Mask = (codes == 32) | (codes == 13) | (codes == 10) | (codes == 9)
    return is_space


@lru_cache(maxsize=256)
def _font_style(name: str) -> tuple[bool, bool]:
    return bool(_BOLD_NAME.search(name)), bool(_FIXED_NAME.search(name))
