"""Text as the multilingual recogniser spells it: shapes from left to right. `ocr/scripts.py` turns it back."""

import re
import unicodedata

from bidi.algorithm import get_display

from local_eyes.engines.ocr.alphabets import CYRILLIC_TWINS, GREEK_TWINS, NON_JOINER, PERSIAN_TWINS, REPH

RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
SHARED_CLASSES = str.maketrans(
    {letter: twin for twins in (CYRILLIC_TWINS, GREEK_TWINS) for twin, letter in twins.items()}
    | {letter: twin for twin, letter in PERSIAN_TWINS.items() if twin.isdigit()}
    | {"׳": "'", "״": '"', "־": "-", "ـ": None, "\u200d": None, "−": "-", "…": "..."}
)
CLUSTER = "(?:[क-ह]़?्)*[क-ह]़?"
# The bidirectional algorithm drops a non-joiner, so an unused Arabic letter holds its place.
STAND_IN = "\u063f"


def spelled(text: str) -> str:
    text = re.sub("[가-힣]", lambda syllable: unicodedata.normalize("NFD", syllable[0]), text)
    text = re.sub(f"र्({CLUSTER}[ा-ौ]?)", rf"\1{REPH}", text)
    text = re.sub(f"({CLUSTER})ि", r"ि\1", text)
    if RIGHT_TO_LEFT.search(text):
        # Joined to the next letter, these two Persian letters are drawn as the Arabic ones.
        text = re.sub("[یک](?=[آ-يپچژکگیۀ])", lambda joined: {"ی": "ي", "ک": "ك"}[joined[0]], text).replace("ی", "ى")
        text = get_display(text.replace(NON_JOINER, STAND_IN), base_dir="R").replace(STAND_IN, NON_JOINER)
    return text.translate(SHARED_CLASSES)
