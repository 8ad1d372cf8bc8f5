"""Which text is a complaint. Elements are given, so that only the judgement is tested."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from local_eyes.engines.checks.errors.fields import tie_to_fields
from local_eyes.engines.checks.errors.finding import find_messages
from local_eyes.engines.page.model import Element

RED, AMBER, PINK, CREAM = "#d32f2f", "#8a6100", "#fde8e8", "#fff3cd"
FIELD = Element("input", (20, 40, 400, 76), "Date of birth", "")
UNDER, OVER, FAR = 82, 20, 200


def errors_of(*lines, top, ink="black", paper="white", kind="text"):
    image = Image.new("RGB", (520, 280), paper)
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
        ("422 dateOfBirth expected a date", {"top": FAR, "ink": RED, "paper": PINK}, "error", "Date of birth"),
        ("Your card was not accepted", {"top": FAR, "ink": "white", "paper": RED}, "error", None),
        ("TypeError: x is undefined", {"top": FAR}, "error", None),
        ("Your trial expires on Friday", {"top": FAR, "ink": AMBER, "paper": CREAM}, "warning", None),
    ],
)
def test_a_complaint_is_reported(text, look, severity, field):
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
        ("Summer sale starts today", {"top": FAR, "ink": "white", "paper": RED}),
        ("* Required fields are marked", {"top": FAR, "ink": RED}),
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
