"""How plain text shows what type does: raised, lowered and struck words."""

import re
from functools import lru_cache

# A longer word is hard to read in raised letters.
MAX_SHIFTED_LETTERS = 3

_RAISED = dict(zip("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾", strict=True))
_RAISED |= dict(zip("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", strict=True))
_LOWERED = dict(zip("0123456789+-−–=()aehijklmnopstx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚₛₜₓ", strict=True))
# These mean the same on the line: the ending of an ordinal, and signs that stand high anyway.
_UNSHIFTED = re.compile(r"st|nd|rd|th|[®™©°º*∗†‡′″'’]+")


@lru_cache(maxsize=1024)
def raised(text: str) -> str:
    """`⁻⁴`, or `^(1/2)` where Unicode lacks a raised character."""
    return text if _UNSHIFTED.fullmatch(text.strip()) else _shifted(text, _RAISED, "^")


@lru_cache(maxsize=1024)
def lowered(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def struck(text: str) -> str:
    """Each line by itself, so that one quoted alone still shows it."""
    return re.sub(r"\S(?:[^\n\t]*\S)?", r"~~\g<0>~~", text)


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    core = text.strip()
    is_short = sum(map(str.isalpha, core)) <= MAX_SHIFTED_LETTERS
    if is_short and all(character in forms or character in forms.values() for character in core):
        return "".join(forms.get(character, character) for character in text)
    return text.replace(core, f"{sign}({core})")
