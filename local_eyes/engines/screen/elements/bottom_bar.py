"""A phone's bottom bar, whose buttons have no border or fill for the detector to see."""

from collections.abc import Sequence
from itertools import pairwise

from local_eyes.engines.imaging.geometry import centre, union, width
from local_eyes.engines.imaging.neighbours import same_row
from local_eyes.engines.page.model import Element

# A phone's bottom bar, in shares of the screen's width, which unlike its density is known exactly.
PHONE_ASPECT = 1.5
BAR_HEIGHT = 0.24  # with the home indicator under it
BAR_SPAN = 0.55
UNEVENNESS = 0.04
MIN_BAR_ITEMS = 3


def with_bottom_bar(elements: Sequence[Element], screen_width: int, screen_height: int) -> list[Element]:
    """Icons spread evenly along the bottom of a phone screen are buttons, named by the captions under them."""
    low = [element for element in elements if element.box[1] > screen_height - BAR_HEIGHT * screen_width]
    # A square icon among the others may have been taken for a tick box.
    icons = [element for element in low if element.type in ("icon", "checkbox", "radio")]
    if screen_height < PHONE_ASPECT * screen_width or not icons:
        return list(elements)
    row = max(([other for other in icons if same_row(icon.box, other.box)] for icon in icons), key=len)
    if sum(icon.type == "icon" for icon in row) < MIN_BAR_ITEMS:
        return list(elements)
    places = sorted(centre(icon.box)[0] / screen_width for icon in row)
    steps = [after - before for before, after in pairwise(places)]
    # One icon may have been missed, which leaves a double step.
    even = all(min(step - min(steps), abs(step - 2 * min(steps))) < UNEVENNESS for step in steps)
    if not even or places[-1] - places[0] < BAR_SPAN:
        return list(elements)
    buttons, used = [], set(row)
    for icon in row:
        captions = [
            text
            for text in low
            if text.label
            and text.box[0] < centre(icon.box)[0] < text.box[2]
            and 0 < centre(text.box)[1] - icon.box[3] < width(icon.box)
        ][:1]
        used.update(captions)
        box = union(part.box for part in (icon, *captions))
        buttons.append(Element("button", box, captions[0].label if captions else ""))
    return [element for element in elements if element not in used] + buttons
