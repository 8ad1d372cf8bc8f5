"""Headings of a document that declares none, told from its body text by their type."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

from local_eyes.engines.imaging.geometry import height, width
from local_eyes.engines.page.lines import Line
from local_eyes.media.documents.model import DocumentPage, Heading
from local_eyes.media.documents.rows import Row, rows_of
from local_eyes.media.documents.turns import quarter_turns

MAX_HEADING_CHARS = 100
MIN_HEADING_LETTERS = 3
# Times the body's size. A scan's sizes are estimates, so they must differ by more.
LARGER, LARGER_IN_A_SCAN = 1.12, 1.18
MAX_LEVEL = 4
# The same words on more pages than this, and on this share of all pages, are a running header.
MAX_REPEATS, MAX_REPEATED_SHARE = 2, 0.4
# In a scan, size is told by the width of letters, as a line's height depends on which letters it holds.
_CAPITAL_WIDTH = 1.45
# With so rough a measure, only short and clearly read lines count.
MAX_SCANNED_WORDS = 8
MIN_SCANNED_CONFIDENCE = 0.9

_NUMBER = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]+\.|[A-Z]\.|§ ?\d+)")
_NAMED = re.compile(
    r"(?:chapter|section|part|article|appendix) (?:\d+|[IVX]+|[A-Z])\b(?:[.:] ?|$| [A-Z])", re.IGNORECASE
)


@dataclass(frozen=True)
class Typeface:
    size: float  # in points
    bold: bool


@dataclass(frozen=True)
class _Candidate:
    title: str
    page: int
    row: int
    face: Typeface
    scanned: bool


class HeadingFinder:
    """Takes the pages one by one, and keeps only their short lines."""

    def __init__(self) -> None:
        self._candidates: list[_Candidate] = []
        self._body: Counter[Typeface] = Counter()
        self._pages = 0

    def add(self, page: DocumentPage) -> None:
        self._pages += 1
        scanned = [_scanned_size(line, page.turn) for line in page.lines for _ in line.text.split()]
        usual = median(scanned) if scanned else 1.0
        is_typed = any(line.font_size for line in page.lines)
        for index, row in enumerate(rows_of(page)):
            faces = [
                Typeface(round(run.font_size * page.scale, 1), bool(run.bold)) if run.font_size else None
                for run in row.runs
            ]
            self._body.update({face: len(run.text) for face, run in zip(faces, row.runs, strict=True) if face})
            if not _could_be_heading(row):
                continue
            if faces and faces[-1]:
                face = faces[-1]
            elif is_typed:
                continue  # words in a figure or a form field
            elif len(row.text.split()) > MAX_SCANNED_WORDS or any(
                run.confidence < MIN_SCANNED_CONFIDENCE for run in row.runs
            ):
                continue
            else:
                face = Typeface(round(_scanned_size(row.runs[-1], page.turn) / usual, 1) if row.runs else 1.0, False)
            self._candidates.append(_Candidate(" ".join(row.text.split()), page.number, index, face, not any(faces)))

    def headings(self) -> list[Heading]:
        body = max(self._body, key=self._body.__getitem__, default=Typeface(1.0, False))
        # "Chapter 1" and "Chapter 2" differ only in a number too, but are larger than a running header is.
        keys = {
            item: item.title if _relative_size(item, body) > 1 else re.sub(r"\d+", "", item.title)
            for item in self._candidates
            if _stands_out(item, body)
        }
        repeats = Counter(key for key, _ in {(key, item.page) for item, key in keys.items()})
        most = max(MAX_REPEATS, MAX_REPEATED_SHARE * self._pages)
        found = [item for item, key in keys.items() if repeats[key] <= most]
        ranks = sorted({_relative_size(item, body) for item in found}, reverse=True)
        headings: list[Heading] = []
        for before, item in zip([None, *found], found, strict=False):
            level = min(MAX_LEVEL, ranks.index(_relative_size(item, body)) + 1)
            wraps = before and (before.page, before.row + 1, before.face) == (item.page, item.row, item.face)
            if wraps and _relative_size(item, body) > 1 and not _is_numbered(item.title):
                headings[-1] = Heading(f"{headings[-1].title} {item.title}", level, item.page)
            else:
                headings.append(Heading(item.title, level, item.page))
        # A paragraph in large type is no heading.
        return [heading for heading in headings if len(heading.title) <= 2 * MAX_HEADING_CHARS]


def _could_be_heading(row: Row) -> bool:
    is_one_phrase = "\t" not in row.text and (
        len(row.runs) <= 1 or (len(row.runs) == 2 and bool(_NUMBER.fullmatch(row.runs[0].text)))
    )
    letters = sum(map(str.isalpha, row.text))
    return (
        is_one_phrase and max(MIN_HEADING_LETTERS, len(row.text) / 2) <= letters and len(row.text) <= MAX_HEADING_CHARS
    )


def _relative_size(item: _Candidate, body: Typeface) -> float:
    """Its size against the body's; 1 for anything not clearly larger."""
    ratio = item.face.size / (1 if item.scanned else body.size or 1)
    return round(ratio, 1) if ratio >= (LARGER_IN_A_SCAN if item.scanned else LARGER) else 1.0


def _stands_out(item: _Candidate, body: Typeface) -> bool:
    is_larger = _relative_size(item, body) > 1
    if is_larger and not item.scanned:
        return True
    if item.title.endswith((".", ",", ";")) or item.title[0].islower() or item.title[0] == "•":
        return False
    is_bolder = item.face.bold and not body.bold and item.face.size >= body.size
    is_capitals = item.title.isupper() and not re.search(r"\d.", item.title[4:])
    return is_larger or is_bolder or is_capitals or bool(_NAMED.match(item.title))


def _is_numbered(title: str) -> bool:
    return bool(_NUMBER.fullmatch(title.split()[0]) or _NAMED.match(title))


def _scanned_size(line: Line, turn: float) -> float:
    length = height(line.box) if quarter_turns(turn) % 2 else width(line.box)
    return max(1, length) / (len(line.text) + (_CAPITAL_WIDTH - 1) * sum(map(str.isupper, line.text)))
