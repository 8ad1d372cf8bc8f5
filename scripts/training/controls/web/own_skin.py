"""Controls styled at random, so that the detector meets far more designs than any set of kits holds."""

from random import Random
from urllib.parse import quote

from scripts.training.controls.web.skins import Skin
from scripts.training.controls.web.styles import Palette, faded, hsl

OWN_SKIN = Skin(
    buttons=("b1", "b1", "b2", "b3", "b4", "b1 small", "b2 small", "b3 small", "b4 small"),
    input="<div class=f>{before}<input {a}>{after}</div>",
    area="<div class='f tall'><textarea {a}>{t}</textarea></div>",
    select="<div class=f><select {a}>{t}</select></div>",
    tick="<label class=tick><input type={k} {a}><span class={k}></span>{t}</label>",
    switch="<label class=tick><input type=checkbox {a}><span class=switch></span>{t}</label>",
)


def drawing(path: str, colour: str, filled: bool = False, thickness: float = 2) -> str:
    paint = f'fill="{colour}"' if filled else f'fill="none" stroke="{colour}" stroke-width="{thickness:.1f}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="{path}" {paint}/></svg>'
    return f'url("data:image/svg+xml,{quote(svg)}")'


def field_css(random: Random, colours: Palette, radius: int, tall: int, mood: str) -> str:
    pick, between = random.choice, random.uniform
    edge = pick([colours.line, colours.line, faded(colours.ink, between(15, 70))])
    fill = faded(colours.ink, between(4, 13))
    ink = colours.ink
    outlined = (
        f"border: {pick([1, 1, 1, 2])}px solid {edge}; background: {pick(['none', colours.paper, faded(ink, 3)])}"
    )
    face = pick(
        [outlined] * 8
        + [f"border-bottom: 1px solid {faded(ink, between(25, 70))}; border-radius: 0; padding: 0"] * 2
        + [
            f"background: {faded(ink, 5)}; border: 1px solid {faded(ink, 14)}",
            f"background: {fill}",
            f"background: {fill}",
            f"background: {faded(ink, between(3, 7))}",
            f"background: {fill}; border: 1px solid {edge}",
            f"background: {fill}; border-bottom: 1px solid {faded(ink, 60)}; border-radius: 4px 4px 0 0",
            f"border-bottom: {pick([1, 1, 2])}px solid {faded(ink, between(20, 70))}; border-radius: 0;"
            f" padding: 0 {pick([0, 2, 6])}px",
            f"border-bottom: 1px solid {faded(ink, between(20, 90))}; border-radius: 0; padding: 0",
            f"background: {colours.paper}; box-shadow: 0 1px 3px #0004",
            f"background: {colours.paper}; box-shadow: 0 1px 3px #0002, 0 0 1px #0002",
            f"{outlined}; box-shadow: 0 1px 2px #0001",
            f"{outlined}; box-shadow: inset 0 1px 2px #0002",
        ]
    )
    if random.random() < {"light": 0, "dark": 0.12, "vivid": 0.5}[mood]:
        face, ink = "background: #fff", "#222"
    arrow = pick(
        [
            drawing("M3 6l5 5 5-5", "#888"),
            drawing("M3 6h10l-5 6z", "#777", True),
            drawing("M3 6l5 5 5-5", "#888", thickness=1.2),
            drawing("M5 6l3-3 3 3M5 10l3 3 3-3", "#888"),
        ]
    )
    focus = pick([f"outline: 2px solid {colours.accent}", f"box-shadow: 0 0 0 3px {faded(colours.accent, 30)}"])
    autofilled = pick([""] * 9 + ["background: #e8f0fe; color: #000", "background: #faffbd; color: #000"])
    if "border-radius: 0" in face:
        focus = f"box-shadow: 0 1px 0 {colours.accent}"
    return f"""
.f {{ display: flex; align-items: center; gap: 8px; height: {tall}px; padding: 0 {between(7, 16):.0f}px; color: {ink};
  position: relative; border-radius: {radius}px; {face} }}
.f.tall {{ height: {random.randint(60, 150)}px; padding-top: 8px; align-items: start;
  border-radius: {min(radius, 10)}px }}
.f :is(input, textarea, select) {{ all: unset; flex: 1; min-width: 0; color: inherit;
  text-align: {pick(["left"] * 24 + ["center"])} }}
.f textarea {{ height: 100%; resize: {pick(["none", "both"])}; overflow: hidden }}
.f:has(select) {{ background-image: {arrow}; background-repeat: no-repeat; background-size: {random.randint(11, 17)}px;
  background-position: right {random.randint(6, 14)}px center }}
.f ::placeholder {{ color: {faded(ink, between(25, 64))}; opacity: 1;
  font-style: {pick(["normal"] * 12 + ["italic"])} }}
.f .unit {{ opacity: {between(0.6, 1):.2f}; white-space: nowrap }}
.f [type=password] {{ -webkit-text-security: {pick(["disc"] * 9 + ["square"])};
  letter-spacing: {pick([0, 0, 0, 2])}px }}
.f svg {{ opacity: {between(0.4, 0.9):.2f} }}
.f:focus-within {{ border-color: {colours.accent}; {focus} }}
.f:has(:disabled) {{ opacity: {between(0.3, 0.65):.2f}; {pick(["", "", "", "border-bottom-style: dotted;"])}
  {pick([f"background-color: {faded(ink, 12)}", ""])} }}
.f:not(:has(:placeholder-shown, select)) {{ {autofilled} }}
.bad .f {{ border-color: var(--red); {pick(["", "", "color: var(--red)", f"background: {faded('var(--red)', 10)}"])} }}
.f .step {{ flex: none; width: {random.randint(8, 13)}px; stroke-width: {between(1, 2.4):.1f};
  margin: 0 {random.randint(0, 6)}px; opacity: {between(0.6, 1):.2f} }}
.f .stepper {{ align-self: stretch; display: flex; align-items: center; margin-right: -6px; padding-left: 3px;
  border-left: 1px solid {edge}; background: linear-gradient({edge} 0 0) center/100% 1px no-repeat }}
.f [type=number] {{ text-align: {pick(["left", "left", "center", "right"])} }}
.f ::-webkit-inner-spin-button {{ display: none }}
.inner .f {{ height: {tall + 14}px; padding-top: 16px }} .inner > label {{ position: absolute; top: 6px; left: 11px;
  font-size: 11px; z-index: 1; color: {faded(ink, 70)} }}
.rests {{ display: none }} .x-field:has(.rests) > label {{ display: none }} .inner .f:has(.rests) {{ padding-top: 0 }}
.f:has(.rests) ::placeholder {{ color: {faded(ink, between(50, 75))}; font-style: normal }}
.notch > label {{ position: absolute; top: -8px; left: 9px; padding: 0 4px; font-size: 12px; z-index: 1;
  background: var(--paper) }}
"""


def button_css(random: Random, colours: Palette, radius: int, tall: int) -> str:
    pick, between = random.choice, random.uniform
    other = hsl(pick([between(0, 360), 0, 215]), between(50, 90), between(35, 55))
    gloss = pick(["none"] * 4 + ["linear-gradient(#fff3, #0002)", f"linear-gradient(90deg, {faded(other, 70)}, #0000)"])
    quiet = pick(
        [
            f"background: {faded(colours.ink, between(7, 18))}; color: {colours.ink}",
            f"background: {faded(colours.accent, 16)}; color: {colours.accent}",
            f"background: {colours.paper}; color: {colours.ink}; border: 1px solid {colours.line}",
            "background: linear-gradient(#fff, #e2e2e2); color: #222; border: 1px solid #aaa",
            "background: #fff; color: #333; box-shadow: 0 1px 3px #0005",
        ]
    )
    outline, side = pick([colours.accent, colours.ink, other]), random.randint(10, 28)
    shadow = pick(["none", "none", "none", "0 2px 4px #0004", f"0 4px 12px {faded(colours.accent, 40)}"])
    return f"""
button {{ all: unset; box-sizing: border-box; display: inline-flex; gap: 8px; align-items: center;
  justify-content: center; white-space: nowrap;
  height: {tall}px; padding: 0 {side}px; border-radius: {radius}px; overflow: hidden;
  font-weight: {pick([400, 500, 600, 700])}; position: relative;
  text-transform: {pick(["none", "none", "uppercase"])}; font-size: {between(0.85, 1.1):.2f}em;
  box-shadow: {shadow} }}
.b1 {{ background: {gloss} {colours.accent}; color: {colours.on_accent} }} .b2 {{ {quiet} }}
.b3 {{ border: {pick([1, 1, 2])}px solid {pick([outline, faded(outline, 45)])}; color: {outline}; box-shadow: none }}
.b4 {{ background: {gloss} {other}; color: #fff }} button:disabled {{ opacity: 0.45;
  filter: grayscale({pick([0, 1])}) }}
button.wide svg {{ {pick(["", "position: absolute; left: 16px"])} }} button.round {{ width: {tall}px; padding: 0;
  border-radius: {pick([radius, 99])}px }}
button.small {{ height: {max(21, tall - random.randint(6, 16))}px; font-size: {between(0.75, 0.95):.2f}em;
  &:not(.round) {{ padding: 0 {random.randint(7, 18)}px }} &.round {{ width: auto; aspect-ratio: 1 }} }}
button.wide {{ width: 100%; justify-content: {pick(["center"] * 9 + ["start"])} }}
button .part {{ align-self: stretch; display: flex; align-items: center; padding: 0 10px; background: #0002;
  margin-left: -{side}px; margin-right: 4px }}
"""


def tick_css(random: Random, colours: Palette, phone: bool) -> str:
    pick, between = random.choice, random.uniform
    size = random.randint(23, 38) if random.random() < 0.1 else random.randint(12, 26 if phone else 22)
    accent = pick([colours.accent] * 4 + [hsl(between(0, 360), 70, 45)])
    edge = pick([colours.line, colours.line, faded(colours.ink, between(20, 85)), accent])
    well = faded(colours.ink, between(7, 18))
    empty = pick(
        [f"border: {pick([1, 1, 1.5, 2])}px solid {edge}; background: {pick(['none', colours.paper, well])}"] * 6
        + [f"background: {well}", f"background: {well}; box-shadow: inset 0 1px 2px #0003"]
    )
    shape = pick(["M3 8.5l3.5 3.5L13 4.5"] * 4 + ["M2 8l4 5L15 1", "M4 8l3 3 5-6", "M4 4l8 8M12 4l-8 8"])

    def tick(colour: str) -> str:
        return f"{drawing(shape, colour, thickness=between(1.3, 3.2))} center/{between(60, 100):.0f}% no-repeat"

    solid = f"background: {tick(colours.on_accent)} {accent}; border-color: {accent}"
    ticked = pick(
        [solid] * 4
        + [f"{solid}; box-shadow: 0 2px 4px {faded(accent, 45)}", f"background: {tick(pick([accent, colours.ink]))}"]
        + [f"background: {tick(accent)} {faded(accent, 12)}; border: 1px solid {accent}"]
    )
    core = random.randint(20, 48)
    dot = pick(
        [f"{accent} {core}%, #0000 {core + 7}%", f"{colours.on_accent} {core - 4}%, {accent} {core + 3}%"] * 3
        + [f"{accent} 35%, {colours.paper} 42% 55%, {accent} 62%"]
    )
    return f"""
.tick {{ display: flex; align-items: center; gap: {random.randint(5, 14)}px; position: relative;
  flex-direction: {pick(["row"] * 12 + ["row-reverse"])}; width: fit-content }}
.tick input {{ position: absolute; opacity: 0; margin: 0 }}
.checkbox, .radio {{ flex: none; width: {size}px; height: {size}px; {empty};
  border-radius: {pick([0, 2, 2, 3, 4, 4, 5, size * 0.33])}px }}
.radio {{ border-radius: 50% }} :checked + .checkbox {{ {ticked} }}
:checked + .radio {{ border: {pick([1, 2])}px solid {accent}; background: radial-gradient(circle, {dot}) }}
.tick:has(:disabled) {{ opacity: {between(0.4, 0.65):.2f} }}
"""


def switch_css(random: Random, colours: Palette, phone: bool) -> str:
    pick, between = random.choice, random.uniform
    high, grey = random.randint(14, 31 if phone else 26), faded(colours.ink, between(10, 40))
    look = pick(["solid"] * 4 + ["thin", "thin", "outlined"])
    accent, corner = pick([colours.accent] * 3 + ["#34c759"]), pick([high] * 7 + [3])
    thin, inset = look == "thin", {"solid": pick([1, 2, 2, 3]), "thin": 0, "outlined": 3}[look]
    track = f"center/100% {between(45, 75):.0f}% no-repeat" * thin
    off = f"box-shadow: inset 0 0 0 1px {faded(colours.ink, 40)}" if look == "outlined" else ""
    return f"""
.switch {{ flex: none; position: relative; width: {high * between(1.6, 2.3):.0f}px; height: {high}px;
  border-radius: {corner}px; {off or f"background: linear-gradient({grey} 0 0) {track}"} }}
.switch::after {{ content: ""; position: absolute; inset: {inset}px; aspect-ratio: 1; right: auto;
  border-radius: {corner}px; background: {faded(colours.ink, 45) if off else "#fff"};
  box-shadow: {"0 1px 2px #0006" if thin else pick(["none", "0 1px 2px #0005"])} }}
:checked + .switch {{ background: linear-gradient({faded(accent, 50 if thin else 100)} 0 0) {track} }}
:checked + .switch::after {{ left: auto; right: {inset}px; background: {accent if thin else colours.on_accent} }}
"""


def pen_stroke(random: Random) -> str:
    """A tick or a cross as a pen makes it: never twice the same, and seldom within its box."""
    shape = random.choice(
        [[("M", 4, 8), ("L", 7, 11), ("L", 14, 2)], [("M", 4, 4), ("L", 12, 12), ("M", 12, 4), ("L", 4, 12)]]
    )
    path = "".join(f"{move}{x + random.gauss(0, 0.8):.1f} {y + random.gauss(0, 0.8):.1f}" for move, x, y in shape)
    return drawing(path, random.choice(["#111", "#333", "#1c2f8a"]), thickness=random.uniform(0.5, 1.3))


def paper_css(random: Random) -> str:
    """A printed form, filled in by hand."""
    side, rule = random.randint(11, 20), f"{random.choice([1, 1, 1.5, 2])}px solid #{random.choice('0235') * 3}"
    return f"""
.checkbox, .radio {{ position: relative; width: {side}px; height: {side}px; border: {rule} !important;
  background: none !important; box-shadow: none !important }} .checkbox {{ border-radius: 0 }}
:checked + :is(.checkbox, .radio)::after {{ content: ""; position: absolute; inset: -{random.randint(10, 55)}%;
  background: {pen_stroke(random)} center/100% }}
.tick {{ opacity: 1 !important }}
"""


def controls_css(random: Random, colours: Palette, mood: str, phone: bool) -> str:
    """One look for the controls in `OWN_SKIN`."""
    radius = random.choice([0, 2, 3, 4, 4, 6, 6, 8, 10, 12, 40])
    tall = random.randint(34, 58) if phone else random.randint(22, 50)
    return (
        field_css(random, colours, radius, tall, mood)
        + button_css(random, colours, random.choice([radius, radius, 40, 4]), tall + random.randint(-4, 4))
        + tick_css(random, colours, phone)
        + switch_css(random, colours, phone)
    )
