"""Draws icons as screenshots show them: small, in any weight and tone, blurred, compressed or with a badge."""

import argparse
import random
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.screen.icons.encoding import NAMES, network_input
from scripts.training.icons.glyphs import CELL_PX, Glyph, icons_of, letters

SETS = Path(__file__).with_name("sets.txt").read_text().split()
# Nothing is trained on these, so their scores show what happens on a set that is new.
HELD_OUT = ("lucide", "bi", "radix-icons", "eva", "ep", "gravity-ui")
FONTS = ("Liberation Sans", "Liberation Serif", "DejaVu Sans", "Inter", "Open Sans", "Roboto")
OTHER_SHARE = 0.36
# The side of an icon's frame, in picture pixels.
SIZES_PX = (12, 14, 14, 16, 16, 16, 18, 20, 20, 24, 24, 28, 32, 40, 48)
# Clockwise, so that a quarter turn of one is the next.
WAYS = ("up", "right", "down", "left")
UNMIRRORED = {"help", "info", "check", "play", "logout", "external_link", "list", "send", "clock", "code", "share"}
TURNING = {"more", "link", "refresh", "attachment", "sliders", "settings"}


def _posed(glyph: Glyph, rng: random.Random) -> tuple[Pixels, str]:
    ink, label = glyph.ink, glyph.label
    if label in WAYS:
        turns = rng.randrange(4)
        return np.rot90(ink, -turns), WAYS[(WAYS.index(label) + turns) % 4]
    if label in TURNING and rng.random() < 0.4:
        ink = np.rot90(ink)
    return ink[:, ::-1] if label not in UNMIRRORED and rng.random() < 0.25 else ink, label


def _restyled(ink: Pixels, label: str, rng: random.Random) -> Pixels:
    """As another set might draw it."""
    if (chance := rng.random()) < 0.15:
        ink = cv2.dilate(ink, np.ones((3, 3), np.uint8))
    elif chance < 0.4:
        thinner = cv2.erode(ink, np.ones((rng.choice((3, 3, 4)),) * 2, np.uint8))
        ink = thinner if cv2.countNonZero(thinner) > 0.45 * cv2.countNonZero(ink) else ink
    if (chance := rng.random()) < 0.04:
        tile = np.zeros_like(ink)
        cv2.circle(tile, (CELL_PX // 2,) * 2, CELL_PX // 2 - 6, 255, -1)
        ink = cv2.subtract(tile, np.pad(ink[::2, ::2], CELL_PX // 4))
    elif chance < (0.2 if label in ("notifications", "mail", "cart", "chat") else 0.05):
        ink = cv2.circle(ink.copy(), (rng.randint(76, 92), rng.randint(18, 32)), rng.randint(10, 20), 170, -1)
    elif chance < 0.36 and label in ("notifications", "mail", "cart", "chat"):
        ink = _counted(ink, rng)
    return ink


def _counted(ink: Pixels, rng: random.Random) -> Pixels:
    """With a number in a badge over its corner. The badge may be much stronger than the icon."""
    side = rng.randint(66, 84)
    faded = (cv2.resize(ink, (side, side), interpolation=cv2.INTER_AREA) * rng.uniform(0.3, 1)).astype(np.uint8)
    ink, text = np.pad(faded, ((CELL_PX - side, 0), (0, CELL_PX - side))), rng.choice((*"123456789", "12", "3+"))
    radius, tone = rng.randint(17, 25), rng.randint(150, 255)
    x, y, spread = side - rng.randint(6, 20), CELL_PX - side + rng.randint(4, 20), 6 * (len(text) - 1)
    cv2.line(ink, (x - spread, y), (x + spread, y), tone, 2 * radius)
    return cv2.putText(ink, text, (x - radius * len(text) * 2 // 5, y + radius // 2), 0, radius / 22, 0, 3)


def shown(ink: Pixels, rng: random.Random, bend: float = 1) -> Pixels:
    """The network's input for a large drawing, once that has been put on a screen."""
    turn = cv2.getRotationMatrix2D((CELL_PX / 2,) * 2, rng.gauss(0, 1.5 * bend), 1)
    turn[0] *= 1 + rng.uniform(-0.14, 0.14) * bend
    turn[:, 2] = CELL_PX / 2 - turn[:, :2].sum(1) * CELL_PX / 2 + [rng.uniform(-3, 3), rng.uniform(-3, 3)]
    side = round(rng.choice(SIZES_PX) * 7 / 6)
    small = cv2.resize(cv2.warpAffine(ink, turn, ink.shape), (side, side), interpolation=cv2.INTER_AREA)
    small = cv2.copyMakeBorder(small, 3, 3, 3, 3, cv2.BORDER_CONSTANT)
    if rng.random() < 0.15:
        small = cv2.GaussianBlur(small, (3, 3), rng.uniform(0.4, 0.8))
    tones = 20 + rng.uniform(70, 230) * (np.arange(256) / 255) ** rng.uniform(0.7, 1.4)
    small = cv2.LUT(small, tones.astype(np.uint8))
    if rng.random() < 0.2:
        small = cv2.imdecode(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(55, 90)])[1], 0)
    x, y, wide, high = cv2.boundingRect((small > 20 + rng.uniform(0.12, 0.35) * (int(small.max()) - 20)).view(np.uint8))
    return network_input(cv2.cvtColor(small, cv2.COLOR_GRAY2RGB), (x, y, x + max(1, wide), y + max(1, high)))


def _debris(rng: random.Random) -> Pixels:
    """What is not an icon at all: a dot, a swatch, an empty tick box, a corner, the shape of a small chart."""
    ink, thick = np.zeros((CELL_PX, CELL_PX), np.uint8), rng.choice((-1, 5, 8, 12))
    if (kind := rng.randrange(4)) == 0:
        return cv2.circle(ink, (56, 56), rng.randint(20, 46), 255, thick)
    if kind == 1:
        x, y = rng.choice(((12, 12), (rng.randint(10, 50), rng.randint(10, 30))))
        return cv2.rectangle(ink, (x, y), (CELL_PX - x, CELL_PX - y), 255, thick)
    if kind == 2:
        return np.rot90(cv2.ellipse(ink, (100, 100), (80, 80), 0, 180, 270, 255, abs(thick) + 3), rng.randrange(4))
    points = np.array([[rng.randint(8, 104), rng.randint(8, 104)] for _ in range(rng.randint(6, 10))])
    return cv2.polylines(ink, [points], False, 255, abs(thick) + 3)


def training_examples(glyphs: Sequence[Glyph], count: int, seed: int) -> dict[str, np.ndarray]:
    rng, by_label = random.Random(seed), defaultdict(list)
    for glyph in glyphs:
        by_label[glyph.label].append(glyph)
    weights = [len(by_label[name]) ** 0.5 for name in NAMES[1:]]
    inputs, labels = [], []
    for name in rng.choices(NAMES, [sum(weights) * OTHER_SHARE / (1 - OTHER_SHARE), *weights], k=count):
        ink, label = (_debris(rng), "") if not name and rng.random() < 0.04 else _posed(rng.choice(by_label[name]), rng)
        inputs.append(shown(_restyled(np.ascontiguousarray(ink), label, rng), rng))
        labels.append(NAMES.index(label))
    return {"inputs": np.stack(inputs), "labels": np.array(labels)}


def blind_examples(glyphs: Sequence[Glyph]) -> dict[str, np.ndarray]:
    rng = random.Random(1)
    shots = [glyph for glyph in glyphs for _ in range(3 if glyph.label else 1)]
    return {
        "inputs": np.stack([shown(glyph.ink, rng, bend=0) for glyph in shots]),
        "labels": np.array([NAMES.index(glyph.label) for glyph in shots]),
        "sources": np.array([glyph.source for glyph in shots]),
    }


def write(glyphs: list[Glyph], folder: Path, count: int, seed: int) -> None:
    patterns = [font + weight for font in FONTS for weight in ("", ":bold")]
    fonts = [Path(subprocess.check_output(["fc-match", "-f", "%{file}", pattern], text=True)) for pattern in patterns]
    blind = [glyph for glyph in glyphs if glyph.source.split(":")[0] in HELD_OUT]
    seen = [glyph for glyph in glyphs if glyph.source.split(":")[0] not in HELD_OUT]
    np.savez(folder / "blind.npz", **blind_examples(blind))
    np.savez(folder / "train.npz", **training_examples([*seen, *letters(fonts, 4000)], count, seed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=400_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["npm", "install", "--ignore-scripts", "--silent", "--prefix", options.folder, *SETS], check=True)
    packages = [options.folder / "node_modules" / spec.rsplit("@", 1)[0] for spec in SETS]
    write([glyph for package in packages for glyph in icons_of(package)], options.folder, options.count, options.seed)


if __name__ == "__main__":
    main()
