"""What a person drew on a screenshot. Marks are erased before the page is read, and given their targets after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from local_eyes.engines.imaging.colours import levels_apart
from local_eyes.engines.imaging.geometry import Box, gap_between, grow, iou, shift
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.page.lines import Doubt
from local_eyes.engines.page.model import Mark, MarkKind, Page
from local_eyes.engines.screen.marks.erasing import erase_highlight, erase_ink
from local_eyes.engines.screen.marks.fragments import is_fragment, joined_fragments
from local_eyes.engines.screen.marks.highlights import is_highlight
from local_eyes.engines.screen.marks.notes import find_notes
from local_eyes.engines.screen.marks.scoring import Surroundings, is_drawn
from local_eyes.engines.screen.marks.shapes import Arrow, Loop, as_arrow, as_loop
from local_eyes.engines.screen.marks.strokes import SAME_PEN_LEVELS, Stroke, find_strokes
from local_eyes.engines.screen.marks.targets import enclosed, pointed_at

# Two strokes that share this much of their joint area are one mark.
SAME_MARK = 0.6


@dataclass(frozen=True)
class DrawnMark:
    kind: MarkKind
    stroke: Stroke
    arrow: Arrow | None = None
    note: str | None = None

    @property
    def anchor(self) -> Box:
        """Where its note would stand."""
        x, y = map(round, self.arrow.tail) if self.arrow else (0, 0)
        return (x, y, x, y) if self.arrow else self.stroke.box


def remove_marks(pixels: Pixels) -> tuple[Pixels, list[DrawnMark]]:
    """The picture as it was before anyone drew on it, and what they drew."""
    if not (marks := _find(pixels)):
        return pixels, []
    clean = pixels.copy()
    for mark in marks:
        if mark.kind == "highlight":
            erase_highlight(clean, mark.stroke)
        else:
            erase_ink(clean, mark.stroke.box, mark.stroke.mask, mark.stroke)
    return clean, sorted(_with_notes(clean, marks), key=lambda mark: mark.stroke.box[1::-1])


def with_marks(page: Page, drawn: Sequence[DrawnMark]) -> Page:
    def with_target(mark: DrawnMark) -> Mark:
        target = (
            pointed_at(page, mark.arrow, mark.stroke.box) if mark.arrow else enclosed(page, mark.kind, mark.stroke.box)
        )
        return Mark(mark.kind, mark.stroke.box, *target, mark.note)

    words = [word for line in page.lines if any(_near(mark, line.box) for mark in drawn) for word in line.words()]
    hidden = [word for word in words if any(_hides(mark, word.box) for mark in drawn)]
    doubts = [Doubt(word.text, word.box, "low_confidence", min(word.confidence, 0.5)) for word in hidden]
    return replace(page, marks=tuple(map(with_target, drawn)), doubts=(*page.doubts, *doubts))


def _near(mark: DrawnMark, box: Box) -> bool:
    return mark.kind != "highlight" and gap_between(mark.stroke.box, box) == 0


def _hides(mark: DrawnMark, word: Box) -> bool:
    """Whether its ink ran through the word, whose letters there can only be guessed."""
    x, y = mark.stroke.box[:2]
    return _near(mark, word) and bool(crop(mark.stroke.mask, shift(grow(word, -1), -x, -y)).any())


def _find(pixels: Pixels) -> list[DrawnMark]:
    marks: list[DrawnMark] = []
    fragments: list[Stroke] = []

    def is_new(stroke: Stroke) -> bool:
        return not any(iou(stroke.box, mark.stroke.box) > SAME_MARK for mark in marks)

    for stroke in filter(is_new, find_strokes(pixels)):
        if shape := as_loop(stroke) or as_arrow(stroke):
            marks += _if_drawn(stroke, shape)
        elif is_highlight(stroke):
            marks.append(DrawnMark("highlight", stroke))
        elif is_fragment(stroke):
            fragments.append(stroke)
    for stroke in filter(is_new, joined_fragments(list(filter(is_new, fragments)))):
        if shape := as_loop(stroke) or as_arrow(stroke):
            marks += _if_drawn(stroke, shape)
    return marks


def _if_drawn(stroke: Stroke, shape: Loop | Arrow) -> list[DrawnMark]:
    drawn = DrawnMark("arrow", stroke, shape) if isinstance(shape, Arrow) else DrawnMark(shape.kind, stroke)
    return [drawn] if is_drawn(stroke, shape) else []


def _with_notes(clean: Pixels, marks: list[DrawnMark]) -> Iterator[DrawnMark]:
    """Each note goes to the nearest mark of its pen, and is erased too."""
    yield from (mark for mark in marks if mark.kind == "highlight")
    left = [mark for mark in marks if mark.kind != "highlight"]
    while left:
        pen, density = left[0].stroke.colour, Surroundings(left[0].stroke).density
        alike = [mark for mark in left if levels_apart(mark.stroke.colour, pen) <= SAME_PEN_LEVELS]
        left = [mark for mark in left if levels_apart(mark.stroke.colour, pen) > SAME_PEN_LEVELS]
        notes = list(find_notes(clean, alike[0].stroke, [mark.anchor for mark in alike], density))
        texts: list[list[str]] = [[] for _ in alike]
        for note in sorted(notes, key=lambda note: note.box[1::-1]):
            gaps = [gap_between(note.box, mark.anchor) for mark in alike]
            texts[gaps.index(min(gaps))].append(note.text)
            erase_ink(clean, note.box, note.mask, alike[0].stroke)
        yield from (replace(mark, note=" ".join(words) or None) for mark, words in zip(alike, texts, strict=True))
