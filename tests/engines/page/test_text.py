import random

from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.text import write_text
from local_eyes.engines.page.tree import lines_of
from tests.engines.page.placed import column, line


def laid_out(lines):
    nodes = arrange(random.Random(0).sample(lines, len(lines)))
    text, ordered = write_text(nodes), lines_of(nodes)
    assert " ".join(line.text for line in ordered).split() == text.split()
    return text


def test_prose_columns_are_read_in_turn_between_their_heading_and_footer():
    left, right = ([f"{side} column carries on in line {row}" for row in range(5)] for side in ("first", "other"))
    heading, footer = "A heading that runs across both of the columns", "A footer that runs across both of the columns"
    lines = [line(80, 0, heading), *column(0, 40, left), *column(300, 40, right), line(80, 200, footer)]
    assert laid_out(lines).split("\n\n") == [heading, "\n".join(left), "\n".join(right), footer]


def test_table_rows_stay_rows():
    rows = [["Country", "Capital", "Area"], ["Austria", "Vienna", "83,879"], ["Peru", "Lima", "1"], ["Chad", "", "2"]]
    lines = [line(150 * x, 30 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell]
    assert laid_out(lines) == "Country\tCapital\tArea\nAustria\tVienna\t83,879\nPeru\tLima\t1\nChad\t\t2"


def test_a_sidebar_is_read_before_the_page_beside_it():
    menu, page = [f"Menu {n}" for n in range(6)], [f"Field {n}" for n in range(5)]
    assert laid_out(column(0, 0, menu, 31) + column(200, 12, page, 37)).split("\n\n") == [
        "\n".join(menu),
        "\n".join(page),
    ]


def test_nested_lists_keep_their_indentation_and_centred_text_gets_none():
    nested = [line(32 * depth, 20 * row, "item") for row, depth in enumerate([0, 1, 1, 0])]
    assert laid_out(nested) == "item\n    item\n    item\nitem"
    centred = [
        line(200 - 4 * len(text), 20 * row, text) for row, text in enumerate(["Shop", "1 High Street", "Old Town"])
    ]
    assert laid_out(centred) == "Shop\n1 High Street\nOld Town"


def test_lines_with_a_pitch_keep_their_runs_of_spaces():
    lines = [line(0, 0, "if x:", pitch=8), line(32, 20, "y = 1", pitch=8), line(96, 20, "# one", pitch=8)]
    assert laid_out(lines) == "if x:\n    y = 1   # one"


def test_nothing_gives_nothing():
    assert arrange([]) == ()
