"""Training samples: random crops of rendered pages, with what each cell should answer."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from random import Random

import cv2
import numpy as np

from local_eyes.engines.page.model import FIELDS
from local_eyes.engines.screen.elements.channels import (
    CELL_PX,
    CONTROL_KINDS,
    FLAGS,
    REACH_PX,
    ROLES,
    STEPS_PER_PX,
    WORKING_SCALE,
    network_input,
)

# Width and height of a batch's crops. Small crops give variety; large ones show whole controls.
CROPS = [(512, 160), (320, 128), (256, 256), (384, 192), (384, 160), (736, 160)]
# Decoding a page costs several crops, so each step brings one new page, which stays at hand for this many steps.
PAGES_AT_HAND = 96
# The scale of a real screenshot is guessed from its text, and the guess is this rough.
SCALE_SPREAD = 1.4
# Only a control's core is labelled, which keeps touching buttons apart.
CORE_INSET_PX = 5

# The truth is planes of bytes. A weight is in these steps; a flag or an edge that teaches nothing is UNKNOWN.
STEPS_PER_WEIGHT = 16
UNKNOWN = 255
ICON_WEIGHT = 0.6
FIELD_END_PX, FIELD_END_WEIGHT = 36, 2  # only its ends tell a select from an input
FIELD_ROLE_WEIGHT = 1.5  # of the blank in a field, where steppers and arrows must not pass for a value
ROLE_WEIGHTS = {"placeholder": 3, "value": 3, "masked": 3, "icon": 2, "tab": 2, "image": 0.3}
FLAGS_OF = {"button": ["disabled"], "link": ["selected"], "tab": ["selected"]}
FLAGS_OF |= dict.fromkeys(["input", "select"], ("disabled", "focused"))
FLAGS_OF |= dict.fromkeys(["checkbox", "radio", "switch"], ("checked", "disabled"))
# Later marks are painted over earlier ones, and words and icons over all of these.
PAINTING_ORDER = {
    "backdrop": 0,
    "image": 1,
    "lookalike": 2,
    "ignore": 3,
    **dict.fromkeys(CONTROL_KINDS, 4),
    "ignore_text": 5,
}
# How often a page is drawn, by its set's folder. Kits' own pages are few, and close to what users show.
SET_WEIGHTS = {"templates": 3.5, "programs": 3, "libraries": 1.1, "gtk": 0.55, "qt": 0.5}


@dataclass
class Page:
    file: Path
    scale: float
    marks: list[tuple[str, frozenset[str]]]  # type and state
    boxes: np.ndarray  # in CSS pixels
    controls: list[int]
    weight: float

    def pixels(self) -> np.ndarray:
        """At one pixel per CSS pixel."""
        pixels = cv2.imread(str(self.file), cv2.IMREAD_COLOR_RGB)
        if self.scale == 1:
            return pixels
        return cv2.resize(pixels, None, fx=1 / self.scale, fy=1 / self.scale, interpolation=cv2.INTER_AREA)


def load(folder: Path) -> Iterator[Page]:
    for row in map(json.loads, (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()):
        if marks := sorted(row["marks"], key=lambda mark: PAINTING_ORDER.get(mark["type"], 6)):
            controls = [place for place, mark in enumerate(marks) if mark["type"] in CONTROL_KINDS]
            yield Page(
                folder / row["file"],
                row["scale"],
                [(mark["type"], frozenset(mark["state"])) for mark in marks],
                np.array([mark["box"] for mark in marks]) / row["scale"],
                controls,
                (10 + len(controls)) ** 0.5 * SET_WEIGHTS.get(folder.name.split("-")[0], 1),
            )


def recolour(pixels: np.ndarray, random: Random) -> np.ndarray:
    if random.random() < 0.5:
        # Mixing channels changes hues and leaves greys alone.
        mixture = np.eye(3)[random.sample(range(3), 3)] * (kept := random.uniform(0.5, 1))
        pixels = cv2.transform(pixels, mixture + np.eye(3)[random.choices(range(3), k=3)] * (1 - kept))
    levels = np.linspace(0, 1, 256)
    if random.random() < 0.4:
        levels **= 1.6 ** random.uniform(-1, 1)
    if random.random() < 0.12:
        levels = 1 - levels
    if random.random() < 0.3:
        levels = levels * (gain := random.uniform(0.7, 1)) + random.uniform(0, 1 - gain)
    return cv2.LUT(pixels, (levels * 255).round().astype(np.uint8))


def wear(pixels: np.ndarray, random: Random) -> np.ndarray:
    if random.random() < 0.12:
        pixels = cv2.GaussianBlur(pixels, (3, 3), random.uniform(0.4, 0.8))
    if random.random() < 0.18:
        _, packed = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, random.randint(45, 92)])
        pixels = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    return pixels


def cells(box: Sequence[float], inset: float = 0) -> tuple[slice, slice]:
    """The rows and columns whose centres lie in the box: at least one of each."""

    def span(low: float, high: float) -> slice:
        first, last = round((low + inset) / CELL_PX), round((high - inset) / CELL_PX)
        if last <= first:
            first = math.floor((low + high) / 2 / CELL_PX)
            last = first + 1
        return slice(max(first, 0), max(last, 0))

    return span(box[1], box[3]), span(box[0], box[2])


def weight_of(wide: float, high: float) -> float:
    """In steps. A small control counts nearly as a large one does."""
    return STEPS_PER_WEIGHT * min(max(50 / math.sqrt(max(1, wide * high)), 0.5), 6)


def answers(page: Page, boxes: np.ndarray, width: int, height: int) -> np.ndarray:
    """Planes of: the control, its weight, the role, its weight, four flags and four edges."""
    planes = np.full((12, height // CELL_PX, width // CELL_PX), UNKNOWN, np.uint8)
    controls, control_weight, roles, role_weight, flags, edges = *planes[:4], planes[4:8], planes[8:]
    controls[:] = roles[:] = 0
    control_weight[:] = role_weight[:] = STEPS_PER_WEIGHT
    ys, xs = (np.arange(height // CELL_PX)[:, None] + 0.5) * CELL_PX, (np.arange(width // CELL_PX) + 0.5) * CELL_PX
    seen = np.minimum(boxes[:, 2:], (width, height)) - np.maximum(boxes[:, :2], 0)
    slivers = (seen < np.minimum(0.7 * (boxes[:, 2:] - boxes[:, :2]), (40, 16))).any(1)
    for place in np.flatnonzero((seen > 0).all(1)).tolist():
        (kind, state), (x0, y0, x1, y1) = page.marks[place], (box := boxes[place].tolist())
        area, size = cells(box), (x1 - x0, y1 - y0)
        if kind in ROLES:
            roles[area], role_weight[area] = ROLES.index(kind), STEPS_PER_WEIGHT * ROLE_WEIGHTS.get(kind, 1)
        elif kind in ("backdrop", "ignore_text", "ignore"):
            role_weight[area] = 0
        elif kind in FIELDS:
            role_weight[area] = FIELD_ROLE_WEIGHT * STEPS_PER_WEIGHT
        if kind == "ignore" or (kind in CONTROL_KINDS and slivers[place]):
            control_weight[area] = 0
            continue
        if kind == "icon":  # or else a tick box, which counts for more, would win every doubt
            control_weight[area][(controls[area] == 0) & (control_weight[area] > 0)] = weight_of(*size) * ICON_WEIGHT
        if kind == "lookalike":
            control_weight[area] = max(STEPS_PER_WEIGHT, weight_of(*size) / 2)
        if kind in CONTROL_KINDS:
            area = cells(box, min(CORE_INSET_PX, min(size) * (0.12 if max(size) < 24 else 0.22)))
            controls[area], control_weight[area] = CONTROL_KINDS.index(kind), weight_of(*size)
            x, y = xs[area[1]], ys[area[0]]
            if kind in FIELDS:
                control_weight[area][:, np.minimum(x - x0, x1 - x) < FIELD_END_PX] *= FIELD_END_WEIGHT
            for plane, distance in zip(edges, (x - x0, y - y0, x1 - x, y1 - y), strict=True):
                plane[area] = np.where(distance < REACH_PX, np.maximum(distance, 0) * STEPS_PER_PX + 0.5, UNKNOWN)
        for flag in FLAGS_OF.get(kind, ()):
            flags[FLAGS.index(flag), *area] = flag in state
    return planes


def sample(page: Page, pixels: np.ndarray, width: int, height: int, random: Random) -> tuple[np.ndarray, np.ndarray]:
    """A crop around a control, or now and then around anything else, and its answers."""
    down = WORKING_SCALE * SCALE_SPREAD ** random.triangular(-1.3, 1.3)
    across = down * (random.uniform(0.9, 1.2) if random.random() < 0.15 else 1)
    chosen = random.choice(page.controls if page.controls and random.random() < 0.6 else range(len(page.marks)))
    left, top, right, bottom = page.boxes[chosen]
    wide, high = math.ceil(width / across), math.ceil(height / down)
    x = int(min(max((left + right) / 2 - wide * random.uniform(0.1, 0.9), 0), max(0, pixels.shape[1] - wide)))
    y = int(min(max((top + bottom) / 2 - high * random.uniform(0.1, 0.9), 0), max(0, pixels.shape[0] - high)))
    # A few pixels are cut off even a narrow page, so that its controls do not always meet the cells alike.
    x, y = x + random.randrange(4), y + random.randrange(4)
    method = cv2.INTER_AREA if random.random() < 0.25 else cv2.INTER_LINEAR
    crop = cv2.resize(pixels[y : y + high, x : x + wide], None, fx=across, fy=down, interpolation=method)
    crop = wear(recolour(crop[:height, :width], random), random)
    rows, columns = crop.shape[:2]
    crop = cv2.copyMakeBorder(crop, 0, height - rows, 0, width - columns, cv2.BORDER_REPLICATE)
    return network_input(crop), answers(page, (page.boxes - (x, y, x, y)) * ((across, down) * 2), width, height)


class Batches:
    """Inputs and their answers, about `batch_px` pixels at a time. A batch depends only on the seed and its step."""

    def __init__(self, folders: Sequence[Path], batch_px: int, seed: int):
        self.pages, self.batch_px, self.seed = [page for folder in folders for page in load(folder)], batch_px, seed
        self.weights = np.cumsum([page.weight for page in self.pages]).tolist()
        self.decoded = lru_cache(2 * PAGES_AT_HAND)(self._decoded)

    def _decoded(self, turn: int) -> tuple[Page, np.ndarray]:
        [page] = Random(f"page {self.seed} {turn}").choices(self.pages, cum_weights=self.weights)
        return page, page.pixels()

    def at(self, step: int) -> tuple[np.ndarray, np.ndarray]:
        random = Random(f"batch {self.seed} {step}")
        width, height = random.choice(CROPS)
        crops = []
        while len(crops) < max(2, round(self.batch_px / (width * height))):
            page, pixels = self.decoded(step + random.randrange(PAGES_AT_HAND))
            if pixels.shape[1] >= 0.8 * width:  # a phone screen would fill little of a wide crop
                crops.append(sample(page, pixels, width, height, random))
        inputs, truths = zip(*crops, strict=True)
        return np.stack(inputs), np.stack(truths)
