"""Generated pages whose controls are those of a real component library, running in the page."""

import html
import json
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

from scripts.training.controls import words
from scripts.training.controls.web.blocks import IDS, Typed, div
from scripts.training.controls.web.content import Content
from scripts.training.controls.web.kits import fetch
from scripts.training.controls.web.skins import link

HERE = Path(__file__).parent
LIBRARIES = tomllib.loads((HERE / "libraries.toml").read_text(encoding="utf-8"))
RUNTIMES = {
    "vue": ["vue@3.5.13/dist/vue.global.prod.js"],
    "react": ["react@18.3.1/umd/react.production.min.js", "react-dom@18.3.1/umd/react-dom.production.min.js"],
}


def shell(library: dict, kits: Path, dark: bool) -> str:
    """An empty page with the library loaded, in which `mount()` brings each part to life."""

    def tag(file: str) -> str:
        package, inner = re.fullmatch(r"(.+@[\d.]+)/(.+)", file).groups()
        path = (fetch(package, kits) / inner).resolve()
        if path.suffix == ".css":
            return link(path)
        if library.get("module") and file in library["files"]:  # a module cannot be loaded from a file: address
            return f"<script type=module>{path.read_text(encoding='utf-8')}</script>"
        return f'<script src="{path.as_uri()}"></script>'

    tags = "".join(map(tag, RUNTIMES[library["runtime"]] + library["files"]))
    script = f"const dark = {json.dumps(dark)};\n{(HERE / 'mount.js').read_text(encoding='utf-8')}"
    return f"<!doctype html><meta charset=utf-8><body>{tags}<script>{script}\n{library.get('set_up', '')}</script>"


@dataclass(eq=False)
class LibraryContent(Content):
    library: dict = field(default_factory=dict)

    def part(self, template: str, truth: dict | None = None, **given) -> str:
        """The place of one component. With `truth`, it is a control."""
        random = self.random
        template = re.sub(r"\[\[(.*?)\]\]", lambda choice: random.choice(choice[1].split("|")), template)
        template = re.sub(r"\$word", lambda _: random.choice(words.PLACES + words.STATUSES), template)
        given |= {"id": f"i{next(IDS)}", "unit": random.choice(words.AFFIXES), "sentence": words.sentence(random, 3, 9)}
        as_text = {name: json.dumps(value) if isinstance(value, bool) else value for name, value in given.items()}
        described = {"source": Template(template).substitute(as_text), "faces": self.library["faces"], **(truth or {})}
        return f'<div data-part="{html.escape(json.dumps(described))}"></div>'

    def field_part(self, typed: Typed, label: str, invalid: bool = False) -> str:
        kind = typed.kind if typed.kind in self.library else "input"
        state = ["disabled"] * typed.disabled + ["focused"] * (typed.focused and kind != "select")
        truth = {"type": "select" if kind == "select" else "input", "label": label, "text": typed.text, "state": state}
        return self.part(
            self.library[kind],
            truth | {"masked": typed.kind == "password"},
            type="password" if typed.kind == "password" else "text",
            value=typed.text,
            hint=typed.hint,
            label=label,
            disabled=typed.disabled,
            invalid=invalid,
        )

    def control(self, label: str, kind: str = "") -> str:
        return self.field_part(self.typed(label, kind), label if "$label" in self.library["input"] else "")

    def field(self) -> str:
        label, invalid = self.random.choice(words.LABELS), self.chance(0.12)
        own_label = "$label" in self.library["input"]
        control = self.field_part(self.typed(label), label * (own_label or self.label_place != "none"), invalid)
        return self.labelled(control, "" if own_label else label, invalid)

    def affixed(self, control: str) -> str:
        return control

    def toggle(self, kind: str, text: str | None = None) -> str:
        kind = kind if kind in self.library else "checkbox"
        label = self.random.choice(words.OPTIONS) if text is None else text
        checked, disabled = self.chance(0.5), self.chance(0.1) and "$disabled" in self.library[kind]
        state = ["checked" if checked else "unchecked"] + ["disabled"] * disabled
        truth = {"type": kind, "label": label, "state": state}
        return self.part(self.library[kind], truth, label=label, checked=checked, disabled=disabled)

    def button(self, extra: str = "") -> str:
        label, disabled = self.random.choice(words.ACTIONS), self.chance(0.1) and "$disabled" in self.library["button"]
        truth = {"type": "button", "label": label, "state": ["disabled"] * disabled}
        return self.part(self.library["button"], truth, label=label, disabled=disabled)

    def button_group(self) -> str:
        return div("x-row", self.some(self.button, 2, 3), f"gap: {self.random.randint(2, 6)}px")

    def badge(self) -> str:
        return self.part(self.library["pieces"][0])

    def kit_piece(self) -> str:
        return self.part(self.random.choice(self.library["pieces"]))

    brand_buttons = button_group
    tabs = alert = kit_piece
