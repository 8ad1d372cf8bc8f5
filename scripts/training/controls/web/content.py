"""What stands between the controls of a generated page. Much of it looks like a control and is not."""

import re
from urllib.parse import quote

from scripts.training.controls import words
from scripts.training.controls.web.blocks import Blocks, div
from scripts.training.controls.web.styles import hsl


class Content(Blocks):
    def tile(self) -> str:
        """An icon, initials or a step's number on a coloured disc or square."""
        initials = "".join(name[0] for name in self.random.sample(words.NAMES, 2)).upper()
        inside = self.random.choice([self.icon(), self.icon(), self.icon(), initials, self.random.randint(1, 9), ""])
        return f'<span class=x-tile style="{self.tinted()}">{inside}</span>'

    def trailer(self):
        """What every row of one list or table ends in."""
        ticks = [lambda kind=kind: self.toggle(kind, "") for kind in ("switch", "switch", "checkbox", "radio")]
        others = [self.badge, self.badge, self.icon, self.icon, self.status, self.status, self.button, str, str]
        return self.random.choice(others + ticks)

    def status(self) -> str:
        """A tick or a cross on a disc says yes or no, and cannot be changed."""
        colour, path = self.random.choice([("#5a3", "M4 8l3 3 5-6"), ("#d33", "M5 5l6 6M11 5l-6 6")])
        drawn = (
            f'<circle cx=8 cy=8 r=8 fill="{colour}"/><path d="{path}" fill=none stroke=var(--paper) stroke-width=2 />'
        )
        return f'<svg width={self.random.randint(12, 18)} viewBox="0 0 16 16">{drawn}</svg>'

    def rows(self) -> str:
        start, end, second = (
            self.random.choice([self.icon, self.icon, self.avatar, self.tile, self.tile, str, str, str]),
            self.trailer(),
            self.chance(0.4),
        )

        def row() -> str:
            below = f"<div class=x-dim>{words.sentence(self.random, 2, 5)}</div>" * second
            title = self.random.choice([words.value(self.random), self.random.choice(words.PLACES)])
            return f'<div class="x-row x-item">{start()}<div style=flex:1>{title}{below}</div>{end()}</div>'

        return f'<div class="{"x-boxed" * self.chance(0.35)}">{self.some(row, 2, 6)}</div>'

    def table(self) -> str:
        columns, end = self.random.randint(2, 3), self.trailer()
        start = self.random.choice([str, str, lambda: f"<td>{self.toggle('checkbox', '')}"])
        head = start() + self.some(lambda: f"<th>{self.random.choice(words.LABELS)}", columns + 1, columns + 1)

        def row() -> str:
            cells = self.some(lambda: f"<td>{words.value(self.random)[:12]}", columns, columns)
            selected = self.tinted() * self.chance(0.12)
            return f'<tr style="{selected}">{start()}{cells}<td>{end()}'

        return f"<div style=overflow:hidden><table class=x-table><tr>{head}{self.some(row, 2, 6)}</table></div>"

    def tabs(self) -> str:
        return f"<div class=x-tabs>{self.links(2, 4, '', attributes='role=tab')}</div>"

    def alert(self) -> str:
        text = self.random.choice([words.sentence(self.random, 4, 14), self.random.choice(words.ERRORS)])
        return div("x-alert x-row", f"{self.icon(0.4)}<span style=flex:1>{text}</span>{self.icon(0.3)}", self.tinted())

    def figures(self) -> str:
        def figure() -> str:
            tile = self.tile() * self.chance(0.7)
            amount = f"<b style=font-size:1.5em>{self.random.randint(1, 9999):,}</b>"
            return div("x-card x-row x-apart", div("", div("x-dim", self.random.choice(words.PLACES)) + amount) + tile)

        return f'<div class="x-row x-even">{self.some(figure, 1, 2)}</div>'

    def bars(self) -> str:
        high = self.random.randint(4, 18)
        fill = f"height: {high}px; border-radius: {self.random.choice([0, 9])}px; background:"
        return self.some(
            lambda: div(
                "", div("", "", f"{fill} var(--accent); width: {self.random.randint(5, 95)}%"), f"{fill} #8883"
            ),
            1,
            3,
        )

    def code(self) -> str:
        lines = self.some(lambda: f"{self.random.choice(words.PROSE)}({words.value(self.random)!r})\n", 2, 6)
        return f'<pre style="background: #8882; padding: 12px; margin: 0; overflow: hidden">{lines}</pre>'

    def picture(self) -> str:
        return self.photo(
            f"width: {self.random.choice([100, 100, 60])}%; height: {self.random.randint(90, 240)}px;"
            " align-self: center"
        )

    def toolbar(self) -> str:
        return f"<div class=x-row>{self.some(self.icon, 2, 6)}{self.some(self.badge, 0, 2)}</div>"

    def panel(self) -> str:
        """A coloured title bar looks much like a wide button."""
        title = f"<span style=flex:1>{words.sentence(self.random, 1, 3)}</span>{self.icon(0.4)}"
        body = self.random.choice([self.prose, self.prose, self.field, self.rows])()
        return f'<div class=x-panel><div class=x-row style="{self.tinted()}">{title}</div><div>{body}</div></div>'

    def badges(self) -> str:
        return div("x-row x-wrap", self.some(self.badge, 2, 7))

    def pills(self) -> str:
        return div("x-pills", self.links(2, 4, "", self.random.choice([0, 0, 1]), "role=tab"))

    def steps(self) -> str:
        rule = "<span style='flex: 1; border-top: 2px solid var(--line)'></span>"
        return div("x-row", rule.join(self.tile() for _ in range(self.random.randint(3, 4))))

    def chart(self) -> str:
        """Bars or a curve, over a legend whose swatches have the size of tick boxes."""
        number = self.random.randint
        colours = [hsl(number(0, 360), 70, 55) for _ in range(number(1, 3))]
        wide, corner = number(6, 34), self.random.choice([0, 3, 9])
        bars = "".join(
            f'<rect x="{x}" y="{number(5, 100)}" width="{wide}" height="130" rx="{corner}" fill="{colours[0]}"/>'
            for x in range(8, 700, wide + number(4, 30))
        )
        points = " ".join(f"{x},{number(10, 110)}" for x in range(0, 700, 50))
        curve = f'<polyline points="{points}" fill="none" stroke="{colours[-1]}" stroke-width="2"/>'
        grid = "".join(f'<path d="M0 {y}h700" stroke="#8884"/>' for y in range(0, 121, 30))
        side = number(9, 16)
        swatch = f"flex: none; width: {side}px; height: {side}px; border-radius: {corner}px; background:"
        legend = "".join(div("", "", f"{swatch} {colour}") + self.random.choice(words.PLACES) for colour in colours)
        drawn = f'<svg width="100%" height="121">{grid}{self.random.choice([bars, curve])}</svg>'
        return drawn + div("x-row x-dim", legend)

    def slider(self) -> str:
        side = self.random.randint(12, 22)
        knob = self.random.choice(["var(--accent)", "#fff; box-shadow: 0 0 2px #0008", "#fff; border: 2px solid"])
        track = "height: 4px; background:"
        return div(
            "x-row",
            div("", "", f"{track} var(--accent); flex: {self.random.random():.2f}")
            + div("", "", f"width: {side}px; height: {side}px; border-radius: 50%; background: {knob}")
            + div("", "", f"{track} #8884; flex: 1"),
            "gap: 0",
        )

    def calendar(self) -> str:
        today = self.random.randint(1, 21)
        cell = f"padding: 6px 0; text-align: center; border: {self.random.choice([0, 1])}px solid var(--line);"
        days = "".join(div("", str(day), cell + self.tinted() * (day == today)) for day in range(1, 22))
        return div("", days, "display: grid; grid-template-columns: repeat(7, 1fr); max-width: 340px")

    def chat(self) -> str:
        def bubble() -> str:
            side = self.random.choice(["start; background: #8882", f"end; {self.tinted()}"])
            look = f"padding: 8px 12px; border-radius: 12px; max-width: 80%; align-self: {side}"
            return div("", words.sentence(self.random, 4, 14), look)

        return self.some(bubble, 2, 3)

    def features(self) -> str:
        mark = self.random.choice([self.icon(), "✓", "•", "○", "★", "🙂", "📦", self.tile()])
        return self.some(lambda: div("x-row", f"<span>{mark}</span>{words.sentence(self.random, 2, 5)}"), 2, 4)

    def kit_piece(self) -> str:
        if not self.skin.pieces:
            return self.badges()
        return re.sub("{t}", lambda _: self.random.choice(words.PLACES), self.random.choice(self.skin.pieces))

    def drawing(self) -> str:
        side = self.random.randint(70, 220)
        source = self.random.choice(self.drawings).as_uri()
        return f'<img src="{source}" style="width: {side}px; height: {side}px; align-self: center">'

    def posters(self) -> str:
        """Cards with words on a picture or a colour, and now and then a button."""
        high = self.random.randint(70, 170)

        def poster() -> str:
            photo = f"background: url({self.random.choice(self.photos).as_uri()}) center/cover; color: #fff"
            corner = "position: absolute; bottom: 10px; left: 10px"
            extra = self.random.choice(["", "", self.icon(), self.button(), self.badge(), self.round_button()])
            look = f"position: relative; height: {high}px; padding: 10px; border-radius: 8px;"
            inside = f"<b>{words.sentence(self.random, 1, 4)}</b>{div('', extra, corner)}"
            return div("", inside, look + self.random.choice([photo, self.tinted()]))

        return div("x-row x-even", self.some(poster, 1, 2))

    def logos(self) -> str:
        def logo() -> str:
            colour = hsl(self.random.uniform(0, 360), 80, 35)
            name = self.random.choice(words.NAMES).upper()
            face = f'<rect width="60" height="36" rx="4" fill="{self.random.choice(["#fff", "#eef"])}" stroke="#bbc"/>'
            warm = hsl(self.random.uniform(0, 60), 90, 60)
            disc = f'<circle cx="{self.random.randint(10, 50)}" cy="18" r="13" fill="{warm}"/>' * self.chance(0.5)
            text = f'<text x="4" y="23" style="font: italic 900 13px sans-serif" fill="{colour}">{name}</text>'
            svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="60" height="36">{face}{disc}{text}</svg>'
            return f'<img src="data:image/svg+xml,{quote(svg)}">'

        return div("x-row", self.some(logo, 2, 4))

    def segments(self) -> str:
        """Stacked boxes of plain text, which have a field's outline and its size."""
        look = f"padding: {self.random.randint(9, 16)}px 14px; border: 1px solid var(--line); margin-top: -1px"
        return div("", self.some(lambda: div("", words.sentence(self.random, 1, 5), look), 2, 4))

    def menu(self) -> str:
        """An open menu or a list, one row of which is selected."""
        padding = f"padding: {self.random.randint(2, 9)}px 12px;"
        rows = [div("x-row", self.icon(0.3) + self.random.choice(words.ACTIONS), padding) for _ in range(4)]
        rows[self.random.randrange(4)] = div("", self.random.choice(words.ACTIONS), padding + self.tinted())
        edge = self.random.choice(["border: 1px solid var(--line)", "box-shadow: 0 2px 8px #0005"])
        return div("", "".join(rows), f"{edge}; width: {self.random.randint(130, 320)}px; max-width: 100%")

    def footer(self) -> str:
        look = "padding: 12px 18px; background: #8881; border: 1px solid var(--line)"
        return div("x-row", self.random.choice([self.button, self.buttons, self.link, self.prose])(), look)

    def divider(self) -> str:
        colour = self.random.choice(["var(--line)", "var(--accent)"])
        rule = f"<span style='flex: 1; border-top: 1px solid {colour}'></span>"
        return div("x-row", rule * self.chance(0.6) + self.random.choice(["or", "OR", *words.PLACES[:4]]) + rule)

    def content(self) -> str:
        weights = {self.form: 14, self.rows: 3, self.table: 3, self.toggles: 3, self.buttons: 2, self.kit_piece: 2}
        weights |= dict.fromkeys([self.alert, self.figures, self.prose, self.panel], 1.5)
        weights |= dict.fromkeys([self.tabs, self.pills, self.toolbar, self.search, self.button_group, self.chart], 1)
        weights |= dict.fromkeys([self.bars, self.code, self.steps, self.slider, self.features, self.badges], 0.7)
        weights |= dict.fromkeys([self.calendar, self.chat, self.picture, self.drawing], 0.3)
        weights |= dict.fromkeys([self.segments, self.footer, self.divider, self.posters, self.menu], 0.8)
        weights |= dict.fromkeys([self.brand_buttons, self.logos], 0.5)
        kinds = self.random.choices(list(weights), list(weights.values()), k=self.random.randint(1, 2))
        return self.heading() * self.chance(0.7) + "".join(make() for make in kinds)
