"""String comparisons between successive OCR results for one line."""

import re
from difflib import SequenceMatcher

# Of two readings of the same pixels, at least this share agrees.
MIN_SIMILARITY = 0.6
# Of the start of a line that is being typed, at least this share is read the same again.
MIN_PREFIX_SIMILARITY = 0.8

CARETS = "|▏▌█"
_NUMBER = re.compile(r"\d+(?:[.,:;]\d+)*")
_CLOCK = re.compile(r"\d[:.;]\d\d[:.;]\d\d|\d:\d\d")


def normalised(text: str) -> str:
    """Without what flickers: spacing, a caret, the dots of "Loading..."."""
    return "".join(text.split()).strip(CARETS).rstrip(".…")


def is_equal(old: str, new: str) -> bool:
    return normalised(old) == normalised(new)


def is_similar(old: str, new: str) -> bool:
    return SequenceMatcher(None, normalised(old), normalised(new)).ratio() >= MIN_SIMILARITY


def is_substring(part: str, whole: str) -> bool:
    """Whether `part` is a piece of `whole`, but for a letter that was cut through at either end."""
    part, whole = normalised(part), normalised(whole)
    return len(part) < len(whole) and (part in whole or (len(part) > 3 and part[1:-1] in whole))


def is_counter_step(old: str, new: str) -> bool:
    """Whether only numbers changed, as in a clock, a counter or a progress figure."""
    return not is_equal(old, new) and _NUMBER.sub("0", normalised(old)) == _NUMBER.sub("0", normalised(new))


def is_clock(text: str) -> bool:
    """Whether the line is a time and little else."""
    return bool(_CLOCK.search(text)) and len(re.findall(r"[^\W\d]+", text)) <= 4


def extends(short: str, long: str) -> bool:
    """Whether `long` is `short` with more typed after it."""
    # A reading that has gained a word and lost a letter is as long as it was.
    has_new_word = len(long.split()) > len(short.split())
    short, long = normalised(short), normalised(long)
    if len(long) + has_new_word <= len(short) or long.startswith(short):
        return len(long) > len(short)
    return (
        not is_counter_step(short, long)
        and SequenceMatcher(None, short, long[: len(short)]).ratio() >= MIN_PREFIX_SIMILARITY
    )
