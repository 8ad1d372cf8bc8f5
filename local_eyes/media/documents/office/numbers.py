"""A cell's number with as much of its format as carries meaning: the currency, the unit or the digit mask.

The libraries for number formats give what the cell shows, which is rounded and scaled. This gives the whole value.
"""

import datetime
import operator
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from local_eyes.media.documents.office.spans import HIDDEN, one_line

# A spreadsheet keeps this many digits. What follows them is the noise of binary fractions.
SIGNIFICANT_DIGITS = 15
# Beyond this power of ten, either way, a number is written with an exponent.
MAX_PLAIN_EXPONENT = 20
# A time of day whose value is more days than this has a date in it. Below, it is a sum of hours.
MAX_ELAPSED_DAYS = 1000

_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|e[+-]|am/pm|a/p|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d*\.?\d+)\]")
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]")
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_DIGITS = ("0", "#", "?", "general")
_SECONDS = {"h": 3600, "m": 60, "s": 1}


@dataclass(frozen=True)
class _Section:
    """What a format says of one range of values."""

    condition: tuple[str, float] | None
    codes: str  # its characters that are not quoted, in lower case
    clock: tuple[str, ...]  # the units of an elapsed time, such as ("h", "mm")
    before: str
    body: tuple[str, ...]  # from its first digit's place to its last
    after: str

    def admits(self, value: float) -> bool:
        return not self.condition or bool(_COMPARE.get(self.condition[0], operator.ne)(value, self.condition[1]))


def write_number(stored: str, pattern: str, from_1904: bool = False) -> str:
    """`stored` is the number as the file has it."""
    is_whole = stored.lstrip("-").isdecimal()
    if is_whole and pattern == "General":
        return stored
    try:
        value = Decimal(stored if is_whole else f"{float(stored):.{SIGNIFICANT_DIGITS}g}")
    except ValueError:
        return stored
    if not value.is_finite():
        return stored
    sections = _sections(pattern)
    section = _section_for(float(value), sections)
    if section.clock:
        return _elapsed(float(stored), section.clock)
    if not sections[0].clock and re.search("[ydhms]", sections[0].codes):
        return _datetime(float(stored), sections[0].codes, from_1904) or _plain(value)
    if section.body and (value or set(section.body) != {"?"}):
        return _with_format(value, section)
    if any(map(str.isalpha, section.before)) and not _currency(section.before):
        return f"{_plain(value)} ({one_line(section.before)})"  # a word that stands for it, such as "Yes"
    if sections[0].body:
        return _with_format(value, sections[0])  # a dash or nothing for zero
    return f"{_plain(value)} {HIDDEN}" if _shows_nothing(sections) else _plain(value)


def write_string(text: str, pattern: str) -> str:
    """A cell's text with what its format puts around it, as `"No. "@` does."""
    sections = _sections(pattern)
    if _shows_nothing(sections):
        return f"{text} {HIDDEN}" if len(sections) > 3 else text  # the fourth section is that for text
    return sections[-1].before.replace("@", text).strip() if "@" in sections[-1].codes else text


def _shows_nothing(sections: tuple[_Section, ...]) -> bool:
    """As the format `;;;` does."""
    return len(sections) > 1 and not any(section.body or section.before for section in sections)


@lru_cache(maxsize=1024)
def _sections(pattern: str) -> tuple[_Section, ...]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern or "General"):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token.lower() if token.lower() in ("general", "e+", "e-") else token)
    return tuple(map(_section, groups))


def _section(tokens: list[str]) -> _Section:
    conditions = ((match[1], float(match[2])) for token in tokens if (match := _CONDITION.fullmatch(token)))
    codes = "".join(token.lower() for token in tokens if len(token) == 1)
    elapsed = [match[1] for token in tokens if (match := _ELAPSED.fullmatch(token.lower()))]
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if "general" in tokens or places:
        # Some programs leave a currency's letters unquoted. Only a fraction of a second has digits among its codes.
        codes = codes if re.search(r"s\.0", codes) else re.sub("[a-z]", "", codes)
    first, end = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
    first -= tokens[first - 1 : first] == ["."] and bool(places)
    # The commas that scale, a point without decimals, and a fraction's fixed denominator.
    while end < len(tokens) and re.fullmatch(r"[,./\d]", tokens[end]):
        end += 1
    return _Section(
        next(conditions, None),
        codes,
        (elapsed[0], *re.findall(r"m+|s+|\.0+", codes)) if elapsed else (),
        "".join(map(_literal, tokens[:first])),
        tuple(tokens[first:end]),
        "".join(map(_literal, tokens[end:])),
    )


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]  # the currency, without its locale
    if len(token) > 1 and token[0] in "[_*":
        return ""  # a colour, a condition or padding
    return token.strip('"') if token[0] == '"' else token[-1]


def _section_for(value: float, sections: tuple[_Section, ...]) -> _Section:
    numeric = [section for section in sections[:3] if "@" not in section.codes] or list(_sections("General"))
    if any(section.condition for section in numeric):
        return next((section for section in numeric if section.admits(value)), numeric[-1])
    index = 0 if value > 0 else 1 if value < 0 else 2
    return numeric[index if index < len(numeric) else 0]


def _with_format(value: Decimal, section: _Section) -> str:
    before, after, body = section.before, section.after, section.body
    size = abs(value) * 100 if "%" in section.codes else abs(value)
    whole, _, decimals = "".join(token for token in body if len(token) == 1).partition(".")
    is_ratio = "e+" in body or "e-" in body or ("/" in body and "?" in body)
    is_mask = not is_ratio and (body.count(".") > 1 or any(t not in (*_DIGITS, ",", ".") for t in body))
    # `# ##0` and `#\,##\,##0` only group thousands.
    if is_mask and re.fullmatch(r"#+(?:[\s,.'’]#+)*[\s,.'’]##0(?:\.[0#]+)?,*", "".join(map(_literal, body))):
        is_mask, whole = False, "0"
    if is_mask and size == size.to_integral_value() and body.count(".") != 1:
        return "-" * (value < 0) + one_line(before + _masked(str(int(size)), body) + after)
    if body[-1] == "," or whole.endswith(","):  # shown in thousands or millions, which its unit then says
        before, after, decimals = _currency(before), (" " + _currency(after)).rstrip(), ""
    elif value < 0:  # brackets or a minus of its own say what the sign does
        before, after = re.sub(r"[-−(]", "", before), re.sub(r"\)\s*$|^\s*-\s*$", "", after)
    digits = _plain(size)
    if not is_ratio and "e" not in digits:
        left, _, right = digits.partition(".")
        right = right.ljust(len(decimals) - len(decimals.lstrip("0")), "0")
        digits = left.zfill(whole.count("0")) + f".{right}" * bool(right)
    return "-" * (value < 0) + one_line(before + digits + after)


def _masked(digits: str, body: tuple[str, ...]) -> str:
    """The places are filled from the right, and the first takes what is left over."""
    text = ""
    for token in reversed(body):
        if token in _DIGITS:
            text, digits = (digits[-1:] or "0" * (token == "0")) + text, digits[:-1]
        elif token != ",":
            text = _literal(token) + text
    return digits + text


def _currency(text: str) -> str:
    """The currency alone from such a unit as `k€`, `M USD` or `R$`."""
    signs = "".join(re.escape(sign) for sign in text if unicodedata.category(sign) == "Sc")
    found = re.search(rf"(?:\b(?![KMBT]\W)[A-Z]{{1,2}})?[{signs}]" if signs else r"(?!MIO|MRD)[A-Z]{3}\b", text)
    return found[0] if found else ""


def _plain(value: Decimal) -> str:
    if abs(value.adjusted()) > MAX_PLAIN_EXPONENT:
        return f"{float(value):.{SIGNIFICANT_DIGITS}g}"
    return f"{value.normalize() + 0:f}"


def _datetime(days: float, codes: str, from_1904: bool) -> str | None:
    if not re.search("[yd]", codes) and re.search("[hs]", codes) and not 0 <= days < 1 and days < MAX_ELAPSED_DAYS:
        return _elapsed(days, ("h", "mm", "ss"))
    if days < 0:
        return None
    try:
        moment = from_excel(days, MAC_EPOCH if from_1904 else WINDOWS_EPOCH)
    except (OverflowError, ValueError):
        return None
    return write_datetime(moment)


def write_datetime(moment: object) -> str:
    is_day = isinstance(moment, datetime.datetime) and moment.time() == datetime.time()
    return str(moment)[:10] if is_day else re.sub(r"(?<=\.\d{3})000$", "", str(moment))


def _elapsed(days: float, clock: tuple[str, ...]) -> str:
    decimals = len(clock[-1]) - 1 if clock[-1].startswith(".") else 0
    seconds, fraction = divmod(round(abs(days) * 86400 * 10**decimals), 10**decimals)
    units = "hms"["hms".index(clock[0][0]) :]
    parts: list[str] = []
    for unit in units:
        count, seconds = divmod(seconds, _SECONDS[unit])
        parts.append(f"{count:0{2 if parts else len(clock[0])}}")
    # What the format leaves out is given all the same, unless it is zero.
    while len(parts) > len(clock) - bool(decimals) and not int(parts[-1]):
        parts.pop()
    return "-" * (days < 0) + ":".join(parts) + f".{fraction:0{decimals}}" * bool(decimals)
