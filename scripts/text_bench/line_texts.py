"""What a drawn line says, and in which fonts, from the folder that `material` made."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

from scripts.text_bench import corpus

SCREEN_GROUPS = {"common": 36, "sans": 40, "serif": 8, "mono": 10, "display": 4, "printer": 2}
PRINT_GROUPS = {"common": 32, "sans": 17, "serif": 10, "mono": 20, "display": 3, "printer": 24}
OTHER_LANGUAGES = ["ru", "ru", "uk", "bg", "el", "el", "zh_CN", "zh_CN", "ja", "ja", "ko", "ar", "he", "th", "hi", "bn"]
OTHER_LANGUAGES += ["ta", "ka"]
# A reader that leant on spelling would hide the very typo that matters, so these are swapped now and then.
SLIPS = [("O", "0"), ("0", "O"), ("o", "0"), ("l", "1"), ("1", "l"), ("1", "I"), ("m", "rn"), ("S", "5"), ("B", "8")]
# Forms for figures and for words. An underscore in the first stands for a figure, and in the second for words.
AROUND_FIGURES = """_;_;_;_;_;_;_;$_;$ _;€_;_ €;£_;¥_;₹_;₹ _;₩_;_ ₽;₺_;_%;_ %;#_;_ x _;_x_;_ × _;© _;+_;-_;−_
_ - _;_ − _;_ / _;_/_;(_);_ kg;_ml;_G;_M;_ MB;_°C;@ _;_:_;_–_;±_;v_._;No. _;_+;_k;*_;_ µs;§ _;_-_;_ _;Q_;_ m²
_ cm³;_½;¼ _;_ ¾;≤ _;≥ _;≤_;≥_;< _;> _;≈ _;≈_;~_;_ = _;_ ≠ _;_ + _;_ → _;_ ≤ _;_ ≥ _;_ < _;_ > _"""
AROUND_WORDS = """_:;_ :;_ *;_*;_...;_…;(_);[_];"_";“_”;‘_’;„_“;«_»;_ »;« _;_?;_!;¿_?;¡_!;_®;_™;• _;_ • _
_ · _;_ — _;_ – _;_ - _;_ / _;_ > _;_ & _;_, _;_. _;_’s _;_'s _;** _ **;+ _;@_;#_;_: _;_ (_);_-_;_/_;_=_;I _;I _
I'm _;I’ll _;_ I _;_ ID;_ II;_ AI _;_.;_.;_,;_, _.;*_;_ X;A _;_ | _;_ → _;_ → _;_ →;← _;_ › _;_ › _;‹ _;_ ≤ _
_ ≥ _;_ ≠ _;_ ≈ _;½ _;_²;_ < _"""
# Nothing tells these from Latin letters and plain signs, so by themselves they are no examples of anything else.
SAME_AS_LATIN = frozenset("АВЕЅІЈКМНОРСТУХаеѕіјорсухһӀԁЗΑΒΕΖΗΙΚΜΝΟΡΤΥΧονϲϳϹϺӏҮүӒӓЁёЇїӦӧÐΪΫμ;ǀǃ‐‑‒―∕⁄∗∣∼‚′″ʼʻˈːꞌ´∙․ﬁﬂ")
# The strangers that turn up most in Latin text.
USUAL_STRANGERS = "αβγδελπσθωΔΣΩ∆∑∞√∫∂∈≡↑↓↔⇒✓✔✗☆★†‡¶¢‰№¹ºª○●▲▼"
TILL_WORDS = """total subtotal tax vat gst cash change card qty amount price item discount receipt invoice date time
cashier tel fax no thank you rounding paid balance due incl excl net sale order table ref pcs unit""".split()  # noqa: SIM905


@dataclass(frozen=True, eq=False)
class Face:
    path: Path
    family: str
    characters: frozenset[str]


class Material:
    def __init__(self, folder: Path) -> None:
        index = json.loads((folder / "index.json").read_text(encoding="utf-8"))
        self.texts: dict[str, list[str]] = index["texts"]
        self.groups: dict[str, list[Face]] = {}
        self.families: dict[str, list[Face]] = {}
        for entry in index["faces"]:
            face = Face(folder / entry["file"], entry["family"], frozenset(entry["characters"]))
            self.groups.setdefault(entry["group"], []).extend([face] * round(2 * entry["weight"]))
            self.families.setdefault(face.family, []).append(face)
        self.icons = [
            (face, sorted(character for character in face.characters if character >= "\ue000"))
            for face in dict.fromkeys(self.groups["icon"])
        ]

    def face_for(self, rng: Random, text: str, groups: dict[str, int]) -> Face | None:
        for group in rng.choices(list(groups), list(groups.values()), k=30):
            if (face := rng.choice(self.groups[group])).characters.issuperset(text):
                return face
        return None

    def excerpt(self, rng: Random, source: str, length: int) -> str:
        """Whole words, about this many characters of them."""
        words = rng.choice(self.texts[source]).split()
        words = words[rng.randrange(len(words)) if rng.random() < 0.4 else 0 :]
        text = " ".join(words)
        return text[:length].rpartition(" ")[0] or words[0][: length + 15] if len(text) > length else text

    def latin(self, rng: Random, *, printed: bool) -> str:
        length = rng.choice([5, 8, 12, 12, 18, 25, 35, 50])
        kinds = {
            "en": 20,
            "prose": 8,
            "words": 10,
            "records": 18,
            "latin": 5,
            "accented": 14,
            "code": 4,
            "jumble": 7,
            "lone": 5,
            "dots": 1,
        }
        kinds |= {"figures": 22 if printed else 14, "till": 9 if printed else 1, "joined": 15}
        match kind := rng.choices(list(kinds), list(kinds.values()))[0]:
            case "lone":
                return rng.choice("0123456789" * 4 + "ABCDEFGHIJKLMNOPQRSTUVWXYZaxo#$%&@?€£+++")
            case "dots":
                return rng.choice("•••••*") * rng.randint(3, 24)
            case "figures":
                return filled(rng, AROUND_FIGURES, figure(rng), figure(rng))
            case "jumble":
                return " ".join(corpus.jumble(rng, length).split()) or "x"
            case "till":
                text = " ".join(rng.choices(TILL_WORDS, k=rng.randint(1, 3))).title()
                text += rng.choice(["", "", ":", " :", f" {figure(rng)}", f": {figure(rng)}", f" : {figure(rng)}"])
            case "words":
                text = " ".join(rng.choices(self.texts["words"], k=1 + length // 10))
            case "joined":
                parts = [self.excerpt(rng, rng.choice(["en", "prose", "words", "records"]), length // 2) for _ in "ab"]
                text = filled(rng, AROUND_WORDS, parts[0], rng.choice([parts[1], parts[1], figure(rng)]))
            case _:
                text = self.excerpt(rng, kind, length)
        casing = rng.choices([str, str.upper, str.title, str.capitalize], [50, 60 if printed else 16, 12, 12])[0]
        return with_slip(rng, casing(text)) if rng.random() < 0.1 else casing(text)

    def other(self, rng: Random) -> tuple[str, Face | None, str]:
        """Text with something in it that the quick recogniser has no character for, a font, and its language."""
        if rng.random() < 0.4:
            face = rng.choice(self.groups[rng.choice(["common", "common", "sans"])])
            rare = rng.choice(
                sorted(c for c in face.characters if c > "~" and c.isprintable() and c not in SAME_AS_LATIN)
            )
            rare = rng.choice([rare, rng.choice(USUAL_STRANGERS)])
            text = self.excerpt(rng, "en", rng.choice([5, 12, 20])) * (rng.random() < 0.8)
            place = rng.randint(0, len(text))
            text = " ".join((text[:place] + rng.choice([rare, rare, f" {rare} "]) + text[place:]).split())
            return text, face if face.characters.issuperset(text) else None, "en"
        language = rng.choice(OTHER_LANGUAGES)
        text = self.excerpt(rng, language, 20)[: rng.choice([1, 2, 4, 8, 14, 20])].strip()
        text = text.upper() if rng.random() < 0.15 else text
        if all(character.isascii() or character in SAME_AS_LATIN for character in text):
            return self.other(rng)
        if language in ("zh_CN", "ja", "ko") and rng.random() < 0.3:
            text = " ".join(rng.sample([text, rng.choice([figure(rng), self.excerpt(rng, "en", 12)])], 2))
        return text, self.face_for(rng, text, {language if language in self.groups else "common": 1}), language


def filled(rng: Random, forms: str, *parts: str) -> str:
    return rng.choice(re.split("[;\n]", forms)).replace("_", "{}").format(*parts)


def figure(rng: Random) -> str:
    value = rng.random() * 10 ** rng.randint(0, 5)
    digits = "".join(rng.choices("00011234567890", k=rng.randint(2, 13)))
    code = "".join(rng.choices("ABCDEFGHIJKLMNOPQRSTUVWXYZ", k=rng.randint(1, 3))) + rng.choice(["", "-"]) + digits[:7]
    prices = f"{value:,.2f}", f"{value % 100:.2f}", f"{value % 100:.0f}.{rng.choice(['00', '00', '50', '90'])}"
    return rng.choice([*prices, prices[1].replace(".", ","), f"{value:.0f}", f"{value % 30:.0f}", digits, code])


def with_slip(rng: Random, text: str) -> str:
    place = rng.randrange(len(text))
    old, new = rng.choice(SLIPS)
    head, middle, tail = text[:place], text[place], text[place + 1 :]
    slipped = [head + text[place:].replace(old, new, 1), head + tail, head + middle * 2 + tail]
    return re.sub(" +", " ", rng.choices(slipped, [5, 1, 1])[0]).strip() or text
