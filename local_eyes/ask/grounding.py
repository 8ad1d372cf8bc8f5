"""Holding a model's words to what was measured. Models "correct" what they read, which erases the very bug."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property

MIN_SIMILARITY = 0.85  # About one changed character in seven.
MIN_CHARS = 6  # In anything shorter, one changed character makes a different thing.
LEAD_IN_CHARS = 48
MAX_NAMED = 5
MAX_NAMED_CHARS = 80  # Enough to find the claim in the prose, which has it whole.

_TOKEN = re.compile(r"[A-Za-z0-9_](?:[A-Za-z0-9_@./:\\=?&%+#-]|(?<=\d),(?=\d))*(?<=[A-Za-z0-9_])", re.ASCII)
# Addresses, paths, identifiers and codes, but not "and/or", "e.g" or "3-column".
_LITERAL = re.compile(r".*(?:[@_\\]|://|\w\w\.[A-Za-z]{2}|/.*/|[A-Za-z]\d|[A-Z]-\d|\d[A-Z]|[a-z][A-Z])")
_NUMBER = re.compile(r"\d[\d.,:/-]+\d")
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"\n]+"|'[^'\n]+'|`[^`\n]+`|“[^”\n]+”|‘[^’\n]+’|「[^」\n]+」)(?!\w)""", re.ASCII)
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
        return _stands_in(" ".join(claim.split()), self._text)

    def spelling(self, claim: str) -> str | None:
        """The measured text that `claim` is a copy or a slightly altered copy of."""
        claim = " ".join(claim.split())
        if self.holds(claim):
            return claim
        if len(claim) < MIN_CHARS or _NUMBER.fullmatch(claim):
            return None  # A number close to a measured one may well be a sum or a difference.
        if _TOKEN.fullmatch(claim):
            near = self._completed(claim) or get_close_matches(claim, self._tokens, 2, MIN_SIMILARITY)
            # Two different things that are both close leave no way to choose.
            return near[0] if near and all(near[0] in other or other in near[0] for other in near) else None
        return next(iter(get_close_matches(claim, self._phrases_like(claim), 1, MIN_SIMILARITY)), None)

    def ground(self, prose: str) -> str:
        """The prose, with each altered quotation, address or identifier put back as it was measured."""

        def restore(said: str, match: re.Match[str]) -> str:
            lead_in = match.string[max(0, match.start() - LEAD_IN_CHARS) : match.start()]
            if _PROPOSAL.search(lead_in) or _stands_in(said, self._asked):
                return match[0]
            measured = self.spelling(said)
            # Prose that gives both forms is pointing out the difference.
            return match[0].replace(said, measured, 1) if measured and not _stands_in(measured, prose) else match[0]

        restored = _QUOTED.sub(lambda match: restore(_unquoted(match[0]), match), prose)
        return _TOKEN.sub(lambda match: restore(match[0], match) if _LITERAL.match(match[0]) else match[0], restored)

    def unconfirmed(self, prose: str) -> list[str]:
        """The quotations, identifiers and numbers in the prose for which there is only the model's word."""
        claims = [_unquoted(quotation) for quotation in _QUOTED.findall(prose)]
        claims += [token for token in _TOKEN.findall(prose) if _LITERAL.match(token) or _NUMBER.fullmatch(token)]
        return [claim for claim in dict.fromkeys(claims) if claim and not self.holds(claim)]

    def warning(self, *grounded: str | None) -> str | None:
        claims = self.unconfirmed("\n".join(text for text in grounded if text))
        starts = (claim[:MAX_NAMED_CHARS] + "…" * (len(claim) > MAX_NAMED_CHARS) for claim in claims[:MAX_NAMED])
        named = ", ".join(f'"{start}"' for start in starts)
        return f"Said by the model but not found in the measured text: {named}." if claims else None

    @cached_property
    def _tokens(self) -> set[str]:
        """With the parts of paths and dotted names, which prose often gives alone."""
        tokens = set(_TOKEN.findall(self._text))
        return tokens | {part for token in tokens if "@" not in token for part in re.split(r"[./\\=:]", token)}

    def _completed(self, claim: str) -> list[str]:
        """Measured addresses to which the claim only adds a scheme or an ending such as ".com"."""
        inside = [token for token in self._tokens if {"@", "."} & set(token) and token.lower() in claim.lower()]
        return [
            token
            for token in inside
            if re.fullmatch(rf"(https?://)?(www\.)?{re.escape(token)}(\.[a-z]{{2,4}})*", claim, re.IGNORECASE)
        ]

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


def _unquoted(quotation: str) -> str:
    return quotation[1:-1].rstrip(".,")


def _stands_in(part: str, text: str) -> bool:
    if not part or part not in text:
        return False
    before = r"(?<![A-Za-z0-9_])(?<!\d[.,](?=\d))" if _TOKEN.match(part[0]) else ""
    after = r"(?![A-Za-z0-9_]|[.@][A-Za-z0-9]|,\d{3})" if _TOKEN.match(part[-1]) else ""
    return re.search(before + re.escape(part) + after, text) is not None
