"""The OCR's lines as a figure's labels."""

from collections.abc import Callable, Iterable

from local_eyes.engines.imaging.geometry import (
    union,
)
from local_eyes.engines.page.lines import UNREAD, Line


def is_text(line: Line) -> bool:
    """Plotted lines and markers are often read as a stray sign or two."""
    return any(map(str.isalnum, line.text)) and UNREAD not in line.text[:1]


def unwrapped_labels(lines: Iterable[Line], continues: Callable[[Line, Line], bool]) -> list[Line]:
    """Each line is joined to the first label above that it `continues`."""
    labels: list[Line] = []
    for line in sorted(lines, key=lambda line: line.box[1]):
        for index, above in enumerate(labels):
            if continues(above, line):
                labels[index] = Line(f"{above.text} {line.text}", union([above.box, line.box]))
                break
        else:
            labels.append(line)
    return labels
