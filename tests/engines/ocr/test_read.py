from pathlib import Path

import numpy as np
import pytest
import zxingcpp
from PIL import Image, ImageDraw, ImageFont

from local_eyes.engines import ocr
from local_eyes.engines.imaging.geometry import centre, iou
from local_eyes.engines.ocr import patches, quick, recognise
from local_eyes.engines.ocr.detect import Core
from local_eyes.engines.page.lines import UNREAD
from tests.surfaces import DEMO

PARAGRAPH = [
    "The parcel left our depot on Monday",
    "and should reach you within three days.",
    "Keep this slip until it has arrived,",
    "since returns need the number below.",
]


def drawn(size, runs, paper="white"):
    """A picture of (x, y, text, size, colour) runs, and the box of each one's ink."""
    image, boxes = Image.new("RGB", size, paper), []
    for x, y, text, font_size, *colour in runs:
        ImageDraw.Draw(image).text((x, y), text, *colour or ["black"], ImageFont.load_default(font_size))
        alone = Image.new("L", (size[0], 2 * font_size))
        ImageDraw.Draw(alone).text((x, 0), text, 255, ImageFont.load_default(font_size))
        left, top, right, bottom = alone.getbbox()
        boxes.append((left, y + top, right, y + bottom))
    return np.array(image), boxes


def fixture(name):
    with Image.open(Path(__file__).parent / "pictures" / f"{name}.png") as image:
        return np.array(image.convert("RGB")), image.text["truth"]


def slip():
    return drawn((460, 220), [(30, 30 + 34 * row, text, 22) for row, text in enumerate(PARAGRAPH)])[0]


@pytest.mark.parametrize("name", ["code", "dim", "cat_n"])
def test_monospace_is_read_to_the_character(name):
    pixels, truth = fixture(name)
    assert ocr.read_page(pixels).text.splitlines() == [line.rstrip() for line in truth.splitlines()]


@pytest.mark.parametrize("name", ["editor", "vim"])
def test_line_numbers_stay_out_of_code(name):
    pixels, truth = fixture(name)
    assert ocr.read_page(pixels).text == truth


def test_a_wide_terminal_has_no_seams():
    pixels, truth = fixture("code")
    # 414 pixels are 46 cells and 252 are 12 rows, so the copies share one grid.
    page = ocr.read_page(np.tile(pixels[12:264, :414], (3, 9, 1)))
    assert page.text.splitlines() == [(line.ljust(46) * 9).rstrip() for line in truth.splitlines()] * 3


def test_boxes_hug_the_ink_and_menu_items_stay_apart():
    runs = [(20, 20, "Home", 16), (82, 20, "Pricing", 16), (152, 20, "Contact us", 16), (20, 70, "Jhon Smtih", 16)]
    pixels, boxes = drawn((320, 120), runs)
    lines = {line.text: line for line in ocr.read_lines(pixels)}
    assert sorted(lines) == sorted(run[2] for run in runs)
    assert all(iou(lines[run[2]].box, box) > 0.8 for run, box in zip(runs, boxes, strict=True))


def test_zero_and_capital_o_are_told_apart_by_shape():
    pixels, truth = fixture("zeros")
    assert [line.text for line in ocr.read_lines(pixels)] == truth.splitlines()


def test_icons_are_not_letters():
    pixels, truth = fixture("icons")
    lines = ocr.read_lines(pixels)
    assert [line.text for line in lines] == truth.splitlines()
    assert min(line.box[0] for line in lines) >= 36


@pytest.mark.parametrize("script", ["Cyrillic", "Greek", "Korean", "Arabic"])
def test_an_unknown_script_is_reported_and_not_guessed_at(script):
    page = ocr.read_page(fixture(script)[0])
    assert page.text.replace(UNREAD, "").split() == ["Status", "page"]
    assert page.text.count(UNREAD) == len(page.uncertain) > 0
    assert {(doubt.reason, doubt.script) for doubt in page.uncertain} == {("unreadable", script)}
    assert all(centre(doubt.box)[1] > 35 for doubt in page.uncertain)


def test_japanese_is_read():
    pixels, truth = fixture("Japanese")
    page = ocr.read_page(pixels)
    assert (page.text.splitlines()[-1], page.language) == (truth, "ja")


def test_clean_latin_text_needs_only_the_quick_recogniser(monkeypatch):
    ocr.forget()
    monkeypatch.setattr(recognise, "features", lambda _: pytest.fail("the full recogniser was asked"))
    assert ocr.read_page(slip()).text.splitlines() == PARAGRAPH


@pytest.mark.parametrize("name", ["signs", "accents", "strangers"])
def test_signs_and_letters_beyond_ascii_are_kept(name):
    pixels, truth = fixture(name)
    assert [line.text for line in ocr.read_lines(pixels)] == truth.splitlines()


@pytest.mark.parametrize("text", ["recieve the pasword", "jane.d0e@examp1e.com", "Totall: 1,100.00"])
def test_a_typo_is_not_corrected(text):
    assert ocr.read_page(drawn((400, 60), [(20, 15, text, 18)])[0]).text == text


def test_a_terminal_window_gives_its_text_and_not_its_buttons():
    with Image.open(DEMO / "stacktrace.png") as image:
        text = ocr.read_page(np.array(image.convert("RGB"))).text
    assert text.startswith("$ python signup.py\nPOST /api/v1/signup from 127.0.0.1\n")


def test_stars_beside_text_are_icons_and_an_asterisk_is_not():
    pixels, truth = fixture("stars")
    assert ocr.read_page(pixels).text.split() == truth.split()


def test_a_line_keeps_every_dot_of_its_ellipsis():
    pixels, [(left, top, right, bottom)] = drawn((200, 60), [(20, 15, "Choose...", 20)])
    letters_end = right - 13
    core = Core((left + letters_end) / 2, (top + bottom) / 2, letters_end - left - 6, 11, 0.0)
    [patch] = patches.find_patches(pixels, [core])
    assert patch.box[2] >= right - 1


def test_smudged_text_is_doubted():
    pixels, _ = drawn((360, 100), [(20, 15, "A clear first line", 20), (20, 55, "Reference QX7K2M94", 20)])
    pixels[50:, 115:] = np.array(
        Image.fromarray(pixels[50:, 115:]).reduce(7).resize((245, 50), Image.Resampling.BICUBIC)
    )
    page = ocr.read_page(pixels)
    assert page.text.startswith("A clear first line")
    assert page.uncertain
    assert all(doubt.box[1] > 45 for doubt in page.uncertain)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270, 4, -12, 93])
def test_a_turned_page_is_read_upright_with_boxes_in_its_own_pixels(degrees):
    image = Image.fromarray(slip()).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    page = ocr.read_page(np.array(image))
    assert (page.text.splitlines(), page.language) == (PARAGRAPH, "en")
    assert abs((page.turn - degrees + 180) % 360 - 180) < 1
    ink = np.array(image.convert("L")) < 100
    for left, top, right, bottom in (line.box for line in page.lines):
        ink[max(0, top - 1) : bottom + 1, max(0, left - 1) : right + 1] = False
    assert not ink.any()


def test_a_very_tall_page_loses_and_doubles_nothing():
    runs = [(40 + 97 * (row % 12), 10 + 199 * row, f"Section {row} of the report", 16) for row in range(60)]
    runs.append((600, 11975, "Error 502: upstream closed", 13, "#b00020"))
    assert [line.text for line in ocr.read_lines(drawn((1440, 12000), runs)[0])] == [run[2] for run in runs]


def test_huge_and_faint_text_beside_small_text():
    runs = [(40, 0, "404", 330), (40, 400, "Nothing lives at this address", 13), (40, 440, "Go back", 16, "#e6e6e6")]
    assert [line.text for line in ocr.read_lines(drawn((900, 500), runs)[0])] == [run[2] for run in runs]


def test_tightly_set_lines_stay_apart():
    pixels, _ = drawn((560, 180), [(20, 20 + 26 * row, text, 28) for row, text in enumerate(PARAGRAPH)])
    assert ocr.read_page(pixels).text.splitlines() == PARAGRAPH


def test_a_tiny_crop():
    pixels, _ = drawn((237, 23), [(2, 2, "jane.doe@example is invalid", 16)])
    assert ocr.read_page(pixels).text == "jane.doe@example is invalid"


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (900, 6), (7, 7), (600, 800)])
def test_a_blank_picture_is_empty(size):
    assert ocr.read_page(np.full((*size, 3), 255, np.uint8)) == ocr.PageText("", ())


def test_one_box_can_be_read_by_itself():
    pixels, _ = drawn((300, 100), [(20, 15, "Quantity", 16), (30, 58, "7", 16)])
    assert ocr.read_box(pixels, (20, 50, 200, 85)).text == "7"
    assert ocr.read_box(pixels, (220, 50, 290, 85)).text == ""
    assert ocr.read_box(pixels, (400, 400, 500, 420)).text == ""


@pytest.mark.parametrize(
    ("kind", "text", "scale"),
    [("QRCode", "https://example.test/a?b=1", 3), ("QRCode", "x", 24), ("Code128", "INV-0042", 2)],
)
@pytest.mark.parametrize("dark", [False, True])
def test_codes_are_decoded(kind, text, scale, dark):
    pixels, _ = drawn((1400, 900), [(20, 20, "Scan to pay", 20)])
    code = np.array(zxingcpp.create_barcode(text, getattr(zxingcpp.BarcodeFormat, kind)).to_image(scale=scale))
    pixels[100 : 100 + len(code), 503 : 503 + code.shape[1]] = code[..., None]
    page = ocr.read_page(255 - pixels if dark and kind == "QRCode" else pixels)
    assert ([found.text for found in page.codes], page.text, page.uncertain) == ([text], "Scan to pay", ())
    assert 503 < centre(page.codes[0].box)[0] < 503 + code.shape[1]


def test_a_second_screenshot_reads_only_what_changed(monkeypatch):
    def form(value):
        return drawn((500, 400), [(30, 30 + 40 * row, text, 16) for row, text in enumerate([*PARAGRAPH, value])])[0]

    ocr.forget()
    fresh = ocr.read_page(form("Total 18.50"))
    ocr.forget()
    ocr.read_page(form("Total 13.50"))
    strips, run = [], quick.QUICK.run
    monkeypatch.setattr(quick.QUICK, "run", lambda strip: strips.append(strip) or run(strip))
    assert ocr.read_page(form("Total 18.50")) == fresh
    assert len(strips) == 1
