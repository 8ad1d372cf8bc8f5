"""Draw the pictures that the OCR tests need real fonts for. Each carries its true text in a PNG text chunk."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from scripts.training.text import fonts

FOLDER = Path(__file__).parents[3] / "tests/engines/ocr/pictures"
CODE = """\
def recieve(items, *, l1I=0, O0o=None):
    \"\"\"Retrun the `first` one.\"\"\"
    total = {'a_b': [1, 2],   "c": (3,)}


    for item in items:
        if item.__dict__ != total:
            raise KeyError(
                item,
            )
    return total[0]
           ~~~~~^^^"""
NUMBERED = "\n".join(f"{number:3}  {line}" for number, line in enumerate(CODE.splitlines(), 95))


def font(family, size):
    return ImageFont.truetype(fonts.faces(family)[0], size)


def save(name, size, runs, truth):
    """`runs` are (x, y, text, font, grey level), on a dark background."""
    image = Image.new("L", size, 30)
    for x, y, text, face, level in runs:
        ImageDraw.Draw(image).text((x, y), text, level, face, anchor="ls")
    info = PngImagePlugin.PngInfo()
    info.add_itxt("truth", truth)
    image.save(FOLDER / f"{name}.png", pnginfo=info, optimize=True)


def rows(text, x, face, level=220):
    return [(x, 28 + round(face.size * 1.4) * row, line, face, level) for row, line in enumerate(text.splitlines())]


def main():
    mono, sans = font("ibm-plex-mono", 15), font("Inter", 16)
    numbers = "\n".join(line[:3] for line in NUMBERED.splitlines())
    save("code", (420, 280), rows(CODE, 12, mono), CODE)
    save("editor", (480, 280), rows(numbers, 8, mono, 120) + rows(CODE, 57, mono), CODE)
    save("vim", (480, 280), rows(numbers, 12, mono, 120) + rows(CODE, 48, mono), CODE)
    save("cat_n", (480, 280), rows(NUMBERED, 12, mono), NUMBERED)
    dim = rows("Traceback (most recent call last):", 12, mono) + rows("\n  File x.py, line 10", 12, mono, 8)
    save("dim", (420, 80), dim, "Traceback (most recent call last):\n  File x.py, line 10")
    for script, family, text in [
        ("Cyrillic", "Open Sans", "Сервер сейчас недоступен"),
        ("Greek", "Open Sans", "Ο διακομιστής δεν απαντά"),
        ("Korean", "Noto Sans CJK KR", "서버에 연결할 수 없습니다"),
        ("Arabic", "Noto Sans Arabic", "تعذر الاتصال بالخادم"),
        ("Persian", "Noto Naskh Arabic", "گذرواژه شما تغییر کرد"),
        ("Hebrew", "Noto Sans Hebrew", "אין חיבור אל השרת"),
        ("Thai", "Noto Sans Thai", "ไม่สามารถเชื่อมต่อได้"),
        ("Hindi", "Noto Sans Devanagari", "सर्वर से संपर्क नहीं किया गया"),
        ("Tamil", "Noto Sans Tamil", "சேவையகம் கிடைக்கவில்லை"),
        ("Japanese", "Noto Sans CJK JP", "サーバーに接続できません"),
    ]:
        save(script, (380, 100), rows("Status page", 12, sans) + rows("\n" + text, 12, font(family, 22)), text)
    mixed = "Файл report_7.csv не найден\nהקובץ data.zip נשמר"
    save("mixed", (380, 100), rows(mixed, 12, font("DejaVu Sans", 19)), mixed)
    literal = "ops_adm1n\n2O27-03-14\n10.0.O.1\nl0gin.example.corn\nAdd ¼ cup"
    save("literal", (220, 240), rows(literal.replace("\n", "\n\n"), 14, font("Liberation Sans", 16)), literal)
    small, raised = font("Inter", 12), [(14, 28, "It holds 10", sans, 220), (14, 60, "Pure H", sans, 220)]
    ends = [14 + sans.getlength(run[2]) for run in raised]
    raised += [(ends[0], 22, "4", small, 220), (ends[0] + 13, 28, "litres", sans, 220)]
    raised += [(ends[1], 64, "2", small, 220), (ends[1] + 8, 60, "O only", sans, 220)]
    save("raised", (200, 80), raised, "It holds 10⁴ litres\nPure H₂O only")
    table = "Plan\tSeats\tExport\tTrend\nBasic\t1\t✗\t-\nTeam\t7\t✓\t+\nFirm\t0\t✓\t-"
    cells = [
        (14 + 90 * column, 28 + 30 * row, cell, font("DejaVu Sans", 15), 220)
        for row, line in enumerate(table.splitlines())
        for column, cell in enumerate(line.split("\t"))
    ]
    save("cells", (380, 140), cells, table)
    ballots = "☑ Send me a copy\n☐ Call me back"
    save("ballots", (220, 100), rows(ballots.replace("\n", "\n\n"), 14, font("DejaVu Sans", 17)), ballots)
    lead = "The gateway just answered with: "
    unknown = [(14 + sans.getlength(lead), 50, "பிழை உள்ளது", font("Noto Sans Tamil", 16), 220)]
    save("unknown_word", (460, 90), rows(f"Order status\n{lead}\nThank you", 14, sans) + unknown, "")
    values = "1992-03-14\n2026-O1-05\n0\nOrder 1O05\n08:00"
    save("zeros", (160, 220), rows(values.replace("\n", "\n\n"), 14, font("Inter", 15)), values)
    for name, text in [
        ("signs", "Settings → Account\nPrice: ₹1,299\nAdd ½ cup to 3 m²\nAge ≥ 18"),
        ("accents", "Größe ändern\nZażółć gęślą jaźń\nThành phố Hà Nội\nÞetta er íslenska"),
        ("strangers", "The total of every order in this list is ¥300 or 三百円 before tax"),
    ]:
        face = font("Noto Sans CJK JP", 17) if name == "strangers" else sans
        save(name, (560, 180), rows(text.replace("\n", "\n\n"), 14, face), text)
    icons = ImageFont.truetype(next(path for path in fonts.icon_fonts() if "solid" in path.name), 16)
    menu = rows("\uf002\n\n\uf013\n\n\uf009\n\n\uf05a", 14, icons) + rows(
        "Search\n\nSettings\n\nApps\n\nAbout", 38, sans
    )
    stars = [(90 + 19 * star, 28, "\uf005", icons, 220) for star in range(5)]
    save("stars", (220, 140), rows("Jane Roe\n\n\n\nComment *", 14, sans) + stars, "Jane Roe\nComment *")
    save("icons", (200, 190), menu, "Search\nSettings\nApps\nAbout")


if __name__ == "__main__":
    main()
