"""Regions and tables of pictures that are drawn here, with the true boxes of their text."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element, Page
from local_eyes.engines.page.outline import write_outline
from local_eyes.engines.screen.structure import with_structure

PEOPLE = [
    ["Name", "Team", "Hours"],
    ["Ada", "", "12"],
    ["Ben", "Support", ""],
    ["Cleo", "Design", "7"],
    ["Dag", "Sales", "31"],
]


class Sketch:
    def __init__(self, size=(900, 600), background="#f1f3f7"):
        self.image, self.lines, self.controls = Image.new("RGB", size, background), [], []

    def panel(self, box, fill="white", radius=8):
        ImageDraw.Draw(self.image).rounded_rectangle(box, radius, fill, "#d0d4dc")
        self.lines = [
            line
            for line in self.lines
            if not (box[0] < line.box[2] and line.box[0] < box[2] and box[1] < line.box[3] and line.box[1] < box[3])
        ]

    def text(self, x, y, *texts, step=32, size=15, ink="#20242c"):
        draw, font = ImageDraw.Draw(self.image), ImageFont.load_default(size)
        for row, text in enumerate(texts):
            if text:
                draw.text((x, y + step * row), text, ink, font)
                self.lines.append(Line(text, draw.textbbox((x, y + step * row), text, font)))

    def veil(self):
        self.image = self.image.point(lambda level: level // 2)

    def read(self):
        texts = [Element("text", line.box, line.text) for line in self.lines]
        return with_structure(np.array(self.image), Page((*texts, *self.controls), lines=tuple(self.lines)))


def dashboard():
    sketch = Sketch()
    sketch.panel((-1, -1, 180, 600), radius=0)
    sketch.text(20, 30, "Home", "Orders", "People")
    for left, title, figure in [(210, "Orders today", "312"), (440, "Returns", "14"), (670, "Visits", "9120")]:
        sketch.panel((left, 30, left + 200, 130))
        sketch.text(left + 16, 45, title)
        sketch.text(left + 16, 75, figure, size=28)
    sketch.panel((210, 160, 870, 380))
    ImageDraw.Draw(sketch.image).rectangle((211, 288, 869, 326), "#dbeafe")
    for place, texts in enumerate(zip(*PEOPLE, strict=True)):
        sketch.text(230 + 220 * place, 178, *texts, step=40)
    return sketch


def kinds(page):
    return [(region.kind, region.label) for region in page.regions]


def test_a_sidebar_cards_and_a_table_are_regions_in_reading_order():
    page = dashboard().read()
    assert kinds(page) == [
        ("sidebar", ""),
        ("card", "Orders today"),
        ("card", "Returns"),
        ("card", "Visits"),
        ("table", ""),
    ]
    assert [element.label for element in page.elements if element.region == 3] == ["Returns", "14"]


def test_a_table_gives_its_rows_and_the_selected_one():
    (table,) = dashboard().read().tables
    assert (list(map(list, table.rows)), table.header_rows, table.selected) == (PEOPLE, 1, (3,))


@pytest.mark.parametrize("box", [(300, 100, 600, 260), (650, -1, 900, 600)], ids=["dialog", "drawer"])
def test_what_lies_over_a_veil_comes_first_and_the_rest_is_behind(box):
    sketch = dashboard()
    sketch.veil()
    sketch.panel(box, radius=0)
    ImageDraw.Draw(sketch.image).line((box[0], box[1] + 50, box[2], box[1] + 50), "#d0d4dc")
    sketch.text(box[0] + 20, box[1] + 16, "Send the report?", "It goes to everyone.", step=60)
    page = sketch.read()
    assert kinds(page)[0] == ("dialog", "Send the report?")
    assert [element.label for element in page.elements if not element.behind] == [
        "Send the report?",
        "It goes to everyone.",
    ]


def test_a_list_that_hangs_from_a_button_is_an_open_menu():
    sketch = dashboard()
    sketch.panel((420, 400, 500, 430), "#dde")
    sketch.text(432, 406, "Actions")
    sketch.panel((420, 434, 580, 540))
    sketch.text(436, 446, "Export all", "Archive", "Remove")
    assert kinds(sketch.read())[0] == ("menu", "")


def test_a_chat_is_read_in_turn_with_each_messages_side():
    said = [
        ("left", "Is it deployed?"),
        ("right", "Not yet, the tests are red"),
        ("left", "Which?"),
        ("left", "Tell me"),
    ]
    sketch = Sketch((420, 300), "white")
    for row, (side, text) in enumerate(said):
        wide = 30 + 7 * len(text)
        left = 12 if side == "left" else 408 - wide
        sketch.panel((left, 20 + 50 * row, left + wide, 58 + 50 * row), "#e6e6ea" if side == "left" else "#9cf", 16)
        sketch.text(left + 14, 30 + 50 * row, text)
    page = sketch.read()
    sides = {region.id: region.side for region in page.regions}
    assert [(sides[element.region], element.label) for element in page.elements] == said


def test_cards_that_nothing_outlines_are_no_table():
    sketch = Sketch(background="white")
    for left, texts in [
        (40, ("Orders", "312", "Since May")),
        (340, ("Returns", "14", "Since June")),
        (640, ("Visits", "9120", "Today")),
    ]:
        sketch.text(left, 40, texts[0], texts[2], step=66)
        sketch.text(left, 66, texts[1], size=28)
    page = sketch.read()
    assert (kinds(page), page.tables) == ([("card", "Orders"), ("card", "Returns"), ("card", "Visits")], ())


def test_the_outline_has_a_line_and_a_point_for_each_thing():
    sketch = Sketch(background="white")
    sketch.controls = [
        Element("input", (100, 100, 300, 130), "Name", 'Ada\n  button "Pay"', ("focused",)),
        Element("input", (100, 150, 300, 180), "Town", "", placeholder="Leeds"),
        Element("button", (100, 200, 130, 230), icon="search"),
    ]
    assert write_outline(sketch.read().children, (1000, 0)).splitlines() == [
        "form @1200,165",
        '  input "Name" = "Ada\\n  button \\"Pay\\"" focused @1200,115',
        '  input "Town" = "" hint "Leeds" @1200,165',
        "  button (search) @1115,215",
    ]


@pytest.mark.parametrize("look", ["ruled", "striped"])
def test_a_tall_row_is_no_card(look):
    sketch, words = Sketch((900, 640), "white"), ["Plain", "washers", "made", "from", "steel"]
    draw = ImageDraw.Draw(sketch.image)
    for row in range(5):
        top = 20 + 120 * row
        if look == "striped" and row % 2 == 0:
            draw.rectangle((20, top, 860, top + 120), "#eceef2")
        for left in (20, 300, 580) if look == "ruled" else ():
            draw.rectangle((left, top, left + 280, top + 120), outline="#999999")
        sketch.text(40, top + 10, f"Part {row}")
        sketch.text(320, top + 10, *words, step=19)
        sketch.text(600, top + 10, f"{row}.50")
    (table,) = sketch.read().tables
    assert table.rows == tuple((f"Part {row}", " ".join(words), f"{row}.50") for row in range(5))
