"""Which text is an error message. Elements are given, so that only the judgement is tested."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from local_eyes.engines.checks.errors.fields import tie_to_fields
from local_eyes.engines.checks.errors.finding import find_messages
from local_eyes.engines.page.lines import UNREAD
from local_eyes.engines.page.model import Element

RED, AMBER, PINK, CREAM = "#d32f2f", "#8a6100", "#fde8e8", "#fff3cd"
FIELD = Element("input", (20, 40, 400, 76), "Date of birth", "")
UNDER, OVER, FAR = 82, 20, 200


def errors_of(*lines, top, ink="black", background="white", kind="text"):
    image = Image.new("RGB", (520, 280), background)
    canvas, font, texts = ImageDraw.Draw(image), ImageFont.load_default(14), []
    for row, line in enumerate(lines):
        canvas.text((20, top + 18 * row), line, ink, font)
        texts.append(Element(kind, canvas.textbbox((20, top + 18 * row), line, font), line))
    return tie_to_fields(find_messages(np.asarray(image), texts, [FIELD], 1), [FIELD])


@pytest.mark.parametrize(
    ("text", "look", "severity", "field"),
    [
        ("Vul hier iets in", {"top": UNDER, "ink": RED}, "error", "Date of birth"),
        ("Invalid date", {"top": FAR, "ink": RED, "kind": "link"}, "error", None),
        ("Required", {"top": UNDER, "ink": RED}, "error", "Date of birth"),
        ("422 dateOfBirth expected a date", {"top": FAR, "ink": RED, "background": PINK}, "error", "Date of birth"),
        ("Your card was not accepted", {"top": FAR, "ink": "white", "background": RED}, "error", None),
        ("$NaN", {"top": FAR}, "warning", None),
        ("Hello, undefined!", {"top": FAR}, "warning", None),
        ("TypeError: x is undefined", {"top": FAR}, "error", None),
        ("Your trial expires on Friday", {"top": FAR, "ink": AMBER, "background": CREAM}, "warning", None),
    ],
)
def test_an_error_message_is_reported(text, look, severity, field):
    (error,), _ = errors_of(text, **look)
    assert (error.message, error.severity, error.element) == (text, severity, field)


@pytest.mark.parametrize(
    ("text", "look"),
    [
        ("Must be at least 8 characters", {"top": UNDER, "ink": "#666"}),
        ("Forgot your password?", {"top": UNDER, "ink": RED}),
        ("Date of birth", {"top": OVER, "ink": RED}),
        ("Delete this account", {"top": FAR, "ink": RED}),
        ("Error handling", {"top": FAR, "ink": RED, "kind": "heading"}),
        ("Failed jobs", {"top": FAR, "ink": RED, "kind": "link"}),
        ("Summer sale starts today", {"top": FAR, "ink": "white", "background": RED}),
        ("* Required fields are marked", {"top": FAR, "ink": RED}),
        ("Returns undefined when empty", {"top": FAR}),
        ("-12.5%", {"top": FAR, "ink": RED}),
    ],
)
def test_a_hint_a_label_an_action_or_a_brand_colour_is_none(text, look):
    assert errors_of(text, **look) == ([], [FIELD])


def test_a_wrapped_message_is_one_error_and_marks_its_field():
    (error,), (field,) = errors_of("Enter the day, the month", "and the year", top=UNDER, ink=RED)
    assert error.message == "Enter the day, the month and the year"
    assert field.state == ("invalid",)


def test_stacked_messages_stay_apart():
    errors, _ = errors_of("Name is too long", "Email is already taken", top=FAR, ink=RED)
    assert [error.message for error in errors] == ["Name is too long", "Email is already taken"]


@pytest.mark.parametrize("text", ["Введите адрес почты", "กรุณากรอกอีเมล", "कृपया पता लिखें", "أدخل عنوان البريد", UNREAD])
def test_red_writing_under_a_red_border_is_an_error_in_any_script(text):
    image = Image.new("RGB", (520, 140), "white")
    canvas, font = ImageDraw.Draw(image), ImageFont.load_default(14)
    canvas.rectangle(FIELD.box, outline=RED)
    canvas.text((20, UNDER), "Only its look counts", RED, font)
    texts = [Element("text", canvas.textbbox((20, UNDER), "Only its look counts", font), text)]
    for controls in ([FIELD], []):
        assert [message.text for message in find_messages(np.asarray(image), texts, controls, 1)] == [text]


@pytest.mark.parametrize(
    ("text", "marked", "found"),
    [
        ("Нет связи с сервером", True, True),
        ("Нет связи с сервером", False, False),
        ("No custom domain name", True, False),
    ],
)
def test_a_red_cross_marks_an_error_but_a_dot_or_a_missing_feature_is_none(text, marked, found):
    image = Image.new("RGB", (300, 60), "white")
    canvas = ImageDraw.Draw(image)
    canvas.ellipse((10, 20, 26, 36), RED)
    if marked:
        canvas.line((15, 25, 21, 31), "white")
        canvas.line((15, 31, 21, 25), "white")
    canvas.text((34, 20), "Some words in black", "black", ImageFont.load_default(14))
    assert bool(find_messages(np.asarray(image), [Element("text", (34, 22, 170, 35), text)], [], 1)) is found
