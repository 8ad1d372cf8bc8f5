"""Reading code and terminals cell by cell, which keeps every space and judges each glyph by its shape."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, area, grow, intersection, share_inside, shift, union, width
from local_eyes.engines.imaging.ink import background_colour, distance_from
from local_eyes.engines.imaging.pixels import Pixels, clip, crop
from local_eyes.engines.ocr.blobs import INK_SHARE
from local_eyes.engines.ocr.model import Reading
from local_eyes.engines.ocr.monospace import cells
from local_eyes.engines.ocr.monospace.classifier import CellClassifier, RowScores
from local_eyes.engines.ocr.monospace.gutter import find_gutter
from local_eyes.engines.ocr.monospace.lattice import Lattice, find_lattices, widen
from local_eyes.engines.ocr.patches import Patch
from local_eyes.engines.ocr.recognisers import LineRecogniser
from local_eyes.engines.ocr.scripts import NOT_LATIN
from local_eyes.engines.page.lines import UNREAD, Line, MonospacePane

# The share of sure cells that shows a grid, or a single line on it, to be real.
REAL_GRID, REAL_LINE = 0.85, 0.6
REAL_ROUGH_GRID = 0.95
# A line of so many glyphs must convince as a grid does. If it does not, it lies between the rows.
LONG_LINE = 24
ROUGH_SAMPLES = 3
# The worst lines of a screenshot may be in another script, so only this share of them is judged. All of a scan's are.
JUDGED_SHARE = 0.7
# The share of sure cells that a phrase needs if the detector skipped it.
UNDETECTED_SHARE = 0.75
# Digits have one width in most fonts, so only letters prove a font to be monospace.
PROPORTIONAL_LETTER = re.compile("[a-km-zA-HJ-NP-Z]")
FEWEST_LETTERS = 10
# The labels of a form in a monospace font line up by chance, with borders between them. In a real block of more than
# a few rows, at least this share of them holds text that keeps to the grid.
FILLED_ROWS, FEW_ROWS = 0.4, 5
# In cells: how far from a cell's centre a line recogniser may place its character.
OPINION_REACH = 0.7
# It is shown so many more on each side.
CONTEXT_CELLS = 6
# A less likely cell gets a line recogniser's opinion too.
ACCEPTED_CELL = 0.85
# A line recogniser's character must be at least this plausible by its cell's shape, and its word counts for this much.
PLAUSIBLE, OPINION_WEIGHT = 0.05, 0.7
# A table drawn in characters has a crossing. Its rules are no text, unlike the branches of a tree of files.
TABLE_CROSSING, TABLE_ROW, RULES = (
    re.compile("─[┼┬┴]─"),
    re.compile("[┼┬┴]|\\S.*[|│┐┘┤╮╯] *$"),
    re.compile("[|─│┌┐└┘├┤┬┴┼╭╮╯╰━]"),
)
# Fonts with ligatures draw a run of hyphens as one rule. A plus or a hyphen in it shows that it is no box drawing.
JOINED_DASHES = re.compile(r"─*[-+][-+─]*")
# Words further apart than one space are separate lines, as table cells are.
PHRASE = re.compile(r"\S+(?: \S+)*")


class Grid:
    """A lattice with its cells read."""

    def __init__(self, classifier: CellClassifier, pixels: Pixels, lattice: Lattice) -> None:
        self.pixels, self.lattice = pixels, lattice
        self.rows = classifier.read_rows(pixels, lattice)

    def sure_under(self, patch: Patch) -> NDArray[np.bool_]:
        """Which cells under a patch are sure. None at all if it runs out of the grid."""
        box, lattice = patch.picture_box, self.lattice
        under = [row.sure(lattice.columns_of(box)) for row in self.rows[lattice.rows_of(box)]]
        inside = share_inside(box, grow(lattice.box, round(lattice.pitch))) > 0.5
        return np.concatenate(under) if under and inside else np.zeros(0, bool)

    def text_under(self, patch: Patch) -> str:
        return "".join(
            row.text[self.lattice.columns_of(patch.box)] for row in self.rows[self.lattice.rows_of(patch.box)]
        )

    def _box(self, row: int, start: int, end: int) -> tuple[Box, Pixels]:
        """The box around the ink of some cells, and their background."""
        outer = clip(self.lattice.box_of(row, start, end), self.pixels)
        if not area(outer):
            return outer, self.lattice.background
        background = background_colour(crop(self.pixels, outer))
        ink = distance_from(crop(self.pixels, outer), background)
        marked = ink > min(INK_SHARE * int(ink.max()), 2 * cells.FAINTEST_INK)
        rows, columns = np.flatnonzero(marked.any(1)).tolist(), np.flatnonzero(marked.any(0)).tolist()
        if not rows:
            return (0, 0, 0, 0), background
        return shift((columns[0], rows[0], columns[-1] + 1, rows[-1] + 1), *outer[:2]), background

    def phrases(self, own: list[Patch], off_grid: list[Patch]) -> list["Phrase"]:
        """What the cells say, except under text that is off the grid."""
        lattice, found = self.lattice, []
        detected = np.zeros((len(self.rows), lattice.columns), bool)
        for patch in own:
            detected[lattice.rows_of(patch.picture_box), lattice.columns_of(patch.picture_box)] = True
        hidden = np.zeros_like(detected)
        for patch in off_grid:
            hidden[lattice.rows_of(patch.picture_box), lattice.columns_of(patch.picture_box)] = True
        ruled = any(TABLE_CROSSING.search(row.text) for row in self.rows)
        for index, row in enumerate(self.rows):
            text = "".join(" " if hide else glyph for glyph, hide in zip(row.text, hidden[index], strict=True))
            text = JOINED_DASHES.sub(lambda run: run[0].replace("─", "-"), text)
            parts = re.finditer("[^\t]+", RULES.sub("\t", text) if ruled and TABLE_ROW.search(text) else text)
            for match in (match for part in parts for match in PHRASE.finditer(text, *part.span())):
                span = slice(*match.span())
                box, background = self._box(index, *match.span())
                # The detector skips lone brackets and rows of carets. Anything else that it skipped is no text.
                if area(box) and (detected[index, span].any() or row.sure(span).mean() > UNDETECTED_SHARE):
                    centres = tuple(lattice.left + (column + 0.5) * lattice.pitch for column in range(*match.span()))
                    sure = tuple(row.probabilities[0, span].tolist())
                    line = Line(match[0], box, sum(sure) / len(sure), centres, sure, lattice.pitch)
                    found.append(Phrase(line, row, span, Patch(self.pixels, box, background), lattice.baselines[index]))
        return found


@dataclass(frozen=True)
class Phrase:
    line: Line
    row: RowScores
    span: slice
    patch: Patch
    baseline: float

    @property
    def wants_second_opinion(self) -> bool:
        return UNREAD in self.line.text or min(self.line.char_confidence) <= ACCEPTED_CELL

    def question(self) -> tuple[Patch, str]:
        """The part around the unsure cells, with its text. Another script, or worn print, needs the whole phrase."""
        line, sure = self.line, self.line.char_confidence
        if UNREAD not in line.text and self.patch.crisp:
            unsure = [index for index, probability in enumerate(sure) if probability <= ACCEPTED_CELL]
            line = line.part(max(0, unsure[0] - CONTEXT_CELLS), min(len(sure), unsure[-1] + CONTEXT_CELLS + 1))
        return replace(self.patch, box=line.box), line.text

    def reading(self, opinions: list[Reading]) -> Reading:
        """The phrase, with each unsure cell settled by a line recogniser where that can."""
        for opinion in opinions:
            if opinion.unknown_script or NOT_LATIN.search(opinion.line.text):
                return replace(opinion, line=replace(opinion.line, pitch=self.line.pitch))
        text, sure = list(self.line.text), list(self.line.char_confidence)
        others = [
            (x, character, confidence)
            for line in (opinion.line for opinion in opinions)
            for x, character, confidence in zip(line.char_x, line.text, line.char_confidence, strict=False)
        ]
        for index, centre in enumerate(self.line.char_x):
            if not others or (sure[index] > ACCEPTED_CELL and text[index] != UNREAD):
                continue
            x, character, confidence = min(others, key=lambda other: abs(other[0] - centre))
            if abs(x - centre) > OPINION_REACH * (self.line.pitch or 0):
                continue
            by_shape = self.row.probability_of(character, self.span.start + index)
            if text[index] == UNREAD:
                text[index], sure[index] = (character, confidence) if confidence > 0.5 else (UNREAD, 0.0)
            elif character == text[index]:
                sure[index] = 1 - (1 - by_shape) * (1 - OPINION_WEIGHT * confidence)
            elif character.lower() == text[index].lower():
                continue  # A cell shows a letter's size better than a line does.
            elif (odds := by_shape * confidence / (sure[index] * (1 - confidence) + 1e-6)) > 1 and by_shape > PLAUSIBLE:
                text[index], sure[index] = character, min(odds / (1 + odds), confidence)
        sure = [0.0 if character == UNREAD else probability for character, probability in zip(text, sure, strict=True)]
        line = replace(self.line, text="".join(text), confidence=sum(sure) / len(sure), char_confidence=tuple(sure))
        unread = tuple(line.part(*found.span()).box for found in re.finditer(f"{UNREAD}+", line.text))
        return Reading(line, "".join(cells.GLYPHS[index] for index in self.row.glyphs[1, self.span].tolist()), unread)


def _is_on_grid(sure: NDArray[np.bool_]) -> bool:
    return bool(sure.mean() >= (REAL_GRID if len(sure) >= LONG_LINE else REAL_LINE))


class GridReader:
    def __init__(
        self,
        classifier: CellClassifier,
        quick: LineRecogniser,
        ask: Callable[[list[tuple[Patch, str]]], list[list[Reading]]],
    ) -> None:
        self.classifier, self._quick, self._ask = classifier, quick, ask

    def _without_gutter(self, pixels: Pixels, lattice: Lattice, patches: list[Patch]) -> tuple[Lattice, list[Patch]]:
        """The lattice from where the code starts, and the patches that are only line numbers."""
        if (gutter := find_gutter(self.classifier, pixels, lattice)) is None:
            return lattice, []
        numbers = [p for p in patches if share_inside(p.picture_box, grow(gutter, round(lattice.pitch))) > 0.5]
        skipped = max(0, math.ceil((gutter[2] - lattice.left) / lattice.pitch + 0.1))
        return replace(lattice, left=lattice.left + skipped * lattice.pitch, columns=lattice.columns - skipped), numbers

    def _read_lattice(self, pixels: Pixels, lattice: Lattice, free: list[Patch]) -> tuple[list[Phrase], list[Patch]]:
        """The phrases on a grid and the patches that they stand for, or nothing if the grid is not real."""
        by_width = sorted(lattice.members, key=lambda patch: -width(patch.box))
        crisp = by_width[0].crisp
        # Most of a till's print keeps to a grid but is too worn for it, which a few lines show at little cost.
        for sampled in by_width[: 1 if crisp else ROUGH_SAMPLES]:
            sample = Grid(self.classifier, pixels, lattice.only(sampled.box)).sure_under(sampled)
            if not len(sample) or sample.mean() < (REAL_LINE if crisp else REAL_GRID):
                return [], []
        # Twice, as new rows may start further left than any other: the closing brackets of indented code do.
        wide, taken = self._without_gutter(pixels, widen(pixels, widen(pixels, lattice)), free)
        grid, extent = Grid(self.classifier, pixels, wide), wide.box
        within = [patch for patch in free if area(intersection(patch.picture_box, extent)) and patch not in taken]
        sure = {patch: grid.sure_under(patch) for patch in within}
        evidence = sorted((sure[p] for p in lattice.members if len(sure.get(p, ()))), key=lambda cells: -cells.mean())
        counted = evidence[: math.ceil(JUDGED_SHARE * len(evidence))] if crisp else evidence
        if not counted or np.concatenate(counted).mean() < (REAL_GRID if crisp else REAL_ROUGH_GRID):
            return [], []
        if sum(len(PROPORTIONAL_LETTER.findall(grid.text_under(patch))) for patch in lattice.members) < FEWEST_LETTERS:
            return [], []
        own = [patch for patch in within if len(sure[patch]) and _is_on_grid(sure[patch])]
        # A lone glyph reads no better off the grid, however unsure it is.
        own += [p for p in within if p not in own and width(p.box) <= wide.pitch and grid.text_under(p).strip(UNREAD)]
        rows = range(len(grid.rows))
        filled = {row for patch in own if patch in lattice.members for row in rows[wide.rows_of(patch.picture_box)]}
        if len(rows) > FEW_ROWS and len(filled) < FILLED_ROWS * len(rows):
            return [], []
        return grid.phrases(own, [patch for patch in within if patch not in own]), own + taken

    def read(self, pixels: Pixels, patches: list[Patch]) -> tuple[list[Reading], list[Patch]]:
        """The text of every monospace grid, and the patches that lie on none."""
        taken: set[Patch] = set()
        readings: list[Reading] = []
        read: list[Box] = []
        for lattice in find_lattices(patches, taken, self._quick):
            phrases, own = self._read_lattice(pixels, lattice, [p for p in patches if p not in taken])
            phrases = [p for p in phrases if not any(area(intersection(p.line.box, box)) for box in read)]
            if not phrases:
                continue
            taken.update(own)
            read += [phrase.line.box for phrase in phrases]
            block = MonospacePane(
                union(phrase.line.box for phrase in phrases), lattice.pitch, lattice.row_height, phrases[0].baseline
            )
            unsure = [phrase for phrase in phrases if phrase.wants_second_opinion]
            answers = self._ask([phrase.question() for phrase in unsure])
            opinions = dict(zip(map(id, unsure), answers, strict=True))
            for phrase in phrases:
                reading = phrase.reading(opinions.get(id(phrase), []))
                readings.append(replace(reading, line=replace(reading.line, block=block)))
        return readings, [patch for patch in patches if patch not in taken]
