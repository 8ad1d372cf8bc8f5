"""Placed lines as text."""

from collections.abc import Sequence

from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.text import write_text
from local_eyes.engines.page.tree import lines_of


def lay_out(lines: Sequence[Line]) -> tuple[str, list[Line]]:
    """The text, and the same lines in reading order."""
    nodes = arrange(lines)
    return write_text(nodes), lines_of(nodes)
