"""Whether the words around a value name the field. A model asked for what is absent tends to copy something else."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from local_eyes.tools.extraction.values import fold, is_date

# Words for one thing, in field names and in print.
_SYNONYMS = [
    frozenset(word.replace("_", " ") for word in group.split())
    for group in (
        "total due payable to_pay to_be_paid balance sum nett "
        "gesamt gesamtbetrag summe totale ttc importe jumlah 合计 合計 总计",
        "subtotal sub net netto zwischensumme ht 小计 小計",
        "tax vat gst hst sst mwst ust tva iva btw 税",
        "invoice inv bill receipt rechnung facture factura fattura 发票 請求書",
        "quantity qty count pcs menge anzahl cantidad 数量",
        "phone telephone tel mobile telefon 电话 電話",
        "tip gratuity trinkgeld pourboire propina",
        "discount disc saving rebate rabatt remise descuento",
        "shipping delivery freight postage versand",
        "paid payment cash tendered",
        "order po purchase bestellung commande",
        "customer client buyer kunde",
        "account acct konto",
    )
]
_NUMBERING = frozenset(["number", "no", "num", "nr", "id", "code", "ref", "reference"])
_IDENTIFIERS = _NUMBERING | {"iban", "isbn", "vin", "phone", "telephone", "fax"}
# These say what kind of value a field holds, not which one.
_GENERIC_WORDS = (
    _NUMBERING
    | {"amount", "value", "price", "cost", "figure", "rate", "percent", "usd", "eur", "gbp"}
    | {"date", "time", "year", "name", "text", "item", "line", "unit", "address", "street", "zip", "postcode", "postal"}
    | {"of", "the", "an", "in", "is", "has"}
)
# These narrow a field's name, and print often leaves them out.
_QUALIFIERS = {"grand", "final", "total", "invoice", "receipt", "order", "bill", "document", "store", "vendor"}
# Who, where and what: a letterhead or a list of articles gives these without saying so.
_NEVER_LABELLED = re.compile(
    "(?:company|business|organi[sz]ation|vendor|merchant|store|shop|seller|supplier|issuer|restaurant|brand|from|to|"
    "customer|client|buyer|recipient|sender|author|person|contact|part(?:y|ie)|"
    "(?:first|last|full|sur|given|family)(?:name)?|"
    "city|town|state|region|country|location|place|email|mail|url|website|currency|"
    "title|head(?:ing|line|er)|subject|description|product|article|label|message|note|status|type|kind|method|word)s?"
)
# A letterhead's address, website or town is the issuer's. It can be the other party's only on a page that has one.
_OTHER_PARTY = frozenset(["customer", "client", "buyer", "recipient", "guest", "billing", "shipping"])
_ADDRESSED = re.compile(
    r"(?<![a-z])(?:(?:bill|sold|ship|invoice|deliver|issued|sent)\w* to\b|to ?:"
    r"|attn\b|dear |kunde|destina(?:taire|tario))"
)
_SHORTEST_STEM = 4

_WORD = re.compile(r"[^\W\d_]+")
_QUOTED = re.compile(r"""(?<!\w)["'“‘`]([^"'”’`]{2,40})["'”’`](?!\w)""")


@dataclass(frozen=True)
class FieldName:
    words: tuple[str, ...]
    """Of the field's name."""
    quoted: tuple[str, ...]
    """Labels that the field's description gives in quotation marks."""

    @classmethod
    def of(cls, name: str, description: str) -> "FieldName":
        words = _WORD.findall(fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
        return cls(tuple(words), tuple(fold(label) for label in _QUOTED.findall(description)))

    @property
    def keywords(self) -> list[str]:
        """The words that say which value is meant."""
        words = [word for word in self.words if len(word) > 1 and not {word, word.removesuffix("s")} & _GENERIC_WORDS]
        return [word for word in words if word not in _QUALIFIERS] or words[-1:]

    @property
    def is_usual_column(self) -> bool:
        """Whether a till prints this beside each article without any header."""
        return set(self.keywords) <= {"quantity", "qty", "count", "total", "subtotal", "sku"}

    def is_mentioned(self, page: str) -> bool:
        words = self.keywords
        return self.score(page) == 1 or (bool(words) and all(_has(page, self._synonyms(word)) for word in words))

    def score(self, near: str) -> float:
        """How much of the name stands in the text near a value, from 0 to 1. A synonym counts half."""
        words = self.keywords
        if any(label in near for label in self.quoted) or (words and _has(near, ["".join(words)])):
            return 1.0
        if not words:
            return float(_has(near, self.words))
        return sum(1.0 if _has(near, [word]) else 0.5 * _has(near, self._synonyms(word)) for word in words) / len(words)

    def is_usually_unlabelled(self, page: str) -> bool:
        if not self.keywords:
            return True
        *owners, thing = self.keywords
        has_owner = _OTHER_PARTY.isdisjoint(owners) or _has(page, _OTHER_PARTY) or _ADDRESSED.search(page)
        return bool(has_owner and _NEVER_LABELLED.fullmatch(thing))

    def has_expected_shape(self, value: object) -> bool:
        """Whether the value has the shape that the field's name promises."""
        last = self.words[-1] if self.words else ""
        text = str(value)
        if last in ("email", "mail"):
            return bool(re.fullmatch(r"\S+@[\w.-]+", text))
        if last in ("url", "website"):
            return bool(re.search(r"\w\.[a-z]{2}", text, re.IGNORECASE))
        if last == "date":
            return is_date(value) or bool(re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", text))
        return last not in ("time", "number", "phone", "iban") or any(map(str.isdigit, text))

    def needs_label(self, value: object) -> bool:
        """An amount or a code could be any field's, so it needs a label beside it. Words do not."""
        text = str(value)
        if not self.keywords:
            return len(text) == 1 or value == 0
        if is_date(value) and self.keywords[0] in (*_QUALIFIERS, "issue", "issued", "purchase", "transaction"):
            return False  # the document's own date
        is_figure = (
            "@" not in text and any(map(str.isdigit, text)) and (" " not in text or sum(map(str.isalpha, text)) <= 3)
        )
        return is_figure or is_date(value) or len(text) == 1 or self.words[-1] in _IDENTIFIERS

    def _synonyms(self, word: str) -> Iterable[str]:
        if word == "due" and "date" in self.words:
            return ("due", "payable", "pay by")
        return next((group for group in _SYNONYMS if word in group), (word,))


def _has(text: str, words: Iterable[str]) -> bool:
    """Endings may differ: `items` and `item`, `shipping` and `shipped`."""
    for word in words:
        stem = re.sub(r"(?:ing|ed|es|s|e|y)$", "", word)
        if not word.isascii():
            pattern = re.escape(word)
        else:
            pattern = rf"(?<![a-z]){stem}" if len(stem) >= _SHORTEST_STEM else rf"(?<![a-z]){word}(?:e?s)?(?![a-z])"
        if re.search(pattern, text):
            return True
    return False
