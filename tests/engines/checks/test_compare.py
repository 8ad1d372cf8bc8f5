from dataclasses import replace

import pytest

from local_eyes.engines.checks.compare import compare
from local_eyes.engines.checks.compare.model import Screenshot
from local_eyes.engines.page.model import LayoutIssue
from tests.drawn_pages import DrawnPage, misread, sign_up

INVALID = "Enter a valid address"


def compared(before, after):
    return compare(before.shot(), after.shot())


def summary(comparison):
    return [(change.kind, change.label, change.before, change.after) for change in comparison.changes]


@pytest.mark.parametrize("quality", [None, 85, 55])
def test_compression_is_no_change(quality):
    page = sign_up(error=INVALID, button_x=300)
    result = compare(page.shot(), page.shot(quality))
    assert (result.changes, result.fixed, result.introduced) == ([], [], [])
    assert len(result.remaining) == 2


def test_what_is_read_differently_from_the_same_pixels_is_no_change():
    page = sign_up(error=INVALID)
    after = misread(misread(page.shot(70), "Join the club", "Join the c1ub"), INVALID, "Enter a va1id address")
    result = compare(page.shot(), after)
    assert (result.changes, result.fixed, result.introduced) == ([], [], [])


def test_an_element_missed_in_one_shot_is_no_change():
    shot = sign_up().shot()
    assert compare(shot, Screenshot(shot.pixels, replace(shot.screen, elements=shot.screen.elements[1:]))).changes == []


@pytest.mark.parametrize(
    ("edit", "change"),
    [
        ({"title": "Join our club"}, ("text", "Join our club", "Join the club", "Join our club")),
        ({"email": "sam@exemple"}, ("value", "Email", "sam@example", "sam@exemple")),
        ({"button": {"fill": "#047857"}}, ("colour", "Create account", "#2563eb", "#047857")),
        ({"button": {"fill": "#a9c0f5", "state": ("disabled",)}}, ("state", "Create account", "normal", "disabled")),
        ({"button": {"wide": 200}}, ("resized", "Create account", (84, 264, 224, 302), (84, 264, 284, 302))),
        ({"button_x": 150}, ("moved", "Create account", (84, 264, 224, 302), (150, 264, 290, 302))),
        ({"background": "#fdf2e8"}, ("colour", "page background", "#eef1f6", "#fdf2e8")),
    ],
)
def test_one_edit_is_one_change(edit, change):
    assert summary(compared(sign_up(), sign_up(**edit))) == [change]


def test_one_changed_letter_is_seen_through_compression():
    result = compare(sign_up().shot(), sign_up(email="sam@exemple").shot(70))
    assert [change.kind for change in result.changes] == ["value"]


def test_a_banner_that_pushes_the_page_down_is_one_change():
    plain, pushed = sign_up(error=INVALID, button_x=300), sign_up(error=INVALID, button_x=300, banner=44)
    result = compared(plain, pushed)
    assert summary(result) == [("added", "We use cookies on this site", None, "We use cookies on this site")]
    assert "44 px down" in result.changes[0].description
    assert (result.fixed, result.introduced, len(result.remaining)) == ([], [], 2)
    assert [change.kind for change in compared(pushed, plain).changes] == ["removed"]


def test_problems_are_fixed_one_way_and_introduced_the_other():
    broken, mended = sign_up(error=INVALID, button_x=300), sign_up()
    forward, backward = compared(broken, mended), compared(mended, broken)
    assert forward.fixed == backward.introduced == broken.shot().problems
    assert len(forward.fixed) == 2
    assert forward.introduced == backward.fixed == []


def test_a_smaller_overflow_is_not_fixed():
    result = compared(sign_up(button_x=320), sign_up(button_x=270))
    assert (result.fixed, result.introduced) == ([], [])
    assert "30 px past the right edge" in result.remaining[0].description


def test_a_message_replaced_by_another_is_one_fixed_and_one_introduced():
    result = compared(sign_up(error=INVALID), sign_up(error="That address is taken"))
    assert [one.message for one in result.fixed + result.introduced] == [INVALID, "That address is taken"]


def test_an_error_pushed_out_of_view_is_not_fixed():
    result = compared(sign_up(error=INVALID), sign_up(error=INVALID, banner=318))
    assert result.fixed == []
    assert [one.message for one in result.unverified] == [INVALID]
    assert [change.kind for change in result.changes] == ["added"]


@pytest.mark.parametrize(
    ("words", "state"),
    [
        ([], "blank"),
        (["Loading..."], "blank"),
        (["Aw, Snap!", "Reload"], "crashed"),
        (["Cannot GET /join"], "crashed"),
        (["Diese Seite funktioniert nicht"], "unproven"),
        (["Join the club"], "unproven"),
    ],
)
def test_a_blank_or_crashed_page_fixes_nothing(words, state):
    after = DrawnPage()
    for row, line in enumerate(words):
        after.text(84, 40 + 40 * row, line, size=20)
    result = compared(sign_up(error=INVALID, button_x=300), after)
    assert (result.condition.state, result.fixed) == (state, [])
    assert [one.message for one in result.introduced] == (words[:1] if state == "crashed" else [])
    assert "Nothing counts as fixed" in result.notes[0]


def test_a_page_that_replaces_a_crash_fixes_it():
    crashed = DrawnPage()
    crashed.error(40, 40, "500 Internal Server Error")
    assert [one.message for one in compared(crashed, sign_up()).fixed] == ["500 Internal Server Error"]


def test_another_pixel_density_is_compared_at_the_later_one():
    result = compared(sign_up(email="sam@example"), sign_up(email="kim@example.org", zoom=2))
    assert ("value", "Email", "sam@example", "kim@example.org") in summary(result)
    assert not [change for change in result.changes if change.kind in ("moved", "added", "removed")]
    assert "2 times the pixel density" in result.notes[0]


def test_faint_text_that_an_overlap_hid_is_not_introduced_by_mending_the_overlap():
    hidden, mended = sign_up(), sign_up()
    for page in (hidden, mended):
        page.text(84, 400, "Sent from the harbour office", ink="#b4bcc8")
    # OCR reads two texts on top of each other as one line.
    del hidden.lines[-1]
    hidden.text(80, 398, "Signed in since Monday morning")
    shot = hidden.shot()
    overlap = LayoutIssue("overlap", "Two texts are printed over each other.", hidden.lines[-1].box)
    result = compare(Screenshot(shot.pixels, replace(shot.screen, layout_issues=(overlap,))), mended.shot())
    assert (result.fixed, result.introduced) == ([overlap], [])
    assert [issue.kind for issue in result.remaining] == ["low_contrast"]
