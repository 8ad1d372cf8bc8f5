"""Where a value is printed: as it stands, or as another spelling of the same number or date."""

import datetime
import re
import unicodedata
from collections import defaultdict
from decimal import Decimal
from functools import cached_property

Span = tuple[int, int]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    r"(?<![\d.,/-])(?:\d{1,4}(?P<mark>[./-])\d\d?(?P=mark)\d{1,4}|\d{4} ?年 ?\d\d? ?月 ?\d\d?"
    rf"|{_DAY}[ /-]?{_MONTH}[ ,/-]*\d\d(?:\d\d)?|\b{_MONTH} {_DAY},? \d{{4}})(?!\d)"
)
# A whole number: no part of a date, a time, a version or a code. A currency or a unit may touch it.
_NUMBER = re.compile(
    r"(?P<minus>(?<![\w-])-(?:[$€£¥₹]|[a-z]{2,3} ?)?|(?<=[$€£¥₹])-)?"
    r"(?:(?<![a-z\d_])(?<!\d[.,:/'-])(?<![a-z]-)|(?<![a-z\d])[a-z]{1,3}(?=[\d,]+\.\d\d(?!\d)))"
    r"(?P<digits>\d{1,3}(?: \d{3})+,\d\d|\d+(?:[.,']\d+)*|\.\d+)(?![.,:/'-]?\d|[a-z]+\d)(?P<after>-(?!\w)|\)| ?%)?"
)
_AMOUNT = re.compile(r"-?\d+\.\d+")
_SAME_MARKS = str.maketrans("‘’“”−–—", "''\"\"---")


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_SAME_MARKS).split())


def as_date(value: object) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(value) if isinstance(value, str) and value.count("-") == 2 else None
    except ValueError:
        return None


def is_date(value: object) -> bool:
    return isinstance(value, str) and bool(_DATE.search(fold(value)))


class TextIndex:
    """Finds values in case-folded text that has a line break between its rows."""

    def __init__(self, text: str) -> None:
        self._text = text

    def find(self, value: str | int | float) -> list[Span]:
        if not isinstance(value, str):
            return self._numbers.get(Decimal(str(value)), [])
        spans = self._literal(fold(value))
        if date := as_date(value):
            spans += self._dates.get(date, [])
        elif _AMOUNT.fullmatch(value):
            return self._numbers.get(Decimal(value), [])
        return sorted(set(spans))

    def _literal(self, value: str) -> list[Span]:
        # An address loses its commas when it is set in lines, and gains them when it is read back.
        words = re.split(r"[,.]? |(?<=[a-z])[.,](?=\d)", value.rstrip(",."))
        if not any(words):
            return []
        pattern = r"(?: ?[,.]?[ \n]|(?<=[a-z])[.,](?=\d))".join(map(re.escape, words))
        before = r"(?<![^\W\u2e80-\u9fff])(?<![a-z\d][.@_])" if value[0].isalnum() and value[0] < "\u2e80" else ""
        after = r"(?![^\W\u2e80-\u9fff]|[.@_][a-z\d])" if words[-1][-1:].isalnum() and value[-1] < "\u2e80" else ""
        # Nor is a piece of a date, an amount or a hyphenated code the thing itself.
        before += r"(?<!\d[,:/-])(?<![a-z]-)" if value[0].isdigit() else ""
        after += r"(?![,:/-]\d)" if value[-1].isdigit() else r"(?!-\d)"
        return [match.span() for match in re.finditer(before + pattern + after, self._text)]

    @cached_property
    def _numbers(self) -> dict[Decimal, list[Span]]:
        # Whether 1,234 is a thousand or one and a bit is told by how the document writes its cents.
        commas, points = (len(re.findall(rf"\d[{mark}]\d\d(?![\d.,])", self._text)) for mark in ",.")
        decimal_comma = commas > points
        found = defaultdict(list)
        for match in _NUMBER.finditer(self._text):
            if (number := _parse_number(match["digits"], decimal_comma)) is None:
                continue
            values = {-number if match["minus"] or match["after"] == "-" else number}
            before = self._text[max(0, match.start() - 2) : match.start()]
            if match["after"] == ")" and before.strip("$€£").endswith("("):
                values.add(-number)  # accountants' minus, or only brackets
            if (match["after"] or "").endswith("%"):
                values |= {value / 100 for value in values}
            for value in values:
                found[value].append(match.span("digits"))
        return dict(found)

    @cached_property
    def _dates(self) -> dict[datetime.date, list[Span]]:
        found = defaultdict(list)
        for match in _DATE.finditer(self._text):
            for date in _parse_date(match[0]):
                found[date].append(match.span())
        return dict(found)


def _parse_number(digits: str, decimal_comma: bool) -> Decimal | None:
    whole, fraction = digits, ""
    if parts := re.fullmatch(r"(.*)([.,])(\d+)", digits):
        others = set(re.findall(r"\D", parts[1]))
        is_usual_mark = (parts[2] == ",") == decimal_comma
        if parts[2] not in others and (len(parts[3]) != 3 or others or is_usual_mark or parts[1] in ("", "0")):
            whole, fraction = parts[1], parts[3]
    # Groups of two are Indian.
    if not re.fullmatch(r"\d*|\d{1,3}(?:\D\d{2,3})*\D\d{3}", whole):
        return None
    return Decimal(f"0{re.sub(r'[^0-9]', '', whole)}.{fraction}")


def _parse_date(text: str) -> set[datetime.date]:
    """Every date that it may mean: 03/04/2024 has two."""
    numbers = re.findall(r"\d+", text)
    if name := re.search(_MONTH, text):
        orders = [(numbers[1], str(_MONTHS.index(name[0][:3]) + 1), numbers[0])]
    elif len(numbers[0]) == 4:
        orders = [(numbers[0], numbers[1], numbers[2])]
    else:
        orders = [(numbers[2], numbers[1], numbers[0]), (numbers[2], numbers[0], numbers[1])]
    spelled = (
        f"{century}{year}-{month:0>2}-{day:0>2}"
        for year, month, day in orders
        for century in (("19", "20") if len(year) == 2 else ("",))
    )
    return {date for date in map(as_date, spelled) if date}
