"""Draw monospace rows to train the glyph classifier: `data FILE.npz`."""

import random
import re
import sys
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from local_eyes.engines.ocr.monospace import cells
from local_eyes.engines.page.lines import UNREAD
from scripts.training.text import corpus, fonts

ROWS, COLUMNS = 5, 32
DRAWING = cells.GLYPHS[96:-4]
ACCENTED = "éèêëáàâäãåçíìîïñóòôöõøúùûüßÉÄÖÜ£€©°±§«»“”‘’"
FOREIGN = "бгджзилпфцчшщыэюяДЖЗИЛПФЦЧШЯλπΩΣδ▶▲◆■□○★⚠⚡↑↓⇒≈≠≤√∞░▒═║╔╝"
PAGES = 3000
TRAINING_FAMILIES = fonts.NPM_MONO + fonts.SYSTEM_MONO * 3 + fonts.SYSTEM_MONO[:1] * 6


@cache
def load(path, size, ligatures=False):
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.RAQM if ligatures else ImageFont.Layout.BASIC)


def some_text(rng):
    if rng.random() < 0.5:
        text = corpus.jumble(rng, COLUMNS, rng.choice(["", "", "", "", DRAWING, "│││─", ACCENTED, FOREIGN]))
    else:
        text = ""
        while len(text) < COLUMNS - 6:
            text += (
                " " * rng.choice([0, 1, 1, 2, 5]) + rng.choice(corpus.source_lines(*corpus.TRAINING_PACKAGES)).strip()
            )
        text = text[rng.randint(0, max(0, len(text) - COLUMNS)) :]
        # Underscores are faint and easy to lose, and a 1 must not need figures around it.
        swaps = {" ": "_", "l": "1", "1": "l", "O": "0", "0": "O"}
        text = "".join(swaps.get(character, character) if rng.random() < 0.25 else character for character in text)
    return text[:COLUMNS].ljust(COLUMNS)


def colour_on(rng, paper, least):
    while True:
        colour = np.array([rng.choice([0, 255, rng.randint(0, 255), rng.randint(0, 255)]) for _ in range(3)])
        colour = paper + (colour - paper) * rng.choice([1, 1, 1, 0.5])
        if np.abs(colour - paper).mean() > least:
            return colour


class Sheet:
    """A few rows in one font, drawn as coverage, ink colour and paper colour, and mixed as a screen would."""

    def __init__(self, rng, families):
        self.rng = rng
        self.faces = fonts.faces(rng.choice(families))
        # Drawing larger and shrinking gives unhinted text; drawing at size gives hinted text.
        self.fine = rng.choice([1, 1, 3])
        self.size = (
            rng.choice([11, 12, 12, 13, 13, 14, 14, 15, 16, 17, 18] + [20, 24, 28] * (self.fine == 1)) * self.fine
        )
        self.shaped = rng.random() < 0.6
        self.pitch = load(self.faces[0], self.size, self.shaped).getlength("m" * 20) / 20
        self.leading = round(self.size / self.fine * rng.uniform(1.12, 1.6)) * self.fine
        self.margin = 12 * self.fine
        self.shape = (self.leading * ROWS + 2 * self.margin, (int(self.pitch * COLUMNS) // 3 * 3) + 2 * self.margin)
        self.lossy = rng.random() < 0.35
        # A chat app shrinks a screenshot, though not to where its cells are too small for the engine.
        self.shrink = (
            max(rng.uniform(0.5, 0.8), 5.2 * self.fine / self.pitch) if self.lossy and rng.random() < 0.7 else 1
        )
        level = rng.choice([rng.randint(0, 50), rng.randint(0, 50), rng.randint(235, 255), 255, rng.randint(0, 255)])
        self.base = np.clip([level + rng.randint(-12, 12) for _ in range(3)], 0, 255)
        self.coverage = Image.new("L", self.shape[::-1])
        self.draw = ImageDraw.Draw(self.coverage)
        self.ink = np.zeros((*self.shape, 3), np.float32)
        self.paper = np.full((*self.shape, 3), self.base, np.float32)

    def baseline(self, row):
        return self.margin + row * self.leading + round((self.leading / 2 + self.size * 0.33) / self.fine) * self.fine

    def write(self, row, text):
        rng, y = self.rng, self.baseline(row)
        band = slice(self.margin + row * self.leading, self.margin + (row + 1) * self.leading)
        colour = colour_on(rng, self.base, 60)
        self.ink[band.start if row else 0 :] = colour
        for token in re.finditer(r"[!-~]+|\S", text):
            x, end = (self.margin + column * self.pitch for column in token.span())
            face = rng.choices(self.faces, [8, 1, 1])[0]
            if abs(load(face, self.size, self.shaped).getlength("mi") - 2 * self.pitch) > 0.1:
                face = self.faces[0]
            font = load(face, self.size, self.shaped)
            if token[0] in DRAWING + FOREIGN:
                stand_in = fonts.faces(
                    "DejaVu Sans Mono"
                    if token[0] in "✓✗❯" + FOREIGN
                    else rng.choice(fonts.SYSTEM_MONO[:1] + fonts.SYSTEM_MONO[4:])
                )
                font = load(stand_in[0], round(self.pitch / 0.6))
            self.draw.text((x, y), token[0], 255, font, anchor="ls")
            if token[0] == "│" and rng.random() < 0.7:  # Terminals draw it from row to row.
                middle = round(x + self.pitch / 2)
                self.draw.rectangle((middle - self.fine // 2, band.start, middle + self.fine // 2, band.stop), 255)
            for part in re.finditer(r"\w+|\W+", token[0]):
                span = slice(round(x + part.start() * self.pitch), round(x + part.end() * self.pitch))
                if rng.random() < 0.5:
                    self.ink[band, span] = colour_on(rng, self.base, 60 if self.lossy else 14)
            span = slice(round(x), round(end))
            if rng.random() < 0.03:
                self.paper[band, span] = label = colour_on(rng, self.base, 10)
                self.ink[band, span] = colour_on(rng, label, 60)
            elif rng.random() < 0.05 and re.search("[a-z]{3}", token[0]):
                self.underline(x, end, y)
        if rng.random() < 0.05:  # An editor's frame around the current line, or its tint.
            tint = self.base + np.where(self.base < 128, 1, -1) * rng.randint(6, 20)
            thickness = rng.choice([self.fine, 2 * self.fine, 2 * self.fine, self.leading])
            self.paper[band][:thickness] = self.paper[band][-thickness:] = tint
        for gap in re.finditer(r"(?<= ) (?= )|^ (?= )", text):
            if rng.random() < 0.12:  # An editor's indent guide, on the cell's left edge.
                x = round(self.margin + gap.start() * self.pitch)
                self.draw.rectangle((x, band.start, x + self.fine - 1, band.stop), rng.randint(30, 160))

    def underline(self, start, end, baseline):
        wave = self.rng.choice([0, self.size / 12])
        xs = np.arange(start, end, self.size / 5)
        points = [(x, baseline + self.size * 0.16 + wave * (-1) ** index) for index, x in enumerate([*xs, end])]
        self.draw.line(points, 255, self.fine)

    def picture(self):
        rng = self.rng
        size = (self.shape[1] // self.fine, self.shape[0] // self.fine)
        coverage = np.asarray(self.coverage, np.float32) / 255
        if self.fine == 3 and rng.random() < 0.5:  # Subpixel antialiasing.
            coverage = cv2.blur(cv2.resize(coverage, (size[0] * 3, size[1]), interpolation=cv2.INTER_AREA), (3, 1))
            coverage = coverage.reshape(size[1], -1, 3)
        else:
            coverage = cv2.resize(coverage, size, interpolation=cv2.INTER_AREA)[..., None]
        ink, paper = self.ink[:: self.fine, :: self.fine], self.paper[:: self.fine, :: self.fine]
        pixels = (paper + (ink - paper) * np.maximum(coverage, 0) ** rng.uniform(0.6, 1.4)).round().astype(np.uint8)
        if rng.random() < 0.12 and self.shrink == 1:
            pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.03, 0.055) * self.size / self.fine)
        if self.shrink < 1:
            method = rng.choice([cv2.INTER_AREA, cv2.INTER_AREA, cv2.INTER_LINEAR])
            pixels = cv2.resize(pixels, None, fx=self.shrink, fy=self.shrink, interpolation=method)
        if self.lossy:
            pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(60, 92)])[1], 1)
        return pixels


def draw_page(rng, families=TRAINING_FAMILIES):
    sheet = Sheet(rng, families)
    texts = [some_text(rng) for _ in range(ROWS)]
    for row, text in enumerate(texts):
        if rng.random() < 0.03:  # Proportional text, which must come out as "not on this grid".
            font = load(fonts.faces(rng.choice(fonts.SYSTEM_PROSE))[0], sheet.size, True)
            sheet.ink[sheet.margin + row * sheet.leading :] = colour_on(rng, sheet.base, 60)
            prose = " ".join(rng.choices(corpus.phrases("en"), k=6))[:80]
            sheet.draw.text((sheet.margin, sheet.baseline(row)), prose, 255, font, anchor="ls")
            texts[row] = UNREAD * COLUMNS
        else:
            sheet.write(row, text)
    scale = min(1, sheet.shrink) / sheet.fine
    pixels, pitch = sheet.picture(), sheet.pitch * scale
    for row, text in enumerate(texts):
        left = sheet.margin * scale + rng.gauss(0, 0.06) * pitch
        baseline = sheet.baseline(row) * scale + rng.gauss(0, 0.07) * pitch
        ink = cells.ink_of(cells.cut_row(pixels, left, pitch, COLUMNS, baseline))
        if text[0] == UNREAD:
            text = "".join(UNREAD if level > 20 else " " for level in cells.cell_contrast(ink))
        yield cells.glyph_input(ink), [max(0, cells.GLYPHS.find(character)) for character in text]


if __name__ == "__main__":
    cv2.setNumThreads(1)
    generator = random.Random(0)
    inputs, labels = zip(*(row for _ in range(PAGES) for row in draw_page(generator)), strict=True)
    np.savez(sys.argv[1], inputs=np.stack(inputs), labels=np.array(labels, np.uint8))
