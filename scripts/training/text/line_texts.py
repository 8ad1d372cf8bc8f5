"""What a drawn line says, and in which fonts, from the index that `material` made."""

import json
import re
import string
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from random import Random

from scripts.training.text import corpus, fonts

INDEX = fonts.WORK / "material.json"

SCREEN_GROUPS = {"common": 36, "sans": 40, "serif": 8, "mono": 10, "display": 4, "printer": 2}
PRINT_GROUPS = {"common": 32, "sans": 17, "serif": 10, "mono": 20, "display": 3, "printer": 24}
LITERAL_GROUPS = {"common": 55, "sans": 35, "serif": 5, "mono": 5}
SCRIPT_GROUPS = {"fallback": 30, "common": 25, "sans": 20, "scripts": 25, "serif": 4, "mono": 3}
# A reader that leant on spelling would hide the very typo that matters, so these are swapped for each other.
SLIPS = ["O0", "0O", "0O", "o0", "o0", "0o", "l1", "l1", "1l", "1l", "i1", "1I", "I1", "S5", "5S", "s5", "B8", "8B"]
SLIPS += ["Z2", "2Z", "e3", "a4", "g9", "gq", ".,", ",.", "-_", "_-", "mn", "nm", "uv", "il", "li", "ce", "ec", ":;"]
SLIPS += [("m", "rn"), ("m", "rn"), ("rn", "m"), ("w", "vv"), ("d", "cl"), ("_", "__"), (".", ".."), ("-", "--")]
SMALL_WORDS = "ok on of or in is it to no so do go if off log all OK ON NO ID UI"
ENDINGS = "com org net io dev co.uk de js ts py json csv tar.gz txt html png yml log sh"
# Forms for figures and for words. An underscore in the first stands for a figure, and in the second for words.
AROUND_FIGURES = """_;_;_;_;_;_;_;$_;$ _;€_;_ €;£_;¥_;₹_;₹ _;₩_;_ ₽;₺_;_%;_ %;#_;_ x _;_x_;_ × _;© _;+_;-_;−_
_ - _;_ − _;_ / _;_/_;(_);_ kg;_ml;_G;_M;_ MB;_°C;@ _;_:_;_–_;±_;v_._;No. _;_+;_k;*_;_ µs;§ _;_-_;_ _;Q_;_ m²
_ cm³;_½;¼ _;_ ¾;_¼;_¾;½ _;≤ _;≥ _;≤_;≥_;< _;> _;≈ _;≈_;~_;_ = _;_ ≠ _;_ + _;_ → _;_ ≤ _;_ ≥ _;_ < _;_ > _"""
AROUND_WORDS = """_:;_ :;_ *;_*;_...;_…;(_);[_];"_";“_”;‘_’;„_“;«_»;_ »;« _;_?;_!;¿_?;¡_!;_®;_™;• _;_ • _
_ · _;_ — _;_ – _;_ - _;_ / _;_ > _;_ & _;_, _;_. _;_’s _;_'s _;** _ **;+ _;@_;#_;_: _;_ (_);_-_;_/_;_=_;I _;I _
I'm _;I’ll _;_ I _;_ ID;_ II;_ AI _;_.;_.;_,;_, _.;*_;_ X;A _;_ | _;_ → _;_ → _;_ →;← _;_ › _;_ › _;‹ _;_ ≤ _
_ ≥ _;_ ≠ _;_ ≈ _;½ _;_²;_ < _"""
# Nothing tells these from Latin letters and plain signs, so by themselves they are no examples of anything else.
SAME_AS_LATIN = frozenset("АВЕЅІЈКМНОРСТУХаеѕіјорсухһӀԁЗΑΒΕΖΗΙΚΜΝΟΡΤΥΧονϲϳϹϺӏҮүӒӓЁёЇїӦӧÐΪΫμ;ǀǃ‐‑‒―∕⁄∗∣∼‚′″ʼʻˈːꞌ´∙․ﬁﬂ")
# The strangers that turn up most in Latin text.
USUAL_STRANGERS = "αβγδελπσθωΔΣΩ∆∑∞√∫∂∈≡↑↓↔⇒☆★†‡¶¢‰№ºª○●▲▼"
NATIVE_ZEROS = {"ar": "٠", "fa": "۰", "hi": "०", "mr": "०", "ne": "०"}
TILL_WORDS = """total subtotal tax vat gst cash change card qty amount price item discount receipt invoice date time
cashier tel fax no thank you rounding paid balance due incl excl net sale order table ref pcs unit""".split()  # noqa: SIM905


@dataclass(frozen=True, eq=False)
class Face:
    path: Path
    family: str
    characters: frozenset[str]


class Material:
    """With `held_out`, only the fonts and phrases that training never sees."""

    def __init__(self, *, held_out: bool = False) -> None:
        index = json.loads(INDEX.read_text(encoding="utf-8"))
        self.texts: dict[str, list[str]] = {
            source: [line for place, line in enumerate(lines) if (place % 20 == 0) == held_out]
            for source, lines in index["texts"].items()
        }
        self.groups: dict[str, list[Face]] = {}
        self.families: dict[str, list[Face]] = {}
        self.icons: list[tuple[Face, list[str], dict[str, str]]] = []
        for entry in index["faces"]:
            face = Face(Path(entry["path"]), entry["family"], frozenset(entry["characters"]))
            self.groups.setdefault(entry["group"], []).extend([face] * round(2 * entry["weight"]))
            self.families.setdefault(face.family, []).append(face)
            if entry["group"] == "icon":
                self.icons.append((face, sorted(c for c in face.characters if c >= "\ue000"), entry["ticks"]))
        if held_out:
            self.groups = dict.fromkeys(self.groups, self.groups["held_out"])
        self._having: dict[tuple[str, str], list[Face]] = {}

    def face_for(self, rng: Random, text: str, groups: dict[str, int]) -> Face | None:
        rarest = max(text, default=" ")
        for group in rng.choices(list(groups), list(groups.values()), k=30):
            if (group, rarest) not in self._having:
                self._having[group, rarest] = [face for face in self.groups[group] if rarest in face.characters]
            if (faces := self._having[group, rarest]) and (face := rng.choice(faces)).characters.issuperset(text):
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
            "accented": 8,
            "vi": 3 if printed else 12,
            "code": 4,
            "jumble": 7,
            "lone": 5,
            "dots": 1,
        }
        kinds |= {"figures": 22 if printed else 14, "till": 9 if printed else 1, "joined": 15}
        kinds |= {"identifier": 3 if printed else 45}
        match kind := rng.choices(list(kinds), list(kinds.values()))[0]:
            case "lone":
                return rng.choice("0123456789" * 4 + "ABCDEFGHIJKLMNOPQRSTUVWXYZaxo#$%&@?€£+++++=<>±×½¼¾")
            case "identifier":
                return self.identifier(rng) if printed or rng.random() < 0.35 else with_slip(rng, self.identifier(rng))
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
        # In worn print the shapes often cannot settle it, and the usual spelling is the better guess.
        return with_slip(rng, casing(text)) if rng.random() < (0.03 if printed else 0.25) else casing(text)

    def identifier(self, rng: Random) -> str:
        """What must be copied letter for letter: names in code, keys, addresses, paths, dates and amounts."""
        words = [word.lower()[:9] for word in rng.choices(self.texts["words"], k=rng.randint(2, 3))]
        ending, number = rng.choice(ENDINGS.split()), str(rng.randrange(10 ** rng.randint(1, 5)))
        key = "".join(rng.choices(string.ascii_letters + string.digits * 2 + "O0" * 3, k=rng.randint(6, 18)))
        date = [str(rng.randint(1990, 2040)), *(f"{rng.randint(1, most):02}" for most in (12, 31))]
        serial = rng.choice(["-", "-", "", "#", "_"]) + rng.choice("1203") + number
        forms = [
            rng.choice("__-.").join(words),
            words[0] + words[1].title() + rng.choice(["", number]),
            f"{words[0]}{rng.choice('_-')}{number}.{ending}",
            f"{rng.choice('._').join(words[1:])}@{words[0]}.{ending}",
            rng.choice(["/", "./", "~/", "https://", ""]) + f"{'_'.join(words[1:])}/{words[0]}.{ending}",
            f"/{words[0]}/{'_'.join(rng.sample(words, 2))}/{words[1]}.{ending}:{number}",
            rng.choice(["", words[0][:3] + "_"]) + key,
            rng.choice([key, key.upper()]),
            ".".join(str(rng.choice([0, 1, 10, 100, rng.randrange(256)])) for _ in range(rng.randint(3, 4))),
            rng.choice("--/.").join(date[:: rng.choice([1, -1])]),
            words[0][: rng.randint(2, 4)].upper() + serial,
            filled(rng, AROUND_FIGURES, figure(rng), figure(rng)),
            figure(rng),
        ]
        return rng.choice(forms)

    def look_alikes(self, rng: Random) -> str:
        """An identifier in which every 0, O, o, 1 and l may be its twin, so that only its shape tells."""
        text = self.identifier(rng)[:22]
        text = re.sub("[2-9]", lambda digit: rng.choice("001") if rng.random() < 0.25 else digit[0], text)
        twins = {"0": "O", "O": "0", "o": "0", "1": "l", "l": "1"}
        return "".join(
            twins.get(character, character) if rng.random() < 0.27 else character for character in text
        ).strip()

    def underscored(self, rng: Random) -> str:
        """Paths and names with single and double underscores, and short words or numbers that have none."""
        first, second, third = (word.lower()[:8] for word in rng.choices(self.texts["words"], k=3))
        name = first + rng.choice(["_", "_", "__"]) + second
        forms = [
            name,
            f"{name}.{rng.choice(ENDINGS.split())}",
            f"/{third}/{name}/{first[:4]}",
            f"/{name}/v{rng.randint(1, 2)}/",
            f"__{first}__",
        ]
        return rng.choice([*forms, self.excerpt(rng, "en", 20), self.look_alikes(rng), self.look_alikes(rng)])

    def plain(self, rng: Random) -> str:
        """Ordinary text with no slip in it, so that the drills do not teach that slips are the rule."""
        small = rng.choice(SMALL_WORDS.split())
        words = self.excerpt(rng, "en", rng.choice([8, 16, 24]))
        scheme = rng.choice(["http", "https", "file", "ftp"])
        address = f"{scheme}://{self.excerpt(rng, 'words', 8).lower()}.{rng.choice(ENDINGS.split())}/"
        accented = self.excerpt(rng, rng.choice(["accented", "vi"]), 18).title()
        forms = [small, f"{small} {words}", words, words.upper(), words.upper(), address, accented, figure(rng)]
        return rng.choice([*forms, self.excerpt(rng, "records", 20), self.excerpt(rng, "code", 24)])

    def phrase(self, rng: Random, language: str) -> str:
        """Words of a language, now and then jumbled, so that rare letters are seen and spelling is not learnt."""
        text = self.excerpt(
            rng, language, rng.choice([6, 10, 14, 20, 28]) // (2 if language in ("ko", "ja", "zh_CN") else 1)
        )[:34]
        choice = rng.random()
        if choice < 0.15 and language == "ko":
            syllables = [bytes([rng.randint(0xB0, 0xC8), rng.randint(0xA1, 0xFE)]).decode("euc-kr") for _ in text]
            text = "".join(new if old > "~" else old for old, new in zip(text, syllables, strict=True))
        elif choice < 0.15:
            pool = sorted({c for _ in range(8) for c in rng.choice(self.texts[language]) if c > "~" and c.isalpha()})
            text = "".join(
                rng.choice(pool) if pool and c.isalpha() and c > "~" and rng.random() < 0.4 else c for c in text
            )
        elif choice < 0.27:
            number = figure(rng)[:8]
            if language in NATIVE_ZEROS and rng.random() < 0.5:
                number = re.sub("[0-9]", lambda digit: chr(ord(NATIVE_ZEROS[language]) + int(digit[0])), number)
            text = " ".join(rng.sample([text, number], 2))
        elif choice < 0.42:
            text = rng.choice(
                ["{}:", "{}:", "{}.", "{}.", "{},", "{}!", "{}?", "({})", "«{}»", '"{}"', "{} *", "{}..."]
            ).format(text)
            text = text.replace("?", {"ar": "؟", "fa": "؟", "el": ";"}.get(language, "?"))
        casing = rng.choices([str, str.upper, str.capitalize], [70, 12, 18])[0]
        return " ".join(unicodedata.normalize("NFC", casing(text)).split())

    def with_stranger(self, rng: Random) -> tuple[str, Face | None]:
        """Latin text with a rare sign or letter in it, and a font that has it."""
        face = rng.choice(self.groups[rng.choice(["common", "common", "sans"])])
        rare = chr(
            rng.choice([rng.randint(0xA1, 0x24F), rng.randint(0x2010, 0x22FF), ord(rng.choice(USUAL_STRANGERS))])
        )
        text = self.excerpt(rng, "en", rng.choice([5, 12, 20])) * (rng.random() < 0.8)
        place = rng.randint(0, len(text))
        text = " ".join((text[:place] + rng.choice([rare, rare, f" {rare} "]) + text[place:]).split())
        usable = rare.isprintable() and rare not in SAME_AS_LATIN and not "⁰" <= rare <= "ₜ"
        return text, face if usable and face.characters.issuperset(text) else None


def filled(rng: Random, forms: str, *parts: str) -> str:
    return rng.choice(re.split("[;\n]", forms)).replace("_", "{}").format(*parts)


def figure(rng: Random) -> str:
    value = rng.random() * 10 ** rng.randint(0, 5)
    digits = "".join(rng.choices("00011234567890", k=rng.randint(2, 13)))
    code = "".join(rng.choices("ABCDEFGHIJKLMNOPQRSTUVWXYZ", k=rng.randint(1, 3))) + rng.choice(["", "-"]) + digits[:7]
    prices = f"{value:,.2f}", f"{value % 100:.2f}", f"{value % 100:.0f}.{rng.choice(['00', '00', '50', '90'])}"
    return rng.choice([*prices, prices[1].replace(".", ","), f"{value:.0f}", f"{value % 30:.0f}", digits, code])


def with_slip(rng: Random, text: str) -> str:
    """With one look-alike swapped in, or one letter dropped, doubled or moved."""
    swaps = [(found.start(), old, new) for old, new in SLIPS for found in re.finditer(re.escape(old), text)]
    if swaps and rng.random() < 0.8:
        place, old, new = rng.choice(swaps)
        return text[:place] + new + text[place + len(old) :]
    place = rng.randrange(len(text))
    head, middle, tail = text[:place], text[place], text[place + 1 :]
    return (
        " ".join(rng.choice([head + tail, head + middle * 2 + tail, head + tail[:1] + middle + tail[1:]]).split())
        or text
    )
