"""Windows made up at random, which `gtk.py` and `qt.py` each build from their own widgets."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

from scripts.training.controls import words

FONTS = ["Cantarell", "DejaVu Sans", "Noto Sans", "Noto Sans", "Liberation Sans", "Inter", "Open Sans", "Roboto"]
ICONS = [
    *["document-new", "document-open", "document-save", "edit-copy", "edit-cut", "edit-undo", "edit-find", "folder"],
    *["go-previous", "go-next", "list-add", "list-remove", "view-refresh", "edit-delete", "zoom-in", "help-about"],
]
KEYS = [*"0123456789+-*/=%().C", "sin", "log", "x²", "MC", "±", "Ans"]
WINDOWS_PER_THEME = 6  # loading a theme costs more than a window


class Windows:
    """A toolkit adds a method for each kind of widget."""

    def __init__(self, random: Random):
        self.random = random

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def several(self, make: Callable, low: int, high: int) -> list:
        return [make() for _ in range(self.random.randint(low, high))]

    def phrase(self) -> str:
        return self.random.choice([self.random.choice(words.LABELS + words.OPTIONS), words.sentence(self.random, 1, 4)])

    def content(self) -> tuple[str, str]:
        """The text of a field, and its placeholder."""
        text = words.value(self.random) * self.chance(0.65)
        return text, words.placeholder(self.random, self.random.choice(words.LABELS)) * self.chance(0.4)

    def cells(self) -> list[list[str]]:
        columns = self.random.randint(1, 4)
        return self.several(lambda: [words.value(self.random)[:14] for _ in range(columns)], 3, 9)

    def action(self):
        icon = self.random.choice(ICONS) * self.chance(0.3)
        return self.button(
            self.random.choice([*words.ACTIONS[:40], "...", "Browse…"]) * (not icon or self.chance(0.6)), icon
        )

    def control(self):
        make = self.random.choices([self.entry, self.spin, self.combo, self.action, self.slider], [4, 4, 5, 1, 0.5])[0]
        beside = self.random.choice([self.action, self.combo, lambda: self.label(self.random.choice(words.AFFIXES))])
        return self.row([make(), beside()] if self.chance(0.25) else [make()], fill=self.chance(0.6))

    def fields(self):
        colon = ":" * self.chance(0.6)

        def pair() -> tuple:
            return self.label(self.phrase() + colon), self.toggle("checkbox", "") if self.chance(
                0.1
            ) else self.control()

        return self.form(self.several(pair, 2, 6))

    def toggles(self):
        kind = self.random.choice(["checkbox", "radio"])
        return (self.row if self.chance(0.3) else self.column)(
            self.several(lambda: self.toggle(kind, self.phrase()), 2, 4)
        )

    def keypad(self):
        keys = self.random.sample(KEYS, 15)
        return self.column([self.row([self.button(key, "") for key in keys[row::3]], fill=True) for row in range(3)])

    def part(self):
        makers = [self.fields, self.toggles, self.keypad, self.area, lambda: self.table(self.cells()), self.progress]
        made = self.random.choices(makers, [7, 4, 0.5, 1, 2, 0.4])[0]()
        return self.group(self.phrase(), made) if self.chance(0.4) else made

    def window(self):
        body = self.row(self.several(lambda: self.column(self.several(self.part, 2, 3)), 1, 2), fill=True)
        if self.chance(0.6):
            body = self.tabs(self.random.sample(words.PLACES[:30], self.random.randint(2, 5)), body)
        top = [self.menu_bar(self.random.sample(words.PLACES[:30], 4)), self.toolbar(self.random.sample(ICONS, 7))]
        return self.column([*top[: self.random.randint(0, 2)], body, self.row(self.several(self.action, 1, 4))])


def mark(kind: str, box, state=(), **more) -> dict:
    """`fit` asks that the box be drawn in to what is painted: its `ink`, a control's `face`, or a `tick` box."""
    return {"type": kind, "box": list(box), "state": list(state), **more}


def report(path: Path, marks: list[dict], source: str) -> None:
    print(json.dumps({"file": path.name, "source": source, "marks": marks}), flush=True)


def arguments() -> tuple[Path, str, int, Random]:
    folder, use, count, seed = sys.argv[1:]
    return Path(folder), use, int(count), Random(int(seed))
