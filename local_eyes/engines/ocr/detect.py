"""Finding where text is, with the PP-OCRv6 detector."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from local_eyes.engines.imaging.ink import grey
from local_eyes.engines.imaging.memo import Memo
from local_eyes.engines.imaging.network import Network
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.model import WEIGHTS
from local_eyes.engines.ocr.tiles import QUIET_STEP, TILE_SHAPES, cut_tiles

# Probabilities, out of 255. They are low because a false find is dropped once it is read, and a miss is final.
TEXT_PIXEL = 0.25 * 255
TEXT_REGION = 0.4 * 255
# The detector marks a line's core. Its training shrank each line by this multiple of area over perimeter.
CORE_SHRINK = 1.6
# Pixels, as the detector sees them. Thicker text comes apart across tiles, and is sought again at a smaller scale.
GIANT_CORE = 40
# Grey levels. The detector overlooks marks fainter than this once they are shrunk.
FAINT_CONTRAST = 32
# The share of a tile that is not flat, above which it is paper or a photograph.
TEXTURED_SHARE = 0.6
# Length over thickness. A shorter core has no direction.
DIRECTED_SHAPE = 2.5
# A core within a giant one is a fragment of it if it has this share of its thickness, and small print if it has less.
FRAGMENT_SHARE = 0.3
TILES_AT_ONCE, TILES_KEPT = 64, 128


@dataclass(frozen=True)
class Core:
    """The middle of a run of text, as a rectangle that may lean: the shrunk region that a DBNet detector marks."""

    x: float
    y: float
    length: float
    thickness: float
    angle: float
    """Degrees clockwise from level, from -45 to 135. Near 90 the text runs up or down."""
    direction: float | None = None
    """The angle as measured, however slight, when the core is long enough to have one."""

    @property
    def margin(self) -> float:
        """How far the text may reach beyond its core."""
        return CORE_SHRINK * self.length * self.thickness / (2 * (self.length + self.thickness))

    def covers(self, other: "Core") -> bool:
        """Whether another core is a fragment of this level one, and not small print that lies over it."""
        near_x = abs(other.x - self.x) < self.length / 2 + self.margin / 2
        near_y = abs(other.y - self.y) < self.thickness / 2 + self.margin / 2
        return near_x and near_y and other.thickness > FRAGMENT_SHARE * self.thickness


def _with_faint_marks_raised(tile: Pixels) -> Pixels:
    """On a screen's flat background a faint mark is meant. On paper it is dirt, or the other side showing through."""
    contrast = cv2.morphologyEx(grey(tile), cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8))
    faint = ((contrast > QUIET_STEP) & (contrast < FAINT_CONTRAST)).astype(np.uint8)
    if np.count_nonzero(contrast) > TEXTURED_SHARE * contrast.size or not faint.any():
        return tile
    raised = cv2.addWeighted(tile, 3, cv2.medianBlur(tile, 5), -2, 0)
    return np.asarray(cv2.copyTo(raised, faint, tile.copy()), np.uint8)


def _shrink(pixels: Pixels, scale: float) -> Pixels:
    # Halving has a fast exact path, and what remains is close enough to 1 for plain interpolation.
    size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        half = pixels.shape[1] // 2, pixels.shape[0] // 2
        pixels = np.asarray(cv2.resize(pixels, half, interpolation=cv2.INTER_LINEAR), np.uint8)
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR), np.uint8)


def _core(outline: cv2.typing.MatLike, stretch: tuple[float, float]) -> Core:
    """The rectangle around an outline, in the picture's pixels. It leans only when the outline clearly does."""
    points = ((outline[:, 0] + 0.5) * stretch).astype(np.float32)
    (x, y), (length, thickness), angle = cv2.minAreaRect(points)
    if length < thickness:
        length, thickness, angle = thickness, length, angle + 90
    angle = (angle + 45) % 180 - 45
    pixel = stretch[1]
    direction = angle if length > DIRECTED_SHAPE * (thickness + pixel) else None
    if direction is not None and length * abs(math.sin(math.radians(angle))) > 0.5 * thickness + pixel:
        return Core(x, y, length + 1.5 * pixel, thickness + 1.5 * pixel, angle, direction)
    (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
    return Core(
        (left + right) / 2, (top + bottom) / 2, right - left + 1.5 * pixel, bottom - top + 1.5 * pixel, 0.0, direction
    )


class Detector:
    def __init__(self) -> None:
        self.network = Network(WEIGHTS / "detector.onnx", many_small=True, usual_shapes=TILE_SHAPES)
        self.heat = Memo(self._heat, TILES_KEPT)

    def _heat(self, tiles: Iterator[Pixels]) -> Iterator[Pixels]:
        for _, (heat,) in self.network.run_each(tiles, lambda tile: _with_faint_marks_raised(tile)[None]):
            yield np.asarray(heat[0, 0] * 255, np.uint8)

    def _cores_at(self, pixels: Pixels, scale: float) -> list[Core]:
        """Tiles are joined as heat maps, before any line exists, so a seam cannot lose or double one."""
        small = _shrink(pixels, scale)
        heat = np.zeros(small.shape[:2], np.uint8)
        tiles = cut_tiles(small)
        # A change of shape costs the runtime a quarter of a run. Ending on narrow tiles lets the streams end together.
        while some := sorted(islice(tiles, TILES_AT_ONCE), key=lambda tile: -tile.pixels.size):
            for tile, tile_heat in zip(some, self.heat.each([tile.pixels for tile in some]), strict=True):
                heat[tile.rows, tile.columns] = tile.answer(tile_heat)
        marked = (heat > TEXT_PIXEL).astype(np.uint8)
        stretch = pixels.shape[1] / small.shape[1], pixels.shape[0] / small.shape[0]
        cores = []
        for outline in cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, wide, tall = cv2.boundingRect(outline)
            around = slice(y, y + tall), slice(x, x + wide)
            if min(wide, tall) >= 2 and cv2.mean(heat[around], marked[around])[0] > TEXT_REGION:
                cores.append(_core(outline, stretch))
        return cores

    def find_cores(self, pixels: Pixels, scale: float) -> list[Core]:
        """Every run of text, however large."""
        cores = self._cores_at(pixels, scale)
        if not any(min(core.thickness, core.length) * scale > GIANT_CORE for core in cores):
            return cores
        giants = [
            core
            for core in self.find_cores(pixels, scale / 4)
            if core.thickness * scale > GIANT_CORE and not core.angle
        ]
        return giants + [core for core in cores if not any(giant.covers(core) for giant in giants)]
