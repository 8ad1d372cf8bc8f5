"""What our two line recognisers can say. Training uses the same tables."""

from enum import IntEnum

from local_eyes.engines.page.lines import UNREAD


class FrameKind(IntEnum):
    """What lies at a step of a line, whatever character is read there."""

    TEXT = 0
    ICON = 1
    UPTURNED = 2
    OTHER = 3  # for the full recogniser: Chinese, Japanese, rare signs and spoilt print
    FOREIGN = 4  # a script that this recogniser lacks
    RAISED = 5
    LOWERED = 6


def _span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


BLANK, AN_ICON = "\0", "\u25a0"
TICKS = "✓✗☐☑"
_WESTERN = (
    f"{BLANK}{AN_ICON}{UNREAD}"
    + _span(" ", "~")
    + "¡£¥§©«®°±µ·»¿×÷‘’“”„–—•€™"
    + "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"
)
_VIETNAMESE = "ạảấầẩẫậắằẳẵặẹẻẽếềểễệỉĩịọỏốồổỗộơớờởỡợụủũưứừửữựỳỷỹ"
LATIN = (
    _WESTERN
    + "ĂăĄąĆćČčĎďĘęĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž"
    + "ÞþðĀāĐđĒēĖėĢģĪīĮįĶķĻļĽľŅņȘșȚțŪūŲų"
    + _VIETNAMESE
    + "≤≥≠≈→←‹›½¼¾²³₹₩₽₺"
    + TICKS
    + _VIETNAMESE.upper()
    + "ỵ"
)

# Letters that are drawn alike share one class, and the word around them says which script is meant.
CYRILLIC_TWINS = dict(zip("ABEKMHOPCTXaeopcyxIiJjSsËëÏï", "АВЕКМНОРСТХаеорсухІіЈјЅѕЁёЇї", strict=True))
GREEK_TWINS = dict(zip("ABEZHIKMNOPTYXoóÏГПФµ", "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοόΪΓΠΦμ", strict=True))
PERSIAN_TWINS = dict(zip("يىك٠١٢٣٧٨٩", "ییک۰۱۲۳۷۸۹", strict=True))
# Devanagari's र् is drawn as a hook at the end of the syllable that it starts.
REPH = "\ue000"
NON_JOINER = "\u200c"
_CYRILLIC = _span("А", "я") + "ЄєҐґЎўЂђЉљЊњЋћЏџЃѓЌќӘәҒғҚқҢңӨөҰұҮү№"
_GREEK = _span("Α", "Ρ") + _span("Σ", "Ω") + _span("ά", "ώ") + "ΆΈΉΊΌΎΏΐ"
_HEBREW = _span("א", "ת") + "₪"
_ARABIC = _span("ء", "غ") + _span("ف", "ْ") + _span("٠", "٩") + "،؛؟٪پچژکگۀ۴۵۶" + NON_JOINER
_THAI = _span("ก", "ฺ") + _span("฿", "ํ") + _span("๐", "๙")
_DEVANAGARI = "ँंःअआइईउऊऋएऐऑओऔ" + _span("क", "ह") + "़ािीुूृॅेैॉोौ्।₹" + _span("०", "९") + REPH
# Korean's 11,172 syllables are spelled with these initials, vowels and finals.
_JAMO = _span("\u1100", "\u1112") + _span("\u1161", "\u1175") + _span("\u11a8", "\u11c2")
MULTILINGUAL = _WESTERN + "".join(
    letter
    for letter in _CYRILLIC + _GREEK + _HEBREW + _ARABIC + _THAI + _DEVANAGARI + _JAMO + "₩₽→←‹›"
    if letter not in (*CYRILLIC_TWINS.values(), *GREEK_TWINS.values())
)
