"""Finds a screen's layout faults from its pixels, its elements and its text."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.checks.layout.broken_images import find_broken_images
from local_eyes.engines.checks.layout.clipping import find_clipping
from local_eyes.engines.checks.layout.context import LayoutContext
from local_eyes.engines.checks.layout.contrast import find_low_contrast
from local_eyes.engines.checks.layout.damage import assess_damage
from local_eyes.engines.checks.layout.overflow import find_overflow
from local_eyes.engines.checks.layout.overlap import find_overlap
from local_eyes.engines.checks.layout.padding import padding_of
from local_eyes.engines.checks.layout.text_overflow import find_text_overflow
from local_eyes.engines.imaging.geometry import same_place
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element, LayoutIssue


def find_layout_issues(
    pixels: NDArray[np.uint8], elements: Sequence[Element], lines: Sequence[Line]
) -> list[LayoutIssue]:
    """Faults of position first, then faint text; each group from the top of the page down."""
    context = LayoutContext(pixels, elements, lines)
    paddings = [padding_of(context, line) for line in context.lines]
    fitted = [padding.line if padding else line for padding, line in zip(paddings, context.lines, strict=True)]
    damage = assess_damage(context.grey, fitted)
    misplaced: list[LayoutIssue] = []
    # One fault can show in several ways. The checks that explain most come first, and the first to see it names it.
    for issue in (
        *find_broken_images(context),
        *find_overlap(context, damage),
        *find_overflow(context),
        *find_text_overflow(context),
        *find_clipping(context, damage, paddings),
    ):
        if not any(same_place(issue.box, known.box) for known in misplaced):
            misplaced.append(issue)
    issues = [*misplaced, *find_low_contrast(context)]
    return sorted(issues, key=lambda issue: (issue.kind == "low_contrast", issue.box[1], issue.box[0]))
