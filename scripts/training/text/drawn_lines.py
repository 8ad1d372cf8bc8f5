"""Single lines of every kind that a recogniser meets: on screens and paper, with icons, foreign, upturned or spoilt."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from local_eyes.engines.ocr.alphabets import AN_ICON, MULTILINGUAL, FrameKind
from local_eyes.engines.ocr.patches import Patch
from local_eyes.engines.page.lines import UNREAD
from scripts.training.text import wear
from scripts.training.text.line_texts import (
    LITERAL_GROUPS,
    PRINT_GROUPS,
    SAME_AS_LATIN,
    SCREEN_GROUPS,
    SCRIPT_GROUPS,
    Face,
    Material,
    figure,
)
from scripts.training.text.spelling import RIGHT_TO_LEFT, spelled

# Search, chevrons, circles and the like in each icon font: the icons that pass for Q, V, O and 0.
LETTER_LIKE_ICONS = "\uf0c8\uf0c8\uf002\uf054\uf078\uf111\uf107\uf0d7\uf192\ue8b6\ue5cc\ue5cf\ue836"
LETTER_LIKE_ICONS += "\ue837\uf52a\uf285\uf282\uf28a\uf053\uf077\uf105\uf104\uf0c9\uf067\uf142"
LETTER_LIKE_ICONS += "\uf005\ue838\uf586\uf205\uf204\uf5d5\uf5d6\uf344\uf3f0\uf129\uf12a\uf128\uf0dc\uf007"
SCREEN_SIZES = [8, 9, 13, 14, 15, 10, 10, 11, 11, 12, 12, 12, 13, 13, 14, 14, 14, 15, 16, 16, 16, 18, 20, 24, 28, 34]
SAME_SHAPE = dict(zip("−✔✘✕✖☒□", "-✓✗✗✗☑☐", strict=True))
EAST_ASIAN = ("zh_CN", "ja")
# Scripts whose letters join, stack or run leftwards, so that their widths do not tell where each lies.
SHAPED = re.compile("[\u0590-\u0eff\u1780-\u17ff]")


@dataclass(frozen=True)
class Mix:
    """What one recogniser is shown."""

    alphabet: str
    languages: dict[str, float]
    """The share of lines in each language that is not written in Latin letters."""
    printed: float
    """The share of lines that are on paper."""
    oddities: float
    """How often icons, ticks, raised text and rules turn up, from 0 to 1."""
    literal: Callable[[Material, Random], str] | None = None
    """What makes the text of all lines, if they are a drill, in print that is clean and large enough to read."""
    decorated: float = 0.0
    """The share of a drill's lines that are underlined or the like."""


@dataclass(frozen=True)
class Run:
    """Part of a line, in one font."""

    text: str
    face: Face
    kind: FrameKind = FrameKind.TEXT
    size: float = 1.0
    """As a share of the line's."""
    language: str = "en"
    reads_as: str | None = None
    spaced: bool = True
    """Whether a space stands before it."""


@dataclass(frozen=True)
class Mark:
    character: str
    kind: FrameKind
    left: float
    right: float
    language: str | None = "en"
    """None if it is no writing."""
    exact: bool = True
    """False when its place is only estimated."""


@dataclass(frozen=True)
class DrawnLine:
    patch: Patch
    marks: list[Mark]

    def marks_at(self, xs: np.ndarray) -> list[Mark]:
        """The nearest mark to each x."""
        spans = np.array([(mark.left, mark.right) for mark in self.marks])
        return [self.marks[index] for index in np.maximum(spans[:, :1] - xs, xs - spans[:, 1:]).argmin(0)]


@cache
def advance(face: Face, character: str) -> float:
    """In ems."""
    return measuring_font(face).getlength(character) / 200


@cache
def measuring_font(face: Face) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face.path, 200, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=1500)
def font_of(face: Face, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face.path, size)


def icon(rng: Random, material: Material) -> Run:
    face, glyphs, ticks = rng.choice(material.icons)
    alike = [glyph for glyph in LETTER_LIKE_ICONS if glyph in face.characters]
    glyph = rng.choice(alike if alike and rng.random() < 0.35 else glyphs)
    return Run(glyph, face, FrameKind.ICON, rng.uniform(0.75, 1.4), reads_as=ticks.get(glyph, AN_ICON))


def tick(rng: Random, material: Material) -> Run:
    """A tick, a cross or a ballot box, from a text font or an icon font."""
    face, _, ticks = rng.choice(material.icons)
    if ticks and rng.random() < 0.25:
        glyph = rng.choice(sorted(ticks))
        return Run(glyph, face, FrameKind.ICON, rng.uniform(0.8, 1.3), reads_as=ticks[glyph])
    glyph = rng.choice("✓✓✓✔✗✗✘✕✖☐☐☐□☑☑☒")
    face = material.face_for(rng, glyph, SCRIPT_GROUPS)
    return Run(glyph, face, size=rng.uniform(0.9, 1.4)) if face else tick(rng, material)


def with_index(rng: Random, material: Material, run: Run) -> list[Run]:
    """An exponent, a footnote's number or a formula's index, and perhaps more words."""
    kind = rng.choice([FrameKind.RAISED, FrameKind.RAISED, FrameKind.LOWERED])
    number = str(rng.choice([rng.randint(0, 9), rng.randint(0, 9), rng.randint(10, 99)]))
    index = rng.choice(
        [number] * 6
        + [rng.choice("nixkab"), *([f"-{number}", f"−{number}", f"{number}+"] * (kind == FrameKind.RAISED))]
    )
    base = rng.choice(["10", "× 10", "2", "x", "m", "H", "CO", figure(rng), material.excerpt(rng, "words", 9)])
    runs = [
        replace(run, text=f"{run.text[:14].strip()} {base}" if rng.random() < 0.7 else base),
        Run(index, run.face, kind, rng.uniform(0.6, 0.85), spaced=False),
        rng.choice(
            [Run(material.excerpt(rng, "en", 12), run.face)] * 2 + [Run(rng.choice("O.,)"), run.face, spaced=False)]
        ),
    ]
    return runs[: rng.choice([2, 3, 3])]


def foreign_runs(rng: Random, material: Material, language: str) -> list[Run]:
    """A phrase, with Latin words beside it in some lines."""
    text = material.phrase(rng, language)
    face = material.face_for(rng, text.replace("\u200c", ""), SCRIPT_GROUPS)
    if face is None:  # Many fonts for a script have no Latin letters or signs, which then come from another.
        text = " ".join(re.sub("[!-~«»]", "", text).split())
        face = material.face_for(rng, text.replace("\u200c", ""), SCRIPT_GROUPS)
    if face is None or all(character.isascii() or character in SAME_AS_LATIN for character in text):
        return foreign_runs(rng, material, language)
    runs = [Run(text, face, language=language)]
    if rng.random() < 0.2:
        words = rng.choice([material.identifier(rng), material.excerpt(rng, "en", 10)])[:16].strip()
        own = face.characters.issuperset(words) and rng.random() < 0.5
        if latin := face if own else material.face_for(rng, words, SCREEN_GROUPS):
            runs.insert(rng.randrange(2), Run(words, latin))
    elif rng.random() < 0.12 and (latin := material.face_for(rng, "(:)", SCREEN_GROUPS)):
        sign, leftwards = Run(rng.choice("::..,!?)"), latin, spaced=False), RIGHT_TO_LEFT.search(text)
        runs = (
            [replace(sign, text=sign.text.replace(")", "(")), replace(runs[0], spaced=False)]
            if leftwards
            else [*runs, sign]
        )
    return runs


def runs_of(rng: Random, material: Material, mix: Mix, printed: bool) -> list[Run]:
    """The parts of a line, from left to right."""
    if mix.literal:
        text = mix.literal(material, rng)
        face = material.face_for(rng, text, LITERAL_GROUPS)
        return [Run(text, face)] if face else runs_of(rng, material, mix, printed)
    if rng.random() < sum(mix.languages.values()):
        runs = foreign_runs(rng, material, rng.choices(list(mix.languages), list(mix.languages.values()))[0])
        return (
            runs
            if printed or rng.random() > 0.04
            else rng.choice([[icon(rng, material), *runs], [*runs, icon(rng, material)]])
        )
    text = material.latin(rng, printed=printed)
    face = material.face_for(rng, text, PRINT_GROUPS if printed else SCREEN_GROUPS)
    if rng.random() < 0.03:
        text, face = material.with_stranger(rng)
    if face is None or not text:
        return runs_of(rng, material, mix, printed)
    run, choice = Run(text, face), rng.random() / mix.oddities
    short = replace(run, text=text[:16].strip())
    if choice < 0.12 and not printed:
        drawn = icon(rng, material)
        several = [drawn, *(rng.choice([drawn, icon(rng, material)]) for _ in range(rng.randint(1, 4)))]
        icons = [drawn] if rng.random() < 0.8 else several
        return rng.choice([icons, icons, [*icons, short], [*icons, short], [short, *icons], [short, *icons, short]])
    if 0.12 < choice < 0.2 and "✓" in mix.alphabet:
        first, second = tick(rng, material), tick(rng, material)
        return rng.choice([[first], [first], [first, short], [first, short], [short, first], [first, short, second]])
    if 0.2 < choice < 0.27:
        runs = with_index(rng, material, run)
        return runs if all(face.characters.issuperset(part.text) for part in runs) else [run]
    if 0.27 < choice < 0.34:
        more = material.latin(rng, printed=printed)[:20].strip()
        other = rng.choice(material.families[face.family] if rng.random() < 0.8 else material.groups["mono"])
        if more and other.characters.issuperset(more):
            return rng.sample([run, Run(more, other, size=rng.choice([1, 1, 1, 1, 0.85, 0.7]))], 2)
    return [run]


def marks_of(run: Run, alphabet: str, edges: list[float]) -> list[Mark]:
    """What a run is to be read as. `edges` are the x of each character's left, and of the last one's right."""
    if run.reads_as:
        known = run.reads_as in alphabet[3:]
        return [
            Mark(run.reads_as if known else AN_ICON, FrameKind.TEXT if known else FrameKind.ICON, edges[0], edges[-1])
        ]
    foreign = run.language not in ("en", *EAST_ASIAN)
    spell = spelled if alphabet == MULTILINGUAL else lambda text: SAME_SHAPE.get(text, text).replace("…", "...")
    exact = not SHAPED.search(run.text)
    if exact:
        parts = [(spell(character), *edges[index : index + 2]) for index, character in enumerate(run.text)]
    else:
        parts = [
            (
                spell(run.text)[:: -1 if alphabet != MULTILINGUAL and RIGHT_TO_LEFT.search(run.text) else 1],
                edges[0],
                edges[-1],
            )
        ]
    # A word of a script that the recogniser lacks is unknown as a whole, with its letters that look like Latin ones.
    lacking = foreign and alphabet != MULTILINGUAL
    marks = []
    for spelling, left, right in parts:
        step = (right - left) / max(1, len(spelling))
        for index, character in enumerate(spelling):
            character = SAME_SHAPE.get(character, character)
            unknown = character not in alphabet[3:] or (
                lacking and (not exact or run.language == "ko") and character == " "
            )
            named = (UNREAD, FrameKind.FOREIGN if foreign else FrameKind.OTHER) if unknown else (character, run.kind)
            marks.append(Mark(*named, left + index * step, left + (index + 1) * step, run.language, exact))
    return marks


def written(rng: Random, runs: list[Run], size: int, alphabet: str) -> tuple[np.ndarray, list[Mark]]:
    """Coverage with the baseline at 1.5 times the size, and where each character lies."""
    canvas = Image.new("L", (round((sum(1.5 * len(run.text) + 1 for run in runs) + 4) * size), round(2.4 * size)))
    draw, x, marks = ImageDraw.Draw(canvas), float(size), []
    tracking = rng.choice([0] * 30 + [-0.04, -0.02, 0.03, 0.06, 0.1, 0.18]) * rng.uniform(0.6, 1.2)
    for run in runs:
        if marks and run.spaced:
            marks.append(Mark(" ", FrameKind.TEXT, x, x := x + size * rng.uniform(0.25, 0.55)))
        em = max(5, round(size * run.size))
        font = font_of(run.face, em)
        drop = {
            FrameKind.ICON: em * rng.uniform(0.3, 0.55) - 0.35 * size,
            FrameKind.RAISED: -size * rng.uniform(0.3, 0.45),
            FrameKind.LOWERED: size * rng.uniform(0.14, 0.27),
        }
        y = size * 1.5 + drop.get(run.kind, 0)
        strength = 255 if len(runs) == 1 or rng.random() < 0.7 else rng.randint(80, 255)
        widths = np.array([advance(run.face, character) * em for character in run.text])
        if tracking and run.text.isascii():
            spaces = np.array([character == " " for character in run.text])
            widths = widths * np.where(spaces, rng.uniform(0.9, 1.4), 1) + tracking * em
            for character, left in zip(run.text, x + widths.cumsum() - widths, strict=True):
                draw.text((left, y), character, strength, font, anchor="ls")
        else:
            direction = "rtl" if RIGHT_TO_LEFT.search(run.text) else None
            draw.text((x, y), run.text, strength, font, anchor="ls", direction=direction)
            widths *= font.getlength(run.text, direction=direction) / max(1, widths.sum())
        edges = [x, *(x + widths.cumsum()).tolist()]
        marks += marks_of(run, alphabet, edges)
        x = edges[-1]
    return np.asarray(canvas.crop((0, 0, round(x + size), canvas.height)), np.float32) / 255, marks


def ink_box(coverage: np.ndarray) -> tuple[int, int, int, int]:
    left, top, wide, tall = cv2.boundingRect((coverage > 0.22 * coverage.max()).astype(np.uint8))
    return left, top, left + wide, top + tall


def on_badge(rng: Random, coverage: np.ndarray, size: int) -> np.ndarray:
    """The line cut out of a filled pill, or ringed by one. It is text however much it looks like an icon."""
    left, top, right, bottom = ink_box(coverage)
    beside, above = (size * rng.uniform(*reach) for reach in ((0.25, 0.7), (0.15, 0.4)))
    canvas, filled = Image.new("L", coverage.shape[::-1]), rng.random() < 0.8
    box = left - beside, top - above, right + beside, bottom + above
    radius = min(size * rng.uniform(0.1, 0.7), (box[2] - box[0]) / 2 - 2, (box[3] - box[1]) / 2 - 2)
    ImageDraw.Draw(canvas).rounded_rectangle(box, max(0, int(radius)), 255 * filled, 255, max(1, size // 14))
    return np.abs(np.asarray(canvas, np.float32) / 255 - coverage)


def with_rule(rng: Random, coverage: np.ndarray, size: int) -> np.ndarray:
    """An underline, a ruled or dashed line above or below, the side of a frame, or a caret at the end."""
    left, top, right, bottom = ink_box(coverage)
    rule, thickness = np.zeros_like(coverage), max(1, round(size * rng.uniform(0.04, 0.08)))
    if rng.random() < 0.25:
        x = right + round(size * rng.uniform(0, 0.1))
        rule[round(size * rng.uniform(0.45, 0.6)) : round(size * rng.uniform(1.72, 1.85)), x : x + thickness] = 1
    elif rng.random() < 0.2:
        x = round(rng.choice([left - size * rng.uniform(0.2, 0.6), right + size * rng.uniform(0.2, 0.6)]))
        rule[round(size * 0.35) : round(size * 1.95), x : x + thickness] = rng.uniform(0.3, 1)
    else:
        y = round(rng.choice([size * rng.uniform(1.56, 1.7), bottom + 0.15 * size, top - 0.25 * size]))
        rule[y : y + thickness, left:right] = rng.uniform(0.4, 1)
        if rng.random() < 0.3:
            rule *= np.arange(rule.shape[1]) % (size * 0.5) < size * 0.35
    return np.maximum(coverage, rule)


def decorated(rng: Random, coverage: np.ndarray, size: int, marks: list[Mark]) -> np.ndarray:
    """Some or all of the line underlined as a link is, squiggled, highlighted, selected, or typed on a form's rule."""
    edges = [marks[0].left, *(mark.left for mark in marks if mark.character in " /"), marks[-1].right]
    left, right = map(round, (edges[0], edges[-1]) if rng.random() < 0.5 else sorted(rng.sample(edges, 2)))
    extra, thickness = np.zeros_like(coverage), max(1, round(size * rng.uniform(0.05, 0.08)))
    style = rng.choices(["link", "squiggle", "highlight", "form"], [5, 1.5, 2, 2])[0]
    if style == "highlight":
        band = slice(round(size * rng.uniform(0.4, 0.6)), round(size * rng.uniform(1.72, 1.9))), slice(left, right)
        level, ink = rng.choice([(rng.uniform(0.08, 0.45), 1), (rng.uniform(0.08, 0.45), 1), (rng.uniform(0.5, 1), 0)])
        extra[:] = coverage
        extra[band] = level + coverage[band] * (ink - level)
        return extra
    if style == "squiggle":
        xs = np.arange(left, right + 1, size * rng.uniform(0.15, 0.25))
        ys = size * (rng.uniform(1.66, 1.78) + 0.07 * (-1) ** np.arange(len(xs)))
        wave = cv2.polylines(np.uint8(extra), [np.int32(np.column_stack([xs, ys]))], False, 255, thickness, cv2.LINE_AA)
        return np.maximum(coverage, wave * np.float32(rng.uniform(0.4, 1) / 255))
    y = round(size * (rng.uniform(1.55, 1.68) if style == "link" else rng.uniform(1.42, 1.75)))
    if style == "form":
        left, right = rng.choice([0, left]), coverage.shape[1]
    elif underscores := [mark for mark in marks if mark.character == "_"] * (rng.random() < 0.6):
        # The line often lies right on an underscore, which then shows only as a gap in a word.
        y = int(
            coverage[:, min(round((underscores[0].left + underscores[0].right) / 2), coverage.shape[1] - 1)].argmax()
        )
    extra[y : y + thickness, left:right] = 1 if style == "link" else rng.uniform(0.5, 1)
    if style == "link" and rng.random() < 0.7:  # Browsers leave room around a descender.
        crossing = np.uint8(np.minimum(coverage[y - 2], coverage[min(y + thickness, len(coverage) - 1)]) > 0.3)
        extra *= 1 - cv2.dilate(crossing[None], np.ones((1, 2 * thickness + 1), np.uint8))
    elif style == "form" and rng.random() < 0.4:
        period = size * rng.uniform(0.2, 0.6)
        extra *= np.arange(extra.shape[1]) % period < period * rng.uniform(0.4, 0.9)
    return np.maximum(coverage, extra)


def ticked_by_hand(rng: Random, coverage: np.ndarray, box: Mark, size: int) -> np.ndarray:
    """A pen's tick or cross over a ballot box."""
    tick, cross = [[(-0.8, 0), (-0.2, 0.8), (1.2, -1.2)]], [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]
    middle, reach = np.array([(box.left + box.right) / 2, 1.13 * size]), size * rng.uniform(0.22, 0.5)
    pen = np.zeros(coverage.shape, np.uint8)
    for stroke in rng.choice([tick, cross]):
        points = middle + reach * np.array([(x + rng.gauss(0, 0.15), y + rng.gauss(0, 0.15)) for x, y in stroke])
        cv2.polylines(pen, [np.int32(points)], False, 255, max(1, round(size * rng.uniform(0.04, 0.1))), cv2.LINE_AA)
    return np.maximum(coverage, pen / np.float32(255))


def spoilt(rng: Random, coverage: np.ndarray, size: int) -> np.ndarray:
    """Overprinted, sliced, on its side, or no writing at all."""
    _, top, _, bottom = ink_box(coverage)
    match rng.randrange(5):
        case 0:
            shift = round(size * rng.uniform(-0.4, 0.4)), round(size * rng.uniform(0.3, 1))
            return np.maximum(coverage, np.roll(coverage, shift, (0, 1)) * rng.uniform(0.6, 1))
        case 1:
            cut, rows = round((bottom - top) * rng.uniform(0.5, 0.65)), np.arange(len(coverage))[:, None]
            return coverage * (rows < bottom - cut if rng.random() < 0.5 else rows >= top + cut)
        case 2:
            across, down = (size * 2 ** rng.uniform(-3, 1) for _ in "xy")
            texture = wear.blotches(rng, coverage.shape, max(1, across), max(1, down))
            return np.clip(0.4 + texture * rng.uniform(0.2, 2), 0, 1)
        case 3:
            return cv2.GaussianBlur(coverage, (0, 0), size * rng.uniform(0.16, 0.25))
    scrawl = np.zeros(coverage.shape, np.uint8)
    xs = np.linspace(size, coverage.shape[1] - size, 8 * coverage.shape[1] // size)
    loops = wear.blotches(rng, (2, len(xs)), 3, 1).T * size * 0.3
    points = (np.column_stack([xs, np.full(len(xs), 1.2 * size)]) + loops).astype(np.int32)
    return cv2.polylines(scrawl, [points], False, 255, max(1, size // 14), cv2.LINE_AA).astype(np.float32) / 255


def colours(rng: Random, printed: bool) -> tuple[np.ndarray, np.ndarray]:
    """Paper and ink."""
    tint = np.array([rng.randint(-20, 20) for _ in range(3)]) * (rng.random() < 0.5)
    if printed:
        return np.clip(rng.randint(190, 270) + tint // 2, 0, 255), np.full(3, rng.randint(0, 150))
    paper = np.clip(rng.choice([20, 45, 130, 240, 255, 255]) + tint, 0, 255)
    ink = np.array([rng.randint(0, 255) for _ in range(3)]) if rng.random() < 0.4 else np.full(3, rng.randint(0, 255))
    return (paper, ink) if np.abs(paper - ink).mean() > 35 else colours(rng, printed)


def draw_line(rng: Random, material: Material, mix: Mix) -> DrawnLine:
    printed = rng.random() < mix.printed
    runs = runs_of(rng, material, mix, printed)
    # Drawing large and shrinking gives unhinted letters, as on a Mac or a phone.
    final = rng.randint(13, 36) if printed else rng.choice(SCREEN_SIZES)
    final = max(final, 12 if mix.literal else 11 if runs[0].language != "en" else 0)
    size = 36 if printed else final if rng.random() < 0.5 else max(final, 28)
    coverage, marks = written(rng, runs, size, mix.alphabet)
    if not marks or not coverage.any():
        return draw_line(rng, material, mix)
    letters = sum(character.isalpha() for run in runs for character in run.text)
    oddity = rng.random() / mix.oddities
    if oddity < 0.035 and letters > 4 and len(runs) == 1:
        coverage = np.ascontiguousarray(coverage[::-1, ::-1])
        marks = [Mark(UNREAD, FrameKind.UPTURNED, 0, coverage.shape[1])]
    elif 0.035 < oddity < 0.055 and letters > 2:
        coverage = spoilt(rng, coverage, size).astype(np.float32)
        marks = [Mark(UNREAD, FrameKind.OTHER, 0, coverage.shape[1], None)]
    elif (
        0.88 < oddity < 1
        and len(marks) < 7
        and not printed
        and runs[0].text not in "✓✔✗✘✕✖☐□☑☒"
        and not runs[0].reads_as
    ):
        coverage = on_badge(rng, coverage, size)
    elif 0.76 < oddity < 0.85 and len(marks) > 2:
        coverage = with_rule(rng, coverage, size)
    elif (0.56 < oddity < 0.76 or (mix.decorated and rng.random() < mix.decorated)) and len(marks) > 3:
        coverage = decorated(rng, coverage, size, marks)
    for index, mark in enumerate(marks):
        if mark.character == "☐" and rng.random() < (0.4 if printed else 0.1):
            coverage, marks[index] = ticked_by_hand(rng, coverage, mark, size), replace(mark, character="☑")
    squeeze = 2 ** rng.uniform(-0.8, 0.35) if printed and rng.random() < 0.6 else rng.uniform(0.93, 1.07)
    # Narrow fonts are not narrowed further, to where a letter has no steps of its own.
    squeeze = max(squeeze, min(1, 0.33 * size * len(marks) / max(1, marks[-1].right - marks[0].left)))
    if printed and rng.random() < 0.4:
        slope = rng.uniform(-0.25, 0.25) * size / max(coverage.shape[1], 8 * size)
        lean = np.array([[1, rng.uniform(-0.04, 0.04), 0], [slope, 1, -slope * coverage.shape[1] / 2]])
        coverage = cv2.warpAffine(coverage, lean, coverage.shape[::-1])
    drawn_box = np.array(ink_box(coverage), float)
    rough = rng.random() < 0.1 and not mix.literal
    if rng.random() < (0.5 if rough else 0.1):
        own = coverage
        for way in rng.choice([[1], [-1], [1, -1]]):
            down = way * round((drawn_box[3] - drawn_box[1]) * rng.uniform(1.05, 1.45))
            moved = np.array([[1, 0, size * rng.uniform(-2, 2)], [0, 1, down]])
            coverage = np.maximum(coverage, cv2.warpAffine(own, moved, coverage.shape[::-1]))
    if printed:
        coverage = wear.printed(rng, coverage, size)
    down, across = final / size, final / size * (squeeze if size != final or printed else 1)
    coverage = cv2.resize(coverage, None, fx=across, fy=down, interpolation=cv2.INTER_AREA)
    if not printed:
        if rng.random() < 0.25:  # Subpixel smoothing, once the colours are gone.
            coverage = cv2.filter2D(coverage, -1, np.array([[0.17, 0.66, 0.17]]))
        if rng.random() < 0.08 and not mix.literal:  # A screenshot that was shrunk and enlarged, or a frame of a video.
            coverage = cv2.GaussianBlur(coverage, (0, 0), final * rng.uniform(0.03, 0.06))
        coverage = coverage ** rng.uniform(0.6, 1.5)
    paper, ink = colours(rng, printed)
    pixels = paper.astype(np.float32) + (ink - paper).astype(np.float32) * coverage[..., None]
    if rough or (printed and rng.random() < 0.2):
        shading = wear.blotches(rng, coverage.shape, final * rng.uniform(1, 8), final * rng.uniform(1, 4))
        pixels += (shading * rng.uniform(0, 0.14 if rough else 0.05) * np.abs(ink - paper).mean())[..., None]
    pixels = pixels.clip(0, 255).astype(np.uint8)
    if printed:
        pixels = wear.scanned(rng, pixels, final)
    elif rng.random() < 0.2 and not mix.literal:
        pixels = wear.compressed(rng, pixels)
    loose = rough or rng.random() < 0.1
    slack = np.array([rng.uniform(0, 0.35) * final if loose else rng.uniform(-0.5, 0.7) for _ in range(4)])
    if rng.random() < 0.03:  # A box that missed the dots or the tails, or text that its container cuts a little.
        slack[rng.choice([1, 3])] = -rng.uniform(0.08, 0.18) * (drawn_box[3] - drawn_box[1]) * down
    box = (drawn_box * (across, down, across, down) + slack * (-1, -1, 1, 1)).round()
    left, top, right, bottom = np.clip(box, 0, [*coverage.shape[::-1]] * 2).astype(int).tolist()
    if min(right - left, bottom - top) < 3 or right - left > 45 * (bottom - top):
        return draw_line(rng, material, mix)
    patch = Patch(pixels, (left, top, right, bottom), None if rough else paper.astype(np.uint8))
    return DrawnLine(patch, [replace(mark, left=mark.left * across, right=mark.right * across) for mark in marks])
