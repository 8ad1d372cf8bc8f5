"""Gather the fonts and the text that lines are drawn from into one folder, which can travel to a faster machine.

Needs fonttools and faker: `python -m scripts.text_bench.material FOLDER`
"""

import json
import random
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from pydoc_data.topics import topics

from faker import Faker
from fontTools import subset
from fontTools.ttLib import TTFont

from scripts.text_bench import corpus, fonts

# These have the accents, Greek and Cyrillic that the npm families' Latin files lack, and most screens are set in them.
COMMON = [
    *fonts.SYSTEM_PROSE,
    *("Liberation Sans", "Noto Sans", "Carlito", "Cantarell", "TeX Gyre Heros", "TeX Gyre Termes", "DejaVu Serif"),
    *("Latin Modern Roman", "Liberation Sans Narrow", "TeX Gyre Heros Cn", "Caladea"),
]
PRINTER = ["Terminus (TTF)", "Unifont", "OCR B", "TeX Gyre Cursor", "Latin Modern Mono", "Latin Modern Mono Light Cond"]
# Tills draw their letters on coarse grids, much as these old screens did.
PRINTER += [f"Px IBM {name}" for name in ("PS2thin1", "PS2thin4", "ISO8", "ISO9", "MDA", "VGA8", "3270pc", "CGAthin")]
PRINTER += ["Px CompaqThin 8x14", "Px CompaqThin 8x16", "Px ATI SmallW 6x8", "Px ToshibaLCD 8x16", "Px Kaypro2K"]
STYLES = {"400-normal": 6, "700-normal": 3, "500-normal": 1.5, "300-normal": 1, "400-italic": 1}
LATIN = ["de", "fr", "es", "pt_BR", "it", "nl", "pl", "cs", "tr", "sv", "da", "fi", "hu", "ro", "id"]
LATIN += ["sk", "hr", "lt", "lv", "et", "is", "vi"]
# For each language that only the full recogniser reads, or neither, the families that are added to draw it.
OTHER = {
    **{language: [] for language in ("ru", "uk", "bg", "el")},
    "zh_CN": ["Noto Sans CJK SC", "Noto Serif CJK SC"],
    "ja": ["Noto Sans CJK JP"],
    "ko": ["Noto Sans CJK KR"],
    "ar": ["Noto Sans Arabic", "Noto Naskh Arabic", "Noto Kufi Arabic"],
    "he": ["Noto Sans Hebrew", "Noto Serif Hebrew"],
    "th": ["Noto Sans Thai", "Noto Looped Thai"],
    "hi": ["Noto Sans Devanagari"],
    "bn": ["Noto Sans Bengali"],
    "ta": ["Noto Sans Tamil"],
    "ka": ["Noto Sans Georgian"],
}
PHRASES_A_LANGUAGE = 2500
# Latin, Greek and Cyrillic; punctuation and currencies; arrows, mathematics and shapes; ligatures.
WESTERN = [*range(0x20, 0x500), *range(0x1EA0, 0x1F00), *range(0x2010, 0x2270), *range(0x25A0, 0x2768), 0xFB01, 0xFB02]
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
        **{language: some(corpus.phrases(language), PHRASES_A_LANGUAGE // 5) for language in OTHER},
    }


def sources(phrases: dict[str, list[str]]) -> Iterator[tuple[str, str, float, Path, list[int] | None]]:
    """Each font file with its group, its family, its weight in the draw, and the characters to keep if not all."""
    listed = tomllib.loads(Path(__file__).with_name("families.toml").read_text(encoding="utf-8"))
    for group, families in (listed | {"mono": " ".join(fonts.NPM_MONO)}).items():
        for family in families.split():
            files = fonts.npm_package(f"@fontsource/{family}@5") / "files"
            for style, weight in STYLES.items():
                if (path := files / f"{family}-latin-{style}.woff").exists() and (weight > 2 or group != "mono"):
                    yield group, family, weight, path, WESTERN if group == "mono" else None
    for group, families in {"common": COMMON, "mono": fonts.SYSTEM_MONO, "printer": PRINTER}.items():
        for family in families:
            for path, weight in zip(fonts.faces(family), (6, 3, 1), strict=True):
                yield group, family, weight, path, WESTERN
    for language, families in OTHER.items():
        for family in families:
            used = [*range(0x20, 0x7F), *map(ord, "".join(phrases[language]))]
            yield from ((language, family, 1, path, used) for path in fonts.faces(family)[:2])
    for path in fonts.icon_fonts():
        yield "icon", path.stem, 1, path, None


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    phrases, faces = texts(), []
    for group, family, weight, source, kept in sources(phrases):
        target = folder / f"{group}-{source.stem}.ttf"
        if not target.exists():
            font = TTFont(source, fontNumber=0)
            if kept:
                cutter = subset.Subsetter(subset.Options(notdef_outline=True))
                cutter.populate(unicodes=kept)
                cutter.subset(font)
            font.flavor = None
            font.save(target)
        characters = "".join(map(chr, TTFont(target).getBestCmap()))
        faces.append(
            {"file": target.name, "group": group, "family": family, "weight": weight, "characters": characters}
        )
    (folder / "index.json").write_text(json.dumps({"faces": faces, "texts": phrases}), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
