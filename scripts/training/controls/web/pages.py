"""Whole pages made up at random: web applications, single forms, and Android and iOS screens."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from scripts.training.controls import words
from scripts.training.controls.web.blocks import div
from scripts.training.controls.web.content import Content
from scripts.training.controls.web.dense import window
from scripts.training.controls.web.kits import TEMPLATES, files
from scripts.training.controls.web.libraries import LibraryContent
from scripts.training.controls.web.own_skin import OWN_SKIN, controls_css, paper_css
from scripts.training.controls.web.skins import Skin, link
from scripts.training.controls.web.styles import (
    RARE_FONTS,
    SYSTEM_FONTS,
    WEB_FONTS,
    Palette,
    body_css,
    frame_css,
    hsl,
    palette,
)

ICON_SETS = {
    "@fortawesome/fontawesome-free@5.15.4": "svgs/*/*.svg",
    "bootstrap-icons@1.13.2": "icons/*.svg",
    "lucide-static@1.62.0": "icons/*.svg",
}
# An icon of a checkbox, a radio or a switch cannot be told from one.
CONTROL_ICONS = re.compile(
    r"^square|(check|x|dash|minus).*square|toggle|record|^(circle|circle-dot|dot-circle|app|stop)$"
)
LABEL_PLACES = ["above"] * 4 + ["beside", "beside", "none"]
LOOKS = 3  # designs of the controls on one page: rendering a page costs more than styling it
PHOTO_BYTES = range(20_000, 400_000)  # smaller files are textures; larger ones are slow to decode


@dataclass(frozen=True)
class Made:
    head: str
    body: str
    screen: tuple[int, int, float]  # the width, height and pixel density to render it at


@cache
def artwork(kits: Path) -> tuple[list[Path], list[Path], list[Path]]:
    """Icons, photographs and drawings."""
    photos = files(kits, {kit.package: "**/*.jpg" for kit in TEMPLATES.values() if kit.use == "training"})
    return (
        [path for path in files(kits, ICON_SETS) if not CONTROL_ICONS.search(path.stem)],
        [path for path in photos if path.stat().st_size in PHOTO_BYTES],
        files(kits, {"@twemoji/svg@15.0.0": "1f[3469]??.svg"}),
    )


def font_head(font: str, kits: Path) -> str:
    package = f"@fontsource/{font.lower().replace(' ', '-')}@5.3.0"
    return link(files(kits, {package: "latin.css"})[0]) if font in WEB_FONTS else ""


def backdrop(blocks: Content) -> str:
    random = blocks.random
    shade = f"#000000{random.randint(0, 150):02x}"
    photo = f"linear-gradient({shade}, {shade}), url({random.choice(blocks.photos).as_uri()}) center/cover"
    ends = ", ".join(hsl(random.uniform(0, 360), 65, random.uniform(25, 55)) for _ in range(2))
    return f"background: {random.choice([photo, photo, f'linear-gradient({random.randint(0, 360)}deg, {ends})'])}"


def top_bar(blocks: Content) -> str:
    search = blocks.random.choice([blocks.search, blocks.bare_search, str])()
    ends = [blocks.button, blocks.link, blocks.icon, blocks.icon, blocks.avatar]
    end = "".join(make() for make in blocks.random.sample(ends, 3))
    start, end = blocks.random.choice([(search, end), (blocks.links(1, 5, ""), search + end)])
    return div("x-top x-row look0", f"{blocks.icon(0.6)}{start}<span style=flex:1></span>{end}")


def application(blocks: Content) -> str:
    random = blocks.random
    search = div("", blocks.affixed(blocks.control("Search", "text")), "margin: 8px") * blocks.chance(0.35)
    menu = search + blocks.links(5, 12, "x-row", random.choice([0, 1, 1])) + blocks.button("wide") * blocks.chance(0.3)
    side = div("x-side look1", menu) * blocks.chance(0.55)
    card = "x-card" * blocks.chance(0.75)

    def column() -> str:
        cards = blocks.some(
            lambda: f'<div class="{card} x-stack look{random.randrange(LOOKS)}">{blocks.content()}</div>', 4, 4
        )
        return f"<div class=x-stack>{cards}</div>"

    columns = blocks.some(column, *random.choice([(1, 1), (2, 2), (2, 2), (2, 3), (3, 3)]))
    main = blocks.heading(1) * blocks.chance(0.6) + div("x-row x-even", columns, "align-items: start; gap: 24px")
    return top_bar(blocks) + div(
        "", side + div("x-stack", main, "flex: 1; min-width: 0; padding: 22px"), "display: flex"
    )


def single_form(blocks: Content) -> str:
    inside = (
        blocks.heading(1) + blocks.prose() * blocks.chance(0.5) + blocks.alert() * blocks.chance(0.3) + blocks.form()
    )
    card = div("x-card x-stack look0", inside, f"width: {blocks.random.randint(320, 620)}px; margin: 30px auto")
    return top_bar(blocks) * blocks.chance(0.3) + card


def phone_screen(blocks: Content, ground: str) -> str:
    random = blocks.random
    small = blocks.some(lambda: blocks.icon(style="width: 14px"), 2, 4)
    clock = f"<b style=font-size:13px>{random.randint(1, 12)}:{random.randint(10, 59)}</b>"
    dark = random.choice(["", "background: #000; color: #fff", "background: #0003"])
    status = (
        f'<div class="x-row x-apart" style="height: 24px; padding: 0 8px; {dark}">{clock}<span>{small}</span></div>'
    )
    title = f"<div style=flex:1>{blocks.heading()}</div>"
    bar = f'<div class="x-top x-row">{blocks.icon()}{title}{random.choice([blocks.icon, blocks.link])()}</div>'
    dots = f'<div style="text-align: center; letter-spacing: 4px; opacity: .6">{"●" * random.randint(3, 5)}</div>'
    spring, actions = "<div style=flex:1></div>", blocks.some(lambda: blocks.button("wide"), 1, 3)
    ends = f'<div class="x-row x-apart">{blocks.link()}{blocks.link()}</div>'
    halves = f'<div class="x-row x-even">{blocks.button(" ")}{blocks.button(" ")}</div>'
    logo = random.choice(
        [
            blocks.picture(),
            blocks.drawing(),
            blocks.drawing(),
            blocks.icon(style="width: 110px; max-height: 110px; align-self: center"),
            "",
        ]
    )
    welcome = f"{logo}<div class=x-stack style=text-align:center>{blocks.heading(1)}{blocks.prose()}</div>"
    sign_in = blocks.some(blocks.field, 2, 3) + blocks.toggles() * blocks.chance(0.3) + actions + ends
    body = random.choice(
        [
            spring + welcome + spring + dots + random.choice([actions, actions, halves, ends, blocks.buttons()]),
            spring + random.choice([logo, welcome]) + sign_in + spring,
            blocks.search() * blocks.chance(0.4) + blocks.rows() + blocks.heading() + blocks.rows(),
            spring + random.choice([logo, welcome]) + spring + blocks.brand_buttons() + ends,
            spring + logo + blocks.brand_buttons() + blocks.divider() + actions + spring,
            blocks.search() * blocks.chance(0.5) + blocks.some(blocks.posters, 3, 5),
            blocks.form() + blocks.content(),
            blocks.content() + blocks.content(),
        ]
    )
    places = blocks.some(
        lambda: (
            "<a href=# role=tab style='color: inherit; text-decoration: none'>"
            f"{blocks.icon()}<br>{random.choice(words.PLACES[:12])}</a>"
        ),
        3,
        5,
    )
    bottom = f'<div class="x-top x-row x-apart" style="font-size: 11px; text-align: center; gap: 4px">{places}</div>'
    main = f'<div class=x-stack style="flex: 1; overflow: hidden; padding: 16px {random.randint(8, 40)}px">{body}</div>'
    main += blocks.round_button("position: fixed; right: 18px; bottom: 20px") * blocks.chance(0.2)
    parts = status + bar * blocks.chance(0.5) + main + bottom * blocks.chance(0.25)
    return "<style>.x-stack > * { flex-shrink: 0 }</style>" + div(
        "x-stack look0", parts, f"height: 100vh; gap: 0; {ground}"
    )


def paper_form(blocks: Content) -> str:
    parts = [blocks.toggles] * 4 + [blocks.prose, blocks.prose, blocks.heading, blocks.table]
    return div("x-stack look0", blocks.some(lambda: blocks.random.choice(parts)(), 8, 12), "padding: 30px")


def styled(random: Random, colours: Palette, kits: Path, css: str) -> str:
    font = random.choice(SYSTEM_FONTS * 3 + RARE_FONTS + WEB_FONTS)
    return f"{font_head(font, kits)}<style>{frame_css(random, colours, font)}{css}</style>"


def laid_out(blocks: Content, head: str, form_share: float) -> Made:
    random = blocks.random
    if blocks.chance(form_share):
        return Made(
            f"{head}<style>body {{ display: flow-root }}</style>",
            single_form(blocks),
            (760, 700, random.choice([1, 1, 2])),
        )
    return Made(head, application(blocks), (random.randint(1000, 1500), 900, random.choice([1, 1, 1, 1.25])))


def own_page(random: Random, kits: Path) -> Made:
    """With controls in designs of our own."""
    kind = random.choices(["screen", "phone", "paper", "dense"], [4.5, 4, 0.6, 1.5])[0]
    phone = kind == "phone"
    mood = (
        "light"
        if kind == "paper"
        else random.choices(["light", "dark", "vivid"], [5, 1.5, 3.5] if phone else [7, 2.6, 0.4])[0]
    )
    colours = palette(random, mood)
    place = random.choice([*LABEL_PLACES, "inner", "inner", "notch", "notch"] + ["none"] * 4 * phone)
    blocks = Content(random, OWN_SKIN, *artwork(kits), place)
    css = body_css(random, colours, phone)
    css += "".join(f".look{n} {{ {controls_css(random, colours, mood, phone)} }}" for n in range(LOOKS))
    if kind == "paper":
        css += f".look0 {{ {paper_css(random)} }} html {{ filter: grayscale({random.random():.1f}) blur(0.3px) }}"
        return Made(styled(random, colours, kits, css), paper_form(blocks), (640, 800, 1))
    if kind == "dense":
        return Made(styled(random, colours, kits, css), window(blocks), (760, 520, 1))
    if phone:
        body = phone_screen(blocks, backdrop(blocks) if mood == "vivid" and blocks.chance(0.7) else "")
        screen = (random.randint(340, 420), random.randint(600, 820), random.choice([1, 2]))
        return Made(styled(random, colours, kits, css), body, screen)
    css += f"body {{ {backdrop(blocks)} }}" * blocks.chance(0.05)
    return laid_out(blocks, styled(random, colours, kits, css), 0.15)


def kit_page(random: Random, kits: Path, skin: Skin) -> Made:
    """With the controls of a public style sheet."""
    blocks = Content(random, skin, *artwork(kits), random.choice(LABEL_PLACES))
    return laid_out(blocks, styled(random, palette(random, "light"), kits, ""), 0.15)


def library_page(random: Random, kits: Path, library: dict, dark: bool, form_share: float) -> Made:
    colours = palette(random, "dark" if dark else "light")
    blocks = LibraryContent(random, Skin(), *artwork(kits), random.choice(LABEL_PLACES), library)
    return laid_out(blocks, styled(random, colours, kits, body_css(random, colours, phone=False)), form_share)
