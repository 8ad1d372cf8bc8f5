"""The colours, fonts and furniture of a page, made up at random."""

from dataclasses import dataclass
from random import Random

SYSTEM_FONTS = ["Inter", "Roboto", "Open Sans", "Liberation Sans", "Liberation Sans", "Noto Sans", "DejaVu Sans"]
RARE_FONTS = ["Liberation Serif", "Noto Serif", "Roboto Condensed", "Liberation Mono", "DejaVu Sans Mono"]
WEB_FONTS = ["IBM Plex Sans", "Lato", "Montserrat", "Nunito", "Poppins", "Raleway", "Rubik", "Source Sans 3", "Ubuntu"]


@dataclass(frozen=True)
class Palette:
    ground: str  # the page
    paper: str  # cards
    ink: str
    line: str
    accent: str
    on_accent: str


def hsl(hue: float, saturation: float, lightness: float) -> str:
    return f"hsl({hue:.0f} {saturation:.0f}% {lightness:.1f}%)"


def faded(colour: str, percent: float) -> str:
    return f"color-mix(in srgb, {colour} {percent:.0f}%, transparent)"


def palette(random: Random, mood: str) -> Palette:
    between = random.uniform
    hue, tint = random.choice([between(0, 360), between(195, 260)]), random.choice([0, 8, 20, 35])
    accent = hsl(hue, between(45, 95), between(32, 58)) if random.random() < 0.88 else ""
    if mood == "light":
        ground, paper = (
            hsl(hue, tint, random.choice([100, between(91, 99)])),
            hsl(hue, tint, random.choice([100] * 4 + [97])),
        )
        ink, line = hsl(hue, tint, between(0, 38)), hsl(hue, tint, between(74, 94))
        return Palette(ground, paper, ink, line, accent or "#18181b", "#fff")
    if mood == "dark":
        low = between(0, 17)
        ground, paper, line = (hsl(hue, tint, low + lift) for lift in (0, between(0, 8), between(12, 26)))
        return Palette(
            ground, paper, hsl(hue, tint, between(76, 100)), line, accent or "#eee", "#fff" if accent else "#111"
        )
    ground = hsl(hue, between(40, 90), between(25, 50))
    other = hsl(between(0, 360), between(50, 95), between(35, 55))
    accent, on_accent = random.choice([("#fff", ground), (other, "#fff"), (other, "#fff")])
    return Palette(ground, random.choice([ground, "#ffffff18", "#00000020"]), "#fff", "#ffffff60", accent, on_accent)


def body_css(random: Random, colours: Palette, phone: bool) -> str:
    return f"""
body {{ background: {colours.ground}; color: {colours.ink}; line-height: {random.uniform(1.25, 1.6):.2f};
  font-size: {random.randint(14, 18) if phone else random.randint(12, 17)}px;
  font-weight: {random.choice([400] * 6 + [300, 500])} }}
html:root {{ --paper: {colours.paper}; --line: {colours.line} }}
a {{ color: var(--accent); text-decoration: {random.choice(["none", "none", "underline"])} }}"""


def restyling(random: Random) -> str:
    """Rules to lay over a kit's own page, so that its layout is seen in more than one design."""
    pick, number = random.choice, random.randint
    worded = "body, p, a, label, input, select, textarea, button, h1, h2, h3, h4, h5, td"
    fields = ".form-control, .form-select, .custom-select"
    rules = [
        f'{worded} {{ font-family: "{pick(SYSTEM_FONTS)}" }}',
        f".btn, .badge, .label, .card, .nav-pills a, {fields} {{ border-radius: {pick([0, 3, 6, 8, 12])}px }}",
        f".btn {{ text-transform: {pick(['none', 'uppercase'])} }} .btn {{ font-weight: {pick([400, 600, 700])} }}",
        ".badge, .label { text-transform: uppercase }",
        f".badge, .label {{ padding: {number(3, 6)}px {number(6, 10)}px }}",
        f"{fields} {{ background-color: {pick(['#8881', '#8882', 'transparent'])} }}",
        f"::placeholder {{ color: {hsl(220, 10, number(50, 80))} }}",
    ]
    return " ".join(rule.replace(" }", " !important }") for rule in rules if random.random() < 0.45)


def frame_css(random: Random, colours: Palette, font: str) -> str:
    """Everything around the controls. Much of it looks like a control and is not: badges, rows, pills, banners."""
    pick, number = random.choice, random.randint
    card = pick(["border: 1px solid var(--line)", "box-shadow: 0 1px 4px #0003", "box-shadow: 0 4px 18px #0002", ""])
    soft, strong = faded("var(--accent)", 15), f"background: var(--accent); color: {colours.on_accent} !important"
    bar = pick(["background: var(--paper)", "background: var(--paper)", "background: #20242c; color: #ddd", strong])
    tab = pick(
        [
            "border-bottom: 2px solid var(--accent); color: var(--accent) !important",
            "border-bottom: 3px solid var(--accent); font-weight: 600",
            "border: 1px solid var(--line); border-bottom-color: var(--paper); border-radius: 4px 4px 0 0",
        ]
    )
    corner = pick([4, 8, 20])
    pill = pick([strong, strong, f"background: {soft}", "background: var(--paper); box-shadow: 0 1px 3px #0004"])
    current = pick([strong, strong, f"background: {soft}", "background: #8883", "box-shadow: 0 2px 10px #0003"])
    floating = pick(["", "", "", "margin: 12px 22px 0; border-radius: 8px; border: 0; box-shadow: 0 1px 6px #0003"])
    return f"""
:root {{ --paper: transparent; --line: {faded("currentColor", 18)}; --accent: {colours.accent};
  --red: {pick(["#d32f2f", "#ef4444", "#dc3545"])} }}
* {{ box-sizing: border-box }} html {{ overflow: hidden }}
body {{ margin: 0 !important; padding: 0 !important; max-width: none !important; min-height: 100vh;
  font-family: "{font}" !important }}
h1, h2, h3 {{ margin: 0 !important; font-weight: {pick([300, 400, 500, 600, 700, 700])} }}
h1 {{ font-size: {number(22, 38)}px !important }} h3 {{ font-size: {number(16, 23)}px !important }}
p {{ margin: 0 }} svg.i {{ width: {number(14, 24)}px; aspect-ratio: 1; flex: none; vertical-align: middle;
  &:not([fill=none]) {{ fill: currentColor }} }}
.x-row {{ display: flex; gap: {number(6, 20)}px; align-items: center }} .x-wrap {{ flex-wrap: wrap }}
.x-even > * {{ flex: 1; min-width: 0 }} .x-apart {{ justify-content: space-between }}
.x-stack {{ display: flex; flex-direction: column; gap: {number(8, 22)}px }} .x-tight {{ gap: {number(2, 12)}px }}
.x-dim {{ opacity: 0.65; font-size: 0.88em }}
.x-card {{ background: var(--paper); {card}; border-radius: {pick([0, 4, 8, 14])}px; padding: {number(14, 30)}px }}
.x-field {{ position: relative }} .x-field > label {{ display: block; margin-bottom: {number(2, 8)}px;
  font-weight: {pick([400, 500, 700])}; font-size: {pick([0.8, 0.9, 1])}em }}
.x-field.beside {{ display: grid; grid-template-columns: {number(24, 40)}% 1fr; align-items: center; column-gap: 10px }}
.x-field > :is(input, select, textarea) {{ width: 100% }} .wide {{ width: 100% }}
.bad > :is(input, select, textarea) {{ border-color: var(--red) !important }}
.x-chips > div {{ border: 1px solid var(--line); border-radius: {pick([3, 6, 8, 20])}px; width: fit-content;
  padding: {number(4, 10)}px {number(8, 14)}px; background: {pick(["none", "var(--paper)", "#8881"])};
  &:has(:checked) {{ {pick(["", "border-color: var(--accent)", f"background: {soft}"])} }} }}
.x-field:has(:disabled) > label {{ opacity: {pick([1, 0.38, 0.45, 0.6])} }}
.x-error {{ color: var(--red); font-size: 0.85em; margin-top: 4px; grid-column: -2 }}
.x-top {{ {bar}; padding: {number(8, 16)}px 20px; border-bottom: 1px solid var(--line); gap: {number(14, 30)}px;
  {floating} }}
.x-top a, .x-side a {{ color: inherit; text-decoration: none }}
.x-side {{ {pick([bar, "background: var(--paper)"])}; flex: none; width: {number(170, 260)}px; min-height: 100vh;
  padding: {pick([0, 8, 14])}px; border-right: 1px solid var(--line) }}
.x-side .f {{ color: inherit !important; background-color: {faded("currentColor", 7)} !important;
  ::placeholder {{ color: inherit !important; opacity: 0.55 !important }} }}
.x-side a {{ padding: {number(6, 12)}px 14px; border-radius: {pick([0, 4, 8, 20])}px }}
.x-side .active {{ {current} }}
.x-tabs {{ display: flex; border-bottom: 1px solid var(--line); overflow: hidden }}
.x-tabs a {{ padding: 9px {number(10, 20)}px; color: inherit; text-decoration: none; white-space: nowrap }}
.x-tabs .active {{ {tab} }}
.x-pills {{ display: flex; width: fit-content; padding: {pick([0, 3])}px; border-radius: {corner}px;
  background: {pick(["none", "none", "#8882"])} }}
.x-pills a {{ padding: {number(4, 10)}px {number(10, 22)}px; color: inherit; text-decoration: none; white-space: nowrap;
  border-radius: {corner}px }} .x-pills .active {{ {pill} }}
.x-badge {{ font-size: {number(9, 13)}px; line-height: {pick([1, 1.2, 1.3])};
  padding: {number(2, 5)}px {number(5, 10)}px;
  border-radius: {pick([2, 4, 6, 20, 20])}px; white-space: nowrap; font-weight: {pick([400, 500, 600, 700])};
  text-transform: {pick(["none", "none", "uppercase"])} }}
.x-tile {{ display: inline-flex; align-items: center; justify-content: center; flex: none; aspect-ratio: 1;
  width: {number(26, 54)}px; border-radius: {pick([15, 25, 50, 50])}% }}
.x-item {{ padding: {number(7, 16)}px {pick([0, 12])}px; border-bottom: 1px solid var(--line) }}
.x-boxed {{ border: 1px solid var(--line); border-bottom: 0; border-radius: 4px }}
.x-boxed .x-item {{ padding-inline: 12px }}
.x-table {{ width: 100%; border-collapse: collapse; font-size: inherit }}
.x-table :is(td, th) {{ padding: {number(4, 12)}px 8px; text-align: left;
  {pick(["border-bottom", "border"])}: 1px solid var(--line) }}
.x-joined {{ display: flex }} .x-joined > :not(.x-affix) {{ flex: 1; min-width: 0; margin: 0 }}
.x-joined .f {{ border-radius: 2px !important }} .x-joined > button {{ flex: none; height: auto !important;
  border-radius: 2px !important }}
.x-affix {{ white-space: nowrap; display: flex; align-items: center; padding: 0 12px; border: 1px solid var(--line);
  background: {pick(["#8882", "#8882", "none"])} }}
.x-group {{ display: flex }} .x-bare input {{ all: unset !important; width: {number(10, 16)}em !important }}
.x-bare ::placeholder {{ color: inherit !important; opacity: {number(30, 65)}% !important }}
.x-group button {{ border-radius: 2px !important; margin: 0 {pick([0, 1])}px 0 0; flex: none;
  width: auto }}
.x-panel {{ border: 1px solid var(--line) }} .x-panel > * {{ padding: {number(8, 15)}px 16px }}
.x-table tr:nth-child(odd) {{ background: {pick(["none", "#8881"])} }} .x-alert {{ padding: {number(9, 16)}px 14px;
  border-radius: {pick([0, 4, 8])}px }}
"""
