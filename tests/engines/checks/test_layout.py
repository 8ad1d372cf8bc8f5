"""The checks on drawn pages whose elements are known."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from local_eyes.engines.checks.layout import find_layout_issues
from local_eyes.engines.checks.layout.contrast import MAX_PER_COLOUR_PAIR
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element, Page
from tests.drawn_pages import DrawnPage, sign_up


def card(**options):
    page = DrawnPage(**options)
    page.box((60, 20, 380, 260))
    page.text(84, 40, "Your account", size=20)
    return page


def only(page):
    (issue,) = page.issues()
    return issue.kind, issue.description


@pytest.mark.parametrize("zoom", [1, 2, 3])
def test_a_correct_form_has_none(zoom):
    assert sign_up(error="Enter a valid address", banner=44, zoom=zoom).issues() == []


@pytest.mark.parametrize("zoom", [1, 2])
@pytest.mark.parametrize(
    ("x", "y", "past", "side"), [(300, 120, 60, "right"), (20, 120, 40, "left"), (120, 240, 18, "bottom")]
)
def test_overflow_says_how_far_and_on_which_side(x, y, past, side, zoom):
    page = card(zoom=zoom)
    page.button(x, y, "Save")
    kind, description = only(page)
    assert kind == "overflow"
    assert 'button "Save"' in description
    assert f"{past * zoom} px past the {side} edge" in description


def test_a_field_wider_than_its_card():
    page = card()
    page.field(84, 90, "Website", "example.org", wide=330)
    assert only(page) == (
        "overflow",
        'The input "Website" (330x36 px) sticks out 34 px past the right edge of its container.',
    )


def test_a_line_longer_than_its_card():
    page = card()
    page.text(84, 120, "https://example.org/invite/9f8e7d6c5b4a39281706f5e4d3")
    assert only(page)[0] == "overflow"


def test_things_that_sit_on_an_edge_by_design():
    page = card()
    page.button(220, 2, "Popular")
    page.button(360, 120, "+", wide=40)
    assert page.issues() == []


@pytest.mark.parametrize(
    ("y", "shadow", "kinds"), [(230, True, []), (230, False, ["overflow"]), (90, True, ["overflow"])]
)
def test_only_a_button_with_a_shadow_in_a_bottom_corner_floats(y, shadow, kinds):
    page = DrawnPage(size=(460, 310))
    page.box((60, 20, 380, 300))
    page.text(84, 40, "Your account")
    if shadow:
        mask = Image.new("L", page.image.size)
        ImageDraw.Draw(mask).rectangle((300, y + 4, 440, y + 42), 60)
        page.image.paste("black", mask=mask.filter(ImageFilter.GaussianBlur(4)))
    page.button(300, y, "Ask us")
    assert [issue.kind for issue in page.issues()] == kinds


def test_a_gradient_behind_a_label_is_not_ink():
    page = card()
    for step in range(64):
        shade = 200 - 3 * max(0, step - 28) // 2
        page.pen.line((84 + step, 90, 84 + step, 115), (shade, shade, 40))
    page.elements.append(Element("button", (84, 90, 148, 116), "Online"))
    page.write(94, 94, "Online", "white")
    assert "clipped" not in [issue.kind for issue in page.issues()]


@pytest.mark.parametrize(("gap", "kinds"), [(0, ["overlap"]), (5, [])])
def test_a_button_on_a_line_of_text_and_one_within_it(gap, kinds):
    page = card()
    start = page.text(84, 122, "Your trial")[2] + gap
    page.text(start + 100 + gap, 122, "on Monday")
    page.button(start, 120, "Upgrade", wide=100)
    assert [issue.kind for issue in page.issues()] == kinds


def test_faint_text_that_ocr_missed_is_found_beside_a_strong_full_stop():
    page = card()
    end = page.write(84, 120, "Read the manual", "#e2e8f0")[2]
    page.write(end + 3, 120, ".", "black")
    del page.lines[1:]
    assert only(page)[0] == "low_contrast"


def test_text_over_text():
    page = card()
    page.text(100, 46, "Signed in since Monday")
    assert only(page)[0] == "overlap"


def test_a_button_over_a_field():
    page = card()
    page.field(84, 90, "Email", "kim@example.org")
    page.button(230, 134, "Subscribe", wide=110)
    kind, description = only(page)
    assert kind == "overlap"
    assert 'button "Subscribe" and the input "Email" overlap by 110x14 px' in description


def test_a_label_cut_by_its_button():
    page = card()
    page.button(84, 120, "Change password", wide=100)
    page.pen.rectangle((184, 120, 300, 158), "white")
    page.lines[-1] = Line("Change pa", (100, 133, 172, 148))  # as OCR has it, without the letter at the edge
    kind, description = only(page)
    assert kind == "clipped"
    assert "button is 100 px wide" in description


def test_low_contrast_gives_the_ratio_and_the_colours():
    page = card(zoom=2)
    page.text(84, 100, "Parcels leave before noon", ink="#cccccc")
    page.text(84, 130, "This grey is dark enough", ink="#767676")
    kind, description = only(page)
    assert kind == "low_contrast"
    assert '"Parcels leave before noon" has a contrast of 1.61:1 (#cccccc on #ffffff)' in description


def test_many_lines_of_one_faint_colour_are_counted():
    page = card(zoom=2)
    for row in range(MAX_PER_COLOUR_PAIR + 2):
        page.text(84, 80 + 28 * row, f"Faint line number {row}", ink="#cccccc")
    issues = page.issues()
    assert len(issues) == MAX_PER_COLOUR_PAIR
    assert "2 more like it" in issues[-1].description


def test_placeholders_and_disabled_controls_may_be_faint():
    page = card()
    page.field(84, 80, "Email", "")
    page.write(96, 111, "you@example.org", ink="#cccccc")
    page.button(84, 170, "Continue", fill="#c9d8fa", state=("disabled",))
    assert page.issues() == []


def test_the_page_behind_a_dialog_may_be_faint():
    page = card()
    page.text(84, 80, "Seven projects are open", ink="#767676")
    page.image.paste(Image.blend(page.image, Image.new("RGB", page.image.size), 0.65))
    assert [issue.kind for issue in page.issues()] == ["low_contrast"] * len(page.issues()) != []
    page.box((140, 150, 420, 330))
    page.text(164, 170, "Delete this project?")
    assert page.issues() == []


@pytest.mark.parametrize("size", [(1, 1), (3, 400), (400, 3), (60, 60)])
def test_boxes_at_and_beyond_the_edges_of_odd_pictures(size):
    pixels = np.full((*size, 3), 255, np.uint8)
    boxes = [(0, 0, *size[::-1]), (-20, -20, 30, 10), (50, 50, 500, 70), (900, 900, 950, 920), (5, 5, 5, 5)]
    elements = [Element(kind, box, "Go") for box in boxes[:1] + boxes[3:] for kind in ("button", "image")]
    assert find_layout_issues(pixels, Page(tuple(elements)), [Line("some words", box) for box in boxes]) == ()
