"""A page that is wider than its window."""

from collections.abc import Iterator

import numpy as np

from local_eyes.engines.checks.layout.context import BOXED_CONTROLS, LayoutContext
from local_eyes.engines.checks.naming import name
from local_eyes.engines.imaging.geometry import Box, area, height, union, width
from local_eyes.engines.page.model import Element, LayoutIssue, Page
from local_eyes.engines.page.rows import in_rows

# In CSS pixels: a scroll bar's height, the thickness of its thumb, the width of an arrow at its end.
_BAR, _THUMB, _ARROW = 17, (4, 13), 18
# The thumb is this share of the bar.
_THUMB_SHARE = (0.2, 0.99)
# Levels: within one flat colour, and between the thumb and its track.
_FLAT, _THUMB_CONTRAST = 6, 25
# A page's content starts within this share of its width.
_LEFT_MARGIN = 0.15
# A sheet or an editor takes this share of the window, and scrolls sideways by design.
_SHEET_SHARE = 0.5
_MAX_NAMED = 3


def find_page_overflow(context: LayoutContext, page: Page) -> Iterator[LayoutIssue]:
    window = width(context.frame)
    sheets = [table.box for table in page.tables] + [line.block.box for line in page.lines if line.block]
    if any(area(box) > _SHEET_SHARE * area(context.frame) for box in sheets):
        return
    bar = _scroll_bar(context, page.density)
    # What is cut with nothing before it in its row is no slide of a carousel.
    limit = window - 3 * context.hairline - (round(_BAR * page.density) if bar else 0)
    cut = [
        one
        for one in context.elements
        if one.box[2] >= limit and context.text_height / 2 < one.box[0] < _LEFT_MARGIN * window and one.type != "image"
    ]
    if not bar and not (
        len(cut) > 1 and any(one.type in BOXED_CONTROLS for one in cut) and _has_own_margin(context, cut)
    ):
        return
    description = f"The page is wider than its {window} px window"
    if bar:
        description += f": about {round(window / bar[1], -1):.0f} px, by its scroll bar"
    named = ", the ".join(name(one) for one in cut[:_MAX_NAMED]) + f" and {len(cut) - _MAX_NAMED} more" * (
        len(cut) > _MAX_NAMED
    )
    description += f". The right edge cuts the {named}." if cut else "."
    yield LayoutIssue("overflow", description, union(one.box for one in cut) if cut or not bar else bar[0])


def _has_own_margin(context: LayoutContext, cut: list[Element]) -> bool:
    """Whether a bar above has the same margin on both sides, so that the picture is no crop of a wider window."""
    above = [one for one in context.elements if one.box[3] <= min(other.box[1] for other in cut)]
    margins = ((row[0].box[0], width(context.frame) - row[-1].box[2]) for row in in_rows(above))
    return any(
        min(pair) > context.text_height / 2 and max(pair) - min(pair) <= context.text_height / 2 for pair in margins
    )


def _scroll_bar(context: LayoutContext, density: float) -> tuple[Box, float] | None:
    """A grey bar along the whole bottom with its thumb at the left end, and the share of it that the thumb takes."""
    bottom, window = height(context.frame), width(context.frame)
    bar, arrow = round(_BAR * density), round(_ARROW * density)
    if bottom < 4 * bar or window < 10 * arrow:
        return None
    row = context.pixels[bottom - round(0.42 * bar)].astype(int)
    thumb, start = row[2 * arrow], 2 * arrow
    same = np.abs(row - thumb).max(axis=1) <= _FLAT
    if same[start:].all() or np.ptp(thumb) > 2 * _FLAT:
        return None
    end = start + int(same[start:].argmin())
    start -= int(np.append(same[:start][::-1], False).argmin())
    after = end + round(3 * density)
    track = row[after : max(after + 1, window - 2 * arrow)]
    if not track.size or np.ptp(track, axis=0).max() > _FLAT or np.abs(track[0] - thumb).max() < _THUMB_CONTRAST:
        return None
    columns = context.pixels[bottom - bar :, [start + bar // 2, (start + end) // 2, end - bar // 2]].astype(int)
    filled = np.abs(columns - thumb).max(axis=2) <= _FLAT
    thick = filled.sum(axis=0) / density
    if filled[0].any() or filled[-1].any() or thick.min() < _THUMB[0] or thick.max() > _THUMB[1] or start > 1.3 * arrow:
        return None
    share = (end - start) / (window - 2 * start)
    return ((0, bottom - bar, window, bottom), share) if _THUMB_SHARE[0] < share < _THUMB_SHARE[1] else None
