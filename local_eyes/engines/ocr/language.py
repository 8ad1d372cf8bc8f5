"""A guess at the language of some text, from its script and its commonest words."""

import re
from collections import Counter
from collections.abc import Iterable

_COMMON_WORDS = {
    "en": "the and of to in is for with you your that this are on be not or from at have it by was",
    "de": "der die das und ist nicht mit sie ein eine den von zu für auf im dem sich wird oder ihre werden",
    "fr": "le la les des et est une un du pour dans vous pas que qui sur avec votre au ce de en",
    "es": "el la los las y es una un del para con por que su no se en de al como está más",
    "pt": "o os as e é uma um do da dos para com não que seu sua em de no na você por",
    "it": "il lo gli le e è una un del della per con non che di in sono la si al nel",
    "nl": "de het een en is van niet met voor op dat je uw zijn te aan wordt in",
    "pl": "i w nie na się jest z do że to dla przez oraz jak od czy",
    "sv": "och att det är som en på för med inte av till den har ett i",
    "tr": "ve bir bu için ile de da değil olarak daha çok en veya gibi",
    "id": "dan yang di untuk dengan ini tidak dari ke anda adalah pada akan",
}
_WORD_SETS = {language: set(words.split()) for language, words in _COMMON_WORDS.items()}
# BCP 47 tags. "und" is an undetermined language, here with the script that it is written in.
_SCRIPT_TAGS = {
    "Cyrillic": "und-Cyrl",
    "Arabic": "und-Arab",
    "Korean": "ko",
    "Hebrew": "he",
    "Thai": "th",
    "Greek": "el",
}
_LETTERS = {
    "ja": "[\u3040-\u30ff]",
    "zh": "[\u3400-\u9fff]",
    "el": "[\u0370-\u03ff]",
    "ko": "[\uac00-\ud7af]",
    "he": "[\u05d0-\u05ea]",
    "th": "[\u0e00-\u0e7f]",
    "und-Cyrl": "[\u0400-\u04ff]",
    "und-Arab": "[\u0600-\u06ff]",
}
# Fewer common words than this prove nothing.
LEAST_WORDS = 2


def guess_language(text: str, unread: Iterable[tuple[str, int]] = ()) -> str | None:
    """A BCP 47 tag, or None without enough to go on. `unread` gives scripts that were seen, with a count of letters."""
    letters = Counter({tag: len(re.findall(pattern, text)) for tag, pattern in _LETTERS.items()})
    for script, count in unread:
        letters[_SCRIPT_TAGS.get(script, "und")] += count
    if letters["ja"] * 10 > letters["zh"]:
        letters["ja"] += letters.pop("zh")
    words = re.findall(r"[a-zà-ž]+", text.lower())
    tag, count = letters.most_common(1)[0]
    if count > max(1, len(words) * 2):
        return tag
    seen = Counter(words)
    hits = sorted((sum(min(seen[word], 5) for word in known), tag) for tag, known in _WORD_SETS.items())
    return hits[-1][1] if hits[-1][0] >= max(LEAST_WORDS, hits[-2][0] + 1) else None
