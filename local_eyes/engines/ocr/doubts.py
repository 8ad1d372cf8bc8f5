"""Which spans a reader should not take on trust."""

import re

from local_eyes.engines.imaging.geometry import height, width
from local_eyes.engines.ocr.fusion import look_alike
from local_eyes.engines.ocr.model import IDEOGRAPH, Reading
from local_eyes.engines.ocr.patches import WORD_SHAPE
from local_eyes.engines.page.lines import UNREAD, Doubt, Line, Reason

# Probabilities. Below the first, a character is doubted; below the second, a whole line is noise and is left out.
DOUBTFUL, ILLEGIBLE = 0.75, 0.55
# A word is doubted too when its characters average less than this.
DOUBTFUL_WORD = 0.87
# A slip between look-alikes is easy to make and hard to notice, so less doubt is worth a mention.
# Monospace fonts draw them further apart.
DOUBTFUL_LOOK_ALIKE, DOUBTFUL_IN_GRID = 0.95, 0.9
# Stamps, scrawls and rows of stars read as Chinese, but less surely than this.
SURE_IDEOGRAPHS = 0.9


def without_noise(readings: list[Reading]) -> list[Reading]:
    """What is illegible loses its text, and is dropped unless it is shaped like a word."""

    def mostly_ideographs(line: Line) -> bool:
        return 2 * len(IDEOGRAPH.findall(line.text)) > len(line.text)

    lines = [reading.line for reading in readings]
    chinese = any(mostly_ideographs(a) and a.confidence > SURE_IDEOGRAPHS and len(set(a.text)) > 1 for a in lines)
    kept = []
    for reading, line in zip(readings, lines, strict=True):
        least = SURE_IDEOGRAPHS if mostly_ideographs(line) and not chinese else ILLEGIBLE
        if line.text and (reading.unknown_script or line.block or line.confidence >= least):
            kept.append(reading)
        elif width(line.box) > WORD_SHAPE * height(line.box):
            kept.append(Reading(Line("", line.box, line.confidence)))
    return kept


def doubts_of(reading: Reading) -> list[Doubt]:
    line = reading.line
    if not line.text:
        return [Doubt("", line.box, "unreadable", line.confidence)]
    doubts = [Doubt("", box, "unreadable", 0.0) for box in reading.unread]
    least = DOUBTFUL_IN_GRID if line.pitch else DOUBTFUL_LOOK_ALIKE
    for word in re.finditer(rf"[^\s{UNREAD}]+", line.text):
        places = range(*word.span())
        sure = line.char_confidence[slice(*word.span())]
        alike = any(
            line.char_confidence[at] < least and look_alike(line.text[at], reading.runners_up[at]) for at in places
        )
        if alike or min(sure) < DOUBTFUL or sum(sure) < DOUBTFUL_WORD * len(sure):
            reason: Reason = "look_alike" if alike else "low_confidence"
            doubts.append(Doubt(word[0], line.part(*word.span()).box, reason, min(sure)))
    return doubts
