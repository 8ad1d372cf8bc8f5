"""Render code, terminals, editors, prose and tables in Chromium, with their truth: `text_pages FOLDER [SEED]`."""

import html
import json
import random
import re
import subprocess
import sys
import textwrap
from pathlib import Path

from PIL import Image

from scripts.training.text import corpus, fonts

WIDTH, HEIGHT = 1000, 440
DENSITIES = (1, 1.25, 1.5, 2)
PANELS = ["code", "code", "code", "terminal", "terminal", "terminal", "editor", "editor", "prose", "columns", "table"]
# Background, text, dim text, then the colours of tokens.
THEMES = [
    "#1e1e1e #d4d4d4 #858585 #569cd6 #ce9178 #6a9955 #dcdcaa",
    "#ffffff #1f2328 #8c959f #cf222e #0a3069 #6e7781 #8250df",
    "#002b36 #93a1a1 #586e75 #859900 #2aa198 #586e75 #268bd2",
    "#fdf6e3 #586e75 #93a1a1 #859900 #2aa198 #93a1a1 #b58900",
    "#282a36 #f8f8f2 #6272a4 #ff79c6 #f1fa8c #6272a4 #50fa7b",
    "#000000 #c0c0c0 #707070 #3b3bee #cd0000 #00cd00 #cdcd00",
    "#300a24 #ffffff #a08a9a #729fcf #8ae234 #ef2929 #fce94f",
]
TOKEN = re.compile(
    r"(\b(?:def|class|if|else|for|in|return|import|const|try|not)\b)|('.*?'|\".*?\")|(# .*|// .*)|(\w+(?=\())"
)
TERMINALS = (Path(__file__).parent / "terminal_samples.txt").read_text(encoding="utf-8").split("%%\n")


def coloured(text, theme):
    styles = ["font-weight:bold", "", "font-style:italic", ""]

    def paint(match):
        return f'<span style="color:{theme[2 + match.lastindex]};{styles[match.lastindex - 1]}">{match[0]}</span>'

    return TOKEN.sub(paint, html.escape(text, quote=False))


def source(rng):
    lines = corpus.source_lines(*corpus.BENCH_PACKAGES)
    start = rng.randrange(len(lines) - 16)
    return textwrap.dedent("\n".join(line[:84] for line in lines[start : start + 16])).strip("\n")


def monospace_panel(rng, kind, family):
    theme = rng.choice(THEMES).split()
    text = textwrap.dedent(rng.choice(TERMINALS)).rstrip() if kind == "terminal" else source(rng)
    size = rng.choice([12, 13, 14, 15])
    font = f"font:{size}px/{rng.choice([1.2, 1.35, 1.5, 1.6])} '{family}';margin:0;padding:10px 12px"
    body = f'<pre style="{font}">{coloured(text, theme)}</pre>'
    aside = []
    if kind == "editor":
        first = rng.choice([1, 1, 92, 340])
        numbers = "\n".join(str(first + row) for row in range(text.count("\n") + 1))
        aside = ["EXPLORER", "server.py", "settings.toml", "test_queue.py", "Outline"]
        sidebar = (
            f'<div style="font:13px/22px Inter;padding:14px;width:130px;background:#8882">{"<br>".join(aside)}</div>'
        )
        body = f'{sidebar}<pre style="{font};color:{theme[2]};text-align:right">{numbers}</pre>{body}'
    style = f"display:flex;background:{theme[0]};color:{theme[1]}"
    return style, body, "\n".join([*aside, text])


def prose_panel(rng, kind, family):
    theme = rng.choice(THEMES).split()
    style = f"background:{theme[0]};color:{theme[1]};font:{rng.choice([12, 13, 14, 16])}px/1.45 '{family}';padding:16px"
    phrases = corpus.phrases("en")
    if kind == "table":
        names = [phrase for phrase in phrases if 4 < len(phrase) < 24]
        rows = [
            [rng.choice(names), str(rng.randint(0, 12)), f"{rng.random() * 900:.2f}", rng.choice(names)]
            for _ in range(10)
        ]
        cell = f'<td style="padding:4px 14px;border:{rng.choice([0, 1])}px solid {theme[2]}">'
        body = "".join("<tr>" + "".join(cell + html.escape(value) for value in row) for row in rows)
        return (
            style,
            f'<table style="border-collapse:collapse">{body}</table>',
            "\n".join("  ".join(row) for row in rows),
        )
    text = " ".join(phrase.rstrip(".") + "." for phrase in rng.sample([p for p in phrases if 40 < len(p) < 110], 12))
    return style, f'<div style="columns:{2 if kind == "columns" else 1};width:760px">{html.escape(text)}</div>', text


def font_faces():
    rules = []
    for family in fonts.HELD_OUT_MONO + fonts.NPM_MONO:
        for path, extra in zip(fonts.faces(family), ["", "font-weight:bold", "font-style:italic"], strict=True):
            rules.append(f"@font-face{{font-family:'{family}';src:url({path.as_uri()});{extra}}}")
    return "".join(rules)


def render(folder, rng, density):
    """All the panels of one density, drawn as one page and cut apart."""
    panels = []
    for kind in PANELS:
        if kind in ("code", "terminal", "editor"):
            family = rng.choice(
                rng.choice([fonts.HELD_OUT_MONO, fonts.HELD_OUT_MONO, fonts.NPM_MONO + fonts.SYSTEM_MONO])
            )
            panels.append((kind, family, *monospace_panel(rng, kind, family)))
        else:
            family = rng.choice(fonts.SYSTEM_PROSE)
            panels.append((kind, family, *prose_panel(rng, kind, family)))
    page, shot = folder / "page.html", folder / "page.png"
    frame = f"height:{HEIGHT}px;box-sizing:border-box;overflow:hidden"
    body = "".join(f'<div style="{frame};{style}">{content}</div>' for _, _, style, content, _ in panels)
    page.write_text(f"<!doctype html><meta charset=utf-8><style>body{{margin:0}}{font_faces()}</style>{body}", "utf-8")
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--hide-scrollbars"]
    options += [f"--force-device-scale-factor={density}", f"--window-size={WIDTH},{HEIGHT * (len(panels) + 1)}"]
    subprocess.run(["chromium", *options, f"--screenshot={shot}", page.as_uri()], check=True, capture_output=True)
    with Image.open(shot) as whole:
        for index, (kind, family, _, _, text) in enumerate(panels):
            name = f"{kind}-{density}x-{index}.png"
            whole.crop((0, index * HEIGHT * density, whole.width, (index + 1) * HEIGHT * density)).save(folder / name)
            yield {"file": name, "kind": kind, "font": family, "held_out": family in fonts.HELD_OUT_MONO, "text": text}
    page.unlink()
    shot.unlink()


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    target.mkdir(parents=True, exist_ok=True)
    generator = random.Random(int(sys.argv[2]) if sys.argv[2:] else 0)
    truths = [truth for density in DENSITIES for truth in render(target, generator, density)]
    (target / "truth.jsonl").write_text("".join(json.dumps(truth) + "\n" for truth in truths), encoding="utf-8")
