"""Reading order for lines that may be turned. The OCR's layout does the work, on upright copies."""

import math
from collections.abc import Sequence
from dataclasses import replace

from local_eyes.engines.imaging.geometry import Box, centre, height, width
from local_eyes.engines.page.layout import lay_out
from local_eyes.engines.page.lines import Line
from local_eyes.media.documents.turns import lean, quarter_turns


def arrange(lines: Sequence[Line], turn: float = 0.0) -> tuple[str, list[Line]]:
    """The text, and the same lines in its order. `turn` degrees clockwise would put them upright."""
    if not turn or not lines:
        return lay_out(lines)
    boxes = [_turned(line.box, turn) for line in lines]
    dx, dy = -min(box[0] for box in boxes), -min(box[1] for box in boxes)
    upright = [
        replace(line, box=box, char_x=(), block=None).moved(dx, dy) for line, box in zip(lines, boxes, strict=True)
    ]
    original = {(copy.text, copy.box): line for copy, line in zip(upright, lines, strict=True)}
    text, ordered = lay_out(upright)
    return text, [original[copy.text, copy.box] for copy in ordered]


def _turned(box: Box, turn: float) -> Box:
    wide, tall = (height(box), width(box)) if quarter_turns(turn) % 2 else (width(box), height(box))
    # The box around a leaning line is taller than the line.
    tall = max(tall // 4, round(tall - wide * math.tan(math.radians(lean(turn)))))
    middle = complex(*centre(box)) * complex(math.cos(math.radians(turn)), math.sin(math.radians(turn)))
    left, top = round(middle.real - wide / 2), round(middle.imag - tall / 2)
    return left, top, left + wide, top + tall
