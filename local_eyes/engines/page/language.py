"""The language of some text, from its script, its own letters and its commonest words. None unless it is sure."""

import re

_COMMON_WORDS = {
    "en": "the and of to in is for with you your that this are on be not or from at have it by was",
    "de": "der die das und ist nicht mit sie ein eine den von zu für auf im dem sich wird oder ihre werden",
    "fr": "le la les des et est une un du pour dans vous pas que qui sur avec votre au ce de en ne",
    "es": "el la los las es una un del para con por que su no se en de al como está más",
    "pt": "os as uma um do da dos para com não que seu sua em de no na você por",
    "it": "il lo gli le una un del della per con non che di in sono la si al nel",
    "nl": "de het een en is van niet met voor op dat je uw zijn te aan wordt in",
    "pl": "nie na się jest do że to dla przez oraz jak od czy",
    "sv": "och att det är som en på för med inte av till den har ett",
    "tr": "ve bir bu için ile de da değil olarak daha çok en veya gibi",
    "id": "dan yang di untuk dengan ini tidak dari ke anda adalah pada akan",
    "hi": "है हैं के की में और से को नहीं करें लिए",
}
_WORD_SETS = {language: set(words.split()) for language, words in _COMMON_WORDS.items()}
# BCP 47 tags by script. "und" is an undetermined language, here with the script that it is written in.
_SCRIPTS = {
    "zh": "[\u3040-\u30ff\u3400-\u9fff]",
    "el": "[\u0370-\u03ff]",
    "ko": "[\uac00-\ud7af]",
    "he": "[\u05d0-\u05ea]",
    "th": "[\u0e00-\u0e7f]",
    "und-Cyrl": "[\u0400-\u04ff]",
    "und-Arab": "[\u0600-\u06ff]",
    "und-Deva": "[\u0900-\u097f]",
}
# Within a script, the letters that a language has, and those that it has not. The first that fits is taken.
_OWN_LETTERS = {
    "zh": [("ja", "[\u3040-\u30ff]", "\0")],
    "und-Cyrl": [("uk", "[іїєґ]", "[ыэўәғқңөұү]"), ("ru", "[ыэё]", "[іўәғқңөұү]")],
    "und-Arab": [("fa", "[یک]", "\0"), ("ar", "ة|\\bال", "\0")],
    None: [("vi", "[\u1ea0-\u1ef9]", "\0")],
}
# A language's own letters must come this often, and be this share of all letters, to be no misreading or quotation.
LEAST_LETTERS, LEAST_SHARE = 2, 0.01
# A language needs so many different common words, and this many times as many as any other has that it lacks.
LEAST_WORDS, LEAD = 3, 3


def guess_language(text: str) -> str | None:
    """A BCP 47 tag."""
    text = text.lower()
    counts = {tag: len(re.findall(letters, text)) for tag, letters in _SCRIPTS.items()}
    commonest = max(counts, key=counts.__getitem__)
    # A word of Latin letters says about as much as two letters of another script.
    script = commonest if counts[commonest] > max(1, 2 * len(re.findall("[a-zà-ž]+", text))) else None
    for tag, own, alien in _OWN_LETTERS.get(script, []):
        least = max(LEAST_LETTERS, LEAST_SHARE * len(text), LEAD * len(re.findall(alien, text)))
        if len(re.findall(own, text)) >= least:
            return tag
    # Whole words only, so that the "com" of an address is none.
    words = {word.strip('.,:;!?()"“”«»।') for word in text.split()}
    tag = max(_WORD_SETS, key=lambda tag: len(words & _WORD_SETS[tag]))
    second_best = max(len(words & known - _WORD_SETS[tag]) for known in _WORD_SETS.values())
    sure = len(words & _WORD_SETS[tag]) >= max(LEAST_WORDS, LEAD * second_best)
    return tag if sure and (script is None or tag == "hi") else script
