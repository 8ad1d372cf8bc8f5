"""The controls and forms that generated pages are made of."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random

from scripts.training.controls import words
from scripts.training.controls.web.skins import Skin
from scripts.training.controls.web.styles import faded, hsl

IDS = count()
CHEVRON = '<svg width=12 height=12 fill=none stroke=currentColor stroke-width=1.6><path d="M2 4l4 4 4-4"/></svg>'
MAGNIFIER = (
    '<svg class=i viewBox="0 0 24 24" fill=none stroke=currentColor stroke-width=2>'
    '<circle cx="10" cy="10" r="7"/><path d="M15 15l7 7"/></svg>'
)
MINUS, PLUS = (
    f'<svg class=step viewBox="0 0 12 12" stroke=currentColor><path d="M1 6h10{upright}"/></svg>'
    for upright in ("", "M6 1v10")
)
ARROWS = '<svg class=step viewBox="0 0 12 16" fill=currentColor><path d="M2 7h8L6 2zM2 9h8l-4 5z"/></svg>'
CHEVRONS = (
    '<svg class=step viewBox="0 0 12 20" fill=none stroke=currentColor><path d="M2 6l4-4 4 4M2 14l4 4 4-4"/></svg>'
)
# What stands before and after the figures of a number field.
STEPPERS = [
    ("", MINUS + PLUS),
    (MINUS, PLUS),
    ("", f"<span class=stepper>{ARROWS}</span>"),
    ("", f"<span class=stepper>{CHEVRONS}</span>"),
    ("", ""),
]


def div(classes: str, content: str, style: str = "") -> str:
    return f'<div class="{classes}" style="{style}">{content}</div>'


@dataclass(frozen=True)
class Typed:
    """What a field is and holds."""

    kind: str  # text, password, number, area or select
    text: str
    hint: str
    disabled: bool
    focused: bool


@dataclass(eq=False)
class Blocks:
    random: Random
    skin: Skin
    icons: list[Path]
    photos: list[Path]
    drawings: list[Path]
    label_place: str  # above, beside, inner, notch or none

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def some(self, make, low: int, high: int) -> str:
        return "".join(make() for _ in range(self.random.randint(low, high)))

    def icon(self, probability: float = 1, style: str = "") -> str:
        if not self.chance(probability):
            return ""
        svg = self.random.choice(self.icons).read_text(encoding="utf-8")
        return svg.replace("<svg", f'<svg class=i style="height: auto; max-height: 1.6em; {style}"', 1)

    def photo(self, style: str) -> str:
        return f'<img src="{self.random.choice(self.photos).as_uri()}" style="object-fit: cover; flex: none; {style}">'

    def avatar(self) -> str:
        size = self.random.randint(28, 56)
        return self.photo(f"width: {size}px; height: {size}px; border-radius: 50%")

    def tinted(self) -> str:
        hue = self.random.choice([0, 35, 130, 200, 260, self.random.uniform(0, 360)])
        colour = hsl(hue, self.random.choice([10, 70, 70, 90]), self.random.uniform(35, 55))
        soft, solid = f"background: {faded(colour, 14)}; color: {colour}", f"background: {colour}; color: #fff"
        gradient = f"background: linear-gradient(310deg, {colour}, {hsl(hue + 40, 80, 55)}); color: #fff"
        return self.random.choice(
            [solid, solid, gradient, soft, soft, f"{soft}; border: 1px solid {faded(colour, 40)}"]
        )

    def badge(self) -> str:
        text = self.random.choice(words.STATUSES)
        if self.skin.badge:
            return self.random.choice(self.skin.badge).format(t=text)
        return f'<span class=x-badge style="{self.tinted()}">{"● " * self.chance(0.1)}{text}</span>'

    def button(self, extra: str = "") -> str:
        icon, after = self.icon(0.22), self.random.choice([""] * 14 + [" ▾", CHEVRON, self.icon(), f" {self.badge()}"])
        if icon and not extra and self.chance(0.2):
            icon = f"<span class=part>{icon}</span>"
        content, look = icon + self.random.choice(words.ACTIONS) + after, self.random.choice(self.skin.buttons)
        if not extra and self.chance(0.1):
            content, extra = self.icon(), "round"
        return f'<button class="{look} {extra}" {"disabled" * self.chance(0.07)}>{content}</button>'

    def link(self, attributes: str = "", icon: float = 0) -> str:
        return f"<a href=# {attributes}>{self.icon(icon)}{self.random.choice(words.PLACES)}</a>"

    def links(self, low: int, high: int, kind: str, icon: float = 0, attributes: str = "") -> str:
        active = self.random.randrange(low)
        places = range(self.random.randint(low, high))
        return "".join(
            self.link(f'class="{kind} {"active" * (place == active)}" {attributes}', icon) for place in places
        )

    def typed(self, label: str, kind: str = "") -> Typed:
        random, disabled = self.random, self.chance(0.15)
        kind = kind or random.choices(["text", "password", "number", "select", "area"], [8, 1.5, 3, 3, 1])[0]
        # A field that nobody can type in seldom asks for anything.
        text = words.value(random) if self.chance(0.9 if disabled else 0.55) else ""
        hint = words.placeholder(random, label) if self.label_place == "none" or self.chance(0.65) else ""
        if kind == "select":
            text = random.choice([*words.OPTIONS, "Choose...", "10", "---------", words.sentence(random, 2, 4)])
        elif kind == "number":
            text = words.number(random)
        elif kind == "area":
            text = random.choice([text, text, words.sentence(random, 6, 60)])
        return Typed(kind, text, hint, disabled, not disabled and self.chance(0.08))

    def control(self, label: str, kind: str = "") -> str:
        random, skin, typed = self.random, self.skin, self.typed(label, kind)
        kind, text = typed.kind, typed.text
        common = (
            f'placeholder="{typed.hint}" spellcheck=false {"disabled" * typed.disabled} {"autofocus" * typed.focused}'
        )
        if kind == "select":
            return self.narrowed(skin.select.format(a=common, t=f"<option>{text}"), 110)
        if kind == "area":
            return skin.area.format(a=common, t=text)
        if kind == "password" and text and self.chance(0.15):
            kind, text = "text", "*" * random.randint(5, 14)
        unit = f"<span class=unit>{random.choice(words.AFFIXES)}</span>"
        before = self.icon(0.4 if self.label_place == "none" else 0.12) or unit * self.chance(0.04)
        after = self.icon(0.12) or unit * self.chance(0.04)
        if kind == "number":
            before, after = random.choices(STEPPERS, [3, 1, 2, 2, 2])[0]
        if self.label_place in ("inner", "notch") and not text and not typed.focused:
            before = f"<span class=rests></span>{before}"
            common = f'placeholder="{label}" {common}'
        control = skin.input.format(a=f'type={kind} value="{text}" {common}', before=before, after=after)
        return self.narrowed(control, 64 + 50 * (MINUS in before + after)) if kind == "number" else control

    def narrowed(self, control: str, least_px: int) -> str:
        if self.chance(0.6):
            return control
        return div("x-field", control, f"width: {least_px + self.random.randint(0, 110)}px; max-width: 100%")

    def field(self) -> str:
        label = self.random.choice(words.LABELS)
        return self.labelled(self.affixed(self.control(label)), label, invalid=self.chance(0.12))

    def labelled(self, control: str, label: str, invalid: bool) -> str:
        """A field with its label, and its error message or now and then some help."""
        note = f"<div class=x-dim style=grid-column:-2>{words.sentence(self.random, 3, 6)}</div>" * self.chance(0.12)
        if invalid:
            note = f"<div class=x-error data-error>{self.random.choice(words.ERRORS)}</div>"
        place = self.label_place if label else "none"
        caption = "" if place == "none" else f"<label>{label}</label>"
        parts = note + control if place == "above" and self.chance(0.25) else control + note
        return div(f"x-field {place} {'bad' * invalid}", caption + parts)

    def affixed(self, control: str) -> str:
        """Now and then, a button is joined to the field, or a box with a unit or an icon, which is not a button."""
        if self.label_place in ("inner", "notch") or "textarea" in control or self.chance(0.82):
            return control
        inside = self.random.choice([self.icon(), self.icon(0.7), *self.random.sample(words.AFFIXES, 3)])
        affix = f"<span class=x-affix>{inside}</span>"
        ticked = f"<span class=x-affix>{self.toggle(self.random.choice(['checkbox', 'radio']), '')}</span>"
        joined = self.random.choices([affix, self.button(), ticked], [6, 4, 1])[0]
        parts = self.random.choice([(joined, control), (control, joined)])
        return f"<div class=x-joined>{''.join(parts)}</div>"

    def toggle(self, kind: str, text: str | None = None) -> str:
        pattern = self.skin.switch if kind == "switch" and self.skin.switch else self.skin.tick
        state = f"{'checked' * self.chance(0.5)} {'disabled' * self.chance(0.08)}"
        text = self.random.choice(words.OPTIONS) if text is None else text
        return f"<div>{pattern.format(k=kind.replace('switch', 'checkbox'), a=state, i=f'i{next(IDS)}', t=text)}</div>"

    def toggles(self) -> str:
        kind = self.random.choice(["checkbox", "checkbox", "radio", "radio", "switch"])
        flow = self.random.choice(["x-stack x-tight", "x-row x-wrap"])
        chips = "x-chips" * self.chance(0.15)
        return f'<div class="{flow} {chips}">{self.some(lambda: self.toggle(kind), 1, 4)}</div>'

    def buttons(self) -> str:
        if self.chance(0.3):
            return self.some(lambda: self.button("wide"), 1, 2)
        place = self.random.choice(["start", "start", "end", "center", "space-between"])
        gap = f"gap: {self.random.randint(1, 5)}px" * self.chance(0.3)
        link = self.link() * self.chance(0.25)
        return div("x-row x-wrap", self.some(self.button, 1, 3) + link, f"justify-content: {place}; {gap}")

    def form(self) -> str:
        def pair() -> str:
            return f'<div class="x-row x-even" style=align-items:start>{self.field()}{self.field()}</div>'

        parts = [self.field] * 4 + [self.toggles, self.toggles, self.field if self.label_place == "beside" else pair]
        return self.field() + self.some(lambda: self.random.choice(parts)(), 1, 5) + self.buttons()

    def search(self) -> str:
        gap = "style=gap:0" * self.chance(0.5)
        field = div("x-field", self.control("Search", "text"), "flex: 1")
        return f"<div class=x-row {gap}>{field}{self.button() * self.chance(0.6)}</div>"

    def bare_search(self) -> str:
        typed = words.value(self.random) * self.chance(0.35)
        hint = self.random.choice(["Search", "Search...", "Search for anything", "Type to search"])
        field = f'<input type=search placeholder="{hint}" value="{typed}">'
        inside = field + MAGNIFIER if self.chance(0.2) else MAGNIFIER + field
        return f"<span class='x-row x-bare' style=gap:{self.random.randint(6, 22)}px>{inside}</span>"

    def brand_buttons(self) -> str:
        """A stack of ways to sign in, each in its own colour."""
        place = self.random.choice(["start", "start", "center"])

        def one() -> str:
            colour = hsl(self.random.uniform(0, 360), self.random.uniform(30, 90), self.random.uniform(20, 55))
            paint = self.random.choice([f"{colour}; color: #fff"] * 3 + ["#fff; color: #555"])
            look = f'class="{self.skin.buttons[0]} wide" style="justify-content: {place}; background: {paint}"'
            icon = self.icon(0.9, "position: static" * (place == "start"))
            return f"<button {look}>{icon} {self.random.choice(words.WAYS_IN)}</button>"

        return self.some(one, 1, 3)

    def round_button(self, style: str = "") -> str:
        side = self.random.randint(36, 60)
        paint = self.random.choice(["var(--accent)", "var(--accent)", "#0006", "#000a"])
        look = f"all: unset; width: {side}px; height: {side}px; display: grid; place-items: center; color: #fff;"
        face = f"border-radius: {self.random.choice([50, 50, 12])}%; background: {paint};"
        shadow = "box-shadow: 0 3px 6px #0005;" * self.chance(0.5)
        return f'<button style="{look} {face} {shadow} {style}">{self.icon()}</button>'

    def button_group(self) -> str:
        look = self.random.choice(self.skin.buttons)
        buttons = self.some(lambda: f'<button class="{look}">{self.random.choice(words.ACTIONS[:12])}</button>', 2, 4)
        if self.chance(0.5):
            buttons = f'<button class="{look}">{self.random.choice(words.ACTIONS)}</button>'
            buttons += f'<button class="{look}" style="padding-inline: 8px">{CHEVRON}</button>'
        return f"<div class=x-group>{buttons}</div>"

    def heading(self, level: int = 3) -> str:
        text = self.random.choice([words.sentence(self.random, 1, 4), self.random.choice(words.PLACES)])
        return f"<h{level}>{text}</h{level}>"

    def prose(self) -> str:
        link = f" {self.link()} {words.sentence(self.random, 0, 5).lower()}" * self.chance(0.3)
        return f'<p class="{"x-dim" * self.chance(0.4)}">{words.sentence(self.random, 4, 26)}{link}.</p>'
