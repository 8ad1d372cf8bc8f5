"""Holding a model's words to what was measured.

Models "correct" what they read, which erases the very bug. But they also read what the OCR missed, and then a near
match is another thing altogether. So only what is plainly the same is restored, and other differences are named.
"""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property

MIN_SIMILARITY = 0.8  # About one changed character in five.
MIN_CHARS = 6  # In anything shorter, one changed character makes a different thing.
LEAD_IN_CHARS = 48
MIN_SWAP_LETTERS = 6  # Two swapped letters turn many a shorter word into another: "from", "trial".
MAX_NAMED = 5
MAX_NAMED_CHARS = 80  # Enough to find the claim in the prose, which has it whole.

_TOKEN = re.compile(r"[A-Za-z0-9_](?:[A-Za-z0-9_@./:\\=?&%+#-]|(?<=\d),(?=\d))*(?<=[A-Za-z0-9_])", re.ASCII)
# Addresses, paths, identifiers and codes, but not "and/or", "e.g" or "3-column".
_LITERAL = re.compile(r".*(?:[@_\\]|://|\w\w\.[A-Za-z]{2}|/.*/|[A-Za-z]\d|[A-Z]-\d|\d[A-Z]|[a-z][A-Z])")
_NUMBER = re.compile(r"\d[\d.,:/-]+\d")
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"\n]+"|'[^'\n]+'|`[^`\n]+`|“[^”\n]+”|‘[^’\n]+’|「[^」\n]+」)(?!\w)""", re.ASCII)
_LOOK_ALIKES = str.maketrans("O1I|", "0lll")
# What follows these words is a proposal, not a reading.
_PROPOSAL = re.compile(
    r"\b(?:(?:should|must|could)(?: \w+){1,3}|such as|e\.g\.|for example|instead of|rather than|meant|not"
    r"|(?:change|correct|rename)\w*(?: it)? to)[ ,:]*[\"'`“‘]?\Z",
    re.IGNORECASE,
)


class Measured:
    """Confidently measured text. `asked` is the caller's question, whose own words a reply may fairly repeat."""

    def __init__(self, texts: Iterable[str], asked: str | None = None) -> None:
        self._text = " ".join(" ".join(texts).split())
        self._asked = asked or ""

    def holds(self, claim: str) -> bool:
        """Whether these very words were measured, and not as part of a longer word, number or address."""
        return _occurs_in(" ".join(claim.split()), self._text)

    def spelling(self, claim: str) -> str | None:
        """The measured text that `claim` plainly is: itself, an address that it completes or a typo that it fixes."""
        claim = " ".join(claim.split())
        if self.holds(claim):
            return claim
        if len(claim) < MIN_CHARS:
            return None
        same = {text for text in self._candidates(claim) if _completes(claim, text) or _corrects(claim, text)}
        return same.pop() if len(same) == 1 else None

    def nearest(self, claim: str) -> str | None:
        """The measured text that is most like `claim`. It may be another thing: "enabled" is near "disabled"."""
        claim = " ".join(claim.split())
        if same := self.spelling(claim):
            return same
        near = get_close_matches(claim, self._candidates(claim), 1, MIN_SIMILARITY) if len(claim) >= MIN_CHARS else []
        return near[0] if near else None

    def ground(self, prose: str) -> str:
        """The prose, with each completed address and each corrected typo put back as it was measured."""

        def restore(said: str, match: re.Match[str]) -> str:
            lead_in = match.string[max(0, match.start() - LEAD_IN_CHARS) : match.start()]
            if _PROPOSAL.search(lead_in) or _occurs_in(said, self._asked):
                return match[0]
            measured = self.spelling(said)
            # Prose that gives both forms is pointing out the difference.
            return match[0].replace(said, measured, 1) if measured and not _occurs_in(measured, prose) else match[0]

        restored = _QUOTED.sub(lambda match: restore(_unquoted(match[0]), match), prose)
        return _TOKEN.sub(lambda match: restore(match[0], match) if _LITERAL.match(match[0]) else match[0], restored)

    def unconfirmed(self, prose: str) -> list[str]:
        """The quotations, identifiers and numbers in the prose for which there is only the model's word."""
        claims = [_unquoted(quotation) for quotation in _QUOTED.findall(prose)]
        claims += [token for token in _TOKEN.findall(prose) if _LITERAL.match(token) or _NUMBER.fullmatch(token)]
        return [claim for claim in dict.fromkeys(claims) if claim and not self.holds(claim)]

    def warning(self, *grounded: str | None) -> str | None:
        claims = self.unconfirmed("\n".join(text for text in grounded if text))
        named = ", ".join(self._named(claim) for claim in claims[:MAX_NAMED])
        return f"Said by the model but not found in the measured text: {named}." if claims else None

    def _named(self, claim: str) -> str:
        near = self.nearest(claim)
        return _cited(claim) + (f" (measured: {_cited(near)})" if near else "")

    def _candidates(self, claim: str) -> set[str]:
        return self._tokens if _TOKEN.fullmatch(claim) else self._phrases_like(claim)

    @cached_property
    def _tokens(self) -> set[str]:
        """With the parts of paths and dotted names, which prose often gives alone."""
        tokens = set(_TOKEN.findall(self._text))
        return tokens | {part for token in tokens if "@" not in token for part in re.split(r"[./\\=:]", token)}

    def _phrases_like(self, claim: str) -> set[str]:
        """Runs of measured words, a word more or less than the claim's, that share at least half of them with it."""
        wanted = claim.casefold().split()
        words, count = self._text.split(), len(wanted)
        shared = [word in wanted for word in self._text.casefold().split()]
        return {
            " ".join(words[start : start + length]).rstrip(".,")
            for start in range(len(words))
            if sum(shared[start : start + count + 1]) >= count // 2
            for length in (count - 1, count, count + 1)
        }


def _completes(claim: str, address: str) -> bool:
    """Whether the claim only adds a scheme, or the ending that a mail address lacks. `app.js.map` is not `app.js`."""
    if not {"@", "."} & set(address) or _NUMBER.fullmatch(address):
        return False
    is_mail = "@" in address
    ending = r"(\.[a-z]{2,4})*" if is_mail and "." not in address.rpartition("@")[2] else ""
    spelled = f"(?i:{re.escape(address)})" if is_mail else re.escape(address)
    return re.fullmatch(rf"(https?://)?(www\.)?{spelled}(?i:{ending})", claim) is not None


def _corrects(claim: str, text: str) -> bool:
    """Whether the two differ only in characters that look alike, or in two swapped letters of a long word."""
    if claim.translate(_LOOK_ALIKES) == text.translate(_LOOK_ALIKES):
        return True
    if len(claim) != len(text):
        return False
    places = [place for place, pair in enumerate(zip(claim, text, strict=True)) if pair[0] != pair[1]]
    first = places[0]
    return (
        places == [first, first + 1]
        and claim[first : first + 2] == text[first + 1] + text[first]
        and any(
            word.start() < first < word.end() - 1 and len(word[0]) >= MIN_SWAP_LETTERS
            for word in re.finditer("[A-Za-z]+", claim)
        )
    )


def _cited(text: str) -> str:
    return f'"{text[:MAX_NAMED_CHARS]}{"…" * (len(text) > MAX_NAMED_CHARS)}"'


def _unquoted(quotation: str) -> str:
    return quotation[1:-1].rstrip(".,")


def _occurs_in(part: str, text: str) -> bool:
    if not part or part not in text:
        return False
    before = r"(?<![A-Za-z0-9_])(?<!\d[.,](?=\d))" if _TOKEN.match(part[0]) else ""
    after = r"(?![A-Za-z0-9_]|[.@][A-Za-z0-9]|,\d{3})" if _TOKEN.match(part[-1]) else ""
    return re.search(before + re.escape(part) + after, text) is not None
