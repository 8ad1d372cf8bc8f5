"""Draw the damage network's training data: lines that are whole, overprinted, sliced or cut short.

python -m scripts.training.damage.data DATA.npz SCREENS [--lines N] [--seed N]

SCREENS is a set of `templates` that `scripts.training.controls.data` wrote. Its text is mixed with lines drawn here.
"""

import argparse
import json
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from local_eyes.engines.checks.layout.damage_input import CELL_WIDTH, CUT_CELL, GAP_COLUMNS, framed, strip
from local_eyes.engines.imaging.geometry import height, intersection, shift, union, width
from local_eyes.engines.imaging.ink import grey
from scripts.training.controls import words
from scripts.training.text import corpus, fonts

OVERPRINTED, SLICED, CUT = range(3)
UNKNOWN = -1
# Room around a line on its canvas, in pixels.
ROOM = 48
END_CELLS = 9
FAMILIES = [*fonts.SYSTEM_PROSE * 2, "Noto Sans", "Roboto Condensed", "Inter Light", "Roboto Black", "Roboto Light"]
FAMILIES += ["Open Sans Extrabold", "DejaVu Serif", "Liberation Mono", "JetBrains Mono", "Liberation Sans"]
SCRIPTS = {"zh_CN": "Noto Sans CJK SC", "ja": "Noto Sans CJK JP", "ko": "Noto Sans CJK KR", "ar": "Noto Sans Arabic"}
SCRIPTS |= {"hi": "Noto Sans Devanagari", "th": "Noto Sans Thai", "he": "Noto Sans Hebrew", "vi": "Noto Sans"}
SCRIPTS |= {"ru": "Roboto", "zh_TW": "Noto Serif CJK TC", "de": "Inter", "el": "Open Sans"}


def ink_box(mask):
    x, y, w, h = cv2.boundingRect(mask.astype(np.uint8))
    return x, y, x + w, y + h


def wording(random):
    """Some text and a font family that can show it."""
    kind, family = random.random(), random.choice(FAMILIES)
    if kind < 0.17:
        language = random.choice(list(SCRIPTS))
        return random.choice(corpus.phrases(language))[:14], SCRIPTS[language]
    if kind < 0.27:
        return corpus.jumble(random, random.randint(2, 14)), family
    if kind < 0.42:
        return words.value(random)[:22], family
    text = " ".join(random.choice(corpus.phrases("en")).split()[: random.randint(1, 4)])[:22]
    return random.choice([text, text, text, text.title(), text.upper()]), family


def draw_line(random):
    """One line's coverage from 0 to 1, cropped to its ink."""
    text, family = wording(random)
    size = random.choice([11, 12, 13, 14, 14, 15, 16, 16, 18, 21, 24, 28, 32])
    zoom = 3 if size < 20 and random.random() < 0.5 else 1  # drawn larger and shrunk, text loses its hinting
    font = ImageFont.truetype(random.choices(fonts.faces(family), [6, 3, 1])[0], size * zoom)
    sheet = Image.new("L", ((len(text) + 4) * size * zoom, 3 * size * zoom))
    pen, left, baseline = ImageDraw.Draw(sheet), 2 * size * zoom, 2 * size * zoom
    pen.text((left, baseline), text, 255, font, anchor="ls")
    extra = random.random()
    if extra < 0.12:
        y = baseline + size * zoom * random.choice([0.1, 0.15, 0.2, -0.3])  # underlined or struck out
        pen.line([left, y, left + font.getlength(text), y], 255, zoom * max(1, size // 14))
    elif extra < 0.2:
        icons = ImageFont.truetype(random.choice(fonts.icon_fonts()), size * zoom)
        pen.text((size * zoom // 2, baseline), chr(random.randint(0xF000, 0xF2FF)), 255, icons, anchor="ls")
    mask = np.asarray(sheet.reduce(zoom))
    x0, y0, x1, y1 = ink_box(mask > 40)
    if y1 - y0 < 6 or x1 - x0 < 6:
        return draw_line(random)
    return (mask[y0:y1, x0:x1] / np.float32(255)) ** random.uniform(0.7, 1.3)


def paint(canvas, mask, x, y, level):
    box = x, y, x + mask.shape[1], y + mask.shape[0]
    x0, y0, x1, y1 = intersection(box, (0, 0, canvas.shape[1], canvas.shape[0]))
    if x0 < x1 and y0 < y1:
        canvas[y0:y1, x0:x1] += (level - canvas[y0:y1, x0:x1]) * mask[y0 - y : y1 - y, x0 - x : x1 - x]
    return x0, y0, x1, y1


def drawn_scene(random, masks):
    """A line among what pages put near lines: other lines, borders, gradients and shadows."""
    mask = random.choice(masks)
    tall, wide = mask.shape
    background = random.choice([255, 255, 245, 235, random.uniform(0, 255), random.uniform(0, 70)])
    ink = background * random.uniform(0, 0.8) if background > 150 else 255 - (255 - background) * random.uniform(0, 0.7)
    canvas = np.full((tall + 2 * ROOM, wide + 2 * ROOM), background, np.float32)
    if random.random() < 0.15:
        blotches = np.float32([[random.gauss(0, 0.12) for _ in range(random.choice([2, 12]))]])
        canvas += cv2.resize(blotches.reshape(2, -1), canvas.shape[::-1], interpolation=cv2.INTER_CUBIC) * (
            ink - background
        )
    if random.random() < 0.06:
        paint(canvas, cv2.blur(mask, (2, 2)) * random.uniform(0.2, 0.7), ROOM + random.randint(0, 1), ROOM + 1, 0)
    box = paint(canvas, mask, ROOM, ROOM, ink)
    for side in (-1, 1):
        other, gap = random.choice(masks), random.randint(0, tall // 2)
        if random.random() < 0.2:
            paint(canvas, other, ROOM, box[3] + gap if side > 0 else ROOM - gap - other.shape[0], ink)
    if random.random() < 0.2:
        dx, dy = random.randint(2, tall), random.randint(1, tall // 2)
        corners = (ROOM - dx, ROOM - dy - 1), (box[2] + dx, box[3] + dy)
        cv2.rectangle(canvas, *corners, random.uniform(0, 255), random.choice([1, 1, 2]))
    if random.random() < 0.05:
        canvas[:, random.randint(box[0], box[2])] = random.uniform(0, 255)
    return canvas, box, background, ink


def real_scenes(folder):
    for row in map(json.loads, (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()):
        if row["faults"]:
            continue
        page = cv2.copyMakeBorder(grey(cv2.imread(folder / row["file"])), *[2 * ROOM] * 4, cv2.BORDER_REPLICATE)
        for mark in row["marks"]:
            x0, y0, x1, y1 = shift(mark["box"], 2 * ROOM, 2 * ROOM)
            if not mark.get("text") or not 8 < y1 - y0 < 60 or x1 - x0 > 16 * (y1 - y0):
                continue
            crop = page[y0:y1, x0:x1].astype(int)
            background = np.bincount(crop.ravel()).argmax()
            ink = crop.flat[abs(crop - background).argmax()]
            x0, y0, x1, y1 = box = shift(ink_box(abs(crop - background) > 0.3 * abs(ink - background)), x0, y0)
            if abs(ink - background) > 25 and height(box) > 5 and width(box) > 5:
                around = page[y0 - ROOM : y1 + ROOM, x0 - ROOM : x1 + ROOM].copy()
                yield around, shift(box, ROOM - x0, ROOM - y0), float(background), float(ink)


def overprint(random, masks, canvas, box, background, ink):
    other = random.choice(masks)
    zoom = height(box) / other.shape[0] * random.choice([1, random.uniform(0.8, 1.25), random.uniform(0.5, 1.6)])
    other = cv2.resize(other, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    drop = (height(box) - other.shape[0]) / 2 + random.uniform(-1, 1) * height(box) * random.choice([0.1, 0.35, 0.7])
    level = random.choice(
        [ink, ink, *[background + (ink - background) * random.uniform(0.35, 1.8)] * 3, 255 * (background > ink)]
    )
    x = box[0] + round(random.uniform(-0.1, 0.6) * width(box))
    second = paint(canvas, other, x, box[1] + round(drop), np.clip(level, 0, 255))
    shared = intersection(box, second)
    seen = random.choice([union([box, second]), union([box, second]), box]) if abs(level - background) > 12 else box
    margin = height(box) * 0.3
    spans = [(SLICED, seen[0], seen[2], UNKNOWN)]
    spans.append((OVERPRINTED, shared[0] - 2 * margin, shared[2] + 2 * margin, UNKNOWN))
    if random.random() < 0.12 and seen != box:  # a paragraph with too small a line height
        third = paint(canvas, random.choice(masks), box[0], box[1] - round(drop), ink)
        seen = union([seen, third])
        spans.insert(0, (OVERPRINTED, seen[0], seen[2], UNKNOWN))
    if height(shared) > 0.3 * min(height(box), height(second)):
        spans.append((OVERPRINTED, shared[0] + margin, shared[2] - margin, 1))
    return seen, spans


def hide(random, canvas, where, background):
    """Cover a part of the canvas as the outside of a box would, with or without a border."""
    canvas[where] = random.choice([background, background, random.uniform(0, 255)])


def slice_off(random, canvas, box, background, ink):
    x0, y0, x1, y1 = box
    body = np.flatnonzero((rows := abs(canvas[y0:y1, x0:x1] - background).sum(axis=1)) > 0.45 * rows.max())
    lost = max(2, round((body[-1] - body[0]) * random.uniform(0.25, 0.6)))
    if random.random() < 0.7:
        y1 = max(y0 + 4, y0 + body[-1] + 1 - lost)
        hide(random, canvas, np.s_[y1:], background)
    else:
        y0 = min(y1 - 4, y0 + body[0] + lost)
        hide(random, canvas, np.s_[:y0], background)
    return (x0, int(y0), x1, int(y1)), [(SLICED, x0, x1, 1)]


def end_early(random, canvas, box, background, ink):
    """End the line through a letter, or between two, which leaves it whole. Also says which it was."""
    x0, y0, x1, y1 = box
    cover = abs(canvas[y0:y1] - background).max(axis=0) / abs(ink - background)
    depth, through = max(2, round(height(box) * 0.16)), random.random() < 0.45
    places = range(x0 + height(box), x1 - depth)
    if through:
        places = [x for x in places if cover[x - depth : x + depth].min() > 0.4]
    else:
        places = [x for x in places if cover[x] < 0.12 < cover[x - 1]]
    if not places:
        return box, False
    x = random.choice(places)
    canvas[:, x:] = background
    hide(random, canvas, np.s_[:, x + (0 if through else random.randint(0, depth + 1)) :], background)
    return (x0, y0, x, y1), through


def scene(random, masks, real):
    canvas, *line = random.choice(real) if random.random() < 0.4 else drawn_scene(random, masks)
    return canvas.astype(np.float32), *line


def photographed(random, canvas, box):
    """The strip as the product would make it, from a picture that may be a JPEG and a box that may be loose."""
    picture = canvas.clip(0, 255).astype(np.uint8)
    if random.random() < 0.12:
        picture = cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, random.randint(45, 90)])[1], 0)
    slack = random.choice([0, 0, 0.08, 0.08, 0.2, 0.4]) * height(box)
    box = tuple(edge + round(way * random.random() * slack) for edge, way in zip(box, (-1, -1, 0.5, 1), strict=True))
    piece = strip(picture, box)
    return piece, framed(box), np.full((3, piece.shape[1] // CELL_WIDTH), UNKNOWN, np.int8)


def whole_line(random, masks, real):
    canvas, *line = scene(random, masks, real)
    kind = random.random()
    if kind < 0.36:
        box, spans = overprint(random, masks, canvas, *line)
    elif kind < 0.43:
        box, spans = slice_off(random, canvas, *line)
    else:
        box, spans = line[0], []
    piece, frame, labels = photographed(random, canvas, box)
    labels[[OVERPRINTED, SLICED]] = 0
    labels[CUT, CUT_CELL] = UNKNOWN if spans else 0
    x = np.interp(np.arange(labels.shape[1]) + 0.5, (0, (piece.shape[1] - GAP_COLUMNS) / CELL_WIDTH), frame[::2])
    for channel, start, end, label in spans:
        labels[channel, (x >= start) & (x <= end)] = label
    return piece, labels


def line_end(random, masks, real):
    """A line teaches one thing about cuts however long it is, so these lessons keep only its end."""
    canvas, *line = scene(random, masks, real)
    (x0, y0, x1, y1), cut = end_early(random, canvas, *line)
    piece, _, labels = photographed(random, canvas, (max(x0, x1 - 3 * (y1 - y0)), y0, x1, y1))
    labels[CUT, CUT_CELL] = cut
    return piece[:, -END_CELLS * CELL_WIDTH :], labels[:, -END_CELLS:]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("screens", type=Path)
    parser.add_argument("--lines", type=int, default=90_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    random, count = Random(options.seed), options.lines
    masks = [draw_line(random) for _ in range(count // 8)]
    real = list(real_scenes(options.screens))
    lessons = (lesson(random, masks, real) for _ in range(count) for lesson in (whole_line, line_end))
    pieces, labels = zip(*lessons, strict=True)
    np.savez(options.data, strips=np.hstack(pieces), labels=np.hstack(labels))
    print(f"{count} lines, from {len(masks)} drawn and {len(real)} real ones")


if __name__ == "__main__":
    main()
