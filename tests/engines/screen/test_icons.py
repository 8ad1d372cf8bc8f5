import io

import numpy as np
import pytest
import resvg_py
from PIL import Image

from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element, Page
from local_eyes.engines.screen.icons import with_icons
from tests.drawn_pages import DrawnPage

# Drawn for this test, in a frame of 24.
ICONS = {
    "search": '<circle cx="10" cy="10" r="7"/><path d="M15 15L22 22"/>',
    "close": '<path d="M5 5L19 19M19 5L5 19"/>',
    "menu": '<path d="M3 6H21M3 12H21M3 18H21"/>',
    "more": '<path d="M5 12h.01M12 12h.01M19 12h.01" stroke-width="3.5"/>',
    "add": '<path d="M12 4V20M4 12H20"/>',
    "mail": '<path d="M2 5H22V19H2ZM2 6L12 13L22 6"/>',
    "left": '<path d="M15 5L8 12L15 19"/>',
    "down": '<path d="M12 4V20M5 13L12 20L19 13"/>',
}
FLASK = '<path d="M8 2H16M10 2V9L4 21H20L14 9V2M7 15H17"/><path d="M19 3L22 7"/>'


def put(page, shape, x, y, side=20, colour="#334155"):
    pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" viewBox="0 0 24 24" {pen}>'
    icon = Image.open(
        io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=f"{svg}{shape}</svg>", skip_system_fonts=True)))
    )
    page.image.paste(icon, (x, y), icon)
    return x, y, x + side, y + side


def named(page, density=1):
    return with_icons(np.asarray(page.image), Page(tuple(page.elements), lines=tuple(page.lines), density=density))


@pytest.mark.parametrize(("background", "ink", "side"), [("#ffffff", "#334155", 16), ("#18181b", "#e4e4e7", 40)])
def test_icons_that_the_detector_missed_are_found_and_named(background, ink, side):
    page = DrawnPage(background=background)
    for place, shape in enumerate(ICONS.values()):
        put(page, shape, 20 + 60 * place, 20, side, ink)
    found = sorted(named(page, side // 16).elements, key=lambda element: element.box)
    assert [(element.type, element.icon) for element in found] == [("icon", name) for name in ICONS]


def test_an_unknown_icon_stays_unnamed():
    page = DrawnPage()
    page.elements.append(Element("icon", put(page, FLASK, 20, 20)))
    assert [element.icon for element in named(page).elements] == [None]


def test_a_button_keeps_its_words_and_gains_its_icon():
    page = DrawnPage()
    page.control("button", (20, 20, 160, 58), "New project", "#2563eb")
    put(page, ICONS["add"], 32, 31, 16, "white")
    page.write(56, 30, "New project", "white")
    page.button(200, 20, "Cancel")
    assert [(e.label, e.icon) for e in named(page).elements] == [("New project", "add"), ("Cancel", None)]


def test_an_icon_that_was_read_as_a_letter_is_an_icon():
    page = DrawnPage()
    box = put(page, ICONS["search"], 20, 20)
    page.lines.append(Line("Q", box))
    page.elements.append(Element("text", box, "Q"))
    assert [(e.type, e.label, e.icon) for e in named(page).elements] == [("icon", "", "search")]


def test_letters_and_numbers_stay_text():
    page = DrawnPage()
    for place, text in enumerate(["1", "A", "F", "7", "i", "-", "x", "V"]):
        page.text(20 + 50 * place, 20, text)
    assert [(element.type, element.icon) for element in named(page).elements] == [("text", None)] * 8


def test_a_toolbar_that_was_taken_for_one_icon_is_parted():
    page = DrawnPage()
    put(page, ICONS["search"], 20, 20)
    put(page, ICONS["mail"], 48, 20)
    page.elements.append(Element("icon", (20, 20, 68, 40)))
    assert sorted(element.icon for element in named(page).elements) == ["mail", "search"]
