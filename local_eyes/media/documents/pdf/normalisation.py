"""From the shapes that a page draws to the characters that its author typed."""

import re
import unicodedata

from local_eyes.engines.page.direction import has_right_to_left
from local_eyes.engines.page.notation import struck
from local_eyes.engines.page.rows import runs_leftwards

# pdfium marks a hyphen at the end of a line, and joins the two lines.
LINE_END_HYPHENS = "\x02\ufffe"
# Follows each struck character until the run is spelled.
STRIKE = "\u0336"
_STRUCK = re.compile(f".{STRIKE}(?: *.{STRIKE})*")

# Ligatures, Arabic letter shapes and radicals: fonts map to these where the author typed ordinary letters.
_GLYPH_FORMS = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")


def normalised(text: str) -> str:
    if text.isprintable() and (text.isascii() or not (STRIKE in text or _GLYPH_FORMS.search(text))):
        return text
    for hyphen in LINE_END_HYPHENS:
        text = text.replace(hyphen, "-")
    if STRIKE in text:
        text = _STRUCK.sub(lambda match: struck(match[0].replace(STRIKE, "")), text)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _GLYPH_FORMS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


def in_logical_order(words: list[str]) -> str:
    """From words as they stand left to right, some of them Hebrew or Arabic."""
    stretches: list[tuple[bool, list[str]]] = []
    for word in words:
        leftward = has_right_to_left(word)
        if stretches and stretches[-1][0] == leftward:
            stretches[-1][1].insert(0 if leftward else len(stretches[-1][1]), word)
        else:
            stretches.append((leftward, [word]))
    if runs_leftwards(words):
        stretches.reverse()
    return " ".join(word for _, stretch in stretches for word in stretch)
