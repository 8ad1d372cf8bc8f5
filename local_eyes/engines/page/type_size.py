"""The size of a line's type, as stated or as told from its ink."""

from collections.abc import Sequence

from local_eyes.engines.imaging.geometry import height
from local_eyes.engines.page.lines import Line

# In ems, for common typefaces.
X_HEIGHT, ASCENDER, DESCENDER = 0.58, 0.78, 0.2
_X_HEIGHT_ONLY = frozenset("acegmnopqrsuvwxyz .,:-_=+")
_DESCENDING = frozenset("gjpqy@()[]|")
_FIRST_IDEOGRAPH = "\u2e80"


def font_size(line: Line) -> float:
    """The em in pixels. From ink it is that of the font whose letters would rise and hang to fill the box."""
    if line.font_size:
        return line.font_size
    letters = set(line.text)
    descends = bool(letters & _DESCENDING) or max(letters, default="") > _FIRST_IDEOGRAPH
    return height(line.box) / ((X_HEIGHT if letters <= _X_HEIGHT_ONLY else ASCENDER) + DESCENDER * descends)


def body_line(lines: Sequence[Line]) -> Line:
    """A line in the type that most characters have."""
    remaining = sum(len(line.text) for line in lines) / 2
    for line in sorted(lines, key=lambda line: (font_size(line), line.bold)):
        if (remaining := remaining - len(line.text)) <= 0:
            break
    return line
