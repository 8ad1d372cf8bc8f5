"""From single lines to events, so that a page, a clock or a typed sentence is told once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from local_eyes.engines.imaging.geometry import Box, centre, height, union
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.order import in_reading_order
from local_eyes.engines.video import wording

# A state of a line that is being typed or erased is not told when it lasts fewer seconds than this.
TYPING_PAUSE_SECONDS = 2.0
# A number is a counter, told once, when it changes this often at a tick of fewer seconds, or that often at any pace.
QUICK_CHANGES, QUICK_TICK_SECONDS = 5, 1.2
MAX_TOLD_CHANGES = 24
# Rows of numbers that may be changing at the same time.
MAX_SCALES = 8
# Longer text is told in several events, so that one always fits a page of the result.
MAX_EVENT_CHARS = 1500


@dataclass(frozen=True)
class TimedText:
    start: float
    end: float
    text: str
    box: Box  # where the text is at `start`
    last_text: str | None = None  # of a clock or counter


@dataclass
class Content:
    """What a line has said, from its coming to its going."""

    start: float
    text: str
    box: Box
    earlier: list[TimedText] = field(default_factory=list)
    ticks: int = 0

    @property
    def is_counter(self) -> bool:
        if not self.ticks or not self.earlier:
            return False
        is_quick = self.start - self.earlier[0].start <= QUICK_TICK_SECONDS * self.ticks
        is_clock = wording.is_clock(self.text)
        return is_clock or self.ticks > MAX_TOLD_CHANGES or (is_quick and self.ticks >= QUICK_CHANGES)

    def tick(self, line: Line, ended: float, time: float) -> None:
        if len(self.earlier) <= MAX_TOLD_CHANGES:
            self.earlier.append(TimedText(self.start, ended, self.text, self.box))
        self.start, self.text, self.box, self.ticks = time, line.text, line.box, self.ticks + 1

    def events(self, end: float) -> list[TimedText]:
        if self.is_counter:
            return [replace(self.earlier[0], end=end, last_text=self.text)]
        return [*self.earlier, TimedText(self.start, end, self.text, self.box)]


def grouped(events: Iterable[TimedText]) -> list[TimedText]:
    """Lines that come and go together as one event each, in order of their start."""
    merged: list[TimedText] = []
    lines: list[TimedText] = []
    for event in events:
        (lines if event.last_text is None else merged).append(event)
    lines.sort(key=lambda event: (event.start, event.end))
    for (start, end), together in groupby(lines, lambda event: (event.start, event.end)):
        ordered = in_reading_order([Line(event.text, event.box) for event in together])
        merged += [TimedText(start, end, _text(part), union(line.box for line in part)) for part in _parts(ordered)]
    joined = _with_scales_joined(sorted(merged, key=lambda event: event.start))
    return sorted(joined, key=lambda event: (event.start, event.box[1]))


def _with_scales_joined(events: list[TimedText]) -> Iterator[TimedText]:
    """A row of bare numbers that keeps changing, such as a live chart's axis, is one event."""
    rows: list[list[TimedText]] = []
    for event in events:
        if "\n" in event.text or any(character.isalpha() for character in event.text):
            yield event
        elif row := next((row for row in rows[-MAX_SCALES:] if _continues_row(row, event)), None):
            row.append(event)
        else:
            rows.append([event])
    for row in rows:
        if len(row) > QUICK_CHANGES:
            last = max(row, key=lambda event: (event.end, event.start))
            yield replace(row[0], end=last.end, last_text=last.last_text or last.text)
        else:
            yield from row


def _continues_row(row: list[TimedText], event: TimedText) -> bool:
    return _is_beside(row[0].box, event.box) and event.start - row[-1].start <= QUICK_TICK_SECONDS


def _is_beside(first: Box, second: Box) -> bool:
    return first[1] < centre(second)[1] < first[3]


def _parts(lines: Iterable[Line]) -> Iterator[list[Line]]:
    part: list[Line] = []
    length = 0
    for line in lines:
        if part and length + len(line.text) > MAX_EVENT_CHARS:
            yield part
            part, length = [], 0
        part.append(line)
        length += len(line.text) + 1
    if part:
        yield part


def _text(lines: list[Line]) -> str:
    """Separate things on one row are parted by two spaces."""
    text = lines[0].text
    for before, line in pairwise(lines):
        is_next_word = line.box[0] - before.box[2] < max(height(before.box), height(line.box))
        text += ("\n" if not _is_beside(before.box, line.box) else " " if is_next_word else "  ") + line.text
    return text
