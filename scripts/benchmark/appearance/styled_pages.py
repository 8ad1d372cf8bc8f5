"""Pages of text, buttons, fields and cards in random styles, drawn by Chromium, with the style sheet as their truth."""

import colorsys
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from random import Random

from PIL import Image

SYSTEM_FONTS = ("Liberation Sans", "Inter", "Roboto", "Open Sans", "DejaVu Sans", "Noto Sans", "Liberation Serif")
WEB_FONTS = (
    "lato",
    "poppins",
    "source-sans-3",
    "ibm-plex-sans",
    "nunito",
    "montserrat",
    "geist",
    "ubuntu",
    "work-sans",
)
WORDS = (
    *("Save changes", "Cancel", "Add user", "Invoices", "Export CSV", "SUBMIT"),
    *("Total (net)", "jane@example.com", "42", "1,280.50", "Settings", "Your order is on its way"),
    *("Sign in", "overview", "Password reset", "Apply", "Monthly revenue", "Next"),
    *("Delete project", "2026-03-14", "No results found", "Quantity", "Billing address", "OK"),
    *("new message", "Search customers", "View all", "Updated 3 days ago"),
)
SIZES = (11, 12, 12, 13, 13, 14, 14, 14, 15, 16, 16, 18, 20, 24)
SCALES = (1, 1, 2, 1.25, 1, 1.5)
COLUMNS, ROWS, CELL = 3, 8, (340, 84)


def screenshot(html: str, target: Path, size: tuple[int, int], scale: float, *flags: str) -> None:
    target.with_suffix(".html").write_text(html, encoding="utf-8")
    with tempfile.TemporaryDirectory() as profile:
        command = [shutil.which("chromium"), "--headless", "--disable-gpu", "--hide-scrollbars", "--no-first-run"]
        command += ["--disable-background-networking", "--disable-component-update", f"--user-data-dir={profile}"]
        command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        command += [f"--window-size={size[0]},{size[1]}", f"--force-device-scale-factor={scale}", *flags]
        command += [f"--screenshot={target}", target.with_suffix(".html").resolve().as_uri()]
        subprocess.run(command, check=True, capture_output=True)


def _colour(rng: Random, light: tuple[float, float], vivid: float) -> str:
    rgb = colorsys.hls_to_rgb(rng.random(), rng.uniform(*light), rng.uniform(0, 1) * vivid)
    return "#" + bytes(round(255 * level) for level in rgb).hex()


def _page(rng: Random, font: str, scale: float) -> tuple[str, list[dict]]:
    dark = rng.random() < 0.3
    backgrounds, inks, lines = (
        ((0.05, 0.16), (0.6, 0.95), (0.28, 0.4)) if dark else ((0.96, 1), (0.1, 0.5), (0.7, 0.88))
    )
    page, palette = _colour(rng, backgrounds, 0.3), [_colour(rng, inks, vivid) for vivid in (0.2, 0.2, 0.3, 0.8, 0.8)]
    parts, truth = [], []
    for place in range(COLUMNS * ROWS):
        kind, text = rng.choice(("text", "text", "button", "button", "input", "card")), rng.choice(WORDS)
        size, weight, color = rng.choice(SIZES), rng.choice((400, 400, 700, 600)), rng.choice(palette)
        x, y = 24 + place % COLUMNS * CELL[0], 20 + place // COLUMNS * CELL[1]
        wide = min(300, 40 + round(0.62 * size * len(text))) if kind == "button" else 300
        high = 68 if kind == "card" else size + rng.choice((16, 20, 24))
        fill, edge, radius = (
            _colour(rng, backgrounds, 0.3),
            _colour(rng, lines, 0.3),
            rng.choice((0, 2, 4, 6, 8, 12, 16, 99)),
        )
        thick, shadow = rng.choice((1, 1, 1, 2)), "0 1px 3px #0003" if rng.random() < 0.25 else "none"
        if kind == "text":
            fill, thick, shadow = page, 0, "none"
        elif kind == "button" and rng.random() < 0.65:
            fill, color, thick = _colour(rng, (0.25, 0.45), 1), "#ffffff", 0
        parts.append(
            f'<div style="left:{x}px;top:{y}px;width:{wide}px;height:{high}px;font:{weight} {size}px {font};'
            f"color:{color};background:{fill};border:{thick}px solid {edge};border-radius:{radius}px;"
            f"box-shadow:{shadow};"
            f'justify-content:{"center" if kind == "button" else "start"}">{text}</div>'
        )
        style = {"background": fill}
        if kind != "card":
            style |= {"color": color, "font_size": size * scale, "bold": weight > 500}
        if kind != "text":
            style |= {
                "radius": min(radius, high / 2) * scale,
                "border": f"{int(thick * scale)}px {edge}" if thick else "",
            }
        box = [round(side * scale) for side in (x, y, x + wide, y + high)]
        truth.append({"type": kind, "text": text, "box": box, "style": style})
    common = "position:absolute;box-sizing:border-box;display:flex;align-items:center;padding:0 12px;white-space:nowrap"
    return f"<style>body{{background:{page}}}div{{{common}}}</style>{''.join(parts)}", truth


def draw(folder: Path, seed: int) -> None:
    """A page for each font. Smoothing, hinting and the file's format vary from page to page."""
    packages = [f"@fontsource/{font}@5" for font in WEB_FONTS]
    subprocess.run(["npm", "install", "--ignore-scripts", "--silent", "--prefix", folder, *packages], check=True)
    rng, rows = Random(seed), []
    for number, font in enumerate((*SYSTEM_FONTS, *WEB_FONTS)):
        faces = "".join(
            f"@font-face{{font-family:{font};font-weight:{weight};"
            f"src:url(node_modules/@fontsource/{font}/files/{font}-latin-{weight}-normal.woff2)}}"
            for weight in (400, 700) * (font in WEB_FONTS)
        )
        scale, file = rng.choice(SCALES), folder / f"{seed}-{number:02}.png"
        body, truth = _page(rng, font, scale)
        flags = [rng.choice(("--disable-lcd-text", "--enable-lcd-text"))]
        flags += [f"--font-render-hinting={rng.choice(('none', 'slight', 'full'))}"]
        screenshot(f"<!doctype html><style>{faces}</style>{body}", file, (1050, 860), scale, *flags)
        if rng.random() < 0.15:
            Image.open(file).convert("RGB").save(file := file.with_suffix(".jpg"), quality=85)
        rows.append({"file": file.name, "font": font, "scale": scale, "flags": flags, "items": truth})
    (folder / f"truth-{seed}.json").write_text(json.dumps(rows))
