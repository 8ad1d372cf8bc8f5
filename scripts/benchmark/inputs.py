"""The files that are timed. Each seed gives other content, so that no cache answers for a file."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import docx
import openpyxl
from PIL import Image, ImageDraw, ImageFont

from scripts.make_demo_speech import SENTENCES
from tests.documents import lines, saved_pdf, text
from tests.speech import clips
from tests.surfaces import DEMO
from tests.videos import ffmpeg

WORDS = """account address balance billing branch budget comment country customer delivery deploy draft export
filter folder invoice language message monthly network order owner payment profile project refund release
report review schedule search server session setting shipping status storage summary support ticket upload""".split()  # noqa: SIM905
FULL_HD = (1920, 1080)
DEMO_RECORDING_SECONDS = 12


@dataclass(frozen=True)
class Sample:
    path: Path
    truth: str | None = None
    before: Path = DEMO / "broken_form.png"
    """What `compare_ui` compares it with."""


def phrase(rng: random.Random, length: int) -> str:
    return " ".join(rng.choices(WORDS, k=length)).capitalize() + f" {rng.randrange(10_000)}"


def table_row(rng: random.Random) -> list[str]:
    return [phrase(rng, 1), rng.choice(WORDS), *(f"{rng.uniform(0, 9000):.2f}" for _ in range(4))]


class Canvas:
    """A picture that keeps the words written on it."""

    def __init__(self, size: tuple[int, int], background: str = "white") -> None:
        self.image = Image.new("RGB", size, background)
        self.draw = ImageDraw.Draw(self.image)
        self.words: list[str] = []

    def write(self, x: float, y: float, words: str, size: int, colour: str = "#1f2937", anchor: str = "la") -> None:
        self.draw.text((x, y), words, colour, ImageFont.load_default(size), anchor)
        self.words.append(words)

    def saved(self, path: Path) -> Sample:
        self.image.save(path)
        return Sample(path, " ".join(self.words))


def screen(folder: Path, seed: int, size: tuple[int, int], first_value: str = "", banner: str = "") -> Sample:
    """A page of cards, each with a heading, a sentence, a filled field and a button. A banner pushes them down."""
    rng, canvas = random.Random(seed), Canvas(size, "#eef1f5")
    if banner:
        canvas.draw.rectangle((0, 0, size[0], 40), "#fee2e2")
        canvas.write(30, 10, banner, 16, "#b91c1c")
    for number, (y, x) in enumerate(product(range(30, size[1] - 240, 260), range(30, size[0] - 420, 460))):
        y += 30 * bool(banner)
        canvas.draw.rounded_rectangle((x, y, x + 420, y + 230), 10, "white")
        canvas.write(x + 24, y + 18, phrase(rng, 1), 22)
        canvas.write(x + 24, y + 56, phrase(rng, 5), 14)
        canvas.write(x + 24, y + 92, phrase(rng, 1), 14)
        canvas.draw.rounded_rectangle((x + 24, y + 114, x + 396, y + 152), 6, "white", "#9ca3af")
        value = phrase(rng, 2)
        canvas.write(x + 36, y + 124, first_value if first_value and not number else value, 16)
        canvas.draw.rounded_rectangle((x + 24, y + 170, x + 194, y + 208), 6, "#2563eb")
        canvas.write(x + 48, y + 180, phrase(rng, 1), 16, "white")
    return canvas.saved(folder / f"screen-{seed}-{size[1]}{first_value}.png")


def tall_screen(folder: Path, seed: int, screenfuls: int) -> Sample:
    return screen(folder, seed, (FULL_HD[0], FULL_HD[1] * screenfuls))


def before_and_after(folder: Path, seed: int, screenfuls: int) -> Sample:
    """A field is edited, and an error banner appears and moves all else."""
    size = (FULL_HD[0], FULL_HD[1] * screenfuls)
    after = screen(folder, seed, size, "Changed", banner="Error: the payment could not be saved")
    return Sample(after.path, before=screen(folder, seed, size).path)


def charts(folder: Path, seed: int, count: int) -> Sample:
    """A dashboard of bar charts, three to a row."""
    rng, canvas = random.Random(seed), Canvas((640 * min(count, 3), 400 * -(-count // 3)))
    for number in range(count):
        left, floor = 640 * (number % 3) + 70, 400 * (number // 3) + 340
        canvas.write(left + 260, floor - 310, phrase(rng, 2), 18, anchor="mm")
        for value in range(0, 101, 20):
            canvas.draw.line((left, floor - 2.7 * value, left + 520, floor - 2.7 * value), "#d1d5db")
            canvas.write(left - 10, floor - 2.7 * value, str(value), 13, anchor="rm")
        for place, name in enumerate(rng.sample(WORDS, 6)):
            x = left + 45 + 86 * place
            canvas.draw.rectangle((x - 26, floor - 2.7 * rng.uniform(10, 100), x + 26, floor), "#2563eb")
            canvas.write(x, floor + 16, name, 13, anchor="mm")
    return canvas.saved(folder / f"charts-{seed}.png")


def diagram(folder: Path, seed: int, node_count: int) -> Sample:
    """A grid of boxes, with an arrow to each from the box on its left or the one above."""
    columns = 3 if node_count < 12 else 6
    rng, canvas = random.Random(seed), Canvas((260 * columns, 130 * (node_count // columns)))
    for row, column in product(range(node_count // columns), range(columns)):
        x, y = 260 * column + 130, 130 * row + 65
        canvas.draw.rounded_rectangle((x - 85, y - 26, x + 85, y + 26), 6, "#dbeafe", "#1f2937", 2)
        canvas.write(x, y, phrase(rng, 1), 16, anchor="mm")
        if column and (not row or rng.random() < 0.6):
            canvas.draw.line((x - 175, y, x - 90, y), "#1f2937", 2)
            canvas.draw.polygon([(x - 86, y), (x - 99, y - 6), (x - 99, y + 6)], "#1f2937")
        elif row:
            canvas.draw.line((x, y - 104, x, y - 30), "#1f2937", 2)
            canvas.draw.polygon([(x, y - 27), (x - 6, y - 40), (x + 6, y - 40)], "#1f2937")
    return canvas.saved(folder / f"diagram-{seed}.png")


def prose_pdf(folder: Path, seed: int, page_count: int) -> Sample:
    rng = random.Random(seed)
    pages = [[phrase(rng, 9) for _ in range(40)] for _ in range(page_count)]
    path = saved_pdf(folder / f"prose-{seed}.pdf", *(lines(*rows) for rows in pages))
    return Sample(path, " ".join(row for rows in pages for row in rows))


def tables_pdf(folder: Path, seed: int, page_count: int) -> Sample:
    """Each page is a table of 35 rows. Every second one is ruled."""
    rng, xs, ys = random.Random(seed), (50, 170, 250, 330, 410, 490), range(740, 110, -18)
    rules = "".join(f"45 {y - 5} m 565 {y - 5} l S\n" for y in ys)
    tables = [[table_row(rng) for _ in ys] for _ in range(page_count)]
    pages = [
        "".join(text(cell, x, y, 10) for y, row in zip(ys, rows, strict=True) for x, cell in zip(xs, row, strict=True))
        + rules * (number % 2)
        for number, rows in enumerate(tables)
    ]
    truth = " ".join(cell for rows in tables for row in rows for cell in row)
    return Sample(saved_pdf(folder / f"tables-{seed}.pdf", *pages), truth)


def word_file(folder: Path, seed: int, section_count: int) -> Sample:
    """Each section has a heading, five paragraphs and a table."""
    rng, document, words = random.Random(seed), docx.Document(), []
    for _ in range(section_count):
        heading, *paragraphs = phrase(rng, 3), *(phrase(rng, 60) for _ in range(5))
        document.add_heading(heading)
        for paragraph in paragraphs:
            document.add_paragraph(paragraph)
        values = [value for _ in range(5) for value in table_row(rng)]
        cells = [cell for row in document.add_table(5, 6).rows for cell in row.cells]
        for cell, value in zip(cells, values, strict=True):
            cell.text = value
        words += [heading, *paragraphs, *values]
    document.save(path := folder / f"report-{seed}.docx")
    return Sample(path, " ".join(words))


def workbook(folder: Path, seed: int, row_count: int) -> Sample:
    rng, book = random.Random(seed), openpyxl.Workbook()
    for _ in range(row_count):
        name, kind, *amounts = table_row(rng)
        book.active.append([name, kind, *map(float, amounts)])
    book.save(path := folder / f"sheet-{seed}.xlsx")
    return Sample(path)


def slideshow(folder: Path, seed: int, minutes: int) -> Sample:
    """A 720p recording that shows a new page every 20 seconds. Each page is encoded once, as a 20 s piece."""
    pages = [screen(folder, 1000 * seed + number, (1280, 720)).path for number in range(3 * minutes)]
    for page in pages:
        hold = "format=yuv420p,loop=299:1,setpts=N/15/TB"
        ffmpeg("-i", page, "-vf", hold, "-r", 15, "-preset", "ultrafast", page.with_suffix(".mp4"))
    (playlist := folder / f"slides-{seed}.txt").write_text("".join(f"file {page.stem}.mp4\n" for page in pages))
    return Sample(ffmpeg("-f", "concat", "-i", playlist, "-c", "copy", playlist.with_suffix(".mp4")))


def checkouts(folder: Path, seed: int, count: int) -> Sample:
    """The demo recording of clicks and typing, repeated. Each repeat is a little darker, so its pixels are new."""
    source = ["-stream_loop", count - 1, "-i", DEMO / "recording.mp4"]
    shade = f"fps=15,hue=b='-{seed}/20-floor(t/{DEMO_RECORDING_SECONDS})/20'"
    return Sample(ffmpeg(*source, "-vf", shade, "-preset", "ultrafast", folder / f"checkouts-{seed}.mp4"))


def dialogue(folder: Path, seed: int, exchanges: int) -> Sample:
    """The demo's voice and a reader's take turns, at a speed of the seed's own. An exchange lasts about 20 s."""
    rng, readings = random.Random(seed), [clip for clip in clips.truth() if clip["language"] == "en"]
    replies = rng.choices(readings, k=exchanges)
    turns = [turn for reply in replies for turn in (clips.sound("speech.ogg", DEMO), clips.sound(reply["file"]))]
    joined = clips.save(folder / "dialogue.wav", *(piece for turn in turns for piece in (turn, clips.silence(0.7))))
    path = ffmpeg("-i", joined, "-af", f"atempo={1 + seed / 1000}", folder / f"dialogue-{seed}.flac")
    return Sample(path, " ".join(words for reply in replies for words in (*SENTENCES, reply["text"])))


@dataclass(frozen=True)
class Input:
    """One kind of file, in two sizes that are counted in `unit`."""

    make: Callable[[Path, int, int], Sample]
    small: int
    large: int
    unit: str
    suffixes: str = ""
    """The user's own files that can take its place."""

    def generated(self, folder: Path) -> list[Sample]:
        """A small file that pays for the cold start, another small one, and a large one."""
        folder = folder / self.make.__name__
        folder.mkdir()
        return [self.make(folder, seed, size) for seed, size in enumerate((self.small, self.small, self.large), 1)]

    def found_in(self, folder: Path) -> list[Sample]:
        """A file's true text, if it is known, lies beside it as NAME.txt."""
        paths = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in self.suffixes.split()]
        truths = [path.with_suffix(".txt") for path in paths]
        return [
            Sample(path, truth.read_text(encoding="utf-8-sig") if truth.is_file() else None)
            for path, truth in zip(paths, truths, strict=True)
        ]


SCREEN = Input(tall_screen, 1, 5, "screenfuls of 1080p", ".png .jpg .jpeg .webp .bmp .avif")
SCREEN_PAIR = Input(before_and_after, 1, 5, "screenfuls of 1080p", SCREEN.suffixes)
CHARTS = Input(charts, 1, 9, "charts")
DIAGRAM = Input(diagram, 6, 60, "nodes")
PROSE_PDF = Input(prose_pdf, 50, 500, "PDF pages of prose", ".pdf .tif .tiff")
TABLES_PDF = Input(tables_pdf, 10, 100, "PDF pages of tables")
WORD_FILE = Input(word_file, 30, 300, "sections of DOCX", ".docx .pptx")
WORKBOOK = Input(workbook, 2000, 20_000, "rows of XLSX", ".xlsx")
SLIDESHOW = Input(slideshow, 1, 6, "minutes of 720p", ".mp4 .mkv .webm .mov .avi")
CHECKOUTS = Input(checkouts, 1, 5, "checkouts of 12 s")
DIALOGUE = Input(dialogue, 1, 10, "exchanges of two voices", ".wav .mp3 .flac .ogg .opus .m4a")
