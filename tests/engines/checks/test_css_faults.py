"""The pages of faults/pages.html as Chromium drew them, read end to end."""

from pathlib import Path

import pytest

from local_eyes import compare_ui, read_ui

PAGES = Path(__file__).with_name("faults")


@pytest.mark.parametrize(
    ("name", "kind", "words"),
    [
        ("card-low", "misaligned", '"Taken" is 10 px lower than the other 3'),
        ("button-high", "misaligned", '"Export" is 6 px higher'),
        ("field-indented", "misaligned", '"Length" is 10 px further right'),
        ("gap-wide", "uneven_spacing", "16, 36, 16 px"),
        ("too-wide", "overflow", "wider than its 390 px window"),
        ("menu-cut", "clipped", "The open menu is cut off"),
        ("no-font", "missing_glyph", "4 characters"),
    ],
)
def test_one_fault_is_one_issue_with_its_numbers(name, kind, words):
    (issue,) = read_ui(PAGES / f"{name}.png").layout_issues
    assert issue.kind == kind
    assert words in issue.description


@pytest.mark.parametrize("name", ["sound", "featured", "form", "carousel", "menu-whole", "empty-list"])
def test_designs_that_only_look_like_faults(name):
    result = read_ui(PAGES / f"{name}.png")
    assert (result.layout_issues, result.page_state) == ([], "normal")


@pytest.mark.parametrize(
    ("name", "state"),
    [("spinner", "loading"), ("skeleton", "loading"), ("unstyled", "unstyled"), ("gateway", "error_page")],
)
def test_a_page_that_is_not_there_has_a_state_and_passes_no_check(name, state):
    page = PAGES / f"{name}.png"
    assert read_ui(page).page_state == state
    for before in (PAGES / "card-low.png", page):
        result = compare_ui(before, page, ["no layout issues"])
        assert (result.fixed, result.checks[0].result == "pass") == ([], False)


@pytest.mark.parametrize("name", ["card-low", "gap-wide", "no-font"])
def test_the_cure_is_seen(name):
    result = compare_ui(PAGES / f"{name}.png", PAGES / "sound.png", ["no layout issues"])
    assert (len(result.fixed), result.checks[0].result) == (1, "pass")
