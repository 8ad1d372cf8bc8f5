"""Reading order: a sidebar before the page beside it, a card before the next, and a table row by row."""

from collections.abc import Sequence
from itertools import pairwise

from local_eyes.engines.imaging.geometry import union
from local_eyes.engines.imaging.neighbours import same_row
from local_eyes.engines.page.model import Element

# Side by side, groups with this share of their items level with one another are a table or a form, not columns.
LEVEL_SHARE = 0.75
# A gap at least this share of the widest is cut along with it, which keeps the cutting shallow on long pages.
SIMILAR_GAP = 0.7
DEEPEST_CUT = 24


def reading_order(elements: Sequence[Element], depth: int = 0) -> list[Element]:
    if len(elements) > 1 and depth < DEEPEST_CUT:
        columns, rows = _split(elements, 0), _split(elements, 1)
        apart = len(columns) > 1 and not all(_level(left, right) for left, right in pairwise(columns))
        parts = columns if apart or len(rows) == 1 else rows
        if len(parts) > 1:
            return [element for part in parts for element in reading_order(part, depth + 1)]
    return sorted(elements, key=lambda element: (element.box[1], element.box[0]))


def _split(elements: Sequence[Element], axis: int) -> list[list[Element]]:
    """The elements in groups, cut at the widest empty stripes across one axis."""
    ordered = sorted(elements, key=lambda element: element.box[axis])
    gaps, reached = [], ordered[0].box[axis + 2]
    for element in ordered[1:]:
        gaps.append(element.box[axis] - reached)
        reached = max(reached, element.box[axis + 2])
    least = max(0, SIMILAR_GAP * max(gaps)) if axis else 0
    cuts = [0, *(place + 1 for place, gap in enumerate(gaps) if gap >= least), len(ordered)]
    return [ordered[start:end] for start, end in pairwise(cuts)]


def _level(left: Sequence[Element], right: Sequence[Element]) -> bool:
    fewer, more = sorted((left, right), key=len)
    # Cheap, and enough to judge by: the first rows of each.
    fewer, more = (sorted(group, key=lambda element: element.box[1]) for group in (fewer, more))
    fewer = fewer[:12]
    span = union(element.box for element in fewer)
    more = [element for element in more if element.box[1] < span[3]]
    level = sum(any(same_row(one.box, other.box) and _alike(one, other) for other in more) for one in fewer)
    return level >= LEVEL_SHARE * len(fewer)


def _alike(a: Element, b: Element) -> bool:
    """Centred on one line, rather than merely passing each other."""
    return abs(a.box[1] + a.box[3] - b.box[1] - b.box[3]) <= min(a.box[3] - a.box[1], b.box[3] - b.box[1]) * 0.7
