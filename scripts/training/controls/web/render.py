"""Screenshots of web pages, each with its truth."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from playwright.sync_api import Error

from scripts.browser import Browser
from scripts.training.controls import words
from scripts.training.controls.truth import scored
from scripts.training.controls.web import pages as made
from scripts.training.controls.web.kits import TEMPLATES, Use, fetch, pages
from scripts.training.controls.web.libraries import LIBRARIES, shell
from scripts.training.controls.web.skins import kit_skin
from scripts.training.controls.web.styles import restyling

HERE = Path(__file__).parent
SCREENS = [(1280, 800, 1), (1440, 900, 2), (1920, 1080, 1), (1366, 768, 1.25), (390, 844, 3), (1024, 768, 1.5)]
TRAINING_SCREENS = [(1280, 900, 1), (1100, 1000, 1), (1600, 900, 1), (1200, 800, 1.5), (400, 900, 2), (800, 1000, 1)]
OTHER_SCRIPT_SHARE, RIGHT_TO_LEFT = 0.15, words.ALPHABETS[:2]
PAGES_PER_SHEET = 4  # loading a style sheet costs more than a page
BROKEN_SHARE = 0.15  # of generated pages: a faulty control must still be found
# A kit's page is shot again and again, at other sizes and scrolled elsewhere, the more so the more controls it has.
CONTROLS_PER_SHOT = 12
MOST_SHOTS = 4


def template_pages(kits: Path, use: Use, count: int, random: Random) -> list[tuple[str, Path]]:
    """Pages from each kit in turn, those with form fields more likely first."""

    def rank(path: Path) -> float:
        fields = len(re.findall(r"<(?:input|select|textarea)", path.read_text(encoding="utf-8", errors="replace")))
        return random.random() / (1 + min(fields, 8))

    ranked = [
        (place, name, path)
        for name, kit in TEMPLATES.items()
        if kit.use == use
        for place, path in enumerate(sorted(pages(kit, kits), key=rank))
    ]
    return [(name, path) for _, name, path in sorted(ranked)[:count]]


def fill(chromium: Browser, random: Random, restyle: bool) -> None:
    values = [words.value(random) for _ in range(40)]
    css = restyling(random) if restyle else ""
    chromium.run(HERE / "fill.js", seed=random.randrange(1, 2**31 - 1), values=values, restyle=restyle, css=css)


def plant(chromium: Browser, random: Random) -> None:
    chromium.run(HERE / "plant.js", seed=random.randrange(1, 2**31 - 1), message=random.choice(words.ERRORS))


def capture(chromium: Browser, path: Path) -> dict:
    """Write a PNG and return what the DOM says is in it, with boxes in the picture's pixels."""
    chromium.capture(path)
    truth = json.loads(chromium.run(HERE / "truth.js"))
    for item in truth["marks"] + truth["faults"]:
        item["box"] = [round(edge * chromium.scale) for edge in item["box"]]
    return {"file": path.name, "scale": chromium.scale, **truth}


def pair(chromium: Browser, page: Path, site: Path | None, stem: Path, random: Random) -> list[dict]:
    chromium.resize(*random.choice(SCREENS))
    chromium.open(page, site)
    fill(chromium, random, restyle=False)
    clean = capture(chromium, Path(f"{stem}-clean.png"))
    plant(chromium, random)
    return [scored(clean, True), scored(capture(chromium, Path(f"{stem}-broken.png")), False)]


def variants(chromium: Browser, page: Path, site: Path | None, stem: Path, random: Random) -> list[dict]:
    chromium.open(page, site)
    controls = chromium.page.locator("input:visible, select:visible, .btn:visible, .badge:visible").count()
    rows, shots = [], min(1 + controls // CONTROLS_PER_SHOT, MOST_SHOTS)
    for shot in range(shots):
        chromium.resize(*random.choice(TRAINING_SCREENS))
        fill(chromium, random, restyle=True)
        if shot == shots - 1 and random.random() < BROKEN_SHARE:
            plant(chromium, random)
        rows.append(capture(chromium, Path(f"{stem}-{shot}.png")))
    return rows


def templates(chromium: Browser, folder: Path, kits: Path, use: Use, count: int, random: Random) -> Iterator[dict]:
    """The example pages that kits ship."""
    shoot = variants if use == "training" else pair
    for number, (kit, page) in enumerate(template_pages(kits, use, count, random)):
        template = TEMPLATES[kit]
        site = fetch(template.package, kits) / template.site if template.site else None
        try:
            rows = shoot(chromium, page, site, folder / f"{kit}-{number:03}", random)
        except Error as error:
            print(f"skipped {page}: {error.message.splitlines()[0]}")
            continue
        yield from (row | {"source": kit, "page": page.name} for row in rows)


def load(chromium: Browser, html: str, folder: Path) -> None:
    (source := folder / "page.html").write_text(html, encoding="utf-8")
    chromium.open(source)


def show(chromium: Browser, page: made.Made, path: Path, alphabet: str = "", breaking: Random | None = None) -> dict:
    chromium.resize(*page.screen)
    right_to_left = alphabet in RIGHT_TO_LEFT
    chromium.run(HERE / "show.js", head=page.head, body=page.body, alphabet=alphabet, rightToLeft=right_to_left)
    if breaking:
        plant(chromium, breaking)
    return scored(capture(chromium, path), clean=not breaking)


def generated(chromium: Browser, folder: Path, kits: Path, count: int, random: Random) -> Iterator[dict]:
    """Pages made up at random, in designs of our own or with a public style sheet."""
    for number in range(count):
        if number % PAGES_PER_SHEET == 0:
            skin = kit_skin(random, kits) if random.random() < 0.33 else None
            root, head = (random.choice(skin.root), skin.head) if skin else ("", "")
            load(chromium, f"<!doctype html><html {root}><meta charset=utf-8>{head}<body {root}>", folder)
        page = made.kit_page(random, kits, skin) if skin else made.own_page(random, kits)
        alphabet = random.choice(words.ALPHABETS + RIGHT_TO_LEFT) * (random.random() < OTHER_SCRIPT_SHARE)
        breaking = random if random.random() < BROKEN_SHARE else None
        yield show(chromium, page, folder / f"{number:04}.png", alphabet, breaking) | {"source": "generated"}


def libraries(chromium: Browser, folder: Path, kits: Path, use: Use, count: int, random: Random) -> Iterator[dict]:
    """`count` pages of each library, the last third of them dark."""
    blind = use == "blind"
    for name, library in LIBRARIES.items():
        shown = None
        for number in range(count * (library.get("blind", False) == blind)):
            dark = 3 * number >= 2 * count and not library.get("light_only")
            if shown != (shown := dark):
                load(chromium, shell(library, kits, dark), folder)
            page = made.library_page(random, kits, library, dark, form_share=0.6 if blind else 0.15)
            yield show(chromium, page, folder / f"{name}-{number:03}.png") | {"source": name}
