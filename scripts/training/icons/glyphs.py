"""Draws the icons of Iconify's sets, and letters, large and in white on black."""

import io
import json
import random
import re
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image, ImageDraw, ImageFont

from local_eyes.engines.imaging.pixels import Pixels
from scripts.training.icons.labels import label_of

MASTER_PX, MARGIN_PX = 96, 8
CELL_PX = MASTER_PX + 2 * MARGIN_PX
SHEET_COLUMNS = 16
# Sets with many weights and sizes of each icon would otherwise outweigh the rest.
MOST_OF_A_CLASS, MOST_OTHERS = 10, 450
DEFAULT_FRAME = {"left": 0, "top": 0, "width": 16, "height": 16}
_CELL = '<svg x="{x}" y="{y}" width="{side}" height="{side}" viewBox="{left} {top} {width} {height}">{body}</svg>'
_UNUSUAL = re.compile(r"twotone|two-tone|duotone|broken|badged|alerted|rtl")
# Letters that look like none of the classes.
LETTERS = "".join(char for char in string.ascii_letters + string.digits + "@#$%&" if char not in "xXvViIl1tQ")


@dataclass(frozen=True)
class Glyph:
    label: str
    source: str
    ink: Pixels


def icons_of(folder: Path) -> Iterator[Glyph]:
    """A fair sample of one set's package."""
    icon_set = json.loads((folder / "icons.json").read_text())
    names = defaultdict(list)
    for name, icon in icon_set["icons"].items():
        if not icon.get("hidden") and not _UNUSUAL.search(name):
            names[label_of(folder.name, name)].append(name)
    names.pop(None, None)
    rng = random.Random(folder.name)
    chosen = [
        (label, name)
        for label, alike in names.items()
        for name in rng.sample(alike, min(len(alike), MOST_OF_A_CLASS if label else MOST_OTHERS))
    ]
    frame = {key: icon_set.get(key, default) for key, default in DEFAULT_FRAME.items()}
    inks = _drawn([frame | icon_set["icons"][name] for _, name in chosen])
    for (label, name), ink in zip(chosen, inks, strict=True):
        if ink.any():
            yield Glyph(label, f"{folder.name}:{name}", ink)


def _drawn(icons: Sequence[dict]) -> Pixels:
    rows = -(-len(icons) // SHEET_COLUMNS)
    cells = "".join(
        _CELL.format(
            x=place % SHEET_COLUMNS * CELL_PX + MARGIN_PX,
            y=place // SHEET_COLUMNS * CELL_PX + MARGIN_PX,
            side=MASTER_PX,
            **icon,
        )
        for place, icon in enumerate(icons)
    )
    size = f'width="{SHEET_COLUMNS * CELL_PX}" height="{rows * CELL_PX}"'
    sheet = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{cells}</svg>'
    alpha = np.asarray(Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=sheet, skip_system_fonts=True)))))
    by_cell = alpha[..., 3].reshape(rows, CELL_PX, SHEET_COLUMNS, CELL_PX).swapaxes(1, 2)
    return by_cell.reshape(-1, CELL_PX, CELL_PX)[: len(icons)]


def letters(fonts: Sequence[Path], count: int) -> Iterator[Glyph]:
    """One to three characters, as in a badge, an avatar or a page number."""
    rng = random.Random(0)
    for _ in range(count):
        text = "".join(rng.choices(LETTERS, k=rng.choice((1, 1, 1, 2, 2, 3))))
        font = ImageFont.truetype(rng.choice(fonts), MASTER_PX // max(1.2, len(text)))
        sheet = Image.new("L", (CELL_PX, CELL_PX))
        ImageDraw.Draw(sheet).text((CELL_PX / 2, CELL_PX / 2), text, 255, font, "mm")
        yield Glyph("", f"letters:{text}", np.asarray(sheet))
