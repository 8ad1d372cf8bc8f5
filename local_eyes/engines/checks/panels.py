"""A page's panels, each with its content and a name that an agent can find in the source."""

from dataclasses import dataclass

import numpy as np

from local_eyes.engines.checks.naming import name, quoted
from local_eyes.engines.imaging.box_style import SIDES, box_style
from local_eyes.engines.imaging.colours import Colour
from local_eyes.engines.imaging.geometry import Box, area, grow, iou, share_inside
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.drawing import Panel
from local_eyes.engines.page.model import CONTROLS, Element, Page

# A box and its border or shadow may both be found, this far apart at most.
SAME_BOX_PX = 3
_SAME_THING_IOU = 0.75
# Levels within one fill.
_FLAT = 2


@dataclass(frozen=True)
class NamedPanel:
    box: Box
    fill: Colour
    name: str
    held: tuple[Element, ...]
    control: Element | None
    """The control that it is the outline of."""
    parent: Box | None


def named_panels(page: Page) -> list[NamedPanel]:
    """The largest first."""
    elements, regions = Neighbours(page.elements), Neighbours(page.regions)
    near, named = Neighbours(page.drawing.panels), dict[Panel, NamedPanel]()
    for drawn in page.drawing.panels:
        larger = (other.box for other in near.touching(drawn.box) if other in named)
        around = [box for box in larger if share_inside(drawn.box, grow(box, 1)) == 1]
        if around and share_inside(around[-1], grow(drawn.box, round(SAME_BOX_PX * page.density))) == 1:
            continue
        held = tuple(one for one in elements.touching(drawn.box) if share_inside(one.box, drawn.box) > 0.6)
        control = next(
            (one for one in held if one.type in CONTROLS and iou(one.box, drawn.box) > _SAME_THING_IOU), None
        )
        region = next((one for one in regions.touching(drawn.box) if iou(one.box, drawn.box) > _SAME_THING_IOU), None)
        words = next((one.label for one in held if one.label), "")
        if control:
            label = name(control)
        elif region and region.kind in ("header", "sidebar", "footer"):
            label = region.kind
        else:
            kind = region.kind if region and region.kind != "other" else "box"
            label = f"{kind} {quoted(words)}" if words else kind
        named[drawn] = NamedPanel(drawn.box, drawn.fill, label, held, control, min(around, key=area, default=None))
    return list(named.values())


def box_without_shadow(pixels: Pixels, panel: NamedPanel, density: float) -> Box:
    """As the style sheet has it: a found box may take in the start of a shadow."""
    reach = round(SAME_BOX_PX * density) + 1
    x0, y0, x1, y1 = panel.box
    if min(x1 - x0, y1 - y0) <= 4 * reach:
        return panel.box

    def inset(side: Pixels) -> int:
        """The rows before the fill starts, less those of a border."""
        rows = np.median(side[: reach + 1, side.shape[1] // 3 : -side.shape[1] // 3], axis=1)
        filled = np.abs(rows - rows[-1]).max(axis=1) <= _FLAT
        return len(rows) - int(np.append(filled[::-1], False).argmin())

    patch = pixels[y0:y1, x0:x1]
    border = box_style(pixels, panel.box, density).border or "0px"
    thickness, sides = int(border.partition("px")[0]), border.split()[2:] or SIDES
    top, right, bottom, left = (
        max(0, inset(np.rot90(patch, turns)) - thickness * (side in sides)) for turns, side in enumerate(SIDES)
    )
    return x0 + left, y0 + top, x1 - right, y1 - bottom
