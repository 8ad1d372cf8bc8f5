"""Measuring the grid of monospace text: the width of a cell, where cells start, and where rows lie."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, centre, height, union, width
from local_eyes.engines.imaging.ink import distance_from
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.ocr.ctc import text_of
from local_eyes.engines.ocr.monospace.cells import ABOVE, BELOW, FAINTEST_INK
from local_eyes.engines.ocr.patches import Patch
from local_eyes.engines.ocr.recognisers import LineRecogniser

# A cell's width over the height of a line's ink, from narrow fonts with brackets to wide ones without ascenders.
NARROWEST_CELL, WIDEST_CELL = 0.42, 1.15
# Pixels. Below this, glyphs cannot be told apart one by one.
SMALLEST_PITCH = 5.0
# How much of a line's ink repeats with the cells: about 0.3 to 0.6 for monospace, and under 0.2 for prose.
LEAST_PERIODICITY = 0.2
# Cells. Any word has a period of sorts, so a grid needs one line this long.
SEED_CELLS = 9
# Prose has the period of its wider letters, so its narrow ones make more characters than cells.
MOST_CHARACTERS_A_CELL = 1.06
# A row's height in cell widths, from a tight terminal to an airy web page.
TIGHTEST_ROW, LOOSEST_ROW = 1.7, 3.7
# More blank rows than this end a block.
MOST_BLANK_ROWS = 6
# How far beyond the detected lines a grid may go.
FURTHEST_CELLS, FURTHEST_ROWS = 40, 10
# It ends at a gap of so many cells or rows, or at a line of pixels with this share of ink, which is a frame.
WIDEST_GAP, TALLEST_GAP, WALL = 9, 3, 0.93
# In row heights: a row's share above and below its baseline.
ROW_ABOVE, ROW_BELOW = 0.76, 0.26
# In cells: ink that reaches no further into one does not occupy it. Then how far the top and the bottom of a row's ink
# are above its baseline at the least and at the most.
OVERHANG, LEAST_RISE, MOST_LIFT = 0.25, 0.3, 0.7
# A short line keeps to a grid with this share of the strength that a seed needs.
MEMBER_SHARE = 0.6
# A baseline is on its row within so many pixels or so many cell widths, whichever is more.
SLACK_PIXELS, SLACK_CELLS = 1.3, 0.16
# In cell widths. Where several row heights fit alike, as for a lone line, the nearest to this wins.
USUAL_ROW = 2.3
# In cells: a line counts towards the row height by its length up to the first, and half at the second distance.
# Beyond the third it is of another block. A line off the grid that is as long as the fourth bounds the pane.
FULL_WEIGHT_LENGTH, HALF_WEIGHT_DISTANCE, FURTHEST_MEMBER, BOUNDING_LENGTH = 12, 20, 400, 4


Phasors = NDArray[np.complex128]


def _phasors(pitches: NDArray[np.float64], span: Box) -> Phasors:
    """A wave of each pitch, indexed by the picture's columns. Only those of `span` are filled in."""
    waves = np.empty((len(pitches), span[2]), np.complex128)
    waves[:, span[0] :] = np.exp(2j * np.pi * (np.arange(span[0], span[2]) + 0.5) / pitches[:, None])
    return waves


@dataclass(frozen=True, eq=False)
class Profile:
    """A patch's ink, summed down each column."""

    patch: Patch
    columns: NDArray[np.float64]
    baseline: int

    @property
    def box(self) -> Box:
        return self.patch.box

    def fourier(self, phasors: Phasors) -> Phasors:
        """How strongly the ink repeats at each pitch of `_phasors`; the angle says where glyphs' centres lie."""
        return np.asarray((phasors[..., self.box[0] : self.box[2]] * self.columns).sum(-1))


@dataclass(frozen=True)
class Lattice:
    left: float
    pitch: float
    columns: int
    baselines: tuple[float, ...]
    row_height: float
    members: tuple[Patch, ...]
    background: Pixels

    def box_of(self, row: int, start: int, end: int) -> Box:
        """The box of some cells of one row."""
        baseline = self.baselines[row]
        top = baseline - min(ABOVE * self.pitch, ROW_ABOVE * self.row_height)
        bottom = baseline + min(BELOW * self.pitch, ROW_BELOW * self.row_height)
        return round(self.left + start * self.pitch), round(top), round(self.left + end * self.pitch), round(bottom)

    @property
    def box(self) -> Box:
        return union(self.box_of(row, 0, self.columns) for row in (0, -1))

    def columns_of(self, box: Box) -> slice:
        first, last = ((x - self.left) / self.pitch for x in box[::2])
        return slice(max(0, math.floor(first + OVERHANG)), max(0, math.ceil(last - OVERHANG)))

    def only(self, box: Box) -> "Lattice":
        """The one row that is nearest to a box."""
        return replace(self, baselines=(min(self.baselines, key=lambda y: abs(centre(box)[1] + 0.5 * self.pitch - y)),))

    def rows_of(self, box: Box) -> slice:
        """The rows whose letters a box touches, or else the one nearest to it."""
        nearest = round((centre(box)[1] + 0.5 * self.pitch - self.baselines[0]) / self.row_height)
        first = math.ceil((box[1] + LEAST_RISE * self.pitch - self.baselines[0]) / self.row_height)
        last = math.floor((box[3] + MOST_LIFT * self.pitch - self.baselines[0]) / self.row_height)
        return slice(max(0, min(first, nearest)), max(0, max(last, nearest) + 1))


def profile_of(patch: Patch) -> Profile | None:
    if patch.background is None or patch.to_picture is not None or height(patch.box) < SMALLEST_PITCH:
        return None
    ink = distance_from(crop(patch.pixels, patch.box), patch.background)
    # The strongest ink of a column outlines a glyph whole, where a sum would count its stems.
    columns = ink.max(0).astype(np.float64)
    columns = np.minimum(columns, 0.7 * columns.max()) ** 2
    rows = np.append(ink.sum(1, dtype=np.int64), [0, 0])
    lower = len(ink) // 2
    baseline = lower + int((rows[lower:-2] - 0.7 * rows[lower + 1 : -1] - 0.3 * rows[lower + 2 :]).argmax()) + 1
    return Profile(patch, columns / max(columns.sum(), 1), patch.box[1] + baseline)


def _own_pitch(profile: Profile) -> tuple[float, float]:
    """The strength and the pitch of a line's strongest Fourier component."""
    size = 1 << (8 * len(profile.columns)).bit_length()
    spectrum = np.abs(np.fft.rfft(profile.columns - profile.columns.mean(), size))
    shortest = max(SMALLEST_PITCH, NARROWEST_CELL * height(profile.box))
    longest = min(WIDEST_CELL * height(profile.box), width(profile.box) / (SEED_CELLS - 0.5))
    first, last = math.ceil(size / longest), int(size / shortest)
    if first >= last:
        return 0.0, 0.0
    peak = first + int(spectrum[first:last].argmax())
    return float(spectrum[peak]), size / peak


def _is_prose(seed: Profile, pitch: float, quick: LineRecogniser) -> bool:
    cells = math.ceil(width(seed.box) / pitch - 0.1)
    return seed.patch.crisp and len(text_of(quick.read([seed.patch])[0])) > MOST_CHARACTERS_A_CELL * cells


def _fit_columns(seed: Profile, pitch: float, others: list[Profile]) -> tuple[float, float, list[Profile]]:
    """The exact pitch, one cell edge, and the lines that keep to both."""
    members = [seed]
    for _ in range(2):
        cells = width(union(member.box for member in members)) / pitch
        pitches = pitch * (1 + np.linspace(-0.25, 0.25, 21) / cells)
        longest = sorted(members, key=lambda member: -width(member.box))[:12]
        waves = _phasors(pitches, union(member.box for member in longest))
        components = np.sum([member.fourier(waves) * width(member.box) for member in longest], axis=0)
        best = int(np.abs(components).argmax())
        pitch, phase = float(pitches[best]), components[best] / abs(components[best])
        wave = _phasors(pitches[[best]], union(other.box for other in others))[0]
        members = [seed] + [
            other
            for other in others
            if other is not seed
            and height(other.box) < pitch / NARROWEST_CELL
            and (other.fourier(wave) / phase).real > MEMBER_SHARE * LEAST_PERIODICITY
        ]
    return pitch, (float(np.angle(phase)) / (2 * np.pi) - 0.5) * pitch, members


def _fit_rows(seed: Profile, pitch: float, members: list[Profile]) -> tuple[float, float, list[Profile]]:
    """The row height, one baseline, and the unbroken run of lines around the seed that keep to both."""
    offsets = np.array([member.baseline - seed.baseline for member in members], np.float64)
    weights = np.array([min(width(member.box) / pitch, FULL_WEIGHT_LENGTH) for member in members]) / (
        1 + np.abs(offsets) / (HALF_WEIGHT_DISTANCE * pitch)
    )
    heights = pitch * np.arange(TIGHTEST_ROW, LOOSEST_ROW, 0.004)
    slack = max(SLACK_PIXELS, SLACK_CELLS * pitch)
    misses = np.abs(offsets - np.round(offsets / heights[:, None]) * heights[:, None])
    fit = (np.maximum(0, 1 - (misses / (1.5 * slack)) ** 2) * weights).sum(1) - 0.01 * np.abs(
        heights / pitch - USUAL_ROW
    )
    row_height, origin = float(heights[fit.argmax()]), 0.0
    for _ in range(3):
        rows = np.round((offsets - origin) / row_height)
        kept = np.abs(offsets - origin - rows * row_height) <= slack
        if kept.any() and np.ptp(rows[kept]):
            row_height, origin = np.polyfit(rows[kept], offsets[kept], 1, w=np.sqrt(weights[kept])).tolist()
    used = np.union1d(rows[kept], [0])
    run = next(run for run in np.split(used, np.flatnonzero(np.diff(used) > MOST_BLANK_ROWS + 1) + 1) if 0 in run)
    kept &= np.isin(rows, run)
    return row_height, seed.baseline + origin, [member for member, keep in zip(members, kept, strict=True) if keep]


def _beside(seed: Profile, members: list[Profile], off_grid: list[Profile], pitch: float) -> list[Profile]:
    """The lines of the seed's own pane: a short label in another pane can keep to the grid by chance."""
    reach = union([seed.box, *(member.box for member in members if width(member.box) >= SEED_CELLS * pitch)])
    apart = [
        s.box
        for s in off_grid
        if width(s.box) > BOUNDING_LENGTH * pitch and s.box[1] < reach[3] and s.box[3] > reach[1]
    ]
    left = max((box[2] for box in apart if box[2] <= reach[0]), default=0)
    right = min((box[0] for box in apart if box[0] >= reach[2]), default=math.inf)
    return [member for member in members if member.box[0] >= left and member.box[2] <= right]


def find_lattices(patches: list[Patch], taken: set[Patch], quick: LineRecogniser) -> Iterator[Lattice]:
    """Likely grids, best first. The caller adds the patches that it has read to `taken` as it goes."""
    profiles = [profile for patch in patches if (profile := profile_of(patch))]
    components = [(*_own_pitch(profile), profile) for profile in profiles]
    seeds = [
        (strength * math.sqrt(width(p.box) / pitch), pitch, p)
        for strength, pitch, p in components
        if strength > LEAST_PERIODICITY
    ]
    tried: set[Patch] = set()
    for _, rough_pitch, seed in sorted(seeds, key=lambda seed: -seed[0]):
        if seed.patch in taken or seed.patch in tried or _is_prose(seed, rough_pitch, quick):
            continue
        free = [
            p
            for p in profiles
            if p.patch not in taken and abs(p.baseline - seed.baseline) < FURTHEST_MEMBER * rough_pitch
        ]
        pitch, edge, periodic = _fit_columns(seed, rough_pitch, free)
        row_height, baseline, members = _fit_rows(seed, pitch, periodic)
        members = _beside(seed, members, list(set(free) - set(periodic)), pitch) or [seed]
        # Rounded, so that a small edit leaves the other rows' pixels, and their remembered readings, as they were.
        exact = round(pitch * 256) / 256
        edge += (pitch - exact) * (centre(seed.box)[0] - edge) / pitch
        pitch = exact
        tried.update(member.patch for member in members)
        left, _, right, _ = union(member.box for member in members)
        first, last = math.floor((left - edge) / pitch + OVERHANG), math.ceil((right - edge) / pitch - OVERHANG)
        rows = [round((member.baseline - baseline) / row_height) for member in members]
        baselines = tuple(round(baseline + row * row_height) for row in range(min(rows), max(rows) + 1))
        background = np.median([member.patch.background for member in members], axis=0).astype(np.uint8)
        yield Lattice(
            round(4 * (edge + first * pitch)) / 4,
            pitch,
            last - first,
            baselines,
            row_height,
            tuple(m.patch for m in members),
            background,
        )


def _reach(marked: NDArray[np.bool_], blank_limit: float) -> int:
    """How many rows of a mask, from its first, hold the block's own ink: up to a frame, another pane or a long gap."""
    if not marked.size:
        return 0
    share = marked.mean(1)
    walls = np.flatnonzero(share > WALL)
    inked = np.flatnonzero(share[: walls[0] if len(walls) else None] > 0)
    gaps = np.flatnonzero(np.diff(inked, prepend=0) > blank_limit)
    inked = inked[: gaps[0] if len(gaps) else None]
    return int(inked[-1]) + 1 if len(inked) else 0


def widen(pixels: Pixels, lattice: Lattice) -> Lattice:
    """Take in the ink around a grid, since the detector misses lone brackets, carets and very dim words."""

    def marked(box: Box) -> NDArray[np.bool_]:
        part = crop(pixels, box)
        return distance_from(part, lattice.background) > FAINTEST_INK if part.size else np.zeros((0, 0), bool)

    pitch, row_height = lattice.pitch, lattice.row_height
    left, top, right, bottom = lattice.box
    sideways, upwards = round(FURTHEST_CELLS * pitch), round(FURTHEST_ROWS * row_height)
    before = math.ceil(
        _reach(marked((left - sideways, top, left, bottom)).T[::-1], WIDEST_GAP * pitch) / pitch - OVERHANG
    )
    after = math.ceil(_reach(marked((right, top, right + sideways, bottom)).T, WIDEST_GAP * pitch) / pitch - OVERHANG)
    left, right = round(left - before * pitch), round(right + after * pitch)
    above = math.ceil(
        _reach(marked((left, top - upwards, right, top))[::-1], TALLEST_GAP * row_height) / row_height - OVERHANG
    )
    below = math.ceil(
        _reach(marked((left, bottom, right, bottom + upwards)), TALLEST_GAP * row_height) / row_height - OVERHANG
    )
    return replace(
        lattice,
        left=lattice.left - before * pitch,
        columns=lattice.columns + before + after,
        baselines=(
            *(round(lattice.baselines[0] - row * row_height) for row in range(above, 0, -1)),
            *lattice.baselines,
            *(round(lattice.baselines[-1] + row * row_height) for row in range(1, below + 1)),
        ),
    )
