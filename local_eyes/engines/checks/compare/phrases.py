"""Whether a text holds a phrase whole, only as a part of something longer, or nearly."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

# A text is like a phrase when no more than one character in this many differs.
_CHARS_PER_EDIT = 5
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
# There, a phrase of this many characters is words and not a part of one, unless its neighbours deny it.
_UNSPACED_PHRASE_CHARS = 4
_DENIED_BEFORE = re.compile(r"(?:[不未没沒無无非勿别別莫]|没有|沒有|无法|無法|未能|不能|ไม่(?:ได้)?)$")
_DENIED_AFTER = re.compile(r"(?:で|し|され|でき|ではあり|して|されてい?)?(?:ません|な[いかく]|ず)|ではな|[不失]")
# What binds two parts into one number, and into one word, address or name.
_BINDS_DIGITS, _BINDS_WORDS = ".,:/-'", ".@-'"
_LOOK_ALIKES = str.maketrans("I1|O", "lll0", " ")


def normalise(text: str) -> str:
    """Without the differences between what is typed and what is typeset."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(str.maketrans("‘’“”−", "''\"\"-")).split())


def fold_homoglyphs(text: str) -> str:
    """Without the differences that a font may not show."""
    return normalise(text).translate(_LOOK_ALIKES)


def contains_whole(text: str, phrase: str) -> bool:
    """Both are normalised. "Total: 100" is not in "Total: 1000", nor "successful" in "unsuccessful"."""
    return any(_stands_alone(text, *span) for span in _places(text, phrase))


def part_of(text: str, phrase: str) -> str | None:
    """The longer words that the phrase is a part of."""
    return next((_whole_words(text, *span) for span in _places(text, phrase)), None)


def fuzzy_match(text: str, phrase: str) -> str | None:
    """Words that could be a misreading of the phrase, capitals aside."""
    max_edits = len(phrase) // _CHARS_PER_EDIT
    if not text or not phrase:
        return None
    letters = np.array([ord(letter.lower()[0]) for letter in text])
    steps = np.arange(len(text) + 1)
    # Sellers' algorithm: the edit distance from the phrase to the best part of the text that ends at each place.
    edits = np.zeros_like(steps)
    for row, letter in enumerate(phrase, 1):
        edits = np.append(row, np.minimum(edits[1:] + 1, edits[:-1] + (letters != ord(letter.lower()[0]))))
        edits = np.minimum.accumulate(edits - steps) + steps
    for end in sorted(np.flatnonzero(edits <= max_edits).tolist(), key=lambda end: edits[end]):
        words = _whole_words(text, max(0, end - len(phrase)), end)
        # The match may lie in the middle of a longer word: "Error" in "mirrored".
        if len(words) <= len(phrase) + max_edits or " " in phrase:
            return words
    return None


def _places(text: str, phrase: str) -> Iterator[tuple[int, int]]:
    return ((found.start(), found.start() + len(phrase)) for found in re.finditer(f"(?={re.escape(phrase)})", text))


def _is_letter(character: str) -> bool:
    return character == "_" or (bool(character) and unicodedata.category(character)[0] in "LNM")


def _stands_alone(text: str, start: int, end: int) -> bool:
    before, phrase, after = text[:start], text[start:end], text[end:]
    if _runs_on(phrase[0], before[-2:][::-1]) or _runs_on(phrase[-1], after[:2]):
        return False
    if before.endswith(("-", ".")) and not before[-2:-1].isalnum() and re.match(r"\W?\d", phrase):
        return False  # a sign or a decimal point
    if _UNSPACED.match(phrase[0]) and _DENIED_BEFORE.search(before[-6:]):
        return False
    if _UNSPACED.match(phrase[-1]) and _DENIED_AFTER.match(after):
        return False
    in_a_run = any(len(_UNSPACED.findall(pair)) == 2 for pair in (before[-1:] + phrase[0], phrase[-1] + after[:1]))
    return not in_a_run or len(phrase) >= _UNSPACED_PHRASE_CHARS


def _runs_on(last: str, beyond: str) -> bool:
    """Whether the word or number that has `last` at its edge goes on into the two characters `beyond` it."""
    if not beyond or not _is_letter(last) or _UNSPACED.match(last):
        return False
    first, second = beyond[0], beyond[1:]
    if _is_letter(first):
        return not _UNSPACED.match(first)
    binds = _BINDS_DIGITS if last.isdigit() and second.isdigit() else _BINDS_WORDS
    return first in binds and _is_letter(second)


def _whole_words(text: str, start: int, end: int) -> str:
    def goes_on(place: int) -> bool:
        return 0 <= place < len(text) and text[place] != " " and not _UNSPACED.match(text[place])

    while goes_on(start - 1) and goes_on(start):
        start -= 1
    while goes_on(end) and goes_on(end - 1):
        end += 1
    return text[start:end].strip(" .,:;!?")
