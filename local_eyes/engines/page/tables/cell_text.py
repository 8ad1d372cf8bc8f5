"""What a cell's own words say about its place in a table."""

import re
from functools import lru_cache

from local_eyes.engines.page.lines import Line

_CURRENCY_CODE = re.compile(r"^-?[A-Z]{1,3}\$? ?(?=-?\d[\d,]*[.,]\d\d\b)|(?<=\d\d) [A-Z]{3}$")
_NUMERIC = re.compile(r"[-–−+<>≤≥~(\[$€£¥₹ ]*\.?\d[\d\s.,:/%‰–−+×*†‡)\]$€£⁰-⁹¹²³-]*(?:[a-zA-Z]{1,2}\)?)?|[-–—✓✗☑☐+.…]+")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?\W*")
_WORD = re.compile(r"[^\W_]{3}|^[^\W_]{2}$|[\u2e80-\ud7ff]")
_LABELLED = re.compile(r"\D: *(?:(?:\S{1,3} )?-?\d[\d.,]*)?$")
_CAPTION = re.compile(
    r"(?:(?:table|tabelle|tableau|tabla|figure|fig\.|exhibit|chart) ?[A-Z]{0,3}[-.]?\d|(?:sources?|notes?) ?:)", re.I
)
# What stands apart from the words after it, yet is no cell: a bullet, a note's number, a currency.
_BULLET = re.compile(r"[•◦▪■●○·‣⁃∙►▸➢➤\uf000-\uf0ff]")
_CURRENCY = re.compile(r"[$€£¥₹]")
_DOT_LEADER = re.compile(r"(?: ?[.…·]){4,} ?")
_UNFINISHED = re.compile(r"(?:[,/&-]|\b(?:and|or|of|the|for|in|to|with|by|on|from))$")


@lru_cache(maxsize=4096)
def is_numeric(text: str) -> bool:
    """A number, date, tick or dash: what never wraps."""
    return bool(_NUMERIC.fullmatch(text) or _NUMERIC.fullmatch(_CURRENCY_CODE.sub("", text)))


def is_mostly_digits(text: str) -> bool:
    return 2 * sum(map(str.isdigit, text)) > sum(map(str.isalnum, text))


def is_value(text: str) -> bool:
    """A number that is unlikely to head a column."""
    return is_numeric(text) and not _YEAR.fullmatch(text)


def is_cell_like(text: str) -> bool:
    """A word or a number, and not a scrap of a formula or a drawing."""
    return bool(_WORD.search(text)) or is_numeric(text)


def is_labelled(text: str) -> bool:
    """Whether it is a name with a colon, and perhaps its number."""
    return bool(_LABELLED.search(text))


def is_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def continues_text(before: str, after: str) -> bool:
    return after[0].islower() or after[0] == "(" or bool(_UNFINISHED.search(before))


def has_dot_leader(text: str) -> bool:
    return bool(_DOT_LEADER.search(text))


def without_dot_leader(text: str) -> str:
    return _DOT_LEADER.sub(" ", text).strip()


def phrases(row: list[Line]) -> list[Line]:
    """The row, with each bullet and currency sign joined to what it leads."""
    joined: list[Line] = []
    for line in row:
        lead = joined[-1].text if joined else ""
        if _BULLET.fullmatch(lead) or (_CURRENCY.fullmatch(lead) and is_numeric(line.text)):
            joined[-1] = Line.joined([joined[-1], line])
        else:
            joined.append(line)
    return joined
