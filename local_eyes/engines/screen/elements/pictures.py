"""Turns the detector's predictions into icons and images."""

from collections.abc import Sequence

from local_eyes.engines.imaging.geometry import Box, area, grow, share_inside
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels, clip
from local_eyes.engines.page.model import Element
from local_eyes.engines.screen.edges import ink_box, snap
from local_eyes.engines.screen.elements.cells import HALF, CellPredictions, blobs
from local_eyes.engines.screen.elements.channels import ROLES

SMALLEST_ICON_CSS_PX, SMALLEST_IMAGE_CSS_PX = (7, 7), (24, 24)
MIN_ICON_CELLS = 3
# Pictures are rectangles or discs. Anything more ragged is decoration.
IMAGE_FILL = 0.6


def find_pictures(pixels: Pixels, cells: CellPredictions, others: Sequence[Element]) -> list[Element]:
    """Those that are not part of another element."""
    near = Neighbours(others)
    return [
        picture
        for picture in (*_images(pixels, cells), *_icons(pixels, cells))
        if not any(share_inside(picture.box, other.box) > 0.5 for other in near.touching(picture.box))
    ]


def _images(pixels: Pixels, cells: CellPredictions) -> list[Element]:
    images = []
    for blob in blobs(cells.roles[ROLES.index("image")] > HALF):
        box = clip(cells.box_of(blob), pixels)
        if cells.at_least(box, SMALLEST_IMAGE_CSS_PX) and len(blob[0]) * cells.size**2 >= IMAGE_FILL * area(box):
            images.append(Element("image", snap(pixels, box, 2 * cells.density)[0]))
    return images


def _glyph(pixels: Pixels, covered: Box, cell: float) -> Box | None:
    """The ink near the cells. They may fall short of it, so the search widens while that finds where it ends."""
    near, wider = grow(covered, round(cell / 2)), grow(covered, round(1.5 * cell))
    tight = ink_box(pixels, near)
    if tight and share_inside(tight, grow(near, -1)) < 1:
        whole = ink_box(pixels, wider)
        return whole if whole and share_inside(whole, grow(wider, -1)) == 1 else tight
    return tight


def _icons(pixels: Pixels, cells: CellPredictions) -> list[Element]:
    icons = []
    for blob in blobs(cells.roles[ROLES.index("icon")] > HALF):
        box = len(blob[0]) >= MIN_ICON_CELLS and _glyph(pixels, cells.box_of(blob), cells.size)
        if box and cells.at_least(box, SMALLEST_ICON_CSS_PX):
            icons.append(Element("icon", box))
    return icons
