import io
from pathlib import Path

import numpy as np
import pytest
import resvg_py
from PIL import Image, ImageChops, ImageDraw, ImageFont

from local_eyes.engines.page.model import Page
from local_eyes.engines.screen import read_screen
from local_eyes.engines.screen.marks import remove_marks, with_marks
from tests.drawn_pages import DrawnPage

BOX = '<rect x="31" y="141" width="161" height="57"/>'
ARROW = '<path d="M310 230L192 172M204 191L192 172L214 170"/>'


def form():
    page = DrawnPage(size=(520, 320), background="#ffffff")
    page.field(40, 30, "Email", "jane@example.com")
    page.text(40, 104, "We never share your address")
    page.button(40, 150, "Save changes")
    return page


def drawn_on(image, shapes, colour="#ff2020", thick=3, quality=None):
    pen = f'fill="none" color="{colour}" stroke="{colour}" stroke-width="{thick}" stroke-linecap="round"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{image.width}" height="{image.height}" {pen}>{shapes}</svg>'
    layer = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True))))
    image = Image.alpha_composite(image.convert("RGBA"), layer).convert("RGB")
    if quality:
        image.save(file := io.BytesIO(), "JPEG", quality=quality)
        image = Image.open(file)
    return image


def marks_of(page, image):
    clean, drawn = remove_marks(np.asarray(image))
    return clean, with_marks(Page(tuple(page.elements), lines=tuple(page.lines)), drawn)


@pytest.mark.parametrize(("colour", "quality"), [("#ff2020", None), ("#16c60c", None), ("#ff00ff", 85)])
@pytest.mark.parametrize(
    ("kind", "shapes"),
    [
        ("box", BOX),
        ("circle", '<ellipse cx="112" cy="170" rx="98" ry="36"/>'),
        ("circle", '<path d="M130 134C30 122 4 160 22 186S200 222 208 176S150 132 96 141"/>'),
        ("arrow", ARROW),
        ("arrow", '<path d="M120 300L112 214"/><path d="M110 194L103 215L121 213Z" fill="currentColor"/>'),
    ],
)
def test_a_mark_is_found_with_its_target(kind, shapes, colour, quality):
    page = form()
    [mark] = marks_of(page, drawn_on(page.image, shapes, colour, quality=quality))[1].marks
    assert (mark.kind, mark.target, mark.target_box) == (kind, "Save changes", (40, 150, 180, 188))


def test_a_border_that_a_stroke_crossed_is_whole_again():
    page = form()
    clean, read = marks_of(page, drawn_on(page.image, '<path d="M330 150L262 70M266 92L262 70L283 78"/>'))
    assert read.marks[0].target == "Email: jane@example.com"
    assert np.abs(clean.astype(int) - np.asarray(page.image)).max() <= 8


def test_a_pens_shadow_goes_with_it():
    page = form()
    blur = '<filter id="b"><feGaussianBlur stdDeviation="2"/></filter>'
    shadow = f'<g stroke="#00000080" filter="url(#b)" transform="translate(1 2)">{ARROW}</g>'
    clean, read = marks_of(page, drawn_on(page.image, blur + shadow + ARROW, thick=4))
    assert [mark.kind for mark in read.marks] == ["arrow"]
    assert clean[195:250, 215:330].min() >= 247


def test_a_word_that_a_stroke_ran_through_is_in_doubt():
    page = form()
    read = marks_of(page, drawn_on(page.image, '<path d="M230 30L176 144M194 130L176 144L175 121"/>'))[1]
    assert "address" in [doubt.text for doubt in read.doubts]


def test_a_highlight_names_its_words_and_is_undone():
    page = form()
    band = Image.new("RGB", page.image.size, "white")
    ImageDraw.Draw(band).rectangle((38, 102, 148, 123), "#fff200")
    clean, read = marks_of(page, ImageChops.multiply(page.image, band))
    assert [(mark.kind, mark.target) for mark in read.marks] == [("highlight", "We never share")]
    assert np.abs(clean.astype(int) - np.asarray(page.image)).max() <= 32


@pytest.mark.parametrize(
    ("shapes", "colour", "thick"),
    [
        pytest.param('<rect x="41" y="53" width="268" height="34" rx="4"/>', "#dc2626", 2, id="error border"),
        pytest.param('<rect x="36.5" y="146.5" width="147" height="45" rx="8"/>', "#ff2020", 3, id="focus ring"),
        pytest.param('<circle cx="400" cy="200" r="40"/>', "#22c55e", 12, id="progress ring"),
        pytest.param(
            '<path d="M260 290L330 230L400 250L480 160"/><circle cx="480" cy="160" r="3"/>', "#ff2020", 3, id="chart"
        ),
        pytest.param('<path d="M400 60H422M414 52L422 60L414 68"/>', "#ff2020", 2, id="icon"),
        pytest.param(
            '<path d="M250 200H300V240H250ZM420 260H480V300H420Z" stroke="#333"/>'
            '<path d="M303 222L410 272"/><path d="M416 275L406 275L409 268Z" fill="currentColor"/>',
            "#6a6fdc",
            1.5,
            id="diagram",
        ),
    ],
)
def test_what_the_page_drew_is_no_mark(shapes, colour, thick):
    pixels = np.asarray(drawn_on(form().image, shapes, colour, thick))
    clean, drawn = remove_marks(pixels)
    assert not drawn
    assert clean is pixels


def test_a_yellow_button_is_no_highlight():
    page = form()
    page.box((300, 150, 385, 184), "#ffeb3b", None)
    page.write(313, 158, "Upgrade")
    assert not remove_marks(np.asarray(page.image))[1]


@pytest.mark.parametrize("file", sorted(Path(__file__).with_name("pages").glob("*.png")), ids=lambda file: file.stem)
def test_a_browsers_pages_have_no_marks(file):
    assert not remove_marks(np.asarray(Image.open(file).convert("RGB")))[1]


@pytest.mark.parametrize("size", [(1, 1), (300, 2), (30, 30)])
def test_a_tiny_picture_has_none(size):
    assert not remove_marks(np.asarray(Image.new("RGB", size, "red")))[1]


def test_a_note_belongs_to_its_mark_and_is_no_error_of_the_page():
    image = drawn_on(form().image, ARROW)
    ImageDraw.Draw(image).text((318, 228), "wrong colour here", "#ff2020", ImageFont.load_default(20))
    page = read_screen(np.asarray(image))
    assert [(mark.target, mark.note) for mark in page.marks] == [("Save changes", "wrong colour here")]
    assert not page.errors
    assert not any("wrong" in line.text for line in page.lines)
