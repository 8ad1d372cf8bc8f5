"""Whole screens: real browser renderings, whose sources lie beside them."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from local_eyes.engines.page.model import CONTROLS
from local_eyes.engines.screen import read_screen
from local_eyes.engines.screen.elements import detector

PAGES = Path(__file__).parent / "pages"


def picture(name):
    return Image.open(PAGES / f"{name}.png").convert("RGB")


@cache
def page(name):
    return read_screen(np.asarray(picture(name)))


def controls(screen):
    return [(e.type, e.label, e.value, e.state) for e in screen.elements if e.type in CONTROLS]


def test_a_dark_form_gives_its_messages_verbatim_and_tied_to_their_fields():
    assert [(error.message, error.element) for error in page("broken_booking").errors] == [
        ("We could not save your booking", None),
        ("Adresse ist ungültig", "Contact email"),
        ("Between 1 and 12 guests", "Party size"),
    ]


def test_values_keep_their_typos_and_a_placeholder_is_no_value():
    screen = page("broken_booking")
    assert controls(screen) == [
        ("input", "Guest name", "Mraia Okafor", ()),
        ("input", "Contact email", "maria@exmaple,org", ("invalid",)),
        ("input", "Party size", "0", ("invalid",)),
        ("input", "Occasion", "", ()),
        ("button", "CONFIRM BOOKING", None, ()),
    ]
    assert [e.placeholder for e in screen.elements if e.placeholder] == ["Birthday, anniversary"]


def test_the_button_that_hangs_off_the_dark_form_is_its_one_layout_issue():
    (issue,) = page("broken_booking").layout_issues
    assert issue.kind == "overflow"
    assert "CONFIRM BOOKING" in issue.description


@pytest.mark.parametrize("name", ["correct_settings", "correct_phone"])
def test_a_correct_screen_has_no_faults(name):
    """The settings page has a red Delete button and the heading `Error reporting`."""
    assert (page(name).errors, page(name).layout_issues) == ((), ())


def test_every_kind_of_control_comes_with_its_label_and_state():
    assert controls(page("correct_settings")) == [
        ("input", "Project key", "web-prod_02", ()),
        ("input", "Webhook", "", ()),
        ("input", "Secret", None, ("masked",)),
        ("select", "Region", "Europe West", ()),
        ("checkbox", "Attach stack traces", None, ("checked",)),
        ("checkbox", "Include request bodies", None, ("unchecked",)),
        ("radio", "Hourly", None, ("unchecked",)),
        ("radio", "Daily", None, ("checked",)),
        ("button", "Save changes", None, ()),
        ("button", "Delete", None, ()),
    ]


def test_the_sidebar_is_read_before_the_page_and_menu_items_stay_apart():
    assert [(element.type, element.label) for element in page("correct_settings").elements[:8]] == [
        *(("link", label) for label in ("Overview", "Members", "Monitoring", "Billing")),
        ("heading", "Error reporting"),
        *(("tab", label) for label in ("Delivery", "Filters", "History")),
    ]


def test_a_phone_screen_at_three_times_density():
    screen = page("correct_phone")
    assert controls(screen) == [
        ("input", "Search alerts", "", ()),
        ("switch", "Sounds", None, ("checked",)),
        ("switch", "Badges", None, ("unchecked",)),
        ("switch", "Previews", None, ("checked",)),
        ("button", "Done", None, ()),
    ]
    assert [(element.type, element.label) for element in screen.elements[:2]] == [("heading", "Alerts"), ("icon", "")]


def test_a_masked_field_in_a_dark_monospace_form():
    assert controls(page("dark_console")) == [
        ("input", "Host", "db-02.internal", ()),
        ("input", "User", "backup", ()),
        ("input", "Passphrase", None, ("masked",)),
        ("button", "Connect", None, ()),
    ]


def test_badges_pill_tabs_and_units_are_not_buttons_and_a_search_needs_no_border():
    assert controls(page("lookalikes")) == [
        ("input", "Search parcels", "", ()),
        ("input", "Weight", "12.5", ()),
        ("button", "Add parcel", None, ()),
    ]


def test_steppers_a_lone_digit_and_dimmed_red_or_underlined_fields_keep_their_values():
    assert {(kind, label, value) for kind, label, value, _ in controls(page("hard_fields"))} == {
        ("input", "Crates", "140"),
        ("input", "Pallets", "1"),
        ("input", "Carrier", "northern freight"),
        ("input", "Dock", "East gate"),
        ("input", "Driver", "Priya Novak"),
        ("select", "Route", "Coast road"),
        ("radio", "Morning", None),
        ("radio", "Evening", None),
        ("checkbox", "Keep cold", None),
    }


def test_a_dimmed_field_is_disabled_and_ticks_are_read_in_chips_and_when_large():
    states = {label: state for _, label, _, state in controls(page("hard_fields")) if state}
    assert states == {
        "Carrier": ("disabled",),
        "Dock": ("invalid",),
        "Morning": ("checked",),
        "Evening": ("unchecked",),
        "Keep cold": ("checked",),
    }


def test_a_box_that_was_ticked_or_crossed_with_a_pen_is_checked():
    assert [(label, state) for _, label, _, state in controls(page("paper_form"))] == [
        ("Kitchen", ("checked",)),
        ("Cellar", ("unchecked",)),
        ("Attic", ("checked",)),
        ("Garage", ("unchecked",)),
    ]


def test_a_right_to_left_form_has_its_labels_on_the_right():
    assert [(kind, label.split()[0], value) for kind, label, value, _ in controls(page("right_to_left"))] == [
        ("input", "שם", "שלמה"),
        ("input", "עיר", "חיפה"),
        ("checkbox", "זכור", None),
        ("checkbox", "שלח", None),
    ]


def test_a_second_look_runs_the_detector_only_where_the_page_changed(monkeypatch):
    before = np.concatenate([np.asarray(picture("correct_settings"))] * 3)
    after = before.copy()
    after[155:183, 240:700] = after[155, 700]
    read_screen(before)
    runs, network_input = [], detector.network_input
    monkeypatch.setattr(detector, "network_input", lambda band: runs.append(band) or network_input(band))
    second = read_screen(after)
    assert (len(runs), controls(second)[0]) == (1, ("input", "Project key", "", ()))
    detector._bands.clear()
    assert read_screen(after) == second


def test_a_controls_box_is_its_drawn_edge():
    boxes = {element.label: element.box for element in page("correct_settings").elements}
    assert boxes["Project key"] == (230, 151, 710, 187)
    assert boxes["Delete"] == (363, 532, 439, 568)


def test_a_tall_page_loses_and_doubles_nothing_between_bands():
    form = np.asarray(picture("correct_settings"))[120:581, 200:740]
    assert controls(read_screen(np.concatenate([form] * 5))) == controls(page("correct_settings")) * 5


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (900, 1), (300, 200)])
def test_a_blank_picture_holds_nothing(size):
    screen = read_screen(np.full((*size, 3), 250, np.uint8))
    assert (screen.elements, screen.errors, screen.layout_issues) == ((), (), ())
