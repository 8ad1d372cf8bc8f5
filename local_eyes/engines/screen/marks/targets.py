"""What a mark surrounds, covers or points at, on a page that has been read."""

import math
from collections.abc import Sequence

import numpy as np

from local_eyes.engines.imaging.geometry import Box, area, centre, intersection, iou, share_inside, union
from local_eyes.engines.page.model import CONTROLS, TOGGLES, Element, MarkKind, Page, Region
from local_eyes.engines.page.tree import walk
from local_eyes.engines.screen.elements.texts import joined
from local_eyes.engines.screen.marks.shapes import Arrow

Target = tuple[str | None, Box | None]

# Of an element, the share that lies in a loop around it.
ENCLOSED_SHARE = 0.6
# One element with this share of the area of all that a loop holds is the target; the rest is its label or a remnant.
MAIN_SHARE = 0.6
# A loop shares this much of its area with a region that it was drawn around.
SAME_REGION = 0.55
# How far an arrow may stop short, and how many times a pixel beside its direction counts over one along it.
ARROW_REACH_CSS_PX, ASIDE = 120, 2.5
MAX_TARGET_CHARS = 200


def enclosed(page: Page, kind: MarkKind, box: Box) -> Target:
    held = [element for element in page.elements if _holds(kind, box, element.box)]
    if kind == "highlight" or not held:
        return _covered(page, box, held)
    main = max(held, key=lambda element: area(element.box))
    if len(held) == 1 or (
        main.type in CONTROLS and area(main.box) >= MAIN_SHARE * sum(area(element.box) for element in held)
    ):
        partly = main.type not in CONTROLS and share_inside(main.box, box) < 0.9
        return _covered(page, box, held) if partly else (_words([main]), main.box)
    region = max(page.regions, key=lambda region: iou(region.box, box), default=None)
    if region and iou(region.box, box) >= SAME_REGION:
        return _of_region(region)
    return _words(held), union(element.box for element in held)


def _holds(kind: MarkKind, mark: Box, box: Box) -> bool:
    (x, y), (middle_x, middle_y) = centre(box), centre(mark)
    in_oval = math.hypot((x - middle_x) / (mark[2] - middle_x), (y - middle_y) / (mark[3] - middle_y)) < 0.9
    return share_inside(box, mark) >= ENCLOSED_SHARE and (kind != "circle" or in_oval)


def _covered(page: Page, box: Box, held: Sequence[Element]) -> Target:
    """The very words under a mark, and the box of the element that they belong to."""
    words = [word for line in page.lines if area(intersection(line.box, box)) for word in line.words()]
    words = [word for word in words if share_inside(word.box, box) > 0.4]
    hosts = [e for e in page.elements if any(share_inside(word.box, e.box) > 0.5 for word in words)]
    hosts = hosts or [*held] or [element for element in page.elements if share_inside(box, element.box) > 0.5][:1]
    if not words and not hosts:
        return None, None
    return _truncated(joined(words)) or _words(hosts), union([e.box for e in hosts] or [word.box for word in words])


def pointed_at(page: Page, arrow: Arrow, drawn: Box) -> Target:
    ahead = np.arange(0, ARROW_REACH_CSS_PX * page.density, 2)
    ray = arrow.tip + ahead[:, None] * arrow.direction

    def cost(box: Box) -> float:
        aside = np.hypot(*np.maximum(0, np.maximum(box[:2] - ray, ray - box[2:])).T)
        # Of two that the tip lies in, the smaller is meant.
        return float((ahead + ASIDE * aside).min()) + math.sqrt(area(box)) / 100

    # A nameless icon under the arrow itself is what erasing it left.
    named = [(e, e.box) for e in page.elements if e.type != "icon" or e.icon or share_inside(e.box, drawn) < 0.5]
    # The label of a toggle or a field is part of it.
    for line in page.lines:
        owners = [element for element in page.elements if element.type in CONTROLS and element.label == line.text]
        if owner := min(owners, key=lambda element: math.dist(element.box[:2], line.box[:2]), default=None):
            named.append((owner, union([owner.box, line.box]) if owner.type in TOGGLES else line.box))
    element, box = min(named, key=lambda pair: cost(pair[1]), default=(None, None))
    region = min(page.regions, key=lambda region: cost(region.box), default=None)
    if element and box and cost(box) <= ARROW_REACH_CSS_PX * page.density:
        return _words([element]), element.box
    return _of_region(region) if region and cost(region.box) <= ARROW_REACH_CSS_PX * page.density else (None, None)


def _of_region(region: Region) -> Target:
    return _words([node for node in walk(region.children) if isinstance(node, Element)]) or region.label, region.box


def _words(elements: Sequence[Element]) -> str | None:
    def of(element: Element) -> str:
        texts = dict.fromkeys(filter(None, (element.label.rstrip(":"), element.value or element.placeholder)))
        return ": ".join(texts) or (f"{element.icon} icon" if element.icon else "")

    return _truncated(" ".join(filter(None, map(of, elements))))


def _truncated(words: str) -> str | None:
    return (words if len(words) <= MAX_TARGET_CHARS else words[: MAX_TARGET_CHARS - 1] + "…") or None
