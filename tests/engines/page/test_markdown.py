import pytest

from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.markdown import write_markdown
from local_eyes.engines.page.model import Paragraph, Table
from tests.engines.page.placed import cells, line


def test_a_page_gives_headings_joined_paragraphs_lists_and_tables():
    def body(x, y, text):
        return line(x, y, text, font_size=14)

    lines = [
        line(0, 0, "Field notes", font_size=28),
        body(0, 50, "The river rose in the night and by the morning it"),
        body(0, 70, "had covered the lower meadow."),
        body(0, 120, "• Move the sheep"),
        body(24, 140, "• Ewes first"),
        body(0, 160, "• Ring the vet"),
        *cells([["Day", "Rain", "Level"], ["Mon", "", "1.2"], ["Tue", "14", "1.9"]], top=220),
    ]
    assert write_markdown(arrange(lines)) == (
        "# Field notes\n\n"
        "The river rose in the night and by the morning it had covered the lower meadow.\n\n"
        "- Move the sheep\n    - Ewes first\n- Ring the vet\n\n"
        "| Day | Rain | Level |\n|---|---|---|\n| Mon |  | 1.2 |\n| Tue | 14 | 1.9 |"
    )


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("# of items", r"\# of items"),
        ("<img src=x> and ![a](b)", r"\<img src=x> and ![a\](b)"),
        ("2 * 3 and __init__", r"2 \* 3 and \_\_init\_\_"),
        ("1984. A year", r"1984\. A year"),
        ("~~30~~14 days of snake_case, x_(a+b)", "~~30~~14 days of snake_case, x_(a+b)"),
    ],
)
def test_what_the_page_says_never_becomes_markup(text, written):
    assert write_markdown([Paragraph(text)]) == written


def test_a_cell_cannot_end_its_row_nor_code_its_fence():
    assert write_markdown([Table((("a|b", "c\nd"),))]).startswith("| a\\|b | c d |\n")
    assert write_markdown([Paragraph("```\nx", role="code")]) == "````\n```\nx\n````"


def test_a_checklist_keeps_its_ticks():
    assert write_markdown([Paragraph("Paid", role="item", marker="☑")]) == "- ☑ Paid"


def test_a_command_under_prose_is_code():
    lines = [line(0, 0, "To double every value, type the command"), line(32, 20, "v <- 2*x", pitch=8)]
    assert write_markdown(arrange(lines)) == "To double every value, type the command\n\n```\nv <- 2*x\n```"
