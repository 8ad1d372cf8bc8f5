"""Fonts from before Unicode, whose letters draw other things: `m` in Symbol is `μ`, and `ü` in Wingdings a tick."""

from functools import lru_cache

from local_eyes.engines.page.lines import UNREAD

# Office moves such a font's codes here, among the private characters.
_PRIVATE_START = 0xF000

# font: {a code: what is drawn for it and for the codes that follow}
_DRAWN = {
    "symbol": {
        0x21: "!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
        0xE0: "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
        0xF1: "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
    },
    "wingdings": {
        0x21: "✏✂✁👓🔔📖🕯☎✆✉✉📪📫📬📭📁📂📄📄📄🗄⌛⌨🖱🖲💻🖴💾💾✇✍✍✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄✞✞✞✠✡☪☯ॐ☸",
        0x5E: "♈♉♊♋♌♍♎♏♐♑♒♓&&●❍■□☐❑❒⬧⧫◆❖⬥⌧⌂⌘❀✿❝❞",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x9E: "·•▪○○○◉◎○▪☐▲✦★✶✴✹✵",
        0xD5: "⌫⌦⮘➢⮙⮛⮈➲⮉⮋←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂▭▫✗✓☒☑",
    },
    "wingdings2": {0x4F: "✗✓☒☑☒☒", 0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0x95: "••●●○○○◉◉▪▪■■■☐☐☐"},
    "wingdings3": {0x21: "←→↑↓↖↗↙↘", 0x70: "▲▼△▽◀▶◁▷", 0x7C: "◀▶▲▼", 0x81: "▲▼◀▶"},
    "webdings": {0x33: "◀▶▲▼", 0x61: "✓", 0x63: "☐", 0x67: "■", 0x6E: "●", 0x72: "✗"},
}


def as_drawn(text: str, font: str | None) -> str:
    """What a font draws for a text. A pictogram that is not known is `�`, never the letter behind it."""
    table = _table(font or "")
    return text.translate(table) if table else text


def private_as_drawn(text: str, font: str | None) -> str:
    """The same for the private characters alone, where the others already say what they are."""
    return "".join(as_drawn(character, font) if ord(character) >= _PRIVATE_START else character for character in text)


def symbol_font(font: str) -> bool:
    return bool(_table(font))


@lru_cache(maxsize=256)
def _table(font: str) -> dict[int, str]:
    # A PDF's name for it may be ABCDEF+Wingdings-Regular, or SymbolMT.
    name = font.rpartition("+")[2].partition("-")[0].partition(",")[0].removesuffix("MT").replace(" ", "").lower()
    if name not in _DRAWN:
        return {}
    table = dict.fromkeys(range(0x21, 0x100), UNREAD) | {0x20: " "}
    table |= {code: drawn for first, row in _DRAWN[name].items() for code, drawn in enumerate(row, first)}
    return table | {_PRIVATE_START + code: drawn for code, drawn in table.items()}
