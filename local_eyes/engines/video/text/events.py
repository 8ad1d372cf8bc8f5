"""From tracked lines to events, so that a page, a clock or a typed sentence is reported once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from local_eyes.engines.imaging.geometry import Box, centre, height, union
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.order import in_reading_order
from local_eyes.engines.video.text import strings

# A state of a line that is being typed is not reported when it lasts fewer seconds than this.
TYPING_PAUSE_SECONDS = 2.0
# A number is a counter, reported once, when it changes this often within so many seconds each, or that often at all.
MIN_QUICK_STEPS, QUICK_STEP_SECONDS = 5, 1.2
MAX_LISTED_STEPS = 24
# Rows of numbers that may be changing at the same time.
MAX_NUMBER_ROWS = 8
# Longer text is split into several events, so that one always fits a page of the result.
MAX_EVENT_CHARS = 1500


@dataclass(frozen=True)
class TimedText:
    start: float
    end: float
    text: str
    box: Box  # where the text is at `start`
    last_text: str | None = None  # of a clock or counter


@dataclass
class TextTimeline:
    """A line's current text, since when it has been shown, and the values that it had before."""

    start: float
    text: str
    box: Box
    earlier: list[TimedText] = field(default_factory=list)  # the first few of its former values
    steps: int = 0  # how often only its numbers have changed

    @property
    def is_counter(self) -> bool:
        if not self.steps or not self.earlier:
            return False
        is_quick = self.start - self.earlier[0].start <= QUICK_STEP_SECONDS * self.steps
        is_clock = strings.is_clock(self.text)
        return is_clock or self.steps > MAX_LISTED_STEPS or (is_quick and self.steps >= MIN_QUICK_STEPS)

    def step_to(self, line: Line, ended: float, time: float) -> None:
        """The old value was shown until `ended`, and the new one from `time`."""
        if len(self.earlier) <= MAX_LISTED_STEPS:
            self.earlier.append(TimedText(self.start, ended, self.text, self.box))
        self.start, self.text, self.box, self.steps = time, line.text, line.box, self.steps + 1

    def events(self, end: float) -> list[TimedText]:
        if self.is_counter:
            return [replace(self.earlier[0], end=end, last_text=self.text)]
        return [*self.earlier, TimedText(self.start, end, self.text, self.box)]


def group_events(events: Iterable[TimedText]) -> list[TimedText]:
    """Lines that come and go together as one event each, in order of their start."""
    merged: list[TimedText] = []
    lines: list[TimedText] = []
    for event in events:
        (lines if event.last_text is None else merged).append(event)
    lines.sort(key=lambda event: (event.start, event.end))
    for (start, end), together in groupby(lines, lambda event: (event.start, event.end)):
        ordered = in_reading_order([Line(event.text, event.box) for event in together])
        merged += [
            TimedText(start, end, _text(part), union(line.box for line in part)) for part in _split_by_length(ordered)
        ]
    joined = _merge_number_rows(sorted(merged, key=lambda event: event.start))
    return sorted(joined, key=lambda event: (event.start, event.box[1]))


def _merge_number_rows(events: list[TimedText]) -> Iterator[TimedText]:
    """A row of bare numbers that keeps changing, such as a live chart's axis, is one event."""
    rows: list[list[TimedText]] = []
    for event in events:
        if "\n" in event.text or any(character.isalpha() for character in event.text):
            yield event
        elif row := next((row for row in rows[-MAX_NUMBER_ROWS:] if _continues_row(row, event)), None):
            row.append(event)
        else:
            rows.append([event])
    for row in rows:
        if len(row) > MIN_QUICK_STEPS:
            last = max(row, key=lambda event: (event.end, event.start))
            yield replace(row[0], end=last.end, last_text=last.last_text or last.text)
        else:
            yield from row


def _continues_row(row: list[TimedText], event: TimedText) -> bool:
    return _is_in_row(row[0].box, event.box) and event.start - row[-1].start <= QUICK_STEP_SECONDS


def _is_in_row(first: Box, second: Box) -> bool:
    return first[1] < centre(second)[1] < first[3]


def _split_by_length(lines: Iterable[Line]) -> Iterator[list[Line]]:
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
    """Separate items in one row get two spaces between them."""
    text = lines[0].text
    for before, line in pairwise(lines):
        is_next_word = line.box[0] - before.box[2] < max(height(before.box), height(line.box))
        text += ("\n" if not _is_in_row(before.box, line.box) else " " if is_next_word else "  ") + line.text
    return text
