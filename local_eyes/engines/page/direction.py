"""Telling text that is written from right to left, such as Hebrew and Arabic."""

import re

# The blocks of those scripts and their presentation forms, as a character class. Arabic digits run from the left.
RIGHT_TO_LEFT_RANGES = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{RIGHT_TO_LEFT_RANGES}]")


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and RIGHT_TO_LEFT.search(text) is not None
