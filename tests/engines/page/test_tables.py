import pytest

from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.drawing import Drawing
from local_eyes.engines.page.tables.terminal import printed_tables
from local_eyes.engines.page.text import write_text
from tests.engines.page.placed import cells, column, grid, line, tables

STATEMENT = [
    ["Date", "Details", "Paid in", "Paid out"],
    ["2026-03-01", "Salary", "2,100.00", ""],
    ["2026-03-02", "Rent", "", "850.00"],
    ["2026-03-05", "Baker", "", "4.20"],
]


@pytest.mark.parametrize("rules", [[], grid([0, 150, 300, 450, 600], [-8, 22, 52, 82, 112])], ids=["bare", "ruled"])
def test_an_empty_cell_keeps_its_column(rules):
    assert tables(cells(STATEMENT), rules) == [STATEMENT]


def test_the_title_and_the_prose_around_a_table_stay_out_of_it():
    prose = "These are all the payments of the month, in the order of their dates."
    lines = [line(10, 0, "Statement"), line(10, 30, prose), *cells(STATEMENT, top=70), line(10, 200, prose)]
    assert write_text(arrange(lines)).split("\n\n")[1:] == ["\n".join(map("\t".join, STATEMENT)), prose]


@pytest.mark.parametrize("rise", [0, 9], ids=["at the top", "centred"])
def test_a_wrapped_cell_stays_in_its_row(rise):
    rows = [["Part", "Remark", "Count"], ["Bolt", "", "12"], ["Nut", "Plain", "40"], ["Pin", "Short", "7"]]
    wrapped = column(160, 50 - rise, ["Zinc plated", "Grade eight"], step=18)
    rows_read = tables([*cells(rows, down=50), *wrapped])
    assert rows_read == [[rows[0], ["Bolt", "Zinc plated Grade eight", "12"], *rows[2:]]]


def test_a_cell_that_spans_stands_in_its_first_place():
    rows = [["", "", ""], ["Town", "Men", "Women"], ["Ayr", "12", "14"], ["Wick", "3", "5"]]
    rules = [*grid([0, 150, 450], [-8, 22, 52, 82, 112]), (300, 22, 301, 112)]
    assert tables([*cells(rows), line(305, 0, "People")], rules) == [[["", "People", ""], *rows[1:]]]


def test_a_rule_parts_two_cells_that_were_read_as_one_line():
    lines = [*cells([["Name", "Size"], ["Oak", "12"]], across=90), line(10, 60, "Blackthorn 30")]
    assert tables(lines, grid([0, 94, 200], [-8, 22, 52, 82]))[0][2] == ["Blackthorn", "30"]


def test_a_table_of_a_right_to_left_page_starts_on_the_right():
    rows = [["العدد", "المدينة", "الاسم"], ["12", "دبي", "سالم"], ["7", "عمان", "ليلى"]]
    assert tables(cells(rows)) == [[row[::-1] for row in rows]]


def test_labels_and_their_values_are_no_table_but_stay_together():
    pairs = [["Subtotal:", "18.00"], ["Tax:", "1.08"], ["Total:", "19.08"], ["Cash:", "20.00"]]
    # On a scan that leans, each amount is lower than its name.
    lines = [*column(0, 0, [name for name, _ in pairs]), *column(300, 6, [amount for _, amount in pairs])]
    assert write_text(arrange(lines)) == "\n".join(map("  ".join, pairs))


def test_a_receipts_rows_are_never_joined():
    rows = [["Item", "Qty", "Price"], ["Tea", "2", "RM 4.00"], ["Total", "", "RM 4.00"], ["Cash", "", "RM 5.00"]]
    lines = [found for top, row in zip([0, 40, 80, 96], rows, strict=True) for found in cells([row], top=top)]
    assert tables(lines) == [rows]


def test_a_charts_labels_are_no_table():
    axis = column(10, 0, ["400", "300", "200", "100", "0"], step=30)
    labels = [line(200, 0, "North"), line(120, 60, "South"), line(300, 90, "East"), line(200, 120, "2026")]
    assert tables(axis + labels, grid([0, 100, 280, 400], [-8, 22, 52, 82, 112, 142])) == []


def test_ten_thousand_cells_come_whole():
    rows = [[f"Name {n}" for n in range(20)], *([str(20 * y + x) for x in range(20)] for y in range(499))]
    rules = grid(range(0, 3001, 150), range(-8, 15000, 30))
    assert tables(cells(rows)) == tables(cells(rows), rules) == [rows]


def test_rules_of_a_page_that_is_turned_still_part_its_cells():
    def turned(box):
        return box[1], -box[2], box[3], -box[0]

    lines = [type(found)(found.text, turned(found.box)) for found in cells(STATEMENT)]
    rules = tuple(map(turned, grid([0, 150, 300, 450, 600], [-8, 22, 52, 82, 112])))
    (table,) = arrange(lines, Drawing(rules), turn=90)
    assert list(map(list, table.rows)) == STATEMENT
    assert set(table.lines) == set(lines)


@pytest.mark.parametrize(
    "printed",
    [
        [
            "+------+------+-------+",
            "| NAME | PORT | STATE |",
            "+------+------+-------+",
            "| web  |      | up    |",
            "| db   | 5432 | down  |",
        ],
        [
            "┌──────┬──────┬───────┐",
            "│ NAME │ PORT │ STATE │",
            "│ web  │      │ up    │",
            "│ db   │ 5432 │ down  │",
            "└──────┴──────┴───────┘",
        ],
        ["NAME   PORT   STATE", "web           up", "db     5432   down"],
    ],
    ids=["ascii", "boxes", "spaces"],
)
def test_a_terminals_table_is_found_among_its_other_lines(printed):
    ((span, rows),) = printed_tables(["$ list | sort", "", *printed, "$ exit"])
    assert rows == (("NAME", "PORT", "STATE"), ("web", "", "up"), ("db", "5432", "down"))
    assert span == range(2, 2 + len(printed))


def test_a_column_with_one_figure_under_a_centred_name_is_still_a_column():
    lines = [*column(10, 0, ["Item", "Rope", "Wages"], 30), line(200, 0, "Paid in"), line(400, 0, "Paid out")]
    lines += [line(440, 30, "9.10"), line(170, 60, "215.50")]
    assert tables(lines) == [[["Item", "Paid in", "Paid out"], ["Rope", "", "9.10"], ["Wages", "215.50", ""]]]
