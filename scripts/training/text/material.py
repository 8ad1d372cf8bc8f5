"""Gather the fonts and the text that lines are drawn from into one folder, which can travel to a faster machine.

Needs fonttools and faker: `python -m scripts.training.text.material FOLDER`
"""

import json
import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from pydoc_data.topics import topics

from faker import Faker
from fontTools.ttLib import TTFont

from scripts.training.text import corpus, fonts
from scripts.training.text.line_texts import INDEX

# Most screens are set in these, or in fonts much like them.
COMMON = [
    *fonts.SYSTEM_PROSE,
    *("Liberation Sans", "Noto Sans", "Carlito", "Cantarell", "TeX Gyre Heros", "TeX Gyre Termes", "DejaVu Serif"),
    *("Latin Modern Roman", "Liberation Sans Narrow", "TeX Gyre Heros Cn", "Caladea"),
]
PRINTER = ["Terminus (TTF)", "Unifont", "OCR B", "TeX Gyre Cursor", "Latin Modern Mono", "Latin Modern Mono Light Cond"]
# Tills draw their letters on coarse grids, much as these old screens did.
PRINTER += [f"Px IBM {name}" for name in ("PS2thin1", "PS2thin4", "ISO8", "ISO9", "MDA", "VGA8", "3270pc", "CGAthin")]
PRINTER += ["Px CompaqThin 8x14", "Px CompaqThin 8x16", "Px ATI SmallW 6x8", "Px ToshibaLCD 8x16", "Px Kaypro2K"]
STYLES = {"400Regular": 6, "700Bold": 3, "500Medium": 1.5, "300Light": 1, "400Regular_Italic": 1}
LATIN = ["de", "fr", "es", "pt_BR", "it", "nl", "pl", "cs", "tr", "sv", "da", "fi", "hu", "ro", "id"]
LATIN += ["sk", "hr", "lt", "lv", "et", "is"]
LANGUAGES = "vi ru uk bg sr be kk el ko ar fa he th hi mr ne zh_CN ja bn ta te kn ml gu pa ka hy km si am"
# What systems fall back on for other scripts, and then their less usual fonts.
SYSTEM_SCRIPTS = """Noto Sans CJK KR;NanumGothic;NanumBarunGothic;Noto Sans Arabic;Noto Naskh Arabic;Noto Sans Arabic UI
Noto Sans Hebrew;Noto Sans Thai;Noto Looped Thai;Loma;Noto Sans Devanagari;Lohit Devanagari;FreeSans"""
MORE_SCRIPTS = """Noto Serif CJK KR;NanumMyeongjo;NanumSquare;NanumSquareRound;NanumGothicCoding;UnDotum;UnBatang
Noto Kufi Arabic;Noto Serif Hebrew;David CLM;Frank Ruehl CLM;Miriam CLM;Nachlieli CLM;Hadasim CLM;Noto Serif Thai
Garuda;Kinnari;Laksaman;Norasi;Umpush;Waree;Tlwg Typo;Noto Serif Devanagari;FreeSerif;Noto Sans Bengali
Noto Serif Bengali;Noto Sans Tamil;Noto Sans Telugu;Noto Sans Kannada;Noto Sans Malayalam;Noto Sans Gujarati
Noto Sans Gurmukhi;Noto Sans Georgian;Noto Sans Armenian;Noto Sans Khmer;Noto Sans Sinhala;Noto Sans Ethiopic
Noto Sans Symbols2;Symbola"""
PHRASES_A_LANGUAGE, PHRASES_A_SCRIPT = 2500, 20_000
# Icons that are drawn just as these characters are, by their names in the icon fonts.
TICK_ICONS = {
    "✓": "check|check2|check-lg|done",
    "✗": "x|x-lg|xmark|close|clear",
    "☑": "check2?-square|square-check|check-?box|checkbox-checked",
    "☐": "square|check-box-outline-blank|checkbox-blank",
}
LOCALES = ["en_US", "en_GB", "en_IN", "de_DE", "fr_FR", "es_ES", "pt_BR", "it_IT", "nl_NL", "pl_PL", "id_ID", "sv_SE"]
RECORDS = """name name name email email company_email user_name address street_address city company job phone_number
url uri domain_name ipv4 ipv6 mac_address file_path file_name uuid4 iban ean13 credit_card_number license_plate
pricetag date time iso8601 hex_color password postcode catch_phrase bs sentence sentence""".split()  # noqa: SIM905


def records(count: int) -> list[str]:
    """Names, addresses, numbers and the like, as forms and receipts hold them."""
    Faker.seed(0)
    rng, fakers = random.Random(0), [Faker(locale) for locale in LOCALES]
    dates = ["%d/%m/%Y", "%m/%d/%y %H:%M", "%d %b %Y", "%B %d, %Y", "%a %I:%M %p", "%d.%m.%Y", "%d-%m-%y %H:%M:%S"]
    made = [getattr(rng.choice(fakers), rng.choice(RECORDS))() for _ in range(count)]
    made += [fakers[0].date(rng.choice(dates)) for _ in range(count // 15)]
    made += [Faker("la").paragraph() for _ in range(count // 200)]
    return [line for record in made for line in record.splitlines()]


def translations(language: str) -> list[str]:
    """Each phrase once, without those left in English and without the keyboard shortcuts of East Asian menus."""
    phrases = corpus.phrases(language, "[!i]*") + corpus.phrases(language, "iso_3166-1")
    return sorted(
        {
            re.sub(r"\([A-Z]\)", "", text)
            for text in phrases
            if 2 * len(re.findall("[!-~]", text)) < len(text) or (language == "vi" and not text.isascii())
        }
    )


def texts() -> dict[str, list[str]]:
    rng = random.Random(0)

    def some(lines: list[str], count: int) -> list[str]:
        return rng.sample(lines, min(count, len(lines)))

    code = [line.strip() for line in corpus.source_lines(*corpus.TRAINING_PACKAGES) if len(line.strip()) > 5]
    words = Path("/usr/share/dict/words").read_text(encoding="utf-8").split()
    latin = [line for language in LATIN for line in some(corpus.phrases(language, "*"), PHRASES_A_LANGUAGE)]
    prose = re.split(r"(?<=[.,:]) ", " ".join(" ".join(topics.values()).split()))
    return {
        "en": corpus.phrases("en", "*"),
        "prose": [sentence for sentence in prose if sentence.isascii() and sentence.strip()],
        "words": [word for word in words if "'" not in word],
        "records": records(60_000),
        "code": some(code, 20_000),
        "latin": latin,
        "accented": [line for line in latin if max(line) > "ÿ" or "þ" in line.lower() or "ð" in line],
        **{language: some(translations(language), PHRASES_A_SCRIPT) for language in LANGUAGES.split()},
    }


def sources() -> Iterator[tuple[str, str, float, Path]]:
    """Each font file with its group, its family and its weight in the draw."""
    listed = tomllib.loads(Path(__file__).with_name("families.toml").read_text(encoding="utf-8"))
    for group, families in listed.items():
        for family in families.split():
            for style, path in fonts.google_faces(family, list(STYLES)).items():
                yield group, family, STYLES[style], path
    groups = {"common": COMMON, "mono": fonts.SYSTEM_MONO + fonts.NPM_MONO, "printer": PRINTER}
    groups |= {"fallback": re.split("[;\n]", SYSTEM_SCRIPTS), "scripts": re.split("[;\n]", MORE_SCRIPTS)}
    for group, families in groups.items():
        for family in families:
            yield from (
                (group, family, weight, path) for path, weight in zip(fonts.faces(family), (6, 3, 1), strict=True)
            )
    yield from (("icon", path.stem, 1, path) for path in fonts.icon_fonts())


def ticks_among(names: dict[int, str], path: Path) -> dict[str, str]:
    return {
        chr(code): tick
        for code, name in names.items()
        for tick, pattern in TICK_ICONS.items()
        if re.fullmatch(f"(bxs?-)?({pattern})(-line|-fill)?", name.replace("_", "-"))
        and not (
            tick == "☐" and re.search("bxs|fill|solid|material.*square", f"{path.name} {name}")
        )  # A filled square.
    }


def main() -> None:
    faces = []
    for group, family, weight, path in sources():
        names = TTFont(path, fontNumber=0, lazy=True).getBestCmap()
        face = {"path": str(path), "group": group, "family": family, "weight": weight}
        faces.append(
            face
            | {"characters": "".join(map(chr, names)), "ticks": ticks_among(names, path) if group == "icon" else {}}
        )
    INDEX.write_text(json.dumps({"faces": faces, "texts": texts()}, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    main()
