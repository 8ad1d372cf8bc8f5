"""A row of cards that no edge outlines. Its texts line up like a table's, but each column is read by itself."""

from itertools import pairwise

from local_eyes.engines.imaging.geometry import centre, union
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Table
from local_eyes.engines.page.paragraphs import FEWEST_WRAPPED_CHARS
from local_eyes.engines.page.rows import in_rows
from local_eyes.engines.page.type_size import font_size

MOST_CARD_LINES = 8
# Cards are evenly spaced, to within this share.
UNEVENNESS = 0.1
# A card's figure or title is at least this many times the size of its smallest text. A table's rows are alike.
SIZE_CONTRAST = 1.45


def as_cards(table: Table) -> list[list[Line]]:
    """The lines of each card, or nothing when this really is a table."""
    if len(table.lines) > MOST_CARD_LINES * len(table.rows[0]):
        return []
    cards: list[list[Line]] = []
    for line in sorted(table.lines, key=lambda line: line.box[0]):
        if not cards or line.box[0] >= max(other.box[2] for other in cards[-1]):
            cards.append([])
        cards[-1].append(line)
    boxes = [union(line.box for line in card) for card in cards]
    is_even = _is_even([box[0] for box in boxes]) or _is_even([centre(box)[0] for box in boxes])
    return cards if len(cards) > 1 and is_even and all(_wraps(card) or _has_title(card) for card in cards) else []


def _is_even(places: list[float]) -> bool:
    steps = [after - before for before, after in pairwise(places)]
    return max(steps, default=0) <= (1 + UNEVENNESS) * min(steps, default=0)


def _wraps(card: list[Line]) -> bool:
    rows = [row[0] for row in in_rows(card)]
    wrapped = [
        below
        for above, below in pairwise(rows)
        if len(above.text) >= FEWEST_WRAPPED_CHARS and below.box[1] - above.box[3] < font_size(above)
    ]
    return 3 * len(wrapped) >= len(rows) and any(line.text[0].islower() for line in wrapped)


def _has_title(card: list[Line]) -> bool:
    sizes = [font_size(line) for line in card if sum(map(str.isalnum, line.text)) > 1]
    return len(sizes) > 1 and max(sizes) >= SIZE_CONTRAST * min(sizes)
