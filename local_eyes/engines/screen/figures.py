"""Adds a screen's charts and its diagram. A node is no button, a legend no tick box, and a red label no error."""

from dataclasses import replace

from local_eyes.engines.figures import Figures
from local_eyes.engines.imaging.geometry import Box, same_place, share_inside
from local_eyes.engines.page.figures import Diagram
from local_eyes.engines.page.model import TOGGLES, Element, Page


def with_figures(page: Page, found: Figures) -> Page:
    if found.diagram and _is_form(page, found.diagram):
        found = replace(found, diagram=None)
    drawn = [box for chart in found.charts for box in chart.parts]
    drawn += [node.box for node in found.diagram.nodes] if found.diagram else []
    if not drawn:
        return page

    def is_drawn(box: Box) -> bool:
        in_diagram = found.diagram is not None and share_inside(box, found.diagram.box) > 0.9
        return in_diagram or any(share_inside(box, part) > 0.5 for part in drawn)

    mistaken = [e for e in page.elements if e.type not in ("text", "heading") and is_drawn(e.box)]
    kept = [element for element in page.elements if element not in mistaken]
    # What had become their labels and values is text again.
    freed = [
        Element("text", line.box, line.text)
        for line in page.lines
        if line.text and not any(same_place(line.box, element.box) for element in kept if element.label)
        if is_drawn(line.box) or any(line.text in element.label for element in mistaken)
    ]
    errors = tuple(error for error in page.errors if not is_drawn(error.box))
    return replace(page, elements=(*kept, *freed), errors=errors, charts=found.charts, diagram=found.diagram)


def _is_form(page: Page, diagram: Diagram) -> bool:
    """A diagram has no labelled tick boxes among its nodes."""
    ticks = [e for e in page.elements if e.type in TOGGLES and e.label and share_inside(e.box, diagram.box) == 1]
    return sum(not any(same_place(tick.box, node.box) for node in diagram.nodes) for tick in ticks) > 2
