"""Screens that are full of boxes and hold few controls: spreadsheets and terminals, in a window with a title bar."""

from random import Random

from scripts.training.controls import words
from scripts.training.controls.web.blocks import div
from scripts.training.controls.web.content import Content
from scripts.training.controls.web.styles import hsl


def title_bar(blocks: Content) -> str:
    random, hue = blocks.random, blocks.random.choice([215, 215, blocks.random.uniform(0, 360)])
    paint = random.choice(
        [
            f"linear-gradient({hsl(hue, 50, 72)}, {hsl(hue, 45, 55)}); color: #fff",
            f"{hsl(hue, 15, 28)}; color: #eee",
            "linear-gradient(#eee, #ccc); color: #222",
        ]
    )
    title = div("", words.sentence(random, 1, 4), f"flex: 1; text-align: {random.choice(['center', 'left'])}")
    icons = [blocks.icon(style="width: 14px") for _ in range(4)]
    look = f"background: {paint}; height: {random.randint(20, 32)}px; padding: 0 4px; border: 1px solid #0005; gap: 6px"
    return div("x-row", icons[0] + title + "".join(icons[1:]), look)


def sheet(random: Random) -> str:
    filled, columns = random.uniform(0.3, 0.95), random.randint(6, 12)

    def cell() -> str:
        if random.random() > filled:
            return "<td>"
        marked = random.choice(["background: #ccf", "outline: 2px solid", "border: 1px solid", *[""] * 30])
        if random.random() < 0.65:
            return f'<td style="text-align: right; {marked}">{words.number(random)}'
        return f'<td style="{marked}">{random.choice(words.STATUSES)[:8]}'

    head = "<tr><th>" + "".join(f"<th>{letter}" for letter in "ABCDEFGHIJKL"[:columns])
    rows = "".join(f"<tr><th>{row}" + "".join(cell() for _ in range(columns)) for row in range(1, 25))
    header = random.choice(
        [
            "background: #d6d2c8; box-shadow: inset 1px 1px #fff, inset -1px -1px #777",
            "background: linear-gradient(#fafafa, #ddd); border-color: #aaa",
            "background: #f3f3f3",
        ]
    )
    css = f"""table {{ border-collapse: collapse; table-layout: fixed; width: {columns * random.randint(55, 100)}px;
  font-size: {random.randint(11, 14)}px; line-height: 1.2; background: #fff; color: #000 }}
td, th {{ border: 1px solid {random.choice(["#ccc", "#e1e1e1", "#aaa", "#555"])}; padding: {random.randint(0, 4)}px 2px;
  white-space: nowrap }} th {{ {header}; font-weight: {random.choice([400, 700])} }} th:first-child {{ width: 42px }}"""
    return f"<style>{css}</style><table>{head}{rows}</table>"


def terminal(blocks: Content) -> str:
    random, (flat, upright) = blocks.random, blocks.random.choice(["─│", "─│", "═║", "-|"])

    def table() -> str:
        rule = flat * 39
        rows = blocks.some(lambda: f"{upright} {words.value(random)[:16]:<17}" * 2 + f"{upright}\n", 1, 4)
        return f"{rule}\n{rows}{rule}\n"

    def line() -> str:
        text = f"{random.choice('$✓✗>')} {words.sentence(random, 2, 8).lower()}"
        return f'<span style="{blocks.tinted() * blocks.chance(0.25)}">{text:<{random.randint(10, 70)}}</span>\n'

    ink = random.choice(
        ["background: #000; color: #ddd", "background: #222; color: #eee", "background: #fff; color: #000"]
    )
    text = blocks.some(lambda: random.choice([table, line, line, line])(), 14, 18)
    return f"<pre style=\"margin: 0; padding: 6px; font: 14px/1.17 'DejaVu Sans Mono'; {ink}\">{text}</pre>"


def window(blocks: Content) -> str:
    tools = div("x-row look0", blocks.some(blocks.icon, 3, 8) + blocks.search(), "padding: 4px") * blocks.chance(0.5)
    return title_bar(blocks) + tools + (sheet(blocks.random) if blocks.chance(0.7) else terminal(blocks))
