"""Pages of scripts/benchmark/layout_cases.html as Chromium drew them, read end to end."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from local_eyes.engines.screen import read_screen

CASES = Path(__file__).with_name("layout_cases")


def issues(name):
    return read_screen(np.asarray(Image.open(CASES / f"{name}.png"))).layout_issues


@pytest.mark.parametrize(
    ("name", "kind", "words"),
    [
        ("input-wide-dark", "overflow", "108 px past the right edge"),
        ("word-past-card-light", "overflow", "https://example.org/invite"),
        ("columns-collide-light", "overlap", "printed over each other"),
        ("label-cut-light", "clipped", "too narrow"),
        ("nothing-cuts-top-light", "clipped", "cut off at the top"),
        ("box-cuts-bottom-light", "clipped", "cut off at the bottom"),
        ("image-wide-light", "overflow", "past the right edge"),
        ("faint-word-light", "low_contrast", 'text "returns'),
        ("image-missing-light", "broken_image", "220x110 px"),
        ("image-missing-inline-dark", "broken_image", "Logo"),
    ],
)
def test_one_fault_is_one_issue(name, kind, words):
    (issue,) = issues(name)
    assert issue.kind == kind
    assert words in issue.description


@pytest.mark.parametrize(
    "name", ["menu", "dialog", "badges", "labels-on-lines", "styled-text", "sheet", "scrolled-pane", "terminal"]
)
def test_designs_that_only_look_like_faults(name):
    assert issues(f"{name}-light") == ()


def test_a_button_that_a_dialog_cuts_is_in_no_row_with_the_dialogs_own():
    assert issues("dialog-dark") == ()
