"""Everyday CSS faults, which show only in how a page's parts stand to each other."""

from dataclasses import replace

from local_eyes.engines.checks.layout.alignment import find_misalignment
from local_eyes.engines.checks.layout.context import LayoutContext
from local_eyes.engines.checks.layout.menus import find_cut_menus
from local_eyes.engines.checks.layout.missing_glyphs import find_missing_glyphs
from local_eyes.engines.checks.layout.page_overflow import find_page_overflow
from local_eyes.engines.checks.panels import named_panels
from local_eyes.engines.checks.state import state_of
from local_eyes.engines.imaging.geometry import same_place
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.model import Page


def with_everyday_faults(pixels: Pixels, page: Page) -> Page:
    """The page with its state, and with these faults in front of its faint text."""
    state = state_of(pixels, page)
    context, panels = LayoutContext(pixels, page.elements, page.lines), named_panels(page)
    placed = [issue for issue in page.layout_issues if issue.kind != "low_contrast"]
    whole = [*find_page_overflow(context, page), *find_missing_glyphs(context)]
    menus = list(find_cut_menus(context, panels))
    # A cut menu explains its cut text, and any other fault explains a box that is out of line.
    placed = [issue for issue in placed if not any(same_place(issue.box, menu.box) for menu in menus)] + menus
    if state == "normal":
        odd = find_misalignment(context, panels, page.density)
        placed += [issue for issue in odd if not any(same_place(issue.box, known.box) for known in placed)]
    placed.sort(key=lambda issue: (issue.box[1], issue.box[0]))
    faint = [issue for issue in page.layout_issues if issue.kind == "low_contrast"]
    return replace(page, state=state, layout_issues=(*whole, *placed, *faint))
