"""Puts a screen's elements into its regions and tables, in reading order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from local_eyes.engines.imaging.drawing import find_drawing
from local_eyes.engines.imaging.geometry import Box, area, centre, height, intersection, iou, share_inside, union
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.drawing import Panel
from local_eyes.engines.page.figures import Chart, Diagram
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import CONTROLS, FIELDS, TOGGLES, Element, Node, Page, Region, Table
from local_eyes.engines.page.order import in_reading_order
from local_eyes.engines.page.rows import in_rows, runs_leftwards
from local_eyes.engines.page.tree import nest, walk, with_tree

# A panel that matches a control this closely is that control.
CONTROL_IOU = 0.7
# A table with a field or button in this share of its cells is a form or a keypad.
CONTROLLED_SHARE = 0.4
MIN_FORM_FIELDS = 2
# In heights of its first control: the most space between two rows of a form.
FORM_GAP = 4
MIN_LIST_ROWS = 3
LONGEST_LABEL_CHARS = 60
# Levels a channel by which a selected row's fill differs from every other row's.
SELECTED_CONTRAST = 8


def with_structure(pixels: Pixels, page: Page) -> Page:
    drawing = find_drawing(pixels, [line.box for line in page.lines])
    controls = Neighbours(element for element in page.elements if element.type in CONTROLS)
    ticks = [Line("☑" if "checked" in e.state else "☐", e.box) for e in page.elements if e.type == "checkbox"]
    figures: list[Chart | Diagram] = [*page.charts, *filter(None, [page.diagram])]
    # A menu may hang from an icon as well as from a button.
    anchors = [Panel(element.box, (0, 0, 0)) for element in page.elements if element.type == "icon"]
    regions = []
    for node in walk(
        arrange([*page.lines, *ticks], replace(drawing, panels=(*drawing.panels, *anchors)), figures=figures)
    ):
        if isinstance(node, Region) and not _is_frame_of_table(node) and not _is_control(node, controls):
            regions.append(replace(node, children=tuple(c for c in node.children if isinstance(c, Chart | Diagram))))
        elif isinstance(node, Table) and not _is_of_controls(node, controls):
            table = replace(node, selected=_selected_rows(pixels, node))
            regions.append(Region("table", _table_extent(table, regions, page), children=(table,)))
    leftwards = runs_leftwards(line.text for line in page.lines)

    def fill(region: Region | None, elements: list[Element], inner: list[Region]) -> Iterator[Node]:
        own = region.children if region else ()
        yield from own
        if own and isinstance(own[0], Table):
            yield from _row_by_row(own[0], [*elements, *inner], leftwards)
        else:
            is_framed = region and region.kind != "other"
            items: list[Element | Region] = [*elements, *inner] if is_framed else _with_form(elements, inner, leftwards)
            yield from in_reading_order(items, leftwards)

    tree = nest(regions, _without_bubbles(page, regions), fill)
    veiled = any(isinstance(node, Region) and node.kind == "dialog" for node in tree)
    return with_tree(replace(page, size=drawing.size, drawing=drawing), tuple(_numbered(tree, None, veiled, count(1))))


def _is_control(region: Region, controls: Neighbours[Element]) -> bool:
    return region.kind != "message" and any(iou(region.box, c.box) > CONTROL_IOU for c in controls.touching(region.box))


def _without_bubbles(page: Page, regions: Sequence[Region]) -> Iterator[Element]:
    """The elements, with the words of a chat's bubble in place of the control that it was taken for."""
    messages = Neighbours(region for region in regions if region.kind == "message")
    for element in page.elements:
        bubble = messages.holding(element.box) if element.type in CONTROLS else None
        if bubble and iou(bubble.box, element.box) > CONTROL_IOU:
            yield from (
                Element("text", line.box, line.text) for line in page.lines if share_inside(line.box, element.box) > 0.5
            )
        else:
            yield element


def _is_frame_of_table(region: Region) -> bool:
    return region.kind == "other" and all(isinstance(child, Table) for child in region.children)


def _is_of_controls(table: Table, controls: Neighbours[Element]) -> bool:
    written_on = [controls.holding(line.box) for line in table.lines]
    labels = {control.label for control in controls.touching(table.box)}
    taken = sum(
        (control is not None and control.type not in TOGGLES) or line.text in labels
        for line, control in zip(table.lines, written_on, strict=True)
    )
    return taken >= CONTROLLED_SHARE * len(table.lines)


def _table_extent(table: Table, regions: Sequence[Region], page: Page) -> Box:
    """With the icons and buttons at the ends of its rows, as far as the region around it reaches."""
    around = [region.box for region in regions if share_inside(table.box, region.box) == 1]
    inner = [r.box for r in regions if r.box not in around and area(intersection(r.box, table.box)) < area(r.box)]
    reach = min(around, key=area, default=None)
    wordless = [
        element.box
        for element in page.elements
        if (element.type in CONTROLS or not element.label)
        and table.box[1] <= centre(element.box)[1] <= table.box[3]
        and height(element.box) <= 2 * height(table.box) / len(table.rows)
        and (share_inside(element.box, reach) == 1 if reach else area(intersection(element.box, table.box)))
        and not any(share_inside(element.box, box) == 1 for box in inner)
    ]
    return union([table.box, *wordless])


def _selected_rows(pixels: Pixels, table: Table) -> tuple[int, ...]:
    """Rows whose first cell is a ticked box, or whose fill is neither the table's nor that of its stripes."""
    body = range(table.header_rows, len(table.rows))
    if ticked := tuple(index for index in body if table.rows[index][0] == "☑"):
        return ticked
    if len(body) < MIN_LIST_ROWS or not table.row_boxes:
        return ()
    left, _, right, _ = table.box
    fills = {}
    for index in body:
        _, top, _, bottom = table.row_boxes[index]
        samples = pixels[top:bottom:3, left : right : 1 + (right - left) // 40].reshape(-1, 3)
        fills[index] = np.sort(samples, axis=0)[len(samples) // 2].astype(int)

    def usual(rows: Sequence[int]) -> np.ndarray:
        return np.array(Counter(tuple(fills[index]) for index in rows).most_common(1)[0][0])

    stripes = [usual(rows) for rows in (body[::2], body[1::2])] if len(body) > MIN_LIST_ROWS else [usual(body)]
    odd = [index for index in body if all(np.abs(fills[index] - fill).max() >= SELECTED_CONTRAST for fill in stripes)]
    if len(body) == MIN_LIST_ROWS and odd == [body[1]] and np.ptp(fills[body[1]]) < SELECTED_CONTRAST:
        return ()  # a grey stripe
    return tuple(odd) if 2 * len(odd) < len(body) else ()


def _row_by_row(table: Table, items: list[Element | Region], leftwards: bool) -> list[Element | Region]:
    if not table.row_boxes:
        return [item for row in in_rows(items) for item in row]
    bounds = [(above[3] + below[1]) / 2 for above, below in pairwise(table.row_boxes)]
    rows: dict[int, list[Element | Region]] = {}
    for item in items:
        rows.setdefault(int(np.searchsorted(bounds, centre(item.box)[1])), []).append(item)
    return [item for _, row in sorted(rows.items()) for item in _cell_by_cell(row, leftwards)]


def _cell_by_cell(row: list[Element | Region], leftwards: bool) -> list[Element | Region]:
    cells: list[list[Element | Region]] = []
    for item in sorted(row, key=lambda item: item.box[0]):
        if not cells or item.box[0] >= max(other.box[2] for other in cells[-1]):
            cells.append([])
        cells[-1].append(item)
    return [item for cell in (cells[::-1] if leftwards else cells) for line in in_rows(cell) for item in line]


def _with_form(elements: list[Element], inner: list[Region], leftwards: bool) -> list[Element | Region]:
    """Fields that stand under one another with no frame around them are a form too."""
    groups: list[list[Element]] = []
    for control in sorted((e for e in elements if e.type in CONTROLS), key=lambda element: element.box[1]):
        if not groups or control.box[1] - max(e.box[3] for e in groups[-1]) > FORM_GAP * height(groups[-1][0].box):
            groups.append([])
        groups[-1].append(control)
    for group in groups:
        box = union(control.box for control in group)
        fields = [control for control in group if control.type in FIELDS]
        if len(in_rows(fields)) >= MIN_FORM_FIELDS and not any(area(intersection(box, r.box)) for r in inner):
            held = [element for element in elements if share_inside(element.box, box) > 0.5]
            elements = [element for element in elements if share_inside(element.box, box) <= 0.5]
            children = tuple(in_reading_order(held, leftwards))
            inner = [*inner, Region("form", union(element.box for element in held), children=children)]
    return [*elements, *inner]


def _numbered(nodes: Sequence[Node], parent: Region | None, veiled: bool, ids: Iterator[int]) -> Iterator[Node]:
    """Regions with their ids, kinds and labels, and each element with its region."""
    for node in nodes:
        behind = parent.behind if parent else veiled and not (isinstance(node, Region) and node.kind == "dialog")
        if isinstance(node, Element):
            yield replace(node, region=parent.id if parent else None, behind=behind)
        elif isinstance(node, Region):
            node = _unframed(node)
            region = replace(_named(node), id=next(ids), parent=parent.id if parent else None, behind=behind)
            yield replace(region, children=tuple(_numbered(node.children, region, veiled, ids)))
        else:
            yield node


def _unframed(region: Region) -> Region:
    """A card that holds nothing but a table is that table's frame."""
    only = region.children[0]
    is_frame = region.kind == "card" and len(region.children) == 1 and isinstance(only, Region) and only.kind == "table"
    return replace(only, box=region.box) if is_frame and isinstance(only, Region) else region


def _named(region: Region) -> Region:
    first = region.children[0]
    elements = [child for child in region.children if isinstance(child, Element)]
    if isinstance(first, Chart):
        return replace(region, label=first.title or "")
    if region.kind == "card" and sum(element.type in FIELDS for element in elements) >= MIN_FORM_FIELDS:
        region = replace(region, kind="form")
    elif region.kind == "card" and _is_list(elements):
        return replace(region, kind="list")
    worded = [child for child in region.children if not isinstance(child, Element) or child.label]
    title = worded[0] if worded and region.kind in ("card", "form", "dialog") else None
    if isinstance(title, Element) and title.type in ("heading", "text") and len(title.label) <= LONGEST_LABEL_CHARS:
        return replace(region, label=title.label)
    return region


def _is_list(elements: Sequence[Element]) -> bool:
    """Short rows of one height, evenly spaced and further apart than lines of prose."""
    rows = [row[0].box for row in in_rows(element for element in elements if element.label)]
    if len(rows) < MIN_LIST_ROWS:
        return False
    pitches, heights = np.diff([centre(box)[1] for box in rows]), np.array([height(box) for box in rows])
    aligned = np.ptp([box[0] for box in rows]) <= 2
    return bool(aligned and pitches.max() <= 1.15 * pitches.min() and pitches.min() >= 2.2 * heights.max())
