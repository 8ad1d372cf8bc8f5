"""Which spans a reader should not take on trust."""

import re

from local_eyes.engines.ocr.compose import IDEOGRAPH, Piece
from local_eyes.engines.page.lines import UNREAD, Doubt, Line

# Probabilities. Below the first, a character is doubted; below the second, a whole line is noise and is left out.
DOUBTFUL = 0.75
ILLEGIBLE = 0.55
# A word is doubted too when its characters average less than this.
DOUBTFUL_WORD = 0.87
# A slip between these is easy to make and hard to notice, so less doubt is worth a mention.
LOOK_ALIKES = ("0Oo", "1lI|", "5S", "8B", "2Z", "'`‘’", '"“”')
DOUBTFUL_LOOK_ALIKE = 0.9
SURE_IDEOGRAPHS = 0.9


def is_legible(piece: Piece) -> bool:
    return bool(piece.foreign) or piece.line.block is not None or piece.line.confidence >= ILLEGIBLE


def without_false_ideographs(pieces: list[Piece]) -> list[Piece]:
    """Stamps, scrawls and rows of stars read as unsure Chinese. That is believed only on a page with sure Chinese."""
    suspects = [piece for piece in pieces if 2 * len(IDEOGRAPH.findall(piece.line.text)) > len(piece.line.text)]
    if any(piece.line.confidence > SURE_IDEOGRAPHS and len(set(piece.line.text)) > 1 for piece in suspects):
        return pieces
    false = {id(piece) for piece in suspects if piece.line.confidence <= SURE_IDEOGRAPHS}
    return [Piece(Line("", piece.line.box, 0.0)) if id(piece) in false else piece for piece in pieces]


def _look_alike(character: str, rival: str) -> bool:
    return character != rival and any(character in group and rival in group for group in LOOK_ALIKES)


def doubts_of(piece: Piece) -> list[Doubt]:
    line = piece.line
    if not is_legible(piece):
        return [Doubt("", line.box, "unreadable", line.confidence)]
    doubts = list(piece.foreign)
    for word in re.finditer(r"\S+", line.text):
        sure, index = min((line.char_confidence[index], index) for index in range(*word.span()))
        alike = _look_alike(line.text[index], piece.rivals[index])
        shaky = sum(line.char_confidence[slice(*word.span())]) < DOUBTFUL_WORD * len(word[0])
        trusted = sure >= (DOUBTFUL_LOOK_ALIKE if alike else DOUBTFUL) and not shaky
        if trusted or (piece.foreign and UNREAD in word[0]):
            continue
        box = line.part(*word.span()).box
        if word[0].strip(UNREAD):
            doubts.append(Doubt(word[0], box, "look_alike" if alike else "low_confidence", sure))
        else:
            doubts.append(Doubt("", box, "unreadable", 0.0))
    return doubts
