from local_eyes.engines.page.model import Element
from local_eyes.engines.page.order import in_reading_order


def read(**places):
    elements = [Element("text", (x, y, x + 80, y + 14), name) for name, (x, y) in reversed(places.items())]
    return "".join(element.label for element in in_reading_order(elements))


def test_a_table_is_read_row_by_row():
    assert read(a=(0, 0), b=(200, 1), c=(0, 30), d=(200, 29), e=(0, 60), f=(200, 60)) == "abcdef"


def test_a_sidebar_is_read_whole_under_a_bar_that_spans_it():
    assert read(a=(70, 0), b=(0, 100), c=(0, 130), d=(0, 160), e=(140, 112), f=(140, 146), g=(140, 190)) == "abcdefg"
