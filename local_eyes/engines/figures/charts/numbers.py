"""Numbers as charts print them: `1,200`, `1.2k`, `40%`, `$5`, `1e6`, `2 × 10³`."""

import math
import re
from dataclasses import dataclass

MOST_CHARS = 24
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_DASHES = str.maketrans("−–—‐", "----")
_POWER = re.compile(r"(?:(\d(?:\.\d+)?)? ?[×x·] ?)?10(?:([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)|\^\(?(-?\d+)\)?)")
_NUMBER = re.compile(
    r"(?P<minus>-)? ?(?P<currency>[$€£¥₹])? ?(?P<late_minus>-)?\+?"
    r"(?P<whole>[1-9]\d{0,2}(?:[,' ]\d{3})+|\d*)(?:\.(?P<fraction>\d+))?(?:[eE](?P<exponent>[+-]?\d{1,2}))?"
    r" ?(?P<suffix>[%€$£°]?[^\W\d]{0,5}(?:/s)?)"
)
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "Mil": 1e6, "B": 1e9, "bn": 1e9, "Bn": 1e9, "G": 1e9, "T": 1e12}
_MULTIPLES |= {"万": 1e4, "亿": 1e8, "億": 1e8}
# Units that one axis may mix, as multiples of the first of their family.
_FAMILIES: tuple[dict[str, float], ...] = (
    {"s": 1, "ns": 1e-9, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "min": 60, "mins": 60, "h": 3600},
    {"kB": 1, "KB": 1, "MB": 1e3, "GB": 1e6, "TB": 1e9},
    {"KiB": 1, "MiB": 2**10, "GiB": 2**20, "TiB": 2**30},
)


@dataclass(frozen=True)
class Number:
    value: float
    unit: str = ""
    last_digit: float = 1.0  # what a step of its last digit is worth

    def in_unit(self, unit: str) -> float:
        family = next((family for family in _FAMILIES if self.unit in family and unit in family), None)
        return self.value * family[self.unit] / family[unit] if family else self.value


def parse_number(text: str, *, decimal_comma: bool = False) -> Number | None:
    # A tick mark beside its label is often read as a dash.
    text = text.translate(_DASHES).rstrip(" -_|+十一").strip()
    text = re.sub(r"(?<=[\d.,])[Oo]+(?![a-z])|^[Oo](?=$|[.,]\d)", lambda found: "0" * len(found[0]), text)
    if decimal_comma:
        text = text.translate(str.maketrans(",.", ".,"))
    if power := _POWER.fullmatch(text):
        exponent = (power[2] or power[3]).translate(_RAISED)
        if not re.fullmatch(r"-?\d\d?", exponent):
            return None
        return Number(float(f"{power[1] or 1}e{exponent}"), "", 10.0 ** int(exponent))
    found = _NUMBER.fullmatch(text)
    if not found or not (found["whole"] or found["fraction"]) or len(text) > MOST_CHARS:
        return None
    fraction, suffix = found["fraction"] or "", found["suffix"]
    multiple = _MULTIPLES.get(suffix, 1) * 10.0 ** int(found["exponent"] or 0)
    size = float(re.sub(r"\D", "", found["whole"]) + "." + (fraction or "0")) * multiple
    unit = found["currency"] or ("" if suffix in _MULTIPLES else suffix)
    sign = -1 if found["minus"] or found["late_minus"] else 1
    return Number(float(f"{sign * size:.12g}"), unit, multiple / 10 ** len(fraction))


def is_number(text: str) -> bool:
    return len(text) <= MOST_CHARS and bool(
        parse_number(text) or ("," in text and parse_number(text, decimal_comma=True))
    )


def uses_decimal_comma(texts: list[str]) -> bool:
    """Whether these ticks are written the continental way: `0,5`, or `1.000` beside a bare `0`."""
    if any(re.search(r"\d,(\d{1,2}|\d{4,})(?!\d)|(?<![\d.,])0,\d", text) for text in texts):
        return sum("," in text for text in texts) > sum(bool(re.search(r"\.\d\d?(?!\d)", text)) for text in texts)
    dotted = [text for text in texts if "." in text]
    return len(dotted) > 1 and all(re.search(r"[1-9]\d*\.\d[05]0(?!\d)", text) for text in dotted)


def rounded(value: float, accuracy: float) -> float:
    """Without the digits that the measurement cannot support."""
    return int_if_whole(round(value, -math.floor(math.log10(accuracy))))


def int_if_whole(value: float) -> float:
    return int(value) if value == int(value) else float(value)
