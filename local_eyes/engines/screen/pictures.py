"""Icons and images."""

from collections.abc import Sequence

from local_eyes.engines.imaging.geometry import Box, area, grow, share_inside, width
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.ink import stretches
from local_eyes.engines.page.model import TOGGLES, Element
from local_eyes.engines.screen.cells import A_TRACE, HALF, Cells, blobs
from local_eyes.engines.screen.channels import ROLES
from local_eyes.engines.screen.edges import clip, ink_box, snap
from local_eyes.engines.screen.glyphs import as_empty_toggle

SMALLEST_ICON_CSS_PX, SMALLEST_IMAGE_CSS_PX = (7, 7), (24, 24)
FEWEST_ICON_CELLS = 3
# Pictures are rectangles or discs. Anything more ragged is decoration.
IMAGE_FILL = 0.6
# Three rows of a menu, above and below.
MENU_REACH_CSS_PX = 110
FEWEST_MENU_ICONS = 3


def find_pictures(pixels: Pixels, cells: Cells, others: Sequence[Element]) -> list[Element]:
    """Those that are not part of another element, and the toggles that passed for icons because no label follows."""
    near = Neighbours(others)

    def absorbs(other: Element, picture: Element) -> bool:
        # A tick box at the start of a field is a control of its own.
        separate = picture.type in TOGGLES and other.type == "input"
        return not separate and share_inside(picture.box, other.box) > 0.5

    pictures = [*_images(pixels, cells), *_icons(pixels, cells)]
    return [picture for picture in pictures if not any(absorbs(o, picture) for o in near.touching(picture.box))]


def without_menu_icons(controls: Sequence[Element], cells: Cells) -> tuple[list[Element], list[Element]]:
    """The controls, and as icons the tick boxes that stand in a column of icons: an envelope looks much like one."""
    ticks = Neighbours(control for control in controls if control.type in ("checkbox", "radio"))
    reach, icon_plane = round(MENU_REACH_CSS_PX * cells.density), cells.roles[ROLES.index("icon")][None]

    def in_menu(tick: Element) -> bool:
        x0, y0, x1, y1 = tick.box
        column = (x0 + width(tick.box) // 4, y0 - reach, x1 - width(tick.box) // 4, y1 + reach)
        inked = (cells.under(icon_plane, column)[0] > HALF).any(1)
        icons, peers = len(stretches(inked.tolist())), len(ticks.touching(column))
        return icons >= FEWEST_MENU_ICONS and icons > peers

    menu = [control for control in controls if control.type in ("checkbox", "radio") and in_menu(control)]
    return [control for control in controls if control not in menu], [Element("icon", tick.box) for tick in menu]


def _images(pixels: Pixels, cells: Cells) -> list[Element]:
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


def _icons(pixels: Pixels, cells: Cells) -> list[Element]:
    icons = []
    for blob in blobs(cells.roles[ROLES.index("icon")] > HALF):
        box = len(blob[0]) >= FEWEST_ICON_CELLS and _glyph(pixels, cells.box_of(blob), cells.size)
        if box and cells.at_least(box, SMALLEST_ICON_CSS_PX):
            after = cells.roles_in((box[2], box[1], box[2] + 2 * width(box), box[3]))
            icon, alone = Element("icon", box), after["text"] + after["link"] + after["heading"] < A_TRACE
            icons.append((alone and as_empty_toggle(pixels, icon, cells.density)) or icon)
    return icons
