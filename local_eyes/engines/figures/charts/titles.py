"""A chart's title and the titles of its axes."""

from collections.abc import Sequence

from local_eyes.engines.figures.charts.numbers import is_number
from local_eyes.engines.figures.charts.plots import Plot
from local_eyes.engines.figures.charts.rereading import vertical_text
from local_eyes.engines.figures.text import is_text
from local_eyes.engines.imaging.geometry import Box, centre, height, width
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import Line

# In text heights from the drawing.
TITLE_REACH, AXIS_TITLE_REACH = 8, 4.5


def find_title(lines: Sequence[Line], drawing: Box, size: float) -> Line | None:
    """The largest words close above the drawing, over its middle or its left side."""
    left, top, right, _ = drawing
    above = [
        line
        for line in lines
        if _is_words(line)
        and top - TITLE_REACH * size < line.box[3] <= top + 0.5 * size
        and line.box[2] > left - 2 * size
        and line.box[0] < (left + right) / 2
        and width(line.box) > height(line.box)
    ]
    if not above:
        return None
    tallest = max(height(line.box) for line in above)
    return max(
        (line for line in above if height(line.box) > 0.8 * tallest),
        key=lambda line: (width(line.box) > 5 * size, line.box[3]),
    )


def axis_titles(pixels: Pixels, lines: Sequence[Line], plot: Plot) -> tuple[Line | None, Line | None]:
    """The one under the plot, and the one beside it or at the top of its axis."""
    left, top, right, bottom = plot.with_axes
    reach, middle = AXIS_TITLE_REACH * plot.size, centre(plot.box)[0]
    words = [line for line in lines if _is_words(line)]
    under = [
        line
        for line in words
        if -plot.size < line.box[1] - bottom < reach and abs(centre(line.box)[0] - middle) < 0.1 * (right - left)
    ]
    beside = [
        line
        for line in words
        if height(line.box) > 1.3 * width(line.box) and -plot.size < left - line.box[2] < 1.5 * reach
        if top < centre(line.box)[1] < bottom
    ]
    side = max(beside, key=lambda line: line.box[2], default=None)
    if side:
        side = vertical_text(pixels, side, lines, max(plot.size, width(side.box)))
    elif plot.scale and plot.scale.ticks and not plot.horizontal:
        axis = plot.scale.box
        over = [
            line
            for line in words
            if 0 <= axis[1] - line.box[3] < 1.5 * plot.size and height(line.box) < 1.5 * plot.size
        ]
        side = next((line for line in over if abs(centre(line.box)[0] - axis[2]) < 1.5 * plot.size), None)
    return min(under, key=lambda line: line.box[1], default=None), side


def _is_words(line: Line) -> bool:
    return is_text(line) and len(line.text) > 1 and not is_number(line.text)
