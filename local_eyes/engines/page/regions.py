"""Which of a page's panels group its content, and what each one is."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from local_eyes.engines.imaging.geometry import Box, area, grow, height, iou, share_inside, width
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.page.chat import find_chat
from local_eyes.engines.page.drawing import SHARED_BORDER_PX, Drawing, Panel, joined, same_extent
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Region, RegionKind
from local_eyes.engines.page.rows import in_rows
from local_eyes.engines.page.tables.rules import Rules

# In text heights: the tallest row or cell of a table, the tallest bar, and the widest menu.
TALLEST_ROW, TALLEST_BAR, WIDEST_MENU = 7, 11, 30
# Shares of the page.
BAR_WIDTH, BAR_HEIGHT = 0.55, 0.25
SIDEBAR_WIDTH, SIDEBAR_HEIGHT = 0.36, 0.55
INSET_SIDEBAR_HEIGHT = 0.85
MAIN_AREA = 0.5
SAME_REGION_IOU = 0.8


def find_regions(drawing: Drawing, lines: Sequence[Line], rules: Rules, size: float) -> list[Region]:
    """In no order, and not yet nested. `size` is the height of the page's text."""
    if not drawing.panels:
        return []
    near = Neighbours(lines)
    held = {
        panel: inside
        for panel in _merged_panels(drawing, size)
        if (inside := [line for line in near.touching(panel.box) if share_inside(line.box, panel.box) > 0.5])
    }
    regions = find_chat(held, size)
    messages = [region.box for region in regions]
    for panel, inside in held.items():
        rows = in_rows(inside)
        if panel.modal:
            regions.append(Region("dialog", panel.box))
        elif any(iou(panel.box, box) > SAME_REGION_IOU for box in messages):
            continue
        elif kind := _pane_kind(panel.box, drawing.size, size):
            regions.append(Region(kind, panel.box))
        elif len(rows) > 1 and not _is_stripe(panel, rows, drawing.panels, size):
            if _is_menu(panel.box, rows, rules, drawing.panels, size):
                regions.append(Region("menu", panel.box))
            elif not _is_main(panel.box, drawing.size):
                regions.append(Region("other" if _sides_on_edge(panel.box, drawing.size) > 1 else "card", panel.box))
    if not any(region.kind == "sidebar" for region in regions):
        regions[:0] = _ruled_off_sidebars(rules, near, regions, drawing.size, size)
    return _without_duplicates(regions)


def _merged_panels(drawing: Drawing, size: float) -> list[Panel]:
    """Cells that share borders become their row, and rows or sections the card or sidebar that they make up."""

    near = Neighbours(drawing.panels)

    def is_cell(panel: Panel) -> bool:
        on_edge = _sides_on_edge(panel.box, drawing.size)
        return on_edge < 3 if height(panel.box) <= TALLEST_ROW * size else not on_edge and _is_in_grid(panel.box, near)

    def is_section(panel: Panel) -> bool:
        is_bar = _sides_on_edge(panel.box, drawing.size) > 1 and width(panel.box) > SIDEBAR_WIDTH * drawing.size[0]
        return not is_bar

    modal = [panel for panel in drawing.panels if panel.modal]
    panels = [
        p
        for p in drawing.panels
        if not any(same_extent(p.box, m.box, 0) and share_inside(p.box, m.box) > 0.9 for m in modal)
    ]
    cells, others = _partition(panels, is_cell)
    panels = [*joined(cells, 0), *others]
    rows = Neighbours(panel for panel in panels if width(panel.box) > WIDEST_MENU * size and is_cell(panel))

    def is_table_body(stack: Panel) -> bool:
        """Its header may lie outside it, so it must not fence its rows off."""
        own = [row.box for row in rows.touching(stack.box) if same_extent(row.box, stack.box, 0)]
        return len(own) > 2 and sum(map(height, own)) > 0.9 * height(stack.box) and stack not in drawing.panels

    sections, bars = _partition(panels, is_section)
    panels = [*(stack for stack in joined(sections, 1) if not is_table_body(stack)), *bars]
    return modal + sorted(panels, key=lambda panel: -area(panel.box))


def _partition(panels: list[Panel], test: Callable[[Panel], bool]) -> tuple[list[Panel], list[Panel]]:
    """Those that pass, and those that fail."""
    passed: list[Panel] = []
    failed: list[Panel] = []
    for panel in panels:
        (passed if test(panel) else failed).append(panel)
    return passed, failed


def _is_in_grid(box: Box, panels: Neighbours[Panel]) -> bool:
    """Whether it shares a whole side with a panel beside it, and another with one above or below."""
    others = [other.box for other in panels.touching(grow(box, SHARED_BORDER_PX))]
    return all(any(same_extent(other, box, axis) and iou(other, box) < 0.1 for other in others) for axis in (0, 1))


def _sides_on_edge(box: Box, page: tuple[int, int]) -> int:
    near = SHARED_BORDER_PX
    return (box[0] <= near) + (box[1] <= near) + (page[0] - box[2] <= near) + (page[1] - box[3] <= near)


def _pane_kind(box: Box, page: tuple[int, int], size: float) -> RegionKind | None:
    page_width, page_height = page
    at_side = min(box[0], page_width - box[2]) <= 2 * size
    if width(box) <= SIDEBAR_WIDTH * page_width and height(box) >= SIDEBAR_HEIGHT * page_height:
        is_flush = min(box[0], page_width - box[2]) <= SHARED_BORDER_PX
        return "sidebar" if is_flush or (at_side and height(box) >= INSET_SIDEBAR_HEIGHT * page_height) else None
    if width(box) >= BAR_WIDTH * page_width and height(box) <= min(TALLEST_BAR * size, BAR_HEIGHT * page_height):
        if at_side and box[1] <= 1.5 * size:
            return "header"
        if at_side and page_height - box[3] <= SHARED_BORDER_PX:
            return "footer"
    return None


def _is_main(box: Box, page: tuple[int, int]) -> bool:
    """What is left of the window beside its bars groups nothing."""
    return _sides_on_edge(box, page) > 0 and area(box) >= MAIN_AREA * page[0] * page[1]


def _ruled_off_sidebars(
    rules: Rules, near: Neighbours[Line], regions: Sequence[Region], page: tuple[int, int], size: float
) -> list[Region]:
    """A sidebar whose own items cut it into pieces still has one edge down the page."""
    for rule in rules.vertical.between(4 * size, SIDEBAR_WIDTH * page[0]):
        box = (0, rule.start, round(rule.place), rule.end)
        if height(box) >= SIDEBAR_HEIGHT * page[1] and page[1] - rule.end <= size:
            rows = in_rows(near.touching(box))
            through = [
                r for r in rules.horizontal.crossing(rule.start, rule.end, rule.place + size) if r.start < box[2] - size
            ]
            is_table = 2 * len(through) >= len(rows)
            framed = any(0 < share_inside(other.box, box) < 0.9 for other in regions if other.kind == "card")
            return [Region("sidebar", box)] if len(rows) > 2 and not is_table and not framed else []
    return []


def _is_stripe(panel: Panel, rows: list[list[Line]], panels: Sequence[Panel], size: float) -> bool:
    """A table's row with a fill of its own, and a cell that wraps."""
    box = panel.box
    if width(box) < 4 * height(box):
        return False
    if height(box) > TALLEST_ROW * size:
        alike = sum(other.fill == panel.fill and same_extent(other.box, box, 0) for other in panels)
        return height(box) <= 2 * TALLEST_ROW * size and alike > 2 and max(map(len, rows)) > 2
    return max(line.box[0] for row in rows for line in row) > min(row[0].box[2] for row in rows)


def _is_menu(box: Box, rows: list[list[Line]], rules: Rules, panels: Sequence[Panel], size: float) -> bool:
    """A narrow list of choices that covers part of the page, or hangs from a control."""
    starts = sorted(row[0].box[0] for row in rows)
    pitches = sorted(below[0].box[1] - above[0].box[1] for above, below in pairwise(rows))
    heights = sorted(height(row[0].box) for row in rows)
    is_list = (
        width(box) <= WIDEST_MENU * size
        and starts[-1] - starts[0] <= 2.5 * size
        and starts[0] - box[0] <= 5 * size
        and 4 * max(width(row[0].box) for row in rows) >= width(box)
        and max(map(len, rows)) <= 2
        and heights[-1] <= 1.6 * heights[0]
        and pitches[0] >= 1.45 * size
        and pitches[(len(pitches) - 1) // 2] <= 1.2 * pitches[0]
        and height(box) <= (len(rows) + 1.5) * pitches[len(pitches) // 2]
    )
    if not is_list:
        return False
    reach = SHARED_BORDER_PX + size / 2
    covers = any(
        (abs(rule.end - box[0]) <= reach or abs(rule.start - box[2]) <= reach) and rule.end - rule.start > 2 * size
        for rule in rules.horizontal.between(box[1] + size, box[3] - size)
    )
    hangs = any(
        -SHARED_BORDER_PX <= box[1] - control.box[3] <= 1.2 * size
        and height(control.box) <= 4 * size
        and width(control.box) < width(box) - SHARED_BORDER_PX
        and min(abs(control.box[0] - box[0]), abs(control.box[2] - box[2])) <= 1.2 * size
        for control in panels
    )
    return covers or hangs


def _without_duplicates(regions: list[Region]) -> list[Region]:
    """A frame and the face inside it are one region."""
    near, kept = Neighbours(regions), dict[int, Region]()
    for region in regions:
        others = [other for other in near.touching(region.box) if id(other) in kept]
        if region.kind == "message" or not any(iou(other.box, region.box) > SAME_REGION_IOU for other in others):
            kept[id(region)] = region
    return list(kept.values())
