"""Draws marks on a screenshot, in the manners of common markup tools and of a hand."""

import io
import math
from random import Random

import numpy as np
import resvg_py
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from local_eyes.engines.imaging.geometry import Box, centre, height, width

PEN_COLOURS = (
    *("#ff0000", "#ff2600", "#ed1c24", "#f23c3c", "#fa3e3e", "#e61b1b", "#fc0d1b", "#ff3355", "#d92626", "#ff5500"),
    *("#ffaa00", "#22b14c", "#00f900", "#0433ff", "#00a2e8", "#ff40ff", "#a349a4", "#fc0e65", "#000000"),
)
HIGHLIGHTERS = ("#ffff00", "#ffe600", "#fff200", "#26e600", "#7cff5c", "#44e8ff", "#ff7ad9", "#ffb340")
NOTES = ("fix this", "too small", "Why is this here?", "should be blue", "wrong value", "move left 8px")


def _path(points) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _wobble(rng: Random, along: np.ndarray, waves=(1, 2, 3, 5)) -> np.ndarray:
    return sum(np.sin(wave * along + rng.uniform(0, 7)) * rng.random() / wave for wave in waves)


def _loop(rng: Random, box: Box, scale: float, power: float, hand: bool) -> str:
    """A superellipse: an oval with a power of 2, and nearly a box with 8."""
    (x, y), grown = centre(box), 1.25 if power == 2 else 1.05
    radii = [side / 2 * grown + rng.uniform(5, 14) * scale for side in (width(box), height(box))]
    turn = np.linspace(0, 2 * math.pi * (rng.uniform(0.95, 1.15) if hand else 1), 240) + rng.uniform(0, 7)
    unit = np.stack([np.sign(part) * np.abs(part) ** (2 / power) for part in (np.cos(turn), np.sin(turn))], 1)
    drift = hand * min(*radii, 50 * scale) * (0.07 * _wobble(rng, turn) + rng.uniform(-0.03, 0.03) * (turn - turn[0]))
    points = unit * (radii + drift[:, None])
    points[:, 1] += hand * rng.uniform(-0.1, 0.1) * radii[1] * unit[:, 0]
    return f'<path d="{_path(points + np.array([x, y]))}"/>'


def _arrow(rng: Random, box: Box, size: tuple[int, int], scale: float, thick: float, manner: str):
    """Its drawing and its tail."""
    for _ in range(100):
        way = np.array([math.cos(angle := rng.uniform(0, 2 * math.pi)), math.sin(angle)])
        halves = np.array([width(box), height(box)]) / 2
        tip = centre(box) - way * ((halves / np.abs(way)).min() + rng.uniform(2, 14) * scale)
        tail = tip - way * (length := rng.uniform(60, 200) * scale)
        if (tail > 20).all() and (tail < np.subtract(size, 20)).all():
            break
    side, head = way[::-1] * (1, -1), min(0.4 * length, rng.uniform(3.5, 5) * thick + 5 * scale)
    barbs = [tip - way * head + side * head * rng.uniform(0.45, 0.55) * sign for sign in (1, -1)]
    if manner == "tapered":
        necks = [tip - way * head * 0.85 + side * head * 0.2 * sign for sign in (1, -1)]
        outline = _path([tail, necks[0], barbs[0], tip, barbs[1], necks[1]])
        return f'<path d="{outline}Z" fill="currentColor" stroke-width="1.5"/>', tail
    share = np.linspace(0, 1, 40)[:, None]
    bend = length * rng.uniform(-0.6, 0.6) * (manner in ("bent", "hand")) * share * (1 - share) ** 2
    shaft = (
        tail + (tip - tail) * share + side * (bend + (manner == "hand") * _wobble(rng, 4 * share) * scale * (1 - share))
    )
    closed = 'Z" fill="currentColor' * (manner == "filled")
    return f'<path d="{_path(shaft)}"/><path d="{_path([barbs[0], tip, barbs[1]])}{closed}"/>', tail


def _layer(shapes: str, size: tuple[int, int], colour: str, thick: float) -> Image.Image:
    pen = f'color="{colour}" stroke="{colour}" stroke-width="{thick}" stroke-linecap="round" stroke-linejoin="round"'
    frame = f'xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}"'
    svg = f'<svg {frame}><g fill="none" {pen}>{shapes}</g></svg>'
    return Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True)))).convert("RGBA")


def _highlighted(image: Image.Image, rng: Random, box: Box, scale: float) -> tuple[Image.Image, dict]:
    manner, colour = rng.choice(("multiplied", "clear")), rng.choice(HIGHLIGHTERS)
    x0, x1 = box[0] - rng.uniform(0, 10) * scale, box[2] + rng.uniform(0, 14) * scale
    thick, y, hand = height(box) + rng.uniform(3, 9) * scale, centre(box)[1], rng.random() < 0.4
    along = np.linspace(x0, x1, 30)
    shape = _path(zip(along, y + hand * 1.5 * scale * _wobble(rng, along / (60 * scale)), strict=True))
    layer = _layer(f'<path d="{shape}" stroke-linecap="{"round" if hand else "butt"}"/>', image.size, colour, thick)
    tint, cover = Image.new("RGB", image.size, colour), layer.getchannel("A")
    dark = sum(image.getpixel((box[0] - 2, box[1] - 2))) < 400
    if manner == "clear" or dark:
        tinted = Image.blend(image, tint, rng.uniform(0.35, 0.55))
    else:
        tinted = ImageChops.multiply(image, tint)
    how = f"{manner} {colour} {'by hand' * hand} {'on dark' * dark}"
    return Image.composite(tinted, image, cover), {"box": cover.getbbox(), "how": how}


def marked(image: Image.Image, rng: Random, kind: str, target: Box, scale: float) -> tuple[Image.Image, dict]:
    """The picture with one mark on the target, and that mark's truth."""
    truth = {"kind": kind, "target": target, "note": None}
    if kind == "highlight":
        image, drawn = _highlighted(image, rng, target, scale)
        return image, truth | drawn
    colour, thick = (
        rng.choice(PEN_COLOURS),
        rng.choice((2, 3, 3, 4, 5, 6)) * rng.choice((scale, scale, max(1, scale / 2))),
    )
    if kind == "arrow":
        manner = rng.choice(("open", "filled", "tapered", "bent", "hand"))
        shapes, tail = _arrow(rng, target, image.size, scale, thick, manner)
    elif (
        manner := rng.choice(("neat", "neat", "hand") if kind == "box" else ("neat", "hand"))
    ) == "neat" and kind == "box":
        x0, y0, x1, y1 = (
            side + sign * rng.uniform(4, 16) * scale for side, sign in zip(target, (-1, -1, 1, 1), strict=True)
        )
        radius = rng.choice((0, 0, 4, 8)) * scale
        shapes = f'<rect x="{x0}" y="{y0}" width="{x1 - x0}" height="{y1 - y0}" rx="{radius}" stroke-linejoin="miter"/>'
    else:
        shapes = _loop(rng, target, scale, 2 if kind == "circle" else 8, manner == "hand")
    layer, image = _layer(shapes, image.size, colour, thick), image.convert("RGBA")
    box = layer.getbbox()
    if rng.random() < 0.35 and colour != "#000000":
        font, note = ImageFont.load_default(rng.uniform(16, 26) * scale), rng.choice(NOTES)
        x, y = tail if kind == "arrow" else (centre(box)[0], box[3])
        below = y >= centre(target)[1]
        half, y = font.getlength(note) / 2, y + (font.size if below else -font.size)
        if font.size < y < image.height - font.size and 2 * half < image.width:
            x = min(max(x, half + 2), image.width - half - 2)
            ImageDraw.Draw(layer).text((x, y), note, colour, font, "mm", stroke_width=scale * rng.choice((0, 0.5)))
            truth["note"] = note
    if shadowed := rng.random() < 0.25:
        shade = layer.getchannel("A").filter(ImageFilter.GaussianBlur(2 * scale)).point(lambda level: level * 0.45)
        image.paste("black", (round(scale), round(2 * scale)), shade)
    image.alpha_composite(layer)
    return image.convert("RGB"), truth | {"box": box, "how": f"{manner} {colour} {thick:.1f} px {'shadow' * shadowed}"}
