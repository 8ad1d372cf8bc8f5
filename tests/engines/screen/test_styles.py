import io
from dataclasses import replace

import numpy as np
import pytest
import resvg_py
from PIL import Image

from local_eyes.engines.imaging.box_style import box_style
from local_eyes.engines.imaging.ink_colour import ink_colour
from local_eyes.engines.page.model import Page, Region
from local_eyes.engines.screen.styles import with_styles
from tests.drawn_pages import DrawnPage

BOX = (20, 20, 180, 64)


def drawn(shapes, background="#f1f5f9"):
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="220" height="90"><path d="M0 0H220V90H0" fill="{background}"/>'
    )
    png = resvg_py.svg_to_bytes(svg_string=f"{svg}{shapes}</svg>", skip_system_fonts=True)
    return np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGB"))


def face(fill, radius, inset=0, more=""):
    place = f'x="{20 + inset}" y="{20 + inset}" width="{160 - 2 * inset}" height="{44 - 2 * inset}"'
    return f'<rect {place} rx="{max(0, radius - inset)}" fill="{fill}" {more}/>'


def styled(page, **more):
    return with_styles(np.asarray(page.image), Page(tuple(page.elements), lines=tuple(page.lines), **more))


def levels(colour, wanted):
    return max(abs(a - b) for a, b in zip(bytes.fromhex(colour[1:]), bytes.fromhex(wanted[1:]), strict=True))


@pytest.mark.parametrize("radius", [0, 4, 8, 22])
@pytest.mark.parametrize("border", [0, 1, 2])
def test_a_face_has_its_fill_border_and_radius(radius, border):
    style = box_style(drawn(face("#94a3b8", radius) * bool(border) + face("#ffffff", radius, border)), BOX, 1)
    assert (style.background, style.border) == ("#ffffff", f"{border}px #94a3b8" if border else None)
    assert style.radius == pytest.approx(radius, abs=1)


def test_a_shadow_is_no_border():
    blur = '<filter id="b"><feGaussianBlur stdDeviation="1.5"/></filter>'
    shadow = face("#00000060", 6, more='filter="url(#b)" transform="translate(0 1)"')
    style = box_style(drawn(blur + shadow + face("#2563eb", 6)), BOX, 1)
    assert (style.background, style.border, style.radius) == ("#2563eb", None, 6)


def test_a_border_on_one_side_says_which():
    assert box_style(drawn('<path d="M20 63H180V64H20" fill="#334155"/>'), BOX, 1).border == "1px #334155 bottom"


def test_a_box_that_is_a_little_off_gives_the_same_style():
    pixels = drawn(face("#94a3b8", 8) + face("#ffffff", 8, 1))
    assert box_style(pixels, (16, 21, 183, 63), 1) == box_style(pixels, BOX, 1)


def test_where_nothing_is_drawn_there_is_no_radius():
    assert box_style(drawn(""), (0, 0, 220, 90), 1) == replace(box_style(drawn(""), BOX, 1), radius=None, border=None)


@pytest.mark.parametrize("zoom", [1, 2])
def test_text_has_the_colour_and_size_of_its_style_sheet(zoom):
    page = DrawnPage(background="#ffffff", zoom=zoom)
    page.text(20, 20, "Updated three days ago", ink="#64748b", size=14)
    page.text(20, 60, "Billing", ink="#0f172a", size=28)
    page.button(20, 120, "Save")
    page.field(20, 180, "Email", "jane@example.com")
    note, heading, button, field = (element.style for element in styled(page, density=zoom).elements)
    assert levels(note.color, "#64748b") <= 4
    assert (heading.color, heading.background, heading.bold) == ("#0f172a", "#ffffff", False)
    assert [note.font_size, heading.font_size, field.font_size] == pytest.approx([14 * zoom, 28 * zoom, 15 * zoom], 0.1)
    assert (button.background, field.border) == ("#2563eb", f"{zoom}px #c5ccd8")
    assert levels(button.color, "#ffffff") <= 4


def test_a_region_has_its_own_fill_and_not_that_of_a_picture_in_it():
    page = DrawnPage()
    card = page.box((20, 20, 320, 220))
    page.pen.rectangle((32, 32, 308, 208), "#334155")
    assert styled(page, regions=(Region("card", card),)).regions[0].style.background == "#ffffff"


def test_a_line_in_two_colours_gets_its_main_one_and_no_mixture():
    page = DrawnPage(background="#ffffff")
    first = page.write(20, 20, "You have not yet agreed to our", ink="#b91c1c", size=20)
    last = page.write(first[2] + 8, 20, "terms", ink="#1d4ed8", size=20)
    assert ink_colour(np.asarray(page.image), (*first[:2], last[2], first[3])).colour == (0xB9, 0x1C, 0x1C)


def test_compression_does_not_darken_text():
    page = DrawnPage(zoom=2)
    box = page.text(20, 20, "Monthly revenue", ink="#64748b", size=16)
    assert ink_colour(page.shot(jpeg_quality=85).pixels, box).colour == pytest.approx((0x64, 0x74, 0x8B), abs=10)
