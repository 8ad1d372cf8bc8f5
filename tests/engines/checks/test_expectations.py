from dataclasses import replace

import pytest

from local_eyes.engines.checks.compare import compare
from local_eyes.engines.checks.compare.expectations import check, parse
from local_eyes.engines.checks.compare.model import Screenshot
from local_eyes.engines.checks.compare.verdicts import ComparedPages
from local_eyes.engines.page.lines import UNREAD
from local_eyes.errors import LocalEyesError
from tests.drawn_pages import DrawnPage, sign_up

ABSENCES = ["no errors", "no layout issues", "no overflow", "text absent: Enter a valid", "nothing introduced"]


@pytest.fixture(scope="module")
def broken():
    return sign_up(error="Enter a valid address", button_x=300).shot()


@pytest.fixture(scope="module")
def mended():
    return sign_up(email="sam@example.org").shot()


def verdicts(before, after, *expectations):
    return check(
        [parse(text) for text in expectations], ComparedPages(before.screen, after.screen, compare(before, after))
    )


def results(before, after, *expectations):
    return [result for result, _ in verdicts(before, after, *expectations)]


@pytest.mark.parametrize(
    ("expectation", "result", "evidence"),
    [
        ("text present: Create account", "pass", "Create account"),
        ('Text_Present "Join  the club"', "pass", "Join the club"),
        ("text present: Create acount", "fail", 'closest text is "Create account"'),
        ("text present: Join the c1ub", "unknown", "look-alike"),
        ("text absent: Enter a valid address", "pass", "It was in the earlier picture"),
        ("text absent: Eight letters", "fail", "Eight letters or more"),
        ("text absent: eight letters", "unknown", "other capitals"),
        ("field has value: Email = sam@example.org", "pass", "sam@example.org"),
        ("field email has value 'sam@example'", "fail", "sam@example.org"),
        ("field has value: Email =", "fail", "sam@example.org"),
        ("field has value: Password = secret", "unknown", "masked"),
        ("field has value: Phone = 1", "unknown", '"Email", "Password"'),
        ("control is: Create account = enabled", "pass", "normal"),
        ("control is: Email = invalid", "fail", "normal"),
        ("no errors", "pass", "No error"),
        ("no-layout-issues", "pass", "No layout issue"),
        ("no low contrast", "pass", "low_contrast"),
        ("nothing introduced", "pass", "No new"),
        ("no changes", "fail", "found"),
    ],
)
def test_each_form(broken, mended, expectation, result, evidence):
    ((got, said),) = verdicts(broken, mended, expectation)
    assert got == result
    assert evidence in said


def test_a_page_with_problems_fails_and_names_them(broken, mended):
    got = verdicts(mended, broken, *ABSENCES, "no clipped text")
    assert [result for result, _ in got] == ["fail"] * len(ABSENCES) + ["pass"]
    assert "Enter a valid address" in got[0][1]
    assert "60 px past the right edge" in got[1][1]


@pytest.mark.parametrize("words", ["", "Please wait", "502 Bad Gateway", "Seite nicht erreichbar"])
def test_no_absence_passes_on_a_blank_or_crashed_page(broken, words):
    after = DrawnPage()
    after.text(40, 40, words)
    assert "pass" not in results(broken, after.shot(), *ABSENCES)


@pytest.mark.parametrize("words", ["", "502 Bad Gateway"])
def test_nor_when_the_earlier_page_was_no_better(words):
    page = DrawnPage()
    page.text(40, 40, words)
    assert "pass" not in results(page.shot(), page.shot(), "no errors", "no layout issues")


def test_expected_text_vouches_for_an_unfamiliar_page(broken):
    after = DrawnPage()
    after.text(40, 40, "Welcome to the club, Sam")
    assert results(broken, after.shot(), "no errors") == ["unknown"]
    assert results(broken, after.shot(), "no errors", "text present: Welcome") == ["pass", "pass"]


def test_what_was_pushed_out_of_view_is_unknown(broken):
    after = sign_up(error="Enter a valid address", button_x=300, banner=318).shot()
    assert results(broken, after, *ABSENCES[:4]) == ["unknown"] * 4


@pytest.mark.parametrize(
    "text", ["looks nice", "text present", "text present: ''", "text absent: ' '", "control is: Terms = happy"]
)
def test_an_unknown_form_is_refused_with_the_known_ones(text):
    with pytest.raises(LocalEyesError) as refused:
        parse(text)
    assert refused.value.code == "bad_argument"
    assert "text present: WORDS" in refused.value.fix


@pytest.mark.parametrize(
    ("expectation", "result", "evidence"),
    [
        ("text present: Eight letter", "fail", 'only as a part of "Eight letters or more"'),
        ("text absent: Eight letter", "unknown", 'only as a part of "Eight letters or more"'),
        ("text absent: Eight leters or more", "unknown", 'closest text is "Eight letters or more"'),
        ("control is: account = enabled", "unknown", 'There are: "Create account"'),
        ("field has value: EMAIL * = sam@example.org", "pass", "holds"),
    ],
)
def test_only_whole_words_and_labels_count(mended, expectation, result, evidence):
    ((got, said),) = verdicts(mended, mended, expectation)
    assert (got, evidence in said) == (result, True)


def test_a_problem_that_was_missed_but_looks_the_same_remains(broken):
    lines = tuple(line for line in broken.screen.lines if "valid" not in line.text)
    elements = tuple(element for element in broken.screen.elements if "valid" not in element.label)
    blind = Screenshot(
        broken.pixels, replace(broken.screen, errors=(), layout_issues=(), lines=lines, elements=elements)
    )
    assert compare(broken, blind).remaining == broken.problems
    assert results(broken, blind, *ABSENCES[:4]) == ["fail", "fail", "fail", "unknown"]


def test_writing_that_could_not_be_read_may_be_the_words(mended):
    lines = tuple(replace(line, text=UNREAD) if "Eight" in line.text else line for line in mended.screen.lines)
    elements = tuple(element for element in mended.screen.elements if "Eight" not in element.label)
    unread = Screenshot(mended.pixels, replace(mended.screen, lines=lines, elements=elements))
    assert results(unread, unread, "text absent: Too short", "text present: Too short") == ["unknown"] * 2
