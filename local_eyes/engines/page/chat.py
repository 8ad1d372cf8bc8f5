"""A conversation: bubbles of one colour against the left, and of another against the right."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product

from local_eyes.engines.imaging.geometry import grow, height, union, width
from local_eyes.engines.page.drawing import Panel
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Region

FEWEST_MESSAGES = 3
# Levels a channel. Some programs shade their bubbles from the top of the screen down.
SAME_FILL = 30
# In text heights: the most padding beside a bubble's words, with room for a time or an emoji, and the gap between two.
WIDEST_PADDING, WIDEST_GAP = 9, 8
MOST_BUBBLES = 200


def find_chat(held: Mapping[Panel, Sequence[Line]], size: float) -> list[Region]:
    """The messages and the list that holds them, or nothing. `held` has the lines in each panel."""
    bubbles = [panel for panel, lines in held.items() if _fits_its_text(panel, lines, size)][:MOST_BUBBLES]
    best: list[Region] = []
    for left, right in product(_aligned_groups(bubbles, 0, size), _aligned_groups(bubbles, 2, size)):
        if len(left) + len(right) > len(best) and _are_a_conversation(left, right, size):
            best = [Region("message", bubble.box, side="left") for bubble in left]
            best += [Region("message", bubble.box, side="right") for bubble in right]
    return [Region("list", grow(union(message.box for message in best), 2)), *best] if best else []


def _fits_its_text(panel: Panel, lines: Sequence[Line], size: float) -> bool:
    text = union(line.box for line in lines)
    return width(panel.box) - width(text) <= WIDEST_PADDING * size and height(panel.box) - height(text) <= 4 * size


def _aligned_groups(bubbles: Sequence[Panel], edge: int, size: float) -> set[tuple[Panel, ...]]:
    """Groups of one fill that share their left or right edge."""
    return {
        tuple(other for other in bubbles if abs(other.box[edge] - one.box[edge]) <= size / 2 and _same_fill(one, other))
        for one in bubbles
    }


def _same_fill(one: Panel, other: Panel) -> bool:
    return max(abs(a - b) for a, b in zip(one.fill, other.fill, strict=True)) <= SAME_FILL


def _width_range(bubbles: Sequence[Panel]) -> int:
    widths = [width(bubble.box) for bubble in bubbles]
    return max(widths) - min(widths)


def _are_a_conversation(left: Sequence[Panel], right: Sequence[Panel], size: float) -> bool:
    if len(left) + len(right) < FEWEST_MESSAGES or left[0].fill == right[0].fill:
        return False
    bubbles = sorted([*left, *right], key=lambda bubble: bubble.box[1])
    turns = sum((above in left) != (below in left) for above, below in pairwise(bubbles))
    return (
        all(bubble.box[0] > left[0].box[0] + size for bubble in right)
        and all(bubble.box[2] < right[0].box[2] - size for bubble in left)
        and all(0 <= below.box[1] - above.box[3] <= WIDEST_GAP * size for above, below in pairwise(bubbles))
        and turns > 1
        # Fields and buttons share both their edges; bubbles are as wide as their words.
        and all(len(side) < 2 or _width_range(side) > size / 2 for side in (left, right))
        and len({round(width(bubble.box) / size) for bubble in bubbles}) >= FEWEST_MESSAGES
        and max(width(bubble.box) for bubble in bubbles) > 0.25 * width(union(bubble.box for bubble in bubbles))
    )
