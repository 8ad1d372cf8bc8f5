"""Finds a screen's layout faults from its pixels, its elements and its text."""

from collections.abc import Iterable, Sequence

from local_eyes.engines.checks.layout.alignment import find_misalignment
from local_eyes.engines.checks.layout.broken_images import find_broken_images
from local_eyes.engines.checks.layout.clipping import find_clipping
from local_eyes.engines.checks.layout.context import LayoutContext
from local_eyes.engines.checks.layout.contrast import find_low_contrast
from local_eyes.engines.checks.layout.damage import assess_damage
from local_eyes.engines.checks.layout.menus import find_cut_menus
from local_eyes.engines.checks.layout.missing_glyphs import find_missing_glyphs
from local_eyes.engines.checks.layout.overflow import find_overflow
from local_eyes.engines.checks.layout.overlap import find_overlap
from local_eyes.engines.checks.layout.padding import padding_of
from local_eyes.engines.checks.layout.page_overflow import find_page_overflow
from local_eyes.engines.checks.layout.text_overflow import find_text_overflow
from local_eyes.engines.checks.panels import named_panels
from local_eyes.engines.imaging.geometry import same_place
from local_eyes.engines.imaging.network import in_background
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import LayoutIssue, Page


def find_layout_issues(pixels: Pixels, page: Page, lines: Sequence[Line]) -> tuple[LayoutIssue, ...]:
    """Faults of the whole page, then those of position, then faint text; each group from the top down.

    `lines` include those that could not be read, which are often text printed over other text.
    """
    context, panels = LayoutContext(pixels, page.elements, lines), named_panels(page)
    missing_glyphs = in_background(lambda: list(find_missing_glyphs(context)))
    paddings = [padding_of(context, line) for line in context.lines]
    fitted = [padding.line if padding else line for padding, line in zip(paddings, context.lines, strict=True)]
    damage = assess_damage(context.grey, fitted)
    # One fault can show in several ways. The checks that explain most come first, and the first to see it names it.
    misplaced = list(find_cut_menus(context, panels))
    for issue in (
        *find_broken_images(context),
        *find_overlap(context, damage),
        *find_overflow(context),
        *find_text_overflow(context),
        *find_clipping(context, damage, paddings),
    ):
        if not any(same_place(issue.box, known.box) for known in misplaced):
            misplaced.append(issue)
    if page.state == "normal":
        odd = find_misalignment(context, panels, page.density)
        misplaced += [issue for issue in odd if not any(same_place(issue.box, known.box) for known in misplaced)]
    faint = list(find_low_contrast(context))
    return (
        *find_page_overflow(context, page),
        *missing_glyphs.result(),
        *_from_the_top(misplaced),
        *_from_the_top(faint),
    )


def _from_the_top(issues: Iterable[LayoutIssue]) -> list[LayoutIssue]:
    return sorted(issues, key=lambda issue: (issue.box[1], issue.box[0]))
