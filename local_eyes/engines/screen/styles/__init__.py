"""Gives each element and region the colours and sizes that its style sheet had."""

from dataclasses import replace

from local_eyes.engines.imaging.box_style import box_style
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.model import CONTROLS, Element, Node, Page, Region, Style
from local_eyes.engines.page.tree import transformed
from local_eyes.engines.screen.styles.text import TextStyles


def with_styles(pixels: Pixels, page: Page) -> Page:
    texts = TextStyles(pixels, page)

    def styled(node: Node) -> Node:
        if isinstance(node, Region):
            return replace(node, style=box_style(pixels, node.box, page.density))
        if not isinstance(node, Element):
            return node
        box, text = outline_style(pixels, node, page.density), texts.of(node)
        style = replace(text, background=box.background or text.background, radius=box.radius, border=box.border)
        return replace(node, style=style)

    return transformed(replace(page, children=page.children or (*page.elements, *page.regions)), styled)


def outline_style(pixels: Pixels, element: Element, density: float) -> Style:
    """A control's fill, border and radius, or an image's radius. Text and icons have none."""
    if element.type == "image":
        return Style(radius=box_style(pixels, element.box, density).radius)
    return box_style(pixels, element.box, density) if element.type in CONTROLS else Style()
