from pathlib import Path

import numpy as np
import pytest
import zxingcpp
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz.distance import Levenshtein

from local_eyes.engines import ocr
from local_eyes.engines.imaging.geometry import centre, iou, union
from local_eyes.engines.imaging.network import padded
from local_eyes.engines.ocr import ENGINE, recognisers
from local_eyes.engines.ocr.detect import Core
from local_eyes.engines.ocr.patches import Patch
from local_eyes.engines.page.lines import UNREAD
from tests.surfaces import DEMO

PARAGRAPH = [
    "The parcel left our depot on Monday",
    "and should reach you within three days.",
    "Keep this slip until it has arrived,",
    "since returns need the number below.",
]


def drawn(size, runs, background="white"):
    """A picture of (x, y, text, size, colour) runs, and the box of each one's ink."""
    image, boxes = Image.new("RGB", size, background), []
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


@pytest.mark.parametrize("script", ["Cyrillic", "Greek", "Korean", "Arabic", "Persian", "Hebrew", "Thai", "Hindi"])
def test_other_scripts_are_read_with_no_language_named(script):
    pixels, truth = fixture(script)
    latin, other = ocr.read_lines(pixels)
    assert latin.text == "Status page"
    assert Levenshtein.distance(other.text, truth) <= 1  # A mark may turn on a processor's rounding.
    assert other.is_rtl == (script in ("Arabic", "Persian", "Hebrew"))


def test_latin_words_keep_their_letters_and_their_place_among_others():
    pixels, truth = fixture("mixed")
    lines = ocr.read_lines(pixels)
    assert [line.text for line in lines] == truth.splitlines()
    first, second, third = (word.box for word in lines[1].words())
    assert third[2] <= second[0] < second[2] <= first[0]


def test_an_unknown_script_is_reported_and_not_guessed_at():
    page = ocr.read_page(fixture("Tamil")[0])
    assert page.text.replace(UNREAD, "").split() == ["Status", "page"]
    assert page.text.count(UNREAD) == len(page.uncertain) > 0
    assert all(doubt.reason == "unreadable" and centre(doubt.box)[1] > 35 for doubt in page.uncertain)


@pytest.mark.parametrize("name", ["cells", "ballots"])
def test_lone_digits_signs_ticks_and_ballot_boxes_are_read(name):
    pixels, truth = fixture(name)
    assert [line.split() for line in ocr.read_page(pixels).text.splitlines() if line] == [
        line.split() for line in truth.splitlines()
    ]


def test_on_a_screen_a_ballot_box_is_no_part_of_its_label():
    assert [line.text for line in ocr.read_lines(fixture("ballots")[0])] == ["Send me a copy", "Call me back"]


@pytest.mark.parametrize("name", ["literal", "code", "Cyrillic", "cells"])
def test_a_line_reads_the_same_from_its_own_box(name):
    pixels, _ = fixture(name)
    lines = [line for line in ocr.read_lines(pixels) if any(map(str.isalnum, line.text))]
    crops = [pixels[top:bottom, left:right] for left, top, right, bottom in (line.box for line in lines)]
    assert [ocr.read_page(crop).text.split() for crop in crops] == [line.text.split() for line in lines]


def test_a_tightly_cropped_paragraph_is_whole():
    pixels = slip()
    left, top, right, bottom = union(line.box for line in ocr.read_lines(pixels))
    page = ocr.read_page(pixels[top:bottom, left:right])
    assert page.text.splitlines() == PARAGRAPH
    assert union(line.box for line in page.lines) == (0, 0, right - left, bottom - top)


def test_facing_pages_with_different_skews_are_read_one_after_the_other():
    pages = [Image.fromarray(slip()).rotate(turn, Image.Resampling.BICUBIC, fillcolor="white") for turn in (-4, 3)]
    page = ocr.read_page(np.hstack(pages))
    assert [line for line in page.text.splitlines() if line] == PARAGRAPH * 2
    assert [line.box[0] > 460 for line in page.lines] == [False] * 4 + [True] * 4


def test_short_words_above_each_other_are_separate_lines():
    pixels, boxes = drawn((120, 90), [(20, 20, "Lantern", 16), (20, 39, "pepper", 16)])
    left, top, right, bottom = union(boxes)
    both = Core((left + right) / 2, (top + bottom) / 2, right - left - 12, bottom - top - 12, 0.0)
    found = sorted((patch.box for patch in ENGINE.fitter.fit(pixels, [both])), key=lambda box: box[1])
    assert all(iou(box, drawn_box) > 0.8 for box, drawn_box in zip(found, boxes, strict=True))


def test_japanese_is_read():
    pixels, truth = fixture("Japanese")
    page = ocr.read_page(pixels)
    assert (page.text.splitlines()[-1], page.language) == (truth, "ja")


def test_clean_latin_text_needs_only_the_quick_recogniser(monkeypatch):
    ocr.forget()
    for other in (ENGINE.cascade.full, ENGINE.cascade.multilingual):
        monkeypatch.setattr(other.network, "load", lambda: pytest.fail("another recogniser was compiled"))
    assert ocr.read_page(slip()).text.splitlines() == PARAGRAPH


@pytest.mark.parametrize("name", ["signs", "strangers", "literal", "raised"])
def test_signs_and_letters_beyond_ascii_are_kept(name):
    pixels, truth = fixture(name)
    assert [line.text for line in ocr.read_lines(pixels)] == truth.splitlines()


@pytest.mark.parametrize("row", [0, 1, 2, pytest.param(3, marks=pytest.mark.xfail(reason="a capital Þ reads as þ"))])
def test_accents_are_kept(row):
    pixels, truth = fixture("accents")
    assert ocr.read_lines(pixels)[row].text == truth.splitlines()[row]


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
    [patch] = ENGINE.fitter.fit(pixels, [core])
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
    strips = []
    monkeypatch.setattr(recognisers, "padded", lambda strip, least: strips.append(strip) or padded(strip, least))
    assert ocr.read_page(form("Total 18.50")) == fresh
    assert len(strips) == 1


def test_a_black_and_white_scan_is_not_taken_for_a_screen():
    pixels, (box,) = drawn((500, 90), [(20, 20, "three litres of water", 40)])
    scan = np.where(pixels > 127, 255, 0).astype(np.uint8)
    assert [Patch(picture, box, picture[0, 0]).crisp for picture in (pixels, scan)] == [True, False]
