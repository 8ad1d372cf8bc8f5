"""From shapes, left to right, to text: each letter in its own script, syllables whole, and all in logical order."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from local_eyes.engines.ocr.alphabets import CYRILLIC_TWINS, GREEK_TWINS, PERSIAN_TWINS, REPH
from local_eyes.engines.ocr.model import Reading
from local_eyes.engines.page.direction import RIGHT_TO_LEFT, RIGHT_TO_LEFT_RANGES

NOT_LATIN = re.compile(f"[\u0386-\u11ff{REPH}]")
# Letters that show a word's script, as they have no twin in the other two.
_DISTINCTIVE = {
    "Cyrillic": re.compile("(?![ГПФ])[\u0400-\u04ff]"),
    "Greek": re.compile("[\u0386-\u03ce]"),
    "Latin": re.compile("[CDFGJLNQRSUVWZbdfghklmnqrtuvwzÀ-ÊÌ-ÎÐ-êì-îð-òô-ž]"),
    "right to left": RIGHT_TO_LEFT,
}
# Beyond the exact twins, what each script's letters are misread as.
_INTO = {
    "Cyrillic": str.maketrans(CYRILLIC_TWINS | dict(zip("YknmurbκπτφΛΔδ", "УкптигькптфЛДб", strict=True))),
    "Greek": str.maketrans(GREEK_TWINS | dict(zip("vuaipxyknáíúкптфЛб", "νυαιρχγκηάίύκπτφΛδ", strict=True))),
}
_PERSIAN = re.compile("[پچژگک۴۵۶\u200c]"), re.compile("[ةإك]\\b|[٤٥٦]|ي\\b")
_CLUSTER = "(?:[क-ह]़?्)*[क-ह]़?"
_NUMBER = r"\d+(?:[.,:/-]\d+)*%?"
_LEFT_TO_RIGHT_RUN = re.compile(rf"(?:{_NUMBER})?[A-Za-zÀ-ž](?:[^{RIGHT_TO_LEFT_RANGES}]*[A-Za-zÀ-ž\d])?|{_NUMBER}")
_RIGHT_TO_LEFT_RUN = re.compile(f"[{RIGHT_TO_LEFT_RANGES}](?:[^A-Za-z]*[{RIGHT_TO_LEFT_RANGES}])?")
_MIRRORED = dict(zip("()[]{}<>«»‹›", ")(][}{><»«›‹", strict=True))


def _counts(text: str) -> Counter[str]:
    return Counter({script: len(letters.findall(text)) for script, letters in _DISTINCTIVE.items()})


def _leading(counts: Counter[str]) -> str | None:
    """The commonest script. Half of the Cyrillic and Greek letters are twins, and were not counted."""
    script = max(counts, key=lambda script: counts[script] * (1.01 if script != "Latin" else 1))
    return script if counts[script] else None


def _in_own_script(text: str, page: str | None) -> str:
    """A word of twins alone, such as "сор", takes the script of what it is joined to, else its line's or its page's."""
    counts = _counts(text)
    own = max(_INTO, key=counts.__getitem__)
    line = own if counts[own] else "Latin" if counts["Latin"] else page

    def settled(token: re.Match[str]) -> str:
        around = _leading(_counts(token[0])) or ("Latin" if re.search(r"\d", token[0]) else line)

        def word(letters: re.Match[str]) -> str:
            script = _leading(_counts(letters[0])) or (line if NOT_LATIN.search(letters[0]) else around)
            return letters[0].translate(_INTO[line]) if script in _INTO and line in _INTO else letters[0]

        return re.sub(r"[^\W\d_]+", word, token[0])

    return re.sub(r"\S+", settled, text)


def _leftwards(text: str, start: int, end: int) -> list[tuple[int, str]]:
    """A span from the right, with its numbers and Latin words still from the left."""
    parts: list[list[tuple[int, str]]] = []
    for run in [*_LEFT_TO_RIGHT_RUN.finditer(text, start, end), None]:
        between = range(start, run.start() if run else end)
        parts += [[(index, _MIRRORED.get(text[index], text[index]))] for index in between]
        if run:
            parts.append(list(enumerate(run[0], run.start())))
            start = run.end()
    return [pair for part in reversed(parts) for pair in part]


def _in_logical_order(reading: Reading, page: str | None) -> Reading:
    text = reading.line.text
    order = list(enumerate(text))
    if runs := list(_RIGHT_TO_LEFT_RUN.finditer(text)):
        whole = "right to left" in (page, _leading(_counts(text)))
        for start, end in [(0, len(text))] if whole else [run.span() for run in runs]:
            order[start:end] = _leftwards(text, start, end)
    # Devanagari's short i is drawn before its consonants, and its र् after their vowel.
    for found in re.finditer(f"ि{_CLUSTER}", text):
        order[found.start() : found.end()] = [*order[found.start() + 1 : found.end()], order[found.start()]]
    text = "".join(character for _, character in order)
    for found in reversed(list(re.finditer(f"(?:{_CLUSTER}[ा-ौ]?)?{REPH}|[\u1100-\u11ff]+", text))):
        *before, (last, character) = part = order[slice(*found.span())]
        if character == REPH:
            order[slice(*found.span())] = [(last, "र"), (last, "्"), *before]
        else:
            order[slice(*found.span())] = _syllables(part, reading.line.char_confidence)
    return reading.respelled(order)


def _syllables(jamo: list[tuple[int, str]], confidence: Sequence[float]) -> list[tuple[int, str]]:
    """Each stands for its least sure part. A part that fits no syllable is dropped."""
    text = "".join(character for _, character in jamo)
    return [
        (
            min((i for i, _ in jamo[slice(*found.span())]), key=confidence.__getitem__),
            unicodedata.normalize("NFC", found[0]),
        )
        for found in re.finditer("[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?", text)
    ]


def resolve_scripts(readings: list[Reading]) -> list[Reading]:
    """The lines of one page, which settles what a line alone cannot."""
    whole = " ".join(reading.line.text for reading in readings)
    if not NOT_LATIN.search(whole):
        return readings
    page = _leading(_counts(whole))
    readings = [
        _in_logical_order(reading, page) if NOT_LATIN.search(reading.line.text) else reading for reading in readings
    ]
    whole = " ".join(reading.line.text for reading in readings)
    persian = len(_PERSIAN[0].findall(whole)) > len(_PERSIAN[1].findall(whole))
    forms = str.maketrans(PERSIAN_TWINS if persian else {"ک": "ك"})
    texts = (_in_own_script(reading.line.text, page).translate(forms) for reading in readings)
    return [reading.respelled(list(enumerate(text))) for reading, text in zip(readings, texts, strict=True)]
